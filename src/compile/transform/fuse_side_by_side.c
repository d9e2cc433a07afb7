/* The body of independent launches that share one: it has one index, of which each part has a stretch. */
#include "compile/transform/fusing.h"

/* `start` is the first of the part's stretch. */
static void call_part(const sly_fusing *state, int n, sly_expr *start)
{
    const sly_fused_part *const part = &state->form->parts[n];
    const int rank = part->kernel->rank;
    const sly_ctype *const index = sly_basic(SLY_C_INT64);
    sly_expr *arguments[SLEY_MAX_RANK + SLEY_MAX_PARAMETERS_];
    sly_object *rest = sly_fused_declare(state, "position", index,
                                         sly_fused_apply(state, sly_fused_index(state, 0), SLY_OP_SUBTRACT, start));
    for (int axis = rank - 1; axis >= 0; axis--) {
        const int origin = (int)part->box + 1 + 2 * axis, size = origin + 1;
        sly_expr *offset = sly_fused_use(state, rest);
        if (axis > 0) {
            offset = sly_fused_apply(state, offset, SLY_OP_REMAINDER, sly_fused_parameter(state, size));
            rest = sly_fused_declare(
                state, "row", index,
                sly_fused_apply(state, sly_fused_use(state, rest), SLY_OP_DIVIDE, sly_fused_parameter(state, size)));
        }
        arguments[axis] = sly_fused_apply(state, sly_fused_parameter(state, origin), SLY_OP_ADD, offset);
    }
    for (int k = 0; k < part->kernel->parameter_count; k++)
        arguments[rank + k] = sly_fused_parameter(state, part->arguments[k]);
    sly_fused_evaluate(state, sly_call_of(state->arena, state->where, state->parts[n]->body, arguments));
}

void sly_write_side_by_side(sly_fusing *state)
{
    sly_stmts *const outer = state->out;
    sly_stmt *previous = NULL;
    for (int n = 0; n < state->form->part_count; n++) {
        const sly_fused_part *const part = &state->form->parts[n];
        sly_stmts otherwise = {0}, body = {0};
        sly_stmt *const test = sly_add_statement(
            state->arena, previous ? &otherwise : outer, state->where, SLY_STMT_IF,
            sly_fused_apply(state, sly_fused_index(state, 0), SLY_OP_LESS, sly_fused_parameter(state, (int)part->box)));
        state->out = &body;
        call_part(state, n,
                  previous ? sly_fused_parameter(state, (int)part[-1].box) : sly_long(state->arena, state->where, 0));
        state->out = outer;
        test->body = body.first;
        if (previous)
            previous->other = test;
        previous = test;
    }
}
