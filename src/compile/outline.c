#include "compile/outline.h"

/* What has been seen of a declaration, outside brackets. */
typedef struct survey {
    sly_word *name;
    bool is_call; /* the name is followed by parameters */
    bool is_const, is_initialized;
    bool has_many_names; /* it defines a type, or several things */
} survey;

/* A name whose brackets are not a function's parameters. */
static bool is_specifier(const sly_token *token)
{
    return sly_is_among(token, "__attribute__ __typeof__ sley_native_alignas sley_in sley_inout");
}

static void note_token(survey *seen, const sly_token *token, const sly_token *previous)
{
    seen->has_many_names |= sly_is_among(token, ", typedef sley_native_static_assert");
    if (seen->is_initialized)
        return;
    seen->is_initialized = sly_is(token, "=");
    seen->is_const |= sly_is(token, "const");
    seen->has_many_names |= sly_is(token, "{");
    if (sly_is_name(token) && !sly_is_among(previous, "struct union enum")) {
        seen->name = token->word;
        seen->is_call = sly_is(token->next, "(");
    }
}

static sly_token *parse_ordinary(sly_pass *pass, sly_declaration *declaration)
{
    survey seen = {0};
    for (sly_token *token = declaration->first, *previous = NULL; token; previous = token, token = token->next) {
        if (is_specifier(token) && sly_is(token->next, "(")) {
            token = sly_closing(pass, token->next);
            continue;
        }
        if (sly_is(token, "{") && seen.is_call && !seen.is_initialized) {
            declaration->kind = SLY_FUNCTION;
            declaration->name = seen.name;
            return sly_closing(pass, token);
        }
        if (sly_is(token, ";")) {
            if (seen.name && !seen.has_many_names) {
                declaration->kind = seen.is_call ? SLY_PROTOTYPE : seen.is_const ? SLY_CONSTANT : SLY_VARIABLE;
                declaration->name = seen.name;
            }
            return token;
        }
        note_token(&seen, token, previous);
        if (sly_bracket(token) > 0)
            token = sly_closing(pass, token);
    }
    sly_refuse(pass, declaration->first, "this declaration never ends: is it a macro that device code can't see?");
}

static sly_token *parse_kernel(sly_pass *pass, sly_declaration *declaration)
{
    sly_token *const opening = declaration->first->next;
    sly_token *const body =
        sly_is(opening, "(") && sly_is_name(opening->next) ? sly_closing(pass, opening)->next : NULL;
    if (!sly_is(body, "{"))
        sly_refuse(pass, declaration->first, "SLEY_KERNEL needs a name, parameters and a body");
    declaration->kind = SLY_KERNEL;
    declaration->name = opening->next->word;
    return sly_closing(pass, body);
}

void sly_add_declarations(sly_pass *pass, sly_outline *outline, sly_token *tokens, bool in_prelude)
{
    while (tokens) {
        sly_declaration *const declaration = sly_pass_allocate(pass, sizeof *declaration);
        declaration->first = tokens;
        declaration->in_prelude = in_prelude;
        sly_token *const last = (sly_is(tokens, "SLEY_KERNEL") ? parse_kernel : parse_ordinary)(pass, declaration);
        tokens = last->next;
        last->next = NULL;

        *(outline->last ? &outline->last->next : &outline->first) = declaration;
        outline->last = declaration;
        if (declaration->name) {
            declaration->next_of_name = declaration->name->declarations;
            declaration->name->declarations = declaration;
        }
    }
}

/* The program's declarations of a name come first, and its definition hides the prelude's. A variable is never sent:
 * the device would have its own, so a use must fail to compile. */
static void need(const sly_word *name, sly_declaration **to_visit)
{
    bool is_defined = false;
    for (sly_declaration *found = name->declarations; found; found = found->next_of_name) {
        const bool is_hidden = is_defined && found->in_prelude;
        is_defined |= found->kind != SLY_PROTOTYPE;
        if (!found->is_needed && !is_hidden && found->kind != SLY_KERNEL && found->kind != SLY_VARIABLE) {
            found->is_needed = true;
            found->next_to_visit = *to_visit;
            *to_visit = found;
        }
    }
}

static void note_traits(sly_traits *traits, const sly_token *token)
{
    const bool is_once = sly_is(token, "while") && sly_is(token->next, "(") && sly_is(token->next->next, "0");
    traits->tokens++;
    traits->has_loop |= sly_is_among(token, "for while goto") && !is_once;
    traits->has_branch |= sly_is_among(token, "if switch");
}

sly_traits sly_mark_needed(sly_pass *pass, const sly_outline *outline, const char *kernel)
{
    sly_declaration *to_visit = sly_word_of(pass, kernel, strlen(kernel))->declarations;
    while (to_visit && to_visit->kind != SLY_KERNEL)
        to_visit = to_visit->next_of_name;
    if (!to_visit)
        sly_refuse(pass, NULL,
                   "the kernel is not in device code: put it inside SLEY_CODE( ), or in a header that has SLEY_SOURCE");
    to_visit->is_needed = true;
    for (sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (declaration->kind == SLY_TYPE_DECLARATION) {
            declaration->is_needed = true;
            declaration->next_to_visit = to_visit;
            to_visit = declaration;
        }
    }

    sly_traits traits = {0};
    while (to_visit) {
        const sly_declaration *const current = to_visit;
        const bool is_code = current->kind == SLY_KERNEL || current->kind == SLY_FUNCTION;
        to_visit = current->next_to_visit;
        for (const sly_token *token = current->first, *previous = NULL; token; previous = token, token = token->next) {
            if (is_code)
                note_traits(&traits, token);
            if (sly_is_name(token) && !sly_is_among(previous, ". ->"))
                need(token->word, &to_visit);
        }
    }
    return traits;
}
