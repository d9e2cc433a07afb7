/* The merge sort on a GPU, for lines, segments and comparisons. One kernel sorts in shared memory: short segments
 * whole, several to a block, and long ones tile by tile. Passes then merge each long one's tiles in pairs, cut evenly
 * by merge path. Segments that offsets give are first listed by length on the device, so the host never waits for them.
 */
#include "algorithm/program.h"
#include "algorithm/sort/sort.h"

extern const char sly_merge_sort_h[], sly_bin_segments_h[], sly_sort_short_h[], sly_sort_pieces_h[], sly_split_runs_h[],
    sly_merge_runs_h[];

/* clang-format off */
#define FILES(last) {SLY_FILE(keys, h), SLY_FILE(compare, h), SLY_FILE(merge_sort, h), SLY_FILE(merge_path, h), SLY_FILE(last, h), {NULL, NULL}}
/* clang-format on */
static const sly_source_file bin_files[] = FILES(bin_segments), piece_files[] = FILES(sort_pieces);
static const sly_source_file split_files[] = FILES(split_runs), merge_files[] = FILES(merge_runs);
static const sly_source_file short_files[] = {
    SLY_FILE(keys, h),       SLY_FILE(compare, h),    SLY_FILE(counts, h), SLY_FILE(block_scan, h),
    SLY_FILE(merge_sort, h), SLY_FILE(sort_short, h), {NULL, NULL}};

enum { LONG_BIN = 9, BINS };
enum { TALLY_BYTES = 128, PART_BYTES = 40 }; /* at least a sley_tally and a sley_part */
enum { MOST_LOOPING_BLOCKS = 8192 };

typedef struct kernel_params {
    uint64_t flip, argument[8];
    sley_index keys, values;
    sley_index lines, line_length, line_tiles, group_log;
    sley_index tally, parts, lists[BINS];
    sley_index pass;
} kernel_params;

/* A tile, with 2 bytes more for each key, fits OpenCL's 32 KiB. `blocks` is for keys alone. */
static const sly_tuning tunings[] = {{4, 256, 17, 4, 0}, {8, 256, 9, 4, 0},  {16, 256, 5, 4, 0},
                                     {32, 256, 3, 3, 0}, {64, 128, 3, 3, 0}, {128, 64, 3, 2, 0}};

typedef struct merge_sort {
    sly_planner *planner;
    sly_tuning shape;
    kernel_params params;
    sley_index count;
    bool has_offsets;
    sley_index turns, long_tiles; /* of sort_pieces.h and of a merge pass; with offsets, the most that there may be */
} merge_sort;

static sley_index tile_of(const merge_sort *sort)
{
    return (sley_index)sort->shape.threads * sort->shape.items;
}

static sly_program program_for(const merge_sort *sort, const sly_source_file *files, sley_index value_size)
{
    const sly_computation *const job = sort->planner->job;
    const sley_comparator_ *const comparator = job->comparison.sley_comparator_of_;
    sly_program program = sly_program_of(sort->planner, files, sort->count);
    program.threads = sort->shape.threads;
    if (comparator)
        program.own = comparator->kernel();
    else
        sly_define_keys(&program, job->operands[SLY_KEYS].view.type);
    SLY_DEFINE(&program, {"ITEMS", sort->shape.items}, {"BLOCKS", sort->shape.blocks - (value_size > 0)},
               {"THREADS_LOG", sly_log2(program.threads)}, {"VALUE_SIZE", value_size},
               {"HAS_OFFSETS", sort->has_offsets}, {"HAS_COMPARISON", comparator != NULL});
    return program;
}

static void add_step(const merge_sort *sort, sly_program *program, sley_index blocks)
{
    const sly_operand *const sides = sort->planner->job->operands;
    void *const index_error = sly_use_index_error(sort->planner);
    SLY_ADD_PROGRAM(sort->planner, program, blocks, sort->params, sides[SLY_KEYS].memory, sides[SLY_VALUES].memory,
                    sides[SLY_SPARE_KEYS].memory, sides[SLY_SPARE_VALUES].memory, SLY_WORKSPACE, index_error);
}

/* As SLEY_EACH_TURN needs. */
static sley_index blocks_for(const merge_sort *sort, sley_index turns)
{
    return sort->has_offsets && sly_is_cuda(sort->planner) ? sly_min(turns, MOST_LOOPING_BLOCKS) : turns;
}

/* A short line gets the fewest threads that hold it. On CUDA each then takes no more keys than it must. */
static void cut_lines(merge_sort *sort)
{
    kernel_params *const params = &sort->params;
    params->line_length = sly_line_length(sort->planner->job);
    params->lines = sort->count / params->line_length;
    params->line_tiles = sly_divide_up(params->line_length, tile_of(sort));
    params->group_log = sly_log2(sort->shape.threads);
    sort->turns = sort->long_tiles = params->lines * params->line_tiles;
    if (params->line_tiles > 1 || sly_has_comparison(sort->planner->job))
        return;
    params->group_log = sly_log2(2 * sly_divide_up(params->line_length, sort->shape.items) - 1);
    sort->turns = sly_divide_up(params->lines, sort->shape.threads >> params->group_log);
    if (sly_is_cuda(sort->planner))
        sort->shape.items = (int)sly_divide_up(params->line_length, INT64_C(1) << params->group_log) | 1;
}

