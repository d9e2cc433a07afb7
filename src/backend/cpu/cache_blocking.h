/* Blocking for the cache. A stencil over three or more axes reads each plane several times. If its planes are too large
 * to stay in a core's cache, the launch takes a band of rows through all the planes, and then the next band. */
#ifndef SLY_BACKEND_CPU_CACHE_BLOCKING_H
#define SLY_BACKEND_CPU_CACHE_BLOCKING_H

#include "backend/cpu/generated.h"

/* The rows in a band, or 0 if the launch goes in row-major order. */
int sly_choose_blocking(const sly_patterns *patterns, const sly_launch *launch);

/* A launch on column-major views, as transposes are, goes down each plane in strips of a few columns, so that it uses
 * the whole of each cache line. This says whether its extent and its kernel would allow that. */
bool sly_may_go_down(const sly_launch *launch);

/* The columns in a strip, or 0 if the launch goes along rows. */
int sly_choose_strips(const sly_launch *launch, const sly_generated_loop *generated);

typedef struct sly_blocked_shape {
    sley_index planes, rows, columns, band;
} sly_blocked_shape;

/* The row-major positions of the first of these indices, which are numbered band by band, and of those that follow it
 * in both orders. */
sly_range sly_next_blocked(const sly_blocked_shape *shape, sly_range indices);

#endif
