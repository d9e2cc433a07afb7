/* sley_reduce_axes. Each result must have the bits of the pairwise tree over its own elements, in row-major order. */
#include "samples.h"

typedef struct trial {
    sley_op op;
    sley_scalar to, from;
    layout kind;
    sley_extent extent;
    unsigned axes; /* a bit for each that is reduced */
    bool keeps_axes;
} trial;

static sley_index product_of(sley_extent extent, unsigned axes)
{
    sley_index product = 1;
    for (int axis = 0; axis < extent.rank; axis++)
        product *= axes >> axis & 1 ? extent.size[axis] : 1;
    return product;
}

/* The caller frees them. */
static number *expected_results(const trial *it, const number *values)
{
    const sley_index rows = product_of(it->extent, ~it->axes), length = product_of(it->extent, it->axes);
    number *const by_rows = allocate(rows * length * (sley_index)sizeof *by_rows);
    number *const results = allocate(rows * (sley_index)sizeof *results);
    for (sley_index k = 0; k < rows * length; k++) {
        sley_index place = 0, weights[2] = {length, 1}, rest = k;
        for (int axis = it->extent.rank - 1; axis >= 0; rest /= it->extent.size[axis--]) {
            place += rest % it->extent.size[axis] * weights[it->axes >> axis & 1];
            weights[it->axes >> axis & 1] *= it->extent.size[axis];
        }
        by_rows[place] = values[k];
    }
    for (sley_index row = 0; row < rows; row++)
        results[row] = reduce_numbers(it->op, it->to, it->from, by_rows + row * length, length);
    free(by_rows);
    return results;
}

static void try(trial it)
{
    sley_extent axes = {0}, left = {0};
    for (int axis = it.extent.rank - 1; axis >= 0; axis--)
        if (it.axes >> axis & 1)
            axes.size[axes.rank++] = axis;
    for (int axis = 0; axis < it.extent.rank; axis++)
        if (it.keeps_axes || !(it.axes >> axis & 1))
            left.size[left.rank++] = it.axes >> axis & 1 ? 1 : it.extent.size[axis];
    const pattern data = it.op == SLEY_PRODUCT ? FACTORS : it.op >= SLEY_ARGMIN ? SMALL : RANDOM;
    number *const values = make_numbers(it.from, product_of(it.extent, ~0U), data);
    number *const expected = expected_results(&it, values);
    const sample source = sample_of(it.from, it.extent, it.kind, values),
                 results = sample_of(it.to, left, it.kind == TRANSPOSED && left.rank == 1 ? STRIDED : it.kind, NULL);
    name_case("operator %d, %s from %s, layout %d, axes %#x of rank %d: %ld, %ld ...", it.op, name_of(it.to),
              name_of(it.from), it.kind, it.axes, it.extent.rank, it.extent.size[0], it.extent.size[1]);
    assert_ok(sley_reduce_axes(results.view, source.view, axes, it.op));
    assert_numbers(results, expected, sley_count(results.view));
    free(values);
    free(expected);
    drop_all(source, results);
}

static void try_sum(layout kind, sley_extent extent, unsigned axes)
{
    try((trial){SLEY_SUM, SLEY_FLOAT32, SLEY_FLOAT32, kind, extent, axes, random_below(2)});
}

TEST(rows_and_columns_of_every_shape)
{
    static const sley_index chosen[][2] = {{4, 4}, {1000, 4}, {4, 1000}, {128, 132}, {8, 70000}, {9000, 128}};
    static const sley_index sizes[] = {1, 2, 3, 8, 15, 16, 32, 33, 100, 513, 2049, 9000, 40001};
    for (unsigned axes = 1; axes <= 2; axes++) {
        for (int k = 0; k < LENGTH(chosen); k++)
            try_sum(FLAT, sley_dims(chosen[k][0], chosen[k][1]), axes);
        for (int k = 0; tries_every_form() && k < LENGTH(sizes) * LENGTH(sizes); k++)
            if (sizes[k / LENGTH(sizes)] * sizes[k % LENGTH(sizes)] < 700000)
                try_sum(FLAT, sley_dims(sizes[k / LENGTH(sizes)], sizes[k % LENGTH(sizes)]), axes);
    }
}

TEST(any_axes_of_any_view)
{
    EACH_LAYOUT(kind) {
        for (unsigned axes = 0; axes < 16; axes++)
            if (tries_every_form() || (kind == STRIDED && (axes == 5 || axes == 10 || axes == 0)))
                try_sum(kind, sley_dims(9, 17, 12, 20), axes);
        if (tries_every_form()) {
            try_sum(kind, sley_dims(3000, 64), 1);
            try_sum(kind, sley_dims(5, 1, 6, 1), 3);
            try_sum(kind, sley_dims(2, 3, 2, 3, 2, 3, 2, 3), 0x5a);
            try((trial){SLEY_SUM, SLEY_INT64, SLEY_INT16, kind, sley_dims(30, 20, 40), 5, false});
            try((trial){SLEY_ARGMIN, SLEY_INT64, SLEY_INT16, kind, sley_dims(30, 20, 40), 5, false});
        }
    }
}

