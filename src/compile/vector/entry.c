/* The loops over a box, around the kernel's body. <sley/detail/launch.h> has the layouts of the frame and the box. */
#include "compile/transform/lower.h"
#include "compile/vector/generator.h"

typedef struct entry {
    sly_generator *gen;
    const sley_kernel_ *kernel;
    const sly_function *body;
    const sly_value *parameters[SLEY_MAX_PARAMETERS_]; /* a struct's may be its address */
    sly_local *totals[SLEY_MAX_PARAMETERS_];
    sly_local **shared;
    const sly_value *indices[SLEY_MAX_RANK];
    int column_axis, row_axis; /* of the innermost loop, and of the one around it */
    const sly_value *first_column, *column_end;
} entry;

static sly_limits index_limits(const sly_generator *gen)
{
    return gen->variant->is_small ? (sly_limits){0, SLY_LARGEST_SMALL_INDEX} : sly_limits_of(SLY_I64);
}

static const sly_value *from_box(sly_generator *gen, size_t offset)
{
    return sly_new_uniform(gen, SLY_I64, index_limits(gen), SLY_TEXT(gen, "box[%zu]", offset / sizeof(sley_index)));
}

/* Along one of the last two axes. */
static const sly_value *start_of_box(const entry *in, int axis)
{
    return from_box(in->gen, axis == in->kernel->rank - 1 ? offsetof(sley_box_, column) : offsetof(sley_box_, row));
}

static const sly_value *end_of_box(const entry *in, int axis)
{
    return from_box(in->gen,
                    axis == in->kernel->rank - 1 ? offsetof(sley_box_, column_end) : offsetof(sley_box_, row_end));
}

static const sly_value *from_frame(sly_generator *gen, int word, int known, sly_limits limits)
{
    if (known != 0)
        return sly_known(gen, SLY_I64, known);
    return sly_new_uniform(gen, SLY_I64, gen->variant->is_small ? limits : sly_limits_of(SLY_I64),
                           SLY_TEXT(gen, "frame[%d]", word));
}

static const sly_value *unpack_view(sly_generator *gen, int k, int word, const sly_ctype *type)
{
    const sley_parameter_ *const parameter = &gen->module->kernel->parameters[k];
    const sly_view_facts facts = gen->variant->views[k];
    const int rank = parameter->rank;
    sly_value *const address = sly_copy_value(gen, from_frame(gen, word, 0, sly_limits_of(SLY_I64)));
    address->is_read_only = parameter->use == SLEY_USE_IN_ && gen->variant->is_disjoint;
    sly_handle view = {.address = address};
    for (int axis = 0; axis < rank; axis++) {
        const int row_stride = axis == rank - 2 ? facts.row_stride : 0;
        view.size[axis] =
            from_frame(gen, word + 1 + axis, axis == rank - 1 ? facts.last_size : 0, (sly_limits){0, INT32_MAX});
        view.stride[axis] = from_frame(gen, word + 1 + rank + axis, axis == rank - 1 ? facts.last_stride : row_stride,
                                       sly_limits_of(SLY_I32));
    }
    view.width = parameter->record ? type->base->tag->record_width : facts.width;
    view.block_stride = parameter->record ? view.width * (int)sly_size_of(type->base) : facts.block_stride;
    view.is_aligned = facts.is_aligned && view.width > 1;
    gen->is_aligned |= view.is_aligned;
    if (view.width > 0)
        view.position = from_frame(gen, word + 1 + 2 * rank, 0, (sly_limits){0, INT32_MAX});
    return sly_new_handle(gen, &view);
}

static bool has_array(const sly_tag *tag)
{
    bool has = false;
    for (int k = 0; k < tag->members.count; k++) {
        const sly_ctype *const type = ((const sly_member *)tag->members.items[k])->type;
        has |= type->kind == SLY_C_ARRAY || (type->tag && has_array(type->tag));
    }
    return has;
}

