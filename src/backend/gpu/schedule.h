/* Chooses how a GPU's threads share the work of a launch. The choice depends on the kernel's patterns, the sizes and
 * layouts of the arguments, and tuning.h; never on timing, or on earlier launches. */
#ifndef SLY_BACKEND_GPU_SCHEDULE_H
#define SLY_BACKEND_GPU_SCHEDULE_H

#include "backend/gpu/grid.h"

/* How closely a variant may fit its launch. Each step gives up some speed for a variant that more launches share. */
typedef enum sly_fit {
    SLY_FIT_STRIDES, /* a large stencil's may be compiled in, which changes nothing else */
    SLY_FIT_LARGE,
    SLY_FIT_ANY_SIZE,   /* the variant that a small launch gets */
    SLY_FIT_OTHER_EDGES /* the one that it would get with whole boxes in the place of cut ones, or the reverse */
} sly_fit;

/* Sets the grid's variant, and all else but its blocks. */
void sly_schedule(sly_grid *grid, const sly_launch *launch, const sly_translation *translation,
                  const sly_grid_limits *limits, sly_fit fit);

/* The rest is shared by the scheduler's own files. */

/* boxes.c: gives each thread a box of indices. */
void sly_schedule_boxes(sly_grid *grid, const sly_launch *launch, const sly_patterns *patterns, bool is_large,
                        sly_fit fit);

/* groups.c: gives each index a group of threads. False, with the grid as it was, if one thread is best. */
bool sly_schedule_groups(sly_grid *grid, const sly_launch *launch, const sly_translation *translation,
                         const sly_grid_limits *limits);

/* The mean number of a loop's turns, which is a guess unless its bounds are known. */
sley_index sly_turns_of(const sly_patterns *patterns, int loop, const sly_launch *launch);

/* The share of a memory transaction that each access costs, if a warp's threads differ in this variable. */
float sly_access_cost(const sly_access_pattern *access, int variable, const sly_launch *launch);

/* Whether the view's accesses can be wide, for each `indices` adjacent indices from `first` on, in every row. */
bool sly_is_aligned(const sly_launch *launch, const sly_variant *variant, int parameter, sley_index first, int indices);

/* Whether, in a graph, it should start while the kernel ahead still runs. */
bool sly_is_brief(const sly_launch *launch, const sly_traits *traits);

#endif
