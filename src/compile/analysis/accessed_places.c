/* Which element of which parameter an lvalue is, through views and through pointers. */
#include "compile/analysis/access_walk.h"

const sly_access_symbol sly_no_symbol = {0};

bool sly_is_own_element(const sley_kernel_ *kernel, const sly_sure_access *access)
{
    if (access->parameter < 0 || kernel->parameters[access->parameter].rank != kernel->rank)
        return false;
    for (int axis = 0; axis < kernel->rank; axis++) {
        const sly_affine own = {.count = 1, .terms = {{1, .unknown = SLY_OF_INDEX, .axis = (uint8_t)axis}}};
        if (!sly_are_equal(access->indices[axis], &own))
            return false;
    }
    return true;
}

/* Not every tile and thread is inside the extent, so under sley_inside() only positions count. */
static bool is_reached_by_all(const sly_access_walk *state, const sly_affine *value)
{
    for (int k = 0; state->is_inside && value && k < value->count; k++) {
        const sly_term *const term = &value->terms[k];
        if (term->unknown == SLY_OF_TILE ||
            (term->unknown == SLY_OF_COUNTER && term->axis < state->phase_depth + state->kernel->rank))
            return false;
    }
    return true;
}

void sly_note_sure_access(const sly_access_walk *state, sly_sure_access access)
{
    bool is_sure = state->sure != NULL;
    for (const sly_counter *loop = state->loops; loop; loop = loop->outer)
        is_sure &= is_reached_by_all(state, loop->first) && is_reached_by_all(state, loop->last);
    for (int axis = 0; axis < SLEY_MAX_RANK; axis++)
        is_sure &= is_reached_by_all(state, access.indices[axis]);
    if (!is_sure)
        return;
    sly_sure_access *const copy = SLY_NEW(state->arena, sly_sure_access);
    *copy = access;
    copy->loops = state->loops;
    sly_add_item(state->arena, state->sure, copy);
}

static void use_access(sly_access_walk *state, sly_sure_access access, sly_place_use how)
{
    const bool is_own = sly_is_own_element(state->kernel, &access);
    state->found->own_read |= (uint64_t)(is_own && how != SLY_PLACE_REPLACED) << access.parameter;
    state->found->used_otherwise |= (uint64_t)(!is_own || how != SLY_PLACE_REPLACED) << access.parameter;
    state->found->used_elsewhere |= (uint64_t)(!is_own || how == SLY_PLACE_ADDRESSED) << access.parameter;
    access.replaces = how == SLY_PLACE_REPLACED;
    if (how != SLY_PLACE_ADDRESSED)
        sly_note_sure_access(state, access);
}

static const sly_access_symbol *use_element(sly_access_walk *state, sly_expr *element, sly_place_use how)
{
    const sly_access_symbol *const view = sly_evaluate_symbol(state, element->operands[0]);
    if (!view->has_parameter) {
        state->found->used_otherwise = state->found->used_elsewhere = UINT64_MAX;
        return &sly_no_symbol;
    }
    if (element->is_array_start)
        return sly_copy_symbol(
            state, &(sly_access_symbol){.parameter = view->parameter, .is_pointee = true, .bytes = view->starts[0]});
    sly_sure_access access = {view->parameter, .where = element->where};
    memcpy(access.indices, view->starts, sizeof access.indices);
    use_access(state, access, how);
    return &sly_no_symbol;
}

void sly_expose_pointer(const sly_access_walk *state, const sly_expr *expr, const sly_access_symbol *value)
{
    if (!sly_is_pointer(expr->type))
        return;
    const uint64_t exposed = value->is_pointer ? (uint64_t)1 << value->parameter : state->pointers;
    state->found->used_otherwise |= exposed;
    state->found->used_elsewhere |= exposed;
}

const sly_access_symbol *sly_moved_symbol(const sly_access_walk *state, const sly_access_symbol *address,
                                          sley_index size, const sly_affine *count)
{
    sly_access_symbol *const result = sly_copy_symbol(state, address);
    result->bytes = sly_affine_sum(state->arena, address->bytes, size, count);
    return result;
}

/* The index of the element that holds the byte at `offset` in the place. */
static const sly_affine *element_of(const sly_access_walk *state, const sly_access_symbol *place, sley_index offset)
{
    const sly_affine *const byte = sly_affine_sum(state->arena, place->bytes, offset, &(sly_affine){.constant = 1});
    return sly_affine_quotient(state->arena, byte, state->kernel->parameters[place->parameter].type.size);
}

