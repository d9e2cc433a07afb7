/* Chooses how much of a stencil chain to take in passes (passes.h), and in strips of what width. Costs are counted in
 * the bytes that memory could move in the same time. */
#include "backend/gpu/compiled.h"
#include "backend/gpu/fusion.h"
#include "backend/gpu/pass_job.h"
#include "backend/gpu/tuning.h"
#include "runtime/launch/kernel.h"

#include <math.h>

enum {
    KEPT_OFFERS = 3,
    OTHER_REGISTERS = 24,
    USUAL_DOUBLE_COST = 32, /* as on most GPUs but those made for science */
    MOST_FORCED_STENCILS = 3
};

/* For one index of a stencil that runs alone. */
typedef struct stencil_cost {
    double bytes, work;
    float operations;
    bool has_interior;
    sly_rectangle interior; /* of the chain up to here, where also those predictions hold */
} stencil_cost;

typedef struct offer {
    sly_pass_choice choice;
    double gain;
} offer;

typedef struct planner {
    sly_gpu *gpu;
    const sly_candidates *candidates;
    sly_stencil_chain chain;
    stencil_cost costs[SLY_MOST_FUSED_STEPS];
    sly_passes plan;
    offer offers[KEPT_OFFERS]; /* the best first */
} planner;

static const sly_launch *launch_at(const planner *state, int k)
{
    return sly_launch_of(state->chain.steps[k].analysed->step);
}

static double bytes_of(const sly_stencil_chain *chain, uint32_t fields)
{
    double bytes = 0;
    for (; fields; fields &= fields - 1)
        bytes += (double)chain->fields[__builtin_ctz(fields)].planes * chain->fields[__builtin_ctz(fields)].type.size;
    return bytes;
}

/* About half of a stencil's operations are on its fields' numbers. */
static double cost_of_operation(const planner *state, uint32_t fields)
{
    bool has_doubles = false;
    for (; fields; fields &= fields - 1)
        has_doubles |= state->chain.fields[__builtin_ctz(fields)].type.scalar == SLEY_FLOAT64;
    const int double_cost = state->gpu->double_cost > 0 ? state->gpu->double_cost : USUAL_DOUBLE_COST;
    return (has_doubles ? (1.0 + double_cost) / 2 : 1) / sly_tuning.operations_per_byte;
}

static sley_status weigh_stencil(planner *state, int k)
{
    const sly_chained_step *const step = &state->chain.steps[k];
    stencil_cost *const cost = &state->costs[k];
    sly_grid_launch work = {.launch = launch_at(state, k)};
    const sly_compiled *compiled;
    sly_interior interior;
    sley_status status = state->gpu->backend->precompile.launch(state->gpu, work.launch);
    if (status != SLEY_OK || (status = sly_prepare_launch(state->gpu, &work, &compiled)) != SLEY_OK)
        return status;
    const sly_patterns *const patterns = &compiled->translation.patterns;
    cost->operations = patterns->operations;
    cost->bytes = bytes_of(&state->chain, step->used & ~step->renewed) + bytes_of(&state->chain, step->written);
    cost->work = patterns->operations * cost_of_operation(state, step->used);
    cost->has_interior =
        patterns->border_count < SLY_MOST_BORDERS && sly_find_interior(&interior, patterns, work.launch);
    for (int axis = 0; cost->has_interior && axis < 2; axis++)
        sly_cut_rectangle(&cost->interior, axis, (sly_range){interior.begin[axis], interior.end[axis]});
    return SLEY_OK;
}

static sley_status weigh_steps(planner *state)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < state->chain.count; k++) {
        state->costs[k] = (stencil_cost){.interior = state->chain.steps[k].interior};
        for (int axis = 0; k > 0 && axis < 2; axis++)
            sly_cut_rectangle(&state->costs[k].interior, axis, state->costs[k - 1].interior.along[axis]);
        if (state->chain.steps[k].is_stencil)
            status = weigh_stencil(state, k);
    }
    return status;
}

static sley_index columns_of(const sly_pass *pass, const sly_margins *margins)
{
    return margins->cells[1][0] + pass->form.width + margins->cells[1][1];
}

/* The rows that stay from one iteration to the next, and the longest that is being made. */
static sley_index count_registers(const sly_pass *pass)
{
    sley_index kept = 0, longest = 0;
    for (const sly_window *window = pass->form.windows; window < pass->form.windows + pass->form.window_count;
         window++) {
        const sley_index row = window->planes * columns_of(pass, &window->margins) *
                               sly_divide_up(sly_scalar_type((sley_scalar)window->scalar).size, 4);
        kept += row * (window->rows - 1);
        longest = sly_max(longest, row);
    }
    return kept + longest + OTHER_REGISTERS;
}

