/* Sorts by a comparison on the CPU, with the merge that SLEY_COMPARISON has built into the program. A thread sorts each
 * tile in its cache. Passes then merge runs in pairs, a tile of the result at a time. Tiles don't depend on the number
 * of threads, so neither does the result, even of a comparison that is no order. */
#include "algorithm/sort/cpu.h"

enum { TILE_BYTES = 64 << 10, FEWEST_TILES = 32, SHORTEST_TILE = 512, MERGING_COST = 8 }; /* the last, over a copy's */

typedef struct merge_sort {
    sly_sides sides;
    const sley_comparison *comparison;
    sley_index count, tile;
    sley_index run; /* the length of those that are sorted */
    int side;       /* where they are, or are to be */
} merge_sort;

/* The number of times that runs must double to have this length. */
static int passes_for(sley_index length, sley_index run)
{
    return length > run ? sly_log2((length - 1) / run) + 1 : 0;
}

static void merge(const merge_sort *sort, int from, sley_merge_ runs)
{
    runs.keys = sort->sides.memory[from][SLY_KEYS];
    runs.values = sort->sides.memory[from][SLY_VALUES];
    runs.to_keys = sort->sides.memory[!from][SLY_KEYS];
    runs.to_values = sort->sides.memory[!from][SLY_VALUES];
    runs.value_size = sort->sides.size[SLY_VALUES];
    sort->comparison->sley_comparator_of_->merge(&runs, sort->comparison->sley_argument_);
}

/* The run that starts at `first` and the next, which may be cut short by `end`. */
static sley_merge_ pair_at(sley_index first, sley_index run, sley_index end)
{
    const sley_index b = sly_min(first + run, end);
    return (sley_merge_){.a = first, b - first, b, sly_min(run, end - b), .to = first, .times = 1};
}

static void sort_tiles(const void *shared, sly_range tiles)
{
    const merge_sort *const sort = shared;
    for (sley_index first = tiles.begin * sort->tile; first < tiles.end * sort->tile; first += sort->tile) {
        const sley_index end = sly_min(first + sort->tile, sort->count), length = end - first;
        int side = 0;
        for (sley_index run = 1; run < length; run *= 2, side = !side) {
            sley_merge_ whole_pairs = pair_at(first, run, end);
            whole_pairs.times = length / (2 * run);
            merge(sort, side, whole_pairs);
            merge(sort, side, pair_at(end - length % (2 * run), run, end));
        }
        if (side != sort->side)
            sly_copy_across(&sort->sides, side, (sly_range){first, end});
    }
}

/* Merge path: how many of the merge's first `diagonal` keys come from the first run. */
static sley_index count_from_a(const merge_sort *sort, const sley_merge_ *runs, sley_index diagonal)
{
    const char *const keys = sort->sides.memory[sort->side][SLY_KEYS];
    const sley_index size = sort->sides.size[SLY_KEYS];
    sley_index low = sly_max(diagonal - runs->b_count, 0), high = sly_min(diagonal, runs->a_count);
    while (low < high) {
        const sley_index middle = low + (high - low) / 2;
        if (sort->comparison->sley_comparator_of_->is_before(keys + (runs->b + diagonal - 1 - middle) * size,
                                                             keys + (runs->a + middle) * size,
                                                             sort->comparison->sley_argument_))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Does the part of a merge that gives these results, by halving it down to tiles. Each cut lies within the earlier
 * ones, so the tiles take each element once, whatever the comparison says. */
static void merge_part(const merge_sort *sort, sley_merge_ runs, sly_range results)
{
    const sley_index count = runs.a_count + runs.b_count;
    if (!sly_ranges_meet(results, (sly_range){runs.to, runs.to + count}))
        return;
    if (count <= sort->tile) {
        merge(sort, sort->side, runs);
        return;
    }
    const sley_index half = sly_divide_up(count, sort->tile) / 2 * sort->tile;
    const sley_index from_a = count_from_a(sort, &runs, half), from_b = half - from_a;
    merge_part(sort, (sley_merge_){.a = runs.a, from_a, runs.b, from_b, runs.to, 1}, results);
    merge_part(
        sort,
        (sley_merge_){
            .a = runs.a + from_a, runs.a_count - from_a, runs.b + from_b, runs.b_count - from_b, runs.to + half, 1},
        results);
}

static void merge_tiles(const void *shared, sly_range tiles)
{
    const merge_sort *const sort = shared;
    const sly_range results = {tiles.begin * sort->tile, sly_min(tiles.end * sort->tile, sort->count)};
    const sley_index pair = 2 * sort->run;
    for (sley_index first = results.begin / pair * pair; first < results.end; first += pair)
        merge_part(sort, pair_at(first, sort->run, sort->count), results);
}

void sly_merge_sort_on_cpu(const sly_sides *sides, sley_index count, const sley_comparison *comparison)
{
    merge_sort sort = {*sides, comparison, .count = count};
    const sley_index size = sort.sides.size[SLY_KEYS] + sort.sides.size[SLY_VALUES];
    const sley_index longest = sly_min(TILE_BYTES / size, sly_max(sort.count / FEWEST_TILES, SHORTEST_TILE));
    sort.run = sort.tile = INT64_C(1) << sly_log2(longest);
    sort.side = passes_for(sort.count, sort.tile) % 2;
    const sley_index tiles = sly_divide_up(sort.count, sort.tile), bytes = sort.count * size * MERGING_COST;
    sly_share_work(sort_tiles, &sort, tiles, bytes);
    for (; sort.run < sort.count; sort.run *= 2, sort.side = !sort.side)
        sly_share_work(merge_tiles, &sort, tiles, bytes);
}
