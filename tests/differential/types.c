/* Types, and their initialisers. */
#include "generator.h"

#include <string.h>

static const type scalars[SCALARS] = {
    {"bool", INT, .bits = 1},       {"char", INT, .bits = 8},
    {"int8_t", INT, .bits = 8},     [BYTE] = {"uint8_t", INT, .bits = 8},
    {"short", INT, .bits = 16},     [SHORT_WORD] = {"uint16_t", INT, .bits = 16},
    {"int", INT, .bits = 32},       [WORD] = {"unsigned", UINT, .bits = 32},
    {"long", LONG, .bits = 64},     [LONG_WORD] = {"uint64_t", ULONG, .bits = 64},
    {"llong", LONG, .bits = 64},    {"float", .promoted = FLOAT},
    {"double", .promoted = DOUBLE},
};

const type *any_scalar(generator *g)
{
    return &g->types[below(g, SCALARS)];
}

const type *any_type(generator *g)
{
    const type *const whole = g->structs[below(g, STRUCTS)];
    return whole && one_in(g, 3) ? whole : any_scalar(g);
}

static type *new_type(generator *g, type made)
{
    g->types[g->type_count] = made;
    return &g->types[g->type_count++];
}

static const type *array_of(generator *g, const type *element, int count)
{
    const type *const array = new_type(g, (type){new_name(g, "array"), .element = element, .count = count});
    line(g, "typedef %s %s[%d];", element->name, array->name, count);
    return array;
}

const type *new_array(generator *g, const type *element)
{
    return array_of(g, element, 1 + below(g, 4));
}

/* Its members fill the same eight bytes, so any may be read. */
static const type *new_union(generator *g)
{
    type made = {new_name(g, "overlay"), .count = 3, .is_union = true};
    made.members[0] = &g->types[LONG_WORD];
    made.members[1] = array_of(g, &g->types[BYTE], 8);
    made.members[2] = one_in(g, 2) ? array_of(g, &g->types[WORD], 2) : array_of(g, &g->types[SHORT_WORD], 4);
    line(g, "typedef union { uint64_t m0; %s m1; %s m2; } %s;", made.members[1]->name, made.members[2]->name,
         made.name);
    return new_type(g, made);
}

static const type *new_bit_field(generator *g)
{
    type field = scalars[below(g, SCALARS - 2)];
    field.is_bit_field = true;
    field.bits = 1 + below(g, field.bits);
    if (field.bits < 32)
        field.promoted = INT;
    else if (field.bits == 32)
        field.promoted = field.promoted == UINT || field.promoted == ULONG ? UINT : INT;
    return new_type(g, field);
}

static const type *new_member(generator *g)
{
    switch (below(g, 12)) {
    case 0:
        return new_union(g);
    case 1:
    case 2:
        return new_array(g, any_scalar(g));
    case 3:
    case 4:
    case 5:
    case 6:
        return new_bit_field(g);
    default:
        return any_type(g);
    }
}

static void write_member(generator *g, const type *member, int number)
{
    if (member->is_bit_field)
        line(g, "    %s m%d : %d;", member->name, number, member->bits);
    else
        line(g, "    %s m%d%s;", member->name, number, one_in(g, 16) ? " __attribute__((aligned(16)))" : "");
    if (member->is_bit_field && one_in(g, 6))
        line(g, "    unsigned : %d;", 5 * below(g, 3));
}

static const type *new_struct(generator *g)
{
    type made = {new_name(g, "record"), .count = 1 + below(g, MOST_MEMBERS)};
    for (int k = 0; k < made.count; k++)
        made.members[k] = new_member(g);
    made.is_packed = one_in(g, 4);
    const bool has_pragma = made.is_packed && one_in(g, 2);
    if (has_pragma)
        line(g, "#pragma pack(push, %d)", 1 << below(g, 3));
    line(g, "typedef struct %s{", made.is_packed && !has_pragma ? "__attribute__((packed)) " : "");
    for (int k = 0; k < made.count; k++)
        write_member(g, made.members[k], k);
    line(g, "} %s;", made.name);
    if (has_pragma)
        line(g, "#pragma pack(pop)");
    return new_type(g, made);
}

void define_types(generator *g)
{
    memcpy(g->types, scalars, sizeof scalars);
    g->type_count = SCALARS;
    for (int k = 0; k < STRUCTS; k++)
        g->structs[k] = NULL;
    for (int k = 0; k < STRUCTS; k++)
        g->structs[k] = new_struct(g);
}

static const char *scalar_initializer(generator *g, const type *scalar, bool is_constant)
{
    if (is_constant || one_in(g, 3))
        return constant(g, scalar->promoted >= FLOAT).text;
    return fitted(g, pure_value(g, 1), scalar);
}

/* Parts come in order, or from the last with designators; and some are left out. */
const char *initializer(generator *g, const type *whole, bool is_constant)
{
    if (whole->count == 0)
        return scalar_initializer(g, whole, is_constant);
    if (whole->is_union && one_in(g, 2))
        return format(g, "{.m2 = %s}", initializer(g, whole->members[2], is_constant));
    const bool designates = one_in(g, 3) && !whole->is_union;
    int count = one_in(g, 3) ? 1 + below(g, whole->count) : whole->count;
    if (whole->is_union)
        count = 1;
    const char *list = "";
    for (int k = 0; k < count; k++) {
        const int number = designates ? whole->count - 1 - k : k;
        const char *const part = initializer(g, whole->element ? whole->element : whole->members[number], is_constant);
        const char *const designator = format(g, whole->element ? "[%d] = " : ".m%d = ", number);
        list = format(g, "%s%s%s%s", list, k > 0 ? ", " : "", designates ? designator : "", part);
    }
    return format(g, "{%s}", list);
}
