/* The layout of records: where each scalar lies, plain and in blocks. */
#ifndef SLY_LAYOUT_RECORD_H
#define SLY_LAYOUT_RECORD_H

#include "base/util.h"
#include "layout/move.h"

#include <sley/detail/launch.h>

/* Scalars of one type that follow one another in the plain struct. */
typedef struct sly_leaves {
    int32_t offset, count;
    int16_t size, scalar;
} sly_leaves;

typedef struct sly_fields {
    sley_type plain;
    int count;
    const sly_leaves *leaves;
} sly_fields;

/* A field as it was declared. */
typedef struct sly_record_member {
    const char *name;
    sley_index offset;
    sley_type type; /* of a number, or of a nested record */
    sley_extent extent;
} sly_record_member;

/* Equal declarations, in any file, share one of these, and records that differ only in their own names or their widths
 * share `fields`. They are never freed. A record's sley_type holds the number. */
typedef struct sly_record {
    const sly_fields *fields;
    int width, member_count;
    uint32_t number;
    struct sly_record *next;
    const char *name;
    sly_record_member members[];
} sly_record;

sley_status sly_intern_record(const sley_record_ *declared, const sly_record **record);

static inline sley_type sly_record_type(const sly_record *record)
{
    sley_type type = record->fields->plain;
    type.record = record->number;
    return type;
}

/* NULL unless the type is one that sley_record_type gave. */
const sly_record *sly_find_record(sley_type type);

/* For the end of a message about two records that don't match: ": their fields differ". Either may be NULL. */
sly_phrase sly_explain_difference(const sly_record *a, const sly_record *b);

/* The fields of a plain number. */
const sly_fields *sly_number_fields(uint32_t size);

/* Whether the view's elements can't be reached by strides alone. */
static inline bool sly_is_blocked(const sley_array *view)
{
    return view->block_width > 1 || (view->block_width == 1 && view->block_stride != view->type.size);
}

/* How one side of a move turns a position into bytes. Plain elements are blocks of width 1. */
typedef struct sly_blocking {
    sley_index offset, stride, width_log;
} sly_blocking;

static inline sly_blocking sly_blocking_of(const sley_array *view)
{
    if (view->block_width == 0)
        return (sly_blocking){view->block_offset, view->type.size, 0};
    return (sly_blocking){view->block_offset, view->block_stride, sly_log2(view->block_width)};
}

static inline sley_index sly_leaf_byte(const sly_blocking *side, sley_index position, sley_index offset,
                                       sley_index size)
{
    const sley_index block = position >> side->width_log, lane = position & ((INT64_C(1) << side->width_log) - 1);
    return side->offset + block * side->stride + (offset << side->width_log) + lane * size;
}

/* A copy with blocks on one side or both. With no source, each scalar gets the first bytes of `constant`. */
typedef struct sly_block_move {
    sly_move positions; /* counted in elements, not bytes */
    sly_blocking to, from;
    const sly_fields *fields;
    uint64_t constant;
} sly_block_move;

/* The views are checked, and so their records are known. */
sly_block_move sly_plan_block_move(const sley_array *to, const sley_array *from);

#endif
