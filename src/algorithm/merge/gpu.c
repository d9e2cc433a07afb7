/* Merges and set operations on a GPU. One launch finds where the tiles start, and another takes the tiles. On OpenCL a
 * set operation counts each tile and scans the counts first. */
#include "algorithm/merge/merge.h"
#include "algorithm/program.h"
#include "algorithm/scan/scan.h"

extern const char sly_balanced_path_h[], sly_merge_tile_h[], sly_merge_splits_h[], sly_merge_h[], sly_sets_h[];

/* clang-format off */
#define FILES(...) {SLY_FILE(keys, h), SLY_FILE(compare, h), SLY_FILE(merge_path, h), SLY_FILE(balanced_path, h), \
                    SLY_FILE(merge_tile, h), __VA_ARGS__, {NULL, NULL}}
/* clang-format on */
static const sly_source_file split_files[] = FILES(SLY_FILE(merge_splits, h)), key_files[] = FILES(SLY_FILE(merge, h)),
                             pair_files[] = FILES(SLY_FILE(elements, h), SLY_FILE(merge, h)),
                             set_files[] = FILES(SLY_FILE(counts, h), SLY_FILE(block_scan, h), SLY_FILE(look_back, cuh),
                                                 SLY_FILE(sets, h));

enum { ONE_PASS, COUNT, PLACE };

/* By the bytes of a key, or of a value if that is larger. */
static const sly_tuning key_tunings[] = {{4, 256, 19, 6, 0}, {8, 256, 15, 4, 0}},
                        pair_tunings[] = {{4, 256, 15, 6, 0}, {8, 256, 11, 5, 0}, {16, 256, 7, 4, 0}},
                        set_tunings[] = {{4, 256, 27, 5, 0}, {8, 256, 15, 4, 0}};
enum { OPENCL_ITEMS = 7 };

typedef struct inputs {
    sley_index a, b, a_count, b_count, tiles, splits;
} inputs;

static sly_program program_for(const sly_planner *planner, const sly_source_file *files)
{
    const sly_operand *const operands = planner->job->operands;
    const sley_type type = operands[SLY_MERGED].view.type;
    const sley_index given = sly_length(&operands[SLY_A_KEYS]) + sly_length(&operands[SLY_B_KEYS]);
    sly_program program = sly_program_of(planner, files, sly_max(given, sly_length(&operands[SLY_MERGED])));
    sly_define_keys(&program, type);
    SLY_DEFINE(&program, {"KEY_IS_SIGNED", sly_scalar_family((sley_scalar)type.scalar) == SLY_SIGNED});
    return program;
}

/* Adds the launch that finds the splits, if there are several tiles. */
static inputs split_inputs(sly_planner *planner, sley_index pitch)
{
    const sly_operand *const a = &planner->job->operands[SLY_A_KEYS], *const b = &planner->job->operands[SLY_B_KEYS];
    struct {
        inputs inputs;
        sley_index pitch;
    } params = {{sly_byte_of_first(a), sly_byte_of_first(b), sly_length(a), .b_count = sly_length(b)}, pitch};
    const sley_index tiles = params.inputs.tiles = sly_divide_up(sly_length(a) + sly_length(b), pitch);
    if (tiles == 1)
        return params.inputs;
    sly_program program = program_for(planner, split_files);
    SLY_DEFINE(&program, {"ITEMS", 1}, {"IS_BALANCED", planner->job->mode != 0});
    (void)sly_reserve_counts(planner, &program, 2 * (tiles + 1), &params.inputs.splits);
    void *const index_error = sly_use_index_error(planner);
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(tiles + 1, program.threads), params, a->memory, b->memory,
                    SLY_WORKSPACE, index_error);
    return params.inputs;
}

static void plan_merge(sly_planner *planner)
{
    const sly_operand *const operands = planner->job->operands, *const values = &operands[SLY_MERGED_VALUES];
    const sley_index key_size = operands[SLY_MERGED].view.type.size;
    struct {
        inputs inputs;
        sly_layout to, values[3];
    } params = {.to = sly_layout_of(&operands[SLY_MERGED].view, 0)};
    sly_program program = program_for(planner, values->memory ? pair_files : key_files);
    SLY_DEFINE(&program, {"IS_FLAT", sly_is_flat(&params.to, key_size)});
    sley_index tile;
    if (values->memory) {
        const sley_index held =
            sly_define_elements_of(&program, (const sly_operand *[]){values, values + 1, values + 2}, 3);
        const sley_index size = sly_max(key_size, held);
        for (int k = 0; k < 3; k++)
            params.values[k] = sly_layout_of(&values[k].view, 0);
        tile = sly_tune(&program, planner, SLY_TUNING_FOR(pair_tunings, size), OPENCL_ITEMS, key_size + held);
    } else {
        tile = sly_tune(&program, planner, SLY_TUNING_FOR(key_tunings, key_size), OPENCL_ITEMS, key_size);
    }
    params.inputs = split_inputs(planner, tile);
    void *const index_error = sly_use_index_error(planner);
    SLY_ADD_PROGRAM(planner, &program, params.inputs.tiles, params, operands[SLY_MERGED].memory,
                    operands[SLY_A_KEYS].memory, operands[SLY_B_KEYS].memory, values[0].memory, values[1].memory,
                    values[2].memory, SLY_WORKSPACE, index_error);
}

typedef struct set_params {
    inputs inputs;
    sly_layout to;
    sley_index keeps, room, kept_count, workspace, step;
} set_params;

static void add_set_step(sly_planner *planner, sly_program *program, set_params *params, int step)
{
    const sly_operand *const operands = planner->job->operands;
    void *const index_error = sly_use_index_error(planner);
    params->step = step;
    SLY_ADD_PROGRAM(planner, program, params->inputs.tiles, *params, operands[SLY_MERGED].memory,
                    operands[SLY_SET_COUNT].memory, operands[SLY_A_KEYS].memory, operands[SLY_B_KEYS].memory,
                    SLY_WORKSPACE, index_error);
}

static void plan_set_operation(sly_planner *planner)
{
    const sly_operand *const operands = planner->job->operands, *const to = &operands[SLY_MERGED];
    const sley_index size = to->view.type.size;
    set_params params = {.to = sly_layout_of(&to->view, 0),
                         .keeps = planner->job->mode,
                         .room = sly_length(to),
                         .kept_count = sly_byte_of_first(&operands[SLY_SET_COUNT])};
    sly_program program = program_for(planner, set_files);
    SLY_DEFINE(&program, {"IS_FLAT", sly_is_flat(&params.to, size)});
    const sley_index tile = sly_tune(&program, planner, SLY_TUNING_FOR(set_tunings, size), OPENCL_ITEMS, size);
    params.inputs = split_inputs(planner, tile - 1); /* which leaves room for a match */

    if (params.inputs.tiles == 1 || sly_is_cuda(planner)) {
        if (params.inputs.tiles > 1)
            params.workspace = sly_reserve_tile_status(planner, params.inputs.tiles, sly_count_type(&program).size);
        add_set_step(planner, &program, &params, ONE_PASS);
        return;
    }
    const sly_operand counts = sly_reserve_counts(planner, &program, params.inputs.tiles, &params.workspace);
    add_set_step(planner, &program, &params, COUNT);
    sly_plan_scan_counts(planner, &counts);
    add_set_step(planner, &program, &params, PLACE);
}

void sly_plan_merge(sly_planner *planner)
{
    if (planner->job->mode)
        plan_set_operation(planner);
    else
        plan_merge(planner);
}
