#include "algorithm/call.h"

#include "algorithm/overlap.h"
#include "algorithm/planner.h"
#include "base/util.h"
#include "runtime/device/current.h"

int sly_add_argument(sly_call *call, const sley_array *view, const char *role, sly_mode mode)
{
    call->uses[call->use_count] = (sly_use){view, call->name, role, .mode = mode};
    return call->use_count++;
}

bool sly_begin_call(sly_call *call)
{
    call->status = sly_current_queue(&call->queue);
    if (call->status == SLEY_OK)
        call->status = sly_lock(call->uses, call->use_count);
    call->is_locked = call->status == SLEY_OK;
    for (int k = 0; call->status == SLEY_OK && k < call->use_count; k++)
        call->status = sly_check_type(call->uses[k].view->type);
    return call->status == SLEY_OK;
}

static sly_phrase describe(const sly_call *call, int argument)
{
    return sly_describe_array(call->uses[argument].view, call->uses[argument].role);
}

void sly_require_type(sly_call *call, int argument, bool holds, const char *what)
{
    if (call->status == SLEY_OK && !holds)
        call->status = sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but it must hold %s", describe(call, argument).text,
                                sly_describe_type(call->uses[argument].view->type).text, what);
}

void sly_require_real(sly_call *call, int argument)
{
    const sley_type type = call->uses[argument].view->type;
    sly_require_type(call, argument, type.lanes == 1 && type.scalar >= SLEY_BOOL && type.scalar <= SLEY_FLOAT64,
                     "integers or real numbers");
}

void sly_require_positions(sly_call *call, int argument, sley_index largest)
{
    const sley_type type = call->uses[argument].view->type;
    const bool may_be_narrow = largest <= INT32_MAX;
    sly_require_type(call, argument,
                     type.lanes == 1 && (type.scalar == SLEY_INT64 || (type.scalar == SLEY_INT32 && may_be_narrow)),
                     may_be_narrow ? "int32_t or int64_t" : "int64_t");
}

void sly_require_floating(sly_call *call, int argument)
{
    const sly_device *const device = call->queue->device;
    const sley_type type = call->uses[argument].view->type;
    sly_require_type(call, argument, type.lanes == 1 && type.scalar >= SLEY_FLOAT32,
                     "floats, doubles or complex numbers");
    if (call->status == SLEY_OK && device->facts.lacks_doubles && sly_has_doubles((sley_scalar)type.scalar))
        call->status = sly_fail(SLEY_ERROR_UNSUPPORTED, "%s needs double precision, which %s lacks",
                                describe(call, argument).text, device->name);
}

void sly_require_same_type(sly_call *call, int argument, int other)
{
    const sley_type type = call->uses[other].view->type;
    if (call->status == SLEY_OK && (!sley_same_type(call->uses[argument].view->type, type)))
        call->status = sly_check_element_type(&call->uses[argument], type,
                                              sly_phrase_of("argument %s holds", call->uses[other].role).text);
}

void sly_require_count(sly_call *call, int argument, sley_index count)
{
    if (call->status == SLEY_OK && sly_count_of(call, argument) != count)
        call->status = sly_fail(SLEY_ERROR_SIZE, "%s has %jd elements, but it must have %jd",
                                describe(call, argument).text, sly_count_of(call, argument), count);
}

void sly_require_room(sly_call *call, int argument, sley_index count)
{
    if (call->status == SLEY_OK && sly_count_of(call, argument) < count)
        call->status = sly_fail(SLEY_ERROR_SIZE, "%s has %jd elements, but it must have at least %jd",
                                describe(call, argument).text, sly_count_of(call, argument), count);
}

void sly_require_extent(sly_call *call, int argument, const sley_extent *extent)
{
    const sley_extent *const own = &call->uses[argument].view->extent;
    if (call->status == SLEY_OK && !sly_same_extent(own, extent))
        call->status = sly_fail(SLEY_ERROR_SIZE, "%s has extent %s, but it must have %s", describe(call, argument).text,
                                sly_describe_extent(own).text, sly_describe_extent(extent).text);
}

void sly_require_axis(sly_call *call, int argument, int axis)
{
    const int rank = call->uses[argument].view->extent.rank;
    if (call->status == SLEY_OK && (axis < 0 || axis >= rank))
        call->status =
            sly_fail(SLEY_ERROR_RANK, "%s has rank %d, so no axis %d", describe(call, argument).text, rank, axis);
}

void sly_require_disjoint(sly_call *call, int argument, int other, const char *remedy)
{
    const sly_use *const one = &call->uses[argument], *const another = &call->uses[other];
    bool share = false;
    if (call->status == SLEY_OK && !sly_is_empty(one) && !sly_is_empty(another) && sly_may_overlap(one, another))
        call->status = sly_share_bytes(one->view, another->view, &share);
    if (share)
        call->status = sly_fail(SLEY_ERROR_ARGUMENT, "%s overlaps %s, and both are written: %s",
                                describe(call, argument).text, describe(call, other).text, remedy);
}

void sly_require_counter(sly_call *call, int argument, int output)
{
    sly_require_positions(call, argument, INT64_MAX);
    sly_require_count(call, argument, 1);
    sly_require_disjoint(call, argument, output, "put the count elsewhere");
}

