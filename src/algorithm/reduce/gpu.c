/* Reductions on a GPU: device/tree.h explains the method. */
#include "algorithm/program.h"
#include "algorithm/reduce/reduce.h"
#include "base/util.h"

extern const char sly_tree_h[], sly_rows_h[], sly_columns_h[], sly_segments_h[];

/* clang-format off */
#define FILES(...) {SLY_FILE(keys, h), SLY_FILE(operators, h), SLY_FILE(producer, h), SLY_FILE(reduce, h), SLY_FILE(tree, h), __VA_ARGS__, {NULL, NULL}}
/* clang-format on */
static const sly_source_file row_files[] = FILES(SLY_FILE(rows, h)), column_files[] = FILES(SLY_FILE(columns, h)),
                             segment_files[] = FILES(SLY_FILE(segments, h));

enum {
    PACK_BYTES = 16,
    HELD_BYTES = 16 << 10,
    MOST_ITERATIONS = 4,
    PARTIALS_PER_THREAD = 4, /* the blocks' partial totals that each thread of the last block combines */
    FEWEST_BLOCKS = 2048,    /* that keep a GPU busy: with fewer, a block takes one iteration */
    WIDEST_STRIP = 32        /* packs */
};

typedef struct kernel_params {
    sly_layout to, from;
    sly_map kept;
    sly_key_order order;
    sley_index rows, count, parts;
    int32_t span_log, iterations, columns_log, is_last;
} kernel_params;

/* One launch's work. */
typedef struct level {
    const sly_computation *job;
    sly_operand source;
    int axes;
    bool is_of_totals;
    sley_index span; /* if it is fixed, else 0 */
} level;

typedef struct shape {
    sley_index width, loads, most_iterations;
} shape;

_Static_assert(2 * PACK_BYTES * PARTIALS_PER_THREAD * SLY_MAX_BLOCK_THREADS <= SLY_ZEROED_STATUS_BYTES,
               "each 32 bits have a flag of as many");

static int log_of_power_above(sley_index count)
{
    return count > 1 ? sly_log2(count - 1) + 1 : 0;
}

static sley_index start(sly_program *program, kernel_params *params, const sly_planner *planner, const level *step,
                        const sly_source_file *files)
{
    const sly_computation *const job = step->job;
    const sley_array *const view = &step->source.view;
    const sley_type given = job->operands[SLY_REDUCED].view.type, result = job->operands[SLY_RESULTS].view.type;
    *params = (kernel_params){.rows = 1, .count = 1, .parts = 1};
    sly_set_layout(&params->from, view, step->axes);
    sly_set_map(&params->kept, view, 0, step->axes);
    for (int axis = 0; axis < step->axes; axis++)
        params->rows *= view->extent.size[axis];
    for (int axis = step->axes; axis < view->extent.rank; axis++)
        params->count *= view->extent.size[axis];
    if (sly_is_arg(job->mode))
        params->order = sly_order_for_position(job);
    *program =
        sly_program_of(planner, files, sly_max(sly_length(&step->source), sly_length(&job->operands[SLY_RESULTS])));
    if (job->producer && !step->is_of_totals) /* a scan runs it again */
        program->producer = sly_form_of_producer(job->producer->launch, step->span == 0);
    SLY_DEFINE(program, {"OF_TOTALS", step->is_of_totals && sly_is_arg(job->mode)});
    return sly_define_operator(program, job, result, sly_is_arg(job->mode) ? given : view->type);
}

static void define_shape(sly_program *program, const kernel_params *params, const level *step, shape tile,
                         bool by_columns)
{
    const sley_index size = step->source.view.type.size;
    const sly_map *const along = by_columns ? &params->kept : &params->from.map;
    const sly_map *const other = by_columns ? &params->from.map : &params->kept;
    const bool is_flat = along->rank == 1 && other->rank == 1 && along->stride[0] == 1 &&
                         params->from.blocking.width_log == 0 && params->from.blocking.stride == size;
    SLY_DEFINE(program, {"WIDTH", tile.width}, {"LOADS", tile.loads}, {"ITERATIONS", tile.most_iterations},
               {"IS_FLAT", is_flat}, {"HAS_PACKS", sly_has_packs(&params->from, along, other, size, tile.width)});
}

/* More iterations make fewer totals, and so fewer launches. */
static int32_t iterations_for(const kernel_params *params, sley_index per_iteration, sley_index along, sley_index most)
{
    const sley_index needed = INT64_C(1) << log_of_power_above(sly_divide_up(along, per_iteration));
    if (needed <= most)
        return (int32_t)needed;
    return (int32_t)(params->rows * params->count / per_iteration / most >= FEWEST_BLOCKS ? most : 1);
}

