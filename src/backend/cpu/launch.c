/* Runs a kernel's CPU loop. Whether a launch is small is a matter of time, not of indices: a hundred of them can take a
 * microsecond or a minute. So each kernel's cost is measured as it runs, and that decides whether threads are worth it.
 */
#include "backend/cpu/cpu.h"
#include "backend/cpu/frame.h"
#include "backend/cpu/threads.h"
#include "base/util.h"
#include "runtime/kernel.h"

#include <time.h>

static const float worth_threads = 6e-6F;     /* seconds on one thread; starting and joining a team takes 1 to 3 us */
static const float worth_balancing = 200e-6F; /* seconds on each thread */
static const float tiny = 1e-6F;              /* seconds; reading the clock would show in a shorter launch */
enum { LAUNCHES_PER_TIMING = 8 };

typedef struct job {
    sley_loop_ *loop;
    int rank, word_count;
    /* The origin and size of each axis, then the loop's frame. */
    sley_word_ words[2 * SLEY_MAX_RANK + SLY_MAX_FRAME];
} job;

static sley_index origin_of(const job *work, ptrdiff_t axis)
{
    return work->words[2 * axis].number;
}

static sley_index size_of(const job *work, ptrdiff_t axis)
{
    return work->words[2 * axis + 1].number;
}

/* Returns whether the dense loops may run. */
static bool pack_words(job *work, const sly_launch *launch)
{
    sley_word_ *word = work->words;
    bool dense = !launch->overlap;
    work->rank = launch->kernel->rank;
    SLY_ASSUME(work->rank > 0);
    for (int axis = 0; axis < work->rank; axis++) {
        word++->number = launch->origin[axis];
        word++->number = launch->size[axis];
    }
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sly_argument *const argument = &launch->arguments[k];
        const int rank = launch->kernel->parameters[k].rank;
        word = sly_pack_argument(word, &launch->kernel->parameters[k], argument);
        if (argument->value)
            continue;
        dense &= argument->block_stride == 0 || launch->kernel->parameters[k].record;
        dense &= rank == 0 || argument->stride[rank - 1] == 1 || argument->size[rank - 1] <= 1;
    }
    work->word_count = (int)(word - work->words);
    return dense;
}

/* The largest box of indices from row-major position `first` on. Returns its number of indices, at most `limit`. */
static sley_index next_box(sley_box_ *box, const job *work, sley_index first, sley_index limit)
{
    const int row_axis = work->rank - 2;
    const sley_index columns = size_of(work, row_axis + 1), rows = size_of(work, row_axis);
    const sley_index column = first % columns, width = sly_min(columns - column, limit);
    sley_index rest = first / columns;
    const sley_index row = rest % rows, height = width < columns ? 1 : sly_min(rows - row, limit / width);
    box->column = origin_of(work, row_axis + 1) + column;
    box->column_end = box->column + width;
    box->row = origin_of(work, row_axis) + row;
    box->row_end = box->row + height;
    for (int axis = row_axis - 1; axis >= 0; axis--) {
        rest /= size_of(work, axis + 1);
        box->outer[axis] = origin_of(work, axis) + rest % size_of(work, axis);
    }
    return width * height;
}

static void run(const void *shared, sly_range indices)
{
    const job *const work = shared;
    const sley_word_ *const frame = work->words + 2L * work->rank;
    sley_box_ box = {.column = origin_of(work, 0) + indices.begin, .column_end = origin_of(work, 0) + indices.end};
    if (work->rank == 1) {
        work->loop(frame, &box);
        return;
    }
    while (indices.begin < indices.end) {
        indices.begin += next_box(&box, work, indices.begin, indices.end - indices.begin);
        work->loop(frame, &box);
    }
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static float seconds_since(int64_t start)
{
    return 1e-9F * (float)(nanoseconds() - start + 1);
}

/* A kernel's first launch starts on this thread, in growing steps, until it is over or has shown that it is large. */
static float probe(const job *work, sly_range *indices)
{
    const int64_t start = nanoseconds();
    float seconds = 0;
    for (sley_index step = 1; indices->begin < indices->end && seconds < 8 * worth_threads; step *= 4) {
        const sley_index end = sly_min(indices->begin + step, indices->end);
        run(work, (sly_range){indices->begin, end});
        indices->begin = end;
        seconds = seconds_since(start);
    }
    return seconds / (float)indices->begin;
}

/* Times the calling thread's own share, since a team's start and end are no part of the kernel's cost. */
static _Thread_local struct {
    bool is_caller;
    float seconds_per_index;
} own;

static void run_timed(const void *work, sly_range indices)
{
    const int64_t start = own.is_caller ? nanoseconds() : 0;
    run(work, indices);
    if (own.is_caller)
        own.seconds_per_index = seconds_since(start) / (float)(indices.end - indices.begin);
}

/* Returns the cost of an index if it was measured, else 0. */
static float run_rest(const job *work, sly_range indices, float seconds, int threads, bool timed)
{
    sly_task *const task = timed ? run_timed : run;
    own.is_caller = true;
    own.seconds_per_index = 0;
    if (threads == 1)
        task(work, indices);
    else if (seconds > worth_balancing * (float)threads)
        sly_share_and_balance(task, work, indices);
    else
        sly_share_equally(task, work, offsetof(job, words) + (size_t)work->word_count * sizeof(sley_word_), indices);
    own.is_caller = false;
    return own.seconds_per_index;
}

/* A change between one thread and all of them moves the data between caches. So a kernel near the threshold keeps to
 * what it did last, and the launch that makes a change is not timed. */
static void run_adaptively(const job *work, sly_pace *pace, sley_index count, int threads)
{
    sly_range indices = {0, count};
    float cost = atomic_load_explicit(&pace->seconds_per_index, memory_order_relaxed);
    if (cost == 0)
        cost = probe(work, &indices);

    const float seconds = cost * (float)(indices.end - indices.begin);
    const bool was_parallel = atomic_load_explicit(&pace->was_parallel, memory_order_relaxed);
    const bool parallel =
        seconds > (was_parallel ? worth_threads / 3 : worth_threads) && indices.end - indices.begin > 1;
    const unsigned launches = atomic_load_explicit(&pace->launches, memory_order_relaxed);
    const bool timed =
        parallel == was_parallel && (launches % LAUNCHES_PER_TIMING == 0 || (!parallel && seconds > tiny));
    const float measured =
        indices.begin < indices.end ? run_rest(work, indices, seconds, parallel ? threads : 1, timed) : 0;

    /* The estimate rises at once but falls by steps: needless threads cost microseconds, and missing ones any time. */
    if (measured > 0)
        cost = measured > cost / 8 ? measured : cost / 8;
    atomic_store_explicit(&pace->seconds_per_index, cost, memory_order_relaxed);
    atomic_store_explicit(&pace->was_parallel, parallel, memory_order_relaxed);
    atomic_store_explicit(&pace->launches, launches + 1, memory_order_relaxed);
}

sley_status sly_cpu_launch(void *state, const sly_launch *launch)
{
    const sly_cpu *const cpu = state;
    job work; /* large, so only what is used gets set */
    int form = pack_words(&work, launch) ? cpu->best_loop : SLEY_LOOP_STRIDED_;
    while (!launch->kernel->loops[form])
        form--;
    work.loop = launch->kernel->loops[form];

    const int threads = sley_cpu_threads();
    if (threads == 1)
        run(&work, (sly_range){0, launch->count});
    else
        run_adaptively(&work, &launch->state->pace, launch->count, threads);
    return SLEY_OK;
}
