/* Bit-fields, which OpenCL lacks. Only the bytes that hold one are touched, as C demands of its neighbours. */
#include "base/util.h"
#include "compile/transform/lowering.h"

typedef struct field {
    sly_lowering *state;
    sly_expr *place;
    const sly_ctype *bits; /* an unsigned type that is wide enough */
    int shift, byte_count;
} field;

static field field_at(sly_lowering *state, sly_expr *place)
{
    const int shift = (int)(place->member->first_bit % 8), width = place->member->width;
    return (field){state, place, sly_basic(width <= 32 ? SLY_C_UINT : SLY_C_UINT64), shift, (shift + width + 7) / 8};
}

static sly_expr *byte_of(const field *at, int k)
{
    sly_arena *const arena = at->state->arena;
    const sly_expr *const place = at->place;
    return sly_subscript(arena, sly_member_of(arena, place->where, place->operands[0], place->member->filler),
                         sly_long(arena, place->where, place->member->first_bit / 8 + k));
}

static sly_expr *apply(const field *at, sly_operation operation, sly_expr *value, uint64_t constant)
{
    sly_arena *const arena = at->state->arena;
    return sly_binary(arena, value->where, operation, value, sly_integer(arena, value->where, value->type, constant));
}

/* To the right if `places` is negative. */
static sly_expr *shifted(const field *at, sly_expr *value, int places)
{
    return places == 0 ? value
                       : apply(at, places > 0 ? SLY_OP_SHIFT_LEFT : SLY_OP_SHIFT_RIGHT, value, (uint64_t)abs(places));
}

sly_expr *sly_load_bits(sly_lowering *state, sly_expr *place)
{
    const field at = field_at(state, place);
    const int spare = 8 * (int)at.bits->size - place->member->width;
    sly_expr *all = NULL;
    SLY_ASSUME(at.byte_count > 0);
    for (int k = 0; k < at.byte_count; k++) {
        sly_expr *const part = shifted(&at, sly_converted(state->arena, byte_of(&at, k), at.bits), 8 * k - at.shift);
        all = all ? sly_binary(state->arena, place->where, SLY_OP_BIT_OR, all, part) : part;
    }
    sly_expr *const at_top =
        sly_converted(state->arena, shifted(&at, all, spare), sly_basic(at.bits->kind - place->type->is_signed));
    return sly_converted(state->arena, shifted(&at, at_top, -spare), place->type);
}

void sly_store_bits(sly_lowering *state, sly_expr *place, sly_expr *value)
{
    const field at = field_at(state, place);
    sly_expr *const bits = sly_converted(state->arena, value, at.bits);
    for (int k = 0; k < at.byte_count; k++) {
        const int low = k == 0 ? at.shift : 0, high = (int)sly_min(8, at.shift + place->member->width - 8 * k);
        const uint64_t mask = (1U << high) - (1U << low);
        sly_expr *const byte = byte_of(&at, k), *part = shifted(&at, bits, at.shift - 8 * k);
        if (mask != 0xff)
            part = sly_binary(state->arena, place->where, SLY_OP_BIT_OR, apply(&at, SLY_OP_BIT_AND, part, mask),
                              apply(&at, SLY_OP_BIT_AND, sly_converted(state->arena, byte, at.bits), 0xff & ~mask));
        sly_store(state, byte, sly_converted(state->arena, part, byte->type));
    }
}