TEST(columns_take_every_type_and_operator)
{
    EACH_SCALAR(from) {
        for (sley_op op = SLEY_SUM; op <= SLEY_ARGMAX; op++) {
            const bool is_chosen = from == SLEY_INT16 && op == SLEY_ARGMAX;
            const trial it = {op,   result_scalar(op, from), from, FLAT, sley_dims(op < SLEY_ARGMIN ? 29 : 3001, 48), 1,
                              false};
            if (is_chosen || on("cpu") || (tries_every_form() && (op + (int)from) % 2))
                try(it);
        }
    }
    if (tries_every_form())
        try((trial){SLEY_SUM, SLEY_FLOAT64, SLEY_UINT8, FLAT, sley_dims(3001, 48), 1, false});
}

TEST(a_broadcast_axis_may_be_kept_or_reduced)
{
    const sample row = listing(SLEY_FLOAT32, 1, 2, 4), three = blank(SLEY_FLOAT32, 3), many = blank(SLEY_FLOAT32, 20);
    const sley_array rows = sley_broadcast(row.view, sley_dims(20, 3));
    number sevens[20];
    for (int k = 0; k < LENGTH(sevens); k++)
        sevens[k] = 7;
    assert_ok(sley_reduce_axes(three.view, rows, sley_dims(0), SLEY_SUM));
    assert_holds(three, 20, 40, 80);
    assert_ok(sley_reduce_axes(many.view, rows, sley_dims(1), SLEY_SUM));
    assert_numbers(many, sevens, LENGTH(sevens));
    drop_all(row, three, many);
}

TEST(vectors_are_reduced_along_an_axis)
{
    const sley_float2 points[] = {{1, 2}, {3, 4}, {5, 6}, {70, 80}, {90, 100}, {110, 120}};
    const sample from = sample_of_elements(sley_type_of(sley_float2), sley_dims(2, 3), STRIDED, points),
                 to = sample_of_elements(sley_type_of(sley_float2), sley_dims(2), REVERSED, NULL);
    assert_ok(sley_reduce_axes(to.view, from.view, sley_dims(1), SLEY_SUM));
    assert_elements(to, ((const sley_float2[]){{9, 12}, {270, 300}}), 2);
    drop_all(from, to);
}

TEST(the_results_may_replace_a_row)
{
    const sample both = listing(SLEY_FLOAT32, 1, 2, 3, 4, 10, 20, 30, 40);
    const sley_array rows = sley_reshape(both.view, sley_dims(2, 4));
    assert_ok(sley_reduce_axes(sley_slice(both.view, 0, 3, 4, -1), rows, sley_dims(0), SLEY_SUM));
    assert_holds(both, 44, 33, 22, 11);
    drop_all(both);
}

TEST(empty_axes_give_identities_or_no_results)
{
    const sample nothing = blank(SLEY_INT32, 3, 0), three = blank(SLEY_INT32, 3), none = blank(SLEY_INT32, 0);
    assert_ok(sley_reduce_axes(three.view, nothing.view, sley_dims(1), SLEY_PRODUCT));
    assert_holds(three, 1, 1, 1);
    assert_ok(sley_reduce_axes(none.view, nothing.view, sley_dims(0), SLEY_MIN));
    assert_numbers(none, NULL, 0);
    assert_fails(SLEY_ERROR_SIZE, "no elements have a minimum",
                 sley_reduce_axes(three.view, nothing.view, sley_dims(1), SLEY_MIN));
    drop_all(nothing, three, none);
}

TEST(wrong_arguments_are_named)
{
    sley_array grid = sley_create(int, 2, 3), two = sley_create(int, 2), pair = sley_create(sley_int2),
               pairs = sley_create(sley_int2, 2, 2, 2, 2, 2, 2, 2, 2);
    assert_fails(SLEY_ERROR_RANK, "sley_reduce_axes: 3 axes are listed, but the source has rank 2",
                 sley_reduce_axes(two, grid, sley_dims(0, 1, 2), SLEY_SUM));
    assert_fails(SLEY_ERROR_ARGUMENT, "(1, 1) are not different axes from 0 to 1",
                 sley_reduce_axes(two, grid, sley_dims(1, 1), SLEY_SUM));
    assert_fails(SLEY_ERROR_ARGUMENT, "not different axes", sley_reduce_axes(two, grid, sley_dims(2), SLEY_SUM));
    assert_fails(SLEY_ERROR_ARGUMENT, "not different axes", sley_reduce_axes(two, grid, sley_dims(-1), SLEY_SUM));
    assert_fails(SLEY_ERROR_SIZE, "destination has extent (2), but it must have (3) or (1, 3)",
                 sley_reduce_axes(two, grid, sley_dims(0), SLEY_SUM));
    assert_fails(SLEY_ERROR_RANK, "the lanes of sley_int2 would be a ninth axis", sley_reduce(pair, pairs, SLEY_SUM));
    destroy_all(grid, two, pair, pairs);
}

RUN_TESTS(CASE(rows_and_columns_of_every_shape), CASE(any_axes_of_any_view), CASE(columns_take_every_type_and_operator),
          CASE(a_broadcast_axis_may_be_kept_or_reduced), CASE(vectors_are_reduced_along_an_axis),
          CASE(the_results_may_replace_a_row), CASE(empty_axes_give_identities_or_no_results),
          CASE(wrong_arguments_are_named))
