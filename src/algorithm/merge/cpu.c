/* Merges and set operations on the CPU. Threads take chunks of the result, and cut each into tiles that fit the first
 * cache. A tile's keys become unsigned integers, which checks their order too. A loop with no branches then lists the
 * source of each result, as a place among the tile's keys of `a` and then of `b`, and the elements follow that list. */
#include "algorithm/chained_scan.h"
#include "algorithm/merge/merge.h"
#include "algorithm/merge/paths.h"

#include <sley/kernel.h>
#include <stdatomic.h>

enum { TILE = SLY_BATCH_BYTES / sizeof(uint64_t), LANES = 4, MERGE_CHUNK = 64 * TILE };

/* A balanced path may take one key more than it is asked for. A chunk's lists wait on the stack for their position. */
enum { SET_TILE = TILE - 1, SET_TILES = 12, SET_CHUNK = SET_TILES * SET_TILE - 1 };

typedef struct job {
    sly_sorted_runs runs;
    sly_access all[SLY_B_VALUES + 1];
    int mode;
    sley_index room, so_far;
    atomic_bool *is_unsorted;
} job;

typedef struct tile {
    sly_split begin, end;
} tile;

/* The key before them counts too. A fall shows as the borrow of a subtraction, which every CPU's vectors can do. */
SLEY_INLINE_ bool read_ascending(uint64_t *restrict keys, const job *work, const char *run, sly_range numbers,
                                 sley_index size)
{
    const sly_key_order order = work->runs.order;
    const sley_index count = numbers.end - numbers.begin;
    for (sley_index k = 0; k < count; k++)
        keys[k] = sly_key_of(sly_bits_at(run, numbers.begin + k, size), &order);
    uint64_t borrows = 0;
    for (sley_index k = 1; k < count; k++) {
        const uint64_t key = keys[k], last = keys[k - 1];
        borrows |= size < 8 ? key - last : (~key & last) | (~(key ^ last) & (key - last));
    }
    if (count > 0 && numbers.begin > 0 && keys[0] < sly_key_of(sly_bits_at(run, numbers.begin - 1, size), &order))
        return false;
    return borrows >> 63 == 0;
}

/* Returns whether they are ascending. */
SLEY_VECTORIZED_ static bool read_keys(uint64_t *keys, const job *work, tile part)
{
    const sly_sorted_runs *const runs = &work->runs;
    const sly_range of_a = {part.begin.a, part.end.a}, of_b = {part.begin.b, part.end.b};
    if (SLY_FOR_SIZE(runs->size, read_ascending, keys, work, runs->a, of_a) &&
        SLY_FOR_SIZE(runs->size, read_ascending, keys + (of_a.end - of_a.begin), work, runs->b, of_b))
        return true;
    atomic_store_explicit(work->is_unsorted, true, memory_order_relaxed);
    return false;
}

static inline uint16_t take_next(const uint64_t *keys, sly_split *next)
{
    const sley_index takes_b = keys[next->b] < keys[next->a], source = next->a + ((next->b - next->a) & -takes_b);
    next->a += 1 - takes_b;
    next->b += takes_b;
    return (uint16_t)source;
}

/* Several lanes go in step, since each step waits for the one before. None tests for the end of a run: a key above all
 * others follows `b`, and the lanes stop at the last key of `a`. */
static sley_index list_merge(uint16_t *sources, const job *work, tile part)
{
    const sley_index a_count = part.end.a - part.begin.a, count = a_count + part.end.b - part.begin.b;
    uint64_t keys[TILE + 1];
    if (!read_keys(keys, work, part))
        return 0;
    keys[count] = UINT64_MAX;
    sley_index mixed = count;
    for (; mixed > a_count && (a_count == 0 || keys[mixed - 1] >= keys[a_count - 1]); mixed--)
        sources[mixed - 1] = (uint16_t)(mixed - 1);

    const sly_sorted_runs runs = {
        (const char *)keys, (const char *)(keys + a_count), {a_count, mixed - a_count}, .size = sizeof *keys};
    const sley_index share = mixed / LANES;
    sly_split lanes[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        lanes[lane] = sly_merge_path(&runs, lane * share);
        lanes[lane].b += a_count;
    }
    for (sley_index k = 0; k < share; k++) {
#pragma GCC unroll 4
        for (int lane = 0; lane < LANES; lane++)
            sources[lane * share + k] = take_next(keys, &lanes[lane]);
    }
    for (sley_index k = LANES * share; k < mixed; k++)
        sources[k] = take_next(keys, &lanes[LANES - 1]);
    return count;
}

/* A part of a tile of a set operation, and the end of its list so far. */
typedef struct set_lane {
    sly_split next, end;
    uint16_t *listed;
} set_lane;

