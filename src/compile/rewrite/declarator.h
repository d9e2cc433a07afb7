/* Reads declarations without knowing which names are types. */
#ifndef SLY_COMPILE_DECLARATOR_H
#define SLY_COMPILE_DECLARATOR_H

#include "compile/pass.h"

/* One of the things that a declaration declares. The first of them includes the specifiers. */
typedef struct sly_declarator {
    sly_token *first;
    sly_token *name; /* NULL if only a tag is declared */
    sly_token *end;  /* the `=`, `,`, `;`, `)` or function's `{` that ends it */
    sly_token *last; /* the same after any initialiser, or the function's `}`; NULL if the tokens run out */
    int rank;        /* the pairs of square brackets after the name */
    bool is_pointer;
} sly_declarator;

sly_declarator sly_declarator_at(sly_pass *pass, sly_token *first);

/* Whether it is a name whose brackets are not a function's parameters. */
bool sly_is_specifier(const sly_token *token);

/* The next token, passing over what brackets enclose. */
sly_token *sly_after(sly_pass *pass, sly_token *token);

/* The comma or closing bracket that ends the item starting here. */
sly_token *sly_end_of_item(sly_pass *pass, sly_token *token);

/* Whether a compound literal starts here. */
bool sly_starts_literal(sly_pass *pass, sly_token *token, const sly_token *previous);

bool sly_has_specifier(sly_pass *pass, sly_token *declaration, const char *word);

/* Whether the declarator that starts here, up to its `=`, `,` or `;`, names something that can't change. `is_const`
 * says whether the specifiers before it have `const`. */
bool sly_declares_constant(sly_pass *pass, sly_token *token, bool is_const);

#endif
