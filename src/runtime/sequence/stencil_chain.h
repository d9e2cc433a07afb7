/* A *stencil chain* is a run of stencils (stencil.h) that write only *fields*, each index its own elements. Between
 * them may be *boundary steps*: small kernels, fills and copies that keep out of the fields' *interior*.
 *
 * Within the interior, then, an element depends only on those near it, through any number of the steps. */
#ifndef SLY_RUNTIME_STENCIL_CHAIN_H
#define SLY_RUNTIME_STENCIL_CHAIN_H

#include "runtime/sequence/fuser.h"
#include "runtime/sequence/stencil.h"

enum { SLY_MOST_FIELDS = 16, SLY_NO_FIELD = -1 };

/* A view that some stencil touches only near its indices. */
typedef struct sly_field {
    const sly_argument *view;
    sley_type type;
    int rank, planes;
    const sley_index *size, *stride; /* of its last two axes */
    sly_byte_access bytes;           /* all of the view's */
} sly_field;

/* Bit k of a mask stands for field k. */
typedef struct sly_chained_step {
    const sly_analysed_step *analysed;
    bool is_stencil;
    sly_stencil stencil;
    int8_t fields_of[SLEY_MAX_PARAMETERS_];
    uint32_t used, written;
    uint32_t renewed;       /* nothing that those had before matters */
    sly_rectangle interior; /* of the chain up to here */
} sly_chained_step;

/* Any of its beginnings is one too. */
typedef struct sly_stencil_chain {
    int count, field_count;
    sly_chained_step steps[SLY_MOST_FUSED_STEPS];
    sly_field fields[SLY_MOST_FIELDS];
} sly_stencil_chain;

/* Whether the step is a launch that is wide enough both ways. Any other can only be a boundary step. */
bool sly_may_be_stencil(const sly_analysed_step *step);

/* The longest that starts with the first candidate, and has at most `most`. Fails only for lack of memory. */
sley_status sly_find_stencil_chain(sly_stencil_chain *chain, const sly_candidates *candidates, int most,
                                   sly_phrase *obstacle);

#endif
