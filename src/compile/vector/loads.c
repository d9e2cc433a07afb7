/* Loads. None touches a byte beyond its active lanes' first and last elements, or the rows or structs that hold them.
 */
#include "compile/vector/generator.h"

enum { MOST_PIECES = 4, BLOCK_BYTES = 16 };

bool sly_is_contiguous(const sly_generator *gen, const sly_value *address, int size)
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

const char *sly_address_of_lane(sly_generator *gen, const sly_value *address, int lane)
{
    return bytes_after(gen, address, address->pattern[lane]);
}

int sly_bytes_in_register(const sly_generator *gen, int size)
{
    return (int)sly_min(gen->variant->vector_bytes, (sley_index)gen->lanes * size);
}

static bool has_masked_access(const sly_generator *gen, int size)
{
    return gen->variant->instructions == SLY_AVX512 || (gen->variant->instructions == SLY_AVX2 && size >= 4);
}

const sly_value *sly_mask_for_access(sly_generator *gen, int size)
{
    if (sly_is_full(gen))
        return NULL;
    sly_add_cost(gen, has_masked_access(gen, size) ? sly_register_count(gen, size) : gen->lanes);
    if (gen->weight > 0)
        gen->now.tally.features |= SLY_HAS_DIVERGENCE;
    return sly_trimmed_mask(gen, gen->now.path.mask, size);
}

static sly_value *new_loaded(sly_generator *gen, sly_number type)
{
    return sly_new_vector(gen, SLY_VARYING, type, sly_limits_of(type), type.size);
}

/* Text that is the same for loads that give the same values. */
static const char *key_of(sly_generator *gen, const sly_value *address, sly_number type, const sly_value *mask)
{
    const bool is_linear = address->shape == SLY_LINEAR;
    return SLY_TEXT(gen, "%s %s %jx %d %d", sly_type_name(type), sly_scalar(gen, is_linear ? address->base : address),
                    is_linear ? sly_hash(address->pattern, (size_t)gen->lanes * sizeof(int64_t)) : 0,
                    address->is_read_only ? 0 : gen->now.memory, mask ? mask->variable : 0);
}

static const sly_value *load_contiguous(sly_generator *gen, const sly_value *address, sly_number type)
{
    const sly_value *known = sly_recall(gen, key_of(gen, address, type, NULL));
    const char *const key = key_of(gen, address, type, gen->now.path.mask);
    if (known || (known = sly_recall(gen, key)))
        return known;
    sly_prefetch_for(gen, address, type.size, false);
    const sly_value *const mask = sly_mask_for_access(gen, type.size);
    sly_value *const result = new_loaded(gen, type);
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *const at = sly_address_of_lane(gen, address, k * gen->variant->vector_bytes / type.size);
        sly_define_register(gen, result, k,
                            mask
                                ? SLY_TEXT(gen, "load_masked_%d(%s, %s)", 8 * type.size, at, sly_register(gen, mask, k))
                                : SLY_TEXT(gen, "load_%d(%s)", sly_bytes_in_register(gen, type.size), at));
    }
    result->source = mask ? NULL : address;
    result->memory = gen->now.memory;
    return sly_remember(gen, key, result);
}

