/* Where variables are kept, and reading and writing through pointers that may be to them. */
#include "compile/vector/generator.h"

enum { MOST_STACK_KIB = 384 };

typedef struct demotion {
    const sly_object *object;
    sly_storage storage;
} demotion;

sly_storage sly_storage_for(const sly_generator *gen, const sly_object *object, sly_storage best)
{
    for (int k = 0; k < gen->demotions.count; k++) {
        const demotion *const known = gen->demotions.items[k];
        if (known->object == object && known->storage > best)
            best = known->storage;
    }
    return best;
}

static _Noreturn void demote(sly_generator *gen, const sly_local *local, sly_storage storage)
{
    if (!local->object || local->storage == SLY_TOTAL)
        sly_give_up(gen, "it needs the address of a temporary");
    demotion *const noted = SLY_NEW(gen->arena, demotion);
    *noted = (demotion){local->object, storage};
    sly_add_item(gen->arena, &gen->demotions, noted);
    gen->refusal = NULL;
    longjmp(gen->retreat, 1);
}

void sly_need_address(sly_generator *gen, const sly_value *pointer)
{
    if (pointer->local)
        demote(gen, pointer->local, SLY_IN_MEMORY);
}

void sly_reserve_stack(sly_generator *gen, sley_index bytes)
{
    if ((gen->now.tally.stack_bytes += bytes) > MOST_STACK_KIB * SLY_KIB * (gen->module->kernel->tile[0] > 0 ? 8 : 1))
        sly_give_up(gen, "its local arrays are too large to have one for each lane");
}

const sly_value *sly_new_buffer(sly_generator *gen, const char *name, sley_index bytes)
{
    const int number = ++gen->serial;
    sly_reserve_stack(gen, bytes);
    sly_add_declaration(gen, SLY_TEXT(gen, "_Alignas(128) u8 %s%d[%jd];", name, number, sly_max(bytes, 1)));
    return sly_new_uniform(gen, SLY_I64, sly_limits_of(SLY_I64), SLY_TEXT(gen, "(i64)%s%d", name, number));
}

static sly_local *new_local(sly_generator *gen, const sly_object *object, const sly_ctype *type, sly_storage best)
{
    sly_local *const local = SLY_NEW(gen->arena, sly_local);
    *local = (sly_local){object, type, sly_storage_for(gen, object, best), .copies = gen->lanes};
    return local;
}

static void place_in_memory(sly_generator *gen, sly_local *local)
{
    const sly_ctype *const element = sly_innermost(local->type);
    if (!local->object || sly_is_handle(element) || (element->tag && element->tag->holds_view))
        sly_give_up(gen, "it needs a large temporary, or a view, in memory");
    if (local->object->alignment > sly_natural_alignment(local->type) && local->copies > 1)
        sly_give_up(gen, "a local array has an alignment of its own");
    local->address = sly_new_buffer(gen, "local", sly_size_of(local->type) * local->copies);
}

sly_local *sly_new_local(sly_generator *gen, const sly_object *object, const sly_ctype *type)
{
    sly_path *const path = &gen->now.path;
    sly_local *const local = new_local(gen, object, type, SLY_IN_REGISTERS);
    if (local->storage == SLY_IN_REGISTERS && !(local->layout = sly_leaves_of(gen, type)))
        local->storage = SLY_INTERLEAVED;
    if (local->storage != SLY_IN_REGISTERS) {
        place_in_memory(gen, local);
        return local;
    }
    if (path->slot_count + local->layout->count > SLY_MOST_SLOTS)
        sly_give_up(gen, "it has too many variables");
    local->first_slot = path->slot_count;
    for (int k = 0; k < local->layout->count; k++)
        path->slots[path->slot_count++] = NULL;
    return local;
}

sly_local *sly_borrow_local(sly_generator *gen, const sly_object *object, const sly_value *address)
{
    sly_local *local = new_local(gen, object, object->type, SLY_BORROWED);
    local->address = address;
    if (local->storage == SLY_BORROWED)
        return local;
    local = sly_new_local(gen, object, object->type);
    sly_write_object(gen, sly_pointer_to(gen, local), object->type, sly_read_object(gen, address, object->type));
    return local;
}

sly_local *sly_new_own_local(sly_generator *gen, const sly_object *object)
{
    const int *const tile = gen->module->kernel->tile;
    sly_local *const local = new_local(gen, object, object->type, SLY_INTERLEAVED);
    local->is_own = true;
    local->copies = tile[0] * tile[1] * tile[2];
    place_in_memory(gen, local);
    sly_forget_memory(gen);
    SLY_LINE(gen, "__builtin_memset((void *)%s, 0, %jd);", sly_scalar(gen, local->address),
             sly_size_of(local->type) * local->copies);
    return local;
}

/* Of each lane's copy, if they are this far apart. */
static const sly_value *start_of_copy(sly_generator *gen, const sly_local *local, sley_index distance)
{
    if (local->copies == 1)
        return local->address;
    return sly_offset_by(gen, local->address, local->is_own ? gen->thread_rank : sly_lane_numbers(gen), NULL, distance);
}

const sly_value *sly_pointer_to(sly_generator *gen, sly_local *local)
{
    if (local->storage == SLY_IN_MEMORY)
        return start_of_copy(gen, local, sly_size_of(local->type));
    sly_value *const pointer = sly_copy_value(gen, sly_known(gen, SLY_I64, 0));
    pointer->local = local;
    return pointer;
}

