/* A *field chain* is a run of launches over two axes, each with its own box of indices, in which an index depends only
 * on those near it. Unlike a stencil chain's (stencil_chain.h), its steps may update their *fields* in place, as a
 * staggered grid's do.
 *
 * A tile loads the fields with a halo, takes some steps, and stores its own part. It can't store where its neighbours
 * load, so the chain has two *passes*: one from the fields to *shadows* of them, and one back. */
#ifndef SLY_RUNTIME_FIELD_CHAIN_H
#define SLY_RUNTIME_FIELD_CHAIN_H

#include "runtime/sequence/stencil_chain.h"

enum { SLY_PASSES = 2 };

/* The cells before and after a tile's own, along each axis. */
typedef struct sly_margins {
    int32_t cells[2][2];
} sly_margins;

typedef struct sly_field_chain {
    int per_pass, field_count;
    const sly_analysed_step *steps[SLY_PASSES * SLY_MOST_STENCILS];
    int8_t fields_of[SLY_PASSES * SLY_MOST_STENCILS][SLEY_MAX_PARAMETERS_];
    sly_margins margins[SLY_PASSES * SLY_MOST_STENCILS]; /* that each step computes */
    sley_index halo[2];                                  /* that a tile loads */
    sley_index ends[2];                                  /* of all the views and the boxes, which start from 0 */
    struct sly_chained_field {
        const sly_argument *view;
        sley_type type;
        sly_byte_access bytes; /* all of the view's */
        bool is_kept;          /* it is loaded and stored, as it is no temporary that lives within a pass */
    } fields[SLY_MOST_FIELDS];
} sly_field_chain;

/* Whether the first candidates are one, with so many steps in each pass. */
bool sly_find_field_chain(sly_field_chain *chain, const sly_candidates *candidates, int per_pass);

#endif
