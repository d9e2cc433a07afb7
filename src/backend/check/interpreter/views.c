/* Views and records. */
#include "backend/check/interpreter/machine.h"
#include "base/util.h"
#include "runtime/diagnostics/finding.h"

/* A view's value, taken apart. */
typedef struct view {
    int parameter, axis; /* the first that is not fixed */
    sley_index position;
    const sly_argument *argument;
    const sley_index *size;
    sly_bad_index outside;
    sley_index shape_number; /* from 1 */
} view;

sly_tagged sly_view_of_argument(const sly_machine *machine, int parameter)
{
    return (sly_tagged){.integer = machine->job->launch.arguments[parameter].position,
                        sly_tag_of(SLY_TAG_VIEW, parameter, 0)};
}

static void require_handle(const sly_machine *machine, sly_tagged value, sly_tag_kind kind, int site)
{
    if (sly_is_tainted(value.tag))
        sly_find_taint(machine, value.tag, site);
    if (sly_kind_in(value.tag) != kind)
        sly_find_mistake(machine, site, "uses a view or a reference that comes from no argument");
}

static inline view take_apart(const sly_machine *machine, sly_tagged value, int site)
{
    require_handle(machine, value, SLY_TAG_VIEW, site);
    const int parameter = sly_parameter_in(value.tag);
    const sly_argument *const argument = &machine->job->launch.arguments[parameter];
    view found = {parameter,
                  sly_owner_in(value.tag) >> SLY_PARAMETER_BITS,
                  value.integer,
                  argument,
                  argument->size,
                  {.axis = -1},
                  sly_detail_in(value.tag)};
    if (found.shape_number > 0) {
        const sly_view_shape *const its = (const sly_view_shape *)(void *)machine->shapes.data + found.shape_number - 1;
        found.size = its->size;
        found.outside = its->outside;
    }
    return found;
}

static void test_index(view *of, int axis, sley_index index)
{
    if (of->outside.axis < 0 && (index < 0 || index >= of->size[axis]))
        of->outside = (sly_bad_index){axis, index, of->size[axis]};
}

static void move_along(view *of, int axis, sley_index steps)
{
    of->position = (sley_index)((uint64_t)of->position + (uint64_t)steps * (uint64_t)of->argument->stride[axis]);
}

static _Noreturn void find_outside(const sly_machine *machine, const view *of, int site)
{
    sly_state_out_of_bounds(sly_site_text(machine, site), sly_describe_index_now(machine),
                            machine->job->views[of->parameter].name, (int)of->outside.axis, of->outside.index,
                            of->outside.size);
    sly_end_run(machine, SLEY_ERROR_CHECK);
}

static sly_view_shape shape_of(const view *of)
{
    sly_view_shape copy = {.outside = of->outside};
    memcpy(copy.size, of->size, (size_t)of->argument->array->extent.rank * sizeof *copy.size);
    return copy;
}

/* A loop mostly makes the same few. */
static sley_index number_for(sly_machine *machine, const sly_view_shape *wanted)
{
    enum { RECENT = 16 };
    const sly_view_shape *const shapes = (const sly_view_shape *)(void *)machine->shapes.data;
    const sley_index count = (sley_index)(machine->shapes.size / sizeof *wanted);
    for (sley_index k = count - 1; k >= 0 && k >= count - RECENT; k--)
        if (memcmp(&shapes[k], wanted, sizeof *wanted) == 0)
            return k + 1;
    *(sly_view_shape *)sly_extend_or_end(machine, &machine->shapes, sizeof *wanted) = *wanted;
    return count + 1;
}

static sly_tagged put_together(const view *of)
{
    return (sly_tagged){.integer = of->position,
                        sly_tag_of(SLY_TAG_VIEW, of->axis << SLY_PARAMETER_BITS | of->parameter, of->shape_number)};
}

/* The indices come first, as they may make shapes, and so move the view's. */
static view with_indices(sly_machine *machine, const sly_node *node, sley_index *indices)
{
    const sly_tagged value = sly_evaluate_node(machine, node->operands[0]);
    for (int k = 1; k < node->count; k++)
        indices[k - 1] = sly_evaluate_trusted(machine, node->operands[k], node->site).integer;
    return take_apart(machine, value, node->site);
}

static unsigned char *base_of(const sly_machine *machine, int parameter)
{
    return (unsigned char *)machine->job->frame[machine->job->views[parameter].slot].address;
}

static sly_tagged one_element(const sly_machine *machine, int parameter, unsigned char *address, sley_index field_size)
{
    const sley_index byte = address - machine->checked->region_of[parameter]->data;
    return (sly_tagged){.address = address,
                        sly_tag_of(SLY_TAG_ELEMENT, field_size << SLY_PARAMETER_BITS | parameter, byte)};
}

