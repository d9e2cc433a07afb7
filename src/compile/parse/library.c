#include "compile/parse/library.h"

#include "base/util.h"
#include "compile/parse/complex.h"

static sly_expr *parse_operand(sly_parser *in)
{
    return sly_value_of(in, sly_parse_assignment(in));
}

/* The type of __builtin_smull_overflow's operands, and the like; NULL for the forms that take any integers. */
static const sly_ctype *named_operand_type(const char *name)
{
    if (name[3] == '_')
        return NULL;
    const sly_ctype_kind kind = SLY_C_INT + 2 * (sly_ctype_kind)strspn(name + 4, "l");
    return sly_basic(kind + (name[0] == 'u'));
}

static sly_expr *widened(sly_parser *in, const sly_token *where, sly_object *variable)
{
    sly_expr *arguments[] = {sly_use_of(in->arena, where, variable),
                             sly_integer(in->arena, where, sly_basic(SLY_C_BOOL), variable->type->is_signed)};
    return sly_call_prelude(in, where, "sley_widen", arguments, 2);
}

static sly_object *add_integer(sly_parser *in, sly_stmts *list, const sly_token *name, sly_expr *value,
                               const sly_ctype *type)
{
    if (!sly_is_integer(type))
        sly_refuse(in->arena, value->where, "%s can't take %s", name->spelling->text, sly_spell_type(in->arena, type));
    return sly_add_variable(in, list, name, "operand", sly_unqualified(in->arena, type), value);
}

/* assignment "," assignment "," assignment
 * The third points to the result or, for a name that ends in _p, has its type. */
static sly_expr *parse_overflow(sly_parser *in, const sly_token *name)
{
    const char *const text = name->spelling->text + strlen("__builtin_");
    const sly_ctype *const named = named_operand_type(text), *const bits = sly_basic(SLY_C_UINT64);
    const char *const stem = text + (named != NULL);
    sly_stmts list = {0};
    sly_object *operands[3];
    sly_expr *arguments[3];
    for (int k = 0; k < 2; k++) {
        sly_expr *const value = parse_operand(in);
        operands[k] = add_integer(in, &list, name, value, named ? named : value->type);
        arguments[k] = sly_converted(in->arena, sly_use_of(in->arena, name, operands[k]), bits);
        sly_expect(in, ",");
    }
    sly_operation operation = stem[0] == 'a' ? SLY_OP_ADD : SLY_OP_SUBTRACT;
    if (stem[0] == 'm')
        operation = SLY_OP_MULTIPLY;

    sly_expr *result = parse_operand(in);
    const bool stores = text[strlen(text) - 1] != 'p';
    if (stores != sly_is_pointer(result->type) || sly_is_bit_field(result))
        sly_refuse(in->arena, result->where, "%s can't take this as its result", name->spelling->text);
    sly_expr *const wrapped = sly_binary(in->arena, name, operation, arguments[0], arguments[1]);
    operands[2] = add_integer(in, &list, name, wrapped, stores ? result->type->base : result->type);
    if (stores)
        result = sly_apply_assignment(in, name, SLY_OP_NONE, sly_dereference(in->arena, name, result),
                                      sly_use_of(in->arena, name, operands[2]), false);
    sly_add_statement(in->arena, &list, name, SLY_STMT_EVALUATE, sly_cast(in, result, sly_basic(SLY_C_VOID)));

    for (int k = 0; k < 3; k++)
        arguments[k] = widened(in, name, operands[k]);
    const char *const test = sly_format_in(in->arena, "sley_%.3s_overflows", stem);
    return sly_after_statements(in, name, list, sly_call_prelude(in, name, test, arguments, 3));
}

/* A program must be right whichever answer an optimiser gives. */
static sly_expr *parse_is_constant(sly_parser *in, const sly_token *name)
{
    in->at.unevaluated++;
    const bool is_constant = sly_is_constant(parse_operand(in));
    in->at.unevaluated--;
    return sly_integer(in->arena, name, sly_basic(SLY_C_INT), is_constant);
}

/* assignment ("," assignment)*, of which the rest are hints */
static sly_expr *parse_assume_aligned(sly_parser *in, const sly_token *name)
{
    sly_expr *const pointer = parse_operand(in);
    while (sly_accept(in, ","))
        sly_skip_item(in);
    return sly_as_if_assigned(in, pointer, sly_derive(in->arena, name, SLY_C_POINTER, sly_basic(SLY_C_VOID), 0));
}

/* constant "," constant
 * The prelude's sley_change_case, as a table for the characters from -128 to 255. */
static sly_expr *parse_case_table(sly_parser *in, const sly_token *name)
{
    enum { FIRST = -128, COUNT = 384, LETTERS = 26 };
    const int from = (int)sly_parse_constant(in)->integer;
    sly_expect(in, ",");
    const int to = (int)sly_parse_constant(in)->integer;
    const sly_ctype *const element = sly_qualified(in->arena, sly_basic(SLY_C_INT), SLY_CONST);
    sly_object *const table =
        sly_new_object(in->arena, name, "cases", sly_derive(in->arena, name, SLY_C_ARRAY, element, COUNT));
    sly_make_static(in, table);
    for (int character = FIRST; character < FIRST + COUNT; character++) {
        int changed = character < -1 ? character + 256 : character;
        if (character >= from && character < from + LETTERS)
            changed = character - from + to;
        memcpy(table->bytes + (size_t)(character - FIRST) * sizeof changed, &changed, sizeof changed);
    }
    return sly_use_of(in->arena, name, table);
}

#define OVERFLOW_NAMES(stem)                                                                                  \
    "__builtin_" stem "_overflow __builtin_" stem "_overflow_p __builtin_s" stem "_overflow __builtin_s" stem \
    "l_overflow __builtin_s" stem "ll_overflow __builtin_u" stem "_overflow __builtin_u" stem                 \
    "l_overflow __builtin_u" stem "ll_overflow"

sly_form_parser *sly_find_library_form(const sly_token *name)
{
    static const struct {
        const char *names;
        sly_form_parser *parse;
    } forms[] = {
        {OVERFLOW_NAMES("add"), parse_overflow},      {OVERFLOW_NAMES("sub"), parse_overflow},
        {OVERFLOW_NAMES("mul"), parse_overflow},      {"__builtin_complex", sly_parse_complex},
        {"__builtin_constant_p", parse_is_constant},  {"__builtin_assume_aligned", parse_assume_aligned},
        {"sley_native_case_table", parse_case_table},
    };
    for (int k = 0; k < SLY_LENGTH(forms); k++)
        if (sly_is_among(name, forms[k].names))
            return forms[k].parse;
    return NULL;
}
