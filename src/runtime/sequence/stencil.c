#include "runtime/sequence/stencil.h"

#include "runtime/launch/kernel.h"
#include "runtime/sequence/formula_ranges.h"

typedef struct analysis {
    const sly_launch *launch;
    const sly_may_accesses *may;
    uint64_t views; /* that could be near */
    sley_index origin[2], size[2];
    sly_launch part; /* of the launch, which has those */
    sly_formula_ranges bounds;
} analysis;

static void bound_over(analysis *state, sly_rectangle box)
{
    for (int axis = 0; axis < 2; axis++) {
        state->origin[axis] = box.along[axis].begin;
        state->size[axis] = sly_side_of(box, axis);
    }
    sly_bound_formulas(&state->bounds, state->may, (sly_range){0, state->size[0]});
}

static const sly_linear_range *index_of(const analysis *state, const sly_may_access *access, int axis)
{
    return &state->bounds.ranges[access->indices[state->launch->kernel->parameters[access->parameter].rank - 2 + axis]];
}

static bool is_made(const analysis *state, const sly_may_access *access)
{
    return (state->views >> access->parameter & 1) && sly_may_happen(&state->bounds, access);
}

/* Widens the reaches. False if there are none. */
static bool is_near(uint8_t reaches[2][2], const analysis *state, const sly_may_access *access)
{
    for (int axis = 0; axis < 2; axis++) {
        sly_linear_range own = sly_fixed_range(state->origin[axis], state->origin[axis]);
        own.steps[axis] = 1;
        const sly_linear_range distance = sly_add_ranges(&state->bounds, index_of(state, access, axis), -1, &own);
        const sly_linear_range flat = sly_flatten_range(&state->bounds, &distance, 0);
        if (!flat.is_known || sly_max(-flat.lowest, flat.highest) > SLY_WIDEST_REACH)
            return false;
        reaches[axis][0] = (uint8_t)sly_max(reaches[axis][0], -flat.lowest);
        reaches[axis][1] = (uint8_t)sly_max(reaches[axis][1], flat.highest);
    }
    return true;
}

/* The views that one row or column of the launch may touch inside the interior. */
static uint64_t find_intruders(analysis *state, sly_rectangle interior, int axis, sley_index line)
{
    sly_rectangle box = sly_rectangle_of(state->launch);
    uint64_t intruders = 0;
    box.along[axis] = (sly_range){line, line + 1};
    bound_over(state, box);
    for (const sly_may_access *access = state->may->list; access < state->may->list + state->may->count; access++) {
        if (!is_made(state, access))
            continue;
        const sly_linear_range flat = sly_flatten_range(&state->bounds, index_of(state, access, axis), 0);
        if (!flat.is_known || sly_ranges_meet((sly_range){flat.lowest, flat.highest + 1}, interior.along[axis]))
            intruders |= (uint64_t)1 << access->parameter;
    }
    return intruders;
}

/* So many rows and columns at each end may clamp, wrap or do otherwise, within twice as many of either end. */
static void try_edge(sly_stencil *stencil, analysis *state, int edge)
{
    const sly_rectangle all = sly_rectangle_of(state->launch);
    uint64_t far = 0;
    *stencil = (sly_stencil){.interior = sly_shrunk_rectangle(all, 2L * edge)};
    bound_over(state, sly_shrunk_rectangle(all, edge));
    for (const sly_may_access *access = state->may->list; access < state->may->list + state->may->count; access++)
        if (is_made(state, access) && !is_near(stencil->reaches[access->parameter], state, access))
            far |= (uint64_t)1 << access->parameter;
    for (int axis = 0; axis < 2 && far != state->views; axis++)
        for (int k = 0; k < edge; k++)
            far |= find_intruders(state, stencil->interior, axis, all.along[axis].begin + k) |
                   find_intruders(state, stencil->interior, axis, all.along[axis].end - 1 - k);
    for (uint64_t before = 0; far != before;) {
        before = far;
        for (int k = 0; k < state->launch->kernel->parameter_count; k++)
            far |= state->may->tied[k] & (far | ~state->views) ? (uint64_t)1 << k : 0;
    }
    stencil->near = state->views & ~far;
}

static sley_index planes_of(const sly_launch *launch, int parameter)
{
    return launch->kernel->parameters[parameter].rank == 3 ? launch->arguments[parameter].size[0] : 1;
}

static uint64_t find_possible_views(const sly_launch *launch, const sly_may_accesses *may)
{
    uint64_t views = may->windowed & ~may->anywhere;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if ((views >> k & 1) && (!launch->arguments[k].memory || launch->arguments[k].block_stride ||
                                 planes_of(launch, k) > SLY_MOST_PLANES))
            views &= ~((uint64_t)1 << k);
    for (const sly_may_access *access = may->list; access < may->list + may->count; access++)
        if (access->offset != SLY_ZERO || access->size > launch->kernel->parameters[access->parameter].type.size)
            views &= ~((uint64_t)1 << access->parameter);
    return views;
}

static void find_overwritten(sly_stencil *stencil, const analysis *state)
{
    for (uint64_t left = stencil->near & ~state->launch->state->summary.read; left; left &= left - 1) {
        const int k = __builtin_ctzll(left);
        const uint64_t planes = ((uint64_t)1 << planes_of(state->launch, k)) - 1;
        stencil->overwritten |= (state->may->stored_planes[k] & planes) == planes ? left & -left : 0;
    }
}

sley_status sly_find_stencil(sly_stencil *stencil, const sly_analysed_step *step)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    analysis state = {launch, step->may_accesses, .views = find_possible_views(launch, step->may_accesses)};
    state.part = (sly_launch){launch->kernel, launch->state, state.origin, .size = state.size};
    memcpy(state.part.arguments, launch->arguments,
           (size_t)launch->kernel->parameter_count * sizeof *launch->arguments);
    state.bounds = (sly_formula_ranges){
        &state.part, .ranges = calloc((size_t)state.may->formula_count + 1, sizeof(sly_linear_range))};
    if (!state.bounds.ranges)
        return sly_out_of_memory();
    try_edge(stencil, &state, 0);
    for (int edge = 1; stencil->near != state.views && edge <= SLY_WIDEST_REACH &&
                       4L * edge < sly_min(launch->size[0], launch->size[1]);
         edge *= 2) {
        sly_stencil wider;
        try_edge(&wider, &state, edge);
        if (__builtin_popcountll(wider.near) > __builtin_popcountll(stencil->near))
            *stencil = wider;
    }
    find_overwritten(stencil, &state);
    free(state.bounds.ranges);
    return SLEY_OK;
}
