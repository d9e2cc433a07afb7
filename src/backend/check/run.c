/* Runs a trial's indices, or its tiles and their threads, one at a time. */
#include "backend/check/trial.h"
#include "backend/cpu/assertion.h"
#include "base/util.h"
#include "runtime/diagnostics/finding.h"

#include <sley/detail/watch.h>

enum { RACE = -1 }; /* in place of a status: its explanation needs another run */

int sley_is_watching_;
_Thread_local sly_trial *sly_running_trial;

void sly_stop_unless_ok(sley_status status)
{
    if (status == SLEY_OK)
        return;
    sly_running_trial->status = status;
    longjmp(sly_running_trial->escape, 1);
}

static void hear_assertion(const sly_listener *self, const char *site, const char *condition)
{
    const sly_trial *const trial = sly_running_trial;
    (void)self;
    sly_state_failed_assertion(site, sly_phrase_of("index %s", sly_describe_numbered(trial->job, trial->number).text),
                               condition);
    sly_stop_unless_ok(SLEY_ERROR_CHECK);
}

/* A one-to-one scramble of the numbers below a power of two, repeated until it lands below `count`. */
static sley_index shuffled(sley_index turn, sley_index count, uint64_t seed, bool backwards)
{
    const int bits = count > 1 ? sly_log2(count - 1) + 1 : 0;
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    uint64_t number = (uint64_t)(backwards ? count - 1 - turn : turn);
    do {
        for (int round = 0; round < 2; round++) {
            number = (number * 0x9e3779b97f4a7c15U + (seed >> 24 * round)) & mask;
            number ^= number >> (bits / 2 + 1);
        }
    } while (number >= (uint64_t)count);
    return (sley_index)number;
}

/* Ends what one index, or one thread in one phase, has done. */
static void end_step(sly_trial *trial)
{
    if (trial->run == SLY_LIST_TOUCHES)
        return;
    if (trial->job->threads > 1)
        sly_hash_touches(trial);
    if (trial->run == SLY_WATCH_ALL && sly_find_race(trial))
        longjmp(trial->escape, RACE);
    if (trial->run == SLY_REVERSE_THREADS)
        sly_forget_touches(trial);
    trial->touches.size = trial->saved.size = 0;
}

static void end_tile_step(sly_trial *trial)
{
    end_step(trial);
    if (trial->run == SLY_WATCH_ALL)
        sly_stop_unless_ok(sly_check_tile_writes(trial));
}

void sley_watch_tile_array_(const char *name, void *array, size_t size, size_t element_size, bool is_struct,
                            bool is_own)
{
    sly_stop_unless_ok(
        sly_add_tile_array(sly_running_trial, (sly_tile_array){name, array, size, element_size, is_struct, is_own, 0}));
}

int sley_watch_thread_(const char *site)
{
    sly_trial *const trial = sly_running_trial;
    const int threads = trial->job->threads;
    const bool backwards = trial->run == SLY_BACKWARDS || trial->run == SLY_REVERSE_THREADS;
    end_tile_step(trial);
    trial->tile.phase += !trial->tile.site;
    trial->tile.site = site;
    const int thread = (int)shuffled(trial->tile.turn++ % threads, threads, trial->seed, backwards);
    trial->number += thread - trial->number % threads;
    return thread;
}

int sley_watch_phase_end_(void)
{
    sly_trial *const trial = sly_running_trial;
    end_tile_step(trial);
    sly_stop_unless_ok(sly_end_phase(trial));
    trial->tile.site = NULL;
    trial->tile.turn = 0;
    trial->tile.phase++;
    trial->number -= trial->number % trial->job->threads;
    return 0;
}

static void run_index(sly_trial *trial, sley_index number)
{
    const sley_kernel_ *const kernel = trial->job->launch.kernel;
    const int last = kernel->rank - 1;
    sley_index index[SLEY_MAX_RANK];
    sly_index_numbered(trial->job, number, index);
    sley_box_ box = {index[last], index[last] + 1, .is_watched = true, .totals = trial->block_totals.bytes};
    if (last > 0) {
        box.row = index[last - 1];
        box.row_end = box.row + 1;
        for (int axis = 0; axis < last - 1; axis++)
            box.outer[axis] = index[axis];
    }
    trial->number = number * trial->job->threads;
    trial->shapes.size = 0;
    if (kernel->tile[0] > 0)
        sly_start_tile(trial);
    kernel->loops[SLEY_LOOP_WATCHED_](trial->job->frame, &box);
    end_step(trial);
}

/* As on a GPU, blocks of indices run in any order, and so do the indices of each. Another order would give a reduction
 * other bits, so those runs store the first one's totals. */
static void run_all(sly_trial *trial)
{
    enum { BLOCK = 1024 };
    const sley_kernel_ *const kernel = trial->job->launch.kernel;
    const sley_index count = trial->job->launch.count, blocks = sly_divide_up(count, BLOCK);
    const bool backwards = trial->run == SLY_BACKWARDS, folds = !backwards && trial->run != SLY_REVERSE_THREADS;
    const uint64_t seed = trial->seed;
    if (folds)
        kernel->fold(trial->totals.bytes, NULL);
    for (sley_index block = 0; block < blocks; block++) {
        const sley_index place = shuffled(block, blocks, seed, backwards), size = sly_min(count - place * BLOCK, BLOCK);
        kernel->fold(trial->block_totals.bytes, NULL);
        for (sley_index turn = 0; turn < size; turn++)
            run_index(trial, place * BLOCK + shuffled(turn, size, seed + (uint64_t)place, backwards));
        if (folds)
            kernel->fold(trial->totals.bytes, trial->block_totals.bytes);
    }
    sly_store_totals(&trial->job->launch, trial->totals.bytes);
}

/* Returns whether it has stopped at a race. */
static bool run_watched(sly_trial *trial, sly_run run)
{
    static const sly_listener listener = {hear_assertion};
    const sly_listener *const outer = sly_current_listener;
    for (int k = 0; k < trial->job->launch.kernel->parameter_count; k++)
        trial->parameter_at[trial->job->views[k].word + 1] = (unsigned char)k;
    trial->run = run;
    trial->status = SLEY_OK;
    trial->touches.size = trial->saved.size = trial->tile.hash_of_writes = 0;
    sly_running_trial = trial;
    sly_current_listener = &listener;
    __atomic_store_n(&sley_is_watching_, 1, __ATOMIC_RELAXED);
    volatile bool has_race = false;
    switch (setjmp(trial->escape)) {
    case 0:
        run == SLY_LIST_TOUCHES ? run_index(trial, trial->listed / trial->job->threads) : run_all(trial);
        break;
    case RACE:
        has_race = true;
        break;
    default:
        break;
    }
    __atomic_store_n(&sley_is_watching_, 0, __ATOMIC_RELAXED);
    sly_current_listener = outer;
    sly_running_trial = NULL;
    return has_race;
}

sley_status sly_run_indices(sly_trial *trial, sly_run run)
{
    return run_watched(trial, run) ? sly_explain_race(trial) : trial->status;
}

const sly_touch *sly_list_touches(sly_trial *trial, sley_index number, size_t *count)
{
    trial->listed = number;
    (void)run_watched(trial, SLY_LIST_TOUCHES);
    *count = trial->touches.size / sizeof(sly_touch);
    return (const sly_touch *)(void *)trial->touches.data;
}
