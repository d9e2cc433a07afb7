/* Stores. Each touches only its active lanes' elements.
 *
 * Interleaved ones, such as those of a pixel's three colours, are first printed lane by lane. If the rest of their
 * group follows, with nothing between that could tell, those lines are taken back for shuffles and whole registers. */
#include "compile/vector/generator.h"

typedef struct sly_store_made {
    const sly_value *address, *value;
    sly_line *before, *last; /* the lines between them do it */
    double cost;
    const struct sly_note *notes; /* before it */
    const struct sly_store_made *earlier;
} sly_store_made;

typedef struct sly_erased {
    const sly_store_made *store;
    const struct sly_erased *earlier;
} sly_erased;

static void store_contiguous(sly_generator *gen, const sly_value *address, const sly_value *value)
{
    const int size = value->type.size;
    sly_prefetch_for(gen, address, size, true);
    const sly_value *const mask = sly_mask_for_access(gen, size), *const vector = sly_in_lanes(gen, value, size);
    for (int k = 0; k < sly_register_count(gen, size); k++) {
        const char *const at = sly_address_of_lane(gen, address, k * gen->variant->vector_bytes / size);
        const char *const stored = sly_register(gen, vector, k);
        if (mask)
            SLY_LINE(gen, "store_masked_%d(%s, (u%dv)%s, %s);", 8 * size, at, 8 * size, stored,
                     sly_register(gen, mask, k));
        else
            SLY_LINE(gen, "store_%d(%s, %s);", sly_bytes_in_register(gen, size), at, stored);
        sly_add_cost(gen, 1);
    }
}

/* The elements from one lane's to the next, if that is the same short step throughout; else 0. */
static int interleaving_of(const sly_generator *gen, const sly_value *address, int size)
{
    if (address->shape != SLY_LINEAR || address->pattern[1] % size != 0)
        return 0;
    for (int lane = 0; lane < gen->lanes; lane++)
        if (address->pattern[lane] != lane * address->pattern[1])
            return 0;
    const int64_t step = address->pattern[1] / size;
    return step > 1 && step <= SLY_SHORT_AXIS ? (int)step : 0;
}

/* Whether the access is to other elements of the group that the stores so far belong to. */
static bool is_beside(const sly_generator *gen, const sly_store_made *stores, const sly_value *address, int size)
{
    const int step = interleaving_of(gen, address, size);
    for (const sly_store_made *other = stores; other; other = other->earlier) {
        if (step == 0 || other->value->type.size != size || other->address->pattern[1] != address->pattern[1] ||
            other->address->base->variable != address->base->variable)
            return false;
        const uint64_t apart = (uint64_t)address->base->constant - (uint64_t)other->address->base->constant;
        const uint64_t distance = (int64_t)apart < 0 ? -apart : apart;
        if (distance == 0 || distance % (uint64_t)size != 0 || distance >= (uint64_t)address->pattern[1])
            return false;
    }
    return step > 0;
}

void sly_note_load(sly_generator *gen, const sly_value *address, int size)
{
    if (gen->now.stores && !address->is_read_only && !is_beside(gen, gen->now.stores, address, size))
        gen->now.stores = NULL;
}

