/* Sorts of lines and segments on the CPU. A thread takes the segments that start in its stretches of the keys, and
 * all threads together then take each one that is too long for that to be fair. */
#include "algorithm/reduce/reduce.h"
#include "algorithm/sort/cpu.h"
#include "algorithm/sort/network.h"

#include <sley/device.h>

enum { STRETCH = 4096, SORTING_COST = 16 }; /* keys; and how many times longer than a copy a sort takes, at least */

typedef struct segments {
    sly_sides sides;
    sly_access offsets; /* with no memory for lines */
    sley_index count, key_count, line_length;
    sley_index most_alone;
    sly_index_error *index_error;
} segments;

static sley_index offset_at(const segments *all, sley_index k)
{
    return all->offsets.memory ? sly_read_position(&all->offsets, k) : k * all->line_length;
}

/* The first segment that starts at this key or later, or else their number. */
static sley_index first_from(const segments *all, sley_index key)
{
    sley_index low = 0, high = all->count;
    while (low < high) {
        const sley_index middle = low + (high - low) / 2;
        if (offset_at(all, middle) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static sly_sides sides_from(const sly_sides *all, sley_index first, sley_index first_spare)
{
    sly_sides sides = *all;
    for (int array = 0; array < sides.array_count; array++) {
        sides.memory[0][array] += first * sides.size[array];
        sides.memory[1][array] += first_spare * sides.size[array];
    }
    return sides;
}

/* They all use the spares of the first, which thus stay in the cache. */
static void sort_stretches(const void *shared, sly_range stretches)
{
    const segments *const all = shared;
    const sley_index first = first_from(all, stretches.begin * STRETCH), end = first_from(all, stretches.end * STRETCH);
    const sley_index first_spare = offset_at(all, first);
    for (sley_index k = first, begin = first_spare, length; k < end; k++, begin += length) {
        length = offset_at(all, k + 1) - begin;
        if (length > 1 && length <= all->most_alone) {
            const sly_sides sides = sides_from(&all->sides, begin, first_spare);
            if (!sly_sort_bare_keys(&sides, 0, (sly_range){0, length}) && !sly_sort_by_tags(&sides, length))
                sly_radix_sort_alone(&sides, length);
        }
    }
}

/* Each long segment holds a multiple of `most_alone`. */
static void sort_long_segments(const segments *all)
{
    for (sley_index key = 0; key < all->key_count; key += all->most_alone) {
        const sley_index next = first_from(all, key + 1);
        const sley_index begin = offset_at(all, sly_max(next - 1, 0)), length = offset_at(all, next) - begin;
        if (length > all->most_alone && key - begin < all->most_alone) {
            const sly_sides sides = sides_from(&all->sides, begin, 0);
            sly_radix_sort(&sides, length);
        }
    }
}

static void check_offsets(const void *shared, sly_range numbers)
{
    const segments *const all = shared;
    for (sley_index k = numbers.begin; k < numbers.end; k++)
        (void)sly_segment_at(&all->offsets, k, all->key_count, all->index_error);
}

sley_status sly_sort_segments_on_cpu(const sly_computation *job)
{
    const sly_operand *const offsets = &job->operands[SLY_SEGMENT_OFFSETS];
    sly_index_error index_error = {0};
    segments all = {sly_sides_of(job), sly_access_of(offsets, 0), .key_count = sly_length(&job->operands[SLY_KEYS]),
                    sly_line_length(job), .index_error = &index_error};
    all.count = offsets->memory ? sly_length(offsets) - 1 : all.key_count / all.line_length;
    all.most_alone = sly_max(all.key_count / (4 * (sley_index)sley_cpu_threads()), SLY_FEWEST_SORTED_TOGETHER);
    if (offsets->memory)
        sly_share_work(check_offsets, &all, all.count, all.count * offsets->view.type.size);
    if (index_error.is_claimed)
        return sly_explain_index_error(&index_error);
    sly_share_work(sort_stretches, &all, sly_divide_up(all.key_count, STRETCH), all.key_count * SORTING_COST);
    sort_long_segments(&all);
    return SLEY_OK;
}
