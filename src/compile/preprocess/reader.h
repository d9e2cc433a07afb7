/* What the preprocessor's files share.
 *
 * Device code must mean what it did to the host compiler. SLEY_CODE is read from the host's own expansion of it
 * (host_text.c). A file is expanded here, with what is known of the host's macros (imports.c, host_macros.c). Where
 * that is too little, tokens carry a doubt, and are refused if a kernel reaches them. */
#ifndef SLY_COMPILE_READER_H
#define SLY_COMPILE_READER_H

#include "compile/preprocess/fragments.h"
#include "compile/preprocess/macro.h"

enum { SLY_MOST_PACKINGS = 32 };

#define SLY_NO_TGMATH "<tgmath.h> can't be used in device code: include <math.h>"

typedef enum sly_macro_origin {
    SLY_FROM_PRELUDE,
    SLY_FROM_PROBE,
    SLY_FROM_IMPORT,
    SLY_FROM_DIRECTIVE
} sly_macro_origin;

typedef struct sly_macro_facts {
    sly_macro_origin origin; /* of its definition, or of its lack of one */
    bool is_testable;        /* by a conditional */
    int absent_until;        /* it is known to be undefined for so many hidden includes; INT_MAX if they don't matter */
    const char *doubt;
    bool is_defined_by_embedded, is_undefined_by_embedded; /* by a directive anywhere in such a file */
    const sley_fragment_ *expanded_fragment;               /* the latest whose expansion has the name */
} sly_macro_facts;

typedef struct sly_preprocessor {
    sly_arena *arena;
    sly_fragments fragments;
    sly_list embedded; /* see includes.c */
    sly_tokens output;
    int depth; /* of brackets, in the output */
    int flags; /* the host's */
    bool is_prelude, locate, in_embedded;

    const char *doubt;   /* of the group that is being read */
    bool drops_text;     /* and whether only its directives count */
    int hidden_includes; /* of the program's headers that are no device code */
    const char *last_hidden_include;

    const char *kernel_macros;
    struct sly_probes *probes; /* see host_macros.c */

    uint8_t packings[SLY_MOST_PACKINGS]; /* the stack of #pragma pack */
    int packing_depth;
} sly_preprocessor;

typedef struct sly_fragment_reader {
    sly_preprocessor *all;
    const sley_fragment_ *fragment;
    sly_token *rest;
} sly_fragment_reader;

/* preprocess.c */

void sly_read_fragment(sly_preprocessor *all, const sley_fragment_ *fragment);
void sly_read_file(sly_preprocessor *all, const sley_fragment_ *fragment);
void sly_read_until(sly_fragment_reader *in, const sly_token *end);

/* The name of the directive that starts here, or NULL. */
const sly_token *sly_directive_name(const sly_token *token);

/* Cuts the next directive from the input, and returns it from its name on. */
sly_token *sly_take_directive(sly_fragment_reader *in);

sly_token *sly_named_macro(sly_arena *arena, sly_token *directive);

/* conditionals.c and arithmetic.c: `*doubt` is set if the host's answer is unknown. */

void sly_read_conditional(sly_fragment_reader *in, sly_token *directive);
bool sly_test_defined(sly_preprocessor *all, const sly_token *name, const char **doubt);
bool sly_evaluate(sly_preprocessor *all, sly_token *directive, const char **doubt);
bool sly_has_guard(sly_arena *arena, sly_token *file);

/* includes.c */

void sly_survey_embedded(sly_preprocessor *all);
void sly_read_embedded_in_turn(sly_preprocessor *all, const sley_fragment_ *fragment);
void sly_include(const sly_fragment_reader *in, sly_token *directive);
const char *sly_text_of(sly_arena *arena, const sly_token *first);

/* pragmas.c */

void sly_obey_pragma(sly_preprocessor *all, const sly_token *pragma, const sly_token *where);

/* _Pragma("text"). Returns the token after it. */
sly_token *sly_obey_pragma_operator(sly_preprocessor *all, sly_token *token);

/* imports.c */

sly_macro_facts *sly_facts_of(sly_preprocessor *all, sly_spelling *name);
void sly_obey_definition(sly_preprocessor *all, sly_token *directive);

/* Of the fragment that was taken last. */
void sly_import(sly_preprocessor *all, const sley_fragment_ *fragment);

/* Takes the host's definition of a name, which any parameters follow, and which `value` replaces. */
void sly_adopt(sly_preprocessor *all, sly_token *head, const sly_token *value, sly_macro_origin origin);

/* host_macros.c */

/* Gives a file the host's meanings of the C library's names. */
void sly_follow_host_macros(sly_preprocessor *all, const sley_fragment_ *fragment);

/* Turns the C library's expansions of assert, isnan and their kin back into calls. */
sly_token *sly_restore_library_calls(sly_preprocessor *all, const sley_fragment_ *fragment, sly_token *tokens);

/* host_text.c: SLEY_CODE as the host expanded it, in the places of the text as it was written. */
sly_token *sly_host_tokens(sly_preprocessor *all, const sley_fragment_ *fragment);

/* cplusplus.c: rewrites C++'s casts and `extern "C"`, which headers' macros bring in, as C. */
sly_token *sly_rewrite_cplusplus(sly_arena *arena, sly_token *tokens);

#endif
