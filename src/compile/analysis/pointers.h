/* What each pointer and view may point to, and so its address space.
 *
 * This is Steensgaard's analysis. Objects that one pointer may point to are merged into a target, and the pointers
 * stored in a target, in whatever member, all point to its `contents`. A function is analysed once. Its interface is
 * the targets that its callers can reach, and each call gets a fresh copy of those, so one call's pointers don't mix
 * with another's. */
#ifndef SLY_COMPILE_POINTERS_H
#define SLY_COMPILE_POINTERS_H

#include "compile/tree/tree.h"

typedef struct sly_target {
    struct sly_target *merged_into, *contents;
    unsigned spaces;
    uint64_t parameters;             /* the kernel's, whose elements or totals it holds */
    const sly_object *tile_variable; /* one in it that belongs to a whole tile, and can change */
    const sly_object *mutable_static;
    const sly_token *field;  /* where the address of a record's field in it is taken */
    const sly_token *atomic; /* an atomic operation on it */
    const sly_token *step;   /* the arithmetic on a pointer to it that takes the widest steps */
    sley_index widest_step;
    bool has_element_address; /* a pointer into it is made from a view's element */
    uint64_t reads, writes;   /* see analysis/effects.h */

    const sly_function *listed_in; /* whose interface it is in, and where */
    int number;
} sly_target;

/* Sets each function's interface, and each expression's `target`, `place` and `has_effects`. */
void sly_analyse_pointers(sly_module *module);

/* The target that this one has been merged into. */
sly_target *sly_final_target(sly_target *target);

/* What the pointers in an object point to. */
sly_target *sly_contents_of(sly_arena *arena, const sly_function *function, sly_object *object);

#endif
