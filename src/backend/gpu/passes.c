#include "backend/gpu/passes.h"

enum { WIDEST_MARGIN = 64, SECTOR_BYTES = 32 };

/* What the later parts of a pass, or its stores, need of a field as it then is. */
typedef struct need {
    int window;
    int oldest; /* row, counted from the one that is stored */
} need;

typedef struct pass_planner {
    sly_pass *pass;
    const sly_stencil_chain *chain;
    need needs[SLY_MOST_FIELDS];
    bool is_too_large;
} pass_planner;

static void widen(sly_margins *margins, const sly_margins *least, const uint8_t reaches[2][2])
{
    for (int axis = 0; axis < 2; axis++)
        for (int side = 0; side < 2; side++)
            margins->cells[axis][side] = (uint8_t)sly_min(
                sly_max(margins->cells[axis][side], least->cells[axis][side] + reaches[axis][side]), WIDEST_MARGIN);
}

static sly_window *window_for(pass_planner *state, int field)
{
    sly_fused_pass *const form = &state->pass->form;
    need *const wanted = &state->needs[field];
    if (wanted->window == SLY_NO_WINDOW) {
        state->is_too_large |= form->window_count == SLY_MOST_WINDOWS;
        form->window_count += !state->is_too_large;
        *wanted = (need){form->window_count - 1, WIDEST_MARGIN};
        form->windows[wanted->window] = (sly_window){state->chain->fields[field].type.scalar,
                                                     (uint8_t)state->chain->fields[field].planes,
                                                     .source = SLY_NO_PARAMETER,
                                                     SLY_NO_PARAMETER,
                                                     SLY_NO_PART,
                                                     SLY_NO_WINDOW,
                                                     (int8_t)field};
    }
    return &form->windows[wanted->window];
}

/* By something with these margins. Returns the window's number. */
static int8_t read_field(pass_planner *state, int field, const sly_margins *margins, const uint8_t reaches[2][2])
{
    widen(&window_for(state, field)->margins, margins, reaches);
    need *const wanted = &state->needs[field];
    wanted->oldest = (int)sly_min(wanted->oldest, margins->cells[SLY_DOWN][SLY_AFTER] - reaches[SLY_DOWN][SLY_BEFORE]);
    return (int8_t)wanted->window;
}

/* No earlier part's version is this one. */
static void finish_window(pass_planner *state, int field)
{
    sly_window *const window = window_for(state, field);
    window->rows = (uint8_t)sly_max(window->margins.cells[SLY_DOWN][SLY_AFTER] - state->needs[field].oldest + 1, 1);
    state->needs[field].window = SLY_NO_WINDOW;
}

static const uint8_t no_reach[2][2];

/* It computes all its fields as far as any of them is needed. */
static void plan_part(pass_planner *state, int n)
{
    sly_pass *const pass = state->pass;
    const sly_chained_step *const step = pass->parts[n];
    sly_margins *const margins = &pass->form.margins[n];
    for (uint32_t left = step->written; left; left &= left - 1)
        widen(margins, &window_for(state, __builtin_ctz(left))->margins, no_reach);
    for (uint32_t left = step->written; left; left &= left - 1) {
        const int field = __builtin_ctz(left);
        sly_window *const window = window_for(state, field);
        window->margins = *margins;
        window->writer = (int8_t)n;
        pass->windows_of[n][field] = (int8_t)state->needs[field].window;
        finish_window(state, field);
        if (!(step->renewed >> field & 1))
            window->previous = read_field(state, field, margins, no_reach);
    }
    for (uint64_t left = step->stencil.near; left; left &= left - 1) {
        const int k = __builtin_ctzll(left), field = (uint8_t)step->fields_of[k];
        if (!(step->written >> field & 1))
            pass->windows_of[n][field] = read_field(state, field, margins, step->stencil.reaches[k]);
    }
}

/* From the stores back to the loads. `in_place` has the fields that a lookahead would load from another strip's stores.
 */