const sly_value *sly_load_wider(sly_generator *gen, const sly_value *value, int lane_size)
{
    const sly_value *const address = value->source;
    if (!address || (!address->is_read_only && value->memory != gen->now.memory) || gen->now.line->next)
        return NULL;
    const bool is_signed = value->limits.low < 0;
    const char *const key = SLY_TEXT(gen, "%d as %d %d", value->variable, lane_size, is_signed);
    const sly_value *known = sly_recall(gen, key);
    if (!known) {
        const int lanes = sly_bytes_in_register(gen, lane_size) / lane_size;
        known = sly_remember(gen, key, sly_new_vector(gen, SLY_VARYING, value->type, value->limits, lane_size));
        for (int k = 0; k < sly_register_count(gen, lane_size); k++) {
            const char *text =
                SLY_TEXT(gen, "load_%d(%s)", lanes * value->lane_size, sly_address_of_lane(gen, address, k * lanes));
            for (int size = value->lane_size; size < lane_size; size *= 2)
                text = SLY_TEXT(gen, "widen_%s%d(low_half(%s))", is_signed ? "i" : "u", 8 * size, text);
            sly_define_register(gen, known, k, text);
        }
    }
    sly_value *const result = sly_copy_value(gen, known);
    result->type = value->type;
    result->limits = value->limits;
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
    return SLY_TEXT(gen, "merge(((u%dv){%s}), %s, %s)", 8 * plan->size, sly_list_lanes(gen, taken, plan->size, k),
                    moved, earlier);
}

static const sly_value *load_interleaved(sly_generator *gen, const interleaving *plan, sly_number type)
{
    const sly_value *const result = new_loaded(gen, type);
    gen->now.tally.features |= SLY_HAS_SHUFFLES;
    sly_prefetch_interleaved(gen, plan->address, plan->span);
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *merged = NULL;
        for (int piece = 0; piece < plan->pieces; piece++)
            merged = add_piece(gen, plan, k, piece, merged);
        sly_define_register(gen, result, k, merged);
    }
    return result;
}

const char *sly_element_in_lane(sly_generator *gen, const sly_value *address, sly_number type)
{
    return SLY_TEXT(gen, "at(%s, %s)", sly_type_name(type), sly_one_lane(gen, address));
}

static const sly_value *gather(sly_generator *gen, const sly_value *address, sly_number type)
{
    if (gen->weight > 0)
        gen->now.tally.features |= SLY_HAS_GATHERS;
    sly_add_note(gen, "a load is a gather, as its lanes' elements are not neighbours");
    sly_require_lanes(gen);
    const sly_value *const scaled = type.size >= 4 ? sly_as_scaled(gen, address, 8) : address;
    if (type.size < 4 || scaled->shape != SLY_SCALED || !sly_lies_within(scaled->index->limits, sly_limits_of(SLY_I32)))
        return sly_by_lane(gen, type, sly_element_in_lane(gen, address, type), 1);
    const sly_value *const index = sly_in_lanes(gen, scaled->index, 4);
    const sly_value *const mask = sly_trimmed_mask(gen, gen->now.path.mask, type.size);
    const sly_value *const result = new_loaded(gen, type);
    const bool fills_registers = sly_fills_registers(gen, type.size);
    for (int k = 0; k < sly_register_count(gen, type.size); k++) {
        const char *indices = sly_register(gen, index, k * 4 / type.size);
        if (type.size == 8)
            indices = SLY_TEXT(gen, "%s_half(%s)", k % 2 ? "high" : "low", indices);
        sly_define_register(gen, result, k,
                            SLY_TEXT(gen, "gather%s_%d(%s, %s, %jd, %s)", fills_registers ? "_all" : "", 8 * type.size,
                                     sly_scalar(gen, scaled->base), indices, scaled->scale,
                                     sly_register(gen, mask, k)));
    }
    sly_add_cost(gen, gen->lanes * (gen->variant->instructions == SLY_AVX512 ? 1.5 : 3));
    return result;
}

static const sly_value *load_uniform(sly_generator *gen, const sly_value *address, sly_number type)
{
    const char *const key = key_of(gen, address, type, NULL);
    const sly_value *const known = sly_recall(gen, key);
    if (known)
        return known;
    sly_require_lanes(gen);
    return sly_remember(gen, key,
                        sly_new_uniform(gen, type, sly_limits_of(type), sly_element_in_lane(gen, address, type)));
}

static bool are_plain_alternatives(const sly_generator *gen, const sly_value *address, int size)
{
    if (!address->choice)
        return sly_is_uniform(address) || sly_is_contiguous(gen, address, size);
    return are_plain_alternatives(gen, address->choice->yes, size) &&
           are_plain_alternatives(gen, address->choice->no, size);
}

