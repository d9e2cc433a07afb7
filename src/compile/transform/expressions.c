/* Lowering expressions. analysis/order.c has refused operands whose order would matter, so the effects of one may be
 * emitted after what is left of another has been made. */
#include "compile/analysis/effects.h"
#include "compile/transform/lowering.h"

/* Compilers limit how deeply brackets nest. */
enum { DEEPEST_EXPRESSION = 64 };

static sly_expr *lower_place(sly_lowering *state, sly_expr *expr);

static sly_expr *new_temporary(sly_lowering *state, const sly_expr *like, const char *name)
{
    sly_object *const object = sly_new_variable(state, like->where, name, sly_unqualified(state->arena, like->type),
                                                sly_spaces_of(state, like->target));
    sly_emit(state, like->where, SLY_STMT_DECLARE, NULL)->object = object;
    return sly_use_of(state->arena, like->where, object);
}

/* A literal lasts as long as its block, which may be longer than the statements that it is lowered among. */
static sly_expr *lower_literal(sly_lowering *state, const sly_expr *expr)
{
    sly_object *const object = sly_lowered_object(state, expr->object);
    sly_expr *const place = sly_use_of(state->arena, expr->where, object);
    object->is_literal = true;
    sly_add_statement(state->arena, &state->hoisted, expr->where, SLY_STMT_DECLARE, NULL)->object = object;
    sly_lower_initializer(state, place, expr->object->initializer);
    return place;
}

static sly_expr *lower_whole(sly_lowering *state, sly_expr *whole)
{
    if (sly_is_lvalue(whole))
        return lower_place(state, whole);
    sly_expr *const value = sly_lower_last(state, whole), *const copy = new_temporary(state, whole, "whole");
    sly_store(state, copy, value);
    return copy;
}

static sly_expr *lower_place(sly_lowering *state, sly_expr *expr)
{
    sly_expr *operands[2] = {0}, *place;
    if (expr->kind == SLY_EXPR_LITERAL) {
        place = lower_literal(state, expr);
    } else if (expr->kind == SLY_EXPR_OBJECT) {
        sly_object *const object = expr->object->is_static ? expr->object : expr->object->lowered;
        if (!object)
            sly_refuse(state->arena, expr->where, "%s can't be used here in device code", expr->object->name);
        place = sly_use_of(state->arena, expr->where, object);
    } else {
        const bool is_part = expr->kind == SLY_EXPR_MEMBER || expr->kind == SLY_EXPR_SUBSCRIPT;
        for (int k = 0; k < expr->count; k++)
            operands[k] =
                is_part && k == 0 ? lower_whole(state, expr->operands[0]) : sly_lower_value(state, expr->operands[k]);
        place = sly_with_operands(state->arena, expr, operands);
    }
    place->lies_in = expr->kind == SLY_EXPR_DEREFERENCE ? sly_inferred_spaces(state, expr->place) : 0;
    place->spaces = sly_is_pointer(expr->type) ? sly_spaces_of(state, expr->target) : 0;
    return place;
}

static sly_expr *lower_conversion(sly_lowering *state, const sly_expr *expr)
{
    if (expr->type->kind == SLY_C_VOID) {
        sly_lower_effects(state, expr->operands[0]);
        return NULL;
    }
    sly_expr *const value = sly_lower_value(state, expr->operands[0]);
    if (sly_is_pointer(expr->type))
        return sly_pointer_as(state, value, expr->type, sly_spaces_of(state, expr->target));
    return sly_converted(state->arena, value, expr->type);
}

/* gcc lets a void pointer move by bytes. */
static sly_expr *combine(sly_lowering *state, const sly_token *where, sly_operation operation, sly_expr *left,
                         sly_expr *right)
{
    if (!sly_is_pointer(left->type) || left->type->base->kind != SLY_C_VOID || sly_compares(operation))
        return sly_binary(state->arena, where, operation, left, right);
    const sly_ctype *const bytes = sly_derive(state->arena, where, SLY_C_POINTER, sly_basic(SLY_C_UCHAR), 0);
    sly_expr *const result =
        sly_binary(state->arena, where, operation, sly_pointer_as(state, left, bytes, left->spaces),
                   sly_is_pointer(right->type) ? sly_pointer_as(state, right, bytes, right->spaces) : right);
    return sly_is_pointer(right->type) ? result : sly_pointer_as(state, result, left->type, left->spaces);
}

/* One way of a choice, and the statements that it needs. */
typedef struct arm {
    sly_stmts statements;
    sly_expr *value;
} arm;

static arm lower_arm(sly_lowering *state, sly_expr *expr)
{
    arm lowered = {0};
    sly_stmts *const outer = state->out;
    state->out = &lowered.statements;
    lowered.value = sly_lower_value(state, expr);
    state->out = outer;
    return lowered;
}

static sly_stmt *finish_arm(sly_lowering *state, arm way, sly_expr *result)
{
    sly_stmts *const outer = state->out;
    state->out = &way.statements;
    if (result)
        sly_store(state, result, way.value);
    state->out = outer;
    return way.statements.first;
}

