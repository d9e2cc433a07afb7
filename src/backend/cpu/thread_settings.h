/* How many threads the CPU uses, and where they run. Sley's threads are its own, but they follow OpenMP's variables
 * and, if the program has an OpenMP runtime, what that has been told. */
#ifndef SLY_BACKEND_CPU_THREAD_SETTINGS_H
#define SLY_BACKEND_CPU_THREAD_SETTINGS_H

#include "base/os/thread.h"

enum { SLY_MOST_THREADS = 1024 };

/* For a call from this thread, now. */
int sly_wanted_threads(void);

/* Whether that member of a team, of which the caller is member 0, is to be bound, and then to which CPUs. */
bool sly_place_of_thread(int member, int team_size, sly_cpu_set *cpus);

/* Whether threads are to sleep as soon as they have no work. */
bool sly_waits_passively(void);

size_t sly_worker_stack_bytes(void);

/* True in the child of a fork, which has none of its parent's threads. */
bool sly_is_forked_child(void);

#endif
