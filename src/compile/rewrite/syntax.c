#include "compile/rewrite/syntax.h"

static bool closes(const sly_token *closing, const sly_token *opening)
{
    return sly_is(closing, sly_is(opening, "(") ? ")" : sly_is(opening, "[") ? "]" : "}");
}

void sly_check_brackets(sly_pass *pass, const sly_token *tokens)
{
    const sly_token *open[SLY_MAX_NESTING] = {0};
    int *const depth = &pass->nesting[SLY_BRACKETS];
    for (const sly_token *token = tokens; token; token = token->next) {
        const int bracket = sly_bracket(token);
        if (bracket > 0) {
            sly_nest(pass, token, SLY_BRACKETS);
            open[*depth - 1] = token;
        } else if (bracket < 0 && (*depth == 0 || !closes(token, open[--*depth]))) {
            sly_refuse_syntax(pass, token);
        }
    }
    if (*depth > 0)
        sly_refuse(pass, open[*depth - 1], "this bracket is never closed");
}

static bool may_follow(const sly_token *next, const sly_token *token)
{
    if (sly_is_among(token, ". -> goto"))
        return sly_is_name(next);
    if (sly_is_among(token, "sley_phase sley_native__Pragma"))
        return sly_is(next, "(");
    if (sly_is(token, "sley_site_of"))
        return sly_is(next, "(") && next->next->kind == SLY_LITERAL && sly_is(next->next->next, ")");
    if (sly_is_among(token, "do else"))
        return sly_bracket(next) >= 0;
    if (sly_is(token, ","))
        return !sly_is_among(next, ", ; ) ]");
    return !sly_is_among(token, "= sizeof") || !sly_is_among(next, ", ; ) ] }");
}

void sly_check_syntax(sly_pass *pass, const sly_token *declaration)
{
    for (const sly_token *token = declaration; token->next; token = token->next)
        if (!may_follow(token->next, token))
            sly_refuse_syntax(pass, token->next);
}
