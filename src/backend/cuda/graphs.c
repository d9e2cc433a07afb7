/* A sequence as a CUDA graph. It is captured all at once, from a stream of its own, so nothing else that the program
 * does can disturb the capture. */
#include "backend/cuda/conditional_api.h"
#include "backend/cuda/driver.h"
#include "backend/gpu/partials.h"
#include "base/library.h"
#include "base/os/lock.h"
#include "base/os/vendor_files.h"
#include "base/util.h"

#include <stdlib.h>

extern const char sly_loop_test_ptx[];

typedef struct graph {
    sly_cu_graph_exec runnable;
    sly_gpu_queue queue; /* whose partial totals the graph's reductions use */

    /* Of a loop. */
    void *rounds_left; /* a sley_index on the device */
    sly_flag flag;
    sly_cu_function test;
} graph;

enum { COUNTER_BYTES = 256 };

static void release(void *state, void *handle)
{
    graph *const gone = handle;
    sly_cu_context callers = sly_cuda_enter(state);
    if (gone->runnable)
        sly_cu.cuGraphExecDestroy(gone->runnable);
    sly_release_partials(&gone->queue);
    if (gone->rounds_left)
        gone->queue.gpu->backend->release(state, gone->rounds_left, COUNTER_BYTES);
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

static sly_cuda_conditional_api conditionals;
static bool has_conditionals;

static void load_conditionals(void)
{
#define SYMBOL(name, parameters) {#name, offsetof(sly_cuda_conditional_api, name)},
    static const sly_symbol symbols[] = {SLY_CUDA_CONDITIONAL_FUNCTIONS(SYMBOL)};
    void *handle;
    has_conditionals =
        sly_open_library(&handle, SLY_CUDA_DRIVER, symbols, SLY_LENGTH(symbols), &conditionals) == SLEY_OK;
}

/* NULL if the driver can't make loops. The module stays loaded. */
static sly_cu_function find_loop_test(sly_cuda *gpu)
{
    static sly_once once;
    sly_cu_module module;
    sly_call_once(&once, load_conditionals);
    sly_lock_mutex(&gpu->common.lock);
    if (has_conditionals && !gpu->loop_test && sly_cu.cuModuleLoadData(&module, sly_loop_test_ptx) == 0 &&
        sly_cu.cuModuleGetFunction(&gpu->loop_test, module, "sley_test_flag") != 0) {
        gpu->loop_test = NULL;
        sly_cu.cuModuleUnload(module);
    }
    sly_cu_function test = gpu->loop_test;
    sly_unlock_mutex(&gpu->common.lock);
    return test;
}

/* Adds any work to the graph, and then a test of the flag. */
static sley_status capture_and_test(graph *made, sly_cu_graph into, sly_cu_condition condition, sly_player *play,
                                    const void *context)
{
    sly_cu_stream stream = made->queue.native;
    sly_cu_address flag = (uintptr_t)made->flag.memory + (uint64_t)made->flag.offset;
    unsigned flag_bytes = (unsigned)made->flag.bytes;
    sley_status status = sly_cuda_check(
        conditionals.cuStreamBeginCaptureToGraph(stream, into, NULL, NULL, 0, SLY_CU_STREAM_CAPTURE_MODE_RELAXED),
        "to begin a loop");
    if (status != SLEY_OK)
        return status;
    if (play)
        status = play(context, &made->queue);
    if (status == SLEY_OK)
        status =
            sly_cuda_check(sly_cu.cuLaunchKernel(made->test, 1, 1, 1, 1, 1, 1, 0, stream,
                                                 (void *[]){&condition, &flag, &flag_bytes, &made->rounds_left}, NULL),
                           "to test a flag");
    const sly_cu_result result = sly_cu.cuStreamEndCapture(stream, &into);
    return status == SLEY_OK ? sly_cuda_check(result, "to end a loop") : status;
}

/* The graph has two nodes: a test, and a loop whose body is the work and another test. */
static sley_status build_loop(graph *made, sly_cu_graph whole, sly_player *play, const void *context)
{
    sly_cu_conditional_node loop = {.node_type = SLY_CU_GRAPH_NODE_TYPE_CONDITIONAL,
                                    .condition_type = SLY_CU_GRAPH_COND_TYPE_WHILE,
                                    .body_count = 1,
                                    .context = ((const sly_cuda *)made->queue.gpu)->context};
    sly_cu_node first_test, loop_node;
    sley_status status = sly_cuda_check(
        conditionals.cuGraphConditionalHandleCreate(&loop.condition, whole, loop.context, 0, 0), "to make a condition");
    if (status == SLEY_OK)
        status = capture_and_test(made, whole, loop.condition, NULL, NULL);
    if (status == SLEY_OK)
        status = sly_cuda_check(conditionals.cuGraphGetNodes(whole, &first_test, &(size_t){1}), "to find a node");
    if (status == SLEY_OK)
        status = sly_cuda_check(conditionals.cuGraphAddNode_v2(&loop_node, whole, &first_test, NULL, 1, (void *)&loop),
                                "to add a loop");
    if (status == SLEY_OK)
        status = capture_and_test(made, loop.bodies[0], loop.condition, play, context);
    if (status == SLEY_OK)
        status = sly_cuda_check(sly_cu.cuGraphInstantiateWithFlags(&made->runnable, whole, 0), "to make a loop");
    return status;
}

static sley_status capture_loop_from(graph *made, sly_cu_stream stream, sly_player *play, const void *context)
{
    sly_gpu *const gpu = made->queue.gpu;
    sly_cu_graph whole;
    made->queue.native = stream;
    made->test = find_loop_test((sly_cuda *)gpu);
    if (!made->test)
        return sly_fail(SLEY_ERROR_DEVICE, "the driver has no conditional graph nodes");
    sley_status status = gpu->backend->allocate(gpu, COUNTER_BYTES, &made->rounds_left);
    if (status == SLEY_OK)
        status = sly_cuda_check(conditionals.cuGraphCreate(&whole, 0), "to make a graph");
    if (status != SLEY_OK)
        return status;
    status = build_loop(made, whole, play, context);
    sly_cu.cuGraphDestroy(whole);
    return status;
}

/* Each kernel leaves it zeroed, so the graph needs no node for this. */
static sley_status zero_tile_status(graph *made)
{
    if (!made->queue.tile_status)
        return SLEY_OK;
    const sley_status status = sly_gpu_zero(&made->queue, made->queue.tile_status, 0, SLY_TILE_STATUS_BYTES);
    return status == SLEY_OK ? made->queue.gpu->backend->finish(&made->queue) : status;
}

/* With a flag, it is a loop. */
static sley_status try_graph(sly_gpu *gpu, sly_player *play, const void *context, const sly_flag *flag, bool overlaps,
                             void **handle)
{
    graph *const made = malloc(sizeof *made);
    if (!made)
        return sly_out_of_memory();
    *made = (graph){.queue = sly_gpu_queue_of(gpu, NULL), .flag = flag ? *flag : (sly_flag){0}};
    made->queue.is_captured = true;
    made->queue.overlaps_launches = overlaps;

    sly_cu_context callers = sly_cuda_enter((const sly_cuda *)gpu);
    sly_cu_stream stream;
    sley_status status = sly_cuda_check(sly_cu.cuStreamCreate(&stream, SLY_CU_STREAM_NON_BLOCKING), "to make a stream");
    if (status == SLEY_OK) {
        status = flag ? capture_loop_from(made, stream, play, context) : capture_from(made, stream, play, context);
        if (status == SLEY_OK)
            status = zero_tile_status(made);
        sly_cu.cuStreamDestroy_v2(stream);
    }
    if (status == SLEY_OK)
        *handle = made;
    else
        release(gpu, made);
    return sly_cuda_leave(callers, status);
}

/* Which nodes a launch may overlap depends on the driver, which says so only by refusing. */
static sley_status make_graph(sly_gpu *gpu, sly_player *play, const void *context, const sly_flag *flag, void **handle)
{
    if (gpu->compiler->dialect.checks_bounds) /* then each launch waits */
        return SLEY_OK;
    const bool overlaps = sly_cuda_can_overlap((const sly_cuda *)gpu);
    const sley_status status = try_graph(gpu, play, context, flag, overlaps, handle);
    return status == SLEY_ERROR_DEVICE && overlaps ? try_graph(gpu, play, context, flag, false, handle) : status;
}

static sley_status capture(void *state, sly_player *play, const void *context, void **handle)
{
    return make_graph(state, play, context, NULL, handle);
}

/* The driver allows fewer kinds of work in a loop than in a plain graph, and says so only by refusing. */
static sley_status capture_loop(void *state, sly_player *play, const void *context, const sly_flag *flag, void **handle)
{
    const sley_status status = make_graph(state, play, context, flag, handle);
    return status == SLEY_ERROR_DEVICE ? SLEY_OK : status;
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

static sley_status launch_loop(void *state, void *handle, sley_index most_rounds)
{
    const sly_gpu_queue *const queue = state;
    const sly_cu_address counter = (uintptr_t)((const graph *)handle)->rounds_left;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    sly_cu_result result = sly_cu.cuMemsetD32Async(counter, (unsigned)most_rounds, 1, queue->native);
    if (result == 0)
        result = sly_cu.cuMemsetD32Async(counter + 4, (unsigned)(most_rounds >> 32), 1, queue->native);
    const sley_status status = sly_cuda_check(result, "to start a loop");
    return sly_cuda_leave(callers, status == SLEY_OK ? launch(state, handle) : status);
}

const sly_graphs sly_cuda_graphs = {capture, launch, release, capture_loop, launch_loop, .loops_only_launches = false};
