/* An event is the cl_event of a marker. */
#include "backend/opencl/queue.h"

static void release(void *state, void *event)
{
    (void)state;
    sly_cl.clReleaseEvent(event);
}

static sley_status signal_event(void *state, void **event)
{
    const sly_gpu_queue *const queue = state;
    cl_event marker = NULL;
    const cl_int result = sly_cl.clEnqueueMarkerWithWaitList(queue->native, 0, NULL, &marker);
    if (*event)
        release(NULL, *event);
    *event = marker;
    return sly_opencl_check(sly_opencl_flush(queue, result), "to make an event");
}

static sley_status follow(void *state, void *event)
{
    const sly_gpu_queue *const queue = state;
    return sly_opencl_check(sly_cl.clEnqueueBarrierWithWaitList(queue->native, 1, &(cl_event){event}, NULL),
                            "to put a queue behind an event");
}

static sley_status wait_for(void *state, void *event)
{
    (void)state;
    return sly_opencl_check(sly_cl.clWaitForEvents(1, &(cl_event){event}), "in queued work");
}

static bool is_done(void *state, void *event)
{
    cl_int progress = CL_COMPLETE; /* an error is below that */
    (void)state;
    sly_cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    return progress <= CL_COMPLETE;
}

static sley_status elapsed(void *state, void *from, void *to, double *seconds)
{
    cl_ulong start = 0, end = 0;
    (void)state;
    cl_int result = sly_cl.clGetEventProfilingInfo(from, CL_PROFILING_COMMAND_END, sizeof start, &start, NULL);
    if (result == CL_SUCCESS)
        result = sly_cl.clGetEventProfilingInfo(to, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    if (result == CL_SUCCESS)
        *seconds = 1e-9 * (double)(cl_long)(end - start);
    return sly_opencl_check(result, "to time the events");
}

const sly_events sly_opencl_events = {signal_event, follow, wait_for, is_done, elapsed, release};
