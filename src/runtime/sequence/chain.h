/* A *chain* is a run of steps over the same indices in which each index depends only on itself. So an index can go
 * through all the steps at once, with its elements in registers.
 *
 * Those are the elements of the chain's *arrays*: views of numbers that the steps touch only at each index's own
 * position. A step may use other views too, as a stencil's input, if no other step of the chain conflicts with them. */
#ifndef SLY_RUNTIME_CHAIN_H
#define SLY_RUNTIME_CHAIN_H

#include "runtime/sequence/fuser.h"

enum { SLY_MOST_CHAIN_ARRAYS = 32, SLY_NO_ARRAY = -1 };

typedef struct sly_chain_array {
    union {
        void *memory;
        const void *readable;
    };
    sley_index offset;                /* the byte of the element at the chain's origin */
    sley_index stride[SLEY_MAX_RANK]; /* in elements; 0 along an axis with one index */
    sley_type type;
    bool is_loaded; /* its old elements matter */
    bool is_written;
    bool is_dead; /* it is a temporary that no later step uses */
    int last_step;
} sly_chain_array;

typedef struct sly_chain {
    sley_extent extent;
    const sley_index *origin;
    int count, array_count;
    int source;          /* if it is a producer, the array that the algorithm reads; else SLY_NO_ARRAY */
    bool is_overwritten; /* the algorithm's results replace one of the arrays */
    const sly_analysed_step *steps[SLY_MOST_FUSED_STEPS];
    int8_t arrays_of[SLY_MOST_FUSED_STEPS][SLEY_MAX_PARAMETERS_]; /* by sly_byte_access's `parameter` */
    sly_chain_array arrays[SLY_MOST_CHAIN_ARRAYS];
} sly_chain;

/* The longest that the candidates start with, of at most `most` steps. It says why the next step didn't join, unless
 * that is for `most`. The chain may be empty. */
void sly_find_chain(sly_chain *chain, const sly_candidates *candidates, int most, sly_phrase *obstacle);

/* Whether all the candidates are a chain that can be the producer of the algorithm after them. If not, it says why. */
bool sly_find_producer(sly_chain *chain, const sly_candidates *candidates, bool on_gpu, sly_phrase *obstacle);

/* Whether the elements follow one another, in the order of the chain's indices. */
bool sly_is_flat_array(const sly_chain *chain, const sly_chain_array *array);

#endif