static bool has_known_offset(const sly_value *pointer, int size)
{
    return pointer->shape == SLY_KNOWN && pointer->constant >= 0 &&
           pointer->constant <= sly_size_of(pointer->local->type) - size;
}

/* For a variable that is not in registers. */
static const sly_value *plain_address(sly_generator *gen, const sly_value *pointer, int size)
{
    sly_local *const local = pointer->local;
    if (!local)
        return pointer;
    if (local->storage == SLY_IN_REGISTERS)
        demote(gen, local, SLY_INTERLEAVED);
    sly_value *const offset = sly_copy_value(gen, pointer);
    offset->local = NULL;
    const sly_value *start = local->address ? local->address : sly_address_of_table(gen, local);
    sley_index spread = 1;
    if (local->storage == SLY_TOTAL) {
        start = start_of_copy(gen, local, sly_size_of(local->type));
    } else if (local->storage == SLY_INTERLEAVED && local->copies > 1) {
        if (size != sly_natural_alignment(local->type) || (offset->shape == SLY_KNOWN && offset->constant % size != 0))
            demote(gen, local, SLY_IN_MEMORY);
        start = start_of_copy(gen, local, size);
        spread = local->copies;
    }
    if (offset->shape != SLY_SCALED)
        return sly_offset_by(gen, start, offset, NULL, spread);
    start = sly_offset_by(gen, start, offset->base, NULL, spread);
    return sly_offset_by(gen, start, offset->index, NULL, spread * offset->scale);
}

const sly_value *sly_read_number(sly_generator *gen, const sly_value *pointer, sly_number type)
{
    const sly_local *const local = pointer->local;
    if (local && local->storage == SLY_IN_REGISTERS && pointer->shape == SLY_KNOWN)
        return sly_read_slots(gen, local, pointer->constant, type);
    if (local && local->object && local->object->is_static && local->object->relocations.count == 0 &&
        has_known_offset(pointer, type.size)) {
        int64_t bits = 0;
        memcpy(&bits, local->object->bytes + pointer->constant, (size_t)type.size);
        return sly_known(gen, type, bits);
    }
    sly_count_operation(gen);
    return sly_load_at(gen, plain_address(gen, pointer, type.size), type);
}

static bool may_change(const sly_generator *gen, const sly_local *local)
{
    bool may = local->first_slot >= gen->gang_slots;
    for (int k = 0; gen->reduced && k < gen->reduced->count; k++)
        may |= gen->reduced->items[k] == local;
    return may;
}

void sly_write_number(sly_generator *gen, const sly_value *pointer, const sly_value *value)
{
    const sly_local *const local = pointer->local;
    if (local && local->storage == SLY_BORROWED)
        demote(gen, local, SLY_IN_REGISTERS);
    if (local && local->storage == SLY_IN_REGISTERS && pointer->shape == SLY_KNOWN) {
        if (!may_change(gen, local))
            sly_give_up(gen, "its lanes assign to a variable that they share");
        sly_write_slots(gen, local, pointer->constant, value);
        return;
    }
    const sly_value *const address = plain_address(gen, pointer, value->type.size);
    if (value->shape == SLY_HANDLE)
        sly_give_up(gen, "it needs a view in memory");
    sly_count_operation(gen);
    sly_store_at(gen, address, value);
}

static const sly_leaves *layout_to_copy(sly_generator *gen, const sly_ctype *type)
{
    const sly_leaves *const layout = sly_leaves_of(gen, type);
    if (!layout)
        sly_give_up(gen, "it copies a large struct");
    return layout;
}

static bool is_in_registers(const sly_value *pointer)
{
    return pointer->local && pointer->local->storage == SLY_IN_REGISTERS && pointer->shape == SLY_KNOWN;
}

static void refuse_volatile(sly_generator *gen, const sly_value *pointer, const sly_ctype *type)
{
    if ((type->qualifiers & SLY_VOLATILE) && !pointer->local)
        sly_give_up(gen, "it uses volatile memory");
}

const sly_value *sly_read_object(sly_generator *gen, const sly_value *pointer, const sly_ctype *type)
{
    refuse_volatile(gen, pointer, type);
    if (sly_is_handle(type) && !is_in_registers(pointer))
        sly_give_up(gen, "it needs a view in memory");
    if (!sly_is_aggregate(type))
        return sly_read_number(gen, pointer, sly_is_handle(type) ? SLY_I64 : sly_number_of(type));
    const sly_leaves *const layout = layout_to_copy(gen, type);
    sly_value *const whole = sly_new_value(gen, SLY_PARTS, SLY_I64, sly_limits_of(SLY_I64));
    whole->parts = SLY_NEW_ARRAY(gen->arena, const sly_value *, layout->count);
    for (int k = 0; k < layout->count; k++)
        if (!layout->leaves[k].is_padding)
            whole->parts[k] =
                sly_read_number(gen, sly_add_bytes(gen, pointer, layout->leaves[k].offset), layout->leaves[k].type);
    return whole;
}

void sly_write_object(sly_generator *gen, const sly_value *pointer, const sly_ctype *type, const sly_value *value)
{
    refuse_volatile(gen, pointer, type);
    if (value->shape != SLY_PARTS) {
        sly_write_number(gen, pointer, value);
        return;
    }
    const sly_leaves *const layout = layout_to_copy(gen, type);
    for (int k = 0; k < layout->count; k++)
        if (value->parts[k])
            sly_write_number(gen, sly_add_bytes(gen, pointer, layout->leaves[k].offset), value->parts[k]);
}
