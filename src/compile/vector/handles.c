/* Views and records, which exist only in the generator. */
#include "compile/vector/generator.h"

const sly_value *sly_new_handle(sly_generator *gen, const sly_handle *handle)
{
    sly_value *const value = sly_new_value(gen, SLY_HANDLE, SLY_I64, sly_limits_of(SLY_I64));
    sly_handle *const copy = SLY_NEW(gen->arena, sly_handle);
    *copy = *handle;
    value->handle = copy;
    return value;
}

static const sly_value *evaluate_index(sly_generator *gen, const sly_expr *index)
{
    return sly_as_number(gen, sly_run_expression(gen, index), SLY_I64);
}

/* In a small view, every position has 32 bits. */
static const sly_value *position_after(sly_generator *gen, const sly_handle *view, const sly_value *index,
                                       uint64_t axis)
{
    const sly_number type = gen->variant->is_small && index->shape == SLY_VARYING ? SLY_I32 : SLY_I64;
    const sly_value *const distance = sly_operate(gen, SLY_OP_MULTIPLY, sly_as_number(gen, index, type),
                                                  sly_as_number(gen, view->stride[axis], type));
    return sly_as_number(gen, sly_operate(gen, SLY_OP_ADD, sly_as_number(gen, view->position, type), distance),
                         SLY_I64);
}

/* Finds the block that a position is in, and its place there. */
static sly_handle split_position(sly_generator *gen, const sly_handle *view, const sly_value *position)
{
    const sly_value *const block = sly_operate_with(gen, SLY_OP_SHIFT_RIGHT, position, sly_log2(view->width));
    return (sly_handle){sly_offset_by(gen, view->address, block, NULL, view->block_stride),
                        .position = sly_operate_with(gen, SLY_OP_BIT_AND, position, view->width - 1),
                        .width = view->width};
}

/* If so, the gang's first position is a multiple of its lanes, and it straddles no block by halves. */
static bool is_aligned_gang(const sly_generator *gen, const sly_handle *view, const sly_value *index)
{
    return gen->is_aligned && view->is_aligned && index->shape == SLY_LINEAR && index->base == gen->column->base &&
           index->pattern == gen->column->pattern;
}

static sly_handle place_in_blocks(sly_generator *gen, const sly_handle *view, const sly_value *index)
{
    if (!is_aligned_gang(gen, view, index))
        return split_position(gen, view, position_after(gen, view, index, 0));
    sly_handle gang = split_position(gen, view, position_after(gen, view, index->base, 0));
    int64_t *const blocks = SLY_NEW_ARRAY(gen->arena, int64_t, gen->lanes);
    int64_t *const places = SLY_NEW_ARRAY(gen->arena, int64_t, gen->lanes);
    for (int lane = 0; lane < gen->lanes; lane++) {
        places[lane] = lane % view->width;
        blocks[lane] = (int64_t)(lane / view->width) * view->block_stride;
    }
    gang.address = sly_linear(gen, SLY_I64, sly_limits_of(SLY_I64), gang.address, blocks);
    gang.position = sly_linear(gen, SLY_I64, (sly_limits){0, view->width - 1}, gang.position, places);
    return gang;
}

const sly_value *sly_record_at(sly_generator *gen, const sly_value *records, const sly_value *index)
{
    const sly_handle record = place_in_blocks(gen, records->handle, index);
    return sly_new_handle(gen, &record);
}

const sly_value *sly_locate_element(sly_generator *gen, const sly_expr *element)
{
    sly_handle view = *sly_run_expression(gen, element->operands[0])->handle;
    if (view.width == 0 && sly_is_aggregate(element->type))
        return sly_mark_whole(gen, view.address, sly_size_of(element->type));
    if (view.width == 0)
        return view.address;
    gen->now.tally.features |= SLY_HAS_SCALAR_HOST;
    if (view.block_stride != 0)
        view = split_position(gen, &view, view.position);
    return sly_offset_by(gen, view.address, view.position, NULL, sly_size_of(element->type));
}

/* Moves the view's first element along an axis. */
static void advance(sly_generator *gen, sly_handle *view, const sly_value *index, uint64_t axis, sley_index size)
{
    if (view->width == 0)
        view->address = sly_offset_by(gen, view->address, index, view->stride[axis], size);
    else
        view->position = position_after(gen, view, index, axis);
    view->is_aligned = false;
}

/* Of the part of a record that starts at this offset in the plain struct. */
static const sly_value *start_of_part(sly_generator *gen, const sly_handle *record, const sly_expr *offset)
{
    return sly_offset_by(gen, record->address, evaluate_index(gen, offset), NULL, record->width);
}

const sly_value *sly_locate_field(sly_generator *gen, const sly_expr *field)
{
    const sly_handle *const record = sly_run_expression(gen, field->operands[0])->handle;
    return sly_offset_by(gen, start_of_part(gen, record, field->operands[1]), record->position, NULL,
                         field->type->size);
}

static const sly_value *size_along(sly_generator *gen, const sly_handle *view, const sly_expr *call)
{
    const sly_ctype *const type = call->operands[0]->type;
    const sly_value *const axis = evaluate_index(gen, call->operands[1]), *size = sly_known(gen, SLY_I64, 0);
    for (int k = 0; k < (type->kind == SLY_C_VIEW ? type->length : 1); k++)
        size = sly_select(gen, sly_operate_with(gen, SLY_OP_EQUAL, axis, k), view->size[k], size);
    return size;
}

const sly_value *sly_evaluate_on_handle(sly_generator *gen, const sly_expr *call)
{
    const sly_value *const first = sly_run_expression(gen, call->operands[0]);
    const sly_builtin_kind kind = call->builtin->kind;
    const sley_index size = sly_size_of(call->operands[0]->type->base);
    sly_handle result = *first->handle;
    if (kind == SLY_BUILTIN_SIZE)
        return size_along(gen, first->handle, call);
    if (kind == SLY_BUILTIN_RECORD || (kind == SLY_BUILTIN_ROW && result.is_aligned)) {
        const sly_value *const index = evaluate_index(gen, call->operands[1]);
        if (is_aligned_gang(gen, &result, index))
            gen->now.tally.features |= SLY_HAS_SCALAR_HOST;
        return sly_record_at(gen, first, index);
    }
    if (kind == SLY_BUILTIN_NESTED) {
        result.address = start_of_part(gen, &result, call->operands[1]);
    } else if (kind == SLY_BUILTIN_NARROW) {
        const uint64_t axis = call->operands[1]->integer;
        advance(gen, &result, evaluate_index(gen, call->operands[2]), axis, size);
        result.size[axis] = evaluate_index(gen, call->operands[3]);
    } else {
        const sly_value *const index = evaluate_index(gen, call->operands[1]);
        advance(gen, &result, index, 0, size);
        if (call->type->length == 1 && result.width == 0)
            result.address = sly_mark_row(gen, result.address, index, result.stride[0], size);
        for (int axis = 1; axis < SLEY_MAX_RANK; axis++) {
            result.size[axis - 1] = result.size[axis];
            result.stride[axis - 1] = result.stride[axis];
        }
        if (call->type->length == 1 && result.width == 0 && result.size[0]->shape == SLY_KNOWN &&
            sly_is_known_as(result.stride[0], 1))
            result.address = sly_mark_whole(gen, result.address, result.size[0]->constant * size);
    }
    return sly_new_handle(gen, &result);
}