static void use_pointee(sly_access_walk *state, const sly_expr *place, const sly_access_symbol *pointee,
                        sly_place_use how)
{
    const sley_index size = sly_size_of(place->type);
    const sly_affine *const first = element_of(state, pointee, 0), *const last = element_of(state, pointee, size - 1);
    const bool is_one = sly_are_equal(first, last);
    if (how == SLY_PLACE_REPLACED && (!is_one || size != state->kernel->parameters[pointee->parameter].type.size))
        how = SLY_PLACE_UPDATED;
    use_access(state, (sly_sure_access){pointee->parameter, .indices = {first}, .where = place->where}, how);
    if (!is_one)
        use_access(state, (sly_sure_access){pointee->parameter, .indices = {last}, .where = place->where}, how);
}

/* A place of several elements, such as a row, is left for its member or subscript to narrow down. */
static const sly_access_symbol *narrow_down(sly_access_walk *state, const sly_expr *place,
                                            const sly_access_symbol *pointee, sly_place_use how)
{
    if (how == SLY_PLACE_ADDRESSED ||
        sly_size_of(place->type) > state->kernel->parameters[pointee->parameter].type.size)
        return pointee;
    use_pointee(state, place, pointee, how);
    return &sly_no_symbol;
}

static const sly_access_symbol *use_dereference(sly_access_walk *state, const sly_expr *place, sly_place_use how)
{
    const sly_access_symbol *const pointer = sly_evaluate_symbol(state, place->operands[0]);
    if (!pointer->is_pointer) {
        sly_expose_pointer(state, place->operands[0], pointer);
        return &sly_no_symbol;
    }
    const sly_access_symbol pointee = {.parameter = pointer->parameter, .is_pointee = true, .bytes = pointer->bytes};
    return narrow_down(state, place, sly_copy_symbol(state, &pointee), how);
}

/* Old code walks from one row of an array into the next, which only a tile's arrays are held to account for. */
static const sly_access_symbol *use_subscript(sly_access_walk *state, sly_expr *place, const sly_access_symbol *whole,
                                              sly_place_use how)
{
    const sly_expr *const array = place->operands[0], *const root = sly_root_of(place);
    const sly_affine *const index = sly_evaluate_symbol(state, place->operands[1])->number;
    if (whole->is_pointee)
        return narrow_down(state, place, sly_moved_symbol(state, whole, sly_size_of(place->type), index), how);
    if (index && how != SLY_PLACE_ADDRESSED && root->kind == SLY_EXPR_OBJECT &&
        (array == root || root->object->space == SLY_IN_SHARED))
        sly_note_sure_access(state,
                             (sly_sure_access){-1, root->object, array->type->length, {index}, .where = place->where});
    return &sly_no_symbol;
}

static const sly_access_symbol *use_member(sly_access_walk *state, const sly_expr *place,
                                           const sly_access_symbol *whole, sly_place_use how)
{
    if (whole->is_pointee)
        return narrow_down(state, place,
                           sly_moved_symbol(state, whole, place->member->offset, &(sly_affine){.constant = 1}), how);
    sly_access_symbol *const member = sly_copy_symbol(state, whole);
    member->offset += place->member->offset;
    return member;
}

static const sly_access_symbol *find_place(sly_access_walk *state, sly_expr *place, sly_place_use how)
{
    const sly_place_use part = how == SLY_PLACE_REPLACED ? SLY_PLACE_UPDATED : how;
    switch (place->kind) {
    case SLY_EXPR_OBJECT: {
        const sly_access_symbol *const value =
            place->object->is_static ? NULL : state->frame->objects[place->object->number];
        return value ? value : &sly_no_symbol;
    }
    case SLY_EXPR_MEMBER:
        return use_member(state, place, find_place(state, place->operands[0], part), how);
    case SLY_EXPR_SUBSCRIPT:
        return use_subscript(state, place, find_place(state, place->operands[0], part), how);
    case SLY_EXPR_ELEMENT:
        return use_element(state, place, how);
    case SLY_EXPR_DEREFERENCE:
        return use_dereference(state, place, how);
    default:
        for (int k = 0; k < place->count; k++)
            (void)sly_evaluate_symbol(state, place->operands[k]);
        return &sly_no_symbol;
    }
}

const sly_access_symbol *sly_use_place(sly_access_walk *state, sly_expr *place, sly_place_use how)
{
    const sly_access_symbol *const found = find_place(state, place, how);
    if (!found->is_pointee)
        return found;
    use_pointee(state, place, found, how);
    return &sly_no_symbol;
}

const sly_access_symbol *sly_address_symbol(sly_access_walk *state, sly_expr *place)
{
    const sly_access_symbol *const found = find_place(state, place, SLY_PLACE_ADDRESSED);
    if (!found->is_pointee)
        return &sly_no_symbol;
    return sly_copy_symbol(
        state, &(sly_access_symbol){.parameter = found->parameter, .is_pointer = true, .bytes = found->bytes});
}
