#include "runtime/sequence/stencil_chain.h"

#include "runtime/launch/kernel.h"

enum { RANK = 2 };

typedef struct sly_stencil_field field;

static const sly_launch *launch_at(const sly_candidates *candidates, int k)
{
    return sly_launch_of(candidates->steps[k]->step);
}

static bool has_same_indices(const sly_candidates *candidates, int k)
{
    if (candidates->steps[k]->step->kind != SLY_LAUNCH_STEP)
        return false;
    const sly_launch *const first = launch_at(candidates, 0), *const launch = launch_at(candidates, k);
    return launch->kernel->rank == RANK && memcmp(launch->origin, first->origin, RANK * sizeof(sley_index)) == 0 &&
           memcmp(launch->size, first->size, RANK * sizeof(sley_index)) == 0;
}

bool sly_is_same_grid(const sly_argument *view, sley_type type, const sly_launch *launch, int parameter)
{
    const sly_argument *const other = &launch->arguments[parameter];
    const sley_parameter_ *const given = &launch->kernel->parameters[parameter];
    return view->memory == other->memory && given->rank == RANK && !other->block_stride &&
           view->offset == other->offset && sly_same_type(type, given->type) &&
           memcmp(view->size, other->size, RANK * sizeof(sley_index)) == 0 &&
           memcmp(view->stride, other->stride, RANK * sizeof(sley_index)) == 0;
}

static bool is_field(const field *wanted, const sly_launch *launch, int parameter)
{
    return sly_is_same_grid(wanted->view, wanted->type, launch, parameter);
}

static int find_field(const sly_stencil_chain *chain, const sly_launch *launch, int parameter)
{
    for (int k = 0; k < chain->field_count; k++)
        if (is_field(&chain->fields[k], launch, parameter))
            return k;
    return SLY_NO_FIELD;
}

static bool overwrites(const sly_launch *launch, int parameter)
{
    return launch->state->summary.own_stored >> parameter & 1;
}

static bool writes(const sly_launch *launch, int parameter)
{
    return launch->state->summary.written >> parameter & 1;
}

static bool bind_reads(sly_stencil_chain *chain, const sly_analysed_step *step)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const int found = find_field(chain, launch, k);
        if (found == SLY_NO_FIELD || overwrites(launch, k))
            continue;
        if (writes(launch, k) || !sly_may_lie_in_tile(step, k))
            return false;
        chain->fields_of[chain->count][k] = (int8_t)found;
    }
    return true;
}

static bool bind_writes(sly_stencil_chain *chain, const sly_analysed_step *step)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (!writes(launch, k))
            continue;
        int found = find_field(chain, launch, k);
        if (!overwrites(launch, k) || !sly_may_lie_in_tile(step, k) ||
            (found == SLY_NO_FIELD && chain->field_count == SLY_MOST_FIELDS))
            return false;
        if (found == SLY_NO_FIELD)
            found = chain->field_count++;
        chain->fields[found] = (field){&launch->arguments[k], launch->kernel->parameters[k].type, chain->count};
        chain->fields_of[chain->count][k] = (int8_t)found;
    }
    return true;
}

/* For `ours`, of step `later`, and `theirs` of the same step or an earlier one, which conflict. Fields take care of
 * what a later step reads, and of what it overwrites unless that is the last step's store to memory that a tile reads.
 */
static bool is_harmless(const sly_stencil_chain *chain, int earlier, const sly_byte_access *theirs, int later,
                        const sly_byte_access *ours)
{
    if (earlier == later)
        return theirs->parameter == ours->parameter;
    const int found = find_field(chain, sly_launch_of(chain->steps[later]->step), ours->parameter);
    if (found == SLY_NO_FIELD ||
        found != find_field(chain, sly_launch_of(chain->steps[earlier]->step), theirs->parameter))
        return false;
    return chain->fields_of[later][ours->parameter] == found || chain->fields_of[earlier][theirs->parameter] == found;
}

static bool has_harmful_conflict(const sly_stencil_chain *chain, int later)
{
    const sly_analysed_step *const step = chain->steps[later];
    for (int earlier = 0; earlier <= later; earlier++) {
        const sly_analysed_step *const other = chain->steps[earlier];
        for (const sly_byte_access *ours = step->accesses; ours < step->accesses + step->access_count; ours++)
            for (const sly_byte_access *theirs = other->accesses; theirs < other->accesses + other->access_count;
                 theirs++)
                if (sly_may_conflict(ours, theirs) && !is_harmless(chain, earlier, theirs, later, ours))
                    return true;
    }
    return false;
}

