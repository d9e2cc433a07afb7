/* Rows for long runs and large counts: memory must stay flat, and costs must grow no faster than the work. */
#include "rows.h"

#include <malloc.h>
#include <math.h>
#include <string.h>

enum { CELLS = 4096, SOAK = 1000000, ROUNDS = 5 };

SLEY_CODE(SLEY_KERNEL(bump, (i), inout(int, 1, cells)) { sley_at(cells, i) += 1; })

static int draw(int limit)
{
    static uint64_t state = 7;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % (uint64_t)limit);
}

/* What malloc has handed out, to the drivers too. */
static double host_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static sley_array resident_wrap(int *host, sley_index count)
{
    const sley_array wrapped = sley_wrap(host, count);
    sley_must(sley_make_resident(wrapped));
    return wrapped;
}

static void ignore(sley_status status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
}

static void replay_once(sley_array cells)
{
    sley_sequence sequence;
    sley_must(sley_begin_sequence());
    sley_must(bump(cells.extent, cells));
    sley_must(sley_end_sequence(&sequence));
    sley_must(sley_replay(sequence));
    sley_must(sley_destroy_sequence(&sequence));
}

static void use_once(sley_array *one, sley_array wrapped, sley_queue *queue)
{
    const sley_array part = sley_slice(wrapped, 0, draw(CELLS - 64), 32, 1 + draw(2));
    const int action = draw(1000);
    int value;
    if (action == 0) {
        replay_once(*one);
    } else if (action == 1) {
        sley_must(sley_destroy_queue(queue));
        sley_must(sley_create_queue(queue));
        sley_must(sley_use_queue(*queue));
    } else if (action < 100) {
        sley_must(sley_destroy(one));
        sley_must(sley_set_label(*one = sley_zeros(int, 1 + draw(CELLS)), "one of several"));
    } else if (action < 200) {
        sley_must(sley_count(*one) < CELLS ? sley_append(one, part) : sley_resize(one, 1));
    } else if (action < 300) {
        sley_must(action % 2 ? sley_sort(*one) : sley_scan(*one, *one, SLEY_MAX));
    } else if (action < 400) {
        sley_must(action % 2 ? sley_get(&value, *one, 0) : sley_update_host(part));
    } else if (action < 500) {
        sley_must(action % 2 ? (sley_status)sley_mark().status : sley_host_changed(part));
    } else if (action < 600) {
        if (sley_valid(sley_project(*one, -1)))
            give_up("soak", "a bad index was taken");
    } else {
        sley_must(action % 2 ? bump(part.extent, part) : sley_fill(*one, action));
    }
}

/* The first quarter fills the pool, the caches and the rings of events. */
static void run_soak(benchmark *bench)
{
    static int host[CELLS];
    const double limit = 1;
    const sley_handler handler = sley_use_handler((sley_handler){ignore, NULL});
    sley_array arrays[16], wrapped = resident_wrap(host, CELLS);
    sley_queue queue = {0};
    double before = 0;
    int64_t free_before = 0;
    for (int k = 0; k < 16; k++)
        arrays[k] = sley_zeros(int, 1);
    for (int k = -SOAK / 4; k < SOAK; k++) {
        if (k == 0) {
            sley_must(sley_wait_all());
            before = host_bytes();
            free_before = free_gpu_bytes();
        }
        use_once(&arrays[draw(16)], wrapped, &queue);
    }
    sley_must(sley_wait_all());
    const double grown = (host_bytes() - before + (double)(free_before - free_gpu_bytes())) / (1 << 20);
    report(bench,
           &(result){"soak, memory gained", "the limit", "MiB", grown, limit, limit / fmax(grown, 0.01), .target = 1});
    for (int k = 0; k < 16; k++)
        sley_must(sley_destroy(&arrays[k]));
    sley_must(sley_destroy(&wrapped));
    sley_must(sley_destroy_queue(&queue));
    sley_use_handler(handler);
}

/* Each of these makes that many things, uses them, and lets them go. It returns the host memory in use at the height.
 */
typedef double load(int count);

static void *zeroed(int count, size_t size)
{
    void *const memory = calloc((size_t)count, size);
    if (!memory)
        give_up("scaling", "out of memory");
    return memory;
}

