/* Reading and writing lvalues, whose pointer may be generic. */
#include "compile/transform/lowering.h"

sly_expr *sly_kept(sly_lowering *state, sly_expr *value)
{
    if (sly_is_constant(value) || (value->kind == SLY_EXPR_OBJECT && value->object->is_snapshot))
        return value;
    sly_object *const object =
        sly_new_variable(state, value->where, "value", sly_unqualified(state->arena, value->type), value->spaces);
    object->is_snapshot = true;
    sly_emit(state, value->where, SLY_STMT_DECLARE, value)->object = object;
    return sly_use_of(state->arena, value->where, object);
}

/* Nothing but an assignment to it can change a variable whose address is not taken. */
static sly_expr *kept_operand(sly_lowering *state, sly_expr *value)
{
    return value->kind == SLY_EXPR_OBJECT && !value->object->is_addressed ? value : sly_kept(state, value);
}

sly_expr *sly_kept_place(sly_lowering *state, sly_expr *place)
{
    sly_expr *operands[2];
    const bool is_part = place->kind == SLY_EXPR_MEMBER || place->kind == SLY_EXPR_SUBSCRIPT;
    for (int k = 0; k < place->count; k++)
        operands[k] =
            is_part && k == 0 ? sly_kept_place(state, place->operands[0]) : kept_operand(state, place->operands[k]);
    return place->count > 0 ? sly_with_operands(state->arena, place, operands) : place;
}

sly_expr *sly_pointer_as(sly_lowering *state, sly_expr *pointer, const sly_ctype *type, unsigned spaces)
{
    if (pointer->spaces == spaces && sly_are_compatible(pointer->type, type))
        return pointer;
    sly_expr *const conversion = sly_new_expr(state->arena, pointer->where, SLY_EXPR_CONVERT, type, 1, &pointer);
    conversion->spaces = spaces;
    return conversion;
}

/* The same place, given that its generic pointer is to this space. */
static sly_expr *in_space(sly_lowering *state, sly_expr *place, unsigned space)
{
    sly_expr *const first = place->operands[0];
    sly_expr *const operands[] = {place->kind == SLY_EXPR_DEREFERENCE ? sly_pointer_as(state, first, first->type, space)
                                                                      : in_space(state, first, space),
                                  place->count > 1 ? place->operands[1] : NULL};
    return sly_with_operands(state->arena, place, operands);
}

static unsigned first_space(unsigned spaces)
{
    return spaces & -spaces;
}

static sly_expr *points_to_space(sly_lowering *state, sly_expr *pointer, unsigned space)
{
    const sly_ctype *const type = sly_basic(SLY_C_INT);
    sly_expr *const actual =
        sly_builtin_call(state->arena, pointer->where, sly_builtin_of(SLY_BUILTIN_SPACE_OF), type, 1, &pointer);
    return sly_binary(state->arena, pointer->where, SLY_OP_EQUAL, actual,
                      sly_integer(state->arena, pointer->where, type, (uint64_t)__builtin_ctz(space)));
}

/* The place's value or, with `address_spaces`, its address, if it is in one of these spaces. */
static sly_expr *choose_by_space(sly_lowering *state, sly_expr *place, unsigned spaces, unsigned address_spaces)
{
    const unsigned space = first_space(spaces);
    sly_expr *const plain = in_space(state, place, space);
    sly_expr *const result = address_spaces ? sly_address_in(state, plain, address_spaces) : sly_load(state, plain);
    if (space == spaces)
        return result;
    return sly_choice(state->arena, place->where, points_to_space(state, sly_root_of(place)->operands[0], space),
                      result, choose_by_space(state, place, spaces - space, address_spaces));
}

sly_expr *sly_load(sly_lowering *state, sly_expr *place)
{
    const unsigned spaces = sly_spaces_of_place(place);
    if (sly_is_generic(spaces))
        return choose_by_space(state, sly_kept_place(state, place), spaces, 0);
    return sly_is_bit_field(place) ? sly_load_bits(state, sly_kept_place(state, place)) : place;
}

sly_expr *sly_address_in(sly_lowering *state, sly_expr *place, unsigned spaces)
{
    const unsigned own = sly_spaces_of_place(place);
    if (sly_is_generic(own))
        return choose_by_space(state, sly_kept_place(state, place), own, spaces);
    const sly_ctype *const type = sly_derive(state->arena, place->where, SLY_C_POINTER, place->type, 0);
    sly_expr *const address = sly_new_expr(state->arena, place->where, SLY_EXPR_ADDRESS, type, 1, &place);
    address->spaces = state->has_spaces ? own : 0;
    return sly_pointer_as(state, address, type, spaces);
}

