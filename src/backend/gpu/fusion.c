/* A GPU runs a chain (runtime/sequence/chain.h) as one kernel, or inside the algorithm that follows it, and stencils
 * in passes (fusion_passes.c). Small independent launches share a kernel. This has the rules and the costs that may cut
 * them short. */
#include "backend/gpu/fusion.h"
#include "backend/gpu/compiled.h"
#include "backend/gpu/pass_job.h"
#include "runtime/launch/kernel.h"

typedef struct cost_model {
    int most_operations; /* of all a kernel's steps. Past these, memory is no longer the limit, and registers may be */
    int most_producing_operations;  /* of those that an algorithm's kernel takes in, and unrolls many times */
    sley_index most_shared_indices; /* of launches side by side: the time of so few is all latency */
} cost_model;

static const cost_model costs = {
    .most_operations = 2000, .most_producing_operations = 200, .most_shared_indices = 1 << 16};

const char *sly_why_apart(const sly_launch *launch, const sley_kernel_ *first, const sly_dialect *dialect)
{
    if (launch->state->summary.traits.has_parallel_loop)
        return "has a sley_for, and so a schedule of its own";
    if (sly_rounds_by_context(launch->kernel, &launch->state->summary.traits, dialect))
        return "has a loop, and so multiply-adds that its compiler might round otherwise";
    return launch->kernel->flags != first->flags ? "was built with other options" : NULL;
}

/* The number of candidates that could share a kernel, whatever they touch. */
static int count_compatible(const sly_dialect *dialect, const sly_candidates *candidates, int most_operations,
                            sly_phrase *obstacle)
{
    if (dialect->checks_bounds) {
        *obstacle = sly_phrase_of("bounds are being checked");
        return 0;
    }
    const sley_kernel_ *first = NULL;
    int operations = 0;
    for (int k = 0; k < candidates->count; k++) {
        const sly_launch *const launch = sly_as_launch(candidates->steps[k]->step);
        if (!launch)
            continue;
        first = first ? first : launch->kernel;
        operations += launch->state->summary.traits.operations;
        const char *why = sly_why_apart(launch, first, dialect);
        if (!why && operations > most_operations && !candidates->ignores_costs)
            why = "would make one kernel too long";
        if (why) {
            *obstacle = sly_phrase_of("%s %s", launch->kernel->name, why);
            return k;
        }
    }
    return candidates->count;
}

/* The back end's own precompile binds what its compiler needs. */
static sley_status find_grid(sly_grid *grid, sly_gpu *gpu, const sly_launch *launch)
{
    sly_grid_launch work = {.launch = launch};
    const sly_compiled *compiled;
    sley_status status = gpu->backend->precompile.launch(gpu, launch);
    if (status == SLEY_OK)
        status = sly_prepare_launch(gpu, &work, &compiled);
    *grid = work.grid;
    return status;
}

/* Only integers give the same total in any order. */
static bool depends_on_order(const sley_kernel_ *kernel)
{
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sly_family family = sly_scalar_family((sley_scalar)kernel->parameters[k].type.scalar);
        if (kernel->parameters[k].use == SLEY_USE_REDUCTION_ && family != SLY_TRUTH && family != SLY_SIGNED &&
            family != SLY_UNSIGNED)
            return true;
    }
    return false;
}

/* Whether each thread has the same indices in both, in the same order. */
static bool have_same_order(const sly_grid *a, const sly_grid *b, int rank)
{
    const sly_variant *const u = &a->variant, *const v = &b->variant;
    const size_t bytes = (size_t)rank * sizeof(sley_index);
    if (u->per_thread != v->per_thread || u->height != v->height || u->depth != v->depth ||
        u->adjacent != v->adjacent || u->has_interior != v->has_interior || u->has_whole_rows != v->has_whole_rows)
        return false;
    if (u->has_interior && (memcmp(a->interior.begin, b->interior.begin, bytes) != 0 ||
                            memcmp(a->interior.end, b->interior.end, bytes) != 0))
        return false;
    return a->first == b->first && a->threads_x == b->threads_x && a->threads_y == b->threads_y &&
           a->blocks_x == b->blocks_x && a->blocks_y == b->blocks_y;
}

