/* Expressions. Each text binds as tightly as a cast. */
#include "generator.h"

#include <inttypes.h>
#include <string.h>

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int width_of(rank kind)
{
    return kind >= LONG ? 64 : 32;
}

static bool is_signed(rank kind)
{
    return kind == INT || kind == LONG;
}

static value made(const char *text, rank kind, int bits)
{
    return (value){text, kind, is_signed(kind) && bits < width_of(kind) ? bits : width_of(kind)};
}

value constant(generator *g, bool is_real)
{
    static const char *const reals[] = {"0.0", "-0.0", "0.1", "1e-40", "3e38", "16777217.0", "-2.5", "1e-3"};
    static const value edges[] = {{"INT_MAX", INT, 32},     {"INT_MIN", INT, 32},
                                  {"UINT_MAX", UINT, 32},   {"LONG_MIN", LONG, 64},
                                  {"LLONG_MAX", LONG, 64},  {"UINT64_MAX", ULONG, 64},
                                  {"0x80000000", UINT, 32}, {"2147483648", LONG, 32},
                                  {"'\\377'", INT, 8},      {"0", INT, 1},
                                  {"(-1)", INT, 1},         {"256", INT, 9}};
    if (is_real) {
        const bool is_float = one_in(g, 2);
        const char *const digits = one_in(g, 3) ? reals[below(g, 8)] : format(g, "%d.37", below(g, 200) - 100);
        return made(format(g, "(%s%s)", digits, is_float ? "f" : ""), is_float ? FLOAT : DOUBLE, 0);
    }
    switch (below(g, 6)) {
    case 0:
        return edges[below(g, 12)];
    case 1:
        return made(format(g, "%#" PRIx64 "UL", random_bits(g)), ULONG, 64);
    case 2:
        return made(format(g, "%" PRIu32 "U", (uint32_t)random_bits(g)), UINT, 32);
    case 3:
        return made(format(g, "(%dL)", below(g, 1 << 20) - (1 << 19)), LONG, 20);
    default:
        return made(format(g, "(%d)", below(g, 200) - 60), INT, 8);
    }
}

/* gcc and clang compute with a bit-field of over 32 bits in different widths. */
static bool is_wide_field(const type *scalar)
{
    return scalar->is_bit_field && scalar->bits > 32;
}

value value_of(generator *g, place scalar)
{
    const type *const own = scalar.type;
    return made(is_wide_field(own) ? format(g, "(%s)%s", own->name, scalar.text) : scalar.text, own->promoted,
                own->bits);
}

value stable_value(generator *g)
{
    const place *const variable = &g->variables[below(g, g->variable_count)];
    if (variable->is_counter)
        return made(variable->text, INT, 8);
    return made(format(g, "(n >> %d)", below(g, 24)), UINT, 32);
}

value as_integer(generator *g, value given)
{
    return given.rank >= FLOAT ? made(format(g, "whole(%s)", given.text), INT, 31) : given;
}

static value as_unsigned(generator *g, value given, rank kind)
{
    return made(format(g, "(%s)%s", kind >= LONG ? "uint64_t" : "unsigned", given.text), kind >= LONG ? ULONG : UINT,
                0);
}

const char *fitted(generator *g, value given, const type *target)
{
    if (target->promoted >= FLOAT || given.rank < FLOAT || strcmp(target->name, "bool") == 0)
        return given.text;
    return one_in(g, 2) && target->bits >= 8 ? format(g, "small(%s)", given.text) : as_integer(g, given).text;
}

/* Changes the right operand so that the operation is defined, and gives the result but for its text. */
static value make_safe(generator *g, value left, char operation, value *right)
{
    const bool takes_reals = left.rank >= FLOAT || strchr("+-*", operation);
    if (!takes_reals)
        *right = as_integer(g, *right);
    if (operation == '<' || operation == '>') {
        right->text = format(g, "(%s & %d)", right->text, width_of(left.rank) - 1);
        return made(NULL, left.rank, operation == '<' ? 64 : left.bits);
    }
    if (!takes_reals && (operation == '/' || operation == '%')) {
        const char *const divisor = format(g, "(%s & 1023) + 2", right->text);
        *right = made(format(g, one_in(g, 3) ? "(-(%s))" : "(%s)", divisor), right->rank, 11);
    }
    const rank kind = (rank)larger((int)left.rank, (int)right->rank);
    const int bits = operation == '*' ? left.bits + right->bits : larger(left.bits, right->bits) + 1;
    if (!strchr("+-*", operation) || !is_signed(kind) || bits < width_of(kind) - 1)
        return made(NULL, kind, bits);
    *right = as_unsigned(g, *right, kind);
    return made(NULL, right->rank, 0);
}

static const char *spelled(generator *g, char operation)
{
    return operation == '<' || operation == '>' ? format(g, "%c%c", operation, operation) : format(g, "%c", operation);
}

static char any_operation(generator *g, value left)
{
    return "+-*/+-*%&|^^><"[below(g, left.rank >= FLOAT ? 4 : 14)];
}

static value arithmetic(generator *g, value left, value right)
{
    const char operation = any_operation(g, left);
    if (operation == '<')
        left = as_unsigned(g, left, left.rank);
    value result = make_safe(g, left, operation, &right);
    result.text = format(g, "(%s %s %s)", left.text, spelled(g, operation), right.text);
    return result;
}

static value comparison(generator *g, value left, value right)
{
    static const char *const operators[] = {"<", "<=", ">", ">=", "==", "!=", "&&", "||"};
    return made(format(g, "(%s %s %s)", left.text, operators[below(g, 8)], right.text), INT, 1);
}

static value choice(generator *g, value condition, value yes, value no)
{
    return made(format(g, "(%s ? %s : %s)", condition.text, yes.text, no.text),
                (rank)larger((int)yes.rank, (int)no.rank), larger(yes.bits, no.bits));
}

