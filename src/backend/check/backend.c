/* The checking device computes on the CPU but behaves like a GPU. Its memory is separate and starts out poisoned, so a
 * missing transfer gives a wrong answer, and where NVRTC is installed it compiles each kernel as a GPU would. */
#include "backend/cpu/cpu.h"
#include "backend/gpu/compiled.h"
#include "base/util.h"

#include <stdio.h>

static struct {
    bool has_compiler;
    sly_loader loader;
} check;

static sley_status check_open(int ordinal, sly_device_facts *facts)
{
    sly_nvrtc *const nvrtc = &check.loader.nvrtc;
    sley_status status = sly_cpu_open(ordinal, facts);
    if (status != SLEY_OK)
        return status;
    facts->pool_limit = 0; /* so that every array is freshly poisoned */

    status = sly_nvrtc_open(nvrtc, INT32_MAX);
    if (status == SLEY_OK)
        status = sly_nvrtc_target(nvrtc, 0);
    check.has_compiler = status == SLEY_OK;
    if (check.has_compiler)
        (void)snprintf(facts->description, sizeof facts->description, "checking device, with NVRTC %d.%d", nvrtc->major,
                       nvrtc->minor);
    else
        (void)snprintf(facts->description, sizeof facts->description, "checking device, with no GPU compiler");
    return sly_variable("SLEY_NVRTC") ? status : SLEY_OK;
}

static sley_status check_allocate(void *state, sley_index bytes, void **memory)
{
    static const unsigned char poison = 0xff; /* NaN in every floating type, and -1 in every signed one */
    const sley_status status = sly_cpu_allocate(state, bytes, memory);
    return status == SLEY_OK ? sly_cpu_fill(state, *memory, &(sly_move){.run = bytes}, (sly_pattern){&poison, 1})
                             : status;
}

static sley_status check_launch(void *state, const sly_launch *launch)
{
    sly_grid grid;
    void *function;
    const sley_status status =
        check.has_compiler ? sly_prepare_launch(&check.loader, launch, &grid, &function) : SLEY_OK;
    return status == SLEY_OK ? sly_cpu_launch(state, launch) : status;
}

const sly_backend sly_check_backend = {
    .name = "check",
    .count = sly_cpu_count,
    .open = check_open,
    .allocate = check_allocate,
    .release = sly_cpu_release,
    .write = sly_cpu_write,
    .read = sly_cpu_read,
    .copy = sly_cpu_copy,
    .fill = sly_cpu_fill,
    .move_blocks = sly_cpu_move_blocks,
    .launch = check_launch,
    .wait = sly_cpu_wait,
};
