/* Other libraries' buffers and queues, which must have been made in Sley's context. */
#include "backend/opencl/queue.h"

static const char remedy[] = "make it in the context of sley_current_stream()";

static sley_status check_memory(void *state, void *memory, sly_range bytes)
{
    cl_context context = NULL;
    size_t size = 0;
    cl_int result = sly_cl.clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    if (result == CL_SUCCESS)
        result = sly_cl.clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (result != CL_SUCCESS)
        return sly_opencl_failure(result, "to look at the buffer");
    if (context != ((const sly_opencl *)state)->target.context)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the buffer is of another context: %s", remedy);
    if (bytes.begin < 0 || (size_t)bytes.end > size)
        return sly_fail(SLEY_ERROR_RANGE, "the elements lie in bytes %jd to %jd of a buffer of %zu", bytes.begin,
                        bytes.end - 1, size);
    return SLEY_OK;
}

static sley_status check_stream(void *state, void *stream, bool is_kept)
{
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int result = sly_cl.clGetCommandQueueInfo(stream, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (result == CL_SUCCESS)
        result = sly_cl.clGetCommandQueueInfo(stream, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (result != CL_SUCCESS)
        return sly_opencl_failure(result, "to look at the command queue");
    if (context != ((const sly_opencl *)state)->target.context)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the command queue is of another context: %s", remedy);
    if (is_kept && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the command queue is out of order, and a queue's work runs in order");
    return SLEY_OK;
}

const sly_sharing sly_opencl_sharing = {check_memory, check_stream, sly_gpu_bind_stream,
                                        .order = sly_gpu_order_streams};
