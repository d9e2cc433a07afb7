#include "algorithm/changes.h"

#include "algorithm/keys.h"

#include <sley/kernel.h>

/* Bits are compared in halves of 32, which every CPU's vectors can do. */
static inline bool differ_in_bits(uint64_t a, uint64_t b)
{
    return ((uint32_t)(a ^ b) | (uint32_t)((a ^ b) >> 32)) != 0;
}

/* Compares each of `count` keys with the next. Reals whose bits differ may still be two zeros or two NaN. */
SLEY_INLINE_ void compare_neighbours(bool *restrict changes, const void *keys, sley_index count, sley_type type,
                                     sley_index size)
{
    const sly_key_order order = sly_key_order_of(type, false, false);
    for (sley_index k = 0; k < count; k++)
        changes[k] = differ_in_bits(sly_bits_at(keys, k, size), sly_bits_at(keys, k + 1, size));
    if (!order.infinity)
        return;
    /* The top bit of a difference is set for a zero or a NaN, of which there are usually none. */
    uint64_t special = 0;
    for (sley_index k = 0; k <= count; k++) {
        const uint64_t magnitude = sly_bits_at(keys, k, size) & (order.sign - 1);
        special |= (magnitude - 1) | (order.infinity - magnitude);
    }
    for (sley_index k = 0; special >> 63 && k < count; k++)
        changes[k] =
            sly_key_of(sly_bits_at(keys, k, size), &order) != sly_key_of(sly_bits_at(keys, k + 1, size), &order);
}

SLEY_VECTORIZED_ void sly_find_changes(bool *restrict changes, const sly_access *keys, sly_range numbers)
{
    const sley_index size = keys->type.size, batch = keys->is_flat ? SLY_BATCH_BYTES : sly_batch_length(size) - 1;
    sly_batch buffer;
    if (numbers.begin == 0)
        changes[0] = true;
    for (sley_index first = sly_max(numbers.begin, 1); first < numbers.end; first += batch) {
        const sly_range part = {first - 1, sly_min(first + batch, numbers.end)};
        const void *const read = sly_view_elements(buffer.bytes, keys, part, (sley_scalar)keys->type.scalar);
        SLY_FOR_SIZE(size, compare_neighbours, changes + (first - numbers.begin), read, part.end - first, keys->type);
    }
}

bool sly_starts_run(const sly_access *keys, sley_index k)
{
    const sly_key_order order = sly_key_order_of(keys->type, false, false);
    return k == 0 || sly_key_of(sly_bits_at(sly_address_of(keys, k), 0, keys->type.size), &order) !=
                         sly_key_of(sly_bits_at(sly_address_of(keys, k - 1), 0, keys->type.size), &order);
}
