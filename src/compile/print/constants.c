/* Printing numbers, strings and tables. */
#include "base/os/locale.h"
#include "base/util.h"
#include "compile/print/printer.h"
#include "compile/tree/image.h"

#include <math.h>
#include <stdio.h>

static void print_integer(sly_printer *out, const sly_ctype *type, uint64_t value)
{
    static const char *const suffixes[2][2] = {{"U", "UL"}, {"", "L"}};
    const char *const suffix = type->size < 4 ? "" : suffixes[type->is_signed][type->size == 8];
    if (!type->is_signed || (int64_t)value >= 0)
        SLY_PUT(out, "%ju%s", value, suffix);
    else if (type->size >= 4 && 0 - value == (uint64_t)1 << (8 * type->size - 1))
        SLY_PUT(out, "(-%ju%s - 1)", ~value, suffix);
    else
        SLY_PUT(out, "(%jd%s)", (int64_t)value, suffix);
}

/* In decimal if a few digits give it exactly. */
static void print_finite(sly_printer *out, double value, bool is_float)
{
    char digits[40];
    (void)snprintf(digits, sizeof digits, "%.*g", is_float ? 6 : 15, value);
    const bool is_subnormal = value != 0 && fabs(value) < (is_float ? 0x1p-126 : 0x1p-1022);
    if (is_subnormal || (is_float ? strtof(digits, NULL) : strtod(digits, NULL)) != value)
        (void)snprintf(digits, sizeof digits, "%a", value);
    (void)sly_with_c_point(digits);
    SLY_PUT(out, signbit(value) ? "(%s%s%s)" : "%s%s%s", digits, strpbrk(digits, ".ep") ? "" : ".0",
            is_float ? "F" : "");
}

static void print_real(sly_printer *out, const sly_expr *constant)
{
    /* Of an infinity and of a NaN, as a double and as a float. */
    static const char *const low_digits[2][2] = {{"f0000000000000UL", "f8000000000000UL"}, {"800000U", "c00000U"}};
    const double value = (double)constant->real;
    const bool is_float = constant->type->kind == SLY_C_FLOAT;
    const char *const name = sly_stored_type(out, constant->type), *const sign = signbit(value) ? "-" : "";
    if (isfinite(value))
        print_finite(out, value, is_float);
    else
        SLY_PUT(out, "sley_%s_from_bits(0x%cf%s)", name, *sign ? 'f' : '7', low_digits[is_float][isnan(value) != 0]);
}

void sly_print_constant(sly_printer *out, const sly_expr *constant, bool is_in_table)
{
    const sly_ctype *const type = constant->type;
    const bool needs_cast = !is_in_table && (sly_is_pointer(type) || type->size < 4);
    if (needs_cast)
        SLY_PUT(out, "((%s)", sly_value_type(out, type, constant->spaces));
    if (sly_is_floating(type))
        print_real(out, constant);
    else
        print_integer(out, sly_is_pointer(type) ? sly_basic(SLY_C_INT64) : type, constant->integer);
    if (needs_cast)
        sly_put(out, ")");
}

void sly_print_string(sly_printer *out, const unsigned char *bytes, size_t length)
{
    sly_put(out, "\"");
    for (size_t k = 0; k < length; k++) {
        if (bytes[k] == '\n')
            sly_put(out, "\\n");
        else
            SLY_PUT(out, bytes[k] < ' ' || bytes[k] > '~' || strchr("\"\\?", bytes[k]) ? "\\%03o" : "%c", bytes[k]);
    }
    sly_put(out, "\"");
}

static bool is_literal(const sly_object *object)
{
    return object->is_string && object->type->base->size == 1;
}

void sly_print_static(sly_printer *out, const sly_object *object)
{
    if (is_literal(object)) {
        SLY_PUT(out, "((sley_constant %s *)", sly_stored_type(out, object->type->base));
        sly_print_string(out, object->bytes, (size_t)object->type->size - 1);
        sly_put(out, ")");
    } else if (object->space == SLY_IN_GLOBAL) {
        SLY_PUT(out, "(*(sley_global %s *)(sley_here->tables + %jd))", sly_stored_type(out, object->type),
                object->buffer_offset);
    } else if (object->is_in_words) {
        SLY_PUT(out, "(*(sley_constant %s *)%s)", sly_stored_type(out, object->type), object->printed_name);
    } else {
        SLY_PUT(out, "%s", object->printed_name);
    }
}

typedef struct table_printer {
    sly_printer *out;
    const sly_object *table;
    int relocations; /* printed so far */
    int scalars;
} table_printer;

static const sly_relocation *next_relocation(const table_printer *state)
{
    const sly_list *const all = &state->table->relocations;
    return state->relocations < all->count ? all->items[state->relocations] : NULL;
}

/* Whether these bytes are zeros, and no pointer. */
static bool is_blank(const table_printer *state, sley_index offset, sley_index end)
{
    const sly_relocation *const next = next_relocation(state);
    while (offset < end && state->table->bytes[offset] == 0)
        offset++;
    return offset == end && (!next || next->offset >= end);
}

