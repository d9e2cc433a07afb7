/* Numbers, characters and strings. */
#include "base/os/locale.h"
#include "base/util.h"
#include "compile/parse/complex.h"

#include <errno.h>
#include <stdint.h>

static sly_expr *parse_real(sly_parser *in, const sly_token *token, const char *text)
{
    const size_t size = strlen(text) + 1;
    const char last = text[size - 2];
    sly_ctype_kind kind = sly_host_has(in, SLEY_KERNEL_HAS_FLOAT_CONSTANTS_) ? SLY_C_FLOAT : SLY_C_DOUBLE;
    const bool has_suffix = strchr("fFlL", last);
    if (has_suffix)
        kind = last == 'f' || last == 'F' ? SLY_C_FLOAT : SLY_C_LONG_DOUBLE;

    char *const number = sly_with_locale_point(memcpy(sly_allocate_in(in->arena, size), text, size)), *end;
    long double value;
    if (kind == SLY_C_FLOAT)
        value = strtof(number, &end);
    else
        value = kind == SLY_C_DOUBLE ? strtod(number, &end) : strtold(number, &end);
    if (end[has_suffix] != '\0')
        sly_refuse(in->arena, token, "device code can't have the number %s: write a float or a double", text);
    return sly_real(in->arena, token, sly_basic(kind), value);
}

/* gcc's imaginary constants have an i or a j in their suffix. */
static sly_expr *parse_real_or_imaginary(sly_parser *in, const sly_token *token)
{
    const char *const text = token->spelling->text, *const unit = strpbrk(text, "iIjJ");
    if (!unit)
        return parse_real(in, token, text);
    sly_expr *const part =
        parse_real(in, token, sly_format_in(in->arena, "%.*s%s", (int)(unit - text), text, unit + 1));
    return sly_complex_of(in, token, sly_zero(in->arena, token, part->type), part);
}

/* The first type from the suffix's on that holds the value. Without a u, only other bases than 10 can be unsigned. */
static const sly_ctype *integer_type(uint64_t value, int longs, bool is_unsigned, bool is_decimal)
{
    for (sly_ctype_kind kind = SLY_C_INT + 2 * (sly_ctype_kind)longs; kind < SLY_C_ULLONG; kind++) {
        const sly_ctype *const type = sly_basic(kind);
        const bool is_allowed = type->is_signed ? !is_unsigned : is_unsigned || !is_decimal;
        if (is_allowed && value <= UINT64_MAX >> (64 - 8 * type->size + type->is_signed))
            return type;
    }
    return sly_basic(SLY_C_ULLONG);
}

sly_expr *sly_parse_number(sly_parser *in)
{
    const sly_token *const token = sly_advance(in);
    const char *const text = token->spelling->text;
    const bool is_hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const bool is_binary = text[0] == '0' && (text[1] == 'b' || text[1] == 'B');
    if (strpbrk(text, is_hexadecimal ? "pP" : ".eE"))
        return parse_real_or_imaginary(in, token);

    char *suffix;
    errno = 0;
    const uint64_t value = is_binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    const bool is_unsigned = strpbrk(suffix, "uU"), is_decimal = text[0] != '0';
    const size_t longs = strlen(suffix) - is_unsigned;
    if (errno || suffix[strspn(suffix, "uUlL")] || longs > 2 || (is_decimal && !is_unsigned && value > INT64_MAX))
        sly_refuse(in->arena, token, "device code can't have the number %s: write one of 64 bits, with a U if need be",
                   text);
    return sly_integer(in->arena, token, integer_type(value, (int)longs, is_unsigned, is_decimal), value);
}

static uint32_t read_digits(const char **at, int base, int most)
{
    static const char digits[] = "0123456789abcdef";
    uint32_t value = 0;
    for (const char *digit; most > 0 && **at && (digit = strchr(digits, **at | 0x20)) && digit - digits < base;
         most--) {
        value = value * (uint32_t)base + (uint32_t)(digit - digits);
        ++*at;
    }
    return value;
}

static uint32_t decode_utf8(const char **at)
{
    uint32_t value = (unsigned char)*(*at)++;
    if (value < 0xc0)
        return value;
    const int following = 1 + (value >= 0xe0) + (value >= 0xf0);
    value &= 0x3fU >> following;
    for (int k = 0; k < following && sly_continues_character(**at); k++)
        value = value << 6 | (*(*at)++ & 0x3f);
    return value;
}

/* The code units of a literal, as the host has them. */
typedef struct units {
    const sly_ctype *type;
    unsigned char *bytes;
    sley_index count;
} units;

static void add_unit(units *to, uint32_t unit)
{
    memcpy(to->bytes + to->count++ * to->type->size, &unit, (size_t)to->type->size);
}

