/* The body that runs a kernel of two indices over a box with a hole in it. It has one index, which counts the rows
 * above the hole, then those beside it, and then those below. */
#include "compile/transform/fusing.h"

static sly_expr *value_of(const sly_fusing *state, int parameter)
{
    return sly_fused_parameter(state, parameter);
}

static sly_expr *choose(const sly_fusing *state, sly_object *condition, sly_expr *yes, sly_expr *no)
{
    return sly_choice(state->arena, state->where, sly_fused_use(state, condition), yes, no);
}

static sly_object *declare(const sly_fusing *state, const char *name, sly_expr *value)
{
    return sly_fused_declare(state, name, sly_basic(SLY_C_INT), value);
}

static sly_expr *as_index(const sly_fusing *state, int first, sly_expr *offset)
{
    return sly_converted(state->arena, sly_fused_apply(state, value_of(state, first), SLY_OP_ADD, offset),
                         sly_basic(SLY_C_INT64));
}

void sly_write_border(sly_fusing *state)
{
    sly_expr *const zero = sly_fused_int(state, 0), *const columns = value_of(state, SLY_BORDER_COLUMNS);
    sly_expr *const hole_rows = value_of(state, SLY_HOLE_ROWS), *const hole_columns = value_of(state, SLY_HOLE_COLUMNS);
    sly_expr *const number = sly_fused_use(state, declare(state, "number", sly_fused_index(state, 0)));
    sly_expr *const side = sly_fused_apply(state, columns, SLY_OP_SUBTRACT, hole_columns);
    sly_expr *const above = sly_fused_apply(state, value_of(state, SLY_HOLE_ROW), SLY_OP_MULTIPLY, columns);
    sly_expr *const beside = sly_fused_apply(state, hole_rows, SLY_OP_MULTIPLY, side);

    /* Counted from the hole's first row. */
    sly_expr *const rest =
        sly_fused_use(state, declare(state, "rest", sly_fused_apply(state, number, SLY_OP_SUBTRACT, above)));
    sly_object *const is_below =
        declare(state, "is_below", sly_fused_apply(state, rest, SLY_OP_GREATER_OR_EQUAL, beside));
    sly_object *const is_beside = declare(
        state, "is_beside", choose(state, is_below, zero, sly_fused_apply(state, rest, SLY_OP_GREATER_OR_EQUAL, zero)));
    sly_expr *const place = sly_fused_use(
        state, declare(state, "place",
                       choose(state, is_beside, rest,
                              choose(state, is_below, sly_fused_apply(state, rest, SLY_OP_SUBTRACT, beside), number))));
    sly_expr *const length = sly_fused_use(state, declare(state, "length", choose(state, is_beside, side, columns)));
    sly_expr *const first_row = choose(
        state, is_beside, value_of(state, SLY_HOLE_ROW),
        choose(state, is_below, sly_fused_apply(state, value_of(state, SLY_HOLE_ROW), SLY_OP_ADD, hole_rows), zero));
    sly_expr *const column =
        sly_fused_use(state, declare(state, "column", sly_fused_apply(state, place, SLY_OP_REMAINDER, length)));
    sly_object *const is_past = declare(
        state, "is_past",
        choose(state, is_beside,
               sly_fused_apply(state, column, SLY_OP_GREATER_OR_EQUAL, value_of(state, SLY_HOLE_COLUMN)), zero));

    const sly_fused_part *const part = &state->form->parts[0];
    sly_expr *arguments[2 + SLEY_MAX_PARAMETERS_] = {
        as_index(state, SLY_BORDER_ROW,
                 sly_fused_apply(state, first_row, SLY_OP_ADD, sly_fused_apply(state, place, SLY_OP_DIVIDE, length))),
        as_index(state, SLY_BORDER_COLUMN,
                 sly_fused_apply(state, column, SLY_OP_ADD, choose(state, is_past, hole_columns, zero)))};
    for (int k = 0; k < part->kernel->parameter_count; k++)
        arguments[2 + k] = value_of(state, part->arguments[k]);
    sly_fused_evaluate(state, sly_call_of(state->arena, state->where, state->parts[0]->body, arguments));
}
