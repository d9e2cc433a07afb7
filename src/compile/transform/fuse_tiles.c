/* The body of a stencil chain, or of a field chain's pass: a tile kernel with a phase for each part. A pass has two
 * more, which load and store its fields. A thread has one column of the tile and its halo, and a few rows. In a tile
 * that lies wholly inside the launch those run with no test between them, so that the thread keeps in registers what
 * its next row would read again. */
#include "base/util.h"
#include "compile/transform/direct_uses.h"
#include "compile/transform/fusing.h"

enum { DOWN, ACROSS, AXES };

typedef struct tiler {
    sly_fusing *base;
    const sly_fused_tiling *tiling;
    sly_object *fields[SLY_MOST_FUSED_VARIABLES];
    sly_object *corner[AXES];       /* the launch's indices at the start of the fields */
    sly_object *first_row, *column; /* the thread's, in the fields */
} tiler;

static sly_expr *number(const tiler *state, sley_index value)
{
    return sly_long(state->base->arena, state->base->where, value);
}

static sly_expr *apply(const tiler *state, sly_expr *left, sly_operation operation, sly_expr *right)
{
    return sly_binary(state->base->arena, state->base->where, operation, left, right);
}

static sly_expr *use_of(const tiler *state, sly_object *object)
{
    return sly_fused_use(state->base, object);
}

static sly_object *declare_long(const tiler *state, const char *name, sly_expr *value)
{
    return sly_fused_declare(state->base, name, sly_basic(SLY_C_INT64), value);
}

static sly_expr *thread_along(const tiler *state, int axis)
{
    const sly_fusing *const base = state->base;
    sly_expr *const operand = sly_integer(base->arena, base->where, sly_basic(SLY_C_INT), (uint64_t)axis + 1);
    return sly_converted(base->arena,
                         sly_builtin_call(base->arena, base->where, sly_builtin_of(SLY_BUILTIN_THREAD),
                                          sly_basic(SLY_C_INT), 1, &operand),
                         sly_basic(SLY_C_INT64));
}

static sly_expr *is_between(const tiler *state, sly_expr *begin, sly_object *value, sly_expr *end)
{
    return apply(state, apply(state, begin, SLY_OP_LESS_OR_EQUAL, use_of(state, value)), SLY_OP_AND,
                 apply(state, use_of(state, value), SLY_OP_LESS, end));
}

static sly_expr *launch_begin(const tiler *state, int axis)
{
    return sly_fused_parameter(state->base, axis);
}

/* Statements go into `inner` until leave puts them in their place. */
static sly_stmts *enter(const tiler *state, sly_stmts *inner)
{
    sly_stmts *const outer = state->base->out;
    *inner = (sly_stmts){0};
    state->base->out = inner;
    return outer;
}

static sly_stmt *leave(const tiler *state, sly_stmts *outer)
{
    sly_stmt *const first = state->base->out->first;
    state->base->out = outer;
    return first;
}

static sly_stmt *add(const tiler *state, sly_stmt_kind kind, sly_expr *value)
{
    return sly_add_statement(state->base->arena, state->base->out, state->base->where, kind, value);
}

/* A row of the fields, and the launch's indices there. */
typedef struct cell {
    sly_object *position, *indices[AXES];
} cell;

static cell find_cell(const tiler *state, sly_expr *rows_down)
{
    sly_object *const row =
        declare_long(state, "row", apply(state, use_of(state, state->first_row), SLY_OP_ADD, rows_down));
    sly_expr *const start =
        apply(state, use_of(state, row), SLY_OP_MULTIPLY, number(state, state->tiling->size[ACROSS]));
    cell found;
    found.position = declare_long(state, "position", apply(state, start, SLY_OP_ADD, use_of(state, state->column)));
    found.indices[DOWN] =
        declare_long(state, "y", apply(state, use_of(state, state->corner[DOWN]), SLY_OP_ADD, use_of(state, row)));
    found.indices[ACROSS] = declare_long(
        state, "x", apply(state, use_of(state, state->corner[ACROSS]), SLY_OP_ADD, use_of(state, state->column)));
    return found;
}

static sly_expr *element_of_field(const tiler *state, int field, const cell *at)
{
    return sly_subscript(state->base->arena, use_of(state, state->fields[field]), use_of(state, at->position));
}

