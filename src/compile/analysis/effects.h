/* What code reads and writes, its calls included, in terms of the targets of analysis/pointers.h.
 *
 * Within a target, a set of 64 bits tells parts apart, as C's rules for aliasing allow: a quarter each for floats,
 * doubles, narrow integers and wide ones. A struct's member has one bit of its quarter, and anything else all of it. So
 * accesses whose sets don't meet can't touch the same bytes. */
#ifndef SLY_COMPILE_EFFECTS_H
#define SLY_COMPILE_EFFECTS_H

#include "compile/analysis/pointers.h"

typedef struct sly_access {
    sly_target *target; /* a final one */
    uint64_t reads, writes;
    const sly_expr *by; /* an lvalue or a call */
} sly_access;

typedef struct sly_access_visitor {
    sly_arena *arena;
    void (*visit)(void *context, const sly_access *access);
    void *context;
} sly_access_visitor;

/* For its value. */
void sly_visit_accesses(const sly_access_visitor *visitor, const sly_expr *expr);

/* For finding where an lvalue is, without touching it. */
void sly_visit_accesses_to_find(const sly_access_visitor *visitor, const sly_expr *lvalue);

/* For one statement's own expressions, and for a list with all that is nested in it. */
void sly_visit_accesses_of_head(const sly_access_visitor *visitor, const sly_stmt *statement);
void sly_visit_accesses_of_statements(const sly_access_visitor *visitor, const sly_stmt *first);

/* The call itself, whatever its operands do. */
bool sly_builtin_has_effects(const sly_expr *call);

#endif
