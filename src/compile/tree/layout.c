/* The layout of structs, as the System V, Arm and Microsoft ABIs have it, and the members that give a device the
 * same one. */
#include "base/util.h"
#include "compile/tree/type.h"

#ifdef __aarch64__
static const bool padding_bit_fields_align = true;
#else
static const bool padding_bit_fields_align = false;
#endif

static int alignment_in_struct(const sly_member *member, int packing)
{
    const sley_index wanted = sly_max(member->is_packed ? 1 : sly_alignment_of(member->type), member->alignment);
    return (int)(packing ? sly_min(wanted, packing) : wanted);
}

/* Unless it is packed, a bit-field stays within one aligned unit of its type. */
static sley_index first_bit_of(const sly_member *member, sley_index bit, int packing)
{
    const sley_index unit = 8 * sly_size_of(member->type);
    if (!member->is_bit_field)
        return sly_round_up(bit, 8L * alignment_in_struct(member, packing));
    if (member->width == 0)
        return sly_round_up(bit, unit);
    if (member->alignment)
        bit = sly_round_up(bit, 8L * member->alignment);
    const bool straddles = bit / unit != (bit + member->width - 1) / unit;
    return straddles && !member->is_packed && !packing ? sly_round_up(bit, unit) : bit;
}

/* Microsoft's bit-fields share a unit only with neighbours whose types have their size, and the unit is taken whole. */
typedef struct ms_unit {
    sley_index bits, used_to; /* the first is 0 unless the last member was a bit-field with a width */
} ms_unit;

/* `end` is that of the members so far, and of their unit. Returns whether the member aligns the struct. */
static bool place_as_microsoft(sly_member *member, sley_index *end, ms_unit *unit, int packing)
{
    const sley_index bits = 8 * sly_size_of(member->type);
    const bool follows_bits = unit->bits > 0, is_empty = member->width == 0;
    if (!is_empty && bits == unit->bits && unit->used_to + member->width <= *end) {
        member->first_bit = unit->used_to;
    } else {
        member->first_bit =
            is_empty && !follows_bits ? *end : sly_round_up(*end, 8L * alignment_in_struct(member, packing));
        *end = member->first_bit + (is_empty ? 0 : bits);
    }
    *unit = (ms_unit){is_empty ? 0 : bits, member->first_bit + member->width};
    return !is_empty || follows_bits;
}

/* gcc and clang differ over these. */
static void refuse_odd_bit_field(sly_arena *arena, const sly_tag *tag, const sly_member *member, int packing)
{
    const bool is_squeezed = packing && packing < sly_size_of(member->type);
    if (member->is_packed || member->alignment || member->type->alignment != member->type->size ||
        (tag->is_union && member->width == 0) || (is_squeezed && (tag->is_union || member->width == 0)))
        sly_refuse(arena, member->where,
                   "on Windows, and under -mms-bitfields, compilers differ over this bit-field's place: use masks");
}

static void note_contents(sly_arena *arena, sly_tag *tag, const sly_member *member)
{
    const sly_ctype *const element = sly_innermost(member->type);
    if (!tag->pointer && sly_holds_pointer(element))
        tag->pointer = element->tag ? element->tag->pointer : member->where;
    tag->holds_view |= sly_is_handle(element) || (element->tag && element->tag->holds_view);
    tag->depth = (int)sly_max(tag->depth, 1 + (member->type->tag ? member->type->tag->depth : member->type->depth));
    if (tag->depth > SLY_MAX_NESTING)
        sly_refuse(arena, member->where, "types nest deeper than the limit of %d", SLY_MAX_NESTING);
}

static void place_members(sly_arena *arena, sly_tag *tag, int packing)
{
    const sly_list declared = tag->members;
    sley_index end = 0; /* in bits */
    ms_unit unit = {0};
    tag->members = (sly_list){0};
    for (int k = 0; k < declared.count; k++) {
        sly_member *const member = declared.items[k];
        const bool only_pads = member->is_bit_field && !member->name;
        bool aligns = !only_pads || padding_bit_fields_align;
        sley_index own_end = tag->is_union ? 0 : end;
        if (tag->is_union || !member->is_bit_field)
            unit.bits = 0;
        if (member->is_bit_field && tag->has_ms_bit_fields) {
            refuse_odd_bit_field(arena, tag, member, packing);
            aligns = place_as_microsoft(member, &own_end, &unit, packing);
        } else {
            member->first_bit = first_bit_of(member, own_end, packing);
            own_end = member->first_bit + (member->is_bit_field ? member->width : 8 * sly_size_of(member->type));
        }
        member->offset = member->first_bit / 8;
        end = sly_max(end, own_end);
        if (end > (sley_index)1 << 43)
            sly_refuse(arena, member->where, "this struct is larger than the limit of 2^40 bytes");
        member->alignment = alignment_in_struct(member, packing);
        if (aligns)
            tag->alignment = (int)sly_max(tag->alignment, member->alignment);
        if (only_pads)
            continue;
        note_contents(arena, tag, member);
        member->number = tag->members.count;
        sly_add_item(arena, &tag->members, member);
    }
    tag->size = sly_round_up(sly_divide_up(end, 8), tag->alignment);
}

