/* The elements that one index of a kernel may touch, as plain data. It is certain to touch no others. (summary.h has
 * those that it surely does touch, and patterns.h estimates.) */
#ifndef SLY_COMPILE_MAY_ACCESSES_H
#define SLY_COMPILE_MAY_ACCESSES_H

#include "compile/affine.h"

/* From `first` to `first + spread`, or anywhere along the axis. */
typedef struct sly_axis_range {
    bool is_known;
    sly_affine first;
    sley_index spread;
} sly_axis_range;

/* Whether it is the kernel's index along that axis, plus constants. */
static inline bool sly_follows_index(const sly_axis_range *range, int axis)
{
    const sly_term *const term = &range->first.terms[0];
    return range->is_known && range->first.count == 1 && term->unknown == SLY_OF_INDEX && term->axis == axis &&
           term->coefficient == 1;
}

/* The reads of a view, or its writes, that differ only by constants: all the points of a stencil are one. */
typedef struct sly_may_access {
    int parameter;
    bool writes; /* and may read */
    int line;
    sly_axis_range axes[SLEY_MAX_RANK];
} sly_may_access;

enum { SLY_MOST_MAY_ACCESSES = 128, SLY_SMALL_INDEX = 1 << 30 };

/* Bit k of a mask stands for parameter k. */
typedef struct sly_may_accesses {
    uint64_t anywhere;             /* the list may lack accesses to it */
    uint64_t direct, indexed;      /* see transform/direct_uses.h */
    bool needs_small_indices;      /* the list holds only if all indices and sizes are below SLY_SMALL_INDEX */
    bool may_contract_by_position; /* see analysis/contraction.h */
    int count;
    sly_may_access list[];
} sly_may_accesses;

/* From malloc. Fails only for lack of memory: of a kernel that can't be read, every view is touched anywhere. */
sley_status sly_find_may_accesses(sly_may_accesses **found, const sley_kernel_ *kernel);

#endif
