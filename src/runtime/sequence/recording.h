/* What a sequence is made from. Its queue stands in for the back end, and keeps each command instead of queueing it, so
 * any call that works through a queue's commands can be recorded without knowing that. */
#ifndef SLY_RUNTIME_RECORDING_H
#define SLY_RUNTIME_RECORDING_H

#include "base/text.h"
#include "runtime/memory/use.h"
#include "runtime/sequence/step.h"

typedef struct sly_recorded_use {
    sley_array view;
    sly_mode mode;
    const sly_buffer *buffer; /* NULL if it has turned out to be a temporary's */
    sly_device *device;
    const void *memory; /* that the commands have */
    size_t order;       /* the same for all uses of one call */
    char role[96];      /* "x of saxpy" */
} sly_recorded_use;

/* A copy to or from a pinned array, which each replay must admit and count. */
typedef struct sly_crossing {
    sley_array pinned;
    const sly_device *to, *from;
    sley_index bytes;
} sly_crossing;

typedef struct sly_temporary_memory {
    sly_allocation *allocation;
    size_t last_step; /* that uses it so far */
} sly_temporary_memory;

typedef struct sly_recording {
    sly_queue queue;
    sly_recorded_step *steps, **end;
    sly_recorded_step **kept_end; /* after the last call that succeeded */
    size_t steps_added;
    sly_text uses, crossings;                           /* lists of sly_recorded_use and sly_crossing */
    sly_text new_arrays, temporaries, temporary_memory; /* lists of temporaries.h */
    sly_text library_code; /* pointers to the sly_kernel of each that a shared library holds */
    sly_allocation *scratch;
    bool asserts, may_print; /* some kernel does */
} sly_recording;

sley_status sly_start_recording(sly_device *device, sly_recording **recording);

/* Whether a recorded call uses any of the array on this device. */
bool sly_has_recorded_use(const sly_recording *recording, const sley_array *array, const sly_device *device);

/* Gives a use its replica, and moves nothing. */
sley_status sly_place_for_recording(const sly_recording *recording, sly_use *use);

/* For each use that was placed, once the call's commands are in. If the call has failed, they are taken out again. */
void sly_record_use(sly_recording *recording, const sly_use *use, bool has_succeeded);

void sly_record_crossing(sly_recording *recording, const sly_crossing *crossing);

/* Scratch memory stays with the recording, and its later commands share it. NULL if none is large enough. */
sly_allocation *sly_reuse_scratch(sly_recording *recording, sley_index bytes);
void sly_keep_scratch(sly_recording *recording, sly_allocation *allocation);

/* Fails if the program has closed a library whose code the steps use. */
sley_status sly_check_code_is_loaded(const sly_recording *recording);

/* Sets the recorded_count of each launch, once all are in. */
void sly_count_recorded_indices(sly_recording *recording);

/* Fails if any of its lists is incomplete. */
sley_status sly_check_recording(const sly_recording *recording);

/* Accepts NULL. */
void sly_free_recording(sly_recording *recording);

#endif
