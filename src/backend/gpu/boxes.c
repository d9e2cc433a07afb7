/* Schedules in which each thread takes a box of indices: see compile/device/entry.h. */
#include "backend/fused_kernels.h"
#include "backend/gpu/schedule.h"
#include "backend/gpu/tuning.h"
#include "base/util.h"

typedef struct scheduler {
    sly_grid *grid;
    sly_variant *variant;
    const sly_launch *launch;
    const sly_patterns *patterns;
    bool is_large;
    sly_fit fit;
    const sly_streams *streams; /* across threads */
} scheduler;

static int first_of(uint64_t mask)
{
    return __builtin_ctzll(mask);
}

/* A write costs a read of its sector too, unless it fills that. */
static float cost_across(const scheduler *state, int axis)
{
    float cost = 0;
    for (int k = 0; k < state->patterns->access_count; k++) {
        const sly_access_pattern *const access = &state->patterns->accesses[k];
        cost += (access->reads + 2 * access->writes) * sly_access_cost(access, axis, state->launch);
    }
    return cost;
}

/* The last axis keeps its place unless another is clearly better. One of a few indices is better inside a thread. */
static int choose_thread_axis(const scheduler *state)
{
    const sly_launch *const launch = state->launch;
    const int last = launch->kernel->rank - 1;
    const bool is_short = launch->size[last] <= SLY_MOST_PACKED && launch->size[last - 1] >= SLY_WARP;
    int best = is_short ? last - 1 : last;
    float least = 0.75F * cost_across(state, last);
    for (int axis = 0; axis < last; axis++) {
        const float cost = launch->size[axis] >= SLY_WARP / 4 ? cost_across(state, axis) : least;
        if (cost < least) {
            least = cost;
            best = axis;
        }
    }
    return best;
}

static sley_index size_at(const scheduler *state, int from_last)
{
    const sley_kernel_ *const kernel = state->launch->kernel;
    return from_last < kernel->rank
               ? state->launch->size[sly_axis_at(kernel, state->variant, kernel->rank - 1 - from_last)]
               : 1;
}

/* How many neighbours along that axis read the same elements of a view that is streamed. */
static int reach_along(const scheduler *state, int from_last)
{
    const sley_kernel_ *const kernel = state->launch->kernel;
    sley_index reach = 0;
    for (int k = 0; from_last < kernel->rank && k < state->patterns->access_count; k++) {
        const sly_access_pattern *const access = &state->patterns->accesses[k];
        const int axis = sly_axis_at(kernel, state->variant, kernel->rank - 1 - from_last);
        if (access->reads > 1 && access->motions[state->variant->thread_axis].step)
            reach = sly_max(reach, access->highest[axis] - access->lowest[axis]);
    }
    return (int)reach;
}

/* The bytes of each index that one access could take, in the view that has most. */
static int widest_stream(const scheduler *state)
{
    sley_index widest = 1;
    for (uint64_t left = state->streams->moving; left; left &= left - 1) {
        const int k = first_of(left), length = sly_row_length(state->variant, k);
        widest = sly_max(widest, state->launch->kernel->parameters[k].type.size * (sley_index)(length & -length));
    }
    return (int)sly_min(widest, 2L * SLY_ACCESS_SIZE);
}

static uint64_t written_streams(const scheduler *state)
{
    uint64_t written = 0;
    for (uint64_t left = state->streams->moving; left; left &= left - 1)
        written |= state->launch->kernel->parameters[first_of(left)].use != SLEY_USE_IN_ ? left & -left : 0;
    return written;
}

/* The first stream that is written, or else that is read. */
static int lead_of(const scheduler *state)
{
    const uint64_t written = written_streams(state);
    return first_of(written ? written : state->streams->moving);
}

/* The columns before the grid's first at which the lead view is aligned to `width` elements. */
static sley_index columns_past(const scheduler *state, sley_index width)
{
    const int lead = lead_of(state);
    const int size_log = sly_log2(state->launch->kernel->parameters[lead].type.size);
    return ((state->launch->arguments[lead].offset >> size_log) + state->grid->first) & (width - 1);
}

static void start_earlier(sly_grid *grid, sley_index columns)
{
    grid->skip += columns;
    grid->first -= columns;
    grid->columns += columns;
}