static const sly_byte_access *write_of(const sly_stencil_chain *chain, int number)
{
    const int writer = chain->fields[number].writer;
    const sly_byte_access *access = chain->steps[writer]->accesses;
    const sly_byte_access *const end = access + chain->steps[writer]->access_count;
    while (access < end && chain->fields_of[writer][access->parameter] != number)
        access++;
    return access < end ? access : NULL;
}

/* Whether the next step that touches the field, from the chain's last on, only overwrites it. What that last step reads
 * of it comes from the tile. */
static bool is_overwritten(const sly_stencil_chain *chain, int number, const sly_candidates *candidates)
{
    const sly_byte_access *const written = write_of(chain, number);
    for (int k = chain->count - 1; written && k < candidates->count; k++) {
        const sly_analysed_step *const step = candidates->steps[k];
        bool is_touched = false;
        for (const sly_byte_access *access = step->accesses; access < step->accesses + step->access_count; access++) {
            if (!sly_may_share(access, written) || (k < chain->count && !access->writes))
                continue;
            if (!has_same_indices(candidates, k) ||
                !is_field(&chain->fields[number], launch_at(candidates, k), access->parameter) ||
                !overwrites(launch_at(candidates, k), access->parameter))
                return false;
            is_touched = true;
        }
        if (is_touched)
            return true;
    }
    return false;
}

/* From the last step back, each step's halo covers what its readers reach. False if a step has no reader. */
static bool find_halos(sly_stencil_chain *chain)
{
    sley_index wanted[SLY_MOST_FIELDS][RANK] = {{0}};
    bool is_wanted[SLY_MOST_FIELDS] = {false};
    for (int n = chain->count - 1; n >= 0; n--) {
        const sly_launch *const launch = sly_launch_of(chain->steps[n]->step);
        bool has_reader = n == chain->count - 1;
        for (int k = 0; k < launch->kernel->parameter_count; k++) {
            const int number = (int)chain->fields_of[n][k];
            if (number == SLY_NO_FIELD || !writes(launch, k))
                continue;
            for (int axis = 0; axis < RANK; axis++) {
                chain->halos[n][axis] = sly_max(chain->halos[n][axis], wanted[number][axis]);
                wanted[number][axis] = 0;
            }
            has_reader |= is_wanted[number];
            is_wanted[number] = false;
        }
        for (int k = 0; k < launch->kernel->parameter_count; k++) {
            const int number = (int)chain->fields_of[n][k];
            if (number == SLY_NO_FIELD || writes(launch, k))
                continue;
            for (int axis = 0; axis < RANK; axis++)
                wanted[number][axis] = sly_max(wanted[number][axis],
                                               chain->halos[n][axis] + sly_max(chain->steps[n]->reaches[k][axis][0],
                                                                               chain->steps[n]->reaches[k][axis][1]));
            is_wanted[number] = true;
        }
        if (!has_reader)
            return false;
    }
    return true;
}

bool sly_find_stencil_chain(sly_stencil_chain *chain, const sly_candidates *candidates, int count)
{
    *chain = (sly_stencil_chain){0};
    memset(chain->fields_of, SLY_NO_FIELD, sizeof chain->fields_of);
    for (; chain->count < count; chain->count++) {
        const sly_analysed_step *const step = chain->steps[chain->count] = candidates->steps[chain->count];
        if (!has_same_indices(candidates, chain->count) || sly_launch_of(step->step)->kernel->totals_size > 0 ||
            !bind_reads(chain, step) || (chain->count < count - 1 && !bind_writes(chain, step)))
            return false;
    }
    for (int k = 0; k < count; k++)
        if (has_harmful_conflict(chain, k))
            return false;
    for (int k = 0; k < chain->field_count; k++) {
        const field *const written = &chain->fields[k];
        if (!is_overwritten(chain, k, candidates) &&
            !sly_dies_among(candidates, written->view->memory, written->writer, count))
            return false;
    }
    return find_halos(chain);
}
