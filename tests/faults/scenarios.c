/* Scenarios that cover the public calls, for sweep.h. */
#include "../conformance/common_kernels.h"
#include "../conformance/select_kernels.h"
#include "inject.h"
#include "runtime/device/device.h"
#include "sweep.h"

#include <unistd.h>

enum { N = 200, BOTH = SLEY_READ | SLEY_WRITE };

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(survey, (i), in(int, 1, cells), sum(int, total), log(int, sevens))
    {
        sley_assert(sley_at(cells, i) >= 0);
        sley_contribute(total, sley_at(cells, i));
        if (sley_at(cells, i) == 7)
            sley_push(sevens, (int)i);
    }

    /* These two make the checking device run them again: backwards, with other poison, and with threads reversed. */
    typedef struct pair { int64_t first, second; } pair;
    SLEY_KERNEL(share_pairs, (i), in(int, 2, table), inout(pair, 1, pairs))
    {
        const int number = sley_at(sley_narrow(table, 1, i / 2, 1), i % 2, 0);
        if (i % 2)
            sley_at(pairs, i / 2).second = number;
        else
            sley_at(pairs, i / 2).first = number;
    }

    SLEY_TILE_KERNEL(mirror, (tile), (4), inout(int, 1, cells), shared(int, row, 4))
    {
        sley_phase(x) { row[x] = sley_at(cells, 4 * tile + x); }
        sley_phase(x) { sley_at(cells, 4 * tile + x) = row[3 - x]; }
    }

    static inline int join(int left, int right) { return left ^ right; }
    SLEY_OPERATOR(parity, int, join, 0)

    static inline bool ends_lower(int a, int b)
    {
        return a % 10 < b % 10;
    }
    SLEY_COMPARISON(by_last_digit, int, ends_lower)
)
/* clang-format on */

static int host[N];

static sley_array wrap_counting(void)
{
    for (int k = 0; k < N; k++)
        host[k] = k;
    return sley_wrap(host, N);
}

static sley_array backwards(sley_array array)
{
    return sley_slice(array, 0, sley_count(array) - 1, sley_count(array), -1);
}

static sley_array evens(sley_array array)
{
    return sley_slice(array, 0, 0, sley_count(array) / 2, 2);
}

static void moving_data(void)
{
    int got[N];
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int, N));
    STEP(0, sley_set_label(held[1], "cells"));
    STEP(OUT(1), sley_copy(held[1], held[0]));
    STEP(OUT(1), sley_copy(held[1], backwards(held[1])));
    STEP(OUT(0), sley_fill(evens(held[0]), 3));
    STEP(OUT(0), increase(held[0].extent, held[0], 1));
    STEP(0, sley_update_host(evens(held[0])));
    STEP(0, sley_host_changed(evens(held[0])));
    STEP(0, sley_download(got, N, evens(held[1])));
    STEP(OUT(1), sley_upload(backwards(held[1]), got, N / 2));
    STEP(OUT(1), sley_set(held[1], &(int){9}, 5));
    STEP(0, sley_get(got, held[1], 5));
    STEP(OUT(1), twice(held[1].extent, held[1], held[0]));
    STEP(OUT(0), increase(held[0].extent, held[0], 1));
    STEP(0, sley_destroy(&held[0]));
    assert_true(got[0] == 9 && host[0] == 5 && host[1] == 3);
}

static void growing(void)
{
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int, 0));
    STEP(0, sley_append(&held[1], held[0]));
    STEP(0, sley_append(&held[1], evens(held[1])));
    STEP(0, sley_resize(&held[1], 2000));
    STEP(0, sley_reserve(&held[1], 9000));
    STEP(0, sley_resize(&held[1], 70));
    STEP(0, sley_shrink_to_fit(&held[1]));
    STEP(0, sley_reset(&held[1], 5000));
    MAKE(2, sley_create_records(mote, 20));
    STEP(OUT(2), sley_fill(sley_field_view(held[2], mote, age), 2));
    STEP(0, sley_resize(&held[2], 61));
}

