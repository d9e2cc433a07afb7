/* printf. Devices know few length modifiers, and go wrong if an argument has another size than they expect. So each
 * argument is converted here to what its conversion prints, and the only modifier that is left is ll.
 *
 * OpenCL has no %s for a pointer. There a string that may be one of a few literals is compared with each, to print the
 * line whole; any other is printed a character at a time, between the rest. So is a string whose precision varies, on
 * every device: CUDA's printf loses its place among the arguments at a %.*s. */
#include "base/util.h"
#include "compile/parse/parser.h"
#include "compile/tree/image.h"

enum {
    MOST_ARGUMENTS = 32, /* CUDA's */
    MOST_VERSIONS = 32,  /* of a format, with literals in it */
    MOST_WIDTH = 1000
};

/* A conversion, or the text between two. */
typedef struct piece {
    const char *text;
    sly_expr *width, *precision, *value; /* arguments; the first two stand for stars */
    /* Of a string. */
    bool is_string, is_left_aligned;
    int fixed_width, fixed_precision;
    sly_list literals;   /* that it is likely to be */
    const char *matched; /* the text to print in the version that is being made */
} piece;

typedef struct formatter {
    sly_parser *in;
    const sly_token *where;
    const char *at; /* in the program's format */
    bool needs_comma;
    sly_list pieces;
    sly_list arguments; /* the addresses of the pieces' */
} formatter;

static sly_expr *next_argument(formatter *out)
{
    if (out->needs_comma && !sly_accept(out->in, ","))
        sly_refuse(out->in->arena, out->where, "this format needs more arguments");
    out->needs_comma = true;
    return sly_promoted(out->in, sly_parse_assignment(out->in));
}

static void add_text(const formatter *out, piece *to, const char *text, size_t length)
{
    to->text = sly_format_in(out->in->arena, "%s%.*s", to->text, (int)length, text);
}

static void copy_text(formatter *out, piece *to, size_t length)
{
    add_text(out, to, out->at, length);
    out->at += length;
}

static void set_argument(formatter *out, sly_expr **slot, sly_expr *argument)
{
    *slot = argument;
    sly_add_item(out->in->arena, &out->arguments, (void *)slot);
}

static sly_expr *converted(const formatter *out, sly_expr *argument, sly_ctype_kind kind)
{
    const sly_ctype *const type = sly_basic(kind);
    if (!sly_is_arithmetic(argument->type) || sly_is_floating(argument->type) != sly_is_floating(type))
        sly_refuse(out->in->arena, argument->where, "the format prints this as %s, but it is %s",
                   sly_spell_type(out->in->arena, type), sly_spell_type(out->in->arena, argument->type));
    return sly_converted(out->in->arena, argument, type);
}

/* A width or a precision. Returns it, unless it varies. */
static int copy_number(formatter *out, piece *to, sly_expr **star)
{
    if (*out->at != '*') {
        const size_t length = strspn(out->at, "0123456789");
        const sley_index number = length > 0 ? strtoll(out->at, NULL, 10) : 0;
        copy_text(out, to, length);
        return (int)sly_min(number, INT32_MAX);
    }
    sly_expr *const number = converted(out, next_argument(out), SLY_C_INT);
    if (!sly_is_constant(number) || number->integer > MOST_WIDTH) {
        copy_text(out, to, 1);
        set_argument(out, star, number);
        return 0;
    }
    out->at++;
    to->text = sly_format_in(out->in->arena, "%s%d", to->text, (int)number->integer);
    return (int)number->integer;
}

