/* What the library learns about a kernel as it runs. It hangs off the kernel's description, so a launch finds it
 * without hashing anything. */
#ifndef SLY_RUNTIME_KERNEL_H
#define SLY_RUNTIME_KERNEL_H

#include "base/error.h"
#include "base/os/lock.h"
#include "compile/summary.h"
#include "runtime/launch/computation.h"

#include <sley/detail/launch.h>

#include <stdatomic.h>

/* How the kernel has run on the CPU. It only steers the use of threads, so a lost update does no harm. */
typedef struct sly_pace {
    _Atomic float seconds_per_index; /* on one thread; 0 until measured */
    atomic_uint launches;
    atomic_bool was_parallel;
} sly_pace;

typedef struct sly_kernel {
    sly_pace pace;
    sly_summary summary;
    bool asserts, may_print;
    bool has_fingerprints;
    uint32_t fingerprints[SLEY_MAX_PARAMETERS_]; /* of its parameters' types: see sley_type */

    sly_mutex lock;                          /* for translating and compiling */
    struct sly_compiled *_Atomic compiled;   /* for each GPU, in a list that only grows */
    struct sly_generated *_Atomic generated; /* for the CPU, likewise */
    struct sly_may_accesses *may_accesses;   /* once a sequence has needed them */

    uint64_t explained[8]; /* hashes of the launches that SLEY_EXPLAIN has printed */
    int explained_count;

    void *const *slot; /* that points here, if that is in a shared library; else NULL */
    struct sly_kernel *next;
    char name[];
} sly_kernel;

sley_status sly_kernel_state(const sley_kernel_ *kernel, sly_kernel **state);

/* That of a computation's own operator, predicate or comparison; NULL if it has none. */
sley_status sly_own_code_state(const sly_computation *job, sly_kernel **state);

/* Whoever keeps a kernel's description past the call that brought it must ask this before each use. */
bool sly_is_loaded(const sly_kernel *state);

#endif
