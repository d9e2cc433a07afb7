/* How a GPU takes a stencil chain (runtime/sequence/stencil_chain.h): its interior in one or two *passes*, each of
 * which takes several stencils in registers (compile/transform/fuse_pass.c), and the border around that step by step.
 *
 * The last pass stores a *region*. Each step's border reaches as deep into that as the later steps read, so that all
 * outside the region comes out right. What the borders leave inside is then overwritten.
 *
 * A pass can't store where its neighbours load. So unless the chain only reads what it loads with a margin, the first
 * pass stores to *shadows* of the fields, the borders run, and the second pass stores back. */
#ifndef SLY_BACKEND_GPU_PASSES_H
#define SLY_BACKEND_GPU_PASSES_H

#include "compile/fused_kernel.h"
#include "runtime/sequence/stencil_chain.h"

enum { SLY_MOST_PASSES = 2 };

typedef struct sly_pass_choice {
    int count; /* of the chain's steps */
    int split; /* the first step of the second pass; `count` if there is none */
    int width, unroll;
    int lookahead; /* the rows that are loaded before they are needed */
    int prefetch;  /* see sly_fused_pass */
} sly_pass_choice;

/* Bit k of a mask stands for field k. */
typedef struct sly_pass {
    sly_fused_pass form; /* a window's source and destination are 0 if it has them */
    int part_count;
    const sly_chained_step *parts[SLY_MOST_PARTS];
    int8_t windows_of[SLY_MOST_PARTS][SLY_MOST_FIELDS];
    uint32_t loaded, stored;
    sly_margins loaded_margins; /* the widest */
    sly_rectangle region;
} sly_pass;

typedef struct sly_passes {
    int count;
    sly_pass passes[SLY_MOST_PASSES];
    uint32_t shadowed;
    sley_index depths[SLY_MOST_FUSED_STEPS]; /* of each stencil's border, in the last pass's region */
} sly_passes;

/* False if the chain can't be taken so. The passes keep within `interior`. */
bool sly_plan_passes(sly_passes *plan, const sly_stencil_chain *chain, const sly_candidates *candidates,
                     sly_rectangle interior, const sly_pass_choice *choice);

#endif
