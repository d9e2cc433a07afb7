#include "backend/cpu/threads.h"

#include "backend/cpu/thread_settings.h"
#include "base/util.h"

#include <stdatomic.h>
#include <string.h>

enum { PIECES_PER_SHARE = 32 };

int sley_cpu_threads(void)
{
    return sly_is_in_team() ? 1 : sly_wanted_threads();
}

/* Large parts start at multiples of 64, which keeps vector loops aligned and threads off each other's cache lines. */
static sley_index start_of_part(sly_range items, sley_index part, sley_index parts)
{
    enum { ROUND = 64 };
    const sley_index size = (items.end - items.begin) / parts, extra = (items.end - items.begin) % parts;
    const sley_index start = items.begin + part * size + sly_min(part, extra);
    return part > 0 && part < parts && size >= 16L * ROUND ? start & -ROUND : start;
}

static void run_piece(const sly_team_work *work, sley_index piece, sley_index pieces)
{
    const sly_range mine = {start_of_part(work->items, piece, pieces), start_of_part(work->items, piece + 1, pieces)};
    if (mine.begin < mine.end)
        work->task(work->job, mine);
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

static int team_size_for(sly_range items)
{
    const sley_index count = items.end - items.begin;
    return count > 1 ? (int)sly_min(sly_gather_team(sley_cpu_threads()), count) : 1;
}

static void run_equal_part(const sly_team_work *work, int part)
{
    run_piece(work, part, work->parts);
}

void sly_share_equally(sly_task *task, const void *job, size_t job_size, sly_range items)
{
    const int parts = team_size_for(items);
    if (parts > 1)
        sly_run_team(&(sly_team_work){run_equal_part, task, kept_copy(job, job_size), items, NULL, parts});
    else if (items.begin < items.end)
        task(job, items);
}

/* Each thread's share is in pieces, and has a counter of those that have been taken. */
static void run_balanced_part(const sly_team_work *work, int part)
{
    const sley_index shares = work->parts;
    for (int step = 0; step < shares; step++) {
        const sley_index share = (part + step) % shares;
        atomic_int *const taken = &work->counters[share].value;
        while (atomic_load_explicit(taken, memory_order_relaxed) < PIECES_PER_SHARE) {
            const int piece = atomic_fetch_add_explicit(taken, 1, memory_order_relaxed);
            if (piece < PIECES_PER_SHARE)
                run_piece(work, share * PIECES_PER_SHARE + piece, shares * PIECES_PER_SHARE);
        }
    }
}

void sly_share_and_balance(sly_task *task, const void *job, sly_range items)
{
    const int parts = team_size_for(items);
    if (parts > 1) {
        sly_team_counter *const counters = sly_team_counters();
        for (int k = 0; k < parts; k++)
            atomic_store_explicit(&counters[k].value, 0, memory_order_relaxed);
        sly_run_team(&(sly_team_work){run_balanced_part, task, job, items, counters, parts});
    } else if (items.begin < items.end) {
        task(job, items);
    }
}
