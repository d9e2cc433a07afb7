/* How a back end runs several steps of a sequence as one, with the results that they would give one by one. */
#ifndef SLY_RUNTIME_FUSER_H
#define SLY_RUNTIME_FUSER_H

#include "base/text.h"
#include "runtime/sequence/dependence.h"

enum { SLY_MOST_FUSED_STEPS = 32 };

/* An allocation that any group of a sequence may use while it runs. The planner releases it. */
typedef struct sly_fusion_scratch {
    void *memory;
    sley_index bytes;
} sly_fusion_scratch;

/* The steps that are next, in order. Where a sequence is repeated, one may come several times. */
typedef struct sly_candidates {
    const sly_analysed_step *steps[SLY_MOST_FUSED_STEPS + 1];
    int count; /* at least 2; none has an obstacle */
    const sly_temporary *temporaries;
    size_t temporary_count;
    sly_text *scratch;  /* a list, which a back end may add to */
    bool ignores_costs; /* whatever can be fused is */
} sly_candidates;

/* Whether candidate `first` uses this memory for a temporary, whose last step comes before candidate `end`. */
bool sly_dies_among(const sly_candidates *candidates, const void *memory, int first, int end);

/* Whether candidate `user` does, and is its first step. */
bool sly_is_born_in(const sly_candidates *candidates, const void *memory, int user);

/* What became of the first few. */
typedef struct sly_fusion {
    int count;           /* 1 if the first runs alone */
    void *fused;         /* for more than 1. It refers to the steps, which outlast it */
    const char *method;  /* "in one kernel" */
    sly_phrase obstacle; /* why the next candidate is not among them */
    bool has_moves;      /* it runs a fill or a copy as that is */
} sly_fusion;

typedef struct sly_fuser {
    /* `fusion` starts with a count of 1. On error there is nothing to release. */
    sley_status (*fuse)(void *state, const sly_candidates *candidates, sly_fusion *fusion);
    /* The same, for all of at least one candidate and the step after them, which is an algorithm with a `consumer`. */
    sley_status (*fuse_with_algorithm)(void *state, const sly_candidates *candidates, sly_fusion *fusion);
    sley_status (*run)(void *queue, void *fused);
    void (*release)(void *fused); /* it calls no driver */

    /* Both may be NULL. The first gives the one launch that fused steps are, or NULL. The second runs a launch, and may
     * leave some of its work to `next`, which the caller must then run before anything else. */
    const sly_launch *(*launch_in)(const void *fused);
    sley_status (*launch_before)(void *queue, const sly_launch *launch, const sly_launch *next);
} sly_fuser;

#endif
