#include "compile/analysis/independence.h"

#include "compile/analysis/effects.h"

/* A thread holds only its own part of a reduction. So that partial value may flow into nothing but the reduction. */
typedef const sly_loop_reduction *partial;

typedef struct analysis {
    sly_arena *arena;
    sly_parallel_loop *loop;
    partial *holds; /* for each of the loop's own variables */
    bool has_changed;
    const sly_expr *outside; /* a way to reach a variable that was declared before the loop */
    bool writes_indirectly;  /* to private memory */
} analysis;

/* Where a statement is within the loop. */
typedef struct position {
    partial control; /* that decides whether it runs */
    bool can_break, is_in_switch;
} position;

static void obstruct(const analysis *state, const sly_token *where, const char *obstacle)
{
    if (!state->loop->obstacle) {
        state->loop->obstacle = obstacle;
        state->loop->obstacle_at = where;
    }
}

static void forbid(const analysis *state, const sly_token *where, partial value)
{
    static const char *const verbs[] = {[SLY_SUM] = "add to", [SLY_MINIMUM] = "lower", [SLY_MAXIMUM] = "raise"};
    if (value && !state->loop->obstacle)
        obstruct(state, where,
                 sly_format_in(state->arena, "does more with %s than %s it", value->object->name, verbs[value->kind]));
}

static bool is_own(const analysis *state, const sly_object *object)
{
    return !object->is_static && object->number >= state->loop->first_local &&
           object->number < state->loop->first_local + state->loop->local_count;
}

static bool is_sum(partial value)
{
    return value && value->kind == SLY_SUM;
}

static partial either(const analysis *state, const sly_token *where, partial a, partial b)
{
    if (a && b && a != b)
        forbid(state, where, b);
    return a ? a : b;
}

/* Truncating a sum, or dropping its upper bits, after each addition would make it depend on their order. */
static bool can_hold_sum(const sly_ctype *type, const sly_ctype *sum)
{
    if (sly_is_floating(sum))
        return sly_is_floating(type);
    return sly_is_integer(type) && type->kind != SLY_C_BOOL && type->size >= sum->size;
}

/* Whether the expression is its k-th operand, which holds that sum, plus something. */
static bool is_term(const sly_expr *expr, int k, partial sum)
{
    if (expr->kind == SLY_EXPR_BINARY)
        return expr->operation == SLY_OP_ADD || (expr->operation == SLY_OP_SUBTRACT && k == 0);
    if (sly_is_builtin(expr, SLY_BUILTIN_PURE))
        return k == 2 && strcmp(expr->builtin->name, "fma") == 0;
    if (expr->kind == SLY_EXPR_CONVERT)
        return can_hold_sum(expr->type, sum->object->type);
    return expr->kind == SLY_EXPR_CHOICE && k > 0;
}

static bool has_effects(const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_CALL)
        return expr->function->has_effects;
    return expr->kind == SLY_EXPR_BUILTIN && sly_builtin_has_effects(expr);
}

static partial partial_in(const analysis *state, const sly_expr *expr)
{
    if (!expr)
        return NULL;
    if (expr->kind == SLY_EXPR_OBJECT)
        return is_own(state, expr->object) ? state->holds[expr->object->number - state->loop->first_local]
                                           : sly_reduction_of(state->loop, expr->object);
    partial found = NULL;
    int holders = 0;
    sly_step(state->arena, 1);
    for (int k = 0; k < expr->count; k++) {
        const partial operand = partial_in(state, expr->operands[k]);
        if (sly_is_lvalue(expr) || expr->kind == SLY_EXPR_ADDRESS || has_effects(expr) ||
            (is_sum(operand) && !is_term(expr, k, operand)))
            forbid(state, expr->where, operand);
        found = either(state, expr->where, found, operand);
        holders += operand != NULL;
    }
    if (is_sum(found) && holders != (expr->kind == SLY_EXPR_CHOICE ? 2 : 1)) /* it is doubled, or may be dropped */
        forbid(state, expr->where, found);
    return found;
}

