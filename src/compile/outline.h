/* Cuts preprocessed code into top-level declarations, and marks those that one kernel needs. Leaving out the rest
 * shortens the compilation, and lets a header keep host-only functions beside its kernels. */
#ifndef SLY_COMPILE_OUTLINE_H
#define SLY_COMPILE_OUTLINE_H

#include "compile/pass.h"
#include "compile/translate.h"

typedef enum sly_declaration_kind {
    SLY_TYPE_DECLARATION, /* and all else that has no one name */
    SLY_PROTOTYPE,
    SLY_FUNCTION,
    SLY_CONSTANT,
    SLY_VARIABLE,
    SLY_KERNEL
} sly_declaration_kind;

typedef struct sly_declaration {
    sly_declaration_kind kind;
    sly_token *first; /* its list of tokens ends with it */
    sly_word *name;
    bool in_prelude, is_needed;
    struct sly_declaration *next, *next_of_name, *next_to_visit;
} sly_declaration;

typedef struct sly_outline {
    sly_declaration *first, *last;
} sly_outline;

void sly_add_declarations(sly_pass *pass, sly_outline *outline, sly_token *tokens, bool in_prelude);

/* Sets is_needed, and says what the kernel's body and helpers are like. */
sly_traits sly_mark_needed(sly_pass *pass, const sly_outline *outline, const char *kernel);

#endif