/* A box that a row's end cuts takes its indices one by one, and holds up its warp. A small launch's variant serves rows
 * of any length. */
static bool has_costly_edges(const scheduler *state, int width, sley_index skip)
{
    const sley_index columns = state->grid->columns;
    const bool cuts_boxes = skip != 0 || columns % width != 0;
    if (!state->is_large)
        return state->launch->kernel->rank > 1 && cuts_boxes != (state->fit == SLY_FIT_OTHER_EDGES);
    return cuts_boxes && columns < (sley_index)width * SLY_WARP * sly_tuning.fewest_edge_warps;
}

/* Starts the grid where the lead view is aligned. It pays only if every streamed store is then a wide one. */
static bool try_adjacent(const scheduler *state, int width)
{
    const uint64_t packed = state->variant->packed[0] | state->variant->packed[1];
    const uint64_t regular = (state->streams->along_last & ~packed) | (state->streams->along_rows & packed);
    const sley_index skip = columns_past(state, width);
    uint64_t aligned = 0;
    for (uint64_t left = regular; left; left &= left - 1)
        if (sly_is_aligned(state->launch, state->variant, first_of(left), state->grid->first - skip, width))
            aligned |= left & -left;
    if (!aligned || (written_streams(state) & ~aligned) || has_costly_edges(state, width, skip))
        return false;
    state->variant->aligned = aligned;
    state->variant->per_thread = (uint8_t)width;
    state->variant->adjacent = true;
    start_earlier(state->grid, skip);
    return true;
}

/* A warp's access that straddles two cache lines takes twice as long. */
static void start_at_line(const scheduler *state)
{
    const int lead = lead_of(state);
    const sley_parameter_ *const parameter = &state->launch->kernel->parameters[lead];
    const sly_argument *const view = &state->launch->arguments[lead];
    const sley_index size = parameter->type.size,
                     line = sly_max(sly_tuning.line_bytes / size, state->variant->per_thread);
    const bool is_striped = state->variant->per_thread > 1 && !state->variant->adjacent;
    bool rows_agree = (state->streams->along_last & state->variant->unit_stride) >> lead & 1;
    for (int axis = 0; axis < parameter->rank - 1; axis++)
        rows_agree &= view->stride[axis] % line == 0;
    if (rows_agree && !is_striped && sly_is_power_of_two(size) && !view->block_stride &&
        state->grid->columns >= 4 * line)
        start_earlier(state->grid, columns_past(state, line));
}

/* Accesses can't merge across a branch, or without `restrict`. */
static bool can_merge(const scheduler *state, int widest)
{
    const bool has_border_tests = state->patterns->border_count > 0 && !state->variant->has_interior;
    return !state->patterns->has_branch && !has_border_tests && !state->launch->overlap && sly_is_power_of_two(widest);
}

/* A kernel that reads a scalar may have to finish it, as handover.h describes. */
static bool may_make_sums(const sley_kernel_ *kernel)
{
    bool reads_scalar = false;
    for (int k = 0; k < kernel->parameter_count; k++)
        reads_scalar |= kernel->parameters[k].use == SLEY_USE_IN_ && kernel->parameters[k].rank == 0;
    return reads_scalar || kernel->totals_size > 0;
}

/* An index that moves many bytes has loads enough in flight by itself. */
static int striped_indices(const scheduler *state)
{
    sley_index bytes = 0;
    for (uint64_t left = state->streams->moving; left; left &= left - 1)
        bytes += state->launch->kernel->parameters[first_of(left)].type.size;
    const bool is_brief_reduction =
        may_make_sums(state->launch->kernel) && state->launch->count <= sly_tuning.most_brief_indices;
    const int most_bytes = is_brief_reduction ? sly_tuning.most_reduced_bytes : sly_tuning.most_striped_bytes;
    int indices = sly_tuning.striped_indices;
    const sley_index most = is_brief_reduction ? indices : state->launch->count / sly_tuning.fewest_striped_threads;
    while (indices > 1 && (indices * bytes > most_bytes || indices > most))
        indices /= 2;
    return indices;
}

/* One element a thread leaves bandwidth unused. Accesses that stay narrow are best coalesced a warp from each other,
 * or in rows that are too short for that, a row. A small launch is bound by latency, and needs the threads. */
