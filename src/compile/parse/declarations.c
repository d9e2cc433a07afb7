/* Declarations of variables, tables, typedefs and functions. */
#include "compile/parse/parser.h"
#include "compile/tree/image.h"

/* A smaller const array is as well in registers. */
enum { FEWEST_TABLE_BYTES = 16 };

static sly_declarator parse_named_declarator(sly_parser *in, const sly_specifiers *specifiers)
{
    const sly_declarator declarator = sly_parse_declarator(in, specifiers);
    if (!declarator.name)
        sly_refuse_unexpected(in, "a name");
    if (sly_sees(in, "__asm__"))
        sly_refuse(in->arena, in->at.token, "asm can't be used in device code");
    return declarator;
}

static void declare_typedef(sly_parser *in, sly_declarator declarator)
{
    sly_ctype *const type = SLY_NEW(in->arena, sly_ctype);
    *type = *declarator.type;
    if (declarator.attributes.alignment) {
        if (declarator.attributes.alignment < sly_alignment_of(sly_complete(in, declarator.name, type)))
            sly_refuse(in->arena, declarator.name, "a typedef can't lower an alignment in device code: use memcpy");
        type->alignment = declarator.attributes.alignment;
    }
    if (type->tag && !type->tag->name)
        type->tag->name = declarator.name->spelling->text;
    sly_declare(in, declarator.name, SLY_ORDINARY_NAMES, SLY_SYMBOL_TYPE)->type = type;
}

void sly_make_static(sly_parser *in, sly_object *object)
{
    object->is_static = true;
    object->space = SLY_IN_CONSTANT;
    sly_make_image(in->arena, object);
}

/* The name is in scope in its own initialiser. */
static sly_object *parse_object(sly_parser *in, sly_declarator declarator, bool is_static)
{
    const sly_token *const name = declarator.name;
    sly_object *const object = sly_new_object(in->arena, name, name->spelling->text, declarator.type);
    object->alignment = declarator.attributes.alignment;
    object->is_static = is_static;
    if (object->type->scale)
        sly_refuse_variable_length(in, name);
    sly_declare(in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT)->object = object;
    if (sly_accept(in, "="))
        object->initializer = sly_parse_initializer(in, &object->type);
    sly_complete(in, name, object->type);
    if (is_static)
        sly_make_static(in, object);
    return object;
}

static bool is_read_only(const sly_ctype *type)
{
    return (type->qualifiers & (SLY_CONST | SLY_VOLATILE)) == SLY_CONST;
}

static void note_owner(const sly_parser *in, sly_object *object)
{
    object->belongs_to_tile = in->window && in->at.function == in->module->body && !in->at.phase;
}

static void parse_variable(sly_parser *in, sly_stmts *list, sly_declarator declarator)
{
    sly_object *const object = parse_object(in, declarator, false);
    const bool is_table = object->type->kind == SLY_C_ARRAY && is_read_only(object->type) && object->initializer &&
                          object->type->size > FEWEST_TABLE_BYTES && !sly_holds_pointer(object->type) &&
                          sly_is_constant_initializer(object->initializer, false);
    if (is_table) {
        sly_make_static(in, object);
    } else {
        note_owner(in, object);
        sly_add_statement(in->arena, list, declarator.name, SLY_STMT_DECLARE, NULL)->object = object;
    }
}

/* inferred = identifier "=" assignment */
static void parse_inferred(sly_parser *in, sly_stmts *list, int qualifiers)
{
    const sly_token *const name = sly_expect_identifier(in);
    sly_expect(in, "=");
    sly_expr *const value = sly_value_of(in, sly_parse_assignment(in));
    const sly_ctype *const type = sly_qualified(in->arena, sly_unqualified(in->arena, value->type), qualifiers);
    sly_object *const object = sly_add_variable(in, list, name, name->spelling->text, type, value);
    sly_declare(in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT)->object = object;
}

static void parse_local(sly_parser *in, sly_stmts *list, const sly_specifiers *specifiers)
{
    const sly_declarator declarator = parse_named_declarator(in, specifiers);
    if (specifiers->is_typedef) {
        declare_typedef(in, declarator);
    } else if (specifiers->is_extern || declarator.type->kind == SLY_C_FUNCTION) {
        if (sly_sees(in, "{"))
            sly_refuse(in->arena, declarator.name, "a function can't be nested in device code: move it out");
        sly_declare(in, declarator.name, SLY_ORDINARY_NAMES, SLY_SYMBOL_EXTERNAL);
    } else if (!specifiers->is_static) {
        parse_variable(in, list, declarator);
    } else {
        parse_object(in, declarator, true)->is_mutable = !(declarator.type->qualifiers & SLY_CONST);
    }
}