/* It has at least that many before either run ends. */
static inline sley_index safe_steps(const set_lane *lane)
{
    return sly_min(lane->end.a - lane->next.a, lane->end.b - lane->next.b);
}

/* Every source is written, and the next overwrites one that isn't kept. */
static inline void take_step(set_lane *lane, const uint64_t *keys, int mode)
{
    const sley_index a = lane->next.a, b = lane->next.b, takes_a = keys[a] <= keys[b], takes_b = keys[b] <= keys[a];
    *lane->listed = (uint16_t)(b + ((a - b) & -takes_a));
    lane->listed += mode >> (takes_a + 2 * takes_b - 1) & 1;
    lane->next.a += takes_a;
    lane->next.b += takes_b;
}

/* Returns the end of its list. */
static uint16_t *finish_lane(set_lane lane, const uint64_t *keys, int mode)
{
    while (safe_steps(&lane) > 0)
        take_step(&lane, keys, mode);
    for (; mode & SLY_KEEPS_A_ALONE && lane.next.a < lane.end.a; lane.next.a++)
        *lane.listed++ = (uint16_t)lane.next.a;
    for (; mode & SLY_KEEPS_B_ALONE && lane.next.b < lane.end.b; lane.next.b++)
        *lane.listed++ = (uint16_t)lane.next.b;
    return lane.listed;
}

/* The tile's two halves go in step, and then their lists are joined. */
static sley_index list_set(uint16_t *sources, const job *work, tile part)
{
    const sley_index a_count = part.end.a - part.begin.a, count = a_count + part.end.b - part.begin.b;
    uint64_t keys[TILE];
    if (!read_keys(keys, work, part))
        return 0;
    const sly_sorted_runs runs = {
        (const char *)keys, (const char *)(keys + a_count), {a_count, count - a_count}, .size = sizeof *keys};
    const sly_split half = sly_balanced_path(&runs, count / 2), middle = {half.a, a_count + half.b};
    uint16_t *const second_list = sources + half.a + half.b;
    set_lane first = {{0, a_count}, middle, sources}, second = {middle, {a_count, count}, second_list};
    const int mode = work->mode;
    for (sley_index steps; (steps = sly_min(safe_steps(&first), safe_steps(&second))) > 0;) {
        for (; steps > 0; steps--) {
            take_step(&first, keys, mode);
            take_step(&second, keys, mode);
        }
    }
    const sley_index of_first = finish_lane(first, keys, mode) - sources;
    const sley_index of_second = finish_lane(second, keys, mode) - second_list;
    memmove(sources + of_first, second_list, (size_t)of_second * sizeof *sources);
    return of_first + of_second;
}

/* NOLINTBEGIN(clang-analyzer-core.*): the analyser doesn't see that the lists are as long as `results` */
SLEY_INLINE_ void gather(char *restrict to, const char *from, const uint16_t *sources, sley_index count,
                         sley_index size)
{
#pragma GCC unroll 4
    for (sley_index k = 0; k < count; k++)
        memcpy(to + k * size, from + sources[k] * size, (size_t)size);
}

/* `to` is followed by its `a` and its `b`. */
static void move_listed(const sly_access *to, sly_range results, const uint16_t *sources, tile part)
{
    const sly_access *const a = to + 1, *const b = to + 2;
    const sley_index size = to->type.size, a_count = part.end.a - part.begin.a, count = results.end - results.begin;
    if (!sly_is_primitive_size(size) || to->fields || a->fields || b->fields) {
        for (sley_index k = 0; k < count; k++) {
            if (sources[k] < a_count)
                sly_move_element(to, results.begin + k, a, part.begin.a + sources[k]);
            else
                sly_move_element(to, results.begin + k, b, part.begin.b + sources[k] - a_count);
        }
        return;
    }
    sly_batch both, moved;
    sly_read_elements(both.bytes, a, (sly_range){part.begin.a, part.end.a}, (sley_scalar)a->type.scalar);
    sly_read_elements(both.bytes + a_count * size, b, (sly_range){part.begin.b, part.end.b},
                      (sley_scalar)b->type.scalar);
    SLY_FOR_SIZE(size, gather, to->is_flat ? sly_address_of(to, results.begin) : moved.bytes, both.bytes, sources,
                 count);
    if (!to->is_flat)
        sly_write_elements(to, results, moved.bytes);
}
/* NOLINTEND(clang-analyzer-core.*) */

/* The split that comes this many keys after the start of a part, or else the part's end. */
static sly_split split_within(const job *work, tile part, sley_index diagonal)
{
    const sly_sorted_runs runs = sly_runs_between(&work->runs, part.begin, part.end);
    if (diagonal >= runs.count.a + runs.count.b)
        return part.end;
    const sly_split split = work->mode ? sly_balanced_path(&runs, diagonal) : sly_merge_path(&runs, diagonal);
    return (sly_split){part.begin.a + split.a, part.begin.b + split.b};
}

