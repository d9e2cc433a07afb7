/* The jobs of an iota and of a random fill have one operand, which is not empty. An iota's mode is the scalar that it
 * counts in, SLEY_INT64 or SLEY_FLOAT64, and its numbers are the start and the step. */
#ifndef SLY_ALGORITHM_GENERATE_GENERATE_H
#define SLY_ALGORITHM_GENERATE_GENERATE_H

#include "algorithm/call.h"

void sly_plan_iota(struct sly_planner *planner);
void sly_plan_fill_random(struct sly_planner *planner);

/* For a sort: 0, 1, 2 ... */
void sly_number_elements(sly_call *call, const sly_operand *positions);

#endif
