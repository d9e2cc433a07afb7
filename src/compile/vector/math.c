/* The math functions. Each gives the bits that it has in the host's loops: see <sley/detail/kernel_math.h>.
 *
 * Those that are inline there are parsed from the same headers, and vectorised as any helper is. Those that the library
 * exports for each width of vector are called. Exact ones are instructions, and the rest are the C library's, lane by
 * lane. */
#include "compile/analysis/pointers.h"
#include "compile/embedded.h"
#include "compile/parse/parse.h"
#include "compile/transform/lower.h"
#include "compile/vector/generator.h"

#include <sley/detail/math_functions.h>

#include <math.h>

#if defined(__GLIBC__) && defined(__x86_64__)
#define NAME_OF(T, name, operands, ordinary) " " #name
static const char exported[] =
    SLEY_EACH_BASIC_FUNCTION_(NAME_OF) SLEY_EACH_FALLBACK_FUNCTION_(NAME_OF) SLEY_EACH_FURTHER_FUNCTION_(NAME_OF) " ";
static const char partly_inlined[] =
    SLEY_EACH_BASIC_FUNCTION_(NAME_OF) " "; /* these call the exported form for huge operands */
#else
static const char exported[] = "", partly_inlined[] = "";
#endif

static const char inlined[] = " expf exp exp2f exp2 logf log log2f log2 tanhf erff powf pow sinf cosf ";

typedef struct sly_import {
    const char *name;
    int number;
    const struct sly_import *earlier;
} sly_import;

bool sly_is_named_in(sly_generator *gen, const char *name, const char *names)
{
    return strstr(names, SLY_TEXT(gen, " %s ", name)) != NULL;
}

static const sly_module *parse_inline_functions(sly_generator *gen)
{
    static const sley_parameter_ parameter = {"x", SLEY_USE_INOUT_, .type = SLEY_TYPE_INITIALIZER_(double)};
    sley_fragment_ *const fragment = SLY_NEW(gen->arena, sley_fragment_);
    *fragment = (sley_fragment_){.kind = SLEY_FRAGMENT_FILE_, .file = "sley/math"};
    fragment->text = SLY_TEXT(gen, "%s%s%s%s%s%s", sly_inline_math_start_h, sly_exp_log_h, sly_power_h, sly_sin_cos_h,
                              sly_trigonometry_h, sly_inline_math_h);
    sley_kernel_ *const kernel = SLY_NEW(gen->arena, sley_kernel_);
    *kernel = (sley_kernel_){1, 1, "sley_inline_math", &parameter, .flags = SLEY_KERNEL_IS_GCC_};
    const sley_fragment_ **const fragments = SLY_NEW(gen->arena, const sley_fragment_ *);
    bool is_spent;
    *fragments = fragment;
    kernel->fragments = fragments;
    const sley_status status = sly_open_program(gen->math_program, kernel, false, &is_spent);
    if (status == SLEY_ERROR_MEMORY)
        sly_run_out_of_memory(gen->arena);
    if (status != SLEY_OK)
        sly_refuse(gen->arena, NULL, "%s", sly_cause());
    sly_module *const module = sly_parse_kernel(gen->arena, gen->math_program, kernel);
    sly_analyse_pointers(module);
    sly_lower(module, false);
    return module;
}

static const sly_value *call_inline(sly_generator *gen, const char *name, const sly_value *const *arguments)
{
    const char *const full_name = SLY_TEXT(gen, "sley_inline_%s_", name);
    if (!*gen->math)
        *gen->math = parse_inline_functions(gen);
    gen->now.tally.features |= SLY_HAS_MATH;
    sly_require_lanes(gen);
    const sly_function *const function = sly_find_instance(*gen->math, full_name);
    return sly_inline_call(gen, function, arguments, NULL, true);
}

const char *sly_imported(sly_generator *gen, const char *name)
{
    const sly_import *found = gen->now.imports;
    while (found && strcmp(found->name, name) != 0)
        found = found->earlier;
    if (!found) {
        sly_import *const added = SLY_NEW(gen->arena, sly_import);
        *added = (sly_import){name, gen->now.imports ? gen->now.imports->number + 1 : 0, gen->now.imports};
        found = gen->now.imports = added;
    }
    return SLY_TEXT(gen, SLY_IMPORTS "[%d]", found->number);
}

