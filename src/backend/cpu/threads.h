/* Shares a range of items among the CPU's threads. Parts may run one after another, so a task may wait only for items
 * that have begun. Workers have Sley's floating-point mode and SLY_STACK_BYTES of stack; for the caller, see
 * sly_cpu_call. */
#ifndef SLY_BACKEND_CPU_THREADS_H
#define SLY_BACKEND_CPU_THREADS_H

#include "backend/cpu/team.h"

#include <sley/device.h>

/* Gives each thread an equal part, and the same one each time, so that it finds its data in its own cache. The task may
 * get a copy of the job's first `job_size` bytes. */
void sly_share_equally(sly_task *task, const void *job, size_t job_size, sly_range items);

/* The same, but a thread that finishes early helps the others. That takes a microsecond or two longer. */
void sly_share_and_balance(sly_task *task, const void *job, sly_range items);

#endif