/* Infinite if a thread can't hold it. */
static double cost_of_pass(const planner *state, const sly_pass *pass)
{
    const double rows = (double)sly_strip_rows(pass);
    const double cells = (double)sly_side_of(pass->region, 0) * (double)sly_side_of(pass->region, 1);
    double work = 0, operations = 0;
    for (int n = 0; n < pass->part_count; n++) {
        const stencil_cost *const cost = &state->costs[pass->parts[n] - state->chain.steps];
        const sly_margins *const margins = &pass->form.margins[n];
        const double columns = (double)columns_of(pass, margins);
        work += cost->work * columns / pass->form.width * (1 + (margins->cells[0][0] + margins->cells[0][1]) / rows);
        operations += cost->operations * columns * pass->form.unroll;
    }
    const sley_index registers = count_registers(pass);
    const bool is_crowded = registers > sly_tuning.most_pass_registers;
    if (operations > sly_tuning.most_pass_operations || (is_crowded && pass->form.width > 1) ||
        registers > 2L * sly_tuning.most_pass_registers)
        return INFINITY;
    const uint8_t *const down = pass->loaded_margins.cells[0];
    const double bytes = bytes_of(&state->chain, pass->loaded) * (1 + (down[0] + down[1]) / rows) +
                         bytes_of(&state->chain, pass->stored);
    const double idleness = fmax(1, sly_tuning.fewest_pass_threads / (cells / rows / pass->form.width));

    /* So few threads overlap their work with their loads only in part. */
    work *= is_crowded ? 1.5 : 1;
    return cells * idleness * (fmax(bytes, work) + fmin(bytes, work) / 4) + sly_tuning.launch_bytes;
}

/* A border's accesses are too short to coalesce well. */
static double find_gain(const planner *state, int count)
{
    const sly_passes *const plan = &state->plan;
    const sly_rectangle region = plan->passes[plan->count - 1].region;
    double alone = 0, fused = 0;
    for (int k = 0; k < count; k++) {
        const sly_rectangle hole = sly_shrunk_rectangle(region, plan->depths[k]);
        const double each = fmax(state->costs[k].bytes, state->costs[k].work);
        const double cells = (double)state->chain.steps[k].analysed->count;
        alone += sly_tuning.launch_bytes + each * cells;
        fused +=
            sly_tuning.launch_bytes + 2 * each * (cells - (double)sly_side_of(hole, 0) * (double)sly_side_of(hole, 1));
    }
    for (int k = 0; k < plan->count; k++)
        fused += cost_of_pass(state, &plan->passes[k]);
    return alone / fused;
}

static bool make_plan(planner *state, const sly_pass_choice *choice)
{
    return sly_plan_passes(&state->plan, &state->chain, state->candidates, state->costs[choice->count - 1].interior,
                           choice);
}

/* Where costs are ignored, the most steps win, and then the widest strips. */
static void consider(planner *state, sly_pass_choice choice)
{
    if (!make_plan(state, &choice))
        return;
    offer added = {choice, find_gain(state, choice.count)};
    if (state->candidates->ignores_costs && added.gain > 0)
        added.gain = 1000.0 * choice.count + 10.0 * choice.width + choice.unroll + (choice.split == choice.count) * 100;
    else if (100 * added.gain < sly_tuning.least_pass_gain)
        return;
    for (int k = 0; k < KEPT_OFFERS; k++) {
        if (added.gain > state->offers[k].gain) {
            const offer worse = state->offers[k];
            state->offers[k] = added;
            added = worse;
        }
    }
}

static void consider_widths(planner *state, int count, int split)
{
    uint32_t used = 0;
    sley_index widest = 1;
    bool is_light = true;
    for (int k = 0; k < count; k++) {
        used |= state->chain.steps[k].used;
        is_light &= state->costs[k].operations <= (float)sly_tuning.most_light_operations;
    }
    for (; used; used &= used - 1)
        widest = sly_max(widest, state->chain.fields[__builtin_ctz(used)].type.size);
    const bool is_forced = state->candidates->ignores_costs;
    const sley_index most = is_forced ? 2 : sly_tuning.widest_strip / sly_max(widest, 4);
    const int unroll = is_forced ? 2 : sly_tuning.pass_unroll;
    const int prefetch = state->gpu->compiler->dialect.language == SLY_CUDA ? sly_tuning.pass_prefetch : 0;
    const int lookahead = is_light && prefetch == 0 ? sly_tuning.pass_lookahead : 0;
    for (int width = 1; width <= most; width *= 2)
        consider(state, (sly_pass_choice){count, split, width, is_light ? unroll : 1, lookahead, prefetch});
}

