/* Chooses the steps that the CPU runs as one fused_job.h. The choice changes no result, so it may depend on the caches
 * and the threads. */
#include "backend/cpu/cache_blocking.h"
#include "backend/cpu/fused_loop.h"
#include "backend/cpu/memory_traffic.h"
#include "backend/cpu/stream.h"
#include "base/os/memory.h"

#include <sley/device.h>

typedef struct cost_model {
    double cache_bytes;      /* that a thread has to itself, at least, in the second and third levels */
    double fewest_caches;    /* for each thread, that the steps must fill; less data stays in the caches anyway */
    double most_near_bytes;  /* of a third level that a few cores share, which is nearly as fast as the second */
    double least_gain;       /* the traffic of the steps alone over theirs together */
    double most_seams;       /* as a part of the work */
    double negligible_seams; /* up to which more tiles are worth the balance that they give */
    double most_tiles;       /* for each thread */
    double small_step;       /* the part of the largest step's bytes below which one is a boundary's or a scalar's */
    double bands_in_cache;   /* before they are skewed */
    sley_index piece_bytes, shortest_row_bytes; /* of a chain's widest array */
} cost_model;

static const cost_model costs = {.cache_bytes = 1 << 20,
                                 .fewest_caches = 2,
                                 .most_near_bytes = 32 << 20,
                                 .least_gain = 1.25,
                                 .most_seams = 0.25,
                                 .negligible_seams = 0.02,
                                 .most_tiles = 8,
                                 .small_step = 1.0 / 16,
                                 .bands_in_cache = 8,
                                 .piece_bytes = 2048,
                                 .shortest_row_bytes = 2048};

/* Where costs are ignored, the data is cut finely whatever its size. */
enum { FEWEST_BANDS = 40, SHORTEST_CHAIN = 3 };

typedef struct planner {
    sly_fused_job *job;
    const sly_candidates *candidates;
    double cache_bytes, threads;
    bool is_cached; /* the candidates' data is, so that only a fused loop would gain */
    double touched[SLY_MOST_FUSED_STEPS];
    double moved_alone[SLY_MOST_FUSED_STEPS]; /* by the steps up to this one */
} planner;

/* What a way of running the first few steps would save. */
typedef struct offer {
    int count;
    double saved;
    sly_phrase obstacle;
} offer;

static double find_cache_bytes(void)
{
    const double bytes = (double)sly_cache_bytes(2);
    return bytes > costs.cache_bytes ? bytes : costs.cache_bytes;
}

static planner start_planner(const sly_candidates *candidates)
{
    return (planner){.candidates = candidates, .cache_bytes = find_cache_bytes(), .threads = sley_cpu_threads()};
}

static void release_launches(sly_fused_job *job, int first)
{
    for (int k = first; k < SLY_MOST_FUSED_STEPS; k++) {
        if (job->launches[k])
            sly_free_aligned(job->launches[k]->job.totals);
        free(job->launches[k]);
        job->launches[k] = NULL;
    }
}

static void release(void *fused)
{
    sly_fused_job *const job = fused;
    release_launches(job, 0);
    sly_text_free(&job->bands.conflicts);
    free(job->parts);
    free(job->whole);
    free(job);
}

static sley_status prepare_launch(const planner *state, int k)
{
    const sly_recorded_step *const step = state->candidates->steps[k]->step;
    if (step->kind != SLY_LAUNCH_STEP || state->job->launches[k])
        return SLEY_OK;
    sly_prepared_launch *const made = state->job->launches[k] = calloc(1, sizeof *made);
    if (!made)
        return sly_out_of_memory();
    const sley_status status = sly_prepare_step(made, state->job->cpu, sly_launch_of(step));
    const sley_index totals_size = (sley_index)sly_launch_of(step)->kernel->totals_size;
    if (status != SLEY_OK || totals_size == 0)
        return status;
    const sley_index bytes = sly_divide_up(made->job.count, made->job.granule) * totals_size;
    made->job.totals = sly_allocate_aligned(_Alignof(sly_totals), (size_t)sly_round_up(bytes, _Alignof(sly_totals)));
    return made->job.totals ? SLEY_OK : sly_out_of_memory();
}

/* A reduction keeps its own granules, and so its order. */
static sley_index granule_of(const sly_analysed_step *step, const sly_prepared_launch *launch)
{
    if (!launch)
        return step->step->move.loops.rank > 0 ? 1 : SLY_WIDEST_VECTOR;
    return launch->job.totals || launch->job.rank == 1 ? launch->job.granule : step->count / step->rows;
}

