/* Which elements of its views a kernel surely touches, as affine functions of its indices.
 *
 * The lowered body is run once on symbols, through its calls. An access is sure if every index reaches it: it is under
 * no condition, or under both ways of one, and no jump can pass it. A loop that counts by one makes its counter a
 * symbol too, and a pointer parameter is followed through arithmetic, casts and calls. */
#ifndef SLY_COMPILE_ACCESSES_H
#define SLY_COMPILE_ACCESSES_H

#include "compile/analysis/affine.h"
#include "compile/tree/tree.h"

/* A loop's counter takes each value from `first` to `last`. */
typedef struct sly_counter {
    const sly_affine *first, *last;
    const struct sly_counter *outer;
    int depth;
} sly_counter;

typedef struct sly_sure_access {
    int parameter;           /* or -1, for a subscript of a C array */
    const sly_object *array; /* that one, and the length of the dimension */
    sley_index length;
    const sly_affine *indices[SLEY_MAX_RANK]; /* NULL where unknown */
    const sly_counter *loops;                 /* the innermost around it */
    bool replaces;                            /* it assigns to the whole element */
    const sly_token *where;
} sly_sure_access;

typedef struct sly_accesses {
    sly_list sure; /* sly_sure_access */

    /* A bit for each parameter. */
    uint64_t own_read;       /* it may be read at an index's own element */
    uint64_t used_otherwise; /* it may be used in any way but to assign to that element */
    uint64_t used_elsewhere; /* it may be used at another element */
} sly_accesses;

sly_accesses sly_analyse_accesses(const sly_module *module);

/* Whether the access is to the element at the kernel's own indices. */
bool sly_is_own_element(const sley_kernel_ *kernel, const sly_sure_access *access);

/* The variable of `k = first; for (; k < end; k += 1)`, or of the same with <=, if the body leaves it alone; else NULL.
 */
const sly_object *sly_counter_of(const sly_stmt *before, sly_stmt *loop);

/* intervals.c: refuses a subscript that surely leaves its array. */
void sly_check_subscripts(const sly_module *module, const sly_accesses *accesses);

/* Fills in all that the accesses show. Its `read` has been set. It allocates from the heap, and only then can fail. */
void sly_summarise_accesses(const sly_module *module, const sly_accesses *accesses, sly_summary *summary);

#endif
