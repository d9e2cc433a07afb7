/* Runs a checked launch's indices, or its tiles and their threads, one at a time. */
#include "backend/check/interpreter/interpreter.h"
#include "backend/cpu/assertion.h"
#include "base/util.h"
#include "runtime/diagnostics/finding.h"

#include <sley/detail/watch.h>

enum { RACE = -1 }; /* in place of a status: its explanation needs another run */
enum { BATCH = 1024 };

int sley_is_watching_;
_Thread_local sly_checked_launch *sly_running_launch;

void sly_stop_unless_ok(sley_status status)
{
    if (status == SLEY_OK)
        return;
    sly_running_launch->status = status;
    longjmp(sly_running_launch->escape, 1);
}

static void hear_assertion(const sly_listener *self, const char *site, const char *condition)
{
    const sly_checked_launch *const checked = sly_running_launch;
    (void)self;
    sly_state_failed_assertion(
        site, sly_phrase_of("index %s", sly_describe_numbered(checked->job, checked->number).text), condition);
    sly_stop_unless_ok(SLEY_ERROR_CHECK);
}

/* A one-to-one scramble of the numbers below a power of two, repeated until it lands below `count`. */
sley_index sly_shuffled(sley_index iteration, sley_index count, uint64_t seed, bool backwards)
{
    const int bits = count > 1 ? sly_log2(count - 1) + 1 : 0;
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    uint64_t number = (uint64_t)(backwards ? count - 1 - iteration : iteration);
    do {
        for (int round = 0; round < 2; round++) {
            number = (number * 0x9e3779b97f4a7c15U + (seed >> 24 * round)) & mask;
            number ^= number >> (bits / 2 + 1);
        }
    } while (number >= (uint64_t)count);
    return (sley_index)number;
}

/* Ends what one index, or one thread in one phase, has done. */
static void end_step(sly_checked_launch *checked)
{
    if (checked->run == SLY_LIST_TOUCHES)
        return;
    if (checked->job->threads > 1)
        sly_hash_touches(checked);
    if (checked->run == SLY_WATCH_ALL && sly_find_race(checked))
        longjmp(checked->escape, RACE);
    if (checked->run == SLY_REVERSE_THREADS)
        sly_forget_touches(checked);
    checked->touches.size = checked->saved.size = 0;
}

static void end_tile_step(sly_checked_launch *checked)
{
    end_step(checked);
    if (checked->run == SLY_WATCH_ALL)
        sly_stop_unless_ok(sly_check_tile_writes(checked));
}

void sley_watch_tile_array_(const char *name, void *array, size_t size, size_t element_size, bool is_struct,
                            bool is_own)
{
    sly_stop_unless_ok(sly_add_tile_array(sly_running_launch,
                                          (sly_tile_array){name, array, size, element_size, is_struct, is_own, 0}));
}

int sley_watch_thread_(const char *site)
{
    sly_checked_launch *const checked = sly_running_launch;
    const int threads = checked->job->threads;
    const bool backwards = checked->run == SLY_BACKWARDS || checked->run == SLY_REVERSE_THREADS;
    end_tile_step(checked);
    checked->tile.phase += !checked->tile.site;
    checked->tile.site = site;
    const int thread = (int)sly_shuffled(checked->tile.started++ % threads, threads, checked->seed, backwards);
    checked->number += thread - checked->number % threads;
    return thread;
}

int sley_watch_phase_end_(void)
{
    sly_checked_launch *const checked = sly_running_launch;
    end_tile_step(checked);
    sly_stop_unless_ok(sly_end_phase(checked));
    checked->tile.site = NULL;
    checked->tile.started = 0;
    checked->tile.phase++;
    checked->number -= checked->number % checked->job->threads;
    return 0;
}

