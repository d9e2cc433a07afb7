/* sley_reduce with Sley's own operators. Every result must have the bits of the pairwise tree. */
#include "samples.h"

#include <complex.h>
#include <math.h>

static void try_values(sley_op op, sley_scalar to, sley_scalar from, layout kind, const number *values,
                       sley_index count)
{
    const sample source = sample_of(from, sley_dims(count), kind, values),
                 total = sample_of(to, sley_dims(), kind, NULL);
    name_case("operator %d, %s from %ld of %s, layout %d", op, name_of(to), count, name_of(from), kind);
    assert_ok(sley_reduce(total.view, source.view, op));
    assert_holds(total, reduce_numbers(op, to, from, values, count));
    drop_all(source, total);
}

static void try(sley_op op, sley_scalar to, sley_scalar from, layout kind, sley_index count, pattern data)
{
    number *const values = make_numbers(from, count, data);
    try_values(op, to, from, kind, values, count);
    free(values);
}

TEST(sums_of_floats_follow_the_tree_at_every_size)
{
    static const sley_index more[] = {2, 7, 33, 64, 2047, 2049, 8192, 8193, 20011, 32768, 32769, MILLIONS};
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        if (tries_every_form() || awkward_sizes[k] <= 4 || awkward_sizes[k] > 64) /* CUDA has forms for the others */
            try(SLEY_SUM, SLEY_FLOAT32, SLEY_FLOAT32, FLAT, awkward_sizes[k], RANDOM);
    for (int k = 0; k < LENGTH(more); k++)
        if (tries_every_form() || more[k] > 64)
            try(SLEY_SUM, SLEY_FLOAT32, SLEY_FLOAT32, FLAT, more[k], RANDOM);
}

TEST(every_type_takes_every_operator)
{
    EACH_SCALAR(from) {
        for (sley_op op = SLEY_SUM; op <= SLEY_ARGMAX; op++) {
            const bool is_chosen = from == SLEY_INT8 && op == SLEY_MAX;
            for (pattern data = RANDOM; data < PATTERNS && (is_chosen || tries_every_form()); data++)
                try(op, result_scalar(op, from), from, FLAT, data == RANDOM && on("cpu") ? 70001 : 1025, data);
        }
    }
}

TEST(any_type_goes_into_any_other)
{
    EACH_SCALAR(from) {
        EACH_SCALAR(to) {
            const bool is_chosen = from == SLEY_FLOAT16 && to == SLEY_INT8;
            if (to == SLEY_FLOAT16 || !(is_chosen || tries_every_form()))
                continue;
            try(SLEY_SUM, to, from, FLAT, 1003, RANDOM);
            try(SLEY_SUM, to, from, FLAT, 1003, SPECIAL);
            if (on("cpu"))
                try(SLEY_MIN, to, from, FLAT, 1003, RANDOM);
        }
    }
}

TEST(any_view_will_do)
{
    EACH_LAYOUT(kind) {
        if (tries_every_form() || (kind != SHIFTED && kind != FIELD))
            try(SLEY_SUM, SLEY_FLOAT32, SLEY_FLOAT32, kind, 70000, RANDOM);
        if (tries_every_form()) {
            try(SLEY_SUM, SLEY_INT64, SLEY_UINT8, kind, 200000, RANDOM);
            try(SLEY_ARGMAX, SLEY_INT64, SLEY_FLOAT64, kind, 70000, RANDOM);
        }
    }
}

TEST(a_broadcast_view_repeats_its_elements)
{
    const sample row = listing(SLEY_FLOAT32, 1, 2, 4), total = blank(SLEY_FLOAT32, 1, 1);
    assert_ok(sley_reduce(total.view, sley_broadcast(row.view, sley_dims(50000, 3)), SLEY_SUM));
    assert_holds(total, 350000);
    assert_ok(sley_reduce(total.view, sley_broadcast(sley_project(row.view, 1), sley_dims(999)), SLEY_SUM));
    assert_holds(total, 1998);
    drop_all(row, total);
}

/* Two equal extremes, in the same thread's share, the same block's, or far apart. */
TEST(a_position_is_that_of_the_first_extreme)
{
    enum { COUNT = 100003 };
    static const sley_index places[][2] = {{0, COUNT - 1}, {5, 6}, {255, 256}, {8191, 90000}, {COUNT - 1, COUNT - 1}};
    static const number pairs[][2] = {{-9, -9}, {9, 9}, {INFINITY, NAN}, {-INFINITY, NAN}, {NAN, -NAN}};
    number *const values = make_numbers(SLEY_FLOAT32, COUNT, SMALL);
    for (int k = 0; k < LENGTH(places) * LENGTH(pairs); k++) {
        const sley_index *const at = places[k / LENGTH(pairs)];
        values[at[0]] = pairs[k % LENGTH(pairs)][0];
        values[at[1]] = pairs[k % LENGTH(pairs)][1];
        if (tries_every_form())
            try_values(SLEY_ARGMAX, SLEY_INT64, SLEY_FLOAT32, FLAT, values, COUNT);
        try_values(SLEY_ARGMIN, SLEY_INT64, SLEY_FLOAT32, FLAT, values, COUNT);
        values[at[0]] = values[at[1]] = 0;
    }
    free(values);
    try(SLEY_ARGMIN, SLEY_INT64, SLEY_FLOAT32, FLAT, MILLIONS, RANDOM);
}

