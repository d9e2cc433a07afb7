/* A *stencil chain* is a run of launches over the same two axes, in which each index depends only on those near it. A
 * tile of indices can go through all of them at once, if the earlier steps also compute a halo around it.
 *
 * Every step but the last overwrites *fields*, whose new elements then lie only in the tile. So those must be dead once
 * the chain ends, and what the last step writes must not be read from memory by a neighbouring tile. An odd number of
 * steps between two swapped arrays is such a chain, if one more step follows it. */
#ifndef SLY_RUNTIME_STENCIL_CHAIN_H
#define SLY_RUNTIME_STENCIL_CHAIN_H

#include "runtime/sequence/fuser.h"

enum { SLY_MOST_STENCILS = 8, SLY_MOST_FIELDS = 8, SLY_NO_FIELD = -1 };

typedef struct sly_stencil_chain {
    int count, field_count;
    const sly_analysed_step *steps[SLY_MOST_STENCILS];
    int8_t fields_of[SLY_MOST_STENCILS][SLEY_MAX_PARAMETERS_]; /* for a view that the step finds in the tile */
    sley_index halos[SLY_MOST_STENCILS][2];                    /* that the step computes, along each axis */
    struct sly_stencil_field {
        const sly_argument *view;
        sley_type type;
        int writer; /* the latest */
    } fields[SLY_MOST_FIELDS];
} sly_stencil_chain;

static inline bool sly_may_lie_in_tile(const sly_analysed_step *step, int parameter)
{
    return (step->near & step->may_accesses->indexed) >> parameter & 1;
}

/* Whether a launch's parameter is this view of two axes. */
bool sly_is_same_grid(const sly_argument *view, sley_type type, const sly_launch *launch, int parameter);

/* Whether the first `count` candidates are one. */
bool sly_find_stencil_chain(sly_stencil_chain *chain, const sly_candidates *candidates, int count);

#endif
