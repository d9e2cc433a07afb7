/* Making values, and naming them in the output. */
#include "base/os/locale.h"
#include "compile/vector/generator.h"

#include <math.h>

sly_value *sly_new_value(sly_generator *gen, sly_shape shape, sly_number type, sly_limits limits)
{
    sly_value *const value = SLY_NEW(gen->arena, sly_value);
    *value = (sly_value){shape, type, limits, .serial = ++gen->serial};
    return value;
}

sly_value *sly_copy_value(sly_generator *gen, const sly_value *value)
{
    sly_value *const copy = SLY_NEW(gen->arena, sly_value);
    *copy = *value;
    return copy;
}

const sly_value *sly_known(sly_generator *gen, sly_number type, int64_t constant)
{
    constant = sly_wrapped(type, (uint64_t)constant);
    sly_value *const value =
        sly_new_value(gen, SLY_KNOWN, type, type.is_real ? sly_limits_of(type) : (sly_limits){constant, constant});
    value->constant = constant;
    value->serial = 0;
    return value;
}

typedef union real_bits {
    float single;
    double twice;
    uint32_t of_single;
    int64_t of_twice;
} real_bits;

const sly_value *sly_known_real(sly_generator *gen, sly_number type, double real)
{
    if (type.size == 4)
        return sly_known(gen, type, (real_bits){.single = (float)real}.of_single);
    return sly_known(gen, type, (real_bits){.twice = real}.of_twice);
}

bool sly_are_same_values(const sly_value *a, const sly_value *b)
{
    if (a == b)
        return true;
    if (a->shape != b->shape || a->local != b->local || !sly_is_same_number(a->type, b->type))
        return false;
    const bool is_named = sly_is_uniform(a) || a->shape == SLY_VARYING || a->shape == SLY_MASK;
    return is_named && a->variable == b->variable && a->constant == b->constant;
}

const char *sly_type_name(sly_number type)
{
    static const char *const names[3][4] = {
        {"u8", "u16", "u32", "u64"}, {"i8", "i16", "i32", "i64"}, {"", "", "f32", "f64"}};
    return names[type.is_real ? 2 : type.is_signed][sly_log2(type.size)];
}

const char *sly_register_type(const sly_value *value)
{
    static const char *const names[2][4] = {{"u8v", "u16v", "u32v", "u64v"}, {"", "", "f32v", "f64v"}};
    return names[value->type.is_real][sly_log2(value->lane_size)];
}

void sly_list_variable(sly_generator *gen, sly_list *variables, const char *type, const char *name)
{
    for (int k = 0; k < variables->count; k++)
        if (strcmp(((const sly_variable_name *)variables->items[k])->name, name) == 0)
            return;
    sly_variable_name *const added = SLY_NEW(gen->arena, sly_variable_name);
    *added = (sly_variable_name){type, name};
    sly_add_item(gen->arena, variables, added);
}

static void note_use(sly_generator *gen, int variable, const char *type, const char *name)
{
    sly_capture(gen, variable, type, name);
    sly_keep_across_pauses(gen, variable, type, name);
}

sly_value *sly_new_uniform(sly_generator *gen, sly_number type, sly_limits limits, const char *expression)
{
    sly_value *const value = sly_new_value(gen, SLY_UNIFORM, type, limits);
    value->variable = value->serial;
    SLY_LINE(gen, "%s s%d = %s;", sly_type_name(type), value->variable, expression);
    sly_add_cost(gen, 0.5);
    return value;
}

static const char *real_constant(sly_generator *gen, const sly_value *value)
{
    const bool is_single = value->type.size == 4;
    const double real = is_single ? (double)(real_bits){.of_single = (uint32_t)value->constant}.single
                                  : (real_bits){.of_twice = value->constant}.twice;
    if (!isfinite(real))
        return SLY_TEXT(gen, "as_%s(0x%jxU)", sly_type_name(value->type), (uint64_t)value->constant);
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%a", real);
    return SLY_TEXT(gen, signbit(real) ? "(%s%s)" : "%s%s", sly_with_c_point(digits), is_single ? "F" : "");
}

static const char *integer_constant(sly_generator *gen, sly_number type, int64_t constant)
{
    if (constant == INT64_MIN || (!type.is_signed && constant < 0) || (type.size == 4 && constant == INT32_MIN))
        return SLY_TEXT(gen, "(%s)0x%jxU", sly_type_name(type), (uint64_t)constant);
    const char *const sign = !type.is_signed && type.size >= 4 ? "U" : "", *const width = type.size == 8 ? "L" : "";
    return SLY_TEXT(gen, constant < 0 ? "(%jd%s%s)" : "%jd%s%s", constant, sign, width);
}

