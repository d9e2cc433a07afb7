/* A launch with a few indices, each of which has a long sley_for, would leave threads idle. Generated code therefore
 * runs such a loop in chunks: see compile/vector/split_loops.c. Either the indices or the chunks are shared out. */
#ifndef SLY_BACKEND_CPU_LONG_LOOPS_H
#define SLY_BACKEND_CPU_LONG_LOOPS_H

#include "backend/backend.h"
#include "compile/patterns.h"

typedef struct sly_long_loops {
    uint16_t numbers;    /* a bit for each */
    sley_index shortest; /* their fewest iterations */
    bool has_others;     /* the code has loops that only the index's own thread runs */
} sly_long_loops;

/* Those that have the same length for every index. Whether a loop is among them does not depend on the extent. */
sly_long_loops sly_find_long_loops(const sly_patterns *patterns, const sly_launch *launch);

/* Whether threads should take the chunks of each loop, rather than these gangs of indices. */
bool sly_should_share_chunks(sly_long_loops loops, sley_index gangs, int threads);

/* For generated code. Returns the number of chunks. Within a team, this thread runs them all. */
typedef void sly_chunk_function(const void *captured, sley_index chunk, sley_index first, sley_index end);
sley_index sly_run_chunks(sly_chunk_function *function, const void *captured, sley_index first, sley_index end);

#endif