static void define_offsets(sly_program *program, const sly_operand *offsets)
{
    const sly_layout layout = sly_layout_of(&offsets->view, 0);
    const sley_index size = offsets->view.type.size;
    SLY_DEFINE(program, {"OFFSET_SIZE", size}, {"HAS_FLAT_OFFSETS", sly_is_flat(&layout, size)});
}

static void bin_segments(merge_sort *sort)
{
    const sly_operand *const offsets = &sort->planner->job->operands[SLY_SEGMENT_OFFSETS];
    struct {
        kernel_params common;
        sly_layout offsets;
        sley_index segments, count, capacities[BINS];
    } params = {.offsets = sly_layout_of(&offsets->view, 0), sly_length(offsets) - 1, sort->count};
    if (sly_min(params.segments, sort->count / 2) > INT32_MAX && sort->planner->status == SLEY_OK)
        sort->planner->status =
            sly_fail(SLEY_ERROR_SIZE, "there are %jd segments, and a GPU sorts at most %d", params.segments, INT32_MAX);
    sly_program program = program_for(sort, bin_files, 0);
    define_offsets(&program, offsets);
    const sley_index tile = tile_of(sort), threads = sort->shape.threads;
    for (int bin = 1; threads >> bin > 0; bin++) {
        const sley_index shortest = ((sley_index)sort->shape.items << (bin - 1)) + 1;
        params.capacities[bin] = sly_min(params.segments, sort->count / shortest);
    }
    if (sort->count > tile)
        sort->long_tiles = sort->count / tile + sly_min(params.segments, sort->count / tile);
    params.capacities[LONG_BIN] = sort->long_tiles;
    for (int bin = 0; bin < BINS; bin++)
        sort->params.lists[bin] =
            sly_reserve_workspace(sort->planner, 3 * params.capacities[bin] * sly_count_type(&program).size);
    /* Listed segments fill over half of a block, except for the last one of each bin. */
    sort->turns = 2 * sort->count / tile + BINS;

    params.common = sort->params;
    void *const index_error = sly_use_index_error(sort->planner);
    SLY_ADD_PROGRAM(sort->planner, &program, sly_divide_up(params.segments, threads), params, offsets->memory,
                    SLY_WORKSPACE, index_error);
}

static void sort_short_segments(const merge_sort *sort)
{
    const sly_computation *const job = sort->planner->job;
    const sly_operand *const offsets = &job->operands[SLY_SEGMENT_OFFSETS];
    const struct {
        kernel_params common;
        sly_key_order order;
        sly_layout offsets;
        sley_index segments;
    } params = {sort->params, sly_order_for_sort(job), sly_layout_of(&offsets->view, 0), sly_length(offsets) - 1};
    sly_program program = program_for(sort, short_files, sly_value_size(job));
    define_offsets(&program, offsets);
    SLY_ADD_PROGRAM(sort->planner, &program, sly_divide_up(params.segments, sort->shape.threads), params,
                    job->operands[SLY_KEYS].memory, job->operands[SLY_VALUES].memory, offsets->memory, SLY_WORKSPACE);
}

static void sort_pieces(const merge_sort *sort)
{
    const bool has_comparison = sly_has_comparison(sort->planner->job);
    const bool fills_blocks = !sort->has_offsets && sort->params.group_log == sly_log2(sort->shape.threads);
    sly_program program = program_for(sort, piece_files, sly_value_size(sort->planner->job));
    SLY_DEFINE(&program, {"IS_ONE_PIECE", has_comparison || (fills_blocks && sly_is_cuda(sort->planner))});
    add_step(sort, &program, blocks_for(sort, sort->turns));
}

static void merge_tiles(merge_sort *sort, sley_index longest)
{
    sly_program split = program_for(sort, split_files, 0);
    sly_program merge = program_for(sort, merge_files, sly_value_size(sort->planner->job));
    sort->params.parts = sly_reserve_workspace(sort->planner, sort->long_tiles * PART_BYTES);
    for (; tile_of(sort) << sort->params.pass < longest; sort->params.pass++) {
        add_step(sort, &split, sly_divide_up(sort->long_tiles, sort->shape.threads - 1));
        add_step(sort, &merge, blocks_for(sort, sort->long_tiles));
    }
}

void sly_plan_merge_sort(sly_planner *planner)
{
    const sly_computation *const job = planner->job;
    const sly_operand *const keys = &job->operands[SLY_KEYS];
    const bool has_comparison = sly_has_comparison(job);
    merge_sort sort = {planner,
                       SLY_TUNING_FOR(tunings, keys->view.type.size),
                       {.keys = sly_start_of(keys), sly_start_of(&job->operands[SLY_VALUES])},
                       sly_length(keys),
                       .has_offsets = sly_has_offsets(job)};
    const int most_threads = sly_program_of(planner, NULL, sort.count).threads;
    sort.shape.threads = (int)sly_min(sort.shape.threads, INT64_C(1) << sly_log2(sly_max(most_threads, 2)));
    if (has_comparison)
        memcpy(sort.params.argument, job->comparison.sley_argument_, sizeof sort.params.argument);
    else
        sort.params.flip = sly_order_for_sort(job).flip;

    const sley_index longest = sly_line_length(job);
    if (sort.has_offsets || (has_comparison && longest > tile_of(&sort)))
        sort.params.tally = sly_reserve_zeros(planner, TALLY_BYTES);
    if (sort.has_offsets) {
        bin_segments(&sort);
        sort_short_segments(&sort);
    } else {
        cut_lines(&sort);
    }
    sort_pieces(&sort);
    if (longest > tile_of(&sort))
        merge_tiles(&sort, longest);
}