static void call_part(const tiler *state, int n, const cell *at)
{
    const sly_fusing *const base = state->base;
    const sly_fused_part *const part = &base->form->parts[n];
    sly_function *const body = base->parts[n]->body;
    sly_expr *arguments[AXES + 2 * SLEY_MAX_PARAMETERS_] = {use_of(state, at->indices[DOWN]),
                                                            use_of(state, at->indices[ACROSS])};
    int count = AXES + part->kernel->parameter_count;
    for (int k = 0; k < part->kernel->parameter_count; k++) {
        arguments[AXES + k] = sly_fused_parameter(base, part->arguments[k]);
        if (!(part->tiled >> k & 1))
            continue;
        const sly_object *const pointer = body->parameters.items[count];
        arguments[count++] = sly_converted(
            base->arena, sly_address_of(base->arena, base->where, element_of_field(state, part->fields[k], at)),
            pointer->type);
    }
    sly_fused_evaluate(base, sly_call_of(base->arena, base->where, body, arguments));
}

static sly_expr *size_of_view(const tiler *state, int parameter, int axis)
{
    const sly_fusing *const base = state->base;
    sly_expr *const operands[] = {sly_fused_parameter(base, parameter), number(state, axis)};
    return sly_builtin_call(base->arena, base->where, sly_builtin_of(SLY_BUILTIN_SIZE), operands[1]->type, 2, operands);
}

static sly_expr *is_in_view(const tiler *state, int parameter, const cell *at, int axis)
{
    return is_between(state, number(state, 0), at->indices[axis], size_of_view(state, parameter, axis));
}

static sly_expr *element_of_view(const tiler *state, int parameter, const cell *at)
{
    return sly_fused_element(state->base, sly_fused_parameter(state->base, parameter),
                             (sly_expr *[]){use_of(state, at->indices[DOWN]), use_of(state, at->indices[ACROSS])});
}

/* Outside the launch a field has what its array has, which no step writes. */
static void load_borders(const tiler *state, int n, const cell *at)
{
    const sly_fused_part *const part = &state->base->form->parts[n];
    sly_stmts inner;
    for (int k = 0; k < part->kernel->parameter_count; k++) {
        if (!(part->overwritten >> k & 1))
            continue;
        const int view = (uint8_t)part->arguments[k];
        sly_stmt *const test =
            add(state, SLY_STMT_IF,
                apply(state, is_in_view(state, view, at, DOWN), SLY_OP_AND, is_in_view(state, view, at, ACROSS)));
        sly_stmts *const outer = enter(state, &inner);
        sly_fused_assign(state->base, element_of_field(state, part->fields[k], at), element_of_view(state, view, at));
        test->body = leave(state, outer);
    }
}

/* What is done at each cell that lies in a box of indices. */
typedef struct task {
    enum { RUN_PART, LOAD_FIELD, STORE_FIELD } kind;
    int number; /* of the part or the field */
    sly_object *begin[AXES], *end[AXES];
} task;

static void write_cell(const tiler *state, const task *work, const cell *at)
{
    if (work->kind == RUN_PART) {
        call_part(state, work->number, at);
        return;
    }
    const int source = (uint8_t)state->base->form->variables[work->number].parameter;
    sly_expr *const in_tile = element_of_field(state, work->number, at);
    if (work->kind == LOAD_FIELD)
        sly_fused_assign(state->base, in_tile, element_of_view(state, source, at));
    else
        sly_fused_assign(state->base, element_of_view(state, source + 1, at), in_tile);
}

static void write_edge_cell(const tiler *state, const task *work, const cell *at)
{
    sly_expr *is_inside[AXES];
    sly_stmts inner;
    for (int axis = 0; axis < AXES; axis++)
        is_inside[axis] =
            is_between(state, use_of(state, work->begin[axis]), at->indices[axis], use_of(state, work->end[axis]));
    sly_stmt *const test = add(state, SLY_STMT_IF, apply(state, is_inside[DOWN], SLY_OP_AND, is_inside[ACROSS]));
    sly_stmts *outer = enter(state, &inner);
    write_cell(state, work, at);
    test->body = leave(state, outer);
    if (state->base->form->kind == SLY_FUSED_TILES) {
        outer = enter(state, &inner);
        load_borders(state, work->number, at);
        test->other = leave(state, outer);
    }
}

/* A pass has nothing to do past the box.
 */
static sly_expr *count_edge_rows(const tiler *state, const task *work, sley_index rows)
{
    if (state->base->form->kind != SLY_FUSED_PASS)
        return number(state, rows);
    sly_expr *const first =
        apply(state, use_of(state, state->corner[DOWN]), SLY_OP_ADD, use_of(state, state->first_row));
    sly_object *const left =
        declare_long(state, "left", apply(state, use_of(state, work->end[DOWN]), SLY_OP_SUBTRACT, first));
    return sly_choice(state->base->arena, state->base->where,
                      apply(state, use_of(state, left), SLY_OP_LESS, number(state, rows)), use_of(state, left),
                      number(state, rows));
}

