#include "compile/rewrite/refuse.h"

#include "base/util.h"
#include "compile/rewrite/declarator.h"
#include "compile/rewrite/emit.h"
#include "compile/rewrite/scope.h"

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

static bool is_function_pointer(sly_pass *pass, sly_token *token)
{
    if (sly_is(token, "(") && sly_is(token->next, "*"))
        return sly_is(sly_closing(pass, token)->next, "(") && sly_is_name(token->next->next) &&
               sly_is(token->next->next->next, ")") &&
               (!token->next->next->local || token->next->next->local->name == token->next->next);
    return token->is_global && sly_program_function(token) && !sly_is(token->next, "(");
}

static bool has_variable_length(sly_pass *pass, sly_token *name)
{
    if (!name->local || name->local->name != name)
        return false;
    for (sly_token *bracket = name->next; sly_is(bracket, "["); bracket = sly_after(pass, bracket)) {
        const sly_token *const closing = sly_closing(pass, bracket);
        for (sly_token *token = bracket->next; token != closing; token = token->next) {
            if (sly_is(token, "sizeof"))
                token = sly_bracket(token->next) > 0 ? sly_closing(pass, token->next) : token->next;
            else if (token->local && !token->local->is_type && (!token->local->is_const || !token->local->declaration))
                return true;
        }
    }
    return false;
}

/* The last character of a floating constant, or 0 for any other token. */
static char end_of_real(const sly_token *token)
{
    const char *const text = token->word->text;
    const bool is_hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const bool is_real = token->kind == SLY_NUMBER && strpbrk(text, is_hexadecimal ? "pP" : ".eE");
    return is_real ? text[token->word->length - 1] : '\0';
}

static bool is_long_double(const sly_token *token)
{
    const char end = end_of_real(token);
    return end == 'l' || end == 'L' || (sly_is(token, "long") && sly_is(token->next, "double")) ||
           (sly_is(token, "double") && sly_is(token->next, "long"));
}

/* OpenCL's long long has 128 bits, so __builtin_clzll and its kin would give other answers. */
static bool is_builtin_for_long_long(const sly_token *token)
{
    const char *const text = token->word->text;
    return sly_starts_with(text, "__builtin_") && strcmp(text + token->word->length - 2, "ll") == 0;
}

static void check_token(sly_pass *pass, sly_token *token, const sly_token *previous, int depth, bool is_atomic)
{
    if (depth == 0 &&
        sly_is_among(token, "sley_in sley_inout sley_ref sley_const_ref sley_records sley_const_records") &&
        sly_is_name(sly_after(pass, token)) && sly_is(sly_after(pass, token)->next, "("))
        sly_refuse(pass, token, "a function can't return a view or a reference: on the CPU it ends with the call");
    if (token->is_global && sly_is(token, "assert") && calls_unknown_function(token))
        sly_refuse(pass, token, "assert can't be used in device code: use sley_assert");
    if (sly_is_among(token, "typeof __typeof__ asm __asm__") &&
        (sly_keeps_name(token) || calls_unknown_function(token)))
        sly_refuse(pass, token, "%s can't be used in device code", token->word->text);
    if (sly_is(token, "(") && sly_is(token->next, "{"))
        sly_refuse(pass, token, "a statement expression can't be used in device code");
    if (is_function_pointer(pass, token))
        sly_refuse(pass, token, "a function pointer can't be used in device code");
    if (has_variable_length(pass, token))
        sly_refuse(pass, token, "%s is a variable-length array, which device code can't have", token->word->text);
    if (takes_address_of_field(token, previous) && !is_atomic)
        sly_refuse(pass, token, "a field's address can't be taken: the next number in memory is the next record's");
    if (depth > 0 && sly_is_among(token, "static extern") &&
        !sly_declares_constant(pass, token, sly_is(previous, "const")))
        sly_refuse(pass, token, "%s can't be used in a function of device code, except for const data with a value",
                   token->word->text);
    if (sly_is_among(token, "_Generic _Complex _Atomic _Thread_local"))
        sly_refuse(pass, token, "%s can't be used in device code", token->word->text);
    if (is_long_double(token))
        sly_refuse(pass, token, "long double can't be used in device code");
    if (calls_unknown_function(token) || is_builtin_for_long_long(token))
        sly_refuse(pass, token, "%s is no function of device code" SLY_WHAT_A_GPU_SEES, token->word->text);
}

