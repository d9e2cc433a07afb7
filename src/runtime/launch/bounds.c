#include "runtime/launch/bounds.h"

#include "base/util.h"
#include "runtime/diagnostics/finding.h"
#include "runtime/memory/buffer.h"

static const sley_array *view_of(const sly_given_launch *launch, int parameter)
{
    return launch->arguments[parameter];
}

static sley_index last_tile(const sly_given_launch *launch, int axis)
{
    return (launch->size[axis] - 1) / launch->kernel->tile[3 - launch->kernel->rank + axis];
}

static inline bool is_of_index(const sly_term *term)
{
    return term->unknown == SLY_OF_INDEX || term->unknown == SLY_OF_PRODUCT;
}

static inline sley_index index_at_end(const sly_given_launch *launch, int axis, bool is_last)
{
    return launch->origin[axis] + (is_last ? launch->size[axis] - 1 : 0);
}

static inline sley_index unknown_at_end(const sly_given_launch *launch, const sly_term *term, bool is_last)
{
    switch (term->unknown) {
    case SLY_OF_INDEX:
        return index_at_end(launch, term->axis, is_last);
    case SLY_OF_TILE:
        return is_last ? last_tile(launch, term->axis) : 0;
    case SLY_OF_SIZE:
        return view_of(launch, term->parameter)->extent.size[term->axis];
    default:
        return sly_read_term(term, launch->arguments[term->parameter]);
    }
}

/* How far the value moves for a step of each index. False if that overflows. */
static bool find_steps(const sly_given_launch *launch, const sly_affine *value, sley_index steps[SLEY_MAX_RANK])
{
    memset(steps, 0, SLEY_MAX_RANK * sizeof *steps);
    for (const sly_term *term = value->terms; term < value->terms + value->count; term++) {
        sley_index step = term->coefficient;
        if (term->unknown == SLY_OF_PRODUCT &&
            __builtin_mul_overflow(step, sly_read_term(term, launch->arguments[term->parameter]), &step))
            return false;
        if (is_of_index(term) && __builtin_add_overflow(steps[term->axis], step, &steps[term->axis]))
            return false;
    }
    return true;
}

/* The same function, with its products' values folded into its indices' coefficients. */
static bool fold_products(const sly_given_launch *launch, const sly_affine *value, sly_affine *folded)
{
    sley_index steps[SLEY_MAX_RANK];
    if (!find_steps(launch, value, steps))
        return false;
    *folded = *value;
    for (sly_term *term = folded->terms; term < folded->terms + folded->count; term++) {
        if (is_of_index(term)) {
            term->unknown = SLY_OF_INDEX;
            term->coefficient = steps[term->axis];
            steps[term->axis] = 0;
        }
    }
    return true;
}

/* The least or the greatest over the launch. False if the program's own arithmetic would overflow. */
static bool find_extreme(const sly_given_launch *launch, const sly_affine *value, bool is_greatest, sley_index *result)
{
    *result = value->constant;
    for (const sly_term *term = value->terms; term < value->terms + value->count; term++) {
        sly_affine folded;
        sley_index product;
        if (term->unknown == SLY_OF_PRODUCT)
            return fold_products(launch, value, &folded) && find_extreme(launch, &folded, is_greatest, result);
        if (__builtin_mul_overflow(term->coefficient,
                                   unknown_at_end(launch, term, (term->coefficient > 0) == is_greatest), &product) ||
            __builtin_add_overflow(*result, product, result))
            return false;
    }
    return !value->is_narrow || *result == (int32_t)*result;
}

static inline bool find_ends(const sly_given_launch *launch, const sly_interval *interval, sley_index *lowest,
                             sley_index *highest)
{
    for (int k = 0; k < interval->condition_count; k++)
        if (!find_extreme(launch, &interval->conditions[k], false, lowest) || *lowest < 0)
            return false;
    return find_extreme(launch, &interval->lowest, false, lowest) &&
           find_extreme(launch, &interval->highest, true, highest);
}

/* The index, or the tile, at which the value has its extreme. */
static sly_phrase describe_culprit(const sly_given_launch *launch, const sly_affine *value, bool is_greatest)
{
    sley_index index[SLEY_MAX_RANK] = {0}, steps[SLEY_MAX_RANK];
    bool counts_tiles = launch->kernel->tile[0] > 0;
    (void)find_steps(launch, value, steps);
    for (int k = 0; k < value->count; k++)
        counts_tiles &= !is_of_index(&value->terms[k]);
    for (int axis = 0; !counts_tiles && axis < launch->kernel->rank; axis++)
        index[axis] = index_at_end(launch, axis, is_greatest ? steps[axis] > 0 : steps[axis] < 0);
    for (const sly_term *term = value->terms; term < value->terms + value->count; term++)
        if (term->unknown == SLY_OF_TILE)
            index[term->axis] = unknown_at_end(launch, term, (term->coefficient > 0) == is_greatest);
    return sly_phrase_of("%s %s", counts_tiles ? "tile" : "index",
                         sly_describe_index(index, launch->kernel->rank).text);
}

