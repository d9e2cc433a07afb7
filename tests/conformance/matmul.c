/* sley_matmul and sley_matmul_add. The numbers are whole, so every device gives exactly the host's result. */
#include "complex_arrays.h"
#include "samples.h"

typedef struct product {
    sley_scalar scalar;
    sley_extent c, a, b;
    arrangement kinds[3];
    double alpha, beta;
    sley_matmul_options options;
} product;

/* CLBlast has a large program for each type and routine, so PoCL gets only floats, and no batches. */
static bool is_slow_to_compile(void)
{
    return on_pocl() && !getenv("SLEY_CLBLAST") && !tries_every_form();
}

static sley_scalar last_scalar(void)
{
    return is_slow_to_compile() ? SLEY_FLOAT32 : SLEY_COMPLEX128;
}

/* Each layout is another of Sley's copies to compile. */
static arrangement last_arrangement(void)
{
    return tries_every_form() || getenv("SLEY_CLBLAST") ? SCRAMBLED : PADDED;
}

/* Which of the factor's matrices goes with that member of the result's batch, whose rank and sizes are `batch`. */
static sley_index member_of(sley_extent factor, sley_extent batch, sley_index member)
{
    sley_index found = 0, weight = 1;
    for (int axis = factor.rank - 3, other = batch.rank - 1; axis >= 0; axis--, other--) {
        found += member % batch.size[other] % factor.size[axis] * weight;
        weight *= factor.size[axis];
        member /= batch.size[other];
    }
    return found;
}

static value *multiply_on_host(const product *it, const operand *c, const operand *a, const operand *b)
{
    const sley_index k = it->a.size[it->a.rank - 1], m = it->a.rank > 1 ? it->a.size[it->a.rank - 2] : 1;
    const sley_index n = it->b.rank > 1 ? it->b.size[it->b.rank - 1] : 1;
    const value alpha = it->alpha + it->options.alpha_imaginary * I, beta = it->beta + it->options.beta_imaginary * I;
    sley_extent batch = it->c;
    batch.rank -= (it->a.rank > 1) + (it->b.rank > 1);
    value *const result = allocate(c->count * (sley_index)sizeof *result);
    for (sley_index at = 0; at < c->count; at++) {
        const value *const row = a->values + (member_of(it->a, batch, at / n / m) * m + at / n % m) * k;
        const value *const column = b->values + member_of(it->b, batch, at / n / m) * k * n + at % n;
        value sum = 0;
        for (sley_index term = 0; term < k; term++)
            sum += (it->options.conjugate_a ? conj(row[term]) : row[term]) *
                   (it->options.conjugate_b ? conj(column[term * n]) : column[term * n]);
        result[at] = alpha * sum + beta * c->values[at];
    }
    return result;
}

static void try(product it)
{
    const bool adds = it.alpha != 0;
    it.alpha = adds ? it.alpha : 1;
    operand c = make_operand(it.scalar, it.c, it.kinds[0], it.beta == 0);
    operand a = make_operand(it.scalar, it.a, it.kinds[1], false),
            b = make_operand(it.scalar, it.b, it.kinds[2], false);
    assert_ok(adds ? sley_matmul_add(c.view, a.view, b.view, it.alpha, it.beta, &it.options)
                   : sley_matmul(c.view, a.view, b.view));
    char name[128];
    (void)snprintf(name, sizeof name, "%s, ranks %d and %d, %jd results, arrangements %d %d %d",
                   sley_type_name(c.view.type), it.a.rank, it.b.rank, c.count, it.kinds[0], it.kinds[1], it.kinds[2]);
    value *const expected = multiply_on_host(&it, &c, &a, &b);
    assert_values(&c, expected, 0, name);
    free(expected);
    drop_operand(&c);
    drop_operand(&a);
    drop_operand(&b);
}

static product matrices(sley_scalar scalar, sley_index m, sley_index n, sley_index k)
{
    return (product){scalar, sley_dims(m, n), sley_dims(m, k), .b = sley_dims(k, n)};
}

static void try_arrangements(product it)
{
    const int kinds = (int)last_arrangement() + 1;
    for (int k = 0; k < kinds * kinds * kinds; k++) {
        it.kinds[0] = (arrangement)(k % kinds);
        it.kinds[1] = (arrangement)(k / kinds % kinds);
        it.kinds[2] = (arrangement)(k / kinds / kinds);
        try(it);
    }
}

