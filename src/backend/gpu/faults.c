#include "backend/gpu/faults.h"

#include "base/util.h"
#include "runtime/finding.h"

#include <string.h>

/* As in compile/device/context.h. */
typedef struct fault {
    int32_t is_claimed, site, parameter, axis;
    sley_index wanted, size;
    sley_index index[SLEY_MAX_RANK];
    char padding[160];
} fault;

sley_status sly_wants_bounds_checks(bool *is_wanted)
{
    const char *const value = sly_variable("SLEY_CHECK_BOUNDS");
    *is_wanted = value && strcmp(value, "1") == 0;
    if (value && !*is_wanted && strcmp(value, "0") != 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CHECK_BOUNDS is '%s': use 1 or 0", value);
    return SLEY_OK;
}

static const char *site_number(const sly_text *sites, int number)
{
    size_t at = 0;
    for (; number > 0 && at < sites->size; number--)
        at += strlen(sites->data + at) + 1;
    return at < sites->size ? sites->data + at : NULL;
}

static sley_status explain(const sly_gpu *gpu, const sly_launch *launch, const fault *found)
{
    const sley_kernel_ *const kernel = launch->kernel;
    if (found->parameter < 0 || found->parameter >= kernel->parameter_count ||
        launch->arguments[found->parameter].value)
        return sly_fail(SLEY_ERROR_CHECK, "the kernel has written through a stray pointer");
    sly_translation located;
    (void)sly_translate(&located, kernel, &gpu->compiler->dialect, true);
    sly_state_trespass(site_number(&located.sites, found->site), sly_describe_index(found->index, kernel->rank),
                       sly_describe_argument(launch, found->parameter), found->axis, found->wanted, found->size);
    sly_free_translation(&located);
    return SLEY_ERROR_CHECK;
}

sley_status sly_run_checked(sly_gpu *gpu, sly_grid_launch *work, sley_status (*run)(sly_gpu *, sly_grid_launch *))
{
    static const unsigned char zero = 0;
    const sley_kernel_ *const kernel = work->launch->kernel;
    const sly_backend *const backend = gpu->backend;
    fault found = {0};
    sley_index bytes = 0;
    for (int k = 0; k < kernel->parameter_count; k++)
        bytes = sly_max(bytes, (sley_index)sizeof found + kernel->parameters[k].type.size);

    sley_status status = backend->allocate(gpu, bytes, &work->fault);
    if (status != SLEY_OK)
        return status;
    status = backend->fill(gpu, work->fault, &(sly_move){.run = bytes}, (sly_pattern){&zero, 1});
    if (status == SLEY_OK)
        status = run(gpu, work);
    if (status == SLEY_OK)
        status = backend->read(gpu, &found, work->fault, 0, sizeof found);
    backend->release(gpu, work->fault, bytes);
    return status == SLEY_OK && found.is_claimed ? explain(gpu, work->launch, &found) : status;
}
