/* Follows calls, so that only what a kernel reaches is parsed, and refuses what has turned out to be evaluated and that
 * no device can evaluate. */
#include "compile/parse/parser.h"
#include "compile/tree/image.h"

typedef struct survey {
    sly_parser *in;
    sly_list calls;
} survey;

static void reach_table(sly_parser *in, sly_object *table)
{
    if (table->is_being_reached)
        sly_refuse(in->arena, table->where, "%s points to itself, which a device's tables can't: use indices",
                   table->name);
    if (table->is_reached)
        return;
    table->is_being_reached = true;
    sly_nest(in->arena, table->where, SLY_TYPES);
    for (int k = 0; k < table->relocations.count; k++) {
        sly_object *const target = ((const sly_relocation *)table->relocations.items[k])->target;
        if (target->is_mutable)
            sly_refuse(in->arena, target->where, "%s must be const in device code, as %s points to it", target->name,
                       table->name);
        reach_table(in, target);
    }
    sly_unnest(in->arena, SLY_TYPES);
    table->is_being_reached = false;
    table->is_reached = true;
    sly_add_item(in->arena, &in->module->tables, table);
}

/* gcc's signbit gives 1, or the sign bit in its place, as its optimiser sees fit. */
static bool has_open_value(const sly_parser *in, const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_BUILTIN && !expr->is_only_tested && strcmp(expr->builtin->name, "signbit") == 0 &&
           sly_host_has(in, SLEY_KERNEL_IS_GCC_) && !sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_);
}

static void note_expression(void *context, sly_expr *expr)
{
    survey *const found = context;
    sly_parser *const in = found->in;
    if (expr->kind == SLY_EXPR_CALL)
        sly_add_item(in->arena, &found->calls, expr);
    if (expr->kind == SLY_EXPR_OBJECT && expr->object->is_static)
        reach_table(in, expr->object);
    if (expr->type->kind == SLY_C_LONG_DOUBLE)
        sly_refuse(in->arena, expr->where,
                   "long double can't be used in device code: write double, and no L after a number");
    if (has_open_value(in, expr))
        sly_refuse(in->arena, expr->where,
                   "signbit may give any number but 0 for a negative value: write signbit(x) != 0");
}

void sly_reach(sly_parser *in, sly_function *function)
{
    if (function->is_reached)
        return;
    survey found = {.in = in};
    if (function->unparsed_body)
        sly_parse_body(in, function);
    sly_visit_statements(&(sly_visitor){note_expression, NULL, &found}, function->body);

    function->is_being_called = true;
    for (int k = 0; k < found.calls.count; k++) {
        const sly_expr *const call = found.calls.items[k];
        if (call->function->is_being_called)
            sly_refuse(in->arena, call->where, "this call of %s is recursion, which device code can't have: use a loop",
                       call->function->name);
        sly_nest(in->arena, call->where, SLY_CALLS);
        sly_add_item(in->arena, &in->program->calls, found.calls.items[k]);
        sly_reach(in, call->function);
        in->program->calls.count--;
        sly_unnest(in->arena, SLY_CALLS);
    }
    function->is_being_called = false;
    function->is_reached = true;
    sly_add_item(in->arena, &in->module->functions, function);
}
