/* The two things that a profile becomes. One thread at a time calls these. */
#ifndef SLY_BASE_PROFILE_OUTPUTS_H
#define SLY_BASE_PROFILE_OUTPUTS_H

#include "base/profile/profile.h"

/* The timeline. Without an open one, the others do nothing. */
sley_status sly_open_trace(const char *pattern);
void sly_trace_name(int track, const char *name);
void sly_trace_span(const sly_span *span);
void sly_trace_memory(const char *device, sley_index bytes);
sley_status sly_close_trace(void);

/* The table. The first is false without memory, and the second gives the bytes that are now in use. */
bool sly_tally_span(const sly_span *span);
sley_index sly_tally_memory(const char *device, sley_index change);
void sly_tally_wrap_transfer(const sly_span *span, bool is_emulated);
void sly_print_tally(void);

#endif
