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

/* Whether that would be exact with SLY_MOST_RUNS. */
bool sly_is_listed_exactly(const sley_array *view);

/* Whether listing the view's runs would cost much more than moving them. */
bool sly_has_many_short_runs(const sley_array *view);

/* For two views of one buffer. False only if it is certain, as for two columns of a matrix or two fields of records. */
bool sly_may_share_bytes(const sley_array *a, const sley_array *b);

/* The bytes of the view's elements, counting those that a broadcast repeats once. */
sley_index sly_occupied_bytes(const sley_array *view);

/* These give views with no buffer. The second has the bytes of a view that is not empty, with the fewest axes and
 * rising addresses, for a move that has the same layout on both sides. */
sley_array sly_view_of_bytes(sly_range bytes);
sley_array sly_in_memory_order(const sley_array *view);

/* Takes as many of the ranges from *next on as lie evenly spaced, along up to seven axes, and gives them as a view of
 * bytes with no buffer. */
sley_array sly_next_lattice(const sly_range_set *set, sley_index *next);

#endif
