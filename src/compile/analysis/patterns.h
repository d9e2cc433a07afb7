/* Finds a kernel's compile/patterns.h, by running its lowered body once on symbols, through its calls.
 *
 * The run takes the way of an index in the interior. Each comparison and remainder gets a `prediction`, which is
 * certain for every index that is inside all the borders (backend/interior.h), wherever the node is reached from. A
 * loop of a few iterations is marked to be unrolled. Tile kernels have no patterns. */
#ifndef SLY_COMPILE_ANALYSIS_PATTERNS_H
#define SLY_COMPILE_ANALYSIS_PATTERNS_H

#include "compile/patterns.h"
#include "compile/tree/tree.h"

/* After analysis/uniformity.h. The caller frees the patterns, even if this jumps away. */
void sly_find_patterns(const sly_module *module, sly_patterns *patterns);

/* Only makes the predictions, for a kernel with no sley_for. False if they can't be used. */
bool sly_predict_borders(const sly_module *module);

/* Holds only if the patterns have borders. */
static inline bool sly_is_predicted(const sly_expr *expr)
{
    return expr->prediction > SLY_UNPREDICTABLE;
}

#endif
