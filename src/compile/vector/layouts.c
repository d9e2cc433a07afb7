/* Variables that are kept as a value for each of their scalars. A union, and the bytes of bit-fields, are kept as
 * unsigned integers, so that any run of bytes can be read or written. */
#include "compile/vector/generator.h"

enum { MOST_LEAVES = 160 };

static bool add_leaf(sly_leaves *layout, sly_leaf leaf)
{
    if (layout->count == MOST_LEAVES)
        return false;
    layout->leaves[layout->count++] = leaf;
    return true;
}

static bool add_bytes(sly_leaves *layout, sley_index offset, sley_index end, int widest, bool is_padding)
{
    bool fits = true;
    for (int size; fits && offset < end; offset += size) {
        size = widest;
        while (offset % size != 0 || offset + size > end)
            size /= 2;
        fits = add_leaf(layout, (sly_leaf){offset, SLY_UNSIGNED(size), .is_padding = is_padding});
    }
    return fits;
}

static bool add_leaves(sly_leaves *layout, sley_index offset, const sly_ctype *type);

static bool add_members(sly_leaves *layout, sley_index offset, const sly_tag *tag)
{
    if (tag->is_union)
        return !tag->holds_view &&
               add_bytes(layout, offset, offset + tag->size, (int)sly_min(tag->alignment, 8), false);
    bool fits = true, has_bits = false;
    for (int k = 0; k < tag->members.count; k++)
        has_bits |= ((const sly_member *)tag->members.items[k])->is_bit_field;
    sley_index end = offset;
    for (int k = 0; fits && k < tag->members.count; k++) {
        const sly_member *const member = tag->members.items[k];
        if (member->is_bit_field)
            continue;
        fits = add_bytes(layout, end, offset + member->offset, has_bits ? 1 : 4, !has_bits) &&
               add_leaves(layout, offset + member->offset, member->type);
        end = offset + member->offset + sly_size_of(member->type);
    }
    return fits && add_bytes(layout, end, offset + tag->size, has_bits ? 1 : 4, !has_bits);
}

static bool add_leaves(sly_leaves *layout, sley_index offset, const sly_ctype *type)
{
    if (sly_is_handle(type))
        return add_leaf(layout, (sly_leaf){offset, SLY_I64, .is_handle = true});
    if (type->tag)
        return add_members(layout, offset, type->tag);
    if (type->kind != SLY_C_ARRAY)
        return add_leaf(layout, (sly_leaf){offset, .type = sly_number_of(type)});
    bool fits = true;
    for (sley_index k = 0; fits && sly_size_of(type) > 0 && k < type->length; k++)
        fits = add_leaves(layout, offset + k * sly_size_of(type->base), type->base);
    return fits;
}

const sly_leaves *sly_leaves_of(sly_generator *gen, const sly_ctype *type)
{
    const bool is_aggregate = sly_is_aggregate(type);
    for (int k = 0; is_aggregate && k < gen->layouts.count; k++) {
        const sly_leaves *const known = gen->layouts.items[k];
        if (known->type == type || (type->tag && known->type->tag == type->tag))
            return known->leaves ? known : NULL;
    }
    sly_leaves *const layout = SLY_NEW(gen->arena, sly_leaves);
    *layout = (sly_leaves){type, .leaves = SLY_NEW_ARRAY(gen->arena, sly_leaf, is_aggregate ? MOST_LEAVES : 1)};
    if (!add_leaves(layout, 0, type))
        layout->leaves = NULL;
    if (is_aggregate)
        sly_add_item(gen->arena, &gen->layouts, layout);
    return layout->leaves ? layout : NULL;
}

static const sly_value *slot_of(sly_generator *gen, const sly_local *local, int leaf)
{
    const sly_value *const value = gen->now.path.slots[local->first_slot + leaf];
    if (!value && local->layout->leaves[leaf].is_handle)
        sly_give_up(gen, "it uses a view that has no value");
    return value ? value : sly_known(gen, local->layout->leaves[leaf].type, 0);
}

static const sly_value *as_type(sly_generator *gen, const sly_value *value, sly_number type)
{
    if (value->shape == SLY_HANDLE)
        return value;
    if (!value->local || type.is_real)
        return sly_reinterpret(gen, value, type);
    sly_value *const pointer = sly_copy_value(gen, value); /* it may pass through an unsigned long, as in memcpy */
    pointer->type = type;
    return pointer;
}

/* The bits of a value that starts at byte `from`, as they lie in an unsigned integer that starts at byte `to`. */
static const sly_value *move_bits(sly_generator *gen, const sly_value *value, sley_index from, sley_index to, int size)
{
    if (value->shape == SLY_HANDLE)
        sly_give_up(gen, "it uses the bytes of a view");
    const sly_value *bits = sly_reinterpret(gen, value, SLY_UNSIGNED(value->type.size));
    bits = sly_as_number(gen, bits, SLY_UNSIGNED((int)sly_max(sly_max(size, value->type.size), 4)));
    bits = sly_operate_with(gen, from < to ? SLY_OP_SHIFT_RIGHT : SLY_OP_SHIFT_LEFT, bits, 8 * llabs(from - to));
    return sly_as_number(gen, bits, SLY_UNSIGNED(size));
}

static bool overlaps(const sly_leaf *leaf, sley_index offset, int size)
{
    return leaf->offset < offset + size && offset < leaf->offset + leaf->type.size;
}

const sly_value *sly_read_slots(sly_generator *gen, const sly_local *local, sley_index offset, sly_number type)
{
    const sly_value *bits = sly_known(gen, SLY_UNSIGNED(type.size), 0);
    for (int k = 0; k < local->layout->count; k++) {
        const sly_leaf *const leaf = &local->layout->leaves[k];
        if (leaf->offset == offset && leaf->type.size == type.size)
            return as_type(gen, slot_of(gen, local, k), type);
        if (overlaps(leaf, offset, type.size))
            bits = sly_operate(gen, SLY_OP_BIT_OR, bits,
                               move_bits(gen, slot_of(gen, local, k), leaf->offset, offset, type.size));
    }
    return sly_reinterpret(gen, bits, type);
}

static const sly_value *with_bits(sly_generator *gen, const sly_value *old, const sly_leaf *leaf, sley_index offset,
                                  const sly_value *value)
{
    const int size = leaf->type.size;
    const sly_value *const covered =
        move_bits(gen, sly_known(gen, SLY_UNSIGNED(value->type.size), -1), offset, leaf->offset, size);
    const sly_value *const kept =
        sly_operate_with(gen, SLY_OP_BIT_AND, move_bits(gen, old, 0, 0, size), ~covered->constant);
    return sly_operate(gen, SLY_OP_BIT_OR, kept, move_bits(gen, value, offset, leaf->offset, size));
}

void sly_write_slots(sly_generator *gen, const sly_local *local, sley_index offset, const sly_value *value)
{
    for (int k = 0; k < local->layout->count; k++) {
        const sly_leaf *const leaf = &local->layout->leaves[k];
        if (!overlaps(leaf, offset, value->type.size))
            continue;
        if (leaf->is_handle != (value->shape == SLY_HANDLE))
            sly_give_up(gen, "it uses the bytes of a view");
        const bool is_whole = leaf->offset == offset && leaf->type.size == value->type.size;
        const sly_value *const bits = is_whole ? value : with_bits(gen, slot_of(gen, local, k), leaf, offset, value);
        gen->now.path.slots[local->first_slot + k] = as_type(gen, bits, leaf->type);
    }
}
