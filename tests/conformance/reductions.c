/* Reductions as parameters of kernels. */
#include "reduction_kernels.h"
#include "support.h"

#include <math.h>
#include <omp.h>

static float float_in(sley_array result)
{
    float number = 0;
    assert_ok(sley_get(&number, result));
    return number;
}

TEST(sums_are_right_at_awkward_sizes_and_starts)
{
    enum { MOST = 300007 + 3 };
    static float host[MOST];
    for (int k = 0; k < MOST; k++)
        host[k] = (float)random_below(8);
    sley_array all = sley_wrap((const float *)host, MOST), total = sley_create(float);
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        const sley_index size = awkward_sizes[k], start = random_below(4), other = k % 2 ? start : 0;
        int64_t expected = 0;
        for (sley_index i = 0; i < size; i++)
            expected += (int64_t)(host[start + i] * host[other + i]);
        assert_ok(sley_fill(total, 99));
        assert_ok(dot(sley_dims(size), sley_slice(all, 0, start, size, 1), sley_slice(all, 0, other, size, 1), total));
        assert_int_equal((int64_t)float_in(total), expected);
    }
    assert_ok(sley_destroy(&all));
    assert_ok(sley_destroy(&total));
}

TEST(a_long_sum_is_accurate_and_the_same_on_every_run)
{
    const sley_index count = on("check") ? 200003 : 9000011;
    float *const host = allocate(count * (sley_index)sizeof *host), first = 0;
    double expected = 0;
    for (sley_index k = 0; k < count; k++) {
        host[k] = (float)random_below(1 << 20) * 0x1p-20F;
        expected += (double)host[k] * host[k];
    }
    sley_array numbers = sley_wrap(host, count), total = sley_create(float);
    for (int run = 0; run < (on_pocl() ? 2 : 12); run++) {
        omp_set_num_threads(1 + run % 5);
        assert_ok(dot(numbers.extent, numbers, numbers, total));
        first = run == 0 ? float_in(total) : first;
        assert_true(float_in(total) == first);
    }
    assert_true(fabs(first - expected) < 2e-6 * expected);
    assert_ok(sley_destroy(&numbers));
    assert_ok(sley_destroy(&total));
    free(host);
}

typedef struct summary {
    int least;
    uint8_t highest_byte;
    int64_t total;
    sley_double3 moments;
    double most;
} summary;

static summary summary_of(sley_array view)
{
    summary got;
    sley_array results[] = {sley_wrap(&got.least), sley_wrap(&got.highest_byte), sley_wrap(&got.total, 1, 1),
                            sley_wrap(&got.moments), sley_wrap(&got.most)};
    assert_ok(summarise(view.extent, view, results[0], results[1], results[2], results[3], results[4]));
    for (int k = 0; k < LENGTH(results); k++)
        assert_ok(sley_destroy(&results[k]));
    return got;
}

TEST(a_kernel_may_have_several_over_any_view)
{
    sley_array cells = counting(sley_dims(12, 70, 90));
    for (int round = 0; round < 12; round++) {
        const sley_index depth = round ? 1 + random_below(6) : 0, rows = 1 + random_below(35),
                         columns = 1 + random_below(45);
        const sley_array view = random_view(cells, sley_dims(depth, rows, columns));
        summary wanted = {INT32_MAX, 0, 0, {0, 0, 0}, -INFINITY};
        for (sley_index k = 0; k < sley_count(view); k++) {
            const int cell = (int)position_of(view, k);
            wanted.least = cell < wanted.least ? cell : wanted.least;
            wanted.total += cell + 1;
            wanted.moments.z += (double)(k % columns);
            wanted.highest_byte = cell % 2 && cell % 256 > wanted.highest_byte ? (uint8_t)cell : wanted.highest_byte;
            wanted.most = cell % 2 && cell > wanted.most ? cell : wanted.most;
        }
        const summary got = summary_of(view);
        assert_true(got.least == wanted.least && got.highest_byte == wanted.highest_byte && got.most == wanted.most);
        assert_true(got.total == wanted.total && got.moments.z == wanted.moments.z);
        assert_int_equal((int64_t)got.moments.x * 2, sley_count(view) * (depth - 1));
    }
    assert_ok(sley_destroy(&cells));
}

TEST(an_operator_may_be_the_programs_and_nan_wins)
{
    enum { COUNT = 70001 };
    static float host[COUNT];
    peak found;
    for (int k = 0; k < COUNT; k++)
        host[k] = (float)(5 + random_below(1000));
    host[60000] = host[4321] = 2000;
    host[77] = -3;
    sley_array heights = sley_wrap(host, COUNT), top = sley_create(peak), lowest = sley_create(float);
    assert_ok(find_peak(heights.extent, heights, top, lowest));
    assert_ok(sley_get(&found, top));
    assert_true(found.height == 2000 && found.place == 4321 && float_in(lowest) == -3);

    assert_ok(sley_fill(sley_project(heights, COUNT - 2), NAN));
    assert_ok(find_peak(heights.extent, heights, top, lowest));
    assert_true(isnan(float_in(lowest)));
    assert_ok(find_peak(sley_dims(0), heights, top, lowest));
    assert_ok(sley_get(&found, top));
    assert_true(found.place == -1 && float_in(lowest) == INFINITY);
    assert_ok(sley_destroy(&heights));
    assert_ok(sley_destroy(&top));
    assert_ok(sley_destroy(&lowest));
}

TEST(a_result_stays_on_the_device_and_may_replace_an_input)
{
    sley_array cells = sley_create(float, 4096), total = sley_create(float);
    assert_ok(sley_fill(cells, 2));
    forget_moves();
    assert_ok(dot(cells.extent, cells, cells, total));
    assert_ok(scale_down(cells.extent, cells, total, total));
    assert_moved(0, 0);
    assert_true(float_in(total) == 0.5F);
    assert_fails(SLEY_ERROR_SIZE, "argument total has extent (4096), but a reduction's result is one element",
                 dot(cells.extent, cells, cells, cells));
    assert_ok(sley_destroy(&cells));
    assert_ok(sley_destroy(&total));
}

TEST(records_may_be_reduced_and_a_field_may_take_the_result)
{
    sley_array grains = sley_create_records(grain, 101), sums = sley_create_records(grain, 12);
    grain got[12];
    assert_ok(sley_fill(sley_field_view(grains, grain, mass), 3));
    assert_ok(
        weigh(sley_dims(100), sley_slice(grains, 0, 1, 100, 1), sley_project(sley_field_view(sums, grain, mass), 10)));
    assert_ok(sley_download(got, 12, sums));
    assert_true(got[10].mass == 3 * 4950 && got[9].mass == 0 && got[11].mass == 0);
    assert_ok(sley_destroy(&grains));
    assert_ok(sley_destroy(&sums));
}

RUN_TESTS(CASE(sums_are_right_at_awkward_sizes_and_starts), CASE(a_long_sum_is_accurate_and_the_same_on_every_run),
          CASE(a_kernel_may_have_several_over_any_view), CASE(an_operator_may_be_the_programs_and_nan_wins),
          CASE(a_result_stays_on_the_device_and_may_replace_an_input),
          CASE(records_may_be_reduced_and_a_field_may_take_the_result))
