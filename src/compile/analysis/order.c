/* gcc and clang each take a call's arguments in a fixed order, which lowering follows, and an initialiser's values from
 * first to last. But they rearrange an operator's operands as they simplify it. */
#include "compile/analysis/effects.h"
#include "compile/analysis/rules.h"

typedef struct checker {
    sly_arena *arena;
    const sly_expr *expr;
    sly_list earlier; /* sly_access: one for each target that the operands so far have touched */
} checker;

static void remember(void *context, const sly_access *access)
{
    checker *const state = context;
    sly_step(state->arena, (size_t)state->earlier.count / 8);
    for (int k = 0; k < state->earlier.count; k++) {
        sly_access *const known = state->earlier.items[k];
        if (known->target == access->target) {
            known->reads |= access->reads;
            known->writes |= access->writes;
            return;
        }
    }
    sly_access *const copy = SLY_NEW(state->arena, sly_access);
    *copy = *access;
    sly_add_item(state->arena, &state->earlier, copy);
}

static void compare(void *context, const sly_access *access)
{
    const checker *const state = context;
    sly_step(state->arena, (size_t)state->earlier.count / 8);
    for (int k = 0; k < state->earlier.count; k++) {
        const sly_access *const known = state->earlier.items[k];
        if (known->target == access->target &&
            ((known->writes & (access->reads | access->writes)) || (known->reads & access->writes)))
            sly_refuse(
                state->arena, state->expr->where,
                "one operand here changes what another uses, and C leaves their order to the compiler: compute one "
                "of them in a statement of its own");
    }
}

static void visit_operand(checker *state, int k, void (*visit)(void *, const sly_access *))
{
    const sly_access_visitor visitor = {state->arena, visit, state};
    const sly_expr *const operand = state->expr->operands[k];
    if (k == 0 && (state->expr->kind == SLY_EXPR_ASSIGN || state->expr->kind == SLY_EXPR_SUBSCRIPT))
        sly_visit_accesses_to_find(&visitor, operand);
    else
        sly_visit_accesses(&visitor, operand);
}

/* The smaller operand of a chain is its last, so that is the one to remember. */
static void check_operands(checker *state)
{
    for (int k = state->expr->count - 1; k >= 0; k--) {
        if (state->earlier.count > 0)
            visit_operand(state, k, compare);
        if (k > 0)
            visit_operand(state, k, remember);
    }
}

/* A struct may be copied at its turn, or only at the call. */
static void check_arguments(checker *state)
{
    const sly_expr *const call = state->expr;
    for (int k = 0; k < call->count; k++)
        if (call->operands[k]->type->tag && !call->operands[k]->has_effects)
            visit_operand(state, k, remember);
    for (int k = 0; state->earlier.count > 0 && k < call->count; k++)
        if (call->operands[k]->has_effects)
            visit_operand(state, k, compare);
}

static void check_expression(void *context, sly_expr *expr)
{
    checker state = {context, expr, {0}};
    bool has_effects = false;
    for (int k = 0; k < expr->count; k++)
        has_effects |= expr->operands[k]->has_effects;
    if (!has_effects || expr->count < 2 || expr->kind == SLY_EXPR_COMMA || expr->kind == SLY_EXPR_CHOICE ||
        (expr->kind == SLY_EXPR_BINARY && sly_short_circuits(expr->operation)))
        return;
    if (sly_has_ordered_arguments(expr))
        check_arguments(&state);
    else
        check_operands(&state);
}

void sly_check_order(const sly_module *module)
{
    for (int k = 0; k < module->functions.count; k++)
        sly_visit_statements(&(sly_visitor){check_expression, NULL, module->arena},
                             ((const sly_function *)module->functions.items[k])->body);
}
