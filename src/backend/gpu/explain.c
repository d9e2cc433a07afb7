#include "backend/gpu/explain.h"

#include "backend/gpu/schedule.h"
#include "backend/gpu/tuning.h"
#include "base/util.h"

typedef struct explainer {
    sly_text *text;
    const sly_launch *launch;
    const sly_patterns *patterns;
    const sly_grid *grid;
    const sly_variant *variant;
} explainer;

static const char *name_of(const explainer *state, int parameter)
{
    return state->launch->kernel->parameters[parameter].name;
}

/* Appends a line of this form, unless the mask is empty. */
static void list_views(const explainer *state, const char *before, uint64_t views)
{
    for (uint64_t left = views; left; left &= left - 1)
        sly_text_format(state->text, "%s%s%s", left == views ? before : ", ", name_of(state, __builtin_ctzll(left)),
                        left & (left - 1) ? "" : "\n");
}

static void describe_box(const explainer *state)
{
    const sly_variant *const variant = state->variant;
    const int rank = state->launch->kernel->rank, count = variant->per_thread * variant->height * variant->depth;
    sly_text_format(state->text, "index %d goes across threads, and each thread takes %d %s", variant->thread_axis,
                    count, count == 1 ? "index" : "indices");
    if (count > variant->per_thread && rank > 2)
        sly_text_format(state->text, ", %d by %d by %d", variant->depth, variant->height, variant->per_thread);
    else if (count > variant->per_thread)
        sly_text_format(state->text, ", %d by %d", variant->height, variant->per_thread);
    sly_text_add(state->text, "\n");
    if (variant->has_interior)
        sly_text_add(state->text, "the interior runs without its border tests\n");
}

static void describe_groups(const explainer *state)
{
    const sly_variant *const variant = state->variant;
    if (variant->has_teams)
        sly_text_format(state->text, "%jd blocks share each index, with %d threads from each\n",
                        state->grid->team_blocks, variant->lanes);
    else
        sly_text_format(state->text, "each index has %d %s\n", variant->lanes,
                        variant->lanes == 1 ? "thread" : "threads");
    if (variant->interleaved && !variant->patience)
        sly_text_add(state->text, "neighbouring threads take neighbouring indices\n");
    if (variant->patience)
        sly_text_format(state->text, "a loop of more than %d iterations goes to a larger group, of up to %d\n",
                        variant->patience * variant->lanes, variant->threads / (int)sly_max(variant->interleaved, 1));
    if (variant->scouts)
        sly_text_format(state->text, "loops of more than %u iterations are found and started first\n",
                        variant->giant_turns);
    if (variant->keeps_rows && state->patterns->loop_count > 1)
        sly_text_add(state->text, "rows stay in registers from one loop to the next\n");
}

static bool is_shared(const explainer *state, int loop)
{
    return loop >= 0 && state->variant->lanes > 1 && (state->variant->shared_loops >> loop & 1);
}

/* The variable in which neighbouring threads differ, at this access. */
static int variable_across(const explainer *state, const sly_access_pattern *access)
{
    int loop = access->loop;
    for (int depth = 0; loop >= 0 && !is_shared(state, loop) && depth < state->patterns->loop_count; depth++)
        loop = state->patterns->loops[loop].outer;
    return is_shared(state, loop) && !state->variant->interleaved ? SLY_FIRST_LOOP_VARIABLE + loop
                                                                  : state->variant->thread_axis;
}

static void explain_access(const explainer *state, const sly_access_pattern *access)
{
    const int variable = variable_across(state, access);
    const sly_motion motion = access->motions[variable];
    const sley_index size = state->launch->kernel->parameters[access->parameter].type.size;
    const sley_index far = sly_max(size, SLY_ACCESS_SIZE), stride = sly_stride_of(access, variable, state->launch);
    const sley_index along_loop = sly_stride_of(access, SLY_PLAIN_LOOP_VARIABLE, state->launch);
    const bool loop_would_serve = along_loop > 0 && along_loop <= far;
    const bool is_once = variable < SLY_FIRST_LOOP_VARIABLE && access->loop < 0 && state->variant->lanes > 1;
    if (stride <= far || is_once || (motion.step == SLY_IRREGULAR_STEP && !loop_would_serve))
        return;
    sly_text_format(state->text, "line %d %s %s with ", access->line, access->writes > 0 ? "writes" : "reads",
                    name_of(state, access->parameter));
    if (motion.step == SLY_WIDE_STEP || motion.step == SLY_IRREGULAR_STEP)
        sly_text_add(state->text, "a long stride");
    else
        sly_text_format(
            state->text, "a stride of %jd",
            (sley_index)llabs(motion.step * state->launch->arguments[access->parameter].stride[motion.axis]));
    if (loop_would_serve)
        sly_text_format(state->text, " across threads; make the loop at line %d a sley_for\n", access->plain_loop_line);
    else
        sly_text_add(state->text,
                     " across threads; lay it out so that neighbouring threads meet neighbouring elements\n");
}

static void explain_obstacles(const explainer *state)
{
    const sly_patterns *const patterns = state->patterns;
    for (int k = 0; k < patterns->loop_count; k++)
        if (patterns->loops[k].obstacle[0])
            sly_text_format(state->text, "the sley_for at line %d runs in order, as line %d %s\n",
                            patterns->loops[k].line, patterns->loops[k].obstacle_line, patterns->loops[k].obstacle);
    for (int k = 0; k < patterns->access_count; k++)
        explain_access(state, &patterns->accesses[k]);
    if (patterns->open_loop_line && !state->variant->lanes && state->launch->count < sly_tuning.filling_threads / 4)
        sly_text_format(state->text,
                        "%jd indices leave much of a large GPU idle; a sley_for at line %d would add threads\n",
                        state->launch->count, patterns->open_loop_line);
    if (state->launch->overlap)
        sly_text_add(state->text, "a view that is written may overlap another, so accesses are not merged or kept\n");
    if (patterns->is_incomplete)
        sly_text_add(state->text, "the kernel is too long for all its accesses to be followed\n");
}

sley_status sly_explain_schedule(sly_text *text, const sly_launch *launch, const sly_dialect *dialect,
                                 const sly_grid_limits *limits)
{
    sly_translation translation;
    sly_grid grid;
    const sley_status status = sly_translate(&translation, launch->kernel, dialect, true);
    if (status != SLEY_OK)
        return status;
    sly_schedule(&grid, launch, &translation, limits, SLY_FIT_STRIDES);
    const explainer state = {text, launch, &translation.patterns, &grid, &grid.variant};
    if (launch->kernel->tile[0] > 0)
        sly_text_add(text, "each tile is one block, as the kernel lays it out\n");
    else if (dialect->checks_bounds)
        sly_text_add(text, "each thread takes one index, as SLEY_CHECK_BOUNDS is on\n");
    else if (grid.variant.lanes)
        describe_groups(&state);
    else
        describe_box(&state);
    list_views(&state, "wide accesses serve ", grid.variant.aligned);
    list_views(&state, "the last axis has a constant size in ", grid.variant.packed[0] | grid.variant.packed[1]);
    list_views(&state, "the strides are constants in ", grid.variant.fixed);
    if (grid.variant.wide)
        sly_text_add(text, "offsets need 64 bits\n");
    explain_obstacles(&state);
    sly_free_translation(&translation);
    return sly_text_status(text);
}

sley_status sly_gpu_explain(void *state, sly_text *text, const sly_launch *launch)
{
    const sly_gpu *const gpu = state;
    return sly_explain_schedule(text, launch, &gpu->compiler->dialect, &gpu->limits);
}
