/* sley_iota and sley_fill_random. */
#include "samples.h"

#include <math.h>

static void try_iota(sley_scalar scalar, layout kind, sley_index count, double start, double step)
{
    number *const expected = allocate(count * (sley_index)sizeof *expected);
    for (sley_index k = 0; k < count; k++) {
        const volatile double way = (double)k * step; /* so that it is rounded before it is added */
        const uint64_t whole = is_real(scalar) ? 0 : (uint64_t)(int64_t)start + (uint64_t)k * (uint64_t)(int64_t)step;
        expected[k] =
            convert_number(scalar, SLEY_STRUCT, is_real(scalar) ? (number)(start + way) : (number)(int64_t)whole);
    }
    const sample results = sample_of(scalar, sley_dims(count), kind, NULL);
    name_case("%ld of %s from %g by %g, layout %d", count, name_of(scalar), start, step, kind);
    assert_ok(sley_iota(results.view, start, step));
    assert_numbers(results, expected, count);
    free(expected);
    drop_all(results);
}

TEST(an_iota_counts_in_any_type_and_view)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try_iota(SLEY_INT32, FLAT, awkward_sizes[k], 5, -3);
    try_iota(SLEY_INT32, FLAT, MILLIONS, 0, 1000);
    EACH_SCALAR(scalar) {
        if (tries_every_form())
            try_iota(scalar, FLAT, 1001, -1000, 2);
    }
    EACH_LAYOUT(kind) {
        if (tries_every_form() || (kind != FLAT && kind != SHIFTED && kind != FIELD))
            try_iota(SLEY_UINT8, kind, 30000, 250, 7);
    }
}

TEST(an_iota_rounds_each_element_by_itself)
{
    try_iota(SLEY_FLOAT64, FLAT, 100003, 0.3, 0.1);
    try_iota(SLEY_FLOAT64, FLAT, 1001, 0x1p53 - 500, 3);
    try_iota(SLEY_FLOAT64, FLAT, 3, 1, INFINITY);
    if (tries_every_form()) {
        try_iota(SLEY_FLOAT32, FLAT, 100003, -0.3, 0.1);
        try_iota(SLEY_FLOAT32, FLAT, 1001, 0x1p24, 1);
        try_iota(SLEY_FLOAT16, FLAT, 1001, -100, 0.25);
        try_iota(SLEY_INT64, FLAT, 1001, -0x1p63, 0x1p60 + 1024);
    }
}

TEST(a_complex_iota_is_real)
{
    const sample waves = sample_of_elements(sley_type_of(float _Complex), sley_dims(3), SHIFTED, NULL);
    assert_ok(sley_iota(waves.view, 1, 0.5));
    assert_elements(waves, ((const float _Complex[]){1, 1.5F, 2}), 3);
    drop_all(waves);
}

static number draw(sley_scalar scalar, sley_random *stream)
{
    switch (scalar) {
    case SLEY_BOOL:
        return sley_random_uint32(stream) & 1;
    case SLEY_FLOAT32:
        return sley_random_float(stream);
    case SLEY_FLOAT64:
        return sley_random_double(stream);
    case SLEY_INT64:
    case SLEY_UINT64:
        return convert_number(scalar, SLEY_UINT64, sley_random_uint64(stream));
    default:
        return convert_number(scalar, SLEY_UINT32, sley_random_uint32(stream));
    }
}

static void try_random(sley_scalar scalar, layout kind, sley_index count)
{
    uint64_t seed;
    random_bytes(&seed, sizeof seed);
    sley_random stream = sley_random_stream(seed, 0);
    number *const expected = allocate(count * (sley_index)sizeof *expected);
    for (sley_index k = 0; k < count; k++)
        expected[k] = draw(scalar, &stream);
    const sample results = sample_of(scalar, sley_dims(count), kind, NULL);
    name_case("%ld draws of %s, layout %d", count, name_of(scalar), kind);
    assert_ok(sley_fill_random(results.view, seed));
    assert_numbers(results, expected, count);
    free(expected);
    drop_all(results);
}

TEST(a_random_fill_is_the_draws_of_stream_0)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try_random(SLEY_FLOAT32, FLAT, awkward_sizes[k]);
    try_random(SLEY_FLOAT32, FLAT, MILLIONS);
    EACH_SCALAR(scalar) {
        if (scalar != SLEY_FLOAT16 && (tries_every_form() || scalar == SLEY_FLOAT64))
            try_random(scalar, FLAT, 20011);
    }
    EACH_LAYOUT(kind) {
        if (tries_every_form())
            try_random(SLEY_INT16, kind, 30000);
    }
}

TEST(both_can_be_replayed)
{
    sley_random stream = sley_random_stream(7, 0);
    const sample whole = listing(SLEY_INT32, 0, 0, 0), real = listing(SLEY_FLOAT32, 9);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_iota(whole.view, 4, 2));
    assert_ok(sley_fill_random(real.view, 7));
    assert_ok(sley_end_sequence(&sequence));
    assert_holds(whole, 0, 0, 0);
    assert_ok(sley_replay(sequence));
    assert_holds(whole, 4, 6, 8);
    assert_holds(real, sley_random_float(&stream));
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(whole, real);
}

TEST(wrong_arguments_are_named)
{
    sley_array whole = sley_create(int, 2), pairs = sley_create(sley_int2, 2), halves = sley_create(sley_half, 2);
    assert_ok(sley_set_label(whole, "whole"));
    assert_fails(
        SLEY_ERROR_ARGUMENT,
        "sley_iota: 'whole' holds int32_t, so the start, 0, and the step, 0.5, must be whole and fit an int64_t",
        sley_iota(whole, 0, 0.5));
    assert_fails(SLEY_ERROR_ARGUMENT, "must be whole", sley_iota(whole, 0x1p63, 1));
    assert_fails(SLEY_ERROR_ARGUMENT, "must be whole", sley_iota(whole, NAN, 1));
    assert_fails(SLEY_ERROR_TYPE, "holds sley_int2, but it must hold numbers", sley_iota(pairs, 0, 1));
    assert_fails(SLEY_ERROR_READ_ONLY, "sley_iota: ", sley_iota(sley_broadcast(whole, sley_dims(2, 2)), 0, 1));
    assert_fails(SLEY_ERROR_TYPE, "holds sley_int2, but it must hold integers, floats or doubles",
                 sley_fill_random(pairs, 1));
    assert_fails(SLEY_ERROR_TYPE, "holds sley_half, but it must hold integers, floats or doubles",
                 sley_fill_random(halves, 1));
    destroy_all(whole, pairs, halves);
}

RUN_TESTS(CASE(an_iota_counts_in_any_type_and_view), CASE(an_iota_rounds_each_element_by_itself),
          CASE(a_complex_iota_is_real), CASE(a_random_fill_is_the_draws_of_stream_0), CASE(both_can_be_replayed),
          CASE(wrong_arguments_are_named))
