/* Random calls on random handles, against a model that knows which must be refused. Handles go stale, views outlive
 * their arrays, and numbers stray out of range; whatever happens, every array keeps the model's values. */
#include "common_kernels.h"
#include "support.h"

enum { HANDLES = 10, MOST = 24, STEPS = 6000 };

typedef struct buffer {
    bool is_alive;
    sley_index length;
    int values[2 * MOST];
} buffer;

typedef struct handle {
    sley_array array;
    buffer *of; /* NULL if it is cleared or failed */
    sley_index first, step, count;
    bool is_owner;
} handle;

static handle handles[HANDLES];
static buffer buffers[STEPS];
static int buffer_count, outcomes[2];

static sley_index near(sley_index most)
{
    return random_below(most + 3) - 1;
}

static int *element(const handle *view, sley_index k)
{
    return &view->of->values[view->first + k * view->step];
}

static bool is_alive(const handle *view)
{
    return view->of && view->of->is_alive;
}

static bool is_usable(const handle *view)
{
    return is_alive(view) && (view->count == 0 || (view->step > 0 ? element(view, view->count - 1) : element(view, 0)) <
                                                      view->of->values + view->of->length);
}

/* Returns `is_valid`. */
static bool judge(bool is_valid, sley_status status)
{
    if ((status == SLEY_OK) != is_valid || errors_heard > !is_valid)
        fail_msg("a call that is %s gave '%s', and %d errors: %s", is_valid ? "valid" : "invalid",
                 sley_status_text(status), errors_heard, sley_error());
    outcomes[is_valid]++;
    errors_heard = 0;
    return is_valid;
}

static void destroy(handle *one)
{
    if (judge(!one->of || (is_alive(one) && one->is_owner), sley_destroy(&one->array)) && one->of) {
        one->of->is_alive = false;
        one->of = NULL;
    }
}

/* The last owner of an array must not be lost. */
static void replace(handle *one, handle with)
{
    if (is_alive(one) && one->is_owner && !(with.of == one->of && with.is_owner))
        destroy(one);
    *one = with;
}

static void create(handle *one)
{
    const sley_index count = near(MOST);
    handle made = {sley_zeros(int, count), NULL, 0, 1, count, true};
    if (judge(count >= 0, (sley_status)made.array.status))
        *(made.of = &buffers[buffer_count++]) = (buffer){true, .length = count};
    replace(one, made);
}

static void slice(handle *one, const handle *other)
{
    const sley_index count = 1 + random_below(6), start = near(other->count), step = random_below(5) - 2;
    const sley_index last = start + (count - 1) * step;
    handle made = {sley_slice(other->array, 0, start, count, step), NULL, other->first + start * other->step,
                   other->step * (count > 1 ? step : 1), .count = count};
    const bool fits = step != 0 && start >= 0 && start < other->count && last >= 0 && last < other->count;
    if (judge(is_alive(other) && fits, (sley_status)made.array.status))
        made.of = other->of;
    replace(one, made);
}

static void grow(handle *one, const handle *other, bool appends)
{
    const bool is_current = is_alive(one) && one->is_owner && one->count == one->of->length;
    const sley_index length = appends ? one->count + other->count : near(MOST);
    const handle source = *other;
    if (length > 2L * MOST ||
        !judge(is_current && (appends ? is_usable(other) : length >= 0),
               appends ? sley_append(&one->array, source.array) : sley_resize(&one->array, length)))
        return;
    for (sley_index k = one->count; k < length; k++)
        one->of->values[k] = appends ? *element(&source, k - one->count) : 0;
    one->count = one->of->length = length;
}

static int by_value(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

static void compute(const handle *one, const handle *other, int action)
{
    int values[2 * MOST];
    const bool match = is_usable(one) && is_usable(other) && one->count == other->count;
    if (!(action == 0   ? judge(match, sley_copy(one->array, other->array))
          : action == 1 ? judge(match, sley_scan(one->array, other->array, SLEY_MAX))
                        : judge(is_usable(other = one), sley_sort(one->array))))
        return;
    for (sley_index k = 0; k < one->count; k++)
        values[k] = action == 1 && k > 0 && values[k - 1] > *element(other, k) ? values[k - 1] : *element(other, k);
    if (action == 2)
        qsort(values, (size_t)one->count, sizeof *values, by_value);
    for (sley_index k = 0; k < one->count; k++)
        *element(one, k) = values[k];
}

static void write_some(const handle *one, int action)
{
    int values[2 * MOST + 2];
    const sley_index count = near(one->count);
    const int number = (int)random_below(1000);
    for (int k = 0; k < LENGTH(values); k++)
        values[k] = number + k;
    if (action == 0 &&
        judge(is_usable(one) && count >= 0 && count <= one->count, sley_upload(one->array, values, count)))
        for (sley_index k = 0; k < count; k++)
            *element(one, k) = values[k];
    if (action == 1 && judge(is_usable(one) && count >= 0 && count < one->count, sley_set(one->array, &number, count)))
        *element(one, count) = number;
    if (action == 2 && judge(is_usable(one), increase(one->array.extent, one->array, 1)))
        for (sley_index k = 0; k < one->count; k++)
            ++*element(one, k);
    if (action == 3)
        judge(false, number % 3 == 0   ? sley_fill(one->array, 0.5)
                     : number % 3 == 1 ? sley_upload(one->array, &(double){1}, 1)
                                       : mark(sley_dims(1, 1), one->array, 1));
}

static void check(const handle *one)
{
    int got[2 * MOST];
    if (judge(is_usable(one), sley_download(got, LENGTH(got), one->array)))
        for (sley_index k = 0; k < one->count; k++)
            assert_int_equal(got[k], *element(one, k));
}

TEST(what_is_invalid_is_refused_and_changes_nothing)
{
    sley_queue queues[3] = {sley_current_queue()};
    assert_ok(sley_create_queue(&queues[1]));
    assert_ok(sley_use_device("cpu"));
    queues[2] = sley_current_queue();
    errors_heard = 0;
    for (int step = 0; step < STEPS; step++) {
        handle *const one = &handles[random_below(HANDLES)], *const other = &handles[random_below(HANDLES)];
        const int action = (int)random_below(18);
        assert_ok(sley_use_queue(queues[random_below(3)]));
        if (action < 4)
            write_some(one, action);
        else if (action < 10)
            compute(one, other, action % 3);
        else if (action < 12)
            grow(one, other, action == 10);
        else if (action < 14)
            slice(one, other);
        else if (action == 14)
            replace(one, *other);
        else
            (action == 15 && step % 3 == 0 ? destroy : create)(one);
        check(&handles[random_below(HANDLES)]);
    }
    for (int k = 0; k < HANDLES; k++) {
        check(&handles[k]);
        replace(&handles[k], (handle){0});
    }
    assert_ok(sley_use_queue(queues[0]));
    assert_ok(sley_destroy_queue(&queues[1]));
    assert_true(outcomes[0] > STEPS / 4 && outcomes[1] > STEPS / 4);
}

RUN_TESTS(CASE(what_is_invalid_is_refused_and_changes_nothing))
