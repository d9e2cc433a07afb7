/* Reads the host compiler's expansion of SLEY_CODE, which <sley/detail/quote.h> makes. It has no lines, so its tokens
 * are placed by walking it beside the text as it was written. Only messages depend on those places. */
#include "base/util.h"
#include "compile/preprocess/reader.h"

static bool drop_prefix(sly_arena *arena, sly_token *token, const char *prefix)
{
    const sly_spelling *const whole = token->spelling;
    const size_t length = strlen(prefix);
    if (whole->length <= length || !sly_starts_with(whole->text, prefix))
        return false;
    token->spelling = sly_intern(arena, whole->text + length, whole->length - length);
    return true;
}

static void unquote(sly_arena *arena, sly_token **link)
{
    for (; *link; link = &(*link)->next) {
        sly_token *const token = *link;
        if (drop_prefix(arena, token, "sley_quoted_")) {
            (void)(drop_prefix(arena, token, "SLEY_KIND_") || drop_prefix(arena, token, "SLEY_MEMBER_"));
        } else if (drop_prefix(arena, token, "sley_kind_")) {
            *link = sly_lex(arena, ",", token->file);
            (*link)->next = token;
        }
    }
}

/* The prelude has other spellings of keywords as macros. The host has expanded all the rest that it knows. */
static void keep_from_expanding(sly_token *token)
{
    for (; token; token = token->next) {
        const sly_spelling *const name = token->spelling;
        const bool is_preludes = !name->facts || name->facts->origin == SLY_FROM_PRELUDE;
        const bool is_keyword =
            name->macro && is_preludes &&
            (name->text[0] == '_' ||
             sly_is_among(token, "bool true false alignas alignof static_assert typeof asm assert"));
        token->is_painted = !is_keyword;
    }
}

typedef struct walk {
    const sley_fragment_ *fragment;
    sly_token *host;
    const sly_token *written;
} walk;

static bool are_alike(const sly_token *host, const sly_token *written)
{
    return host && written && host->spelling == written->spelling;
}

/* A name that is missing from the host's text. */
static bool is_host_macro(const walk *both, const sly_token *written)
{
    return sly_is_name(written) &&
           !(written->spelling->facts && written->spelling->facts->expanded_fragment == both->fragment);
}

static void place_next(walk *both, const sly_token *where)
{
    sly_token *const token = both->host;
    token->file = where->file;
    token->line = where->line;
    token->column = where->column;
    token->line_start = where->line_start;
    token->is_unplaced = where->is_unplaced;
    both->host = token->next;
}

/* Skips a token, or a pair of brackets with what is in them. */
static void skip_written(walk *both)
{
    int depth = 0;
    do {
        depth += sly_bracket(both->written);
        both->written = both->written->next;
    } while (both->written && depth > 0);
}

static void skip_written_macros(walk *both)
{
    do {
        const bool is_call = sly_is_name(both->written) && sly_is(both->written->next, "(");
        skip_written(both);
        if (is_call)
            skip_written(both);
    } while (is_host_macro(both, both->written));
}

static bool agree_again(const walk *both)
{
    if (!are_alike(both->host, both->written))
        return false;
    const sly_token *const next = both->written->next;
    return sly_is_among(both->host, "; ,") || are_alike(both->host->next, next) || is_host_macro(both, next);
}

/* What the host has in the place of some macros takes the place of the first. The texts meet again, at the latest,
 * where the brackets around them close. */
static void place_expansion(walk *both)
{
    const sly_token *const macro = both->written;
    if (sly_bracket(macro) >= 0)
        skip_written_macros(both);
    for (int depth = 0; both->host; place_next(both, macro)) {
        if (depth == 0 && agree_again(both))
            return;
        if (depth == 0 && sly_bracket(both->host) < 0)
            break;
        depth += sly_bracket(both->host);
    }
    while (both->written && sly_bracket(both->written) >= 0)
        skip_written(both);
    if (both->host && both->written) {
        place_next(both, both->written);
        both->written = both->written->next;
    }
}

static void place(walk *both)
{
    const sly_token *last = both->written;
    while (both->host && last) {
        last = both->written ? both->written : last;
        if (both->written && !are_alike(both->host, both->written)) {
            place_expansion(both);
        } else {
            place_next(both, last);
            both->written = both->written ? both->written->next : NULL;
        }
    }
}

sly_token *sly_host_tokens(sly_preprocessor *all, const sley_fragment_ *fragment)
{
    sly_arena *const arena = all->arena;
    const char *const file = sly_intern(arena, fragment->file, strlen(fragment->file))->text;
    sly_token *tokens = sly_lex(arena, fragment->expanded + strspn(fragment->expanded, "; ,"), file);
    unquote(arena, &tokens);
    tokens = sly_restore_library_calls(all, fragment, tokens);
    keep_from_expanding(tokens);
    tokens = sly_expand(arena, tokens);
    for (const sly_token *token = tokens; token; token = token->next)
        if (sly_is_name(token))
            sly_facts_of(all, token->spelling)->expanded_fragment = fragment;
    place(&(walk){fragment, tokens, sly_expand(arena, sly_fragment_tokens(arena, fragment, all->locate))});
    return tokens;
}