static bool plan_pass(sly_pass *pass, const sly_stencil_chain *chain, sly_range steps, const sly_pass_choice *choice,
                      uint32_t stored, uint32_t in_place)
{
    pass_planner state = {pass, .chain = chain};
    *pass = (sly_pass){{choice->width, .unroll = (int16_t)choice->unroll, (int16_t)choice->prefetch}, .stored = stored};
    for (sley_index k = steps.begin; k < steps.end; k++)
        if (chain->steps[k].is_stencil)
            pass->parts[pass->part_count++] = &chain->steps[k];
    for (int field = 0; field < SLY_MOST_FIELDS; field++) {
        state.needs[field].window = SLY_NO_WINDOW;
        if (stored >> field & 1)
            pass->form.windows[read_field(&state, field, &(sly_margins){0}, no_reach)].destination = 0;
    }
    for (int n = pass->part_count - 1; n >= 0; n--)
        plan_part(&state, n);
    for (int field = 0; field < chain->field_count; field++) {
        if (state.needs[field].window == SLY_NO_WINDOW)
            continue;
        sly_window *const window = window_for(&state, field);
        window->source = 0;
        if (!(in_place >> field & 1))
            window->margins.cells[SLY_DOWN][SLY_AFTER] += (uint8_t)choice->lookahead;
        widen(&pass->loaded_margins, &window->margins, no_reach);
        finish_window(&state, field);
        pass->loaded |= 1U << field;
    }
    for (int k = 0; k < pass->form.window_count; k++)
        for (int side = 0; side < 4; side++)
            state.is_too_large |= pass->form.windows[k].margins.cells[side / 2][side % 2] >= WIDEST_MARGIN;
    return pass->part_count > 0 && !state.is_too_large;
}

static sley_index reach_into(const sly_chained_step *step, uint32_t fields)
{
    sley_index reach = 0;
    for (uint64_t left = step->stencil.near; left; left &= left - 1) {
        const int k = __builtin_ctzll(left);
        for (int side = 0; side < 4 && (fields >> step->fields_of[k] & 1); side++)
            reach = sly_max(reach, step->stencil.reaches[k][side / 2][side % 2]);
    }
    return reach;
}

static void find_depths(sly_passes *plan, const sly_stencil_chain *chain, int count, uint32_t written)
{
    sley_index depth = 0;
    for (int k = count - 1; k >= 0; k--) {
        plan->depths[k] = depth;
        depth += reach_into(&chain->steps[k], written);
    }
}

/* All that are written, but the temporaries whose lives end. */
static uint32_t find_results(const sly_stencil_chain *chain, const sly_candidates *candidates, int count,
                             uint32_t written)
{
    uint32_t seen = 0, results = 0;
    for (int k = count - 1; k >= 0; k--) {
        for (uint32_t left = chain->steps[k].used & written & ~seen; left; left &= left - 1)
            if (!sly_dies_among(candidates, chain->fields[__builtin_ctz(left)].view->memory, k, count))
                results |= left & -left;
        seen |= chain->steps[k].used;
    }
    return results;
}

/* What it both loads and writes must be each strip's alone, and untouched by the borders. */
static bool can_stand_alone(const sly_passes *plan, const sly_stencil_chain *chain, int count, uint32_t written)
{
    const sly_pass *const pass = &plan->passes[0];
    for (const sly_window *window = pass->form.windows; window < pass->form.windows + pass->form.window_count; window++)
        if (window->source != SLY_NO_PARAMETER && (written >> window->field & 1) &&
            memcmp(&window->margins, &(sly_margins){0}, sizeof window->margins) != 0)
            return false;
    for (int k = 0; k < count; k++)
        if ((chain->steps[k].written & pass->loaded) && plan->depths[k] > 0)
            return false;
    return true;
}

/* Of all its windows, some of which may have been loaded from nowhere. */
static sly_margins widest_margins(const sly_pass *pass)
{
    sly_margins widest = {0};
    for (int k = 0; k < pass->form.window_count; k++)
        widen(&widest, &pass->form.windows[k].margins, no_reach);
    return widest;
}

