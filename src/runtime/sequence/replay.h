/* A finished recording, ready to run. */
#ifndef SLY_RUNTIME_REPLAY_H
#define SLY_RUNTIME_REPLAY_H

#include "runtime/sequence/rounds.h"

typedef struct sly_replay {
    sly_recording *recording;
    sly_use *uses; /* for those of the recording, in the order of their locks, and room for a flag's */
    int use_count;
    sly_rounds rounds;
} sly_replay;

typedef struct sly_repeats {
    const char *call;
    sley_index count;
    const sley_array *flag; /* that ends them early once it is 0; may be NULL */
} sly_repeats;

/* Takes the recording over. On error there is nothing to free. */
sley_status sly_prepare_replay(sly_replay *replay, sly_recording *recording);

/* One thread at a time. */
sley_status sly_run_replay(sly_replay *replay, sly_queue *queue, const sly_repeats *repeats);

void sly_free_replay(sly_replay *replay);

#endif
