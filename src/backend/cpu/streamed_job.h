/* A launch whose results are too large to stay in the caches. The kernel's loop is the usual one, but it is given a
 * small buffer in the place of each view that it only stores to, and that is then streamed to the view. */
#ifndef SLY_BACKEND_CPU_STREAMED_JOB_H
#define SLY_BACKEND_CPU_STREAMED_JOB_H

#include "backend/cpu/job.h"

/* Sets `streamed` and `prefetched`, for a launch that has a dense loop. */
void sly_choose_streams(sly_cpu_job *job, const sly_launch *launch, const sly_patterns *patterns);

/* All three are at the starts of granules. The halves alternate, which keeps more of memory's banks busy. */
void sly_run_streamed(const sly_cpu_job *job, sley_index begin, sley_index middle, sley_index end);

#endif
