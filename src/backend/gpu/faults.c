#include "backend/gpu/faults.h"

#include "backend/gpu/compiled.h"
#include "base/switch.h"
#include "runtime/diagnostics/finding.h"
#include "runtime/launch/kernel.h"

#include <string.h>

/* As in compile/device/context.h. */
typedef struct fault {
    int32_t is_claimed, site, parameter, axis;
    sley_index wanted, size;
    sley_index index[SLEY_MAX_RANK];
    int32_t kernel;
    char padding[156];
} fault;

sley_status sly_wants_bounds_checks(bool *is_wanted)
{
    return sly_read_switch("SLEY_CHECK_BOUNDS", is_wanted);
}

/* Each site has two strings. */
static const char *string_number(const sly_text *sites, int number)
{
    size_t at = 0;
    for (; number > 0 && at < sites->size; number--)
        at += strlen(sites->data + at) + 1;
    return at < sites->size ? sites->data + at : NULL;
}

/* An out-of-bounds access needs its launch, for the argument's name. */
static sley_status explain(const sly_gpu *gpu, const sley_kernel_ *kernel, const sly_launch *launch, const fault *found)
{
    const bool is_out_of_bounds = launch && found->parameter >= 0 && found->parameter < kernel->parameter_count &&
                                  !launch->arguments[found->parameter].value;
    if (!kernel || found->site < 0 || found->site > INT32_MAX / 2 - 1 || (!is_out_of_bounds && found->parameter != -1))
        return sly_fail(SLEY_ERROR_CHECK, "a kernel has written out of bounds through a pointer");
    sly_translation located;
    (void)sly_translate(&located, kernel, &gpu->compiler->dialect, true);
    const char *const site = string_number(&located.sites, 2 * found->site);
    const char *const condition = string_number(&located.sites, 2 * found->site + 1);
    const sly_phrase whose = sly_describe_indices(kernel, found->index);
    if (is_out_of_bounds)
        sly_state_out_of_bounds(site, whose, sly_describe_argument(launch, found->parameter), found->axis,
                                found->wanted, found->size);
    else
        sly_state_failed_assertion(site, whose, condition ? condition : "");
    sly_free_translation(&located);
    return launch ? SLEY_ERROR_CHECK : sly_fail(SLEY_ERROR_CHECK, "kernel %s: %s", kernel->name, sly_cause());
}

static sley_status read_now(sly_gpu_queue *queue, void *found, const void *memory, sley_index bytes)
{
    const sly_backend *const backend = queue->gpu->backend;
    const sley_status status = backend->commands.read(queue, found, memory, 0, bytes);
    return status == SLEY_OK ? backend->finish(queue) : status;
}

/* Each launch has its own record, followed by room for the largest element that could be out of bounds. */
static sley_status run_checked(sly_gpu_queue *queue, sly_grid_launch *work, sly_grid_runner *run)
{
    sly_gpu *const gpu = queue->gpu;
    const sley_kernel_ *const kernel = work->launch->kernel;
    fault found = {0};
    sley_index bytes = 0;
    for (int k = 0; k < kernel->parameter_count; k++)
        bytes = sly_max(bytes, (sley_index)sizeof found + kernel->parameters[k].type.size);
    sley_status status = sly_gpu_allocate_zeros(queue, bytes, &work->extras[0]);
    if (status != SLEY_OK)
        return status;
    status = run(queue, work);
    if (status == SLEY_OK)
        status = read_now(queue, &found, work->extras[0], sizeof found);
    gpu->backend->release(gpu, work->extras[0], bytes);
    return status == SLEY_OK && found.is_claimed ? explain(gpu, kernel, work->launch, &found) : status;
}

sley_status sly_run_reporting(sly_gpu_queue *queue, sly_grid_launch *work, sly_grid_runner *run)
{
    work->extra_count = 1;
    if (queue->gpu->compiler->dialect.checks_bounds)
        return run_checked(queue, work, run);
    sly_lock_mutex(&queue->fault_lock);
    sley_status status = queue->fault ? SLEY_OK : sly_gpu_allocate_zeros(queue, sizeof(fault), &queue->fault);
    work->extras[0] = queue->fault;
    if (status == SLEY_OK && (status = run(queue, work)) == SLEY_OK)
        queue->may_have_fault = true;
    sly_unlock_mutex(&queue->fault_lock);
    return status;
}

sley_status sly_make_index_error(sly_gpu *gpu)
{
    void *made = NULL, *none = NULL;
    if (gpu->index_error)
        return SLEY_OK;
    sly_gpu_queue *const any = gpu->queues;
    sley_status status = sly_gpu_allocate_zeros(any, sizeof(sly_index_error), &made);
    if (status == SLEY_OK)
        status = gpu->backend->finish(any);
    if (made && (status != SLEY_OK || !atomic_compare_exchange_strong(&gpu->index_error, &none, made)))
        gpu->backend->release(gpu, made, sizeof(sly_index_error));
    return status;
}

static sley_status take_index_error(sly_gpu_queue *queue)
{
    sly_index_error found = {0};
    if (!queue->may_have_index_error || !atomic_exchange(&queue->may_have_index_error, false))
        return SLEY_OK;
    sley_status status = read_now(queue, &found, queue->gpu->index_error, sizeof found);
    if (status == SLEY_OK && found.is_claimed &&
        (status = sly_gpu_zero(queue, queue->gpu->index_error, 0, sizeof found)) == SLEY_OK)
        status = queue->gpu->backend->finish(queue);
    return status == SLEY_OK ? sly_explain_index_error(&found) : status;
}

/* The records are read through the queue, which waits for all of its work in any case. */
sley_status sly_take_fault(void *state, bool waits_for_all)
{
    sly_gpu_queue *const queue = state;
    (void)waits_for_all;
    const sley_status index_error = take_index_error(queue);
    if (index_error != SLEY_OK || !atomic_load_explicit(&queue->may_have_fault, memory_order_acquire))
        return index_error;
    fault found = {0};
    sly_lock_mutex(&queue->fault_lock);
    sley_status status =
        atomic_exchange(&queue->may_have_fault, false) ? read_now(queue, &found, queue->fault, sizeof found) : SLEY_OK;
    if (status == SLEY_OK && found.is_claimed)
        status = sly_gpu_zero(queue, queue->fault, 0, sizeof found);
    sly_unlock_mutex(&queue->fault_lock);
    if (status != SLEY_OK || !found.is_claimed)
        return status;
    const sly_compiled *culprit = queue->gpu->kernels;
    while (culprit && culprit->number != found.kernel)
        culprit = culprit->next_of_gpu;
    if (culprit && !sly_is_loaded(culprit->state))
        return sly_fail(SLEY_ERROR_CHECK, "kernel %s, whose library has since been closed, fails an assertion",
                        culprit->state->name);
    return explain(queue->gpu, culprit ? culprit->kernel : NULL, NULL, &found);
}
