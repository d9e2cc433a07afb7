#include "compile/rewrite/statics.h"

#include "compile/rewrite/declarator.h"
#include "compile/rewrite/scope.h"

typedef struct mover {
    sly_pass *pass;
    int moved;
} mover;

static sly_declaration *declare_before(const mover *all, sly_token *tokens, sly_declaration *function)
{
    sly_declaration *const declaration = sly_pass_allocate(all->pass, sizeof *declaration);
    *declaration = (sly_declaration){SLY_DATA_OR_TYPE, tokens, .is_needed = true, .next = function};
    return declaration;
}

static sly_token *end_of_declaration(sly_pass *pass, sly_token *token)
{
    for (; !sly_is(token, ";"); token = sly_after(pass, token))
        if (!token || sly_bracket(token) < 0)
            sly_refuse_syntax(pass, token);
    return token;
}

/* The tag that follows this keyword, if it is one. */
static sly_token *tag_after(sly_pass *pass, const sly_token *keyword)
{
    sly_token *tag = sly_is_among(keyword, "struct union enum") ? keyword->next : NULL;
    while (sly_is_specifier(tag))
        tag = sly_after(pass, tag);
    return sly_is_name(tag) ? tag : NULL;
}

static void note_tag(sly_pass *pass, const sly_token *keyword, const sly_declaration *owner)
{
    const sly_token *const tag = tag_after(pass, keyword);
    if (tag && sly_is(tag->next, "{"))
        tag->word->tag_owner = owner;
}

/* Whether the tag would clash, or mean something else, before the function. */
static bool is_tied_to(const sly_declaration *function, const sly_token *tag)
{
    return sly_is(tag->next, "{") ? tag->word->bindings || tag->word->tag_owner : tag->word->tag_owner == function;
}

static bool can_leave(sly_pass *pass, const sly_declaration *function, const sly_token *first, const sly_token *last)
{
    for (const sly_token *token = first; token != last; token = token->next) {
        const sly_token *const tag = tag_after(pass, token);
        if ((token->local && token->local->declaration != first && !token->local->new_name) ||
            (tag && is_tied_to(function, tag)))
            return false;
    }
    return true;
}

/* Moves a function's `static const` declaration before the function, and leaves an empty statement. */
static sly_declaration *move_out(mover *all, sly_token *first, sly_token *last, sly_declaration *function)
{
    sly_tokens moved = {0};
    for (const sly_token *token = first; token != last->next; token = token->next) {
        sly_token *const copy = sly_append_copy(all->pass, &moved, token);
        if (token->local && !token->local->new_name) {
            const char *const name = sly_pass_format(all->pass, "sley_%d_%s", all->moved++, token->word->text);
            token->local->new_name = sly_word_of(all->pass, name, strlen(name));
        }
        if (token->local)
            copy->word = token->local->new_name;
    }
    sly_rename(all->pass, first, ";");
    first->kind = SLY_SYMBOL;
    first->next = last->next;
    sly_declaration *const declaration = declare_before(all, moved.first, function);
    for (const sly_token *token = moved.first; token; token = token->next)
        note_tag(all->pass, token, declaration);
    return declaration;
}

/* One that needs the function's own types becomes an ordinary local instead. */
static void move_statics(mover *all, sly_declaration **link)
{
    sly_declaration *const function = *link;
    const bool returns_pointer = sly_declarator_at(all->pass, function->first).is_pointer;
    for (sly_token *token = function->first, *previous = NULL; token; previous = token, token = token->next) {
        note_tag(all->pass, token, function);
        if (token->local && token->local->new_name) {
            token->word = token->local->new_name;
            token->local = NULL;
            token->is_global = true;
        }
        if (!sly_is(token, "static") || !token->is_global || !sly_is_among(previous, "{ } ; : const"))
            continue;
        sly_token *const first = sly_is(previous, "const") ? previous : token;
        sly_token *const last = end_of_declaration(all->pass, first);
        if (can_leave(all->pass, function, first, last)) {
            *link = move_out(all, first, last, function);
            link = &(*link)->next;
            token = first;
        } else if (returns_pointer) {
            sly_refuse(all->pass, token, "in device code, this table and its type must be outside the function");
        } else {
            token->word = sly_word_of(all->pass, "const", strlen("const"));
        }
    }
}

static bool is_string(const sly_token *token)
{
    return token && token->kind == SLY_LITERAL && token->word->text[0] == '"';
}

/* Strings stay where they may be an array's value, which is after `] =` and in any braces, and in Sley's own calls. */
static sly_token *past_fixed_strings(sly_pass *pass, sly_token *token, const sly_token *previous)
{
    if (sly_is_among(token,
                     "sley_native_printf sley_site_of sley_native__Pragma sley_native_static_assert __attribute__"))
        return sly_closing(pass, token->next);
    if (sly_is(token, "{") && sly_is(previous, "="))
        return sly_closing(pass, token);
    for (const bool is_value = sly_is(token, "=") && sly_is(previous, "]"); is_value && is_string(token->next);)
        token = token->next;
    return token;
}

static void move_strings(mover *all, sly_declaration **link)
{
    sly_declaration *const function = *link;
    for (sly_token *token = function->first, *previous = NULL; token; previous = token, token = token->next) {
        if (!is_string(token) || sly_is(previous, "{")) {
            token = past_fixed_strings(all->pass, token, previous);
            continue;
        }
        const char *const name = sly_pass_format(all->pass, "sley_%d_string", all->moved++);
        sly_tokens table = {0};
        sly_append_copy(all->pass, &table, token);
        for (; is_string(token->next); token->next = token->next->next)
            sly_append_copy(all->pass, &table, token->next);
        sly_insert_after(all->pass, table.last, ";");
        sly_insert_before(all->pass, table.first, sly_pass_format(all->pass, "static const char %s[] =", name));
        *link = declare_before(all, table.first, function);
        link = &(*link)->next;
        sly_rename(all->pass, token, name);
        token->kind = SLY_NAME;
        token->is_global = true;
    }
}

void sly_move_statics(sly_pass *pass, sly_outline *outline, bool moves_strings)
{
    mover all = {pass, 0};
    for (sly_declaration **link = &outline->first, *current; (current = *link); link = &current->next) {
        if (!sly_is_needed_function(current))
            continue;
        move_statics(&all, link);
        while (*link != current)
            link = &(*link)->next;
        if (moves_strings)
            move_strings(&all, link);
    }
}
