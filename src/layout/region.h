/* Between a view and the set of bytes that its elements occupy. */
#ifndef SLY_LAYOUT_REGION_H
#define SLY_LAYOUT_REGION_H

#include "layout/range_set.h"

/* Listing a view's runs takes time and memory, so a view with more than this many has its narrowest gaps filled in. */
enum { SLY_MOST_RUNS = 1 << 20 };

/* Whether the view leaves no byte of its footprint out. It may say no for one that repeats elements. */
bool sly_is_dense(const sley_array *view, sly_range footprint);

/* Adds the bytes of a view that is not empty to an empty set, as about `most_runs` ranges at most. The set is exact
 * unless that took in bytes between the elements. */
sley_status sly_list_bytes(sly_range_set *set, const sley_array *view, sley_index most_runs, bool *is_exact);

/* Takes as many of the ranges from *next on as lie evenly spaced, along up to seven axes, and gives them as a view of
 * bytes with no buffer. */
sley_array sly_next_lattice(const sly_range_set *set, sley_index *next);

#endif