void sly_print_imports(const sly_generator *gen, sly_text *source)
{
    const int count = gen->now.imports ? gen->now.imports->number + 1 : 0;
    sly_text_format(source, "void (*" SLY_IMPORTS "[%d])(void);\nconst char *const " SLY_IMPORT_NAMES "[%d] = {",
                    count + 1, count + 1);
    for (const sly_import *import = gen->now.imports; import; import = import->earlier)
        sly_text_format(source, "[%d] = \"%s\", ", import->number, import->name);
    sly_text_format(source, "[%d] = 0};\n", count);
}

static bool are_uniform(const sly_value *const *arguments, int count)
{
    bool are = true;
    for (int k = 0; k < count; k++)
        are &= sly_is_uniform(arguments[k]);
    return are;
}

/* `function` takes scalars. */
static const sly_value *call_scalar(sly_generator *gen, const char *function, sly_number type,
                                    const sly_value *const *arguments, int count, double instructions)
{
    const char *text = SLY_TEXT(gen, "%s(", function);
    sly_require_lanes(gen);
    for (int k = 0; k < count; k++)
        text = SLY_TEXT(gen, "%s%s%s", text, sly_one_lane(gen, arguments[k]), k + 1 < count ? ", " : ")");
    gen->now.tally.scalar_cost += instructions * gen->weight * gen->lanes;
    if (are_uniform(arguments, count))
        return sly_new_uniform(gen, type, sly_limits_of(type), text);
    sly_add_note(gen, "a function that has no vector form is called lane by lane");
    return sly_by_lane(gen, type, text, instructions);
}

/* `on_registers` has $0 to $2 for the arguments. */
static const sly_value *call_vector(sly_generator *gen, const char *on_registers, const sly_value *const *arguments,
                                    int count)
{
    const sly_number type = arguments[0]->type;
    const sly_value *vectors[3] = {0};
    for (int k = 0; k < count; k++)
        vectors[k] = sly_in_lanes(gen, arguments[k], type.size);
    return sly_map(gen, sly_new_vector(gen, SLY_VARYING, type, sly_limits_of(type), type.size), on_registers,
                   vectors[0], vectors[1], vectors[2]);
}

static const sly_value *call_exported(sly_generator *gen, const char *name, const sly_value *const *arguments,
                                      int count)
{
    enum { INSTRUCTIONS = 40 };
    const int bytes = gen->variant->vector_bytes;
    const char *const type = sly_type_name(arguments[0]->type);
    SLY_ASSUME(count == 1 || count == 2);
    const sly_value *operands[] = {arguments[0], arguments[count - 1]};
    if (are_uniform(arguments, count) || (bytes == 64 && gen->variant->instructions != SLY_AVX512))
        return call_scalar(gen, SLY_TEXT(gen, "((%s (*)(%s, %s))%s)", type, type, type, sly_imported(gen, name)),
                           arguments[0]->type, operands, 2, INSTRUCTIONS);

    /* Idle lanes get an operand that takes the quick path of every function. */
    sly_require_lanes(gen);
    for (int k = 0; k < count && !sly_is_full(gen); k++)
        operands[k] = sly_select(gen, gen->now.path.mask, operands[k],
                                 sly_known_real(gen, operands[k]->type, sly_starts_with(name, "acosh") ? 1.5 : 0.5));
    gen->now.tally.scalar_cost += INSTRUCTIONS * gen->weight * gen->lanes;
    sly_add_cost(gen, INSTRUCTIONS * sly_register_count(gen, arguments[0]->type.size));
    const char *const function = sly_imported(gen, SLY_TEXT(gen, "%s/%d", name, bytes));
    return call_vector(gen, SLY_TEXT(gen, "((%sv (*)(%sv, %sv))%s)($0, $%d)", type, type, type, function, count - 1),
                       operands, count);
}

