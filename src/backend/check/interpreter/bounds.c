/* Holds each access against what its pointer was made from. */
#include "backend/check/interpreter/machine.h"
#include "base/util.h"
#include "layout/shape.h"
#include "runtime/diagnostics/finding.h"

static bool lies_within(const unsigned char *address, sley_index size, const unsigned char *start, sley_index room)
{
    return size <= room && (uintptr_t)address - (uintptr_t)start <= (uintptr_t)(room - size);
}

/* The first element that an access has outside a row of them. */
static sley_index element_outside(const sly_location *at, const unsigned char *start, sley_index room, sley_index size)
{
    const sley_index byte = (sley_index)((uintptr_t)at->address - (uintptr_t)start);
    return byte < 0 ? (byte + 1) / size - 1 : sly_max(byte, room) / size;
}

static _Noreturn void find_outside_argument(const sly_machine *machine, const sly_location *at)
{
    const sly_job_view *const view = &machine->job->views[at->parameter];
    const sley_array *const array = machine->job->launch.arguments[at->parameter].array;
    const unsigned char *const first = (const unsigned char *)machine->job->frame[view->slot].address;
    const bool is_row = !machine->has_gaps[at->parameter] && array->extent.rank == 1 && array->stride[0] >= 0;
    const sley_index room = machine->has_gaps[at->parameter] ? 0 : view->bytes.end - view->bytes.begin;
    const sley_index element = element_outside(at, first, room, array->type.size);
    if (!is_row)
        sly_find_mistake(machine, at->site, "follows a pointer outside %s (size %s), to %jd elements from its first",
                         view->name.text, sly_describe_extent(&array->extent).text, element);
    sly_state_out_of_bounds(sly_site_text(machine, at->site), sly_describe_index_now(machine), view->name, 0, element,
                            array->extent.size[0]);
    sly_end_run(machine, SLEY_ERROR_CHECK);
}

static bool is_in_elements(const sly_machine *machine, const sly_location *at, const unsigned char *memory)
{
    const sley_array *const array = machine->job->launch.arguments[at->parameter].array;
    const sley_index first = at->address - memory, last = first + at->size - 1;
    for (sley_index byte = first; byte < last; byte += array->type.size)
        if (!sly_view_holds_byte(array, byte))
            return false;
    return sly_view_holds_byte(array, last);
}

static void locate_in_argument(sly_machine *machine, sly_location *at, sly_value_tag tag, bool writes)
{
    const int parameter = at->parameter = sly_parameter_in(tag);
    const sly_region *const region = machine->checked->region_of[parameter];
    const sly_job_view *const view = &machine->job->views[parameter];
    if (sly_kind_in(tag) == SLY_TAG_ELEMENT) {
        const sley_index field = sly_owner_in(tag) >> SLY_PARAMETER_BITS;
        const sley_index room = field ? field : machine->job->launch.arguments[parameter].array->type.size;
        if (!lies_within(at->address, at->size, region->data + sly_detail_in(tag), room))
            sly_find_mistake(machine, at->site, "goes outside %s%s",
                             sly_describe_element(machine->job, parameter, sly_detail_in(tag), room).text,
                             field ? ", and the fields of records are not side by side" : "");
    } else if (!region ||
               !lies_within(at->address, at->size, region->data + view->bytes.begin,
                            view->bytes.end - view->bytes.begin) ||
               (machine->has_gaps[parameter] && !is_in_elements(machine, at, region->data))) {
        find_outside_argument(machine, at);
    }
    at->shadow = region->shadow + (at->address - region->data);
    at->area = region->is_written ? &machine->areas[region - machine->checked->regions] : NULL;
    if (writes && machine->job->launch.kernel->parameters[parameter].use == SLEY_USE_IN_)
        sly_find_mistake(machine, at->site, "writes %s, which the kernel may only read",
                         sly_describe_location(machine, at).text);
}

static void locate_in_variable(sly_machine *machine, sly_location *at, sly_value_tag tag, bool writes)
{
    const sly_code_variable *const variable = sly_variable_in(machine, tag);
    const unsigned char *const start = variable->bytes ? variable->bytes : machine->memory + sly_detail_in(tag);
    if (!lies_within(at->address, at->size, start, variable->size))
        sly_find_mistake(machine, at->site, "goes to element %jd, outside %s (size %jd)",
                         element_outside(at, start, variable->size, variable->element_size),
                         sly_describe_owner(machine, tag).text, variable->size / variable->element_size);
    if (variable->bytes && writes)
        sly_find_mistake(machine, at->site, "writes to %s, which is constant", sly_describe_owner(machine, tag).text);
    if (variable->bytes)
        return;
    if (!machine->is_running[variable->routine])
        sly_find_mistake(machine, at->site, "follows a pointer to %s, whose function has returned",
                         sly_describe_owner(machine, tag).text);
    at->variable = variable;
    at->tags = machine->tags + (at->address - machine->memory);
    at->area = variable->home == SLY_HOME_SHARED ? &machine->shared_area : NULL;
}

/* For a pointer from a table, or one that arithmetic on integers has made. */
static sly_value_tag find_owner(const sly_machine *machine, const sly_location *at)
{
    const sly_bytecode *const code = machine->code;
    const sley_index thread = machine->checked->number % machine->job->threads;
    for (int k = 0; k < machine->job->launch.kernel->parameter_count; k++) {
        const sly_region *const region = machine->checked->region_of[k];
        const sly_range bytes = machine->job->views[k].bytes;
        if (region && lies_within(at->address, 1, region->data + bytes.begin, bytes.end - bytes.begin) &&
            (!machine->has_gaps[k] || is_in_elements(machine, at, region->data)))
            return sly_tag_of(SLY_TAG_ARGUMENT, k, 0);
    }
    for (int k = 0; k < code->variables.count; k++) {
        const sly_code_variable *const variable = code->variables.items[k];
        const bool is_threads = variable->home == SLY_HOME_PRIVATE && variable->routine == code->routines.count - 1;
        const sley_index offset = variable->offset + (is_threads ? thread * code->body_bytes : 0);
        if (variable->home != SLY_HOME_REGISTER &&
            lies_within(at->address, 1, variable->bytes ? variable->bytes : machine->memory + offset, variable->size))
            return sly_tag_of(SLY_TAG_VARIABLE, k, offset);
    }
    enum { NEAR_NULL = 1 << 20 };
    sly_find_mistake(machine, at->site, "follows a %s",
                     (uintptr_t)at->address < NEAR_NULL ? "null pointer"
                                                        : "pointer to none of its arguments or variables");
}

sly_location sly_locate_access(sly_machine *machine, sly_tagged pointer, sley_index size, int site, bool writes)
{
    sly_location at = {pointer.address, size, sly_site_in_program(machine, site), .parameter = -1};
    if (sly_is_tainted(pointer.tag))
        sly_find_taint(machine, pointer.tag, site);
    if (sly_kind_in(pointer.tag) == SLY_TAG_PLAIN || sly_kind_in(pointer.tag) > SLY_TAG_TOTAL)
        pointer.tag = find_owner(machine, &at);
    if (sly_kind_in(pointer.tag) == SLY_TAG_VARIABLE)
        locate_in_variable(machine, &at, pointer.tag, writes);
    else if (sly_kind_in(pointer.tag) != SLY_TAG_TOTAL)
        locate_in_argument(machine, &at, pointer.tag, writes);
    return at;
}
