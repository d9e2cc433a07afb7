/* The first three levels of a sum's tree in wide vectors, for which compilers find no good shuffles by themselves.
 */
#ifndef SLY_ALGORITHM_WIDE_SUMS_H
#define SLY_ALGORITHM_WIDE_SUMS_H

#include <sley/types.h>

/* As an operator's `eights`, with the same bits, for all but the last few results. Returns how many it has made, which
 * is 0 with the portable loops. The scalar is a float, a double, or an unsigned integer of their sizes. */
sley_index sly_sum_eights_widely(sley_scalar scalar, void *to, const void *from, sley_index count);

#endif
