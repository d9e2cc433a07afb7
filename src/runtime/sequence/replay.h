/* A finished recording, ready to run. A replay is one call with many uses: each view once, however often the commands
 * touch it. */
#ifndef SLY_RUNTIME_REPLAY_H
#define SLY_RUNTIME_REPLAY_H

#include "runtime/sequence/recording.h"

typedef struct sly_replay {
    sly_recording *recording;
    sly_use *uses; /* for those of the recording, in the order of their locks */
    int use_count;
    void *graph; /* or NULL */
} sly_replay;

/* Takes the recording over. On error there is nothing to free. */
sley_status sly_prepare_replay(sly_replay *replay, sly_recording *recording);

/* One thread at a time. */
sley_status sly_run_replay(sly_replay *replay, sly_queue *queue);

void sly_free_replay(sly_replay *replay);

#endif
