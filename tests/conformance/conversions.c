/* Copies between number types, against C's own conversions from long double, which holds every value exactly. */
#include "support.h"

#include <complex.h>
#include <math.h>

/* clang-format off */
#define INTEGERS(X)                                                                                                \
    X(SLEY_INT8, int8_t, INT8_MIN, INT8_MAX) X(SLEY_UINT8, uint8_t, 0, UINT8_MAX)                                  \
    X(SLEY_INT16, int16_t, INT16_MIN, INT16_MAX) X(SLEY_UINT16, uint16_t, 0, UINT16_MAX)                           \
    X(SLEY_INT32, int32_t, INT32_MIN, INT32_MAX) X(SLEY_UINT32, uint32_t, 0, UINT32_MAX)                           \
    X(SLEY_INT64, int64_t, INT64_MIN, INT64_MAX) X(SLEY_UINT64, uint64_t, 0, UINT64_MAX)
#define OTHERS(X)                                                                                                  \
    X(SLEY_BOOL, bool, , ) X(SLEY_FLOAT32, float, , ) X(SLEY_FLOAT64, double, , )                                  \
    X(SLEY_COMPLEX64, float _Complex, , ) X(SLEY_COMPLEX128, double _Complex, , )
/* clang-format on */

enum { SCALARS = SLEY_COMPLEX128, ROWS = 23, COLUMNS = 41, COUNT = ROWS * COLUMNS, LARGEST = 16 };

typedef struct number {
    long double real, imaginary;
    bool is_integer;
} number;

static sley_type type_for(int scalar)
{
#define TYPE(name, T, least, most) \
    if (scalar == (name))          \
        return sley_type_of(T);
    INTEGERS(TYPE) OTHERS(TYPE) return sley_type_of(sley_half);
}

