/* Starting threads, and putting them to sleep. */
#ifndef SLY_BASE_OS_THREAD_H
#define SLY_BASE_OS_THREAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t sly_thread;

/* The thread takes none of the signals that are sent to the process. Returns whether it started. */
bool sly_start_thread(sly_thread *thread, size_t stack_bytes, void *(*function)(void *), void *argument);

/* Waits until the function has returned or, if it has not begun, may cancel it. A key's destructor may call this. */
void sly_join_thread(sly_thread thread);

/* The number by which profilers know the calling thread. */
int sly_thread_id(void);

/* Each thread has its own value for a key, which is given to the destructor if the thread ends. On Windows its
 * _Thread_local variables may have been reset by then. */
typedef unsigned sly_thread_key;
bool sly_make_thread_key(sly_thread_key *key, void (*destructor)(void *value));
bool sly_set_thread_key(sly_thread_key key, void *value);
void *sly_get_thread_key(sly_thread_key key);

enum { SLY_MOST_CPUS = 1024 };

typedef struct sly_cpu_set {
    uint64_t words[SLY_MOST_CPUS / 64];
} sly_cpu_set;

static inline bool sly_has_cpu(const sly_cpu_set *cpus, int cpu)
{
    return cpus->words[cpu / 64] >> cpu % 64 & 1;
}

static inline void sly_add_cpu(sly_cpu_set *cpus, int cpu)
{
    if (cpu >= 0 && cpu < SLY_MOST_CPUS)
        cpus->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

/* Those that the process may run on. It fails on a machine that has more than a set holds. */
bool sly_find_allowed_cpus(sly_cpu_set *cpus);

/* Those that the machine has, whichever of them this process may use. */
int sly_processor_count(void);

/* Does nothing if the system refuses. */
void sly_bind_thread(sly_thread thread, const sly_cpu_set *cpus);

/* Offers the core to another thread. */
void sly_yield(void);

/* Sleeps if the word has that value, until a sly_wake with one of these bits. It may also return for no reason. */
void sly_sleep_while(atomic_uint *word, unsigned value, unsigned bits);

void sly_wake(atomic_uint *word, unsigned bits);

/* For each iteration of a spin loop. */
static inline void sly_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
