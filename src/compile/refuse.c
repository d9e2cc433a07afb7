#include "compile/refuse.h"

#include "compile/declarator.h"
#include "compile/emit.h"

/* An & is unary after an opening bracket or an operator, and after a cast to a pointer. */
static bool takes_address_of_field(const sly_token *token, const sly_token *previous)
{
    if (sly_is(previous, "*") && sly_is(token, ")"))
        token = token->next;
    else if (!previous || sly_is_among(previous, ") ] ++ --") ||
             (previous->kind != SLY_SYMBOL && !sly_is(previous, "return")))
        return false;
    if (!sly_is(token, "&"))
        return false;
    do
        token = token->next;
    while (sly_is(token, "("));
    return sly_is(token, "sley_field");
}

/* Some compilers would take it for a function that is defined elsewhere, and fail later without a line. */
static bool calls_unknown_function(const sly_token *token)
{
    if (!token->is_global || !sly_is(token->next, "(") || sly_keeps_name(token))
        return false;
    for (const sly_binding *binding = token->word->bindings; binding; binding = binding->next)
        if (binding->declaration->is_needed)
            return false;
    return true;
}

static void check_token(sly_pass *pass, sly_token *token, const sly_token *previous, int depth)
{
    if (depth == 0 &&
        sly_is_among(token, "sley_in sley_inout sley_ref sley_const_ref sley_records sley_const_records") &&
        sly_is_name(sly_after(pass, token)) && sly_is(sly_after(pass, token)->next, "("))
        sly_refuse(pass, token, "a function can't return a view or a reference: on the CPU it ends with the call");
    if (calls_unknown_function(token))
        sly_refuse(pass, token, "%s is no function of device code" SLY_WHAT_A_GPU_SEES, token->word->text);
    if (takes_address_of_field(token, previous))
        sly_refuse(pass, token, "a field's address can't be taken: the next number in memory is the next record's");
    if (depth > 0 && sly_is_among(token, "static extern") && !sly_is(previous, "[") &&
        !sly_declares_constant(pass, token, sly_is(previous, "const")))
        sly_refuse(pass, token, "%s can't be used in a function of device code, except for const data with a value",
                   token->word->text);
    if (sly_is_among(token, "_Generic _Complex _Atomic _Thread_local"))
        sly_refuse(pass, token, "%s can't be used in device code", token->word->text);
    if ((sly_is(token, "long") && sly_is(token->next, "double")) ||
        (sly_is(token, "double") && sly_is(token->next, "long")))
        sly_refuse(pass, token, "long double can't be used in device code");
}

static bool is_double(const sly_token *token)
{
    const char *const text = token->word->text;
    const bool is_hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    return sly_is(token, "double") || (token->kind == SLY_NUMBER && strpbrk(text, is_hexadecimal ? "pP" : ".eE") &&
                                       !strchr("fF", text[token->word->length - 1]));
}

/* Directly, or as sqrt and sley_double2 do. A compiler without doubles would quietly read 0.1 as a float. */
static bool needs_doubles(const sly_token *token)
{
    const sly_binding *const binding = token->word->bindings;
    if (binding && binding->declaration->in_prelude && binding->declaration->is_needed)
        for (const sly_token *inside = binding->declaration->first; inside; inside = inside->next)
            if (is_double(inside))
                return true;
    return is_double(token);
}

static void check_features(sly_pass *pass, const sly_token *token, const sly_dialect *dialect)
{
    if (dialect->lacks_doubles && needs_doubles(token)) {
        pass->status = sly_fail(SLEY_ERROR_UNSUPPORTED,
                                "%s:%d: error: %s needs double precision, which %s lacks (cl_khr_fp64): use float, "
                                "constants such as 0.5f and functions such as sqrtf",
                                token->file, token->line, token->word->text, dialect->device);
        longjmp(pass->escape, 1);
    }
}

void sly_refuse_the_impossible(sly_pass *pass, const sly_outline *outline, const sly_dialect *dialect)
{
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (!declaration->is_needed || declaration->in_prelude)
            continue;
        int depth = 0;
        for (sly_token *token = declaration->first, *previous = NULL; token; previous = token, token = token->next) {
            check_token(pass, token, previous, depth);
            check_features(pass, token, dialect);
            depth += sly_bracket(token);
        }
    }
}