static sly_expr *branch(sly_lowering *state, const sly_expr *expr, sly_expr *condition, arm yes, arm no)
{
    sly_expr *const result = expr->type->kind == SLY_C_VOID ? NULL : new_temporary(state, expr, "chosen");
    sly_stmt *const statement = sly_emit(state, expr->where, SLY_STMT_IF, condition);
    statement->body = finish_arm(state, yes, result);
    statement->other = finish_arm(state, no, result);
    return result;
}

static sly_expr *lower_choice(sly_lowering *state, const sly_expr *expr)
{
    if (sly_is_builtin(expr->operands[0], SLY_BUILTIN_PRINTS_STRINGS))
        return sly_lower_value(state, expr->operands[state->has_spaces ? 2 : 1]);
    sly_expr *const condition = sly_lower_value(state, expr->operands[0]);
    const arm yes = lower_arm(state, expr->operands[1]), no = lower_arm(state, expr->operands[2]);
    if (yes.value && !yes.statements.first && !no.statements.first)
        return sly_choice(state->arena, expr->where, condition, yes.value, no.value);
    return branch(state, expr, condition, yes, no);
}

static sly_expr *lower_binary(sly_lowering *state, const sly_expr *expr)
{
    sly_expr *const left = sly_lower_value(state, expr->operands[0]);
    if (!sly_short_circuits(expr->operation))
        return combine(state, expr->where, expr->operation, left, sly_lower_value(state, expr->operands[1]));
    const arm right = lower_arm(state, expr->operands[1]);
    if (!right.statements.first)
        return sly_binary(state->arena, expr->where, expr->operation, left, right.value);
    const arm decided = {.value = sly_integer(state->arena, expr->where, expr->type, expr->operation == SLY_OP_OR)};
    return expr->operation == SLY_OP_AND ? branch(state, expr, left, right, decided)
                                         : branch(state, expr, left, decided, right);
}

/* NVIDIA's OpenCL compiler never finishes if an argument is a struct that lies in global memory. */
static sly_expr *with_lowered_arguments(sly_lowering *state, const sly_expr *call)
{
    sly_expr **const arguments = SLY_NEW_ARRAY(state->arena, sly_expr *, call->count);
    bool has_order = false;
    for (int k = 0; call->count > 1 && sly_has_ordered_arguments(call) && k < call->count; k++)
        has_order |= call->operands[k]->has_effects;
    for (int turn = 0; turn < call->count; turn++) {
        const int k = has_order && sly_takes_last_argument_first(state->module) ? call->count - 1 - turn : turn;
        arguments[k] = sly_lower_value(state, call->operands[k]);
        const bool is_struct_in_memory =
            state->has_spaces && arguments[k]->type->tag &&
            !(sly_is_lvalue(arguments[k]) && sly_spaces_of_place(arguments[k]) == SLY_IN_PRIVATE);
        if ((has_order && turn < call->count - 1) || is_struct_in_memory)
            arguments[k] = sly_kept(state, arguments[k]);
    }
    sly_expr *const lowered = sly_with_operands(state->arena, call, arguments);
    lowered->spaces = sly_is_pointer(call->type) ? sly_spaces_of(state, call->target) : 0;
    return lowered;
}

/* Returns the result of a call that has been made into a statement. */
static sly_expr *emit_call(sly_lowering *state, sly_expr *call, bool is_used)
{
    if (is_used && call->type->kind != SLY_C_VOID)
        return sly_kept(state, call);
    sly_emit(state, call->where, SLY_STMT_EVALUATE, call);
    return NULL;
}

typedef enum use { DISCARDED, USED, USED_AT_ONCE } use;

static sly_expr *lower_call(sly_lowering *state, const sly_expr *source, use how)
{
    sly_expr *const call = with_lowered_arguments(state, source);
    const sly_function *const callee = source->function;
    call->function = sly_instance_for(state, source);
    if (how != DISCARDED && call->type->kind != SLY_C_VOID &&
        (!callee->has_effects || (how == USED_AT_ONCE && !callee->may_stop)))
        return call;
    sly_expr *const result = emit_call(state, call, how != DISCARDED);
    if (callee->may_stop)
        sly_emit_stop(state, call->where);
    return result;
}

static sly_target *written_by(const sly_expr *call)
{
    if (call->builtin->kind == SLY_BUILTIN_PURE)
        return call->operands[call->count - 1]->target;
    return call->builtin->kind >= SLY_BUILTIN_COPY ? call->operands[0]->target : NULL;
}

static sly_expr *lower_builtin(sly_lowering *state, const sly_expr *source, use how)
{
    sly_expr *const call = with_lowered_arguments(state, source), *result = NULL;
    bool has_generic = false;
    if (!sly_builtin_has_effects(call))
        return call;
    call->lies_in = sly_inferred_spaces(state, written_by(source));
    for (int k = 0; k < call->count; k++)
        has_generic |= sly_is_generic(call->operands[k]->spaces) && call->builtin->kind != SLY_BUILTIN_PRINT;
    if (sly_is_pointer(call->type) && how != DISCARDED)
        result = call->operands[0] = sly_kept(state, call->operands[0]);
    else if (has_generic && how != DISCARDED)
        result = new_temporary(state, source, "found");

    if (sly_is_pointer(call->type) && call->operands[0]->spaces == SLY_IN_CONSTANT)
        return result; /* see sly_store */
    if (has_generic)
        sly_dispatch_builtin(state, call, sly_is_pointer(call->type) ? NULL : result);
    else if (result)
        emit_call(state, call, false);
    else
        result = emit_call(state, call, how != DISCARDED);
    if (call->builtin->kind == SLY_BUILTIN_REQUIRE)
        sly_emit_stop(state, call->where);
    return result;
}

