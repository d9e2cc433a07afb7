/* Random chains of views, copies, fills, kernels and host updates, from several queues and devices, against plain
 * arrays. For the wrapped array the model also knows where each element is valid, and so how many bytes each call must
 * move. */
#include "common_kernels.h"
#include "support.h"

enum { SIDE = 6, COUNT = SIDE * SIDE * SIDE };
enum { WRAPPED, OWNED, PINNED, FOREIGN, ARRAYS };

static sley_array arrays[ARRAYS];
static int model[ARRAYS][COUNT], wrapped_memory[COUNT];

/* Any part of the array, in any order, with this extent of rank 2. */
static sley_array chain_of_views(int which, sley_extent extent, bool may_repeat)
{
    sley_array view = arrays[which];
    if (random_below(4) == 0)
        view = sley_reinterpret(int, sley_reinterpret(uint16_t, view));
    if (random_below(4) == 0)
        view = sley_reshape(view, sley_dims(SIDE, SIDE * SIDE));
    else
        view = sley_project(sley_permute(view, random_axes(3)), random_below(SIDE));
    if (!may_repeat || random_below(4) > 0)
        return random_view(view, extent);
    sley_extent thin = extent;
    thin.size[random_below(2)] = 1;
    return sley_broadcast(random_view(view, thin), extent);
}

static void set_all(int which, sley_array view, const int *values)
{
    for (sley_index k = 0; k < sley_count(view); k++)
        model[which][position_of(view, k)] = values[k];
}

static void get_all(int *values, int which, sley_array view)
{
    for (sley_index k = 0; k < sley_count(view); k++)
        values[k] = model[which][position_of(view, k)];
}

/* Half of the rounds leave the wrap plain. */
static bool is_resident;

enum { COPY, FILL, KERNEL, UPLOAD, DOWNLOAD, UPDATE_HOST, HOST_CHANGED, ACTIONS };

static void use_host_memory(int action, int which, sley_array view, const int *values)
{
    int *const host = sley_host_data(arrays[which]);
    if (which == PINNED || (action == UPDATE_HOST && is_resident))
        assert_ok(sley_update_host(view));
    for (sley_index k = 0; k < sley_count(view); k++) {
        if (action == UPDATE_HOST)
            assert_int_equal(host[position_of(view, k)], model[which][position_of(view, k)]);
        else
            host[position_of(view, k)] = values[k];
    }
    if (action == HOST_CHANGED && which != PINNED && is_resident)
        assert_ok(sley_host_changed(view));
}

static void act(int action, int which, sley_array view, int other, sley_array source)
{
    int values[SIDE * SIDE] = {0}, got[SIDE * SIDE];
    const sley_index count = sley_count(view);
    for (sley_index k = 0; k < count; k++)
        values[k] = k > 0 && action <= KERNEL ? values[0] : (int)random_below(1000000);
    if (action == COPY) {
        get_all(values, other, source);
        assert_ok(sley_copy(view, source));
    } else if (action == FILL) {
        assert_ok(sley_fill(view, values[0]));
    } else if (action == KERNEL) {
        assert_ok(mark(view.extent, view, values[0]));
    } else if (action == UPLOAD) {
        assert_ok(sley_upload(view, values, count));
    } else if (action == DOWNLOAD) {
        assert_ok(sley_download(got, count, view));
        get_all(values, which, view);
        assert_memory_equal(got, values, (size_t)count * sizeof *got);
    } else {
        use_host_memory(action, which, view, values);
    }
    if (action != DOWNLOAD && action != UPDATE_HOST)
        set_all(which, view, values);
}

static sley_extent random_extent(void)
{
    return sley_dims(1 + random_below(SIDE), 1 + random_below(SIDE));
}