/* Gives the number of the first step that the fused kernel's grid doesn't suit, or else their count. */
static sley_status check_grids(int *fitting, sly_gpu *gpu, const sly_chain *chain, const sly_grid *fused,
                               sly_phrase *obstacle)
{
    for (*fitting = 0; *fitting < chain->count; ++*fitting) {
        const sly_launch *const launch = sly_as_launch(chain->steps[*fitting]->step);
        sly_grid own;
        const sley_status status = launch ? find_grid(&own, gpu, launch) : SLEY_OK;
        if (status != SLEY_OK)
            return status;
        if (launch && own.variant.thread_axis != fused->variant.thread_axis) {
            *obstacle = sly_phrase_of("%s walks memory along another axis", launch->kernel->name);
            break;
        }
        if (launch && depends_on_order(launch->kernel) && !have_same_order(&own, fused, chain->extent.rank)) {
            *obstacle = sly_phrase_of("fusing would change the order of the reduction in %s", launch->kernel->name);
            break;
        }
    }
    return SLEY_OK;
}

bool sly_is_refused(sley_status status, sly_phrase *obstacle)
{
    if (status == SLEY_OK || status == SLEY_ERROR_MEMORY || status == SLEY_ERROR_LOST)
        return false;
    *obstacle = sly_phrase_of("they can't be compiled together: %s", sly_cause());
    return true;
}

/* The first step whose total depends on its order lends the fused kernel its boxes. */
static sley_status find_model(sly_fused_steps *made, sly_gpu *gpu, const sly_chain *chain)
{
    for (int k = 0; k < chain->count; k++) {
        const sly_launch *const launch = sly_as_launch(chain->steps[k]->step);
        if (launch && depends_on_order(launch->kernel)) {
            made->work.model = &made->model;
            return find_grid(&made->model, gpu, launch);
        }
    }
    return SLEY_OK;
}

/* Sets *fitting to the chain's count if it can run as the launch that this makes, and else to a count worth trying. */
static sley_status try_chain(int *fitting, sly_fused_steps *made, sly_gpu *gpu, const sly_chain *chain,
                             sly_phrase *obstacle)
{
    sly_grid grid;
    sley_status status = sly_make_fused_launch(&made->work, chain, SLY_FUSED_CHAIN);
    if (status == SLEY_OK && !made->work.launch.kernel) {
        *obstacle = sly_phrase_of("one kernel can't take all their arguments");
        *fitting = chain->count - 1;
        return SLEY_OK;
    }
    if (status == SLEY_OK)
        status = find_model(made, gpu, chain);
    if (status == SLEY_OK)
        status = find_grid(&grid, gpu, &made->work.launch);
    if (sly_is_refused(status, obstacle)) {
        *fitting = chain->count / 2;
        return SLEY_OK;
    }
    return status == SLEY_OK ? check_grids(fitting, gpu, chain, &grid, obstacle) : status;
}

static sley_status fuse_chain(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu, const sly_candidates *candidates,
                              int most)
{
    sly_chain *const chain = malloc(sizeof *chain);
    sley_status status = chain ? SLEY_OK : sly_out_of_memory();
    while (status == SLEY_OK && most > 1 && !fusion->fused) {
        sly_find_chain(chain, candidates, most, &fusion->obstacle);
        if (chain->count < 2)
            break;
        status = try_chain(&most, made, gpu, chain, &fusion->obstacle);
        if (status == SLEY_OK && most == chain->count)
            *fusion = (sly_fusion){most, made, "in one kernel", .obstacle = fusion->obstacle};
        else
            made->work.model = NULL;
    }
    free(chain);
    return status;
}

static bool may_conflict(const sly_analysed_step *a, const sly_analysed_step *b)
{
    for (int k = 0; k < a->access_count; k++)
        for (int n = 0; n < b->access_count; n++)
            if (sly_may_conflict(&a->accesses[k], &b->accesses[n]))
                return true;
    return false;
}

/* A reduction would change its order, and a loop may have work enough. */
static int count_independent(const sly_candidates *candidates, int most)
{
    sley_index indices = 0;
    for (int count = 0; count < most; count++) {
        const sly_launch *const launch = sly_as_launch(candidates->steps[count]->step);
        if (!launch || launch->kernel->totals_size > 0 || launch->state->summary.traits.has_loop ||
            (indices += launch->count) > costs.most_shared_indices)
            return count;
        for (int k = 0; k < count; k++)
            if (may_conflict(candidates->steps[k], candidates->steps[count]))
                return count;
    }
    return most;
}

