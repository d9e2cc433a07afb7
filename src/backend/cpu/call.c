/* Kernels and algorithms run on the calling thread too, whose stack and floating-point mode are the program's. */
#include "backend/cpu/cpu.h"
#include "base/os/float_mode.h"
#include "base/os/stack.h"

#include <errno.h>

sley_status sly_cpu_call(size_t stack_bytes, sley_status (*function)(void *argument), void *argument)
{
    const int program_errno = errno;
    const sly_float_mode mode = sly_enter_float_mode();
    const sley_status status = sly_call_with_stack(stack_bytes, function, argument);
    sly_leave_float_mode(mode);
    errno = program_errno;
    return status;
}

typedef struct launch_call {
    const sly_cpu *cpu;
    const sly_launch *launch;
} launch_call;

static sley_status run_launch(void *argument)
{
    const launch_call *const call = argument;
    return sly_cpu_run_launch(call->cpu, call->launch);
}

sley_status sly_cpu_launch(void *state, const sly_launch *launch)
{
    const bool is_tiled = launch->kernel->tile[0] > 0;
    return sly_cpu_call(is_tiled ? SLY_TILE_STACK_BYTES : SLY_KERNEL_STACK_BYTES, run_launch,
                        &(launch_call){state, launch});
}

static sley_status run_computation(void *argument)
{
    const sly_computation *const job = *(const sly_computation **)argument;
    return job->algorithm->on_cpu(job);
}

sley_status sly_cpu_compute(void *state, const sly_computation *job)
{
    (void)state;
    return sly_cpu_call(SLY_KERNEL_STACK_BYTES, run_computation, (void *)&job);
}
