/* Where runs of equal numbers start, on the CPU. They are equal as for sorting. */
#ifndef SLY_ALGORITHM_CHANGES_H
#define SLY_ALGORITHM_CHANGES_H

#include "algorithm/access.h"

/* For each of these keys, whether it is the first of all or differs from the one before. */
void sly_find_changes(bool *restrict changes, const sly_access *keys, sly_range numbers);

/* The same for one key, for the references. */
bool sly_starts_run(const sly_access *keys, sley_index k);

#endif