static bool is_update(const sly_stmt *statement, partial reduction, partial value)
{
    if (statement->operation == SLY_OP_NONE)
        return value == reduction;
    return reduction->kind == SLY_SUM && !value &&
           (statement->operation == SLY_OP_ADD || statement->operation == SLY_OP_SUBTRACT);
}

/* A variable that ever holds a sum must always hold it, once. */
static void assign_own(analysis *state, const sly_stmt *statement, const sly_object *object, partial value)
{
    partial *const held = &state->holds[object->number - state->loop->first_local];
    if (object->is_addressed)
        forbid(state, statement->where, value);
    state->has_changed |= value && !*held;
    *held = either(state, statement->where, *held, value);
    if (is_sum(*held) && statement->value && !is_update(statement, *held, value))
        forbid(state, statement->where, *held);
}

static void check_assignment(analysis *state, const sly_stmt *statement, partial value)
{
    const sly_expr *const root = sly_root_of(statement->place);
    const partial reduction = root->kind == SLY_EXPR_OBJECT ? sly_reduction_of(state->loop, root->object) : NULL;
    if (root != statement->place || root->kind != SLY_EXPR_OBJECT)
        (void)partial_in(state, statement->place);
    if (root->kind != SLY_EXPR_OBJECT || root->object->space != SLY_IN_PRIVATE)
        forbid(state, statement->where, value);
    else if (is_own(state, root->object))
        assign_own(state, statement, root->object, value);
    else if (!reduction)
        obstruct(state, statement->where,
                 sly_format_in(state->arena, "assigns to %s, which is not declared inside it", root->object->name));
    else if (!is_update(statement, reduction, value))
        forbid(state, statement->where, value ? value : reduction);
}

/* Labels that have no place in the source are the lowering's, for a `continue`. */
static bool is_jump_across(const sly_stmt *statement, position at)
{
    if (statement->kind == SLY_STMT_GOTO || statement->kind == SLY_STMT_LABEL)
        return statement->label->where != NULL;
    return statement->kind == SLY_STMT_RETURN || (statement->kind == SLY_STMT_BREAK && !at.can_break) ||
           (statement->kind == SLY_STMT_CASE && !at.is_in_switch);
}

static void check_statements(analysis *state, const sly_stmt *first, position at)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        const partial value = either(state, statement->where, at.control, partial_in(state, statement->value));
        if (is_jump_across(statement, at))
            obstruct(state, statement->where, "has a break, a return or a goto");
        else if (statement->kind == SLY_STMT_DECLARE)
            assign_own(state, statement, statement->object, value);
        else if (statement->kind == SLY_STMT_ASSIGN)
            check_assignment(state, statement, value);
        else if (is_sum(value) || (statement->kind != SLY_STMT_IF && statement->kind != SLY_STMT_BLOCK))
            forbid(state, statement->where, value);
        const bool is_switch = statement->kind == SLY_STMT_SWITCH;
        const position inside = {value, at.can_break || is_switch || statement->kind == SLY_STMT_LOOP,
                                 at.is_in_switch || is_switch};
        if (!sly_is_stop(statement)) {
            check_statements(state, statement->body, inside);
            check_statements(state, statement->other, inside);
        }
    }
}

static void note_way_out(void *context, sly_expr *expr)
{
    analysis *const state = context;
    const sly_expr *const root = expr->kind == SLY_EXPR_ADDRESS ? sly_root_of(expr->operands[0]) : expr;
    if (root->kind != SLY_EXPR_OBJECT || root->object->is_static || is_own(state, root->object))
        return;
    const sly_object *const object = root->object;
    const bool gives_address = root != expr && !(sly_innermost(object->type)->qualifiers & SLY_CONST);
    if (object->space == SLY_IN_PRIVATE && (gives_address || (object->points_into & SLY_IN_PRIVATE)) &&
        !object->is_total)
        state->outside = root;
}