/* A struct stays in the frame if it is large, or may be given a subscript that is no constant. */
static const sly_value *unpack_value(sly_generator *gen, int word, const sly_ctype *type, bool is_window)
{
    enum { MOST_UNPACKED = 16 };
    const char *const format = SLEY_VALUE_IS_INLINE_((size_t)sly_size_of(type)) ? "(i64)&" : "";
    sly_value *const address =
        sly_new_uniform(gen, SLY_I64, sly_limits_of(SLY_I64), SLY_TEXT(gen, "%sframe[%d]", format, word));
    address->is_read_only = true;
    const sly_leaves *const leaves = sly_leaves_of(gen, type);
    const bool is_read_at_once =
        leaves && leaves->count <= MOST_UNPACKED && (!type->tag || is_window || !has_array(type->tag));
    return is_read_at_once ? sly_read_object(gen, address, type) : address;
}

static const sly_value *call_on_totals(const entry *in, const char *role, int k, const sly_value *const *arguments)
{
    const char *const name = SLY_TEXT(in->gen, "sley_%s_%d", role, k);
    return sly_inline_call(in->gen, sly_find_instance(in->gen->module, name), arguments, NULL, false);
}

static const sly_value *start_total(entry *in, int k)
{
    sly_generator *const gen = in->gen;
    const sly_ctype *const type = gen->module->parameter_types[k];
    sly_local *const total = in->totals[k] = SLY_NEW(gen->arena, sly_local);
    *total = (sly_local){NULL, type, SLY_TOTAL, .copies = gen->schedule.lanes};
    total->address = sly_new_buffer(gen, "totals", sly_size_of(type) * total->copies);
    const sly_gang outside = sly_begin_gang(gen, total->copies, 0);
    sly_write_object(gen, sly_pointer_to(gen, total), type, call_on_totals(in, "identity", k, NULL));
    sly_end_gang(gen, &outside);
    return sly_pointer_to(gen, total);
}

static void finish_total(const entry *in, int k)
{
    sly_generator *const gen = in->gen;
    const sly_local *const total = in->totals[k];
    const sly_value *const result =
        sly_new_uniform(gen, SLY_I64, sly_limits_of(SLY_I64),
                        SLY_TEXT(gen, "box[%zu] + %zu", offsetof(sley_box_, totals) / sizeof(sley_index),
                                 in->kernel->parameters[k].offset));
    const sly_value *const lane =
        sly_open_counting(gen, sly_known(gen, SLY_I64, 0), sly_known(gen, SLY_I64, total->copies), 1);
    const sly_value *const copy = sly_offset_by(gen, total->address, lane, NULL, sly_size_of(total->type));
    const sly_value *operands[2];
    operands[0] = sly_read_object(gen, result, total->type);
    operands[1] = sly_read_object(gen, copy, total->type);
    sly_write_object(gen, result, total->type, call_on_totals(in, "combine", k, operands));
    sly_close_brace(gen);
}

static void unpack(entry *in)
{
    sly_generator *const gen = in->gen;
    for (int k = 0, word = 0; k < in->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &in->kernel->parameters[k];
        const sly_ctype *const type = sly_argument_of(gen->module, in->body, k)->type;
        if (parameter->use == SLEY_USE_VALUE_)
            in->parameters[k] = unpack_value(gen, word, type, k == 0 && in->kernel->tile[0] > 0);
        else if (parameter->use == SLEY_USE_REDUCTION_)
            in->parameters[k] = start_total(in, k);
        else
            in->parameters[k] = unpack_view(gen, k, word, type);
        word += parameter->use == SLEY_USE_VALUE_ ? (int)SLEY_VALUE_SLOTS_(parameter->type.size)
                                                  : SLEY_VIEW_SLOTS_(parameter->rank);
    }
    in->shared = SLY_NEW_ARRAY(gen->arena, sly_local *, gen->module->shared_count);
    for (int k = 0; k < gen->module->shared_count; k++) {
        const sly_object *const array = sly_argument_of(gen->module, in->body, in->kernel->parameter_count + k);
        in->shared[k] = SLY_NEW(gen->arena, sly_local);
        *in->shared[k] = (sly_local){array, array->type, SLY_IN_MEMORY, .copies = 1};
        in->shared[k]->address = sly_new_buffer(gen, "shared", sly_size_of(array->type));
    }
}