static bool is_plain_update(const sly_expr *assignment, sly_expr *place)
{
    return sly_is_arithmetic(place->type) && place->type->kind == assignment->operation_type->kind &&
           !sly_is_bit_field(place) && !sly_is_generic(sly_spaces_of_place(place)) &&
           sly_spaces_of_place(place) != SLY_IN_CONSTANT;
}

/* As in gcc and clang, the value comes before the place is read. */
static sly_expr *lower_update(sly_lowering *state, const sly_expr *expr, use how)
{
    sly_expr *const operand = sly_lower_value(state, expr->operands[1]);
    sly_expr *place = lower_place(state, expr->operands[0]);
    if (how == DISCARDED && is_plain_update(expr, place)) {
        sly_store(state, place, operand);
        state->out->last->operation = expr->operation;
        return NULL;
    }
    place = sly_kept_place(state, place);
    sly_expr *old = sly_load(state, place);
    if (how != DISCARDED && expr->is_postfix)
        old = sly_kept(state, old);
    sly_expr *const result =
        combine(state, expr->where, expr->operation, sly_converted(state->arena, old, expr->operation_type), operand);
    sly_store(state, place, sly_converted(state->arena, result, place->type));
    if (how == DISCARDED)
        return NULL;
    return expr->is_postfix ? old : sly_kept(state, sly_load(state, place));
}

static sly_expr *lower_assignment(sly_lowering *state, const sly_expr *expr, use how)
{
    if (expr->operation != SLY_OP_NONE)
        return lower_update(state, expr, how);
    sly_expr *value = sly_lower_last(state, expr->operands[1]);
    if (how != DISCARDED)
        value = sly_kept(state, value);
    sly_expr *place = lower_place(state, expr->operands[0]);
    const bool is_cut = how != DISCARDED && sly_is_bit_field(place);
    if (is_cut)
        place = sly_kept_place(state, place);
    sly_store(state, place, value);
    return is_cut ? sly_kept(state, sly_load(state, place)) : value;
}

/* Its variables have names of their own, so they need no block. */
static sly_expr *lower_sequence(sly_lowering *state, const sly_expr *expr, use how)
{
    if (expr->kind == SLY_EXPR_STATEMENTS)
        sly_lower_statements(state, expr->statements);
    else
        sly_lower_effects(state, expr->operands[0]);
    if (expr->count == 0)
        return NULL;
    sly_expr *const last = expr->operands[expr->count - 1];
    if (how == DISCARDED)
        sly_lower_effects(state, last);
    return how == DISCARDED ? NULL : sly_lower_value(state, last);
}

static sly_expr *lower(sly_lowering *state, sly_expr *expr, use how)
{
    sly_expr *result;
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        result = sly_with_operands(state->arena, expr, NULL);
        result->spaces = sly_spaces_of(state, expr->target);
        return result;
    case SLY_EXPR_ADDRESS:
        return sly_address_in(state, lower_place(state, expr->operands[0]), sly_spaces_of(state, expr->target));
    case SLY_EXPR_CONVERT:
        return lower_conversion(state, expr);
    case SLY_EXPR_UNARY:
        return sly_unary(state->arena, expr->where, expr->operation, sly_lower_value(state, expr->operands[0]));
    case SLY_EXPR_BINARY:
        return lower_binary(state, expr);
    case SLY_EXPR_CHOICE:
        return lower_choice(state, expr);
    case SLY_EXPR_CALL:
        return lower_call(state, expr, how);
    case SLY_EXPR_BUILTIN:
        return lower_builtin(state, expr, how);
    case SLY_EXPR_ASSIGN:
        return lower_assignment(state, expr, how);
    case SLY_EXPR_COMMA:
    case SLY_EXPR_STATEMENTS:
        return lower_sequence(state, expr, how);
    default:
        result = lower_place(state, expr);
        return how == DISCARDED || expr->type->kind == SLY_C_VOID ? NULL : sly_load(state, result);
    }
}

sly_expr *sly_lower_value(sly_lowering *state, sly_expr *expr)
{
    sly_expr *const value = lower(state, expr, USED);
    return value && value->depth > DEEPEST_EXPRESSION ? sly_kept(state, value) : value;
}

sly_expr *sly_lower_last(sly_lowering *state, sly_expr *expr)
{
    return lower(state, expr, USED_AT_ONCE);
}

void sly_lower_effects(sly_lowering *state, sly_expr *expr)
{
    if (expr->has_effects)
        (void)lower(state, expr, DISCARDED);
}
