#include "numbers.h"

#include <math.h>

/* clang-format off */
#define C_TYPES(X)                                                                                       \
    X(SLEY_BOOL, bool) X(SLEY_INT8, int8_t) X(SLEY_UINT8, uint8_t) X(SLEY_INT16, int16_t)                \
    X(SLEY_UINT16, uint16_t) X(SLEY_INT32, int32_t) X(SLEY_UINT32, uint32_t) X(SLEY_INT64, int64_t)      \
    X(SLEY_UINT64, uint64_t) X(SLEY_FLOAT32, float) X(SLEY_FLOAT64, double)
/* clang-format on */

sley_type type_of_scalar(sley_scalar scalar)
{
#define TYPE(name, T) \
    case name:        \
        return sley_type_of(T);
    switch (scalar) {
        C_TYPES(TYPE)
    default:
        return sley_type_of(sley_half);
    }
}

static number value_of_half(int bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                            : exponent == 0 ? ldexpf((float)fraction, -24)
                                            : ldexpf((float)(1024 + fraction), exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static uint16_t bits_of_half(number value)
{
    int bits = 0;
    for (int step = 1 << 14; step > 0; step /= 2)
        bits += bits + step <= 0x7c00 && value_of_half(bits + step) <= fabsl(value) ? step : 0;
    return (uint16_t)((isnan(value) ? 0x7e00 : bits) | (signbit(value) ? 0x8000 : 0));
}

number load_number(sley_scalar scalar, const void *element)
{
#define LOAD(name, T) \
    case name:        \
        return *(const T *)element;
    switch (scalar) {
        C_TYPES(LOAD)
    default:
        return value_of_half(*(const uint16_t *)element);
    }
}

void store_number(sley_scalar scalar, void *element, number value)
{
#define STORE(name, T)            \
    case name:                    \
        *(T *)element = (T)value; \
        break;
    switch (scalar) {
        C_TYPES(STORE)
    default:
        *(uint16_t *)element = bits_of_half(value);
    }
}

static bool is_signed(sley_scalar scalar)
{
    return scalar == SLEY_INT8 || scalar == SLEY_INT16 || scalar == SLEY_INT32 || scalar == SLEY_INT64;
}

static number most_of(sley_scalar scalar)
{
    if (is_real(scalar) || scalar == SLEY_BOOL)
        return is_real(scalar) ? INFINITY : 1;
    return UINT64_MAX >> (64 - 8 * type_of_scalar(scalar).size + is_signed(scalar));
}

static number least_of(sley_scalar scalar)
{
    return is_real(scalar) || is_signed(scalar) ? -most_of(scalar) - 1 : 0;
}

static uint64_t bits_of(number whole)
{
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static number wrap(sley_scalar scalar, uint64_t bits)
{
    const unsigned spare = 64 - 8 * type_of_scalar(scalar).size;
    return is_signed(scalar) ? (number)((int64_t)(bits << spare) >> spare) : (number)(bits << spare >> spare);
}

number convert_number(sley_scalar to, sley_scalar from, number value)
{
    if (to == from || to == SLEY_FLOAT16)
        return value;
    if (to == SLEY_BOOL)
        return value != 0;
    if (is_real(to))
        return to == SLEY_FLOAT32 ? (number)(float)value : (number)(double)value;
    if (is_real(from))
        value = isnan(value) ? 0 : truncl(fminl(fmaxl(value, least_of(to)), most_of(to)));
    return wrap(to, bits_of(value));
}

static number random_number(sley_scalar scalar)
{
    const uint64_t bits = (uint64_t)random_below(1LL << 32) << 32 | (uint64_t)random_below(1LL << 32);
    if (scalar == SLEY_BOOL)
        return bits >> 63;
    if (scalar == SLEY_FLOAT16)
        return value_of_half((int)(bits >> 48) & 0xdfff);
    if (is_real(scalar))
        return convert_number(scalar, SLEY_INT64, (number)(int64_t)bits * 0x1p-63L * (1 << random_below(12)));
    return wrap(scalar, bits);
}

static number special_number(sley_scalar scalar)
{
    const number choices[] = {least_of(scalar), most_of(scalar), 0, 1, -0.0L, NAN, -NAN};
    return choices[random_below(is_real(scalar) ? LENGTH(choices) : 4)];
}

static number factor(sley_scalar scalar)
{
    if (scalar == SLEY_FLOAT16)
        return 1 + (number)(random_below(9) - 4) / 1024;
    if (is_real(scalar))
        return convert_number(scalar, SLEY_INT64, 1 + random_number(scalar) * 0x1p-20L);
    return wrap(scalar, bits_of(random_number(scalar)) | 1);
}

static number make_number(sley_scalar scalar, sley_index k, sley_index count, pattern kind)
{
    const sley_index steps = scalar == SLEY_BOOL ? 2 : type_of_scalar(scalar).size == 1 ? 128 : 2048;
    const sley_index level = k * steps / count - (least_of(scalar) < 0 ? steps / 2 : 0);
    switch (kind) {
    case ASCENDING:
        return level;
    case CONSTANT:
        return convert_number(scalar, SLEY_INT64, 3);
    case SKEWED:
        return random_below(50) ? 0 : random_number(scalar);
    case SPECIAL:
        return random_below(4) ? random_number(scalar) : special_number(scalar);
    case SMALL:
        return convert_number(scalar, SLEY_INT64, random_below(17) - (least_of(scalar) < 0 ? 8 : 0));
    case FACTORS:
        return factor(scalar);
    case SIGNS:
        return convert_number(scalar, SLEY_INT64, 2 * random_below(2) - 1);
    default:
        return random_number(scalar);
    }
}

number *make_numbers(sley_scalar scalar, sley_index count, pattern kind)
{
    number *const values = allocate(count * (sley_index)sizeof *values);
    for (sley_index k = 0; k < count; k++)
        values[k] = make_number(scalar, k, count, kind);
    return values;
}

static bool beats(bool is_minimum, number later, number earlier)
{
    return !isnan(earlier) && (isnan(later) || (is_minimum ? later < earlier : later > earlier));
}

number combine_numbers(sley_op op, sley_scalar scalar, number a, number b)
{
    if (op == SLEY_MIN || op == SLEY_MAX)
        return beats(op == SLEY_MIN, b, a) ? b : a;
    if (scalar == SLEY_FLOAT32)
        return op == SLEY_SUM ? (float)a + (float)b : (float)a * (float)b;
    if (scalar == SLEY_FLOAT64)
        return op == SLEY_SUM ? (double)a + (double)b : (double)a * (double)b;
    const uint64_t bits = op == SLEY_SUM ? bits_of(a) + bits_of(b) : bits_of(a) * bits_of(b);
    return scalar == SLEY_BOOL ? bits != 0 : wrap(scalar, bits);
}

/* Neighbours in pairs, then those pairs, and so on. */
static number tree(sley_op op, sley_scalar to, sley_scalar from, const number *values, sley_index count)
{
    number *const level = allocate(count * (sley_index)sizeof *level);
    for (sley_index k = 0; k < count; k++)
        level[k] = convert_number(to, from, values[k]);
    for (; count > 1; count = (count + 1) / 2)
        for (sley_index k = 0; k < count; k += 2)
            level[k / 2] = k + 1 < count ? combine_numbers(op, to, level[k], level[k + 1]) : level[k];
    const number total = level[0];
    free(level);
    return total;
}

sley_scalar accumulator_scalar(sley_op op, sley_scalar to, sley_scalar from)
{
    if (op == SLEY_MIN || op == SLEY_MAX)
        return result_scalar(op, from);
    if (to == SLEY_FLOAT32 && op == SLEY_SUM && from >= SLEY_INT32 && from <= SLEY_UINT64)
        return from <= SLEY_UINT32 ? SLEY_INT64 : SLEY_FLOAT64;
    if (to == SLEY_FLOAT32)
        return from == SLEY_FLOAT64 ? from : to;
    return to != SLEY_BOOL && is_real(from) ? SLEY_FLOAT64 : to;
}

number reduce_numbers(sley_op op, sley_scalar to, sley_scalar from, const number *values, sley_index count)
{
    if (op == SLEY_ARGMIN || op == SLEY_ARGMAX) {
        sley_index best = count > 0 ? 0 : -1;
        for (sley_index k = 1; k < count; k++)
            best = beats(op == SLEY_ARGMIN, values[k], values[best]) ? k : best;
        return best;
    }
    if (count == 0)
        return op == SLEY_MIN ? most_of(to) : op == SLEY_MAX ? least_of(to) : op == SLEY_PRODUCT;
    const sley_scalar within = accumulator_scalar(op, to, from);
    return convert_number(to, within, tree(op, within, from, values, count));
}

sley_scalar result_scalar(sley_op op, sley_scalar from)
{
    return op >= SLEY_ARGMIN ? SLEY_INT64 : from == SLEY_FLOAT16 ? SLEY_FLOAT32 : from;
}

bool comes_before(number a, number b)
{
    return !isnan(a) && (isnan(b) || a < b);
}

static int compare(const void *a, const void *b)
{
    return comes_before(*(const number *)b, *(const number *)a) - comes_before(*(const number *)a, *(const number *)b);
}

void sort_numbers(number *values, sley_index count)
{
    qsort(values, (size_t)count, sizeof *values, compare);
}

pattern exact_pattern(sley_op op, sley_scalar to)
{
    if (op == SLEY_SUM)
        return is_real(to) ? SMALL : RANDOM;
    if (op == SLEY_PRODUCT)
        return is_real(to) ? SIGNS : FACTORS;
    return RANDOM;
}

number *running_totals(sley_op op, sley_scalar to, sley_scalar from, const number *values, sley_index count)
{
    number *const totals = allocate((count + 1) * (sley_index)sizeof *totals);
    totals[0] = reduce_numbers(op, to, from, NULL, 0);
    const sley_scalar within = accumulator_scalar(op, to, from);
    number total = reduce_numbers(op, within, from, NULL, 0);
    for (sley_index k = 0; k < count; k++) {
        total = combine_numbers(op, within, total, convert_number(within, from, values[k]));
        totals[k + 1] = convert_number(to, within, total);
    }
    return totals;
}
