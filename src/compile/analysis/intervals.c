/* From sure accesses to intervals, which have no loops' counters left in them. */
#include "base/util.h"
#include "compile/analysis/accesses.h"

/* The least or the greatest that the value gets to as the loops run. */
static const sly_affine *extreme(sly_arena *arena, const sly_affine *value, const sly_counter *loop, bool is_greatest)
{
    for (; value && loop; loop = loop->outer) {
        const int k = sly_find_term(value, SLY_OF_COUNTER, loop->depth);
        if (k >= 0)
            value = sly_affine_substitute(arena, value, k,
                                          (value->terms[k].coefficient > 0) == is_greatest ? loop->last : loop->first);
    }
    return value;
}

static bool add_conditions(sly_arena *arena, sly_interval *interval, const sly_counter *loop)
{
    for (; loop; loop = loop->outer) {
        const sly_affine *const room =
            extreme(arena, sly_affine_sum(arena, loop->last, -1, loop->first), loop->outer, false);
        if (!room || (room->count == 0 && room->constant < 0) ||
            (room->count > 0 && interval->condition_count == SLY_MOST_LOOPS))
            return false;
        if (room->count > 0)
            interval->conditions[interval->condition_count++] = *room;
    }
    return true;
}

static bool find_interval(sly_arena *arena, const sly_sure_access *access, int axis, sly_interval *interval)
{
    const sly_affine *const lowest = extreme(arena, access->indices[axis], access->loops, false);
    const sly_affine *const highest = extreme(arena, access->indices[axis], access->loops, true);
    if (!lowest || !highest)
        return false;
    *interval = (sly_interval){access->parameter, axis, *lowest, *highest,
                               .lowest_site = sly_format_in(arena, "%s:%d", access->where->file, access->where->line)};
    interval->highest_site = interval->lowest_site;
    return add_conditions(arena, interval, access->loops);
}

void sly_check_subscripts(const sly_module *module, const sly_accesses *accesses)
{
    for (int k = 0; k < accesses->sure.count; k++) {
        const sly_sure_access *const access = accesses->sure.items[k];
        sly_interval interval;
        if (!access->array || !find_interval(module->arena, access, 0, &interval) || interval.condition_count > 0)
            continue;
        const bool is_below = interval.lowest.count == 0 && interval.lowest.constant < 0;
        const sley_index wanted = is_below ? interval.lowest.constant : interval.highest.constant;
        if ((is_below || (interval.highest.count == 0 && wanted >= access->length)) && wanted == (int32_t)wanted)
            sly_refuse_everywhere(module->arena, access->where,
                                  "this subscript of %s goes to %jd, outside its %jd elements", access->array->name,
                                  wanted, access->length);
    }
}

/* Accesses that differ by a constant, as a stencil's do, make one interval. */
static bool widen(sly_interval *known, const sly_interval *interval)
{
    bool are_alike = known->parameter == interval->parameter && known->axis == interval->axis &&
                     known->condition_count == interval->condition_count &&
                     sly_have_same_terms(&known->lowest, &interval->lowest) &&
                     sly_have_same_terms(&known->highest, &interval->highest);
    for (int k = 0; are_alike && k < interval->condition_count; k++)
        are_alike = sly_are_equal(&known->conditions[k], &interval->conditions[k]);
    if (are_alike && interval->lowest.constant < known->lowest.constant) {
        known->lowest = interval->lowest;
        known->lowest_site = interval->lowest_site;
    }
    if (are_alike && interval->highest.constant > known->highest.constant) {
        known->highest = interval->highest;
        known->highest_site = interval->highest_site;
    }
    return are_alike;
}

/* One allocation, with the sites after the intervals. */
static sly_interval *kept_intervals(sly_arena *arena, const sly_interval *intervals, int count)
{
    size_t size = (size_t)count * sizeof *intervals + 1;
    for (int k = 0; k < count; k++)
        size += strlen(intervals[k].lowest_site) + strlen(intervals[k].highest_site) + 2;
    sly_interval *const kept = malloc(size);
    if (!kept)
        sly_run_out_of_memory(arena);
    char *text = (char *)(kept + count);
    for (int k = 0; k < count; k++) {
        kept[k] = intervals[k];
        kept[k].lowest_site = text;
        kept[k].highest_site = text = stpcpy(text, intervals[k].lowest_site) + 1;
        text = stpcpy(text, intervals[k].highest_site) + 1;
    }
    return kept;
}

