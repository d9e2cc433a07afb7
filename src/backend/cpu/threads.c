#include "backend/cpu/threads.h"

#include "base/util.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { PIECES_PER_THREAD = 32, MOST_BALANCED_THREADS = 512 };

/* libgomp's threads don't survive a fork, and a parallel region in the child would wait for them for ever. */
static bool is_forked_child;

static void note_fork(void)
{
    is_forked_child = true;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

int sley_cpu_threads(void)
{
    return is_forked_child || omp_get_active_level() >= omp_get_max_active_levels() ? 1 : omp_get_max_threads();
}

/* Large parts start at multiples of 64, which keeps vector loops aligned and threads off each other's cache lines. */
static sley_index start_of_part(sly_range items, sley_index part, sley_index parts)
{
    enum { ROUND = 64 };
    const sley_index size = (items.end - items.begin) / parts, extra = (items.end - items.begin) % parts;
    const sley_index start = items.begin + part * size + sly_min(part, extra);
    return part > 0 && part < parts && size >= 16L * ROUND ? start & -ROUND : start;
}

static void run_part(sly_task *task, const void *job, sly_range items, sley_index part, sley_index parts)
{
    const sly_range mine = {start_of_part(items, part, parts), start_of_part(items, part + 1, parts)};
    if (mine.begin < mine.end)
        task(job, mine);
}

/* Each cache line that the caller writes and another core then reads costs both a tenth of a microsecond, which shows
 * in a short launch. Programs repeat a few launches, so the latest jobs are kept where the other cores still have them.
 */
static const void *kept_copy(const void *job, size_t size)
{
    enum { KEPT = 8, MOST_BYTES = 256, LINE = 64 };
    static _Thread_local struct {
        _Alignas(LINE) char jobs[KEPT][MOST_BYTES];
        unsigned oldest;
    } kept;
    if (size > MOST_BYTES)
        return job;
    for (int k = 0; k < KEPT; k++)
        if (memcmp(kept.jobs[k], job, size) == 0)
            return kept.jobs[k];
    return memcpy(kept.jobs[kept.oldest++ % KEPT], job, size);
}

void sly_share_equally(sly_task *task, const void *job, size_t job_size, sly_range items)
{
    job = kept_copy(job, job_size);
#pragma omp parallel firstprivate(task, job, items)
    run_part(task, job, items, omp_get_thread_num(), omp_get_num_threads());
}

void sly_share_and_balance(sly_task *task, const void *job, sly_range items)
{
    struct {
        _Alignas(64) atomic_int taken;
    } shares[MOST_BALANCED_THREADS];
    const int count = (int)sly_min(omp_get_max_threads(), MOST_BALANCED_THREADS);
    for (int k = 0; k < count; k++)
        atomic_init(&shares[k].taken, 0);

#pragma omp parallel
    for (int turn = 0; turn < count; turn++) {
        const int share = (omp_get_thread_num() + turn) % count;
        while (atomic_load_explicit(&shares[share].taken, memory_order_relaxed) < PIECES_PER_THREAD) {
            const int piece = atomic_fetch_add_explicit(&shares[share].taken, 1, memory_order_relaxed);
            if (piece < PIECES_PER_THREAD)
                run_part(task, job, items, share * PIECES_PER_THREAD + piece, (sley_index)count * PIECES_PER_THREAD);
        }
    }
}
