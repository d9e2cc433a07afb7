/* Enums and nested structs, for C++. */
#include "compile/rewrite/cplusplus.h"
#include "compile/rewrite/declarator.h"

/* `struct`, `union` or `enum`, and what follows. */
typedef struct specifier {
    sly_token *keyword, *tag, *opening, *last; /* it may lack the tag, or the braces */
} specifier;

static specifier specifier_at(sly_pass *pass, sly_token *keyword)
{
    sly_token *token = keyword->next;
    while (sly_is_specifier(token))
        token = sly_after(pass, token);
    sly_token *const tag = sly_is_name(token) ? token : NULL, *const after = tag ? tag->next : token;
    return sly_is(after, "{") ? (specifier){keyword, tag, after, sly_closing(pass, after)}
                              : (specifier){keyword, tag, NULL, tag ? tag : keyword};
}

static void copy_range(sly_pass *pass, sly_tokens *list, const sly_token *first, const sly_token *last)
{
    for (const sly_token *token = first; token != last->next; token = token->next)
        sly_append_copy(pass, list, token)->starts_statement = false;
}

static void append_text(sly_pass *pass, sly_tokens *list, const char *text)
{
    list->last = sly_insert_after(pass, list->last, text);
}

static sly_tokens define_enum(sly_pass *pass, specifier found, const char *type)
{
    sly_tokens list = {0};
    sly_rename(pass, sly_append_copy(pass, &list, found.keyword), "sley_native_enum");
    copy_range(pass, &list, found.opening, found.last);
    append_text(pass, &list, "; typedef sley_enum<(0");
    for (sly_token *separator = found.opening; separator != found.last && separator->next != found.last;
         separator = sly_end_of_item(pass, separator->next))
        append_text(pass, &list, sly_pass_format(pass, "|| %s < 0", separator->next->word->text));
    append_text(pass, &list, ")>");
    sly_rename(pass, list.last = sly_insert_after(pass, list.last, "0"), sly_pass_format(pass, "::type %s;", type));
    return list;
}

/* Returns what must go before the statement, if anything. */
static sly_tokens replace_enum(sly_pass *pass, specifier found, const sly_token *statement)
{
    const char *const type = found.tag ? sly_pass_format(pass, "sley_enum_%s", found.tag->word->text)
                                       : sly_pass_format(pass, "sley_enum_with_%s", found.opening->next->word->text);
    const sly_tokens moved = found.opening ? define_enum(pass, found, type) : (sly_tokens){0};
    sly_rename(pass, found.keyword, type);
    found.keyword->next = found.last->next;
    if (found.keyword == statement && sly_is(found.keyword->next, ";"))
        sly_remove(found.keyword);
    return moved;
}

static sly_tokens take_definition(sly_pass *pass, specifier found)
{
    sly_tokens moved = {0};
    copy_range(pass, &moved, found.keyword, found.last);
    append_text(pass, &moved, ";");
    found.keyword->next = found.tag;
    found.tag->next = found.last->next;
    return moved;
}

void sly_move_tags(sly_pass *pass, const sly_declaration *declaration)
{
    const sly_token *end_of_struct = NULL;
    sly_token *statement = declaration->first;
    for (sly_token *token = statement; token;) {
        sly_step(pass, 8);
        statement = token->starts_statement ? token : statement;
        end_of_struct = token == end_of_struct ? NULL : end_of_struct;
        const specifier found = sly_is_among(token, "struct union enum") ? specifier_at(pass, token) : (specifier){0};
        sly_tokens moved = {0};
        if (sly_is(token, "enum") && (found.tag || found.opening))
            moved = replace_enum(pass, found, statement);
        else if (found.opening && found.tag && end_of_struct)
            moved = take_definition(pass, found);
        else if (found.opening && !end_of_struct)
            end_of_struct = found.last;

        if (moved.first) { /* what has moved may hold more */
            sly_splice_before(pass, statement, moved)->starts_statement = true;
            token = statement;
            end_of_struct = NULL;
        } else {
            token = token->next;
        }
    }
}
