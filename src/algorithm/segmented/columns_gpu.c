/* Scans on a GPU along an axis that is not the fastest. A thread walks down a column. Where the columns are too few to
 * keep a GPU busy, each is cut into parts: one launch totals those, the totals are scanned in the same way, and another
 * launch scans the parts. */
#include "algorithm/program.h"
#include "algorithm/segmented/segmented.h"

extern const char sly_scan_columns_h[];

static const sly_source_file files[] = {
    SLY_FILE(keys, h), SLY_FILE(operators, h), SLY_FILE(scan_columns, h), {NULL, NULL}};

/* Few threads each keep many loads under way, and come in small blocks, which spread over all the multiprocessors. */
static const struct column_tuning {
    sley_index fewest_columns; /* that are not cut */
    sley_index many_threads, shortest_part;
    int few_block, few_bytes, many_bytes; /* the bytes that a thread loads at once */
} tuning = {8192, 1 << 17, 64, 64, 128, 32};

typedef struct kernel_params {
    sly_layout to, from; /* of the columns' first elements */
    sley_index to_step, from_step, columns, length, span, parts, totals;
    int32_t is_exclusive, only_totals;
} kernel_params;

static void scan(sly_planner *planner, const sly_computation *job);

/* Of the other axes than the last. */
static sly_layout layout_of_columns(const sly_operand *rows)
{
    sley_array first = rows->view;
    first.extent.rank--;
    return sly_layout_of(&first, 0);
}

static void add_launch(sly_planner *planner, const sly_computation *job, const kernel_params *params)
{
    const sly_operand *const to = &job->operands[SLY_RESULTS], *const from = &job->operands[SLY_REDUCED];
    const sley_index threads = params->columns * params->parts,
                     size = sly_max(to->view.type.size, from->view.type.size);
    const bool are_few = sly_is_cuda(planner) && threads < tuning.many_threads && params->span > tuning.many_bytes;
    const sley_index bytes = are_few ? tuning.few_bytes : tuning.many_bytes;
    sly_program program = sly_program_of(planner, files, sly_length(to));
    (void)sly_define_operator(&program, job, to->view.type, from->view.type);
    if (are_few)
        program.threads = tuning.few_block;
    SLY_DEFINE(&program, {"ITEMS", sly_max(bytes / sly_max(size, 4), 1)},
               {"HAS_BLOCKS", params->to.blocking.width_log > 0 || params->from.blocking.width_log > 0});
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(threads, program.threads), *params, to->memory, from->memory,
                    SLY_WORKSPACE);
}

/* They form a matrix with a row for each part, and there is a scan of them in each place. */
static void scan_totals(sly_planner *planner, const sly_computation *job, kernel_params *params)
{
    const sley_type type = job->operands[SLY_RESULTS].view.type;
    params->totals = sly_reserve_workspace(planner, params->parts * params->columns * type.size);
    params->only_totals = true;
    add_launch(planner, job, params);
    params->only_totals = false;

    sly_computation totals = *job;
    sly_operand matrix = sly_flat_operand(SLY_WORKSPACE, params->totals, type, params->columns);
    sly_add_first_axis(&matrix.view, params->parts, params->columns);
    totals.operands[SLY_RESULTS] = totals.operands[SLY_REDUCED] = matrix;
    totals.axes = totals.axis = 0;
    scan(planner, &totals);
}

static void scan(sly_planner *planner, const sly_computation *job)
{
    const sly_computation rows = sly_along_rows(job);
    const sly_operand *const to = &rows.operands[SLY_RESULTS], *const from = &rows.operands[SLY_REDUCED];
    const sley_index length = sly_axis_length(job), columns = sly_length(to) / length;
    kernel_params params = {layout_of_columns(to),
                            layout_of_columns(from),
                            to->view.stride[rows.axis],
                            from->view.stride[rows.axis],
                            columns,
                            length,
                            length,
                            .is_exclusive = job->axes};
    if (columns < tuning.fewest_columns && length > 2 * tuning.shortest_part)
        params.span = sly_max(length / sly_divide_up(tuning.many_threads, columns), tuning.shortest_part);
    params.parts = sly_divide_up(length, params.span);
    if (params.parts > 1)
        scan_totals(planner, job, &params);
    add_launch(planner, job, &params);
}

void sly_plan_column_scan(sly_planner *planner)
{
    scan(planner, planner->job);
}
