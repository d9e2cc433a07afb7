#include "compile/analysis/effects.h"
#include "compile/analysis/independence.h"
#include "compile/analysis/ownership.h"
#include "compile/transform/lowering.h"
#include "compile/transform/schedule.h"

typedef struct sharing {
    sly_lowering code;
    const sly_patterns *patterns;
    sly_group_needs *needs;
    sly_label **end_of_loop; /* where a failed assertion in the innermost shared loop goes; made when needed */
    bool is_alone;           /* in a loop that leaves each thread to itself, under any schedule */
} sharing;

static void share_statements(sharing *state, sly_stmt *first);

static sly_expr *ask(const sharing *state, const sly_token *where, const char *name, sly_ctype_kind result, int count,
                     sly_expr *const *arguments)
{
    state->code.instance->must_inline = true;
    return sly_ask_schedule(state->code.arena, where, name, sly_basic(result), count, arguments);
}

static sly_stmt *emit(sharing *state, const sly_token *where, sly_stmt_kind kind, sly_expr *value)
{
    sly_stmt *const statement = sly_emit(&state->code, where, kind, value);
    statement->varies = UINT8_MAX;
    return statement;
}

static sly_stmt *emit_copy(sharing *state, const sly_stmt *source)
{
    sly_stmt *const copy = emit(state, source->where, source->kind, NULL);
    *copy = *source;
    copy->next = NULL;
    return copy;
}

/* Gives a list of its own to what is emitted until the matching `close_list`, which returns that list. */
static sly_stmts *open_list(sharing *state)
{
    sly_stmts *const outer = state->code.out;
    state->code.out = SLY_NEW(state->code.arena, sly_stmts);
    return outer;
}

static sly_stmt *close_list(sharing *state, sly_stmts *outer)
{
    sly_stmt *const first = state->code.out->first;
    state->code.out = outer;
    return first;
}

static sly_stmt *share_nested(sharing *state, sly_stmt *first)
{
    sly_stmts *const outer = open_list(state);
    share_statements(state, first);
    return close_list(state, outer);
}

/* Adding it changes nothing, even the sign of a zero. */
static sly_expr *empty_sum(sly_arena *arena, const sly_token *where, const sly_ctype *type)
{
    return sly_is_floating(type) ? sly_real(arena, where, type, -0.0L) : sly_zero(arena, where, type);
}

/* In the order of sly_group_needs. Integer sums are unsigned, so that they wrap. */
static int total_type(sly_reduction_kind kind, const sly_ctype *type)
{
    if (sly_is_floating(type))
        return type->kind == SLY_C_FLOAT ? 4 : 5;
    return 2 * (type->size == 8) + (kind == SLY_SUM || !type->is_signed);
}

/* Gives each of the `lanes` threads their total. `was_nan` may be NULL, for false: see print/group_code.c. */
static void emit_reduction(sharing *state, sly_expr *lanes, sly_reduction_kind kind, sly_expr *variable,
                           sly_expr *was_nan)
{
    static const sly_ctype_kind types[] = {SLY_C_INT, SLY_C_UINT, SLY_C_INT64, SLY_C_UINT64, SLY_C_FLOAT, SLY_C_DOUBLE};
    sly_arena *const arena = state->code.arena;
    const int type = total_type(kind, variable->type), number = SLY_TOTAL_TYPES * (int)kind + type;
    state->needs->reducers |= 1U << number;
    sly_expr *const total =
        ask(state, lanes->where, sly_format_in(arena, "sley_reduce_group_loop_%d", number), types[type], 3,
            (sly_expr *[]){was_nan ? was_nan : sly_zero(arena, lanes->where, sly_basic(SLY_C_INT)), lanes,
                           sly_converted(arena, variable, sly_basic(types[type]))});
    sly_store(&state->code, variable, sly_converted(arena, total, sly_unqualified(arena, variable->type)));
}

static sly_expr *new_variable(sharing *state, const char *name, sly_expr *value)
{
    sly_object *const object = sly_new_variable(&state->code, value->where, name,
                                                sly_unqualified(state->code.arena, value->type), value->spaces);
    emit(state, value->where, SLY_STMT_DECLARE, value)->object = object;
    return sly_use_of(state->code.arena, value->where, object);
}

