#include "algorithm/planner.h"

#include "backend/gpu/faults.h"
#include "base/os/lock.h"
#include "base/util.h"
#include "runtime/launch/kernel.h"

enum { FIRST_CAPACITY = 4096, WORKSPACE_ALIGNMENT = 256 };

/* A plan follows this header. */
typedef struct sly_plan_buffer {
    _Alignas(sly_plan) struct sly_plan_buffer *next;
    size_t capacity; /* for steps, in bytes */
} plan_buffer;

/* As many as there have been plans in use at once. */
static plan_buffer *spare_buffers;
static sly_mutex lock;

static sly_plan *plan_in(plan_buffer *buffer)
{
    return (void *)(buffer + 1);
}

/* Returns NULL, and leaves the old one, if memory has run out. */
static plan_buffer *resize(plan_buffer *old, size_t capacity)
{
    plan_buffer *const buffer = realloc(old, sizeof *buffer + sizeof(sly_plan) + capacity);
    if (buffer)
        buffer->capacity = capacity;
    return buffer;
}

static plan_buffer *take_buffer(void)
{
    sly_lock_mutex(&lock);
    plan_buffer *const spare = spare_buffers;
    if (spare)
        spare_buffers = spare->next;
    sly_unlock_mutex(&lock);
    return spare ? spare : resize(NULL, FIRST_CAPACITY);
}

void sly_release_plan(sly_plan *plan)
{
    if (!plan)
        return;
    plan_buffer *const buffer = (plan_buffer *)(void *)plan - 1;
    sly_lock_mutex(&lock);
    buffer->next = spare_buffers;
    spare_buffers = buffer;
    sly_unlock_mutex(&lock);
}

/* Each plan starts from the device's limit on threads, so that its blocks, and with them its results' bits, don't
 * depend on earlier calls. */
static sley_status plan_for(sly_gpu *gpu, const sly_computation *job, sly_plan **plan)
{
    sly_planner planner = {gpu, job, .threads = gpu->limits.threads, .buffer = take_buffer()};
    if (!planner.buffer)
        return sly_out_of_memory();
    SLY_ASSUME(planner.threads > 0);
    for (unsigned tried = 0; tried != planner.threads;) {
        tried = planner.threads;
        planner.status = SLEY_OK;
        planner.workspace_used = 0;
        *plan_in(planner.buffer) = (sly_plan){0};
        job->algorithm->plan_for_gpu(&planner);
    }
    *plan = plan_in(planner.buffer);
    return planner.status;
}

sley_status sly_make_plan(const sly_backend *backend, void *state, sly_computation *job)
{
    sly_kernel *own_code = NULL;
    sly_gpu *targets = NULL;
    sley_status status = sly_own_code_state(job, &own_code);
    const int count = backend->plan_targets(state, own_code != NULL, &targets);
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        const bool only_compiles = !targets[k].backend;
        sly_plan *plan = NULL;
        status = plan_for(&targets[k], job, &plan);
        if (only_compiles)
            status = sly_verdict_on_code(status);
        if (only_compiles || status != SLEY_OK)
            sly_release_plan(plan);
        else
            job->plan = plan;
    }
    return status;
}

sley_status sly_plan_again(void *gpu, sly_computation *job)
{
    sly_plan *plan = NULL, *kept = NULL;
    sley_status status = plan_for(gpu, job, &plan);
    if (status == SLEY_OK && plan->workspace_bytes > job->plan->workspace_bytes)
        status = sly_fail(SLEY_ERROR_UNSUPPORTED, "they would need more workspace");
    if (status == SLEY_OK && !(kept = malloc(sly_plan_bytes(plan))))
        status = sly_out_of_memory();
    if (status == SLEY_OK)
        job->plan = memcpy(kept, plan, sly_plan_bytes(plan));
    sly_release_plan(plan);
    return status;
}

/* Returns NULL once planning has failed. */
static sly_plan_step *add_step(sly_planner *planner, size_t params_size)
{
    if (planner->status != SLEY_OK)
        return NULL;
    const size_t start = plan_in(planner->buffer)->size;
    const size_t size = sizeof(sly_plan_step) + (size_t)sly_round_up((sley_index)params_size, _Alignof(sly_plan_step));
    if (start + size > planner->buffer->capacity) {
        plan_buffer *const larger = resize(planner->buffer, 2 * (start + size));
        if (!larger) {
            planner->status = sly_out_of_memory();
            return NULL;
        }
        planner->buffer = larger;
    }
    sly_plan *const plan = plan_in(planner->buffer);
    sly_plan_step *const step = (void *)(plan->steps + start);
    step->size = size;
    plan->size += size;
    return step;
}

sley_index sly_reserve_workspace(sly_planner *planner, sley_index bytes)
{
    sly_plan *const plan = plan_in(planner->buffer);
    const sley_index offset = planner->workspace_used;
    planner->workspace_used += sly_round_up(bytes, WORKSPACE_ALIGNMENT);
    plan->workspace_bytes = sly_max(plan->workspace_bytes, planner->workspace_used);
    return offset;
}

sley_index sly_reserve_zeros(sly_planner *planner, sley_index bytes)
{
    const sley_index offset = sly_reserve_workspace(planner, bytes);
    sly_plan_step *const step = add_step(planner, 0);
    if (step) {
        step->kind = SLY_STEP_ZERO;
        step->zeroed.offset = offset;
        step->zeroed.bytes = planner->workspace_used - offset;
    }
    return offset;
}

void sly_add_launch(sly_planner *planner, const sly_builtin_launch *launch, const void *params)
{
    sly_plan_step *const step = add_step(planner, launch->params_size);
    if (step) {
        step->kind = SLY_STEP_LAUNCH;
        step->launch = *launch;
        memcpy(step->params, params, launch->params_size);
    }
}

void sly_add_library_call(sly_planner *planner, sly_library_call *function, const void *params, size_t params_size)
{
    sly_plan_step *const step = add_step(planner, params_size);
    if (step) {
        step->kind = SLY_STEP_LIBRARY;
        step->library_call = function;
        memcpy(step->params, params, params_size);
    }
}

void *sly_use_index_error(sly_planner *planner)
{
    if (planner->status == SLEY_OK && planner->gpu->backend)
        planner->status = sly_make_index_error(planner->gpu);
    return SLY_INDEX_ERROR;
}
