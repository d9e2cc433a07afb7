#include "base/os/thread.h"

#include "base/os/windows/win32.h"

#include <process.h>

/* A key's destructor may hold the loader's lock, which a thread needs to start and to end. So joining waits only for
 * the function, and cancels one that has not begun. */
enum { NEW, RUNNING, FINISHED, CANCELLED };

typedef struct started_thread {
    atomic_uint state;
    void *(*function)(void *);
    void *argument;
    HANDLE handle;
} started_thread;

static unsigned __stdcall run(void *argument)
{
    started_thread *const self = argument;
    unsigned state = NEW;
    if (!atomic_compare_exchange_strong(&self->state, &state, RUNNING)) {
        free(self);
        return 0;
    }
    self->function(self->argument);
    atomic_store(&self->state, FINISHED);
    sly_wake(&self->state, 1); /* which uses only the address, as the joiner may have freed it */
    return 0;
}

bool sly_start_thread(sly_thread *thread, size_t stack_bytes, void *(*function)(void *), void *argument)
{
    started_thread *const made = stack_bytes <= UINT_MAX ? malloc(sizeof *made) : NULL;
    if (!made)
        return false;
    *made = (started_thread){NEW, function, argument, NULL};
    made->handle =
        (HANDLE)_beginthreadex(NULL, (unsigned)stack_bytes, run, made, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!made->handle) {
        free(made);
        return false;
    }
    *thread = (sly_thread)made;
    return true;
}

void sly_join_thread(sly_thread thread)
{
    started_thread *const other = (started_thread *)thread;
    unsigned state = NEW;
    CloseHandle(other->handle);
    if (atomic_compare_exchange_strong(&other->state, &state, CANCELLED))
        return;
    while (atomic_load(&other->state) == RUNNING)
        sly_sleep_while(&other->state, RUNNING, 1);
    free(other);
}

int sly_thread_id(void)
{
    return (int)GetCurrentThreadId();
}

int sly_processor_count(void)
{
    const DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? (int)count : 1;
}

/* Those of one processor group, which has at most 64. */
bool sly_find_allowed_cpus(sly_cpu_set *cpus)
{
    DWORD_PTR allowed = 0, all = 0;
    GROUP_AFFINITY own = {0};
    if ((!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || allowed == 0) &&
        GetThreadGroupAffinity(GetCurrentThread(), &own)) /* the program has threads in several groups */
        allowed = own.Mask;
    *cpus = (sly_cpu_set){{allowed}};
    return allowed != 0;
}

void sly_bind_thread(sly_thread thread, const sly_cpu_set *cpus)
{
    (void)SetThreadAffinityMask(((const started_thread *)thread)->handle, cpus->words[0]);
}

void sly_yield(void)
{
    SwitchToThread();
}

void sly_sleep_while(atomic_uint *word, unsigned value, unsigned bits)
{
    (void)bits;
    WaitOnAddress(word, &value, sizeof value, INFINITE);
}

void sly_wake(atomic_uint *word, unsigned bits)
{
    (void)bits;
    WakeByAddressAll(word);
}
