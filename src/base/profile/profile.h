/* Where the time went: the timeline of SLEY_TRACE, and the table of SLEY_PROFILE. Both are finished at exit. */
#ifndef SLY_BASE_PROFILE_PROFILE_H
#define SLY_BASE_PROFILE_PROFILE_H

#include "base/error.h"

#include <sley/types.h>

/* One piece of work. Its texts are copies, as a library that holds a kernel may be closed before that is timed. */
typedef struct sly_span {
    char name[64];
    const char *kind, *device; /* which last as long as the process */
    int track;                 /* a thread's id, or a number that sly_name_track has had */
    int64_t start, end;        /* by sly_nanoseconds */
    sley_index bytes;          /* read and written */
    char call[64], labels[256];
} sly_span;

/* It is set before the first device opens, and the functions below are only for when it is. */
extern atomic_bool sly_profile_is_on;

static inline bool sly_is_profiling(void)
{
    return atomic_load_explicit(&sly_profile_is_on, memory_order_relaxed);
}

/* Reads the variables, once that has worked. */
sley_status sly_start_profile(void);

/* False in a forked child, which must leave its parent's profile alone. */
bool sly_owns_profile(void);

void sly_name_track(int track, const char *name);
void sly_add_span(const sly_span *span);

/* For work whose time can't be had. */
void sly_lose_span(void);

/* The bytes in use on a device have changed by this much. */
void sly_note_memory(const char *device, sley_index change);

/* A plain wrap has moved these bytes since `start`. `is_emulated` says that the device's times mean nothing. */
void sly_note_wrap_transfer(const char *wrap, const char *device, sley_index bytes, int64_t start, bool is_emulated);

/* This thread has compiled or loaded a kernel since `start`. The second gives the end of the last such time. */
void sly_note_build(const char *kernel, bool was_cached, int64_t start);
int64_t sly_last_build(void);

#endif