/* Long tiles keep more loads under way. But a block of a short launch runs its code once, from a cold instruction
 * cache. */
static sley_index loads_for(sley_index count, sley_index size)
{
    if (size > PACK_BYTES || count * size <= 16 * SLY_KIB)
        return 2;
    return size < 4 || count * size <= 128 * SLY_MIB ? 4 : 8;
}

/* The most partial totals that the last block of a launch can combine; 0 if they must go to another launch. */
static sley_index partials_in_last_block(const sly_program *program, const kernel_params *params,
                                         const sly_planner *planner, const level *step, sley_index total_size)
{
    const bool is_single_pass = sly_is_cuda(planner) && params->rows == 1 && !step->span && total_size <= PACK_BYTES;
    return is_single_pass ? program->threads * PARTIALS_PER_THREAD : 0;
}

/* These return the number of blocks. */
static sley_index plan_rows(sly_program *program, kernel_params *params, const sly_planner *planner, const level *step)
{
    const sley_index total_size = start(program, params, planner, step, row_files), size = step->source.view.type.size;
    const sley_index warp = sly_warp_size(planner), packed = INT64_C(1) << sly_log2(sly_max(PACK_BYTES / size, 1));
    shape tile = warp > 1 ? (shape){packed, loads_for(params->rows * params->count, size), MOST_ITERATIONS}
                          : (shape){size > PACK_BYTES ? 4 : 16, 1, MOST_ITERATIONS};
    const sley_index groups = program->threads / warp * tile.loads, per_iteration = groups * warp * tile.width;
    tile.most_iterations = INT64_C(1) << sly_log2(sly_min(tile.most_iterations, HELD_BYTES / (groups * total_size)));
    params->iterations =
        iterations_for(params, per_iteration, step->span ? step->span : params->count, tile.most_iterations);
    const sley_index most_partials = partials_in_last_block(program, params, planner, step, total_size);
    const bool is_single_pass = params->count > params->iterations * per_iteration &&
                                params->count <= most_partials * tile.most_iterations * per_iteration;
    while (is_single_pass && params->count > most_partials * params->iterations * per_iteration)
        params->iterations *= 2;
    const sley_index span = step->span ? step->span
                                       : sly_min(INT64_C(1) << log_of_power_above(sly_max(params->count, tile.width)),
                                                 params->iterations * per_iteration);
    params->span_log = sly_log2(span);
    params->parts = sly_divide_up(params->count, span);
    define_shape(program, params, step, tile, false);
    params->is_last = params->parts == 1 || is_single_pass;
    SLY_DEFINE(program, {"LANES", sly_min(span / tile.width, warp)},
               {"PARTIALS", is_single_pass ? PARTIALS_PER_THREAD : 0});
    return sly_divide_up(params->rows, params->iterations * per_iteration / span) * params->parts;
}

static sley_index plan_columns(sly_program *program, kernel_params *params, const sly_planner *planner,
                               const level *step)
{
    const sley_index total_size = start(program, params, planner, step, column_files),
                     size = step->source.view.type.size;
    const sley_index packed = INT64_C(1) << sly_log2(sly_max(PACK_BYTES / sly_max(size, total_size), 1));
    const bool has_packs = sly_has_packs(&params->from, &params->kept, &params->from.map, size, packed);
    shape tile = {has_packs ? packed : 1, has_packs ? 8 : 16, MOST_ITERATIONS};
    if (total_size > PACK_BYTES)
        tile.loads = 2;
    tile.most_iterations =
        INT64_C(1) << sly_log2(sly_min(MOST_ITERATIONS, HELD_BYTES / (program->threads * tile.width * total_size)));
    sley_index across = sly_min(INT64_C(1) << log_of_power_above(sly_divide_up(params->rows, tile.width)),
                                sly_min(WIDEST_STRIP, program->threads));
    while (across * tile.width < params->rows && program->threads / across / 2 * tile.loads >= params->count &&
           across < program->threads)
        across *= 2; /* short rows leave threads for more of them */
    const sley_index per_iteration = program->threads / across * tile.loads;
    params->iterations = (int32_t)sly_min(INT64_C(1) << log_of_power_above(sly_divide_up(params->count, per_iteration)),
                                          tile.most_iterations);
    params->columns_log = sly_log2(across * tile.width);
    params->span_log = sly_log2(params->iterations * per_iteration);
    params->parts = sly_divide_up(params->count, params->iterations * per_iteration);
    params->is_last = params->parts == 1;
    define_shape(program, params, step, tile, true);
    return sly_divide_up(params->rows, across * tile.width) * params->parts;
}

