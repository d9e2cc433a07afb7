#include "compile/rewrite/outline.h"

#include "base/util.h"
#include "compile/rewrite/declarator.h"
#include "compile/rewrite/syntax.h"

static void bind(sly_pass *pass, sly_word *name, sly_declaration *declaration, bool is_prototype, bool is_type)
{
    sly_binding *const binding = sly_pass_allocate(pass, sizeof *binding);
    *binding = (sly_binding){declaration, is_prototype, is_type, name->bindings};
    name->binding_count++;
    name->bindings = binding;
}

/* Tags and enumerators are visible outside the braces that hold them. */
static void bind_tags_and_enumerators(sly_pass *pass, sly_declaration *declaration)
{
    for (sly_token *token = declaration->first; token; token = token->next) {
        if (!sly_is_among(token, "struct union enum"))
            continue;
        sly_token *tag = token->next;
        while (sly_is_specifier(tag))
            tag = sly_after(pass, tag);
        sly_token *const body = sly_is_name(tag) ? tag->next : tag;
        if (body != tag && sly_is_among(body, "{ ;"))
            bind(pass, tag->word, declaration, false, false);
        if (!sly_is(token, "enum") || !sly_is(body, "{"))
            continue;
        const sly_token *const end = sly_closing(pass, body);
        for (sly_token *item = body->next, *previous = body; item != end; previous = item, item = sly_after(pass, item))
            if (sly_is_among(previous, "{ ,"))
                bind(pass, item->word, declaration, false, false);
    }
}

/* A variable is never sent: the device would have its own, so a use must fail to compile. It is also renamed, in case
 * its declaration is sent for the sake of a type. */
static void withhold(sly_pass *pass, sly_token *name)
{
    const char *const text = sly_pass_format(pass, "sley_withheld_%s", name->word->text);
    name->word = sly_word_of(pass, text, strlen(text));
}

/* Returns the last token. */
static sly_token *parse_ordinary(sly_pass *pass, sly_declaration *declaration)
{
    const bool is_type = sly_has_specifier(pass, declaration->first, "typedef");
    const bool is_const = sly_has_specifier(pass, declaration->first, "const");
    for (sly_declarator one = sly_declarator_at(pass, declaration->first); one.last;
         one = sly_declarator_at(pass, one.last->next)) {
        if (declaration->kind == SLY_ASSERTION) /* it declares nothing */
            one.name = NULL;
        const bool is_function = one.name && !is_type && sly_is(one.name->next, "(");
        if (is_function || (one.name && (is_type || sly_declares_constant(pass, one.first, is_const))))
            bind(pass, one.name->word, declaration, is_function && !sly_is(one.end, "{"), is_type);
        else if (one.name)
            withhold(pass, one.name);
        if (sly_is(one.end, "{"))
            declaration->kind = SLY_FUNCTION;
        if (!sly_is(one.last, ","))
            return one.last;
    }
    sly_refuse(pass, declaration->first, "this declaration never ends: is it a macro that device code can't see?");
}

static sly_token *parse_kernel(sly_pass *pass, sly_declaration *declaration)
{
    sly_token *const opening = declaration->first->next;
    sly_token *const body =
        sly_is(opening, "(") && sly_is_name(opening->next) ? sly_closing(pass, opening)->next : NULL;
    if (!sly_is(body, "{"))
        sly_refuse(pass, declaration->first, "a kernel needs a name, parameters and a body");
    declaration->kind = SLY_KERNEL;
    bind(pass, opening->next->word, declaration, false, false);
    return sly_closing(pass, body);
}

void sly_add_declarations(sly_pass *pass, sly_outline *outline, sly_token *tokens, bool in_prelude)
{
    sly_check_brackets(pass, tokens);
    while (tokens) {
        sly_declaration *const declaration = sly_pass_allocate(pass, sizeof *declaration);
        declaration->kind = sly_is(tokens, "sley_native_static_assert") ? SLY_ASSERTION : SLY_DATA_OR_TYPE;
        declaration->first = tokens;
        declaration->in_prelude = in_prelude;
        sly_token *const last =
            (sly_is_among(tokens, "SLEY_KERNEL SLEY_TILE_KERNEL") ? parse_kernel : parse_ordinary)(pass, declaration);
        tokens = last->next;
        last->next = NULL;
        if (declaration->kind == SLY_DATA_OR_TYPE)
            bind_tags_and_enumerators(pass, declaration);
        *(outline->last ? &outline->last->next : &outline->first) = declaration;
        outline->last = declaration;
    }
}

static void visit_later(sly_declaration *declaration, sly_declaration **to_visit)
{
    if (!declaration->is_needed) {
        declaration->is_needed = true;
        declaration->next_to_visit = *to_visit;
        *to_visit = declaration;
    }
}

/* The program's own definition hides the prelude's. A prototype without a definition is a host function's, and is left
 * out so that the compiler names the line that calls it. */
static void need(const sly_word *name, sly_declaration **to_visit)
{
    bool is_defined = false;
    for (const sly_binding *binding = name->bindings; binding; binding = binding->next)
        is_defined |=
            !binding->is_prototype && !binding->declaration->in_prelude && binding->declaration->kind != SLY_KERNEL;
    for (const sly_binding *binding = name->bindings; binding; binding = binding->next)
        if (binding->declaration->in_prelude != is_defined && binding->declaration->kind != SLY_KERNEL)
            visit_later(binding->declaration, to_visit);
}

static void note_traits(sly_traits *traits, const sly_token *token)
{
    const bool is_once = sly_is(token, "while") && sly_is(token->next, "(") && sly_is(token->next->next, "0");
    traits->tokens++;
    traits->has_loop |= sly_is_among(token, "for while goto") && !is_once;
    traits->has_branch |= sly_is_among(token, "if switch");
    traits->asserts |= sly_is(token, "sley_check");
    traits->has_atomics |= sly_starts_with(token->word->text, "sley_atomic_");
}

sly_traits sly_mark_needed(sly_pass *pass, const sly_outline *outline, sly_declaration *roots)
{
    sly_declaration *to_visit = NULL;
    for (; roots; roots = roots->next)
        visit_later(roots, &to_visit);
    for (sly_declaration *declaration = outline->first; declaration; declaration = declaration->next)
        if (declaration->kind == SLY_ASSERTION)
            visit_later(declaration, &to_visit);

    sly_traits traits = {0};
    while (to_visit) {
        const sly_declaration *const current = to_visit;
        to_visit = current->next_to_visit;
        for (const sly_token *token = current->first, *previous = NULL; token; previous = token, token = token->next) {
            sly_step(pass, 8 * token->word->binding_count); /* later steps search them for this token too */
            if (current->kind == SLY_FUNCTION)
                note_traits(&traits, token);
            if (sly_is_name(token) && !sly_is_among(previous, ". ->"))
                need(token->word, &to_visit);
        }
    }
    return traits;
}

sly_declaration *sly_program_function(const sly_token *name)
{
    for (const sly_binding *binding = name->word->bindings; binding; binding = binding->next)
        if (binding->declaration->kind == SLY_FUNCTION && !binding->declaration->in_prelude)
            return binding->declaration;
    return NULL;
}
