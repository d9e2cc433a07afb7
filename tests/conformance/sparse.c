/* Sparse matrices, against dense ones on the host. The numbers are whole, so sums are exact in any order. */
#include "complex_arrays.h"
#include "samples.h"

typedef struct both_forms {
    sley_csr sparse;
    value *dense;
} both_forms;

/* Most triplets are in the first row, and many of those are duplicates. Some rows are empty. */
static both_forms make_matrix(sley_scalar scalar, sley_index rows, sley_index columns, sley_index count, layout kind)
{
    number *const is = allocate(count * (sley_index)sizeof *is), *const js = allocate(count * (sley_index)sizeof *js);
    both_forms it = {.dense = allocate(rows * columns * (sley_index)sizeof(value))};
    operand values = make_operand(scalar, sley_dims(count), kind == FLAT ? ROW_MAJOR : SCRAMBLED, false);
    for (sley_index k = 0; k < count; k++) {
        const sley_index i = random_below(2) * random_below(rows), j = random_below(columns);
        is[k] = (number)i;
        js[k] = (number)j;
        it.dense[i * columns + j] += values.values[k];
    }
    const sample row = sample_of(SLEY_INT32, sley_dims(count), kind, is);
    const sample column = sample_of(SLEY_INT64, sley_dims(count), kind, js);
    assert_ok(sley_csr_from_triplets(&it.sparse, sley_dims(rows, columns), row.view, column.view, values.view));
    drop_all(row, column);
    drop_operand(&values);
    free(is);
    free(js);
    return it;
}

/* A width of -1 is for a vector. */
static void try_product(const both_forms *a, sley_index width, arrangement kind)
{
    const sley_scalar scalar = (sley_scalar)a->sparse.value.type.scalar;
    const sley_index rows = a->sparse.rows, columns = a->sparse.columns, n = width < 0 ? 1 : width;
    operand b = make_operand(scalar, width < 0 ? sley_dims(columns) : sley_dims(columns, n), kind, false);
    operand c = make_operand(scalar, width < 0 ? sley_dims(rows) : sley_dims(rows, n), kind, true);
    for (sley_index i = 0; i < rows; i++)
        for (sley_index j = 0; j < n; j++)
            for (sley_index k = 0; k < columns; k++)
                c.values[i * n + j] += a->dense[i * columns + k] * b.values[k * n + j];
    assert_ok(sley_csr_matmul(c.view, a->sparse, b.view));
    assert_values(&c, c.values, 0, sley_type_name(c.view.type));
    drop_operand(&b);
    drop_operand(&c);
}

static void try(sley_scalar scalar, sley_index rows, sley_index columns, sley_index count, layout kind)
{
    both_forms a = make_matrix(scalar, rows, columns, count, kind);
    try_product(&a, -1, kind == FLAT ? ROW_MAJOR : SCRAMBLED);
    try_product(&a, 5, kind == FLAT ? ROW_MAJOR : SCRAMBLED);
    if (tries_every_form()) {
        try_product(&a, 0, ROW_MAJOR);
        try_product(&a, 33, COLUMN_MAJOR);
    }
    assert_ok(sley_destroy_csr(&a.sparse));
    assert_ok(sley_destroy_csr(&a.sparse));
    free(a.dense);
}

/* [[0, 5, 0], [0, 0, 0], [4, 0, 6]] */
static sley_csr small_matrix(void)
{
    const sample rows = listing(SLEY_INT32, 2, 0, 2, 2), columns = listing(SLEY_INT64, 2, 1, 0, 2);
    const sample values = listing(SLEY_FLOAT32, 1, 5, 4, 5);
    sley_csr matrix;
    assert_ok(sley_csr_from_triplets(&matrix, sley_dims(3, 3), rows.view, columns.view, values.view));
    drop_all(rows, columns, values);
    return matrix;
}

TEST(triplets_are_sorted_and_summed)
{
    sley_csr matrix = small_matrix();
    float values[3];
    assert_ints(matrix.start, 0, 1, 1, 3);
    assert_ints(matrix.column, 1, 0, 2);
    assert_ok(sley_download(values, 3, matrix.value));
    assert_true(values[0] == 5 && values[1] == 4 && values[2] == 6);
    assert_ok(sley_destroy_csr(&matrix));
}

