/* The first k keys as they are defined: those below the kth, and the first of those that equal it. */
#include "algorithm/top_k/top_k.h"

static uint64_t key_at(const sly_access *keys, sley_index k, const sly_key_order *order)
{
    return sly_key_of(sly_bits_at(sly_address_of(keys, k), 0, keys->type.size), order);
}

static sley_index count_below(const sly_access *line, const sly_picking *picking, uint64_t bound)
{
    sley_index count = 0;
    for (sley_index at = 0; at < picking->length; at++)
        count += key_at(line, at, &picking->order) < bound;
    return count;
}

sley_status sly_pick_plainly(const sly_computation *job)
{
    const sly_picking picking = sly_picking_of(job);
    const sly_access picked = sly_access_of(&job->operands[SLY_PICKED], 0);
    const sly_access positions = sly_access_of(&job->operands[SLY_PICKED_POSITIONS], 0);
    const sly_access keys = sly_access_of(&job->operands[SLY_CONTENDERS], 0);
    for (sley_index row = 0, next = 0; row < picking.lines; row++) {
        const sly_access line = sly_access_moved(&keys, row * picking.length);
        uint64_t kth = 0;
        for (uint64_t bit = picking.order.sign; bit > 0; bit /= 2)
            if (count_below(&line, &picking, kth | bit) < picking.k)
                kth |= bit;
        sley_index ties = picking.k - count_below(&line, &picking, kth);
        for (sley_index at = 0; at < picking.length; at++) {
            const uint64_t key = key_at(&line, at, &picking.order);
            if (key < kth || (key == kth && ties-- > 0)) {
                sly_move_element(&picked, next, &line, at);
                sly_write_position(&positions, next++, at);
            }
        }
    }
    return SLEY_OK;
}
