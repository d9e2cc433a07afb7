/* A plain wrap's elements live in the program's memory, which the program may read and write between any two calls. So
 * a replica is only a staging area, with no valid bytes to keep track of: a call on another device uploads each view
 * that it reads, and writes back each view that it writes. The caller holds the buffer's use lock. */
#ifndef SLY_RUNTIME_PLAIN_WRAP_H
#define SLY_RUNTIME_PLAIN_WRAP_H

#include "runtime/memory/use.h"

/* Sets the replica of a use that is not empty, and uploads what it needs. It admits the write-back too, so that a call
 * for which that is forbidden changes nothing. */
sley_status sly_stage_in(sly_use *use);

/* Waits for the work of a use that writes, and downloads its view. */
sley_status sly_write_back(const sly_use *use);

/* sley_discard holds until the next call that uses the wrap, as Sley can't see what the program writes after that. The
 * use lock is exclusive for both. */
void sly_note_discard(const sly_use *use);
bool sly_was_discarded(const sly_use *use);

#endif