static bool is_double(const sly_token *token)
{
    const char end = end_of_real(token);
    return sly_is(token, "double") || (end && end != 'f' && end != 'F');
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

static void refuse_recursion(sly_pass *pass, sly_declaration *function)
{
    function->is_being_called = true;
    for (const sly_token *token = function->first; token; token = token->next) {
        sly_declaration *const callee = token->is_global ? sly_program_function(token) : NULL;
        if (callee && callee->is_being_called)
            sly_refuse(pass, token, "this call of %s is recursion, which device code can't have", token->word->text);
        if (callee && !callee->ends) {
            sly_nest(pass, token, SLY_CALLS);
            refuse_recursion(pass, callee);
            pass->nesting[SLY_CALLS]--;
        }
    }
    function->is_being_called = false;
    function->ends = true;
}

/* A pointer in a parameter's type would be to the host's memory. A name is a type's if a declarator follows it. */
static void refuse_pointers(sly_pass *pass, sly_declaration *type, const char *parameter)
{
    if (type->kind != SLY_DATA_OR_TYPE || type->ends || !sly_is_among(type->first, "typedef struct union"))
        return;
    type->ends = true;
    sly_nest(pass, type->first, SLY_TYPES);
    for (sly_token *token = type->first; token;) {
        if (sly_is(token, "*"))
            sly_refuse(pass, token,
                       "parameter %s holds this pointer, and host pointers mean nothing on a GPU: use an index",
                       parameter);
        for (const sly_binding *binding = token->word->bindings; binding && sly_is_name(token->next);
             binding = binding->next)
            refuse_pointers(pass, binding->declaration, parameter);
        token = sly_is_among(token, "= :") ? sly_end_of_item(pass, token)
                : sly_is(token, "{")       ? token->next
                                           : sly_after(pass, token);
    }
    pass->nesting[SLY_TYPES]--;
}

static void check_declaration(sly_pass *pass, const sly_declaration *declaration, const sly_dialect *dialect,
                              bool is_cplusplus)
{
    int depth = 0;
    const sly_token *earlier = NULL;
    for (sly_token *token = declaration->first, *previous = NULL; token;
         earlier = previous, previous = token, token = token->next) {
        check_token(pass, token, previous, depth, earlier && sly_starts_with(earlier->word->text, "sley_atomic_"));
        check_features(pass, token, dialect);
        if (is_cplusplus && token->is_global && sly_is(token, "abs") && !sly_program_function(token))
            sly_refuse(pass, token,
                       "abs can't be used in a C++ file's device code, as a GPU would take C's, which is for an int: "
                       "use labs, fabsf or fabs");
        depth += sly_bracket(token);
    }
}

void sly_refuse_the_impossible(sly_pass *pass, const sly_outline *outline, const sley_kernel_ *kernel,
                               const sly_dialect *dialect)
{
    for (sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (declaration->is_needed && !declaration->in_prelude)
            check_declaration(pass, declaration, dialect, kernel->flags & SLEY_KERNEL_IS_CPLUSPLUS_);
        if (sly_is_needed_function(declaration) && !declaration->ends)
            refuse_recursion(pass, declaration);
    }
    for (int k = 0; k < kernel->parameter_count; k++) {
        const char *const type = sly_pass_format(pass, "sley_type_%d", k);
        const sly_binding *const binding = sly_word_of(pass, type, strlen(type))->bindings;
        if (!binding)
            sly_refuse_syntax(pass, outline->last->first);
        refuse_pointers(pass, binding->declaration, kernel->parameters[k].name);
    }
    if (dialect->lacks_exact_floats && (kernel->flags & SLEY_KERNEL_IS_EXACT_)) {
        pass->status = sly_fail(SLEY_ERROR_UNSUPPORTED,
                                "SLEY_EXACT needs denormal floats and correctly rounded division, which %s lacks",
                                dialect->device);
        longjmp(pass->escape, 1);
    }
}
