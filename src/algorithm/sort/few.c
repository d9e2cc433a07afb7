#include "algorithm/sort/few.h"

#include <sley/sley.h>

/* Orders the keys by the highest bits in which any differ, and then by position. Each one's rank is the count of those
 * below it, which takes no branch that could be guessed wrong. */
SLEY_VECTORIZED_ static void order_roughly(uint8_t *restrict order, const uint64_t *keys, int count)
{
    enum { POSITION_BITS = 6, KEY_BITS = 31 - POSITION_BITS };
    _Static_assert(SLY_FEW <= 1 << POSITION_BITS, "a tag has room for any position");
    int32_t tags[SLY_FEW] = {0}, ranks[SLY_FEW] = {0};
    uint64_t differing = 1;
    for (int k = 0; k < count; k++)
        differing |= keys[k] ^ keys[0];
    const int shared_bits = __builtin_clzll(differing);
    for (int k = 0; k < count; k++)
        tags[k] = (int32_t)(keys[k] << shared_bits >> (64 - KEY_BITS) << POSITION_BITS) | k;
    for (int other = 0; other < count; other++)
        for (int k = 0; k < SLY_FEW; k++)
            ranks[k] += tags[other] < tags[k];
    for (int k = 0; k < count; k++)
        order[ranks[k]] = (uint8_t)k;
}

/* An insertion, which is quick once the keys are nearly in order. */
void sly_order_few(uint8_t *order, const uint64_t *keys, int count, bool is_nearly_sorted)
{
    uint64_t sorted[SLY_FEW];
    if (!is_nearly_sorted)
        order_roughly(order, keys, count);
    for (int k = 0; k < count; k++) {
        const uint8_t moving = is_nearly_sorted ? (uint8_t)k : order[k];
        const uint64_t key = keys[moving];
        int at = k;
        for (; at > 0 && sorted[at - 1] > key; at--) {
            sorted[at] = sorted[at - 1];
            order[at] = order[at - 1];
        }
        sorted[at] = key;
        order[at] = moving;
    }
}