static void schedule_stream(const scheduler *state)
{
    sly_variant *const variant = state->variant;
    const int widest = widest_stream(state);
    if (state->patterns->operations > (float)sly_tuning.most_light_operations || widest >= SLY_ACCESS_SIZE ||
        (can_merge(state, widest) && try_adjacent(state, SLY_ACCESS_SIZE >> sly_log2(widest))) || variant->height > 1 ||
        variant->has_whole_rows || !state->is_large)
        return;
    const int indices = striped_indices(state);
    int across = indices;
    while (across > 1 && state->grid->columns % ((sley_index)across * SLY_WARP) != 0 &&
           state->grid->columns < (sley_index)across * SLY_WARP * sly_tuning.fewest_edge_warps)
        across /= 2;
    variant->per_thread = (uint8_t)across;
    if (state->launch->kernel->rank > 1 && indices > 1)
        variant->height =
            (uint8_t)sly_max(indices == sly_tuning.striped_indices ? sly_tuning.striped_rows : 1, indices / across);
}

/* The most indices, up to `wanted`, that leave the thread's code small and the GPU full. */
static int fitting(const scheduler *state, int wanted, int from_last)
{
    const sly_variant *const variant = state->variant;
    const int box = variant->per_thread * variant->height * variant->depth;
    while (wanted > 1 &&
           ((float)(wanted * box) * state->patterns->operations > (float)sly_tuning.most_stencil_operations ||
            state->launch->count / wanted / box < sly_tuning.fewest_stencil_threads ||
            size_at(state, from_last) < 4L * wanted))
        wanted /= 2;
    return wanted;
}

/* Each thread keeps in registers what its next row or plane would read again. */
static void schedule_stencil(const scheduler *state, bool has_planes)
{
    enum { MOST_ROWS = 8 };
    sly_variant *const variant = state->variant;
    const int widest = widest_stream(state);
    const int wanted = has_planes ? sly_tuning.stencil_width_in_planes : sly_tuning.stencil_width;
    const bool is_light = state->patterns->operations <= (float)sly_tuning.most_light_operations;
    const int row_bytes = is_light ? SLY_ACCESS_SIZE : sly_tuning.heavy_stencil_row_bytes;
    const int width = fitting(state, (int)sly_min(wanted, row_bytes / widest), 0);
    if (width > 1 && can_merge(state, widest))
        (void)try_adjacent(state, width);
    if (!has_planes && !variant->adjacent && is_light && widest <= 4 && reach_along(state, 1) <= 2) {
        schedule_stream(state); /* it shares few loads, and gains more from long runs of narrow ones */
    } else if (has_planes) {
        const bool is_deep = reach_along(state, 2) > sly_tuning.stencil_planes;
        variant->depth =
            (uint8_t)fitting(state, is_deep ? sly_tuning.deep_stencil_planes : sly_tuning.stencil_planes, 2);
        variant->height = (uint8_t)fitting(state, sly_tuning.stencil_rows_of_planes, 1);
    } else {
        const int bytes = is_light ? sly_tuning.stencil_bytes : sly_tuning.heavy_stencil_bytes;
        const sley_index rows = sly_max(bytes / (variant->per_thread * widest), reach_along(state, 1));
        variant->height = (uint8_t)fitting(state, 1 << sly_log2(sly_min(rows, MOST_ROWS)), 1);
    }
}

/* A body with a loop has work enough, and needs the threads. */
static void choose_box(const scheduler *state)
{
    const sly_patterns *const patterns = state->patterns;
    sly_variant *const variant = state->variant;
    const int last = state->launch->kernel->rank - 1;
    if (patterns->has_open_loop || patterns->loop_count > 0)
        return;
    if (variant->thread_axis == last - 1 && size_at(state, 1) <= SLY_MOST_PACKED &&
        patterns->operations <= (float)sly_tuning.most_light_operations) {
        variant->height = (uint8_t)size_at(state, 1);
        variant->has_whole_rows = state->launch->origin[last] == 0;
    }
    const bool keeps_loads =
        state->is_large && !state->launch->overlap && variant->height == 1 && !variant->has_whole_rows;
    if (keeps_loads && (reach_along(state, 1) > 0 || reach_along(state, 2) > 0))
        schedule_stencil(state, reach_along(state, 2) > 0);
    else
        schedule_stream(state);
}

