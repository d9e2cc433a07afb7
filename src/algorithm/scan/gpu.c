/* Scans on a GPU: one pass on CUDA, and on OpenCL the tiles' totals, a scan of those, and then the tiles. */
#include "algorithm/program.h"
#include "algorithm/scan/scan.h"
#include "base/util.h"

extern const char sly_scan_h[];

static const sly_source_file files[] = {
    SLY_FILE(keys, h),        SLY_FILE(operators, h), SLY_FILE(producer, h), SLY_FILE(block_scan, h),
    SLY_FILE(look_back, cuh), SLY_FILE(scan, h),      {NULL, NULL}};

enum { PACK_BYTES = 16, MOST_PER_THREAD = 32 };

/* Tiles are as large as a multiprocessor's registers allow, to hide the wait for the look-back. */
enum { BYTES_PER_THREAD = 128, CUDA_THREADS = 384, CUDA_BLOCKS = 3 };

typedef struct kernel_params {
    sly_layout to, from;
    sley_index count, workspace;
    sley_index is_exclusive;
} kernel_params;

static void scan(sly_planner *planner, const sly_computation *job);

/* Returns their offset in the workspace. */
static sley_index scan_totals(sly_planner *planner, const sly_computation *job, sley_index tile)
{
    const sley_type type = job->operands[SLY_RESULTS].view.type;
    const sley_index tiles = sly_divide_up(sly_length(&job->operands[SLY_RESULTS]), tile);
    const sley_index offset = sly_reserve_workspace(planner, tiles * type.size);
    sly_computation totals = *job;
    totals.axes = 0;
    totals.producer = NULL;
    totals.operands[SLY_RESULTS] = totals.operands[SLY_REDUCED] = sly_flat_operand(SLY_WORKSPACE, offset, type, tiles);
    sly_plan_total_spans(planner, job, &totals.operands[SLY_RESULTS], &job->operands[SLY_REDUCED], tile);
    scan(planner, &totals);
    return offset;
}

static void scan(sly_planner *planner, const sly_computation *job)
{
    const sly_operand *const to = &job->operands[SLY_RESULTS], *const from = &job->operands[SLY_REDUCED];
    const sley_index to_size = to->view.type.size, from_size = from->view.type.size;
    SLY_ASSUME(to_size > 0);
    kernel_params params = {sly_layout_of(&to->view, 0), sly_layout_of(&from->view, 0), sly_length(to), 0, job->axes};
    sly_program program = sly_program_of(planner, files, params.count);
    (void)sly_define_operator(&program, job, to->view.type, from->view.type);

    /* On OpenCL a thread has as many elements as in a reduction's rows, whose totals must be those of these tiles. */
    const sley_index packed = INT64_C(1) << sly_log2(sly_max(PACK_BYTES / sly_max(to_size, from_size), 1));
    const bool has_packs = sly_has_packs(&params.to, &params.to.map, NULL, to_size, packed) &&
                           sly_has_packs(&params.from, &params.from.map, NULL, from_size, packed);
    const sley_index width = has_packs ? packed : 1;
    const sley_index most = has_packs ? MOST_PER_THREAD : MOST_PER_THREAD / 2;
    sley_index per_thread = from_size > PACK_BYTES ? 4 : 16;
    if (sly_is_cuda(planner))
        per_thread = sly_min(sly_max(BYTES_PER_THREAD / to_size, 1), most);
    if (sly_is_cuda(planner) && !program.own)
        program.threads = CUDA_THREADS;
    SLY_DEFINE(&program, {"WIDTH", width}, {"LOADS", per_thread / width}, {"HAS_PACKS", has_packs},
               {"BLOCKS", program.own ? 1 : CUDA_BLOCKS},
               {"IS_FLAT", sly_is_flat(&params.to, to_size) && sly_is_flat(&params.from, from_size)});

    const sley_index tile = program.threads * per_thread, tiles = sly_divide_up(params.count, tile);
    if (job->producer) {
        program.producer = sly_form_of_producer(job->producer->launch, true);
        if (tiles > 1 && !sly_is_cuda(planner) && !sly_is_worth_repeating(job->producer->launch))
            planner->status = sly_fail(SLEY_ERROR_UNSUPPORTED, "a scan on OpenCL would run them twice");
    }
    if (tiles > 1)
        params.workspace =
            sly_is_cuda(planner) ? sly_reserve_tile_status(planner, tiles, to_size) : scan_totals(planner, job, tile);
    SLY_ADD_PROGRAM(planner, &program, tiles, params, to->memory, from->memory, SLY_WORKSPACE);
}

void sly_plan_scan(sly_planner *planner)
{
    scan(planner, planner->job);
}

void sly_plan_scan_counts(sly_planner *planner, const sly_operand *counts)
{
    scan(planner, &(sly_computation){.operands = {*counts, *counts}, .mode = SLEY_SUM, .axes = 1});
}
