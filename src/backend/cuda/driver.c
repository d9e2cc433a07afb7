#include "backend/cuda/driver.h"

#include "backend/gpu/faults.h"
#include "base/library.h"
#include "base/os/lock.h"
#include "base/os/vendor_files.h"
#include "base/util.h"
#include "base/vendor_call.h"

#include <stdio.h>

sly_cuda_api sly_cu;

static int gpu_count;
static char why_none[512];

sley_status sly_cuda_failure(sly_cu_result result, const char *doing)
{
    const char *name = NULL, *text = NULL;
    if (result == SLY_CUDA_ERROR_DEINITIALIZED)
        return sly_fail(SLEY_ERROR_LOST, "the process is exiting, and CUDA's driver has shut down: an exit handler can "
                                         "use the GPU only if it was registered after the first use");
    sly_cu.cuGetErrorName(result, &name);
    sly_cu.cuGetErrorString(result, &text);
    const sly_phrase error =
        sly_phrase_of("%s (%s, %u)", text ? text : "unknown error", name ? name : "no name", result);
    if (sly_cuda_note_loss(result, error.text) != SLEY_OK)
        return SLEY_ERROR_LOST;
    return sly_fail(result == SLY_CUDA_ERROR_OUT_OF_MEMORY ? SLEY_ERROR_MEMORY : SLEY_ERROR_DEVICE,
                    "CUDA failed %s: %s", doing, error.text);
}

static sley_status start_driver(void *unused)
{
    (void)unused;
#define SYMBOL(name, parameters) {#name, offsetof(sly_cuda_api, name)},
    static const sly_symbol symbols[] = {SLY_CUDA_FUNCTIONS(SYMBOL)};
    void *handle;
    sley_status status = sly_open_library(&handle, SLY_CUDA_DRIVER, symbols, SLY_LENGTH(symbols), &sly_cu);
    if (status != SLEY_OK)
        sly_set_cause("NVIDIA's driver can't be loaded (%s)", sly_cause());
    if (status == SLEY_OK)
        status = sly_cuda_check(sly_cu.cuInit(0), "to start");
    if (status == SLEY_OK)
        status = sly_cuda_check(sly_cu.cuDeviceGetCount(&gpu_count), "to count the GPUs");
    return status;
}

static void load_driver(void)
{
    const sley_status status = sly_load_vendor(start_driver, NULL);
    (void)snprintf(why_none, sizeof why_none, "%s", status == SLEY_OK ? "NVIDIA's driver finds no GPU" : sly_cause());
}

int sly_cuda_count(void)
{
    static sly_once once;
    sly_call_once(&once, load_driver);
    if (gpu_count == 0)
        sly_set_cause("%s", why_none);
    return gpu_count;
}

/* The module stays loaded, as kernels' states do. */
static sley_status load_bound(const sly_text *binary, const char *entry, void **function)
{
    sly_cu_module module;
    sly_cu_function found = NULL;
    sley_status status = sly_cuda_check(sly_cu.cuModuleLoadData(&module, binary->data), "to load the kernel");
    if (status != SLEY_OK)
        return status;
    status = sly_cuda_check(sly_cu.cuModuleGetFunction(&found, module, entry), "to find the kernel");
    if (status == SLEY_OK)
        status = sly_cuda_name_function(found, entry);
    if (status != SLEY_OK)
        sly_cu.cuModuleUnload(module);
    *function = found;
    return status;
}

static sley_status load(const sly_compiler *compiler, const sly_text *binary, const char *entry, void **function)
{
    const sly_cuda *const gpu = (const void *)((const char *)compiler - offsetof(sly_cuda, nvrtc.compiler));
    sly_cu_context callers = sly_cuda_enter(gpu);
    return sly_cuda_leave(callers, load_bound(binary, entry, function));
}