static void find_intervals(const sly_module *module, const sly_accesses *accesses, sly_summary *summary)
{
    sly_interval *const intervals = SLY_NEW_ARRAY(module->arena, sly_interval, SLY_MOST_INTERVALS + 1);
    int count = 0;
    for (int k = 0; k < accesses->sure.count; k++) {
        const sly_sure_access *const access = accesses->sure.items[k];
        for (int axis = 0; !access->array && axis < module->kernel->parameters[access->parameter].rank; axis++) {
            if (!find_interval(module->arena, access, axis, &intervals[count]))
                continue;
            int known = 0;
            while (known < count && !widen(&intervals[known], &intervals[count]))
                known++;
            count += known == count && count < SLY_MOST_INTERVALS;
        }
    }
    summary->intervals = kept_intervals(module->arena, intervals, count);
    summary->interval_count = count;
}

static bool ranges(const sly_term *term)
{
    return term->unknown != SLY_OF_SIZE && term->unknown != SLY_OF_VALUE;
}

static bool is_fixed_at_launch(const sly_affine *value)
{
    for (int k = 0; k < value->count; k++)
        if (ranges(&value->terms[k]))
            return false;
    return true;
}

/* An index such as y * n + x, or 3 * i + k. Whether its steps leave gaps depends on the launch, which checks that. */
static bool is_flattened(const sly_affine *index)
{
    int counters = 0;
    for (const sly_term *term = index->terms; term < index->terms + index->count; term++)
        if (term->unknown == SLY_OF_TILE ||
            (term->unknown == SLY_OF_COUNTER && (++counters > 1 || llabs(term->coefficient) != 1)))
            return false;
    return true;
}

/* Whether each axis steps by one with an unknown of its own, so that no element of the box is passed over. */
static bool fills_its_box(const sly_sure_access *access, int rank)
{
    for (const sly_counter *loop = access->loops; loop; loop = loop->outer)
        if (!is_fixed_at_launch(loop->first) || !is_fixed_at_launch(loop->last))
            return false;
    if (rank == 1 && is_flattened(access->indices[0]))
        return true;
    for (int axis = 0; axis < rank; axis++) {
        const sly_affine *const index = access->indices[axis];
        int ranging = 0;
        for (int k = 0; k < index->count; k++) {
            const sly_term *const term = &index->terms[k];
            if (ranges(term) && (++ranging > 1 || term->unknown == SLY_OF_PRODUCT ||
                                 (term->coefficient != 1 && term->coefficient != -1)))
                return false;
            for (int other = 0; ranges(term) && other < axis; other++)
                if (sly_find_term(access->indices[other], (sly_unknown)term->unknown, term->axis) >= 0)
                    return false;
        }
    }
    return true;
}

/* A view of rank 0 gets one interval, of index 0, for the conditions. */
static sly_interval *written_box(const sly_module *module, const sly_sure_access *access)
{
    const int rank = module->kernel->parameters[access->parameter].rank, count = (int)sly_max(rank, 1);
    sly_interval *const intervals = SLY_NEW_ARRAY(module->arena, sly_interval, count);
    sly_sure_access whole = *access;
    if (rank == 0)
        whole.indices[0] = sly_affine_constant(module->arena, 0);
    for (int axis = 0; axis < count; axis++)
        if (!find_interval(module->arena, &whole, axis, &intervals[axis]))
            return NULL;
    return fills_its_box(&whole, count) ? kept_intervals(module->arena, intervals, count) : NULL;
}

void sly_summarise_accesses(const sly_module *module, const sly_accesses *accesses, sly_summary *summary)
{
    find_intervals(module, accesses, summary);
    summary->own_read = accesses->own_read;
    summary->own_only = ~accesses->used_elsewhere;
    summary->unused = module->unused_members;
    for (int k = 0; k < accesses->sure.count; k++) {
        const sly_sure_access *const access = accesses->sure.items[k];
        if (!access->replaces || (summary->read >> access->parameter & 1))
            continue;
        if (!summary->written_boxes[access->parameter])
            summary->written_boxes[access->parameter] = written_box(module, access);
        if (!access->loops && sly_is_own_element(module->kernel, access))
            summary->own_stored |= (uint64_t)1 << access->parameter & ~accesses->used_otherwise;
    }
}