static bool moves_less(const planner *state, int count, double moved)
{
    return state->candidates->ignores_costs || state->moved_alone[count - 1] >= costs.least_gain * moved;
}

/* Says why not, if the first `count` steps don't gain from moving only so many bytes. */
static bool pays(const planner *state, int count, double touched, double moved, sly_phrase *obstacle)
{
    if (state->candidates->ignores_costs)
        return true;
    if (state->is_cached || touched < costs.fewest_caches * state->threads * state->cache_bytes) {
        *obstacle = sly_phrase_of("their data stays in the caches anyway");
        return false;
    }
    if (!moves_less(state, count, moved)) {
        *obstacle = sly_phrase_of("they share too little data");
        return false;
    }
    return true;
}

static bool is_small(const planner *state, int k, int count)
{
    bool found = false;
    for (int n = 0; n < count; n++)
        found |= state->touched[k] < costs.small_step * state->touched[n];
    return found;
}

/* Tries step k in the middle one of three tiles. Returns the part of it that a band trails the first step's by. */
static double find_skew(const planner *state, int k, sly_range *parts, sly_phrase *culprit)
{
    sly_bands *const bands = &state->job->bands;
    sly_band_step *const step = &bands->steps[k];
    const sly_range share = sly_share_of(step, 1, 3);
    parts[k] = sly_cut_share(bands, k, share, parts, culprit);
    const sley_index kept = parts[k].end - parts[k].begin, lost = share.end - share.begin - kept;
    if (is_small(state, k, state->candidates->count)) {
        step->is_deferred = kept < lost || kept == 0;
        parts[k].end = step->is_deferred ? parts[k].begin : parts[k].end;
        return 0;
    }
    if (lost <= 2 * step->granule)
        *culprit = sly_phrase_of("%s can't be cut into small enough parts", sly_name_of_step(step->analysed->step));
    return (double)sly_max(lost / 2, step->granule) / (double)step->analysed->count;
}

static sley_index count_tiles(const planner *state, double skew)
{
    double tiles = state->threads;
    while (tiles > 1 && tiles < costs.most_tiles * state->threads && 4 * skew * tiles <= costs.negligible_seams)
        tiles *= 2;
    return (sley_index)tiles;
}

/* Fusion's seams and bookkeeping cost more than they save there. A chain has no seams, and so pays from half the size.
 */
static bool fits_near_cache(const planner *state, double touched)
{
    const double bytes = (double)sly_cache_bytes(3);
    return !state->candidates->ignores_costs && bytes <= costs.most_near_bytes && touched <= bytes;
}

static bool runs_in_strips(const planner *state, int k)
{
    const sly_prepared_launch *const launch = state->job->launches[k];
    return launch && sly_choose_strips(launch->launch, &launch->generated) > 0;
}

static sley_status offer_bands(offer *best, const planner *state)
{
    const sly_candidates *const candidates = state->candidates;
    sly_fused_job *const job = state->job;
    const double band_bytes = state->cache_bytes / costs.bands_in_cache;
    sly_range parts[SLY_MOST_FUSED_STEPS];
    sly_memory_traffic traffic = {0};
    sly_phrase culprit;
    double skew = 0;
    for (int k = 0; k < candidates->count; k++) {
        sley_status status = prepare_launch(state, k);
        if (status != SLEY_OK)
            return status;
        if (!candidates->ignores_costs && runs_in_strips(state, k)) {
            if (best->count == k || k == 0)
                best->obstacle = sly_phrase_of("%s runs down columns, and bands are of rows",
                                               sly_name_of_step(candidates->steps[k]->step));
            break;
        }
        sly_add_band_step(&job->bands, candidates->steps[k], granule_of(candidates->steps[k], job->launches[k]));
        if ((status = sly_text_status(&job->bands.conflicts)) != SLEY_OK)
            return status;
        job->bands.steps[k].is_eager = is_small(state, k, candidates->count);
        sly_add_memory_traffic(&traffic, candidates->steps[k]);
        const double own_skew = find_skew(state, k, parts, &culprit);
        const bool is_gradual = own_skew < 4 * skew;
        skew = own_skew > skew ? own_skew : skew;
        if (!candidates->ignores_costs && (traffic.touched * skew + band_bytes > state->cache_bytes ||
                                           2 * skew * state->threads > costs.most_seams)) {
            if (best->count == k || k == 0)
                best->obstacle = is_gradual
                                     ? sly_phrase_of("a band of more steps would not fit a thread's cache or its share")
                                     : culprit;
            break;
        }
        const double moved = traffic.touched + traffic.written, saved = state->moved_alone[k] - moved;
        if (k == 0 || !pays(state, k + 1, traffic.touched, moved, &best->obstacle))
            continue;
        if (fits_near_cache(state, traffic.touched)) {
            best->obstacle = sly_phrase_of("their data stays in the caches anyway");
            continue;
        }
        best->obstacle = sly_phrase_of("they share too little data");
        if (saved > best->saved || candidates->ignores_costs) {
            best->count = k + 1;
            best->saved = saved;
            job->tiles = count_tiles(state, skew);
            job->band_count = sly_max((sley_index)(traffic.touched / band_bytes), FEWEST_BANDS);
        }
    }
    return SLEY_OK;
}

