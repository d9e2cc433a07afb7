/* Complex products, quotients and functions, with the bits that they have in the host's loops.
 *
 * The prelude's code is for GPUs: it rounds quotients in its own way, and its rare cases would be most of the output.
 * Here the usual case is a few vector operations, and any lane that is not usual gets C's own operator. */
#include "compile/vector/generator.h"

#include <sley/detail/host_flags.h>

enum { LIBRARY_INSTRUCTIONS = 80 };

typedef struct pair {
    const sly_value *real, *imaginary;
} pair;

static pair parts_of(const sly_value *number)
{
    return (pair){number->parts[0], number->parts[1]};
}

static const sly_value *whole_of(sly_generator *gen, pair parts)
{
    sly_value *const whole = sly_new_value(gen, SLY_PARTS, SLY_I64, sly_limits_of(SLY_I64));
    whole->parts = SLY_NEW_ARRAY(gen->arena, const sly_value *, 2);
    whole->parts[0] = parts.real;
    whole->parts[1] = parts.imaginary;
    return whole;
}

static bool are_uniform(pair z, pair w)
{
    return sly_is_uniform(z.real) && sly_is_uniform(z.imaginary) && sly_is_uniform(w.real) &&
           sly_is_uniform(w.imaginary);
}

static const char *as_scalar(sly_generator *gen, pair z)
{
    const char *const real = sly_one_lane(gen, z.real), *const imaginary = sly_one_lane(gen, z.imaginary);
    return SLY_TEXT(gen, "__builtin_complex(%s, %s)", real, imaginary);
}

static pair from_scalar(sly_generator *gen, sly_number type, const char *expression)
{
    const int number = ++gen->serial;
    SLY_LINE(gen, "%sc z%d = %s;", sly_type_name(type), number, expression);
    const sly_value *const real =
        sly_new_uniform(gen, type, sly_limits_of(type), SLY_TEXT(gen, "__real__ z%d", number));
    return (pair){real, sly_new_uniform(gen, type, sly_limits_of(type), SLY_TEXT(gen, "__imag__ z%d", number))};
}

static const sly_value *own_copy(sly_generator *gen, const sly_value *value)
{
    const int size = value->type.size;
    sly_add_cost(gen, -sly_register_count(gen, size));
    return sly_map(gen, sly_new_vector(gen, SLY_VARYING, value->type, value->limits, size), "$0",
                   sly_in_lanes(gen, value, size), NULL, NULL);
}

/* The result is `usual`, except in the active lanes of `is_rare`, where it is function(z, w). */
static pair except_where(sly_generator *gen, const sly_value *is_rare, pair usual, const char *function, pair z, pair w)
{
    const sly_number type = z.real->type;
    const sly_value *const lanes = sly_logic(gen, SLY_OP_BIT_AND, gen->now.path.mask, is_rare);
    const pair result = {own_copy(gen, usual.real), own_copy(gen, usual.imaginary)};
    const sly_value *operands[] = {result.real,
                                   result.imaginary,
                                   z.real,
                                   z.imaginary,
                                   w.real,
                                   w.imaginary,
                                   sly_trimmed_mask(gen, lanes, type.size)};
    for (int k = 2; k < 6; k++)
        operands[k] = sly_in_lanes(gen, operands[k], type.size);
    SLY_LINE(gen, "if (unlikely(%s)) {", sly_any_lane(gen, lanes));
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *arguments = function;
        for (int operand = 0; operand < SLY_LENGTH(operands); operand++)
            arguments = SLY_TEXT(gen, "%s, %s", arguments, sly_register(gen, operands[operand], k));
        SLY_LINE(gen, "apply(%s, %s);", sly_type_name(type), arguments);
    }
    sly_add_line(gen, "}");
    gen->now.tally.features |= SLY_HAS_SCALAR_HOST;
    return result;
}

static const sly_value *operate(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b)
{
    sly_count_operation(gen);
    return sly_operate(gen, operation, a, b);
}

static const sly_value *times(sly_generator *gen, const sly_value *a, const sly_value *b)
{
    return operate(gen, SLY_OP_MULTIPLY, a, b);
}

static const sly_value *is_nan(sly_generator *gen, const sly_value *x)
{
    return operate(gen, SLY_OP_UNEQUAL, x, x);
}

static pair textbook_product(sly_generator *gen, pair z, pair w)
{
    const sly_value *const ac = times(gen, z.real, w.real), *const bd = times(gen, z.imaginary, w.imaginary);
    const sly_value *const ad = times(gen, z.real, w.imaginary), *const bc = times(gen, z.imaginary, w.real);
    const sly_value *const real = operate(gen, SLY_OP_SUBTRACT, ac, bd);
    return (pair){real, operate(gen, SLY_OP_ADD, ad, bc)};
}

