#include "base/vendor_call.h"

#include "base/library.h"
#include "base/util.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { LEAST_STACK = 1 << 20, OWN_STACK = 16 << 20, GUARD = 64 << 10, STANDARD_SIGNALS = 32 };

/* The program's handlers, as they were before the first of the calls in progress. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction handlers[STANDARD_SIGNALS];
static int calls_in_progress;

static void forget_calls(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    calls_in_progress = 0;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_calls);
}

static void save_handlers(void)
{
    pthread_mutex_lock(&lock);
    for (int number = 1; calls_in_progress == 0 && number < STANDARD_SIGNALS; number++)
        (void)sigaction(number, NULL, &handlers[number]);
    calls_in_progress++;
    pthread_mutex_unlock(&lock);
}

/* Any other is one that another thread of the program has installed meanwhile. */
static bool is_vendors(const struct sigaction *action)
{
    const void *address;
    memcpy(&address, &action->sa_handler, sizeof address);
    return sly_is_in_library(address);
}

static void restore_handlers(void)
{
    pthread_mutex_lock(&lock);
    for (int number = 1; calls_in_progress > 0 && number < STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != handlers[number].sa_handler && is_vendors(&now))
            (void)sigaction(number, &handlers[number], NULL);
    }
    calls_in_progress -= calls_in_progress > 0;
    pthread_mutex_unlock(&lock);
}

typedef struct vendor_call {
    sley_status (*function)(void *argument);
    void *argument;
    sley_status status;
    ucontext_t caller, callee;
} vendor_call;

static _Thread_local vendor_call *on_own_stack;

/* A fibre runs outside its thread's stack, so its room is unknown. */
static bool has_room_for_a_compiler(void)
{
    static _Thread_local struct {
        void *lowest;
        size_t size;
    } stack;
    pthread_attr_t attributes;
    if (!stack.lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }
    const uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.lowest;
    return on_own_stack || (room >= LEAST_STACK && room <= stack.size);
}

static void run_callee(void)
{
    on_own_stack->status = on_own_stack->function(on_own_stack->argument);
}

/* It stays on this thread, which has the error's cause and CUDA's context. */
static sley_status call_on_own_stack(sley_status (*function)(void *argument), void *argument)
{
    char *const stack = mmap(NULL, OWN_STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return sly_out_of_memory();
    (void)mprotect(stack, GUARD, PROT_NONE);
    vendor_call call = {function, argument, .status = SLEY_OK};
    (void)getcontext(&call.callee);
    call.callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = OWN_STACK};
    call.callee.uc_link = &call.caller;
    makecontext(&call.callee, run_callee, 0);
    on_own_stack = &call;
    (void)swapcontext(&call.caller, &call.callee);
    on_own_stack = NULL;
    (void)munmap(stack, OWN_STACK);
    return call.status;
}

sley_status sly_call_vendor(sley_status (*function)(void *argument), void *argument)
{
    stack_t signal_stack;
    const bool knows_signal_stack = sigaltstack(NULL, &signal_stack) == 0;
    save_handlers();
    const sley_status status = has_room_for_a_compiler() ? function(argument) : call_on_own_stack(function, argument);
    restore_handlers();
    if (knows_signal_stack)
        (void)sigaltstack(&signal_stack, NULL);
    return status;
}

sley_status sly_load_vendor(sley_status (*function)(void *argument), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (int k = 0; k < SLY_LENGTH(faults); k++)
        sigdelset(&blocked, faults[k]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const sley_status status = sly_call_vendor(function, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}
