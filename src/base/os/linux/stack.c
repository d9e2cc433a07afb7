#include "base/os/stack.h"

#include "base/error.h"
#include "base/os/module.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_BYTES = 64 << 10 };

typedef struct bounds {
    uintptr_t low, high;
} bounds;

/* It lies at the top of its own mapping, above the stack. */
typedef struct spare_stack {
    ucontext_t caller, callee;
    sley_status (*function)(void *argument);
    void *argument;
    sley_status status;
} spare_stack;

static const size_t mapped_bytes = GUARD_BYTES + SLY_STACK_BYTES + sizeof(spare_stack);

static _Thread_local bounds current; /* zeros until they are asked for */
static _Thread_local spare_stack *running;

/* Holds each thread's idle spare stack. */
static pthread_key_t idle_key;
static bool has_idle_key;

__attribute__((cold, noinline)) static bounds find_bounds(void)
{
    pthread_attr_t attributes;
    void *low;
    size_t size;
    current = (bounds){1, 1};
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return current;
    if (pthread_attr_getstack(&attributes, &low, &size) == 0)
        current = (bounds){(uintptr_t)low, (uintptr_t)low + size};
    pthread_attr_destroy(&attributes);
    return current;
}

bool sly_has_stack(size_t bytes)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const bounds known = current.high != 0 ? current : find_bounds();
    return here < known.high && here > known.low + bytes;
}

static char *bottom_of(spare_stack *spare)
{
    return (char *)spare - SLY_STACK_BYTES;
}

static void unmap_spare(void *spare)
{
    munmap(bottom_of(spare) - GUARD_BYTES, mapped_bytes);
}

static void make_idle_key(void)
{
    sly_stay_loaded();
    has_idle_key = pthread_key_create(&idle_key, unmap_spare) == 0;
}

static spare_stack *take_spare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_idle_key);
    spare_stack *const idle = has_idle_key ? pthread_getspecific(idle_key) : NULL;
    if (idle) {
        pthread_setspecific(idle_key, NULL);
        return idle;
    }
    char *const start =
        mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    (void)mprotect(start, GUARD_BYTES, PROT_NONE);
    return (spare_stack *)(void *)(start + GUARD_BYTES + SLY_STACK_BYTES);
}

static void keep_spare(spare_stack *spare)
{
    if (!has_idle_key || pthread_getspecific(idle_key) || pthread_setspecific(idle_key, spare) != 0)
        unmap_spare(spare);
}

static void run_on_spare(void)
{
    spare_stack *const spare = running;
    spare->status = spare->function(spare->argument);
}

__attribute__((noinline)) static void switch_to(spare_stack *spare)
{
    getcontext(&spare->callee);
    running->callee.uc_stack = (stack_t){.ss_sp = bottom_of(running), .ss_size = SLY_STACK_BYTES};
    running->callee.uc_link = &running->caller;
    makecontext(&running->callee, run_on_spare, 0);
    swapcontext(&running->caller, &running->callee);
}

__attribute__((noinline)) static sley_status call_on_spare(size_t bytes, sley_status (*function)(void *argument),
                                                           void *argument)
{
    spare_stack *const spare = take_spare();
    if (!spare)
        return sly_fail(SLEY_ERROR_MEMORY, SLY_NO_STACK, bytes >> 10);
    const bounds outer = current;
    spare->function = function;
    spare->argument = argument;
    running = spare;
    current = (bounds){(uintptr_t)bottom_of(spare), (uintptr_t)spare};
    switch_to(spare);
    current = outer;
    const sley_status status = spare->status;
    keep_spare(spare);
    return status;
}

sley_status sly_call_with_stack(size_t bytes, sley_status (*function)(void *argument), void *argument)
{
    return sly_has_stack(bytes) ? function(argument) : call_on_spare(bytes, function, argument);
}