static pair multiply(sly_generator *gen, pair z, pair w, const char *function)
{
    const pair product = textbook_product(gen, z, w);
    return except_where(gen, is_nan(gen, product.real), product, function, z, w);
}

static pair converted(sly_generator *gen, pair z, sly_number type)
{
    const sly_value *const real = sly_as_number(gen, z.real, type);
    return (pair){real, sly_as_number(gen, z.imaginary, type)};
}

static pair over(sly_generator *gen, pair z, const sly_value *divisor)
{
    const sly_value *const real = operate(gen, SLY_OP_DIVIDE, z.real, divisor);
    return (pair){real, operate(gen, SLY_OP_DIVIDE, z.imaginary, divisor)};
}

static pair divide_in_doubles(sly_generator *gen, pair z, pair w, const char *function)
{
    const pair above = converted(gen, z, SLY_F64), below = converted(gen, w, SLY_F64);
    const pair conjugate = {below.real, sly_negate(gen, below.imaginary)};
    const sly_value *const square = times(gen, below.real, below.real);
    const sly_value *const norm = operate(gen, SLY_OP_ADD, square, times(gen, below.imaginary, below.imaginary));
    const pair quotient = converted(gen, over(gen, textbook_product(gen, above, conjugate), norm), SLY_F32);
    return except_where(gen, is_nan(gen, quotient.real), quotient, function, z, w);
}

static const sly_value *compare_with(sly_generator *gen, sly_operation operation, const sly_value *x, double bound)
{
    return operate(gen, operation, x, sly_known_real(gen, x->type, bound));
}

/* Within these bounds the compilers' library scales nothing, or scales exactly. */
static const double least_usual = 0x1p-200, most_usual = 0x1p200;

static const sly_value *is_zero_or_usual(sly_generator *gen, const sly_value *size)
{
    const sly_value *const is_large_enough = compare_with(gen, SLY_OP_GREATER, size, least_usual);
    return sly_logic(gen, SLY_OP_BIT_OR, is_large_enough, compare_with(gen, SLY_OP_EQUAL, size, 0));
}

static pair swapped_if(sly_generator *gen, const sly_value *swaps, pair z)
{
    const sly_value *const first = sly_select(gen, swaps, z.imaginary, z.real);
    return (pair){first, sly_select(gen, swaps, z.real, z.imaginary)};
}

static pair sizes_of(sly_generator *gen, pair z)
{
    const sly_value *const real = sly_magnitude_of(gen, z.real);
    return (pair){real, sly_magnitude_of(gen, z.imaginary)};
}

static const sly_value *are_usual(sly_generator *gen, pair above, pair below)
{
    const sly_value *const size = operate(gen, SLY_OP_ADD, above.real, above.imaginary);
    const sly_value *const both = operate(gen, SLY_OP_ADD, below.real, below.imaginary);
    const sly_value *const is_upright = operate(gen, SLY_OP_LESS, below.real, below.imaginary);
    const sly_value *const tests[] = {compare_with(gen, SLY_OP_LESS, operate(gen, SLY_OP_ADD, size, both), most_usual),
                                      compare_with(gen, SLY_OP_GREATER, both, least_usual), is_zero_or_usual(gen, size),
                                      is_zero_or_usual(gen, sly_select(gen, is_upright, below.real, below.imaginary))};
    const sly_value *are = tests[0];
    for (int k = 1; k < SLY_LENGTH(tests); k++)
        are = sly_logic(gen, SLY_OP_BIT_AND, are, tests[k]);
    return are;
}

/* Smith's method. The parts are swapped so that the divisor's first is its larger. */
static pair divide_by_smith(sly_generator *gen, pair z, pair w, const char *function)
{
    const pair sizes = sizes_of(gen, w);
    const sly_value *const swaps = operate(gen, SLY_OP_LESS, sizes.real, sizes.imaginary);
    const pair above = swapped_if(gen, swaps, z), below = swapped_if(gen, swaps, w);
    const sly_value *const ratio = operate(gen, SLY_OP_DIVIDE, below.imaginary, below.real);
    const sly_value *const norm = operate(gen, SLY_OP_ADD, times(gen, below.imaginary, ratio), below.real);
    const sly_value *const real = operate(gen, SLY_OP_ADD, times(gen, above.imaginary, ratio), above.real);
    const pair terms = swapped_if(gen, swaps, (pair){above.imaginary, times(gen, above.real, ratio)});
    const pair quotient = over(gen, (pair){real, operate(gen, SLY_OP_SUBTRACT, terms.real, terms.imaginary)}, norm);
    return except_where(gen, sly_not(gen, are_usual(gen, sizes_of(gen, z), sizes)), quotient, function, z, w);
}

