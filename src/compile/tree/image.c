/* Sley's hosts and devices are all little-endian. */
#include "compile/tree/image.h"

#include "base/util.h"
#include "compile/tree/build.h"

enum { MOST_MEBIBYTES = 64 };

static bool find_address(const sly_expr *pointer, sly_relocation *found);

static void move_by(sly_relocation *found, uint64_t steps, sley_index size)
{
    found->addend = (sley_index)((uint64_t)found->addend + steps * (uint64_t)size);
}

static bool find_place(const sly_expr *lvalue, sly_relocation *found)
{
    switch (lvalue->kind) {
    case SLY_EXPR_OBJECT:
        found->target = lvalue->object;
        return lvalue->object->is_static;
    case SLY_EXPR_DEREFERENCE:
        return find_address(lvalue->operands[0], found);
    case SLY_EXPR_MEMBER:
        move_by(found, 1, lvalue->member->offset);
        return find_place(lvalue->operands[0], found);
    case SLY_EXPR_SUBSCRIPT:
        if (!sly_is_constant(lvalue->operands[1]))
            return false;
        move_by(found, lvalue->operands[1]->integer, sly_size_of(lvalue->type));
        return find_place(lvalue->operands[0], found);
    default:
        return false;
    }
}

static bool find_address(const sly_expr *pointer, sly_relocation *found)
{
    if (!sly_is_pointer(pointer->type))
        return false;
    if (pointer->kind == SLY_EXPR_ADDRESS)
        return find_place(pointer->operands[0], found);
    if (pointer->kind == SLY_EXPR_BINARY && sly_is_constant(pointer->operands[1])) {
        const sley_index size = sly_size_of(pointer->type->base);
        move_by(found, pointer->operands[1]->integer, pointer->operation == SLY_OP_ADD ? size : -size);
    } else if (pointer->kind != SLY_EXPR_CONVERT) {
        return false;
    }
    return find_address(pointer->operands[0], found);
}

/* The bytes of a table that the value is a copy of, as gcc and clang allow in another's initialiser; or NULL. */
static const unsigned char *find_copied(const sly_expr *value)
{
    sly_relocation from = {0};
    if (!sly_is_lvalue(value) || sly_is_bit_field(value) || sly_holds_pointer(value->type) || !find_place(value, &from))
        return NULL;
    const sley_index last = sly_size_of(from.target->type) - sly_size_of(value->type);
    return from.target->bytes && from.addend >= 0 && from.addend <= last ? from.target->bytes + from.addend : NULL;
}

bool sly_is_constant_initializer(const sly_initializer *initializer, bool allows_addresses)
{
    if (!initializer)
        return true;
    if (initializer->value)
        return sly_is_constant(initializer->value) ||
               (allows_addresses && find_address(initializer->value, &(sly_relocation){0}));
    for (int k = 0; k < initializer->parts.count; k++)
        if (!sly_is_constant_initializer(initializer->parts.items[k], allows_addresses))
            return false;
    return true;
}

static void write_constant(sly_arena *arena, unsigned char *to, const sly_expr *value)
{
    if (value->type->kind == SLY_C_FLOAT)
        memcpy(to, &(float){(float)value->real}, sizeof(float));
    else if (value->type->kind == SLY_C_DOUBLE)
        memcpy(to, &(double){(double)value->real}, sizeof(double));
    else if (value->type->kind != SLY_C_LONG_DOUBLE)
        memcpy(to, &value->integer, (size_t)value->type->size);
    else
        sly_refuse(arena, value->where, "long double can't be used in device code: write double");
}

static void write_bits(unsigned char *whole, const sly_member *member, uint64_t value)
{
    unsigned char *const bytes = whole + member->filler->offset;
    for (int k = 0; k < member->width; k++) {
        const sley_index bit = member->first_bit + k;
        bytes[bit / 8] = (unsigned char)(bytes[bit / 8] | (value >> k & 1) << bit % 8);
    }
}

static void write_value(sly_arena *arena, sly_object *object, sley_index offset, const sly_expr *value)
{
    sly_relocation found = {.offset = offset};
    const unsigned char *const copied = find_copied(value);
    if (sly_is_constant(value)) {
        write_constant(arena, object->bytes + offset, value);
    } else if (copied) {
        memmove(object->bytes + offset, copied, (size_t)sly_size_of(value->type));
    } else if (find_address(value, &found)) {
        sly_relocation *const relocation = SLY_NEW(arena, sly_relocation);
        *relocation = found;
        found.target->is_pointed_to = true;
        sly_add_item(arena, &object->relocations, relocation);
    } else {
        sly_refuse(arena, value->where, "the value of %s must be a constant in device code: write the number here",
                   object->name);
    }
}

static void write_part(sly_arena *arena, sly_object *object, sley_index offset, const sly_initializer *initializer)
{
    if (!initializer)
        return;
    if (initializer->value && initializer->value->kind == SLY_EXPR_LITERAL)
        write_part(arena, object, offset, initializer->value->object->initializer);
    else if (initializer->value)
        write_value(arena, object, offset, initializer->value);

    const sly_ctype *const type = initializer->type;
    for (int k = 0; k < initializer->parts.count; k++) {
        const sly_initializer *const part = initializer->parts.items[k];
        const sly_member *const member = type->tag ? type->tag->members.items[k] : NULL;
        if (!member)
            write_part(arena, object, offset + k * sly_size_of(type->base), part);
        else if (!member->is_bit_field)
            write_part(arena, object, offset + member->offset, part);
        else if (part && part->value && sly_is_constant(part->value))
            write_bits(object->bytes + offset, member, part->value->integer);
        else if (part && part->value)
            sly_refuse(arena, part->value->where, "the value of %s must be a constant in device code", object->name);
    }
}

void sly_make_image(sly_arena *arena, sly_object *object)
{
    const sley_index size = sly_size_of(object->type);
    if (size > MOST_MEBIBYTES * SLY_MIB)
        sly_refuse(arena, object->where, "%s has %jd bytes, and the limit for a table is %d MiB: pass it as an array",
                   object->name, size, MOST_MEBIBYTES);
    object->bytes = sly_allocate_in(arena, (size_t)size);
    write_part(arena, object, 0, object->initializer);
}

sly_expr *sly_read_constant(sly_arena *arena, const sly_token *where, const sly_ctype *type, const unsigned char *bytes)
{
    union {
        uint64_t integer;
        float single;
        double wide;
    } value = {0};
    memcpy(&value, bytes, (size_t)sly_min(type->size, sizeof value));
    if (!sly_is_floating(type))
        return sly_integer(arena, where, type, value.integer);
    return sly_real(arena, where, type, type->kind == SLY_C_FLOAT ? value.single : value.wide);
}
