/* Loads and stores. None touches a byte beyond its active lanes' first and last elements, and a store touches only
 * those lanes' own. */
#include "compile/vector/generator.h"

enum { MOST_PIECES = 4, BLOCK_BYTES = 16 };

/* Within each register. */
static bool is_contiguous(const sly_generator *gen, const sly_value *address, int size)
{
    bool is = address->shape == SLY_LINEAR;
    for (int lane = 1; is && lane < gen->lanes; lane++)
        is = lane * size % gen->variant->vector_bytes == 0 ||
             address->pattern[lane] == address->pattern[lane - 1] + size;
    return is;
}

static const char *bytes_after(sly_generator *gen, const sly_value *address, int64_t bytes)
{
    return sly_scalar(gen, sly_operate_with(gen, SLY_OP_ADD, address->base, bytes));
}

static const char *register_address(sly_generator *gen, const sly_value *address, int size, int k)
{
    return bytes_after(gen, address, address->pattern[k * gen->variant->vector_bytes / size]);
}

static int bytes_in_register(const sly_generator *gen, int size)
{
    return (int)sly_min(gen->variant->vector_bytes, (sley_index)gen->lanes * size);
}

/* NULL if all lanes are active. */
static const sly_value *mask_for(sly_generator *gen, int size)
{
    if (sly_is_full(gen))
        return NULL;
    const bool has_instruction =
        gen->variant->instructions == SLY_AVX512 || (gen->variant->instructions == SLY_AVX2 && size >= 4);
    sly_add_cost(gen, has_instruction ? sly_register_count(gen, size) : gen->lanes);
    if (gen->weight > 0)
        gen->now.tally.features |= SLY_HAS_DIVERGENCE;
    return sly_trimmed_mask(gen, gen->now.path.mask, size);
}

static const sly_value *new_loaded(sly_generator *gen, sly_number type)
{
    return sly_new_vector(gen, SLY_VARYING, type, sly_limits_of(type), type.size);
}

static const sly_value *load_contiguous(sly_generator *gen, const sly_value *address, sly_number type)
{
    const sly_value *const mask = mask_for(gen, type.size), *const result = new_loaded(gen, type);
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *const at = register_address(gen, address, type.size, k);
        sly_define_register(gen, result, k,
                            mask
                                ? SLY_TEXT(gen, "load_masked_%d(%s, %s)", 8 * type.size, at, sly_register(gen, mask, k))
                                : SLY_TEXT(gen, "load_%d(%s)", bytes_in_register(gen, type.size), at));
    }
    return result;
}

/* How interleaved elements are fetched. A register is made of blocks, as bytes and shorts move cheaply only within 16
 * bytes. Each block's elements lie in a few pieces of memory, each as long as the block. */
typedef struct interleaving {
    const sly_value *address;
    int size, block_bytes, block_lanes, pieces;
    sly_limits span; /* of the gang's bytes, with the end for `high` */
} interleaving;

static sly_limits span_of(const sly_generator *gen, const interleaving *plan, int first, int count)
{
    const int64_t *const pattern = plan->address->pattern;
    first = first < gen->lanes ? first : 0;
    sly_limits span = {pattern[first], pattern[first]};
    for (int lane = first; lane < first + count && lane < gen->lanes; lane++)
        span = sly_either(span, (sly_limits){pattern[lane], pattern[lane] + plan->size});
    return span;
}

static bool plan_interleaving(const sly_generator *gen, interleaving *plan, const sly_value *address, int size)
{
    *plan = (interleaving){address, size, .block_bytes = size < 4 ? BLOCK_BYTES : gen->variant->vector_bytes};
    plan->block_lanes = plan->block_bytes / size;
    plan->span = span_of(gen, plan, 0, gen->lanes);
    for (int lane = 0; lane < gen->lanes; lane++) {
        const sly_limits span = span_of(gen, plan, lane / plan->block_lanes * plan->block_lanes, plan->block_lanes);
        if ((address->pattern[lane] - plan->span.low) % size != 0)
            return false;
        plan->pieces = (int)sly_max(plan->pieces, sly_divide_up(span.high - span.low, plan->block_bytes));
    }
    return plan->span.high - plan->span.low >= plan->block_bytes &&
           plan->pieces <= sly_max(MOST_PIECES, plan->block_lanes / 2);
}

/* Shuffles one piece for each block of register k into place, and merges them with the earlier pieces. */
static const char *add_piece(sly_generator *gen, const interleaving *plan, int k, int piece, const char *earlier)
{
    const int lanes = gen->variant->vector_bytes / plan->size;
    int64_t from[SLY_MOST_LANES] = {0}, taken[SLY_MOST_LANES] = {0};
    const char *addresses = NULL;
    for (int first = k * lanes; first < (k + 1) * lanes; first += plan->block_lanes) {
        const int64_t wanted = span_of(gen, plan, first, plan->block_lanes).low + (int64_t)piece * plan->block_bytes;
        const int64_t start = sly_min(wanted, plan->span.high - plan->block_bytes);
        const char *const at = bytes_after(gen, plan->address, start);
        addresses = addresses ? SLY_TEXT(gen, "%s, %s", addresses, at) : at;
        for (int lane = first; lane < first + plan->block_lanes && lane < gen->lanes; lane++) {
            const int64_t offset = plan->address->pattern[lane];
            taken[lane] = -(offset >= wanted && offset < wanted + plan->block_bytes);
            from[lane] = first - k * lanes + (taken[lane] ? (offset - start) / plan->size : 0);
        }
    }
    const char *const load = plan->block_lanes < lanes ? "load_blocks" : SLY_TEXT(gen, "load_%d", plan->block_bytes);
    const char *const moved = SLY_TEXT(gen, "permute(u%dv, %s(%s), %s)", 8 * plan->size, load, addresses,
                                       sly_list_lanes(gen, from, plan->size, k));
    sly_add_cost(gen, 3);
    if (!earlier)
        return moved;
    return SLY_TEXT(gen, "select(((u%dv){%s}), %s, %s)", 8 * plan->size, sly_list_lanes(gen, taken, plan->size, k),
                    moved, earlier);
}

