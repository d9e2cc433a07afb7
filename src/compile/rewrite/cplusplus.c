#include "compile/rewrite/cplusplus.h"

#include "compile/rewrite/declarator.h"

/* A comparison and a character constant are ints. */
static void widen(sly_pass *pass, sly_token *token)
{
    if (token->kind == SLY_LITERAL && token->word->text[0] == '\'')
        sly_rename(pass, token, sly_pass_format(pass, "(+%s)", token->word->text));
    if (!sly_is(token, "sizeof") || !sly_is(token->next, "("))
        return;
    sly_token *opening = token->next;
    while (sly_is(opening->next, "(") && sly_is(sly_closing(pass, opening->next)->next, ")"))
        opening = opening->next;
    sly_token *const closing = sly_closing(pass, opening), *inside = opening->next;
    while (inside != closing && !sly_is_among(inside, "< > <= >= == != && || !"))
        inside = sly_after(pass, inside);
    if (inside != closing) {
        sly_insert_after(pass, closing, ")");
        sly_insert_after(pass, opening, "+(");
    }
}

static void replace_void_pointer(sly_pass *pass, sly_token *token)
{
    const bool starts_const = sly_is(token, "const") && sly_is(token->next, "void");
    sly_token *star = starts_const ? token->next->next : token->next;
    if (!starts_const && !sly_is(token, "void"))
        return;
    star = sly_is(star, "const") ? star->next : star;
    if (!sly_is(star, "*"))
        return;
    sly_rename(pass, token, "sley_any");
    token->next = sly_is(star->next, "__restrict__") ? star->next->next : star->next;
}

static int count_items(sly_pass *pass, sly_token *opening)
{
    int count = 0;
    for (sly_token *separator = opening; !sly_is(separator, "}") && !sly_is(separator->next, "}"); count++)
        separator = sly_end_of_item(pass, separator->next);
    return count;
}

/* Gives the type its size if it has none, and says whether it is an array's. */
static bool complete_array(sly_pass *pass, sly_token *opening, sly_token *closing)
{
    sly_token *bracket = opening->next;
    while (bracket != closing && !sly_is(bracket, "["))
        bracket = sly_after(pass, bracket);
    const sly_token *const first = closing->next->next;
    const sly_token *type = opening->next;
    while (sly_is_among(type, "const signed unsigned"))
        type = type->next;
    const bool is_string = first->word->text[0] == '"' && !sly_is(first->next, ",") && sly_is(type, "char");
    if (bracket != closing && sly_is(bracket->next, "]"))
        sly_insert_after(pass, bracket,
                         is_string ? sly_pass_format(pass, "sizeof %s", first->word->text)
                                   : sly_pass_format(pass, "%d", count_items(pass, closing->next)));
    return bracket != closing;
}

/* (T){...} becomes sley_box<T>{{...}}.at. C's literal lasts to the end of its block, so one whose address may be kept
 * is stored in a variable that is declared before its statement. Returns where the statement then starts. */
static sly_token *box_literal(sly_pass *pass, sly_token *opening, bool has_address, sly_token *statement, int number)
{
    sly_token *const closing = sly_closing(pass, opening), *const end = sly_closing(pass, closing->next);
    const bool is_kept = (complete_array(pass, opening, closing) || has_address) && statement && statement != opening;
    sly_rename(pass, opening, "sley_box<");
    sly_rename(pass, closing, ">{");
    opening->kind = closing->kind = SLY_LITERAL; /* no brackets any more */
    if (!is_kept) {
        sly_rename(pass, sly_insert_after(pass, end, "0"), "}.at");
        return statement;
    }
    sly_tokens variable = {0};
    for (const sly_token *token = opening; token != closing; token = token->next)
        sly_append_copy(pass, &variable, token);
    sly_rename(pass, sly_append_copy(pass, &variable, closing), sly_pass_format(pass, "> sley_literal_%d;", number));
    sly_rename(pass, opening, sly_pass_format(pass, "(sley_literal_%d = sley_box<", number));
    sly_rename(pass, sly_insert_after(pass, end, "0"), "}).at");
    return sly_splice_before(pass, statement, variable);
}

/* The statement that has been reached in a pair of braces. An `else` goes on with the one outside them. */
typedef struct block {
    sly_token *statement;
    struct block *outer;
} block;

static void box_literals(sly_pass *pass, const sly_declaration *declaration, int *count)
{
    block *in = sly_pass_allocate(pass, sizeof *in);
    sly_token *token =
        declaration->kind == SLY_FUNCTION ? sly_declarator_at(pass, declaration->first).end : declaration->first;
    for (const sly_token *previous = NULL; token; previous = token, token = token->next) {
        in->statement = token->starts_statement ? token : in->statement;
        if (sly_is(token, "{"))
            in = memcpy(sly_pass_allocate(pass, sizeof *in), &(block){in->statement, in}, sizeof *in);
        else if (sly_is(token, "}") && in->outer)
            in = in->outer;
        else if (sly_starts_literal(pass, token, previous))
            in->statement = box_literal(pass, token, sly_is(previous, "&"), in->statement, (*count)++);
    }
}

/* In C++ only constexpr data can be read by another's initialiser. */
static void make_constant(sly_pass *pass, const sly_declaration *declaration)
{
    const sly_declarator first = sly_declarator_at(pass, declaration->first);
    if (first.name && sly_is(first.end, "=") && sly_declares_constant(pass, declaration->first, false) &&
        !sly_has_specifier(pass, declaration->first, "extern"))
        sly_insert_before(pass, declaration->first, "sley_native_constexpr");
}

void sly_make_cplusplus(sly_pass *pass, const sly_outline *outline)
{
    int literals = 0;
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (!declaration->is_needed || declaration->in_prelude)
            continue;
        declaration->first->starts_statement = true;
        sly_order_elements(pass, declaration);
        for (sly_token *token = declaration->first; token; token = token->next) {
            widen(pass, token);
            replace_void_pointer(pass, token);
        }
        if (declaration->kind == SLY_DATA_OR_TYPE) {
            make_constant(pass, declaration);
            declaration->first->starts_statement = false;
        }
        box_literals(pass, declaration, &literals);
        sly_assign_members(pass, declaration);
        sly_move_tags(pass, declaration);
    }
}
