/* What a kernel's patterns come to for the arguments of one launch. */
#ifndef SLY_BACKEND_INTERIOR_H
#define SLY_BACKEND_INTERIOR_H

#include "backend/backend.h"
#include "compile/patterns.h"

/* With each index at the middle of its range. False if it overflows. */
bool sly_value_in_launch(const sly_affine *value, const sly_launch *launch, sley_index *result);

/* False if they are not known, or so large that their difference could overflow. */
bool sly_bounds_in_launch(const sly_loop_pattern *loop, const sly_launch *launch, sley_index *begin, sley_index *end);

/* The box of indices, from `begin` to before `end`, for which the predictions of analysis/patterns.h hold. */
typedef struct sly_interior {
    sley_index begin[SLEY_MAX_RANK], end[SLEY_MAX_RANK];
} sly_interior;

/* False if the kernel has no borders, or if less than half of the launch is inside them. */
bool sly_find_interior(sly_interior *interior, const sly_patterns *patterns, const sly_launch *launch);

/* The bytes between the elements that an access reaches for neighbouring values of one of its variables. A step that is
 * not known counts as SLY_FAR. */
enum { SLY_FAR = 1 << 20 };
sley_index sly_stride_of(const sly_access_pattern *access, int variable, const sly_launch *launch);

#endif
