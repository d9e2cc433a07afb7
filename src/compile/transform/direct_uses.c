#include "compile/transform/direct_uses.h"

#include "compile/tree/build.h"

typedef struct search {
    sly_arena *arena;
    const sly_object *name; /* the view, or the pointer that starts at it */
    sly_stmt *declaration;  /* of that pointer */
    int mentions;
    sly_list uses; /* sly_expr: the direct ones */
} search;

static sly_expr *without_conversions(sly_expr *expr)
{
    while (expr->kind == SLY_EXPR_CONVERT)
        expr = expr->operands[0];
    return expr;
}

static bool is_variable(sly_expr *expr)
{
    return without_conversions(expr)->kind == SLY_EXPR_OBJECT;
}

/* What is indexed, if the expression is an element; else NULL. */
static const sly_expr *base_of(const sly_expr *element)
{
    if (element->kind == SLY_EXPR_DEREFERENCE) {
        const sly_expr *const sum = element->operands[0];
        return sum->kind == SLY_EXPR_BINARY && is_variable(sum->operands[1]) ? sum->operands[0] : NULL;
    }
    if (element->kind != SLY_EXPR_ELEMENT)
        return NULL;
    const sly_expr *view = element->operands[0];
    while (sly_is_builtin(view, SLY_BUILTIN_ROW) && (element->is_array_start || is_variable(view->operands[1])))
        view = view->operands[0];
    return view;
}

static bool names(const sly_expr *expr, const sly_object *object)
{
    return expr && expr->kind == SLY_EXPR_OBJECT && expr->object == object;
}

static void note_use(void *context, sly_expr *expr)
{
    search *const found = context;
    found->mentions += names(expr, found->name);
    if (names(base_of(expr), found->name) && sly_is_arithmetic(expr->type) && !expr->is_array_start)
        sly_add_item(found->arena, &found->uses, expr);
}

/* The body of a kernel with a pointer parameter starts by declaring the pointer. */
static sly_stmt *declaration_of_pointer(const sly_module *module, const sly_object *view)
{
    for (sly_stmt *statement = module->body->body; statement; statement = statement->next) {
        const sly_initializer *const start =
            statement->kind == SLY_STMT_DECLARE ? statement->object->initializer : NULL;
        const sly_expr *const address = start && start->value ? without_conversions(start->value) : NULL;
        if (address && address->kind == SLY_EXPR_ADDRESS && names(base_of(address->operands[0]), view))
            return statement;
    }
    return NULL;
}

static search find_uses(const sly_module *module, int parameter)
{
    search found = {module->arena, .name = sly_argument_of(module, module->body, parameter)};
    if (module->kernel->parameters[parameter].is_pointer)
        found.declaration = declaration_of_pointer(module, found.name);
    if (found.declaration)
        found.name = found.declaration->object;
    sly_visit_statements(&(sly_visitor){note_use, NULL, &found}, module->body->body);
    return found;
}

static bool is_view_of_numbers(const sly_module *module, int parameter)
{
    const sly_ctype *const type = sly_argument_of(module, module->body, parameter)->type;
    return type->kind == SLY_C_VIEW && sly_is_arithmetic(type->base) && !(type->base->qualifiers & SLY_VOLATILE);
}

bool sly_is_used_directly(const sly_module *module, int parameter)
{
    if (!is_view_of_numbers(module, parameter))
        return false;
    const search found = find_uses(module, parameter);
    return found.mentions == found.uses.count;
}

void sly_pass_element_for_view(const sly_module *module, int parameter)
{
    const search found = find_uses(module, parameter);
    sly_object *const argument = sly_argument_of(module, module->body, parameter);
    argument->type = sly_derive(module->arena, argument->where, SLY_C_POINTER, argument->type->base, 0);
    if (found.declaration)
        *found.declaration = (sly_stmt){SLY_STMT_BLOCK, found.declaration->where, .next = found.declaration->next};
    for (int k = 0; k < found.uses.count; k++) {
        sly_expr *const use = found.uses.items[k];
        *use = *sly_dereference(module->arena, use->where, sly_use_of(module->arena, use->where, argument));
    }
}
