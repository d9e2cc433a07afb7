/* The checking device computes on the CPU, but behaves like the least forgiving GPU: see memory.h, queue.h and trial.h.
 * It also gives each kernel to every device compiler that is installed. */
#include "backend/check/compilers.h"
#include "backend/check/memory.h"
#include "backend/check/queue.h"
#include "backend/cpu/cpu.h"
#include "runtime/kernel.h"
#include "runtime/leaks.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static sly_compilers compilers;
static _Atomic pid_t opener;

static sley_status check_open(int ordinal, sly_device_facts *facts)
{
    sley_status status = sly_cpu_open(ordinal, facts);
    if (status == SLEY_OK)
        status = sly_find_compilers(&compilers);
    if (status != SLEY_OK)
        return status;

    facts->pool_limit = 0; /* so that every array is freshly poisoned */
    (void)snprintf(facts->software, sizeof facts->software, "no GPU compiler");
    for (size_t k = 0, used = 0; k < (size_t)compilers.count; k++, used = strlen(facts->software))
        (void)snprintf(facts->software + used, sizeof facts->software - used, "%s%s", k ? " and " : "",
                       compilers.list[k].compiler->name);
    (void)snprintf(facts->description, sizeof facts->description, "checking device, with %.200s", facts->software);
    opener = getpid();
    return SLEY_OK;
}

/* It runs after the program's own exit handlers and destructors, which may still destroy arrays. */
__attribute__((destructor(101))) static void check_at_exit(void)
{
    if (opener != getpid() || sly_is_giving_up || !sly_queue_is_idle())
        return;
    if (sly_take_finding() != SLEY_OK)
        (void)fprintf(stderr, "sley: error: at exit: %s\n", sly_cause());
    sly_report_leaks();
}

static void check_release(void *state, void *memory, sley_index bytes)
{
    (void)state, (void)bytes;
    sly_drain_queue();
    sly_check_free(memory);
}

static sley_status check_write(void *state, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    sly_drain_queue();
    sly_check_declare(memory, (sly_range){offset, offset + bytes}, true);
    return sly_cpu_write(state, memory, offset, host, bytes);
}

static sley_status check_read(void *state, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sley_status status = sly_take_finding();
    return status == SLEY_OK ? sly_cpu_read(state, host, memory, offset, bytes) : status;
}

static bool has_values(void *state, const void *memory, sly_range bytes)
{
    (void)state;
    sly_drain_queue();
    return memchr(sly_shadow_of(memory) + bytes.begin, SLY_DEFINED, (size_t)(bytes.end - bytes.begin));
}

static sley_status check_copy(void *state, void *to, const void *from, const sly_move *move)
{
    const sley_status status = compilers.prebuilds ? sly_gpu_copy(compilers.list, to, from, move) : SLEY_OK;
    return status == SLEY_OK ? sly_defer_copy(state, to, from, move) : status;
}

static sley_status check_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    const sley_status status = compilers.prebuilds ? sly_gpu_fill(compilers.list, to, move, pattern) : SLEY_OK;
    return status == SLEY_OK ? sly_defer_fill(state, to, move, pattern) : status;
}

static sley_status check_move_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    const sley_status status = compilers.prebuilds ? sly_gpu_move_blocks(compilers.list, to, from, move) : SLEY_OK;
    return status == SLEY_OK ? sly_defer_move_blocks(state, to, from, move) : status;
}

/* OpenCL's compilers are slow, and one variant shows what they think of the program's code. That this machine's device
 * lacks a feature is no mistake in the kernel. */
static sley_status check_launch(void *state, const sly_launch *launch)
{
    (void)state;
    if (compilers.count == 0 && launch->kernel->tile[0] > 0 &&
        !launch->state->is_accepted) { /* for the rules of phases */
        sly_translation translation;
        const sley_status status =
            sly_translate(&translation, launch->kernel, &(sly_dialect){.language = SLY_CUDA}, true);
        if (status != SLEY_OK)
            return status;
        sly_free_translation(&translation);
        launch->state->is_accepted = true;
    }
    for (sly_gpu *gpu = compilers.list; gpu < compilers.list + compilers.count; gpu++) {
        const bool is_needless = gpu->compiler->dialect.language == SLY_OPENCL && sly_gpu_has_built(gpu, launch);
        const sley_status status = is_needless ? SLEY_OK : sly_gpu_launch(gpu, launch);
        if (status != SLEY_OK && status != SLEY_ERROR_UNSUPPORTED)
            return status;
    }
    return sly_defer_launch(launch);
}

static sley_status check_wait(void *state)
{
    (void)state;
    return sly_take_finding();
}

const sly_backend sly_check_backend = {
    .name = "check",
    .checks_program = true,
    .count = sly_cpu_count,
    .open = check_open,
    .allocate = sly_check_allocate,
    .release = check_release,
    .write = check_write,
    .read = check_read,
    .copy = check_copy,
    .fill = check_fill,
    .move_blocks = check_move_blocks,
    .launch = check_launch,
    .wait = check_wait,
    .declare = sly_defer_declare,
    .has_values = has_values,
};
