/* Makes things fail under the static library: its allocations, compilations and writes through the linker, and a
 * device's work through the back end's table. */
#ifndef TESTS_INJECT_H
#define TESTS_INJECT_H

#include <sley/sley.h>

typedef enum fault_kind {
    HOST_MEMORY,
    DEVICE_MEMORY, /* pinned memory too */
    COPY,          /* a fill or a transfer too */
    LAUNCH,        /* an algorithm too, and each of a GPU's grids */
    EVENT,         /* a queue too */
    COMPILE,
    FILE_WRITE,
    FAULT_KINDS
} fault_kind;

typedef struct fault_plan {
    enum {
        NO_FAULT,
        EACH_CALL_SITE, /* the first time that any kind is reached through the same few callers */
        ONCE,           /* the kind's chance with this number, from 1 */
        FROM_THEN_ON    /* that, and the later ones */
    } when;
    fault_kind kind;
    int number;
} fault_plan;

typedef struct injection {
    fault_plan plan;
    bool is_armed;
    int chances;             /* that the plan's kind has had */
    int faults[FAULT_KINDS]; /* so far */
    long allocations;        /* of devices' and pinned memory, that have not been released */

    /* The checking device runs its work long after the call has succeeded, so a fault then is no call's to undo. The
     * faults fall either there or everywhere else. */
    bool hits_deferred_work;
} injection;

extern injection injected;

/* Gives the plan a chance, and says whether it takes it. */
bool fails(fault_kind kind);

/* Once the current device is open, and before anything uses it. */
void take_over_devices(void);

#endif
