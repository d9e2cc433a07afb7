/* Views, for other calls that make them. Each turns *view into the new view, or fails. */
#ifndef SLY_ARRAY_VIEW_H
#define SLY_ARRAY_VIEW_H

#include <sley/array.h>

/* Checks the array, and makes the value a view of all of it. */
sley_status sly_start_view(sley_array *view);

/* The one element at these indices. */
sley_status sly_element_view(sley_array *view, const sley_extent *index);

sley_status sly_transpose(sley_array *view);

#endif
