/* The token pass turns a translation unit's device code into source for a device compiler:
 *
 *     lexer.c        text to tokens
 *     preprocess.c   blocks and directives; macro.c and condition.c do its expanding and its arithmetic
 *     syntax.c       the little grammar that the later steps rely on
 *     outline.c      top-level declarations, and those that one kernel needs
 *     lower.c        the kernel, as ordinary functions
 *     scope.c        which declaration each name in a function refers to
 *     own_elements.c for the CPU, the views that a kernel uses only at its own indices
 *     refuse.c       what a device can't do
 *     phases.c       a tile kernel's rules and barriers
 *     portable.c     C that neither language has; statics.c moves const data out of functions
 *     tables.c       for OpenCL, address spaces; arguments.c avoids a fault in NVIDIA's compiler
 *     context.c      the parameter that brings the launch to every helper
 *     cplusplus.c    for CUDA, C as C++, with designators.c and tags.c
 *     emit.c         tokens to text
 *
 * It preprocesses for itself because it must see what the device compiler will see: to refuse a conditional that the
 * host may have answered differently, to find kernels that macros made, and to leave out host-only functions.
 *
 * All its memory belongs to the sly_pass, so on any error it states the cause and jumps back to sly_translate. No text
 * can make it run away: its memory, its steps and its recursion all have limits (docs/limits.md). */
#ifndef SLY_COMPILE_PASS_H
#define SLY_COMPILE_PASS_H

#include "base/text.h"

#include <sley/detail/launch.h>

#include <setjmp.h>
#include <string.h>

/* A spelling. Equal spellings share one. */
typedef struct sly_word {
    const char *text;
    size_t length;
    struct sly_macro *macro;
    struct sly_binding *bindings;
    size_t binding_count;
    bool is_known;           /* the program imported, defined or undefined it, so a conditional may test it */
    struct sly_local *local; /* what it names at the place that scope.c has reached */
    struct sly_table *table;
    const struct sly_enumerator *enumerator; /* at file scope */
    const struct sly_declaration *tag_owner; /* the last that statics.c has seen define this tag */
    const struct sly_token *source,
        *unsearched;            /* of a path: the file's tokens, and those after the last block found */
    int type_rank, member_rank; /* the dimensions of an array typedef, and the most of any member, of this name */
    struct sly_word *next;
} sly_word;

typedef enum sly_token_kind { SLY_NAME, SLY_NUMBER, SLY_LITERAL, SLY_SYMBOL, SLY_END_OF_MACRO } sly_token_kind;

typedef struct sly_token {
    struct sly_token *next;
    sly_word *word;
    const char *file;
    int line;
    sly_token_kind kind;
    bool starts_line, follows_space;
    bool is_painted;               /* never to be expanded */
    bool is_unplaced;              /* from SLEY_CODE, whose text has lost its lines */
    bool is_global;                /* in a function, a use of a name that no local hides */
    bool starts_statement;         /* or a declaration, directly in a block */
    bool is_in_loop;               /* or in a switch, within its phase */
    const struct sly_token *phase; /* that it is in */
    struct sly_local *local;
} sly_token;

typedef struct sly_tokens {
    sly_token *first, *last;
} sly_tokens;

enum { SLY_MAX_NESTING = 200 };

/* What nests. Each has the limit to itself. */
typedef enum sly_nesting {
    SLY_INCLUDES,
    SLY_CONDITIONALS,
    SLY_OPERANDS,
    SLY_MACROS,
    SLY_BRACKETS,
    SLY_STATEMENTS,
    SLY_CALLS,
    SLY_TYPES,
    SLY_ENUMERATORS,
    SLY_NESTINGS
} sly_nesting;

typedef struct sly_pass {
    jmp_buf escape;
    sley_status status;
    bool locate; /* look for the program's source files, to give SLEY_CODE its lines back */
    int nesting[SLY_NESTINGS];
    struct sly_slab *slabs;
    size_t bytes, steps; /* spent so far */
    sly_word **buckets;
    size_t bucket_count, word_count;
} sly_pass;

/* Zeroed. */
void *sly_pass_allocate(sly_pass *pass, size_t size);
void sly_pass_free(sly_pass *pass);

sly_word *sly_word_of(sly_pass *pass, const char *text, size_t length);

/* `where` may be NULL. */
SLY_PRINTF(3, 4) _Noreturn void sly_refuse(sly_pass *pass, const sly_token *where, const char *format, ...);

/* For what the host compiler would have refused, had it seen the same text. */
_Noreturn void sly_refuse_syntax(sly_pass *pass, const sly_token *where);

/* Bounds recursion. The caller lowers pass->nesting[what] afterwards. */
void sly_nest(sly_pass *pass, const sly_token *where, sly_nesting what);

/* Bounds time. Every search that is made for each of many tokens, and allocates nothing, counts its steps here. */
void sly_step(sly_pass *pass, size_t steps);

/* Whether it was refused for its memory or its steps. */
bool sly_is_spent(const sly_pass *pass);

sly_token *sly_lex(sly_pass *pass, const char *text, const char *file);

static inline bool sly_is(const sly_token *token, const char *text)
{
    return token && token->kind != SLY_END_OF_MACRO && token->word->text[0] == text[0] &&
           strcmp(token->word->text, text) == 0;
}

static inline bool sly_is_name(const sly_token *token)
{
    return token && token->kind == SLY_NAME;
}

/* Whether the token is one of the words in a list such as "if for while". */
bool sly_is_among(const sly_token *token, const char *words);

/* 1 for an opening bracket of any kind, -1 for a closing one, else 0. */
int sly_bracket(const sly_token *token);

/* The bracket that closes this one. Anything but an opening bracket is refused. */
sly_token *sly_closing(sly_pass *pass, sly_token *opening);

void sly_append(sly_tokens *list, sly_token *token);
sly_token *sly_append_copy(sly_pass *pass, sly_tokens *list, const sly_token *token);

/* Puts the tokens of `text` after a token, at its place in the source. Returns the last. */
sly_token *sly_insert_after(sly_pass *pass, sly_token *token, const char *text);

/* The same, before it. `token` then holds the first new one, and this returns where the old one has gone. */
sly_token *sly_insert_before(sly_pass *pass, sly_token *token, const char *text);

/* The same, for a list. */
sly_token *sly_splice_before(sly_pass *pass, sly_token *token, sly_tokens list);

/* The text goes to the device compiler as it is, unless it is a name. */
void sly_rename(sly_pass *pass, sly_token *token, const char *text);

/* `token` then holds the one that followed it. */
static inline void sly_remove(sly_token *token)
{
    const bool starts_statement = token->starts_statement;
    *token = *token->next;
    token->starts_statement |= starts_statement;
}

SLY_PRINTF(2, 3) const char *sly_pass_format(sly_pass *pass, const char *format, ...);

#endif
