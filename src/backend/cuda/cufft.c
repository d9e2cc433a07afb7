/* Transforms by cuFFT. A plan has no work area of its own, but gets the call's workspace, so queues can share it. */
#include "backend/cuda/driver.h"
#include "backend/cuda/math_api.h"
#include "backend/fft_library.h"
#include "base/optional_library.h"
#include "base/os/vendor_files.h"
#include "base/vendor_call.h"

#include <stdio.h>

#define AT(member) offsetof(sly_cufft_api, member)
static const sly_symbol symbols[] = {
    {"cufftGetProperty", AT(get_property)},  {"cufftCreate", AT(create)},
    {"cufftDestroy", AT(destroy)},           {"cufftSetAutoAllocation", AT(set_auto_allocation)},
    {"cufftMakePlanMany64", AT(make_plan)},  {"cufftSetStream", AT(set_stream)},
    {"cufftSetWorkArea", AT(set_work_area)}, {"cufftXtExec", AT(execute)},
};

static sly_cufft_api api;

static bool start(sly_optional_library *self)
{
    int major = 0, minor = 0;
    api.get_property(SLY_CUDA_MAJOR_VERSION, &major);
    api.get_property(SLY_CUDA_MINOR_VERSION, &minor);
    (void)snprintf(self->version, sizeof self->version, "cuFFT %d.%d", major, minor);
    return true;
}

static sley_status open_cufft(void *state, const char **version)
{
    static const char *const files[] = {SLY_LIBRARY_NAME("libcufft.so.12", "cufft64_12.dll"),
                                        SLY_LIBRARY_NAME("libcufft.so.11", "cufft64_11.dll"),
                                        SLY_LIBRARY_NAME("libcufft.so.10", "cufft64_10.dll"), NULL};
    static sly_optional_library library = {
        "cuFFT",
        "SLEY_CUFFT",
        "the package nvidia-cufft (pip; nvidia-cufft-cu12 for CUDA 12) or the CUDA toolkit",
        symbols,
        SLY_LENGTH(symbols),
        &api,
        .start = start};
    *version = library.version;
    return sly_find_library(&library, files + ((const sly_cuda *)state)->toolkits_too_new);
}

static sley_status check(int result, const char *doing)
{
    if (result == 0)
        return SLEY_OK;
    if (result == SLY_CUFFT_ALLOC_FAILED)
        return sly_fail(SLEY_ERROR_MEMORY, "cuFFT has too little memory %s", doing);
    return sly_fail(SLEY_ERROR_DEVICE, "cuFFT failed %s, with status %d", doing, result);
}

/* cuFFT sees each side as a section of a row-major array, whose elements are `stride` apart. */
typedef struct embedding {
    long long sizes[SLY_MOST_FFT_AXES], stride, distance;
    bool exists, is_packed;
} embedding;

static sley_index stride_of(const sly_fft_axis *axis, bool is_from)
{
    return is_from ? axis->from_stride : axis->to_stride;
}

/* A plan has one batch axis. With two, it is run for each index of the shorter. */
static int planned_batch_axis(const sly_fft_shape *shape)
{
    return shape->batch_rank == 2 && shape->batch[1].size > shape->batch[0].size;
}

static embedding embed(const sly_fft_shape *shape, bool is_from)
{
    embedding it = {
        {sly_fft_axis_size(shape, 0, is_from)}, stride_of(&shape->axes[shape->rank - 1], is_from), .exists = true};
    it.is_packed = it.stride == 1;
    for (int axis = 1; axis < shape->rank; axis++) {
        const sley_index outer = stride_of(&shape->axes[axis - 1], is_from);
        const sley_index inner = stride_of(&shape->axes[axis], is_from);
        it.sizes[axis] = outer / inner;
        it.exists &= outer % inner == 0 && it.sizes[axis] >= sly_fft_axis_size(shape, axis, is_from);
        it.is_packed &= it.sizes[axis] == sly_fft_axis_size(shape, axis, is_from);
    }
    const sley_index span = it.sizes[0] * stride_of(&shape->axes[0], is_from);
    it.distance = shape->batch_rank > 0 ? stride_of(&shape->batch[planned_batch_axis(shape)], is_from) : span;
    it.is_packed &= it.distance == span;
    return it;
}

