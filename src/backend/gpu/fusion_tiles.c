/* Chooses overlapping tiles for a stencil chain (runtime/sequence/stencil_chain.h), or else for the two passes of a
 * field chain (field_chain.h). */
#include "backend/gpu/fusion.h"
#include "runtime/launch/kernel.h"

typedef struct cost_model {
    int most_stencils; /* past these, halos and shared memory cost what another step would save */
    int most_per_pass;
    int most_stencil_operations;
    sley_index fewest_tiled_bytes; /* of a field: a smaller one is mostly in the cache */
    int rows, widest;              /* of a tile with its halo */
    int row_groups, pass_threads;
    sley_index shared_bytes;
    double least_useful; /* the part of a tile that is no halo */
    double least_gain;   /* the traffic of a field chain's steps alone over that of its passes */
} cost_model;

static const cost_model costs = {.most_stencils = 5,
                                 .most_per_pass = 6,
                                 .most_stencil_operations = 400,
                                 .fewest_tiled_bytes = 32 * SLY_MIB,
                                 .rows = 32,
                                 .widest = 128,
                                 .row_groups = 2,
                                 .pass_threads = 256,
                                 .shared_bytes = 32 * SLY_KIB,
                                 .least_useful = 0.65,
                                 .least_gain = 2.2};

/* What the costs need to know of either kind of chain. */
typedef struct proposal {
    const sly_analysed_step *const *steps;
    int count;
    sley_index halo[2];
    const sley_index *size; /* that the tiles cover */
    sley_index cell_bytes, widest_field;
    bool has_gaps; /* in some field's rows */
} proposal;

static void add_field(proposal *tiles, const sly_argument *view, sley_type type)
{
    tiles->cell_bytes += type.size;
    tiles->widest_field = sly_max(tiles->widest_field, type.size);
    tiles->has_gaps |= view->stride[1] != 1;
}

/* The widest that fits. The tile's own rows are a multiple of the rows of threads. */
static sly_fused_tiling choose_tiling(const sly_gpu *gpu, const proposal *tiles)
{
    sly_fused_tiling tiling = {{0, costs.widest}, {(int32_t)tiles->halo[0], (int32_t)tiles->halo[1]}};
    tiling.size[0] = (costs.rows - 2 * tiling.halo[0]) / costs.row_groups * costs.row_groups + 2 * tiling.halo[0];
    while (tiling.size[1] > 1 && (tiles->cell_bytes * tiling.size[0] * tiling.size[1] > costs.shared_bytes ||
                                  (unsigned)(tiling.size[1] * costs.row_groups) > gpu->limits.tile_threads))
        tiling.size[1] /= 2;
    return tiling;
}

static double useful_part(const sly_fused_tiling *tiling)
{
    double part = 1;
    for (int axis = 0; axis < 2; axis++)
        part *= (double)sly_max(tiling->size[axis] - 2 * tiling->halo[axis], 0) / tiling->size[axis];
    return part;
}

/* Says why not. */
static bool pays(const sly_gpu *gpu, const proposal *tiles, const sly_fused_tiling *tiling, bool ignores_costs,
                 sly_phrase *obstacle)
{
    const char *why = NULL;
    bool is_light = true;
    for (int k = 0; k < tiles->count; k++) {
        const sly_traits *const traits = &sly_launch_of(tiles->steps[k]->step)->state->summary.traits;
        is_light &= !traits->has_loop && traits->operations <= costs.most_stencil_operations;
    }
    if (useful_part(tiling) <= (ignores_costs ? 0 : costs.least_useful))
        why = "too much of a tile would be its halo";
    else if (ignores_costs)
        why = NULL;
    else if (gpu->compiler->dialect.is_cpu || !is_light || tiles->has_gaps)
        why = "tiles pay only on a GPU, for light stencils along dense rows";
    else if (tiles->size[0] * tiles->size[1] * tiles->widest_field < costs.fewest_tiled_bytes ||
             sly_min(tiles->size[0], tiles->size[1]) < 4L * costs.widest)
        why = "the launches are too small for tiles to pay";
    if (why)
        *obstacle = sly_phrase_of("%s", why);
    return !why;
}

/* Takes the launch's kernel away if the device won't have it. */
static sley_status compile(sly_gpu *gpu, sley_status made, sly_launch *launch, sly_phrase *obstacle)
{
    const sley_status status = made == SLEY_OK && launch->kernel ? gpu->backend->precompile.launch(gpu, launch) : made;
    if (status != SLEY_OK)
        launch->kernel = NULL;
    return sly_is_refused(status, obstacle) ? SLEY_OK : status;
}

