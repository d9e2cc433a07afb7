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

const sly_value *sly_record_at(sly_generator *gen, const sly_value *records, const sly_ctype *record,
                               const sly_value *index)
{
    const sly_handle *const all = records->handle;
    const sly_value *const position =
        sly_operate(gen, SLY_OP_ADD, all->position, sly_operate(gen, SLY_OP_MULTIPLY, index, all->stride[0]));
    const sly_value *const block = sly_operate_with(gen, SLY_OP_SHIFT_RIGHT, position, sly_log2(all->width));
    return sly_new_handle(gen,
                          &(sly_handle){sly_offset_by(gen, all->address, block, NULL, all->width * sly_size_of(record)),
                                        .position = sly_operate_with(gen, SLY_OP_BIT_AND, position, all->width - 1),
                                        .width = all->width});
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
    if (kind == SLY_BUILTIN_RECORD)
        return sly_record_at(gen, first, call->type->base, evaluate_index(gen, call->operands[1]));
    if (kind == SLY_BUILTIN_NESTED) {
        result.address = start_of_part(gen, &result, call->operands[1]);
    } else if (kind == SLY_BUILTIN_NARROW) {
        const uint64_t axis = call->operands[1]->integer;
        result.address =
            sly_offset_by(gen, result.address, evaluate_index(gen, call->operands[2]), result.stride[axis], size);
        result.size[axis] = evaluate_index(gen, call->operands[3]);
    } else {
        result.address =
            sly_offset_by(gen, result.address, evaluate_index(gen, call->operands[1]), result.stride[0], size);
        for (int axis = 1; axis < SLEY_MAX_RANK; axis++) {
            result.size[axis - 1] = result.size[axis];
            result.stride[axis - 1] = result.stride[axis];
        }
    }
    return sly_new_handle(gen, &result);
}
