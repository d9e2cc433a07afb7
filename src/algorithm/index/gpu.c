/* Gathers, scatters and searches on a GPU. */
#include "algorithm/index/index.h"
#include "algorithm/keys.h"
#include "algorithm/program.h"
#include "base/util.h"

extern const char sly_gather_h[], sly_scatter_h[], sly_search_h[];

static const sly_source_file gather_files[] = {SLY_FILE(elements, h), SLY_FILE(gather, h), {NULL, NULL}};
static const sly_source_file scatter_files[] = {SLY_FILE(elements, h), SLY_FILE(scatter, h), {NULL, NULL}};
static const sly_source_file search_files[] = {SLY_FILE(keys, h), SLY_FILE(search, h), {NULL, NULL}};

/* The start of each kernel's struct of parameters. */
typedef struct sides {
    sly_layout to, from, third;
    sley_index count, limit, position_size;
} sides;

static sides sides_of(const sly_operand *operands, int indexed, int positions)
{
    return (sides){sly_layout_of(&operands[SLY_TARGET].view, 0),
                   sly_layout_of(&operands[SLY_ORIGIN].view, 0),
                   sly_layout_of(&operands[SLY_POSITIONS].view, 0),
                   sly_length(&operands[SLY_POSITIONS]),
                   sly_length(&operands[indexed]),
                   operands[positions].view.type.size};
}

/* Returns the number of positions that a block takes. */
static sley_index start_move(sly_program *program, const sly_planner *planner, const sly_source_file *files,
                             const sides *params)
{
    const sly_operand *const to = &planner->job->operands[SLY_TARGET], *const from =
                                                                           &planner->job->operands[SLY_ORIGIN];
    *program = sly_program_of(planner, files, sly_max(params->count, params->limit));
    const bool fit_registers = sly_define_elements(program, to, from) == to->view.type.size && !program->fields;
    const sley_index items = fit_registers ? 4 : 1;
    SLY_DEFINE(program, {"ITEMS", items});
    return program->threads * items;
}

void sly_plan_gather(sly_planner *planner)
{
    const sly_operand *const operands = planner->job->operands;
    const sides params = sides_of(operands, SLY_ORIGIN, SLY_POSITIONS);
    sly_program program;
    const sley_index tile = start_move(&program, planner, gather_files, &params);
    void *const index_error = sly_use_index_error(planner);
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.count, tile), params, operands[SLY_TARGET].memory,
                    operands[SLY_ORIGIN].memory, operands[SLY_POSITIONS].memory, index_error);
}

/* The table holds numbers of 32 bits, so a longer scatter goes in portions, one after another. */
void sly_plan_scatter(sly_planner *planner)
{
    enum { PORTION = 1 << 30 };
    const sly_operand *const operands = planner->job->operands;
    struct {
        sides common;
        sley_index first, table, slots, moves;
    } params = {.common = sides_of(operands, SLY_TARGET, SLY_POSITIONS)};
    const sley_index count = params.common.count;
    sly_program program;
    const sley_index tile = start_move(&program, planner, scatter_files, &params.common);
    params.slots = sly_max(sly_min(params.common.limit, 2 * sly_min(count, PORTION)), 1);
    void *const index_error = sly_use_index_error(planner);
    for (const sley_index workspace_kept = planner->workspace_used; params.first < count; params.first += PORTION) {
        planner->workspace_used = workspace_kept;
        params.common.count = sly_min(count - params.first, PORTION);
        params.table = sly_reserve_zeros(planner, params.slots * (sley_index)sizeof(uint32_t));
        for (params.moves = 0; params.moves <= 1; params.moves++) {
            const sley_index items = params.moves ? params.slots : params.common.count;
            SLY_ADD_PROGRAM(planner, &program, sly_divide_up(items, tile), params, operands[SLY_TARGET].memory,
                            operands[SLY_ORIGIN].memory, operands[SLY_POSITIONS].memory, SLY_WORKSPACE, index_error);
        }
    }
}

void sly_plan_search(sly_planner *planner)
{
    const sly_operand *const operands = planner->job->operands;
    const sley_type type = operands[SLY_WANTED].view.type;
    const struct {
        sides common;
        sly_key_order order;
    } params = {sides_of(operands, SLY_ORIGIN, SLY_TARGET), sly_key_order_of(type, false, false)};
    sly_program program = sly_program_of(planner, search_files, sly_max(params.common.count, params.common.limit));
    sly_define_keys(&program, type);
    SLY_DEFINE(&program, {"IS_FLAT", sly_is_flat(&params.common.from, type.size)}, {"IS_UPPER", planner->job->mode});
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.common.count, program.threads), params,
                    operands[SLY_TARGET].memory, operands[SLY_ORIGIN].memory, operands[SLY_WANTED].memory);
}