TEST(nan_infinities_and_zeros_have_their_places)
{
    const sample some = listing(SLEY_FLOAT32, 2, NAN, 5), infinite = listing(SLEY_FLOAT32, INFINITY, INFINITY);
    const sample zeros = listing(SLEY_FLOAT32, -0.0, -0.0, -0.0, 0);
    const sample result = blank(SLEY_FLOAT32, 1), position = blank(SLEY_INT64, 1);
    assert_ok(sley_reduce(result.view, some.view, SLEY_MIN));
    assert_holds(result, NAN);
    assert_ok(sley_reduce(result.view, infinite.view, SLEY_MIN));
    assert_holds(result, INFINITY);
    assert_ok(sley_reduce(result.view, sley_slice(zeros.view, 0, 0, 3, 1), SLEY_SUM));
    assert_holds(result, -0.0);
    assert_ok(sley_reduce(position.view, some.view, SLEY_ARGMIN));
    assert_holds(position, 1);
    assert_ok(sley_reduce(position.view, infinite.view, SLEY_ARGMIN));
    assert_holds(position, 0);
    if (tries_every_form()) { /* the zeros tie, and so does the type's last key with what pads a tile */
        try_values(SLEY_ARGMAX, SLEY_INT64, SLEY_FLOAT32, FLAT, (const number[]){-0.0, 0, -0.0}, 3);
        try_values(SLEY_ARGMIN, SLEY_INT64, SLEY_UINT64, FLAT, (const number[]){UINT64_MAX, UINT64_MAX, UINT64_MAX}, 3);
    }
    drop_all(some, infinite, zeros, result, position);
}

static float pairwise_sum(const float *values, sley_index count)
{
    sley_index half = 1;
    while (2 * half < count)
        half *= 2;
    return count == 1 ? values[0] : pairwise_sum(values, half) + pairwise_sum(values + half, count - half);
}

/* On CUDA it is long enough for each block to take several turns. */
TEST(a_long_sum_is_accurate_and_repeats_its_bits)
{
    const sley_index count = on("cuda") ? 70000001 : 2 * MILLIONS;
    float *const host = allocate(count * (sley_index)sizeof *host);
    double exact = 0;
    for (sley_index k = 0; k < count; k++)
        exact += host[k] = (float)random_below(1 << 24) * 0x1p-24F;
    const float expected = pairwise_sum(host, count);
    const sample source = sample_of_elements(sley_type_of(float), sley_dims(count), FLAT, host);
    const sample total = blank(SLEY_FLOAT32, 1);
    assert_true(fabs(expected - exact) < 0x1p-22 * exact);
    assert_ok(sley_reduce(total.view, source.view, SLEY_SUM));
    assert_holds(total, expected);
    for (sley_index part = 1 << 22; part < count; part *= 2) { /* where a GPU's blocks take more turns */
        for (sley_index length = part; length <= part + 1 && length <= count; length++) {
            assert_ok(sley_reduce(total.view, sley_slice(source.view, 0, 0, length, 1), SLEY_SUM));
            assert_holds(total, pairwise_sum(host, length));
        }
    }
    const float shorter = pairwise_sum(host, 100003);
    for (int run = 0; run < 100; run++) {
        assert_ok(sley_reduce(total.view, sley_slice(source.view, 0, 0, 100003, 1), SLEY_SUM));
        assert_holds(total, shorter);
    }
    free(host);
    drop_all(source, total);
}

TEST(no_elements_give_the_identity)
{
    const sample nothing = blank(SLEY_INT32, 3, 0, 2), result = listing(SLEY_FLOAT32, 99),
                 position = blank(SLEY_INT64, 1);
    assert_ok(sley_reduce(result.view, nothing.view, SLEY_SUM));
    assert_holds(result, 0);
    assert_ok(sley_reduce(result.view, nothing.view, SLEY_PRODUCT));
    assert_holds(result, 1);
    for (sley_op op = SLEY_MIN; op <= SLEY_ARGMAX; op++)
        assert_fails(SLEY_ERROR_SIZE, "source has extent (3, 0, 2), and no elements have a minimum or a maximum",
                     sley_reduce(position.view, nothing.view, op));
    assert_numbers(position, NULL, 0);
    drop_all(nothing, result, position);
}

