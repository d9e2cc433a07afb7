/* The body of a pass through stencils. Each index has a strip of a few columns, and goes down it a row at a time. Every
 * version of every field has a window of its latest rows, which the device's compiler keeps in registers. In each
 * iteration the windows slide, the loads and the parts each add a row, and the strip's own elements are stored.
 *
 * A window's newest row is as far ahead of the row that is stored as its margin below. */
#include "base/util.h"
#include "compile/transform/fusing.h"
#include "compile/transform/windows.h"

typedef struct writer {
    sly_fusing *base;
    const sly_fused_pass *pass;
    sly_object *arrays[SLY_MOST_WINDOWS];
    sly_object *top, *left; /* of the strip, in the pass's region */
    sly_object *row;        /* that is stored next, from the strip's top */
    bool calls_math;
} writer;

/* An element of a window. Its row is counted from the one that is stored, and its column from the strip's first. */
typedef struct cell {
    int plane, row, column;
} cell;

static int columns_of(const writer *state, const sly_window *window)
{
    return window->margins.cells[SLY_ACROSS][SLY_BEFORE] + state->pass->width +
           window->margins.cells[SLY_ACROSS][SLY_AFTER];
}

static int newest_row(const sly_window *window)
{
    return window->margins.cells[SLY_DOWN][SLY_AFTER];
}

/* Each cell of a row, from `first` on. */
static cell first_cell(const sly_window *window, int row)
{
    return (cell){0, row, -window->margins.cells[SLY_ACROSS][SLY_BEFORE]};
}

static cell next_cell(const writer *state, const sly_window *window, cell at)
{
    if (at.column + 1 < state->pass->width + window->margins.cells[SLY_ACROSS][SLY_AFTER])
        return (cell){at.plane, at.row, at.column + 1};
    return (cell){at.plane + 1, at.row, -window->margins.cells[SLY_ACROSS][SLY_BEFORE]};
}

static sly_expr *in_window(const writer *state, int number, cell at)
{
    const sly_window *const window = &state->pass->windows[number];
    const int row = at.plane * window->rows + at.row - newest_row(window) + window->rows - 1;
    const int position = row * columns_of(state, window) + window->margins.cells[SLY_ACROSS][SLY_BEFORE] + at.column;
    return sly_subscript(state->base->arena, sly_fused_use(state->base, state->arrays[number]),
                         sly_long(state->base->arena, state->base->where, position));
}

static sly_expr *plus(const writer *state, sly_expr *value, int constant)
{
    const sly_fusing *const base = state->base;
    return sly_fused_apply(base, sly_converted(base->arena, value, sly_basic(SLY_C_INT64)), SLY_OP_ADD,
                           sly_long(base->arena, base->where, constant));
}

static sly_expr *row_in_region(const writer *state, int row)
{
    const sly_fusing *const base = state->base;
    return plus(state,
                sly_fused_apply(base, sly_fused_use(base, state->top), SLY_OP_ADD, sly_fused_use(base, state->row)),
                row);
}

static sly_expr *column_in_region(const writer *state, int column)
{
    return plus(state, sly_fused_use(state->base, state->left), column);
}

/* The views that are loaded and stored start at the region's corner. */
static sly_expr *in_view(const writer *state, int parameter, cell at)
{
    const sly_fusing *const base = state->base;
    sly_expr *const view = sly_fused_parameter(base, parameter);
    sly_expr *const indices[] = {sly_long(base->arena, base->where, at.plane), row_in_region(state, at.row),
                                 column_in_region(state, at.column)};
    return sly_fused_element(base, view, indices + 3 - view->type->length);
}

static void clear_row(const writer *state, int number, int row)
{
    const sly_window *const window = &state->pass->windows[number];
    for (cell at = first_cell(window, row); at.plane < window->planes; at = next_cell(state, window, at))
        sly_fused_assign(state->base, in_window(state, number, at), sly_fused_int(state->base, 0));
}