static void add_character(units *to, uint32_t character)
{
    char encoded[4];
    if (to->type->size == 1) {
        for (const char *byte = encoded, *const end = sly_encode_utf8(encoded, character); byte < end; byte++)
            add_unit(to, (unsigned char)*byte);
    } else if (to->type->size == 2 && character > 0xffff) {
        add_unit(to, 0xd800 + ((character - 0x10000) >> 10));
        add_unit(to, 0xdc00 + (character & 0x3ff));
    } else {
        add_unit(to, character);
    }
}

static void add_escape(units *to, const char **at)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    const char letter = **at;
    if (letter >= '0' && letter <= '7') {
        add_unit(to, read_digits(at, 8, 3));
        return;
    }
    ++*at;
    if (letter == 'x')
        add_unit(to, read_digits(at, 16, INT32_MAX));
    else if (letter == 'u' || letter == 'U')
        add_character(to, read_digits(at, 16, letter == 'u' ? 4 : 8));
    else
        add_unit(to, (unsigned char)(strchr(letters, letter) ? meanings[strchr(letters, letter) - letters] : letter));
}

static const char *opening_quote(const sly_token *token)
{
    return strpbrk(token->spelling->text, "'\"");
}

static void add_literal(units *to, const sly_token *token)
{
    const char *const end = token->spelling->text + token->spelling->length - 1;
    for (const char *at = opening_quote(token) + 1; at < end;) {
        if (*at == '\\') {
            at++;
            add_escape(to, &at);
        } else if (to->type->size == 1) {
            add_unit(to, (unsigned char)*at++);
        } else {
            add_character(to, decode_utf8(&at));
        }
    }
}

/* NULL if it has no prefix that matters. */
static const sly_ctype *wide_type(const sly_token *token)
{
    const char *const text = token->spelling->text;
    if (text[0] == 'L')
        return sly_basic(WCHAR_MIN != 0 ? SLY_C_INT : SLY_C_UINT);
    if (text[0] == 'U')
        return sly_basic(SLY_C_UINT);
    return text[0] == 'u' && text[1] != '8' ? sly_basic(SLY_C_USHORT) : NULL;
}

static bool is_string(const sly_token *token)
{
    return token->kind == SLY_LITERAL && *opening_quote(token) == '"';
}

static const sly_ctype *plain_char(const sly_parser *in)
{
    return sly_plain_char(!sly_host_has(in, SLEY_KERNEL_HAS_UNSIGNED_CHAR_));
}

static sly_expr *string_from(sly_parser *in, const sly_token *where, units text)
{
    const sly_ctype *const type = sly_derive(in->arena, where, SLY_C_ARRAY, text.type, text.count + 1);
    sly_object *const string = sly_new_object(in->arena, where, "string", type);
    string->is_static = string->is_string = true;
    string->space = SLY_IN_CONSTANT;
    string->bytes = text.bytes;
    return sly_use_of(in->arena, where, string);
}

/* Several characters make one int, with the first at the top. */
static sly_expr *character_from(sly_parser *in, const sly_token *where, units text)
{
    uint32_t value = 0;
    if (text.type->kind != SLY_C_CHAR || text.count == 1) {
        memcpy(&value, text.bytes, (size_t)text.type->size);
        sly_expr *const unit = sly_integer(in->arena, where, text.type, value);
        return text.type->kind == SLY_C_CHAR ? sly_converted(in->arena, unit, sly_basic(SLY_C_INT)) : unit;
    }
    for (sley_index k = 0; k < text.count; k++)
        value = value << 8 | text.bytes[k];
    return sly_integer(in->arena, where, sly_basic(SLY_C_INT), value);
}

/* literal = character | string+ */
sly_expr *sly_parse_literal(sly_parser *in)
{
    const sly_token *const first = in->at.token;
    units text = {plain_char(in), NULL, 0};
    size_t length = 0;
    do {
        text.type = wide_type(in->at.token) ? wide_type(in->at.token) : text.type;
        length += sly_advance(in)->spelling->length;
    } while (is_string(first) && is_string(in->at.token));
    text.bytes = sly_allocate_in(in->arena, length * (size_t)text.type->size);
    for (const sly_token *token = first; token != in->at.token; token = token->next)
        add_literal(&text, token);
    return is_string(first) ? string_from(in, first, text) : character_from(in, first, text);
}

sly_expr *sly_string_of(sly_parser *in, const sly_token *where, const char *text)
{
    const size_t length = strlen(text);
    const units copy = {plain_char(in), memcpy(sly_allocate_in(in->arena, length + 1), text, length),
                        (sley_index)length};
    return string_from(in, where, copy);
}