static bool reads_neighbours_result(const sly_chained_step *step, uint32_t written)
{
    for (uint64_t left = step->stencil.near; left; left &= left - 1) {
        const int k = __builtin_ctzll(left);
        if ((written >> step->fields_of[k] & 1) && sly_has_reach(&step->stencil, k))
            return true;
    }
    return false;
}

/* The steps up to the first that depends on another at other indices. Fewer are a chain of the plainer kind. */
static int count_fewest_steps(const sly_stencil_chain *chain)
{
    uint32_t written = 0;
    for (int count = 1; count <= chain->count; count++) {
        const sly_chained_step *const step = &chain->steps[count - 1];
        bool depends = reads_neighbours_result(step, written);
        for (const sly_chained_step *earlier = chain->steps; earlier < step; earlier++)
            depends |= reads_neighbours_result(earlier, step->written);
        if (depends)
            return count;
        written |= step->written;
    }
    return chain->count + 1;
}

/* If the chain has whole rounds of a sequence, it takes only those, so that one group serves them all. */
static void find_offers(planner *state, int fewest)
{
    const sly_stencil_chain *const chain = &state->chain;
    const int most_stencils = state->candidates->ignores_costs ? MOST_FORCED_STENCILS : sly_tuning.most_pass_stencils;
    int round = 1, stencils[SLY_MOST_FUSED_STEPS + 1] = {0};
    for (int k = chain->count - 1; k > 0; k--)
        round = chain->steps[k].analysed == chain->steps[0].analysed ? k : round;
    for (int k = 0; k < chain->count; k++)
        stencils[k + 1] = stencils[k] + chain->steps[k].is_stencil;
    for (int count = (int)sly_round_up(fewest, round); count <= chain->count; count += round) {
        for (int split = count; split > 0; split--) {
            const bool is_balanced =
                split == count || (chain->steps[split].is_stencil && abs(2 * stencils[split] - stencils[count]) <= 2);
            if (is_balanced && stencils[split] <= most_stencils && stencils[count] - stencils[split] <= most_stencils)
                consider_widths(state, count, split);
        }
    }
}

/* NULL if the device has no room. */
static void *find_scratch(sly_gpu *gpu, sly_text *list, sley_index bytes)
{
    const sly_fusion_scratch *const known = (const void *)list->data;
    for (size_t k = 0; k < list->size / sizeof *known; k++)
        if (known[k].bytes >= bytes)
            return known[k].memory;
    sly_fusion_scratch made = {.bytes = bytes};
    if (gpu->backend->allocate(gpu, bytes, &made.memory) != SLEY_OK)
        return NULL;
    sly_text_add_bytes(list, &made, sizeof made);
    if (!list->failed)
        return made.memory;
    gpu->backend->release(gpu, made.memory, bytes);
    return NULL;
}

/* Clears *is_good, and says why, if the device won't have the kernel or has no registers for its windows. */
static sley_status compile(const planner *state, const sly_launch *launch, bool *is_good, sly_phrase *obstacle)
{
    sly_gpu *const gpu = state->gpu;
    sly_grid_launch work = {.launch = launch};
    const sly_compiled *compiled;
    if (!*is_good || !launch->kernel || launch->count == 0)
        return SLEY_OK;
    sley_status status = gpu->backend->precompile.launch(gpu, launch);
    if (status == SLEY_OK)
        status = sly_prepare_launch(gpu, &work, &compiled);
    *is_good = status == SLEY_OK;
    if (*is_good && sly_fused_pass_of(launch->kernel) && !state->candidates->ignores_costs &&
        gpu->spilled_bytes(gpu, work.function) > sly_tuning.most_spilled_bytes) {
        *obstacle = sly_phrase_of("the device's compiler can't keep their windows in registers");
        *is_good = false;
    }
    return sly_is_refused(status, obstacle) ? SLEY_OK : status;
}

static void note_interiors(planner *state)
{
    for (sly_pass *pass = state->plan.passes; pass < state->plan.passes + state->plan.count; pass++)
        for (int n = 0; n < pass->part_count; n++)
            pass->form.has_interior |= (uint32_t)state->costs[pass->parts[n] - state->chain.steps].has_interior << n;
}

