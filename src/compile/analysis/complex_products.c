#include "compile/analysis/complex_products.h"

typedef struct search {
    sly_arena *arena;
    sly_list products; /* the variables of the function that may hold one */
    sly_list stores;   /* the function's places in memory that get reals */
    bool subtracts, adds, stores_neighbours;
} search;

static bool may_be_product(const search *found, const sly_expr *expr)
{
    while (expr->kind == SLY_EXPR_MEMBER || expr->kind == SLY_EXPR_SUBSCRIPT || expr->operation == SLY_OP_NEGATE)
        expr = expr->operands[0];
    for (int k = 0; expr->kind == SLY_EXPR_OBJECT && k < found->products.count; k++)
        if (found->products.items[k] == expr->object)
            return true;
    return expr->kind == SLY_EXPR_CALL || expr->operation == SLY_OP_MULTIPLY;
}

static void note_sum(search *found, sly_operation operation, const sly_expr *left, const sly_expr *right)
{
    if (!sly_is_floating(left->type))
        return;
    sly_step(found->arena, (size_t)found->products.count / 8);
    found->subtracts |= operation == SLY_OP_SUBTRACT && may_be_product(found, left);
    found->adds |= operation == SLY_OP_ADD && (may_be_product(found, left) || may_be_product(found, right));
}

static void note_expression(void *context, sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_BINARY)
        note_sum(context, expr->operation, expr->operands[0], expr->operands[1]);
}

static const sly_expr *origin_of(const sly_expr *place)
{
    while (place->count > 0)
        place = place->operands[0];
    return place;
}

/* NULL unless it is an element of a view whose last index is a variable. */
static const sly_object *last_index_of(const sly_expr *place)
{
    const sly_expr *const row = place->kind == SLY_EXPR_ELEMENT ? place->operands[0] : NULL;
    return row && sly_is_builtin(row, SLY_BUILTIN_ROW) && row->operands[1]->kind == SLY_EXPR_OBJECT
               ? row->operands[1]->object
               : NULL;
}

/* Different views are no neighbours, and nor are different rows of one. */
static bool may_be_neighbours(const sly_expr *a, const sly_expr *b)
{
    const sly_expr *const first = origin_of(a), *const second = origin_of(b);
    if (first->kind == SLY_EXPR_OBJECT && second->kind == SLY_EXPR_OBJECT && first->object != second->object)
        return false;
    return !last_index_of(a) || last_index_of(a) != last_index_of(b);
}

static void note_store(search *found, sly_expr *place)
{
    const bool is_in_block = place->kind == SLY_EXPR_FIELD && place->operands[0]->type->base->tag->record_width > 1;
    found->stores_neighbours |= place->type->tag != NULL;
    if (found->stores_neighbours || !sly_is_floating(place->type) || is_in_block)
        return;
    sly_step(found->arena, (size_t)found->stores.count);
    for (int k = 0; k < found->stores.count; k++)
        found->stores_neighbours |= may_be_neighbours(place, found->stores.items[k]);
    sly_add_item(found->arena, &found->stores, place);
}

static void note_statement(void *context, sly_stmt *statement)
{
    search *const found = context;
    const sly_expr *const root = statement->place ? sly_root_of(statement->place) : NULL;
    sly_object *const variable = root && root->kind == SLY_EXPR_OBJECT ? root->object : statement->object;
    if (statement->place)
        note_sum(found, statement->operation, statement->place, statement->value);
    if (statement->place && (!variable || variable->is_own || variable->space == SLY_IN_SHARED))
        note_store(found, statement->place);
    if (variable && statement->value &&
        (statement->operation == SLY_OP_MULTIPLY || may_be_product(found, statement->value)))
        sly_add_item(found->arena, &found->products, variable);
}

bool sly_may_have_complex_product(const sly_module *module)
{
    search found = {.arena = module->arena};
    for (int k = 0; k < module->instances.count; k++) {
        found.products.count = found.stores.count = 0;
        sly_visit_statements(&(sly_visitor){note_expression, note_statement, &found},
                             ((const sly_function *)module->instances.items[k])->body);
    }
    return found.subtracts && found.adds && found.stores_neighbours;
}
