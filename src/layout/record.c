#include "layout/record.h"

#include "base/text.h"
#include "base/util.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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

static sly_record *find_or_add(const sley_record_ *declared, const sly_fields *fields)
{
    const sly_fields *shared = NULL;
    for (sly_record *known = records; known; known = known->next) {
        if (!same_fields(known->fields, fields))
            continue;
        if (known->width == declared->width && strcmp(known->name, declared->name) == 0)
            return known;
        shared = known->fields;
    }
    const size_t name_size = strlen(declared->name) + 1;
    sly_record *const record = malloc(sizeof *record + name_size);
    if (!record || !(record->fields = shared ? shared : copy_of(fields))) {
        free(record);
        return NULL;
    }
    record->width = declared->width;
    record->next = records;
    memcpy(record->name, declared->name, name_size);
    records = record;
    return record;
}

sley_status sly_intern_record(const sley_record_ *declared, const sly_record **record)
{
    *record = __atomic_load_n(declared->state, __ATOMIC_ACQUIRE);
    if (*record)
        return SLEY_OK;

    sly_text list = {0};
    sly_record *found = NULL;
    flatten(&list, declared, 0);
    if (!list.failed && list.data) {
        const sly_fields fields = {{declared->size, declared->alignment, SLEY_STRUCT, 1, 0},
                                   (int)(list.size / sizeof(sly_leaves)),
                                   (const void *)list.data};
        pthread_mutex_lock(&lock);
        found = find_or_add(declared, &fields);
        pthread_mutex_unlock(&lock);
        __atomic_store_n(declared->state, found, __ATOMIC_RELEASE);
    }
    sly_text_free(&list);
    *record = found;
    return found ? SLEY_OK : sly_out_of_memory();
}

const sly_record *sly_find_record(sley_type type)
{
    const sly_record *record = type.record ? atomic_load(&records) : NULL;
    while (record && (uintptr_t)record != type.record)
        record = record->next;
    return record && sly_same_type(record->fields->plain, type) ? record : NULL;
}

const sly_fields *sly_number_fields(uint32_t size)
{
#define NUMBER(size)                                                     \
    {                                                                    \
        {size, size, SLEY_STRUCT, 1, 0}, 1, &leaves[__builtin_ctz(size)] \
    }
    static const sly_leaves leaves[] = {
        {0, 1, 1, SLEY_UINT8}, {0, 1, 2, SLEY_UINT16}, {0, 1, 4, SLEY_UINT32}, {0, 1, 8, SLEY_UINT64}};
    static const sly_fields numbers[] = {NUMBER(1), NUMBER(2), NUMBER(4), NUMBER(8)};
    return &numbers[sly_log2(size) % SLY_LENGTH(numbers)];
}

sly_blocking sly_blocking_of(const sley_array *view)
{
    if (view->block_width == 0)
        return (sly_blocking){view->block_offset, view->type.size, 0};
    return (sly_blocking){view->block_offset, view->block_stride, sly_log2(view->block_width)};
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
