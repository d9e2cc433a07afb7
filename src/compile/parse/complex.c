#include "compile/parse/complex.h"

#include "compile/tree/image.h"

static const char *name_for(sly_parser *in, const char *stem, const sly_ctype *part)
{
    return sly_format_in(in->arena, "sley_complex%s%s", stem, part->kind == SLY_C_FLOAT ? "f" : "");
}

const sly_ctype *sly_complex_type(sly_parser *in, const sly_token *where, const sly_ctype *part)
{
    if (part->kind != SLY_C_FLOAT && part->kind != SLY_C_DOUBLE)
        sly_refuse(in->arena, where, "a complex number in device code has float or double parts, not %s",
                   sly_spell_type(in->arena, part));
    const char *const name = name_for(in, "", part);
    const sly_position position = sly_leave_for(in, where);
    const sly_spelling *const spelling = sly_find_spelling(where->spelling->arena, name);
    const sly_symbol *const symbol = spelling ? sly_look_up(in, spelling, SLY_ORDINARY_NAMES) : NULL;
    sly_return_to(in, position);
    if (!symbol || symbol->kind != SLY_SYMBOL_TYPE || !symbol->type->tag ||
        sly_complete(in, where, symbol->type)->tag->members.count != 2)
        sly_refuse(in->arena, where, "names that start with sley_ are Sley's: rename %s", name);
    symbol->type->tag->complex_part = sly_basic(part->kind);
    return symbol->type;
}

static const sly_ctype *part_type(const sly_ctype *type)
{
    return sly_is_complex(type) ? type->tag->complex_part : type;
}

static sly_expr *call(sly_parser *in, const sly_token *where, const char *stem, const sly_ctype *part, sly_expr *first,
                      sly_expr *second)
{
    sly_expr *const result =
        sly_call_prelude(in, where, name_for(in, stem, part), (sly_expr *[]){first, second}, second ? 2 : 1);
    result->function->is_operator = true;
    return result;
}

sly_expr *sly_complex_of(sly_parser *in, const sly_token *where, sly_expr *real, sly_expr *imaginary)
{
    return call(in, where, "_of", part_type(sly_complex_type(in, where, real->type)), real, imaginary);
}

bool sly_find_complex_parts(sly_parser *in, const sly_expr *value, sly_expr *parts[2])
{
    if (!sly_is_complex(value->type))
        return false;
    if (value->kind == SLY_EXPR_CALL && sly_starts_with(value->function->name, "sley_complex_of")) {
        parts[0] = value->operands[0];
        parts[1] = value->operands[1];
        return true;
    }
    const sly_initializer *const known = value->kind == SLY_EXPR_OBJECT ? value->object->initializer : NULL;
    if (!known || known->parts.count != 2 || (value->type->qualifiers & (SLY_CONST | SLY_VOLATILE)) != SLY_CONST ||
        !sly_is_constant_initializer(known, false))
        return false;
    for (int k = 0; k < 2; k++) {
        const sly_expr *const part = ((const sly_initializer *)known->parts.items[k])->value;
        parts[k] = sly_real(in->arena, value->where, part->type, part->real);
    }
    return true;
}

static bool find_constant_parts(sly_parser *in, const sly_expr *value, sly_expr *parts[2])
{
    return sly_find_complex_parts(in, value, parts) && sly_is_constant(parts[0]) && sly_is_constant(parts[1]);
}

sly_expr *sly_complex_part(sly_parser *in, const sly_token *where, sly_expr *operand, bool is_imaginary)
{
    sly_expr *parts[2];
    if (find_constant_parts(in, operand, parts) && (operand->kind == SLY_EXPR_CALL || !in->at.function))
        return parts[is_imaginary];
    if (sly_is_complex(operand->type))
        return sly_member_of(in->arena, where, operand, operand->type->tag->members.items[is_imaginary]);
    if (!sly_is_arithmetic(operand->type))
        sly_refuse(in->arena, where, "%s can't take %s", where->spelling->text,
                   sly_spell_type(in->arena, operand->type));
    if (!is_imaginary)
        return operand;
    sly_expr *const operands[] = {sly_cast(in, operand, sly_basic(SLY_C_VOID)),
                                  sly_zero(in->arena, where, sly_basic(operand->type->kind))};
    return sly_new_expr(in->arena, where, SLY_EXPR_COMMA, operands[1]->type, 2, operands);
}

