/* Tokens, and the spellings that they share. */
#ifndef SLY_COMPILE_TOKEN_H
#define SLY_COMPILE_TOKEN_H

#include "compile/arena.h"

#include <sley/detail/launch.h>

#include <string.h>

typedef struct sly_spelling {
    const char *text;
    size_t length;
    const sly_arena *arena; /* which tells the translation unit */
    int number;             /* counts the arena's spellings from 0 */
    bool is_keyword;
    struct sly_macro *macro;
    struct sly_macro_facts *facts;      /* NULL until the program says something of it: see reader.h */
    const struct sly_binding *bindings; /* its declarations at file scope: see parse/outline.h */
    const struct sly_token *source;     /* of a path: the file's tokens */
    const struct sly_token *unsearched; /* and those after the last fragment that was found there */
    struct sly_spelling *next;
} sly_spelling;

typedef enum sly_token_kind { SLY_NAME, SLY_NUMBER, SLY_LITERAL, SLY_SYMBOL, SLY_END_OF_MACRO } sly_token_kind;

/* What a macro makes has the place of the macro's name. */
typedef struct sly_token {
    struct sly_token *next;
    sly_spelling *spelling;
    const char *file, *line_start;
    const char *doubt; /* why the host compiler may have seen something else here; the parser refuses it */
    int line, column;
    const struct sly_token *partner; /* of an opening bracket, the closing one, once the unit is outlined */
    int definition;                  /* of a struct, union or enum with a body at file scope: its number, from 1 */
    uint8_t kind;                    /* a sly_token_kind */
    uint8_t packing;                 /* the alignment that #pragma pack allows here, or 0 */
    bool starts_line : 1, follows_space : 1;
    bool is_painted : 1;  /* never to be expanded */
    bool is_unplaced : 1; /* from SLEY_CODE, whose text has lost its lines */
} sly_token;

typedef struct sly_tokens {
    sly_token *first, *last;
} sly_tokens;

/* The arena's one spelling of this text. */
sly_spelling *sly_intern(sly_arena *arena, const char *text, size_t length);

/* The same, or NULL if there is none yet. It changes nothing, so threads may share the arena. */
const sly_spelling *sly_find_spelling(const sly_arena *arena, const char *text);

sly_token *sly_lex(sly_arena *arena, const char *text, const char *file);

/* Writes up to 4 bytes, and returns their end. */
char *sly_encode_utf8(char *to, uint32_t character);

/* Stands in lexed text where a backslash joined two lines. It counts a line, and is no part of any token. */
#define SLY_SPLICE '\1'

static inline bool sly_ends_line(char byte)
{
    return byte == '\0' || byte == '\n' || byte == SLY_SPLICE;
}

static inline bool sly_continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static inline bool sly_is(const sly_token *token, const char *text)
{
    return token && token->kind != SLY_END_OF_MACRO && token->spelling->text[0] == text[0] &&
           strcmp(token->spelling->text, text) == 0;
}

static inline bool sly_is_name(const sly_token *token)
{
    return token && token->kind == SLY_NAME;
}

/* Whether the token is in a list such as "if for while". */
bool sly_is_among(const sly_token *token, const char *list);

/* 1 for an opening bracket of any kind, -1 for a closing one, else 0. */
int sly_bracket(const sly_token *token);

/* Searches for the bracket that closes this one. */
sly_token *sly_closing(sly_arena *arena, sly_token *opening);

void sly_append(sly_tokens *list, sly_token *token);
sly_token *sly_append_copy(sly_arena *arena, sly_tokens *list, const sly_token *token);

#endif
