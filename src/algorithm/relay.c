#include "algorithm/relay.h"

#include <sley/device.h>

#include <sched.h>
#include <stdatomic.h>

enum { SPINS = 1 << 15, FEWEST_SHARED = 3 };

struct sly_relay {
    _Alignas(64) _Atomic sley_index started;
    _Alignas(64) _Atomic sley_index turn;
};

void sly_run_relay(void (*task)(void *job, sly_relay *relay, sley_index chunk), void *job, sley_index chunks)
{
    sly_relay relay = {0, 0};
#pragma omp parallel if (chunks >= FEWEST_SHARED && sley_cpu_threads() > 1)
    for (sley_index chunk; (chunk = atomic_fetch_add_explicit(&relay.started, 1, memory_order_relaxed)) < chunks;)
        task(job, &relay, chunk);
}

/* The thread before may have lost its core, so this one doesn't keep its own for long. */
void sly_await_turn(sly_relay *relay, sley_index chunk)
{
    for (int spins = 0; atomic_load_explicit(&relay->turn, memory_order_acquire) != chunk; spins += spins < SPINS)
        if (spins == SPINS)
            sched_yield();
}

void sly_pass_turn(sly_relay *relay)
{
    atomic_fetch_add_explicit(&relay->turn, 1, memory_order_release);
}
