/* The grammar of expressions. */
#include "base/util.h"
#include "compile/parse/complex.h"
#include "compile/tree/image.h"

static sly_expr *parse_unary(sly_parser *in);

static bool starts_bracketed_type(sly_parser *in)
{
    return sly_sees(in, "(") && sly_starts_type(in, in->at.token->next);
}

static const sly_ctype *parse_bracketed_type(sly_parser *in, sly_stmts *scales)
{
    sly_stmts *const outer_scales = in->at.scales;
    sly_expect(in, "(");
    in->at.scales = in->at.function || outer_scales ? scales : NULL;
    const sly_ctype *const type = sly_parse_type_name(in);
    in->at.scales = outer_scales;
    sly_expect(in, ")");
    return type;
}

static sly_expr *after_scales(sly_parser *in, sly_stmts scales, sly_expr *value)
{
    return scales.first ? sly_after_statements(in, value->where, scales, value) : value;
}

/* statement-expression =  "(" braces ")"
 * Its value is that of its last statement, which as a statement has been cast to void. */
static sly_expr *parse_statement_expression(sly_parser *in, const sly_token *opening)
{
    sly_stmts list = {0};
    sly_expr *value = NULL;
    if (!in->at.function)
        sly_refuse(in->arena, opening, "a statement expression must stand in a function");
    sly_nest(in->arena, opening, SLY_STATEMENTS);
    sly_open_scope(in);
    sly_parse_braces(in, &list);
    sly_close_scope(in);
    sly_unnest(in->arena, SLY_STATEMENTS);
    if (list.last && list.last->kind == SLY_STMT_EVALUATE && list.last->value->kind == SLY_EXPR_CONVERT) {
        value = sly_value_of(in, list.last->value->operands[0]);
        *list.last = (sly_stmt){.kind = SLY_STMT_BLOCK, .where = opening};
    }
    return sly_after_statements(in, opening, list, value);
}

/* Whether it is a type that no value in device code has. */
static bool names_missing_type(const sly_token *token)
{
    bool is_complex = false, is_long = false;
    for (; token->kind == SLY_NAME; token = token->next) {
        if (sly_is_among(token, "__int128 _Float16"))
            return true;
        is_complex |= sly_is_among(token, "_Complex __complex__");
        is_long |= sly_is(token, "long");
    }
    return is_complex && is_long;
}

static bool ends_item(const sly_token *token, const sly_token *closing)
{
    return closing ? token == closing : sly_is_among(token, ", )");
}

/* The name or the _Generic that is all of a case's expression, in any brackets; else NULL. */
static const sly_token *only_item_of_case(const sly_token *first)
{
    const sly_token *closing = NULL;
    for (; sly_is(first, "(") && ends_item(sly_after(first), closing); first = first->next)
        closing = first->partner;
    if (sly_is(first, "_Generic"))
        return sly_is(first->next, "(") && ends_item(sly_after(first->next), closing) ? first : NULL;
    return sly_is_identifier(first) && ends_item(first->next, closing) ? first : NULL;
}

static sly_expr *parse_named(sly_parser *in, const sly_token *name);

/* generic = "_Generic" "(" assignment ("," (type-name | "default") ":" assignment)+ ")"
 * Only the chosen expression is read, as the others may name what device code lacks. `next` follows it, and any
 * brackets around it. */
static sly_expr *parse_generic(sly_parser *in, const sly_token *next)
{
    const sly_token *const opening = sly_expect(in, "("), *chosen = NULL;
    in->at.unevaluated++;
    const sly_ctype *const type = sly_value_of(in, sly_parse_assignment(in))->type;
    in->at.unevaluated--;
    while (sly_accept(in, ",")) {
        if (sly_accept(in, "default")) {
            chosen = chosen ? chosen : in->at.token;
        } else if (!names_missing_type(in->at.token)) {
            const sly_ctype *const candidate = sly_parse_type_name(in);
            chosen = !candidate->qualifiers && sly_are_compatible(candidate, type) ? in->at.token : chosen;
        }
        sly_skip_item(in);
    }
    sly_expect(in, ")");
    if (!chosen)
        sly_refuse(in->arena, opening, "this _Generic has no case for %s", sly_spell_type(in->arena, type));
    in->at.token = chosen;
    sly_expect(in, ":");
    const sly_token *const callee = sly_is(next, "(") ? only_item_of_case(in->at.token) : NULL;
    if (callee && sly_is(callee, "_Generic")) {
        in->at.token = callee->next;
        return parse_generic(in, next);
    }
    sly_expr *const result = callee ? NULL : sly_parse_assignment(in);
    in->at.token = next;
    return callee ? parse_named(in, callee) : result;
}

