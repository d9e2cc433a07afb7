/* Device code is C. But in a C++ file, headers' macros bring in a few of C++'s spellings of what C has too. */
#include "compile/preprocess/reader.h"

static void respell(sly_arena *arena, sly_token *token, const char *text)
{
    token->spelling = sly_intern(arena, text, strlen(text));
    token->kind = SLY_SYMBOL;
}

static void insert_after(sly_arena *arena, sly_token *token, const char *text)
{
    sly_token *const added = SLY_NEW(arena, sly_token);
    *added = *token;
    respell(arena, added, text);
    token->next = added;
}

/* static_cast<T>(x) becomes ((T)(x)). */
static void rewrite_named_cast(sly_arena *arena, sly_token *keyword)
{
    sly_token *end = keyword->next->next;
    for (; sly_is_name(end) || sly_is(end, "*"); end = end->next)
        sly_step(arena, 1);
    if (!sly_is(end, ">") || !sly_is(end->next, "("))
        return;
    insert_after(arena, sly_closing(arena, end->next), ")");
    respell(arena, keyword, "(");
    respell(arena, keyword->next, "(");
    respell(arena, end, ")");
}

/* double(1.5L), as <float.h> has it, becomes ((double)1.5L). */
static void rewrite_functional_cast(sly_arena *arena, sly_token *type)
{
    sly_token *const opening = type->next;
    const sly_token name = *type;
    respell(arena, type, "(");
    insert_after(arena, opening, ")");
    insert_after(arena, opening, name.spelling->text);
    opening->next->kind = SLY_NAME;
}

static bool is_functional_cast(const sly_token *token)
{
    return sly_is(token, "double") && sly_is(token->next, "(") && token->next->next &&
           token->next->next->kind == SLY_NUMBER && sly_is(token->next->next->next, ")");
}

sly_token *sly_rewrite_cplusplus(sly_arena *arena, sly_token *tokens)
{
    for (sly_token *token = tokens; token; token = token->next) {
        if (sly_is_among(token, "static_cast const_cast reinterpret_cast") && sly_is(token->next, "<")) {
            rewrite_named_cast(arena, token);
        } else if (is_functional_cast(token)) {
            rewrite_functional_cast(arena, token);
        } else if (sly_is(token, "extern") && sly_is(token->next, "\"C\"")) {
            token->next = token->next->next;
            if (sly_is(token->next, "{")) {
                respell(arena, sly_closing(arena, token->next), ";");
                respell(arena, token, ";");
                token->next = token->next->next;
            }
        }
    }
    return tokens;
}
