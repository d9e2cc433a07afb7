/* Two expressions have the same *shape* if they differ at most in where they read their views. */
#include "compile/analysis/contraction.h"

#include "base/util.h"
#include "compile/transform/lower.h"

typedef struct shape {
    uint64_t hash;   /* 0 for one that is not known, and so may be any other's */
    bool is_product; /* or may be one */
    bool reads_view;
} shape;

typedef struct analysis {
    sly_arena *arena;
    const sly_function *body, *function;
    const shape **variables; /* by number */
    sly_list products;       /* all of them */
    sly_list rivals;         /* those that are added to another */
} analysis;

static const shape not_known = {0, true, true};

static uint64_t mixed(uint64_t a, uint64_t b)
{
    return a && b ? sly_hash((uint64_t[]){a, b}, 2 * sizeof a) | 1 : 0;
}

static shape *kept(const analysis *state, shape value)
{
    shape *const copy = SLY_NEW(state->arena, shape);
    *copy = value;
    return copy;
}

/* A parameter of the body is the same wherever it is used, or is an index. */
static shape shape_of_variable(const analysis *state, const sly_object *object)
{
    if (object->is_static)
        return (shape){.hash = (uintptr_t)object};
    if (object->is_reassigned || object->is_addressed)
        return not_known;
    if (state->variables[object->number])
        return *state->variables[object->number];
    return state->function == state->body ? (shape){.hash = (uintptr_t)object} : not_known;
}

static shape shape_of(analysis *state, const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_OBJECT)
        return shape_of_variable(state, expr->object);
    if (expr->kind == SLY_EXPR_CONSTANT) {
        const double value = sly_is_floating(expr->type) ? (double)expr->real : (double)expr->integer;
        return (shape){.hash = sly_hash(&(double){value < 0 ? -value : value}, sizeof value) | 1};
    }
    shape parts[2] = {{.hash = 1}, {.hash = 1}}, result = {.hash = 1, .reads_view = expr->kind == SLY_EXPR_ELEMENT};
    for (int k = 0; k < expr->count; k++) {
        const shape part = shape_of(state, expr->operands[k]);
        parts[k > 0] = part;
        result.reads_view |= part.reads_view;
        result.hash = result.hash && part.hash ? (result.hash + mixed(part.hash, 1)) | 1 : 0; /* in any order */
    }
    if (expr->kind == SLY_EXPR_CALL || expr->kind == SLY_EXPR_DEREFERENCE)
        return not_known;
    if (sly_is_builtin(expr, SLY_BUILTIN_ROW) || expr->operation == SLY_OP_NEGATE ||
        (expr->kind == SLY_EXPR_CONVERT && expr->type->kind == expr->operands[0]->type->kind))
        return parts[0];
    result.hash =
        mixed(result.hash, expr->kind == SLY_EXPR_MEMBER ? (uintptr_t)expr->member : 1 + (uint64_t)expr->operation);
    if (expr->kind != SLY_EXPR_BINARY || !sly_is_floating(expr->type))
        return result;
    result.is_product =
        expr->operation == SLY_OP_MULTIPLY || (expr->operation == SLY_OP_DIVIDE && sly_is_constant(expr->operands[1]));
    if (result.is_product)
        sly_add_item(state->arena, &state->products, kept(state, result));
    for (int k = 0; k < 2 && parts[0].is_product && parts[1].is_product; k++)
        if (expr->operation == SLY_OP_ADD || expr->operation == SLY_OP_SUBTRACT)
            sly_add_item(state->arena, &state->rivals, kept(state, parts[k]));
    return result;
}

/* `sum += a * b` is taken for a sum of two products, as it may be once a loop is unrolled. */
static void note_statement(void *context, sly_stmt *statement)
{
    analysis *const state = context;
    const shape value = statement->value ? shape_of(state, statement->value) : not_known;
    if (statement->kind == SLY_STMT_DECLARE)
        state->variables[statement->object->number] = kept(state, value);
    if (statement->kind == SLY_STMT_ASSIGN && value.is_product && sly_is_floating(statement->place->type) &&
        statement->operation != SLY_OP_NONE && sly_root_of(statement->place)->kind == SLY_EXPR_OBJECT)
        sly_add_item(state->arena, &state->rivals, kept(state, not_known));
}

static bool may_be_shared(const analysis *state, const shape *product)
{
    int alike = 0;
    sly_step(state->arena, (size_t)state->products.count);
    for (int k = 0; k < state->products.count; k++) {
        const shape *const other = state->products.items[k];
        alike += other->hash == product->hash || other->hash == 0;
    }
    return product->hash == 0 || !product->reads_view || alike > 1;
}

bool sly_may_contract_by_position(const sly_module *module)
{
    analysis state = {module->arena, .body = sly_lowered_body(module)};
    if (module->kernel->flags & SLEY_KERNEL_IS_EXACT_)
        return false;
    for (int k = 0; k < module->instances.count; k++) {
        const sly_function *const function = state.function = module->instances.items[k];
        state.variables = SLY_NEW_ARRAY(module->arena, const shape *, function->object_count);
        sly_visit_statements(&(sly_visitor){NULL, note_statement, &state}, function->body);
    }
    for (int k = 0; k < state.rivals.count; k++)
        if (may_be_shared(&state, state.rivals.items[k]))
            return true;
    return false;
}
