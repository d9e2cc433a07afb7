/* Cuts preprocessed code into top-level declarations, and marks those that one kernel needs. Leaving out the rest
 * shortens the compilation, and lets a header keep host-only declarations beside its kernels. */
#ifndef SLY_COMPILE_OUTLINE_H
#define SLY_COMPILE_OUTLINE_H

#include "compile/pass.h"
#include "compile/translate.h"

typedef enum sly_declaration_kind { SLY_DATA_OR_TYPE, SLY_ASSERTION, SLY_FUNCTION, SLY_KERNEL } sly_declaration_kind;

typedef struct sly_declaration {
    sly_declaration_kind kind;
    sly_token *first; /* its list of tokens ends with it */
    bool in_prelude, is_needed;
    bool is_being_called, ends; /* while refuse.c follows calls and types */
    bool only_reads;            /* once phases.c has found that of a function */
    struct sly_declaration *next, *next_to_visit;
} sly_declaration;

/* One of the declarations of a word, which lists them from the latest to the first. */
typedef struct sly_binding {
    sly_declaration *declaration;
    bool is_prototype, is_type;
    struct sly_binding *next;
} sly_binding;

typedef struct sly_outline {
    sly_declaration *first, *last;
} sly_outline;

void sly_add_declarations(sly_pass *pass, sly_outline *outline, sly_token *tokens, bool in_prelude);

/* Sets is_needed for the declarations from `roots` on, and all that they use. Says what their code is like. */
sly_traits sly_mark_needed(sly_pass *pass, const sly_outline *outline, sly_declaration *roots);

/* The definition of the program's function of this name, or NULL. */
sly_declaration *sly_program_function(const sly_token *name);

static inline bool sly_starts_program_function(const sly_token *token)
{
    return sly_program_function(token) && sly_is(token->next, "(");
}

static inline bool sly_is_needed_function(const sly_declaration *declaration)
{
    return declaration->is_needed && declaration->kind == SLY_FUNCTION;
}

#endif
