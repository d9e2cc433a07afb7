/* Starting threads, and putting them to sleep. */
#ifndef SLY_BASE_OS_THREAD_H
#define SLY_BASE_OS_THREAD_H

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The thread takes none of the signals that are sent to the process. Returns whether it started. */
bool sly_start_thread(pthread_t *thread, size_t stack_bytes, void *(*function)(void *), void *argument);

/* Those that the machine has, whichever of them this process may use. */
int sly_processor_count(void);

/* Does nothing if the system refuses. */
void sly_bind_thread(pthread_t thread, const cpu_set_t *cpus);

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

/* Keeps dlclose from unmapping Sley's code, which a plug-in may have linked statically. It comes before anything that
 * runs that code later: a thread, or the destructor of a thread's key. */
void sly_stay_loaded(void);

#endif
