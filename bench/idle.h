#ifndef BENCH_IDLE_H
#define BENCH_IDLE_H

/* Sley and OpenMP each have threads that spin for a while after their work, on the cores that the other needs next.
 * Waits until the process's other threads are asleep, or for about a quarter of a second if they never are. */
void wait_for_idle_threads(void);

#endif
