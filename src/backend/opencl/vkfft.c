/* Transforms by VkFFT. It is a header and no library, so it is part of Sley if the build found it. */
#include "backend/fft_library.h"
#include "backend/opencl/queue.h"

#ifndef SLY_HAS_VKFFT

static sley_status open_vkfft(void *state, const char **version)
{
    (void)state, (void)version;
    return sly_fail(SLEY_ERROR_UNSUPPORTED,
                    "Sley was built without VkFFT: install the package libvkfft-dev (Debian), and build Sley again");
}

const sly_fft_library sly_vkfft = {.open = open_vkfft};

#else

#include "backend/opencl/vkfft_header.h"
#include "base/library.h"
#include "base/os/locale.h"
#include "base/vendor_call.h"

static char name[32];

static void write_name(void)
{
    const int version = VkFFTGetVersion();
    (void)snprintf(name, sizeof name, "VkFFT %d.%d.%d", version / 10000, version / 100 % 100, version % 100);
}

static sley_status open_vkfft(void *state, const char **version)
{
    static sly_once once;
    (void)state;
    sly_call_once(&once, write_name);
    *version = name;
    return SLEY_OK;
}

static sley_status check(VkFFTResult result, const char *doing)
{
    if (result == VKFFT_SUCCESS)
        return SLEY_OK;
    if (result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE)
        return sly_fail(SLEY_ERROR_MEMORY, "VkFFT has too little memory %s", doing);
    return sly_fail(SLEY_ERROR_DEVICE, "VkFFT failed %s, with status %d", doing, (int)result);
}

enum { MOST_DIMENSIONS = 3 };

/* VkFFT sees an array without gaps, fastest axis first, and leaves out some of its axes. A batch of those may follow.
 * Returns whether the shape is that. */
static bool lay_out(const sly_fft_shape *shape, VkFFTConfiguration *layout)
{
    sley_index from_stride = 1, to_stride = 1;
    int axis = shape->rank - 1, batch_axis = shape->batch_rank - 1;
    layout->numberBatches = 1;
    while (axis >= 0 || batch_axis >= 0) {
        const bool is_transformed = axis >= 0 && shape->axes[axis].to_stride == to_stride;
        if (!is_transformed && batch_axis < 0)
            return false;
        const sly_fft_axis *const next = is_transformed ? &shape->axes[axis] : &shape->batch[batch_axis];
        if (next->from_stride != from_stride || next->to_stride != to_stride)
            return false;
        if (axis < 0) {
            layout->numberBatches *= (uint64_t)next->size;
        } else if (layout->FFTdim < MOST_DIMENSIONS) {
            layout->omitDimension[layout->FFTdim] = !is_transformed;
            layout->size[layout->FFTdim++] = (uint64_t)next->size;
        } else {
            return false;
        }
        from_stride *= is_transformed ? sly_fft_axis_size(shape, axis, true) : next->size;
        to_stride *= is_transformed ? sly_fft_axis_size(shape, axis, false) : next->size;
        axis -= is_transformed;
        batch_axis -= !is_transformed;
    }
    return true;
}

/* Whether its radices make up the length, with no need of Bluestein's algorithm. */
static bool is_smooth(sley_index length)
{
    for (sley_index radix = 2; radix <= 13; radix++)
        while (length % radix == 0)
            length /= radix;
    return length == 1;
}

static bool takes(const sly_fft_shape *shape)
{
    VkFFTConfiguration layout = {0};
    if (!lay_out(shape, &layout))
        return false;
    if (!sly_is_real_fft(shape->kind))
        return true;
    for (uint64_t axis = 0; axis < layout.FFTdim; axis++)
        if (layout.omitDimension[axis] || !is_smooth((sley_index)layout.size[axis]))
            return false;
    return layout.size[0] % 2 == 0;
}

/* VkFFT keeps the addresses of the members, and reads the buffers from them as it queues its kernels. */
typedef struct vkfft_plan {
    VkFFTApplication application;
    sly_fft_shape shape;
    cl_device_id device;
    cl_context context;
    cl_mem buffer, input;
    sly_mutex lock;
} vkfft_plan;

