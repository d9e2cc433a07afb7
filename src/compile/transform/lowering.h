/* What the files of transform/lower.h share. */
#ifndef SLY_COMPILE_LOWERING_H
#define SLY_COMPILE_LOWERING_H

#include "compile/analysis/pointers.h"
#include "compile/transform/lower.h"
#include "compile/tree/build.h"

typedef struct sly_lowering {
    sly_arena *arena;
    const sly_module *module;
    bool has_spaces;
    const sly_function *source;
    sly_function *instance;
    sly_stmts *out;    /* where statements go */
    sly_stmts hoisted; /* declarations for the start of the function */
    sly_list callees;  /* instances */

    /* Where `continue`, and a failed assertion in a phase, go. Each is made when it is first needed. NULL where a plain
     * `continue` or `return` will do. */
    sly_label **next_iteration, **end_of_phase;
} sly_lowering;

/* functions.c */
unsigned sly_spaces_of(const sly_lowering *state, sly_target *target);

/* The same, but also on a dialect without address spaces if the module has a sley_for. */
unsigned sly_inferred_spaces(const sly_lowering *state, sly_target *target);
sly_function *sly_instance_for(sly_lowering *state, const sly_expr *call);

/* One of the source's objects, or a new one, in the instance. It is not yet declared. */
sly_object *sly_lowered_object(sly_lowering *state, sly_object *source);
sly_object *sly_new_variable(sly_lowering *state, const sly_token *where, const char *name, const sly_ctype *type,
                             unsigned spaces);

/* statements.c */
sly_stmt *sly_emit(sly_lowering *state, const sly_token *where, sly_stmt_kind kind, sly_expr *value);
void sly_lower_statements(sly_lowering *state, const sly_stmt *first);
void sly_emit_return(sly_lowering *state, const sly_token *where);

/* Leaves the index, or the thread's part of a phase, if an `assert` has failed. */
void sly_emit_stop(sly_lowering *state, const sly_token *where);

/* expressions.c: these emit an expression's effects, and give what is left; NULL if that is void. */
sly_expr *sly_lower_value(sly_lowering *state, sly_expr *expr);
void sly_lower_effects(sly_lowering *state, sly_expr *expr);

/* May leave a call with effects, which must be the next thing to be evaluated. */
sly_expr *sly_lower_last(sly_lowering *state, sly_expr *expr);

/* places.c: these take lowered expressions. */

/* The value as it is now, in a variable if need be. */
sly_expr *sly_kept(sly_lowering *state, sly_expr *value);

/* The same place, whatever is written before it is used again. */
sly_expr *sly_kept_place(sly_lowering *state, sly_expr *place);

sly_expr *sly_load(sly_lowering *state, sly_expr *place);
void sly_store(sly_lowering *state, sly_expr *place, sly_expr *value);
sly_expr *sly_address_in(sly_lowering *state, sly_expr *place, unsigned spaces);
sly_expr *sly_pointer_as(sly_lowering *state, sly_expr *pointer, const sly_ctype *type, unsigned spaces);

/* Emits the call, for each space that its generic pointers may have, and stores any result. */
void sly_dispatch_builtin(sly_lowering *state, sly_expr *call, sly_expr *result);

/* bit_fields.c */
sly_expr *sly_load_bits(sly_lowering *state, sly_expr *place);
void sly_store_bits(sly_lowering *state, sly_expr *place, sly_expr *value);

/* initializers.c */
void sly_lower_initializer(sly_lowering *state, sly_expr *place, const sly_initializer *initializer);

#endif