static sley_status try_offer(sly_fusion *fusion, sly_fused_steps *made, planner *state, const sly_pass_choice *choice)
{
    (void)make_plan(state, choice);
    note_interiors(state);
    const sley_index bytes = sly_shadow_bytes(&state->plan, &state->chain);
    void *const shadows = bytes > 0 ? find_scratch(state->gpu, state->candidates->scratch, bytes) : NULL;
    if (bytes > 0 && !shadows) {
        fusion->obstacle = sly_phrase_of("the device has no room for a second copy of their fields");
        return sly_text_status(state->candidates->scratch);
    }
    sly_pass_job *job;
    sley_status status = sly_make_pass_job(&job, &state->plan, &state->chain, choice->count, shadows);
    bool is_good = job != NULL, has_moves = false;
    if (status == SLEY_OK && !job)
        fusion->obstacle = sly_phrase_of("one kernel can't take all their arguments");
    for (int k = 0; is_good && k < job->pass_count; k++)
        status = compile(state, &job->passes[k].launch, &is_good, &fusion->obstacle);
    for (int k = 0; is_good && k < job->step_count; k++) {
        status = compile(state, &job->steps[k].border.launch, &is_good, &fusion->obstacle);
        has_moves |= state->chain.steps[k].analysed->step->kind != SLY_LAUNCH_STEP;
    }
    if (!is_good) {
        free(job);
        return status;
    }
    made->passes = job;
    *fusion = (sly_fusion){choice->count, made,
                           job->pass_count > 1 ? "in two passes of sliding windows" : "in sliding windows",
                           fusion->obstacle, has_moves};
    if (choice->count < state->chain.count)
        fusion->obstacle = sly_phrase_of("a pass of more steps would gain less");
    return SLEY_OK;
}

/* A boundary step is compiled alone, and may be anything. */
static int count_compatible(const planner *state, sly_phrase *obstacle)
{
    const sly_candidates *const candidates = state->candidates;
    const sley_kernel_ *first = NULL;
    for (int k = 0; k < candidates->count; k++) {
        if (!sly_may_be_stencil(candidates->steps[k]))
            continue;
        const sly_launch *const launch = sly_launch_of(candidates->steps[k]->step);
        first = first ? first : launch->kernel;
        const char *const why = sly_why_apart(launch, first, &state->gpu->compiler->dialect);
        if (why) {
            *obstacle = sly_phrase_of("%s %s", launch->kernel->name, why);
            return k;
        }
    }
    return candidates->count;
}

static const char *find_objection(const planner *state)
{
    double bytes = 0;
    bool has_gaps = false;
    for (const sly_field *field = state->chain.fields; field < state->chain.fields + state->chain.field_count;
         field++) {
        bytes += (double)field->planes * (double)field->size[0] * (double)field->size[1] * field->type.size;
        has_gaps |= field->stride[1] != 1;
    }
    if (state->candidates->ignores_costs)
        return NULL;
    if (state->gpu->compiler->dialect.is_cpu || has_gaps)
        return "sliding windows pay only on a GPU, along dense rows";
    return bytes < (double)sly_tuning.fewest_pass_mib * SLY_MIB ? "their fields stay in the cache anyway" : NULL;
}

static sley_status plan_chain(sly_fusion *fusion, sly_fused_steps *made, planner *state)
{
    sly_phrase obstacle = {0};
    sley_status status =
        sly_find_stencil_chain(&state->chain, state->candidates, count_compatible(state, &obstacle), &obstacle);
    const int fewest = count_fewest_steps(&state->chain);
    if (status != SLEY_OK || fewest > state->chain.count)
        return status;
    const char *const objection = find_objection(state);
    if (!objection && (status = weigh_steps(state)) == SLEY_OK)
        find_offers(state, fewest);
    fusion->obstacle = state->offers[0].gain > 0
                           ? obstacle
                           : sly_phrase_of("%s", objection ? objection : "sliding windows would gain too little");
    for (int k = 0; status == SLEY_OK && !fusion->fused && k < KEPT_OFFERS && state->offers[k].gain > 0; k++)
        status = try_offer(fusion, made, state, &state->offers[k].choice);
    return status;
}

sley_status sly_fuse_in_passes(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu,
                               const sly_candidates *candidates)
{
    int stencils = 0;
    for (int k = 0; k < candidates->count; k++)
        stencils += sly_may_be_stencil(candidates->steps[k]);
    if (stencils < 2 || gpu->compiler->dialect.checks_bounds)
        return SLEY_OK;
    planner *const state = calloc(1, sizeof *state);
    if (!state)
        return sly_out_of_memory();
    state->gpu = gpu;
    state->candidates = candidates;
    const sley_status status = plan_chain(fusion, made, state);
    free(state);
    return status;
}
