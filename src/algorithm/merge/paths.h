/* Merge path and balanced path on the CPU, which cut two sorted runs into parts of equal work. device/merge_path.h and
 * merge/device/balanced_path.h explain them. Runs that are not sorted give some split that lies within them. */
#ifndef SLY_ALGORITHM_MERGE_PATHS_H
#define SLY_ALGORITHM_MERGE_PATHS_H

#include "algorithm/keys.h"

/* A place in `a` and one in `b`, or a count for each. */
typedef struct sly_split {
    sley_index a, b;
} sly_split;

typedef struct sly_sorted_runs {
    const char *a, *b;
    sly_split count;
    sley_index size; /* of a key */
    sly_key_order order;
} sly_sorted_runs;

static inline sly_sorted_runs sly_runs_between(const sly_sorted_runs *runs, sly_split begin, sly_split end)
{
    return (sly_sorted_runs){begin.a ? runs->a + begin.a * runs->size : runs->a, /* an empty run's is NULL */
                             begin.b ? runs->b + begin.b * runs->size : runs->b,
                             {end.a - begin.a, end.b - begin.b},
                             runs->size,
                             runs->order};
}

/* The split after `diagonal` keys of a stable merge. */
sly_split sly_merge_path(const sly_sorted_runs *runs, sley_index diagonal);

/* One that parts no key from its match. It comes after `diagonal` keys, or one more. */
sly_split sly_balanced_path(const sly_sorted_runs *runs, sley_index diagonal);

#endif
