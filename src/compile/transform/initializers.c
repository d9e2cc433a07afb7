/* An initialiser becomes an assignment to each of its scalars. */
#include "compile/transform/lowering.h"

/* Up to this size each zero is assigned, which lets the object stay in registers. */
enum { MOST_ASSIGNED_BYTES = 256 };

static void initialize(sly_lowering *state, sly_expr *place, const sly_initializer *initializer, bool is_zeroed);

static const sly_initializer *part_of(const sly_initializer *initializer, sley_index k)
{
    return initializer && k < initializer->parts.count ? initializer->parts.items[k] : NULL;
}

static bool has_hidden_bytes(const sly_tag *tag)
{
    bool has = tag->is_union;
    for (int k = 0; k < tag->members.count; k++)
        has |= ((const sly_member *)tag->members.items[k])->is_bit_field;
    return has;
}

static bool needs_filling(const sly_ctype *type, const sly_initializer *initializer)
{
    const sly_ctype *const element = sly_innermost(type);
    if (sly_is_handle(element) || (element->tag && element->tag->holds_view))
        return false;
    if (type->tag)
        return has_hidden_bytes(type->tag) || (!initializer && type->tag->size > MOST_ASSIGNED_BYTES);
    for (sley_index k = 0; type->size > MOST_ASSIGNED_BYTES && k < type->length; k++)
        if (!part_of(initializer, k))
            return true;
    return false;
}

static void fill_with_zeros(sly_lowering *state, sly_expr *place)
{
    sly_arena *const arena = state->arena;
    const sly_ctype *const type = sly_derive(arena, place->where, SLY_C_POINTER, sly_basic(SLY_C_VOID), 0);
    const unsigned spaces = state->has_spaces ? SLY_IN_PRIVATE : 0;
    sly_expr *const operands[] = {
        sly_pointer_as(state, sly_address_in(state, place, spaces), type, spaces),
        sly_zero(arena, place->where, sly_basic(SLY_C_INT)),
        sly_integer(arena, place->where, sly_basic(SLY_C_UINT64), (uint64_t)sly_size_of(place->type))};
    sly_emit(state, place->where, SLY_STMT_EVALUATE,
             sly_builtin_call(arena, place->where, sly_builtin_of(SLY_BUILTIN_FILL), type, 3, operands));
}

static void initialize_parts(sly_lowering *state, sly_expr *place, const sly_initializer *initializer, bool is_zeroed)
{
    const sly_tag *const tag = place->type->tag;
    sley_index count = tag ? tag->members.count : place->type->length;
    if (is_zeroed || sly_size_of(place->type) == 0)
        count = initializer ? initializer->parts.count : 0;
    for (int k = 0; k < count; k++) {
        const sly_initializer *const part = part_of(initializer, k);
        if ((is_zeroed && !part) || (tag && sly_size_of(((const sly_member *)tag->members.items[k])->type) == 0))
            continue;
        initialize(state,
                   tag ? sly_member_of(state->arena, place->where, place, tag->members.items[k])
                       : sly_subscript(state->arena, place, sly_long(state->arena, place->where, k)),
                   part, is_zeroed);
    }
}

static void initialize(sly_lowering *state, sly_expr *place, const sly_initializer *initializer, bool is_zeroed)
{
    if (initializer && initializer->value) {
        sly_expr *const value = sly_lower_last(state, initializer->value);
        place->spaces = value->spaces;
        sly_store(state, place, value);
    } else if (sly_is_scalar(place->type)) {
        sly_expr *const zero = sly_zero(state->arena, place->where, sly_unqualified(state->arena, place->type));
        if (sly_is_pointer(place->type) && place->kind != SLY_EXPR_OBJECT)
            place->spaces = SLY_IN_CONSTANT | SLY_IN_GLOBAL; /* so that all its bits are set */
        zero->spaces = place->spaces;
        sly_store(state, place, zero);
    } else if (sly_is_aggregate(place->type)) {
        const bool fills = !is_zeroed && needs_filling(place->type, initializer);
        if (fills)
            fill_with_zeros(state, place);
        initialize_parts(state, place, initializer, is_zeroed || fills);
    }
}

void sly_lower_initializer(sly_lowering *state, sly_expr *place, const sly_initializer *initializer)
{
    initialize(state, place, initializer, false);
}