static long double value_of_half(int bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const long double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                                  : exponent == 0 ? ldexpl(fraction, -24)
                                                  : ldexpl(1024 + fraction, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

/* By bisection. Infinity stands where 2^16 would. */
static uint16_t nearest_half(long double value)
{
    int below = 0;
    for (int step = 1 << 14; step > 0; step /= 2)
        below += below + step < 0x7c00 && value_of_half(below + step) <= fabsl(value) ? step : 0;
    const long double middle = below == 0x7bff ? 65520 : (value_of_half(below) + value_of_half(below + 1)) / 2;
    const int bits = isnan(value) ? 0x7e00 : below + (fabsl(value) > middle || (fabsl(value) == middle && below % 2));
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

static number load(int scalar, const void *element)
{
#define LOAD(name, T, least, most) \
    if (scalar == (name))          \
        return (number){creall(*(const T *)element), cimagl(*(const T *)element), (name) < SLEY_FLOAT16};
    INTEGERS(LOAD) OTHERS(LOAD) return (number){value_of_half(*(const uint16_t *)element), 0, false};
}

static void store(int scalar, void *element, number x)
{
    const uint64_t bits = !x.is_integer ? 0 : x.real < 0 ? (uint64_t)(int64_t)x.real : (uint64_t)x.real;
    const long double within = isnan(x.real) ? 0 : x.real;
#define STORE_INTEGER(name, T, least, most) \
    if (scalar == (name))                   \
        *(T *)element = x.is_integer ? (T)bits : (T)fminl(fmaxl(within, least), most);
#define STORE(name, T, least, most) \
    if (scalar == (name))           \
        *(T *)element = (T)both.value;
    const union {
        long double parts[2];
        long double _Complex value;
    } both = {{x.real, x.imaginary}};
    INTEGERS(STORE_INTEGER) OTHERS(STORE) if (scalar == SLEY_FLOAT16) * (uint16_t *)element = nearest_half(x.real);
}

static bool same_part(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* The edges of every type, ties of rounding, and then numbers of every size. */
static number sample(int k)
{
    static const long double edges[] = {0,
                                        0.5,
                                        1,
                                        1.5,
                                        127,
                                        128,
                                        129,
                                        255,
                                        255.5,
                                        256,
                                        2049,
                                        2051,
                                        32767,
                                        32768,
                                        65504,
                                        65519.99,
                                        65520,
                                        65536,
                                        0x1p-24,
                                        0x1p-25,
                                        0x1.000000001p-25,
                                        0x1.002000001p0,
                                        0x1p31 - 1,
                                        0x1p31,
                                        0x1p32 - 1,
                                        0x1p32,
                                        0x1p24 + 1,
                                        0x1.000001000000001p62L,
                                        0x1p63L - 1,
                                        0x1p63,
                                        0x1p64L - 1,
                                        0x1p64,
                                        1e300,
                                        INFINITY,
                                        NAN};
    const long double magnitude = k / 2 < LENGTH(edges)
                                      ? edges[k / 2]
                                      : ldexpl((long double)random_below(1LL << 40), (int)random_below(100) - 70);
    return (number){k % 2 ? -magnitude : magnitude, k % 3 ? 0 : 2.5, false};
}

static void check_conversion(int to_scalar, int from_scalar, bool transposes)
{
    _Alignas(LARGEST) static char given[COUNT * LARGEST], got[COUNT * LARGEST], right[LARGEST];
    sley_array from = sley_create_as(type_for(from_scalar), sley_dims(ROWS, COLUMNS));
    const sley_array source = transposes ? sley_transpose(from) : from;
    sley_array to = sley_create_as(type_for(to_scalar), source.extent);
    for (int k = 0; k < COUNT; k++)
        store(from_scalar, given + (size_t)k * from.type.size, sample(k));
    assert_ok(sley_upload(from, (const void *)given, COUNT));
    assert_ok(sley_copy(to, source));
    assert_ok(sley_download((void *)got, COUNT, to));
    for (sley_index k = 0; k < COUNT; k++) {
        const number old = load(from_scalar, given + position_of(source, k) * from.type.size);
        store(to_scalar, right, old);
        const number wanted = load(to_scalar, right), result = load(to_scalar, got + k * to.type.size);
        if (!same_part(wanted.real, result.real) || !same_part(wanted.imaginary, result.imaginary))
            fail_msg("%s %La became %s %La, not %La", sley_type_name(from.type), old.real, sley_type_name(to.type),
                     result.real, wanted.real);
    }
    destroy_all(from, to);
}

/* Each pair is a kernel to compile, so OpenCL's slow compilers get each type once on each side. */
TEST(every_number_type_converts_to_every_other)
{
    for (int from = 1; from <= SCALARS; from++)
        for (int to = 1; to <= SCALARS; to++)
            if (!on("opencl") || to == SCALARS + 1 - from || (to == SLEY_FLOAT16 && from == SLEY_FLOAT64))
                check_conversion(to, from, (to + 2 * from) % 5 == 0);
}

TEST(every_half_survives_a_float)
{
    static uint16_t bits[1 << 16], back[1 << 16];
    static float values[1 << 16];
    for (int k = 0; k < LENGTH(bits); k++)
        bits[k] = (uint16_t)k;
    sley_array halves = sley_create(sley_half, LENGTH(bits)), floats = sley_create(float, LENGTH(bits));
    assert_ok(sley_upload(halves, (const void *)bits, LENGTH(bits)));
    assert_ok(sley_copy(floats, halves));
    assert_ok(sley_copy(halves, floats));
    assert_ok(sley_download(values, LENGTH(values), floats));
    assert_ok(sley_download((void *)back, LENGTH(back), halves));
    for (int k = 0; k < LENGTH(bits); k++)
        assert_true(same_part(value_of_half(k), values[k]) && same_part(value_of_half(k), value_of_half(back[k])));
    destroy_all(halves, floats);
}

TEST(lanes_and_overlapping_views_convert)
{
    sley_array whole = counting(sley_dims(2, 3)), vectors = sley_create(sley_float3, 2),
               pairs = sley_zeros(sley_float2, 2);
    sley_float3 last;
    assert_ok(sley_copy(vectors, sley_reshape(sley_reinterpret(sley_int3, whole), sley_dims(2))));
    assert_ok(sley_get(&last, vectors, 1));
    assert_true(last.x == 3 && last.y == 4 && last.z == 5);
    assert_fails(SLEY_ERROR_TYPE, "holds sley_float2, but the destination holds sley_float3",
                 sley_copy(vectors, pairs));
    assert_ok(sley_copy(sley_reinterpret(float, whole), whole));
    assert_ints(sley_project(whole, 0), 0, 0x3f800000, 0x40000000);
    destroy_all(whole, vectors, pairs);
}

SLEY_RECORD(mixed, 4, field(int32_t, whole), field(float, real))

TEST(a_field_converts_to_another)
{
    sley_array records = sley_create_records(mixed, 6), numbers = counting(sley_dims(6));
    mixed last;
    assert_ok(sley_copy(sley_field_view(records, mixed, whole), numbers));
    assert_ok(sley_copy(sley_field_view(records, mixed, real), sley_field_view(records, mixed, whole)));
    assert_ok(sley_get(&last, records, 5));
    assert_true(last.whole == 5 && last.real == 5);
    assert_array_fails(SLEY_ERROR_TYPE, "use sley_raw_blocks", sley_reinterpret(double, records));
    assert_ints(sley_slice(sley_reinterpret(int, sley_field_view(records, mixed, real)), 0, 1, 2, 1), 0x3f800000,
                0x40000000);
    destroy_all(records, numbers);
}

RUN_TESTS(CASE(every_number_type_converts_to_every_other), CASE(every_half_survives_a_float),
          CASE(lanes_and_overlapping_views_convert), CASE(a_field_converts_to_another))