/* `members` are in the order of their addresses. Each piece takes its elements from one register of each. */
static void store_interleaved(sly_generator *gen, const sly_store_made *const *members, int step)
{
    const int size = members[0]->value->type.size, bytes = sly_bytes_in_register(gen, size), lanes = bytes / size;
    const sly_value *vectors[SLY_SHORT_AXIS];
    for (int member = 0; member < step; member++)
        vectors[member] = sly_in_lanes(gen, members[member]->value, size);
    gen->now.tally.features |= SLY_HAS_SHUFFLES;
    if (sly_suits_transposing(gen, size, step)) {
        sly_store_transposed(gen, members[0]->address, vectors, step);
        return;
    }
    for (int piece = 0; piece < step * gen->lanes / lanes; piece++) {
        const char *merged = NULL;
        for (int member = 0; member < step; member++) {
            int64_t from[SLY_MOST_LANES] = {0}, taken[SLY_MOST_LANES] = {0};
            for (int lane = 0; lane < lanes; lane++) {
                from[lane] = (piece * lanes + lane) / step % lanes;
                taken[lane] = -((piece * lanes + lane) % step == member);
            }
            const char *const moved =
                SLY_TEXT(gen, "permute(u%dv, %s, %s)", 8 * size, sly_register(gen, vectors[member], piece / step),
                         sly_list_lanes(gen, from, size, 0));
            merged = !merged ? moved
                             : SLY_TEXT(gen, "merge(((u%dv){%s}), %s, %s)", 8 * size,
                                        sly_list_lanes(gen, taken, size, 0), moved, merged);
        }
        const sly_value *const at =
            sly_operate_with(gen, SLY_OP_ADD, members[0]->address->base, (int64_t)piece * bytes);
        SLY_LINE(gen, "store_%d(%s, %s);", bytes, sly_scalar(gen, at), merged);
        sly_add_cost(gen, step * (size < 4 ? 4 : 2));
    }
}

static void merge_if_complete(sly_generator *gen, int step)
{
    const sly_store_made *members[SLY_SHORT_AXIS] = {0};
    const int size = gen->now.stores->value->type.size;
    int64_t first = INT64_MAX;
    int count = 0;
    for (const sly_store_made *store = gen->now.stores; store; store = store->earlier, count++)
        first = sly_min(first, store->address->base->constant);
    if (count < step)
        return;
    for (const sly_store_made *store = gen->now.stores; store; store = store->earlier) {
        sly_erased *const erased = SLY_NEW(gen->arena, sly_erased);
        *erased = (sly_erased){store, gen->now.erased};
        gen->now.erased = erased;
        gen->now.tally.cost -= store->cost;
        gen->now.tally.scatters -= gen->weight > 0;
        gen->now.notes = store->notes;
        members[(store->address->base->constant - first) / size] = store;
    }
    store_interleaved(gen, members, step);
    gen->now.stores = NULL;
}

void sly_erase_merged_stores(const sly_generator *gen)
{
    for (const sly_erased *erased = gen->now.erased; erased; erased = erased->earlier)
        for (sly_line *line = erased->store->before; line != erased->store->last; line = line->next)
            line->next->text = NULL;
}

static void store_by_lane(sly_generator *gen, const sly_value *address, const sly_value *value,
                          const sly_store_made *earlier)
{
    sly_store_made *const store = SLY_NEW(gen->arena, sly_store_made);
    *store = (sly_store_made){address, value, sly_add_line(gen, NULL), .cost = -gen->now.tally.cost, gen->now.notes};
    const char *const place = sly_element_in_lane(gen, address, value->type);
    (void)sly_by_lane(gen, (sly_number){0}, SLY_TEXT(gen, "%s = %s", place, sly_one_lane(gen, value)), 1);
    sly_add_note(gen, "a store is done lane by lane, as its lanes' elements are not neighbours");
    gen->now.tally.scatters += gen->weight > 0;
    store->last = gen->now.line;
    store->cost += gen->now.tally.cost;

    const int step = sly_is_full(gen) ? interleaving_of(gen, address, value->type.size) : 0;
    if (step == 0)
        return;
    store->earlier = is_beside(gen, earlier, address, value->type.size) ? earlier : NULL;
    gen->now.stores = store;
    merge_if_complete(gen, step);
}

void sly_store_at(sly_generator *gen, const sly_value *address, const sly_value *value)
{
    sly_need_address(gen, value);
    sly_require_lanes(gen);
    const sly_store_made *const earlier = gen->now.stores;
    if (sly_is_uniform(address) && sly_is_uniform(value)) {
        SLY_LINE(gen, "%s = %s;", sly_element_in_lane(gen, address, value->type), sly_scalar(gen, value));
        sly_add_cost(gen, 1);
        sly_forget_memory(gen);
        return;
    }
    sly_forget_memory(gen);
    gen->now.tally.stores++;
    if (sly_is_contiguous(gen, address, value->type.size))
        store_contiguous(gen, address, value);
    else
        store_by_lane(gen, address, value, earlier);
}
