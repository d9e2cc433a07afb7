#include "runtime/sequence/chain.h"

#include "base/util.h"
#include "runtime/launch/kernel.h"

/* An element may be loaded though the kernel wouldn't have, so all the indices must be inside the view. */
static bool is_used_elementwise(const sly_analysed_step *step, int parameter)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    bool holds = (step->own & step->may_accesses->direct) >> parameter & 1;
    for (int axis = 0; holds && axis < launch->kernel->rank; axis++)
        holds = launch->origin[axis] >= 0 &&
                launch->origin[axis] + launch->size[axis] <= launch->arguments[parameter].size[axis];
    return holds;
}

static bool is_same_array(const sly_chain_array *a, const sly_chain_array *b)
{
    return a->memory == b->memory && a->offset == b->offset && a->type.scalar == b->type.scalar &&
           memcmp(a->stride, b->stride, sizeof a->stride) == 0;
}

/* For the step that is being added. `use` says what it does with the array. False if there is no room. */
static bool bind(sly_chain *chain, int parameter, sly_chain_array use)
{
    int k = 0;
    for (int axis = 0; axis < chain->extent.rank; axis++)
        use.stride[axis] *= chain->extent.size[axis] > 1;
    while (k < chain->array_count && !is_same_array(&chain->arrays[k], &use))
        k++;
    if (k == SLY_MOST_CHAIN_ARRAYS)
        return false;
    sly_chain_array *const array = &chain->arrays[k];
    if (k == chain->array_count) {
        *array = use;
        chain->array_count++;
    }
    array->is_loaded |= use.is_loaded && (!array->is_written || array->last_step == chain->count);
    array->is_written |= use.is_written;
    chain->arrays_of[chain->count][parameter] = (int8_t)k;
    return true;
}

static bool bind_launch(sly_chain *chain, const sly_analysed_step *step, sly_phrase *obstacle)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    const sly_summary *const summary = &launch->state->summary;
    const int rank = launch->kernel->rank;
    const size_t bytes = (size_t)rank * sizeof(sley_index);
    if (rank != chain->extent.rank || memcmp(launch->size, chain->extent.size, bytes) != 0 ||
        memcmp(launch->origin, chain->origin, bytes) != 0) {
        *obstacle = sly_phrase_of("%s runs over other indices", launch->kernel->name);
        return false;
    }
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (!is_used_elementwise(step, k))
            continue;
        const sly_argument *const view = &launch->arguments[k];
        sly_chain_array use = {.memory = view->memory,
                               .offset = view->offset,
                               .type = launch->kernel->parameters[k].type,
                               .is_loaded = !(summary->own_stored >> k & 1),
                               .is_written = summary->written >> k & 1,
                               .last_step = chain->count};
        for (int axis = 0; axis < rank; axis++) {
            use.stride[axis] = view->stride[axis];
            use.offset += launch->origin[axis] * view->stride[axis] * use.type.size;
        }
        if (!bind(chain, k, use)) {
            *obstacle = sly_phrase_of("a chain has at most %d arrays", SLY_MOST_CHAIN_ARRAYS);
            return false;
        }
    }
    return true;
}

/* Sees one side of a move as a view with the chain's extent. */
static bool reshape_side(sly_chain_array *array, const sly_chain *chain, const sly_move *move, const sly_side *side)
{
    const sley_index size = array->type.size;
    const int rank = move->loops.rank;
    sley_array view = {.extent = move->loops, .type = array->type};
    if (rank == SLEY_MAX_RANK || move->run % size != 0)
        return false;
    for (int axis = 0; axis < rank; axis++) {
        if (side->stride[axis] % size != 0)
            return false;
        view.stride[axis] = side->stride[axis] / size;
    }
    view.extent.size[view.extent.rank++] = move->run / size;
    view.stride[rank] = 1;
    if (side->offset % size != 0 || sly_element_count(&view.extent) != sly_element_count(&chain->extent) ||
        !sly_restride(&view, &chain->extent))
        return false;
    array->offset = side->offset;
    memcpy(array->stride, view.stride, (size_t)chain->extent.rank * sizeof(sley_index));
    return true;
}

static bool is_plain_number(sley_scalar scalar)
{
    const sly_family family = sly_scalar_family(scalar);
    return family == SLY_SIGNED || family == SLY_UNSIGNED || scalar == SLEY_FLOAT32 || scalar == SLEY_FLOAT64;
}

