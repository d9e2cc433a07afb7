#include "runtime/sequence/stencil_chain.h"

#include "runtime/launch/kernel.h"

enum {
    NARROWEST_STENCIL = 2 * SLY_WIDEST_REACH + 1,
    WIDEST_BOUNDARY = 16, /* in rows or columns that it takes from the stencils' own interior */
    STENCIL_SHARE = 4     /* a stencil has at least so many times a boundary step's indices */
};

typedef struct finder {
    sly_stencil_chain *chain;
    const sly_candidates *candidates;
    sly_phrase *obstacle;
    sley_index stencil_count; /* the first one's indices */
    sly_rectangle common;     /* the stencils' interiors, inside all fields */
    int boundary;
    uint32_t written;
} finder;

bool sly_may_be_stencil(const sly_analysed_step *step)
{
    if (step->step->kind != SLY_LAUNCH_STEP)
        return false;
    const sly_launch *const launch = sly_launch_of(step->step);
    return launch->kernel->rank == 2 && sly_min(launch->size[0], launch->size[1]) >= NARROWEST_STENCIL;
}

static bool is_same_view(const sly_field *field, const sly_launch *launch, int parameter)
{
    const sly_argument *const ours = field->view, *const other = &launch->arguments[parameter];
    const sley_parameter_ *const given = &launch->kernel->parameters[parameter];
    const size_t bytes = (size_t)field->rank * sizeof(sley_index);
    return ours->memory == other->memory && ours->offset == other->offset && given->rank == field->rank &&
           sly_same_type(field->type, given->type) && memcmp(ours->size, other->size, bytes) == 0 &&
           memcmp(ours->stride, other->stride, bytes) == 0;
}

static int find_field(finder *state, const sly_analysed_step *step, int parameter)
{
    sly_stencil_chain *const chain = state->chain;
    const sly_launch *const launch = sly_launch_of(step->step);
    const sly_argument *const view = &launch->arguments[parameter];
    const int rank = launch->kernel->parameters[parameter].rank;
    for (int k = 0; k < chain->field_count; k++)
        if (is_same_view(&chain->fields[k], launch, parameter))
            return k;
    if (chain->field_count == SLY_MOST_FIELDS)
        return SLY_NO_FIELD;
    chain->fields[chain->field_count] = (sly_field){view,
                                                    launch->kernel->parameters[parameter].type,
                                                    rank,
                                                    rank == 3 ? (int)view->size[0] : 1,
                                                    view->size + rank - 2,
                                                    view->stride + rank - 2,
                                                    sly_bytes_of_view(step, parameter)};
    for (int axis = 0; axis < 2; axis++)
        sly_cut_rectangle(&state->common, axis, (sly_range){0, view->size[rank - 2 + axis]});
    return chain->field_count++;
}

static bool refuse(const finder *state, const sly_chained_step *step, const sly_byte_access *access, const char *why)
{
    *state->obstacle = sly_phrase_of("%s %s", sly_describe_access(step->analysed, access).text, why);
    return false;
}

static bool bind_stencil(finder *state, sly_chained_step *step)
{
    const sly_analysed_step *const analysed = step->analysed;
    const sly_launch *const launch = sly_launch_of(analysed->step);
    const sly_stencil *const stencil = &step->stencil;
    uint32_t read_around = 0, kept = 0;
    for (int axis = 0; axis < 2; axis++)
        sly_cut_rectangle(&state->common, axis, stencil->interior.along[axis]);
    for (uint64_t left = stencil->near; left; left &= left - 1) {
        const int k = __builtin_ctzll(left), field = find_field(state, analysed, k);
        if (field == SLY_NO_FIELD) {
            *state->obstacle = sly_phrase_of("they would have more than %d fields", SLY_MOST_FIELDS);
            return false;
        }
        step->fields_of[k] = (int8_t)field;
        step->used |= 1U << field;
        step->written |= (uint32_t)(launch->state->summary.written >> k & 1) << field;
        read_around |= (uint32_t)sly_has_reach(stencil, k) << field;
        if (!(stencil->overwritten >> k & 1) &&
            !sly_is_born_in(state->candidates, launch->arguments[k].memory, state->chain->count))
            kept |= 1U << field;
    }
    step->renewed = step->written & ~kept;
    state->written |= step->written;
    for (const sly_byte_access *access = analysed->accesses; access < analysed->accesses + analysed->access_count;
         access++) {
        const int field = (int)step->fields_of[access->parameter];
        if (access->is_result)
            return refuse(state, step, access, "is a reduction, whose order would change");
        if (access->writes && (field == SLY_NO_FIELD || (read_around >> field & 1)))
            return refuse(state, step, access, "is written, and not only at each index's own element");
    }
    return true;
}

static sley_index modulo(sley_index a, sley_index b)
{
    return (a % b + b) % b;
}

/* Whether ranges of bytes that are a multiple of `period` apart keep out of those that are so far apart from `inside`.
 */
static bool misses_periodically(sly_range bytes, sly_range inside, sley_index period)
{
    const sley_index from_end = modulo(bytes.begin - inside.end, period);
    return from_end + (bytes.end - bytes.begin) <= period - (inside.end - inside.begin);
}

