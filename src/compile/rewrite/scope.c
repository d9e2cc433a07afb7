#include "compile/rewrite/scope.h"

#include "base/util.h"
#include "compile/rewrite/declarator.h"

typedef struct walker {
    sly_pass *pass;
    sly_local *latest;
    const sly_token *phase;
    bool is_in_loop;
} walker;

static sly_local *declare(walker *in, sly_token *name, const sly_token *declaration)
{
    name->local = sly_pass_allocate(in->pass, sizeof *name->local);
    *name->local =
        (sly_local){name->word, declaration, name, in->phase, .hidden = name->word->local, .earlier = in->latest};
    name->is_global = false;
    in->latest = name->word->local = name->local;
    return name->local;
}

static sly_local *declare_variable(walker *in, sly_declarator one, sly_token *specifiers, const sly_token *declaration)
{
    sly_local *const local = declare(in, one.name, declaration);
    local->is_type = sly_has_specifier(in->pass, specifiers, "typedef");
    local->is_const = !one.is_pointer && sly_has_specifier(in->pass, specifiers, "const");
    local->is_pointer = one.is_pointer;
    local->rank = one.rank;
    return local;
}

static void close_scope(walker *in, const sly_local *latest_outside)
{
    for (; in->latest != latest_outside; in->latest = in->latest->earlier)
        in->latest->word->local = in->latest->hidden;
}

static void resolve(walker *in, sly_token *token, const sly_token *end);

/* In the braces of a struct or a union, only types and sizes refer to anything. An enum's braces declare names. */
static void resolve_members(walker *in, sly_token *opening, bool is_enum)
{
    const sly_token *const closing = sly_closing(in->pass, opening);
    for (sly_token *first = opening->next; first != closing;) {
        const sly_declarator one = sly_declarator_at(in->pass, first);
        sly_token *const last = sly_end_of_item(in->pass, first);
        resolve(in, first, last);
        if (is_enum) {
            declare(in, first, opening)->is_const = true;
        } else if (one.name) {
            one.name->local = NULL;
            one.name->is_global = false;
        }
        first = last == closing ? last : last->next;
    }
}

static void resolve(walker *in, sly_token *token, const sly_token *end)
{
    for (const sly_token *previous = NULL, *tagged = NULL; token != end; previous = token, token = token->next) {
        if (!token)
            sly_refuse_syntax(in->pass, end);
        token->phase = in->phase;
        token->is_in_loop = in->is_in_loop;
        if (sly_is_among(token, "sley_field sley_nested") &&
            sly_is(token->next, "(")) { /* a member follows the comma */
            sly_token *const comma = sly_end_of_item(in->pass, token->next->next);
            resolve(in, token->next->next, comma);
            token = sly_is(comma, ",") ? comma->next : comma;
        } else if (sly_is(token, "__attribute__") && sly_is(token->next, "(")) {
            token = sly_closing(in->pass, token->next);
        } else if (sly_is(token, "{") && tagged) {
            resolve_members(in, token, sly_is(tagged, "enum"));
            token = sly_closing(in->pass, token);
        } else if (sly_is_name(token) && !sly_is_among(previous, ". -> struct union enum goto")) {
            token->local = token->word->local;
            token->is_global = !token->local;
        }
        tagged = sly_is_among(token, "struct union enum") ? token : tagged == previous ? tagged : NULL;
        tagged = sly_is_name(token) ? tagged : NULL;
    }
}

static bool names_type(const sly_token *token)
{
    if (token->word->local)
        return token->word->local->is_type;
    for (const sly_binding *binding = token->word->bindings; binding; binding = binding->next)
        if (binding->is_type)
            return true;
    return sly_is_specifier(token) ||
           sly_is_among(token, "bool char const double enum extern float int long short signed static struct typedef "
                               "union unsigned void volatile sley_index sley_global sley_shared sley_place");
}

static sly_token *need_more(const walker *in, sly_token *token, const sly_token *before)
{
    if (!token)
        sly_refuse(in->pass, before, "this statement never ends: is it a macro that device code can't see?");
    return token;
}

/* An expression or a declaration. Returns the `;` or the bracket after it. */
static sly_token *walk_clause(walker *in, sly_token *first)
{
    const bool declares = sly_is_name(first) && names_type(first);
    for (sly_token *start = first;;) {
        sly_token *const last = need_more(in, sly_end_of_item(in->pass, start), first);
        const sly_declarator one = declares ? sly_declarator_at(in->pass, start) : (sly_declarator){0};
        sly_token *const value = one.name && sly_is(one.end, "=") ? one.end : last;
        resolve(in, start, value);
        if (one.name)
            declare_variable(in, one, first, first);
        resolve(in, value, last);
        if (!sly_is(last, ","))
            return last;
        start = last->next;
    }
}

