/* What a sequence is made from. Its queue stands in for the back end, and keeps each command instead of queueing it, so
 * any call that works through a queue's commands can be recorded without knowing that. If memory runs out here, the
 * recording is incomplete for good. */
#ifndef SLY_RUNTIME_RECORDING_H
#define SLY_RUNTIME_RECORDING_H

#include "base/text.h"
#include "runtime/use.h"

typedef struct sly_recorded_use {
    sley_array view;
    sly_mode mode;
    const sly_buffer *buffer;
    sly_device *device;
    const void *memory; /* that the commands have */
    size_t order;
    char role[96]; /* "x of saxpy" */
} sly_recorded_use;

/* A copy to or from a pinned array, which each replay must admit and count. */
typedef struct sly_crossing {
    sley_array pinned;
    const sly_device *to, *from;
    sley_index bytes;
} sly_crossing;

typedef struct sly_recording {
    sly_queue queue;
    struct sly_step *steps, **end;
    sly_text uses, crossings; /* lists of the two structs above */
    sly_block *scratch;
    bool has_lost_steps;
    bool asserts; /* some kernel does */
} sly_recording;

sley_status sly_start_recording(sly_device *device, sly_recording **recording);

/* Whether a recorded call uses any of the array on this device. */
bool sly_has_recorded_use(const sly_recording *recording, const sley_array *array, const sly_device *device);

/* Gives a use its replica, and moves nothing. */
sley_status sly_place_for_recording(const sly_recording *recording, sly_use *use);

/* Once the call's commands are in. */
void sly_record_use(sly_recording *recording, const sly_use *use);
void sly_record_crossing(sly_recording *recording, const sly_crossing *crossing);

/* Scratch memory stays with the recording, and its later commands share it. NULL if none is large enough. */
sly_block *sly_reuse_scratch(sly_recording *recording, sley_index bytes);
void sly_keep_scratch(sly_recording *recording, sly_block *block);

/* A sly_player, for a recording. */
sley_status sly_play(const void *recording, void *queue);

void sly_drop_steps(sly_recording *recording);

/* Accepts NULL. */
void sly_free_recording(sly_recording *recording);

#endif
