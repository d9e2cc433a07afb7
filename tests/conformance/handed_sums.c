/* In a replay on CUDA, a kernel may finish the sums of the one before it. They have the bits of the calls one by one.
 */
#include "support.h"

#include <math.h>
#include <stdlib.h>

SLEY_CODE(
    SLEY_KERNEL(measure, (y, x), in(double, 2, a), sum(double, total), sum(float, squares)) {
        sley_contribute(total, sley_at(a, y, x));
        sley_contribute(squares, (float)(sley_at(a, y, x) * sley_at(a, y, x)));
    }

    SLEY_KERNEL(rescale, (y, x), inout(double, 2, a), in(float, 0, squares), in(double, 0, total), sum(double, next)) {
        sley_at(a, y, x) += sley_at(total) / sley_at(squares);
        sley_contribute(next, sley_at(a, y, x));
    }

    SLEY_KERNEL(halve, (y, x), inout(double, 2, a)) { sley_at(a, y, x) /= 2; }

    SLEY_KERNEL(divide, (y, x), inout(double, 2, a), in(double, 0, by), in(double, 0, again)) {
        sley_at(a, y, x) = sley_at(a, y, x) / sley_at(by) + 1 / sley_at(again);
    }

    SLEY_KERNEL(subtract_listed, (y, x), inout(double, 2, a), in(double, 0, one), in(double, 1, all)) {
        sley_at(a, y, x) -= sley_at(all, 0) / sley_at(one) + sley_at(all, 1);
    }

    SLEY_KERNEL(find_largest, (y, x), in(double, 2, a), maximum(double, largest)) {
        sley_contribute(largest, sley_at(a, y, x));
    })

typedef struct world {
    sley_array grid, totals, squares;
} world;

static void run_steps(const world *state)
{
    const sley_array a = state->grid, first = sley_project(state->totals, 0), second = sley_project(state->totals, 1);
    const sley_array corner = sley_slice(sley_slice(a, 0, 0, 3, 1), 1, 0, 5, 1);

    /* Two sums of different types; then one that is read twice, by a kernel that is fused with the next. */
    assert_ok(measure(a.extent, a, first, state->squares));
    assert_ok(rescale(a.extent, a, state->squares, first, second));
    assert_ok(divide(a.extent, a, second, second));
    assert_ok(halve(a.extent, a));

    /* These can't be handed over: to less than a warp, to a kernel that also reads it in a list, and a maximum. */
    assert_ok(rescale(a.extent, a, state->squares, second, first));
    assert_ok(divide(corner.extent, corner, first, second));
    assert_ok(rescale(a.extent, a, state->squares, first, second));
    assert_ok(subtract_listed(a.extent, a, second, state->totals));
    assert_ok(find_largest(a.extent, a, first));
    assert_ok(divide(a.extent, a, first, second));
}

static world make_world(const double *elements, sley_index rows, sley_index columns)
{
    const world made = {sley_create(double, rows, columns), sley_zeros(double, 2), sley_zeros(float)};
    assert_ok(sley_upload(made.grid, elements, rows * columns));
    return made;
}

static void assert_same_doubles(sley_array a, sley_array b)
{
    const sley_index count = sley_count(a);
    double *const both = allocate(2 * count * (sley_index)sizeof(double));
    assert_ok(sley_download(both, count, a));
    assert_ok(sley_download(both + count, count, b));
    assert_true(isfinite(both[0]));
    assert_memory_equal(both, both + count, (size_t)count * sizeof(double));
    free(both);
}

static void check_shape(sley_index rows, sley_index columns)
{
    double *const elements = allocate(rows * columns * (sley_index)sizeof(double));
    for (sley_index k = 0; k < rows * columns; k++)
        elements[k] = (double)random_below(1 << 30) / 3e7;
    const world plain = make_world(elements, rows, columns), replayed = make_world(elements, rows, columns);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    run_steps(&replayed);
    assert_ok(sley_end_sequence(&sequence));
    for (int round = 0; round < 2; round++) {
        run_steps(&plain);
        assert_ok(sley_replay(sequence));
        assert_same_doubles(replayed.grid, plain.grid);
        assert_same_doubles(replayed.totals, plain.totals);
    }
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(plain.grid, plain.totals, plain.squares, replayed.grid, replayed.totals, replayed.squares);
    free(elements);
}

TEST(a_sum_that_the_next_kernel_reads_keeps_its_bits)
{
    check_shape(37, 66);
    if (!on("cuda"))
        return;
    check_shape(3, 5);
    check_shape(512, 512);
    check_shape(701, 333);
    check_shape(3, 200001);
    check_shape(1024, 1000);
    check_shape(30001, 7);
    check_shape(2048, 2048);
}

RUN_TESTS(CASE(a_sum_that_the_next_kernel_reads_keeps_its_bits))