/* Many short runs would take longer than a copy to another layout. */
static bool takes(const sly_fft_shape *shape)
{
    enum { LEAST_POINTS_IN_RUN = 1 << 21 };
    if (shape->batch_rank == 2) {
        const int planned = planned_batch_axis(shape);
        const sly_fft_axis *const looped = &shape->batch[!planned];
        if (sly_fft_points(shape) * shape->batch[planned].size < LEAST_POINTS_IN_RUN)
            return false;
        if (sly_is_real_fft(shape->kind) && stride_of(looped, shape->kind == SLY_REAL_FFT) % 2 != 0)
            return false;
    }
    return embed(shape, true).exists && embed(shape, false).exists;
}

typedef struct cufft_plan {
    sly_fft_shape shape;
    sly_cuda *gpu;
    int handle;
    size_t workspace_bytes;
    sly_mutex lock;
} cufft_plan;

static sley_status make_handle(void *argument)
{
    static const int types[][2] = {{SLY_CUFFT_C2C, SLY_CUFFT_Z2Z},
                                   {SLY_CUFFT_C2C, SLY_CUFFT_Z2Z},
                                   {SLY_CUFFT_R2C, SLY_CUFFT_D2Z},
                                   {SLY_CUFFT_C2R, SLY_CUFFT_Z2D}};
    cufft_plan *const plan = argument;
    const sly_fft_shape *const shape = &plan->shape;
    embedding from = embed(shape, true), to = embed(shape, false);
    const bool is_packed = from.is_packed && to.is_packed;
    const sley_index count = shape->batch_rank > 0 ? shape->batch[planned_batch_axis(shape)].size : 1;
    long long sizes[SLY_MOST_FFT_AXES];
    for (int axis = 0; axis < shape->rank; axis++)
        sizes[axis] = shape->axes[axis].size;

    sly_cu_context callers = sly_cuda_enter(plan->gpu);
    int result = api.create(&plan->handle);
    if (result == 0) {
        result = api.set_auto_allocation(plan->handle, false);
        if (result == 0)
            result = api.make_plan(plan->handle, shape->rank, sizes, is_packed ? NULL : from.sizes, from.stride,
                                   from.distance, is_packed ? NULL : to.sizes, to.stride, to.distance,
                                   types[shape->kind][shape->has_doubles], count, &plan->workspace_bytes);
        if (result != 0)
            api.destroy(plan->handle);
    }
    sly_note_compiler_used();
    return sly_cuda_leave(callers, check(result, "to plan the transform"));
}

static sley_status make_plan(void *state, const sly_fft_shape *shape, void **handle, sley_index *workspace_bytes)
{
    cufft_plan *const plan = malloc(sizeof *plan);
    if (!plan)
        return sly_out_of_memory();
    *plan = (cufft_plan){*shape, .gpu = state};
    sley_status status = sly_check_compilers_work();
    if (status == SLEY_OK)
        status = sly_call_vendor(make_handle, plan);
    if (status != SLEY_OK) {
        free(plan);
        return status;
    }
    *handle = plan;
    *workspace_bytes = (sley_index)plan->workspace_bytes;
    return SLEY_OK;
}

static void destroy(void *state, void *handle)
{
    cufft_plan *const plan = handle;
    sly_cu_context callers = sly_cuda_enter(state);
    (void)sly_cuda_finish_all(state);
    api.destroy(plan->handle);
    sly_cuda_leave(callers, SLEY_OK);
    free(plan);
}

static sley_status run(void *queue, void *handle, const sly_fft_data *data)
{
    cufft_plan *const plan = handle;
    const sly_fft_shape *const shape = &plan->shape;
    const sly_fft_axis loop =
        shape->batch_rank == 2 ? shape->batch[!planned_batch_axis(shape)] : (sly_fft_axis){.size = 1};
    char *const from = (char *)data->from + data->from_offset, *const to = (char *)data->to + data->to_offset;
    sly_lock_mutex(&plan->lock);
    int result = api.set_stream(plan->handle, ((const sly_gpu_queue *)queue)->native);
    if (result == 0 && data->workspace)
        result = api.set_work_area(plan->handle, data->workspace);
    for (sley_index k = 0; result == 0 && k < loop.size; k++)
        result = api.execute(plan->handle, from + k * loop.from_stride * sly_fft_element_bytes(shape, true),
                             to + k * loop.to_stride * sly_fft_element_bytes(shape, false),
                             sly_is_inverse_fft(shape->kind) ? SLY_CUFFT_INVERSE : SLY_CUFFT_FORWARD);
    sly_unlock_mutex(&plan->lock);
    return check(result, "to transform");
}

const sly_fft_library sly_cufft = {open_cufft, takes, make_plan, destroy, run, .needs_own_spectrum = true};
