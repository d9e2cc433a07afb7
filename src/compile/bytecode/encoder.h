/* What the files of bytecode.h share. */
#ifndef SLY_COMPILE_ENCODER_H
#define SLY_COMPILE_ENCODER_H

#include "compile/bytecode/bytecode.h"

typedef struct sly_encoder {
    const sly_module *module;
    sly_bytecode *code;
    sly_arena *arena; /* the bytecode's */

    /* Of the function that is being encoded. */
    const sly_function *function;
    sly_code_variable **variables; /* by their objects' numbers */
    bool is_library;               /* it is Sley's */
    sly_instruction *last;
    sly_list labels;
} sly_encoder;

/* variables.c */
sley_scalar sly_scalar_for(const sly_ctype *type);
void sly_encode_tables(sly_encoder *out);
sly_code_variable *sly_variable_for(sly_encoder *out, const sly_object *object);

/* A home for a value that the program has no name for. */
sly_code_variable *sly_new_temporary(sly_encoder *out, const sly_ctype *type);

/* bytecode.c */
int sly_site_for(sly_encoder *out, const sly_token *where);
const char *sly_keep_text(sly_encoder *out, const char *text);
bool sly_is_sleys_own(const sly_module *module, const sly_function *function);

/* nodes.c */
const sly_node *sly_encode_value(sly_encoder *out, const sly_expr *expr);
const sly_node *sly_encode_place(sly_encoder *out, const sly_expr *lvalue);

/* What an assignment with an operator stores. */
const sly_node *sly_encode_update(sly_encoder *out, const sly_stmt *assignment);

/* The variable, if the lvalue is one that lies in a register; else NULL. */
const sly_code_variable *sly_register_for(sly_encoder *out, const sly_expr *lvalue);

/* instructions.c */
sly_instruction *sly_encode_body(sly_encoder *out);

#endif
