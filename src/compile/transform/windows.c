#include "compile/transform/windows.h"

#include "compile/tree/build.h"

/* A function's parameter that is a view. */
typedef struct view_parameter {
    const sly_object *object;
    uint64_t sources;   /* the kernel's parameters that reach it */
    int other_mentions; /* than a window can serve */
    bool has_other_source;
    sly_object *window[SLY_WINDOW_ARGUMENTS]; /* once it has one */
} view_parameter;

typedef struct search {
    sly_arena *arena;
    sly_list views; /* view_parameter; each one's object is numbered from 1 */
} search;

static view_parameter *view_of(const search *state, const sly_object *object)
{
    view_parameter *const found =
        object->number > 0 && object->number <= state->views.count ? state->views.items[object->number - 1] : NULL;
    return found && found->object == object ? found : NULL;
}

static view_parameter *view_named(const search *state, const sly_expr *expr)
{
    while (expr->kind == SLY_EXPR_CONVERT && expr->type->kind == SLY_C_VIEW)
        expr = expr->operands[0];
    return expr->kind == SLY_EXPR_OBJECT ? view_of(state, expr->object) : NULL;
}

static view_parameter *view_indexed(const search *state, const sly_expr *expr)
{
    if (expr->kind != SLY_EXPR_ELEMENT || expr->is_array_start)
        return NULL;
    const sly_expr *view = expr->operands[0];
    while (sly_is_builtin(view, SLY_BUILTIN_ROW))
        view = view->operands[0];
    return view->kind == SLY_EXPR_OBJECT ? view_of(state, view->object) : NULL;
}

static void note_call(const search *state, const sly_expr *call)
{
    for (int k = 0; k < call->count; k++) {
        view_parameter *const taker = view_of(state, call->function->parameters.items[k]);
        view_parameter *const given = view_named(state, call->operands[k]);
        if (taker && given) {
            taker->sources |= given->sources;
            taker->has_other_source |= given->has_other_source;
            given->other_mentions--;
        } else if (taker) {
            taker->has_other_source = true;
        }
    }
}

static void note_mention(void *context, sly_expr *expr)
{
    const search *const state = context;
    view_parameter *served = view_indexed(state, expr);
    if (expr->kind == SLY_EXPR_OBJECT && view_of(state, expr->object))
        view_of(state, expr->object)->other_mentions++;
    else if (expr->kind == SLY_EXPR_CALL)
        note_call(state, expr);
    else if (sly_is_builtin(expr, SLY_BUILTIN_SIZE))
        served = view_named(state, expr->operands[0]);
    if (served)
        served->other_mentions--;
}

static bool suits_window(const sly_ctype *type)
{
    return type->kind == SLY_C_VIEW && (type->length == 2 || type->length == 3) && sly_is_arithmetic(type->base) &&
           !(type->base->qualifiers & SLY_VOLATILE);
}

static search find_views(const sly_module *module)
{
    search state = {module->arena, {0}};
    for (int n = 0; n < module->functions.count; n++) {
        const sly_function *const function = module->functions.items[n];
        for (int k = 0; k < function->parameters.count; k++) {
            sly_object *const parameter = function->parameters.items[k];
            if (!suits_window(parameter->type))
                continue;
            view_parameter *const added = SLY_NEW(state.arena, view_parameter);
            added->object = parameter;
            added->sources = function == module->body ? (uint64_t)1 << (k - module->kernel->rank) : 0;
            sly_add_item(state.arena, &state.views, added);
            parameter->number = state.views.count;
        }
    }
    for (int n = module->functions.count - 1; n >= 0; n--) /* callers come first */
        sly_visit_statements(&(sly_visitor){note_mention, NULL, &state},
                             ((const sly_function *)module->functions.items[n])->body);
    return state;
}

uint64_t sly_find_windowed_views(const sly_module *module, uint64_t *tied)
{
    const search state = find_views(module);
    uint64_t views = 0, unserved = 0;
    for (int n = 0; n < state.views.count; n++) {
        const view_parameter *const view = state.views.items[n];
        views |= view->sources;
        unserved |= view->other_mentions != 0 || view->has_other_source ? view->sources : 0;
        for (uint64_t left = view->sources; left; left &= left - 1)
            tied[__builtin_ctzll(left)] |= view->sources;
    }
    return views & ~unserved;
}

static sly_expr *window_part(const search *state, const view_parameter *view, int part, const sly_token *where)
{
    return sly_use_of(state->arena, where, view->window[part]);
}