/* One that the prelude has for registers, and the compiler for scalars. */
static const sly_value *call_instruction(sly_generator *gen, const char *name, const sly_value *const *arguments,
                                         int count)
{
    const sly_number type = arguments[0]->type;
    if (!are_uniform(arguments, count))
        return call_vector(gen, SLY_TEXT(gen, "%s_%s(%s)", name, sly_type_name(type), count == 1 ? "$0" : "$0, $1, $2"),
                           arguments, count);
    const char *text = SLY_TEXT(gen, "__builtin_%s%s(", name, type.size == 4 ? "f" : "");
    for (int k = 0; k < count; k++)
        text = SLY_TEXT(gen, "%s%s%s", text, sly_scalar(gen, arguments[k]), k + 1 < count ? ", " : ")");
    return sly_new_uniform(gen, type, sly_limits_of(type), text);
}

const sly_value *sly_multiply_add(sly_generator *gen, const sly_value *a, const sly_value *b, const sly_value *c)
{
    return call_instruction(gen, "fma", (const sly_value *[]){a, b, c}, 3);
}

static const sly_value *bits_of(sly_generator *gen, const sly_value *real, bool takes_sign)
{
    const int64_t sign = (int64_t)((uint64_t)1 << (8 * real->type.size - 1));
    return sly_operate_with(gen, SLY_OP_BIT_AND, sly_reinterpret(gen, real, SLY_UNSIGNED(real->type.size)),
                            takes_sign ? sign : ~sign);
}

const sly_value *sly_magnitude_of(sly_generator *gen, const sly_value *x)
{
    if (x->type.is_real)
        return sly_reinterpret(gen, bits_of(gen, x, false), x->type);
    const sly_value *const negated = sly_negate(gen, x);
    return sly_select(gen, sly_compare(gen, SLY_OP_GREATER, x, negated), x, negated);
}

static const sly_value *with_sign_of(sly_generator *gen, const sly_value *x, const sly_value *y)
{
    const sly_value *const magnitude = bits_of(gen, x, false), *const sign = bits_of(gen, y, true);
    return sly_reinterpret(gen, sly_operate(gen, SLY_OP_BIT_OR, magnitude, sign), x->type);
}

/* The instruction gives its second operand if either is NaN, and the function the one that is not. Of two zeros, both
 * give the second. */
static const sly_value *extreme_of(sly_generator *gen, sly_operation wins, const sly_value *x, const sly_value *y)
{
    if (x->shape == SLY_KNOWN && y->shape != SLY_KNOWN && bits_of(gen, x, false)->constant != 0)
        return extreme_of(gen, wins, y, x);
    const sly_value *const best = sly_select(gen, sly_compare(gen, wins, x, y), x, y);
    const bool is_number =
        y->shape == SLY_KNOWN && bits_of(gen, y, false)->constant <= sly_known_real(gen, y->type, INFINITY)->constant;
    return is_number ? best : sly_select(gen, sly_compare(gen, SLY_OP_UNEQUAL, y, y), x, best);
}

/* Halves go away from zero. Adding the number just below a half leaves the others as they should be. */
static const sly_value *rounded(sly_generator *gen, const sly_value *x)
{
    const sly_value *const half =
        sly_known_real(gen, x->type, x->type.size == 4 ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2);
    const sly_value *const moved = sly_operate(gen, SLY_OP_ADD, x, with_sign_of(gen, half, x));
    return call_instruction(gen, "trunc", &moved, 1);
}

