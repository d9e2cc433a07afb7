/* A copy with a conversion, of a part that only the device knows. */
#ifndef SLY_ALGORITHM_CONVERT_PART_H
#define SLY_ALGORITHM_CONVERT_PART_H

#include "runtime/launch/computation.h"

/* A job for the elements from the first of `bounds` up to the last, or up to the only one. The source is flat and not
 * empty. Whatever lies outside it is left out. */
sly_computation sly_convert_part(const sly_operand *to, const sly_operand *from, const sly_operand *bounds);

#endif