static double many_arrays(int count)
{
    int *const host = zeroed(count, sizeof *host);
    sley_array *const arrays = zeroed(count, sizeof *arrays);
    for (int k = 0; k < count; k++)
        sley_must(sley_fill(arrays[k] = k % 2 ? sley_create(int, 1) : resident_wrap(host + k, 1), k));
    const double height = host_bytes();
    for (int k = 0; k < count; k++)
        sley_must(sley_destroy(&arrays[k]));
    if (host[count - 2] != count - 2)
        give_up("arrays", "wrong result");
    free(arrays);
    free(host);
    return height;
}

static double many_views(int count)
{
    sley_array table = sley_zeros(int, count, 2);
    for (int k = 0; k < count; k++)
        sley_must(bump(sley_dims(2), sley_project(table, draw(count))));
    const double height = host_bytes();
    sley_must(sley_wait());
    sley_must(sley_destroy(&table));
    return height;
}

/* Every other element is written on the device, in a scattered order. */
static double many_regions(int count)
{
    int *const host = zeroed(2 * count, sizeof *host);
    sley_array wrapped = resident_wrap(host, 2 * count);
    for (int k = 0; k < count; k++)
        sley_must(sley_fill(sley_slice(wrapped, 0, 2 * (k * 7919L % count), 1, 1), 1));
    const double height = host_bytes();
    sley_must(sley_destroy(&wrapped));
    if (host[2 * count - 2] != 1 || host[1] != 0)
        give_up("dirty regions", "wrong result");
    free(host);
    return height;
}

/* Copies of a description, each with its own state, are as that many kernels whose code is in the cache. */
static double many_kernels(int count)
{
    static struct copy {
        sley_kernel_ kernel;
        void *state;
    } * copies; /* which the library may look at for as long as it runs */
    sley_array cells = sley_zeros(int, 1);
    int launches;
    copies = zeroed(count, sizeof *copies);
    for (int k = 0; k < 20 * count; k++) {
        struct copy *const one = &copies[k % count];
        one->kernel = *sley_kernel_of_bump();
        one->kernel.state = &one->state;
        sley_must(sley_launch_(&one->kernel, NULL, &cells.extent, (const void *[]){&cells}));
    }
    sley_must(sley_get(&launches, cells, 0));
    if (launches != 20 * count)
        give_up("kernels", "wrong result");
    sley_must(sley_destroy(&cells));
    return host_bytes();
}

/* Returns the seconds for each thing, and gives its bytes. */
static double cost_of_each(load *work, int count, double *bytes)
{
    sley_must(sley_trim());
    const double before = host_bytes(), start = now();
    *bytes = fmax(work(count) - before, 0) / count;
    return (now() - start) / count;
}

static void run_scaling(benchmark *bench, const char *things, load *work, int usual)
{
    double times[2][ROUNDS], bytes[2][ROUNDS], ratios[ROUNDS], noise;
    char name[64];
    (void)snprintf(name, sizeof name, "%d %s", 10 * usual, things);
    if (!is_wanted(bench, name))
        return;
    work(usual);
    for (int k = 0; k < ROUNDS; k++) {
        times[0][k] = cost_of_each(work, usual, &bytes[0][k]);
        times[1][k] = cost_of_each(work, 10 * usual, &bytes[1][k]);
        ratios[k] = times[0][k] / times[1][k];
    }
    const double ratio = median_and_noise(ratios, ROUNDS, &noise);
    report(bench, &(result){name, "a tenth as many", "us", 1e6 * median(times[1], ROUNDS),
                            1e6 * median(times[0], ROUNDS), ratio, noise, 0.8});
    const double few = median(bytes[0], ROUNDS), many = median(bytes[1], ROUNDS);
    (void)snprintf(name, sizeof name, "%d %s, memory", 10 * usual, things);
    report(bench, &(result){name, "a tenth as many", "bytes", many, few, fmax(few, 1) / fmax(many, 1), .target = 0.8});
}

void run_endurance_rows(benchmark *bench)
{
    if (is_wanted(bench, "soak"))
        run_soak(bench);
    run_scaling(bench, "arrays", many_arrays, 1000);
    run_scaling(bench, "views", many_views, 1000);
    run_scaling(bench, "dirty regions", many_regions, 1000);
    run_scaling(bench, "kernels", many_kernels, 20);
}