static sly_token *walk_statement(walker *in, sly_token *token);

static sly_token *walk_block(walker *in, sly_token *opening)
{
    const sly_token *const closing = sly_closing(in->pass, opening);
    for (sly_token *token = opening->next; token != closing;) {
        if (sly_bracket(token) < 0)
            sly_refuse_syntax(in->pass, token);
        token->starts_statement = true;
        token = need_more(in, walk_statement(in, token), token);
    }
    return closing->next;
}

/* The brackets after `if`, `for`, `while` or `switch`, and the statement that follows. */
static sly_token *walk_controlled(walker *in, sly_token *keyword)
{
    sly_token *const closing = sly_closing(in->pass, keyword->next);
    resolve(in, walk_clause(in, keyword->next->next), closing);
    return walk_statement(in, need_more(in, closing->next, keyword));
}

static sly_token *walk_phase(walker *in, sly_token *phase)
{
    sly_token *const closing = sly_closing(in->pass, phase->next);
    SLY_ASSUME(closing);
    phase->phase = in->phase;
    in->phase = phase;
    in->is_in_loop = false;
    for (sly_token *token = phase->next; token != closing; token = token->next)
        if (sly_is_name(token))
            declare(in, token, NULL);
    return walk_statement(in, need_more(in, closing->next, phase));
}

static sly_token *end_of_label(sly_pass *pass, sly_token *token)
{
    if (sly_is(token, "sley_native__Pragma"))
        return sly_closing(pass, token->next);
    if (!sly_is(token, "case"))
        return sly_is_name(token) && sly_is(token->next, ":") ? token->next : NULL;
    for (int open = 0; !sly_is(token, ":") || open-- > 0; token = sly_after(pass, token)) {
        if (!token || sly_bracket(token) < 0)
            sly_refuse_syntax(pass, token);
        open += sly_is(token, "?");
    }
    return token;
}

static sly_token *walk_scoped(walker *in, sly_token *token)
{
    if (sly_is(token, "{"))
        return walk_block(in, token);
    if (sly_is(token, "sley_phase"))
        return walk_phase(in, token);
    in->is_in_loop |= !sly_is(token, "if");
    if (sly_is(token, "do")) /* its `while (...);` is then walked as a loop with an empty body */
        return walk_statement(in, need_more(in, walk_statement(in, token->next), token));
    sly_token *next = walk_controlled(in, token);
    while (sly_is(token, "if") && sly_is(next, "else")) { /* a long chain of `else if` is no nesting */
        token = next->next;
        next = sly_is(token, "if") ? walk_controlled(in, token) : walk_statement(in, token);
    }
    return next;
}

/* Returns the token after the statement. */
static sly_token *walk_statement(walker *in, sly_token *token)
{
    for (sly_token *colon; (colon = end_of_label(in->pass, token)); token = colon->next) {
        token->phase = in->phase;
        resolve(in, sly_is(token, "case") ? token : colon, colon);
    }
    if (sly_is(token, "}"))
        return token;
    if (!sly_is_among(token, "{ do") &&
        !(sly_is_among(token, "if for while switch sley_phase") && sly_is(token->next, "("))) {
        sly_token *const last = walk_clause(in, token);
        return sly_is(last, "}") ? last : last->next;
    }
    const walker outside = *in;
    sly_nest(in->pass, token, SLY_STATEMENTS);
    sly_token *const next = walk_scoped(in, token);
    in->pass->nesting[SLY_STATEMENTS]--;
    close_scope(in, outside.latest);
    *in = outside;
    return next;
}

static void declare_parameters(walker *in, sly_token *opening)
{
    for (sly_token *separator = opening; sly_is_among(separator, "( ,");) {
        const sly_declarator one = sly_declarator_at(in->pass, separator->next);
        if (one.name && one.name != one.first) {
            resolve(in, one.name->next, one.end);
            sly_local *const parameter = declare_variable(in, one, one.first, NULL);
            parameter->may_change = sly_is_among(one.first, "sley_shared sley_inout sley_ref sley_records");
            parameter->is_pointer |= one.rank > 0 || sly_is(one.first, "sley_shared");
        }
        separator = one.last;
    }
}

void sly_resolve_names(sly_pass *pass, const sly_declaration *function)
{
    walker in = {.pass = pass};
    const sly_declarator head = sly_declarator_at(pass, function->first);
    if (!sly_is(head.end, "{"))
        sly_refuse_syntax(pass, head.end);
    if (head.name && sly_is(head.name->next, "("))
        declare_parameters(&in, head.name->next);
    walk_block(&in, head.end);
    close_scope(&in, NULL);
}