static void take_box_of(const scheduler *state, const sly_grid *model)
{
    sly_variant *const variant = state->variant;
    const uint64_t packed = variant->packed[0] | variant->packed[1];
    variant->per_thread = model->variant.per_thread;
    variant->height = model->variant.height;
    variant->depth = model->variant.depth;
    variant->adjacent = model->variant.adjacent;
    variant->has_whole_rows = model->variant.has_whole_rows;
    start_earlier(state->grid, model->skip);
    for (uint64_t left = variant->adjacent ? state->streams->along_last & ~packed : 0; left; left &= left - 1)
        if (sly_is_aligned(state->launch, variant, first_of(left), state->grid->first, variant->per_thread))
            variant->aligned |= left & -left;
}

/* Whether it is likely to be read, and certain to exist. */
static bool has_own_element(const sly_access_pattern *access, const sly_launch *launch)
{
    const sley_parameter_ *const parameter = &launch->kernel->parameters[access->parameter];
    const sly_argument *const view = &launch->arguments[access->parameter];
    bool has =
        access->reads > 0 && parameter->rank == launch->kernel->rank && !view->block_stride &&
        (sly_same_type(parameter->type, sley_type_of(float)) || sly_same_type(parameter->type, sley_type_of(double)));
    for (int axis = 0; has && axis < parameter->rank; axis++)
        has = access->motions[axis].step == 1 && access->motions[axis].axis == axis && access->lowest[axis] == 0 &&
              access->highest[axis] == 0 && launch->origin[axis] >= 0 &&
              launch->origin[axis] + launch->size[axis] <= view->size[axis];
    return has;
}

/* The assembler moves no load above a store that it can't tell apart, or above a division. So a thread would wait for
 * memory several times, unless the compiler has merged its accesses. */
static void choose_preloads(const scheduler *state)
{
    const sly_patterns *const patterns = state->patterns;
    sly_variant *const variant = state->variant;
    const bool has_whole_box = /* which entry.h may preload in the place of one that is cut */
        size_at(state, 1) >= variant->height && size_at(state, 0) > (sley_index)(variant->per_thread - 1) * SLY_WARP;
    if (!state->is_large || !has_whole_box || variant->adjacent || variant->depth > 1 || state->launch->overlap ||
        patterns->has_branch || patterns->has_open_loop ||
        variant->height * variant->per_thread > sly_tuning.most_preloaded_indices ||
        patterns->operations > (float)sly_tuning.most_light_operations)
        return;
    for (int k = 0; k < patterns->access_count; k++) {
        const int parameter = patterns->accesses[k].parameter;
        const bool is_private = state->launch->kernel->parameters[parameter].use == SLEY_USE_IN_ ||
                                (patterns->accesses[k].writes > 0 && (patterns->own_only >> parameter & 1));
        if (is_private && has_own_element(&patterns->accesses[k], state->launch))
            variant->preloaded |= (uint64_t)1 << parameter;
    }
}

void sly_schedule_boxes(sly_grid *grid, const sly_launch *launch, const sly_patterns *patterns, bool is_large,
                        sly_fit fit)
{
    sly_variant *const variant = &grid->variant;
    scheduler state = {grid, variant, launch, patterns, .is_large = is_large, .fit = fit};
    if (state.is_large && launch->kernel->rank > 1) {
        variant->thread_axis = (uint8_t)choose_thread_axis(&state);
        grid->first = launch->origin[variant->thread_axis];
        grid->columns = launch->size[variant->thread_axis];
    }
    variant->has_interior = state.is_large && sly_find_interior(&grid->interior, patterns, launch);
    state.streams = &patterns->streams[variant->thread_axis];
    const sly_grid *const model = sly_model_of(launch);
    if (model && model->variant.thread_axis == variant->thread_axis) {
        take_box_of(&state, model);
    } else if (state.streams->moving) {
        choose_box(&state);
        if (state.is_large)
            start_at_line(&state);
    }
    choose_preloads(&state);
    variant->unrolls_edges =
        (float)(variant->height * variant->depth) * patterns->operations <= (float)sly_tuning.most_edge_operations;
}
