#include "base/os/thread.h"

#include "base/util.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

_Static_assert(sizeof(sly_cpu_set) == sizeof(cpu_set_t), "both are a bit for each CPU");

bool sly_start_thread(sly_thread *thread, size_t stack_bytes, void *(*function)(void *), void *argument)
{
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_bytes);

    sigset_t blocked, before;
    sigfillset(&blocked);
    for (int k = 0; k < SLY_LENGTH(own_signals); k++)
        sigdelset(&blocked, own_signals[k]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool started = pthread_create(thread, &attributes, function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void sly_join_thread(sly_thread thread)
{
    pthread_join(thread, NULL);
}

int sly_thread_id(void)
{
    return gettid();
}

int sly_processor_count(void)
{
    const long count = sysconf(_SC_NPROCESSORS_CONF);
    return count > 1 ? (int)count : 1;
}

bool sly_find_allowed_cpus(sly_cpu_set *cpus)
{
    return sched_getaffinity(getpid(), sizeof *cpus, (cpu_set_t *)cpus) == 0;
}

void sly_bind_thread(sly_thread thread, const sly_cpu_set *cpus)
{
    (void)pthread_setaffinity_np(thread, sizeof *cpus, (const cpu_set_t *)cpus);
}

void sly_yield(void)
{
    sched_yield();
}

void sly_sleep_while(atomic_uint *word, unsigned value, unsigned bits)
{
    (void)syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, bits);
}

void sly_wake(atomic_uint *word, unsigned bits)
{
    (void)syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, bits);
}
