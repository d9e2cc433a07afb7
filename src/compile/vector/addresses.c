/* Pointer arithmetic. An address keeps its uniform part in a scalar, so that a gather needs only 32-bit indices. */
#include "compile/vector/generator.h"

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? llabs(a) : common_divisor(b, a % b);
}

static const sly_value *scaled(sly_generator *gen, const sly_value *base, const sly_value *index, int64_t scale)
{
    if (sly_is_uniform(index))
        return sly_operate(gen, SLY_OP_ADD, base, sly_operate_with(gen, SLY_OP_MULTIPLY, index, scale));
    sly_value *const address = sly_new_value(gen, SLY_SCALED, SLY_I64, sly_limits_of(SLY_I64));
    address->base = base;
    address->index = index;
    address->scale = scale;
    return address;
}

/* Its scale divides `unit`. */
const sly_value *sly_as_scaled(sly_generator *gen, const sly_value *address, int64_t unit)
{
    if (address->shape == SLY_SCALED) {
        const int64_t scale = common_divisor(address->scale, unit);
        return scaled(gen, address->base,
                      sly_operate_with(gen, SLY_OP_MULTIPLY, address->index, address->scale / scale), scale);
    }
    if (address->shape != SLY_LINEAR)
        return address;
    int64_t *const pattern = SLY_NEW_ARRAY(gen->arena, int64_t, gen->lanes);
    sly_limits limits = {0, 0};
    for (int lane = 0; lane < gen->lanes; lane++)
        unit = common_divisor(unit, address->pattern[lane]);
    for (int lane = 0; lane < gen->lanes; lane++) {
        pattern[lane] = address->pattern[lane] / unit;
        limits = sly_either(limits, (sly_limits){pattern[lane], pattern[lane]});
    }
    return scaled(gen, address->base, sly_linear(gen, SLY_I64, limits, sly_known(gen, SLY_I64, 0), pattern), unit);
}

/* A step within an array of less than 2 GiB fits an int. */
static const sly_value *small_product(sly_generator *gen, const sly_value *index, const sly_value *stride,
                                      sley_index size)
{
    const sly_limits most = {-(INT32_MAX / size), INT32_MAX / size};
    if (sly_is_known_as(stride, 1) && sly_lies_within(index->limits, most))
        return index;
    const sly_value *const left = sly_as_number(gen, sly_as_number(gen, index, SLY_I32), SLY_UNSIGNED(4));
    const sly_value *const product =
        sly_operate(gen, SLY_OP_MULTIPLY, left, sly_as_number(gen, stride, SLY_UNSIGNED(4)));
    sly_value *const step = sly_copy_value(gen, sly_in_lanes(gen, product, 4));
    step->type = SLY_I64;
    step->limits = most;
    step->congruent = NULL;
    return step;
}

static const sly_value *add_varying(sly_generator *gen, const sly_value *address, const sly_value *steps,
                                    sley_index size)
{
    if (sly_is_uniform(address))
        return scaled(gen, address, steps, size);
    address = sly_as_scaled(gen, address, size);
    if (address->shape != SLY_SCALED)
        return sly_operate(gen, SLY_OP_ADD, address, sly_operate_with(gen, SLY_OP_MULTIPLY, steps, size));
    steps = sly_operate_with(gen, SLY_OP_MULTIPLY, steps, size / address->scale);
    return scaled(gen, address->base, sly_operate(gen, SLY_OP_ADD, address->index, steps), address->scale);
}

static const sly_value *offset_plain(sly_generator *gen, const sly_value *address, const sly_value *index,
                                     const sly_value *stride, sley_index size)
{
    if (index->congruent && gen->variant->is_small) {
        const sly_value *const linear = index->congruent;
        const sly_value *const base = linear->shape == SLY_LINEAR ? linear->base : linear;
        index = sly_as_number(gen, sly_as_number(gen, base, SLY_I32), SLY_I64);
        if (linear->shape == SLY_LINEAR)
            index = sly_linear(gen, SLY_I64, sly_limits_of(SLY_I32), index, linear->pattern);
    }
    const bool stays_linear = index->shape == SLY_LINEAR && stride->shape == SLY_KNOWN && address->shape != SLY_SCALED;
    if (!sly_is_uniform(index) && !stays_linear) {
        const sly_value *const steps = gen->variant->is_small ? small_product(gen, index, stride, size)
                                                              : sly_operate(gen, SLY_OP_MULTIPLY, index, stride);
        return add_varying(gen, address, steps, size);
    }
    const sly_value *const bytes =
        sly_operate(gen, SLY_OP_MULTIPLY, index, sly_operate_with(gen, SLY_OP_MULTIPLY, stride, size));
    if (address->shape == SLY_SCALED)
        return scaled(gen, sly_operate(gen, SLY_OP_ADD, address->base, bytes), address->index, address->scale);
    return sly_operate(gen, SLY_OP_ADD, address, bytes);
}

const sly_value *sly_offset_by(sly_generator *gen, const sly_value *pointer, const sly_value *index,
                               const sly_value *stride, sley_index size)
{
    if (size == 0 || sly_is_known_as(index, 0))
        return pointer;
    sly_value *const plain = sly_copy_value(gen, pointer);
    plain->local = NULL;
    plain->choice = NULL;
    index = sly_as_number(gen, index, SLY_I64);
    sly_value *const moved = sly_copy_value(gen, offset_plain(gen, plain, sly_with_choice(gen, index, NULL, NULL, NULL),
                                                              stride ? stride : sly_known(gen, SLY_I64, 1), size));
    moved->local = pointer->local;
    moved->is_read_only = pointer->is_read_only;
    moved->ahead = pointer->ahead;
    moved->row = pointer->row;
    moved->whole = pointer->whole;
    moved->whole_bytes = pointer->whole_bytes;
    moved->congruent = NULL;
    const sly_value *const truth = sly_truth_to_follow(pointer, index);
    if (!truth)
        return moved;
    const sly_value *ways[2];
    for (int when = 0; when < 2; when++)
        ways[when] = sly_offset_by(gen, sly_alternative(pointer, truth, when), sly_alternative(index, truth, when),
                                   stride, size);
    return sly_with_choice(gen, moved, truth, ways[1], ways[0]);
}

const sly_value *sly_add_bytes(sly_generator *gen, const sly_value *pointer, sley_index bytes)
{
    return sly_offset_by(gen, pointer, sly_known(gen, SLY_I64, bytes), NULL, 1);
}
