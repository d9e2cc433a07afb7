/* A *stencil* is a launch over two axes in which, away from the edges, an index touches only elements near its own. A
 * view may have a first axis of a few *planes* before those two. */
#ifndef SLY_RUNTIME_STENCIL_H
#define SLY_RUNTIME_STENCIL_H

#include "runtime/sequence/dependence.h"

enum { SLY_WIDEST_REACH = 8, SLY_MOST_PLANES = 32 };

/* Of rows and columns. */
typedef struct sly_rectangle {
    sly_range along[2];
} sly_rectangle;

static inline sly_rectangle sly_shrunk_rectangle(sly_rectangle box, sley_index by)
{
    return (sly_rectangle){
        {{box.along[0].begin + by, box.along[0].end - by}, {box.along[1].begin + by, box.along[1].end - by}}};
}

static inline void sly_cut_rectangle(sly_rectangle *box, int axis, sly_range kept)
{
    box->along[axis] =
        (sly_range){sly_max(box->along[axis].begin, kept.begin), sly_min(box->along[axis].end, kept.end)};
}

static inline sley_index sly_side_of(sly_rectangle box, int axis)
{
    return sly_max(box.along[axis].end - box.along[axis].begin, 0);
}

static inline sly_rectangle sly_rectangle_of(const sly_launch *launch)
{
    return (sly_rectangle){{{launch->origin[0], launch->origin[0] + launch->size[0]},
                            {launch->origin[1], launch->origin[1] + launch->size[1]}}};
}

/* Bit k of a mask stands for parameter k. */
typedef struct sly_stencil {
    /* The indices in `interior` touch these views only within reach. So does any index that touches an element there.
     */
    uint64_t near;
    uint64_t overwritten; /* those that each index assigns in every plane, and never reads */
    sly_rectangle interior;
    uint8_t reaches[SLEY_MAX_PARAMETERS_][2][2]; /* along each axis, backwards and forwards */
} sly_stencil;

static inline bool sly_has_reach(const sly_stencil *stencil, int parameter)
{
    const uint8_t(*const reaches)[2] = stencil->reaches[parameter];
    return (reaches[0][0] | reaches[0][1] | reaches[1][0] | reaches[1][1]) != 0;
}

/* For a launch of two indices. The views that are near can all have windows (compile/transform/windows.h). Fails only
 * for lack of memory. */
sley_status sly_find_stencil(sly_stencil *stencil, const sly_analysed_step *step);

#endif
