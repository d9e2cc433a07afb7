/* #if and its kin. A condition that tests a macro which device code doesn't know is refused. In an embedded file it is
 * only doubted: all its groups are read, and what they hold is refused if a kernel reaches it. */
#include "compile/preprocess/reader.h"

/* The #elif, #else or #endif that ends the group starting at `token`. */
static sly_token *end_of_group(sly_arena *arena, sly_token *token, const sly_token *opener)
{
    for (int depth = 0; token; token = token->next) {
        const sly_token *const name = sly_directive_name(token);
        sly_step(arena, 1);
        if (depth == 0 && sly_is_among(name, "elif elifdef elifndef else endif"))
            return token;
        depth += sly_is_among(name, "if ifdef ifndef") - sly_is(name, "endif");
    }
    sly_refuse(arena, opener, "this conditional has no #endif");
}

static const char *why_untestable(const sly_preprocessor *all, const sly_token *name)
{
    const sly_macro_facts *const facts = name->spelling->facts;
    const char *const text = name->spelling->text;
    if (facts && facts->doubt)
        return facts->doubt;
    if (facts && facts->is_testable && all->hidden_includes > facts->absent_until)
        return sly_format_in(
            all->arena,
            "the conditional at %s:%d tests %s, which was imported before %s was included, and that may "
            "define it: put SLEY_IMPORT(%s) %s",
            name->file, name->line, text, all->last_hidden_include, text,
            all->in_embedded ? "on the line before SLEY_EMBED" : "after the #include");
    if ((facts && facts->is_testable) || sly_is(name, "__cplusplus"))
        return NULL;
    if (all->in_embedded)
        return sly_format_in(
            all->arena,
            "this depends on the conditional at %s:%d, which tests %s. Device code neither imports nor "
            "defines that: put SLEY_IMPORT(%s) on the line before SLEY_EMBED",
            name->file, name->line, text, text);
    return sly_format_in(all->arena,
                         "this conditional tests %s, which device code neither imports nor defines, so the CPU and the "
                         "GPU could disagree: add SLEY_IMPORT(%s) before it",
                         text, text);
}

bool sly_test_defined(sly_preprocessor *all, const sly_token *name, const char **doubt)
{
    if (!*doubt)
        *doubt = why_untestable(all, name);
    if (*doubt && !all->in_embedded)
        sly_refuse(all->arena, name, "%s", *doubt);
    return name->spelling->macro != NULL;
}

/* The host passed through a group that holds the header's SLEY_SOURCE, or the header would not be here. */
static bool holds_own_marker(const sly_token *token, const sly_token *end)
{
    while (token != end && !sly_is(token, "SLEY_SOURCE"))
        token = token->next;
    return token != end;
}

/* The X of `#ifndef X`, `#if !defined X` or `#if !defined(X)`. */
static const sly_token *name_tested_as_absent(const sly_token *directive)
{
    const sly_token *const operand = directive->next;
    if (sly_is(directive, "ifndef"))
        return operand;
    if (!sly_is(directive, "if") || !sly_is(operand, "!") || !sly_is(operand->next, "defined"))
        return NULL;
    const bool in_brackets = sly_is(operand->next->next, "(");
    const sly_token *const name = in_brackets ? operand->next->next->next : operand->next->next;
    const sly_token *const last = in_brackets && name ? name->next : name;
    return last && (!last->next || last->next->starts_line) ? name : NULL;
}

/* The name of an include guard: the test, a `#define X` that is bare or gives 1, some text, and the last #endif. */
static const sly_token *guard_of(const sly_token *directive, const sly_token *first, const sly_token *end)
{
    const sly_token *const name = name_tested_as_absent(directive), *const define = sly_directive_name(first);
    if (!name || !sly_is(define, "define") || !define->next || define->next->spelling != name->spelling)
        return NULL;
    const sly_token *const value = define->next->next;
    const bool has_no_value =
        value->starts_line || (sly_is(value, "1") && value->next->starts_line && value->next != end);
    return has_no_value && sly_is(end->next, "endif") && !end->next->next ? name : NULL;
}

bool sly_has_guard(sly_arena *arena, sly_token *file)
{
    const sly_token *const directive = file ? sly_directive_name(file) : NULL;
    if (!directive || !sly_is_among(directive, "if ifndef"))
        return false;
    sly_token *first = file->next;
    while (first && !first->starts_line)
        first = first->next;
    return first && guard_of(directive, first, end_of_group(arena, first, directive));
}

static bool is_taken(const sly_fragment_reader *in, sly_token *directive, const sly_token *end, const char **doubt)
{
    sly_preprocessor *const all = in->all;
    if (sly_is(directive, "else") || all->is_prelude)
        return true;
    const sly_token *const guard = guard_of(directive, in->rest, end);
    if (guard && !(guard->spelling->facts && guard->spelling->facts->is_testable))
        return true;
    if (sly_is_among(directive, "if ifndef") && holds_own_marker(in->rest, end))
        return true;
    if (sly_is_among(directive, "if elif"))
        return sly_evaluate(all, directive, doubt);
    return sly_test_defined(all, sly_named_macro(all->arena, directive), doubt) ==
           sly_is_among(directive, "ifdef elifdef");
}

/* What a header adds at file scope for C++ alone, such as overloads and `extern "C" {`, is no device code. */
static bool is_for_cplusplus(const sly_preprocessor *all, const sly_token *directive, const sly_token *end)
{
    if (!(all->flags & SLEY_KERNEL_IS_CPLUSPLUS_) || all->depth > 0 || !sly_is(end->next, "endif"))
        return false;
    while (directive && !sly_is(directive, "__cplusplus"))
        directive = directive->next;
    return directive != NULL;
}

void sly_read_conditional(sly_fragment_reader *in, sly_token *directive)
{
    sly_preprocessor *const all = in->all;
    const char *const outer_doubt = all->doubt, *doubt = NULL;
    const bool dropped_text = all->drops_text;
    const int depth = all->depth;
    sly_nest(all->arena, directive, SLY_CONDITIONALS);
    for (bool done = false; !sly_is(directive, "endif"); directive = sly_take_directive(in)) {
        sly_token *const end = end_of_group(all->arena, in->rest, directive);
        const bool is_extra = is_for_cplusplus(all, directive, end);
        if (!done && (doubt || is_taken(in, directive, end, &doubt) || doubt)) {
            all->doubt = outer_doubt ? outer_doubt : doubt;
            /* Of doubted groups that each open a bracket, only the first may. */
            all->drops_text = dropped_text || is_extra || all->depth != depth;
            sly_read_until(in, end);
            done = !doubt;
        }
        in->rest = end;
    }
    all->doubt = outer_doubt;
    all->drops_text = dropped_text;
    sly_unnest(all->arena, SLY_CONDITIONALS);
}
