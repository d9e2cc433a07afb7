/* The job of a selection. Its mode says how a key decides, and `axes` is 1 if the other elements follow. The source is
 * not empty. */
#ifndef SLY_ALGORITHM_SELECT_SELECT_H
#define SLY_ALGORITHM_SELECT_SELECT_H

#include "algorithm/access.h"
#include "algorithm/keys.h"

enum { SLY_SELECTED, SLY_SELECTED_COUNT, SLY_CANDIDATES, SLY_SELECTION_KEYS };
enum { SLY_BY_FLAG, SLY_BY_CHANGE, SLY_BY_PREDICATE };

sley_status sly_select_on_cpu(const sly_computation *computation);
void sly_plan_select(struct sly_planner *planner);

#endif
