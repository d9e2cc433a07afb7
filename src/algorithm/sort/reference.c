/* The sort as it is defined: a stable merge, which has nothing in common with the radix sorts. */
#include "algorithm/sort/sort.h"

static void move_pair(const sly_access *to, sley_index to_number, const sly_access *from, sley_index from_number)
{
    for (int side = SLY_KEYS; side <= SLY_VALUES; side++)
        if (from[side].memory)
            sly_move_element(&to[side], to_number, &from[side], from_number);
}

static uint64_t key_at(const sly_access *keys, sley_index k, const sly_key_order *order)
{
    return sly_key_of(sly_bits_at(sly_address_of(keys, k), 0, keys->type.size), order);
}

static void sort(const sly_access *sides, const sly_key_order *order, sly_range numbers)
{
    const sly_access *const spares = sides + SLY_SPARE_KEYS;
    const sley_index middle = numbers.begin + (numbers.end - numbers.begin) / 2;
    if (middle == numbers.begin)
        return;
    sort(sides, order, (sly_range){numbers.begin, middle});
    sort(sides, order, (sly_range){middle, numbers.end});
    for (sley_index k = numbers.begin; k < middle; k++)
        move_pair(spares, k, sides, k);
    for (sley_index next = numbers.begin, left = next, right = middle; left < middle; next++) {
        if (right < numbers.end && key_at(sides, right, order) < key_at(spares, left, order))
            move_pair(sides, next, sides, right++);
        else
            move_pair(sides, next, spares, left++);
    }
}

sley_status sly_sort_plainly(const sly_computation *job)
{
    const sly_key_order order = sly_order_for_sort(job);
    sly_access sides[SLY_MOST_OPERANDS];
    for (int k = 0; k < SLY_MOST_OPERANDS; k++)
        sides[k] = sly_access_of(&job->operands[k], 0);
    sort(sides, &order, (sly_range){0, sly_length(&job->operands[SLY_KEYS])});
    return SLEY_OK;
}
