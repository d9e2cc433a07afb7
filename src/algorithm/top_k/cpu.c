/* Picking on the CPU, in one pass. A shortlist takes each key that beats the kth best so far, and is cut back to k when
 * it has doubled. Soon most batches have no such key, which vectors find out. */
#include "algorithm/sort/key_bytes.h"
#include "algorithm/top_k/top_k.h"
#include "base/error.h"

#include <sley/device.h>

enum { SHORTEST_BATCH = 32, LONGEST_BATCH = 256, SHORTEST_PART = 1 << 15, SHARES_PER_THREAD = 4 };

/* In the order of their positions. */
typedef struct shortlist {
    uint64_t *keys, *positions, *scratch;
    sley_index count;
} shortlist;

/* Each share has a shortlist, and either some whole lines or one part of a line. */
typedef struct picker {
    sly_picking picking;
    sly_access picked, positions, keys;
    sley_index parts, shares, capacity;
    uint64_t *memory;
} picker;

/* Quickselect, with no branch on a key. It finds the key of this rank, and how many of its equals come before it. */
static uint64_t key_of_rank(const shortlist *list, sley_index *rank)
{
    const uint64_t *keys = list->keys;
    uint64_t random = (uint64_t)list->count;
    for (sley_index count = list->count;; keys = list->scratch) {
        SLY_ASSUME(count > 0);
        random = random * 6364136223846793005U + 1442695040888963407U;
        const uint64_t pivot = keys[(random >> 16) % (uint64_t)count];
        sley_index below = 0, equal = 0, kept = 0;
        for (sley_index k = 0; k < count; k++) {
            below += keys[k] < pivot;
            equal += keys[k] == pivot;
        }
        const uint64_t reversal = *rank < below ? 0 : UINT64_MAX;
        if (reversal) {
            *rank -= below;
            if (*rank < equal)
                return pivot;
            *rank -= equal;
        }
        for (sley_index k = 0; k < count; k++) {
            const uint64_t key = list->scratch[kept] = keys[k];
            kept += (key ^ reversal) < (pivot ^ reversal);
        }
        count = kept;
    }
}

/* Keeps the first k in sorted order, and returns the last of those. */
static uint64_t cut_back(shortlist *list, sley_index k)
{
    sley_index ties = k - 1, kept = 0;
    const uint64_t kth = key_of_rank(list, &ties);
    for (sley_index at = 0; at < list->count; at++) {
        const uint64_t key = list->keys[kept] = list->keys[at];
        list->positions[kept] = list->positions[at];
        kept += (key < kth) | ((key == kth) & (ties >= 0));
        ties -= key == kth;
    }
    list->count = kept;
    return kth;
}

/* The range has at least k keys. */
static void pick(const picker *work, shortlist *list, sley_index line, sly_range range)
{
    const sly_picking *const picking = &work->picking;
    const sley_index size = work->keys.type.size;
    const char *const numbers = sly_address_of(&work->keys, line * picking->length);
    uint64_t keys[LONGEST_BATCH], kth = 0;
    bool is_open = true; /* to any key, as it has not been cut back */
    list->count = 0;
    for (sley_index first = range.begin, count; first < range.end; first += count) {
        count = sly_min(sly_max(first - range.begin, SHORTEST_BATCH), sly_min(LONGEST_BATCH, range.end - first));
        if (!is_open && sly_least_key(numbers + first * size, count, size, &picking->order) >= kth)
            continue;
        sly_find_keys(keys, numbers + first * size, count, size, &picking->order);
        sley_index listed = list->count;
        for (sley_index k = 0; k < count; k++) {
            list->keys[listed] = keys[k];
            list->positions[listed] = (uint64_t)(first + k);
            listed += (keys[k] < kth) | is_open;
        }
        list->count = listed;
        if (listed >= 2 * picking->k) {
            kth = cut_back(list, picking->k);
            is_open = false;
        }
    }
    if (list->count > picking->k)
        (void)cut_back(list, picking->k);
}

static shortlist list_of(const picker *work, sley_index share)
{
    uint64_t *const first = work->memory + 3 * share * work->capacity;
    return (shortlist){first, first + work->capacity, first + 2 * work->capacity, work->picking.k};
}

static void write_line(const picker *work, const shortlist *list, sley_index line)
{
    for (sley_index k = 0; k < list->count; k++) {
        const sley_index position = (sley_index)list->positions[k], to = line * work->picking.k + k;
        sly_move_element(&work->picked, to, &work->keys, line * work->picking.length + position);
        sly_write_position(&work->positions, to, position);
    }
}

static void pick_in_lines(const void *shared, sly_range shares)
{
    const picker *const work = shared;
    const sley_index lines = work->picking.lines, each = sly_divide_up(lines, work->shares);
    shortlist list = list_of(work, shares.begin);
    for (sley_index line = shares.begin * each; line < sly_min(shares.end * each, lines); line++) {
        pick(work, &list, line, (sly_range){0, work->picking.length});
        write_line(work, &list, line);
    }
}

static void pick_in_parts(const void *shared, sly_range shares)
{
    const picker *const work = shared;
    const sley_index length = work->picking.length, each = length / work->parts;
    for (sley_index share = shares.begin; share < shares.end; share++) {
        const sley_index part = share % work->parts, end = part + 1 < work->parts ? (part + 1) * each : length;
        shortlist list = list_of(work, share);
        pick(work, &list, share / work->parts, (sly_range){part * each, end});
    }
}

static void join_parts(const void *shared, sly_range lines)
{
    const picker *const work = shared;
    const sley_index k = work->picking.k;
    for (sley_index line = lines.begin; line < lines.end; line++) {
        shortlist list = list_of(work, line * work->parts);
        for (sley_index part = 1; part < work->parts; part++) {
            const shortlist next = list_of(work, line * work->parts + part);
            memcpy(list.keys + k, next.keys, (size_t)k * sizeof *next.keys);
            memcpy(list.positions + k, next.positions, (size_t)k * sizeof *next.positions);
            list.count = 2 * k;
            (void)cut_back(&list, k);
        }
        write_line(work, &list, line);
    }
}

sley_status sly_pick_on_cpu(const sly_computation *job)
{
    picker work = {sly_picking_of(job), sly_access_of(&job->operands[SLY_PICKED], 0),
                   sly_access_of(&job->operands[SLY_PICKED_POSITIONS], 0),
                   .keys = sly_access_of(&job->operands[SLY_CONTENDERS], 0)};
    const sley_index lines = work.picking.lines, length = work.picking.length, threads = sley_cpu_threads();
    const sley_index bytes = lines * length * work.keys.type.size;
    work.parts = sly_min(sly_divide_up(threads, lines), length / sly_max(8 * work.picking.k, SHORTEST_PART));
    work.shares = work.parts > 1 ? lines * work.parts : sly_min(lines, SHARES_PER_THREAD * threads);
    work.capacity = 2 * work.picking.k + LONGEST_BATCH;
    work.memory = malloc((size_t)(3 * work.shares * work.capacity) * sizeof *work.memory);
    if (!work.memory)
        return sly_out_of_memory();
    sly_share_work(work.parts > 1 ? pick_in_parts : pick_in_lines, &work, work.shares, bytes);
    if (work.parts > 1)
        sly_share_work(join_parts, &work, lines, bytes);
    free(work.memory);
    return SLEY_OK;
}