/* Returns the variable that holds the size of the group. */
static sly_expr *emit_once(sharing *state, const sly_stmt *statement)
{
    const sly_token *const where = statement->where;
    sly_expr *const lanes = new_variable(state, "lanes", ask(state, where, "sley_begin_once", SLY_C_INT, 0, NULL));
    sly_stmt *const test = emit(state, where, SLY_STMT_IF, ask(state, where, "sley_is_first", SLY_C_INT, 1, &lanes));
    sly_stmts *const outer = open_list(state);
    emit_copy(state, statement);
    test->body = close_list(state, outer);
    emit(state, where, SLY_STMT_EVALUATE, ask(state, where, "sley_rejoin", SLY_C_VOID, 1, &lanes));
    emit(state, where, SLY_STMT_EVALUATE, ask(state, where, "sley_order_writes", SLY_C_VOID, 1, &lanes));
    return lanes;
}

/* The first thread makes the call, and the others get its result as a sum to which they add nothing. */
static sly_expr *emit_broadcast(sharing *state, sly_expr *call)
{
    sly_expr *const found = new_variable(state, "found", empty_sum(state->code.arena, call->where, call->type));
    sly_expr *const lanes = emit_once(state, &(sly_stmt){SLY_STMT_ASSIGN, call->where, .place = found, .value = call});
    emit_reduction(state, lanes, SLY_SUM, found, NULL);
    state->needs->is_in_step = false;
    return found;
}

static void emit_leaving(sharing *state, sly_expr *condition)
{
    sly_stmt *const test = emit(state, condition->where, SLY_STMT_IF, condition);
    sly_stmts *const outer = open_list(state);
    sly_emit_return(&state->code, condition->where);
    test->body = close_list(state, outer);
}

static bool is_global(sly_expr *place)
{
    const sly_expr *const root = sly_root_of(place);
    if (root->kind != SLY_EXPR_DEREFERENCE)
        return root->kind != SLY_EXPR_OBJECT;
    const unsigned spaces = root->operands[0]->spaces ? root->operands[0]->spaces : root->lies_in;
    return sly_is_total(root) || (spaces & SLY_IN_GLOBAL);
}

static bool is_global_effect(const sly_expr *value)
{
    return value && value->kind == SLY_EXPR_BUILTIN &&
           (value->builtin->kind == SLY_BUILTIN_PRINT || (value->lies_in & SLY_IN_GLOBAL));
}

static bool calls_with_effects(const sly_expr *value)
{
    return value && value->kind == SLY_EXPR_CALL && value->function->has_effects;
}

typedef struct contents {
    const sharing *state;
    bool acts, has_shared_loop;
} contents;

static bool can_share(const sharing *state, const sly_stmt *statement)
{
    return statement->parallel && sly_can_share(state->patterns, statement->parallel);
}

static void note_contents(void *context, sly_stmt *statement)
{
    contents *const found = context;
    found->acts |= (statement->place && is_global(statement->place)) || is_global_effect(statement->value) ||
                   calls_with_effects(statement->value);
    found->has_shared_loop |= can_share(found->state, statement) ||
                              (calls_with_effects(statement->value) && statement->value->function->has_parallel_loop);
}

/* Only the first thread keeps what a sum starts with, and they all keep a minimum or a maximum. Returns the `was_nan`
 * of emit_reduction. */
static sly_expr *start_reduction(sharing *state, const sly_loop_reduction *reduction, sly_expr *lanes)
{
    sly_arena *const arena = state->code.arena;
    const sly_token *const where = lanes->where;
    sly_expr *const variable = sly_use_of(arena, where, reduction->object);
    if (reduction->kind != SLY_SUM) {
        if (!sly_is_floating(variable->type))
            return NULL;
        return new_variable(state, "was_nan", sly_binary(arena, where, SLY_OP_UNEQUAL, variable, variable));
    }
    sly_stmt *const test =
        emit(state, where, SLY_STMT_IF,
             sly_unary(arena, where, SLY_OP_NOT, ask(state, where, "sley_is_first", SLY_C_INT, 1, &lanes)));
    sly_stmts *const outer = open_list(state);
    emit(state, where, SLY_STMT_ASSIGN, empty_sum(arena, where, variable->type))->place = variable;
    test->body = close_list(state, outer);
    return NULL;
}

/* If an assertion has failed in any thread's turns, they all leave. */
static void emit_shared_stop(sharing *state, sly_expr *lanes)
{
    sly_expr *const stopped = sly_builtin_call(state->code.arena, lanes->where, sly_builtin_of(SLY_BUILTIN_STOPPED),
                                               sly_basic(SLY_C_INT), 0, NULL);
    sly_expr *const count = new_variable(state, "stopped", stopped);
    emit_reduction(state, lanes, SLY_SUM, count, NULL);
    emit(state, lanes->where, SLY_STMT_EVALUATE, ask(state, lanes->where, "sley_set_stopped", SLY_C_VOID, 1, &count));
    sly_stmts *const outer = open_list(state);
    emit_leaving(state, stopped);
    share_statements(state, close_list(state, outer));
}

