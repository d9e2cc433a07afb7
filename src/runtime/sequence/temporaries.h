/* Arrays that are made and destroyed inside a recording. The sequence keeps their memory, and those whose lives don't
 * overlap share it. */
#ifndef SLY_RUNTIME_TEMPORARIES_H
#define SLY_RUNTIME_TEMPORARIES_H

#include "runtime/sequence/recording.h"

/* The recording's thread has made this array. */
void sly_note_new_array(sly_recording *recording, uint64_t id);

/* The recording's thread is about to destroy the buffer, whose use lock it has to itself. If that is a temporary, the
 * recording forgets its uses, and takes over any memory that the steps need. */
void sly_keep_if_temporary(sly_recording *recording, sly_buffer *buffer);

#endif
