/* Where each macro's definition comes from: a directive in device code, or the host, through SLEY_IMPORT. */
#include "compile/preprocess/reader.h"

#include <limits.h>

sly_macro_facts *sly_facts_of(sly_preprocessor *all, sly_spelling *name)
{
    if (!name->facts) {
        name->facts = SLY_NEW(all->arena, sly_macro_facts);
        name->facts->absent_until = INT_MAX;
    }
    return name->facts;
}

static sly_macro_facts *undefine(sly_preprocessor *all, sly_spelling *name, sly_macro_origin origin)
{
    sly_macro_facts *const facts = sly_facts_of(all, name);
    name->macro = NULL;
    facts->origin = origin;
    facts->is_testable = true;
    facts->absent_until = INT_MAX;
    facts->doubt = NULL;
    return facts;
}

void sly_obey_definition(sly_preprocessor *all, sly_token *directive)
{
    sly_token *const name = sly_named_macro(all->arena, directive);
    sly_macro_facts *const facts = name->spelling->facts;
    const bool is_from_host = facts && (facts->origin == SLY_FROM_PROBE || facts->origin == SLY_FROM_IMPORT);
    if (all->doubt && is_from_host && name->spelling->macro && !facts->is_undefined_by_embedded) {
        facts->is_testable = true; /* whichever group the host took, it ended with the definition that we have */
        return;
    }
    name->spelling->macro = NULL;
    if (!all->is_prelude)
        undefine(all, name->spelling, SLY_FROM_DIRECTIVE)->doubt = all->doubt;
    if (sly_is(directive, "define") && !all->doubt)
        sly_define(all->arena, name);
}

void sly_adopt(sly_preprocessor *all, sly_token *head, const sly_token *value, sly_macro_origin origin)
{
    const bool was_read = head->spelling->facts && head->spelling->facts->origin == SLY_FROM_DIRECTIVE;
    sly_macro_facts *const facts = undefine(all, head->spelling, origin);
    sly_tokens definition = {0};
    for (const sly_token *token = head; token; token = token->next)
        sly_append_copy(all->arena, &definition, token)->follows_space = false;
    for (const sly_token *token = value; token; token = token->next) /* a bracket must not start a list of parameters */
        sly_append_copy(all->arena, &definition, token)->follows_space |= token == value;

    /* The host may have read an embedded file already, so this is no sign of what that file's own conditionals saw. */
    facts->is_testable = was_read || !facts->is_defined_by_embedded;
    if (!was_read && facts->is_undefined_by_embedded)
        facts->doubt = sly_format_in(
            all->arena, "an embedded file has #undef %s, so what it was before that is unknown", head->spelling->text);
    else
        sly_define(all->arena, definition.first);
}

static bool are_same(const sly_token *a, const sly_token *b)
{
    for (; a && b && a->spelling == b->spelling; a = a->next)
        b = b->next;
    return !a && !b;
}

/* head = name ("(" (name ("," name)*)? ")")?
 * Cuts it from the list, and returns the next. */
static sly_token *cut_head(sly_arena *arena, sly_token *name, const sley_fragment_ *fragment)
{
    sly_token *const last = sly_is(name->next, "(") ? sly_closing(arena, name->next) : name, *const comma = last->next;
    bool is_valid = sly_is_name(name) && (!comma || sly_is(comma, ","));
    for (const sly_token *token = name->next; last != name && token->next != last; token = token->next)
        is_valid &= sly_is_name(token) ? sly_is(token->next, ",") : sly_is_name(token->next);
    if (!is_valid)
        sly_refuse(arena, name, "SLEY_IMPORT takes the names of macros, not %s", fragment->text);
    last->next = NULL;
    return comma ? comma->next : NULL;
}

/* A function-like macro that quotes its argument has put a parameter's name in a string. */
static bool has_string(const sly_token *value)
{
    while (value && !(value->kind == SLY_LITERAL && value->spelling->text[0] == '"'))
        value = value->next;
    return value != NULL;
}

void sly_import(sly_preprocessor *all, const sley_fragment_ *fragment)
{
    const char *const *given = fragment->values;
    const int absent_until = sly_precedes_embed(all->arena, &all->fragments) ? INT_MAX : all->hidden_includes;
    for (sly_token *head = sly_fragment_tokens(all->arena, fragment, false), *next; head; head = next) {
        next = cut_head(all->arena, head, fragment);
        const sly_token *const value = sly_lex(all->arena, *given++, head->file);
        if (head->next && has_string(value))
            sly_refuse(all->arena, head, "%s holds a string, so it can't be imported: embed the header that defines it",
                       head->spelling->text);
        if (are_same(head, value))
            undefine(all, head->spelling, SLY_FROM_IMPORT)->absent_until = absent_until;
        else
            sly_adopt(all, head, value, SLY_FROM_IMPORT);
    }
}
