/* C's arithmetic, as the host does it. Signed integers wrap. */
#include "backend/check/interpreter/value.h"

static uint64_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t bits_of_double(double value)
{
    return (sly_tagged){.real = value}.bits;
}

/* A value that doesn't fit gives what x86-64 does: the least int, or the least long. */
static uint64_t real_to_integer(sley_scalar to, double value)
{
    if (to == SLEY_UINT64 && value >= 0x1p63 && value < 0x1p64)
        return (uint64_t)value;
    const double limit = to < SLEY_UINT32 ? 0x1p31 : 0x1p63;
    return sly_cut_to(to, (uint64_t)(int64_t)(value > -limit && value < limit ? value : -limit));
}

uint64_t sly_convert_number(sley_scalar to, sley_scalar from, sly_tagged value)
{
    if (from == SLEY_FLOAT32 || from == SLEY_FLOAT64) {
        const double real = from == SLEY_FLOAT32 ? value.single : value.real;
        if (to == SLEY_FLOAT32)
            return bits_of_float((float)real);
        return to == SLEY_FLOAT64 ? bits_of_double(real) : real_to_integer(to, real);
    }
    if (to == SLEY_FLOAT32)
        return bits_of_float(from == SLEY_UINT64 ? (float)value.bits : (float)value.integer);
    if (to == SLEY_FLOAT64)
        return bits_of_double(from == SLEY_UINT64 ? (double)value.bits : (double)value.integer);
    return sly_cut_to(to, value.bits);
}

uint64_t sly_unary_number(sly_operation operation, sley_scalar scalar, sly_tagged value)
{
    if (operation == SLY_OP_NOT)
        return value.bits == 0;
    if (scalar == SLEY_FLOAT32)
        return bits_of_float(-value.single);
    if (scalar == SLEY_FLOAT64)
        return bits_of_double(-value.real);
    return sly_cut_to(scalar, operation == SLY_OP_NEGATE ? 0 - value.bits : ~value.bits);
}

#define COMPARISONS(a, b)         \
    case SLY_OP_LESS:             \
        return a < b;             \
    case SLY_OP_GREATER:          \
        return a > b;             \
    case SLY_OP_LESS_OR_EQUAL:    \
        return a <= b;            \
    case SLY_OP_GREATER_OR_EQUAL: \
        return a >= b;            \
    case SLY_OP_EQUAL:            \
        return a == b;            \
    case SLY_OP_UNEQUAL:          \
        return a != b;

#define DEFINE_REAL_ARITHMETIC(T)                                  \
    static uint64_t with_##T##s(sly_operation operation, T a, T b) \
    {                                                              \
        switch (operation) {                                       \
            COMPARISONS(a, b)                                      \
        case SLY_OP_ADD:                                           \
            return bits_of_##T(a + b);                             \
        case SLY_OP_SUBTRACT:                                      \
            return bits_of_##T(a - b);                             \
        case SLY_OP_MULTIPLY:                                      \
            return bits_of_##T(a * b);                             \
        default:                                                   \
            return bits_of_##T(a / b);                             \
        }                                                          \
    }
DEFINE_REAL_ARITHMETIC(float)
DEFINE_REAL_ARITHMETIC(double)

static uint64_t quotient(sley_scalar scalar, sly_tagged a, sly_tagged b)
{
    if (scalar == SLEY_UINT64)
        return a.bits / b.bits;
    return b.integer == -1 ? 0 - a.bits : (uint64_t)(a.integer / b.integer);
}

static uint64_t with_integers(sly_operation operation, sley_scalar scalar, sly_tagged a, sly_tagged b)
{
    const uint64_t bias = scalar == SLEY_UINT64 ? 0 : (uint64_t)1 << 63; /* so that signed ones compare as unsigned */
    const uint64_t places = b.bits & (scalar >= SLEY_INT64 ? 63 : 31);
    switch (operation) {
        COMPARISONS((a.bits ^ bias), (b.bits ^ bias))
    case SLY_OP_ADD:
        return a.bits + b.bits;
    case SLY_OP_SUBTRACT:
        return a.bits - b.bits;
    case SLY_OP_MULTIPLY:
        return a.bits * b.bits;
    case SLY_OP_DIVIDE:
        return quotient(scalar, a, b);
    case SLY_OP_REMAINDER:
        return a.bits - quotient(scalar, a, b) * b.bits;
    case SLY_OP_SHIFT_LEFT:
        return a.bits << places;
    case SLY_OP_SHIFT_RIGHT:
        return scalar == SLEY_UINT64 ? a.bits >> places : (uint64_t)(a.integer >> places);
    case SLY_OP_BIT_AND:
        return a.bits & b.bits;
    case SLY_OP_BIT_XOR:
        return a.bits ^ b.bits;
    default:
        return a.bits | b.bits;
    }
}

uint64_t sly_binary_number(sly_operation operation, sley_scalar scalar, sly_tagged left, sly_tagged right)
{
    if (scalar == SLEY_FLOAT32)
        return with_floats(operation, left.single, right.single);
    if (scalar == SLEY_FLOAT64)
        return with_doubles(operation, left.real, right.real);
    return sly_cut_to(scalar, with_integers(operation, scalar, left, right));
}
