/* The arithmetic of constants. The library runs on the host, so its own floating point gives the host's answers. */
#include "compile/tree/build.h"

#include <math.h>

bool sly_is_zero(const sly_expr *expr)
{
    if (!sly_is_constant(expr))
        return false;
    return sly_is_floating(expr->type) ? expr->real == 0 : expr->integer == 0;
}

static sly_expr *truth(sly_arena *arena, const sly_token *where, bool holds)
{
    return sly_integer(arena, where, sly_basic(SLY_C_INT), holds);
}

/* A value that doesn't fit is left to the device, as C gives it no meaning. */
static sly_expr *real_to_integer(sly_arena *arena, const sly_expr *value, const sly_ctype *type)
{
    const long double whole = truncl(value->real), limit = ldexpl(1, 8 * (int)type->size - type->is_signed);
    if (!(whole < limit && whole >= (type->is_signed ? -limit : 0)))
        return NULL;
    return sly_integer(arena, value->where, type, whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole);
}

sly_expr *sly_fold_conversion(sly_arena *arena, const sly_expr *value, const sly_ctype *type)
{
    if (!sly_is_scalar(type))
        return NULL;
    if (sly_is_floating(value->type))
        return sly_is_floating(type) ? sly_real(arena, value->where, type, value->real)
                                     : real_to_integer(arena, value, type);
    if (!sly_is_floating(type))
        return sly_integer(arena, value->where, type, value->integer);
    const long double exact =
        value->type->is_signed ? (long double)(int64_t)value->integer : (long double)value->integer;
    return sly_real(arena, value->where, type, exact);
}

sly_expr *sly_fold_unary(sly_arena *arena, const sly_token *where, sly_operation operation, const sly_expr *operand)
{
    if (operation == SLY_OP_NOT)
        return truth(arena, where, sly_is_zero(operand));
    if (sly_is_floating(operand->type))
        return sly_real(arena, where, operand->type, -operand->real);
    return sly_integer(arena, where, operand->type,
                       operation == SLY_OP_NEGATE ? 0 - operand->integer : ~operand->integer);
}

static bool compare(sly_operation operation, bool is_less, bool is_equal, bool is_greater)
{
    switch (operation) {
    case SLY_OP_LESS:
        return is_less;
    case SLY_OP_GREATER:
        return is_greater;
    case SLY_OP_LESS_OR_EQUAL:
        return is_less || is_equal;
    case SLY_OP_GREATER_OR_EQUAL:
        return is_greater || is_equal;
    case SLY_OP_EQUAL:
        return is_equal;
    default:
        return !is_equal;
    }
}

#define DEFINE_ARITHMETIC(name, T)                   \
    static T name(sly_operation operation, T a, T b) \
    {                                                \
        switch (operation) {                         \
        case SLY_OP_ADD:                             \
            return a + b;                            \
        case SLY_OP_SUBTRACT:                        \
            return a - b;                            \
        case SLY_OP_MULTIPLY:                        \
            return a * b;                            \
        default:                                     \
            return a / b;                            \
        }                                            \
    }
DEFINE_ARITHMETIC(with_doubles, double)
DEFINE_ARITHMETIC(with_long_doubles, long double)

/* A double has enough bits that rounding its result again to a float is exact, which a long double has not for it. */
static sly_expr *fold_reals(sly_arena *arena, const sly_token *where, sly_operation operation, const sly_expr *left,
                            const sly_expr *right)
{
    const long double a = left->real, b = right->real;
    if (sly_compares(operation))
        return truth(arena, where, compare(operation, a<b, a == b, a> b));
    const long double result = left->type->kind == SLY_C_LONG_DOUBLE ? with_long_doubles(operation, a, b)
                                                                     : with_doubles(operation, (double)a, (double)b);
    return sly_real(arena, where, left->type, isnan(result) ? NAN : result);
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_signed)
{
    if (!is_signed)
        return a / b;
    return (int64_t)b == -1 ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t with_integers(sly_operation operation, uint64_t a, uint64_t b, bool is_signed)
{
    switch (operation) {
    case SLY_OP_MULTIPLY:
        return a * b;
    case SLY_OP_DIVIDE:
        return quotient(a, b, is_signed);
    case SLY_OP_REMAINDER:
        return a - quotient(a, b, is_signed) * b;
    case SLY_OP_ADD:
        return a + b;
    case SLY_OP_SUBTRACT:
        return a - b;
    case SLY_OP_SHIFT_LEFT:
        return a << b;
    case SLY_OP_SHIFT_RIGHT:
        return is_signed ? (uint64_t)((int64_t)a >> b) : a >> b;
    case SLY_OP_BIT_AND:
        return a & b;
    case SLY_OP_BIT_XOR:
        return a ^ b;
    default:
        return a | b;
    }
}

static sly_expr *fold_pointers(sly_arena *arena, const sly_token *where, sly_operation operation, const sly_expr *left,
                               const sly_expr *right)
{
    const uint64_t size = (uint64_t)sly_size_of(left->type->base);
    if (!sly_is_pointer(right->type))
        return sly_integer(arena, where, left->type,
                           with_integers(operation, left->integer, right->integer * size, true));
    return size ? sly_long(arena, where, (sley_index)quotient(left->integer - right->integer, size, true)) : NULL;
}

sly_expr *sly_fold_binary(sly_arena *arena, const sly_token *where, sly_operation operation, const sly_expr *left,
                          const sly_expr *right)
{
    if (sly_is_floating(left->type))
        return fold_reals(arena, where, operation, left, right);
    const uint64_t a = left->integer, b = right->integer;
    const bool is_signed = left->type->is_signed;
    if (sly_compares(operation)) {
        const bool is_less = is_signed ? (int64_t)a < (int64_t)b : a < b;
        return truth(arena, where, compare(operation, is_less, a == b, !is_less && a != b));
    }
    if (sly_is_pointer(left->type))
        return fold_pointers(arena, where, operation, left, right);
    const bool divides = operation == SLY_OP_DIVIDE || operation == SLY_OP_REMAINDER;
    const bool shifts = operation == SLY_OP_SHIFT_LEFT || operation == SLY_OP_SHIFT_RIGHT;
    if ((divides && b == 0) || (shifts && b >= 8 * (uint64_t)left->type->size))
        return NULL;
    return sly_integer(arena, where, left->type, with_integers(operation, a, b, is_signed));
}