/* declaration = specifiers (declarator ("=" initializer)? ("," declarator ("=" initializer)?)*)? ";" */
void sly_parse_local_declaration(sly_parser *in, sly_stmts *list)
{
    const sly_specifiers specifiers = sly_parse_specifiers(in);
    sly_stmts *const outer_scales = in->at.scales;
    if (sly_accept(in, ";"))
        return;
    in->at.scales = list;
    do {
        if (specifiers.type)
            parse_local(in, list, &specifiers);
        else
            parse_inferred(in, list, specifiers.qualifiers);
    } while (sly_accept(in, ","));
    in->at.scales = outer_scales;
    sly_expect(in, ";");
}

sly_object *sly_add_variable(sly_parser *in, sly_stmts *list, const sly_token *where, const char *name,
                             const sly_ctype *type, sly_expr *value)
{
    sly_object *const object = sly_new_object(in->arena, where, name, sly_complete(in, where, type));
    if (value)
        object->initializer = sly_initializer_of(in, type, value);
    note_owner(in, object);
    sly_add_statement(in->arena, list, where, SLY_STMT_DECLARE, NULL)->object = object;
    return object;
}

sly_function *sly_new_function(sly_parser *in, const sly_token *where, const char *name, const sly_ctype *result)
{
    if (sly_is_handle(result))
        sly_refuse_everywhere(in->arena, where,
                              "a function can't return a view or a reference, which on the CPU ends with the call: "
                              "return an index");
    if (result->kind == SLY_C_ARRAY)
        sly_refuse(in->arena, where, "a function can't return an array");
    sly_function *const function = SLY_NEW(in->arena, sly_function);
    function->name = name;
    function->where = where;
    function->result =
        result->kind == SLY_C_VOID ? result : sly_complete(in, where, sly_unqualified(in->arena, result));
    return function;
}

sly_object *sly_add_parameter(sly_parser *in, sly_function *function, const sly_token *where, const char *name,
                              const sly_ctype *type)
{
    sly_object *const parameter = sly_new_object(in->arena, where, name, sly_complete(in, where, type));
    sly_add_item(in->arena, &function->parameters, parameter);
    return parameter;
}

/* old-style-parameters = (specifiers declarator ("," declarator)* ";")* */
static void parse_old_style_parameters(sly_parser *in, const sly_list *parameters)
{
    while (!sly_sees(in, "{")) {
        const sly_specifiers specifiers = sly_parse_specifiers(in);
        do {
            const sly_declarator declarator = parse_named_declarator(in, &specifiers);
            sly_step(in->arena, (size_t)parameters->count);
            for (int k = 0; k < parameters->count; k++) {
                sly_declarator *const parameter = parameters->items[k];
                if (parameter->name && parameter->name->spelling == declarator.name->spelling)
                    parameter->type = sly_adjusted_parameter(in, declarator.name, declarator.type);
            }
        } while (sly_accept(in, ","));
        sly_expect(in, ";");
    }
}

/* Its body waits until it is reached. */
static void declare_function(sly_parser *in, sly_declarator declarator)
{
    const sly_token *const name = declarator.name;
    if (declarator.type->kind != SLY_C_FUNCTION)
        sly_refuse_unexpected(in, "the parameters of a function");
    const sly_parameters *const parameters = declarator.type->parameters;
    if (parameters->is_variadic)
        sly_refuse(in->arena, name, "%s takes any number of arguments, which device code can't: pass an array",
                   name->spelling->text);
    parse_old_style_parameters(in, &parameters->list);

    sly_function *const function = sly_new_function(in, name, name->spelling->text, declarator.type->base);
    function->must_inline = declarator.attributes.must_inline;
    function->unparsed_body = in->at.token;
    function->body = parameters->scales.first;
    for (int k = 0; k < parameters->list.count; k++) {
        const sly_declarator *const parameter = parameters->list.items[k];
        if (parameter->object) {
            sly_complete(in, parameter->name, parameter->type);
            sly_add_item(in->arena, &function->parameters, parameter->object);
            continue;
        }
        sly_add_parameter(in, function, parameter->name ? parameter->name : name,
                          parameter->name ? parameter->name->spelling->text : "unnamed",
                          parameter->type ? parameter->type : sly_basic(SLY_C_INT));
    }
    sly_declare(in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_FUNCTION)->function = function;
}

static void declare_linked(sly_parser *in, const sly_token *name, const sly_symbol *linked)
{
    sly_symbol *const symbol = sly_declare(in, name, SLY_ORDINARY_NAMES, linked->kind);
    symbol->function = linked->function;
    symbol->object = linked->object;
}