/* The name has been read, and the arguments follow if it is a function's. */
static sly_expr *parse_named(sly_parser *in, const sly_token *name)
{
    const sly_token *const next = in->at.token;
    in->at.token = name; /* for the place of an error in its declaration */
    const sly_symbol *const symbol = sly_look_up(in, name->spelling, SLY_ORDINARY_NAMES);
    in->at.token = next;
    if (!symbol)
        return sly_parse_builtin(in, name);
    switch (symbol->kind) {
    case SLY_SYMBOL_OBJECT:
        return sly_use_of(in->arena, name, symbol->object);
    case SLY_SYMBOL_CONSTANT:
        return sly_integer(in->arena, name, symbol->constant->type, symbol->constant->integer);
    case SLY_SYMBOL_FUNCTION:
        return sly_parse_call(in, name, symbol->function);
    default:
        in->at.token = name;
        sly_refuse_unexpected(in, "a value");
    }
}

/* The name or the _Generic that is all that these brackets hold, as in (f)(x) or (*f)(x); else NULL. */
static const sly_token *only_item_in(const sly_token *opening)
{
    const bool is_called = sly_is(sly_after(opening), "(");
    const sly_token *first = opening->next;
    while (is_called && sly_is_among(first, "* &"))
        first = first->next;
    if (sly_is(first, "_Generic"))
        return sly_is(first->next, "(") && sly_after(first->next) == opening->partner ? first : NULL;
    return sly_is_identifier(first) && first->next == opening->partner ? first : NULL;
}

/* primary = number | literal | identifier | "(" expression ")" | statement-expression | generic */
static sly_expr *parse_primary(sly_parser *in)
{
    const sly_token *const token = in->at.token;
    if (token->kind == SLY_NUMBER)
        return sly_parse_number(in);
    if (token->kind == SLY_LITERAL)
        return sly_parse_literal(in);
    if (sly_is_identifier(token))
        return parse_named(in, sly_advance(in));
    if (sly_accept(in, "_Generic"))
        return parse_generic(in, sly_after(in->at.token));
    if (!sly_accept(in, "("))
        sly_refuse_unexpected(in, "a value");
    const sly_token *const alone = only_item_in(token);
    if (alone && sly_is(alone, "_Generic")) {
        in->at.token = alone->next;
        return parse_generic(in, sly_after(token));
    }
    if (alone) {
        in->at.token = sly_after(token);
        return parse_named(in, alone);
    }
    sly_expr *const inner = sly_sees(in, "{") ? parse_statement_expression(in, token) : sly_parse_expression(in);
    sly_expect(in, ")");
    return inner;
}

static sly_expr *parse_increment(sly_parser *in, const sly_token *token, sly_expr *place, bool is_postfix)
{
    return sly_apply_assignment(in, token, sly_is(token, "++") ? SLY_OP_ADD : SLY_OP_SUBTRACT, place,
                                sly_integer(in->arena, token, sly_basic(SLY_C_INT), 1), is_postfix);
}

/* postfixes = ("[" expression "]" | "." identifier | "->" identifier | "++" | "--")* */
static sly_expr *parse_postfixes(sly_parser *in, sly_expr *expr)
{
    for (;;) {
        const sly_token *const token = in->at.token;
        if (sly_accept(in, "[")) {
            expr = sly_apply_subscript(in, token, expr, sly_parse_expression(in));
            sly_expect(in, "]");
        } else if (sly_accept(in, ".")) {
            expr = sly_apply_member(in, expr, sly_expect_identifier(in));
        } else if (sly_accept(in, "->")) {
            expr = sly_apply_member(in, sly_apply_unary(in, token, expr), sly_expect_identifier(in));
        } else if (sly_accept(in, "++") || sly_accept(in, "--")) {
            expr = parse_increment(in, token, expr, true);
        } else if (sly_is(token, "(")) {
            sly_refuse_function_pointer(in, token);
        } else {
            return expr;
        }
    }
}

/* compound-literal = "(" type-name ")" braced */
static sly_expr *parse_compound_literal(sly_parser *in, const sly_token *opening, const sly_ctype *type)
{
    sly_object *const object = sly_new_object(in->arena, opening, "literal", type);
    object->initializer = sly_parse_initializer(in, &object->type);
    const bool is_static = !in->at.function && !in->at.unevaluated && object->type->kind == SLY_C_ARRAY;
    if (is_static)
        sly_make_static(in, object);
    sly_expr *const literal = sly_use_of(in->arena, opening, object);
    literal->kind = is_static ? SLY_EXPR_OBJECT : SLY_EXPR_LITERAL;
    if (!is_static)
        sly_count_inner_depth(in->arena, literal);
    return parse_postfixes(in, literal);
}

