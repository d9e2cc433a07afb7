/* Loads, stores and copies. An argument's bytes have a shadow, which says whether they have a value; private and shared
 * bytes have tags; tables and totals have neither. */
#include "backend/check/memory.h"

#include "backend/check/interpreter/machine.h"
#include "base/util.h"

enum { MOST_SOURCES = 1 << 20, MOST_COPIED_SOURCES = MOST_SOURCES / 2 };

static sly_history *histories_at(const sly_machine *machine, const sly_location *at)
{
    return machine->memory_histories + (at->address - machine->memory);
}

static bool is_seen_by_a_loop(const sly_location *at)
{
    return at->variable && at->variable->is_seen_by_a_loop;
}

static sley_index source_count(const sly_machine *machine)
{
    return (sley_index)(machine->sources.size / sizeof(sly_source));
}

/* An index that has very many keeps only the latest of the rest. */
static sley_index add_source(sly_machine *machine, const sly_location *read)
{
    if (source_count(machine) == MOST_SOURCES)
        machine->sources.size -= sizeof(sly_source);
    *(sly_source *)sly_extend_or_end(machine, &machine->sources, sizeof(sly_source)) =
        (sly_source){*read, machine->clock};
    return source_count(machine) - 1;
}

static sly_location part_of(const sly_location *whole, sley_index offset, sley_index size)
{
    sly_location part = *whole;
    part.address += offset;
    part.size = size;
    part.shadow = part.shadow ? part.shadow + offset : NULL;
    part.tags = part.tags ? part.tags + offset : NULL;
    return part;
}

/* Notes the reads that copies have put off, and makes those bytes plain. */
static void use_copied_bytes(sly_machine *machine, sly_value_tag *tags, sley_index size)
{
    for (sley_index first = 0, end; first < size; first = end) {
        const sly_value_tag tag = tags[first];
        end = first + 1;
        if (sly_kind_in(tag) != SLY_TAG_COPIED)
            continue;
        while (end < size && tags[end] == tag + (uint64_t)(end - first))
            end++;
        const sly_source *const source = sly_source_in(machine, tag);
        const sly_location read = part_of(&source->location, sly_detail_in(tag), end - first);
        sly_note_access(machine, &read, SLY_READS, false, source->time);
        memset(tags + first, 0, (size_t)(end - first) * sizeof *tags);
    }
}

/* The usual sizes are spelled out, as a call of memcpy would take most of an access's time. */
static uint64_t read_word(const unsigned char *bytes, sley_index size)
{
    uint64_t word = 0;
    if (size == sizeof(uint32_t))
        memcpy(&word, bytes, sizeof(uint32_t));
    else if (size == sizeof word)
        memcpy(&word, bytes, sizeof word);
    else
        memcpy(&word, bytes, (size_t)size);
    return word;
}

static bool is_defined(const sly_location *scalar)
{
    _Static_assert(SLY_DEFINED == 1, "a word of shadows has a bit in each byte");
    return read_word(scalar->shadow, scalar->size) == 0x0101010101010101U >> (64 - 8 * scalar->size);
}

/* What nothing in the launch can write, the program can only be reading by mistake. */
static sly_value_tag read_undefined(sly_machine *machine, const sly_location *from, bool is_surely_used)
{
    const sly_value_tag tag = sly_tag_of(SLY_TAG_UNDEFINED, add_source(machine, from), 0);
    if (is_surely_used && !from->area)
        sly_find_taint(machine, tag, from->site);
    return tag;
}

sly_tagged sly_load_scalar(sly_machine *machine, const sly_location *from, sley_scalar scalar, bool is_bit_field)
{
    sly_tagged value = {.bits = sly_cut_to(scalar, read_word(from->address, from->size))};
    if (from->area)
        sly_note_access(machine, from, SLY_READS, false, machine->clock);
    if (from->shadow && !is_bit_field && !is_defined(from))
        value.tag = read_undefined(machine, from, true);
    if (!from->tags)
        return value;

    sly_value_tag any = 0;
    for (sley_index k = 0; k < from->size; k++)
        any |= from->tags[k];
    if (any)
        use_copied_bytes(machine, from->tags, from->size);
    for (sley_index k = 0; any && !is_bit_field && k < from->size; k++)
        value.tag = from->tags[k] > value.tag ? from->tags[k] : value.tag;
    if (is_seen_by_a_loop(from))
        value.tag =
            sly_note_read_of(machine, from->variable, histories_at(machine, from), from->size, value.tag, from->site);
    return value;
}

static bool has_value(const sly_location *at, sley_index byte)
{
    return at->shadow ? at->shadow[byte] == SLY_DEFINED : !sly_lacks_value(at->tags[byte]);
}

/* Each granule by itself, as a struct may be stored whole to change one member. */
static void note_writes(sly_machine *machine, const sly_location *to, const unsigned char *bytes,
                        const sly_value_tag *tags)
{
    const sley_index edges = (to->address - to->area->start) | to->size | 1 << to->area->granule_log;
    const sley_index step = tags ? edges & -edges : to->size;
    for (sley_index first = 0; first < to->size; first += step) {
        bool changes = false;
        for (sley_index k = first; !changes && k < first + step; k++)
            changes = has_value(to, k) ? to->address[k] != bytes[k] : !tags || !sly_lacks_value(tags[k]);
        const sly_location part = part_of(to, first, step);
        sly_note_access(machine, &part, changes ? SLY_WRITES : SLY_READS, true, machine->clock);
    }
}