static void slide(const writer *state, int number)
{
    const sly_window *const window = &state->pass->windows[number];
    for (int row = newest_row(window) - window->rows + 1; row < newest_row(window); row++)
        for (cell at = first_cell(window, row); at.plane < window->planes; at = next_cell(state, window, at))
            sly_fused_assign(state->base, in_window(state, number, at),
                             in_window(state, number, (cell){at.plane, row + 1, at.column}));
}

/* The element, with a hint to fetch the one that is some rows below. That is never read, and needn't exist. */
static sly_expr *prefetching(const writer *state, int parameter, cell at)
{
    static const sly_builtin builtin = {SLY_BUILTIN_PURE, "sley_prefetching", "", NULL};
    sly_expr *const element = in_view(state, parameter, at);
    if (state->pass->prefetch == 0 || at.column != 0)
        return element;
    at.row += state->pass->prefetch;
    return sly_builtin_call(state->base->arena, state->base->where, &builtin,
                            sly_unqualified(state->base->arena, element->type), 2,
                            (sly_expr *[]){element, in_view(state, parameter, at)});
}

static void load_row(const writer *state, int number)
{
    const sly_window *const window = &state->pass->windows[number];
    for (cell at = first_cell(window, newest_row(window)); at.plane < window->planes; at = next_cell(state, window, at))
        sly_fused_assign(state->base, in_window(state, number, at), prefetching(state, window->source, at));
}

static void store_row(const writer *state, int number)
{
    const sly_window *const window = &state->pass->windows[number];
    for (cell at = {0}; at.plane < window->planes; at.plane++)
        for (at.column = 0; at.column < state->pass->width; at.column++)
            sly_fused_assign(state->base, in_view(state, window->destination, at), in_window(state, number, at));
}

/* The device's compiler can move nothing through the shift, and so finds a subscript's distance from it a constant. */
static sly_expr *declare_index(const writer *state, int corner, sly_expr *offset)
{
    const sly_fusing *const base = state->base;
    sly_expr *const index = sly_fused_apply(base, sly_fused_parameter(base, corner), SLY_OP_ADD, offset);
    sly_expr *const zero = sly_converted(base->arena, sly_fused_parameter(base, SLY_PASS_ZERO), index->type);
    return sly_fused_use(
        base, sly_fused_declare(base, "index", index->type, sly_fused_apply(base, index, SLY_OP_SHIFT_LEFT, zero)));
}

static void call_part(const writer *state, int n, cell at)
{
    const sly_fusing *const base = state->base;
    const sly_fused_part *const part = &base->form->parts[n];
    sly_function *const body = base->parts[n]->body;
    sly_expr **const arguments = SLY_NEW_ARRAY(base->arena, sly_expr *, body->parameters.count);
    arguments[0] = declare_index(state, SLY_REGION_ROW, row_in_region(state, at.row));
    arguments[1] = declare_index(state, SLY_REGION_COLUMN, column_in_region(state, at.column));
    int count = 2;
    for (int k = 0; k < part->kernel->parameter_count; k++)
        arguments[count++] = sly_fused_parameter(base, part->arguments[k]);
    for (uint64_t left = part->windowed; left; left &= left - 1, count += SLY_WINDOW_ARGUMENTS) {
        const int number = (uint8_t)part->windows[__builtin_ctzll(left)];
        const sly_window *const window = &state->pass->windows[number];
        arguments[count + SLY_WINDOW_START] = sly_address_of(base->arena, base->where, in_window(state, number, at));
        arguments[count + SLY_WINDOW_ROW] = arguments[0];
        arguments[count + SLY_WINDOW_COLUMN] = arguments[1];
        arguments[count + SLY_WINDOW_PITCH] = sly_fused_int(base, columns_of(state, window));
        arguments[count + SLY_WINDOW_PLANE] = sly_fused_int(base, window->rows * columns_of(state, window));
    }
    for (int k = 0; k < count; k++)
        arguments[k] = sly_converted(base->arena, arguments[k], ((const sly_object *)body->parameters.items[k])->type);
    sly_fused_evaluate(base, sly_call_of(base->arena, base->where, body, arguments));
}

/* As in a chain, a real that a part leaves is rounded as if by a store. Where the compiler contracts nothing, it could
 * only work out a math function of a constant in its own way. */
