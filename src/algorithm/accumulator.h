/* The type in which a reduction or a scan combines its elements. It is the destination's, unless converting each
 * element to that first could change a result that the destination can hold. */
#ifndef SLY_ALGORITHM_ACCUMULATOR_H
#define SLY_ALGORITHM_ACCUMULATOR_H

#include "algorithm/call.h"

/* For a built-in sum, product, minimum or maximum of `count` elements at most. */
sley_scalar sly_accumulator_for(int op, sley_scalar to, sley_scalar from, sley_index count);

/* Runs a job with a reduction's first two operands. If its accumulator is not the destination's type, the results go to
 * a temporary and are converted from there, and it returns true. */
bool sly_accumulate(sly_call *call, sly_computation *job);

#endif