/* Others see all but private memory, so what goes there must not depend on the order of a loop's turns. */
static void check_visible_write(const sly_machine *machine, const sly_location *to, sly_value_tag tag)
{
    const bool may_lack_value = to->tags != NULL;
    if (sly_is_tainted(tag) && !(may_lack_value && sly_lacks_value(tag)))
        sly_find_taint(machine, tag, to->site);
    if (machine->control.tag)
        sly_find_taint(machine, machine->control.tag, to->site);
}

static bool is_private(const sly_location *at)
{
    return at->tags && !at->area;
}

void sly_store_scalar(sly_machine *machine, const sly_location *to, sly_tagged value)
{
    if (!is_private(to))
        check_visible_write(machine, to, value.tag);
    if (to->area)
        note_writes(machine, to, (const unsigned char *)&value.bits, NULL);
    if (is_seen_by_a_loop(to)) {
        const sly_tagged old = {.bits = sly_cut_to(to->variable->scalar, read_word(to->address, to->size))};
        value.tag = sly_note_write_of(machine, to->variable, histories_at(machine, to), to->size, old, value, to->site);
    }
    for (sley_index k = 0; k < to->size; k++)
        to->address[k] = (unsigned char)(value.bits >> 8 * k);
    for (sley_index k = 0; to->shadow && k < to->size; k++)
        to->shadow[k] = SLY_DEFINED;
    for (sley_index k = 0; to->tags && k < to->size; k++)
        to->tags[k] = value.tag;
}

static void read_tags(sly_machine *machine, const sly_location *from, sly_value_tag *tags, bool moves_record)
{
    sly_value_tag undefined = 0, copied = 0;
    if (from->shadow && memchr(from->shadow, SLY_UNDEFINED, (size_t)from->size))
        undefined =
            read_undefined(machine, from, !moves_record && !memchr(from->shadow, SLY_DEFINED, (size_t)from->size));
    if (from->area && source_count(machine) < MOST_COPIED_SOURCES)
        copied = sly_tag_of(SLY_TAG_COPIED, add_source(machine, from), 0);
    for (sley_index k = 0; k < from->size; k++) {
        tags[k] = from->tags ? from->tags[k] : 0;
        if (from->shadow && from->shadow[k] == SLY_UNDEFINED)
            tags[k] = undefined;
        else if (copied && !tags[k])
            tags[k] = copied + (uint64_t)k;
        if (is_seen_by_a_loop(from))
            tags[k] =
                sly_note_read_of(machine, from->variable, histories_at(machine, from) + k, 1, tags[k], from->site);
    }
}

/* Padding, and the members that a variable never had, become values, as on any device. What was never written in an
 * argument stays so, and is a mistake only if that is all that is copied. */
static void write_to_argument(sly_machine *machine, const sly_location *to, const unsigned char *bytes,
                              sly_value_tag *tags, bool moves_record)
{
    sley_index undefined = 0;
    use_copied_bytes(machine, tags, to->size);
    for (sley_index k = 0; k < to->size; k++)
        undefined += sly_kind_in(tags[k]) == SLY_TAG_UNDEFINED;
    if (undefined == to->size && !moves_record)
        sly_find_taint(machine, tags[0], to->site);
    if (to->area)
        note_writes(machine, to, bytes, tags);
    for (sley_index k = 0; to->shadow && k < to->size; k++)
        to->shadow[k] = sly_kind_in(tags[k]) == SLY_TAG_UNDEFINED ? SLY_UNDEFINED : SLY_DEFINED;
}

static void write_bytes(sly_machine *machine, const sly_location *to, const unsigned char *bytes, sly_value_tag *tags,
                        bool moves_record)
{
    for (sley_index k = 0; !is_private(to) && k < to->size; k++)
        check_visible_write(machine, to, sly_lacks_value(tags[k]) ? 0 : tags[k]);
    if (!to->tags)
        write_to_argument(machine, to, bytes, tags, moves_record);
    else if (to->area)
        note_writes(machine, to, bytes, tags);
    for (sley_index k = 0; is_seen_by_a_loop(to) && k < to->size; k++)
        tags[k] = sly_note_write_of(machine, to->variable, histories_at(machine, to) + k, 1, (sly_tagged){0},
                                    (sly_tagged){.tag = tags[k]}, to->site);
    if (to->tags)
        memcpy(to->tags, tags, (size_t)to->size * sizeof *tags);
    memmove(to->address, bytes, (size_t)to->size);
}

/* Room for a tag and then a byte, for each of the location's. */
static sly_value_tag *scratch_for(sly_machine *machine, const sly_location *at)
{
    machine->scratch.size = 0;
    return sly_extend_or_end(machine, &machine->scratch, (size_t)at->size * (sizeof(sly_value_tag) + 1));
}

void sly_copy_bytes(sly_machine *machine, const sly_location *to, const sly_location *from, bool moves_record)
{
    sly_value_tag *const tags = scratch_for(machine, to);
    read_tags(machine, from, tags, moves_record);
    write_bytes(machine, to, from->address, tags, moves_record);
}

void sly_fill_bytes(sly_machine *machine, const sly_location *to, unsigned char byte)
{
    sly_value_tag *const tags = memset(scratch_for(machine, to), 0, (size_t)to->size * sizeof *tags);
    write_bytes(machine, to, memset(tags + to->size, byte, (size_t)to->size), tags, false);
}