static bool bind_move(sly_chain *chain, const sly_recorded_step *step, sly_phrase *obstacle)
{
    const sly_move *const move = &step->move;
    bool fits = !sly_converts(move) && is_plain_number(move->to_scalar);
    const sley_type type = fits ? sly_scalar_type(move->to_scalar) : (sley_type){0};
    sly_chain_array to = {.memory = step->to, .type = type, .is_written = true, .last_step = chain->count};
    sly_chain_array from = {.readable = step->from, .type = type, .is_loaded = true, .last_step = chain->count};
    if (step->kind == SLY_FILL_STEP)
        fits = fits && step->bytes <= type.size;
    else
        fits = fits && reshape_side(&from, chain, move, &move->from) && bind(chain, 1, from);
    fits = fits && reshape_side(&to, chain, move, &move->to) && bind(chain, 0, to);
    if (!fits)
        *obstacle = sly_phrase_of("%s does not just move one number for each index", sly_name_of_step(step));
    return fits;
}

/* Of one access of the step that is being added, with any step's so far. */
static bool has_conflict(const sly_chain *chain, const sly_byte_access *ours, sly_phrase *obstacle)
{
    const int array = (int)chain->arrays_of[chain->count][ours->parameter];
    for (int n = 0; n <= chain->count; n++) {
        const sly_analysed_step *const step = chain->steps[n];
        for (const sly_byte_access *theirs = step->accesses; theirs < step->accesses + step->access_count; theirs++) {
            const bool is_same_view = n == chain->count && theirs->parameter == ours->parameter;
            const bool is_same_element = array != SLY_NO_ARRAY && array == chain->arrays_of[n][theirs->parameter];
            if (is_same_view || is_same_element || !sly_may_conflict(ours, theirs))
                continue;
            *obstacle = sly_phrase_of("%s may meet %s at another index",
                                      sly_describe_access(chain->steps[chain->count], ours).text,
                                      sly_describe_access(step, theirs).text);
            return true;
        }
    }
    return false;
}

/* If it can't, it spoils the chain's arrays. */
static bool add_step(sly_chain *chain, const sly_analysed_step *step, sly_phrase *obstacle)
{
    chain->steps[chain->count] = step;
    memset(chain->arrays_of[chain->count], SLY_NO_ARRAY, sizeof chain->arrays_of[0]);
    if (step->step->kind == SLY_LAUNCH_STEP ? !bind_launch(chain, step, obstacle)
                                            : !bind_move(chain, step->step, obstacle))
        return false;
    for (int k = 0; k < step->access_count; k++)
        if (has_conflict(chain, &step->accesses[k], obstacle))
            return false;
    for (int k = 0; k < SLEY_MAX_PARAMETERS_; k++)
        if (chain->arrays_of[chain->count][k] != SLY_NO_ARRAY)
            chain->arrays[chain->arrays_of[chain->count][k]].last_step = chain->count;
    chain->count++;
    return true;
}

void sly_find_chain(sly_chain *chain, const sly_candidates *candidates, int most, sly_phrase *obstacle)
{
    int first_launch = 0;
    most = (int)sly_min(most, candidates->count);
    chain->count = chain->array_count = 0;
    chain->source = SLY_NO_ARRAY;
    chain->is_overwritten = false;
    while (first_launch < most && candidates->steps[first_launch]->step->kind != SLY_LAUNCH_STEP)
        first_launch++;
    if (first_launch == most) {
        *obstacle = sly_phrase_of("fills and copies are fused only with a kernel");
        return;
    }
    const sly_launch *const launch = sly_launch_of(candidates->steps[first_launch]->step);
    chain->origin = launch->origin;
    chain->extent.rank = launch->kernel->rank;
    memcpy(chain->extent.size, launch->size, (size_t)launch->kernel->rank * sizeof(sley_index));
    while (chain->count < most) {
        if (!add_step(chain, candidates->steps[chain->count], obstacle)) {
            sly_find_chain(chain, candidates, chain->count, &(sly_phrase){""});
            return;
        }
    }
    for (int k = 0; k < chain->array_count; k++)
        chain->arrays[k].is_dead =
            sly_dies_among(candidates, chain->arrays[k].memory, chain->arrays[k].last_step, chain->count);
}
