#include "runtime/sequence/dependence.h"

#include "base/util.h"
#include "runtime/launch/kernel.h"
#include "runtime/sequence/formula_ranges.h"

enum { EDGE_ROWS = 4, MOST_FIELDS = 32 };

typedef struct analysis {
    sly_analysed_step *result;
    bool has_addresses;
    sly_text accesses;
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
        return access->rows;

    /* Row r touches them if low < r * pitch < high. */
    const sley_index low = bytes.begin - access->first_row.end, high = bytes.end - access->first_row.begin;
    if (access->pitch > 0)
        return common_part(access->rows,
                           (sly_range){divide_down(low, access->pitch) + 1, divide_down(high - 1, access->pitch) + 1});
    return common_part(access->rows,
                       (sly_range){divide_down(-high, -access->pitch) + 1, divide_down(-low - 1, -access->pitch) + 1});
}

static sly_range hull_of(sly_range a, sly_range b)
{
    return (sly_range){sly_min(a.begin, b.begin), sly_max(a.end, b.end)};
}

static sley_index length_of(sly_range range)
{
    return range.end - range.begin;
}

/* The points of a stencil become one access. Two edges of a row stay apart. */
static bool absorb(sly_byte_access *kept, const sly_byte_access *added)
{
    if (kept->parameter != added->parameter || kept->writes != added->writes)
        return false;
    if (length_of(added->rows) == 1 && sly_range_holds(sly_bytes_of_rows(kept, added->rows), added->all))
        return true;
    const sly_range hull = hull_of(kept->first_row, added->first_row);
    if (kept->pitch != added->pitch || memcmp(&kept->rows, &added->rows, sizeof kept->rows) != 0 ||
        length_of(hull) / 2 > length_of(kept->first_row) + length_of(added->first_row))
        return false;
    kept->first_row = hull;
    kept->all = hull_of(kept->all, added->all);
    return true;
}