static void share_loop(sharing *state, sly_stmt *source)
{
    sly_arena *const arena = state->code.arena;
    const sly_token *const where = source->where;
    sly_parallel_loop *const loop = source->parallel;
    const sly_ctype *const type = sly_basic(SLY_C_INT);
    contents inside = {.state = state};
    sly_visit_statements(&(sly_visitor){NULL, note_contents, &inside}, source->body);
    state->needs->loops |= 1U << loop->number;
    state->needs->writes_in_loop |= inside.acts;

    sly_expr *const number = sly_integer(arena, where, type, (uint64_t)loop->number);
    sly_expr *const turns = sly_binary(arena, where, SLY_OP_SUBTRACT, sly_use_of(arena, where, loop->end),
                                       sly_use_of(arena, where, loop->counter));
    emit_leaving(state, ask(state, where, "sley_defers", SLY_C_INT, 2, (sly_expr *[]){number, turns}));
    sly_expr *const arguments[] = {number, sly_integer(arena, where, type, inside.acts),
                                   sly_integer(arena, where, type, !inside.has_shared_loop)};
    sly_expr *const lanes = new_variable(state, "lanes", ask(state, where, "sley_begin_loop", SLY_C_INT, 3, arguments));
    loop->lanes = lanes->object;
    sly_expr **const was_nan = SLY_NEW_ARRAY(arena, sly_expr *, loop->reductions.count);
    for (int k = 0; k < loop->reductions.count; k++)
        was_nan[k] = start_reduction(state, loop->reductions.items[k], lanes);

    sly_label *end = NULL, **const outer_end = state->end_of_loop;
    state->end_of_loop = &end;
    state->is_alone = !inside.has_shared_loop;
    sly_stmt *const shared = emit_copy(state, source);
    shared->body = share_nested(state, source->body);
    state->is_alone = false;
    state->end_of_loop = outer_end;

    if (end)
        emit(state, where, SLY_STMT_LABEL, NULL)->label = end;
    emit(state, where, SLY_STMT_EVALUATE, ask(state, where, "sley_rejoin", SLY_C_VOID, 1, &lanes));
    for (int k = 0; k < loop->reductions.count; k++) {
        const sly_loop_reduction *const reduction = loop->reductions.items[k];
        emit_reduction(state, lanes, reduction->kind, sly_use_of(arena, where, reduction->object), was_nan[k]);
    }
    if (loop->reductions.count == 0) /* a reduction is a barrier already */
        emit(state, where, SLY_STMT_EVALUATE, ask(state, where, "sley_order_writes", SLY_C_VOID, 1, &lanes));
    if (end)
        emit_shared_stop(state, lanes);
}

static void share_stop(sharing *state, const sly_stmt *source)
{
    if (!*state->end_of_loop) {
        *state->end_of_loop = SLY_NEW(state->code.arena, sly_label);
        (*state->end_of_loop)->name = "end_of_turns";
    }
    sly_stmt *const test = emit_copy(state, source);
    sly_stmts *const outer = open_list(state);
    emit(state, source->where, SLY_STMT_GOTO, NULL)->label = *state->end_of_loop;
    test->body = close_list(state, outer);
}

/* For a statement that holds no others. In lowered code, only the outermost node of its value can have an effect. */
static void share_simple(sharing *state, const sly_stmt *source)
{
    sly_stmt rest = *source;
    const bool is_stored = rest.place && is_global(rest.place);
    const bool may_defer = calls_with_effects(rest.value) && rest.value->function->has_parallel_loop;
    if (is_global_effect(rest.value) && rest.kind == SLY_STMT_EVALUATE) {
        emit_once(state, &rest);
        return;
    }
    if (is_global_effect(rest.value))
        rest.value = emit_broadcast(state, rest.value);
    else if (calls_with_effects(rest.value) && rest.kind == SLY_STMT_ASSIGN)
        rest.value = new_variable(state, "value", rest.value);
    if (rest.kind != SLY_STMT_ASSIGN)
        emit_copy(state, &rest);
    if (may_defer && rest.kind != SLY_STMT_RETURN)
        emit_leaving(state, ask(state, rest.where, "sley_has_deferred", SLY_C_INT, 0, NULL));
    if (is_stored)
        emit_once(state, &rest);
    else if (rest.kind == SLY_STMT_ASSIGN)
        emit_copy(state, &rest);
}