sly_expr *sly_convert_complex(sly_parser *in, sly_expr *value, const sly_ctype *type)
{
    const sly_token *const where = value->where;
    const sly_ctype *const from = part_type(value->type), *const to = part_type(type);
    sly_expr *parts[2];
    if (!sly_is_arithmetic(from) || !sly_is_arithmetic(to))
        sly_refuse(in->arena, where, "this is %s, but %s is needed", sly_spell_type(in->arena, value->type),
                   sly_spell_type(in->arena, type));
    if (type->tag == value->type->tag)
        return value;
    if (type->kind == SLY_C_BOOL)
        return sly_converted(
            in->arena, sly_complex_binary(in, where, SLY_OP_UNEQUAL, value, sly_zero(in->arena, where, from)), type);
    if (!sly_is_complex(type))
        return sly_converted(in->arena, sly_complex_part(in, where, value, false), type);
    if (!sly_is_complex(value->type))
        return sly_complex_of(in, where, sly_converted(in->arena, value, to), sly_zero(in->arena, where, to));
    if (sly_find_complex_parts(in, value, parts))
        return sly_complex_of(in, where, sly_converted(in->arena, parts[0], to),
                              sly_converted(in->arena, parts[1], to));
    return call(in, where, from->kind == SLY_C_FLOAT ? "_from_float" : "_from_double", to, value, NULL);
}

sly_expr *sly_complex_unary(sly_parser *in, const sly_token *token, sly_expr *operand)
{
    const bool negates = sly_is(token, "-");
    sly_expr *parts[2];
    if (sly_is(token, "+"))
        return operand;
    if (!sly_find_complex_parts(in, operand, parts))
        return call(in, token, negates ? "_negate" : "_conjugate", part_type(operand->type), operand, NULL);
    return sly_complex_of(in, token, negates ? sly_unary(in->arena, token, SLY_OP_NEGATE, parts[0]) : parts[0],
                          sly_unary(in->arena, token, SLY_OP_NEGATE, parts[1]));
}

const sly_ctype *sly_common_complex_type(sly_parser *in, const sly_token *where, const sly_expr *left,
                                         const sly_expr *right)
{
    const sly_ctype *const a = part_type(left->type), *const b = part_type(right->type);
    if (!sly_is_arithmetic(a) || !sly_is_arithmetic(b))
        sly_refuse(in->arena, where, "%s can't take a complex number and %s", where->spelling->text,
                   sly_spell_type(in->arena, sly_is_arithmetic(a) ? b : a));
    return sly_complex_type(in, where, a->kind > b->kind ? a : b);
}

static sly_expr *fold_part(sly_parser *in, sly_operation operation, sly_expr *left, sly_expr *right)
{
    return sly_binary(in->arena, left->where, operation, left, right);
}

/* Compilers round a constant product or quotient once, which long doubles come near. */
static sly_expr *fold_in_long_doubles(sly_parser *in, const sly_token *where, sly_operation operation,
                                      sly_expr *const z[2], sly_expr *const w[2])
{
    long double _Complex a, b;
    __real__ a = z[0]->real;
    __imag__ a = z[1]->real;
    __real__ b = w[0]->real;
    __imag__ b = w[1]->real;
    const long double _Complex result = operation == SLY_OP_MULTIPLY ? a * b : a / b;
    return sly_complex_of(in, where, sly_real(in->arena, where, z[0]->type, __real__ result),
                          sly_real(in->arena, where, z[0]->type, __imag__ result));
}

static sly_expr *combine_complex(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *left,
                                 sly_expr *right)
{
    static const char *const stems[] = {[SLY_OP_MULTIPLY] = "_multiply",
                                        [SLY_OP_DIVIDE] = "_divide",
                                        [SLY_OP_ADD] = "_add",
                                        [SLY_OP_SUBTRACT] = "_subtract",
                                        [SLY_OP_EQUAL] = "_equal"};
    sly_expr *z[2], *w[2];
    if (!find_constant_parts(in, left, z) || !find_constant_parts(in, right, w)) {
        const bool is_exact = operation == SLY_OP_DIVIDE && sly_host_has(in, SLEY_KERNEL_IS_EXACT_);
        return call(in, where, is_exact ? "_divide_exactly" : stems[operation], part_type(left->type), left, right);
    }
    if (operation == SLY_OP_MULTIPLY || operation == SLY_OP_DIVIDE)
        return fold_in_long_doubles(in, where, operation, z, w);
    sly_expr *const real = fold_part(in, operation, z[0], w[0]), *const imaginary =
                                                                     fold_part(in, operation, z[1], w[1]);
    return operation == SLY_OP_EQUAL ? fold_part(in, SLY_OP_AND, real, imaginary)
                                     : sly_complex_of(in, where, real, imaginary);
}

/* `is_reversed` says that the real operand came first. */
static sly_expr *combine_with_real(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *number,
                                   sly_expr *real, bool is_reversed)
{
    static const char *const stems[] = {[SLY_OP_MULTIPLY] = "_multiply_real",
                                        [SLY_OP_DIVIDE] = "_divide_real",
                                        [SLY_OP_ADD] = "_add_real",
                                        [SLY_OP_SUBTRACT] = "_subtract_real"};
    const bool subtracts_from = is_reversed && operation == SLY_OP_SUBTRACT;
    sly_expr *z[2];
    if (!sly_is_constant(real) || !find_constant_parts(in, number, z))
        return call(in, where, subtracts_from ? "_subtract_from_real" : stems[operation], real->type, number, real);
    if (subtracts_from)
        return sly_complex_of(in, where, fold_part(in, operation, real, z[0]),
                              sly_unary(in->arena, where, SLY_OP_NEGATE, z[1]));
    const bool scales = operation == SLY_OP_MULTIPLY || operation == SLY_OP_DIVIDE;
    return sly_complex_of(in, where, fold_part(in, operation, z[0], real),
                          scales ? fold_part(in, operation, z[1], real) : z[1]);
}