/* The number of candidates before one with reductions, whose order a chain's pieces would change. */
static int count_without_reductions(const sly_candidates *candidates)
{
    int count = 0;
    for (; count < candidates->count; count++) {
        const sly_recorded_step *const step = candidates->steps[count]->step;
        if (step->kind == SLY_LAUNCH_STEP && sly_launch_of(step)->kernel->totals_size > 0)
            break;
    }
    return count;
}

/* Sets the job's piece and its buffers. False if the chain's rows or frames don't suit chained_job.c. */
static bool lay_out_chain(const planner *state, double *spared)
{
    sly_fused_job *const job = state->job;
    const sly_chain *const chain = &job->chain;
    const sley_index count = sly_element_count(&chain->extent), columns = chain->extent.size[chain->extent.rank - 1];
    sley_index widest = 1, staged_bytes = 1, slots = 0;
    for (int k = 0; k < chain->array_count; k++) {
        const sly_chain_array *const array = &chain->arrays[k];
        const bool streams = sly_is_worth_streaming(count * array->type.size) || state->candidates->ignores_costs;
        if (array->stride[chain->extent.rank - 1] != 1)
            return false;
        widest = sly_max(widest, array->type.size);
        if (array->is_loaded || !(array->is_dead || streams))
            continue;
        job->staged |= 1U << k;
        staged_bytes += array->type.size;
        *spared += (double)(count * array->type.size) * (array->is_dead ? 2 : 1);
    }
    for (int k = 0; k < chain->count; k++)
        slots += job->launches[k] ? job->launches[k]->job.slot_count : 0;
    job->piece = sly_min(costs.piece_bytes / widest, SLY_CHAIN_BUFFER_BYTES / staged_bytes) & -SLY_WIDEST_VECTOR;
    return slots <= SLY_CHAIN_SLOTS &&
           (columns * widest >= costs.shortest_row_bytes || state->candidates->ignores_costs);
}

static bool beats_bands(const planner *state, int count, double saved, const offer *bands)
{
    return state->candidates->ignores_costs ? count >= SHORTEST_CHAIN : count > 1 && saved >= bands->saved;
}

/* Cached data gains nothing from pieces, so its chain ends where one loop must. */
static sley_status find_chain(const planner *state, sly_phrase *obstacle)
{
    sly_chain *const chain = &state->job->chain;
    sley_status status = SLEY_OK;
    *obstacle = sly_phrase_of("it has reductions, whose order a chain would change");
    sly_find_chain(chain, state->candidates, count_without_reductions(state->candidates), obstacle);
    for (int k = 0; status == SLEY_OK && k < chain->count; k++)
        status = prepare_launch(state, k);
    if (status == SLEY_OK && state->is_cached)
        sly_find_chain(chain, state->candidates, sly_count_fusable_steps(state->job, obstacle), &(sly_phrase){""});
    return status;
}

static sley_status offer_chain(offer *result, const planner *state, const offer *bands)
{
    const sly_chain *const chain = &state->job->chain;
    sly_memory_traffic traffic = {0};
    double spared = 0;
    sley_status status = find_chain(state, &result->obstacle);
    if (status != SLEY_OK || chain->count < 2)
        return status;
    for (int k = 0; k < chain->count; k++)
        sly_add_memory_traffic(&traffic, chain->steps[k]);
    const bool has_pieces = lay_out_chain(state, &spared);
    const double moved = traffic.touched + traffic.written - spared,
                 saved = state->moved_alone[chain->count - 1] - moved;
    const bool is_wanted = beats_bands(state, chain->count, saved, bands) && moves_less(state, chain->count, moved);
    status = is_wanted ? sly_fuse_loops(state->job) : SLEY_OK;
    if (state->job->whole || (pays(state, chain->count, traffic.touched, moved, &result->obstacle) && has_pieces)) {
        result->count = chain->count;
        result->saved = saved;
    }
    return status;
}

