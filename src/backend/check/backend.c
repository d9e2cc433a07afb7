/* The checking device computes on the CPU, but behaves like the least forgiving GPU: see memory.h, queue.h and
 * checked_launch.h. It also gives each kernel to every device compiler that is installed. */
#include "backend/check/compilers.h"
#include "backend/check/interpreter/interpreter.h"
#include "backend/check/memory.h"
#include "backend/check/queue.h"
#include "backend/cpu/cpu.h"
#include "backend/gpu/gpu.h"
#include "base/os/process.h"
#include "runtime/diagnostics/leaks.h"
#include "runtime/launch/kernel.h"

#include <stdio.h>
#include <string.h>

static sly_compilers compilers;
static sly_gpu_queue prebuilder = {.gpu = compilers.list};
static atomic_int opener, last_user; /* a forked child answers only for work of its own */

static sley_status check_open(int ordinal, sly_device_facts *facts)
{
    sley_status status = sly_cpu_open(ordinal, facts);
    if (status == SLEY_OK)
        status = sly_configure_interpreter();
    if (status == SLEY_OK)
        status = sly_find_compilers(&compilers);
    if (status != SLEY_OK)
        return status;

    facts->is_behind_bus = true;
    facts->pool_limit = 0; /* so that every array is freshly poisoned */
    (void)snprintf(facts->software, sizeof facts->software, "no GPU compiler");
    for (size_t k = 0, used = 0; k < (size_t)compilers.count; k++, used = strlen(facts->software))
        (void)snprintf(facts->software + used, sizeof facts->software - used, "%s%s", k ? " and " : "",
                       compilers.list[k].compiler->name);
    (void)snprintf(facts->description, sizeof facts->description, "checking device, with %.200s", facts->software);
    opener = sly_process_id();
    return SLEY_OK;
}

/* It runs after the program's own exit handlers and destructors, which may still destroy arrays. */
SLY_AT_END(102, check_at_exit)
{
    if (!sly_queues_are_idle())
        return;
    while (last_user == sly_process_id() && sly_take_any_finding() != SLEY_OK)
        sly_fail_at_exit();
    if (opener == sly_process_id() && !sly_is_giving_up)
        sly_report_leaks();
}

static void check_release(void *state, void *memory, sley_index bytes)
{
    (void)state, (void)bytes;
    sly_drain_queues();
    sly_check_free(memory);
}

static void check_unpin(void *state, void *host, void *handle)
{
    (void)state, (void)handle;
    sly_drain_queues();
    free(host);
}

static void declare(void *state, void *memory, const sly_range_set *bytes, bool are_defined)
{
    (void)state;
    sly_drain_queues();
    for (sley_index k = 0; k < bytes->count; k++)
        sly_check_declare(memory, bytes->ranges[k], are_defined);
}

static bool has_values(void *state, const void *memory, sly_range bytes)
{
    (void)state;
    return memchr(sly_shadow_of(memory) + bytes.begin, SLY_DEFINED, (size_t)(bytes.end - bytes.begin));
}

static sley_status check_copy(void *queue, void *to, const void *from, const sly_move *move)
{
    const sley_status status =
        compilers.prebuilds && !sly_is_plain_run(move) ? sly_gpu_copy(&prebuilder, to, from, move) : SLEY_OK;
    return status == SLEY_OK ? sly_defer_copy(queue, to, from, move) : status;
}

static sley_status check_fill(void *queue, void *to, const sly_move *move, sly_pattern pattern)
{
    const sley_status status = compilers.prebuilds ? sly_gpu_fill(&prebuilder, to, move, pattern) : SLEY_OK;
    return status == SLEY_OK ? sly_defer_fill(queue, to, move, pattern) : status;
}

static sley_status check_move_blocks(void *queue, void *to, const void *from, const sly_block_move *move)
{
    const sley_status status = compilers.prebuilds ? sly_gpu_move_blocks(&prebuilder, to, from, move) : SLEY_OK;
    return status == SLEY_OK ? sly_defer_move_blocks(queue, to, from, move) : status;
}

/* OpenCL's compilers are slow, and one variant shows what they think of the program's code. */
static sley_status precompile_launch(void *state, const sly_launch *launch)
{
    (void)state;
    const sley_status exactness = sly_cpu_check_exactness(launch->kernel);
    if (exactness != SLEY_OK)
        return exactness;
    for (sly_gpu *gpu = compilers.list; gpu < compilers.list + compilers.count; gpu++) {
        const bool is_needless = gpu->compiler->dialect.language == SLY_OPENCL && sly_gpu_has_built(gpu, launch);
        const sley_status status = is_needless ? SLEY_OK : sly_verdict_on_code(sly_gpu_precompile_launch(gpu, launch));
        if (status != SLEY_OK)
            return status;
    }
    return SLEY_OK;
}

/* A shared library may be closed before anything waits, so its code runs now. */
static sley_status run_if_in_library(void *queue, const sly_kernel *code, sley_status deferred)
{
    last_user = sly_process_id();
    return deferred == SLEY_OK && code && code->slot ? sly_drain_queue(queue) : deferred;
}

static sley_status check_compute(void *queue, const sly_computation *job)
{
    sly_kernel *code;
    const sley_status status = sly_own_code_state(job, &code);
    return status == SLEY_OK ? run_if_in_library(queue, code, sly_defer_compute(queue, job)) : status;
}

static sley_status check_launch(void *queue, const sly_launch *launch)
{
    const sley_status status = precompile_launch(NULL, launch);
    return status == SLEY_OK ? run_if_in_library(queue, launch->state, sly_defer_launch(queue, launch)) : status;
}

/* Sley's own kernels need no checking, but a program's operator, predicate or comparison does. */
static int plan_targets(void *state, bool has_own_code, sly_gpu **targets)
{
    (void)state;
    *targets = compilers.list;
    if (has_own_code)
        return compilers.count;
    return compilers.prebuilds ? 1 : 0;
}

const sly_backend sly_check_backend = {
    .name = "check",
    .checks_program = true,
    .count = sly_cpu_count,
    .open = check_open,
    .open_queue = sly_open_check_queue,
    .allocate = sly_check_allocate,
    .release = check_release,
    .pin = sly_cpu_pin,
    .unpin = check_unpin,
    .commands = {sly_defer_write, sly_defer_read, check_copy, check_fill, check_move_blocks, check_launch,
                 check_compute},
    .precompile = {.launch = precompile_launch},
    .plan_targets = plan_targets,
    .finish = sly_drain_queue,
    .take_finding = sly_take_check_finding,
    .events = &sly_check_events,
    .declare = declare,
    .has_values = has_values,
};
