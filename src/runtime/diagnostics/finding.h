/* The messages for a mistake that a check has found in a kernel, which are the same on every device. */
#ifndef SLY_RUNTIME_FINDING_H
#define SLY_RUNTIME_FINDING_H

#include "backend/backend.h"

/* "7" or "(2, 3)". */
sly_phrase sly_describe_index(const sley_index *index, int rank);

/* "index (2, 3)" or, for a tile kernel, "tile (2, 3)". */
sly_phrase sly_describe_indices(const sley_kernel_ *kernel, const sley_index *index);

/* "argument x ('speeds')". The launch's arrays are still locked. */
sly_phrase sly_describe_argument(const sly_launch *launch, int parameter);

/* These set the cause. `site` is "file:line", or NULL. */
void sly_state_out_of_bounds(const char *site, sly_phrase whose, sly_phrase argument, int axis, sley_index wanted,
                             sley_index size);
void sly_state_failed_assertion(const char *site, sly_phrase whose, const char *condition);

#endif
