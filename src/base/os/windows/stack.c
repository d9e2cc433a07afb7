/* A spare stack is a fibre's, which keeps the bounds right that the system checks when it unwinds. */
#include "base/os/stack.h"

#include "base/os/float_mode.h"
#include "base/os/lock.h"
#include "base/os/thread.h"
#include "base/os/windows/win32.h"

/* The guard pages, and what the system needs to report an overflow. */
enum { GUARD_BYTES = 64 << 10 };

typedef struct spare_stack {
    void *fibre, *caller;
    sly_float_mode mode; /* each fibre has its own */
    sley_status (*function)(void *argument);
    void *argument;
    sley_status status;
} spare_stack;

/* Holds each thread's idle spare stack. */
static sly_thread_key idle_key;
static bool has_idle_key;

bool sly_has_stack(size_t bytes)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    return here < high && here > low + GUARD_BYTES + bytes;
}

static void delete_spare(void *spare)
{
    DeleteFiber(((spare_stack *)spare)->fibre);
    free(spare);
}

static void make_idle_key(void)
{
    has_idle_key = sly_make_thread_key(&idle_key, delete_spare);
}

static void WINAPI serve(void *argument)
{
    spare_stack *const spare = argument;
    for (;;) {
        sly_leave_float_mode(spare->mode);
        spare->status = spare->function(spare->argument);
        SwitchToFiber(spare->caller);
    }
}

static spare_stack *take_spare(void)
{
    static sly_once once;
    sly_call_once(&once, make_idle_key);
    spare_stack *spare = has_idle_key ? sly_get_thread_key(idle_key) : NULL;
    if (spare) {
        (void)sly_set_thread_key(idle_key, NULL);
        return spare;
    }
    spare = malloc(sizeof *spare);
    if (spare &&
        (spare->fibre = CreateFiberEx(0, GUARD_BYTES + SLY_STACK_BYTES, FIBER_FLAG_FLOAT_SWITCH, serve, spare)))
        return spare;
    free(spare);
    return NULL;
}

static void keep_spare(spare_stack *spare)
{
    if (!has_idle_key || sly_get_thread_key(idle_key) || !sly_set_thread_key(idle_key, spare))
        delete_spare(spare);
}

/* As GetCurrentFiber, whose definition draws a false warning from gcc 12. */
static void *current_fibre(void)
{
    void *fibre;
    __asm__ volatile("movq %%gs:%c1, %0" : "=r"(fibre) : "i"(offsetof(NT_TIB, FiberData)));
    return fibre;
}

static bool run_on(spare_stack *spare)
{
    const bool was_fibre = IsThreadAFiber();
    spare->caller = was_fibre ? current_fibre() : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
    if (!spare->caller)
        return false;
    spare->mode = sly_enter_float_mode();
    SwitchToFiber(spare->fibre);
    sly_leave_float_mode(spare->mode);
    if (!was_fibre)
        ConvertFiberToThread();
    return true;
}

sley_status sly_call_with_stack(size_t bytes, sley_status (*function)(void *argument), void *argument)
{
    if (sly_has_stack(bytes))
        return function(argument);
    spare_stack *const spare = take_spare();
    bool has_run = false;
    sley_status status = SLEY_OK;
    if (spare) {
        spare->function = function;
        spare->argument = argument;
        has_run = run_on(spare);
        status = spare->status;
        keep_spare(spare);
    }
    return has_run ? status : sly_fail(SLEY_ERROR_MEMORY, SLY_NO_STACK, bytes >> 10);
}