/* SLEY_CODE has no lines until the kernel is analysed again to find them. */
__attribute__((cold)) static sley_status fail_outside(const sly_given_launch *launch, int number, sley_index wanted)
{
    const sly_interval *const interval = &launch->summary->intervals[number];
    const sley_array *const view = view_of(launch, interval->parameter);
    sly_summary located;
    (void)sly_summarise(&located, launch->kernel, true);
    const sly_interval *const placed = number < located.interval_count ? &located.intervals[number] : interval;
    sly_state_out_of_bounds(wanted < 0 ? placed->lowest_site : placed->highest_site,
                            describe_culprit(launch, wanted < 0 ? &interval->lowest : &interval->highest, wanted >= 0),
                            sly_describe_array(view, launch->kernel->parameters[interval->parameter].name),
                            interval->axis, wanted, view->extent.size[interval->axis]);
    sly_free_summary(&located);
    return sly_fail(SLEY_ERROR_CHECK, "%s, so nothing was run", sly_cause());
}

static sley_status check_walk(const sly_given_launch *launch, int parameter)
{
    const sley_array *const view = view_of(launch, parameter);
    const int last = view->extent.rank - 1;
    if (last < 0 || view->extent.size[last] <= 1 || (view->stride[last] == 1 && !sly_is_blocked(view)))
        return SLEY_OK;
    return sly_fail(
        SLEY_ERROR_ARGUMENT,
        "the kernel moves a pointer along %s, whose elements are not adjacent in memory: use sley_at, or pass a copy",
        sly_describe_array(view, launch->kernel->parameters[parameter].name).text);
}

static inline bool is_shifted_index(const sly_affine *value)
{
    return value->count == 1 && value->terms[0].unknown == SLY_OF_INDEX && value->terms[0].coefficient == 1;
}

/* A quick test for the usual access, at an index plus a constant. A sum that wraps would prove nothing anyway. */
static inline bool is_plainly_inside(const sly_given_launch *launch, const sly_interval *interval, sley_index size)
{
    if (!is_shifted_index(&interval->lowest) || !is_shifted_index(&interval->highest))
        return false;
    const int low_axis = interval->lowest.terms[0].axis, high_axis = interval->highest.terms[0].axis;
    const sley_index first = launch->origin[low_axis], last = launch->origin[high_axis] + launch->size[high_axis] - 1;
    return (uint64_t)first + (uint64_t)interval->lowest.constant < (uint64_t)size &&
           (uint64_t)last + (uint64_t)interval->highest.constant < (uint64_t)size;
}

sley_status sly_check_bounds(const sly_given_launch *launch)
{
    const sly_summary *const summary = launch->summary;
    if (summary->mistake)
        return sly_fail(SLEY_ERROR_COMPILE, "%s", summary->mistake);
    for (int k = 0; k < summary->interval_count; k++) {
        const sly_interval *const interval = &summary->intervals[k];
        const sley_index size = view_of(launch, interval->parameter)->extent.size[interval->axis];
        sley_index lowest, highest;
        if (!is_plainly_inside(launch, interval, size) && find_ends(launch, interval, &lowest, &highest) &&
            (lowest < 0 || highest >= size))
            return fail_outside(launch, k, lowest < 0 ? lowest : highest);
    }
    sley_status status = SLEY_OK;
    for (uint64_t walked = summary->walked; status == SLEY_OK && walked; walked &= walked - 1)
        status = check_walk(launch, __builtin_ctzll(walked));
    return status;
}

/* Whether an index such as y * n + x meets each of the `count` elements between its ends. Each index must step no
 * further than the run that those with shorter steps cover, starting from that of one index's own loop. */
static bool leaves_no_gaps(const sly_given_launch *launch, const sly_affine *index, sley_index count)
{
    const int rank = launch->kernel->rank;
    sley_index steps[SLEY_MAX_RANK], run = count;
    (void)find_steps(launch, index, steps);
    for (int axis = 0; axis < rank; axis++) {
        steps[axis] = launch->size[axis] > 1 ? llabs(steps[axis]) : 0;
        run -= steps[axis] * (launch->size[axis] - 1);
    }
    for (int round = 0; round < rank && run < count; round++) {
        for (int axis = 0; axis < rank; axis++) {
            if (steps[axis] <= run) {
                run += steps[axis] * (launch->size[axis] - 1);
                steps[axis] = 0;
            }
        }
    }
    return run == count;
}

bool sly_replaces_view(const sly_given_launch *launch, int parameter)
{
    const sly_interval *const box = launch->summary->written_boxes[parameter];
    const sley_extent *const extent = &view_of(launch, parameter)->extent;
    for (int axis = 0; box && axis < sly_max(extent->rank, 1); axis++) {
        sley_index lowest, highest;
        if (!find_ends(launch, &box[axis], &lowest, &highest) || lowest > 0 ||
            (axis < extent->rank && highest < extent->size[axis] - 1))
            return false;
        if (extent->rank == 1 && (lowest < 0 || !leaves_no_gaps(launch, &box->lowest, highest + 1)))
            return false;
    }
    return box != NULL;
}
