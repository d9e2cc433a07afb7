/* Loops over the active lanes, with the operands and the result in arrays. */
#include "compile/vector/generator.h"

static const char *array_type(sly_generator *gen, const sly_value *vector, sly_number lanes)
{
    const int count = sly_register_count(gen, lanes.size);
    return SLY_TEXT(gen, "union { %s all[%d]; %s lane[%d]; }", sly_register_type(vector), count, sly_type_name(lanes),
                    count * gen->variant->vector_bytes / lanes.size);
}

const char *sly_one_lane(sly_generator *gen, const sly_value *value)
{
    sly_need_address(gen, value);
    if (sly_is_uniform(value))
        return sly_scalar(gen, value);
    if (value->shape == SLY_LINEAR) {
        int steps = 0;
        while (steps < gen->lanes && value->pattern[steps] == steps * value->pattern[1])
            steps++;
        if (steps == gen->lanes)
            return SLY_TEXT(gen, "(%s)(%s + %jdL * lane)", sly_type_name(value->type), sly_scalar(gen, value->base),
                            value->pattern[1]);
    }
    if (value->shape == SLY_SCALED)
        return SLY_TEXT(gen, "(%s + %jdL * %s)", sly_scalar(gen, value->base), value->scale,
                        sly_one_lane(gen, value->index));

    const sly_value *const vector = sly_in_lanes(gen, value, sly_lane_size_of(value));
    const sly_number lanes = {vector->lane_size, vector->limits.low < 0, vector->type.is_real};
    const char *registers = sly_register(gen, vector, 0);
    for (int k = 1; k < sly_register_count(gen, lanes.size); k++)
        registers = SLY_TEXT(gen, "%s, %s", registers, sly_register(gen, vector, k));
    const int number = ++gen->serial;
    SLY_LINE(gen, "%s a%d = {{%s}};", array_type(gen, vector, lanes), number, registers);
    sly_add_cost(gen, gen->lanes);
    return SLY_TEXT(gen, "(%s)a%d.lane[lane]", sly_type_name(value->type), number);
}

static const char *active_bits(sly_generator *gen)
{
    const sly_value *const active = gen->now.path.mask;
    const int size = active->shape == SLY_MASK && active->lane_size > 2 ? active->lane_size : 1;
    const sly_value *const mask = sly_trimmed_mask(gen, active, size);
    const char *bits = "0";
    for (int k = 0; k < sly_register_count(gen, size); k++)
        bits = SLY_TEXT(gen, "%s | bits_%d(%s) << %d", bits, 8 * size, sly_register(gen, mask, k),
                        k * gen->variant->vector_bytes / size);
    return bits;
}

static void for_active_lanes(sly_generator *gen, const char *statement)
{
    if (sly_is_full(gen))
        SLY_LINE(gen, "for (int lane = 0; lane < %d; lane++) %s;", gen->lanes, statement);
    else
        SLY_LINE(gen, "for_lanes(%s) %s;", active_bits(gen), statement);
}

const sly_value *sly_by_lane(sly_generator *gen, sly_number type, const char *expression, double instructions)
{
    sly_add_cost(gen, gen->lanes * (instructions + 1));
    if (gen->lanes == 1 && type.size > 0)
        return sly_new_uniform(gen, type, sly_limits_of(type), expression);
    if (type.size == 0) {
        for_active_lanes(gen, expression);
        return NULL;
    }
    const sly_value *const result = sly_new_vector(gen, SLY_VARYING, type, sly_limits_of(type), type.size);
    const bool is_filled = sly_fills_registers(gen, type.size);
    SLY_LINE(gen, "%s a%d%s;", array_type(gen, result, type), result->variable, is_filled ? "" : " = {0}");
    for_active_lanes(gen, SLY_TEXT(gen, "a%d.lane[lane] = %s", result->variable, expression));
    for (int k = 0; k < sly_register_count(gen, type.size); k++)
        sly_define_register(gen, result, k, SLY_TEXT(gen, "a%d.all[%d]", result->variable, k));
    return result;
}
