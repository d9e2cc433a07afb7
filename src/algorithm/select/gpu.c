/* Selections on a GPU: one pass on CUDA. OpenCL, and a partition, count each tile and scan the counts first. */
#include "algorithm/program.h"
#include "algorithm/scan/scan.h"
#include "algorithm/select/select.h"
#include "base/util.h"

extern const char sly_select_h[];

static const sly_source_file files[] = {
    SLY_FILE(keys, h),   SLY_FILE(counts, h), SLY_FILE(block_scan, h), SLY_FILE(look_back, cuh), SLY_FILE(elements, h),
    SLY_FILE(select, h), {NULL, NULL}};

enum { ONE_PASS, COUNT, MOVE };
enum { MOST_FOR_SMALL_TILES = 1 << 19 }; /* elements, on CUDA */

typedef struct kernel_params {
    sly_layout to, from, keys;
    sly_key_order order;
    uint64_t argument[8];
    sley_index count, selected_count, workspace, step;
} kernel_params;

static void add_step(sly_planner *planner, sly_program *program, kernel_params *params, sley_index tiles, int step)
{
    const sly_operand *const operands = planner->job->operands;
    params->step = step;
    SLY_ADD_PROGRAM(planner, program, tiles, *params, operands[SLY_SELECTED].memory,
                    operands[SLY_SELECTED_COUNT].memory, operands[SLY_CANDIDATES].memory,
                    operands[SLY_SELECTION_KEYS].memory, SLY_WORKSPACE);
}

/* Returns the elements in a tile. */
static sley_index shape(sly_program *program, const sly_planner *planner, const kernel_params *params)
{
    const sly_computation *const job = planner->job;
    const sly_operand *const from = &job->operands[SLY_CANDIDATES], *const keys = &job->operands[SLY_SELECTION_KEYS];
    const sley_index held = sly_define_elements(program, &job->operands[SLY_SELECTED], from);
    const bool keys_are_held = keys->memory == from->memory && sly_same_elements(&keys->view, &from->view) &&
                               sly_same_type(keys->view.type, from->view.type) && !program->fields &&
                               held == from->view.type.size;
    const bool is_small = params->count <= MOST_FOR_SMALL_TILES;
    const sley_index bytes_on_cuda = is_small ? 32 : 128,
                     bytes = sly_is_cuda(planner) ? bytes_on_cuda : 64; /* a thread */
    const sley_index items = sly_min(sly_max(bytes / sly_max(held, keys->view.type.size), 1), bytes / 4);
    if (job->mode == SLY_BY_PREDICATE)
        program->own = job->predicate.sley_test_of_->kernel();
    else
        sly_define_keys(program, keys->view.type);
    SLY_DEFINE(program, {"BY", job->mode}, {"ITEMS", items},
               {"BLOCKS", program->own && keys->view.type.size > 8 ? 1 : 4},
               {"KEYS_ARE_FLAT", sly_is_flat(&params->keys, keys->view.type.size)}, {"KEYS_ARE_HELD", keys_are_held},
               {"KEEPS_REST", job->axes});
    return program->threads * items;
}

void sly_plan_select(sly_planner *planner)
{
    const sly_computation *const job = planner->job;
    const sly_operand *const operands = job->operands;
    kernel_params params = {
        sly_layout_of(&operands[SLY_SELECTED].view, 0), sly_layout_of(&operands[SLY_CANDIDATES].view, 0),
        sly_layout_of(&operands[SLY_SELECTION_KEYS].view, 0), .count = sly_length(&operands[SLY_CANDIDATES]),
        sly_byte_of_first(&operands[SLY_SELECTED_COUNT])};
    if (job->mode == SLY_BY_CHANGE)
        params.order = sly_key_order_of(operands[SLY_SELECTION_KEYS].view.type, false, false);
    memcpy(params.argument, job->predicate.sley_argument_, sizeof params.argument);
    sly_program program = sly_program_of(planner, files, sly_length(&operands[SLY_SELECTED]));
    const sley_index tiles = sly_divide_up(params.count, shape(&program, planner, &params));

    if (tiles == 1 || (sly_is_cuda(planner) && !job->axes)) {
        if (tiles > 1)
            params.workspace = sly_reserve_tile_status(planner, tiles, sly_count_type(&program).size);
        add_step(planner, &program, &params, tiles, ONE_PASS);
        return;
    }
    const sly_operand counts = sly_reserve_counts(planner, &program, tiles + 1, &params.workspace);
    add_step(planner, &program, &params, tiles, COUNT);
    sly_plan_scan_counts(planner, &counts);
    add_step(planner, &program, &params, tiles, MOVE);
}
