/* Sorts on the CPU. A range is split by its highest byte, by all threads together while it is large, until the pieces
 * fit in a thread's cache. There they are finished from the lowest byte up or, if they are short, by network.h or by
 * insertion. Where the highest byte would split badly, prefixes.h takes its place. */
#include "algorithm/sort/cpu.h"

#include "algorithm/sort/few.h"
#include "algorithm/sort/network.h"
#include "algorithm/sort/prefixes.h"
#include "backend/cpu/threads.h"

enum { CACHE_BYTES = 512 << 10, MOST_UPWARD_PASSES = 4 };

/* Elements whose keys differ only in their lowest bytes. They must end up on side 0. */
typedef struct piece {
    const sly_sides *sides;
    sly_range numbers;
    int side, bytes;
    const sly_prefixes *prefixes; /* for its first split, or NULL */
} piece;

static sley_index length_of(const piece *part)
{
    return part->numbers.end - part->numbers.begin;
}

static sley_index bytes_of(const piece *part)
{
    return length_of(part) * (part->sides->size[SLY_KEYS] + part->sides->size[SLY_VALUES]);
}

void sly_copy_across(const sly_sides *sides, int from, sly_range numbers)
{
    for (int array = 0; array < sides->array_count; array++) {
        const sley_index size = sides->size[array], first = numbers.begin * size;
        memcpy(sides->memory[!from][array] + first, sides->memory[from][array] + first,
               (size_t)(numbers.end * size - first));
    }
}

static void copy_home(const void *sides, sly_range numbers)
{
    sly_copy_across(sides, 1, numbers);
}

SLEY_INLINE_ void find_keys(uint64_t *keys, const piece *few, sley_index size)
{
    const sly_key_order rule = few->sides->order;
    for (sley_index k = 0; k < length_of(few); k++)
        keys[k] = sly_key_of(sly_bits_at(few->sides->memory[few->side][SLY_KEYS], few->numbers.begin + k, size), &rule);
}

SLEY_INLINE_ void permute_few(const uint8_t *order, const piece *few, int array, sley_index size)
{
    char held[SLY_FEW * sizeof(uint64_t)];
    char *const to = few->sides->memory[0][array] + few->numbers.begin * size;
    const char *const from = few->side ? few->sides->memory[1][array] + few->numbers.begin * size
                                       : memcpy(held, to, (size_t)(length_of(few) * size));
    for (sley_index k = 0; k < length_of(few); k++)
        memcpy(to + k * size, from + order[k] * size, (size_t)size);
}

static void sort_few(const piece *few, bool is_nearly_sorted)
{
    uint8_t order[SLY_FEW] = {0};
    uint64_t keys[SLY_FEW];
    SLY_FOR_SIZE(few->sides->size[SLY_KEYS], find_keys, keys, few);
    sly_order_few(order, keys, (int)length_of(few), is_nearly_sorted);
    for (int array = 0; array < few->sides->array_count; array++)
        SLY_FOR_SIZE(few->sides->size[array], permute_few, order, few, array);
}

/* Turns each share's counts into its starts. Returns false if all the elements have one digit, and so needn't move. */
static bool scan_digits(sley_index (*shares)[SLY_DIGITS], int share_count, const piece *whole)
{
    sley_index next = whole->numbers.begin;
    bool differ = true;
    for (int digit = 0; digit < SLY_DIGITS; digit++) {
        const sley_index start = next;
        for (int share = 0; share < share_count; share++) {
            const sley_index count = shares[share][digit];
            shares[share][digit] = next;
            next += count;
        }
        differ &= next - start < length_of(whole);
    }
    return differ;
}

static void split_alone(sley_index (*starts)[SLY_DIGITS], piece *part, int byte)
{
    const sly_split split = {part->sides, part->side, byte, bytes_of(part), part->prefixes};
    sly_count_digits(*starts, &split, part->numbers);
    if (scan_digits(starts, 1, part)) {
        sly_move_by_digits(*starts, &split, part->numbers);
        part->side = !part->side;
    }
}

/* A piece that has been split by its highest byte. */
typedef struct buckets {
    piece whole;
    sley_index starts[SLY_DIGITS];
    sley_index most_alone;
} buckets;

static piece bucket_at(const buckets *all, sley_index digit)
{
    piece bucket = all->whole;
    bucket.bytes -= bucket.prefixes ? bucket.prefixes->shared_bytes[digit] : 1;
    bucket.prefixes = NULL;
    bucket.numbers.begin = all->starts[digit];
    if (digit < SLY_DIGITS - 1)
        bucket.numbers.end = all->starts[digit + 1];
    return bucket;
}

static void sort_alone(piece part);

/* Short neighbours are taken together, as an insertion has little to do for them. */
static void sort_buckets(const void *shared, sly_range digits)
{
    const buckets *const all = shared;
    for (sley_index digit = digits.begin; digit < digits.end; digit++) {
        const sley_index first = digit;
        piece bucket = bucket_at(all, digit);
        while (digit + 1 < digits.end && bucket_at(all, digit + 1).numbers.end - bucket.numbers.begin <= SLY_FEW)
            bucket.numbers.end = bucket_at(all, ++digit).numbers.end;
        if (digit == first || bucket.bytes == 0) {
            if (length_of(&bucket) <= all->most_alone)
                sort_alone(bucket);
        } else if (!sly_sort_bare_keys(bucket.sides, bucket.side, bucket.numbers)) {
            sort_few(&bucket, length_of(&bucket) < 3 * (digit + 1 - first));
        }
    }
}