/* The address spaces that an assignment through a pointer may write. */
static unsigned spaces_assigned(const sly_stmt *statement)
{
    const sly_expr *const root = statement->place ? sly_root_of(statement->place) : NULL;
    return root && root->kind == SLY_EXPR_DEREFERENCE && !sly_is_total(root) ? root->lies_in : 0;
}

/* Those that a built-in function, such as memcpy, may write. */
static unsigned spaces_written_by(const sly_expr *value)
{
    return value && value->kind == SLY_EXPR_BUILTIN && value->builtin->kind != SLY_BUILTIN_ATOMIC ? value->lies_in : 0;
}

/* A callee's writes to its own variables through pointers count too. */
static void note_indirect_write(void *context, sly_stmt *statement)
{
    bool *const writes = context;
    const sly_expr *const value = statement->value;
    *writes |= ((spaces_assigned(statement) | spaces_written_by(value)) & SLY_IN_PRIVATE) != 0;
    *writes |= value && value->kind == SLY_EXPR_CALL && value->function->writes_private;
}

static bool is_private_or_global(unsigned spaces)
{
    return (spaces & SLY_IN_PRIVATE) && (spaces & SLY_IN_GLOBAL);
}

/* Every thread must write its own copy of a local variable, and only one may write an array. So a write that could be
 * either keeps the whole index to one thread. */
static void note_mixed_write(void *context, sly_stmt *statement)
{
    if (is_private_or_global(spaces_assigned(statement)) || is_private_or_global(spaces_written_by(statement->value)))
        *(const sly_token **)context = statement->where;
}

static void obstruct_by_mixed_write(void *context, sly_stmt *statement)
{
    if (statement->parallel)
        obstruct(&(analysis){.loop = statement->parallel}, *(const sly_token **)context,
                 "is in a kernel that writes to a local variable or an array through one pointer");
}

static void check_loop(void *context, sly_stmt *statement)
{
    sly_parallel_loop *const loop = statement->parallel;
    if (!loop)
        return;
    analysis state = {context, loop, SLY_NEW_ARRAY(context, partial, loop->local_count), .has_changed = true};
    while (state.has_changed && !loop->obstacle) {
        state.has_changed = false;
        check_statements(&state, statement->body, (position){0});
    }
    for (int k = 0; k < loop->reductions.count; k++) {
        const partial reduction = loop->reductions.items[k];
        if (reduction->object->is_addressed)
            obstruct(&state, statement->where,
                     sly_format_in(state.arena, "reduces %s, whose address is taken", reduction->object->name));
    }
    sly_visit_statements(&(sly_visitor){note_way_out, NULL, &state}, statement->body);
    sly_visit_statements(&(sly_visitor){NULL, note_indirect_write, &state.writes_indirectly}, statement->body);
    if (state.outside && state.writes_indirectly)
        obstruct(&state, state.outside->where,
                 sly_format_in(state.arena, "may write through %s to a variable that is not declared inside it",
                               state.outside->object->name));
}

void sly_find_obstacles(const sly_module *module)
{
    const sly_token *mixed_write = NULL;
    for (int k = 0; module->parallel_loop_count > 0 && k < module->instances.count; k++) {
        sly_function *const function = module->instances.items[k];
        sly_visit_statements(&(sly_visitor){NULL, note_indirect_write, &function->writes_private}, function->body);
        sly_visit_statements(&(sly_visitor){NULL, check_loop, module->arena}, function->body);
        sly_visit_statements(&(sly_visitor){NULL, note_mixed_write, (void *)&mixed_write}, function->body);
    }
    for (int k = 0; mixed_write && k < module->instances.count; k++)
        sly_visit_statements(&(sly_visitor){NULL, obstruct_by_mixed_write, (void *)&mixed_write},
                             ((const sly_function *)module->instances.items[k])->body);
}
