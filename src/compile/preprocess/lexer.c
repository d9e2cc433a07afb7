/* C's preprocessing tokens. Characters are classified here rather than by <ctype.h>, which follows the locale. */
#include "compile/pass.h"

#include "base/util.h"

/* Stands where a backslash joined two lines: it counts a line, and is no part of any token. */
static const char splice = '\1';

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80);
}

static bool is_one_of(char c, const char *characters)
{
    return c && strchr(characters, c);
}

/* Joins continued lines, and makes every line end a newline. A join's mark waits for the next white space. */
static const char *joined_lines(sly_pass *pass, const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *const joined = sly_pass_allocate(pass, strlen(text) + 1);
    char *end = joined;
    int waiting = 0;
    if (sly_starts_with(text, byte_order_mark))
        text += strlen(byte_order_mark);
    for (; *text; text++) {
        const char *const after = *text == '\\' ? text + 1 + strspn(text + 1, " \t") : text;
        const bool ends_line = *after == '\n' || *after == '\r';
        if (ends_line && after != text) {
            waiting++;
        } else {
            for (; waiting > 0 && (ends_line || *text == ' '); waiting--)
                *end++ = splice;
            *end++ = (char)(ends_line ? '\n' : *text);
        }
        if (ends_line)
            text = after + (after[0] == '\r' && after[1] == '\n');
    }
    return joined;
}

static const char *end_of_number(const char *at)
{
    while (is_name_character(*at) || *at == '.' || (is_one_of(*at, "+-") && is_one_of(at[-1], "eEpP")))
        at++;
    return at;
}

/* A quote that is not closed, as an apostrophe in a skipped line may not be, takes the rest of its line, as in gcc. */
static const char *end_of_literal(const char *start, sly_token_kind *kind)
{
    const char *at = start + 1;
    while (*at && *at != '\n' && *at != *start)
        at += *at == '\\' && at[1] ? 2 : 1;
    *kind = *at == *start ? SLY_LITERAL : SLY_SYMBOL;
    return at + (*at == *start);
}

static const char *end_of_symbol(const char *at)
{
    static const char symbols[][4] = {"...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
                                      "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    for (size_t k = 0; k < sizeof symbols / sizeof *symbols; k++)
        if (*at == symbols[k][0] && sly_starts_with(at, symbols[k]))
            return at + strlen(symbols[k]);
    return at + 1;
}

static const char *end_of_token(const char *at, sly_token_kind *kind)
{
    const size_t prefix = strncmp(at, "u8", 2) == 0 ? 2 : is_one_of(*at, "LuU");
    const char *end;
    if (is_one_of(at[prefix], "'\"")) {
        end = end_of_literal(at + prefix, kind);
    } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        *kind = SLY_NUMBER;
        end = end_of_number(at);
    } else if (is_name_character(*at)) {
        *kind = SLY_NAME;
        for (end = at; is_name_character(*end);)
            end++;
    } else {
        *kind = SLY_SYMBOL;
        end = end_of_symbol(at);
    }
    return end;
}

/* The end of the comment or the one blank that starts here; `at` itself if there is none. */
static const char *end_of_space(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *const end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    return at + (is_one_of(*at, " \t\n\f\v") || *at == splice);
}

static sly_word *word_between(sly_pass *pass, const char *start, const char *end)
{
    if (!memchr(start, splice, (size_t)(end - start)))
        return sly_word_of(pass, start, (size_t)(end - start));
    char *const text = sly_pass_allocate(pass, (size_t)(end - start));
    size_t length = 0;
    for (; start < end; start++)
        if (*start != splice)
            text[length++] = *start;
    return sly_word_of(pass, text, length);
}

sly_token *sly_lex(sly_pass *pass, const char *text, const char *file)
{
    sly_tokens tokens = {0};
    sly_token next = {.file = file, .line = 1, .starts_line = true};
    for (const char *at = joined_lines(pass, text); *at;) {
        const char *end = end_of_space(at);
        if (end != at) {
            next.starts_line |= *at == '\n';
            next.follows_space = true;
        } else {
            end = end_of_token(at, &next.kind);
            next.word = word_between(pass, at, end);
            sly_append_copy(pass, &tokens, &next);
            next.starts_line = next.follows_space = false;
        }
        for (; at < end; at++)
            next.line += *at == '\n' || *at == splice;
    }
    return tokens.first;
}
