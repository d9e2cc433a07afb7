/* The first k keys in sorted order. If they are few, they are picked out and then sorted; otherwise all keys are. */
#include "algorithm/top_k/top_k.h"

#include "algorithm/sort/operands.h"
#include "runtime/device/device.h"

static const sly_algorithm algorithm = {sly_pick_plainly, sly_pick_on_cpu, sly_plan_picking,
                                        1U << SLY_PICKED | 1U << SLY_PICKED_POSITIONS, 1U << SLY_CONTENDERS};

/* A GPU keeps a histogram for each line, in counts of 32 bits. */
static bool is_worth_picking(const sly_call *call, sley_index length, sley_index k)
{
    enum { SHORTEST_ON_GPU = 1 << 14, SMALLEST_SHARE = 16 };
    const bool has_plans = call->queue->device->backend->plan_targets != NULL;
    return k <= length / SMALLEST_SHARE && (!has_plans || (length >= SHORTEST_ON_GPU && length <= UINT32_MAX));
}

/* The same flat elements, with a line in each row. */
static sly_operand in_rows(const sly_operand *flat, sley_index lines)
{
    sly_operand rows =
        sly_flat_operand(flat->memory, sly_byte_of_first(flat), flat->view.type, sly_length(flat) / lines);
    sly_add_first_axis(&rows.view, lines, sly_length(&rows));
    return rows;
}

/* These two leave the results in temporaries, at the start of each line. */
static void pick_and_sort(sly_call *call, sly_operand sorted[2], const sly_operand *source, sley_extent extent,
                          sley_order order)
{
    const sly_layout layout = sly_layout_of(&source->view, 0);
    const sly_operand flat =
        sly_is_flat(&layout, source->view.type.size) ? *source : sly_temporary_copy(call, source, source->view.type);
    sly_computation job = {&algorithm, .mode = (int)order};
    for (int side = SLY_PICKED; side <= SLY_PICKED_POSITIONS; side++)
        job.operands[side] = sorted[side] = sly_temporary(call, call->uses[side].view->type, &extent);
    job.operands[SLY_CONTENDERS] = in_rows(&flat, extent.size[0]);
    sly_compute(call, &job);
    sly_sort_operands(call, &(sly_computation){.mode = (int)order, .axes = 1}, &sorted[SLY_PICKED],
                      &sorted[SLY_PICKED_POSITIONS], false);
}

static void sort_all(sly_call *call, sly_operand sorted[2], const sly_operand *source, bool has_axis, sley_order order)
{
    sorted[SLY_PICKED_POSITIONS] =
        sly_temporary(call, call->uses[SLY_PICKED_POSITIONS].view->type, &source->view.extent);
    sorted[SLY_PICKED] = sly_sort_positions(call, &(sly_computation){.mode = (int)order, .axes = has_axis},
                                            &sorted[SLY_PICKED_POSITIONS], source);
}

static void start(sly_call *call, const int *axis, sley_order order)
{
    sly_operand source = sly_operand_of(call, SLY_CONTENDERS), sorted[2];
    sly_operand results[] = {sly_operand_of(call, SLY_PICKED), sly_operand_of(call, SLY_PICKED_POSITIONS)};
    const sley_index k = axis ? results[0].view.extent.size[*axis] : sly_length(&results[0]);
    const sley_index lines = sly_length(&results[0]) / k, length = sly_length(&source) / lines;
    if (axis)
        sly_move_axis_last((sley_array *[]){&source.view, &results[0].view, &results[1].view}, 3, *axis);
    const bool picks = is_worth_picking(call, length, k);
    if (picks)
        pick_and_sort(call, sorted, &source, sley_dims(lines, k), order);
    else
        sort_all(call, sorted, &source, axis != NULL, order);

    for (int side = SLY_PICKED; side <= SLY_PICKED_POSITIONS; side++) {
        if (picks || !axis)
            sorted[side].view = sly_row_major(sorted[side].view.type, &results[side].view.extent);
        else
            sorted[side].view.extent = results[side].view.extent;
    }
    sly_precompile_operand_copy(call, &results[SLY_PICKED_POSITIONS], &sorted[SLY_PICKED_POSITIONS]);
    for (int side = SLY_PICKED; side <= SLY_PICKED_POSITIONS; side++)
        sly_copy_operand(call, &results[side], &sorted[side]);
}

static void check_sizes(sly_call *call, const int *axis)
{
    const sley_array *const destination = call->uses[SLY_PICKED].view, *const source = call->uses[SLY_CONTENDERS].view;
    sley_index k = sly_count_of(call, SLY_PICKED), length = sly_count_of(call, SLY_CONTENDERS);
    if (axis) {
        sly_require_axis(call, SLY_CONTENDERS, *axis);
        sly_require_axis(call, SLY_PICKED, *axis);
        if (call->status != SLEY_OK)
            return;
        sley_extent extent = source->extent;
        length = extent.size[*axis];
        k = extent.size[*axis] = destination->extent.size[*axis];
        sly_require_extent(call, SLY_PICKED, &extent);
        sly_require_extent(call, SLY_PICKED_POSITIONS, &extent);
    } else {
        sly_require_count(call, SLY_PICKED_POSITIONS, k);
    }
    if (call->status == SLEY_OK && k > length)
        call->status = sly_fail(SLEY_ERROR_SIZE, "%s asks for %jd keys, but %s has only %jd%s",
                                sly_describe_array(destination, "destination").text, k,
                                sly_describe_array(source, "source").text, length, axis ? " along the axis" : "");
    sly_require_positions(call, SLY_PICKED_POSITIONS, length - 1);
}

static sley_status top_k(const char *name, const sley_array *destination, const sley_array *positions,
                         const sley_array *source, const int *axis, sley_order order)
{
    sly_call call = SLY_CALL(name);
    sly_add_argument(&call, destination, "destination", SLY_REPLACES);
    sly_add_argument(&call, positions, "positions", SLY_REPLACES);
    sly_add_argument(&call, source, "source", SLY_READS);
    if (sly_begin_call(&call)) {
        sly_require_order(&call, order);
        sly_require_real(&call, SLY_CONTENDERS);
        sly_require_same_type(&call, SLY_PICKED, SLY_CONTENDERS);
        check_sizes(&call, axis);
        sly_require_disjoint(&call, SLY_PICKED_POSITIONS, SLY_PICKED, "put the positions elsewhere");
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_PICKED) > 0)
        start(&call, axis, order);
    return sly_end_call(&call);
}

sley_status sley_top_k(sley_array destination, sley_array positions, sley_array source, sley_order order)
{
    return top_k(__func__, &destination, &positions, &source, NULL, order);
}

sley_status sley_top_k_axis(sley_array destination, sley_array positions, sley_array source, int axis, sley_order order)
{
    return top_k(__func__, &destination, &positions, &source, &axis, order);
}