static void run_body(const entry *in)
{
    sly_generator *const gen = in->gen;
    const int rank = in->kernel->rank, count = in->body->parameters.count, slot_count = gen->now.path.slot_count;
    const sly_value **const arguments = SLY_NEW_ARRAY(gen->arena, const sly_value *, count);
    sly_local **const bound = SLY_NEW_ARRAY(gen->arena, sly_local *, count);
    gen->column = in->indices[in->column_axis];
    for (int axis = 0; axis < rank; axis++)
        arguments[axis] = in->indices[axis];
    for (int k = 0; k < in->kernel->parameter_count; k++) {
        const sly_object *const argument = sly_argument_of(gen->module, in->body, k);
        SLY_ASSUME(in->parameters[k]);
        arguments[rank + k] = in->parameters[k];
        if (sly_is_aggregate(argument->type) && in->parameters[k]->shape != SLY_PARTS)
            bound[rank + k] = sly_borrow_local(gen, argument, in->parameters[k]);
        else if (in->kernel->parameters[k].is_each)
            arguments[rank + k] = sly_record_at(gen, in->parameters[k], in->indices[0]);
    }
    for (int k = 0; k < gen->module->shared_count; k++)
        bound[rank + in->kernel->parameter_count + k] = in->shared[k];
    (void)sly_inline_call(gen, in->body, arguments, bound, false);
    sly_end_scope(gen, slot_count);
}

/* The C variable `column` is where the next gang starts, unless it is one of a strip's. */
static void run_gang(entry *in, bool is_masked, double share)
{
    sly_generator *const gen = in->gen;
    const int lanes = is_masked ? gen->schedule.tail_lanes : gen->schedule.lanes;
    const sly_gang outside = sly_begin_gang(gen, lanes, share / lanes);
    const sly_limits limits = index_limits(gen);
    const sly_value *const column =
        sly_new_uniform(gen, SLY_I64, sly_limits_of(SLY_I64), gen->strip.dispatch ? "first" : "column");
    const sly_value *const index = sly_linear(gen, SLY_I64, limits, column, sly_lane_numbers(gen)->pattern);
    if (is_masked && gen->is_aligned)
        gen->now.path.mask = sly_compare(gen, SLY_OP_GREATER_OR_EQUAL, sly_lane_numbers(gen),
                                         sly_operate(gen, SLY_OP_SUBTRACT, in->first_column, column));
    if (is_masked)
        sly_keep_first_lanes(gen, sly_operate(gen, SLY_OP_SUBTRACT, in->column_end, column));
    in->indices[in->column_axis] = index;
    run_body(in);
    sly_end_gang(gen, &outside);
}

/* Gangs start at multiples of their lanes, as the caller has seen to it that the records' blocks do. */
static void run_aligned_gangs(entry *in, const char *first, const char *end)
{
    sly_generator *const gen = in->gen;
    const int lanes = gen->schedule.lanes, tail = gen->schedule.tail_lanes;
    SLY_LINE(gen, "for (i64 column = %s & -%d; column < %s; column += %d) {", first, tail, end, tail);
    SLY_LINE(gen, "for (; column >= %s && column %% %d == 0 && %s - column >= %d; column += %d) {", first, lanes, end,
             lanes, lanes);
    run_gang(in, false, 1);
    sly_close_brace(gen);
    SLY_LINE(gen, "if (column < %s) {", end);
    run_gang(in, true, 0);
    sly_close_brace(gen);
    sly_close_brace(gen);
}

static void run_full_gangs(entry *in, const char *first, const char *end)
{
    sly_generator *const gen = in->gen;
    const int lanes = gen->schedule.lanes;
    sly_add_line(gen, "again:");
    if (gen->schedule.turns_in_period > 0) {
        sly_begin_strip(gen, end);
        run_gang(in, false, 1);
        sly_end_strip(gen);
    } else {
        SLY_LINE(gen, "for (; column <= %s - %d; column += %d) {", end, lanes, lanes);
        run_gang(in, false, 1);
        sly_close_brace(gen);
    }
    if (!gen->variant->is_repeatable)
        return;
    SLY_LINE(gen, "if (column < %s && column > %s) { // the last gang overlaps the one before", end, first);
    SLY_LINE(gen, "column = %s - %d;", end, lanes);
    sly_add_line(gen, "goto again;");
    sly_close_brace(gen);
}

static bool joins_rows(const entry *in)
{
    const sly_generator *const gen = in->gen;
    return gen->variant->columns > 0 && !gen->schedule.shares_loops && !gen->schedule.goes_down &&
           in->kernel->tile[0] == 0 && !gen->is_aligned;
}