/* The current mask may have no lanes, and there can be no branch for that. */
static const sly_value *load_alternatives(sly_generator *gen, const sly_value *address, sly_number type)
{
    const sly_value *const mask = gen->now.path.mask;
    if (sly_is_uniform(address))
        return sly_new_uniform(
            gen, type, sly_limits_of(type),
            SLY_TEXT(gen, "%s ? %s : 0", sly_any_lane(gen, mask), sly_element_in_lane(gen, address, type)));
    if (!address->choice)
        return load_contiguous(gen, address, type);
    const sly_value *const truth = sly_as_mask(gen, address->choice->truth, type.size);
    gen->now.path.mask = sly_logic(gen, SLY_OP_BIT_AND, mask, truth);
    const sly_value *const yes = load_alternatives(gen, address->choice->yes, type);
    gen->now.path.mask = sly_logic(gen, SLY_OP_BIT_AND, mask, sly_not(gen, truth));
    const sly_value *const no = load_alternatives(gen, address->choice->no, type);
    gen->now.path.mask = mask;
    return sly_select(gen, truth, yes, no);
}

/* The lanes share a few elements, as the columns of short rows that are laid end to end do. */
static const sly_value *load_repeated(sly_generator *gen, const sly_value *address, sly_number type, sly_limits span)
{
    const sly_value *const offsets = sly_linear(gen, SLY_I64, span, sly_known(gen, SLY_I64, 0), address->pattern);
    const sly_value *result = NULL;
    for (int lane = 0; lane < gen->lanes; lane++) {
        const int64_t offset = address->pattern[lane];
        int first = 0;
        while (address->pattern[first] != offset)
            first++;
        if (first < lane)
            continue;
        const sly_value *const one = load_uniform(gen, sly_operate_with(gen, SLY_OP_ADD, address->base, offset), type);
        result = result ? sly_select(gen, sly_operate_with(gen, SLY_OP_EQUAL, offsets, offset), one, result) : one;
    }
    gen->now.tally.features |= SLY_HAS_SHUFFLES;
    return result;
}

/* For a linear address in a full gang. NULL if only a gather will do. */
static const sly_value *load_patterned(sly_generator *gen, const sly_value *address, sly_number type)
{
    interleaving plan;
    const bool interleaves = plan_interleaving(gen, &plan, address, type.size);
    const sly_value *const transposed = sly_load_transposed(gen, address, type);
    if (transposed && plan.span.high - plan.span.low <= gen->lanes * address->whole_bytes)
        sly_prefetch_interleaved(gen, address, plan.span);
    if (transposed)
        return transposed;
    if (interleaves)
        return load_interleaved(gen, &plan, type);
    const bool repeats = plan.span.high - plan.span.low <= sly_min(SLY_SHORT_AXIS, gen->lanes / 2) * type.size;
    return repeats ? load_repeated(gen, address, type, plan.span) : NULL;
}

const sly_value *sly_load_at(sly_generator *gen, const sly_value *address, sly_number type)
{
    sly_note_load(gen, address, type.size);
    if (sly_is_uniform(address))
        return load_uniform(gen, address, type);
    if (sly_is_contiguous(gen, address, type.size))
        return load_contiguous(gen, address, type);
    if (address->choice && has_masked_access(gen, type.size) && are_plain_alternatives(gen, address, type.size))
        return load_alternatives(gen, address, type);
    if (address->shape != SLY_LINEAR || !sly_is_full(gen))
        return gather(gen, address, type);
    const char *const key = key_of(gen, address, type, NULL);
    const sly_value *loaded = sly_recall(gen, key);
    if (loaded)
        return loaded;
    loaded = load_patterned(gen, address, type);
    return loaded ? sly_remember(gen, key, loaded) : gather(gen, address, type);
}
