/* Lowering statements. */
#include "compile/transform/lowering.h"

sly_stmt *sly_emit(sly_lowering *state, const sly_token *where, sly_stmt_kind kind, sly_expr *value)
{
    state->instance->has_jumps |= kind == SLY_STMT_LABEL || kind == SLY_STMT_CASE;
    return sly_add_statement(state->arena, state->out, where, kind, value);
}

static sly_stmt *lower_nested(sly_lowering *state, const sly_stmt *first)
{
    sly_stmts list = {0}, *const outer = state->out;
    state->out = &list;
    sly_lower_statements(state, first);
    state->out = outer;
    return list.first;
}

static void emit_list(sly_lowering *state, sly_stmts list)
{
    if (list.first) {
        *(state->out->last ? &state->out->last->next : &state->out->first) = list.first;
        state->out->last = list.last;
    }
}

static void emit_goto(sly_lowering *state, const sly_token *where, sly_label **label, const char *name)
{
    if (!*label) {
        *label = SLY_NEW(state->arena, sly_label);
        (*label)->name = name;
    }
    sly_emit(state, where, SLY_STMT_GOTO, NULL)->label = *label;
}

static void emit_any_label(sly_lowering *state, const sly_token *where, sly_label *label)
{
    if (label)
        sly_emit(state, where, SLY_STMT_LABEL, NULL)->label = label;
}

static sly_expr *call_of(sly_lowering *state, const sly_token *where, sly_builtin_kind kind, sly_ctype_kind result)
{
    return sly_builtin_call(state->arena, where, sly_builtin_of(kind), sly_basic(result), 0, NULL);
}

/* C lets a function end without its value if the caller doesn't use it, and C++ doesn't. */
void sly_emit_return(sly_lowering *state, const sly_token *where)
{
    const sly_function *const instance = state->instance;
    sly_expr *value = NULL;
    if (instance->result->kind != SLY_C_VOID) {
        sly_object *const nothing =
            sly_new_variable(state, where, "nothing", instance->result, instance->result_spaces);
        sly_emit(state, where, SLY_STMT_DECLARE, NULL)->object = nothing;
        value = sly_use_of(state->arena, where, nothing);
        sly_lower_initializer(state, value, NULL);
    }
    sly_emit(state, where, SLY_STMT_RETURN, value);
}

void sly_emit_stop(sly_lowering *state, const sly_token *where)
{
    sly_stmt *const test = sly_emit(state, where, SLY_STMT_IF, call_of(state, where, SLY_BUILTIN_STOPPED, SLY_C_INT));
    sly_stmts leaving = {0}, *const outer = state->out;
    state->out = &leaving;
    if (state->end_of_phase)
        emit_goto(state, where, state->end_of_phase, "end_of_phase");
    else
        sly_emit_return(state, where);
    state->out = outer;
    test->body = leaving.first;
}

/* The declaration takes the value if a plain assignment of it follows at once. */
static void lower_declaration(sly_lowering *state, const sly_stmt *source)
{
    sly_object *const object = sly_lowered_object(state, source->object);
    sly_stmt *const declaration = sly_add_statement(
        state->arena, source->object->is_hoisted ? &state->hoisted : state->out, source->where, SLY_STMT_DECLARE, NULL);
    declaration->object = object;
    if (!source->object->initializer)
        return;
    sly_lower_initializer(state, sly_use_of(state->arena, source->where, object), source->object->initializer);
    const sly_stmt *const next = declaration->next;
    if (!source->object->is_hoisted && next && !next->next && next->kind == SLY_STMT_ASSIGN &&
        next->place->kind == SLY_EXPR_OBJECT) {
        declaration->value = next->value;
        declaration->next = NULL;
        state->out->last = declaration;
        object->is_reassigned = false;
    }
}

static bool are_assignments(const sly_stmt *first)
{
    while (first && first->kind == SLY_STMT_ASSIGN)
        first = first->next;
    return !first;
}

static void emit_test(sly_lowering *state, const sly_token *where, sly_stmts before, sly_expr *condition)
{
    sly_stmts leaving = {0};
    emit_list(state, before);
    if (condition)
        sly_emit(state, where, SLY_STMT_IF, sly_unary(state->arena, where, SLY_OP_NOT, condition))->body =
            sly_add_statement(state->arena, &leaving, where, SLY_STMT_BREAK, NULL);
}

