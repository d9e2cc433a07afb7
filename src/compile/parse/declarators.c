/* Declarators, and the names of types. */
#include "compile/parse/parser.h"

static const sly_ctype *parse_suffixes(sly_parser *in, const sly_ctype *type, bool is_parameter);
static sly_declarator parse_declarator(sly_parser *in, const sly_specifiers *specifiers, bool is_parameter);

const sly_ctype *sly_adjusted_parameter(sly_parser *in, const sly_token *where, const sly_ctype *type)
{
    if (type->kind == SLY_C_ARRAY)
        return sly_derive(in->arena, where, SLY_C_POINTER, type->base, 0);
    return type->kind == SLY_C_FUNCTION ? sly_derive(in->arena, where, SLY_C_POINTER, type, 0) : type;
}

/* A later parameter's type may mention an earlier one. */
static sly_declarator parse_parameter(sly_parser *in)
{
    const sly_token *const first = in->at.token;
    const sly_specifiers specifiers = sly_parse_specifiers(in);
    sly_declarator parameter = parse_declarator(in, &specifiers, true);
    parameter.type = sly_adjusted_parameter(in, first, parameter.type);
    if (parameter.name) {
        parameter.object = sly_new_object(in->arena, parameter.name, parameter.name->spelling->text, parameter.type);
        sly_declare(in, parameter.name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT)->object = parameter.object;
    }
    return parameter;
}

/* parameters = "void" | (parameter ("," parameter)* ("," "...")?)? | identifier ("," identifier)* */
static const sly_parameters *parse_parameters(sly_parser *in)
{
    sly_parameters *const parameters = SLY_NEW(in->arena, sly_parameters);
    const sly_token *const first = in->at.token;
    const bool is_old_style =
        sly_is_identifier(first) && sly_is_among(first->next, ", )") && !sly_is_typedef_name(in, first);
    if (sly_is(first->next, ")"))
        sly_accept(in, "void");
    sly_stmts *const outer_scales = in->at.scales;
    in->at.scales = &parameters->scales;
    sly_open_scope(in);
    while (!sly_accept(in, ")")) {
        if (parameters->list.count > 0)
            sly_expect(in, ",");
        if (sly_accept(in, "...")) {
            parameters->is_variadic = true;
            continue;
        }
        sly_declarator *const parameter = SLY_NEW(in->arena, sly_declarator);
        *parameter = is_old_style ? (sly_declarator){.name = sly_expect_identifier(in)} : parse_parameter(in);
        sly_add_item(in->arena, &parameters->list, parameter);
    }
    sly_close_scope(in);
    in->at.scales = outer_scales;
    return parameters;
}

void sly_refuse_variable_length(sly_parser *in, const sly_token *where)
{
    sly_refuse(in->arena, where,
               "this makes a variable-length array, which device code can only point to: give it a constant size that "
               "is large enough");
}

static sly_expr *parse_length(sly_parser *in)
{
    const sly_token *const first = in->at.token;
    sly_expr *const length = sly_value_of(in, sly_parse_assignment(in));
    if (!sly_is_integer(length->type) || (sly_is_constant(length) && (sley_index)length->integer < 0))
        sly_refuse(in->arena, first, "an array's size must be an integer, and not negative");
    return sly_converted(in->arena, length, sly_basic(SLY_C_INT64));
}

static const sly_ctype *array_of(sly_parser *in, const sly_token *where, const sly_ctype *element, sly_expr *length)
{
    sly_complete(in, where, element);
    if (sly_is_constant(length) && !element->scale)
        return sly_derive(in->arena, where, SLY_C_ARRAY, element, (sley_index)length->integer);
    if (!in->at.scales)
        sly_refuse_variable_length(in, where);
    if (element->scale)
        length = sly_binary(in->arena, where, SLY_OP_MULTIPLY, length, sly_use_of(in->arena, where, element->scale));
    sly_ctype *const array = sly_derive(in->arena, where, SLY_C_ARRAY, element, 1);
    array->scale =
        sly_add_variable(in, in->at.scales, where, "length", sly_qualified(in->arena, length->type, SLY_CONST), length);
    array->scale->is_hoisted = true;
    return array;
}