/* The first pass's region has what the second loads, in whole strips. */
static sly_margins margins_between(const sly_pass *second)
{
    sly_margins margins = second->loaded_margins;
    uint8_t *const down = margins.cells[SLY_DOWN];
    for (int side = 0; side < 2; side++)
        margins.cells[SLY_ACROSS][side] = (uint8_t)sly_round_up(margins.cells[SLY_ACROSS][side], second->form.width);
    down[SLY_AFTER] =
        (uint8_t)(sly_round_up(down[SLY_BEFORE] + down[SLY_AFTER], second->form.unroll) - down[SLY_BEFORE]);
    return margins;
}

/* By the margins, or with -1 beyond them. */
static sly_rectangle narrowed(sly_rectangle box, sly_margins margins, int sign)
{
    for (int axis = 0; axis < 2; axis++) {
        box.along[axis].begin += (sley_index)sign * margins.cells[axis][SLY_BEFORE];
        box.along[axis].end -= (sley_index)sign * margins.cells[axis][SLY_AFTER];
    }
    return box;
}

/* A strip's rows are aligned in the first field that is stored, and so as a rule in all. */
static void place_regions(sly_passes *plan, const sly_stencil_chain *chain, sly_rectangle interior)
{
    sly_pass *const first = &plan->passes[0], *const last = &plan->passes[plan->count - 1];
    const sly_field *const lead = &chain->fields[__builtin_ctz(last->stored)];
    const sley_index alignment = sly_max(last->form.width, SECTOR_BYTES / sly_max(lead->type.size, 4));
    sly_rectangle region = narrowed(interior, widest_margins(first), 1);
    if (last != first) {
        const sly_rectangle own = narrowed(interior, widest_margins(last), 1);
        region = narrowed(region, margins_between(last), 1);
        for (int axis = 0; axis < 2; axis++)
            sly_cut_rectangle(&region, axis, own.along[axis]);
    }
    region.along[SLY_ACROSS].begin +=
        -(lead->view->offset / lead->type.size + region.along[SLY_ACROSS].begin) & (alignment - 1);
    region.along[SLY_ACROSS].end -= sly_side_of(region, SLY_ACROSS) % last->form.width;
    region.along[SLY_DOWN].end -= sly_side_of(region, SLY_DOWN) % last->form.unroll;
    first->region = narrowed(region, margins_between(last), -1);
    last->region = region;
}

bool sly_plan_passes(sly_passes *plan, const sly_stencil_chain *chain, const sly_candidates *candidates,
                     sly_rectangle interior, const sly_pass_choice *choice)
{
    uint32_t written = 0;
    for (int k = 0; k < choice->count; k++)
        written |= chain->steps[k].written;
    const uint32_t results = find_results(chain, candidates, choice->count, written);
    sly_pass *const first = &plan->passes[0], *const second = &plan->passes[1];
    plan->count = choice->split < choice->count ? 2 : 1;
    plan->shadowed = 0;
    find_depths(plan, chain, choice->count, written);
    if (results == 0)
        return false;
    if (plan->count == 2) {
        if (!plan_pass(second, chain, (sly_range){choice->split, choice->count}, choice, results, 0))
            return false;
        plan->shadowed = second->loaded & written;
        if (plan->shadowed == 0 || !plan_pass(first, chain, (sly_range){0, choice->split}, choice, plan->shadowed, 0))
            return false;
    } else if (!plan_pass(first, chain, (sly_range){0, choice->count}, choice, results, written) ||
               !can_stand_alone(plan, chain, choice->count, written)) {
        return false;
    }
    place_regions(plan, chain, interior);
    const sly_rectangle hole = sly_shrunk_rectangle(plan->passes[plan->count - 1].region, plan->depths[0]);
    return sly_side_of(hole, SLY_DOWN) > 0 && sly_side_of(hole, SLY_ACROSS) > 0;
}
