/* A translation unit's fragments of device code, and the order in which the host compiler read them. */
#ifndef SLY_COMPILE_FRAGMENTS_H
#define SLY_COMPILE_FRAGMENTS_H

#include "compile/preprocess/token.h"

/* The fragments are taken in the host's order, each by an #include or a SLEY_IMPORT in another fragment's text, or else
 * in its turn. */
typedef struct sly_fragments {
    const sley_fragment_ **list;
    int count, taken;
} sly_fragments;

sly_fragments sly_sort_fragments(sly_arena *arena, const sley_fragment_ *first);

/* These take the next fragment if it is of the right kind, and else return NULL. */
const sley_fragment_ *sly_take_next_fragment(sly_fragments *fragments);
const sley_fragment_ *sly_take_included(sly_fragments *fragments, const sley_fragment_ *includer, const char *path);

/* The header that `includer` went on to read through one that is no device code. */
const sley_fragment_ *sly_take_indirect(sly_fragments *fragments, const sley_fragment_ *includer);

/* The import whose names stand between `opening` and its closing bracket. */
const sley_fragment_ *sly_take_import(sly_arena *arena, sly_fragments *fragments, const sly_token *opening);

/* The SLEY_EMBED that stands next in this file. */
const sley_fragment_ *sly_take_embedded(sly_fragments *fragments, const char *file);

/* Whether a header of that name has been taken. */
bool sly_was_taken(sly_arena *arena, const sly_fragments *fragments, const char *path);

/* Whether a SLEY_EMBED follows the fragment that was taken last, with no line between them but imports. */
bool sly_precedes_embed(sly_arena *arena, const sly_fragments *fragments);

/* Whether a file's text is known to differ from what the host compiler read. */
bool sly_is_stale(const sley_fragment_ *fragment);

/* The number of macros that it imports. */
int sly_count_imports(const sley_fragment_ *fragment);

bool sly_path_ends_with(const char *whole, const char *path);

/* The text of SLEY_CODE has no lines. `locate` looks for them in the program's source file. */
sly_token *sly_fragment_tokens(sly_arena *arena, const sley_fragment_ *fragment, bool locate);

#endif