TEST(every_size_is_multiplied)
{
    static const sley_index sizes[][3] = {{0, 0, 0}, {3, 0, 0}, {4, 5, 0}, {1, 1, 9}, {33, 31, 100}, {257, 1009, 5003}};
    for (int k = 0; k < LENGTH(sizes); k++)
        try(SLEY_FLOAT32, sizes[k][0], sizes[k][1], sizes[k][2], FLAT);
}

TEST(every_type_and_view_will_do)
{
    try(SLEY_COMPLEX128, 33, 31, 100, FLAT);
    for (sley_scalar scalar = SLEY_FLOAT32; tries_every_form() && scalar <= SLEY_COMPLEX128; scalar++)
        try(scalar, 33, 31, 100, scalar % 2 ? REVERSED : FIELD);
}

TEST(the_result_may_replace_the_vector_in_a_replay)
{
    sley_csr matrix = small_matrix(), another;
    const sample x = listing(SLEY_FLOAT32, 1, 1, 1);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_csr_matmul(x.view, matrix, x.view));
    assert_fails(SLEY_ERROR_SEQUENCE, "build the matrix first",
                 sley_csr_from_triplets(&another, sley_dims(3, 3), matrix.column, matrix.column, matrix.value));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay_times(sequence, 2));
    assert_holds(x, 0, 0, 80);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy_csr(&matrix));
    drop_all(x);
}

TEST(wrong_triplets_are_named)
{
    const sample rows = listing(SLEY_INT32, 0, 1, -1), columns = listing(SLEY_INT64, 0, 4, 0);
    const sley_array i = rows.view, j = columns.view;
    sley_array v = sley_zeros(float, 3);
    sley_csr matrix;
    assert_fails(SLEY_ERROR_RANGE, "sley_csr_from_triplets: triplet 1 is at (1, 4), outside a matrix of shape (2, 4)",
                 sley_csr_from_triplets(&matrix, sley_dims(2, 4), i, j, v));
    assert_false(sley_valid(matrix.start));
    assert_fails(SLEY_ERROR_RANGE, "triplet 2 is at (-1, 0)",
                 sley_csr_from_triplets(&matrix, sley_dims(2, 5), i, j, v));
    assert_fails(SLEY_ERROR_RANK, "the shape has rank 1", sley_csr_from_triplets(&matrix, sley_dims(2), i, j, v));
    assert_fails(SLEY_ERROR_SIZE, "its sizes must be from 0 to 2147483647",
                 sley_csr_from_triplets(&matrix, sley_dims(2, INT64_C(1) << 31), i, j, v));
    assert_fails(SLEY_ERROR_SIZE, "argument columns has 2 elements, but it must have 3",
                 sley_csr_from_triplets(&matrix, sley_dims(2, 5), i, sley_slice(j, 0, 0, 2, 1), v));
    assert_fails(SLEY_ERROR_TYPE, "argument rows holds float",
                 sley_csr_from_triplets(&matrix, sley_dims(2, 5), v, j, v));
    assert_fails(SLEY_ERROR_TYPE, "argument values holds int32_t",
                 sley_csr_from_triplets(&matrix, sley_dims(2, 5), i, j, i));
    assert_fails(SLEY_ERROR_ARGUMENT, "is NULL", sley_csr_from_triplets(NULL, sley_dims(2, 5), i, j, v));
    drop_all(rows, columns);
    destroy_all(v);
}

TEST(wrong_factors_are_named)
{
    sley_csr matrix = small_matrix();
    sley_array x = sley_zeros(float, 3), wide = sley_zeros(float, 4, 2), doubles = sley_zeros(double, 3);
    assert_fails(SLEY_ERROR_SIZE,
                 "sley_csr_matmul: argument a has 3 columns, but argument b, of shape (4, 2), has 4 rows",
                 sley_csr_matmul(wide, matrix, wide));
    assert_fails(SLEY_ERROR_RANK, "argument c has shape (4, 2), but the product has shape (3",
                 sley_csr_matmul(wide, matrix, x));
    assert_fails(SLEY_ERROR_TYPE, "argument b holds double", sley_csr_matmul(x, matrix, doubles));
    assert_ok(sley_destroy_csr(&matrix));
    assert_fails(SLEY_ERROR_DESTROYED, "a.start", sley_csr_matmul(x, matrix, x));
    destroy_all(x, wide, doubles);
}

RUN_TESTS(CASE(triplets_are_sorted_and_summed), CASE(every_size_is_multiplied), CASE(every_type_and_view_will_do),
          CASE(the_result_may_replace_the_vector_in_a_replay), CASE(wrong_triplets_are_named),
          CASE(wrong_factors_are_named))
