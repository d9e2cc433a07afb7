#include "compile/transform/contract.h"

#include "compile/tree/build.h"

typedef struct contractor {
    sly_arena *arena;
    int object_count;
    sly_stmt **declarations; /* of the function's variables that keep their first value, by number */
} contractor;

typedef struct factors {
    sly_expr *left, *right;
} factors;

static sly_expr *negated(const contractor *state, sly_expr *value)
{
    return sly_unary(state->arena, value->where, SLY_OP_NEGATE, value);
}

/* The factor moves to a variable just before the declaration, which then follows it. */
static sly_expr *keep_factor(const contractor *state, sly_stmt **declaration, sly_expr *factor)
{
    const bool is_steady =
        factor->kind == SLY_EXPR_OBJECT && !factor->object->is_reassigned && !factor->object->is_addressed;
    if (is_steady || sly_is_constant(factor))
        return factor;
    sly_stmt *const first = *declaration, *const moved = SLY_NEW(state->arena, sly_stmt);
    *moved = *first;
    first->next = *declaration = moved;
    first->value = factor;
    first->object = sly_new_object(state->arena, first->where, "factor", sly_unqualified(state->arena, factor->type));
    first->object->number = state->object_count; /* which has no declaration */
    return sly_use_of(state->arena, first->where, first->object);
}

/* With a `declaration`, the value is that one's, and the factors are made to outlast it. */
static bool find_factors(const contractor *state, sly_expr *value, sly_stmt **declaration, factors *found)
{
    if (value->kind == SLY_EXPR_BINARY && value->operation == SLY_OP_MULTIPLY) {
        for (int k = 0; declaration && k < 2; k++)
            value->operands[k] = keep_factor(state, declaration, value->operands[k]);
        *found = (factors){value->operands[0], value->operands[1]};
        return true;
    }
    if (value->kind == SLY_EXPR_UNARY && value->operation == SLY_OP_NEGATE) {
        if (!find_factors(state, value->operands[0], declaration, found))
            return false;
        found->left = negated(state, found->left);
        return true;
    }
    if (value->kind == SLY_EXPR_CONVERT && value->type->kind == value->operands[0]->type->kind)
        return find_factors(state, value->operands[0], declaration, found);
    if (value->kind != SLY_EXPR_OBJECT || value->object->is_static)
        return false;
    sly_stmt **const source = &state->declarations[value->object->number];
    return *source && find_factors(state, (*source)->value, source, found);
}

/* NULL unless it is a sum of reals with a product. */
static sly_expr *contracted(const contractor *state, sly_expr *a, sly_operation operation, sly_expr *b)
{
    factors product;
    sly_expr *addend;
    if ((operation != SLY_OP_ADD && operation != SLY_OP_SUBTRACT) || !sly_is_floating(a->type))
        return NULL;
    if (find_factors(state, a, NULL, &product)) {
        addend = operation == SLY_OP_ADD ? b : negated(state, b);
    } else if (find_factors(state, b, NULL, &product)) {
        addend = a;
        product.left = operation == SLY_OP_ADD ? product.left : negated(state, product.left);
    } else {
        return NULL;
    }
    return sly_builtin_call(state->arena, b->where, sly_find_builtin_function("fma", &(bool){false}),
                            sly_unqualified(state->arena, a->type), 3,
                            (sly_expr *[]){product.left, product.right, addend});
}

static void contract_expression(void *context, sly_expr *expr)
{
    const sly_expr *const call = expr->kind == SLY_EXPR_BINARY
                                     ? contracted(context, expr->operands[0], expr->operation, expr->operands[1])
                                     : NULL;
    if (call)
        *expr = *call;
}

static void contract_statement(void *context, sly_stmt *statement)
{
    const contractor *const state = context;
    const sly_object *const object = statement->object;
    if (statement->kind == SLY_STMT_DECLARE && statement->value && sly_is_floating(object->type) &&
        !object->is_reassigned && !object->is_addressed && !(object->type->qualifiers & SLY_VOLATILE))
        state->declarations[object->number] = statement;
    sly_expr *const call = statement->kind == SLY_STMT_ASSIGN
                               ? contracted(state, statement->place, statement->operation, statement->value)
                               : NULL;
    if (call) {
        statement->value = call;
        statement->operation = SLY_OP_NONE;
    }
}

void sly_contract_products(const sly_module *module)
{
    for (int k = 0; k < module->instances.count; k++) {
        const sly_function *const function = module->instances.items[k];
        contractor state = {module->arena, function->object_count,
                            SLY_NEW_ARRAY(module->arena, sly_stmt *, function->object_count + 1)};
        sly_visit_statements(&(sly_visitor){contract_expression, contract_statement, &state}, function->body);
    }
}
