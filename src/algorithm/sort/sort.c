/* The public sorts, and their checks. */
#include "algorithm/sort/sort.h"

#include "algorithm/overlap.h"
#include "algorithm/sort/operands.h"

/* A call's arguments; NULL for those that it lacks. It has an order unless it has a comparison. */
typedef struct request {
    const sley_array *keys, *values, *positions, *offsets;
    sley_order order;
    const int *axis;
    const sley_comparison *comparison;
} request;

static void check_keys(sly_call *call, const request *given)
{
    if (!given->comparison) {
        sly_require_order(call, given->order);
        sly_require_real(call, SLY_KEYS);
        return;
    }
    const sley_comparator_ *const comparator = given->comparison->sley_comparator_of_;
    if (!comparator)
        call->status = sly_fail(SLEY_ERROR_ARGUMENT, "the comparison must come from the function of a SLEY_COMPARISON");
    else
        call->status = sly_check_element_type(&call->uses[SLY_KEYS], comparator->kernel()->parameters[0].type,
                                              sly_phrase_of("comparison %s is for", comparator->kernel()->name).text);
}

/* A key that is a part of its own value moves with it. One that is a part of another's can't. */
static void check_overlap(sly_call *call, const sley_array *keys, const sley_array *values)
{
    if (call->status == SLEY_OK && sly_count_of(call, SLY_KEYS) > 1 &&
        sly_may_overlap(&call->uses[SLY_KEYS], &call->uses[SLY_VALUES]) && !sly_is_part_of_each(keys, values) &&
        !sly_is_part_of_each(values, keys))
        sly_require_disjoint(call, SLY_KEYS, SLY_VALUES, "a key may lie only in its own value");
}

static void check_offsets(sly_call *call, int offsets)
{
    sly_require_positions(call, offsets, 0);
    sly_require_room(call, offsets, 1);
}

static void check(sly_call *call, const request *given)
{
    const sley_extent *const extent = &given->keys->extent;
    check_keys(call, given);
    if (given->axis)
        sly_require_axis(call, SLY_KEYS, *given->axis);
    if (given->positions && call->status == SLEY_OK)
        sly_require_positions(call, SLY_VALUES,
                              (given->axis ? extent->size[*given->axis] : sly_element_count(extent)) - 1);
    if ((given->values || given->positions) && given->axis)
        sly_require_extent(call, SLY_VALUES, extent);
    else if (given->values || given->positions)
        sly_require_count(call, SLY_VALUES, sly_element_count(extent));
    if (given->values)
        check_overlap(call, given->keys, given->values);
    if (given->offsets)
        check_offsets(call, call->use_count - 1);
}

static bool has_work(const sly_call *call, const request *given)
{
    const sley_index count = sly_count_of(call, SLY_KEYS);
    if (given->offsets)
        return sly_element_count(&given->offsets->extent) > 1; /* which are checked, even with no keys */
    if (given->positions || count == 0)
        return count > 0;
    return (given->axis ? given->keys->extent.size[*given->axis] : count) > 1;
}

static void start(sly_call *call, const request *given)
{
    sly_computation job = {.mode = (int)given->order, .axes = given->axis != NULL};
    const bool has_second = given->values || given->positions;
    sly_operand keys = sly_operand_of(call, SLY_KEYS), second = has_second ? sly_operand_of(call, SLY_VALUES) : keys;
    if (given->comparison)
        job.comparison = *given->comparison;
    if (given->offsets)
        job.operands[SLY_SEGMENT_OFFSETS] = sly_input_of(call, call->use_count - 1);
    if (given->axis && given->positions) /* the keys are copied in any case */
        sly_move_axis_last((sley_array *[]){&second.view, &keys.view}, 2, *given->axis);
    else if (given->axis)
        sly_move_axis_last((sley_array *[]){&keys.view, &second.view}, 2, *given->axis);

    if (given->positions)
        (void)sly_sort_positions(call, &job, &second, &keys);
    else if (given->values && keys.memory)
        sly_sort_operands(call, &job, &keys, &second, sly_may_overlap(&call->uses[SLY_KEYS], &call->uses[SLY_VALUES]));
    else
        sly_sort_operands(call, &job, &keys, NULL, false);
}

static sley_status sort(const char *name, const request *given)
{
    sly_call call = SLY_CALL(name);
    const bool is_alone = !given->values && !given->positions && !given->offsets;
    sly_add_argument(&call, given->keys, is_alone ? NULL : "keys", given->positions ? SLY_READS : SLY_UPDATES);
    if (given->values)
        sly_add_argument(&call, given->values, "values", SLY_UPDATES);
    if (given->positions)
        sly_add_argument(&call, given->positions, "positions", SLY_REPLACES);
    if (given->offsets)
        sly_add_argument(&call, given->offsets, "offsets", SLY_READS);
    if (sly_begin_call(&call))
        check(&call, given);
    if (sly_place_call(&call) && has_work(&call, given))
        start(&call, given);
    return sly_end_call(&call);
}

sley_status sley_sort(sley_array keys)
{
    return sort(__func__, &(request){&keys, .order = SLEY_ASCENDING});
}

sley_status sley_sort_descending(sley_array keys)
{
    return sort(__func__, &(request){&keys, .order = SLEY_DESCENDING});
}

sley_status sley_sort_pairs(sley_array keys, sley_array values, sley_order order)
{
    return sort(__func__, &(request){&keys, &values, .order = order});
}

sley_status sley_argsort(sley_array positions, sley_array keys, sley_order order)
{
    return sort(__func__, &(request){&keys, .positions = &positions, .order = order});
}

sley_status sley_sort_axis(sley_array keys, int axis, sley_order order)
{
    return sort(__func__, &(request){&keys, .order = order, .axis = &axis});
}

sley_status sley_sort_pairs_axis(sley_array keys, sley_array values, int axis, sley_order order)
{
    return sort(__func__, &(request){&keys, &values, .order = order, .axis = &axis});
}

sley_status sley_argsort_axis(sley_array positions, sley_array keys, int axis, sley_order order)
{
    return sort(__func__, &(request){&keys, .positions = &positions, .order = order, .axis = &axis});
}

sley_status sley_sort_segments(sley_array keys, sley_array offsets, sley_order order)
{
    return sort(__func__, &(request){&keys, .offsets = &offsets, .order = order});
}

sley_status sley_sort_pairs_segments(sley_array keys, sley_array values, sley_array offsets, sley_order order)
{
    return sort(__func__, &(request){&keys, &values, .offsets = &offsets, .order = order});
}

sley_status sley_sort_by(sley_array keys, sley_comparison comparison)
{
    return sort(__func__, &(request){&keys, .comparison = &comparison});
}

sley_status sley_sort_pairs_by(sley_array keys, sley_array values, sley_comparison comparison)
{
    return sort(__func__, &(request){&keys, &values, .comparison = &comparison});
}

sley_status sley_argsort_by(sley_array positions, sley_array keys, sley_comparison comparison)
{
    return sort(__func__, &(request){&keys, .positions = &positions, .comparison = &comparison});
}