/* NVRTC takes only some mixtures of casts and sums for constants, and these are among them. */
static void print_pointer(table_printer *state, sley_index offset)
{
    sly_printer *const out = state->out;
    const sly_relocation *const next = next_relocation(state);
    const sly_object *const target = next && next->offset == offset ? next->target : NULL;
    sley_index addend;
    memcpy(&addend, state->table->bytes + offset, sizeof addend);
    if (target) {
        addend = next->addend;
        state->relocations++;
    }
    sly_put(out, addend ? "{(sley_constant void *)((sley_constant char *)" : "{(sley_constant void *)");
    if (!target)
        sly_put(out, "0");
    else if (is_literal(target))
        sly_print_string(out, target->bytes, (size_t)target->type->size - 1);
    else
        SLY_PUT(out, "&%s", target->printed_name);
    if (addend) {
        sly_put(out, " + ");
        print_integer(out, sly_basic(SLY_C_INT64), (uint64_t)addend);
    }
    sly_put(out, addend ? ")}" : "}");
}

/* A union is given by its first member. Zeros at the end of a list are left out. */
static void print_part(table_printer *state, const sly_ctype *type, sley_index offset)
{
    enum { SCALARS_IN_LINE = 8 };
    sly_printer *const out = state->out;
    const sly_tag *const tag = type->tag;
    if (sly_is_pointer(type)) {
        print_pointer(state, offset);
    } else if (!sly_is_aggregate(type)) {
        sly_put(out, state->scalars++ % SCALARS_IN_LINE == 0 ? "\n    " : "");
        sly_print_constant(out, sly_read_constant(out->arena, out->where, type, state->table->bytes + offset), true);
    } else {
        sley_index count = type->length;
        if (tag)
            count = tag->is_union ? sly_min(1, tag->storage.count) : tag->storage.count;
        while (
            !tag && count > 1 &&
            is_blank(state, offset + (count - 1) * sly_size_of(type->base), offset + count * sly_size_of(type->base)) &&
            state->relocations == state->table->relocations.count)
            count--;
        sly_put(out, count > 0 ? "{" : "{0");
        for (sley_index k = 0; k < count; k++) {
            const sly_member *const member = tag ? tag->storage.items[k] : NULL;
            sly_put(out, k > 0 ? ", " : "");
            print_part(state, member ? member->type : type->base,
                       offset + (member ? member->offset : k * sly_size_of(type->base)));
        }
        sly_put(out, "}");
    }
}

/* Whether print_part would meet an infinity or a NaN. */
static bool holds_non_finite(sly_printer *out, const sly_ctype *type, const unsigned char *bytes)
{
    const sly_ctype *const element = sly_innermost(type);
    const sly_tag *const tag = element->tag;
    if (tag ? tag->is_union : !sly_is_floating(element))
        return false;
    for (sley_index offset = 0; offset < sly_size_of(type); offset += sly_size_of(element)) {
        if (!tag && !isfinite((double)sly_read_constant(out->arena, out->where, element, bytes + offset)->real))
            return true;
        for (int k = 0; tag && k < tag->storage.count; k++) {
            const sly_member *const member = tag->storage.items[k];
            if (holds_non_finite(out, member->type, bytes + offset + member->offset))
                return true;
        }
    }
    return false;
}

/* No constant expression gives a NaN the same sign on every compiler, so a table with one is given as an array of
 * words. Those are pointers if it holds any. */
static const sly_ctype *words_of(sly_printer *out, const sly_object *table)
{
    const sley_index size = sly_size_of(table->type);
    const sly_ctype *const pointer = sly_derive(out->arena, out->where, SLY_C_POINTER, sly_basic(SLY_C_VOID), 0);
    const sly_ctype *const integer = sly_basic(size % pointer->size == 0 ? SLY_C_UINT64 : SLY_C_UINT);
    const sly_ctype *const word = table->relocations.count > 0 && integer->size == pointer->size ? pointer : integer;
    return sly_derive(out->arena, out->where, SLY_C_ARRAY, word, size / word->size);
}

void sly_print_table(sly_printer *out, sly_object *table)
{
    table_printer state = {out, table, 0, 0};
    if (is_literal(table) || table->space != SLY_IN_CONSTANT)
        return;
    out->where = table->where;
    table->printed_name = sly_global_name(out, table->name);
    table->is_in_words = holds_non_finite(out, table->type, table->bytes);
    const sly_ctype *const type = table->is_in_words ? words_of(out, table) : table->type;
    SLY_PUT(out, "sley_table %s", sly_stored_declaration(out, type, table->printed_name));
    const sley_index alignment = sly_max(table->alignment, sly_alignment_of(table->type));
    if (alignment > sly_natural_alignment(type))
        SLY_PUT(out, " __attribute__((aligned(%jd)))", alignment);
    sly_put(out, " = ");
    print_part(&state, type, 0);
    sly_put(out, ";\n");
    if (next_relocation(&state))
        sly_refuse(out->arena, table->where,
                   "%s has a pointer in a packed struct or union, which a device's tables can't: use an index",
                   table->name);
}