/* NULL if it is none of those that every implementation agrees on. `name` has no f. */
static const sly_value *call_exact(sly_generator *gen, const char *name, const sly_value *const *arguments, int count)
{
    const sly_value *const x = arguments[0], *const y = arguments[count - 1];
    if (sly_is_named_in(gen, name, " sqrt floor ceil trunc fma "))
        return call_instruction(gen, name, arguments, count);
    if (sly_is_named_in(gen, name, " rint nearbyint lrint llrint "))
        return call_instruction(gen, "rint", arguments, count);
    if (sly_is_named_in(gen, name, " round lround llround "))
        return rounded(gen, x);
    if (sly_is_named_in(gen, name, " fabs abs labs llabs imaxabs "))
        return sly_magnitude_of(gen, x);
    if (sly_is_named_in(gen, name, " fmin fmax "))
        return extreme_of(gen, name[2] == 'i' ? SLY_OP_LESS : SLY_OP_GREATER, x, y);
    if (strcmp(name, "copysign") == 0)
        return with_sign_of(gen, x, y);
    if (strcmp(name, "isnan") == 0)
        return sly_compare(gen, SLY_OP_UNEQUAL, x, x);
    if (strcmp(name, "isfinite") == 0)
        return sly_compare(gen, SLY_OP_LESS, sly_magnitude_of(gen, x), sly_known_real(gen, x->type, INFINITY));
    if (strcmp(name, "signbit") == 0)
        return sly_truth(gen, bits_of(gen, x, true));
    if (strcmp(name, "divide") == 0)
        return sly_operate(gen, SLY_OP_DIVIDE, x, y);
    if (strcmp(name, "rsqrt") == 0)
        return sly_operate(gen, SLY_OP_DIVIDE, sly_known_real(gen, x->type, 1), call_instruction(gen, "sqrt", &x, 1));
    if (strcmp(name, "pow") == 0 && sly_are_same_values(y, sly_known_real(gen, y->type, 2)))
        return sly_operate(gen, SLY_OP_MULTIPLY, x, x);
    return NULL;
}

/* gcc puts a constant last, which decides between two zeros. */
static bool host_swaps_operands(sly_generator *gen, const sly_expr *call)
{
    return (gen->module->kernel->flags & SLEY_KERNEL_IS_GCC_) &&
           sly_is_named_in(gen, call->builtin->name, " fmin fmax ") && sly_is_constant_to_host(gen, call->operands[0]);
}

/* gcc works out a function of constants itself, correctly rounded, before it would inline Sley's. */
static bool host_folds(const sly_generator *gen, const sly_expr *call)
{
    bool folds = (gen->module->kernel->flags & SLEY_KERNEL_IS_GCC_) && !gen->frame->is_library &&
                 !strstr(call->builtin->name, "fast_");
    for (int k = 0; folds && k < call->count; k++)
        folds = sly_is_constant_to_host(gen, call->operands[k]);
    return folds;
}

const sly_value *sly_call_math(sly_generator *gen, const sly_expr *call, const sly_value *const *arguments)
{
    enum { LIBRARY_INSTRUCTIONS = 40 };
    const sly_number type = sly_number_of(call->type);
    const char *const fast = strstr(call->builtin->name, "fast_");
    const char *name = fast ? fast + strlen("fast_") : call->builtin->name;
    if (sly_starts_with(name, "sley_opaque_")) /* between the parts of a fused kernel */
        return call_vector(gen, "opaque($0)", arguments, 1);
    if (sly_starts_with(name, "sley_"))
        sly_give_up(gen, "it calls a function that has no vector form");
    sly_count_operation(gen);
    if (host_swaps_operands(gen, call))
        return extreme_of(gen, name[2] == 'i' ? SLY_OP_LESS : SLY_OP_GREATER, arguments[1], arguments[0]);
    const sly_value *const exact = call_exact(gen, name, arguments, call->count);
    if (exact)
        return sly_as_number(gen, exact, type);

    const bool is_real = arguments[0]->type.is_real;
    name = SLY_TEXT(gen, "%s%s", name, is_real && arguments[0]->type.size == 4 ? "f" : "");
    if (host_folds(gen, call))
        return call_scalar(gen, SLY_TEXT(gen, "__builtin_%s", name), type, arguments, call->count, 0);
    if (sly_is_named_in(gen, name, inlined) || (sly_is_named_in(gen, name, partly_inlined) && !gen->frame->is_library))
        return call_inline(gen, name, arguments);
    if (sly_is_named_in(gen, name, exported))
        return call_exported(gen, name, arguments, call->count);
    return call_scalar(gen, SLY_TEXT(gen, "__builtin_%s", name), type, arguments, call->count,
                       is_real ? LIBRARY_INSTRUCTIONS : 1);
}