static void running_kernels(void)
{
    sley_log sevens;
    sley_array found;
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int));
    STEP(0, (sley_status)(sevens = sley_create_log(int, 4)).entries.status);
    const int refusals = injected.faults[LAUNCH];
    STEP(OUT(1), survey(held[0].extent, held[0], held[1], sevens));
    if (injected.faults[LAUNCH] > refusals) { /* a reduction's second launch, perhaps, when the first had pushed */
        assert_ok(sley_clear_log(sevens));
        assert_ok(survey(held[0].extent, held[0], held[1], sevens));
    }
    STEP(0, sley_read_log(&found, sevens));
    assert_ints(found, 7);
    STEP(0, sley_clear_log(sevens));
    STEP(0, sley_wait());
    STEP(0, sley_destroy_log(&sevens));
}

static void computing(void)
{
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int, N));
    MAKE(2, sley_zeros(int, N));
    MAKE(3, sley_zeros(int64_t));
    STEP(OUT(1), sley_fill_random(held[1], 1));
    STEP(OUT(2), sley_argsort(held[2], held[1], SLEY_ASCENDING));
    STEP(OUT(0) | OUT(1), sley_sort_pairs(backwards(held[1]), held[0], SLEY_ASCENDING));
    STEP(OUT(0), sley_gather(held[0], held[0], held[2]));
    STEP(OUT(1), sley_scan(held[1], held[0], parity()));
    STEP(OUT(3), sley_reduce(held[3], held[1], SLEY_SUM));
    STEP(OUT(2), sley_histogram(held[2], held[1], 0, 256));
    STEP(OUT(1) | OUT(3), sley_select(held[1], held[3], held[1], held[2]));
    STEP(0, sley_wait());
}

/* Inputs that overlap an output, or are strided, take temporaries, and so do totals in another type. */
static void merging(void)
{
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int, N));
    MAKE(2, sley_zeros(float, N));
    MAKE(3, sley_zeros(int64_t));
    const sley_array half = evens(held[0]), table = sley_reshape(held[1], sley_dims(N / 8, 8));
    STEP(OUT(1), sley_upper_bound(held[1], half, held[0]));
    STEP(OUT(0), sley_merge(held[0], half, half));
    STEP(OUT(1) | OUT(2), sley_merge_pairs(held[1], held[2], half, evens(held[2]), half, evens(held[2])));
    STEP(OUT(1) | OUT(3), sley_set_difference(held[1], held[3], held[1], half));
    STEP(OUT(1) | OUT(2) | OUT(3), sley_reduce_by_key(held[1], held[2], held[3], held[0], held[1], SLEY_SUM));
    STEP(OUT(2), sley_scan_segments(held[2], held[1], half, SLEY_SUM));
    STEP(OUT(1), sley_scan_axis(table, table, 0, SLEY_SUM));
    int64_t runs;
    STEP(0, sley_get(&runs, held[3]));
    assert_int_equal(runs, N / 2);
}

/* Particles at the whole numbers up to 11, on a ring. */
static void listing_particles(void)
{
    const sley_box ring = {.high = {12}, .periodic = {true}};
    sley_cell_list cells = {0};
    sley_neighbour_list list = {0};
    held[0] = sley_create(float, 12);
    assert_ok(sley_iota(held[0], 0, 1));
    const sley_coordinates particles = {1, {held[0]}};
    for (int reach = 1; reach <= 5; reach += 4) {
        STEP(0, sley_build_cell_list(&cells, particles, &ring, &(double){5}));
        assert_ints(cells.start, 0, 6, 12);
        STEP(0, sley_build_neighbour_list(&list, particles, &ring, reach, NULL));
        assert_int_equal(list.count, 24 * reach);
        assert_ints(sley_slice(list.neighbours, 0, 0, 2, 1), 1, reach == 1 ? 11 : 2);
    }
    STEP(0, sley_destroy_cell_list(&cells));
    STEP(0, sley_destroy_neighbour_list(&list));
}

static sley_status find_transforms(bool *are_there)
{
    const sley_status status = sley_fft(held[1], held[1], sley_dims());
    *are_there = status == SLEY_OK;
    if (status != SLEY_ERROR_UNSUPPORTED)
        return status;
    errors_heard = 0;
    return SLEY_OK;
}

