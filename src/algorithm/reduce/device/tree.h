// What the reductions' kernels share. It follows operators.h, and reduce/gpu.c has the same plan.
//
// The tree is the balanced one over the elements' numbers, so any aligned run of a power of two is a part of it,
// whichever threads build it. A block reduces a span of each of its rows. If a row has several, their totals go to
// another launch.
typedef struct sley_plan {
    sley_layout to, from;
    sley_map kept;
    sley_key_order order;
    long rows, count, parts;
    int span_log, turns, columns_log, is_last;
} sley_plan;

SLEY_DEFINE_PACK(sley_items, sley_from_item, SLEY_WIDTH, SLEY_HAS_PACKS)

// With flat maps, the stride of the one along which a pack lies is 1.
sley_inline long sley_byte_in(const sley_plan *plan, sley_count row, sley_count number, bool by_columns)
{
    if (SLEY_IS_FLAT)
        return plan->from.offset +
               (by_columns ? row + number * plan->from.map.stride[0] : row * plan->kept.stride[0] + number) *
                   (long)sizeof(sley_from_item);
    return sley_byte_at(&plan->from, sley_follow_map(&plan->kept, row) + sley_follow_map(&plan->from.map, number), 0,
                        sizeof(sley_from_item));
}

// Reads the first `valid` elements of a pack.
sley_inline void sley_load(sley_items *items, sley_global const char *from, const sley_plan *plan, sley_count row,
                           sley_count number, int valid, bool by_columns)
{
    if (SLEY_HAS_PACKS && valid == SLEY_WIDTH) {
        *items = *(sley_global const sley_items *)(from + sley_byte_in(plan, row, number, by_columns));
        return;
    }
    SLEY_UNROLL
    for (int k = 0; k < SLEY_WIDTH; k++)
        if (k < valid)
            items->at[k] =
                *(sley_global const sley_from_item *)(from + sley_byte_in(plan, row + (by_columns ? k : 0),
                                                                          number + (by_columns ? 0 : k), by_columns));
}

sley_inline int sley_valid_from(sley_count first, long end)
{
    const sley_offset left = (sley_offset)end - (sley_offset)first;
    return left < SLEY_WIDTH ? (left < 0 ? 0 : left) : SLEY_WIDTH;
}

// Leaves the total in values[0].
#define SLEY_FOLD(values, count)                                                  \
    SLEY_UNROLL for (int level = 0; (1 << level) < (count); level++)              \
        SLEY_UNROLL for (int at = 0; at < (count); at += 2 << level) values[at] = \
            sley_join(values[at], values[at + (1 << level)]);

// `held` has lines of 2^pitch_log totals. Each `together` lines become one, which takes the place of the first.
sley_inline void sley_fold_held(sley_shared sley_total *held, int lines, int together, int pitch_log)
{
    sley_barrier();
#pragma unroll 1
    for (int level = 0; (1 << level) < together; level++) {
        for (int k = sley_thread_x; k < (lines >> (level + 1)) << pitch_log; k += SLEY_THREADS) {
            const int at = ((k >> pitch_log) << (level + 1 + pitch_log)) + (k & ((1 << pitch_log) - 1));
            held[at] = sley_join(sley_value(held[at]), sley_value(held[at + (1 << (level + pitch_log))]));
        }
        sley_barrier();
    }
}

sley_inline void sley_store(sley_global char *to, const sley_plan *plan, sley_count number, sley_total total)
{
    if (plan->is_last)
        SLEY_ELEMENT(sley_to_item, to, plan->to, number, false) = sley_result_of(total);
    else
        SLEY_ELEMENT(sley_total, to, plan->to, number, true) = total;
}
