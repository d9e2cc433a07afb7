/* The worker threads of a calling thread. They start when they are first needed, and end with it.
 *
 * Each member of a team has a part of the work, which the caller does itself if the worker has not begun it by then. So
 * a worker that is asleep, has lost its core or could not be started costs no more than its help. */
#ifndef SLY_BACKEND_CPU_TEAM_H
#define SLY_BACKEND_CPU_TEAM_H

#include "layout/shape.h"

#include <stdatomic.h>

typedef void sly_task(const void *job, sly_range items);

typedef struct sly_team_counter {
    _Alignas(64) atomic_int value;
} sly_team_counter;

/* It fits in a cache line with a worker's state. */
typedef struct sly_team_work {
    void (*run_part)(const struct sly_team_work *work, int part);
    sly_task *task;
    const void *job;
    sly_range items;
    sly_team_counter *counters; /* for run_part */
    int parts;
} sly_team_work;

/* Whether this thread is running a part, and so can have no team. */
bool sly_is_in_team(void);

/* One for each member of this thread's team, which has more than one. They are too many for a small stack. */
sly_team_counter *sly_team_counters(void);

/* Starts workers until the team, with this thread, has that many members. Returns how many of those it has. */
int sly_gather_team(int size);

/* Runs each part once, and returns when all are done. There are from 2 to as many as sly_gather_team has just given.
 * Parts may run one after another, so none may wait for one that has not begun. */
void sly_run_team(const sly_team_work *work);

#endif
