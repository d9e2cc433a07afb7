/* What the files of transform/fuse.h share: fuse.c has these, and each other fuse_*.c writes a body. */
#ifndef SLY_COMPILE_FUSING_H
#define SLY_COMPILE_FUSING_H

#include "compile/transform/fuse.h"
#include "compile/tree/build.h"

typedef struct sly_fusing {
    sly_arena *arena;
    const sly_fused_form *form;
    sly_module *const *parts;
    sly_module *whole;
    const sly_token *where;
    sly_stmts *out;
} sly_fusing;

const sly_ctype *sly_type_of_scalar(sley_scalar scalar);

sly_expr *sly_fused_use(const sly_fusing *state, sly_object *object);
sly_expr *sly_fused_index(const sly_fusing *state, int axis);
sly_expr *sly_fused_parameter(const sly_fusing *state, int parameter);
sly_expr *sly_fused_int(const sly_fusing *state, int value);
sly_expr *sly_fused_apply(const sly_fusing *state, sly_expr *left, sly_operation operation, sly_expr *right);

/* The same real, rounded as if by a store. Unless `may_fold`, the device's compiler can't tell its value either. `zero`
 * is a parameter. */
sly_expr *sly_fused_opaque(const sly_fusing *state, sly_expr *real, int zero, bool may_fold);

/* Of a view, with an index for each axis. */
sly_expr *sly_fused_element(const sly_fusing *state, sly_expr *view, sly_expr *const *indices);

/* These append a statement to `out`. */
sly_object *sly_fused_declare(const sly_fusing *state, const char *name, const sly_ctype *type, sly_expr *value);
void sly_fused_evaluate(const sly_fusing *state, sly_expr *expr);
void sly_fused_assign(const sly_fusing *state, sly_expr *place, sly_expr *value);

void sly_write_chain(sly_fusing *state);
void sly_write_pass(sly_fusing *base);
void sly_write_border(sly_fusing *state);
void sly_write_side_by_side(sly_fusing *state);

#endif
