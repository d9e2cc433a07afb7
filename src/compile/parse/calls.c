/* Calls: of the program's functions, of the C library's, and of what gcc and Sley build in. */
#include "base/util.h"
#include "compile/parse/library.h"

#include <math.h>

static const char builtin_prefix[] = "__builtin_";

/* arguments = (assignment ("," assignment)*)? */
static sly_list parse_arguments(sly_parser *in)
{
    sly_list arguments = {0};
    while (!sly_sees(in, ")") && (arguments.count == 0 || sly_accept(in, ",")))
        sly_add_item(in->arena, &arguments, sly_value_of(in, sly_parse_assignment(in)));
    return arguments;
}

static sly_list parse_bracketed_arguments(sly_parser *in, const sly_token *name)
{
    if (!sly_accept(in, "("))
        sly_refuse_function_pointer(in, name);
    const sly_list arguments = parse_arguments(in);
    sly_expect(in, ")");
    return arguments;
}

static void check_count(sly_parser *in, const sly_token *where, const char *name, int wanted, int given)
{
    if (wanted != given)
        sly_refuse(in->arena, where, "%s takes %d arguments, not %d", name, wanted, given);
}

sly_expr *sly_apply_call(sly_parser *in, const sly_token *where, sly_function *function, sly_expr **arguments,
                         int count)
{
    check_count(in, where, function->name, function->parameters.count, count);
    for (int k = 0; k < count; k++)
        arguments[k] = sly_as_if_assigned(in, arguments[k], ((const sly_object *)function->parameters.items[k])->type);
    return sly_call_of(in->arena, where, function, arguments);
}

sly_expr *sly_call_prelude(sly_parser *in, const sly_token *where, const char *name, sly_expr **arguments, int count)
{
    sly_function *const function = sly_find_function(in, name);
    if (!function)
        sly_refuse(in->arena, where, "names that start with sley_ are Sley's: rename %s", name);
    return sly_apply_call(in, where, function, arguments, count);
}

sly_expr *sly_parse_call(sly_parser *in, const sly_token *name, sly_function *function)
{
    if (!sly_sees(in, "(") && in->at.unevaluated)
        sly_refuse(in->arena, name, "device code can't take the type of a function: name its result's type");
    const sly_list arguments = parse_bracketed_arguments(in, name);
    return sly_apply_call(in, name, function, (sly_expr **)arguments.items, arguments.count);
}

static const sly_ctype *pointer_to(sly_parser *in, const sly_token *where, const sly_ctype *type)
{
    return sly_derive(in->arena, where, SLY_C_POINTER, type, 0);
}

static const sly_ctype *atomic_type(sly_parser *in, const sly_builtin *builtin, const sly_expr *pointer)
{
    const sly_ctype *const type = sly_is_pointer(pointer->type) ? pointer->type->base : pointer->type;
    const bool takes_reals = !strstr("sley_atomic_and sley_atomic_or sley_atomic_xor", builtin->name);
    const bool is_real = type->kind == SLY_C_FLOAT || type->kind == SLY_C_DOUBLE;
    if (!sly_is_pointer(pointer->type) || !((sly_is_integer(type) && type->size >= 4) || (is_real && takes_reals)))
        sly_refuse(in->arena, pointer->where, "%s can't take %s", builtin->name,
                   sly_spell_type(in->arena, pointer->type));
    return sly_basic(type->kind);
}

/* See sly_builtin. */
static const sly_ctype *type_for_letter(sly_parser *in, char letter, const sly_ctype *varying, const sly_token *where)
{
    static const char letters[] = "viulLqQjzfd";
    static const sly_ctype_kind kinds[] = {SLY_C_VOID,   SLY_C_INT,   SLY_C_UINT,   SLY_C_LONG,
                                           SLY_C_ULONG,  SLY_C_LLONG, SLY_C_ULLONG, SLY_C_INT64,
                                           SLY_C_UINT64, SLY_C_FLOAT, SLY_C_DOUBLE};
    if (strchr(letters, letter))
        return sly_basic(kinds[strchr(letters, letter) - letters]);
    if (letter == 'p' || letter == 'I')
        return pointer_to(in, where, sly_basic(letter == 'p' ? SLY_C_VOID : SLY_C_INT));
    return letter == 'R' || letter == 'A' ? pointer_to(in, where, varying) : varying;
}