/* A declaration with no parameters may be of the old style, which says nothing of them. */
static bool agrees_with(sly_parser *in, const sly_ctype *declared, const sly_function *function)
{
    const sly_list *const parameters = &declared->parameters->list;
    bool agrees = sly_agree_across_units(in, declared->base, function->result) &&
                  (parameters->count == 0 || parameters->count == function->parameters.count);
    for (int k = 0; agrees && k < parameters->count; k++) {
        const sly_ctype *const given = ((const sly_declarator *)parameters->items[k])->type;
        agrees = !given || sly_agree_across_units(in, given, ((const sly_object *)function->parameters.items[k])->type);
    }
    return agrees;
}

/* The host's linker compares no types. */
static void check_and_link(sly_parser *in, sly_declarator declarator, const sly_symbol *linked)
{
    const bool is_function = linked->kind == SLY_SYMBOL_FUNCTION;
    const sly_token *const defined = is_function ? linked->function->where : linked->object->where;
    bool agrees = is_function == (declarator.type->kind == SLY_C_FUNCTION);
    if (agrees && is_function)
        agrees = agrees_with(in, declarator.type, linked->function);
    else if (agrees)
        agrees = sly_agree_across_units(in, declarator.type, linked->object->type);
    if (!agrees)
        sly_refuse(in->arena, declarator.name, "%s is declared here with other types than it is defined with at %s:%d",
                   defined->spelling->text, defined->file, defined->line);
    declare_linked(in, declarator.name, linked);
}

static void declare_table(sly_parser *in, const sly_token *use, const sly_specifiers *specifiers,
                          sly_declarator declarator)
{
    const char *const name = declarator.name->spelling->text;
    if (!(declarator.type->qualifiers & SLY_CONST))
        sly_refuse(in->arena, use,
                   "%s is a variable of the host's, which a GPU can't see: pass it as a parameter, or make it const",
                   name);
    const sly_spelling *const spelling = declarator.name->spelling;
    const bool is_defined = sly_sees(in, "=") || specifiers->is_static;
    const sly_symbol *const linked = is_defined ? sly_find_override(in, use, spelling) : sly_link(in, use, spelling);
    if (linked)
        check_and_link(in, declarator, linked);
    else if (is_defined)
        parse_object(in, declarator, true);
    else
        sly_refuse_undefined(in, use, name);
}

static bool has_typedef(const sly_token *token)
{
    while (token->spelling->is_keyword && !sly_is(token, "typedef"))
        token = token->next;
    return sly_is(token, "typedef");
}

void sly_parse_file_declaration(sly_parser *in, const sly_spelling *name, const sly_binding *binding)
{
    const bool is_prototype = binding->kind == SLY_BINDS_PROTOTYPE && !has_typedef(binding->first);
    const sly_symbol *linked = NULL;
    if (is_prototype)
        linked = sly_link(in, in->at.token, name);
    else if (binding->kind == SLY_BINDS_FUNCTION && !binding->in_prelude)
        linked = sly_find_override(in, in->at.token, name);
    if (is_prototype && !linked)
        return;
    const sly_position use = sly_leave_for(in, binding->first);
    const sly_specifiers specifiers = sly_parse_specifiers(in);
    if (binding->declarator)
        in->at.token = binding->declarator;
    const sly_declarator declarator = parse_named_declarator(in, &specifiers);
    if (specifiers.is_typedef)
        declare_typedef(in, declarator);
    else if (linked)
        check_and_link(in, declarator, linked);
    else if (binding->kind == SLY_BINDS_FUNCTION)
        declare_function(in, declarator);
    else if (declarator.type->kind != SLY_C_FUNCTION)
        declare_table(in, use.token, &specifiers, declarator);
    sly_return_to(in, use);
}

void sly_parse_body(sly_parser *in, sly_function *function)
{
    sly_stmts body = {function->body, function->body}; /* so far, the lengths in its parameters' types */
    while (body.last && body.last->next)
        body.last = body.last->next;
    in->at = (sly_position){.token = function->unparsed_body, .function = function};
    sly_open_scope(in);
    for (int k = 0; k < function->parameters.count; k++) {
        sly_object *const parameter = function->parameters.items[k];
        if (parameter->where != function->where)
            sly_declare(in, parameter->where, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT)->object = parameter;
    }
    sly_parse_braces(in, &body);
    sly_check_gotos(in);
    sly_close_scope(in);
    function->body = body.first;
    function->unparsed_body = NULL;
}