static sly_expr *integer_argument(formatter *out, piece *to, size_t modifiers, bool is_signed)
{
    sly_ctype_kind kind = SLY_C_INT;
    if (modifiers > 0 && *out->at == 'h')
        kind = modifiers == 1 ? SLY_C_SHORT : SLY_C_SCHAR;
    else if (modifiers > 0)
        kind = modifiers == 1 && *out->at == 'l' ? SLY_C_LONG : SLY_C_INT64;
    if (sly_basic(kind)->size == 8)
        add_text(out, to, "ll", 2);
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

static bool holds_text(const sly_object *object)
{
    return object->bytes && sly_innermost(object->type)->size == 1 &&
           memchr(object->bytes, 0, (size_t)sly_size_of(object->type));
}

/* The text that the pointer surely points to, or NULL. */
static const char *known_text(const sly_expr *pointer)
{
    if (pointer->kind == SLY_EXPR_OBJECT && pointer->object->initializer && pointer->object->initializer->value &&
        (pointer->type->qualifiers & SLY_CONST))
        pointer = pointer->object->initializer->value;
    while (pointer->kind == SLY_EXPR_CONVERT)
        pointer = pointer->operands[0];
    if (pointer->kind != SLY_EXPR_ADDRESS)
        return NULL;
    const sly_expr *place = pointer->operands[0];
    while (place->kind == SLY_EXPR_SUBSCRIPT && sly_is_zero(place->operands[1]))
        place = place->operands[0];
    return place->kind == SLY_EXPR_OBJECT && holds_text(place->object) ? (const char *)place->object->bytes : NULL;
}

/* As the conversion prints it, and as a format. */
static const char *formatted(const formatter *out, const piece *string, const char *text)
{
    const int width = string->is_left_aligned ? -string->fixed_width : string->fixed_width;
    const char *const padded = sly_format_in(out->in->arena, "%*.*s", width, string->fixed_precision, text);
    char *const escaped = sly_allocate_in(out->in->arena, 2 * strlen(padded) + 1), *end = escaped;
    for (const char *at = padded; *at; at++)
        if ((*end++ = *at) == '%')
            *end++ = '%';
    return escaped;
}

static void note_literals(void *context, sly_expr *expr)
{
    const formatter *const out = context;
    piece *const string = out->pieces.items[out->pieces.count - 1];
    if (expr->kind != SLY_EXPR_OBJECT)
        return;
    const sly_list *const relocations = &expr->object->relocations;
    if (expr->object->is_string && holds_text(expr->object))
        sly_add_item(out->in->arena, &string->literals, expr->object->bytes);
    for (int k = 0; k < relocations->count && string->literals.count <= MOST_VERSIONS; k++) {
        const sly_object *const target = ((const sly_relocation *)relocations->items[k])->target;
        if (holds_text(target))
            sly_add_item(out->in->arena, &string->literals, target->bytes);
    }
}

static void take_string(formatter *out, piece *to)
{
    sly_expr *const string = pointer_argument(out);
    const bool is_fixed = !to->width && !to->precision && to->fixed_width <= MOST_WIDTH;
    if (is_fixed && known_text(string)) {
        to->text = formatted(out, to, known_text(string));
        return;
    }
    if (is_fixed)
        sly_visit_expression(&(sly_visitor){note_literals, NULL, out}, string);
    to->is_string = true;
    set_argument(out, &to->value, string);
}

static void parse_conversion(formatter *out, piece *to)
{
    copy_text(out, to, 1 + strspn(out->at + 1, "-+ #0"));
    to->is_left_aligned = strchr(to->text, '-');
    to->fixed_width = copy_number(out, to, &to->width);
    if (*out->at == '.') {
        copy_text(out, to, 1);
        to->fixed_precision = copy_number(out, to, &to->precision);
    }
    const size_t modifiers = strspn(out->at, "hlzjtq");
    const char letter = out->at[modifiers];
    if (letter && strchr("diouxX", letter)) {
        set_argument(out, &to->value, integer_argument(out, to, modifiers, letter == 'd' || letter == 'i'));
    } else if (letter && strchr("aAeEfFgG", letter)) {
        sly_expr *const real = next_argument(out); /* a float is widened as it is passed, if the device has doubles */
        set_argument(out, &to->value, real->type->kind == SLY_C_FLOAT ? real : converted(out, real, SLY_C_DOUBLE));
    } else if (letter == 'c' && modifiers == 0) {
        set_argument(out, &to->value, converted(out, next_argument(out), SLY_C_INT));
    } else if (letter == 'p' && modifiers == 0) {
        set_argument(out, &to->value, pointer_argument(out));
    } else if (letter != '%' && (letter != 's' || modifiers > 0)) {
        sly_refuse(out->in->arena, out->where, "a device's printf has no %%%.*s: use one of C's plain conversions",
                   (int)modifiers + 1, out->at);
    }
    out->at += modifiers;
    copy_text(out, to, 1);
    if (letter == 's')
        take_string(out, to);
}

/* One printf of the pieces from `first` up to `end`. */
static sly_expr *call_for(const formatter *out, int first, int end)
{
    sly_arena *const arena = out->in->arena;
    sly_list arguments = {0};
    size_t length = 0;
    for (int k = first; k < end; k++) {
        const piece *const next = out->pieces.items[k];
        length += strlen(next->matched ? next->matched : next->text);
    }
    char *const text = sly_allocate_in(arena, length + 1), *at = text;
    for (int k = first; k < end; k++) {
        const piece *const next = out->pieces.items[k];
        sly_expr *const own[] = {next->width, next->precision, next->matched ? NULL : next->value};
        at = stpcpy(at, next->matched ? next->matched : next->text);
        for (int n = 0; n < SLY_LENGTH(own); n++)
            if (own[n])
                sly_add_item(arena, &arguments, own[n]);
    }
    if (length == 0)
        return sly_after_statements(out->in, out->where, (sly_stmts){0}, NULL);
    sly_expr *const call = sly_builtin_call(arena, out->where, sly_builtin_of(SLY_BUILTIN_PRINT), sly_basic(SLY_C_VOID),
                                            arguments.count, (sly_expr **)arguments.items);
    call->text = text;
    return call;
}

static sly_expr *integer(const formatter *out, int value)
{
    return sly_integer(out->in->arena, out->where, sly_basic(SLY_C_INT), (uint64_t)value);
}

static sly_expr *in_pieces(const formatter *out)
{
    sly_arena *const arena = out->in->arena;
    sly_stmts list = {0};
    int first = 0;
    for (int k = 0; k < out->pieces.count; k++) {
        const piece *const next = out->pieces.items[k];
        if (!next->is_string)
            continue;
        sly_expr *arguments[] = {next->value, next->width ? next->width : integer(out, next->fixed_width),
                                 next->precision ? next->precision : integer(out, next->fixed_precision),
                                 integer(out, next->is_left_aligned)};
        sly_add_statement(arena, &list, out->where, SLY_STMT_EVALUATE, call_for(out, first, k));
        sly_add_statement(arena, &list, out->where, SLY_STMT_EVALUATE,
                          sly_call_prelude(out->in, out->where, "sley_print_string", arguments, 4));
        first = k + 1;
    }
    return sly_after_statements(out->in, out->where, list, call_for(out, first, out->pieces.count));
}

/* Tests for each way to match the strings from piece k on, given that those before match if `so_far` holds. */
static sly_expr *with_versions(const formatter *out, int k, sly_expr *so_far, sly_expr *otherwise)
{
    sly_parser *const in = out->in;
    while (k < out->pieces.count && !((const piece *)out->pieces.items[k])->is_string)
        k++;
    if (k == out->pieces.count)
        return sly_choice(in->arena, out->where, so_far, call_for(out, 0, k), otherwise);
    piece *const string = out->pieces.items[k];
    for (int n = 0; n < string->literals.count; n++) {
        sly_expr *arguments[] = {string->value, sly_string_of(in, out->where, string->literals.items[n])};
        sly_expr *const matches = sly_call_prelude(in, out->where, "sley_is_same_string", arguments, 2);
        string->matched = formatted(out, string, string->literals.items[n]);
        otherwise = with_versions(out, k + 1, sly_apply_binary(in, out->where, SLY_OP_AND, so_far, matches), otherwise);
    }
    string->matched = NULL;
    return otherwise;
}

/* The arguments go to variables first, in the host's order, as either way may use them. */
static sly_expr *print_strings(const formatter *out, sly_stmts *before, sley_index versions)
{
    sly_parser *const in = out->in;
    const bool is_reversed = sly_takes_last_argument_first(in->module);
    for (int k = 0; k < out->arguments.count; k++) {
        sly_expr **const slot = out->arguments.items[is_reversed ? out->arguments.count - 1 - k : k];
        const sly_ctype *const type = sly_unqualified(in->arena, (*slot)->type);
        *slot = sly_use_of(in->arena, out->where, sly_add_variable(in, before, out->where, "printed", type, *slot));
    }
    sly_expr *indirect = in_pieces(out);
    for (int k = 0; k < out->pieces.count; k++) {
        const piece *const next = out->pieces.items[k];
        if (next->is_string && next->precision)
            return indirect;
    }
    if (versions <= MOST_VERSIONS)
        indirect = with_versions(out, 0, integer(out, 1), indirect);
    sly_expr *const is_able = sly_builtin_call(in->arena, out->where, sly_builtin_of(SLY_BUILTIN_PRINTS_STRINGS),
                                               sly_basic(SLY_C_INT), 0, NULL);
    return sly_choice(in->arena, out->where, is_able, call_for(out, 0, out->pieces.count), indirect);
}

static const char *parse_format(sly_parser *in)
{
    const sly_expr *const format = sly_value_of(in, sly_parse_assignment(in));
    const char *const text = known_text(format);
    if (!text)
        sly_refuse(in->arena, format->where, "a device's printf needs a literal format: use a printf for each");
    return text;
}

/* Arguments that the format doesn't use are still evaluated. */
sly_expr *sly_parse_printf(sly_parser *in, const sly_token *name)
{
    formatter out = {in, name, sly_is(name, "puts") ? "%s\n" : "%c",
                     .needs_comma = !sly_is_among(name, "puts putchar")};
    sley_index versions = 1;
    bool has_strings = false;
    if (out.needs_comma)
        out.at = parse_format(in);
    while (*out.at) {
        piece *const next = SLY_NEW(in->arena, piece);
        *next = (piece){.text = "", .fixed_precision = -1};
        sly_add_item(in->arena, &out.pieces, next);
        if (*out.at == '%')
            parse_conversion(&out, next);
        else
            copy_text(&out, next, strcspn(out.at, "%"));
        has_strings |= next->is_string;
        if (next->is_string)
            versions = next->literals.count > 0 ? sly_min(versions * next->literals.count, INT32_MAX) : INT32_MAX;
    }
    if (out.arguments.count > MOST_ARGUMENTS)
        sly_refuse(in->arena, name, "a device's printf takes at most %d values: split it", MOST_ARGUMENTS);
    sly_stmts before = {0};
    while (sly_sees(in, ","))
        sly_add_statement(in->arena, &before, name, SLY_STMT_EVALUATE,
                          sly_cast(in, next_argument(&out), sly_basic(SLY_C_VOID)));
    sly_expr *const call = has_strings ? print_strings(&out, &before, versions) : call_for(&out, 0, out.pieces.count);
    return before.first ? sly_after_statements(in, name, before, call) : call;
}
