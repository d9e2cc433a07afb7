/* Runs a kernel's CPU loop. Whether a launch is small is a matter of time, not of indices: a hundred of them can take a
 * microsecond or a minute. So each kernel's cost is measured as it runs, and that decides whether threads are worth it. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "base/util.h"
#include "runtime/kernel.h"

#include <string.h>
#include <time.h>

static const float worth_threads = 6e-6F;     /* seconds on one thread; starting and joining a team takes 1 to 3 us */
static const float worth_balancing = 200e-6F; /* seconds on each thread */
static const float tiny = 1e-6F;              /* seconds; reading the clock would show in a shorter launch */
enum { TINY_LAUNCHES_PER_TIMING = 8 };

typedef struct job {
    _Alignas(64) sley_loop_ *loop;
    int rank;
    sley_index columns, first_column;
    const sley_index *origin, *size;
    sley_word_ frame[SLEY_MAX_PARAMETERS_ * SLEY_VIEW_WORDS_(SLEY_MAX_RANK)];
} job;

/* Returns whether the dense loops may run. */
static bool pack_frame(sley_word_ *word, const sly_launch *launch)
{
    bool dense = !launch->overlap;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sly_argument *const argument = &launch->arguments[k];
        const size_t size = launch->kernel->parameters[k].type.size;
        const int rank = launch->kernel->parameters[k].rank;
        if (argument->value) {
            if (SLEY_VALUE_IS_INLINE_(size))
                memcpy(word, argument->value, size);
            else
                word->value = argument->value;
            word += SLEY_VALUE_WORDS_(size);
            continue;
        }
        word->address = argument->memory ? (char *)argument->memory + argument->offset : NULL;
        for (int axis = 0; axis < rank; axis++) {
            word[1 + axis].number = argument->size[axis];
            word[1 + rank + axis].number = argument->stride[axis];
        }
        word += SLEY_VIEW_WORDS_(rank);
        dense &= rank == 0 || argument->stride[rank - 1] == 1 || argument->size[rank - 1] <= 1;
    }
    return dense;
}

/* The largest box of indices from row-major position `first` on. Returns its number of indices, at most `limit`. */
static sley_index next_box(sley_box_ *box, const job *work, sley_index first, sley_index limit)
{
    const int row_axis = work->rank - 2;
    const sley_index column = first % work->columns, width = sly_min(work->columns - column, limit);
    sley_index rest = first / work->columns;
    const sley_index row = rest % work->size[row_axis];
    const sley_index height = width < work->columns ? 1 : sly_min(work->size[row_axis] - row, limit / width);
    box->column = work->first_column + column;
    box->column_end = box->column + width;
    box->row = work->origin[row_axis] + row;
    box->row_end = box->row + height;
    for (int axis = row_axis - 1; axis >= 0; axis--) {
        rest /= work->size[axis + 1];
        box->outer[axis] = work->origin[axis] + rest % work->size[axis];
    }
    return width * height;
}

static void run(const void *shared, sly_range indices)
{
    const job *const work = shared;
    sley_box_ box = {.column = work->first_column + indices.begin, .column_end = work->first_column + indices.end};
    if (work->rank == 1) {
        work->loop(work->frame, &box);
        return;
    }
    while (indices.begin < indices.end) {
        indices.begin += next_box(&box, work, indices.begin, indices.end - indices.begin);
        work->loop(work->frame, &box);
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
static float run_rest(const job *work, sly_range indices, float cost, int threads, unsigned launch_number)
{
    const float seconds = cost * (float)(indices.end - indices.begin);
    const bool in_parallel = seconds > worth_threads && indices.end - indices.begin > 1;
    const bool timed = launch_number % TINY_LAUNCHES_PER_TIMING == 0 || (!in_parallel && seconds > tiny);
    sly_task *const task = timed ? run_timed : run;
    own.is_caller = true;
    own.seconds_per_index = 0;
    if (!in_parallel)
        task(work, indices);
    else if (seconds > worth_balancing * (float)threads)
        sly_share_and_balance(task, work, indices);
    else
        sly_share_equally(task, work, indices);
    own.is_caller = false;
    return own.seconds_per_index;
}

static void run_adaptively(const job *work, sly_kernel *state, sley_index count, int threads)
{
    const float known = atomic_load_explicit(&state->seconds_per_index, memory_order_relaxed);
    const unsigned launch_number = atomic_load_explicit(&state->launches, memory_order_relaxed);
    sly_range indices = {0, count};
    const float cost = known > 0 ? known : probe(work, &indices);
    const float measured = indices.begin < indices.end ? run_rest(work, indices, cost, threads, launch_number) : 0;

    /* The estimate rises at once but falls by steps: needless threads cost microseconds, and missing ones any time. */
    if (measured > 0 || known == 0)
        atomic_store_explicit(&state->seconds_per_index, measured > cost / 4 ? measured : measured > 0 ? cost / 4 : cost,
                              memory_order_relaxed);
    atomic_store_explicit(&state->launches, launch_number + 1, memory_order_relaxed);
}

sley_status sly_cpu_launch(void *state, const sly_launch *launch)
{
    const sly_cpu *const cpu = state;
    job work; /* large, so only what is used gets set */
    int form = pack_frame(work.frame, launch) ? cpu->best_loop : SLEY_LOOP_STRIDED_;
    while (!launch->kernel->loops[form])
        form--;
    work.loop = launch->kernel->loops[form];
    work.rank = launch->kernel->rank;
    work.columns = launch->size[work.rank - 1];
    work.first_column = launch->origin[work.rank - 1];
    work.origin = launch->origin;
    work.size = launch->size;

    const int threads = sly_thread_count();
    if (threads == 1)
        run(&work, (sly_range){0, launch->count});
    else
        run_adaptively(&work, launch->state, launch->count, threads);
    return SLEY_OK;
}