static pair divide(sly_generator *gen, pair z, pair w, const char *function)
{
    static const float operands[] = {0x1p70F, 12 * 0x1p70F, 7 * 0x1p70F};
    const sley_kernel_ *const kernel = gen->module->kernel;
    const bool is_single = z.real->type.size == 4;
    const int methods = kernel->find_division ? kernel->find_division(operands) : 0;
    if (!(methods & (is_single ? SLEY_DIVIDES_IN_DOUBLES_ : SLEY_DIVIDES_BY_SMITH_)))
        sly_give_up(gen, "its compiler divides complex numbers in a way that generated code could not match");
    return is_single ? divide_in_doubles(gen, z, w, function) : divide_by_smith(gen, z, w, function);
}

static const sly_value *call_operator(sly_generator *gen, bool divides, pair z, pair w)
{
    const sly_number type = z.real->type;
    const char *const function = SLY_TEXT(gen, "%s_%s", divides ? "divide" : "multiply", sly_type_name(type));
    if (are_uniform(z, w))
        return whole_of(
            gen, from_scalar(gen, type, SLY_TEXT(gen, "%s(%s, %s)", function, as_scalar(gen, z), as_scalar(gen, w))));
    return whole_of(gen, divides ? divide(gen, z, w, function) : multiply(gen, z, w, function));
}

static const sly_value *call_c_library(sly_generator *gen, const sly_expr *call, pair z, pair w)
{
    const sly_number type = z.real->type;
    const char *const name = call->function->name, *const real = sly_type_name(type);
    const bool gives_real = !sly_is_complex(call->type);
    sly_require_lanes(gen);
    gen->now.tally.scalar_cost += LIBRARY_INSTRUCTIONS * gen->weight * gen->lanes;
    if (are_uniform(z, w)) {
        const char *const second = call->count == 2 ? SLY_TEXT(gen, ", %s", as_scalar(gen, w)) : "";
        const char *const text = SLY_TEXT(gen, "__builtin_%s(%s%s)", name, as_scalar(gen, z), second);
        return gives_real ? sly_new_uniform(gen, type, sly_limits_of(type), text)
                          : whole_of(gen, from_scalar(gen, type, text));
    }
    sly_add_note(gen, "a function that has no vector form is called lane by lane");
    if (gives_real)
        return sly_by_lane(gen, type, SLY_TEXT(gen, "__builtin_%s(%s)", name, as_scalar(gen, z)), LIBRARY_INSTRUCTIONS);
    sly_add_declaration(gen,
                        SLY_TEXT(gen, call->count == 2 ? "%sc %s(%sc, %sc);" : "%sc %s(%sc);", real, name, real, real));
    sly_add_cost(gen, LIBRARY_INSTRUCTIONS * gen->lanes);
    return whole_of(gen, except_where(gen, sly_known(gen, SLY_I32, 1), z, name, z, w));
}

const sly_value *sly_call_complex(sly_generator *gen, const sly_expr *call, const sly_value *const *arguments)
{
    const char *const name = call->function->name;
    const sly_value *const first = arguments[0], *const last = arguments[call->count - 1];
    if (sly_is_named_in(gen, name, " sley_complex_multiply sley_complex_multiplyf "))
        return call_operator(gen, false, parts_of(first), parts_of(last));
    if (sly_starts_with(name, "sley_complex_divide_into_real"))
        return call_operator(gen, true, (pair){last, sly_known(gen, last->type, 0)}, parts_of(first));
    if (sly_starts_with(name, "sley_complex_divide") && !sly_starts_with(name, "sley_complex_divide_real"))
        return call_operator(gen, true, parts_of(first), parts_of(last));
    if (sly_starts_with(name, "sley_") || sly_is_named_in(gen, name, " creal crealf cimag cimagf conj conjf "))
        return NULL;
    const bool is_own = gen->module->kernel->flags & SLEY_KERNEL_OWNS_COMPLEX_;
    if (is_own && sly_is_named_in(gen, name, " cabs cabsf carg cargf cexp cexpf "))
        return NULL;
    return call_c_library(gen, call, parts_of(first), parts_of(last));
}
