#include "compile/parse/outline.h"

typedef struct outliner {
    sly_arena *arena;
    bool is_prelude;
    int *definitions;
} outliner;

static const char type_keywords[] = "void _Bool char short int long signed unsigned float double _Complex __auto_type "
                                    "__int128 _Float16 struct union enum __typeof__ sley_in sley_inout sley_ref "
                                    "sley_const_ref sley_records sley_const_records sley_bundle __complex__";
static const char other_keywords[] =
    "auto break case const continue default do else extern for goto if inline register restrict return sizeof static "
    "switch typedef volatile while _Alignas _Alignof _Atomic _Generic _Noreturn _Static_assert _Thread_local "
    "__attribute__ __asm__ __label__ sley_inline sley_unroll sley_phase sley_for";

/* Those whose brackets are part of the specifiers. */
static const char bracketed_specifiers[] = "__typeof__ _Alignas _Atomic __attribute__ __asm__ sley_in sley_inout "
                                           "sley_ref sley_const_ref sley_records sley_const_records sley_bundle";

static void intern_list(sly_arena *arena, const char *list)
{
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        sly_intern(arena, list, length)->is_keyword = true;
    }
}

void sly_intern_keywords(sly_arena *arena)
{
    intern_list(arena, type_keywords);
    intern_list(arena, other_keywords);
}

const sly_token *sly_skip_attributes(const sly_token *token)
{
    for (;;) {
        if ((sly_is(token, "__attribute__") || sly_is(token, "__asm__")) && sly_is(token->next, "("))
            token = sly_after(token->next);
        else if (sly_is(token, "[") && sly_is(token->next, "["))
            token = sly_after(token);
        else
            return token;
    }
}

static bool closes(const sly_token *closing, const sly_token *opening)
{
    const char opened = opening->spelling->text[0];
    return closing->spelling->text[0] == (opened == '(' ? ')' : opened + 2);
}

static sly_token *pair_brackets(sly_arena *arena, sly_token *token)
{
    sly_token *open[SLY_MAX_NESTING], *last = NULL;
    int depth = 0;
    for (; token; last = token, token = token->next) {
        const int bracket = sly_bracket(token);
        if (bracket > 0 && depth == SLY_MAX_NESTING)
            sly_refuse(arena, token, "brackets nest deeper than the limit of %d", SLY_MAX_NESTING);
        if (bracket < 0 && (depth == 0 || !closes(token, open[depth - 1])))
            sly_refuse(arena, token, "this bracket closes none: is that in a macro that device code can't see?");
        if (bracket > 0)
            open[depth++] = token;
        else if (bracket < 0)
            open[--depth]->partner = token;
    }
    if (depth > 0)
        sly_refuse(arena, open[depth - 1], "this bracket is never closed");
    return last;
}

static sly_binding *add_binding(const outliner *out, const sly_token *name, sly_binding_kind kind,
                                const sly_token *first)
{
    sly_binding *const binding = SLY_NEW(out->arena, sly_binding);
    *binding = (sly_binding){kind, first, .in_prelude = out->is_prelude, .next = name->spelling->bindings};
    name->spelling->bindings = binding;
    return binding;
}

static void bind_enumerators(const outliner *out, const sly_token *keyword, const sly_token *body)
{
    for (const sly_token *token = body->next, *previous = body; token != body->partner;
         previous = token, token = sly_after(token))
        if ((previous == body || sly_is(previous, ",")) && sly_is_identifier(token))
            add_binding(out, token, SLY_BINDS_ENUMERATOR, keyword);
}

/* Tags and enumerators are visible outside the braces that hold them. */
static void bind_tags(const outliner *out, sly_token *token, const sly_token *end)
{
    for (; token != end; token = token->next) {
        if (!token->spelling->is_keyword || !sly_is_among(token, "struct union enum"))
            continue;
        const sly_token *const tag = sly_skip_attributes(token->next);
        const sly_token *body = sly_is_identifier(tag) ? tag->next : tag;
        if (sly_is(token, "enum") && sly_is(body, ":"))
            for (body = body->next; body->kind == SLY_NAME; sly_step(out->arena, 1))
                body = body->next;
        if (!sly_is(body, "{"))
            continue;
        token->definition = ++*out->definitions;
        if (sly_is_identifier(tag))
            add_binding(out, tag, SLY_BINDS_TAG, token);
        if (sly_is(token, "enum"))
            bind_enumerators(out, token, body);
    }
}

/* One declarator, as far as it can be read without knowing which names are types. */
typedef struct declarator {
    const sly_token *name;
    const sly_token *parameters; /* if it declares a function */
    const sly_token *end;        /* the token after it, or after its attributes */
} declarator;

/* Skips `struct`, `union` or `enum`, its tag and its body. */
static const sly_token *skip_tag(const sly_token *token)
{
    const bool is_enum = sly_is(token, "enum");
    token = sly_skip_attributes(token->next);
    if (sly_is_identifier(token))
        token = token->next;
    if (is_enum && sly_is(token, ":"))
        for (token = token->next; token->kind == SLY_NAME;)
            token = token->next;
    return sly_is(token, "{") ? sly_after(token) : token;
}

