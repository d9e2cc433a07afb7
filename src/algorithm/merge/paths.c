#include "algorithm/merge/paths.h"

#include "base/util.h"

#include <sley/kernel.h>

SLEY_INLINE_ uint64_t key_at(const sly_sorted_runs *runs, const char *keys, sley_index k)
{
    return sly_key_of(sly_bits_at(keys, k, runs->size), &runs->order);
}

sly_split sly_merge_path(const sly_sorted_runs *runs, sley_index diagonal)
{
    sley_index low = sly_max(diagonal - runs->count.b, 0);
    for (sley_index candidates = sly_min(diagonal, runs->count.a) - low + 1; candidates > 1;
         candidates -= candidates / 2) {
        const sley_index middle = low + candidates / 2;
        const bool is_within = key_at(runs, runs->a, middle - 1) <= key_at(runs, runs->b, diagonal - middle);
        low += candidates / 2 & -(sley_index)is_within;
    }
    return (sly_split){low, diagonal - low};
}

/* How many keys in a row are equal to this one, of the `most` that follow `start` in a direction. It gallops. */
static sley_index count_equal(const sly_sorted_runs *runs, const char *keys, sley_index start, sley_index direction,
                              sley_index most, uint64_t key)
{
    sley_index count = 0, step = 1;
    for (; count + step <= most && key_at(runs, keys, start + direction * (count + step)) == key; step *= 2)
        count += step;
    for (step /= 2; step > 0; step /= 2)
        if (count + step <= most && key_at(runs, keys, start + direction * (count + step)) == key)
            count += step;
    return count;
}

sly_split sly_balanced_path(const sly_sorted_runs *runs, sley_index diagonal)
{
    const sly_split split = sly_merge_path(runs, diagonal);
    if (split.b == runs->count.b)
        return split;
    const uint64_t key = key_at(runs, runs->b, split.b);
    const sley_index surplus =
        count_equal(runs, runs->a, split.a, -1, split.a, key) - count_equal(runs, runs->b, split.b, -1, split.b, key);
    if (surplus <= 0)
        return split;
    const sley_index gained =
        count_equal(runs, runs->b, split.b - 1, 1, sly_min((surplus + 1) / 2, runs->count.b - split.b), key);
    return (sly_split){split.a - sly_min(gained, surplus / 2), split.b + gained};
}
