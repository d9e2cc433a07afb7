/* Steps of a sequence that the CPU runs together. fusion.c chooses one of three ways:
 *
 * - fused_loop.h makes one loop of a chain without reductions.
 * - chained_job.c takes such a chain in pieces, so small that each step finds the last one's in the cache. An array
 *   that the chain overwrites lies in a small buffer, from which it is streamed to memory, unless it is a temporary.
 *   It also feeds an algorithm, from the steps' own loops or from the fused one.
 * - banded_job.c follows bands.h, and takes any steps. Each kernel runs the loop that it would alone. */
#ifndef SLY_BACKEND_CPU_FUSED_JOB_H
#define SLY_BACKEND_CPU_FUSED_JOB_H

#include "backend/cpu/bands.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/job.h"
#include "backend/fused_kernels.h"

typedef struct sly_fused_loop {
    sly_fused_launch work;
    sly_prepared_launch prepared;
    int8_t arrays_of[SLEY_MAX_PARAMETERS_]; /* as in a chain, for one of its steps */
} sly_fused_loop;

typedef struct sly_fused_job {
    sly_cpu *cpu;
    sly_prepared_launch *launches[SLY_MOST_FUSED_STEPS]; /* NULL for a fill or a copy */
    bool is_chain;

    sly_bands bands;
    sley_index band_count; /* of all the tiles together */
    sley_index tiles;
    sly_range (*parts)[SLY_MOST_FUSED_STEPS]; /* room for what each tile runs of each step */

    sly_chain chain;
    sly_fused_loop *whole;           /* from malloc, if the chain is one loop */
    sley_index piece;                /* the columns that go through the chain at a time */
    uint32_t staged;                 /* a bit for each array that lies in a buffer */
    const sly_computation *consumer; /* the algorithm that runs the chain as its producer, or NULL */
} sly_fused_job;

/* What a thread of a chain keeps on its stack. */
enum { SLY_CHAIN_BUFFER_BYTES = 32 << 10, SLY_CHAIN_SLOTS = 4096 };

/* These take a sly_fused_job, inside sly_cpu_call. */
sley_status sly_run_banded_job(void *fused);
sley_status sly_run_chained_job(void *fused);

#endif
