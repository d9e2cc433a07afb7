/* Errors travel up in two steps. Whoever finds one states the cause with sly_fail. The public function, once it holds
 * no lock, passes its status to sly_report, which adds the call's name and tells the handler. A cause that is never
 * reported, as when a probe is expected to fail, leaves no trace. */
#ifndef SLY_BASE_ERROR_H
#define SLY_BASE_ERROR_H

#include "base/util.h"

#include <sley/status.h>

#include <stdatomic.h>

/* A macro, so that analysers see which status comes back. The arguments may include sly_cause(). */
#define sly_fail(status, ...) (sly_set_cause(__VA_ARGS__), (sley_status)(status))
#define sly_out_of_memory() sly_fail(SLEY_ERROR_MEMORY, "out of host memory")

SLY_PRINTF(1, 2) void sly_set_cause(const char *format, ...);

/* States a cause that the handler has already heard: that of a failed array. */
void sly_set_old_cause(const char *message);

const char *sly_cause(void);

void sly_announce(const char *call, sley_status status);

static inline sley_status sly_report(const char *call, sley_status status)
{
    if (status != SLEY_OK)
        sly_announce(call, status);
    return status;
}

/* The whole body of a public function that is made of other public calls and launches, given the expression that does
 * its work. The handler hears none of their errors, and then the first cause once, under this function's name. */
#define SLY_COMPOUND_CALL(...) (sly_begin_compound_call(), sly_end_compound_call(__func__, (__VA_ARGS__)))
void sly_begin_compound_call(void);
sley_status sly_end_compound_call(const char *call, sley_status status);

/* Tells the handler; call it with no lock held. */
SLY_PRINTF(1, 2) void sly_warn(const char *format, ...);

/* While the process exits: prints the cause of an error that no call has returned, and makes the exit status a failure.
 */
void sly_fail_at_exit(void);

/* Whether sley_must is ending the program. */
extern atomic_bool sly_is_giving_up;

#endif
