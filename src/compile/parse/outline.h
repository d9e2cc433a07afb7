/* Finds where each name at file scope is declared, and parses nothing. The parser then reads only the declarations that
 * a kernel reaches, so a header may keep host-only ones, with types that device code has never seen, beside them. */
#ifndef SLY_COMPILE_OUTLINE_H
#define SLY_COMPILE_OUTLINE_H

#include "compile/preprocess/token.h"

typedef enum sly_binding_kind {
    SLY_BINDS_DATA, /* or a typedef */
    SLY_BINDS_PROTOTYPE,
    SLY_BINDS_FUNCTION,
    SLY_BINDS_ENUMERATOR,
    SLY_BINDS_TAG,
    SLY_BINDS_RECORD, /* or a bundle: both a tag and a typedef */
    SLY_BINDS_KERNEL  /* or an operator, a predicate or a comparison */
} sly_binding_kind;

/* One of the declarations of a spelling, which lists them from the latest to the first. */
typedef struct sly_binding {
    sly_binding_kind kind;
    const sly_token *first;      /* of the specifiers; `struct`, `union` or `enum`; or Sley's macro */
    const sly_token *declarator; /* NULL for the first, which follows the specifiers */
    bool has_value, in_prelude;
    const struct sly_binding *next;
} sly_binding;

/* Pairs the brackets, numbers the definitions of tags from `*definitions` + 1 on, and binds the names. It ends the
 * tokens with one whose spelling is empty, so that a parser may always look one ahead. */
void sly_outline(sly_arena *arena, sly_token *tokens, bool is_prelude, int *definitions);

/* Sets is_keyword. */
void sly_intern_keywords(sly_arena *arena);

/* The token after this one or, if it opens a bracket, after the bracket's end. */
static inline const sly_token *sly_after(const sly_token *token)
{
    return token->partner ? token->partner->next : token->next;
}

static inline bool sly_is_end(const sly_token *token)
{
    return token->spelling->length == 0;
}

static inline bool sly_is_identifier(const sly_token *token)
{
    return token->kind == SLY_NAME && !token->spelling->is_keyword;
}

/* The token after any attributes that start here. */
const sly_token *sly_skip_attributes(const sly_token *token);

#endif
