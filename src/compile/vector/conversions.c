/* Changes of shape, of lane size and of type. */
#include "compile/vector/generator.h"

int sly_lane_size_of(const sly_value *value)
{
    if (value->shape == SLY_VARYING || value->shape == SLY_MASK)
        return value->lane_size;
    return value->type.is_real ? value->type.size : sly_lane_size_for(value->limits);
}

/* Each register of the source makes two. */
static const sly_value *widen(sly_generator *gen, const sly_value *result, const char *macro, const sly_value *source)
{
    for (int k = 0; k < sly_register_count(gen, result->lane_size); k++)
        sly_define_register(
            gen, result, k,
            SLY_TEXT(gen, "%s(%s_half(%s))", macro, k % 2 ? "high" : "low", sly_register(gen, source, k / 2)));
    return result;
}

static const sly_value *narrow(sly_generator *gen, const sly_value *result, const char *macro, const sly_value *source)
{
    const int last = sly_register_count(gen, source->lane_size) - 1;
    for (int k = 0; k < sly_register_count(gen, result->lane_size); k++) {
        sly_define_register(gen, result, k,
                            SLY_TEXT(gen, "%s(%s, %s)", macro, sly_register(gen, source, 2 * k),
                                     sly_register(gen, source, (int)sly_min(2 * k + 1, last))));
        sly_add_cost(gen, 2);
    }
    return result;
}

static const sly_value *resize(sly_generator *gen, const sly_value *value, int lane_size)
{
    const bool is_signed = value->shape == SLY_MASK || value->limits.low < 0;
    const sly_value *const loaded = lane_size > value->lane_size ? sly_load_wider(gen, value, lane_size) : NULL;
    if (loaded)
        return loaded;
    while (value->lane_size != lane_size) {
        const int from = value->lane_size, to = from < lane_size ? 2 * from : from / 2;
        const sly_value *const next = sly_new_vector(gen, value->shape, value->type, value->limits, to);
        if (to > from)
            value = widen(gen, next, SLY_TEXT(gen, "widen_%s%d", is_signed ? "i" : "u", 8 * from), value);
        else
            value = narrow(gen, next, SLY_TEXT(gen, "narrow_%d", 8 * from), value);
    }
    return value;
}

static const sly_value *splat(sly_generator *gen, sly_shape shape, const sly_value *uniform, int lane_size)
{
    sly_value *const result = sly_new_vector(gen, shape, uniform->type, uniform->limits, lane_size);
    result->is_splat = true;
    sly_define_register(gen, result, 0,
                        SLY_TEXT(gen, "splat(%s%d, %s%s)", uniform->type.is_real ? "f" : "u", 8 * lane_size,
                                 shape == SLY_MASK ? "-(i64)" : "", sly_scalar(gen, uniform)));
    return result;
}

const sly_value *sly_as_mask(sly_generator *gen, const sly_value *truth, int lane_size)
{
    truth = sly_truth(gen, truth);
    return sly_is_uniform(truth) ? splat(gen, SLY_MASK, truth, lane_size) : resize(gen, truth, lane_size);
}

static const sly_value *spread_linear(sly_generator *gen, const sly_value *value, int lane_size)
{
    const sly_value *const base = splat(gen, SLY_VARYING, value->base, lane_size);
    const sly_value *const result = sly_new_vector(gen, SLY_VARYING, value->type, value->limits, lane_size);
    for (int k = 0; k < sly_register_count(gen, lane_size); k++)
        sly_define_register(gen, result, k,
                            SLY_TEXT(gen, "%s + (%s){%s}", sly_register(gen, base, 0), sly_register_type(result),
                                     sly_list_lanes(gen, value->pattern, lane_size, k)));
    return result;
}

const sly_value *sly_in_lanes(sly_generator *gen, const sly_value *value, int lane_size)
{
    if (sly_is_uniform(value))
        return splat(gen, SLY_VARYING, value, lane_size);
    if (value->shape == SLY_LINEAR)
        return spread_linear(gen, value, lane_size);
    if (value->shape == SLY_VARYING)
        return resize(gen, value, lane_size);
    const sly_value *const result = sly_new_vector(gen, SLY_VARYING, value->type, value->limits, lane_size);
    if (value->shape == SLY_MASK)
        return sly_map(gen, result, "-$0", resize(gen, value, lane_size), NULL, NULL);
    const sly_value *const base = sly_in_lanes(gen, value->base, lane_size);
    const sly_value *const scale = sly_in_lanes(gen, sly_known(gen, SLY_I64, value->scale), lane_size);
    return sly_map(gen, result, "$0 + $1 * $2", base, scale, sly_in_lanes(gen, value->index, lane_size));
}

static const sly_value *convert_uniform(sly_generator *gen, const sly_value *value, sly_number type)
{
    const bool are_integers = !type.is_real && !value->type.is_real;
    if (value->shape == SLY_KNOWN && are_integers)
        return sly_known(gen, type, value->constant);
    const bool fits = are_integers && sly_lies_within(value->limits, sly_limits_of(type));
    if (fits && type.size == 8 && value->type.size == 8) {
        sly_value *const same = sly_copy_value(gen, value);
        same->constant = 0;
        same->variable = sly_pure_uniform(gen, type, sly_limits_of(type), sly_scalar(gen, same))->variable;
        same->constant = value->constant;
        same->type = type;
        same->serial = ++gen->serial;
        return same;
    }
    return sly_pure_uniform(gen, type, fits ? value->limits : sly_limits_of(type), sly_scalar(gen, value));
}