static void write_edge_rows(const tiler *state, const task *work, sley_index rows)
{
    sly_stmts inner;
    sly_object *const down = declare_long(state, "down", number(state, 0));
    sly_stmt *const loop =
        add(state, SLY_STMT_LOOP, apply(state, use_of(state, down), SLY_OP_LESS, count_edge_rows(state, work, rows)));
    sly_stmts *outer = enter(state, &inner);
    const cell at = find_cell(state, use_of(state, down));
    write_edge_cell(state, work, &at);
    loop->body = leave(state, outer);
    outer = enter(state, &inner);
    sly_fused_assign(state->base, use_of(state, down), apply(state, use_of(state, down), SLY_OP_ADD, number(state, 1)));
    loop->other = leave(state, outer);
}

static sly_expr *covers_tile(const tiler *state, const task *work, int axis)
{
    return is_between(
        state, use_of(state, work->begin[axis]), state->corner[axis],
        apply(state, use_of(state, work->end[axis]), SLY_OP_SUBTRACT, number(state, state->tiling->size[axis] - 1)));
}

static void write_rows(const tiler *state, const task *work, sley_index rows)
{
    sly_stmts inner;
    sly_stmt *const test = add(
        state, SLY_STMT_IF, apply(state, covers_tile(state, work, DOWN), SLY_OP_AND, covers_tile(state, work, ACROSS)));
    sly_stmts *outer = enter(state, &inner);
    for (sley_index down = 0; down < rows; down++) {
        const cell at = find_cell(state, number(state, down));
        write_cell(state, work, &at);
    }
    test->body = leave(state, outer);
    outer = enter(state, &inner);
    write_edge_rows(state, work, rows);
    test->other = leave(state, outer);
}

/* The part's box is given by four parameters from `box` on. */
static task task_of_part(const tiler *state, int n, int box)
{
    task work = {RUN_PART, .number = n};
    for (int axis = 0; axis < AXES; axis++) {
        work.begin[axis] = declare_long(state, "begin", sly_fused_parameter(state->base, box + axis));
        work.end[axis] = declare_long(state, "end", sly_fused_parameter(state->base, box + AXES + axis));
    }
    return work;
}

/* If the rows don't divide evenly, the last threads take some again, and store the same values. The last part's do. */
static void write_phase(tiler *state, int n)
{
    const sly_fusing *const base = state->base;
    const sly_fused_tiling *const tiling = state->tiling;
    const int32_t(*const margins)[2] = base->form->parts[n].margins;
    const sley_index top = tiling->halo[DOWN] - margins[DOWN][0], left = tiling->halo[ACROSS] - margins[ACROSS][0];
    const sley_index height = tiling->size[DOWN] - 2 * top, rows = sly_divide_up(height, base->whole->kernel->tile[1]);
    sly_stmts inner;
    sly_object *const even =
        declare_long(state, "even", apply(state, thread_along(state, DOWN), SLY_OP_MULTIPLY, number(state, rows)));
    sly_expr *const first = sly_choice(base->arena, base->where,
                                       apply(state, use_of(state, even), SLY_OP_LESS, number(state, height - rows)),
                                       use_of(state, even), number(state, height - rows));
    state->first_row = declare_long(state, "first_row", apply(state, first, SLY_OP_ADD, number(state, top)));
    state->column = declare_long(state, "column", thread_along(state, ACROSS));
    sly_stmt *const test =
        add(state, SLY_STMT_IF,
            is_between(state, number(state, left), state->column, number(state, tiling->size[ACROSS] - left)));
    sly_stmts *const outer = enter(state, &inner);
    const task work = task_of_part(state, n, 0);
    write_rows(state, &work, rows);
    test->body = leave(state, outer);
}

