#include "backend/cpu/long_loops.h"

#include "backend/cpu/threads.h"
#include "backend/interior.h"
#include "base/util.h"
#include "compile/vector/vectorize.h"
#include "runtime/launch/kernel.h"

/* In iterations. A team takes about as long to start and join as a light chunk takes to run. */
enum { SHORTEST_CHUNK = 4096, SHORTEST_LOOP = 16 * SHORTEST_CHUNK };

/* A kernel's own totals, its tile and its report of an assertion all belong to one thread. */
sly_long_loops sly_find_long_loops(const sly_patterns *patterns, const sly_launch *launch)
{
    sly_long_loops found = {.shortest = INT64_MAX};
    if (launch->kernel->totals_size > 0 || launch->kernel->tile[0] > 0 || launch->state->asserts)
        return found;
    for (int k = 0; k < patterns->loop_count; k++) {
        const sly_loop_pattern *const loop = &patterns->loops[k];
        sley_index begin, end;
        if (loop->is_exact && loop->is_shareable && sly_bounds_in_launch(loop, launch, &begin, &end) &&
            end - begin >= SHORTEST_LOOP) {
            found.numbers |= (uint16_t)(1U << k);
            found.shortest = sly_min(found.shortest, end - begin);
        }
    }
    return found;
}

static sley_index chunk_for(sley_index iterations)
{
    return sly_round_up(sly_divide_up(iterations, SLY_MOST_CHUNKS), SHORTEST_CHUNK);
}

bool sly_should_share_chunks(sly_long_loops loops, sley_index gangs, int threads)
{
    if (loops.has_others)
        return gangs == 1;
    const sley_index chunk = chunk_for(loops.shortest);
    const sley_index for_each_loop = sly_divide_up(sly_divide_up(loops.shortest, chunk), threads) * chunk;
    const double by_chunks = (double)gangs * (double)(for_each_loop + SHORTEST_CHUNK);
    return by_chunks < (double)sly_divide_up(gangs, threads) * (double)loops.shortest;
}

typedef struct job {
    sly_chunk_function *function;
    const void *captured;
    sley_index first, end, chunk;
} job;

static void run_some(const void *shared, sly_range chunks)
{
    const job *const work = shared;
    for (sley_index k = chunks.begin; k < chunks.end; k++) {
        const sley_index first = work->first + k * work->chunk;
        work->function(work->captured, k, first, sly_min(first + work->chunk, work->end));
    }
}

sley_index sly_run_chunks(sly_chunk_function *function, const void *captured, sley_index first, sley_index end)
{
    if (first >= end)
        return 0;
    const job work = {function, captured, first, end, chunk_for(end - first)};
    const sley_index chunks = sly_divide_up(end - first, work.chunk);
    sly_share_equally(run_some, &work, sizeof work, (sly_range){0, chunks});
    return chunks;
}
