#include "algorithm/chained_scan.h"

#include "backend/cpu/threads.h"
#include "base/os/thread.h"
#include "base/util.h"

#include <stdatomic.h>

enum { SPINS = 1 << 15, FEWEST_SHARED = 3 };

struct sly_chain {
    _Alignas(64) _Atomic sley_index started;
    _Alignas(64) _Atomic sley_index released;
};

typedef struct chained_scan {
    void (*task)(void *job, sly_chain *chain, sley_index chunk);
    void *job;
    sly_chain *chain;
    sley_index chunks;
} chained_scan;

static void take_chunks(const void *shared, sly_range threads)
{
    const chained_scan *const scan = shared;
    (void)threads;
    for (;;) {
        const sley_index chunk = atomic_fetch_add_explicit(&scan->chain->started, 1, memory_order_relaxed);
        if (chunk >= scan->chunks)
            return;
        scan->task(scan->job, scan->chain, chunk);
    }
}

void sly_run_chained_scan(void (*task)(void *job, sly_chain *chain, sley_index chunk), void *job, sley_index chunks)
{
    sly_chain chain = {0, 0};
    const chained_scan scan = {task, job, &chain, chunks};
    const sly_range threads = {0, chunks >= FEWEST_SHARED ? sley_cpu_threads() : 1};
    if (threads.end > 1)
        sly_share_equally(take_chunks, &scan, sizeof scan, threads);
    else
        take_chunks(&scan, threads);
}

/* The predecessor's thread may have lost its core, so this one soon yields its own. */
void sly_await_predecessor(sly_chain *chain, sley_index chunk)
{
    for (int spins = 0; atomic_load_explicit(&chain->released, memory_order_acquire) != chunk;) {
        if (spins < SPINS)
            spins++;
        else
            sly_yield();
    }
}

void sly_release_successor(sly_chain *chain)
{
    atomic_fetch_add_explicit(&chain->released, 1, memory_order_release);
}