/* In a pass no cell may be taken twice. So the rows that don't divide evenly go to the first threads, one each. */
static void write_task(tiler *state, const task *work, const int32_t margins[AXES][2])
{
    const sly_fused_tiling *const tiling = state->tiling;
    const sley_index top = tiling->halo[DOWN] - margins[DOWN][0], groups = state->base->form->row_groups;
    const sley_index height = tiling->size[DOWN] - tiling->halo[DOWN] + margins[DOWN][1] - top, rows = height / groups;
    sly_stmts inner, last;
    state->column = declare_long(state, "column", thread_along(state, ACROSS));
    sly_stmt *const test =
        add(state, SLY_STMT_IF,
            is_between(state, number(state, tiling->halo[ACROSS] - margins[ACROSS][0]), state->column,
                       number(state, tiling->size[ACROSS] - tiling->halo[ACROSS] + margins[ACROSS][1])));
    sly_stmts *const outer = enter(state, &inner);
    sly_expr *const start = apply(state, thread_along(state, DOWN), SLY_OP_MULTIPLY, number(state, rows));
    state->first_row = declare_long(state, "first_row", apply(state, start, SLY_OP_ADD, number(state, top)));
    write_rows(state, work, rows);
    if (height % groups > 0) {
        sly_stmt *const has_more = add(
            state, SLY_STMT_IF, apply(state, thread_along(state, DOWN), SLY_OP_LESS, number(state, height % groups)));
        sly_stmts *const around = enter(state, &last);
        state->first_row = declare_long(state, "last_row", thread_along(state, DOWN));
        const cell at = find_cell(state, number(state, top + rows * groups));
        write_edge_cell(state, work, &at);
        has_more->body = leave(state, around);
    }
    test->body = leave(state, outer);
}

static void write_transfers(tiler *state, bool loads)
{
    const sly_fused_form *const form = state->base->form;
    const int32_t down = loads ? form->tiling.halo[DOWN] : 0, across = loads ? form->tiling.halo[ACROSS] : 0;
    const int32_t margins[AXES][2] = {{down, down}, {across, across}};
    sly_stmts inner;
    sly_stmt *const phase = add(state, SLY_STMT_PHASE, NULL);
    sly_stmts *const outer = enter(state, &inner);
    for (int k = 0; k < form->variable_count; k++) {
        if (!form->variables[k].is_loaded)
            continue;
        task work = {loads ? LOAD_FIELD : STORE_FIELD, .number = k};
        for (int axis = 0; axis < AXES; axis++) {
            work.begin[axis] = declare_long(state, "begin", number(state, 0));
            work.end[axis] = declare_long(state, "end", size_of_view(state, form->variables[k].parameter, axis));
        }
        write_task(state, &work, margins);
    }
    phase->body = leave(state, outer);
}

static void declare_fields(tiler *state)
{
    const sly_fusing *const base = state->base;
    for (int k = 0; k < base->form->variable_count; k++) {
        const sly_ctype *const type = sly_derive(base->arena, base->where, SLY_C_ARRAY,
                                                 sly_type_of_scalar((sley_scalar)base->form->variables[k].scalar),
                                                 (sley_index)state->tiling->size[DOWN] * state->tiling->size[ACROSS]);
        state->fields[k] = sly_new_object(base->arena, base->where, "field", type);
        state->fields[k]->space = SLY_IN_SHARED;
        sly_add_item(base->arena, &base->whole->body->parameters, state->fields[k]);
    }
    base->whole->shared_count = base->form->variable_count;
}

static void locate_tile(tiler *state)
{
    const sly_fused_tiling *const tiling = state->tiling;
    for (int axis = 0; axis < AXES; axis++) {
        sly_expr *const start = apply(state, sly_fused_index(state->base, axis), SLY_OP_MULTIPLY,
                                      number(state, tiling->size[axis] - 2 * tiling->halo[axis]));
        state->corner[axis] = declare_long(state, "corner",
                                           apply(state, apply(state, launch_begin(state, axis), SLY_OP_ADD, start),
                                                 SLY_OP_SUBTRACT, number(state, tiling->halo[axis])));
    }
}

void sly_write_tiles(sly_fusing *base)
{
    tiler state = {base, .tiling = &base->form->tiling};
    sly_stmts inner;
    declare_fields(&state);
    locate_tile(&state);
    const bool is_pass = base->form->kind == SLY_FUSED_PASS;
    if (is_pass)
        write_transfers(&state, true);
    for (int n = 0; n < base->form->part_count; n++) {
        const sly_fused_part *const part = &base->form->parts[n];
        for (int k = 0; k < part->kernel->parameter_count; k++)
            if (part->tiled >> k & 1)
                sly_pass_tile_for_view(base->parts[n], k, state.tiling->size[ACROSS]);
        sly_stmt *const phase = add(&state, SLY_STMT_PHASE, NULL);
        sly_stmts *const outer = enter(&state, &inner);
        if (is_pass) {
            const task work = task_of_part(&state, n, (int)part->box);
            write_task(&state, &work, part->margins);
        } else {
            write_phase(&state, n);
        }
        phase->body = leave(&state, outer);
    }
    if (is_pass)
        write_transfers(&state, false);
}
