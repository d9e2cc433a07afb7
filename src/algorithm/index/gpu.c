/* Gathers, scatters and searches on a GPU. */
#include "algorithm/index/index.h"
#include "algorithm/keys.h"
#include "algorithm/program.h"
#include "base/util.h"

extern const char sly_gather_h[], sly_search_h[];

static const sly_source_file move_files[] = {SLY_FILE(elements, h), SLY_FILE(gather, h), {NULL, NULL}};
static const sly_source_file search_files[] = {SLY_FILE(keys, h), SLY_FILE(search, h), {NULL, NULL}};

/* The start of both kernels' plans. */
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

sley_status sly_move_by_positions_on_gpu(sly_gpu_work *work)
{
    const sly_operand *const operands = work->job->operands;
    const struct {
        sides common;
        sley_index kind;
    } plan = {sides_of(operands, work->job->mode == SLY_STRAY_GATHER ? SLY_ORIGIN : SLY_TARGET, SLY_POSITIONS),
              work->job->mode};
    sly_program program = sly_program_of(work, move_files, sly_max(plan.common.count, plan.common.limit));
    const sley_index items = sly_define_elements(&program, &operands[SLY_TARGET], &operands[SLY_ORIGIN]) ==
                                         operands[SLY_TARGET].view.type.size &&
                                     !program.fields
                                 ? 4
                                 : 1;
    SLY_DEFINE(&program, {"ITEMS", items});
    void *stray;
    const sley_status status = sly_lend_stray(work, &stray);
    if (status != SLEY_OK)
        return status;
    return SLY_RUN(work, &program, sly_divide_up(plan.common.count, program.threads * items), plan,
                   operands[SLY_TARGET].memory, operands[SLY_ORIGIN].memory, operands[SLY_POSITIONS].memory, stray);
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