/* C++ would choose a function by the arguments' types. */
static void refuse_overloading(sly_parser *in, const sly_token *where, const sly_builtin *builtin,
                               const sly_expr *first)
{
    if (!sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_) || !sly_is(where, builtin->name))
        return;
    if (builtin->signature[1] == 'r' && first->type->kind == SLY_C_FLOAT)
        sly_refuse(in->arena, where, "%s of a float may be a float in C++, and is a double in C: write %sf",
                   builtin->name, builtin->name);
    if (sly_is(where, "abs") && first->type->kind > SLY_C_INT)
        sly_refuse(in->arena, where,
                   "abs can't be used on %s in a C++ file, as C's takes an int: use labs, fabsf or fabs",
                   sly_spell_type(in->arena, first->type));
}

/* gcc takes these in the value of a table. Both are exact. */
static sly_expr *fold_builtin(sly_parser *in, const sly_expr *call)
{
    const sly_expr *const argument = call->operands[0];
    if (!sly_is_constant(argument) || !sly_is_floating(argument->type))
        return NULL;
    const bool is_root = strcmp(call->builtin->name, "sqrt") == 0 && argument->real >= 0;
    if (!is_root && strcmp(call->builtin->name, "fabs") != 0)
        return NULL;
    sly_expr *const folded =
        sly_real(in->arena, call->where, call->type, is_root ? sqrt((double)argument->real) : fabsl(argument->real));
    folded->is_from_call = is_root || argument->is_from_call;
    return folded;
}

sly_expr *sly_apply_builtin(sly_parser *in, const sly_token *where, const char *name, sly_expr **arguments, int count)
{
    bool is_float;
    const sly_builtin *const builtin = sly_find_builtin_function(name, &is_float);
    const char *const signature = builtin->signature;
    check_count(in, where, name, (int)strlen(signature) - 1, count);
    refuse_overloading(in, where, builtin, arguments[0]);
    is_float |= signature[1] == 'g' && arguments[0]->type->kind == SLY_C_FLOAT;
    const sly_ctype *const varying = builtin->kind == SLY_BUILTIN_ATOMIC
                                         ? atomic_type(in, builtin, arguments[0])
                                         : sly_basic(is_float ? SLY_C_FLOAT : SLY_C_DOUBLE);
    for (int k = 0; k < count; k++)
        arguments[k] = sly_as_if_assigned(in, arguments[k], type_for_letter(in, signature[k + 1], varying, where));
    sly_expr *const call = sly_builtin_call(in->arena, where, builtin,
                                            type_for_letter(in, signature[0], varying, where), count, arguments);
    sly_expr *const folded = fold_builtin(in, call);
    return folded ? folded : call;
}

sly_function *sly_vector_function(sly_parser *in, const sly_token *where, const char *name, const sly_ctype *type)
{
    const char *const vector = type->tag && type->tag->name ? type->tag->name : "";
    sly_function *const function = sly_starts_with(vector, "sley_")
                                       ? sly_find_function(in, sly_format_in(in->arena, "%s_%s_", name, vector + 5))
                                       : NULL;
    if (!function)
        sly_refuse(in->arena, where, "%s can't take %s", name, sly_spell_type(in->arena, type));
    return function;
}

/* The last argument's type chooses the function. */
static sly_expr *parse_vector_call(sly_parser *in, const sly_token *name)
{
    const sly_list list = parse_arguments(in);
    sly_expr **const arguments = (sly_expr **)list.items;
    if (list.count == 0)
        sly_refuse_unexpected(in, "a vector");
    return sly_apply_call(in, name,
                          sly_vector_function(in, name, name->spelling->text, arguments[list.count - 1]->type),
                          arguments, list.count);
}

static const char *plain_name(const sly_token *name)
{
    const char *const text = name->spelling->text;
    return sly_starts_with(text, builtin_prefix) ? text + strlen(builtin_prefix) : text;
}

