/* Sequences: launches, copies and fills that are recorded once and replayed at little cost. On CUDA a sequence is a
 * graph, and elsewhere a list. */
#ifndef SLEY_SEQUENCE_H
#define SLEY_SEQUENCE_H

#include <sley/status.h>

#include <stdint.h>

/** A handle, to pass by value. */
typedef struct sley_sequence {
    uint64_t id;
} sley_sequence;

/** From now on this thread's launches, copies and fills are checked and recorded, with their views and the values of
 * their arguments, but not run. A call that fails is left out. Calls that wait, change the queue or the length of an
 * array, or move data to or from a host pointer fail until the sequence is ended. */
SLEY_API_ sley_status sley_begin_sequence(void);

/** Stops recording, whether or not it succeeds. The caller owns the sequence; on error it is cleared. */
SLEY_API_ sley_status sley_end_sequence(sley_sequence *sequence);

/** Queues the whole sequence on the current queue, which must be of the device that recorded it. Stale data is brought
 * over first. If one of its arrays has been destroyed, has shrunk or has moved, it fails and runs nothing. */
SLEY_API_ sley_status sley_replay(sley_sequence sequence);

/** Frees it and clears *sequence. Queued replays still finish. Does nothing to a cleared handle. */
SLEY_API_ sley_status sley_destroy_sequence(sley_sequence *sequence);

#endif
