/* Sorts of any operands, which these bring into the plain form that sort.h describes. The job says how to sort, by its
 * mode, `axes`, offsets and comparison, and they fill in the rest. Only keys that have offsets, and no values, may be
 * empty. */
#ifndef SLY_ALGORITHM_SORT_OPERANDS_H
#define SLY_ALGORITHM_SORT_OPERANDS_H

#include "algorithm/call.h"

void sly_require_order(sly_call *call, sley_order order);

/* Makes an axis the last, and puts the others in the order of the first view's strides, so that it is flat if any order
 * makes it so. The views have one rank. */
void sly_move_axis_last(sley_array *const *views, int count, int axis);

/* `values` may be NULL. */
void sly_sort_operands(sly_call *call, sly_computation *job, const sly_operand *keys, const sly_operand *values,
                       bool may_overlap);

/* Gives the keys' positions in their lines, in sorted order, and returns a temporary with the sorted keys. */
sly_operand sly_sort_positions(sly_call *call, sly_computation *job, const sly_operand *positions,
                               const sly_operand *keys);

#endif