TEST(lanes_and_complex_parts_are_reduced_each_by_itself)
{
    const sley_float3 points[] = {{1, 20, -3}, {4, 5, 60}, {-7, 8, 9}};
    const float _Complex waves[] = {1 + 2 * I, 3 - 7 * I, 10};
    const sample from = sample_of_elements(sley_type_of(sley_float3), sley_dims(3), REVERSED, points),
                 to = sample_of_elements(sley_type_of(sley_float3), sley_dims(), SHIFTED, NULL);
    const sample wave = sample_of_elements(sley_type_of(float _Complex), sley_dims(3), STRIDED, waves),
                 sum = sample_of_elements(sley_type_of(float _Complex), sley_dims(1), SHIFTED, NULL);
    assert_ok(sley_reduce(to.view, from.view, SLEY_SUM));
    assert_elements(to, (&(sley_float3){-2, 33, 66}), 1);
    assert_ok(sley_reduce(to.view, sley_slice(from.view, 0, 0, 0, 1), SLEY_PRODUCT));
    assert_elements(to, (&(sley_float3){1, 1, 1}), 1);
    assert_ok(sley_reduce(sum.view, wave.view, SLEY_SUM));
    assert_elements(sum, &(float _Complex){14 - 5 * I}, 1);
    assert_fails(SLEY_ERROR_TYPE, "but it must hold integers or real numbers",
                 sley_reduce(sum.view, wave.view, SLEY_PRODUCT));
    drop_all(from, to, wave, sum);
}

TEST(the_result_may_be_one_of_the_elements)
{
    number *const values = make_numbers(SLEY_FLOAT32, 70000, RANDOM);
    const sample both = sample_of(SLEY_FLOAT32, sley_dims(70000), FLAT, values);
    assert_ok(sley_reduce(sley_project(both.view, 0), both.view, SLEY_SUM));
    assert_holds(both, reduce_numbers(SLEY_SUM, SLEY_FLOAT32, SLEY_FLOAT32, values, 70000));
    free(values);
    drop_all(both);
}

TEST(a_replay_reduces_what_is_there_then)
{
    const sample source = blank(SLEY_FLOAT32, 70000), total = listing(SLEY_FLOAT32, 99);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_reduce(total.view, source.view, SLEY_SUM));
    assert_ok(sley_end_sequence(&sequence));
    assert_holds(total, 99);
    for (int run = 1; run <= 2; run++) {
        assert_ok(sley_fill(source.view, run));
        assert_ok(sley_replay(sequence));
        assert_holds(total, 70000 * run);
    }
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(source, total);
}

TEST(wrong_arguments_are_named)
{
    sley_array three = sley_create(int, 3), one = sley_create(int), half = sley_create(sley_half),
               pair = sley_create(sley_int2), wave = sley_create(float _Complex), gone = sley_create(int);
    const sley_array stale = gone;
    assert_ok(sley_set_label(three, "three"));
    assert_ok(sley_destroy(&gone));
    assert_fails(SLEY_ERROR_SIZE, "sley_reduce: argument destination ('three') has 3 elements, but it must have 1",
                 sley_reduce(three, three, SLEY_SUM));
    assert_fails(SLEY_ERROR_ARGUMENT, "0 is no operator", sley_reduce(one, three, 0));
    assert_fails(SLEY_ERROR_ARGUMENT, "7 is no operator", sley_reduce(one, three, SLEY_ARGMAX + 1));
    assert_fails(SLEY_ERROR_ARGUMENT, "65536 is no operator", sley_reduce(one, three, 1 << 16));
    assert_fails(SLEY_ERROR_TYPE, "destination holds int32_t, but it must hold int64_t",
                 sley_reduce(one, three, SLEY_ARGMIN));
    assert_fails(SLEY_ERROR_TYPE, "destination holds sley_half, but it must hold integers, floats or doubles",
                 sley_reduce(half, three, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "destination holds sley_int2, but", sley_reduce(pair, three, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "source holds sley_int2, but", sley_reduce(one, pair, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "source holds sley_int2, but", sley_reduce(wave, pair, SLEY_SUM));
    assert_fails(SLEY_ERROR_READ_ONLY, "destination", sley_reduce(sley_broadcast(one, sley_dims(1)), three, SLEY_SUM));
    assert_fails(SLEY_ERROR_DESTROYED, "source", sley_reduce(one, stale, SLEY_SUM));
    destroy_all(three, one, half, pair, wave);
}

RUN_TESTS(CASE(sums_of_floats_follow_the_tree_at_every_size), CASE(every_type_takes_every_operator),
          CASE(any_type_goes_into_any_other), CASE(any_view_will_do), CASE(a_broadcast_view_repeats_its_elements),
          CASE(a_position_is_that_of_the_first_extreme), CASE(nan_infinities_and_zeros_have_their_places),
          CASE(a_long_sum_is_accurate_and_repeats_its_bits), CASE(no_elements_give_the_identity),
          CASE(lanes_and_complex_parts_are_reduced_each_by_itself), CASE(the_result_may_be_one_of_the_elements),
          CASE(a_replay_reduces_what_is_there_then), CASE(wrong_arguments_are_named))
