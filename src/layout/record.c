#include "layout/record.h"

#include "base/os/lock.h"
#include "base/text.h"
#include "base/util.h"

#include <stdatomic.h>
#include <string.h>

static sly_mutex lock;
static sly_record *_Atomic records; /* a list that only grows */

/* `list` holds sly_leaves. */
static void add_leaves(sly_text *list, sly_leaves more)
{
    sly_leaves *const last =
        list->size > 0 && !list->failed ? (sly_leaves *)(void *)(list->data + list->size) - 1 : NULL;
    if (last && last->scalar == more.scalar && last->offset + last->count * last->size == more.offset)
        last->count += more.count;
    else
        sly_text_add_bytes(list, &more, sizeof more);
}

static void flatten(sly_text *list, const sley_record_ *declared, size_t start)
{
    for (const sley_field_ *field = declared->fields; field < declared->fields + declared->field_count; field++) {
        const size_t offset = start + field->offset;
        for (size_t k = 0; field->nested && k < (size_t)field->count; k++)
            flatten(list, field->nested(), offset + k * field->nested()->size);
        if (!field->nested)
            add_leaves(list,
                       (sly_leaves){(int32_t)offset, field->count,
                                    (int16_t)sly_scalar_type((sley_scalar)field->scalar).size, (int16_t)field->scalar});
    }
}

static bool same_fields(const sly_fields *a, const sly_fields *b)
{
    return sly_same_type(a->plain, b->plain) && a->count == b->count &&
           memcmp(a->leaves, b->leaves, (size_t)a->count * sizeof *a->leaves) == 0;
}

static const sly_fields *copy_of(const sly_fields *fields)
{
    const size_t bytes = (size_t)fields->count * sizeof *fields->leaves;
    sly_fields *const copy = malloc(sizeof *copy + bytes);
    if (copy)
        *copy = (sly_fields){fields->plain, fields->count, memcpy(copy + 1, fields->leaves, bytes)};
    return copy;
}

static const char *keep_name(char **place, const char *name)
{
    const char *const kept = *place;
    *place = stpcpy(*place, name) + 1;
    return kept;
}

/* All but its `fields`. The names are copied, since the library that declared them may be unloaded. */
static sly_record *describe(const sley_record_ *declared)
{
    size_t size = sizeof(sly_record) + strlen(declared->name) + 1;
    for (int k = 0; k < declared->field_count; k++)
        size += sizeof(sly_record_member) + strlen(declared->fields[k].name) + 1;
    sly_record *const record = malloc(size);
    if (!record)
        return NULL;

    char *names = (char *)&record->members[declared->field_count];
    *record = (sly_record){NULL, declared->width, declared->field_count, .name = keep_name(&names, declared->name)};
    for (int k = 0; k < declared->field_count; k++) {
        const sley_field_ *const field = &declared->fields[k];
        const sly_record *nested = NULL;
        if (field->nested && sly_intern_record(field->nested(), &nested) != SLEY_OK) {
            free(record);
            return NULL;
        }
        record->members[k] =
            (sly_record_member){keep_name(&names, field->name),
                                (sley_index)field->offset,
                                nested ? sly_record_type(nested) : sly_scalar_type((sley_scalar)field->scalar),
                                {field->rank, {field->count / field->columns, field->columns}}};
    }
    return record;
}

static bool same_declaration(const sly_record *a, const sly_record *b)
{
    bool same = a->width == b->width && a->member_count == b->member_count && strcmp(a->name, b->name) == 0;
    for (int k = 0; same && k < a->member_count; k++)
        same = strcmp(a->members[k].name, b->members[k].name) == 0 &&
               sley_same_type(a->members[k].type, b->members[k].type) &&
               sly_same_extent(&a->members[k].extent, &b->members[k].extent);
    return same;
}

