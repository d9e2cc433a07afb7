/* Gathers, scatters and searches on a GPU. */
#include "algorithm/index/index.h"
#include "algorithm/keys.h"
#include "algorithm/program.h"
#include "base/util.h"

extern const char sly_gather_h[], sly_scatter_h[], sly_search_h[];

static const sly_source_file gather_files[] = {SLY_FILE(elements, h), SLY_FILE(gather, h), {NULL, NULL}};
static const sly_source_file scatter_files[] = {SLY_FILE(elements, h), SLY_FILE(scatter, h), {NULL, NULL}};
static const sly_source_file search_files[] = {SLY_FILE(keys, h), SLY_FILE(search, h), {NULL, NULL}};

/* The start of each kernel's plan. */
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
static sley_index start_move(sly_program *program, const sly_gpu_work *work, const sly_source_file *files,
                             const sides *plan)
{
    const sly_operand *const to = &work->job->operands[SLY_TARGET], *const from = &work->job->operands[SLY_ORIGIN];
    *program = sly_program_of(work, files, sly_max(plan->count, plan->limit));
    const bool fit_registers = sly_define_elements(program, to, from) == to->view.type.size && !program->fields;
    const sley_index items = fit_registers ? 4 : 1;
    SLY_DEFINE(program, {"ITEMS", items});
    return program->threads * items;
}

sley_status sly_gather_on_gpu(sly_gpu_work *work)
{
    const sly_operand *const operands = work->job->operands;
    const sides plan = sides_of(operands, SLY_ORIGIN, SLY_POSITIONS);
    sly_program program;
    const sley_index tile = start_move(&program, work, gather_files, &plan);
    void *index_error;
    const sley_status status = sly_lend_index_error(work, &index_error);
    if (status != SLEY_OK)
        return status;
    return SLY_RUN(work, &program, sly_divide_up(plan.count, tile), plan, operands[SLY_TARGET].memory,
                   operands[SLY_ORIGIN].memory, operands[SLY_POSITIONS].memory, index_error);
}

/* The table holds numbers of 32 bits, so a longer scatter goes in portions, one after another. */
sley_status sly_scatter_on_gpu(sly_gpu_work *work)
{
    enum { PORTION = 1 << 30 };
    const sly_operand *const operands = work->job->operands;
    struct {
        sides common;
        sley_index first, table, slots, moves;
    } plan = {.common = sides_of(operands, SLY_TARGET, SLY_POSITIONS)};
    const sley_index count = plan.common.count;
    sly_program program;
    const sley_index tile = start_move(&program, work, scatter_files, &plan.common);
    plan.slots = sly_max(sly_min(plan.common.limit, 2 * sly_min(count, PORTION)), 1);
    void *index_error;
    sley_status status = sly_lend_index_error(work, &index_error);
    for (const sley_index scratch_kept = work->scratch_used; status == SLEY_OK && plan.first < count;
         plan.first += PORTION) {
        work->scratch_used = scratch_kept;
        plan.common.count = sly_min(count - plan.first, PORTION);
        status = sly_claim_zeros(work, plan.slots * (sley_index)sizeof(uint32_t), &plan.table);
        for (plan.moves = 0; status == SLEY_OK && plan.moves <= 1; plan.moves++)
            status = SLY_RUN(work, &program, sly_divide_up(plan.moves ? plan.slots : plan.common.count, tile), plan,
                             operands[SLY_TARGET].memory, operands[SLY_ORIGIN].memory, operands[SLY_POSITIONS].memory,
                             work->job->scratch, index_error);
    }
    return status;
}

sley_status sly_search_on_gpu(sly_gpu_work *work)
{
    const sly_operand *const operands = work->job->operands;
    const sley_type type = operands[SLY_WANTED].view.type;
    const struct {
        sides common;
        sly_key_order order;
    } plan = {sides_of(operands, SLY_ORIGIN, SLY_TARGET), sly_key_order_of(type, false, false)};
    sly_program program = sly_program_of(work, search_files, sly_max(plan.common.count, plan.common.limit));
    sly_define_keys(&program, type);
    SLY_DEFINE(&program, {"IS_FLAT", sly_is_flat(&plan.common.from, type.size)});
    return SLY_RUN(work, &program, sly_divide_up(plan.common.count, program.threads), plan, operands[SLY_TARGET].memory,
                   operands[SLY_ORIGIN].memory, operands[SLY_WANTED].memory);
}
