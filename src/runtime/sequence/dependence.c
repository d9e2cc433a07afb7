#include "runtime/sequence/dependence.h"

#include "base/util.h"
#include "runtime/launch/kernel.h"

/* Beyond a view, an index is followed only this far, so that its bytes can't overflow. */
enum { MARGIN = 1 << 16 };

typedef struct analysis {
    sly_analysed_step *result;
    bool has_addresses;
} analysis;

static sly_range shifted(sly_range range, sley_index by)
{
    return (sly_range){range.begin + by, range.end + by};
}

static sly_range common_part(sly_range a, sly_range b)
{
    return (sly_range){sly_max(a.begin, b.begin), sly_min(a.end, b.end)};
}

/* By an offset that lies between two others, in either order. */
static sly_range widened(sly_range bytes, sley_index a, sley_index b)
{
    return (sly_range){bytes.begin + sly_min(a, b), bytes.end + sly_max(a, b)};
}

sly_range sly_bytes_of_rows(const sly_byte_access *access, sly_range rows)
{
    return common_part(widened(access->first_row, rows.begin * access->pitch, (rows.end - 1) * access->pitch),
                       access->all);
}

static sley_index divide_down(sley_index a, sley_index b)
{
    return a / b - (a % b < 0);
}

sly_range sly_rows_touching(const sly_byte_access *access, sly_range bytes)
{
    bytes = common_part(bytes, access->all);
    if (bytes.begin >= bytes.end)
        return (sly_range){0, 0};
    if (access->pitch == 0)
        return (sly_range){0, INT64_MAX};

    /* Row r touches them if low < r * pitch < high. */
    const sley_index low = bytes.begin - access->first_row.end, high = bytes.end - access->first_row.begin;
    if (access->pitch > 0)
        return (sly_range){divide_down(low, access->pitch) + 1, divide_down(high - 1, access->pitch) + 1};
    return (sly_range){divide_down(-high, -access->pitch) + 1, divide_down(-low - 1, -access->pitch) + 1};
}

/* Its bytes are given from the start of the allocation, and `all` as a limit. */
static void add_access(const analysis *state, const void *memory, sly_byte_access access)
{
    const sley_index start = state->has_addresses ? (sley_index)memory : 0;
    access.space = state->has_addresses ? NULL : memory;
    access.first_row = shifted(access.first_row, start);
    access.all = shifted(access.all, start);
    access.all = sly_bytes_of_rows(&access, (sly_range){0, state->result->rows});
    if (access.all.begin < access.all.end)
        state->result->accesses[state->result->access_count++] = access;
}

void sly_units_of_run(const sly_recorded_step *step, sley_index *to, sley_index *from)
{
    const sly_move *const move = &step->move;
    if (step->kind == SLY_FILL_STEP) {
        *to = *from = step->bytes;
    } else if (sly_converts(move)) {
        *to = sly_scalar_type(move->to_scalar).size;
        *from = sly_scalar_type(move->from_scalar).size;
    } else {
        *to = *from = 1;
    }
}

static sly_byte_access access_of_side(const sly_move *move, const sly_side *side, sley_index run, sley_index unit)
{
    const bool is_one_run = move->loops.rank == 0;
    sly_byte_access access = {.first_row = {side->offset, side->offset + (is_one_run ? unit : run)},
                              .all = {0, INT64_MAX / 2},
                              .pitch = is_one_run ? unit : side->stride[0]};
    for (int axis = 1; axis < move->loops.rank; axis++)
        access.first_row = widened(access.first_row, 0, (move->loops.size[axis] - 1) * side->stride[axis]);
    return access;
}

static sley_status analyse_move(const analysis *state)
{
    sly_analysed_step *const result = state->result;
    const sly_recorded_step *const step = result->step;
    const sly_move *const move = &step->move;
    sley_index to_unit, from_unit;
    sly_units_of_run(step, &to_unit, &from_unit);
    result->count = result->rows = move->loops.rank > 0 ? move->loops.size[0] : move->run / to_unit;
    if (!(result->accesses = malloc(2 * sizeof *result->accesses)))
        return sly_out_of_memory();
    sly_byte_access to = access_of_side(move, &move->to, move->run, to_unit);
    to.writes = true;
    add_access(state, step->to, to);
    if (step->kind == SLY_COPY_STEP) {
        sly_byte_access from = access_of_side(move, &move->from, move->run / to_unit * from_unit, from_unit);
        from.parameter = 1;
        add_access(state, step->from, from);
    }
    return SLEY_OK;
}