static void round_row(const writer *state, int number)
{
    const sly_window *const window = &state->pass->windows[number];
    for (cell at = first_cell(window, newest_row(window)); at.plane < window->planes; at = next_cell(state, window, at))
        sly_fused_assign(
            state->base, in_window(state, number, at),
            sly_fused_opaque(state->base, in_window(state, number, at), SLY_PASS_ZERO, !state->calls_math));
}

static void run_part(const writer *state, int n)
{
    const sly_fused_pass *const pass = state->pass;
    const sly_margins *const margins = &pass->margins[n];
    for (int k = 0; k < pass->window_count; k++) {
        const sly_window *const window = &pass->windows[k];
        if (window->writer != n || window->previous == SLY_NO_WINDOW)
            continue;
        for (cell at = first_cell(window, newest_row(window)); at.plane < window->planes;
             at = next_cell(state, window, at))
            sly_fused_assign(state->base, in_window(state, k, at), in_window(state, window->previous, at));
    }
    for (int column = -margins->cells[SLY_ACROSS][SLY_BEFORE];
         column < pass->width + margins->cells[SLY_ACROSS][SLY_AFTER]; column++)
        call_part(state, n, (cell){0, margins->cells[SLY_DOWN][SLY_AFTER], column});
    for (int k = 0; k < pass->window_count; k++)
        if (pass->windows[k].writer == n && sly_is_floating(state->arrays[k]->type->base))
            round_row(state, k);
}

/* Statements go into `inner` until leave gives them. */
static sly_stmts *enter(const writer *state, sly_stmts *inner)
{
    sly_stmts *const outer = state->base->out;
    *inner = (sly_stmts){0};
    state->base->out = inner;
    return outer;
}

static sly_stmt *leave(const writer *state, sly_stmts *outer)
{
    sly_stmt *const first = state->base->out->first;
    state->base->out = outer;
    return first;
}

static sly_stmt *add_test(const writer *state, sly_stmt_kind kind, sly_operation operation, sly_expr *limit)
{
    const sly_fusing *const base = state->base;
    return sly_add_statement(base->arena, base->out, base->where, kind,
                             sly_fused_apply(base, sly_fused_use(base, state->row), operation, limit));
}

/* The iterations before the first store in which something with these margins has a row to add. */
static int lead_of(const sly_margins *margins)
{
    return margins->cells[SLY_DOWN][SLY_BEFORE] + margins->cells[SLY_DOWN][SLY_AFTER];
}

/* A stage is a load, by its window's number, or else a part. */
static void add_row(const writer *state, bool is_load, int number)
{
    if (is_load)
        load_row(state, number);
    else
        run_part(state, number);
}

/* No part runs on rows that aren't there yet. A row that is cleared instead needn't outlast the iteration. */
static void add_row_when_due(const writer *state, bool is_load, int number)
{
    const sly_fused_pass *const pass = state->pass;
    const int lead = lead_of(is_load ? &pass->windows[number].margins : &pass->margins[number]);
    sly_stmts inner;
    sly_stmt *const test = add_test(state, SLY_STMT_IF, SLY_OP_GREATER_OR_EQUAL, sly_fused_int(state->base, -lead));
    sly_stmts *const outer = enter(state, &inner);
    if (lead > 0)
        add_row(state, is_load, number);
    test->body = leave(state, outer);
    (void)enter(state, &inner);
    for (int k = 0; k < pass->window_count; k++)
        if (is_load ? k == number : pass->windows[k].writer == number)
            clear_row(state, k, newest_row(&pass->windows[k]));
    test->other = leave(state, outer);
}

static void write_iteration(const writer *state, bool stores)
{
    const sly_fusing *const base = state->base;
    const sly_fused_pass *const pass = state->pass;
    void (*const add)(const writer *, bool, int) = stores ? add_row : add_row_when_due;
    for (int k = 0; k < pass->window_count; k++)
        slide(state, k);
    for (int k = 0; k < pass->window_count; k++)
        if (pass->windows[k].source != SLY_NO_PARAMETER)
            add(state, true, k);
    for (int n = 0; n < base->form->part_count; n++)
        add(state, false, n);
    for (int k = 0; stores && k < pass->window_count; k++)
        if (pass->windows[k].destination != SLY_NO_PARAMETER)
            store_row(state, k);
    sly_expr *const row = sly_fused_use(base, state->row);
    sly_fused_assign(base, row, sly_fused_apply(base, row, SLY_OP_ADD, sly_fused_int(base, 1)));
}