/* In C++ a character, a comparison and a choice keep their narrow types. */
static void refuse_cplusplus_size(sly_parser *in, const sly_expr *operand)
{
    if (sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_) && !sly_is_lvalue(operand) && operand->type->kind == SLY_C_INT)
        sly_refuse(in->arena, operand->where, "C++ and C may give this value different sizes: name the type");
}

/* gcc's _Alignof takes an expression too. */
static int alignment_of_operand(const sly_expr *operand, const sly_ctype *type)
{
    if (operand && operand->kind == SLY_EXPR_MEMBER)
        return operand->member->alignment;
    const bool is_object = operand && operand->kind == SLY_EXPR_OBJECT;
    return is_object && operand->object->alignment ? operand->object->alignment : sly_alignment_of(type);
}

/* size = ("sizeof" | "_Alignof") ("(" type-name ")" | unary) */
static sly_expr *parse_size(sly_parser *in)
{
    const sly_token *const keyword = sly_advance(in);
    const sly_ctype *type, *const size_type = sly_basic(SLY_C_UINT64);
    sly_expr *operand = NULL;
    sly_stmts scales = {0};
    in->at.unevaluated++;
    if (starts_bracketed_type(in) && !sly_is(sly_after(in->at.token), "{")) {
        type = parse_bracketed_type(in, &scales);
    } else {
        operand = parse_unary(in);
        const bool is_parameter = operand->kind == SLY_EXPR_OBJECT && operand->object->space == SLY_IN_SHARED;
        refuse_cplusplus_size(in, operand);
        type = is_parameter ? sly_value_of(in, operand)->type : operand->type;
    }
    in->at.unevaluated--;
    if (type->kind != SLY_C_VOID)
        sly_complete(in, keyword, type);
    if (!sly_is(keyword, "sizeof"))
        return sly_integer(in->arena, keyword, size_type, (uint64_t)alignment_of_operand(operand, type));
    sly_expr *const size = sly_integer(in->arena, keyword, size_type, (uint64_t)sly_size_of(type));
    if (!type->scale)
        return size;
    if (operand)
        sly_add_statement(in->arena, &scales, keyword, SLY_STMT_EVALUATE, sly_cast(in, operand, sly_basic(SLY_C_VOID)));
    return after_scales(
        in, scales, sly_apply_binary(in, keyword, SLY_OP_MULTIPLY, size, sly_use_of(in->arena, keyword, type->scale)));
}

static sly_expr *parse_prefixed(sly_parser *in)
{
    const sly_token *const token = in->at.token;
    if (sly_is(token, "sizeof") || sly_is(token, "_Alignof"))
        return parse_size(in);
    if (sly_is_among(token, "__real__ __real __imag__ __imag")) {
        sly_advance(in);
        return sly_complex_part(in, token, parse_unary(in), sly_is_among(token, "__imag__ __imag"));
    }
    if (token->kind != SLY_SYMBOL)
        return parse_postfixes(in, parse_primary(in));
    if (sly_accept(in, "++") || sly_accept(in, "--"))
        return parse_increment(in, token, parse_unary(in), false);
    if (sly_is(token, "&&"))
        sly_refuse(in->arena, token, "a label's address can't be taken in device code: use a switch");
    if (sly_is_among(token, "& * + - ~ !")) {
        sly_advance(in);
        return sly_apply_unary(in, token, parse_unary(in));
    }
    if (!starts_bracketed_type(in))
        return parse_postfixes(in, parse_primary(in));
    sly_stmts scales = {0};
    const sly_ctype *const type = parse_bracketed_type(in, &scales);
    if (!sly_sees(in, "{"))
        return after_scales(in, scales, sly_cast(in, parse_unary(in), type));
    if (scales.first || type->scale)
        sly_refuse_variable_length(in, token);
    return parse_compound_literal(in, token, type);
}

/* unary = ("++" | "--" | "&" | "*" | "+" | "-" | "~" | "!" | "(" type-name ")") unary | size
 *       | (primary | compound-literal) postfixes */
static sly_expr *parse_unary(sly_parser *in)
{
    sly_lengthen_chain(in);
    sly_expr *const expr = parse_prefixed(in);
    in->chain--;
    return expr;
}

/* The binary operation whose spelling is the token's, but for `suffix`. */
static sly_operation operation_of(const sly_token *token, const char *suffix)
{
    const char *const text = token->spelling->text;
    const sly_operation last = *suffix ? SLY_OP_BIT_OR : SLY_OP_OR;
    for (sly_operation operation = SLY_OP_MULTIPLY; token->kind == SLY_SYMBOL && operation <= last; operation++) {
        const char *const spelled = sly_operations[operation].text;
        if (text[0] == spelled[0] && sly_starts_with(text, spelled) && strcmp(text + strlen(spelled), suffix) == 0)
            return operation;
    }
    return SLY_OP_NONE;
}

