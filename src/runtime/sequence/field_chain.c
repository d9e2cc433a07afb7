#include "runtime/sequence/field_chain.h"

#include "runtime/launch/kernel.h"

enum { RANK = 2, SIDES = 2 };

typedef struct sly_chained_field field;

static const sly_launch *launch_at(const sly_field_chain *chain, int n)
{
    return sly_launch_of(chain->steps[n]->step);
}

static bool writes(const sly_launch *launch, int parameter)
{
    return launch->state->summary.written >> parameter & 1;
}

static int find_field(const sly_field_chain *chain, const sly_launch *launch, int parameter)
{
    for (int k = 0; k < chain->field_count; k++)
        if (sly_is_same_grid(chain->fields[k].view, chain->fields[k].type, launch, parameter))
            return k;
    return SLY_NO_FIELD;
}

/* Each view that is written is a field. */
static bool add_fields(sly_field_chain *chain, const sly_analysed_step *step)
{
    if (step->step->kind != SLY_LAUNCH_STEP)
        return false;
    const sly_launch *const launch = sly_launch_of(step->step);
    if (launch->kernel->rank != RANK || launch->kernel->totals_size > 0 || launch->origin[0] < 0 ||
        launch->origin[1] < 0)
        return false;
    for (int axis = 0; axis < RANK; axis++)
        chain->ends[axis] = sly_max(chain->ends[axis], launch->origin[axis] + launch->size[axis]);
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (!writes(launch, k) || find_field(chain, launch, k) != SLY_NO_FIELD)
            continue;
        if (!sly_may_lie_in_tile(step, k) || chain->field_count == SLY_MOST_FIELDS)
            return false;
        const sly_argument *const view = &launch->arguments[k];
        chain->fields[chain->field_count++] =
            (field){view, launch->kernel->parameters[k].type, .bytes = sly_bytes_of_view(step, k)};
        for (int axis = 0; axis < RANK; axis++)
            chain->ends[axis] = sly_max(chain->ends[axis], view->size[axis]);
    }
    return true;
}

static bool are_apart(const sly_field_chain *chain)
{
    for (int k = 0; k < chain->field_count; k++)
        for (int other = 0; other < k; other++)
            if (sly_may_share(&chain->fields[k].bytes, &chain->fields[other].bytes))
                return false;
    return true;
}

/* A field's bytes are touched only through the field, and in a step that writes it, only at each index's own place. */
static bool bind_step(sly_field_chain *chain, int n)
{
    const sly_analysed_step *const step = chain->steps[n];
    const sly_launch *const launch = launch_at(chain, n);
    unsigned written = 0, read_around = 0;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const int found = find_field(chain, launch, k);
        if (found == SLY_NO_FIELD || !sly_may_lie_in_tile(step, k))
            continue;
        chain->fields_of[n][k] = (int8_t)found;
        written |= (unsigned)writes(launch, k) << found;
        read_around |= (unsigned)!(step->own >> k & 1) << found;
    }
    for (const sly_byte_access *access = step->accesses; access < step->accesses + step->access_count; access++)
        for (int k = 0; k < chain->field_count; k++)
            if (chain->fields_of[n][access->parameter] != k && sly_may_share(access, &chain->fields[k].bytes))
                return false;
    return !(written & read_around);
}

static void find_kept_fields(sly_field_chain *chain, const sly_candidates *candidates)
{
    for (int n = 0; n < SLY_PASSES * chain->per_pass; n++) {
        const int first = n - n % chain->per_pass;
        for (int k = 0; k < launch_at(chain, n)->kernel->parameter_count; k++) {
            if (chain->fields_of[n][k] == SLY_NO_FIELD)
                continue;
            field *const used = &chain->fields[chain->fields_of[n][k]];
            used->is_kept |= !sly_lives_among(candidates, used->view->memory, n, first, first + chain->per_pass);
        }
    }
}

static void widen(sly_margins *margins, const sly_margins *least, const int8_t reach[RANK][SIDES])
{
    for (int axis = 0; axis < RANK; axis++)
        for (int side = 0; side < SIDES; side++)
            margins->cells[axis][side] =
                (int32_t)sly_max(margins->cells[axis][side], least->cells[axis][side] + reach[axis][side]);
}

/* From a pass's last step back, each computes what the later ones reach. */
static void find_margins(sly_field_chain *chain, int first)
{
    static const int8_t none[RANK][SIDES];
    sly_margins wanted[SLY_MOST_FIELDS] = {0}, all = {0};
    for (int n = first + chain->per_pass - 1; n >= first; n--) {
        const sly_analysed_step *const step = chain->steps[n];
        const sly_launch *const launch = launch_at(chain, n);
        for (int k = 0; k < launch->kernel->parameter_count; k++)
            if (chain->fields_of[n][k] != SLY_NO_FIELD && writes(launch, k))
                widen(&chain->margins[n], &wanted[chain->fields_of[n][k]], none);
        for (int k = 0; k < launch->kernel->parameter_count; k++) {
            if (chain->fields_of[n][k] == SLY_NO_FIELD)
                continue;
            widen(&wanted[chain->fields_of[n][k]], &chain->margins[n], step->reaches[k]);
            widen(&all, &chain->margins[n], step->reaches[k]);
        }
    }
    for (int axis = 0; axis < RANK; axis++)
        chain->halo[axis] = sly_max(chain->halo[axis], sly_max(all.cells[axis][0], all.cells[axis][1]));
}

bool sly_find_field_chain(sly_field_chain *chain, const sly_candidates *candidates, int per_pass)
{
    const int count = SLY_PASSES * per_pass;
    *chain = (sly_field_chain){.per_pass = per_pass};
    memset(chain->fields_of, SLY_NO_FIELD, sizeof chain->fields_of);
    for (int n = 0; n < count; n++)
        if (!add_fields(chain, chain->steps[n] = candidates->steps[n]))
            return false;
    if (chain->field_count == 0 || !are_apart(chain))
        return false;
    for (int n = 0; n < count; n++)
        if (!bind_step(chain, n))
            return false;
    find_kept_fields(chain, candidates);
    for (int first = 0; first < count; first += per_pass)
        find_margins(chain, first);
    return true;
}
