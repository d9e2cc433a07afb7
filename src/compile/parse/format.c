/* printf. Devices know few length modifiers, and go wrong if an argument has another size than they expect. So each
 * argument is converted here to what its conversion prints, and the only modifier that is left is l. */
#include "base/util.h"
#include "compile/parse/parser.h"

enum { MOST_ARGUMENTS = 32 }; /* CUDA's */

typedef struct formatter {
    sly_parser *in;
    const sly_token *where;
    const char *at; /* in the program's format */
    char *end;      /* of the device's */
    sly_list arguments;
} formatter;

static sly_expr *next_argument(formatter *out)
{
    if (!sly_accept(out->in, ","))
        sly_refuse(out->in->arena, out->where, "this format needs more arguments");
    return sly_promoted(out->in, sly_parse_assignment(out->in));
}

static void copy_span(formatter *out, const char *characters)
{
    const size_t length = strspn(out->at, characters);
    out->end = mempcpy(out->end, out->at, length);
    out->at += length;
}

static void add_argument(formatter *out, sly_expr *argument)
{
    sly_add_item(out->in->arena, &out->arguments, argument);
}

static sly_expr *converted(formatter *out, sly_expr *argument, sly_ctype_kind kind)
{
    const sly_ctype *const type = sly_basic(kind);
    if (!sly_is_arithmetic(argument->type) || sly_is_floating(argument->type) != sly_is_floating(type))
        sly_refuse(out->in->arena, argument->where, "the format prints this as %s, but it is %s",
                   sly_spell_type(out->in->arena, type), sly_spell_type(out->in->arena, argument->type));
    return sly_converted(out->in->arena, argument, type);
}

/* A width or a precision. */
static void copy_number(formatter *out)
{
    if (*out->at != '*') {
        copy_span(out, "0123456789");
        return;
    }
    out->at++;
    sly_expr *const number = converted(out, next_argument(out), SLY_C_INT);
    if (sly_is_constant(number) && number->integer < 1000) {
        out->end = stpcpy(out->end, sly_format_in(out->in->arena, "%d", (int)number->integer));
    } else {
        *out->end++ = '*';
        add_argument(out, number);
    }
}

static sly_expr *integer_argument(formatter *out, const char *modifiers, size_t length, bool is_signed)
{
    sly_ctype_kind kind = SLY_C_INT;
    if (length > 0 && *modifiers == 'h')
        kind = length == 1 ? SLY_C_SHORT : SLY_C_SCHAR;
    else if (length > 0)
        kind = SLY_C_LONG;
    if (kind == SLY_C_LONG)
        *out->end++ = 'l';
    sly_expr *const value = converted(out, next_argument(out), kind + !is_signed);
    return kind < SLY_C_INT ? converted(out, value, SLY_C_INT + !is_signed) : value;
}

static sly_expr *pointer_argument(formatter *out)
{
    sly_expr *const argument = next_argument(out);
    if (!sly_is_pointer(argument->type))
        sly_refuse(out->in->arena, argument->where, "the format prints this as a pointer, but it is %s",
                   sly_spell_type(out->in->arena, argument->type));
    return argument;
}

static void copy_conversion(formatter *out)
{
    copy_span(out, "-+ #0");
    copy_number(out);
    if (*out->at == '.') {
        *out->end++ = *out->at++;
        copy_number(out);
    }
    const char *const modifiers = out->at;
    const size_t length = strspn(modifiers, "hlzjtq");
    const char letter = modifiers[length];
    if (letter && strchr("diouxX", letter)) {
        add_argument(out, integer_argument(out, modifiers, length, letter == 'd' || letter == 'i'));
    } else if (letter && strchr("aAeEfFgG", letter)) {
        sly_expr *const real = next_argument(out); /* a float is widened as it is passed, if the device has doubles */
        add_argument(out, real->type->kind == SLY_C_FLOAT ? real : converted(out, real, SLY_C_DOUBLE));
    } else if (letter == 'c' && length == 0) {
        add_argument(out, converted(out, next_argument(out), SLY_C_INT));
    } else if ((letter == 's' || letter == 'p') && length == 0) {
        add_argument(out, pointer_argument(out));
    } else if (letter != '%') {
        sly_refuse(out->in->arena, out->where, "a device's printf has no %%%.*s: use one of C's plain conversions",
                   (int)length + 1, modifiers);
    }
    *out->end++ = letter;
    out->at += length + 1;
}

static const char *parse_format(sly_parser *in)
{
    const sly_expr *format = sly_parse_assignment(in);
    if (format->kind == SLY_EXPR_OBJECT && format->object->initializer && format->object->initializer->value &&
        (format->type->qualifiers & SLY_CONST))
        format = format->object->initializer->value;
    while (format->kind == SLY_EXPR_CONVERT || format->kind == SLY_EXPR_ADDRESS ||
           (format->kind == SLY_EXPR_SUBSCRIPT && sly_is_zero(format->operands[1])))
        format = format->operands[0];
    if (format->kind != SLY_EXPR_OBJECT || !format->object->bytes ||
        !memchr(format->object->bytes, 0, (size_t)sly_size_of(format->type)))
        sly_refuse(in->arena, format->where, "a device's printf needs a literal format: use a printf for each");
    return (const char *)format->object->bytes;
}

/* Arguments that the format doesn't use are still evaluated. */
sly_expr *sly_parse_printf(sly_parser *in, const sly_token *name)
{
    formatter out = {in, name, .at = parse_format(in)};
    char *const text = out.end = sly_allocate_in(in->arena, 3 * strlen(out.at) + 1);
    while (*out.at)
        if ((*out.end++ = *out.at++) == '%')
            copy_conversion(&out);
    if (out.arguments.count > MOST_ARGUMENTS)
        sly_refuse(in->arena, name, "a device's printf takes at most %d values: split it", MOST_ARGUMENTS);

    sly_stmts unused = {0};
    while (sly_sees(in, ","))
        sly_add_statement(in->arena, &unused, name, SLY_STMT_EVALUATE,
                          sly_cast(in, next_argument(&out), sly_basic(SLY_C_VOID)));
    sly_expr *const call = sly_builtin_call(in->arena, name, sly_builtin_of(SLY_BUILTIN_PRINT), sly_basic(SLY_C_VOID),
                                            out.arguments.count, (sly_expr **)out.arguments.items);
    call->text = text;
    return unused.first ? sly_after_statements(in, name, unused, call) : call;
}