static sly_member *add_filler(sly_arena *arena, sly_tag *tag, sley_index offset, sley_index end)
{
    sly_member *const filler = SLY_NEW(arena, sly_member);
    *filler = (sly_member){.where = tag->where, .is_filler = true, .offset = offset};
    filler->type = sly_derive(arena, tag->where, SLY_C_ARRAY, sly_basic(SLY_C_UCHAR), end - offset);
    sly_add_item(arena, &tag->storage, filler);
    return filler;
}

/* Gives the bit-fields among members `first` to `end` their bytes. */
static void store_bit_fields(const sly_tag *tag, int first, int end, const sly_member *filler)
{
    for (int k = first; k < end; k++) {
        sly_member *const member = tag->members.items[k];
        if (member->is_bit_field) {
            member->filler = filler;
            member->first_bit -= 8 * filler->offset;
        }
    }
}

int sly_natural_alignment(const sly_ctype *type)
{
    type = sly_innermost(type);
    return type->tag ? type->tag->alignment : (int)type->size;
}

/* A table can only give a value to a union's first member. */
static void add_pointers(sly_arena *arena, sly_tag *tag)
{
    const sly_ctype *const pointer = sly_derive(arena, tag->where, SLY_C_POINTER, sly_basic(SLY_C_VOID), 0);
    sly_member *const all = SLY_NEW(arena, sly_member);
    *all = (sly_member){"sley_pointers", .where = tag->where};
    all->type = sly_derive(arena, tag->where, SLY_C_ARRAY, pointer, tag->size / pointer->size);
    sly_add_item(arena, &tag->storage, all);
}

static sly_member *as_bytes(sly_arena *arena, const sly_member *member)
{
    sly_member *const bytes = SLY_NEW(arena, sly_member);
    *bytes = *member;
    bytes->type = sly_derive(arena, member->where, SLY_C_ARRAY, sly_basic(SLY_C_UCHAR), sly_size_of(member->type));
    return bytes;
}

static void list_storage(sly_arena *arena, sly_tag *tag)
{
    sley_index end = 0;
    int first_unstored = 0;
    for (int k = 0; k < tag->members.count; k++) {
        sly_member *const member = tag->members.items[k];
        const int natural = sly_natural_alignment(member->type);
        member->is_misaligned = !member->is_bit_field && (member->offset % natural != 0 || natural > tag->alignment);
        tag->is_packed |= member->is_misaligned;
    }
    if (tag->is_union && tag->pointer && tag->size > 0 && tag->alignment >= (int)sizeof(void *))
        add_pointers(arena, tag);
    if (tag->is_union && tag->size > 0)
        store_bit_fields(tag, 0, tag->members.count, add_filler(arena, tag, 0, tag->size));

    bool has_bits = false;
    for (int k = 0; k < tag->members.count; k++) {
        sly_member *const member = tag->members.items[k];
        has_bits |= member->is_bit_field;
        if (member->is_bit_field || sly_size_of(member->type) == 0)
            continue;
        sly_member *const stored = member->is_misaligned ? as_bytes(arena, member) : member;
        const sley_index unaided = sly_round_up(end, sly_natural_alignment(stored->type));
        if (!tag->is_union && (has_bits || unaided != member->offset))
            store_bit_fields(tag, first_unstored, k, add_filler(arena, tag, end, member->offset));
        sly_add_item(arena, &tag->storage, stored);
        end = member->offset + sly_size_of(member->type);
        first_unstored = k + 1;
        has_bits = false;
    }
    if (!tag->is_union && (has_bits || sly_round_up(end, tag->alignment) != tag->size))
        store_bit_fields(tag, first_unstored, tag->members.count, add_filler(arena, tag, end, tag->size));
}

void sly_lay_out(sly_arena *arena, sly_tag *tag, int packing, int alignment)
{
    tag->alignment = (int)sly_max(alignment, 1);
    place_members(arena, tag, packing);
    list_storage(arena, tag);
    tag->is_complete = true;
}
