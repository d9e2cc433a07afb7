#include "compile/rewrite/portable.h"

#include "compile/rewrite/declarator.h"

static sly_token *find_specifier(sly_token *token, const char *words)
{
    while (sly_is_among(token, "int signed unsigned const volatile") && !sly_is_among(token, words))
        token = token->next;
    return sly_is_among(token, words) ? token : NULL;
}

/* OpenCL reserves `long long` for 128 bits. */
static void shorten_longs(sly_pass *pass, sly_token *token)
{
    sly_token *const second = sly_is(token, "long") ? find_specifier(token->next, "long") : NULL;
    const char *const text = token->word->text;
    const char *const suffix = token->kind == SLY_NUMBER ? strpbrk(text, "lL") : NULL;
    if (second)
        sly_remove(second);
    else if (suffix && suffix[1] == suffix[0])
        sly_rename(pass, token, sly_pass_format(pass, "%.*s%s", (int)(suffix - text), text, suffix + 1));
}

/* Every modifier for 64 bits becomes the l that both languages know. */
static void simplify_format(sly_pass *pass, sly_token *literal)
{
    char *const text = sly_pass_allocate(pass, literal->word->length + 1), *end = text;
    for (const char *at = literal->word->text; *at;) {
        const size_t length = *at == '%' ? 1 + strspn(at + 1, "-+ #0123456789.*") : 1;
        const size_t modifiers = *at == '%' ? strspn(at + length, "lzjt") : 0;
        const bool is_escape = *at == '%' && at[length] == '%';
        end = mempcpy(end, at, length + is_escape);
        at += length + is_escape + modifiers;
        if (modifiers > 0 && *at && strchr("diouxX", *at))
            *end++ = 'l';
    }
    sly_rename(pass, literal, text);
}

/* Only C may have `static`, a qualifier or a variable there, and it means nothing to the code. */
static void empty_first_sizes(sly_pass *pass, const sly_declaration *function)
{
    const sly_token *const name = sly_declarator_at(pass, function->first).name;
    if (!name || !sly_is(name->next, "("))
        return;
    for (sly_token *separator = name->next; sly_is_among(separator, "( ,");) {
        const sly_declarator one = sly_declarator_at(pass, separator->next);
        if (one.name && sly_is(one.name->next, "["))
            one.name->next->next = sly_closing(pass, one.name->next);
        separator = one.last;
    }
}

void sly_make_portable(sly_pass *pass, const sly_declaration *declaration, bool has_unsigned_char)
{
    empty_first_sizes(pass, declaration);
    bool has_sign = false;
    for (sly_token *token = declaration->first; token; token = token->next) {
        shorten_longs(pass, token);
        if (sly_is(token, "sley_native_printf") && token->next)
            for (sly_token *literal = token->next->next; literal && literal->kind == SLY_LITERAL;
                 literal = literal->next)
                simplify_format(pass, literal);
        if (has_unsigned_char && sly_is(token, "char") && !has_sign && !find_specifier(token->next, "signed unsigned"))
            token = sly_insert_after(pass, token, "unsigned");
        has_sign = sly_is_among(token, "signed unsigned") || (has_sign && sly_is_among(token, "const volatile"));
    }
}
