/* The type in which a reduction or a scan combines its elements. It is the destination's, unless converting each
 * element to that first could change a result that the destination can hold. */
#ifndef SLY_ALGORITHM_ACCUMULATOR_H
#define SLY_ALGORITHM_ACCUMULATOR_H

#include "algorithm/operator.h"

/* Runs a job with a reduction's first two operands. If its accumulator is not the destination's type, the results go to
 * a temporary and are converted from there, and it returns true. */
bool sly_accumulate(sly_call *call, sly_computation *job);

/* The same for a job that writes only some results, as sly_convert_part's `bounds` say once it has run. */
void sly_accumulate_part(sly_call *call, sly_computation *job, const sly_operand *bounds);

/* For a call that leaves the accumulator's limit among its results, at places that only the device knows. An infinity
 * converts to an integer's limit, but another integer's limit doesn't. */
void sly_require_same_limits(sly_call *call, sley_op op, int to, int from);

#endif
