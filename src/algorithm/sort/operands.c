#include "algorithm/sort/operands.h"

#include "algorithm/generate/generate.h"
#include "algorithm/index/index.h"
#include "algorithm/sort/sort.h"

enum { WRITTEN = (1U << SLY_SEGMENT_OFFSETS) - 1 };
static const sly_algorithm algorithm = {sly_sort_plainly, sly_sort_on_cpu, sly_plan_sort, WRITTEN, 1U << SLY_KEYS};

/* Segments needn't reach every key. */
static const sly_algorithm by_segments = {sly_sort_plainly, sly_sort_on_cpu, sly_plan_sort, WRITTEN,
                                          1U << SLY_SEGMENT_OFFSETS};

void sly_require_order(sly_call *call, sley_order order)
{
    if (call->status == SLEY_OK && order != SLEY_ASCENDING && order != SLEY_DESCENDING)
        call->status =
            sly_fail(SLEY_ERROR_ARGUMENT, "the order is %d: use SLEY_ASCENDING or SLEY_DESCENDING", (int)order);
}

void sly_move_axis_last(sley_array *const *views, int count, int axis)
{
    const int last = views[0]->extent.rank - 1;
    for (int k = count - 1; k >= 0; k--)
        sly_swap_axes(views[k], axis, last);
    const sley_array first = *views[0];
    sly_order_axes(views[0], NULL, 0, last);
    for (int k = 1; k < count; k++) {
        sley_array guide = first;
        sly_order_axes(&guide, views[k], 0, last);
    }
}

static bool is_plain(const sly_operand *operand)
{
    const sly_layout layout = sly_layout_of(&operand->view, 0);
    const sley_index size = operand->view.type.size, alignment = size & -size;
    return sly_is_flat(&layout, size) &&
           ((sley_index)(uintptr_t)operand->memory | layout.blocking.offset) % alignment == 0;
}

static sly_operand another(sly_call *call, const sly_operand *like)
{
    return sly_temporary(call, like->view.type, &like->view.extent);
}

/* Records become plain structs. */
static sly_operand plain_copy(sly_call *call, const sly_operand *operand)
{
    sley_type type = operand->view.type;
    type.record = 0;
    return sly_temporary_copy(call, operand, type);
}

/* What a sort's values are to be. */
typedef enum numbering { AS_GIVEN, IN_LINES, THROUGHOUT } numbering;

static void number(sly_call *call, const sly_computation *job, numbering kind)
{
    const sly_operand *const positions = &job->operands[SLY_VALUES];
    if (kind == THROUGHOUT || !sly_sorts_in_parts(job)) {
        sly_number_elements(call, positions);
        return;
    }
    const sly_operand line = sly_temporary(call, positions->view.type, &(sley_extent){1, {sly_line_length(job)}});
    sly_operand each_line = {line.memory, {positions->view.extent, .type = line.view.type}};
    each_line.view.stride[each_line.view.extent.rank - 1] = 1;
    sly_number_elements(call, &line);
    sly_copy_operand(call, positions, &each_line);
}

/* `values` may be NULL. If they are to be the keys' positions, they are written only once nothing can run out. */
static void sort_plain(sly_call *call, sly_computation *job, const sly_operand *keys, const sly_operand *values,
                       numbering kind)
{
    const int kept = call->temporary_count;
    job->algorithm = sly_has_offsets(job) ? &by_segments : &algorithm;
    job->operands[SLY_KEYS] = *keys;
    job->operands[SLY_SPARE_KEYS] = another(call, keys);
    if (values) {
        job->operands[SLY_VALUES] = *values;
        job->operands[SLY_SPARE_VALUES] = another(call, values);
    }
    const bool has_work = sly_line_length(job) > 1 || sly_has_offsets(job);
    if (has_work)
        sly_plan_computation(call, job);
    if (kind != AS_GIVEN)
        number(call, job, kind);
    if (has_work)
        sly_submit(call, job);
    sly_drop_temporaries(call, kept);
}

static sly_operand made_plain(sly_call *call, const sly_operand *operand)
{
    if (is_plain(operand))
        return *operand;
    const sly_operand copy = plain_copy(call, operand);
    sly_precompile_operand_copy(call, operand, &copy);
    return copy;
}

static void put_back(sly_call *call, const sly_operand *operand, const sly_operand *plain)
{
    if (plain->memory != operand->memory)
        sly_copy_operand(call, operand, plain);
}

static void sort_primitives(sly_call *call, sly_computation *job, const sly_operand *keys, const sly_operand *values)
{
    const sly_operand plain_keys = made_plain(call, keys),
                      plain_values = values ? made_plain(call, values) : plain_keys;
    sort_plain(call, job, &plain_keys, values ? &plain_values : NULL, AS_GIVEN);
    put_back(call, keys, &plain_keys);
    if (values)
        put_back(call, values, &plain_values);
}

/* The keys take their positions along, and the values then move once. Nothing is written until all memory is there. */
static void sort_by_positions(sly_call *call, sly_computation *job, const sly_operand *keys, const sly_operand *values)
{
    const sley_scalar scalar = sly_length(keys) <= INT32_MAX ? SLEY_INT32 : SLEY_INT64;
    const sly_operand sorted = plain_copy(call, keys);
    const sly_operand positions = sly_temporary(call, sly_scalar_type(scalar), &keys->view.extent);
    sort_plain(call, job, &sorted, &positions, THROUGHOUT);
    const sly_operand moved = another(call, values);
    sly_gather(call, &moved, values, &positions);
    sly_precompile_operand_copy(call, keys, &sorted);
    sly_copy_operand(call, values, &moved);
    sly_copy_operand(call, keys, &sorted);
}

/* A comparison's merge on the CPU is built into the program, for few sizes of values. */
static bool go_along(const sly_computation *job, sley_type values)
{
    return sly_is_primitive_size(values.size) && !values.record && (values.size >= 4 || !sly_has_comparison(job));
}

void sly_sort_operands(sly_call *call, sly_computation *job, const sly_operand *keys, const sly_operand *values,
                       bool may_overlap)
{
    if (!values || (go_along(job, values->view.type) && !may_overlap))
        sort_primitives(call, job, keys, values);
    else
        sort_by_positions(call, job, keys, values);
}

sly_operand sly_sort_positions(sly_call *call, sly_computation *job, const sly_operand *positions,
                               const sly_operand *keys)
{
    const sly_operand sorted = plain_copy(call, keys);
    const sly_operand plain = is_plain(positions) ? *positions : another(call, positions);
    sort_plain(call, job, &sorted, &plain, IN_LINES);
    put_back(call, positions, &plain);
    return sorted;
}