static sley_index spilled_bytes(const sly_gpu *gpu, void *function)
{
    int bytes = 0;
    sly_cu_context callers = sly_cuda_enter((const sly_cuda *)gpu);
    (void)sly_cu.cuFuncGetAttribute(&bytes, SLY_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
    (void)sly_cuda_leave(callers, SLEY_OK);
    return bytes;
}

static sley_status describe(sly_cuda *gpu, int handle, sly_device_facts *facts)
{
    size_t memory = 0, granule = 0;
    int can_map = 0, can_cooperate = 0, multiprocessors = 0;
    gpu->placement = (sly_cu_placement){.type = SLY_CU_MEM_ALLOCATION_TYPE_PINNED,
                                        .location = {SLY_CU_MEM_LOCATION_TYPE_DEVICE, handle}};
    sly_cu_result result = sly_cu.cuDeviceGetName(facts->description, sizeof facts->description, handle);
    if (result == 0)
        result = sly_cu.cuDeviceTotalMem_v2(&memory, handle);
    if (result == 0)
        result =
            sly_cu.cuDeviceGetAttribute(&can_map, SLY_CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, handle);
    if (result == 0 && can_map)
        result = sly_cu.cuMemGetAllocationGranularity(&granule, (const void *)&gpu->placement,
                                                      SLY_CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    if (result == 0)
        result = sly_cu.cuDeviceGetAttribute(&can_cooperate, SLY_CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, handle);
    if (result == 0 && can_cooperate)
        result = sly_cu.cuDeviceGetAttribute(&multiprocessors, SLY_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, handle);
    if (result == 0)
        result = sly_cu.cuDeviceGetAttribute(&gpu->common.double_cost,
                                             SLY_CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, handle);
    gpu->common.limits.team_blocks = multiprocessors;
    gpu->memory_size = (sley_index)memory;
    gpu->granule = (sley_index)granule;
    facts->memory_size = gpu->memory_size;
    facts->is_behind_bus = true;
    facts->pool_limit = gpu->memory_size / 4;
    return sly_cuda_check(result, "to describe the GPU");
}

static sley_status find_compiler(sly_cuda *gpu, int handle, sly_device_facts *facts)
{
    sly_nvrtc *const nvrtc = &gpu->nvrtc;
    int driver = 0, major = 0, minor = 0;
    sly_cu_result result = sly_cu.cuDriverGetVersion(&driver);
    if (result == 0)
        result = sly_cu.cuDeviceGetAttribute(&major, SLY_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle);
    if (result == 0)
        result = sly_cu.cuDeviceGetAttribute(&minor, SLY_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle);
    sley_status status = sly_cuda_check(result, "to describe the GPU");
    if (status == SLEY_OK)
        status = sly_wants_bounds_checks(&nvrtc->compiler.dialect.checks_bounds);
    if (status != SLEY_OK)
        return status;
    gpu->toolkits_too_new = 13 - sly_newest_toolkit(driver / 1000, 10 * major + minor);
    status = sly_nvrtc_open(nvrtc, driver / 1000, 10 * major + minor);
    if (status == SLEY_OK)
        status = sly_nvrtc_target(nvrtc, 10 * major + minor);
    if (status == SLEY_ERROR_NO_DEVICE && sly_variable("SLEY_PREBUILT_DIR")) {
        sly_nvrtc_go_without(nvrtc, 10 * major + minor);
        status = SLEY_OK;
    }
    (void)snprintf(facts->software, sizeof facts->software, "sm_%d%d, driver for CUDA %d.%d, %s", major, minor,
                   driver / 1000, driver % 1000 / 10, nvrtc->compiler.name);
    return status;
}

sley_status sly_cuda_open(int ordinal, sly_device_facts *facts)
{
    int handle = 0;
    sly_cuda *const gpu = malloc(sizeof *gpu);
    if (!gpu)
        return sly_out_of_memory();
    *gpu = (sly_cuda){.common = {.backend = &sly_cuda_backend,
                                 &gpu->nvrtc.compiler,
                                 SLY_CUDA_LIMITS,
                                 sly_cuda_run_builtin,
                                 sly_cuda_run_grid,
                                 .spilled_bytes = spilled_bytes},
                      .nvrtc.compiler.load = load};

    sley_status status = sly_cuda_check(sly_cu.cuDeviceGet(&handle, ordinal), "to find the GPU");
    if (status == SLEY_OK)
        status = describe(gpu, handle, facts);
    if (status == SLEY_OK)
        status = find_compiler(gpu, handle, facts);
    if (status == SLEY_OK)
        status = sly_cuda_check(sly_cu.cuDevicePrimaryCtxRetain(&gpu->context, handle), "to make a context");
    if (status == SLEY_OK)
        sly_cuda_watch(facts->state = gpu);
    else
        free(gpu);
    return status;
}

sley_status sly_cuda_open_queue(void *state, void **queue, void **stream)
{
    sly_gpu_queue *const made = malloc(sizeof *made);
    if (!made)
        return sly_out_of_memory();
    sly_cu_context callers = sly_cuda_enter(state);
    sly_cu_stream native = NULL;
    const sley_status status =
        sly_cuda_check(sly_cu.cuStreamCreate(&native, SLY_CU_STREAM_NON_BLOCKING), "to make a stream");
    if (status == SLEY_OK)
        sly_add_gpu_queue(state, *queue = made, *stream = native);
    else
        free(made);
    return sly_cuda_leave(callers, status);
}

sly_cu_result sly_cuda_finish_all(const sly_cuda *gpu)
{
    sly_cu_result result = 0;
    for (const sly_gpu_queue *queue = gpu->common.queues; result == 0 && queue; queue = queue->next)
        result = sly_cu.cuStreamSynchronize(queue->native);
    return result;
}