/* It may lie above or below the interior, in one plane or in each, or beside it. */
static bool misses_interior(const sly_byte_access *access, const sly_field *field, sly_rectangle interior)
{
    const sley_index size = field->type.size, pitch = field->stride[0] * size, step = field->stride[1] * size;
    const sley_index plane = field->planes > 1 ? field->view->stride[0] * size : field->size[0] * pitch;
    if (!sly_may_share(access, &field->bytes))
        return true;
    if (pitch <= 0 || step <= 0 || plane <= 0)
        return false;
    const sley_index first = field->bytes.all.begin + interior.along[0].begin * pitch + interior.along[1].begin * step;
    const sly_range row = {first, first + (sly_side_of(interior, 1) - 1) * step + size};
    const sly_range rows = {first, row.end + (sly_side_of(interior, 0) - 1) * pitch};
    return misses_periodically(access->all, rows, plane) ||
           (access->pitch % plane == 0 && misses_periodically(access->first_row, rows, plane)) ||
           (access->pitch % pitch == 0 && plane % pitch == 0 && misses_periodically(access->first_row, row, pitch));
}

static bool fits_boundary(finder *state, const sly_chained_step *step, const sly_byte_access *access)
{
    const sly_stencil_chain *const chain = state->chain;
    for (int k = 0; k < chain->field_count; k++) {
        if (!access->writes && !(state->written >> k & 1))
            continue;
        while (!misses_interior(access, &chain->fields[k], sly_shrunk_rectangle(state->common, state->boundary)))
            if (++state->boundary > WIDEST_BOUNDARY)
                return refuse(state, step, access, "may lie in the stencils' interior");
    }
    return true;
}

/* A stencil's access that is to no field must be to what no step changes. */
static bool is_steady(const finder *state, const sly_chained_step *step, const sly_byte_access *access)
{
    const sly_stencil_chain *const chain = state->chain;
    for (const sly_chained_step *other = chain->steps; other <= chain->steps + chain->count; other++)
        for (int k = 0; k < other->analysed->access_count; k++)
            if (sly_may_conflict(access, &other->analysed->accesses[k]))
                return refuse(state, step, access, "may read, far from its index, what another step writes");
    return true;
}

static bool are_fields_apart(const finder *state)
{
    const sly_stencil_chain *const chain = state->chain;
    for (int k = 0; k < chain->field_count; k++)
        for (int other = 0; other < chain->field_count; other++)
            if (other != k && (state->written >> k & 1) &&
                sly_may_share(&chain->fields[k].bytes, &chain->fields[other].bytes))
                return false;
    return true;
}

/* With the step that is being added. */
static bool is_chain(finder *state)
{
    const sly_stencil_chain *const chain = state->chain;
    if (!are_fields_apart(state))
        return false;
    for (const sly_chained_step *step = chain->steps; step <= chain->steps + chain->count; step++) {
        for (int k = 0; k < step->analysed->access_count; k++) {
            const sly_byte_access *const access = &step->analysed->accesses[k];
            if (!step->is_stencil && !fits_boundary(state, step, access))
                return false;
            if (step->is_stencil && step->fields_of[access->parameter] == SLY_NO_FIELD &&
                !is_steady(state, step, access))
                return false;
        }
    }
    return true;
}

/* A step comes again in each round. */
static sley_status describe_step(const finder *state, sly_chained_step *step)
{
    const sly_analysed_step *const analysed = state->candidates->steps[state->chain->count];
    *step = (sly_chained_step){analysed, .is_stencil = sly_may_be_stencil(analysed)};
    memset(step->fields_of, SLY_NO_FIELD, sizeof step->fields_of);
    for (const sly_chained_step *earlier = state->chain->steps; earlier < step; earlier++) {
        if (earlier->analysed == analysed) {
            step->stencil = earlier->stencil;
            return SLEY_OK;
        }
    }
    return step->is_stencil ? sly_find_stencil(&step->stencil, analysed) : SLEY_OK;
}

sley_status sly_find_stencil_chain(sly_stencil_chain *chain, const sly_candidates *candidates, int most,
                                   sly_phrase *obstacle)
{
    const sly_range any = {0, INT32_MAX / 2};
    finder state = {chain, candidates, obstacle, .common = {{any, any}}};
    for (int k = most - 1; k >= 0; k--)
        state.stencil_count =
            sly_may_be_stencil(candidates->steps[k]) ? candidates->steps[k]->count : state.stencil_count;
    chain->field_count = 0;
    for (chain->count = 0; chain->count < most; chain->count++) {
        sly_chained_step *const step = &chain->steps[chain->count];
        const sley_status status = describe_step(&state, step);
        if (status != SLEY_OK)
            return status;
        const bool fits = step->is_stencil ? bind_stencil(&state, step)
                                           : step->analysed->count <= state.stencil_count / STENCIL_SHARE;
        if (!fits || !is_chain(&state))
            break;
        step->interior = sly_shrunk_rectangle(state.common, state.boundary);
    }
    return SLEY_OK;
}