/* A macro of <math.h> that takes any real type. The prelude has it for floats and for doubles. */
static sly_expr *parse_classification(sly_parser *in, const sly_token *name)
{
    const sly_list list = parse_arguments(in);
    sly_expr **const arguments = (sly_expr **)list.items;
    bool is_float = true;
    for (int k = 0; k < list.count; k++)
        is_float &= arguments[k]->type->kind == SLY_C_FLOAT;
    const bool drops_sign = strcmp(plain_name(name), "isinf") == 0 &&
                            (sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_) || !sly_is(name, "isinf"));
    const char *const base = sly_starts_with(plain_name(name), "isinf") ? "isinf" : plain_name(name);
    sly_function *const function =
        sly_find_function(in, sly_format_in(in->arena, "sley_%s_%s", base, is_float ? "float" : "double"));
    if (!function)
        sly_refuse_unknown(in, name);
    sly_expr *const call = sly_apply_call(in, name, function, arguments, list.count);
    return drops_sign ? sly_truth_of(in->arena, call) : call;
}

/* An infinity or a NaN, whose payload is dropped. */
static sly_expr *parse_special_value(sly_parser *in, const sly_token *name)
{
    const char *const text = plain_name(name);
    const bool is_float = text[strlen(text) - 1] == 'f' && strcmp(text, "inf") != 0;
    sly_skip_item(in);
    return sly_real(in->arena, name, sly_basic(is_float ? SLY_C_FLOAT : SLY_C_DOUBLE), text[0] == 'n' ? NAN : INFINITY);
}

static sly_expr *parse_offsetof(sly_parser *in, const sly_token *name)
{
    const sly_ctype *type = sly_parse_type_name(in);
    (void)name;
    sly_expect(in, ",");
    return sly_converted(in->arena, sly_parse_member_path(in, &type), sly_basic(SLY_C_UINT64));
}

static sly_expr *parse_types_compatible(sly_parser *in, const sly_token *name)
{
    const sly_ctype *const first = sly_parse_type_name(in);
    sly_expect(in, ",");
    return sly_integer(in->arena, name, sly_basic(SLY_C_INT), sly_are_compatible(first, sly_parse_type_name(in)));
}

static sly_expr *parse_choose_expr(sly_parser *in, const sly_token *name)
{
    const bool takes_first = !sly_is_zero(sly_parse_constant(in));
    sly_expr *chosen = NULL;
    (void)name;
    for (int k = 0; k < 2; k++) {
        sly_expect(in, ",");
        if (takes_first == (k == 0))
            chosen = sly_parse_assignment(in);
        else
            sly_skip_item(in);
    }
    return chosen;
}

static sly_expr *parse_expect(sly_parser *in, const sly_token *name)
{
    sly_expr *const value = sly_parse_index(in);
    (void)name;
    while (sly_accept(in, ","))
        sly_skip_item(in);
    return value;
}

static sly_expr *nothing(sly_parser *in, const sly_token *where)
{
    return sly_after_statements(in, where, (sly_stmts){0}, NULL);
}

/* For a hint, whose arguments don't count. */
static sly_expr *parse_nothing(sly_parser *in, const sly_token *name)
{
    in->module->skips_operands |= !sly_is(name, "sley_native_require") && !sly_sees(in, ")");
    do
        sly_skip_item(in);
    while (sly_accept(in, ","));
    return nothing(in, name);
}

/* The prelude's macros put the condition's text first. */
static sly_expr *parse_assertion(sly_parser *in, const sly_token *name)
{
    const bool is_from_c = sly_is(name, "sley_native_require");
    const sly_expr *const text = in->at.token->kind == SLY_LITERAL ? sly_parse_literal(in) : NULL;
    if (!text || text->kind != SLY_EXPR_OBJECT)
        sly_refuse_unexpected(in, "a condition's text");
    sly_expect(in, ",");
    sly_expr *const condition = sly_condition_of(in, sly_parse_expression(in));
    sly_expr *const call =
        sly_builtin_call(in->arena, name, sly_builtin_of(is_from_c ? SLY_BUILTIN_REQUIRE : SLY_BUILTIN_ASSERT),
                         sly_basic(is_from_c ? SLY_C_VOID : SLY_C_BOOL), 1, &condition);
    call->text = (const char *)text->object->bytes;
    return call;
}