/* Only keys that are out of order make a split fall, and the chunk is then empty. */
static tile chunk_at(const job *work, sley_index number, sley_index length)
{
    const tile all = {{0, 0}, work->runs.count};
    const tile chunk = {split_within(work, all, number * length), split_within(work, all, (number + 1) * length)};
    if (chunk.begin.a <= chunk.end.a && chunk.begin.b <= chunk.end.b)
        return chunk;
    atomic_store_explicit(work->is_unsorted, true, memory_order_relaxed);
    return (tile){chunk.begin, chunk.begin};
}

static bool is_empty(tile part)
{
    return part.begin.a == part.end.a && part.begin.b == part.end.b;
}

/* The search for the next split would else miss the cache at each step. */
SLEY_INLINE_ void prefetch_keys(const char *run, sley_index size, sley_index taken, sley_index next, sley_index end)
{
    for (sley_index byte = (taken + TILE) * size; byte < sly_min(next + TILE, end) * size; byte += 64)
        __builtin_prefetch(run + byte);
}

static tile take_tile(const job *work, tile *rest, sley_index length)
{
    const tile first = {rest->begin, split_within(work, *rest, length)};
    rest->begin = first.end;
    prefetch_keys(work->runs.a, work->runs.size, first.begin.a, first.end.a, rest->end.a);
    prefetch_keys(work->runs.b, work->runs.size, first.begin.b, first.end.b, rest->end.b);
    return first;
}

static void merge_chunks(const void *shared, sly_range chunks)
{
    const job *const work = shared;
    uint16_t sources[TILE];
    for (; chunks.begin < chunks.end; chunks.begin++) {
        for (tile rest = chunk_at(work, chunks.begin, MERGE_CHUNK); !is_empty(rest);) {
            const tile part = take_tile(work, &rest, TILE);
            const sley_index first = part.begin.a + part.begin.b;
            const sly_range results = {first, first + list_merge(sources, work, part)};
            if (work->all[SLY_MERGED_VALUES].memory)
                move_listed(&work->all[SLY_MERGED_VALUES], results, sources, part);
            move_listed(&work->all[SLY_MERGED], results, sources, part);
        }
    }
}

static void combine_chunk(void *shared, sly_chain *chain, sley_index number)
{
    job *const work = shared;
    uint16_t sources[SET_TILES][TILE];
    tile tiles[SET_TILES];
    sley_index kept[SET_TILES], all_kept = 0;
    int count = 0;
    for (tile rest = chunk_at(work, number, SET_CHUNK); !is_empty(rest); count++) {
        tiles[count] = take_tile(work, &rest, SET_TILE);
        kept[count] = list_set(sources[count], work, tiles[count]);
        all_kept += kept[count];
    }
    sly_await_predecessor(chain, number);
    sley_index next = work->so_far;
    const bool fit = next + all_kept <= work->room; /* as they do, unless keys are out of order */
    work->so_far += fit ? all_kept : 0;
    sly_release_successor(chain);
    for (int k = 0; fit && k < count; next += kept[k++])
        if (kept[k] > 0)
            move_listed(&work->all[SLY_MERGED], (sly_range){next, next + kept[k]}, sources[k], tiles[k]);
}

static const char *first_of(const sly_access *keys)
{
    return keys->memory ? sly_address_of(keys, 0) : NULL;
}

sley_status sly_merge_on_cpu(const sly_computation *computation)
{
    const sly_operand *const operands = computation->operands;
    const sley_type type = operands[SLY_MERGED].view.type;
    atomic_bool is_unsorted = false;
    job work = {.mode = computation->mode, .room = sly_length(&operands[SLY_MERGED]), .is_unsorted = &is_unsorted};
    for (int k = 0; k <= SLY_B_VALUES; k++)
        work.all[k] = sly_access_of(&operands[k], 0);
    work.runs = (sly_sorted_runs){first_of(&work.all[SLY_A_KEYS]),
                                  first_of(&work.all[SLY_B_KEYS]),
                                  {sly_length(&operands[SLY_A_KEYS]), sly_length(&operands[SLY_B_KEYS])},
                                  type.size,
                                  sly_key_order_of(type, false, false)};
    const sley_index count = work.runs.count.a + work.runs.count.b;
    if (work.mode) {
        sly_run_chained_scan(combine_chunk, &work, sly_divide_up(count, SET_CHUNK));
        sly_write_position(&work.all[SLY_SET_COUNT], 0, work.so_far);
    } else {
        sly_share_work(merge_chunks, &work, sly_divide_up(count, MERGE_CHUNK), 16 * count);
    }
    return is_unsorted ? sly_check_ascending(computation) : SLEY_OK;
}
