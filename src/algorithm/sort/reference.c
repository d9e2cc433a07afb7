/* The sort as it is defined: a stable merge, which shares no code with the other sorts. */
#include "algorithm/reduce/reduce.h"
#include "algorithm/sort/sort.h"

typedef struct sorter {
    const sly_computation *job;
    sly_access sides[SLY_SEGMENT_OFFSETS];
    sly_key_order order;
} sorter;

static void move_pair(const sly_access *to, sley_index to_number, const sly_access *from, sley_index from_number)
{
    for (int side = SLY_KEYS; side <= SLY_VALUES; side++)
        if (from[side].memory)
            sly_move_element(&to[side], to_number, &from[side], from_number);
}

static bool is_before(const sorter *work, const void *x, const void *y)
{
    const sley_comparison *const comparison = &work->job->comparison;
    const sley_index size = work->sides[SLY_KEYS].type.size;
    if (sly_has_comparison(work->job))
        return comparison->sley_comparator_of_->is_before(x, y, comparison->sley_argument_);
    return sly_key_of(sly_bits_at(x, 0, size), &work->order) < sly_key_of(sly_bits_at(y, 0, size), &work->order);
}

static void sort(const sorter *work, sly_range numbers)
{
    const sly_access *const sides = work->sides, *const spares = sides + SLY_SPARE_KEYS;
    const sley_index middle = numbers.begin + (numbers.end - numbers.begin) / 2;
    if (middle == numbers.begin)
        return;
    sort(work, (sly_range){numbers.begin, middle});
    sort(work, (sly_range){middle, numbers.end});
    for (sley_index k = numbers.begin; k < middle; k++)
        move_pair(spares, k, sides, k);
    for (sley_index next = numbers.begin, left = next, right = middle; left < middle; next++) {
        if (right < numbers.end && is_before(work, sly_address_of(sides, right), sly_address_of(spares, left)))
            move_pair(sides, next, sides, right++);
        else
            move_pair(sides, next, spares, left++);
    }
}

/* Tries the rules of a strict weak order on each three sorted neighbours. */
static void check_comparison(const sorter *work, sley_index count, sly_index_error *index_error)
{
    for (sley_index k = 0; k < count; k++) {
        const void *const x = sly_address_of(work->sides, sly_max(k - 2, 0));
        const void *const y = sly_address_of(work->sides, sly_max(k - 1, 0)), *const z = sly_address_of(work->sides, k);
        if (is_before(work, z, z) || is_before(work, z, y) || is_before(work, z, x) ||
            is_before(work, x, z) != (is_before(work, x, y) || is_before(work, y, z)))
            sly_note_index_error(index_error, SLY_INDEX_ERROR_COMPARISON, 0, 0, 0);
    }
}

/* Unless all the offsets are right, nothing moves. */
static void sort_segments(const sorter *work, sley_index count, sly_index_error *index_error)
{
    const sly_access offsets = sly_access_of(&work->job->operands[SLY_SEGMENT_OFFSETS], 0);
    const sley_index segments = sly_length(&work->job->operands[SLY_SEGMENT_OFFSETS]) - 1;
    for (sley_index k = 0; k < segments; k++)
        (void)sly_segment_at(&offsets, k, count, index_error);
    for (sley_index k = 0; k < segments && !index_error->is_claimed; k++)
        sort(work, sly_segment_at(&offsets, k, count, index_error));
}

sley_status sly_sort_plainly(const sly_computation *job)
{
    const sley_index count = sly_length(&job->operands[SLY_KEYS]), length = sly_line_length(job);
    sorter work = {.job = job};
    sly_index_error index_error = {0};
    if (!sly_has_comparison(job))
        work.order = sly_order_for_sort(job);
    for (int k = 0; k < SLY_LENGTH(work.sides); k++)
        work.sides[k] = sly_access_of(&job->operands[k], 0);
    if (sly_has_offsets(job))
        sort_segments(&work, count, &index_error);
    else
        for (sley_index first = 0; first < count; first += length)
            sort(&work, (sly_range){first, first + length});
    if (sly_has_comparison(job))
        check_comparison(&work, count, &index_error);
    return sly_explain_index_error(&index_error);
}