static const sly_value *convert_integer(sly_generator *gen, const sly_value *value, sly_number type)
{
    const bool fits = sly_lies_within(value->limits, sly_limits_of(type));
    if (fits && (value->shape != SLY_SCALED || type.size == 8)) {
        sly_value *const same = sly_copy_value(gen, value);
        same->type = type;
        return same;
    }
    sly_value *const cut = sly_copy_value(gen, sly_in_lanes(gen, value, type.size));
    cut->type = type;
    cut->limits = sly_limits_of(type);
    cut->congruent = value->shape == SLY_LINEAR ? sly_as_number(gen, value, SLY_I64) : value->congruent;
    if (type.size < 4)
        cut->congruent = NULL;
    return cut;
}

static const sly_value *new_of_type(sly_generator *gen, sly_number type)
{
    return sly_new_vector(gen, SLY_VARYING, type, sly_limits_of(type), type.size);
}

/* Between an integer and a real of one size. */
static const sly_value *convert_alike(sly_generator *gen, const sly_value *value, sly_number from, sly_number to)
{
    const char *const formula =
        SLY_TEXT(gen, "__builtin_convertvector((%sv)$0, %sv)", sly_type_name(from), sly_type_name(to));
    if (to.size == 8 && gen->variant->instructions == SLY_AVX2)
        sly_add_cost(gen, 3 * gen->lanes);
    return sly_map(gen, new_of_type(gen, to), formula, sly_in_lanes(gen, value, from.size), NULL, NULL);
}

static const sly_value *to_real(sly_generator *gen, const sly_value *value, sly_number type)
{
    const bool is_huge = !value->type.is_signed && value->limits.low < 0;
    if (!is_huge && sly_lies_within(value->limits, sly_limits_of(SLY_I32))) {
        if (type.size == 4)
            return convert_alike(gen, value, SLY_I32, type);
        return widen(gen, new_of_type(gen, type), "i32_to_f64", sly_in_lanes(gen, value, 4));
    }
    if (type.size == 8)
        return convert_alike(gen, value, (sly_number){8, !is_huge, false}, type);
    if (sly_lies_within(value->limits, sly_limits_of(SLY_UNSIGNED(4))))
        return convert_alike(gen, value, SLY_UNSIGNED(4), type);
    return sly_by_lane(gen, type, sly_one_lane(gen, value), 2); /* by way of a double it would round twice */
}

static const sly_value *from_real(sly_generator *gen, const sly_value *value, sly_number type)
{
    const bool fits_int = sly_lies_within(sly_limits_of(type), sly_limits_of(SLY_I32));
    if (value->type.size == 4 && type.size <= 4)
        return sly_as_number(gen, convert_alike(gen, value, SLY_F32, fits_int ? SLY_I32 : type), type);
    if (fits_int)
        return sly_as_number(gen, narrow(gen, new_of_type(gen, SLY_I32), "f64_to_i32", value), type);
    value = sly_as_number(gen, value, SLY_F64);
    return sly_as_number(gen, convert_alike(gen, value, SLY_F64, type.size == 8 ? type : SLY_I64), type);
}

static const sly_value *convert_alternatives(sly_generator *gen, const sly_value *value, sly_number type)
{
    const sly_value *const result = convert_integer(gen, value, type);
    const sly_choice_of *const choice = value->choice;
    if (!choice || type.size < 4)
        return sly_with_choice(gen, result, NULL, NULL, NULL);
    const sly_value *const yes = sly_as_number(gen, choice->yes, type), *const no =
                                                                            sly_as_number(gen, choice->no, type);
    return sly_with_choice(gen, result, choice->truth, yes, no);
}

const sly_value *sly_as_number(sly_generator *gen, const sly_value *value, sly_number type)
{
    if (sly_is_same_number(value->type, type))
        return value;
    sly_need_address(gen, value);
    if (sly_is_uniform(value))
        return convert_uniform(gen, value, type);
    if (!value->type.is_real)
        return type.is_real ? to_real(gen, value, type) : convert_alternatives(gen, value, type);
    if (!type.is_real)
        return from_real(gen, value, type);
    if (type.size == 8)
        return widen(gen, new_of_type(gen, type), "f32_to_f64", value);
    return narrow(gen, new_of_type(gen, type), "f64_to_f32", value);
}

const sly_value *sly_reinterpret(sly_generator *gen, const sly_value *value, sly_number type)
{
    if (value->type.is_real == type.is_real)
        return sly_as_number(gen, value, type);
    sly_need_address(gen, value);
    if (value->shape == SLY_KNOWN)
        return sly_known(gen, type, value->constant);
    if (value->shape == SLY_UNIFORM)
        return sly_new_uniform(
            gen, type, sly_limits_of(type),
            SLY_TEXT(gen, "as_%s%d(%s)", type.is_real ? "f" : "u", 8 * type.size, sly_scalar(gen, value)));
    value = sly_in_lanes(gen, value, type.size);
    sly_add_cost(gen, -sly_register_count(gen, type.size)); /* the cast is no instruction */
    return sly_map(gen, new_of_type(gen, type), "$0", value, NULL, NULL);
}