/* Its bytes are given from the start of the allocation, and `all` as a limit. */
static void add_access(analysis *state, const void *memory, sly_byte_access access)
{
    const sley_index start = state->has_addresses ? (sley_index)memory : 0;
    sly_byte_access *const list = (void *)state->accesses.data;
    access.space = state->has_addresses ? NULL : memory;
    access.first_row = shifted(access.first_row, start);
    access.all = shifted(access.all, start);
    access.all = sly_bytes_of_rows(&access, access.rows);
    bool is_new = access.all.begin < access.all.end;
    for (size_t k = 0; is_new && k < state->accesses.size / sizeof access; k++)
        is_new = !absorb(&list[k], &access);
    if (is_new)
        sly_text_add_bytes(&state->accesses, &access, sizeof access);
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

static void analyse_move(analysis *state)
{
    sly_analysed_step *const result = state->result;
    const sly_recorded_step *const step = result->step;
    const sly_move *const move = &step->move;
    sley_index to_unit, from_unit;
    sly_units_of_run(step, &to_unit, &from_unit);
    result->count = result->rows = move->loops.rank > 0 ? move->loops.size[0] : move->run / to_unit;
    sly_byte_access to = access_of_side(move, &move->to, move->run, to_unit);
    to.writes = true;
    to.rows.end = result->rows;
    add_access(state, step->to, to);
    if (step->kind == SLY_COPY_STEP) {
        sly_byte_access from = access_of_side(move, &move->from, move->run / to_unit * from_unit, from_unit);
        from.parameter = 1;
        from.rows = to.rows;
        add_access(state, step->from, from);
    }
}

/* Where the result of an algorithm that can take a producer lies. */
static void analyse_consumer(analysis *state)
{
    const sly_operand *const result = &sly_computation_of(state->result->step)->operands[0];
    const sley_array *const view = &result->view;
    sly_range bytes = {0, INT64_MAX / 2};
    if (!sly_is_blocked(view)) {
        bytes = shifted((sly_range){0, view->type.size}, sly_first_byte(view));
        for (int axis = 0; axis < view->extent.rank; axis++)
            bytes = widened(bytes, 0, (view->extent.size[axis] - 1) * view->stride[axis] * view->type.size);
    }
    add_access(state, result->memory, (sly_byte_access){.rows = {0, 1}, bytes, bytes, .writes = true});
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
    return (sly_byte_access){NULL, {0, launch->size[0]}, bytes, bytes, 0, writes, is_result, parameter, 0};
}

sly_byte_access sly_bytes_of_view(const sly_analysed_step *analysed, int parameter)
{
    const sly_launch *const launch = sly_launch_of(analysed->step);
    const void *const memory = launch->arguments[parameter].memory;
    sly_byte_access all = access_to_all(launch, parameter);
    if (analysed->access_count > 0 && analysed->accesses->space)
        all.space = memory;
    else
        all.first_row = all.all = shifted(all.all, (sley_index)memory);
    return all;
}

/* The first byte, from the start of the allocation. An index that is not known is still inside its view. */
static sly_linear_range find_address(const sly_formula_ranges *box, const sly_may_access *access,
                                     const sly_linear_range *first_index)
{
    const sley_parameter_ *const wanted = &box->launch->kernel->parameters[access->parameter];
    const sly_argument *const view = &box->launch->arguments[access->parameter];
    sly_linear_range address = sly_fixed_range(view->offset, view->offset);
    for (int axis = 0; axis < wanted->rank; axis++) {
        const sly_linear_range *const index = axis == 0 ? first_index : &box->ranges[access->indices[axis]],
                                      any = sly_fixed_range(0, view->size[axis] - 1);
        if (view->size[axis] > 1)
            address =
                sly_add_ranges(box, &address, view->stride[axis] * wanted->type.size, index->is_known ? index : &any);
    }
    return sly_add_ranges(box, &address, 1, &box->ranges[access->offset]);
}

static void place_access(analysis *state, const sly_formula_ranges *box, sly_range rows, const sly_may_access *access,
                         const sly_linear_range *first_index)
{
    const sly_linear_range address = find_address(box, access, first_index);
    const sly_linear_range row = sly_flatten_range(box, &address, length_of(rows) > 1);
    sly_byte_access placed = access_to_all(box->launch, access->parameter);
    placed.writes = access->writes;
    placed.line = access->line;
    if (length_of(rows) == 1)
        placed.rows = rows;
    if (row.is_known && llabs(row.steps[0]) <= length_of(placed.all)) {
        placed.pitch = row.steps[0];
        placed.first_row = shifted((sly_range){row.lowest, row.highest + access->size}, -rows.begin * placed.pitch);
    }
    add_access(state, box->launch->arguments[access->parameter].memory, placed);
}

/* For the rows that the formulas have been bounded over. What holds for the interior is taken to hold for all rows, and
 * the edges then add what more they touch. A loop over a few fields, along a view's first axis, has an access for each.
 */
static void add_accesses_of(analysis *state, const sly_formula_ranges *box, sly_range rows, uint64_t anywhere)
{
    const sly_may_accesses *const may = state->result->may_accesses;
    for (const sly_may_access *access = may->list; access < may->list + may->count; access++) {
        if (!box->launch->arguments[access->parameter].memory || (anywhere >> access->parameter & 1) ||
            !sly_may_happen(box, access))
            continue;
        const sly_linear_range *const first = &box->ranges[access->indices[0]],
                                      fields = sly_flatten_range(box, first, 0);
        if (!fields.is_known || first->steps[0] != 0 || fields.highest - fields.lowest >= MOST_FIELDS) {
            place_access(state, box, rows, access, first);
            continue;
        }
        for (sley_index k = fields.lowest; k <= fields.highest; k++) {
            const sly_linear_range field = sly_fixed_range(k, k);
            place_access(state, box, rows, access, &field);
        }
    }
}

static bool is_own_element(const sly_formula_ranges *box, const sly_may_access *access)
{
    const sley_parameter_ *const wanted = &box->launch->kernel->parameters[access->parameter];
    const sly_argument *const view = &box->launch->arguments[access->parameter];
    sly_linear_range distance = find_address(box, access, &box->ranges[access->indices[0]]);
    for (int axis = 0; axis < wanted->rank; axis++) {
        sly_linear_range index = sly_fixed_range(box->launch->origin[axis], box->launch->origin[axis]);
        index.steps[axis] = 1;
        if (view->size[axis] > 1)
            distance = sly_add_ranges(box, &distance, -view->stride[axis] * wanted->type.size, &index);
    }
    distance = sly_flatten_range(box, &distance, 0);
    return distance.is_known && distance.lowest == view->offset && distance.highest == view->offset &&
           access->size == wanted->type.size;
}

/* The formulas have been bounded over the whole launch. */
static void find_own_elements(sly_analysed_step *result, const sly_formula_ranges *box, uint64_t anywhere)
{
    const sly_may_accesses *const may = result->may_accesses;
    const sley_kernel_ *const kernel = box->launch->kernel;
    uint64_t used = 0, not_own = anywhere;
    for (const sly_may_access *access = may->list; access < may->list + may->count; access++) {
        const int k = access->parameter;
        if (!box->launch->arguments[k].memory || kernel->parameters[k].rank != kernel->rank || (anywhere >> k & 1) ||
            !sly_may_happen(box, access))
            continue;
        used |= (uint64_t)1 << k;
        not_own |= (uint64_t)!is_own_element(box, access) << k;
    }
    result->own = used & ~not_own;
}

/* Clamped and periodic indices, and tests for a border, are decided once the first and last rows are taken apart. */
static void add_placed_accesses(analysis *state, sly_formula_ranges *box, uint64_t anywhere)
{
    const sly_may_accesses *const may = state->result->may_accesses;
    const sley_index count = state->result->rows;
    sly_range rows = {0, count};
    sly_bound_formulas(box, may, rows);
    find_own_elements(state->result, box, anywhere);
    const bool has_edges = box->depends_on_rows && count > 4L * EDGE_ROWS;
    if (has_edges) {
        rows = (sly_range){EDGE_ROWS, count - EDGE_ROWS};
        sly_bound_formulas(box, may, rows);
    }
    add_accesses_of(state, box, rows, anywhere);
    for (sley_index k = 0; has_edges && k < 2L * EDGE_ROWS; k++) {
        rows.begin = k < EDGE_ROWS ? k : count - 2L * EDGE_ROWS + k;
        rows.end = rows.begin + 1;
        sly_bound_formulas(box, may, rows);
        add_accesses_of(state, box, rows, anywhere);
    }
}

static sley_status find_may_accesses(const sly_launch *launch, const sly_may_accesses **found)
{
    sly_kernel *const state = launch->state;
    sly_lock_mutex(&state->lock);
    const sley_status status =
        state->may_accesses ? SLEY_OK : sly_find_may_accesses(&state->may_accesses, launch->kernel);
    *found = state->may_accesses;
    sly_unlock_mutex(&state->lock);
    return status;
}

static sley_status analyse_launch(analysis *state)
{
    sly_analysed_step *const result = state->result;
    const sly_launch *const launch = sly_launch_of(result->step);
    const sley_status status = find_may_accesses(launch, &result->may_accesses);
    if (status != SLEY_OK)
        return status;
    sly_formula_ranges box = {launch,
                              .ranges = calloc((size_t)result->may_accesses->formula_count + 1, sizeof *box.ranges)};
    if (!box.ranges)
        return sly_out_of_memory();
    result->rows = launch->size[0];
    result->count = launch->count;
    uint64_t anywhere = result->may_accesses->anywhere;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (has_blocks(launch, k) || launch->kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            anywhere |= (uint64_t)1 << k;
        if (launch->arguments[k].memory && (anywhere >> k & 1))
            add_access(state, launch->arguments[k].memory, access_to_all(launch, k));
    }
    add_placed_accesses(state, &box, anywhere);
    free(box.ranges);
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
    analysis state = {analysed, .has_addresses = has_addresses};
    sley_status status = SLEY_OK;
    *analysed = (sly_analysed_step){.step = step, .obstacle = find_obstacle(step)};
    if (step->kind == SLY_COMPUTE_STEP && sly_computation_of(step)->consumer)
        analyse_consumer(&state);
    else if (analysed->obstacle)
        return SLEY_OK;
    else if (step->kind == SLY_LAUNCH_STEP)
        status = analyse_launch(&state);
    else
        analyse_move(&state);
    if (status == SLEY_OK)
        status = sly_text_status(&state.accesses);
    if (status != SLEY_OK)
        sly_text_free(&state.accesses);
    analysed->accesses = (void *)state.accesses.data;
    analysed->access_count = (int)(state.accesses.size / sizeof *analysed->accesses);
    return status;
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