static value unary(generator *g, value operand)
{
    const type *const target = any_scalar(g);
    switch (below(g, 6)) {
    case 0:
        return made(format(g, "(!%s)", operand.text), INT, 1);
    case 1:
        if (operand.rank >= FLOAT)
            return made(format(g, "sqrtf(fabsf(%s))", operand.text), FLOAT, 0);
        return made(format(g, "(~%s)", operand.text), operand.rank, operand.bits + 1);
    case 2:
        if (is_signed(operand.rank) && operand.bits >= width_of(operand.rank) - 1)
            operand = as_unsigned(g, operand, operand.rank);
        return made(format(g, "(-%s)", operand.text), operand.rank, operand.bits);
    default:
        return made(format(g, "(%s)%s", target->name, fitted(g, operand, target)), target->promoted, target->bits);
    }
}

value pure_value(generator *g, int depth)
{
    if (depth <= 0)
        return one_in(g, 5) ? constant(g, one_in(g, 5)) : value_of(g, find_place(g, (wish){0}));
    const int kind = below(g, 16);
    if (kind == 0)
        return call(g, false);
    const value first = pure_value(g, depth - 1);
    if (kind < 4)
        return unary(g, first);
    const value second = pure_value(g, below(g, depth));
    if (kind < 6)
        return comparison(g, first, second);
    return kind < 7 ? choice(g, first, second, pure_value(g, depth - 1)) : arithmetic(g, first, second);
}

const char *pure_value_of_type(generator *g, const type *target)
{
    if (target->count == 0)
        return fitted(g, pure_value(g, 2), target);
    const place first = find_place(g, (wish){.type = target}), second = find_place(g, (wish){.type = target});
    if (!first.text || !second.text || one_in(g, 4))
        return format(g, "(%s)%s", target->name, initializer(g, target, false));
    return one_in(g, 3) ? format(g, "(%s & 1 ? %s : %s)", stable_value(g).text, first.text, second.text) : first.text;
}

value assignment(generator *g)
{
    const bool takes_call = one_in(g, 4);
    place target = find_place(g, (wish){.to_write = true, .is_stable = takes_call});
    if (!target.text)
        return pure_value(g, 1);
    const value left = value_of(g, target);
    value right = takes_call ? call(g, true) : pure_value(g, 2);
    const char operation = any_operation(g, left);
    const bool can_step = !is_signed(left.rank) || left.bits < width_of(left.rank) - 1;
    if (one_in(g, 3) || is_wide_field(target.type) || (operation == '<' && is_signed(left.rank))) {
        target.text = format(g, "(%s = %s)", target.text, fitted(g, right, target.type));
    } else if (can_step && !takes_call && one_in(g, 4)) {
        const char *const step = one_in(g, 2) ? "++" : "--";
        target.text = one_in(g, 2) ? format(g, "(%s%s)", step, target.text) : format(g, "(%s%s)", target.text, step);
    } else {
        right = left.rank >= FLOAT ? right : as_integer(g, right);
        (void)make_safe(g, left, operation, &right);
        target.text = format(g, "(%s %s= %s)", target.text, spelled(g, operation), right.text);
    }
    return value_of(g, target);
}

/* A compiler may copy a struct at any time before the call, so no argument beside one has effects. */
static const char *argument_for(generator *g, const function *callee, int k, bool allows_effects)
{
    const type *const wanted = callee->parameters[k].type;
    for (int other = 0; other < callee->count; other++)
        allows_effects &= callee->parameters[other].is_pointer || callee->parameters[other].type->count == 0;
    if (!callee->parameters[k].is_pointer)
        return allows_effects && one_in(g, 2) ? fitted(g, call(g, true), wanted) : pure_value_of_type(g, wanted);
    const char *const pointer = find_pointer(g, (wish){wanted, .to_write = !callee->parameters[k].is_const});
    if (pointer)
        return pointer;
    const char *const values = initializer(g, wanted, true);
    return format(g, wanted->count > 0 ? "&(%s)%s" : "&(%s){%s}", wanted->name, values);
}

value call(generator *g, bool allows_effects)
{
    const function *const callee = &g->helpers[below(g, g->helper_count)];
    if (g->helper_count == 0 || g->calls_left == 0 || (callee->has_effects && !allows_effects))
        return pure_value(g, 0);
    g->calls_left--;
    const char *text = format(g, "%s(n + %d", callee->name, below(g, 1000));
    for (int k = 0; k < callee->count; k++)
        text = format(g, "%s, %s", text, argument_for(g, callee, k, allows_effects));
    place result = {format(g, "%s)", text), callee->result, .has_no_address = true};
    while (result.type->count > 0)
        result = part_of(g, result, true);
    return value_of(g, result);
}

value effectful_value(generator *g, int depth)
{
    if (depth <= 0)
        return one_in(g, 3) ? call(g, true) : assignment(g);
    const value first = one_in(g, 3) ? pure_value(g, 1) : effectful_value(g, depth - 1);
    const int kind = below(g, 7);
    if (kind == 0)
        return unary(g, first);
    if (kind == 1)
        return arithmetic(g, first, stable_value(g));
    const value second = effectful_value(g, below(g, depth));
    switch (kind) {
    case 2:
        return made(format(g, "(%s, %s)", first.text, second.text), second.rank, second.bits);
    case 3:
        return made(format(g, "({ NOTE(%s); %s; })", first.text, format(g, "+%s", second.text)), second.rank,
                    second.bits);
    case 4:
        return choice(g, first, second, effectful_value(g, 0));
    default:
        return made(format(g, "(%s %s %s)", first.text, kind == 5 ? "&&" : "||", second.text), INT, 1);
    }
}