/* The names that are grammar, rather than functions. */
static sly_form_parser *find_form(const sly_token *name)
{
    static const struct {
        const char *names;
        sly_form_parser *parse;
    } forms[] = {
        {"sley_at", sly_parse_at},
        {"sley_size", sly_parse_size},
        {"sley_row", sly_parse_row},
        {"sley_narrow", sly_parse_narrow},
        {"sley_contribute", sly_parse_contribute},
        {"sley_push", sly_parse_push},
        {"sley_field sley_nested", sly_parse_field},
        {"sley_record", sly_parse_record_at},
        {"sley_read", sly_parse_read},
        {"sley_write", sly_parse_write},
        {"sley_mine", sly_parse_mine},
        {"sley_position", sly_parse_position},
        {"sley_inside", sly_parse_inside},
        {"sley_vadd sley_vsub sley_vmul sley_vdiv sley_vmin sley_vmax sley_vscale sley_dot sley_cross sley_length "
         "sley_normalize",
         parse_vector_call},
        {"sley_native_assert sley_native_require", parse_assertion},
        {"printf __builtin_printf puts putchar", sly_parse_printf},
        {"isinf isnormal fpclassify isgreater isgreaterequal isless islessequal islessgreater isunordered "
         "__builtin_isinf __builtin_isinf_sign __builtin_isnormal __builtin_isgreater __builtin_isgreaterequal "
         "__builtin_isless __builtin_islessequal __builtin_islessgreater __builtin_isunordered",
         parse_classification},
        {"nan nanf __builtin_nan __builtin_nanf __builtin_inf __builtin_inff __builtin_huge_val __builtin_huge_valf",
         parse_special_value},
        {"__builtin_offsetof", parse_offsetof},
        {"__builtin_types_compatible_p", parse_types_compatible},
        {"__builtin_choose_expr", parse_choose_expr},
        {"__builtin_expect __builtin_expect_with_probability", parse_expect},
        {"__builtin_unreachable __builtin_prefetch __builtin_assume", parse_nothing},
    };
    for (int k = 0; k < SLY_LENGTH(forms); k++)
        if (sly_is_among(name, forms[k].names))
            return forms[k].parse;
    return sly_find_library_form(name);
}

sly_expr *sly_parse_builtin(sly_parser *in, const sly_token *name)
{
    if (in->at.function && sly_is_among(name, "__func__ __FUNCTION__"))
        return sly_string_of(in, name,
                             in->at.function == in->module->body
                                 ? sly_format_in(in->arena, "sley_body_of_%s", in->module->kernel->name)
                                 : in->at.function->name);
    if (sly_is(name, "nullptr") || sly_is(name, "__null"))
        return sly_integer(in->arena, name, pointer_to(in, name, sly_basic(SLY_C_VOID)), 0);
    sly_form_parser *const parse = find_form(name);
    if (parse) {
        sly_expect(in, "(");
        sly_expr *const result = parse(in, name);
        sly_expect(in, ")");
        return result;
    }
    const char *const text = plain_name(name);
    if (sly_find_builtin_function(text, &(bool){false})) {
        const sly_list arguments = parse_bracketed_arguments(in, name);
        return sly_apply_builtin(in, name, text, (sly_expr **)arguments.items, arguments.count);
    }
    sly_function *const function = text != name->spelling->text ? sly_find_function(in, text) : NULL;
    if (!function)
        sly_refuse_unknown(in, name);
    return sly_parse_call(in, name, function);
}

sly_expr *sly_parse_call_with(sly_parser *in, sly_expr **arguments, int count)
{
    sly_expect(in, ",");
    const sly_symbol *const symbol =
        sly_is_identifier(in->at.token) ? sly_look_up(in, in->at.token->spelling, SLY_ORDINARY_NAMES) : NULL;
    const sly_token *const name = sly_expect_identifier(in);
    if (symbol && symbol->kind == SLY_SYMBOL_FUNCTION)
        return sly_apply_call(in, name, symbol->function, arguments, count);
    if (find_form(name) == parse_vector_call)
        return sly_apply_call(in, name, sly_vector_function(in, name, name->spelling->text, arguments[1]->type),
                              arguments, count);
    if (!sly_find_builtin_function(plain_name(name), &(bool){false}) || find_form(name))
        sly_refuse_unknown(in, name);
    return sly_apply_builtin(in, name, plain_name(name), arguments, count);
}
