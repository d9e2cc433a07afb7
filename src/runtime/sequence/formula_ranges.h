/* Bounds a kernel's formulas (compile/may_accesses.h) over some rows of a launch. Where a test has one outcome in all
 * of those, as a border's has in the interior, the bounds follow only that way. */
#ifndef SLY_RUNTIME_FORMULA_RANGES_H
#define SLY_RUNTIME_FORMULA_RANGES_H

#include "backend/backend.h"
#include "compile/may_accesses.h"

/* A number that lies from `lowest` to `highest` at the first index of the rows, and moves by a step with each index. */
typedef struct sly_linear_range {
    bool is_known;
    sley_index lowest, highest;
    sley_index steps[SLEY_MAX_RANK];
} sly_linear_range;

typedef struct sly_formula_ranges {
    const sly_launch *launch;
    sley_extent extent;       /* of the indices */
    sly_linear_range *ranges; /* room for one for each formula */
    bool depends_on_rows;     /* fewer rows might give tighter bounds */
} sly_formula_ranges;

/* The rows are counted from the launch's origin. */
void sly_bound_formulas(sly_formula_ranges *found, const sly_may_accesses *may, sly_range rows);

static inline sly_linear_range sly_fixed_range(sley_index lowest, sley_index highest)
{
    return (sly_linear_range){true, lowest, .highest = highest};
}

/* a + factor * b. It is unknown if it could be beyond 2^60. */
sly_linear_range sly_add_ranges(const sly_formula_ranges *box, const sly_linear_range *a, sley_index factor,
                                const sly_linear_range *b);

/* The same numbers, with no steps along the axes from `first_axis` on. */
sly_linear_range sly_flatten_range(const sly_formula_ranges *box, const sly_linear_range *given, int first_axis);

static inline bool sly_may_happen(const sly_formula_ranges *box, const sly_may_access *access)
{
    const sly_linear_range guard = sly_flatten_range(box, &box->ranges[access->guard], 0);
    return !guard.is_known || guard.lowest != 0 || guard.highest != 0;
}

#endif
