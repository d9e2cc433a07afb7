#include "base/vendor_call.h"

#include "base/os/module.h"
#include "base/os/stack.h"
#include "base/util.h"

#include <pthread.h>
#include <signal.h>

enum { COMPILER_STACK = 1 << 20, STANDARD_SIGNALS = 32 };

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

sley_status sly_call_vendor(sley_status (*function)(void *argument), void *argument)
{
    stack_t signal_stack;
    const bool knows_signal_stack = sigaltstack(NULL, &signal_stack) == 0;
    save_handlers();
    const sley_status status = sly_call_with_stack(COMPILER_STACK, function, argument);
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