/* The indices along one of a view's axes: those of the launch's first row, and what each later row adds. */
typedef struct axis_motion {
    sley_index lowest, highest, step;
} axis_motion;

static bool add_product(sley_index *sum, sley_index a, sley_index b)
{
    sley_index product;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

static bool add_term(axis_motion *motion, const sly_term *term, const sly_launch *launch)
{
    const sly_argument *const argument = &launch->arguments[term->parameter];
    sley_index least, most;
    if (term->unknown == SLY_OF_INDEX) {
        least = launch->origin[term->axis];
        most = term->axis == 0 ? least : least + launch->size[term->axis] - 1;
        motion->step += term->axis == 0 ? term->coefficient : 0;
    } else {
        least = most = term->unknown == SLY_OF_SIZE ? argument->size[term->axis] : sly_read_term(term, argument->value);
    }
    const bool rises = term->coefficient > 0;
    return add_product(&motion->lowest, term->coefficient, rises ? least : most) &&
           add_product(&motion->highest, term->coefficient, rises ? most : least);
}

static axis_motion find_motion(const sly_axis_range *range, sley_index size, const sly_launch *launch)
{
    const axis_motion anywhere = {0, size - 1, 0};
    axis_motion motion = {range->first.constant, range->first.constant + range->spread, 0};
    bool is_known = range->is_known;
    for (int k = 0; is_known && k < range->first.count; k++)
        is_known = add_term(&motion, &range->first.terms[k], launch);
    sley_index travel = 0;
    const sley_index most = 2 * size + MARGIN;
    if (!is_known || !add_product(&travel, labs(motion.step), launch->size[0]) || travel > most ||
        motion.lowest < -most || motion.highest > most)
        return anywhere;
    if (motion.step == 0) {
        motion.lowest = sly_max(motion.lowest, 0);
        motion.highest = sly_min(motion.highest, size - 1);
    }
    return motion.lowest <= motion.highest ? motion : anywhere;
}

static bool has_blocks(const sly_launch *launch, int parameter)
{
    return launch->kernel->parameters[parameter].record || launch->arguments[parameter].block_stride;
}

static sly_byte_access access_to_all(const sly_launch *launch, int parameter)
{
    const sley_parameter_ *const wanted = &launch->kernel->parameters[parameter];
    const sly_argument *const view = &launch->arguments[parameter];
    const bool is_result = wanted->use == SLEY_USE_REDUCTION_;
    sly_range bytes = {view->offset, view->offset + wanted->type.size};
    if (!is_result && has_blocks(launch, parameter)) {
        bytes = (sly_range){0, view->span};
    } else if (!is_result) {
        for (int axis = 0; axis < wanted->rank; axis++)
            bytes = widened(bytes, 0, (view->size[axis] - 1) * view->stride[axis] * wanted->type.size);
    }
    const bool writes = is_result || (launch->state->summary.written >> parameter & 1);
    return (sly_byte_access){NULL, bytes, bytes, 0, writes, is_result, parameter, 0};
}

static sly_byte_access locate_access(const sly_may_access *access, const sly_launch *launch)
{
    const sley_parameter_ *const wanted = &launch->kernel->parameters[access->parameter];
    const sly_argument *const view = &launch->arguments[access->parameter];
    sly_byte_access result = access_to_all(launch, access->parameter);
    result.writes = access->writes;
    result.line = access->line;
    result.first_row = (sly_range){view->offset, view->offset + wanted->type.size};
    for (int axis = 0; axis < wanted->rank; axis++) {
        const axis_motion motion = find_motion(&access->axes[axis], view->size[axis], launch);
        const sley_index stride = view->size[axis] > 1 ? view->stride[axis] * wanted->type.size : 0;
        result.first_row = widened(result.first_row, motion.lowest * stride, motion.highest * stride);
        result.pitch += motion.step * stride;
    }
    return result;
}

static bool has_small_indices(const sly_launch *launch)
{
    bool are_small = true;
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        are_small &= labs(launch->origin[axis]) + launch->size[axis] < SLY_SMALL_INDEX;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        for (int axis = 0; launch->arguments[k].memory && axis < launch->kernel->parameters[k].rank; axis++)
            are_small &= launch->arguments[k].size[axis] < SLY_SMALL_INDEX;
    return are_small;
}

static sley_status find_may_accesses(const sly_launch *launch, const sly_may_accesses **found)
{
    sly_kernel *const state = launch->state;
    pthread_mutex_lock(&state->lock);
    const sley_status status =
        state->may_accesses ? SLEY_OK : sly_find_may_accesses(&state->may_accesses, launch->kernel);
    *found = state->may_accesses;
    pthread_mutex_unlock(&state->lock);
    return status;
}

static sley_status analyse_launch(const analysis *state)
{
    sly_analysed_step *const result = state->result;
    const sly_launch *const launch = sly_launch_of(result->step);
    const int count = launch->kernel->parameter_count;
    const sley_status status = find_may_accesses(launch, &result->may_accesses);
    if (status != SLEY_OK)
        return status;
    const sly_may_accesses *const may = result->may_accesses;
    result->rows = launch->size[0];
    result->count = launch->count;
    if (!(result->accesses = malloc((size_t)(may->count + count) * sizeof *result->accesses)))
        return sly_out_of_memory();

    uint64_t anywhere = may->needs_small_indices && !has_small_indices(launch) ? UINT64_MAX : may->anywhere;
    for (int k = 0; k < count; k++) {
        if (has_blocks(launch, k) || launch->kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            anywhere |= (uint64_t)1 << k;
        if (launch->arguments[k].memory && (anywhere >> k & 1))
            add_access(state, launch->arguments[k].memory, access_to_all(launch, k));
    }
    for (const sly_may_access *access = may->list; access < may->list + may->count; access++)
        if (launch->arguments[access->parameter].memory && !(anywhere >> access->parameter & 1))
            add_access(state, launch->arguments[access->parameter].memory, locate_access(access, launch));
    return SLEY_OK;
}

/* What a kernel prints, asserts or appends must come in the order of the launches. */
static const char *find_obstacle(const sly_recorded_step *step)
{
    if (step->kind == SLY_WRITE_STEP || step->kind == SLY_READ_STEP)
        return "crosses the bus";
    if (step->kind == SLY_MOVE_BLOCKS_STEP)
        return "moves records";
    if (step->kind == SLY_COMPUTE_STEP)
        return "is an algorithm";
    if (step->kind != SLY_LAUNCH_STEP)
        return NULL;
    const sly_launch *const launch = sly_launch_of(step);
    const sly_summary *const summary = &launch->state->summary;
    if (!summary->is_known)
        return "is code that only the host compiler can read";
    if (launch->kernel->tile[0] > 0)
        return "is a tile kernel";
    if (summary->traits.asserts)
        return "asserts";
    if (summary->traits.prints)
        return "prints";
    return summary->traits.has_atomics ? "has atomic operations" : NULL;
}

sley_status sly_analyse_step(sly_analysed_step *analysed, const sly_recorded_step *step, bool has_addresses)
{
    const analysis state = {analysed, has_addresses};
    *analysed = (sly_analysed_step){.step = step, .obstacle = find_obstacle(step)};
    if (analysed->obstacle)
        return SLEY_OK;
    return step->kind == SLY_LAUNCH_STEP ? analyse_launch(&state) : analyse_move(&state);
}

sly_phrase sly_describe_access(const sly_analysed_step *analysed, const sly_byte_access *access)
{
    const char *const step = sly_name_of_step(analysed->step);
    if (analysed->step->kind != SLY_LAUNCH_STEP)
        return sly_phrase_of("the %s of %s", access->writes ? "destination" : "source", step);
    const char *const view = sly_launch_of(analysed->step)->kernel->parameters[access->parameter].name;
    return access->line > 0 ? sly_phrase_of("%s in %s (line %d)", view, step, access->line)
                            : sly_phrase_of("%s in %s", view, step);
}