bool sly_place_call(sly_call *call)
{
    if (call->status == SLEY_OK)
        call->status = sly_place(call->uses, call->use_count, call->queue);
    return call->status == SLEY_OK;
}

sly_operand sly_operand_of(const sly_call *call, int argument)
{
    const sly_use *const use = &call->uses[argument];
    return (sly_operand){use->replica ? use->replica->memory : NULL, *use->view};
}

sly_operand sly_input_of(sly_call *call, int argument)
{
    const sly_operand input = sly_operand_of(call, argument);
    for (int k = 0; k < call->use_count; k++)
        if (k != argument && sly_writes(&call->uses[k]) && sly_may_overlap(&call->uses[k], &call->uses[argument]))
            return sly_temporary_copy(call, &input, input.view.type);
    return input;
}

sly_operand sly_plain_input_of(sly_call *call, int argument)
{
    const sly_operand input = sly_operand_of(call, argument);
    sley_type plain = input.view.type;
    plain.record = 0;
    return input.view.type.record && sly_is_blocked(&input.view) ? sly_temporary_copy(call, &input, plain)
                                                                 : sly_input_of(call, argument);
}

sly_operand sly_flat_input_of(sly_call *call, int argument)
{
    const sly_operand input = sly_operand_of(call, argument);
    const sly_layout layout = sly_layout_of(&input.view, 0);
    return sly_is_flat(&layout, input.view.type.size) ? sly_input_of(call, argument)
                                                      : sly_temporary_copy(call, &input, input.view.type);
}

bool sly_suits_library(const sly_call *call, const sly_operand *operand, sley_index alignment)
{
    const sly_backend *const backend = call->queue->device->backend;
    const uintptr_t start = backend->has_buffers ? 0 : (uintptr_t)operand->memory;
    return operand->view.block_width == 0 &&
           (backend->is_host || (start + (uintptr_t)sly_first_byte(&operand->view)) % (uintptr_t)alignment == 0);
}

static void *take(sly_call *call, sley_index bytes)
{
    sly_allocation *allocation = NULL;
    SLY_ASSUME(call->temporary_count < SLY_MOST_TEMPORARIES);
    if (call->status == SLEY_OK && bytes > 0)
        call->status = sly_take_scratch(call->queue, bytes, &allocation);
    if (allocation)
        call->temporaries[call->temporary_count++] = allocation;
    return allocation ? allocation->memory : NULL;
}

sly_operand sly_temporary(sly_call *call, sley_type type, const sley_extent *extent)
{
    sley_index bytes = 0;
    if (call->status == SLEY_OK)
        call->status = sly_storage_bytes(type, extent, &bytes);
    return (sly_operand){take(call, bytes), sly_row_major(type, extent)};
}

sly_operand sly_temporary_copy(sly_call *call, const sly_operand *source, sley_type type)
{
    const sly_operand copy = sly_temporary(call, type, &source->view.extent);
    sly_copy_operand(call, &copy, source);
    return copy;
}

void sly_drop_temporaries(sly_call *call, int kept)
{
    while (call->temporary_count > kept)
        sly_give_scratch(call->queue, call->temporaries[--call->temporary_count]);
}

void sly_copy_operand(sly_call *call, const sly_operand *to, const sly_operand *from)
{
    if (call->status == SLEY_OK && to->memory)
        call->status = sly_queue_copy(call->queue, to->memory, &to->view, from->memory, &from->view);
}

void sly_fill_operand(sly_call *call, const sly_operand *to, const void *element)
{
    if (call->status == SLEY_OK && to->memory)
        call->status = sly_queue_fill(call->queue, to->memory, &to->view, (sly_pattern){element, to->view.type.size});
}

void sly_precompile_operand_copy(sly_call *call, const sly_operand *to, const sly_operand *from)
{
    if (call->status == SLEY_OK && to->memory)
        call->status = sly_precompile_copy(call->queue->device, to->memory, &to->view, from->memory, &from->view);
}

void sly_plan_computation(sly_call *call, sly_computation *job)
{
    if (call->status != SLEY_OK)
        return;
    const sly_device *const device = call->queue->device;
    job->call = call->name;
    if (device->backend->plan_targets)
        call->status = sly_make_plan(device->backend, device->facts.state, job);
    if (job->plan)
        job->workspace = take(call, job->plan->workspace_bytes);
}

void sly_submit(sly_call *call, sly_computation *job)
{
    if (call->status == SLEY_OK)
        call->status = call->queue->commands->compute(call->queue->target, job);
    if (job->plan)
        sly_release_plan(job->plan);
    job->plan = NULL;
}

void sly_compute(sly_call *call, sly_computation *job)
{
    const int before = call->temporary_count;
    sly_plan_computation(call, job);
    sly_submit(call, job);
    sly_drop_temporaries(call, before);
}

sley_status sly_end_call(sly_call *call)
{
    sly_drop_temporaries(call, 0);
    if (call->is_locked)
        call->status = sly_unlock_after_kernels(call->uses, call->use_count, call->status);
    return sly_report(call->name, call->status);
}

sley_status sly_end_checks(sly_call *call)
{
    if (call->is_locked)
        (void)sly_unlock(call->uses, call->use_count, SLEY_ERROR_ARGUMENT); /* as a refused call, which wrote nothing */
    return call->status;
}
