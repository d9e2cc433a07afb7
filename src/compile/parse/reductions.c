/* A reduction's operator and identity, as functions that Sley's device code calls. */
#include "compile/parse/parser.h"

static bool is_programs_own(const sly_token *kind)
{
    return sly_is(kind, "reduction") || sly_is(kind, "SLEY_OPERATOR");
}

static sly_function *new_entry(sly_parser *in, const sly_token *where, const char *role, int parameter,
                               const sly_ctype *type)
{
    sly_function *const function =
        sly_new_function(in, where, sly_format_in(in->arena, "sley_%s_%d", role, parameter), type);
    function->is_entry = function->must_inline = true;
    sly_add_item(in->arena, &in->entries, function);
    return function;
}

static void set_result(sly_parser *in, sly_function *function, sly_expr *value)
{
    sly_stmts body = {0};
    function->body = sly_add_statement(in->arena, &body, function->where, SLY_STMT_RETURN,
                                       sly_as_if_assigned(in, value, function->result));
}

/* NaN wins. */
static sly_expr *extreme(sly_parser *in, const sly_token *kind, sly_expr *a, sly_expr *b)
{
    sly_expr *wins = sly_apply_binary(in, kind, sly_is(kind, "minimum") ? SLY_OP_LESS : SLY_OP_GREATER, b, a);
    if (sly_is_floating(b->type))
        wins = sly_apply_binary(in, kind, SLY_OP_OR, wins, sly_apply_binary(in, kind, SLY_OP_UNEQUAL, b, b));
    return sly_choice(in->arena, kind, wins, b, a);
}

/* Signed sums wrap, as the order of a device's additions is not the program's. */
static sly_expr *sum(sly_parser *in, const sly_token *kind, sly_expr *a, sly_expr *b)
{
    if (a->type->tag && !sly_is_complex(a->type))
        return sly_apply_call(in, kind, sly_vector_function(in, kind, "sley_vadd", a->type), (sly_expr *[]){a, b}, 2);
    if (sly_is_integer(a->type) && a->type->kind >= SLY_C_INT && a->type->is_signed)
        a = sly_converted(in->arena, a, sly_basic(a->type->kind + 1));
    return sly_apply_binary(in, kind, SLY_OP_ADD, a, b);
}

sly_function *sly_define_combine(sly_parser *in, const sly_token *kind, int parameter, const sly_ctype *type)
{
    sly_function *const function = new_entry(in, kind, "combine", parameter, type);
    sly_expr *const a = sly_use_of(in->arena, kind, sly_add_parameter(in, function, kind, "a", function->result));
    sly_expr *const b = sly_use_of(in->arena, kind, sly_add_parameter(in, function, kind, "b", function->result));
    if (sly_is(kind, "sum") && (type->kind == SLY_C_FLOAT || type->kind == SLY_C_DOUBLE))
        in->module->real_sums |= (uint64_t)1 << parameter;
    if (is_programs_own(kind))
        set_result(in, function, sly_parse_call_with(in, (sly_expr *[]){a, b}, 2));
    else
        set_result(in, function, sly_is(kind, "sum") ? sum(in, kind, a, b) : extreme(in, kind, a, b));
    return function;
}

sly_function *sly_define_identity(sly_parser *in, const sly_token *kind, int parameter, const sly_ctype *type)
{
    sly_function *const function = new_entry(in, kind, "identity", parameter, type);
    if (is_programs_own(kind)) {
        sly_function *const outer = in->at.function;
        sly_expect(in, ",");
        in->at.function = function;
        set_result(in, function, sly_parse_assignment(in));
        in->at.function = outer;
    } else if (sly_is(kind, "sum") || !sly_is_arithmetic(type)) {
        sly_object *const zero = sly_new_object(in->arena, kind, "zero", function->result);
        sly_expr *const literal = sly_use_of(in->arena, kind, zero);
        zero->initializer = sly_initializer_of(in, zero->type, NULL);
        literal->kind = SLY_EXPR_LITERAL;
        set_result(in, function, literal);
    } else {
        set_result(in, function, sly_limit(in->arena, kind, function->result, sly_is(kind, "minimum")));
    }
    return function;
}

/* identifier "," assignment */
sly_expr *sly_parse_contribute(sly_parser *in, const sly_token *name)
{
    const sly_symbol *const total = sly_parse_parameter_name(in, SLY_TOTAL_NAMES, "reduction");
    sly_expr *places[2];
    for (int k = 0; k < 2; k++)
        places[k] = sly_dereference(in->arena, name, sly_use_of(in->arena, name, total->object));
    sly_expect(in, ",");
    sly_expr *const combined =
        sly_apply_call(in, name, total->function, (sly_expr *[]){places[0], sly_parse_assignment(in)}, 2);
    return sly_cast(in, sly_assignment(in->arena, name, places[1], combined), sly_basic(SLY_C_VOID));
}
