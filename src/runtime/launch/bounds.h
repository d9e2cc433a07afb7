/* Holds what the compiler has proved about a kernel's accesses against one launch's indices and arguments. */
#ifndef SLY_RUNTIME_BOUNDS_H
#define SLY_RUNTIME_BOUNDS_H

#include "compile/summary.h"

/* A launch as its caller gave it. It has indices, and its arrays have been checked. */
typedef struct sly_given_launch {
    const sley_kernel_ *kernel;
    const sly_summary *summary;
    const sley_index *origin, *size;
    const void *const *arguments;
} sly_given_launch;

/* Fails if some index surely goes outside a view, or a pointer walks along a view whose elements are not adjacent. */
sley_status sly_check_bounds(const sly_given_launch *launch);

/* Whether the launch surely writes every element of the view, and reads none. */
bool sly_replaces_view(const sly_given_launch *launch, int parameter);

#endif
