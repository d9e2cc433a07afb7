/* A sequence as a CUDA graph. It is captured all at once, from a stream of its own, so nothing else that the program
 * does can disturb the capture. */
#include "backend/cuda/driver.h"
#include "backend/gpu/partials.h"

#include <stdlib.h>

typedef struct graph {
    sly_cu_graph_exec runnable;
    sly_gpu_queue queue; /* whose partial totals the graph's reductions use */
} graph;

static void release(void *state, void *handle)
{
    graph *const gone = handle;
    sly_cu_context callers = sly_cuda_enter(state);
    if (gone->runnable)
        sly_cu.cuGraphExecDestroy(gone->runnable);
    sly_release_partials(&gone->queue);
    free(gone);
    sly_cuda_leave(callers, SLEY_OK);
}

/* The relaxed mode lets the commands load kernels and allocate. */
static sley_status capture_from(graph *made, sly_cu_stream stream, sly_player *play, const void *context)
{
    sly_cu_graph captured = NULL;
    sley_status status =
        sly_cuda_check(sly_cu.cuStreamBeginCapture_v2(stream, SLY_CU_STREAM_CAPTURE_MODE_RELAXED), "to begin a graph");
    if (status != SLEY_OK)
        return status;
    made->queue.native = stream;
    status = play(context, &made->queue);
    const sly_cu_result result = sly_cu.cuStreamEndCapture(stream, &captured);
    if (status == SLEY_OK)
        status = sly_cuda_check(result ? result : sly_cu.cuGraphInstantiateWithFlags(&made->runnable, captured, 0),
                                "to make a graph");
    if (captured)
        sly_cu.cuGraphDestroy(captured);
    return status;
}

static sley_status capture(void *state, sly_player *play, const void *context, void **handle)
{
    sly_gpu *const gpu = state;
    if (gpu->compiler->dialect.checks_bounds) /* then each launch waits */
        return SLEY_OK;
    graph *const made = malloc(sizeof *made);
    if (!made)
        return sly_out_of_memory();
    *made = (graph){NULL, sly_gpu_queue_of(gpu, NULL)};

    sly_cu_context callers = sly_cuda_enter(state);
    sly_cu_stream stream;
    sley_status status = sly_cuda_check(sly_cu.cuStreamCreate(&stream, SLY_CU_STREAM_NON_BLOCKING), "to make a stream");
    if (status == SLEY_OK) {
        status = capture_from(made, stream, play, context);
        sly_cu.cuStreamDestroy_v2(stream);
    }
    if (status == SLEY_OK)
        *handle = made;
    else
        release(state, made);
    return sly_cuda_leave(callers, status);
}

static sley_status launch(void *state, void *handle)
{
    sly_gpu_queue *const queue = state;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    if (((const graph *)handle)->queue.may_have_index_error)
        queue->may_have_index_error = true;
    sly_cuda_note_launch(queue, NULL);
    return sly_cuda_leave(
        callers,
        sly_cuda_check(sly_cu.cuGraphLaunch(((const graph *)handle)->runnable, queue->native), "to launch the graph"));
}

const sly_graphs sly_cuda_graphs = {capture, launch, release};
