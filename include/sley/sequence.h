/* Sequences: launches, copies and fills that are recorded once, fused where that pays, and replayed at little cost. A
 * replay gives the bits that the calls would, made one by one. */
#ifndef SLEY_SEQUENCE_H
#define SLEY_SEQUENCE_H

#include <sley/array.h>
#include <sley/status.h>

#include <stdbool.h>
#include <stdint.h>

/** A handle, to pass by value. */
typedef struct sley_sequence {
    uint64_t id;
} sley_sequence;

/** From now on this thread's launches, copies and fills are checked and recorded, with their views and the values of
 * their arguments, but not run. A call that fails is left out. Until the sequence is ended, calls fail that mark, wait
 * for or change the current queue, change an array's length, or take or update host memory. Earlier events can still be
 * waited for and timed. A pinned array that has been copied straight over the bus can be used in no other way.
 *
 * An array that is created and destroyed inside the recording is a temporary. The sequence keeps what memory it needs,
 * and each replay finds its elements undefined. */
SLEY_API_ sley_status sley_begin_sequence(void);

/** Stops recording, whether or not it succeeds. The caller owns the sequence; on error it is cleared. It fails if a
 * replay would, as when a recorded array that is no temporary has been destroyed. */
SLEY_API_ sley_status sley_end_sequence(sley_sequence *sequence);

/** Stops recording, if this thread is, and drops what was recorded. The end of the thread does so too. */
SLEY_API_ void sley_cancel_sequence(void);

/** Whether this thread has begun a sequence, and not yet ended or cancelled it. */
SLEY_API_ bool sley_is_recording(void);

/** Queues the whole sequence on the current queue, which must be of the device that recorded it. Stale data is brought
 * over first. If one of its arrays has been destroyed, has moved, or has shrunk so that a recorded view no longer fits,
 * it fails and runs nothing. */
SLEY_API_ sley_status sley_replay(sley_sequence sequence);

/** As that many calls of sley_replay, but work can be fused across the rounds, and plain wraps move only once.
 * The first such call compiles what that takes, even for 0 rounds. */
SLEY_API_ sley_status sley_replay_times(sley_sequence sequence, sley_index rounds);

/** Replays it while the one integer or bool in `flag` is not 0, testing before each round, and at most `most_rounds`
 * times. On CUDA the GPU tests the flag, where the driver allows. Otherwise the call waits for the queue, on OpenCL
 * often only once for many rounds, and a failed assertion ends the rounds. */
SLEY_API_ sley_status sley_replay_while(sley_sequence sequence, sley_array flag, sley_index most_rounds);

/** Frees it and clears *sequence. Queued replays still finish. Does nothing to a cleared handle. */
SLEY_API_ sley_status sley_destroy_sequence(sley_sequence *sequence);

#endif