/* A product and a transform whose views need temporaries. Without its library, a transform has nothing to sweep. */
static void doing_algebra(void)
{
    MAKE(0, sley_zeros(float, 4, 4));
    MAKE(1, sley_zeros(float _Complex, 4, 3));
    MAKE(2, sley_zeros(int, 4));
    const sley_array stepped = sley_slice(held[0], 1, 0, 2, 2), row = sley_project(held[0], 0);
    bool has_transforms = false;
    STEP(OUT(0), sley_fill(held[0], 1));
    STEP(OUT(0), sley_matmul_add(stepped, held[0], stepped, 1, 1, NULL));
    STEP(OUT(1), find_transforms(&has_transforms));
    if (has_transforms) {
        STEP(OUT(1), sley_rfft(held[1], sley_transpose(held[0]), sley_dims(0, 1)));
        STEP(OUT(0), sley_irfft(sley_transpose(held[0]), held[1], sley_dims(0, 1)));
    }
    sley_csr matrix;
    float corner;
    STEP(0, sley_csr_from_triplets(&matrix, sley_dims(4, 4), held[2], held[2], row));
    STEP(OUT(0), sley_csr_matmul(row, matrix, row));
    STEP(0, sley_destroy_csr(&matrix));
    STEP(0, sley_get(&corner, held[0], 0, 0));
    assert_float_equal(corner, 60, 1e-4);
}

static void sorting(void)
{
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int, N));
    MAKE(2, sley_zeros(int, N));
    const sley_extent extent = sley_dims(N / 8, 8);
    const sley_array keys = sley_reshape(held[1], extent), values = sley_reshape(held[2], extent);
    STEP(OUT(1), sley_fill_random(held[1], 1));
    STEP(OUT(2), sley_argsort_axis(values, keys, 1, SLEY_ASCENDING));
    STEP(OUT(1) | OUT(2), sley_sort_pairs_axis(keys, values, 0, SLEY_DESCENDING));
    STEP(OUT(1), sley_sort_segments(backwards(held[1]), evens(held[0]), SLEY_ASCENDING));
    STEP(OUT(1) | OUT(2), sley_sort_pairs_by(held[1], backwards(held[2]), by_last_digit()));
    STEP(OUT(1) | OUT(2),
         sley_top_k(sley_slice(held[1], 0, 0, 2, 1), sley_slice(held[2], 0, 0, 2, 2), held[0], SLEY_DESCENDING));
    int position;
    STEP(0, sley_get(&position, held[2], 2));
    assert_int_equal(position, N - 2);
}

static sley_status record(sley_sequence *sequence)
{
    sley_status status = sley_begin_sequence();
    if (status == SLEY_OK)
        status = increase(held[0].extent, held[0], 1);
    if (status == SLEY_OK)
        status = sley_copy(held[1], backwards(held[1]));
    if (status == SLEY_OK)
        return sley_end_sequence(sequence);
    sley_cancel_sequence();
    return status;
}

static void using_queues(void)
{
    const sley_queue usual = sley_current_queue();
    sley_queue other;
    sley_sequence sequence = {0};
    sley_event marked;
    sley_array pinned;
    MAKE(0, wrap_counting());
    MAKE(1, sley_zeros(int, N));
    STEP(0, sley_create_queue(&other));
    STEP(0, (sley_status)(pinned = sley_create_pinned(int, N)).status);
    STEP(0, sley_copy(pinned, held[0]));
    STEP(0, sley_use_queue(other));
    STEP(OUT(1), sley_copy(held[1], pinned));
    STEP(0, (sley_status)(marked = sley_mark()).status);
    STEP(0, sley_use_queue(usual));
    STEP(0, sley_queue_after(marked));
    STEP(0, record(&sequence));
    STEP(OUT(0) | OUT(1), sley_replay(sequence));
    STEP(OUT(1), (sley_status)sley_upload_async(evens(held[1]), (int *)sley_host_data(pinned), 9).status);
    STEP(0, sley_wait_all());
    STEP(0, sley_destroy_sequence(&sequence));
    STEP(0, sley_destroy_queue(&other));
    STEP(0, sley_destroy(&pinned));
}

static sley_status record_chain(sley_sequence *sequence)
{
    sley_status status = sley_begin_sequence();
    if (status != SLEY_OK)
        return status;
    sley_array between = sley_create(int, N);
    status = (sley_status)between.status;
    if (status == SLEY_OK)
        status = twice(between.extent, between, held[0]);
    if (status == SLEY_OK)
        status = sley_copy(held[1], between);
    if (status == SLEY_OK)
        status = increase(held[0].extent, held[0], 1);
    (void)sley_destroy(&between);
    if (status == SLEY_OK)
        return sley_end_sequence(sequence);
    sley_cancel_sequence();
    return status;
}

