/* Designated initialisers, for C++. */
#include "base/util.h"
#include "compile/preprocess/macro.h"
#include "compile/rewrite/cplusplus.h"
#include "compile/rewrite/declarator.h"
#include "compile/rewrite/scope.h"

enum { MOST_ELEMENTS = 1 << 16 };

/* Worked out when it is first needed, since most are never used in a designator. */
typedef struct expression {
    sly_tokens tokens; /* none once the value is known */
    long value;
} expression;

/* An enumerator: the last explicit value up to it, and the steps from there. */
typedef struct sly_enumerator {
    expression *start;
    long steps;
} sly_enumerator;

static const sly_enumerator **enumerator_of(const sly_token *name)
{
    return name->local ? &name->local->enumerator : &name->word->enumerator;
}

static void note_enumerators(sly_pass *pass, sly_token *opening)
{
    sly_enumerator latest = {sly_pass_allocate(pass, sizeof(expression)), -1};
    for (sly_token *separator = opening; !sly_is(separator, "}") && !sly_is(separator->next, "}");) {
        sly_token *const name = separator->next;
        sly_tokens value = {0};
        if (!sly_is_name(name))
            sly_refuse_syntax(pass, name);
        separator = sly_end_of_item(pass, name);
        for (const sly_token *token = sly_is(name->next, "=") ? name->next->next : separator; token != separator;
             token = token->next)
            sly_append_copy(pass, &value, token);
        latest.steps++;
        if (value.first) {
            latest = (sly_enumerator){sly_pass_allocate(pass, sizeof(expression)), 0};
            latest.start->tokens = value;
        }
        *enumerator_of(name) = memcpy(sly_pass_allocate(pass, sizeof latest), &latest, sizeof latest);
    }
}

static long value_of(sly_pass *pass, const sly_token *first, const sly_token *end, const sly_token *place)
{
    sly_tokens numbers = {0};
    sly_nest(pass, place, SLY_ENUMERATORS);
    for (const sly_token *token = first; token != end; token = token->next) {
        const sly_enumerator *const known = *enumerator_of(token);
        sly_token *const copy = sly_append_copy(pass, &numbers, token);
        if (sly_is_name(token) && !known)
            sly_refuse(pass, place, "a designator of an element can only have numbers and enumerators, and not %s",
                       token->word->text);
        if (known) {
            if (known->start->tokens.first)
                *known->start = (expression){.value = value_of(pass, known->start->tokens.first, NULL, place)};
            sly_rename(pass, copy, "(");
            copy->kind = SLY_SYMBOL;
            numbers.last =
                sly_insert_after(pass, copy, sly_pass_format(pass, "%ld + %ld)", known->start->value, known->steps));
        }
    }
    pass->nesting[SLY_ENUMERATORS]--;
    return sly_calculate(pass, numbers.first, place);
}

static bool has_designator(sly_pass *pass, sly_token *opening, const char *start)
{
    for (sly_token *separator = opening; sly_is_among(separator, "{ ,");
         separator = sly_end_of_item(pass, separator->next))
        if (sly_is(separator->next, start))
            return true;
    return false;
}

/* An element's value, or the designated parts of it that are yet to be put in braces. */
typedef struct element {
    sly_tokens tokens;
    bool is_in_parts;
} element;

static _Noreturn void refuse_list(sly_pass *pass, const sly_token *where, const char *rule)
{
    sly_refuse(pass, where, "in device code, an array's list with designators %s", rule);
}

/* Types are unknown here, so a list whose meaning depends on the elements' is refused. After `[0][1] = a`, a plain
 * value may go to [0][2] or to [1][0]; and a bare number among braces starts an element that may take more. */
static void check_items(sly_pass *pass, sly_token *opening)
{
    bool follows_part = false, has_aggregate = false, has_number = false;
    for (sly_token *separator = opening; !sly_is(separator, "}") && !sly_is(separator->next, "}");
         separator = sly_end_of_item(pass, separator->next)) {
        sly_token *const first = separator->next, *const after = sly_is(first, "[") ? sly_after(pass, first) : NULL;
        if (follows_part && !after)
            refuse_list(pass, first, "needs one on the value that follows a part of an element");
        follows_part = after && !sly_is(after, "=");
        const sly_token *const value = !after ? first : follows_part ? after : after->next;
        has_aggregate |= follows_part || sly_is(value, "{");
        has_number |= value->kind == SLY_NUMBER || sly_is(value, "-");
        if (has_aggregate && has_number)
            refuse_list(pass, first, "needs braces around each element");
    }
}

