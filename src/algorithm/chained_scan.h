/* A chained scan on the CPU: threads work on chunks side by side, and each chunk passes a running total to the next. */
#ifndef SLY_ALGORITHM_CHAINED_SCAN_H
#define SLY_ALGORITHM_CHAINED_SCAN_H

#include <sley/types.h>

typedef struct sly_chain sly_chain;

/* The task makes the two calls below once, and updates the running total between them. Chunks start in order, so the
 * one that is waited for is running, however few threads there are. */
void sly_run_chained_scan(void (*task)(void *job, sly_chain *chain, sley_index chunk), void *job, sley_index chunks);

void sly_await_predecessor(sly_chain *chain, sley_index chunk);
void sly_release_successor(sly_chain *chain);

#endif