/* For bare keys, one more split and then the network take about as long as two passes. */
static bool goes_upward(const piece *part)
{
    if (part->bytes > 2 && length_of(part) > SLY_LONGEST_NETWORK && sly_has_bare_keys(part->sides))
        return false;
    return part->bytes <= 1 ||
           (part->bytes <= MOST_UPWARD_PASSES && bytes_of(part) <= CACHE_BYTES && length_of(part) >= part->bytes * 64L);
}

static void sort_alone(piece part)
{
    buckets split;
    if (part.bytes > 1 && sly_sort_bare_keys(part.sides, part.side, part.numbers))
        return;
    if (length_of(&part) <= SLY_FEW && part.bytes > 0) {
        sort_few(&part, false);
    } else if (goes_upward(&part)) {
        for (int byte = 0; byte < part.bytes; byte++)
            split_alone(&split.starts, &part, byte);
        if (part.side)
            copy_home(part.sides, part.numbers);
    } else {
        split_alone(&split.starts, &part, part.bytes - 1);
        split.whole = part;
        split.most_alone = INT64_MAX;
        sort_buckets(&split, (sly_range){0, SLY_DIGITS});
    }
}

typedef struct shared_split {
    int size;
    sley_index (*shares)[SLY_DIGITS];
    sly_split split;
    sly_range numbers;
} shared_split;

static sly_range share_of(const shared_split *threads, sley_index share)
{
    const sly_range all = threads->numbers;
    const sley_index each = sly_divide_up(all.end - all.begin, threads->size);
    return (sly_range){sly_min(all.begin + share * each, all.end), sly_min(all.begin + (share + 1) * each, all.end)};
}

static void count_shares(const void *shared, sly_range shares)
{
    const shared_split *const threads = shared;
    for (sley_index share = shares.begin; share < shares.end; share++)
        sly_count_digits(threads->shares[share], &threads->split, share_of(threads, share));
}

static void move_shares(const void *shared, sly_range shares)
{
    const shared_split *const threads = shared;
    for (sley_index share = shares.begin; share < shares.end; share++)
        sly_move_by_digits(threads->shares[share], &threads->split, share_of(threads, share));
}

static void sort_together(shared_split *threads, piece part)
{
    if (part.bytes == 0) {
        if (part.side)
            sly_share_equally(copy_home, part.sides, sizeof *part.sides, part.numbers);
        return;
    }
    threads->split = (sly_split){part.sides, part.side, part.bytes - 1, bytes_of(&part), part.prefixes};
    threads->numbers = part.numbers;
    sly_share_equally(count_shares, threads, sizeof *threads, (sly_range){0, threads->size});
    if (scan_digits(threads->shares, threads->size, &part)) {
        sly_share_equally(move_shares, threads, sizeof *threads, (sly_range){0, threads->size});
        part.side = !part.side;
    }
    buckets split = {part, .most_alone = sly_max(length_of(&part) / (2L * threads->size), SLY_FEWEST_SORTED_TOGETHER)};
    memcpy(split.starts, threads->shares[0], sizeof split.starts);
    sly_share_and_balance(sort_buckets, &split, (sly_range){0, SLY_DIGITS});
    for (int digit = 0; digit < SLY_DIGITS; digit++) {
        const piece bucket = bucket_at(&split, digit);
        if (length_of(&bucket) > split.most_alone)
            sort_together(threads, bucket);
    }
}

sly_sides sly_sides_of(const sly_computation *job)
{
    sly_sides sides = {.size = {job->operands[SLY_KEYS].view.type.size, sly_value_size(job)},
                       .array_count = sly_value_size(job) ? 2 : 1};
    if (!sly_has_comparison(job))
        sides.order = sly_order_for_sort(job);
    for (int k = 0; k <= SLY_SPARE_VALUES; k++)
        if (job->operands[k].memory)
            sides.memory[k / 2][k % 2] = (char *)job->operands[k].memory + sly_start_of(&job->operands[k]);
    return sides;
}

void sly_radix_sort_alone(const sly_sides *sides, sley_index count)
{
    sort_alone((piece){sides, {0, count}, 0, (int)sides->size[SLY_KEYS], NULL});
}

void sly_radix_sort(const sly_sides *sides, sley_index count)
{
    sly_prefixes *const prefixes = sly_choose_prefixes(sides, count);
    const piece all = {sides, {0, count}, 0, (int)sides->size[SLY_KEYS], prefixes};
    shared_split threads = {.size = sley_cpu_threads()};
    if (threads.size > 1 && count > SLY_FEWEST_SORTED_TOGETHER)
        threads.shares = sly_allocate_aligned(sizeof *threads.shares, (size_t)threads.size * sizeof *threads.shares);
    if (threads.shares)
        sort_together(&threads, all);
    else
        sort_alone(all);
    sly_free_aligned(threads.shares);
    free(prefixes);
}

sley_status sly_sort_on_cpu(const sly_computation *job)
{
    if (sly_sorts_in_parts(job))
        return sly_sort_segments_on_cpu(job);
    const sly_sides sides = sly_sides_of(job);
    if (sly_has_comparison(job))
        sly_merge_sort_on_cpu(&sides, sly_length(&job->operands[SLY_KEYS]), &job->comparison);
    else
        sly_radix_sort(&sides, sly_length(&job->operands[SLY_KEYS]));
    return SLEY_OK;
}