/* Emits a test for the first of the spaces, or a block if it is the only one, and sends what follows to its body. */
static sly_stmt *enter_space(sly_lowering *state, sly_expr *pointer, unsigned spaces, sly_stmts *body)
{
    sly_stmt *const test =
        sly_emit(state, pointer->where, sly_is_generic(spaces) ? SLY_STMT_IF : SLY_STMT_BLOCK,
                 sly_is_generic(spaces) ? points_to_space(state, pointer, first_space(spaces)) : NULL);
    state->out = body;
    return test;
}

static void store_by_space(sly_lowering *state, sly_expr *place, sly_expr *value, unsigned spaces)
{
    sly_stmts body = {0}, rest = {0}, *const outer = state->out;
    sly_stmt *const test = enter_space(state, sly_root_of(place)->operands[0], spaces, &body);
    sly_store(state, in_space(state, place, first_space(spaces)), value);
    state->out = &rest;
    if (sly_is_generic(spaces))
        store_by_space(state, place, value, spaces - first_space(spaces));
    state->out = outer;
    test->body = body.first;
    test->other = rest.first;
}

void sly_store(sly_lowering *state, sly_expr *place, sly_expr *value)
{
    const unsigned spaces = sly_spaces_of_place(place);
    sly_expr *const root = sly_root_of(place);
    if (root->kind == SLY_EXPR_OBJECT && root->object->is_static)
        sly_refuse(state->arena, place->where,
                   "this writes to const data, or to a string: copy that to a variable first");
    /* An empty struct has a byte on a device. A helper that is given a string must have another way than to write. */
    if (sly_size_of(place->type) == 0 || spaces == SLY_IN_CONSTANT) {
        if (value->kind == SLY_EXPR_CALL)
            sly_emit(state, value->where, SLY_STMT_EVALUATE, value);
        return;
    }
    if (root->kind == SLY_EXPR_OBJECT)
        root->object->is_reassigned = true;
    if (sly_is_generic(spaces)) {
        value = sly_kept(state, value);
        store_by_space(state, sly_kept_place(state, place), value, spaces & ~(unsigned)SLY_IN_CONSTANT);
    } else if (sly_is_bit_field(place)) {
        value = sly_kept(state, value);
        sly_store_bits(state, sly_kept_place(state, place), value);
    } else {
        /* The value will be an argument: see with_lowered_arguments. */
        if (state->has_spaces && place->type->tag && sly_is_misaligned(place))
            value = sly_kept(state, value);
        sly_emit(state, place->where, SLY_STMT_ASSIGN, value)->place = place;
    }
}

/* Those that the call can take there. */
static unsigned possible_spaces(const sly_expr *call, int k)
{
    const unsigned spaces = call->operands[k]->spaces;
    if (call->builtin->kind == SLY_BUILTIN_ATOMIC)
        return spaces & (SLY_IN_GLOBAL | SLY_IN_SHARED);
    return k == 0 ? spaces & ~(unsigned)SLY_IN_CONSTANT : spaces;
}

static void dispatch_from(sly_lowering *state, sly_expr *call, sly_expr *result, int k);

static void dispatch_operand(sly_lowering *state, sly_expr *call, sly_expr *result, int k, unsigned spaces)
{
    sly_expr *const pointer = call->operands[k], *const plain = sly_with_operands(state->arena, call, call->operands);
    sly_stmts body = {0}, rest = {0}, *const outer = state->out;
    sly_stmt *const test = enter_space(state, pointer, spaces, &body);
    plain->operands[k] = sly_pointer_as(state, pointer, pointer->type, first_space(spaces));
    dispatch_from(state, plain, result, k + 1);
    state->out = &rest;
    if (sly_is_generic(spaces))
        dispatch_operand(state, call, result, k, spaces - first_space(spaces));
    state->out = outer;
    test->body = body.first;
    test->other = rest.first;
}

static void dispatch_from(sly_lowering *state, sly_expr *call, sly_expr *result, int k)
{
    while (k < call->count && !sly_is_generic(call->operands[k]->spaces))
        k++;
    if (k < call->count && !possible_spaces(call, k))
        sly_refuse(state->arena, call->where,
                   "an atomic operation can't take a local variable on a GPU: use a plain one");
    if (k < call->count)
        dispatch_operand(state, call, result, k, possible_spaces(call, k));
    else if (result)
        sly_store(state, result, call);
    else
        sly_emit(state, call->where, SLY_STMT_EVALUATE, call);
}

void sly_dispatch_builtin(sly_lowering *state, sly_expr *call, sly_expr *result)
{
    for (int k = 0; k < call->count; k++)
        call->operands[k] = sly_kept(state, call->operands[k]);
    dispatch_from(state, call, result, 0);
}