static sly_parallel_loop *lower_parallel(const sly_lowering *state, const sly_parallel_loop *source, int first_local)
{
    sly_parallel_loop *const loop = SLY_NEW(state->arena, sly_parallel_loop);
    *loop = (sly_parallel_loop){source->number, source->counter->lowered, source->end->lowered,
                                .first_local = first_local, .local_count = state->instance->object_count - first_local};
    for (int k = 0; k < source->reductions.count; k++) {
        const sly_loop_reduction *const given = source->reductions.items[k];
        sly_loop_reduction *const reduction = SLY_NEW(state->arena, sly_loop_reduction);
        *reduction = (sly_loop_reduction){given->kind, given->object->lowered};
        sly_add_item(state->arena, &loop->reductions, reduction);
    }
    return loop;
}

/* A loop whose condition or step needs statements has those in its body. */
static void lower_loop(sly_lowering *state, const sly_stmt *source)
{
    sly_stmts before_test = {0}, step = {0}, body = {0}, *const outer = state->out;
    sly_label *next_iteration = NULL, **const outer_iteration = state->next_iteration;
    const int first_local = state->instance->object_count;
    state->out = &before_test;
    sly_expr *const condition = source->value ? sly_lower_value(state, source->value) : NULL;
    state->out = &step;
    sly_lower_statements(state, source->other);

    const bool is_plain = !before_test.first && are_assignments(step.first);
    const bool ends_with_statements = !are_assignments(step.first) || (source->tests_last && before_test.first);
    state->next_iteration = ends_with_statements ? &next_iteration : NULL;
    state->out = &body;
    if (!is_plain && !source->tests_last)
        emit_test(state, source->where, before_test, condition);
    sly_lower_statements(state, source->body);
    emit_any_label(state, source->where, next_iteration);
    if (ends_with_statements)
        emit_list(state, step);
    if (!is_plain && source->tests_last)
        emit_test(state, source->where, before_test, condition);
    state->next_iteration = outer_iteration;
    state->out = outer;

    sly_stmt *const loop = sly_emit(state, source->where, SLY_STMT_LOOP, is_plain ? condition : NULL);
    loop->body = body.first;
    loop->other = ends_with_statements ? NULL : step.first;
    loop->tests_last = is_plain && source->tests_last;
    loop->unrolls = source->unrolls;
    loop->stays_rolled = source->stays_rolled;
    loop->parallel = source->parallel ? lower_parallel(state, source->parallel, first_local) : NULL;
}

static void lower_phase(sly_lowering *state, const sly_stmt *source)
{
    const sly_token *const where = source->where;
    sly_label *end = NULL, **const outer_iteration = state->next_iteration;
    if (state->module->phases_wait_first)
        sly_emit(state, where, SLY_STMT_EVALUATE, call_of(state, where, SLY_BUILTIN_BARRIER, SLY_C_VOID));
    state->next_iteration = NULL;
    state->end_of_phase = &end;
    sly_stmt *const phase = sly_emit(state, where, SLY_STMT_PHASE, NULL);
    phase->body = lower_nested(state, source->body);
    state->end_of_phase = NULL;
    state->next_iteration = outer_iteration;
    emit_any_label(state, where, end);
    if (end)
        sly_emit(state, where, SLY_STMT_EVALUATE, call_of(state, where, SLY_BUILTIN_RESUME, SLY_C_VOID));
    sly_emit(state, where, SLY_STMT_EVALUATE, call_of(state, where, SLY_BUILTIN_BARRIER, SLY_C_VOID));
}

static void lower_plain(sly_lowering *state, const sly_stmt *source)
{
    sly_expr *const value = source->value ? sly_lower_value(state, source->value) : NULL;
    sly_stmt *const statement = sly_emit(state, source->where, source->kind, value);
    statement->label = source->label;
    statement->body = lower_nested(state, source->body);
    statement->other = lower_nested(state, source->other);
}

static void lower_statement(sly_lowering *state, const sly_stmt *source)
{
    if (source->kind == SLY_STMT_DECLARE)
        lower_declaration(state, source);
    else if (source->kind == SLY_STMT_EVALUATE)
        sly_lower_effects(state, source->value);
    else if (source->kind == SLY_STMT_LOOP)
        lower_loop(state, source);
    else if (source->kind == SLY_STMT_PHASE)
        lower_phase(state, source);
    else if (source->kind == SLY_STMT_CONTINUE && state->next_iteration)
        emit_goto(state, source->where, state->next_iteration, "next_iteration");
    else if (source->kind == SLY_STMT_RETURN && source->value)
        sly_emit(state, source->where, SLY_STMT_RETURN, sly_lower_last(state, source->value));
    else if (source->kind == SLY_STMT_RETURN)
        sly_emit_return(state, source->where);
    else if (source->kind != SLY_STMT_BLOCK || source->body)
        lower_plain(state, source);
}

void sly_lower_statements(sly_lowering *state, const sly_stmt *first)
{
    for (const sly_stmt *source = first; source; source = source->next)
        lower_statement(state, source);
}