sly_expr *sly_complex_binary(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *left,
                             sly_expr *right)
{
    if (operation == SLY_OP_UNEQUAL)
        return sly_unary(in->arena, where, SLY_OP_NOT, sly_complex_binary(in, where, SLY_OP_EQUAL, left, right));
    if (operation != SLY_OP_EQUAL && (operation > SLY_OP_SUBTRACT || operation == SLY_OP_REMAINDER))
        sly_refuse(in->arena, where, "%s can't take a complex number", where->spelling->text);
    const sly_ctype *const type = sly_common_complex_type(in, where, left, right), *const part = part_type(type);
    if (operation != SLY_OP_EQUAL && !sly_is_complex(right->type))
        return combine_with_real(in, where, operation, sly_convert_complex(in, left, type),
                                 sly_converted(in->arena, right, part), false);
    if (operation != SLY_OP_EQUAL && operation != SLY_OP_DIVIDE && !sly_is_complex(left->type))
        return combine_with_real(in, where, operation, sly_convert_complex(in, right, type),
                                 sly_converted(in->arena, left, part), true);
    if (operation == SLY_OP_DIVIDE && !sly_is_complex(left->type) && !sly_host_has(in, SLEY_KERNEL_IS_EXACT_) &&
        !find_constant_parts(in, right, (sly_expr *[2]){0}))
        return call(in, where, "_divide_into_real", part, sly_convert_complex(in, right, type),
                    sly_converted(in->arena, left, part));
    return combine_complex(in, where, operation, sly_convert_complex(in, left, type),
                           sly_convert_complex(in, right, type));
}

static bool can_be_repeated(const sly_expr *expr)
{
    bool can = expr->kind != SLY_EXPR_LITERAL && expr->kind != SLY_EXPR_CALL && expr->kind < SLY_EXPR_ASSIGN;
    if (expr->kind == SLY_EXPR_BUILTIN)
        can = expr->builtin->kind <= SLY_BUILTIN_NESTED;
    for (int k = 0; can && k < expr->count; k++)
        can = can_be_repeated(expr->operands[k]);
    return can;
}

static sly_expr *copy_of(sly_parser *in, const sly_expr *expr)
{
    sly_expr *const copy = sly_with_operands(in->arena, expr, expr->operands);
    for (int k = 0; k < copy->count; k++)
        copy->operands[k] = copy_of(in, expr->operands[k]);
    return copy;
}

/* Adds a variable with this value, and gives it. */
static sly_expr *kept(sly_parser *in, sly_stmts *list, const char *name, sly_expr *value)
{
    const sly_ctype *const type = sly_unqualified(in->arena, value->type);
    return sly_use_of(in->arena, value->where, sly_add_variable(in, list, value->where, name, type, value));
}

/* As for reals, the value comes first, and the place is found once. */
sly_expr *sly_complex_update(sly_parser *in, const sly_token *where, sly_operation operation, sly_expr *place,
                             sly_expr *value, bool is_postfix)
{
    sly_stmts before = {0};
    if (!can_be_repeated(value))
        value = kept(in, &before, "operand", value);
    if (!can_be_repeated(place)) {
        if (sly_is_bit_field(place))
            sly_refuse(in->arena, where, "%s can't add a complex number to this bit-field", where->spelling->text);
        place = sly_dereference(in->arena, where, kept(in, &before, "place", sly_address_of(in->arena, where, place)));
    }
    sly_expr *const old = is_postfix ? kept(in, &before, "old", copy_of(in, place)) : NULL;
    sly_expr *const result = sly_complex_binary(in, where, operation, copy_of(in, place), value);
    sly_expr *const assignment = sly_assignment(in->arena, where, place, sly_convert_complex(in, result, place->type));
    if (old)
        sly_add_statement(in->arena, &before, where, SLY_STMT_EVALUATE,
                          sly_cast(in, assignment, sly_basic(SLY_C_VOID)));
    return before.first ? sly_after_statements(in, where, before, old ? old : assignment) : assignment;
}

/* assignment "," assignment */
sly_expr *sly_parse_complex(sly_parser *in, const sly_token *name)
{
    sly_expr *const real = sly_value_of(in, sly_parse_assignment(in));
    sly_expect(in, ",");
    return sly_complex_of(in, name, real, sly_value_of(in, sly_parse_assignment(in)));
}