/* binary = unary (binary-operator unary)*, taking the operators above the precedence `lowest` */
static sly_expr *parse_binary(sly_parser *in, int lowest)
{
    sly_expr *left = parse_unary(in);
    for (;;) {
        const sly_operation operation = operation_of(in->at.token, "");
        const int precedence = sly_operations[operation].precedence;
        if (precedence <= lowest)
            return left;
        const sly_token *const token = sly_advance(in);
        left = sly_apply_binary(in, token, operation, left, parse_binary(in, precedence));
    }
}

/* conditional = binary ("?" expression? ":" conditional)? */
static sly_expr *parse_conditional(sly_parser *in)
{
    sly_expr *const condition = parse_binary(in, 0);
    const sly_token *const mark = in->at.token;
    if (!sly_accept(in, "?"))
        return condition;
    sly_lengthen_chain(in);
    sly_expr *const yes = sly_sees(in, ":") ? NULL : sly_parse_expression(in);
    sly_expect(in, ":");
    sly_expr *const no = parse_conditional(in);
    in->chain--;
    return sly_apply_choice(in, mark, condition, yes, no);
}

/* assignment = conditional (assignment-operator assignment)? */
sly_expr *sly_parse_assignment(sly_parser *in)
{
    sly_expr *const place = parse_conditional(in);
    const sly_operation operation = operation_of(in->at.token, "=");
    if (operation == SLY_OP_NONE && !sly_sees(in, "="))
        return place;
    const sly_token *const token = sly_advance(in);
    sly_lengthen_chain(in);
    sly_expr *const value = sly_parse_assignment(in);
    in->chain--;
    return sly_apply_assignment(in, token, operation, place, value, false);
}

/* expression = assignment ("," assignment)* */
sly_expr *sly_parse_expression(sly_parser *in)
{
    sly_expr *left = sly_parse_assignment(in);
    for (const sly_token *comma = in->at.token; sly_accept(in, ","); comma = in->at.token) {
        sly_expr *const operands[] = {sly_cast(in, left, sly_basic(SLY_C_VOID)),
                                      sly_value_of(in, sly_parse_assignment(in))};
        left =
            sly_new_expr(in->arena, comma, SLY_EXPR_COMMA, sly_unqualified(in->arena, operands[1]->type), 2, operands);
    }
    return left;
}

sly_expr *sly_parse_constant(sly_parser *in)
{
    const sly_token *const first = in->at.token;
    sly_expr *const value = sly_value_of(in, parse_conditional(in));
    if (!sly_is_constant(value) || !sly_is_integer(value->type))
        sly_refuse(in->arena, first, "this must be an integer constant");
    return value;
}

sly_expr *sly_parse_index(sly_parser *in)
{
    return sly_as_if_assigned(in, sly_parse_assignment(in), sly_basic(SLY_C_INT64));
}

static sly_expr *add_offsets(sly_parser *in, sly_expr *a, sly_expr *b)
{
    if (sly_is_zero(a) || sly_is_zero(b))
        return sly_is_zero(a) ? b : a;
    return sly_binary(in->arena, b->where, SLY_OP_ADD, a, b);
}

static sley_index offset_of_member(sly_parser *in, const sly_ctype **type, const sly_token *name)
{
    for (sley_index offset = 0;;) {
        const sly_tag *const tag = sly_complete(in, name, *type)->tag;
        const sly_member *const member = tag ? sly_find_member(in, tag, name) : NULL;
        if (!member || member->is_bit_field)
            sly_refuse(in->arena, name, "%s has no member %s", sly_spell_type(in->arena, *type), name->spelling->text);
        offset += member->offset;
        *type = sly_qualified(in->arena, member->type, (*type)->qualifiers);
        if (member->name)
            return offset;
    }
}

/* member-path = identifier ("." identifier | "[" expression "]")* */
sly_expr *sly_parse_member_path(sly_parser *in, const sly_ctype **type)
{
    sly_expr *offset = sly_long(in->arena, in->at.token, 0);
    do {
        const sly_token *const name = sly_expect_identifier(in);
        offset = add_offsets(in, offset, sly_long(in->arena, name, offset_of_member(in, type, name)));
        while ((*type)->kind == SLY_C_ARRAY && sly_accept(in, "[")) {
            *type = (*type)->base;
            sly_expr *const size = sly_long(in->arena, name, sly_size_of(*type));
            offset = add_offsets(in, offset, sly_binary(in->arena, name, SLY_OP_MULTIPLY, sly_parse_index(in), size));
            sly_expect(in, "]");
        }
    } while (sly_accept(in, "."));
    return offset;
}
