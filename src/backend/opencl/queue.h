/* An open OpenCL device, and queueing kernels on it. An allocation's handle is its cl_mem. */
#ifndef SLY_BACKEND_OPENCL_QUEUE_H
#define SLY_BACKEND_OPENCL_QUEUE_H

#include "backend/opencl/device.h"
#include "base/os/lock.h"

typedef struct sly_opencl {
    sly_gpu common;
    sly_opencl_target target;
    cl_command_queue service; /* for setting memory up, which must not wait for the program's work */
    sly_mutex lock;           /* a cl_kernel holds the arguments of one launch at a time */
    _Atomic sley_index allocated;
} sly_opencl;

/* The functions of `common`. */
sley_status sly_opencl_run_builtin(sly_gpu_queue *queue, const sly_builtin_launch *launch, const void *params);
sley_status sly_opencl_run_grid(sly_gpu_queue *queue, const sly_grid_launch *work);
unsigned sly_opencl_threads_for(const sly_gpu *gpu, void *function);
sley_index sly_opencl_spilled_bytes(const sly_gpu *gpu, void *function);

extern const sly_events sly_opencl_events;
extern const sly_sharing sly_opencl_sharing;
extern const struct sly_blas sly_clblast;
extern const struct sly_fft_library sly_vkfft;

/* A driver may hold work back until it is flushed, and programs count on it running while they do something else. */
static inline cl_int sly_opencl_flush(const sly_gpu_queue *queue, cl_int queued)
{
    return queued == CL_SUCCESS ? sly_cl.clFlush(queue->native) : queued;
}

extern const sly_graphs sly_opencl_loops;

#endif