TEST(every_size_is_multiplied)
{
    static const sley_index sizes[][3] = {{0, 3, 2},    {3, 0, 2},      {3, 2, 0},     {1, 1, 1},
                                          {2, 3, 1},    {63, 65, 7},    {64, 64, 8},   {65, 63, 9},
                                          {1, 1, 1009}, {257, 131, 97}, {700, 1, 300}, {1, 700, 300}};
    for (sley_scalar scalar = SLEY_FLOAT32; scalar <= last_scalar(); scalar++)
        for (int k = 0; k < LENGTH(sizes); k++)
            try(matrices(scalar, sizes[k][0], sizes[k][1], sizes[k][2]));
}

TEST(any_views_will_do)
{
    try_arrangements(matrices(SLEY_FLOAT32, 5, 7, 3));
    try_arrangements(matrices(last_scalar(), 7, 1, 4));
    try_arrangements(matrices(last_scalar(), 1, 6, 4));
    try_arrangements(matrices(SLEY_FLOAT32, 3, 4, 1));
}

TEST(vectors_are_rows_and_columns)
{
    for (sley_scalar scalar = SLEY_FLOAT32; scalar <= last_scalar(); scalar++) {
        try_arrangements((product){scalar, sley_dims(9), sley_dims(9, 5), .b = sley_dims(5)});
        try_arrangements((product){scalar, sley_dims(9), sley_dims(5), .b = sley_dims(5, 9)});
        try((product){scalar, sley_dims(), sley_dims(33), .b = sley_dims(33)});
    }
}

TEST(batches_are_broadcast)
{
    const sley_extent shapes[][3] = {
        {sley_dims(4, 3, 5), sley_dims(4, 3, 2), sley_dims(4, 2, 5)},
        {sley_dims(4, 3, 5), sley_dims(4, 3, 2), sley_dims(2, 5)},
        {sley_dims(4, 3, 5), sley_dims(1, 3, 2), sley_dims(4, 2, 5)},
        {sley_dims(2, 4, 3, 5), sley_dims(2, 1, 3, 2), sley_dims(4, 2, 5)},
        {sley_dims(2, 4, 3), sley_dims(2, 4, 3, 5), sley_dims(5)},
        {sley_dims(4, 3), sley_dims(5), sley_dims(4, 5, 3)},
    };
    if (is_slow_to_compile())
        skip_because("PoCL is slow to compile CLBlast's batches: set SLEY_TEST_EVERY_FORM=1");
    for (int k = 0; k < LENGTH(shapes); k++)
        try_arrangements((product){(sley_scalar)(SLEY_FLOAT32 + k % 4), shapes[k][0], shapes[k][1], .b = shapes[k][2]});
    try((product){SLEY_FLOAT32, sley_dims(301, 17, 9), sley_dims(301, 17, 12), .b = sley_dims(301, 12, 9)});
    try((product){SLEY_FLOAT32, sley_dims(0, 2, 2), sley_dims(0, 2, 2), .b = sley_dims(2, 2)});
}

TEST(it_scales_and_adds)
{
    for (sley_scalar scalar = SLEY_FLOAT32; scalar <= last_scalar(); scalar++) {
        static const sley_index sizes[][3] = {{4, 6, 3}, {5, 1, 3}, {1, 5, 3}, {1, 1, 7}, {3, 2, 0}};
        for (int k = 0; k < 4 * LENGTH(sizes); k++) {
            product it = matrices(scalar, sizes[k / 4][0], sizes[k / 4][1], sizes[k / 4][2]);
            it.alpha = -2;
            it.beta = k % 3 * 0.5;
            it.options = (sley_matmul_options){.conjugate_a = k & 1, .conjugate_b = k & 2, .allow_tf32 = k % 5 == 0};
            if (scalar >= SLEY_COMPLEX64) {
                it.options.alpha_imaginary = 3;
                it.options.beta_imaginary = -it.beta;
            }
            try_arrangements(it);
        }
    }
}

TEST(a_factor_of_zero_hides_nan)
{
    operand c = make_operand(SLEY_FLOAT32, sley_dims(3, 3), ROW_MAJOR, false);
    operand nans = make_operand(SLEY_FLOAT32, sley_dims(3, 3), ROW_MAJOR, true);
    assert_ok(sley_matmul_add(c.view, nans.view, nans.view, 0, 2, NULL));
    for (sley_index k = 0; k < c.count; k++)
        c.values[k] *= 2;
    assert_values(&c, c.values, 0, "alpha is 0");
    drop_operand(&c);
    drop_operand(&nans);
}