/* A pointer may be made to the end of an axis, and so to the start of an empty view. */
static sly_tagged element_of(sly_machine *machine, const sly_node *node)
{
    sley_index indices[SLEY_MAX_RANK] = {0};
    view of = with_indices(machine, node, indices);
    const sly_argument *const argument = of.argument;
    const bool may_walk = node->escapes && argument->block_stride == 0;
    for (int k = 0; k < node->count - 1; k++) {
        if (!may_walk || indices[k] != of.size[of.axis + k])
            test_index(&of, of.axis + k, indices[k]);
        move_along(&of, of.axis + k, indices[k]);
    }
    if (of.outside.axis >= 0)
        find_outside(machine, &of, node->site);

    const sly_blocking blocking = {0, argument->block_stride, argument->width_log};
    const sley_index byte =
        blocking.stride ? sly_leaf_byte(&blocking, of.position, 0, node->size) : of.position * node->size;
    unsigned char *const address = base_of(machine, of.parameter) + byte;
    if (may_walk)
        return (sly_tagged){.address = address, sly_tag_of(SLY_TAG_ARGUMENT, of.parameter, 0)};
    return one_element(machine, of.parameter, address, blocking.stride ? node->size : 0);
}

static sly_tagged row_of(sly_machine *machine, const sly_node *node)
{
    sley_index index = 0;
    view of = with_indices(machine, node, &index);
    test_index(&of, of.axis, index);
    move_along(&of, of.axis++, index);
    if (of.outside.axis >= 0) {
        const sly_view_shape outside = shape_of(&of);
        of.shape_number = number_for(machine, &outside);
    }
    return put_together(&of);
}

static sly_tagged section_of(sly_machine *machine, const sly_node *node)
{
    enum { AXIS, START, COUNT, OPERANDS };
    sley_index given[OPERANDS] = {0};
    view of = with_indices(machine, node, given);
    const int axis = of.axis + (int)given[AXIS];
    if (given[COUNT] > 0) {
        test_index(&of, axis, given[START]);
        test_index(&of, axis, (sley_index)((uint64_t)given[START] + (uint64_t)given[COUNT] - 1));
    }
    move_along(&of, axis, given[START]);
    sly_view_shape section = shape_of(&of);
    section.size[axis] = given[COUNT];
    of.shape_number = number_for(machine, &section);
    return put_together(&of);
}

static sly_tagged size_of(sly_machine *machine, const sly_node *node)
{
    sley_index axis = 0;
    const view of = with_indices(machine, node, &axis);
    if (axis < 0 || axis >= of.argument->array->extent.rank - of.axis)
        sly_find_mistake(machine, node->site, "asks for the size of axis %jd, which this view of %s lacks", axis,
                         machine->job->views[of.parameter].name.text);
    return (sly_tagged){.integer = of.size[of.axis + axis]};
}

sly_tagged sly_record_in_view(sly_machine *machine, sly_tagged records, sley_index index, int site)
{
    view of = take_apart(machine, records, site);
    test_index(&of, 0, index);
    if (of.outside.axis >= 0)
        find_outside(machine, &of, site);
    move_along(&of, 0, index);
    const sley_index lane = of.position & (((sley_index)1 << of.argument->width_log) - 1);
    return (sly_tagged){.address =
                            base_of(machine, of.parameter) + (of.position - lane) * of.argument->array->type.size,
                        sly_tag_of(SLY_TAG_RECORD, of.parameter, lane)};
}

/* A nested record, or the lane 0 of a field. */
static sly_tagged part_of_record(sly_machine *machine, const sly_node *node)
{
    sly_tagged record = sly_evaluate_node(machine, node->operands[0]);
    const sley_index offset = sly_evaluate_trusted(machine, node->operands[1], node->site).integer;
    require_handle(machine, record, SLY_TAG_RECORD, node->site);
    const int parameter = sly_parameter_in(record.tag);
    if (offset < 0 || offset >= node->limit)
        sly_find_mistake(machine, node->site, "has a subscript in sley_field that leads outside a record of %s",
                         machine->job->views[parameter].name.text);
    record.address += offset << machine->job->launch.arguments[parameter].width_log;
    return record;
}

sly_tagged sly_interpret_view(sly_machine *machine, const sly_node *node)
{
    switch (node->kind) {
    case SLY_NODE_ELEMENT:
        return element_of(machine, node);
    case SLY_NODE_ROW:
        return row_of(machine, node);
    case SLY_NODE_NARROW:
        return section_of(machine, node);
    case SLY_NODE_SIZE:
        return size_of(machine, node);
    case SLY_NODE_RECORD: {
        const sly_tagged records = sly_evaluate_node(machine, node->operands[0]);
        const sley_index index = sly_evaluate_trusted(machine, node->operands[1], node->site).integer;
        return sly_record_in_view(machine, records, index, node->site);
    }
    case SLY_NODE_NESTED:
        return part_of_record(machine, node);
    default: {
        const sly_tagged field = part_of_record(machine, node);
        return one_element(machine, sly_parameter_in(field.tag), field.address + sly_detail_in(field.tag) * node->size,
                           node->size);
    }
    }
}