static void write_loop(const writer *state, sly_expr *end, int iterations, bool stores)
{
    sly_stmts inner;
    sly_stmt *const loop = add_test(state, SLY_STMT_LOOP, SLY_OP_LESS, end);
    sly_stmts *const outer = enter(state, &inner);
    for (int k = 0; k < iterations; k++)
        write_iteration(state, stores);
    loop->body = leave(state, outer);
    loop->stays_rolled = true;
}

static void declare_window(writer *state, int number)
{
    const sly_fusing *const base = state->base;
    const sly_window *const window = &state->pass->windows[number];
    const sly_ctype *const type =
        sly_derive(base->arena, base->where, SLY_C_ARRAY, sly_type_of_scalar((sley_scalar)window->scalar),
                   (sley_index)window->planes * window->rows * columns_of(state, window));
    state->arrays[number] = sly_new_object(base->arena, base->where, "window", type);
    sly_add_statement(base->arena, base->out, base->where, SLY_STMT_DECLARE, NULL)->object = state->arrays[number];
    for (int k = 0; k < window->rows; k++)
        clear_row(state, number, newest_row(window) - k);
}

static bool has_one_result(const sly_builtin *function)
{
    static const char *const names[] = {"sqrt", "fabs", "floor", "ceil", "trunc"};
    for (size_t k = 0; k < SLY_LENGTH(names); k++)
        if (strcmp(function->name, names[k]) == 0)
            return true;
    return false;
}

static void note_math(void *context, sly_expr *expr)
{
    *(bool *)context |= sly_is_builtin(expr, SLY_BUILTIN_PURE) && !has_one_result(expr->builtin);
}

static void prepare_parts(writer *state)
{
    for (int n = 0; n < state->base->form->part_count; n++) {
        const sly_module *const module = state->base->parts[n];
        sly_pass_windows(module, state->base->form->parts[n].windowed);
        for (int k = 0; k < module->functions.count; k++)
            sly_visit_statements(&(sly_visitor){note_math, NULL, &state->calls_math},
                                 ((const sly_function *)module->functions.items[k])->body);
    }
}

void sly_write_pass(sly_fusing *base)
{
    const sly_ctype *const type = sly_basic(SLY_C_INT);
    writer state = {base, .pass = &base->form->pass};
    int lead = 0;
    prepare_parts(&state);
    for (int k = 0; k < state.pass->window_count; k++) {
        declare_window(&state, k);
        lead = (int)sly_max(lead, lead_of(&state.pass->windows[k].margins));
    }
    sly_expr *const height = sly_fused_parameter(base, SLY_STRIP_ROWS);
    state.top =
        sly_fused_declare(base, "top", type,
                          sly_fused_apply(base, sly_converted(base->arena, sly_fused_index(base, SLY_DOWN), type),
                                          SLY_OP_MULTIPLY, height));
    state.left = sly_fused_declare(base, "left", sly_basic(SLY_C_INT64),
                                   sly_fused_apply(base, sly_fused_index(base, SLY_ACROSS), SLY_OP_MULTIPLY,
                                                   sly_long(base->arena, base->where, state.pass->width)));
    state.row = sly_fused_declare(base, "row", type, sly_fused_int(base, -lead));
    sly_expr *const rest = sly_fused_apply(base, sly_fused_parameter(base, SLY_REGION_ROWS), SLY_OP_SUBTRACT,
                                           sly_fused_use(base, state.top));
    sly_object *const rows = sly_fused_declare(
        base, "rows", type,
        sly_choice(base->arena, base->where, sly_fused_apply(base, rest, SLY_OP_LESS, height), rest, height));
    write_loop(&state, sly_fused_int(base, 0), 1, false);
    write_loop(&state, sly_fused_use(base, rows), state.pass->unroll, true);
}