/* TF32 would round 1 + 2^-20 to 1. */
TEST(precision_is_not_reduced_unasked)
{
    enum { SIZE = 256 };
    sley_array a = sley_create(float, SIZE, SIZE), b = sley_zeros(float, SIZE, SIZE),
               c = sley_create(float, SIZE, SIZE);
    float corner = 0;
    assert_ok(sley_fill(a, 1 + 0x1p-20));
    assert_ok(sley_fill(sley_project(b, 7), 1));
    assert_ok(sley_matmul_add(c, a, b, 1, 0, &(sley_matmul_options){.allow_tf32 = true}));
    assert_ok(sley_matmul(c, a, b));
    assert_ok(sley_get(&corner, c, SIZE - 1, SIZE - 1));
    assert_true(corner == 1 + 0x1p-20F);
    destroy_all(a, b, c);
}

TEST(the_result_may_replace_a_factor_in_a_replay)
{
    float power[2][2] = {{1, 0}, {0, 1}};
    const float step[2][2] = {{1, 1}, {1, 0}};
    sley_array result = sley_wrap(&power[0][0], 2, 2), factor = sley_wrap(&step[0][0], 2, 2);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_matmul(result, result, factor));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_ok(sley_replay_times(sequence, 19));
    assert_true(power[0][0] == 10946 && power[0][1] == 6765 && power[1][1] == 4181);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(result, factor);
}

TEST(fields_and_broadcast_views_will_do)
{
    const sample a = sample_of(SLEY_FLOAT32, sley_dims(2, 3), FIELD, (const number[]){1, 2, 3, 4, 5, 6});
    const sample row = listing(SLEY_FLOAT32, 1, 10), c = sample_of(SLEY_FLOAT32, sley_dims(2, 2), SHIFTED_FIELD, NULL);
    assert_ok(sley_matmul(c.view, a.view, sley_broadcast(row.view, sley_dims(3, 2))));
    assert_holds(c, 6, 60, 15, 150);
    drop_all(a, row, c);
}

TEST(wrong_arguments_are_named)
{
    sley_array a = sley_zeros(float, 2, 3), b = sley_zeros(float, 4, 3, 5), c = sley_zeros(float, 2, 5);
    sley_array doubles = sley_zeros(double, 2, 3), ints = sley_zeros(int, 2, 2), one = sley_zeros(float);
    assert_fails(SLEY_ERROR_SIZE,
                 "sley_matmul: argument a, of shape (2, 3), has 3 columns, but argument b, of shape (2, 3), has 2 rows",
                 sley_matmul(c, a, a));
    assert_fails(SLEY_ERROR_RANK,
                 "argument c, of shape (2, 5), can't hold the product of shapes (2, 3) and (4, 3, 5), which has shape "
                 "(4, 2, 5)",
                 sley_matmul(c, a, b));
    assert_fails(SLEY_ERROR_SIZE, "which has shape (2, 5)", sley_matmul(sley_transpose(c), a, sley_project(b, 0)));
    assert_fails(SLEY_ERROR_SIZE, "have batches of 3 and 4, which can't be broadcast",
                 sley_matmul(c, sley_broadcast(a, sley_dims(3, 2, 3)), b));
    assert_fails(SLEY_ERROR_RANK, "argument b, of shape (), is neither a vector nor a matrix", sley_matmul(c, a, one));
    assert_fails(SLEY_ERROR_TYPE, "argument a holds double", sley_matmul(c, doubles, b));
    assert_fails(SLEY_ERROR_TYPE, "must hold floats, doubles or complex numbers", sley_matmul(ints, ints, ints));
    assert_fails(SLEY_ERROR_TYPE, "as alpha or beta has an imaginary part",
                 sley_matmul_add(c, a, sley_project(b, 0), 1, 0, &(sley_matmul_options){.alpha_imaginary = 1}));
    assert_fails(SLEY_ERROR_READ_ONLY, "argument c",
                 sley_matmul(sley_broadcast(one, sley_dims(2, 5)), a, sley_project(b, 0)));
    destroy_all(a, b, c, doubles, ints, one);
}

RUN_TESTS(CASE(every_size_is_multiplied), CASE(any_views_will_do), CASE(vectors_are_rows_and_columns),
          CASE(batches_are_broadcast), CASE(it_scales_and_adds), CASE(a_factor_of_zero_hides_nan),
          CASE(precision_is_not_reduced_unasked), CASE(the_result_may_replace_a_factor_in_a_replay),
          CASE(fields_and_broadcast_views_will_do), CASE(wrong_arguments_are_named))