/* A parameter's first size means nothing, but for its side effects. */
static void skip_first_size(sly_parser *in, const sly_token *end)
{
    bool has_effects = false;
    while (sly_parse_qualifiers(in) || sly_accept(in, "static"))
        continue;
    for (const sly_token *token = in->at.token; token != end; token = token->next)
        has_effects |= sly_is_among(token, "++ -- = += -= *= /= %= <<= >>= &= ^= |=");
    if (has_effects && in->at.scales)
        sly_add_statement(in->arena, in->at.scales, end, SLY_STMT_EVALUATE,
                          sly_cast(in, parse_length(in), sly_basic(SLY_C_VOID)));
    in->at.token = end;
}

/* suffixes = ("[" size? "]" | "(" parameters ")")*
 */
static const sly_ctype *parse_suffixes(sly_parser *in, const sly_ctype *type, bool is_parameter)
{
    const sly_token *const opening = in->at.token;
    if (sly_accept(in, "(")) {
        const sly_parameters *const parameters = parse_parameters(in);
        sly_ctype *const function = sly_derive(in->arena, opening, SLY_C_FUNCTION, type, 0);
        function->parameters = parameters;
        return function;
    }
    if (!sly_sees(in, "[") || sly_is(opening->next, "["))
        return type;
    sly_advance(in);
    if (is_parameter)
        skip_first_size(in, opening->partner);
    sly_expr *const length = sly_sees(in, "]") ? sly_long(in->arena, opening, -1) : parse_length(in);
    sly_expect(in, "]");
    sly_nest(in->arena, opening, SLY_TYPES);
    type = parse_suffixes(in, type, false);
    sly_unnest(in->arena, SLY_TYPES);
    return array_of(in, opening, type, length);
}

const sly_ctype *sly_parse_listed_sizes(sly_parser *in, const sly_ctype *element)
{
    const sly_token *const comma = in->at.token;
    if (!sly_accept(in, ","))
        return element;
    sly_expr *const length = parse_length(in);
    sly_nest(in->arena, comma, SLY_TYPES);
    element = sly_parse_listed_sizes(in, element);
    sly_unnest(in->arena, SLY_TYPES);
    return array_of(in, comma, element, length);
}

static bool starts_grouping(sly_parser *in)
{
    const sly_token *const inside = sly_skip_attributes(in->at.token->next);
    if (!sly_sees(in, "("))
        return false;
    return sly_is_among(inside, "* ( [") || (sly_is_identifier(inside) && !sly_is_typedef_name(in, inside));
}

/* declarator = ("*" qualifiers)* ("(" declarator ")" | identifier?) suffixes
 * What follows a bracket applies before what is inside it. */
static void parse_derivation(sly_parser *in, sly_declarator *found, bool is_parameter)
{
    sly_parse_attributes(in, &found->attributes);
    for (const sly_token *star = in->at.token; sly_accept(in, "*"); star = in->at.token) {
        sly_ctype *const pointer = sly_derive(in->arena, star, SLY_C_POINTER, found->type, 0);
        pointer->qualifiers = sly_parse_qualifiers(in);
        sly_parse_attributes(in, &found->attributes);
        pointer->qualifiers |= sly_parse_qualifiers(in);
        found->type = pointer;
    }
    if (!starts_grouping(in)) {
        found->name = sly_is_identifier(in->at.token) ? sly_advance(in) : NULL;
        found->type = parse_suffixes(in, found->type, is_parameter);
        return;
    }
    const sly_token *const opening = in->at.token;
    in->at.token = sly_after(opening);
    found->type = parse_suffixes(in, found->type, false);
    const sly_token *const end = in->at.token;
    in->at.token = opening->next;
    parse_derivation(in, found, is_parameter);
    sly_expect(in, ")");
    in->at.token = end;
}

static sly_declarator parse_declarator(sly_parser *in, const sly_specifiers *specifiers, bool is_parameter)
{
    sly_declarator found = {.type = specifiers->type, .attributes = specifiers->attributes};
    if (!specifiers->type)
        sly_refuse(in->arena, in->at.token, "__auto_type needs a variable and its value");
    parse_derivation(in, &found, is_parameter);
    sly_parse_attributes(in, &found.attributes);
    return found;
}

sly_declarator sly_parse_declarator(sly_parser *in, const sly_specifiers *specifiers)
{
    return parse_declarator(in, specifiers, false);
}

/* type-name = specifiers declarator, with no identifier */
const sly_ctype *sly_parse_type_name(sly_parser *in)
{
    const sly_specifiers specifiers = sly_parse_specifiers(in);
    const sly_declarator declarator = sly_parse_declarator(in, &specifiers);
    if (declarator.name) {
        in->at.token = declarator.name;
        sly_refuse_unexpected(in, "the end of a type");
    }
    return declarator.type;
}