static void run_row(entry *in)
{
    sly_generator *const gen = in->gen;
    const char *const first = sly_scalar(gen, in->first_column), *const end = sly_scalar(gen, in->column_end);
    if (gen->schedule.shares_loops || in->kernel->tile[0] > 0) {
        in->indices[in->column_axis] = sly_open_counting(gen, in->first_column, in->column_end, 1);
        run_body(in);
        sly_close_brace(gen);
    } else if (gen->is_aligned) {
        run_aligned_gangs(in, first, end);
    } else {
        SLY_LINE(gen, "i64 column = %s;", first);
        if (!joins_rows(in))
            run_full_gangs(in, first, end);
        SLY_LINE(gen, "for (; column < %s; column += %d) {", end, gen->schedule.tail_lanes);
        run_gang(in, true, 0);
        sly_close_brace(gen);
    }
}

/* Short rows are laid end to end in the lanes, in as many gangs as it takes to end with a row. Returns the first row
 * that is left. */
static const sly_value *run_joined_rows(entry *in, const sly_value *first, const sly_value *end)
{
    sly_generator *const gen = in->gen;
    const int columns = gen->variant->columns, lanes = gen->schedule.lanes;
    const int gangs = columns / (int)sly_min(columns & -columns, lanes), rows = gangs * lanes / columns;
    SLY_LINE(gen, "i64 row = %s;", sly_scalar(gen, first));
    SLY_LINE(gen, "for (; %s - %s == %d && row <= %s - %d; row += %d) {", sly_scalar(gen, in->column_end),
             sly_scalar(gen, in->first_column), columns, sly_scalar(gen, end), rows, rows);
    const sly_value *const row = sly_new_uniform(gen, SLY_I64, index_limits(gen), "row");
    for (int gang = 0; gang < gangs; gang++) {
        const sly_gang outside = sly_begin_gang(gen, lanes, 1.0 / gangs / lanes);
        int64_t *const down = SLY_NEW_ARRAY(gen->arena, int64_t, lanes), *const across =
                                                                             SLY_NEW_ARRAY(gen->arena, int64_t, lanes);
        for (int lane = 0; lane < lanes; lane++) {
            down[lane] = (gang * lanes + lane) / columns;
            across[lane] = (gang * lanes + lane) % columns;
        }
        in->indices[in->row_axis] = sly_linear(gen, SLY_I64, index_limits(gen), row, down);
        in->indices[in->column_axis] = sly_linear(gen, SLY_I64, index_limits(gen), in->first_column, across);
        run_body(in);
        sly_end_gang(gen, &outside);
    }
    sly_close_brace(gen);
    return sly_new_uniform(gen, SLY_I64, index_limits(gen), "row");
}

static void run_rows(entry *in)
{
    sly_generator *const gen = in->gen;
    const sly_value *first = start_of_box(in, in->row_axis);
    const sly_value *const end = end_of_box(in, in->row_axis);
    for (int axis = 0; axis < in->kernel->rank - 2; axis++)
        in->indices[axis] = from_box(gen, offsetof(sley_box_, outer) + (size_t)axis * sizeof(sley_index));
    gen->weight = 1;
    if (joins_rows(in))
        first = run_joined_rows(in, first, end);
    in->indices[in->row_axis] = sly_open_counting(gen, first, end, 1);
    run_row(in);
    sly_close_brace(gen);
}

void sly_generate_entry(sly_generator *gen)
{
    entry in = {gen, gen->module->kernel, .body = sly_lowered_body(gen->module)};
    gen->weight = 0;
    gen->is_aligned = false;
    unpack(&in);
    in.column_axis = in.kernel->rank - (gen->schedule.goes_down ? 2 : 1);
    in.row_axis = in.kernel->rank - (gen->schedule.goes_down ? 1 : 2);
    in.first_column = start_of_box(&in, in.column_axis);
    in.column_end = end_of_box(&in, in.column_axis);
    if (in.kernel->rank > 1) {
        run_rows(&in);
    } else {
        gen->weight = 1;
        run_row(&in);
    }
    gen->weight = 0;
    for (int k = 0; k < in.kernel->parameter_count; k++)
        if (in.totals[k])
            finish_total(&in, k);
}