/* False if there is too little data to look further. */
static bool weigh_steps(planner *state, sly_phrase *obstacle)
{
    sly_memory_traffic traffic = {0};
    for (int k = 0; k < state->candidates->count; k++) {
        sly_weigh_step(state->candidates->steps[k], &state->touched[k], &state->moved_alone[k]);
        state->moved_alone[k] += k > 0 ? state->moved_alone[k - 1] : 0;
        sly_add_memory_traffic(&traffic, state->candidates->steps[k]);
    }
    state->is_cached = fits_near_cache(state, 2 * traffic.touched) || !pays(state, 1, traffic.touched, 0, obstacle);
    if (!state->is_cached)
        return true;
    *obstacle = sly_phrase_of("their data stays in the caches anyway");
    return sly_may_fuse_loops(state->candidates);
}

static const char *method_of(const sly_fused_job *job)
{
    if (job->consumer)
        return job->whole ? "inside the algorithm's loops, as one kernel" : "inside the algorithm's loops";
    if (job->is_chain)
        return job->whole ? "in one loop" : "piece by piece";
    return "in skewed bands";
}

static sley_status fuse(void *cpu, const sly_candidates *candidates, sly_fusion *fusion)
{
    planner state = start_planner(candidates);
    if (!weigh_steps(&state, &fusion->obstacle))
        return SLEY_OK;
    offer bands = {.count = 1}, chain = {.count = 1};
    sly_fused_job *const job = state.job = calloc(1, sizeof *job);
    if (!job)
        return sly_out_of_memory();
    job->cpu = cpu;
    sley_status status = state.is_cached ? SLEY_OK : offer_bands(&bands, &state);
    if (status == SLEY_OK && bands.count > 1 && !(job->parts = malloc((size_t)job->tiles * sizeof *job->parts)))
        status = sly_out_of_memory();
    if (status == SLEY_OK)
        status = offer_chain(&chain, &state, &bands);
    job->is_chain = beats_bands(&state, chain.count, chain.saved, &bands);
    const offer *const chosen = job->is_chain || state.is_cached ? &chain : &bands;
    fusion->obstacle = status == SLEY_OK ? chosen->obstacle : sly_phrase_of("%s", sly_cause());
    if (status != SLEY_OK || chosen->count == 1) {
        release(job);
        return status == SLEY_ERROR_MEMORY ? status : SLEY_OK; /* a launch that is refused says so when it is run */
    }
    release_launches(job, chosen->count);
    job->bands.count = chosen->count;
    *fusion = (sly_fusion){chosen->count, job, method_of(job), .obstacle = chosen->obstacle};
    return SLEY_OK;
}

/* It always moves less than the chain and the algorithm do apart. */
static sley_status fuse_with_algorithm(void *cpu, const sly_candidates *candidates, sly_fusion *fusion)
{
    planner state = start_planner(candidates);
    if (!weigh_steps(&state, &fusion->obstacle))
        return SLEY_OK;
    sly_fused_job *const job = state.job = calloc(1, sizeof *job);
    if (!job)
        return sly_out_of_memory();
    job->cpu = cpu;
    job->is_chain = true;
    job->consumer = sly_computation_of(candidates->steps[candidates->count]->step);
    const bool is_legal = sly_find_producer(&job->chain, candidates, false, &fusion->obstacle);
    sley_status status = SLEY_OK;
    for (int k = 0; is_legal && status == SLEY_OK && k < candidates->count; k++)
        status = prepare_launch(&state, k);
    const bool has_pieces = is_legal && status == SLEY_OK && lay_out_chain(&state, &(double){0});
    if (has_pieces && candidates->count > 1)
        status = sly_fuse_loops(job);
    if (has_pieces && status == SLEY_OK && (job->whole || !state.is_cached)) {
        *fusion = (sly_fusion){candidates->count + 1, job, .method = method_of(job)};
        return SLEY_OK;
    }
    release(job);
    return status == SLEY_ERROR_MEMORY ? status : SLEY_OK;
}

static sley_status run(void *queue, void *fused)
{
    const sly_fused_job *const job = fused;
    (void)queue;
    if (job->whole && !job->consumer)
        return sly_cpu_launch(job->cpu, job->whole->prepared.launch);
    return sly_cpu_call(SLY_KERNEL_STACK_BYTES, job->is_chain ? sly_run_chained_job : sly_run_banded_job, fused);
}

const sly_fuser sly_cpu_fuser = {fuse, fuse_with_algorithm, run, .release = release};
