/* A transform as a call of the device's library. */
#include "algorithm/fft/fft.h"
#include "algorithm/fft/plan_cache.h"
#include "algorithm/planner.h"

static bool is_in_place(const sly_transform *transform)
{
    return transform->to.memory == transform->from.memory &&
           sly_first_byte(&transform->to.view) == sly_first_byte(&transform->from.view);
}

/* False if no library could take the strides. */
static bool find_shape(const sly_fft_library *library, const sly_transform *transform, sly_fft_shape *shape)
{
    const sley_array *const to = &transform->to.view, *const from = &transform->from.view;
    const int first = to->extent.rank - transform->rank;
    sly_fft_axis batch[SLEY_MAX_RANK];
    *shape = (sly_fft_shape){transform->kind, sly_has_doubles((sley_scalar)to->type.scalar), is_in_place(transform),
                             transform->normalises && library->can_normalise, .rank = transform->rank};
    for (int axis = 0; axis < to->extent.rank; axis++) {
        const sly_fft_axis next = {sly_max(to->extent.size[axis], from->extent.size[axis]), from->stride[axis],
                                   to->stride[axis]};
        if (next.size > 1 && (next.from_stride <= 0 || next.to_stride <= 0))
            return false;
        if (axis < first)
            shape->batch_rank = sly_add_batch_axis(batch, shape->batch_rank, next);
        else
            shape->axes[axis - first] = next;
    }
    if (shape->batch_rank > SLY_MOST_FFT_BATCH_AXES)
        return false;
    memcpy(shape->batch, batch, (size_t)shape->batch_rank * sizeof *batch);
    return true;
}

enum { STAGES_FROM = 1, STAGES_TO = 2, STAGES_BOTH = 3 };

/* The transform as it would be through temporaries, which stand-ins keep apart until they are allocated. A complex one
 * needs only one for both sides. */
static sly_transform staged(const sly_transform *transform, int staging)
{
    static char stand_ins[2];
    sly_transform result = *transform;
    if (staging & STAGES_FROM)
        result.from = (sly_operand){&stand_ins[0], sly_row_major(result.from.view.type, &result.from.view.extent)};
    if (staging & STAGES_TO)
        result.to = (sly_operand){&stand_ins[1], sly_row_major(result.to.view.type, &result.to.view.extent)};
    if (staging == STAGES_BOTH && !sly_is_real_fft(transform->kind))
        result.to = result.from;
    return result;
}

bool sly_library_can_transform(const sly_fft_library *library, const sly_transform *transform)
{
    const sly_transform packed = staged(transform, STAGES_BOTH);
    sly_fft_shape shape;
    return find_shape(library, &packed, &shape) && shape.axes[shape.rank - 1].size > 1 && library->takes(&shape);
}

/* An OpenCL library may count a buffer's bytes in 32 bits. */
static bool can_address(const sly_call *call, const sly_operand *side)
{
    const sley_index complex_bytes = sly_has_doubles((sley_scalar)side->view.type.scalar) ? 16 : 8;
    return sly_suits_library(call, side, complex_bytes) &&
           (!call->queue->device->backend->has_buffers || sly_first_byte(&side->view) <= INT32_MAX);
}

static int choose_staging(const sly_call *call, const sly_fft_library *library, const sly_transform *transform,
                          sly_fft_shape *shape)
{
    const int needed =
        (can_address(call, &transform->from) ? 0 : STAGES_FROM) | (can_address(call, &transform->to) ? 0 : STAGES_TO);
    for (int staging = needed;; staging = (staging + 1) | needed) {
        const sly_transform tried = staged(transform, staging);
        if ((find_shape(library, &tried, shape) && library->takes(shape)) || staging == STAGES_BOTH)
            return staging;
    }
}

typedef struct library_run {
    const sly_fft_library *library;
    void *plan;
    sly_fft_data data;
} library_run;

static library_run run_of(const sly_computation *job, const sly_fft_library *library)
{
    const sly_operand *const to = &job->operands[SLY_FFT_TO], *const from = &job->operands[SLY_FFT_FROM];
    return (library_run){library,
                         job->library_plan,
                         {to->memory, from->memory, job->operands[SLY_FFT_WORKSPACE].memory, sly_first_byte(&to->view),
                          sly_first_byte(&from->view)}};
}

static sley_status run(void *queue, const void *params, void *workspace)
{
    const library_run *const wanted = params;
    (void)workspace;
    return wanted->library->run(queue, wanted->plan, &wanted->data);
}

static sley_status run_on_cpu(const sly_computation *job)
{
    const library_run wanted = run_of(job, sly_cpu_backend.fft);
    return run(NULL, &wanted, NULL);
}

/* numbers[0] is the scale that the library leaves to Sley. */
static void plan_for_gpu(sly_planner *planner)
{
    const sly_computation *const job = planner->job;
    const library_run wanted = run_of(job, planner->gpu->backend->fft);
    sly_add_library_call(planner, run, &wanted, sizeof wanted);
    if (job->numbers[0] != 1)
        sly_plan_scaling(planner, &job->operands[SLY_FFT_TO], job->numbers[0]);
}

static const sly_algorithm algorithm = {run_on_cpu, run_on_cpu, plan_for_gpu, 1U << SLY_FFT_TO, 1U << SLY_FFT_FROM};

void sly_transform_by_library(sly_call *call, const sly_fft_library *library, const sly_transform *transform)
{
    const int temporaries = call->temporary_count;
    sly_fft_shape shape;
    const int staging = choose_staging(call, library, transform, &shape);
    sly_fft_plan *plan = NULL;
    if (call->status == SLEY_OK)
        call->status = sly_take_fft_plan(call->queue->device, &shape, &plan);
    if (call->status != SLEY_OK)
        return;

    sly_computation job = {&algorithm, .operands = {transform->to, transform->from}, .library_plan = plan->native};
    sly_operand *const to = &job.operands[SLY_FFT_TO], *const from = &job.operands[SLY_FFT_FROM];
    if (staging & STAGES_FROM)
        *from = sly_temporary_copy(call, &transform->from, from->view.type);
    if (staging & STAGES_TO)
        *to = shape.is_in_place ? *from : sly_temporary(call, to->view.type, &to->view.extent);
    job.operands[SLY_FFT_WORKSPACE] =
        sly_temporary(call, sly_scalar_type(SLEY_UINT8), &(sley_extent){1, {plan->workspace_bytes}});
    job.numbers[0] = transform->normalises && !shape.normalises ? 1 / (double)sly_points_of(transform) : 1;
    sly_compute(call, &job);
    if (!call->queue->recording || call->status != SLEY_OK) /* a sequence keeps the plan for good */
        sly_give_fft_plan(plan);
    if (staging & STAGES_TO)
        sly_copy_operand(call, &transform->to, to);
    sly_drop_temporaries(call, temporaries);
}
