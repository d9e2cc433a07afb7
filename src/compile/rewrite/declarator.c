#include "compile/rewrite/declarator.h"

bool sly_is_specifier(const sly_token *token)
{
    return sly_is_among(token, "__attribute__ __typeof__ sley_native_alignas sley_in sley_inout sley_ref "
                               "sley_const_ref sley_records sley_const_records") &&
           sly_is(token->next, "(");
}

sly_token *sly_after(sly_pass *pass, sly_token *token)
{
    if (!token)
        sly_refuse_syntax(pass, token);
    sly_step(pass, 8); /* with the comparisons that come with it, it takes as long as that many */
    return (sly_is_specifier(token)  ? sly_closing(pass, token->next)
            : sly_bracket(token) > 0 ? sly_closing(pass, token)
                                     : token)
        ->next;
}

sly_token *sly_end_of_item(sly_pass *pass, sly_token *token)
{
    while (token && !sly_is_among(token, ", ;") && sly_bracket(token) >= 0)
        token = sly_after(pass, token);
    return token;
}

sly_declarator sly_declarator_at(sly_pass *pass, sly_token *first)
{
    sly_declarator found = {.first = first};
    sly_token *token = first;
    for (bool is_tag = false, has_parameters = false; token && !sly_is_among(token, "= , ; )");
         token = sly_after(pass, token)) {
        if (sly_is(token, "{") && has_parameters)
            break;
        if (sly_is_specifier(token))
            continue;
        if (sly_is(token, "(") && sly_is(token->next, "*")) { /* a pointer to an array or a function */
            found.is_pointer = true;
            for (sly_token *inside = token->next; inside && sly_bracket(inside) == 0; inside = inside->next)
                found.name = inside;
        } else if (sly_is_name(token) && !is_tag && !sly_is_among(token, "struct union enum const")) {
            found.name = token;
        }
        found.is_pointer |= sly_is(token, "*");
        found.rank += sly_is(token, "[");
        has_parameters = sly_is(token, "(");
        is_tag = sly_is_among(token, "struct union enum");
    }
    found.end = token;
    found.last = sly_is(token, "{") ? sly_closing(pass, token) : sly_end_of_item(pass, token);
    return found;
}

bool sly_has_specifier(sly_pass *pass, sly_token *declaration, const char *word)
{
    sly_token *token = declaration;
    while (token && !sly_is_among(token, "* ( = , ;") && !sly_is(token, word))
        token = sly_after(pass, token);
    return sly_is(token, word);
}

bool sly_declares_constant(sly_pass *pass, sly_token *token, bool is_const)
{
    for (; token && !sly_is_among(token, "= , ;"); token = sly_after(pass, token))
        is_const = sly_is(token, "const") || (is_const && !sly_is(token, "*"));
    return is_const && sly_is(token, "=");
}

bool sly_starts_literal(sly_pass *pass, sly_token *token, const sly_token *previous)
{
    return sly_is(token, "(") && previous && (!sly_is_name(previous) || sly_is_among(previous, "return else sizeof")) &&
           sly_is_name(token->next) && sly_is(sly_closing(pass, token)->next, "{");
}