static sley_status try_stencils(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu,
                                const sly_candidates *candidates, int count)
{
    sly_stencil_chain chain;
    if (!sly_find_stencil_chain(&chain, candidates, count))
        return SLEY_OK;
    proposal tiles = {chain.steps, count, .size = sly_launch_of(chain.steps[0]->step)->size};
    for (int k = 0; k < chain.field_count; k++)
        add_field(&tiles, chain.fields[k].view, chain.fields[k].type);
    for (int k = 0; k < count; k++)
        for (int axis = 0; axis < 2; axis++)
            tiles.halo[axis] = sly_max(tiles.halo[axis], chain.halos[k][axis]);
    const sly_fused_tiling tiling = choose_tiling(gpu, &tiles);
    if (!pays(gpu, &tiles, &tiling, candidates->ignores_costs, &fusion->obstacle))
        return SLEY_OK;
    const sley_status status = compile(gpu, sly_make_tiled_launch(&made->work, &chain, &tiling, costs.row_groups),
                                       &made->work.launch, &fusion->obstacle);
    if (status == SLEY_OK && made->work.launch.kernel)
        *fusion = (sly_fusion){count, made, "in overlapping tiles", .may_need_later_steps = true};
    return status;
}

/* A view that is no field is read by each of its steps, fused or not. */
static double find_gain(const sly_field_chain *chain, double useful)
{
    double alone = 0, fused = SLY_PASSES * (double)sly_shadow_bytes(chain) * (1 + 1 / useful);
    for (int n = 0; n < SLY_PASSES * chain->per_pass; n++) {
        const sly_launch *const launch = sly_launch_of(chain->steps[n]->step);
        const sly_summary *const summary = &launch->state->summary;
        for (int k = 0; k < launch->kernel->parameter_count; k++) {
            const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
            const double bytes = parameter->rank < 2 ? 0 : (double)launch->count * parameter->type.size;
            alone += bytes * (double)((summary->read >> k & 1) + (summary->written >> k & 1));
            fused += chain->fields_of[n][k] == SLY_NO_FIELD ? bytes / useful : 0;
        }
    }
    return alone / fused;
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

static sley_status try_fields(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu, const sly_candidates *candidates,
                              int per_pass)
{
    sly_field_chain chain;
    if (!sly_find_field_chain(&chain, candidates, per_pass) || sly_shadow_bytes(&chain) == 0)
        return SLEY_OK;
    proposal tiles = {chain.steps, SLY_PASSES * per_pass, {chain.halo[0], chain.halo[1]}, .size = chain.ends};
    for (int k = 0; k < chain.field_count; k++)
        add_field(&tiles, chain.fields[k].view, chain.fields[k].type);
    const sly_fused_tiling tiling = choose_tiling(gpu, &tiles);
    if (!pays(gpu, &tiles, &tiling, candidates->ignores_costs, &fusion->obstacle))
        return SLEY_OK;
    if (!candidates->ignores_costs && find_gain(&chain, useful_part(&tiling)) < costs.least_gain) {
        fusion->obstacle = sly_phrase_of("tiles would spare too little traffic");
        return SLEY_OK;
    }
    void *const shadows = find_scratch(gpu, candidates->scratch, sly_shadow_bytes(&chain));
    if (!shadows) {
        fusion->obstacle = sly_phrase_of("the device has no room for a second copy of their fields");
        return sly_text_status(candidates->scratch);
    }
    const int row_groups =
        (int)sly_min(sly_min(costs.pass_threads, gpu->limits.tile_threads) / tiling.size[1], costs.rows / 4);
    sly_fused_launch *const passes[SLY_PASSES] = {&made->work, &made->second_pass};
    for (int pass = 0; pass < SLY_PASSES; pass++) {
        const sley_status status = compile(gpu, sly_make_pass(passes[pass], &chain, pass, shadows, &tiling, row_groups),
                                           &passes[pass]->launch, &fusion->obstacle);
        if (status != SLEY_OK || !passes[pass]->launch.kernel)
            return status;
    }
    *fusion = (sly_fusion){tiles.count, made, .method = "in two passes of overlapping tiles"};
    return SLEY_OK;
}

sley_status sly_fuse_in_tiles(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu, const sly_candidates *candidates,
                              int most)
{
    sley_status status = SLEY_OK;
    for (int count = (int)sly_min(most, costs.most_stencils); status == SLEY_OK && !fusion->fused && count > 1; count--)
        status = try_stencils(fusion, made, gpu, candidates, count);
    if (gpu->compiler->dialect.is_cpu) /* passes don't pay there, and PoCL 3.1 has been seen to miscompile one */
        return status;
    for (int per_pass = (int)sly_min(most / SLY_PASSES, costs.most_per_pass);
         status == SLEY_OK && !fusion->fused && per_pass > 1; per_pass--)
        status = try_fields(fusion, made, gpu, candidates, per_pass);
    return status;
}