/* Takes the item that follows the separator. Returns the element that it is for. */
static long take_item(sly_pass *pass, element *elements, sly_token *separator, const sly_token *end, long position)
{
    const sly_token *token = separator->next;
    bool is_part = false;
    if (sly_is(token, "[")) {
        const sly_token *const closing = sly_closing(pass, separator->next);
        position = value_of(pass, token->next, closing, token);
        is_part = !sly_is(closing->next, "=");
        token = is_part ? closing->next : closing->next->next;
    }
    if (position < 0 || position >= MOST_ELEMENTS)
        sly_refuse(pass, separator, "an array with designators can have at most %d elements in device code",
                   MOST_ELEMENTS);
    if (!elements)
        return position;
    element *const its = &elements[position];
    if (is_part && its->tokens.first && !its->is_in_parts)
        refuse_list(pass, separator->next, "can't set a part of an element that it has set whole");
    if (is_part && its->is_in_parts)
        sly_rename(pass, sly_append_copy(pass, &its->tokens, separator), ",");
    else
        *its = (element){.is_in_parts = is_part};
    for (; token != end; token = token->next)
        sly_append_copy(pass, &its->tokens, token);
    return position;
}

/* Returns the number of elements. */
static long take_items(sly_pass *pass, element *elements, sly_token *opening)
{
    long count = 0, position = -1;
    for (sly_token *separator = opening, *end; !sly_is(separator, "}") && !sly_is(separator->next, "}");
         separator = end) {
        end = sly_end_of_item(pass, separator->next);
        position = take_item(pass, elements, separator, end, position + 1);
        count = position < count ? count : position + 1;
    }
    return count;
}

static void order_list(sly_pass *pass, sly_token *opening)
{
    check_items(pass, opening);
    const long count = take_items(pass, NULL, opening);
    element *const elements = sly_pass_allocate(pass, (size_t)count * sizeof *elements);
    take_items(pass, elements, opening);
    opening->next = sly_closing(pass, opening);
    for (const element *its = elements; its < elements + count; its++) {
        const bool needs_braces = its->is_in_parts || !its->tokens.first;
        opening = sly_insert_after(pass, opening, needs_braces ? "{" : "");
        if (its->tokens.first) {
            its->tokens.last->next = opening->next;
            opening->next = its->tokens.first;
            opening = its->tokens.last;
        }
        opening = sly_insert_after(pass, opening, needs_braces ? "}," : ",");
    }
}

void sly_order_elements(sly_pass *pass, const sly_declaration *declaration)
{
    for (sly_token *token = declaration->first; token; token = token->next) {
        sly_token *const after_tag = sly_is_name(token->next) ? token->next->next : token->next;
        if (sly_is(token, "enum") && sly_is(after_tag, "{"))
            note_enumerators(pass, after_tag);
        else if (sly_is(token, "{") && has_designator(pass, token, "["))
            order_list(pass, token);
    }
}

/* `.path = value` becomes an assignment. Braces and strings go through a box of the member's type. */
static void assign_member(sly_pass *pass, sly_token *separator, sly_token *end)
{
    sly_token *equals = separator->next;
    if (!sly_is(equals, "."))
        sly_refuse(pass, equals, "in device code, a list that names one member must name each that it sets");
    sly_tokens path = {0};
    while (!sly_is(equals, "=")) {
        if (equals == end)
            sly_refuse_syntax(pass, end);
        for (const sly_token *const next = sly_after(pass, equals); equals != next; equals = equals->next)
            sly_append_copy(pass, &path, equals);
    }
    if (!sly_is(equals->next, "{") && equals->next->word->text[0] != '"') {
        sly_insert_after(pass, separator, "sley_whole");
        return;
    }
    sly_token *last = equals;
    while (last->next != end)
        last = last->next;
    sly_rename(pass, sly_insert_after(pass, last, "0"), "}.at)");
    SLY_ASSUME(path.last);
    path.last->next = equals->next;
    equals->next = path.first;
    sly_rename(pass, sly_insert_after(pass, path.last, "0"), "))>{");
    sly_rename(pass, equals, ", sley_box<decltype((sley_whole");
    sly_rename(pass, sly_insert_after(pass, separator, "0"), "sley_assign(sley_whole");
}

void sly_assign_members(sly_pass *pass, const sly_declaration *declaration)
{
    for (sly_token *token = declaration->first; token; token = token->next) {
        if (!sly_is(token, "{") || !has_designator(pass, token, "."))
            continue;
        sly_token *const closing = sly_closing(pass, token);
        for (sly_token *separator = token, *end; separator != closing && separator->next != closing; separator = end) {
            end = sly_end_of_item(pass, separator->next);
            assign_member(pass, separator, end);
            if (end != closing)
                sly_rename(pass, end, ";");
        }
        sly_rename(pass, token,
                   declaration->kind == SLY_FUNCTION ? "sley_designate([&](auto &sley_whole) {"
                                                     : "sley_designate([](auto &sley_whole) {");
        sly_rename(pass, closing, "; })");
        token->kind = closing->kind = SLY_LITERAL; /* no brackets any more */
    }
}
