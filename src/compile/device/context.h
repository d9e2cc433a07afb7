// What a kernel's helpers may need of its launch. OpenCL has no variables at file scope, so this goes from call to
// call, as sley_here, in kernels that use it.

// The first mistake of a launch, as backend/gpu/faults.c reads it. An access out of bounds goes to the bytes that
// follow.
typedef struct sley_fault {
    int is_claimed, site, parameter, axis; // an assertion has the parameter -1
    sley_index wanted, size;
    sley_index index[8];
    int kernel_number;
    char padding[156];
} sley_fault;

typedef struct sley_context {
    sley_global sley_fault *fault;
    int kernel_number;
    sley_index indices[SLEY_RANK];
    bool is_stopped;          // by a failed `assert`
    sley_global char *tables; // those that are too large for constant memory
    bool is_interior;         // the index is inside all the borders of compile/patterns.h

    // The group that runs the index: see groups.h.
    int lanes, entry_lanes; // its threads in this block, now and before it split
    int most_turns;         // of a loop that it will take on; 0 for any
    bool has_acted, has_deferred;
    bool is_giant;   // its loop is a scout's to run: see entry.h
    bool is_idle;    // it is beyond the launch: it follows the last index to its barriers, with no turns or effects
    int totals_from; // the interleaved group whose totals it takes: itself, or if it is idle, the last index's
    sley_shared long *exchange;
    int blocks, block; // of its team
    unsigned arrivals; // at the team's barriers so far
    sley_global unsigned *team_count;
    sley_global long *team_totals;
} sley_context;
#define sley_is_interior(here) ((here)->is_interior)

sley_inline void sley_report(const sley_context *here, int site, int parameter, int axis, sley_index wanted,
                             sley_index size)
{
    sley_global sley_fault *const fault = here->fault;
    if (sley_claim(&fault->is_claimed)) {
        fault->kernel_number = here->kernel_number;
        fault->site = site;
        fault->parameter = parameter;
        fault->axis = axis;
        fault->wanted = wanted;
        fault->size = size;
        for (int k = 0; k < SLEY_RANK; k++)
            fault->index[k] = here->indices[k];
    }
}

// Returns where the access may go instead.
sley_inline sley_global char *sley_out_of_bounds(const sley_context *here, int site, int parameter, int axis,
                                                 sley_index wanted, sley_index size)
{
    sley_report(here, site, parameter, axis, wanted, size);
    sley_stop_thread();
    return (sley_global char *)(here->fault + 1);
}

sley_inline bool sley_assert(const sley_context *here, int site, bool holds)
{
    if (!holds)
        sley_report(here, site, -1, 0, 0, 0);
    return holds;
}

sley_inline void sley_require(sley_context *here, int site, bool holds)
{
    here->is_stopped = !sley_assert(here, site, holds);
}
#define sley_is_stopped(here) ((here)->is_stopped)
#define sley_resume(here) ((here)->is_stopped = false)
