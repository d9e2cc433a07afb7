/* Chunks that the CPU's threads work on together, but that each pass something on to the next, in order. */
#ifndef SLY_ALGORITHM_RELAY_H
#define SLY_ALGORITHM_RELAY_H

#include <sley/types.h>

typedef struct sly_relay sly_relay;

/* The task takes its chunk's turn once, with the two calls below. Chunks start in order. */
void sly_run_relay(void (*task)(void *job, sly_relay *relay, sley_index chunk), void *job, sley_index chunks);

void sly_await_turn(sly_relay *relay, sley_index chunk);
void sly_pass_turn(sly_relay *relay);

#endif
