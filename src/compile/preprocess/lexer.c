/* C's preprocessing tokens. Characters are classified here rather than by <ctype.h>, which follows the locale. */
#include "compile/preprocess/token.h"

#include "base/util.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80);
}

/* The length of the universal character name, such as \u00e9, that starts here; else 0. */
static size_t universal_length(const char *at)
{
    if (at[0] != '\\' || (at[1] != 'u' && at[1] != 'U'))
        return 0;
    const size_t digits = at[1] == 'u' ? 4 : 8;
    for (size_t k = 0; k < digits; k++)
        if (!at[2 + k] || !strchr("0123456789abcdefABCDEF", at[2 + k]))
            return 0;
    return 2 + digits;
}

static bool is_one_of(char c, const char *characters)
{
    return c && strchr(characters, c);
}

/* Joins continued lines, and makes every line end a newline. A join's mark waits for the next white space. */
static const char *joined_lines(sly_arena *arena, const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *const joined = sly_allocate_in(arena, strlen(text) + 1);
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
                *end++ = SLY_SPLICE;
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
    static const char symbols[][4] = {
        "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "##", "<:", ":>", "<%", "%>"};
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
    } else if (is_name_character(*at) || universal_length(at)) {
        *kind = SLY_NAME;
        for (end = at; is_name_character(*end) || universal_length(end);)
            end += *end == '\\' ? universal_length(end) : 1;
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
    return at + (is_one_of(*at, " \t\n\f\v") || *at == SLY_SPLICE);
}

/* A name is spelled in UTF-8 however it was written, and a digraph as the bracket that it stands for. */
static sly_spelling *spelling_between(sly_arena *arena, sly_token_kind kind, const char *start, const char *end)
{
    static const char digraphs[][4] = {"<:[", ":>]", "<%{", "%>}"};
    const size_t size = (size_t)(end - start);
    for (int k = 0; kind == SLY_SYMBOL && size == 2 && k < SLY_LENGTH(digraphs); k++)
        if (memcmp(start, digraphs[k], 2) == 0)
            return sly_intern(arena, digraphs[k] + 2, 1);
    if (!memchr(start, SLY_SPLICE, size) && !(kind == SLY_NAME && memchr(start, '\\', size)))
        return sly_intern(arena, start, size);

    char *const text = sly_allocate_in(arena, size), *to = text;
    while (start < end) {
        const size_t length = kind == SLY_NAME ? universal_length(start) : 0;
        if (length > 0) {
            char digits[9] = {0};
            memcpy(digits, start + 2, length - 2);
            to = sly_encode_utf8(to, (uint32_t)sly_max(strtoll(digits, NULL, 16), 0x80));
            start += length;
        } else if (*start++ != SLY_SPLICE) {
            *to++ = start[-1];
        }
    }
    return sly_intern(arena, text, (size_t)(to - text));
}

sly_token *sly_lex(sly_arena *arena, const char *text, const char *file)
{
    sly_tokens tokens = {0};
    sly_token next = {.file = file, .line_start = joined_lines(arena, text), .line = 1, .starts_line = true};
    for (const char *at = next.line_start; *at;) {
        const char *end = end_of_space(at);
        if (end != at) {
            next.starts_line |= *at == '\n';
            next.follows_space = true;
        } else {
            sly_token_kind kind;
            end = end_of_token(at, &kind);
            next.kind = (uint8_t)kind;
            next.column = (int)(at - next.line_start) + 1;
            next.spelling = spelling_between(arena, kind, at, end);
            sly_append_copy(arena, &tokens, &next);
            next.starts_line = next.follows_space = false;
        }
        for (; at < end; at++) {
            if (sly_ends_line(*at)) {
                next.line++;
                next.line_start = at + 1;
            }
        }
    }
    return tokens.first;
}
