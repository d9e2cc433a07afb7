/* Arithmetic on extents and strides. Nothing here looks at an array's buffer. */
#ifndef SLY_LAYOUT_SHAPE_H
#define SLY_LAYOUT_SHAPE_H

#include "layout/type.h"

#include <sley/array.h>

/* The half-open interval [begin, end). */
typedef struct sly_range {
    sley_index begin, end;
} sly_range;

static inline bool sly_ranges_meet(sly_range a, sly_range b)
{
    return a.begin < b.end && b.begin < a.end && a.begin < a.end && b.begin < b.end;
}

static inline bool sly_range_holds(sly_range outer, sly_range inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/* "(2, 3)". */
sly_phrase sly_describe_extent(const sley_extent *extent);

bool sly_same_extent(const sley_extent *a, const sley_extent *b);

/* Checks the rank and the sizes, and gives unit x the number of elements. Even when some size is 0 the others must
 * have a product that fits, so that strides do. */
sley_status sly_check_extent(const sley_extent *extent, sley_index unit, sley_index *total);

/* For an extent that has been checked. */
sley_index sly_element_count(const sley_extent *extent);

/* A row-major array with no buffer, in blocks if the type is a record's. */
sley_array sly_row_major(sley_type type, const sley_extent *extent);

/* From a view's lowest element to the end of its highest, in whole blocks if it has them. Empty for an empty view. */
typedef struct sly_footprint {
    sly_range bytes;
    sley_index position_end;
} sly_footprint;

/* False if the view is not one that Sley could have made, since a program can write anything into the struct. */
bool sly_find_footprint(const sley_array *view, sly_footprint *footprint);

/* Checks a new array's type and extent, and gives the bytes that it needs. */
sley_status sly_storage_bytes(sley_type type, const sley_extent *extent, sley_index *bytes);

/* The byte at which element (0, 0, ...) lies, in a view without blocks. */
static inline sley_index sly_first_byte(const sley_array *view)
{
    return view->block_offset + view->offset * view->type.size;
}

/* Whether two views of one buffer have each index at the same bytes. */
bool sly_same_elements(const sley_array *a, const sley_array *b);

/* Whether the elements, in row-major order, lie one after another. */
bool sly_is_row_major(const sley_array *view);

/* The view's rank is below the limit. */
void sly_add_first_axis(sley_array *view, sley_index size, sley_index stride);

/* Gives the view another extent with the same number of elements; false if no strides can do it. */
bool sly_restride(sley_array *view, const sley_extent *extent);

/* The largest box of the view that starts at row-major position `first` and holds only the next `limit` elements or
 * fewer. Calling it again from the end of each box cuts any run of elements into at most 2 x rank boxes. */
sley_array sly_next_box(const sley_array *view, sley_index first, sley_index limit);

#endif