static void make_arrays(void)
{
    memset(model, 0, sizeof model);
    memset(wrapped_memory, 0, sizeof wrapped_memory);
    arrays[WRAPPED] = sley_wrap(wrapped_memory, SIDE, SIDE, SIDE);
    if (is_resident)
        assert_ok(sley_make_resident(arrays[WRAPPED]));
    arrays[OWNED] = sley_zeros(int, SIDE, SIDE, SIDE);
    arrays[PINNED] = sley_create_pinned(int, SIDE, SIDE, SIDE);
    memset(sley_host_data(arrays[PINNED]), 0, sizeof *model);
    assert_ok(sley_use_device(on("check") ? "cpu" : "check"));
    arrays[FOREIGN] = sley_zeros(int, SIDE, SIDE, SIDE);
    assert_ok(sley_use_device(NULL));
}

static void check_and_destroy_arrays(void)
{
    for (int which = 0; which < ARRAYS; which++) {
        check_ints(arrays[which], model[which], COUNT, __FILE__, __LINE__);
        assert_ok(sley_destroy(&arrays[which]));
    }
}

TEST(random_calls_match_plain_arrays)
{
    sley_queue queues[4] = {{0}};
    assert_ok(sley_create_queue(&queues[1]));
    assert_ok(sley_create_queue(&queues[2]));
    assert_ok(sley_use_device("cpu"));
    queues[3] = sley_current_queue();
    for (int round = 0; round < 60; round++) { /* short rounds, as an array's first use on a device is special */
        assert_ok(sley_use_device(NULL));
        is_resident = round / 2 % 2;
        make_arrays();
        for (int step = 0; step < 60; step++) {
            const int action = random_below(3) ? (int)random_below(ACTIONS) : COPY, other = (int)random_below(ARRAYS);
            const int which = action >= UPDATE_HOST ? (random_below(2) ? WRAPPED : PINNED) : (int)random_below(ARRAYS);
            const sley_extent extent = random_below(4) ? random_extent() : sley_dims(SIDE, SIDE);
            assert_ok(sley_use_queue(queues[random_below(LENGTH(queues) - round % 2)]));
            act(action, which, chain_of_views(which, extent, false), other, chain_of_views(other, extent, true));
        }
        check_and_destroy_arrays();
    }
    assert_ok(sley_use_device(NULL));
    assert_ok(sley_destroy_queue(&queues[1]));
    assert_ok(sley_destroy_queue(&queues[2]));
}

enum { ON_HOST = 1, ON_DEVICE = 2 };

/* Returns the bytes that reading the view there must move. */
static uint64_t read_at(int *valid, sley_array view, int place)
{
    uint64_t bytes = 0;
    for (sley_index k = 0; k < sley_count(view); k++) {
        bytes += valid[position_of(view, k)] & place ? 0 : sizeof(int);
        valid[position_of(view, k)] |= place;
    }
    return bytes;
}

static bool have_same_positions(sley_array a, sley_array b)
{
    for (sley_index k = 0; k < sley_count(a); k++)
        if (position_of(a, k) != position_of(b, k))
            return false;
    return true;
}

TEST(exactly_the_stale_elements_move)
{
    int valid[COUNT];
    sley_array views[24]; /* few enough to come up again, and too many to be all remembered */
    is_resident = true;
    make_arrays();
    for (int k = 0; k < COUNT; k++)
        valid[k] = ON_HOST;
    for (int k = 0; k < LENGTH(views); k++)
        views[k] = chain_of_views(WRAPPED, random_extent(), false);
    forget_moves();
    for (int step = 0; step < 3000; step++) {
        const int action = (int)random_below(ACTIONS);
        const sley_array view = views[random_below(LENGTH(views))], source = chain_of_views(WRAPPED, view.extent, true);
        const bool reads = action == DOWNLOAD || action == UPDATE_HOST;
        if (action == COPY && have_same_positions(view, source))
            continue;
        const uint64_t up = action == COPY ? read_at(valid, source, ON_DEVICE) : 0;
        const uint64_t down = reads ? read_at(valid, view, ON_HOST) : 0;
        for (sley_index k = 0; !reads && k < sley_count(view); k++)
            valid[position_of(view, k)] = action <= KERNEL ? ON_DEVICE : ON_HOST;
        act(action, WRAPPED, view, WRAPPED, source);
        assert_moved(up, down);
    }
    check_and_destroy_arrays();
}

RUN_TESTS(CASE(random_calls_match_plain_arrays), CASE(exactly_the_stale_elements_move))