static void run_index(sly_checked_launch *checked, sley_index number)
{
    const sley_kernel_ *const kernel = checked->job->launch.kernel;
    const int last = kernel->rank - 1;
    sley_index index[SLEY_MAX_RANK];
    sly_index_numbered(checked->job, number, index);
    sley_box_ box = {index[last], index[last] + 1, .is_watched = true, .totals = checked->block_totals.bytes};
    if (last > 0) {
        box.row = index[last - 1];
        box.row_end = box.row + 1;
        for (int axis = 0; axis < last - 1; axis++)
            box.outer[axis] = index[axis];
    }
    checked->number = number * checked->job->threads;
    if (checked->machine) {
        sly_interpret_index(checked, index);
        return;
    }
    checked->shapes.size = 0;
    if (kernel->tile[0] > 0)
        sly_start_tile(checked);
    kernel->loops[SLEY_LOOP_WATCHED_](checked->job->frame, &box);
    end_step(checked);
}

static sley_index first_of_batch(const sly_checked_launch *checked, sley_index place)
{
    const sley_index batches = sly_divide_up(checked->job->launch.count, BATCH);
    return sly_shuffled(place, batches, checked->seed, checked->run == SLY_BACKWARDS) * BATCH;
}

static sley_index index_in_batch(const sly_checked_launch *checked, sley_index first, sley_index place)
{
    return first + sly_shuffled(place, sly_min(checked->job->launch.count - first, BATCH),
                                checked->seed + (uint64_t)(first / BATCH), checked->run == SLY_BACKWARDS);
}

sley_index sly_index_in_order(const sly_checked_launch *checked, sley_index place)
{
    return index_in_batch(checked, first_of_batch(checked, place / BATCH), place % BATCH);
}

/* As on a GPU, batches of indices run in any order, and so do the indices of each. Another order would give a reduction
 * other bits, so those runs store the first one's totals. */
static void run_all(sly_checked_launch *checked)
{
    const sley_kernel_ *const kernel = checked->job->launch.kernel;
    const sley_index count = checked->job->launch.count, batches = sly_divide_up(count, BATCH);
    const bool folds = checked->run != SLY_BACKWARDS && checked->run != SLY_REVERSE_THREADS;
    if (folds)
        kernel->fold(checked->totals.bytes, NULL);
    for (sley_index batch = 0; batch < batches; batch++) {
        const sley_index first = first_of_batch(checked, batch);
        kernel->fold(checked->block_totals.bytes, NULL);
        for (sley_index place = 0; place < sly_min(count - first, BATCH); place++) {
            checked->place_in_order = batch * BATCH + place;
            run_index(checked, index_in_batch(checked, first, place));
        }
        if (folds)
            kernel->fold(checked->totals.bytes, checked->block_totals.bytes);
    }
    sly_store_totals(&checked->job->launch, checked->totals.bytes);
}

/* Returns whether it has stopped at a race. */
static bool run_watched(sly_checked_launch *checked, sly_run run)
{
    static const sly_listener listener = {hear_assertion};
    const sly_listener *const outer = sly_current_listener;
    for (int k = 0; k < checked->job->launch.kernel->parameter_count; k++)
        checked->parameter_at[checked->job->views[k].slot + 1] = (unsigned char)k;
    checked->run = run;
    checked->status = SLEY_OK;
    checked->touches.size = checked->saved.size = checked->tile.hash_of_writes = 0;
    sly_running_launch = checked;
    sly_current_listener = &listener;
    __atomic_store_n(&sley_is_watching_, 1, __ATOMIC_RELAXED);
    volatile bool has_race = false;
    switch (setjmp(checked->escape)) {
    case 0:
        run == SLY_LIST_TOUCHES ? run_index(checked, checked->listed / checked->job->threads) : run_all(checked);
        break;
    case RACE:
        has_race = true;
        break;
    default:
        break;
    }
    __atomic_store_n(&sley_is_watching_, 0, __ATOMIC_RELAXED);
    sly_current_listener = outer;
    sly_running_launch = NULL;
    return has_race;
}

sley_status sly_run_indices(sly_checked_launch *checked, sly_run run)
{
    return run_watched(checked, run) ? sly_explain_race(checked) : checked->status;
}

const sly_touch *sly_list_touches(sly_checked_launch *checked, sley_index number, size_t *count)
{
    checked->listed = number;
    (void)run_watched(checked, SLY_LIST_TOUCHES);
    *count = checked->touches.size / sizeof(sly_touch);
    return (const sly_touch *)(void *)checked->touches.data;
}