static sley_status fuse_side_by_side(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu,
                                     const sly_candidates *candidates, int most)
{
    for (int count = count_independent(candidates, most); count > 1; count--) {
        sley_status status = sly_make_shared_launch(&made->work, candidates, count);
        if (status == SLEY_OK && !made->work.launch.kernel)
            continue;
        if (status == SLEY_OK)
            status = gpu->backend->precompile.launch(gpu, &made->work.launch);
        if (status == SLEY_OK)
            *fusion = (sly_fusion){count, made, .method = "side by side"};
        return sly_is_refused(status, &fusion->obstacle) ? SLEY_OK : status;
    }
    return SLEY_OK;
}

static sley_status fuse(void *state, const sly_candidates *candidates, sly_fusion *fusion)
{
    sly_gpu *const gpu = state;
    sly_fused_steps *const made = calloc(1, sizeof *made);
    if (!made)
        return sly_out_of_memory();
    made->backend = gpu->backend;
    sley_status status = sly_fuse_in_passes(fusion, made, gpu, candidates);
    if (fusion->fused)
        return status;
    const sly_phrase for_passes = fusion->obstacle;
    const int most = count_compatible(&gpu->compiler->dialect, candidates, costs.most_operations, &fusion->obstacle);
    if (status == SLEY_OK)
        status = fuse_chain(fusion, made, gpu, candidates, most);
    if (!fusion->fused && for_passes.text[0])
        fusion->obstacle = for_passes;
    if (status == SLEY_OK && !fusion->fused)
        status = fuse_side_by_side(fusion, made, gpu, candidates, most);
    if (fusion->fused != made)
        free(made);
    return status;
}

static sley_status plan_with_producer(sly_fusion *fusion, sly_fused_steps *made, sly_gpu *gpu, const sly_chain *chain)
{
    sley_status status = sly_make_fused_launch(&made->work, chain, SLY_FUSED_CHAIN);
    if (status != SLEY_OK || !made->work.launch.kernel)
        return status;
    made->job.producer = &(const sly_producer){.launch = &made->work.launch};
    status = made->job.consumer->plan_again(gpu, &made->job);
    made->job.producer = NULL;
    if (status == SLEY_OK)
        *fusion = (sly_fusion){chain->count + 1, made, .method = "inside the algorithm's kernel"};
    return sly_is_refused(status, &fusion->obstacle) ? SLEY_OK : status;
}

static sley_status fuse_with_algorithm(void *state, const sly_candidates *candidates, sly_fusion *fusion)
{
    sly_gpu *const gpu = state;
    if (count_compatible(&gpu->compiler->dialect, candidates, costs.most_producing_operations, &fusion->obstacle) <
        candidates->count)
        return SLEY_OK;
    sly_chain *const chain = malloc(sizeof *chain);
    sly_fused_steps *const made = calloc(1, sizeof *made);
    sley_status status = chain && made ? SLEY_OK : sly_out_of_memory();
    if (status == SLEY_OK && sly_find_producer(chain, candidates, true, &fusion->obstacle)) {
        made->backend = gpu->backend;
        made->job = *sly_computation_of(candidates->steps[candidates->count]->step);
        status = plan_with_producer(fusion, made, gpu, chain);
    }
    if (fusion->fused != made)
        free(made);
    free(chain);
    return status;
}

static sley_status run(void *queue, void *fused)
{
    const sly_fused_steps *const steps = fused;
    if (steps->job.plan)
        return steps->backend->commands.compute(queue, &steps->job);
    if (steps->passes)
        return sly_run_pass_job(steps->passes, &steps->backend->commands, queue);
    return sly_play_launch(&steps->backend->commands, queue, &steps->work.launch);
}

static const sly_launch *launch_in(const void *fused)
{
    const sly_fused_steps *const steps = fused;
    return steps->job.plan || steps->passes ? NULL : &steps->work.launch;
}

/* Only a graph's queue overlaps launches, and only one thread uses that. */
static sley_status launch_before(void *state, const sly_launch *launch, const sly_launch *next)
{
    sly_gpu_queue *const queue = state;
    const sly_commands *const commands = &queue->gpu->backend->commands;
    if (!queue->overlaps_launches)
        return sly_play_launch(commands, queue, launch);
    queue->next_launch = next;
    const sley_status status = sly_play_launch(commands, queue, launch);
    queue->next_launch = NULL;
    return status;
}

static void release(void *fused)
{
    sly_fused_steps *const steps = fused;
    free(steps->job.plan);
    free(steps->passes);
    free(steps);
}

const sly_fuser sly_gpu_fuser = {fuse, fuse_with_algorithm, run, release, launch_in, launch_before};