/* Nested records have been interned, so theirs are the same if their `fields` are. */
static bool same_members(const sly_record *a, const sly_record *b)
{
    bool same = a->member_count == b->member_count;
    for (int k = 0; same && k < a->member_count; k++) {
        const sly_record_member *const mine = &a->members[k], *const theirs = &b->members[k];
        const sly_record *const my_nested = sly_find_record(mine->type), *const their_nested =
                                                                             sly_find_record(theirs->type);
        same = strcmp(mine->name, theirs->name) == 0 && sly_same_extent(&mine->extent, &theirs->extent) &&
               (my_nested && their_nested ? my_nested->fields == their_nested->fields : my_nested == their_nested);
    }
    return same;
}

static sly_record *find_or_add(sly_record *record, const sly_fields *fields)
{
    const sly_fields *shared = NULL;
    for (sly_record *known = records; known; known = known->next) {
        if (!same_fields(known->fields, fields))
            continue;
        if (same_declaration(known, record))
            return known;
        if (same_members(known, record))
            shared = known->fields;
    }
    record->fields = shared ? shared : copy_of(fields);
    if (!record->fields)
        return NULL;
    record->next = records;
    record->number = (record->next ? record->next->number : SLY_UNMADE_RECORD) + 1;
    records = record;
    return record;
}

sley_status sly_intern_record(const sley_record_ *declared, const sly_record **record)
{
    *record = __atomic_load_n(declared->state, __ATOMIC_ACQUIRE);
    if (*record)
        return SLEY_OK;

    sly_text list = {0};
    sly_record *const described = describe(declared), *found = NULL;
    flatten(&list, declared, 0);
    if (described && !list.failed && list.data) {
        const sly_fields fields = {{declared->size, declared->alignment, SLEY_STRUCT, .lanes = 1},
                                   (int)(list.size / sizeof(sly_leaves)),
                                   (const void *)list.data};
        sly_lock_mutex(&lock);
        found = find_or_add(described, &fields);
        sly_unlock_mutex(&lock);
        __atomic_store_n(declared->state, found, __ATOMIC_RELEASE);
    }
    if (found != described)
        free(described);
    sly_text_free(&list);
    *record = found;
    return found ? SLEY_OK : sly_out_of_memory();
}

const sly_record *sly_find_record(sley_type type)
{
    const sly_record *record = type.record ? atomic_load(&records) : NULL;
    while (record && record->number != type.record)
        record = record->next;
    return record && sly_same_type(record->fields->plain, type) ? record : NULL;
}

sly_phrase sly_explain_difference(const sly_record *a, const sly_record *b)
{
    for (int k = 0; a && b && k < a->member_count && k < b->member_count; k++)
        if (strcmp(a->members[k].name, b->members[k].name) != 0)
            return sly_phrase_of(": field %d is %.60s in one, and %.60s in the other", k, a->members[k].name,
                                 b->members[k].name);
    return sly_phrase_of("%s", a && b && a->fields != b->fields ? ": their fields differ" : "");
}

const sly_fields *sly_number_fields(uint32_t size)
{
#define NUMBER(size)                                                           \
    {                                                                          \
        {size, size, SLEY_STRUCT, .lanes = 1}, 1, &leaves[__builtin_ctz(size)] \
    }
    static const sly_leaves leaves[] = {
        {0, 1, 1, SLEY_UINT8}, {0, 1, 2, SLEY_UINT16}, {0, 1, 4, SLEY_UINT32}, {0, 1, 8, SLEY_UINT64}};
    static const sly_fields numbers[] = {NUMBER(1), NUMBER(2), NUMBER(4), NUMBER(8)};
    return &numbers[sly_log2(size) % SLY_LENGTH(numbers)];
}

static sley_array in_positions(sley_array view)
{
    view.type.size = 1;
    view.block_offset = 0;
    return view;
}

sly_block_move sly_plan_block_move(const sley_array *to, const sley_array *from)
{
    const sley_array to_positions = in_positions(*to), from_positions = in_positions(*from);
    const sly_record *const record = sly_find_record(to->type.record ? to->type : from->type);
    return (sly_block_move){.positions = sly_plan_move(&to_positions, &from_positions),
                            .to = sly_blocking_of(to),
                            .from = sly_blocking_of(from),
                            .fields = record ? record->fields : sly_number_fields(to->type.size)};
}
