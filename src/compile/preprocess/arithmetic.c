/* The arithmetic of #if. */
#include "compile/preprocess/reader.h"

#include <stdlib.h>

typedef struct value {
    uint64_t bits;
    bool is_unsigned;
} value;

typedef struct parser {
    sly_arena *arena;
    const sly_token *directive, *token;
} parser;

static _Noreturn void refuse_syntax(const parser *in)
{
    sly_refuse(in->arena, in->directive, "this condition is malformed at %s",
               in->token ? in->token->spelling->text : "its end");
}

static bool accept(parser *in, const char *text)
{
    const bool found = in->token && sly_is(in->token, text);
    if (found)
        in->token = in->token->next;
    return found;
}

static void expect(parser *in, const char *text)
{
    if (!accept(in, text))
        refuse_syntax(in);
}

static value truth(bool condition)
{
    return (value){condition, false};
}

static value parse_constant(const parser *in)
{
    const char *const text = in->token->spelling->text;
    if (in->token->kind == SLY_NAME)
        return truth(false);
    if (in->token->kind == SLY_LITERAL && text[0] == '\'' && text[2] == '\'' && text[1] != '\\')
        return (value){(uint64_t)text[1], false};

    char *suffix;
    const bool is_binary = text[0] == '0' && (text[1] == 'b' || text[1] == 'B');
    const uint64_t bits = is_binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    if (in->token->kind != SLY_NUMBER || suffix[strspn(suffix, "uUlL")] != '\0')
        refuse_syntax(in);
    return (value){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
}

static value parse_expression(parser *in, int lowest, bool is_live);

static value parse_operand(parser *in, bool is_live)
{
    value result;
    const sly_token *const token = in->token;
    if (!token)
        refuse_syntax(in);
    sly_nest(in->arena, token, SLY_OPERANDS);
    if (accept(in, "(")) {
        result = parse_expression(in, 0, is_live);
        expect(in, ")");
    } else if (accept(in, "!")) {
        result = truth(!parse_operand(in, is_live).bits);
    } else if (accept(in, "+") || accept(in, "-") || accept(in, "~")) {
        result = parse_operand(in, is_live);
        if (sly_is(token, "-"))
            result.bits = 0 - result.bits;
        else if (sly_is(token, "~"))
            result.bits = ~result.bits;
    } else {
        result = parse_constant(in);
        in->token = token->next;
    }
    sly_unnest(in->arena, SLY_OPERANDS);
    return result;
}

/* 0 for a token that is no binary operator. */
static int precedence(const sly_token *token)
{
    static const char *const levels[] = {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t k = 0; k < sizeof levels / sizeof *levels; k++)
        if (sly_is_among(token, levels[k]))
            return (int)k + 1;
    return 0;
}

static bool is_less(value a, value b)
{
    return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static uint64_t quotient(value a, value b)
{
    if (b.bits == 0)
        return 0;
    if (a.is_unsigned || b.is_unsigned)
        return a.bits / b.bits;
    return (int64_t)b.bits == -1 ? 0 - a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
}

static value shifted(value a, uint64_t places, bool left)
{
    places = places < 63 ? places : 63;
    if (left)
        a.bits <<= places;
    else
        a.bits = a.is_unsigned ? a.bits >> places : (uint64_t)((int64_t)a.bits >> places);
    return a;
}

static value apply(const char *operation, value a, value b)
{
    const bool is_unsigned = a.is_unsigned || b.is_unsigned, doubled = operation[1] == operation[0];
    const bool or_equal = operation[1] == '=' && a.bits == b.bits;
    switch (operation[0]) {
    case '|':
        return doubled ? truth(a.bits || b.bits) : (value){a.bits | b.bits, is_unsigned};
    case '&':
        return doubled ? truth(a.bits && b.bits) : (value){a.bits & b.bits, is_unsigned};
    case '^':
        return (value){a.bits ^ b.bits, is_unsigned};
    case '=':
        return truth(a.bits == b.bits);
    case '!':
        return truth(a.bits != b.bits);
    case '<':
        return doubled ? shifted(a, b.bits, true) : truth(or_equal || is_less(a, b));
    case '>':
        return doubled ? shifted(a, b.bits, false) : truth(or_equal || is_less(b, a));
    case '+':
        return (value){a.bits + b.bits, is_unsigned};
    case '-':
        return (value){a.bits - b.bits, is_unsigned};
    case '*':
        return (value){a.bits * b.bits, is_unsigned};
    case '/':
        return (value){quotient(a, b), is_unsigned};
    default:
        return (value){a.bits - quotient(a, b) * b.bits, is_unsigned};
    }
}

static value parse_choice(parser *in, bool condition, bool is_live)
{
    sly_nest(in->arena, in->directive, SLY_OPERANDS);
    const value yes = parse_expression(in, 0, is_live && condition);
    expect(in, ":");
    const value no = parse_expression(in, 0, is_live && !condition);
    sly_unnest(in->arena, SLY_OPERANDS);
    return (value){condition ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
}

/* Takes operators above the precedence `lowest`. An operand that is not live may divide by zero. */
static value parse_expression(parser *in, int lowest, bool is_live)
{
    value left = parse_operand(in, is_live);
    while (in->token && precedence(in->token) > lowest) {
        const sly_token *const operation = in->token;
        const bool is_decided = sly_is(operation, left.bits ? "||" : "&&");
        in->token = operation->next;
        const value right = parse_expression(in, precedence(operation), is_live && !is_decided);
        if (is_live && right.bits == 0 && sly_is_among(operation, "/ %"))
            sly_refuse(in->arena, operation, "this condition divides by zero");
        left = apply(operation->spelling->text, left, right);
    }
    return lowest == 0 && accept(in, "?") ? parse_choice(in, left.bits != 0, is_live) : left;
}

static void replace_defined(sly_preprocessor *all, sly_token *token, const char **doubt)
{
    for (; token; token = token->next) {
        if (!sly_is(token, "defined"))
            continue;
        const bool in_brackets = sly_is(token->next, "(");
        const sly_token *const name = in_brackets ? token->next->next : token->next;
        if (!sly_is_name(name) || (in_brackets && !sly_is(name->next, ")")))
            sly_refuse(all->arena, token, "`defined` needs a name");
        token->spelling = sly_intern(all->arena, sly_test_defined(all, name, doubt) ? "1" : "0", 1);
        token->kind = SLY_NUMBER;
        token->next = in_brackets ? name->next->next : name->next;
    }
}

bool sly_evaluate(sly_preprocessor *all, sly_token *directive, const char **doubt)
{
    replace_defined(all, directive->next, doubt);
    for (const sly_token *token = directive->next; token; token = token->next)
        if (sly_is_name(token) && token->spelling->macro && token->spelling->facts &&
            token->spelling->facts->origin != SLY_FROM_PRELUDE)
            (void)sly_test_defined(all, token, doubt);
    parser in = {all->arena, directive, sly_expand(all->arena, directive->next)};
    for (const sly_token *token = in.token; token; token = token->next)
        if (sly_is_name(token))
            (void)sly_test_defined(all, token, doubt);
    if (*doubt)
        return false;
    const value result = parse_expression(&in, 0, true);
    if (in.token)
        refuse_syntax(&in);
    return result.bits != 0;
}