static const sly_value *load_interleaved(sly_generator *gen, const interleaving *plan, sly_number type)
{
    const sly_value *const result = new_loaded(gen, type);
    gen->now.tally.features |= SLY_HAS_SHUFFLES;
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *merged = NULL;
        for (int piece = 0; piece < plan->pieces; piece++)
            merged = add_piece(gen, plan, k, piece, merged);
        sly_define_register(gen, result, k, merged);
    }
    return result;
}

static const char *element_in_lane(sly_generator *gen, const sly_value *address, sly_number type)
{
    return SLY_TEXT(gen, "at(%s, %s)", sly_type_name(gen, type), sly_one_lane(gen, address));
}

static const sly_value *gather(sly_generator *gen, const sly_value *address, sly_number type)
{
    gen->now.tally.features |= SLY_HAS_GATHERS;
    sly_add_note(gen, "a load is a gather, as its lanes' elements are not neighbours");
    sly_require_lanes(gen);
    const sly_value *const scaled = type.size >= 4 ? sly_as_scaled(gen, address, 8) : address;
    if (type.size < 4 || scaled->shape != SLY_SCALED || !sly_lies_within(scaled->index->limits, sly_limits_of(SLY_I32)))
        return sly_by_lane(gen, type, element_in_lane(gen, address, type), 1);
    const sly_value *const index = sly_in_lanes(gen, scaled->index, 4);
    const sly_value *const mask = sly_trimmed_mask(gen, gen->now.path.mask, type.size);
    const sly_value *const result = new_loaded(gen, type);
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *indices = sly_register(gen, index, k * 4 / type.size);
        if (type.size == 8)
            indices = SLY_TEXT(gen, "%s_half(%s)", k % 2 ? "high" : "low", indices);
        sly_define_register(gen, result, k,
                            SLY_TEXT(gen, "gather_%d(%s, %s, %ld, %s)", 8 * type.size, sly_scalar(gen, scaled->base),
                                     indices, scaled->scale, sly_register(gen, mask, k)));
    }
    sly_add_cost(gen, 2 * gen->lanes);
    return result;
}

const sly_value *sly_load_at(sly_generator *gen, const sly_value *address, sly_number type)
{
    interleaving plan;
    if (sly_is_uniform(address)) {
        sly_require_lanes(gen);
        return sly_new_uniform(gen, type, sly_limits_of(type), element_in_lane(gen, address, type));
    }
    if (is_contiguous(gen, address, type.size))
        return load_contiguous(gen, address, type);
    if (address->shape == SLY_LINEAR && sly_is_full(gen) && plan_interleaving(gen, &plan, address, type.size))
        return load_interleaved(gen, &plan, type);
    return gather(gen, address, type);
}

static void store_contiguous(sly_generator *gen, const sly_value *address, const sly_value *value)
{
    const int size = value->type.size;
    sly_require_lanes(gen);
    const sly_value *const mask = mask_for(gen, size), *const vector = sly_in_lanes(gen, value, size);
    for (int k = 0; k < sly_register_count(gen, size); k++) {
        const char *const at = register_address(gen, address, size, k), *const stored = sly_register(gen, vector, k);
        if (mask)
            SLY_LINE(gen, "store_masked_%d(%s, (u%dv)%s, %s);", 8 * size, at, 8 * size, stored,
                     sly_register(gen, mask, k));
        else
            SLY_LINE(gen, "store_%d(%s, %s);", bytes_in_register(gen, size), at, stored);
        sly_add_cost(gen, 1);
    }
}

void sly_store_at(sly_generator *gen, const sly_value *address, const sly_value *value)
{
    sly_need_address(gen, value);
    if (is_contiguous(gen, address, value->type.size)) {
        store_contiguous(gen, address, value);
        return;
    }
    sly_require_lanes(gen);
    const char *const place = element_in_lane(gen, address, value->type);
    const char *const assignment = SLY_TEXT(gen, "%s = %s", place, sly_one_lane(gen, value));
    if (sly_is_uniform(address) && sly_is_uniform(value)) {
        SLY_LINE(gen, "%s;", assignment);
        sly_add_cost(gen, 1);
        return;
    }
    gen->now.tally.features |= SLY_HAS_GATHERS;
    sly_add_note(gen, "a store is done lane by lane, as its lanes' elements are not neighbours");
    (void)sly_by_lane(gen, (sly_number){0}, assignment, 1);
}
