/* Interval arithmetic, which lets integers use narrow lanes. */
#include "compile/vector/value.h"

sly_number sly_number_of(const sly_ctype *type)
{
    if (sly_is_pointer(type))
        return SLY_I64;
    return (sly_number){(int)type->size, type->is_signed || sly_is_floating(type), sly_is_floating(type)};
}

sly_limits sly_limits_of(sly_number type)
{
    if (type.size == 8 || type.is_real)
        return (sly_limits){INT64_MIN, INT64_MAX};
    const int64_t count = (int64_t)1 << 8 * type.size;
    return type.is_signed ? (sly_limits){-count / 2, count / 2 - 1} : (sly_limits){0, count - 1};
}

int sly_lane_size_for(sly_limits limits)
{
    int size = 1;
    while (!sly_lies_within(limits, sly_limits_of((sly_number){size, limits.low < 0, false})))
        size *= 2;
    return size;
}

int64_t sly_wrapped(sly_number type, uint64_t bits)
{
    const int unused = 64 - 8 * type.size;
    return type.is_signed && !type.is_real ? (int64_t)(bits << unused) >> unused : (int64_t)(bits << unused >> unused);
}

static bool limits_of_product(sly_limits *result, sly_limits a, sly_limits b)
{
    *result = (sly_limits){INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? a.low : a.high, corner & 2 ? b.low : b.high, &product))
            return false;
        *result = sly_either(*result, (sly_limits){product, product});
    }
    return true;
}

/* All the bits that a number up to this may have. */
static int64_t smeared(int64_t high)
{
    return high == 0 ? 0 : (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)high));
}

static sly_limits limits_of_bits(sly_operation operation, sly_limits a, sly_limits b)
{
    if (operation == SLY_OP_BIT_AND && (a.low >= 0 || b.low >= 0))
        return (sly_limits){0, sly_min(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX)};
    const sly_limits both = sly_either(a, b);
    const int64_t most = smeared(sly_max(both.high, ~both.low));
    return (sly_limits){both.low < 0 ? ~most : 0, most};
}

static bool limits_of_division(sly_limits *result, sly_operation operation, sly_limits a, sly_limits b)
{
    if (b.low < 0 || b.high == 0)
        return false;
    if (operation == SLY_OP_REMAINDER)
        *result = (sly_limits){sly_max(sly_min(a.low, 0), 1 - b.high), sly_min(sly_max(a.high, 0), b.high - 1)};
    else
        *result = (sly_limits){sly_min(a.low, 0) / sly_max(b.low, 1), sly_max(a.high, 0) / sly_max(b.low, 1)};
    return true;
}

static bool exact_limits(sly_limits *result, sly_operation operation, sly_number type, sly_limits a, sly_limits b)
{
    const bool is_huge = !type.is_signed && a.low < 0, is_count = b.low >= 0 && b.high < 63;
    switch (operation) {
    case SLY_OP_ADD:
        return !__builtin_add_overflow(a.low, b.low, &result->low) &&
               !__builtin_add_overflow(a.high, b.high, &result->high);
    case SLY_OP_SUBTRACT:
        return !__builtin_sub_overflow(a.low, b.high, &result->low) &&
               !__builtin_sub_overflow(a.high, b.low, &result->high);
    case SLY_OP_MULTIPLY:
        return limits_of_product(result, a, b);
    case SLY_OP_SHIFT_LEFT:
        return is_count && limits_of_product(result, a, (sly_limits){(int64_t)1 << b.low, (int64_t)1 << b.high});
    case SLY_OP_SHIFT_RIGHT:
        if (!is_count || (is_huge && b.low == 0))
            return false;
        *result = is_huge ? (sly_limits){0, (int64_t)(UINT64_MAX >> b.low)}
                          : (sly_limits){sly_min(a.low, 0) >> b.low, sly_max(a.high, 0) >> b.low};
        return true;
    case SLY_OP_DIVIDE:
        return !is_huge && limits_of_division(result, operation, a, b);
    case SLY_OP_REMAINDER:
        return limits_of_division(result, operation, is_huge ? (sly_limits){0, INT64_MAX} : a, b);
    default:
        *result = limits_of_bits(operation, a, b);
        return true;
    }
}

bool sly_limits_of_result(sly_limits *result, sly_operation operation, const sly_value *a, const sly_value *b)
{
    const sly_limits all = sly_limits_of(a->type);
    if (exact_limits(result, operation, a->type, a->limits, b->limits) && sly_lies_within(*result, all))
        return true;
    *result = all;
    return false;
}

static int decide_less(sly_limits a, sly_limits b)
{
    if (a.high < b.low)
        return 1;
    return a.low >= b.high ? 0 : -1;
}

static int decide_equal(sly_limits a, sly_limits b)
{
    if (a.high < b.low || b.high < a.low)
        return 0;
    return a.low == a.high && b.low == b.high ? 1 : -1;
}

static int opposite(int decision)
{
    return decision < 0 ? decision : !decision;
}

/* Moves unsigned longs so that they are ordered as longs. */
static sly_limits in_order(const sly_value *value)
{
    const sly_limits limits = value->limits;
    if (value->type.is_signed || value->type.size < 8)
        return limits;
    if (limits.low < 0 && limits.high >= 0)
        return sly_limits_of(SLY_I64);
    return (sly_limits){limits.low ^ INT64_MIN, limits.high ^ INT64_MIN};
}

int sly_decide_comparison(sly_operation operation, const sly_value *a, const sly_value *b)
{
    const sly_limits left = in_order(a), right = in_order(b);
    switch (operation) {
    case SLY_OP_LESS:
        return decide_less(left, right);
    case SLY_OP_GREATER:
        return decide_less(right, left);
    case SLY_OP_LESS_OR_EQUAL:
        return opposite(decide_less(right, left));
    case SLY_OP_GREATER_OR_EQUAL:
        return opposite(decide_less(left, right));
    case SLY_OP_EQUAL:
        return decide_equal(left, right);
    default:
        return opposite(decide_equal(left, right));
    }
}

static uint64_t folded(sly_operation operation, bool is_signed, int64_t a, int64_t b)
{
    const uint64_t left = (uint64_t)a, right = (uint64_t)b;
    switch (operation) {
    case SLY_OP_ADD:
        return left + right;
    case SLY_OP_SUBTRACT:
        return left - right;
    case SLY_OP_MULTIPLY:
        return left * right;
    case SLY_OP_DIVIDE:
        return is_signed ? (uint64_t)(a / b) : left / right;
    case SLY_OP_REMAINDER:
        return is_signed ? (uint64_t)(a % b) : left % right;
    case SLY_OP_SHIFT_LEFT:
        return left << (right & 63);
    case SLY_OP_SHIFT_RIGHT:
        return is_signed ? (uint64_t)(a >> (right & 63)) : left >> (right & 63);
    case SLY_OP_BIT_AND:
        return left & right;
    case SLY_OP_BIT_OR:
        return left | right;
    default:
        return left ^ right;
    }
}

bool sly_fold_integers(int64_t *result, sly_operation operation, sly_number type, int64_t a, int64_t b)
{
    const bool divides = operation == SLY_OP_DIVIDE || operation == SLY_OP_REMAINDER;
    if (divides && (b == 0 || (type.is_signed && b == -1 && a == INT64_MIN)))
        return false;
    *result = sly_wrapped(type, folded(operation, type.is_signed, a, b));
    return true;
}
