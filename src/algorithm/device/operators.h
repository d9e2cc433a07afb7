// An operator, on the values that go up a tree. It follows keys.h. An element becomes one by sley_lift.
#define SLEY_OP_SUM 1
#define SLEY_OP_PRODUCT 2
#define SLEY_OP_MIN 3
#define SLEY_OP_MAX 4
#define SLEY_OP_OWN 7

#if SLEY_OP == SLEY_OP_OWN
typedef sley_type_0 sley_from_item, sley_to_item, sley_total;
#define sley_lift(item, number, order) (item)
#define sley_result_of(total) (total)

sley_inline sley_total sley_neutral(void)
{
    SLEY_ENTER_PROGRAM
    return sley_identity_0(SLEY_HERE_ALONE);
}

sley_inline sley_total sley_join(sley_total a, sley_total b)
{
    SLEY_ENTER_PROGRAM
    return sley_combine_0(SLEY_HERE a, b);
}

#elif SLEY_OP > SLEY_OP_MAX // a position: the order of the keys makes either kind a minimum
typedef struct sley_total {
    unsigned long key;
    long position;
} sley_total;
typedef long sley_to_item;
#define sley_result_of(total) ((total).position)

#if SLEY_OF_TOTALS
typedef sley_total sley_from_item;
#define sley_lift(item, number, order) (item)
#else
typedef sley_key sley_from_item;
sley_inline sley_total sley_lift(sley_key item, long number, const sley_key_order *order)
{
    const sley_total total = {sley_key_of(item, order), number};
    return total;
}
#endif

// It is only ever on the right, where it loses a tie.
sley_inline sley_total sley_neutral(void)
{
    const sley_total none = {~0UL, -1};
    return none;
}

sley_inline sley_total sley_join(sley_total a, sley_total b)
{
    return (sley_key)b.key < (sley_key)a.key ? b : a;
}

#else
typedef sley_to_item sley_total;
#define sley_lift(item, number, order) sley_convert(item)
#define sley_result_of(total) (total)

sley_inline sley_total sley_neutral(void)
{
#if SLEY_TO_REAL
    const sley_total most = 1.0F / 0.0F, least = -most;
#elif SLEY_TO_SIGNED
    const sley_total most = ~0UL >> (65 - 8 * sizeof(sley_total)), least = -most - 1;
#elif SLEY_TO_BOOL
    const sley_total most = 1, least = 0;
#else
    const sley_total most = ~0UL, least = 0;
#endif
    if (SLEY_OP == SLEY_OP_SUM)
        return -(sley_total)0;
    if (SLEY_OP == SLEY_OP_PRODUCT)
        return 1;
    return SLEY_OP == SLEY_OP_MIN ? most : least;
}

sley_inline sley_total sley_join(sley_total a, sley_total b)
{
#if SLEY_OP == SLEY_OP_MIN || SLEY_OP == SLEY_OP_MAX
    return (SLEY_OP == SLEY_OP_MIN ? b < a : b > a) || b != b ? b : a;
#elif SLEY_TO_BOOL
    return SLEY_OP == SLEY_OP_SUM ? a | b : a & b;
#elif SLEY_TO_REAL
    return SLEY_OP == SLEY_OP_SUM ? a + b : a * b;
#else // unsigned, so that it wraps
    return SLEY_OP == SLEY_OP_SUM ? (unsigned long)a + b : (unsigned long)a * b;
#endif
}
#endif

// The result for no elements: a sum's is +0.
sley_inline sley_total sley_empty_total(void)
{
#if SLEY_OP == SLEY_OP_SUM
    return 0;
#else
    return sley_neutral();
#endif
}

// For compile/device/reduce.h.
#define SLEY_TOTAL sley_total
#define SLEY_JOIN sley_join
#define SLEY_REDUCER(name) name
#define SLEY_CONTEXT
#define SLEY_PASS
