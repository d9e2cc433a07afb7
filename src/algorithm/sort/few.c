#include "algorithm/sort/few.h"

#include <sley/sley.h>

/* Orders the keys by the highest bits in which any differ, and then by position. Each one's place is the count of those
 * below it, which takes no branch that could be guessed wrong. */
SLEY_VECTORIZED_ static void order_roughly(uint8_t *restrict order, const uint64_t *keys, int count)
{
    enum { POSITION_BITS = 6, KEY_BITS = 31 - POSITION_BITS };
    _Static_assert(SLY_FEW <= 1 << POSITION_BITS, "a mark has room for any position");
    int32_t marks[SLY_FEW] = {0}, places[SLY_FEW] = {0};
    uint64_t differing = 1;
    for (int k = 0; k < count; k++)
        differing |= keys[k] ^ keys[0];
    const int shared_bits = __builtin_clzll(differing);
    for (int k = 0; k < count; k++)
        marks[k] = (int32_t)(keys[k] << shared_bits >> (64 - KEY_BITS) << POSITION_BITS) | k;
    for (int other = 0; other < count; other++)
        for (int k = 0; k < SLY_FEW; k++)
            places[k] += marks[other] < marks[k];
    for (int k = 0; k < count; k++)
        order[places[k]] = (uint8_t)k;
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
        int place = k;
        for (; place > 0 && sorted[place - 1] > key; place--) {
            sorted[place] = sorted[place - 1];
            order[place] = order[place - 1];
        }
        sorted[place] = key;
        order[place] = moving;
    }
}
