/* A launch, as the CPU's threads share it. */
#ifndef SLY_BACKEND_CPU_JOB_H
#define SLY_BACKEND_CPU_JOB_H

#include "backend/cpu/cpu.h"
#include "backend/cpu/frame.h"
#include "backend/cpu/generated.h"

#include <stdatomic.h>

/* The first assertion to fail. */
typedef struct sly_failure {
    atomic_bool is_claimed;
    bool has_index;
    const char *site, *condition;
    sley_index index[SLEY_MAX_RANK];
} sly_failure;

enum { SLY_WIDEST_VECTOR = 64 }; /* in elements */

/* However the indices are shared out, the loops start only at multiples of `granule`. So vector loops have few
 * remainders, and each granule of a reduction gives the same totals on every run. */
typedef struct sly_cpu_job {
    const sley_kernel_ *kernel;
    sley_loop_ *loop;
    const sly_generated_loop *bordered; /* if there is one, `loop` takes only what is outside its interior */
    sly_failure *failure;
    char *totals; /* for each granule, if the kernel has reductions */
    sley_index count, granule;
    uint32_t streamed, prefetched; /* a bit for each of the first 32 parameters: see streamed_job.h */
    int band;                      /* see cache_blocking.h */
    short slot_count;
    unsigned char rank;
    unsigned char strip;   /* see cache_blocking.h */
    bool wants_wide_boxes; /* more than it wants the threads balanced */
    bool is_tracked;       /* the loop says which index it has reached */
    sley_argument_slot_
        slots[2 * SLEY_MAX_RANK + SLY_MAX_FRAME]; /* the origin and size of each axis, then the loop's frame */
} sly_cpu_job;

/* A launch of a sequence, with all that its job points to. */
typedef struct sly_prepared_launch {
    const sly_launch *launch;
    sly_generated_loop generated;
    sly_failure failure;
    sly_cpu_job job;
} sly_prepared_launch;

/* Sets all but the job's `totals`, with no streams. */
sley_status sly_prepare_step(sly_prepared_launch *step, const sly_cpu *cpu, const sly_launch *launch);

/* Folds the granules' totals in pairs, and stores the results. */
void sly_finish_reductions(const sly_cpu_job *work, const sly_launch *launch);

/* The largest box of indices from row-major position `first` on. Returns its number of indices, at most `limit`. */
sley_index sly_next_indices(sley_box_ *box, const sly_cpu_job *work, sley_index first, sley_index limit);

void sly_run_bordered_box(const sly_cpu_job *work, const sley_argument_slot_ *frame, const sley_box_ *box);

static inline void sly_run_box(const sly_cpu_job *work, const sley_argument_slot_ *frame, const sley_box_ *box)
{
    if (work->bordered)
        sly_run_bordered_box(work, frame, box);
    else
        work->loop(frame, box);
}

/* A sly_task. Ranges that meet cover each index once, though not exactly as they were given. */
void sly_run_cpu_job(const void *job, sly_range indices);

#endif
