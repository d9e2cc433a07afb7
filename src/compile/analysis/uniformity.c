#include "compile/analysis/uniformity.h"

#include "compile/analysis/effects.h"
#include "compile/transform/lower.h"

/* A function that has not settled after so many rounds is taken to vary throughout. */
enum { MOST_ROUNDS = 16 };

typedef struct analysis {
    const sly_module *module;
    uint8_t all;
    uint8_t everywhere; /* what every assignment in the function varies with */
    bool has_changed;
} analysis;

/* A branch that decides whether the statements in it run. */
typedef struct branch {
    sly_stmt *statement;
    struct branch *outer;
    int depth;
    uint8_t varies; /* its condition's, and that of the jumps that have left it so far */
} branch;

static void widen(analysis *state, uint8_t *varies, unsigned more)
{
    state->has_changed |= (more & ~(unsigned)*varies) != 0;
    *varies |= (uint8_t)more;
}

static bool is_steady_memory(const sly_expr *place)
{
    if (place->kind == SLY_EXPR_DEREFERENCE)
        return place->operands[0]->spaces == SLY_IN_CONSTANT;
    return (place->type->qualifiers & (SLY_CONST | SLY_VOLATILE)) == SLY_CONST;
}

static unsigned own_variation(const analysis *state, const sly_expr *expr)
{
    switch (expr->kind) {
    case SLY_EXPR_OBJECT:
        return expr->object->is_addressed && !expr->object->is_static ? state->all : expr->object->varies;
    case SLY_EXPR_DEREFERENCE:
    case SLY_EXPR_ELEMENT:
    case SLY_EXPR_FIELD:
        return is_steady_memory(expr) ? 0 : state->all;
    case SLY_EXPR_CALL:
        return expr->function->result_varies ? state->all : 0;
    case SLY_EXPR_BUILTIN:
        if (expr->builtin->kind == SLY_BUILTIN_THREAD)
            return 1U << (expr->operands[0]->integer + (uint64_t)state->module->kernel->rank - 3);
        return sly_builtin_has_effects(expr) || expr->builtin->kind == SLY_BUILTIN_STOPPED ? state->all : 0;
    default:
        return 0;
    }
}

static unsigned variation_of(analysis *state, sly_expr *expr)
{
    if (!expr)
        return 0;
    unsigned varies = own_variation(state, expr);
    sly_step(state->module->arena, 1);
    for (int k = 0; k < expr->count; k++) {
        varies |= variation_of(state, expr->operands[k]);
        if (expr->kind == SLY_EXPR_CALL)
            ((sly_object *)expr->function->parameters.items[k])->varies |= expr->operands[k]->varies;
    }
    return expr->varies = (uint8_t)varies;
}

/* What the branches that are deeper than `depth` vary with. */
static unsigned control_below(const branch *inner, int depth)
{
    unsigned varies = 0;
    for (; inner && inner->depth > depth; inner = inner->outer)
        varies |= inner->varies;
    return varies;
}

/* The rest of what a jump leaves runs only for the indices that didn't take it. After a `break` they have also had
 * different numbers of iterations. */
static void note_jump(analysis *state, branch *inner, bool is_break)
{
    unsigned varies = 0;
    for (branch *outer = inner; outer; outer = outer->outer) {
        const sly_stmt_kind kind = outer->statement->kind;
        const bool is_target = kind == SLY_STMT_LOOP || kind == (is_break ? SLY_STMT_SWITCH : SLY_STMT_PHASE);
        varies |= outer->varies;
        outer->varies = (uint8_t)varies;
        if (is_target && is_break)
            widen(state, &outer->statement->varies, varies);
        if (is_target)
            return;
    }
}

/* A variable sees only the branches within its own scope: those around it, all its users have taken alike. */
static void run(analysis *state, sly_stmt *first, branch *inner)
{
    const int depth = inner ? inner->depth : 0;
    for (sly_stmt *statement = first; statement; statement = statement->next) {
        const unsigned value = variation_of(state, statement->value) | state->everywhere;
        const sly_expr *const root = statement->place ? sly_root_of(statement->place) : NULL;
        const unsigned place = variation_of(state, statement->place);
        sly_step(state->module->arena, (size_t)depth / 8);
        widen(state, &statement->varies, value);
        if (statement->kind == SLY_STMT_DECLARE) {
            statement->object->scope_depth = depth;
            widen(state, &statement->object->varies, value);
        } else if (root && root->kind == SLY_EXPR_OBJECT) {
            widen(state, &root->object->varies, value | place | control_below(inner, root->object->scope_depth));
        } else if (statement->kind == SLY_STMT_GOTO) {
            widen(state, &state->everywhere, control_below(inner, 0));
        } else if (statement->kind == SLY_STMT_BREAK || statement->kind == SLY_STMT_CONTINUE) {
            note_jump(state, inner, statement->kind == SLY_STMT_BREAK);
        }
        run(state, statement->body, &(branch){statement, inner, depth + 1, statement->varies});
        run(state, statement->other, &(branch){statement, inner, depth + 1, statement->varies});
    }
}

static void note_own_variation(void *context, sly_expr *expr)
{
    analysis *const state = context;
    const bool is_local = expr->kind == SLY_EXPR_OBJECT;
    state->has_changed |= !is_local && own_variation(state, expr) != 0;
}

static void analyse_function(analysis *state, sly_function *function)
{
    state->everywhere = 0;
    state->has_changed = true;
    for (int round = 0; state->has_changed; round++) {
        state->has_changed = false;
        if (round == MOST_ROUNDS)
            state->everywhere = state->all;
        run(state, function->body, NULL);
    }
}

void sly_analyse_uniformity(const sly_module *module)
{
    const sley_kernel_ *const kernel = module->kernel;
    analysis state = {module, .all = (uint8_t)((1U << kernel->rank) - 1)};

    /* Whether a function's result can vary when its arguments don't. */
    for (int k = 0; k < module->instances.count; k++) {
        sly_function *const function = module->instances.items[k];
        state.has_changed = false;
        sly_visit_statements(&(sly_visitor){note_own_variation, NULL, &state}, function->body);
        function->result_varies = state.has_changed;
    }
    for (int k = module->instances.count - 1; k >= 0; k--) {
        sly_function *const function = module->instances.items[k];
        const bool is_body = function == sly_lowered_body(module);
        for (int n = 0; function->is_entry && n < function->parameters.count; n++) {
            sly_object *const parameter = function->parameters.items[n];
            const bool is_total_or_each = sly_is_pointer(parameter->type) || parameter->type->kind == SLY_C_RECORD;
            if (!is_body || is_total_or_each || parameter->space == SLY_IN_SHARED)
                parameter->varies = state.all;
            else if (n < kernel->rank && kernel->tile[0] == 0)
                parameter->varies = (uint8_t)(1U << n);
        }
        analyse_function(&state, function);
    }
}
