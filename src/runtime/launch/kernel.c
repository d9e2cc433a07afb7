#include "runtime/launch/kernel.h"

#include "base/os/lock.h"
#include "base/os/module.h"
#include "compile/facts.h"

#include <string.h>

static sly_mutex lock;

/* A state is never freed, as another thread may be launching while the process exits. The list keeps it reachable
 * after the library that held its kernel is closed. */
static sly_kernel *all_states;

/* Of code that only the host compiler can read, any mention counts. */
static sley_status analyse(sly_kernel *state, const sley_kernel_ *kernel)
{
    sley_status status = sly_summarise(&state->summary, kernel, false);
    state->asserts = state->summary.traits.asserts;
    state->may_print = state->summary.traits.prints;
    if (!state->summary.is_known) {
        state->asserts = sly_may_mention(kernel, "sley_assert") || sly_may_mention(kernel, "sley_native_assert");
        state->may_print = sly_may_mention(kernel, "printf");
    }
    if (status == SLEY_OK && state->summary.is_known)
        status = sly_fingerprint_parameters(state->fingerprints, kernel);
    for (int k = 0; k < kernel->parameter_count; k++)
        state->has_fingerprints |= state->fingerprints[k] != 0;
    if (status != SLEY_OK)
        sly_free_summary(&state->summary);
    return status;
}

static sley_status make_state(const sley_kernel_ *kernel)
{
    const size_t name_size = strlen(kernel->name) + 1;
    sly_kernel *const state = malloc(sizeof *state + name_size);
    if (!state)
        return sly_out_of_memory();
    *state = (sly_kernel){.slot = sly_is_in_library(kernel->state) ? kernel->state : NULL, .next = all_states};
    memcpy(state->name, kernel->name, name_size);
    const sley_status status = analyse(state, kernel);
    if (status == SLEY_OK)
        __atomic_store_n(kernel->state, all_states = state, __ATOMIC_RELEASE);
    else
        free(state);
    return status;
}

sley_status sly_kernel_state(const sley_kernel_ *kernel, sly_kernel **state)
{
    *state = __atomic_load_n(kernel->state, __ATOMIC_ACQUIRE);
    if (*state)
        return SLEY_OK;
    sly_lock_mutex(&lock);
    const sley_status status = *kernel->state ? SLEY_OK : make_state(kernel);
    *state = *kernel->state;
    sly_unlock_mutex(&lock);
    return status;
}

sley_status sly_own_code_state(const sly_computation *job, sly_kernel **state)
{
    const sley_test_ *const test = job->predicate.sley_test_of_;
    const sley_comparator_ *const comparator = job->comparison.sley_comparator_of_;
    *state = NULL;
    if (comparator)
        return sly_kernel_state(comparator->kernel(), state);
    if (!test && !(job->op && job->op->kernel))
        return SLEY_OK;
    return sly_kernel_state(test ? test->kernel() : job->op->kernel(), state);
}

bool sly_is_loaded(const sly_kernel *state)
{
    return !state->slot || sly_still_holds(state->slot, &state, sizeof(sly_kernel *));
}
