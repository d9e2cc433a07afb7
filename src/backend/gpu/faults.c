#include "backend/gpu/faults.h"

#include "backend/gpu/compiled.h"
#include "base/util.h"
#include "runtime/finding.h"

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
    const char *const value = sly_variable("SLEY_CHECK_BOUNDS");
    *is_wanted = value && strcmp(value, "1") == 0;
    if (value && !*is_wanted && strcmp(value, "0") != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CHECK_BOUNDS is '%s': use 1 or 0", value);
    return SLEY_OK;
}

/* Each site has two strings. */
static const char *string_number(const sly_text *sites, int number)
{
    size_t at = 0;
    for (; number > 0 && at < sites->size; number--)
        at += strlen(sites->data + at) + 1;
    return at < sites->size ? sites->data + at : NULL;
}

/* A stray access needs its launch, for the argument's name. */
static sley_status explain(const sly_gpu *gpu, const sley_kernel_ *kernel, const sly_launch *launch, const fault *found)
{
    const bool is_stray = launch && found->parameter >= 0 && found->parameter < kernel->parameter_count &&
                          !launch->arguments[found->parameter].value;
    if (!kernel || found->site < 0 || found->site > INT32_MAX / 2 - 1 || (!is_stray && found->parameter != -1))
        return sly_fail(SLEY_ERROR_CHECK, "a kernel has written through a stray pointer");
    sly_translation located;
    (void)sly_translate(&located, kernel, &gpu->compiler->dialect, true);
    const char *const site = string_number(&located.sites, 2 * found->site), *const condition = string_number(
                                                                                 &located.sites, 2 * found->site + 1);
    const sly_phrase place = sly_describe_place(kernel, found->index);
    if (is_stray)
        sly_state_trespass(site, place, sly_describe_argument(launch, found->parameter), found->axis, found->wanted,
                           found->size);
    else
        sly_state_failed_assertion(site, place, condition ? condition : "");
    sly_free_translation(&located);
    return launch ? SLEY_ERROR_CHECK : sly_fail(SLEY_ERROR_CHECK, "kernel %s: %s", kernel->name, sly_cause());
}

static sley_status clear(sly_gpu *gpu, void *memory, sley_index bytes)
{
    static const unsigned char zero = 0;
    return gpu->backend->fill(gpu, memory, &(sly_move){.run = bytes}, (sly_pattern){&zero, 1});
}

static sley_status make_cleared(sly_gpu *gpu, sley_index bytes, void **memory)
{
    void *made;
    sley_status status = gpu->backend->allocate(gpu, bytes, &made);
    if (status == SLEY_OK && (status = clear(gpu, made, bytes)) != SLEY_OK)
        gpu->backend->release(gpu, made, bytes);
    *memory = status == SLEY_OK ? made : NULL;
    return status;
}

/* Each launch has its own record, followed by room for the largest element that could stray. */
static sley_status run_checked(sly_gpu *gpu, sly_grid_launch *work, sley_status (*run)(sly_gpu *, sly_grid_launch *))
{
    const sley_kernel_ *const kernel = work->launch->kernel;
    fault found = {0};
    sley_index bytes = 0;
    for (int k = 0; k < kernel->parameter_count; k++)
        bytes = sly_max(bytes, (sley_index)sizeof found + kernel->parameters[k].type.size);
    sley_status status = make_cleared(gpu, bytes, &work->extras[0]);
    if (status != SLEY_OK)
        return status;
    status = run(gpu, work);
    if (status == SLEY_OK)
        status = gpu->backend->read(gpu, &found, work->extras[0], 0, sizeof found);
    gpu->backend->release(gpu, work->extras[0], bytes);
    return status == SLEY_OK && found.is_claimed ? explain(gpu, kernel, work->launch, &found) : status;
}

sley_status sly_run_reporting(sly_gpu *gpu, sly_grid_launch *work, sley_status (*run)(sly_gpu *, sly_grid_launch *))
{
    work->extra_count = 1;
    if (gpu->compiler->dialect.checks_bounds)
        return run_checked(gpu, work, run);
    pthread_mutex_lock(&gpu->support_lock);
    sley_status status = gpu->fault ? SLEY_OK : make_cleared(gpu, sizeof(fault), &gpu->fault);
    work->extras[0] = gpu->fault;
    if (status == SLEY_OK && (status = run(gpu, work)) == SLEY_OK)
        gpu->may_have_fault = true;
    pthread_mutex_unlock(&gpu->support_lock);
    return status;
}

sley_status sly_read_fault(sly_gpu *gpu)
{
    fault found = {0};
    pthread_mutex_lock(&gpu->support_lock);
    sley_status status = atomic_exchange(&gpu->may_have_fault, false)
                             ? gpu->backend->read(gpu, &found, gpu->fault, 0, sizeof found)
                             : SLEY_OK;
    if (status == SLEY_OK && found.is_claimed)
        status = clear(gpu, gpu->fault, sizeof found);
    const sly_compiled *culprit = gpu->kernels;
    pthread_mutex_unlock(&gpu->support_lock);
    if (status != SLEY_OK || !found.is_claimed)
        return status;
    while (culprit && culprit->number != found.kernel)
        culprit = culprit->next_of_gpu;
    return explain(gpu, culprit ? culprit->kernel : NULL, NULL, &found);
}