/* It is taken in the subscript's own type, in which the device's compiler can see that it is a constant. */
static sly_expr *distance_to(const search *state, sly_expr *subscript, sly_expr *origin)
{
    const bool is_widened = subscript->kind == SLY_EXPR_CONVERT && sly_is_integer(subscript->operands[0]->type) &&
                            subscript->operands[0]->type->size <= 4;
    const sly_ctype *const type = sly_basic(is_widened ? SLY_C_INT : SLY_C_INT64);
    sly_expr *const distance =
        sly_binary(state->arena, subscript->where, SLY_OP_SUBTRACT,
                   sly_converted(state->arena, is_widened ? subscript->operands[0] : subscript, type),
                   sly_converted(state->arena, origin, type));
    return sly_converted(state->arena, distance, sly_basic(SLY_C_INT64));
}

static sly_expr *add_multiple(const search *state, sly_expr *sum, sly_expr *count, sly_expr *size)
{
    return sly_binary(state->arena, sum->where, SLY_OP_ADD, sum,
                      sly_binary(state->arena, sum->where, SLY_OP_MULTIPLY, count, size));
}

static void index_window(const search *state, sly_expr *element, const view_parameter *view)
{
    sly_arena *const arena = state->arena;
    const sly_token *const where = element->where;
    const sly_expr *const column = element->operands[0], *const row = column->operands[0],
                          *const plane = row->operands[0];
    sly_expr *offset = distance_to(state, column->operands[1], window_part(state, view, SLY_WINDOW_COLUMN, where));
    offset = add_multiple(state, offset,
                          distance_to(state, row->operands[1], window_part(state, view, SLY_WINDOW_ROW, where)),
                          window_part(state, view, SLY_WINDOW_PITCH, where));
    if (sly_is_builtin(plane, SLY_BUILTIN_ROW))
        offset = add_multiple(state, offset, sly_converted(arena, plane->operands[1], sly_basic(SLY_C_INT64)),
                              window_part(state, view, SLY_WINDOW_PLANE, where));
    *element = *sly_dereference(
        arena, where, sly_binary(arena, where, SLY_OP_ADD, window_part(state, view, SLY_WINDOW_START, where), offset));
}

static void pass_on_windows(const search *state, sly_expr *call)
{
    const sly_list *const parameters = &call->function->parameters;
    sly_expr **const arguments = SLY_NEW_ARRAY(state->arena, sly_expr *, parameters->count);
    int count = call->count;
    for (int k = 0; k < call->count; k++) {
        const view_parameter *const taker = view_of(state, parameters->items[k]);
        arguments[k] = call->operands[k];
        for (int part = 0; taker && taker->window[0] && part < SLY_WINDOW_ARGUMENTS; part++)
            arguments[count++] =
                sly_converted(state->arena, window_part(state, view_named(state, arguments[k]), part, call->where),
                              taker->window[part]->type);
    }
    call->operands = arguments;
    call->count = count;
}

static void use_windows(void *context, sly_expr *expr)
{
    const search *const state = context;
    const view_parameter *const view = view_indexed(state, expr);
    if (view && view->window[0])
        index_window(state, expr, view);
    else if (expr->kind == SLY_EXPR_CALL && expr->count < expr->function->parameters.count)
        pass_on_windows(state, expr);
}

static void add_window(const search *state, sly_function *function, view_parameter *view)
{
    static const char *const names[] = {"window", "row", "column", "pitch", "plane"};
    const sly_object *const object = view->object;
    for (int part = 0; part < SLY_WINDOW_ARGUMENTS; part++) {
        const sly_ctype *type = sly_basic(SLY_C_INT64);
        if (part == SLY_WINDOW_START)
            type = sly_derive(state->arena, object->where, SLY_C_POINTER, object->type->base, 0);
        view->window[part] = sly_new_object(state->arena, object->where,
                                            sly_format_in(state->arena, "%s_%s", object->name, names[part]), type);
        sly_add_item(state->arena, &function->parameters, view->window[part]);
    }
    function->must_inline = true;
}

void sly_pass_windows(const sly_module *module, uint64_t views)
{
    search state = find_views(module);
    for (int n = 0; n < module->functions.count; n++) {
        sly_function *const function = module->functions.items[n];
        for (int k = 0, own = function->parameters.count; k < own; k++) {
            view_parameter *const view = view_of(&state, function->parameters.items[k]);
            if (view && (view->sources & views))
                add_window(&state, function, view);
        }
        sly_visit_statements(&(sly_visitor){use_windows, NULL, &state}, function->body);
    }
}
