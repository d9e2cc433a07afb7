#include "inject.h"

#include "backend/gpu/gpu.h"
#include "base/util.h"
#include "runtime/device/current.h"

#include <errno.h>
#include <execinfo.h>
#include <sys/mman.h>
#include <unistd.h>

injection injected;
static bool is_in_deferred_work;

static bool is_new_call_site(void)
{
    enum { DEPTH = 7, MOST_SITES = 1 << 14 };
    static uint64_t sites[MOST_SITES];
    static int count;
    void *callers[DEPTH] = {0};
    backtrace(callers, DEPTH);
    const uint64_t site = sly_hash(callers, sizeof callers);
    for (int k = 0; k < count; k++)
        if (sites[k] == site)
            return false;
    return count < MOST_SITES && (sites[count++] = site);
}

/* The CPU's other threads run only loops, which take nothing. */
bool fails(fault_kind kind)
{
    const fault_plan *const plan = &injected.plan;
    bool is_due = false;
    if (!injected.is_armed || plan->when == NO_FAULT || is_in_deferred_work != injected.hits_deferred_work)
        return false;
    if (plan->when == EACH_CALL_SITE)
        is_due = is_new_call_site();
    else if (kind == plan->kind)
        is_due = ++injected.chances == plan->number || (plan->when == FROM_THEN_ON && injected.chances > plan->number);
    injected.faults[kind] += is_due;
    return is_due;
}

#define REFUSAL(status) sly_fail(status, "a fault was injected")

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(kind, result, name, parameters, arguments, failure) \
    result __real_##name parameters;                             \
    result __wrap_##name parameters;                             \
    result __wrap_##name parameters                              \
    {                                                            \
        return fails(kind) ? failure : __real_##name arguments;  \
    }
WRAP(HOST_MEMORY, void *, malloc, (size_t size), (size), (errno = ENOMEM, NULL))
WRAP(HOST_MEMORY, void *, calloc, (size_t count, size_t size), (count, size), (errno = ENOMEM, NULL))
WRAP(HOST_MEMORY, void *, realloc, (void *old, size_t size), (old, size), (errno = ENOMEM, NULL))
WRAP(HOST_MEMORY, void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), (errno = ENOMEM, NULL))
WRAP(HOST_MEMORY, char *, strdup, (const char *text), (text), (errno = ENOMEM, NULL))
WRAP(HOST_MEMORY, void *, mmap, (void *at, size_t size, int rights, int flags, int file, off_t offset),
     (at, size, rights, flags, file, offset), (errno = ENOMEM, MAP_FAILED))
WRAP(FILE_WRITE, ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, size), (errno = ENOSPC, -1))
WRAP(FILE_WRITE, int, rename, (const char *old, const char *name), (old, name), (errno = ENOSPC, -1))
WRAP(FILE_WRITE, int, fsync, (int file), (file), (errno = EIO, -1))
WRAP(COMPILE, sley_status, sly_build,
     (const sly_compiler *compiler, const sly_text *source, const char *entry, void **function),
     (compiler, source, entry, function), REFUSAL(SLEY_ERROR_COMPILE))

#define DEFERRED(name)                                 \
    sley_status __real_##name(const void *job);        \
    sley_status __wrap_##name(const void *job);        \
    sley_status __wrap_##name(const void *job)         \
    {                                                  \
        is_in_deferred_work = true;                    \
        const sley_status status = __real_##name(job); \
        is_in_deferred_work = false;                   \
        return status;                                 \
    }
DEFERRED(sly_check_job)
DEFERRED(sly_check_compute)
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

/* The current device, and the CPU. */
static struct taken {
    const sly_device *device;
    sly_backend backend;
    sly_events events;
} taken[2];
static sly_gpu real_gpu;

/* The CPU's queues have its device's state. */
static const sly_backend *real(const void *state)
{
    return taken[taken[1].device && state == taken[1].device->facts.state].device->kind;
}

static sley_status counted(sley_status status)
{
    injected.allocations += status == SLEY_OK;
    return status;
}

