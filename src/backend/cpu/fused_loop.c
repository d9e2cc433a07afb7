#include "backend/cpu/fused_loop.h"

#include "backend/cpu/variants.h"
#include "runtime/launch/kernel.h"

/* In the steps' text. Past these, memory is no longer the limit, and the compiler would take long. */
enum { MOST_OPERATIONS = 2000 };

static int operations_of(const sly_analysed_step *step)
{
    const sly_launch *const launch = sly_as_launch(step->step);
    return launch ? launch->state->summary.traits.operations : 1;
}

bool sly_may_fuse_loops(const sly_candidates *candidates)
{
    double operations = 0;
    for (int k = 0; k < candidates->count; k++)
        if (sly_as_launch(candidates->steps[k]->step))
            operations += (double)candidates->steps[k]->count * operations_of(candidates->steps[k]);
    return sly_repays_compiling(operations);
}

/* NULL if it can. A kernel with a loop has work enough, and one with a border needs the host's loop for that. */
static const char *why_apart(const sly_prepared_launch *step, const sley_kernel_ *first)
{
    const sley_kernel_ *const kernel = step->launch->kernel;
    if (!sly_may_generate_for(step->launch))
        return "gets no generated code";
    if (step->generated.has_border)
        return "has tests for a border";
    if (step->launch->state->summary.traits.has_loop)
        return "has a loop";
    const bool is_alike = kernel->flags == first->flags && sly_fusions_of(kernel) == sly_fusions_of(first);
    return is_alike ? NULL : "was built with other options";
}

/* Beside the chain's arrays, and with the part's zero or its filler. */
static int own_parameters_of(const sly_fused_job *job, int k)
{
    int count = 1;
    for (int n = 0; job->launches[k] && n < job->launches[k]->launch->kernel->parameter_count; n++)
        count += job->chain.arrays_of[k][n] == SLY_NO_ARRAY;
    return count;
}

int sly_count_fusable_steps(const sly_fused_job *job, sly_phrase *obstacle)
{
    const sley_kernel_ *first = NULL;
    int operations = 0, parameters = job->chain.array_count;
    for (int k = 0; k < job->chain.count; k++) {
        const sly_prepared_launch *const step = job->launches[k];
        first = first || !step ? first : step->launch->kernel;
        operations += operations_of(job->chain.steps[k]);
        parameters += own_parameters_of(job, k);
        const char *why = step ? why_apart(step, first) : NULL;
        if (!why && (operations > MOST_OPERATIONS || parameters > SLEY_MAX_PARAMETERS_))
            why = "would make one kernel too long";
        if (why) {
            *obstacle = sly_phrase_of("%s %s", sly_name_of_step(job->chain.steps[k]->step), why);
            return k;
        }
    }
    return job->chain.count;
}

static bool suits_one_loop(const sly_fused_job *job)
{
    double operations = 0;
    for (int k = 0; k < job->chain.count; k++)
        operations += operations_of(job->chain.steps[k]);
    return sly_repays_compiling((double)sly_element_count(&job->chain.extent) * operations) &&
           sly_count_fusable_steps(job, &(sly_phrase){""}) == job->chain.count;
}

/* An algorithm reads its source from memory, or from a buffer that stands in for that. */
static sley_status make_launch(sly_fused_launch *made, const sly_fused_job *job)
{
    sly_chain chain = job->chain;
    if (chain.source != SLY_NO_ARRAY)
        chain.arrays[chain.source].is_dead = false;
    chain.source = SLY_NO_ARRAY;
    const sley_status status = sly_make_fused_launch(made, &chain, SLY_FUSED_LOOP);
    for (int k = 0; k < chain.count; k++)
        made->launch.overlap |= job->launches[k] && job->launches[k]->launch->overlap;
    return status;
}

static sley_status summarise_once(sly_kernel *state, const sley_kernel_ *kernel)
{
    sly_lock_mutex(&state->lock);
    const sley_status status =
        state->summary.is_known || state->summary.mistake ? SLEY_OK : sly_summarise(&state->summary, kernel, false);
    sly_unlock_mutex(&state->lock);
    return status;
}

static void find_arrays(sly_fused_loop *whole)
{
    const sly_fused_form *const form = sly_fused_form_of(whole->work.launch.kernel);
    memset(whole->arrays_of, SLY_NO_ARRAY, sizeof whole->arrays_of);
    for (int k = 0; k < form->variable_count; k++)
        if (form->variables[k].parameter != SLY_NO_PARAMETER)
            whole->arrays_of[form->variables[k].parameter] = (int8_t)k;
}

sley_status sly_fuse_loops(sly_fused_job *job)
{
    if (!suits_one_loop(job))
        return SLEY_OK;
    sly_fused_loop *const whole = calloc(1, sizeof *whole);
    if (!whole)
        return sly_out_of_memory();
    const sly_launch *const launch = &whole->work.launch;
    sley_status status = make_launch(&whole->work, job);
    if (status == SLEY_OK && launch->kernel)
        status = summarise_once(launch->state, launch->kernel);
    if (status == SLEY_OK && launch->kernel)
        status = sly_prepare_step(&whole->prepared, job->cpu, launch);
    if (status != SLEY_OK || !launch->kernel || !whole->prepared.generated.loop) {
        free(whole);
        return status == SLEY_ERROR_MEMORY ? status : SLEY_OK;
    }
    find_arrays(whole);
    job->whole = whole;
    return SLEY_OK;
}