/* The name is the last identifier before the parameters, the sizes or the value. A bracket that follows the type, or
 * that starts with a star, only groups. */
static declarator scan_declarator(const sly_token *token, bool has_type)
{
    declarator found = {0};
    for (;;) {
        token = sly_skip_attributes(token);
        if (token->spelling->is_keyword && sly_is_among(token, "struct union enum")) {
            has_type = true;
            token = skip_tag(token);
        } else if (token->spelling->is_keyword) {
            has_type |= sly_is_among(token, type_keywords);
            token = sly_is(token->next, "(") && sly_is_among(token, bracketed_specifiers) ? sly_after(token->next)
                                                                                          : token->next;
        } else if (token->kind == SLY_NAME) {
            found.name = has_type ? token : NULL;
            has_type = true;
            token = token->next;
        } else if (sly_is(token, "*")) {
            token = token->next;
        } else {
            break;
        }
    }
    if (sly_is(token, "(") && (!found.name || sly_is(token->next, "*"))) {
        const bool has_only_name = token->next->next == token->partner;
        found = scan_declarator(token->next, true);
        token = sly_after(token);
        if (has_only_name && sly_is(token, "("))
            found.parameters = token;
    } else if (sly_is(token, "(")) {
        found.parameters = token;
    }
    while (sly_is(token, "(") || sly_is(token, "["))
        token = sly_after(token);
    found.end = sly_skip_attributes(token);
    return found;
}

/* The body of a function, after any old-style declarations of its parameters; else NULL. */
static const sly_token *find_body(sly_arena *arena, declarator head)
{
    if (sly_is(head.end, "{"))
        return head.end;
    if (!head.parameters || head.end->kind != SLY_NAME)
        return NULL;
    int names = 0;
    for (const sly_token *token = head.parameters->next; token != head.parameters->partner; token = token->next) {
        if (!sly_is_identifier(token) && !sly_is(token, ","))
            return NULL;
        names += sly_is_identifier(token);
    }
    for (const sly_token *token = head.end; !sly_is_end(token) && names > 0; token = sly_after(token)) {
        sly_step(arena, 1);
        if (sly_is(token, ";") && sly_is(token->next, "{"))
            return token->next;
        names -= sly_is(token, ";");
    }
    return NULL;
}

/* Returns the token after the declaration. Sets `*body` if it is a function's definition. */
static const sly_token *outline_declaration(const outliner *out, const sly_token *first, const sly_token **body)
{
    for (const sly_token *start = first;;) {
        const declarator one = scan_declarator(start, start != first);
        sly_binding *const binding =
            one.name ? add_binding(out, one.name, one.parameters ? SLY_BINDS_PROTOTYPE : SLY_BINDS_DATA, first) : NULL;
        *body = find_body(out->arena, one);
        if (binding) {
            binding->kind = *body ? SLY_BINDS_FUNCTION : binding->kind;
            binding->declarator = start == first ? NULL : start;
            binding->has_value = sly_is(one.end, "=");
        }
        if (*body)
            return sly_after(*body);
        if (one.end->kind == SLY_NAME && one.end != first)
            return one.end; /* that was a macro that device code can't see */

        const sly_token *token = one.end;
        while (!sly_is_end(token) && !sly_is(token, ",") && !sly_is(token, ";"))
            token = sly_after(token);
        if (!sly_is(token, ","))
            return sly_is_end(token) ? token : token->next;
        start = token->next;
    }
}

/* Returns the token after it, or NULL if this is none of Sley's declarations. */
static const sly_token *outline_macro(const outliner *out, sly_token *first)
{
    if (!sly_is(first->next, "(") || !sly_is_identifier(first->next->next))
        return NULL;
    const sly_token *const name = first->next->next, *const after = sly_after(first->next);
    if (sly_is_among(first, "SLEY_RECORD SLEY_BUNDLE")) {
        first->definition = ++*out->definitions;
        add_binding(out, name, SLY_BINDS_RECORD, first);
        return after;
    }
    if (!sly_is_among(first, "SLEY_KERNEL SLEY_TILE_KERNEL SLEY_OPERATOR SLEY_PREDICATE SLEY_COMPARISON"))
        return NULL;
    add_binding(out, name, SLY_BINDS_KERNEL, first);
    return sly_is(after, "{") ? sly_after(after) : after;
}

void sly_outline(sly_arena *arena, sly_token *tokens, bool is_prelude, int *definitions)
{
    outliner out = {.arena = arena, is_prelude};
    out.definitions = definitions;
    sly_token *const last = pair_brackets(arena, tokens);
    if (!last)
        return;
    sly_token *const end = SLY_NEW(arena, sly_token);
    *end = *last;
    end->spelling = sly_intern(arena, "", 0);
    end->kind = SLY_SYMBOL;
    last->next = end->next = end;

    for (sly_token *token = tokens; token != end;) {
        const sly_token *body = NULL, *next = outline_macro(&out, token);
        if (!next) {
            next = outline_declaration(&out, token, &body);
            bind_tags(&out, token, body ? body : next);
        }
        while (token != next)
            token = token->next;
    }
}
