/* Finds what each name in a function refers to. The host compiler has accepted the code, so this only has to tell
 * declarations from expressions and follow the blocks. */
#ifndef SLY_COMPILE_SCOPE_H
#define SLY_COMPILE_SCOPE_H

#include "compile/rewrite/outline.h"

/* A parameter, or something that a function declares. */
typedef struct sly_local {
    sly_word *word;
    const sly_token *declaration; /* its first token; NULL for a parameter */
    const sly_token *name, *phase;
    bool is_type, is_const, is_pointer;
    bool may_change;    /* it is a parameter that leads to memory which the kernel can write */
    int rank;           /* of an array */
    sly_word *new_name; /* once statics.c has moved it out of the function */
    const struct sly_enumerator *enumerator;
    struct sly_local *hidden, *earlier;
} sly_local;

/* Sets `local` or `is_global` in each token of a function that names a variable, a type or a function, and marks
 * statements and phases. */
void sly_resolve_names(sly_pass *pass, const sly_declaration *function);

#endif
