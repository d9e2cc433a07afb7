/* What the files of analysis/accesses.h share: accesses.c runs the code, and accessed_places.c notes what it touches.
 */
#ifndef SLY_COMPILE_ACCESS_WALK_H
#define SLY_COMPILE_ACCESS_WALK_H

#include "compile/analysis/accesses.h"

/* What is known of a value. */
typedef struct sly_access_symbol {
    const sly_affine *number;

    /* A view: its parameter, the indices of the axes that are fixed, and the starts of the others. Or a struct in a
     * value parameter, which is `offset` bytes into it. */
    bool has_parameter;
    int parameter, fixed;
    sley_index offset;
    const sly_affine *starts[SLEY_MAX_RANK], *sizes[SLEY_MAX_RANK];

    /* A pointer that is `bytes` into the array of the pointer `parameter`, or the place that it points to. */
    bool is_pointer, is_pointee;
    const sly_affine *bytes;
} sly_access_symbol;

typedef struct sly_access_frame {
    const sly_access_symbol **objects; /* by number */
    const sly_access_symbol *result;
    int returns;              /* more than 1 if the result is not known */
    const sly_counter *loops; /* around the call */
} sly_access_frame;

typedef struct sly_access_walk {
    sly_arena *arena;
    const sley_kernel_ *kernel;
    sly_accesses *found;
    sly_list *sure; /* where accesses go; NULL in code that may be passed over */
    sly_access_frame *frame;
    const sly_counter *loops;
    uint64_t pointers; /* a bit for each parameter that is one */
    int phase_depth;   /* of the first of the counters that stand for a phase's threads */
    bool is_inside;    /* under sley_inside() */
    int steps, depth;
} sly_access_walk;

typedef enum sly_place_use { SLY_PLACE_READ, SLY_PLACE_UPDATED, SLY_PLACE_REPLACED, SLY_PLACE_ADDRESSED } sly_place_use;

extern const sly_access_symbol sly_no_symbol;

static inline sly_access_symbol *sly_copy_symbol(const sly_access_walk *state, const sly_access_symbol *value)
{
    sly_access_symbol *const copy = SLY_NEW(state->arena, sly_access_symbol);
    *copy = *value;
    return copy;
}

/* accesses.c. The expression may be NULL. */
const sly_access_symbol *sly_evaluate_symbol(sly_access_walk *state, sly_expr *expr);

/* accessed_places.c */

/* Keeps the access if it is sure. */
void sly_note_sure_access(const sly_access_walk *state, sly_sure_access access);

/* Gives what is known of the value there. */
const sly_access_symbol *sly_use_place(sly_access_walk *state, sly_expr *place, sly_place_use how);

const sly_access_symbol *sly_address_symbol(sly_access_walk *state, sly_expr *place);

/* For a use of a pointer that is not followed. One of unknown origin may be any parameter's. */
void sly_expose_pointer(const sly_access_walk *state, const sly_expr *expr, const sly_access_symbol *value);

/* A pointer or a pointee, `count` times `size` bytes further on. */
const sly_access_symbol *sly_moved_symbol(const sly_access_walk *state, const sly_access_symbol *address,
                                          sley_index size, const sly_affine *count);

#endif
