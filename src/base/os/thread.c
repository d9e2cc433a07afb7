#include "base/os/thread.h"

#include "base/util.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

bool sly_start_thread(pthread_t *thread, size_t stack_bytes, void *(*function)(void *), void *argument)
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

int sly_processor_count(void)
{
    const long count = sysconf(_SC_NPROCESSORS_CONF);
    return count > 1 ? (int)count : 1;
}

void sly_bind_thread(pthread_t thread, const cpu_set_t *cpus)
{
    (void)pthread_setaffinity_np(thread, sizeof *cpus, cpus);
}

void sly_sleep_while(atomic_uint *word, unsigned value, unsigned bits)
{
    (void)syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, bits);
}

void sly_wake(atomic_uint *word, unsigned bits)
{
    (void)syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, bits);
}

void sly_stay_loaded(void)
{
    static const char in_this_module = 0;
    Dl_info symbol;
    struct link_map *module;
    if (dladdr1(&in_this_module, &symbol, (void **)&module, RTLD_DL_LINKMAP) && module->l_name[0])
        (void)dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