static sley_status allocate(void *state, sley_index bytes, void **memory)
{
    return counted(fails(DEVICE_MEMORY) ? REFUSAL(SLEY_ERROR_MEMORY) : real(state)->allocate(state, bytes, memory));
}

static sley_status pin(void *state, sley_index bytes, void **host, void **handle)
{
    return counted(fails(DEVICE_MEMORY) ? REFUSAL(SLEY_ERROR_MEMORY) : real(state)->pin(state, bytes, host, handle));
}

static void release(void *state, void *memory, sley_index bytes)
{
    injected.allocations--;
    real(state)->release(state, memory, bytes);
}

static void unpin(void *state, void *host, void *handle)
{
    injected.allocations--;
    real(state)->unpin(state, host, handle);
}

#define REFUSE_OR(kind, name, parameters, ...)                         \
    static sley_status name parameters                                 \
    {                                                                  \
        return fails(kind) ? REFUSAL(SLEY_ERROR_DEVICE) : __VA_ARGS__; \
    }
/* clang-format off */
REFUSE_OR(COPY, write_to, (void *q, void *to, sley_index at, const void *from, sley_index bytes),
          real(q)->commands.write(q, to, at, from, bytes))
REFUSE_OR(COPY, read_from, (void *q, void *to, const void *from, sley_index at, sley_index bytes),
          real(q)->commands.read(q, to, from, at, bytes))
REFUSE_OR(COPY, copy, (void *q, void *to, const void *from, const sly_move *move),
          real(q)->commands.copy(q, to, from, move))
REFUSE_OR(COPY, fill, (void *q, void *to, const sly_move *move, sly_pattern pattern),
          real(q)->commands.fill(q, to, move, pattern))
REFUSE_OR(COPY, move_blocks, (void *q, void *to, const void *from, const sly_block_move *move),
          real(q)->commands.move_blocks(q, to, from, move))
REFUSE_OR(LAUNCH, launch, (void *q, const sly_launch *work), real(q)->commands.launch(q, work))
REFUSE_OR(LAUNCH, compute, (void *q, const sly_computation *job), real(q)->commands.compute(q, job))
REFUSE_OR(LAUNCH, run_builtin, (sly_gpu_queue *q, const sly_builtin_launch *work, const void *params),
          real_gpu.run_builtin(q, work, params))
REFUSE_OR(LAUNCH, run_grid, (sly_gpu_queue *q, const sly_grid_launch *work), real_gpu.run_grid(q, work))
REFUSE_OR(EVENT, signal_event, (void *q, void **event), real(q)->events->signal(q, event))
REFUSE_OR(EVENT, open_queue, (void *state, void **q, void **stream), real(state)->open_queue(state, q, stream))
/* clang-format on */

static void take_over(struct taken *entry, sly_device *device)
{
    sly_backend *const table = &entry->backend;
    *entry = (struct taken){device, *device->kind, *device->kind->events};
    entry->events.signal = signal_event;
    table->events = &entry->events;
    table->open_queue = open_queue;
    table->allocate = allocate;
    table->release = release;
    table->pin = pin;
    table->unpin = unpin;
    table->commands = (sly_commands){write_to, read_from, copy, fill, move_blocks, launch, compute};
    device->backend = device->pool.backend = table;
    device->queue->commands = &table->commands;
}

void take_over_devices(void)
{
    sly_device *current, *cpu;
    sley_must(sly_current_device(&current));
    sley_must(sly_host_device(&cpu));
    take_over(&taken[0], current);
    if (cpu->facts.state != current->facts.state) /* the checking device has the CPU's */
        take_over(&taken[1], cpu);
    if (current->kind->numbered) {
        sly_gpu *const gpu = current->facts.state;
        real_gpu.run_builtin = gpu->run_builtin;
        real_gpu.run_grid = gpu->run_grid;
        gpu->run_builtin = run_builtin;
        gpu->run_grid = run_grid;
    }
}