/* A const view is no exception: it may be of an array that the kernel also writes. */
static void note_use(void *context, sly_expr *expr)
{
    const sharing *const state = context;
    if (expr->kind == SLY_EXPR_ELEMENT || expr->kind == SLY_EXPR_FIELD) {
        const int parameter = sly_parameter_under(state->code.module, expr->operands[0]);
        state->needs->read_by_all |= parameter < 0 ? UINT64_MAX : (uint64_t)1 << parameter;
    } else if ((expr->kind == SLY_EXPR_DEREFERENCE && is_global(expr)) || sly_is_builtin(expr, SLY_BUILTIN_COPY)) {
        state->needs->read_by_all = UINT64_MAX;
    }
}

/* A loop's step has room for no more than assignments, so one that acts moves to where each iteration begins. */
static void share_plain_loop(sharing *state, const sly_stmt *source)
{
    sly_arena *const arena = state->code.arena;
    const sly_token *const where = source->where;
    contents step = {.state = state};
    sly_visit_statements(&(sly_visitor){NULL, note_contents, &step}, source->other);
    if (!step.acts || state->is_alone) {
        (void)share_nested(state, source->other); /* to note what it reads */
        sly_stmt *const loop = emit_copy(state, source);
        loop->body = share_nested(state, source->body);
        return;
    }
    sly_expr *const has_run = new_variable(state, "has_run", sly_zero(arena, where, sly_basic(SLY_C_INT)));
    sly_stmt *const loop = emit(state, where, SLY_STMT_LOOP, NULL);
    sly_stmts *const outer = open_list(state), leaving = {0};
    sly_stmt *const later = emit(state, where, SLY_STMT_IF, has_run);
    later->body = share_nested(state, source->other);
    if (source->value)
        emit(state, where, SLY_STMT_IF, sly_unary(arena, where, SLY_OP_NOT, source->value))->body =
            sly_add_statement(arena, &leaving, where, SLY_STMT_BREAK, NULL);
    sly_store(&state->code, has_run, sly_integer(arena, where, has_run->type, 1));
    share_statements(state, source->body);
    loop->body = close_list(state, outer);
}

static void share_statements(sharing *state, sly_stmt *first)
{
    for (sly_stmt *source = first; source; source = source->next) {
        const sly_visitor uses = {note_use, NULL, state};
        if (!state->is_alone)
            sly_visit_expression(&uses, source->value);
        for (int k = 0; !state->is_alone && source->place && k < source->place->count; k++)
            sly_visit_expression(&uses, source->place->operands[k]);

        if (sly_is_stop(source) && state->end_of_loop) {
            share_stop(state, source);
        } else if (can_share(state, source)) {
            share_loop(state, source);
        } else if (source->kind == SLY_STMT_LOOP) {
            share_plain_loop(state, source);
        } else if (state->is_alone || source->body || source->other) {
            sly_stmt *const copy = emit_copy(state, source);
            copy->body = share_nested(state, source->body);
            copy->other = share_nested(state, source->other);
        } else {
            share_simple(state, source);
        }
    }
}

/* A call that is not inlined would keep the context in memory. */
static void note_call(void *context, sly_expr *expr)
{
    ((sly_function *)context)->must_inline |= expr->kind == SLY_EXPR_CALL && expr->function->must_inline;
}

static void note_divergence(void *context, sly_stmt *statement)
{
    const sly_expr *const value = statement->value;
    *(bool *)context |= statement->parallel || statement->kind == SLY_STMT_RETURN ||
                        (calls_with_effects(value) && value->function->has_parallel_loop);
}

static bool is_in_step(const sly_module *module, const sly_translation *translation)
{
    const sly_function *const body = sly_lowered_body(module);
    const sly_traits *const traits = &translation->traits;
    bool diverges = body->has_jumps || traits->asserts;
    const sly_visitor visitor = {NULL, note_divergence, &diverges};
    for (sly_stmt *statement = body->body; statement; statement = statement->next) {
        if (!statement->parallel)
            note_divergence(&diverges, statement);
        sly_visit_statements(&visitor, statement->body);
        sly_visit_statements(&visitor, statement->other);
    }
    return !diverges;
}

void sly_share_among_groups(const sly_module *module, sly_translation *translation)
{
    translation->group.owned = sly_find_owned_views(module);
    sly_stage_rows(module, translation);
    translation->group.is_in_step = is_in_step(module, translation);
    for (int k = 0; k < module->instances.count; k++) {
        sly_function *const function = module->instances.items[k];
        sharing state = {{module->arena, module, translation->dialect.language == SLY_OPENCL, .instance = function},
                         &translation->patterns,
                         .needs = &translation->group};
        function->body = share_nested(&state, function->body);
        sly_visit_statements(&(sly_visitor){note_call, NULL, function}, function->body);
    }
}