const char *sly_scalar(sly_generator *gen, const sly_value *uniform)
{
    if (uniform->shape == SLY_KNOWN && uniform->type.is_real)
        return real_constant(gen, uniform);
    if (uniform->shape == SLY_KNOWN)
        return integer_constant(gen, uniform->type, uniform->constant);
    const char *const name = SLY_TEXT(gen, "s%d", uniform->variable);
    note_use(gen, uniform->variable, sly_type_name(uniform->type), name);
    if (uniform->constant == 0)
        return name;
    return SLY_TEXT(gen, "(%s + %s)", name, integer_constant(gen, uniform->type, uniform->constant));
}

const sly_value *sly_linear(sly_generator *gen, sly_number type, sly_limits limits, const sly_value *base,
                            const int64_t *pattern)
{
    bool varies = false;
    for (int lane = 0; lane < gen->lanes; lane++)
        varies |= pattern[lane] != 0;
    if (!varies)
        return sly_as_number(gen, base, type);
    sly_value *const value = sly_new_value(gen, SLY_LINEAR, type, limits);
    value->base = base;
    value->pattern = pattern;
    return value;
}

const sly_value *sly_lane_numbers(sly_generator *gen)
{
    int64_t *const pattern = SLY_NEW_ARRAY(gen->arena, int64_t, gen->lanes);
    for (int lane = 0; lane < gen->lanes; lane++)
        pattern[lane] = lane;
    return sly_linear(gen, SLY_I64, (sly_limits){0, gen->lanes - 1}, sly_known(gen, SLY_I64, 0), pattern);
}

sly_value *sly_new_vector(sly_generator *gen, sly_shape shape, sly_number type, sly_limits limits, int lane_size)
{
    sly_value *const value = sly_new_value(gen, shape, type, limits);
    value->variable = value->serial;
    value->lane_size = lane_size;
    return value;
}

int sly_register_count(const sly_generator *gen, int lane_size)
{
    return (int)sly_divide_up((sley_index)gen->lanes * lane_size, gen->variant->vector_bytes);
}

const char *sly_register(sly_generator *gen, const sly_value *vector, int k)
{
    const char *const name =
        SLY_TEXT(gen, "%c%d_%d", vector->shape == SLY_MASK ? 'm' : 'v', vector->variable, vector->is_splat ? 0 : k);
    note_use(gen, vector->variable, sly_register_type(vector), name);
    return name;
}

void sly_define_register(sly_generator *gen, const sly_value *vector, int k, const char *expression)
{
    const char *const type = sly_register_type(vector);
    SLY_LINE(gen, "%s %s = (%s)(%s);", type, sly_register(gen, vector, k), type, expression);
    if (!vector->is_splat)
        sly_add_cost(gen, 1);
    if (k == 0 && !vector->is_splat)
        gen->now.tally.by_lane_size[vector->lane_size] += gen->weight;
}

const sly_value *sly_map(sly_generator *gen, const sly_value *result, const char *formula, const sly_value *first,
                         const sly_value *second, const sly_value *third)
{
    enum { LONGEST_NAME = 16 }; /* of a register */
    const sly_value *const operands[] = {first, second, third};
    char *const text = sly_allocate_in(gen->arena, strlen(formula) / 2 * LONGEST_NAME + 2);
    for (int k = 0; k < sly_register_count(gen, result->lane_size); k++) {
        char *end = text;
        for (const char *letter = formula; *letter; letter++) {
            if (*letter == '$')
                end = stpcpy(end, sly_register(gen, operands[*++letter - '0'], k));
            else
                *end++ = *letter;
        }
        *end = '\0';
        sly_define_register(gen, result, k, text);
    }
    return result;
}

const char *sly_list_lanes(sly_generator *gen, const int64_t *numbers, int lane_size, int k)
{
    enum { MOST_CHARACTERS = 24 };
    const int count = gen->variant->vector_bytes / lane_size;
    char *const list = SLY_NEW_ARRAY(gen->arena, char, count *MOST_CHARACTERS), *end = list;
    for (int lane = k * count; lane < (k + 1) * count; lane++)
        end = stpcpy(end, SLY_TEXT(gen, "%s%jd", end == list ? "" : ", ", lane < gen->lanes ? numbers[lane] : 0));
    return list;
}
