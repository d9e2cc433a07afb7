/* Lets a kernel's thread blocks start while the kernel before it still runs. They wait for it in their entry function
 * (compile/device/entry.h), and so the time of their launch is hidden. */
#include "backend/cuda/driver.h"
#include "backend/cuda/overlap_api.h"
#include "base/library.h"
#include "base/os/vendor_files.h"
#include "base/util.h"

enum { OLDEST_DRIVER = 12030, OLDEST_ARCHITECTURE = 90 };

static sly_cuda_overlap_api api;
static bool has_api;

static void load_api(void)
{
#define SYMBOL(name, parameters) {#name, offsetof(sly_cuda_overlap_api, name)},
    static const sly_symbol symbols[] = {SLY_CUDA_OVERLAP_FUNCTIONS(SYMBOL)};
    void *handle;
    int version = 0;
    has_api = sly_cu.cuDriverGetVersion(&version) == 0 && version >= OLDEST_DRIVER &&
              sly_open_library(&handle, SLY_CUDA_DRIVER, symbols, SLY_LENGTH(symbols), &api) == SLEY_OK;
}

bool sly_cuda_can_overlap(const sly_cuda *gpu)
{
    static sly_once once;
    sly_call_once(&once, load_api);
    return has_api && gpu->nvrtc.architecture >= OLDEST_ARCHITECTURE;
}

sly_cu_result sly_cuda_launch_overlapping(const sly_gpu_queue *queue, const sly_grid_launch *work, void **parameters)
{
    sly_cu_launch_attribute early = {SLY_CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, .value = 1};
    const sly_cu_launch_config config = {.blocks = {work->blocks[0], work->blocks[1], work->blocks[2]},
                                         .threads = {work->grid.threads_x, work->grid.threads_y, 1},
                                         .stream = queue->native,
                                         .attributes = &early,
                                         .attribute_count = 1};
    const sly_cu_result result = api.cuLaunchKernelEx((const void *)&config, work->function, parameters, NULL);
    if (result == 0)
        sly_cuda_note_launch(queue, work->function);
    return result;
}
