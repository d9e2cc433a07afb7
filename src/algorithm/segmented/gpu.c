/* Segmented scans and reductions on a GPU: one pass on CUDA, and on OpenCL the tiles' totals, a scan of those, and then
 * the tiles. Offsets first become a bit for each element, so that no tile's work depends on the segments' lengths. */
#include "algorithm/program.h"
#include "algorithm/segmented/segmented.h"

extern const char sly_stretches_h[], sly_scan_stretches_h[], sly_segmented_tile_h[], sly_scan_segments_h[],
    sly_reduce_runs_h[], sly_mark_heads_h[];

/* clang-format off */
#define FILES(...) {SLY_FILE(keys, h), SLY_FILE(operators, h), SLY_FILE(stretches, h), SLY_FILE(block_scan, h), \
                    __VA_ARGS__, {NULL, NULL}}
#define TILE_FILES(entry) FILES(SLY_FILE(look_back, cuh), SLY_FILE(compare, h), SLY_FILE(segmented_tile, h), entry)
/* clang-format on */
static const sly_source_file scan_files[] = TILE_FILES(SLY_FILE(scan_segments, h)),
                             run_files[] = TILE_FILES(SLY_FILE(reduce_runs, h)),
                             total_files[] = FILES(SLY_FILE(scan_stretches, h)),
                             mark_files[] = {SLY_FILE(mark_heads, h), {NULL, NULL}};

enum { ONE_PASS, TOTAL, FINISH };

/* By the bytes of shared memory that an element takes. A block has 48 KiB. */
static const sly_tuning tunings[] = {{4, 256, 31, 4, 9},  {6, 256, 31, 4, 9},  {8, 256, 23, 4, 9},  {10, 256, 19, 4, 9},
                                     {12, 256, 15, 4, 9}, {14, 256, 13, 4, 9}, {16, 256, 11, 4, 9}, {20, 256, 9, 4, 9},
                                     {52, 128, 7, 1, 9},  {138, 64, 3, 1, 9}};
enum { MOST_OPENCL_ITEMS = 15, OPENCL_STAGED_BYTES = 16 << 10 };

typedef struct kernel_params {
    sly_layout to, from, keys, first_keys;
    sley_index count, row, marks, run_count, workspace;
    int32_t step, is_exclusive;
} kernel_params;

static bool counts_keys(const sly_computation *job)
{
    return job->operands[SLY_RUN_COUNT].memory && !job->operands[SLY_REDUCED].memory;
}

static sly_program program_for(const sly_planner *planner, const sly_computation *job, const sly_source_file *files)
{
    const sly_operand *const to = &job->operands[SLY_RESULTS];
    sly_program program =
        sly_program_of(planner, files, sly_max(sly_length(to), sly_length(&job->operands[SLY_FIRST_KEYS])));
    const bool reads_terms = files != total_files && !counts_keys(job);
    (void)sly_define_operator(&program, job, to->view.type,
                              reads_terms ? job->operands[SLY_REDUCED].view.type : to->view.type);
    return program;
}

/* Returns the elements in a tile. */
static sley_index shape(sly_program *program, const sly_planner *planner, const sly_computation *job,
                        const kernel_params *params)
{
    const sly_operand *const operands = job->operands;
    const bool reduces = operands[SLY_RUN_COUNT].memory, counts = counts_keys(job);
    const sley_index size = operands[SLY_RESULTS].view.type.size, from_size = operands[SLY_REDUCED].view.type.size;
    const sley_index key_size = job->form == SLY_BY_KEYS ? operands[SLY_RUN_KEYS].view.type.size : 0;
    SLY_DEFINE(program, {"COUNTS", counts},
               {"IS_FLAT", sly_is_flat(&params->to, size) && (counts || sly_is_flat(&params->from, from_size))});
    if (job->form == SLY_BY_KEYS) {
        sly_define_keys(program, operands[SLY_RUN_KEYS].view.type);
        SLY_DEFINE(program, {"KEYS_ARE_FLAT", sly_is_flat(&params->keys, key_size) &&
                                                  (!reduces || sly_is_flat(&params->first_keys, key_size))});
    }
    const sley_index staged = key_size + (counts ? 0 : size) + (reduces ? (sley_index)sizeof(uint16_t) : 0);
    sly_tuning tuning = SLY_TUNING_FOR(tunings, staged);
    if (program->own)
        tuning.blocks = 1;
    const sley_index items = sly_min(sly_max(OPENCL_STAGED_BYTES / (program->threads * staged), 1), MOST_OPENCL_ITEMS);
    return sly_tune(program, planner, tuning, (items - 1) | 1, key_size + from_size);
}

