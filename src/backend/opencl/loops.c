/* OpenCL has no loop that the device tests. So rounds are queued in batches, with a wait after each. A round starts by
 * copying the flag to a *gate*, and its kernels do nothing if that is 0, which leaves the flag 0 for the rounds after.
 */
#include "backend/gpu/partials.h"
#include "backend/opencl/queue.h"
#include "base/util.h"

enum { FIRST_BATCH = 4, LARGEST_BATCH = 32 };

typedef struct loop {
    sly_gpu_queue queue; /* has the gate, and borrows the native queue of each replay */
    sly_player *play;
    const void *context;
    sly_flag flag;
} loop;

static void release(void *state, void *handle)
{
    loop *const gone = handle;
    sly_release_partials(&gone->queue);
    if (gone->queue.gate)
        gone->queue.gpu->backend->release(state, gone->queue.gate, sizeof(uint64_t));
    free(gone);
}

/* Without a compiler, a prebuilt cache may lack the kernels that have a gate. */
static sley_status capture_loop(void *state, sly_player *play, const void *context, const sly_flag *flag, void **handle)
{
    sly_gpu *const gpu = state;
    if (gpu->compiler->dialect.checks_bounds)
        return SLEY_OK;
    loop *const made = malloc(sizeof *made);
    if (!made)
        return sly_out_of_memory();
    *made = (loop){sly_gpu_queue_of(gpu, NULL), play, context, *flag};
    void *gate;
    sley_status status = gpu->backend->allocate(gpu, sizeof(uint64_t), &gate);
    if (status == SLEY_OK) {
        made->queue.gate = gate;
        status = play(context, &(sly_gpu_queue){gpu, .only_compiles = true, .gate = gate});
    }
    if (status == SLEY_OK)
        *handle = made;
    else
        release(state, made);
    return status == SLEY_ERROR_MEMORY || status == SLEY_ERROR_LOST ? status : SLEY_OK;
}

static sley_status queue_round(loop *repeated)
{
    const sly_move move = {.run = repeated->flag.bytes, .from.offset = repeated->flag.offset};
    const sley_status status = repeated->queue.gpu->backend->commands.copy(&repeated->queue, repeated->queue.gate,
                                                                           repeated->flag.memory, &move);
    return status == SLEY_OK ? repeated->play(repeated->context, &repeated->queue) : status;
}

static sley_status read_flag(loop *repeated, uint64_t *bits)
{
    const sly_backend *const backend = repeated->queue.gpu->backend;
    const sly_flag *const flag = &repeated->flag;
    *bits = 0;
    const sley_status status = backend->commands.read(&repeated->queue, bits, flag->memory, flag->offset, flag->bytes);
    return status == SLEY_OK ? backend->finish(&repeated->queue) : status;
}

static sley_status launch_loop(void *state, void *handle, sley_index most_rounds)
{
    static const uint64_t closed = 0;
    loop *const repeated = handle;
    repeated->queue.native = ((const sly_gpu_queue *)state)->native;
    sley_status status =
        repeated->queue.gpu->backend->commands.write(&repeated->queue, repeated->queue.gate, 0, &closed, sizeof closed);
    uint64_t flag = 1;
    for (sley_index batch = FIRST_BATCH; status == SLEY_OK && flag && most_rounds > 0;
         batch = sly_min(2 * batch, LARGEST_BATCH)) {
        for (sley_index k = 0; status == SLEY_OK && k < batch && most_rounds > 0; k++, most_rounds--)
            status = queue_round(repeated);
        if (status == SLEY_OK && most_rounds > 0)
            status = read_flag(repeated, &flag);
    }
    return status;
}

const sly_graphs sly_opencl_loops = {
    .release = release, .capture_loop = capture_loop, .launch_loop = launch_loop, .loops_only_launches = true};