/* Its `input` is the real side of a real transform, in either direction. */
static sley_status initialise(void *argument)
{
    vkfft_plan *const plan = argument;
    const sly_fft_shape *const shape = &plan->shape;
    VkFFTConfiguration wanted = {.device = &plan->device,
                                 .context = &plan->context,
                                 .buffer = &plan->buffer,
                                 .inputBuffer = &plan->input,
                                 .specifyOffsetsAtLaunch = true,
                                 .doublePrecision = shape->has_doubles,
                                 .performR2C = sly_is_real_fft(shape->kind),
                                 .isInputFormatted = !shape->is_in_place,
                                 .inverseReturnToInputBuffer = shape->kind == SLY_INVERSE_REAL_FFT,
                                 .normalize = shape->normalises,
                                 .makeForwardPlanOnly = !sly_is_inverse_fft(shape->kind),
                                 .makeInversePlanOnly = sly_is_inverse_fft(shape->kind),
                                 .useLUT = true}; /* a GPU's own sines are less accurate */
    lay_out(shape, &wanted);
    wanted.inputBufferStride[0] = wanted.size[0];
    const VkFFTResult result = initializeVkFFT(&plan->application, wanted);
    sly_note_compiler_used();
    return check(result, "to plan the transform");
}

static sley_status initialise_in_c_locale(void *plan)
{
    return sly_call_in_c_locale(initialise, plan);
}

/* NULL if it needs none. */
static cl_mem *temporary_of(vkfft_plan *plan)
{
    const VkFFTConfiguration *const made = &plan->application.configuration;
    return made->allocateTempBuffer ? made->tempBuffer : NULL;
}

/* The call's workspace takes the place of the plan's own temporary buffer, so queues can share the plan. */
static sley_status make_plan(void *state, const sly_fft_shape *shape, void **handle, sley_index *workspace_bytes)
{
    const sly_opencl *const gpu = state;
    vkfft_plan *const plan = calloc(1, sizeof *plan);
    if (!plan)
        return sly_out_of_memory();
    plan->shape = *shape;
    plan->device = gpu->target.id;
    plan->context = gpu->target.context;
    sley_status status = sly_check_compilers_work();
    if (status == SLEY_OK)
        status = sly_call_vendor(initialise_in_c_locale, plan);
    if (status != SLEY_OK) {
        free(plan);
        return status;
    }
    *workspace_bytes = 0;
    if (temporary_of(plan)) {
        *workspace_bytes = (sley_index)plan->application.configuration.tempBufferSize[0];
        sly_cl.clReleaseMemObject(*temporary_of(plan));
        *temporary_of(plan) = NULL;
    }
    *handle = plan;
    return SLEY_OK;
}

static void destroy(void *state, void *handle)
{
    vkfft_plan *const plan = handle;
    (void)state;
    deleteVkFFT(&plan->application);
    free(plan);
}

static sley_status run(void *state, void *handle, const sly_fft_data *data)
{
    const sly_gpu_queue *const queue = state;
    vkfft_plan *const plan = handle;
    const bool writes_input = plan->shape.kind == SLY_INVERSE_REAL_FFT;
    cl_command_queue native = queue->native;
    VkFFTLaunchParams launch = {.commandQueue = &native,
                                .bufferOffset = (uint64_t)(writes_input ? data->from_offset : data->to_offset),
                                .inputBufferOffset = (uint64_t)(writes_input ? data->to_offset : data->from_offset)};
    sly_lock_mutex(&plan->lock);
    plan->buffer = writes_input ? data->from : data->to;
    plan->input = writes_input ? data->to : data->from;
    cl_mem *const temporary = temporary_of(plan);
    if (temporary)
        *temporary = data->workspace;
    const VkFFTResult result = VkFFTAppend(&plan->application, sly_is_inverse_fft(plan->shape.kind) ? 1 : -1, &launch);
    if (temporary)
        *temporary = NULL;
    sly_unlock_mutex(&plan->lock);
    if (result != VKFFT_SUCCESS)
        return check(result, "to transform");
    return sly_opencl_check(sly_opencl_flush(queue, CL_SUCCESS), "to transform");
}

const sly_fft_library sly_vkfft = {open_vkfft, takes, make_plan, destroy, run, true, true};

#endif