/* Returns the offset in the workspace of what mark_heads.h leaves, for tiles that have this many elements in all. */
static sley_index mark_heads(sly_planner *planner, const sly_computation *job, sley_index room)
{
    const sly_operand *const offsets = &job->operands[SLY_OFFSETS];
    const struct {
        sly_layout offsets;
        sley_index offset_size, segments, count, marks;
    } params = {
        sly_layout_of(&offsets->view, 0), offsets->view.type.size, sly_length(offsets) - 1,
        sly_length(&job->operands[SLY_RESULTS]),
        sly_reserve_zeros(planner, 2 * (sley_index)sizeof(int64_t) + (room / 32 + 2) * (sley_index)sizeof(uint32_t))};
    sly_program program = sly_program_of(planner, mark_files, params.segments);
    void *const index_error = sly_use_index_error(planner);
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.segments, program.threads), params, offsets->memory,
                    SLY_WORKSPACE, index_error);
    return params.marks;
}

static void add_step(sly_planner *planner, sly_program *program, kernel_params *params, sley_index tiles, int step)
{
    const sly_operand *const operands = planner->job->operands;
    const void *const memories[] = {operands[SLY_RESULTS].memory,    operands[SLY_REDUCED].memory,
                                    operands[SLY_RUN_KEYS].memory,   SLY_WORKSPACE,
                                    operands[SLY_FIRST_KEYS].memory, operands[SLY_RUN_COUNT].memory};
    params->step = step;
    sly_add_program(planner, program, tiles, params, sizeof *params, program->files == run_files ? 6 : 4, memories);
}

/* No less than the size of a sley_stretch. */
static sley_index stretch_size(const sly_program *program, sley_type term)
{
    const sley_index alignment = sly_max(sly_count_type(program).size, term.alignment);
    return alignment + sly_round_up(term.size, alignment);
}

static void plan(sly_planner *planner, const sly_computation *job, const sly_source_file *files)
{
    const sly_operand *const operands = job->operands;
    kernel_params params = {sly_layout_of(&operands[SLY_RESULTS].view, 0),
                            sly_layout_of(&operands[SLY_REDUCED].view, 0),
                            sly_layout_of(&operands[SLY_RUN_KEYS].view, 0),
                            sly_layout_of(&operands[SLY_FIRST_KEYS].view, 0),
                            sly_length(&operands[job->form == SLY_BY_KEYS ? SLY_RUN_KEYS : SLY_RESULTS]),
                            job->form == SLY_ALONG_AXIS ? sly_axis_length(job) : 0,
                            .run_count = sly_byte_of_first(&operands[SLY_RUN_COUNT]),
                            .is_exclusive = job->axes};
    sly_program program = program_for(planner, job, files);
    const sley_index tile = shape(&program, planner, job, &params), tiles = sly_divide_up(params.count, tile);
    const sley_index total_size = stretch_size(&program, operands[SLY_RESULTS].view.type);
    if (job->form == SLY_BY_SEGMENTS)
        params.marks = mark_heads(planner, job, tiles * tile);
    if (tiles > 1 && !sly_is_cuda(planner)) {
        sly_program of_totals = program_for(planner, job, total_files);
        params.workspace = sly_reserve_workspace(planner, tiles * total_size);
        const sley_index totals[] = {tiles, params.workspace};
        add_step(planner, &program, &params, tiles, TOTAL);
        sly_add_program(planner, &of_totals, 1, totals, sizeof totals, 1, (const void *[]){SLY_WORKSPACE});
        add_step(planner, &program, &params, tiles, FINISH);
    } else if (tiles > 0) {
        params.workspace = tiles > 1 ? sly_reserve_tile_status(planner, tiles, total_size) : 0;
        add_step(planner, &program, &params, tiles, ONE_PASS);
    }
}

void sly_plan_segmented_scan(sly_planner *planner)
{
    if (planner->job->form != SLY_ALONG_AXIS) {
        plan(planner, planner->job, scan_files);
    } else if (sly_axis_pitch(planner->job) == 1) {
        const sly_computation rows = sly_along_rows(planner->job);
        plan(planner, &rows, scan_files);
    } else {
        sly_plan_column_scan(planner);
    }
}

void sly_plan_run_reduction(sly_planner *planner)
{
    plan(planner, planner->job, run_files);
}