static bool lies_by_columns(const level *step)
{
    const sley_array *const view = &step->source.view;
    if (step->axes == 0)
        return false;
    const sly_map kept = sly_map_of(view, 0, step->axes), reduced = sly_map_of(view, step->axes, view->extent.rank);
    return kept.size[0] > 1 && (reduced.size[0] == 1 || llabs(kept.stride[0]) < llabs(reduced.stride[0]));
}

static void add_last(sly_planner *planner, sly_program *program, sley_index blocks, kernel_params *params,
                     const level *step)
{
    const sly_operand *const results = &step->job->operands[SLY_RESULTS];
    sly_set_layout(&params->to, &results->view, 0);
    if (params->parts == 1)
        SLY_ADD_PROGRAM(planner, program, blocks, *params, results->memory, step->source.memory);
    else
        SLY_ADD_PROGRAM(planner, program, blocks, *params, results->memory, step->source.memory, SLY_TILE_STATUS);
}

static void reduce_level(sly_planner *planner, const level *step)
{
    const sly_operand *const results = &step->job->operands[SLY_RESULTS];
    const bool by_columns = lies_by_columns(step);
    sly_program program;
    kernel_params params;
    const sley_index blocks =
        by_columns ? plan_columns(&program, &params, planner, step) : plan_rows(&program, &params, planner, step);
    if (params.is_last) {
        add_last(planner, &program, blocks, &params, step);
        return;
    }
    const sley_type type =
        sly_is_arg(step->job->mode) ? (sley_type){16, 8, SLEY_STRUCT, .lanes = 1} : results->view.type;
    params.to.blocking.offset = sly_reserve_workspace(planner, params.rows * params.parts * type.size);
    level next = {step->job, sly_flat_operand(SLY_WORKSPACE, params.to.blocking.offset, type, params.parts), 1, true,
                  0};
    sly_add_first_axis(&next.source.view, params.rows, by_columns ? 1 : params.parts);
    next.source.view.stride[1] = by_columns ? params.rows : 1;
    SLY_ADD_PROGRAM(planner, &program, blocks, params, next.source.memory, step->source.memory);
    reduce_level(planner, &next);
}

void sly_plan_total_spans(sly_planner *planner, const sly_computation *job, const sly_operand *totals,
                          const sly_operand *source, sley_index span)
{
    sly_program program;
    kernel_params params;
    const sley_index blocks = plan_rows(&program, &params, planner, &(level){job, *source, 0, false, span});
    params.to = sly_layout_of(&totals->view, 0);
    SLY_ADD_PROGRAM(planner, &program, blocks, params, totals->memory, source->memory);
}

static void reduce_segments(sly_planner *planner, const level *step)
{
    enum { ELEMENTS_PER_BLOCK = 4096 };
    const sly_operand *const results = &step->job->operands[SLY_RESULTS];
    const sly_operand *const offsets = &step->job->operands[SLY_OFFSETS];
    struct {
        kernel_params common;
        sly_layout offsets;
        sley_index offset_size;
    } params = {.offsets = sly_layout_of(&offsets->view, 0), offsets->view.type.size};
    sly_program program;
    (void)start(&program, &params.common, planner, step, segment_files);
    params.common.to = sly_layout_of(&results->view, 0);
    params.common.rows = sly_length(results);
    params.common.is_last = true;
    params.common.iterations =
        (int32_t)sly_min(ELEMENTS_PER_BLOCK / (params.common.count / params.common.rows + 1) + 1, program.threads);
    SLY_DEFINE(&program, {"WIDTH", 1}, {"HAS_PACKS", false},
               {"IS_FLAT", sly_is_flat(&params.common.from, step->source.view.type.size)});
    void *const index_error = sly_use_index_error(planner);
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.common.rows, params.common.iterations), params,
                    results->memory, step->source.memory, offsets->memory, index_error);
}

void sly_plan_reduce(sly_planner *planner)
{
    const level first = {planner->job, planner->job->operands[SLY_REDUCED], .axes = planner->job->axes};
    if (planner->job->operands[SLY_OFFSETS].memory)
        reduce_segments(planner, &first);
    else
        reduce_level(planner, &first);
}
