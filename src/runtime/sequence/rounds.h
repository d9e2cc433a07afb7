/* Queues the rounds of a replay, whose arrays are locked and in place. */
#ifndef SLY_RUNTIME_ROUNDS_H
#define SLY_RUNTIME_ROUNDS_H

#include "runtime/sequence/fusion_plan.h"

typedef struct sly_batch {
    sly_fusion_plan plan;
    void *graph; /* or NULL */
} sly_batch;

typedef struct sly_rounds {
    const sly_recording *recording;
    sly_fusion_planner *planner;
    sly_batch one, many; /* of rounds; the second is planned when it is first of use */

    sly_flag loop_flag; /* the latest for which the device was asked to make a loop */
    void *loop;         /* that graph, or NULL */
} sly_rounds;

/* For one that has its recording, and is otherwise zeros. */
sley_status sly_prepare_rounds(sly_rounds *rounds);

/* Plans and compiles what sly_run_rounds can use for more than one, unless that has been done. */
sley_status sly_prepare_many_rounds(sly_rounds *rounds);

/* As on a GPU, a kernel in which a check finds a mistake doesn't stop the work after it. */
sley_status sly_run_rounds(const sly_rounds *rounds, sly_queue *queue, sley_index count);

sley_status sly_run_rounds_while(sly_rounds *rounds, sly_queue *queue, const sly_use *flag, sley_index most);

void sly_free_rounds(sly_rounds *rounds);

#endif