static void fusing(void)
{
    sley_sequence sequence = {0};
    int last;
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    MAKE(0, sley_zeros(int, N));
    MAKE(1, sley_zeros(int, N));
    STEP(0, record_chain(&sequence));
    STEP(OUT(0) | OUT(1), sley_replay_times(sequence, 10));
    STEP(0, sley_get(&last, held[1], N - 1));
    assert_int_equal(last, 18);
    STEP(0, sley_destroy_sequence(&sequence));
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

static void sharing(void)
{
    char folder[] = "/tmp/sley-XXXXXX", path[64];
    struct DLManagedTensorVersioned *tensor;
    sley_array borrowed;
    sley_span span;
    FILE *const nowhere = fopen("/dev/null", "w");
    assert_true(nowhere && mkdtemp(folder) && snprintf(path, sizeof path, "%s/a.npy", folder) > 0);
    MAKE(0, wrap_counting());
    STEP(0, sley_save_npy(path, evens(held[0])));
    MAKE(2, sley_create_records(mote, 9));
    STEP(0, sley_save_npy(path, held[2]));
    MAKE(3, sley_load_npy_records(mote, path));
    STEP(0, sley_save_npy(path, held[0]));
    MAKE(1, sley_load_npy(path));
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
    STEP(0, sley_access(&span, held[0], SLEY_READ));
    STEP(0, sley_to_dlpack(&tensor, held[1], BOTH, NULL));
    STEP(0, (sley_status)(borrowed = sley_from_dlpack(tensor)).status);
    STEP(OUT(0), sley_copy(held[0], backwards(borrowed)));
    STEP(0, sley_destroy(&borrowed));
    STEP(0, sley_print_to(nowhere, held[0], NULL));
    assert_int_equal(fclose(nowhere), 0);
}

static void archiving(void)
{
    char folder[] = "/tmp/sley-XXXXXX", path[64];
    sley_npz *archive;
    assert_true(mkdtemp(folder) && snprintf(path, sizeof path, "%s/a.npz", folder) > 0);
    MAKE(0, wrap_counting());
    MAKE(1, sley_create_records(mote, 9));
    const sley_named_array arrays[] = {{"evens", evens(held[0])}, {"motes", held[1]}};
    STEP(0, sley_save_npz(path, arrays, LENGTH(arrays), NULL));
    STEP(0, sley_open_npz(&archive, path, NULL));
    MAKE(2, sley_load_npz(archive, "evens"));
    MAKE(3, sley_load_npz_records(mote, archive, "motes"));
    sley_close_npz(&archive);
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
}

TEST(archiving_survives_any_fault)
{
    sley_array number = sley_zeros(int);
    const sley_status status = sley_save_npz("swept.npz", &(sley_named_array){"number", number}, 1, NULL);
    (void)remove("swept.npz");
    assert_ok(sley_destroy(&number));
    assert_ok(sley_trim());
    skip_without_library(status);
    sweep(archiving);
}

/* A step that failed is not listed, or its second try would be refused for its time. */
static void plotting(void)
{
    char folder[] = "/tmp/sley-XXXXXX", series[64], step[64];
    assert_true(mkdtemp(folder) && snprintf(series, sizeof series, "%s/a.pvd", folder) > 0);
    assert_true(snprintf(step, sizeof step, "%s/a_000000.vti", folder) > 0);
    MAKE(0, wrap_counting());
    MAKE(1, sley_create_records(mote, N));
    const sley_named_array arrays[] = {{"numbers", held[0]}, {"motes", held[1]}};
    STEP(0, sley_start_vtk_series(series, 0));
    STEP(0, sley_save_vtk_grid(series, held[0].extent, arrays, LENGTH(arrays), NULL));
    assert_true(unlink(series) == 0 && unlink(step) == 0 && rmdir(folder) == 0);
}

static sley_status then_wait(sley_status queued)
{
    assert_ok(queued);
    return sley_wait();
}

/* The wait says that memory ran out, and never that the kernel has a mistake. */
static void deferred_work(void)
{
    injected.hits_deferred_work = true;
    held[0] = counting(sley_dims(N));
    held[1] = sley_zeros(pair, N / 2);
    held[2] = sley_zeros(int, N);
    STEP(OUT(0), then_wait(mirror(held[0].extent, held[0])));
    STEP(OUT(1), then_wait(share_pairs(held[0].extent, sley_reshape(held[0], sley_dims(2, N / 2)), held[1])));
    STEP(OUT(2), then_wait(sley_scan(evens(held[2]), evens(held[0]), SLEY_MAX)));
    STEP(OUT(0), then_wait(sley_sort(held[0])));
    assert_ints(sley_slice(held[0], 0, 0, 3, 1), 0, 1, 2);
    assert_ints(sley_slice(sley_reinterpret(int, held[1]), 0, 0, 4, 1), 3, 0, N / 2 + 3, 0);
    assert_ints(sley_slice(held[2], 0, 0, 3, 2), 3, 3, 7);
}

TEST(deferred_work_survives_any_fault)
{
    if (!on("check"))
        skip_because("only the checking device does its work on the host, after the call");
    sweep(deferred_work);
}

#define SWEPT(scenario)                 \
    TEST(scenario##_survives_any_fault) \
    {                                   \
        sweep(scenario);                \
    }
SWEPT(moving_data)
SWEPT(growing)
SWEPT(running_kernels)
SWEPT(computing)
SWEPT(merging)
SWEPT(sorting)
SWEPT(listing_particles)
SWEPT(doing_algebra)
SWEPT(using_queues)
SWEPT(fusing)
SWEPT(sharing)
SWEPT(plotting)

TEST(a_full_device_gets_the_pools_memory_back_before_a_call_fails)
{
    sley_array old = sley_create(int, 5000);
    assert_ok(sley_destroy(&old));
    injected = (injection){{ONCE, DEVICE_MEMORY, 1}, true, .allocations = injected.allocations};
    sley_array fresh = sley_create(int, 90000);
    injected.is_armed = false;
    assert_true(injected.faults[DEVICE_MEMORY] == 1 && sley_valid(fresh) && injected.allocations == 1);
    assert_ok(sley_destroy(&fresh));
}

TEST(the_cpus_pool_is_trimmed_before_pinning_fails)
{
    sly_device *cpu;
    sly_allocation *old;
    assert_ok(sly_host_device(&cpu));
    assert_ok(sly_pool_take(&cpu->pool, cpu->queue, 5000, &old));
    sly_pool_give(&cpu->pool, old);
    assert_true(cpu->pool.held > 0);
    injected = (injection){{ONCE, DEVICE_MEMORY, 1}, true, .allocations = injected.allocations};
    sley_array pinned = sley_create_pinned(int, 9000);
    injected.is_armed = false;
    assert_true(injected.faults[DEVICE_MEMORY] == 1 && sley_valid(pinned) && cpu->pool.held == 0);
    assert_ok(sley_destroy(&pinned));
}

/* On OpenCL this sort's plan has dozens of steps, so its buffer has had to grow. */
TEST(a_warm_sort_plans_without_allocating)
{
    if (on("cpu") || on("check"))
        skip_because("only a GPU runs plans");
    sley_array keys = sley_create(int, 20000);
    assert_ok(sley_fill_random(keys, 1));
    assert_ok(sley_sort(keys));
    injected = (injection){{FROM_THEN_ON, HOST_MEMORY, 1}, true, .allocations = injected.allocations};
    const sley_status status = sley_sort_descending(keys);
    injected.is_armed = false;
    assert_ok(status);
    assert_int_equal(injected.chances, 0);
    assert_ok(sley_destroy(&keys));
    assert_ok(sley_trim());
}

TEST(the_devices_are_taken_over)
{
    take_over_devices();
    injected = (injection){{ONCE, COPY, 1}, .is_armed = true};
    assert_array_fails(SLEY_ERROR_DEVICE, "injected", sley_zeros(int, 1));
    injected.is_armed = false;
    assert_ok(sley_trim());
}

RUN_TESTS(CASE(the_devices_are_taken_over), CASE(moving_data_survives_any_fault), CASE(growing_survives_any_fault),
          CASE(running_kernels_survives_any_fault), CASE(computing_survives_any_fault),
          CASE(listing_particles_survives_any_fault), CASE(merging_survives_any_fault),
          CASE(sorting_survives_any_fault), CASE(doing_algebra_survives_any_fault),
          CASE(using_queues_survives_any_fault), CASE(fusing_survives_any_fault), CASE(sharing_survives_any_fault),
          CASE(archiving_survives_any_fault), CASE(plotting_survives_any_fault), CASE(deferred_work_survives_any_fault),
          CASE(a_full_device_gets_the_pools_memory_back_before_a_call_fails),
          CASE(the_cpus_pool_is_trimmed_before_pinning_fails), CASE(a_warm_sort_plans_without_allocating))
