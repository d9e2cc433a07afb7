/* Encoding expressions. */
#include "base/util.h"
#include "compile/bytecode/encoder.h"
#include "compile/tree/build.h"

static sly_node *encode_address(sly_encoder *out, const sly_expr *lvalue, bool escapes);

static sly_node *new_node(sly_encoder *out, sly_node_kind kind, const sly_expr *expr, int count)
{
    sly_node *const node = sly_allocate_in(out->arena, sizeof *node + (size_t)count * sizeof(sly_node *));
    node->kind = kind;
    node->operation = expr->operation;
    node->scalar = sly_scalar_for(expr->type);
    node->size = sly_size_of(expr->type);
    node->site = kind == SLY_NODE_CONSTANT ? 0 : sly_site_for(out, expr->where);
    node->count = count;
    node->alignment = 1;
    return node;
}

static sly_node *with_operands(sly_encoder *out, sly_node_kind kind, const sly_expr *expr)
{
    sly_node *const node = new_node(out, kind, expr, expr->count);
    for (int k = 0; k < expr->count; k++)
        node->operands[k] = sly_encode_value(out, expr->operands[k]);
    node->operand_scalar = expr->count > 0 ? sly_scalar_for(expr->operands[0]->type) : SLEY_STRUCT;
    return node;
}

static sly_node *encode_constant(sly_encoder *out, const sly_expr *constant)
{
    sly_node *const node = new_node(out, SLY_NODE_CONSTANT, constant, 0);
    if (node->scalar == SLEY_FLOAT32)
        memcpy(&node->number, &(float){(float)constant->real}, sizeof(float));
    else if (node->scalar == SLEY_FLOAT64)
        memcpy(&node->number, &(double){(double)constant->real}, sizeof(double));
    else
        node->number = (sley_index)constant->integer;
    return node;
}

/* The rows that lead to an element become its indices. */
static sly_node *encode_element(sly_encoder *out, const sly_expr *element)
{
    int count = 1;
    for (const sly_expr *view = element->operands[0]; sly_is_builtin(view, SLY_BUILTIN_ROW); view = view->operands[0])
        count++;
    sly_node *const node = new_node(out, SLY_NODE_ELEMENT, element, count);
    const sly_expr *view = element->operands[0];
    for (int k = count - 1; k > 0; k--, view = view->operands[0])
        node->operands[k] = sly_encode_value(out, view->operands[1]);
    node->operands[0] = sly_encode_value(out, view);
    return node;
}

static sly_node *encode_in_record(sly_encoder *out, sly_node_kind kind, const sly_expr *expr)
{
    sly_node *const node = with_operands(out, kind, expr);
    node->limit = sly_size_of(expr->operands[0]->type->base);
    return node;
}

/* An array of one may stand for a longer one, and a pointer may be made to the end of any. */
static sly_node *encode_part(sly_encoder *out, const sly_expr *lvalue, bool escapes)
{
    const sly_expr *const whole = lvalue->operands[0];
    const bool is_member = lvalue->kind == SLY_EXPR_MEMBER;
    sly_node *const node = new_node(out, is_member ? SLY_NODE_OFFSET : SLY_NODE_STEP, lvalue, lvalue->count);
    node->operands[0] = encode_address(out, whole, escapes);
    node->is_bit_field = is_member ? lvalue->member->is_filler : node->operands[0]->is_bit_field;
    if (is_member) {
        node->number = lvalue->member->offset;
    } else {
        node->operands[1] = sly_encode_value(out, lvalue->operands[1]);
        node->number = sly_size_of(lvalue->type);
        node->limit = escapes || whole->type->length <= 1 ? 0 : whole->type->length;
    }
    return node;
}

/* In p[k], the step can stand for the place. */
static sly_node *encode_dereference(sly_encoder *out, const sly_expr *lvalue)
{
    const sly_expr *const pointer = lvalue->operands[0];
    if (pointer->kind != SLY_EXPR_BINARY || pointer->operation != SLY_OP_ADD)
        return with_operands(out, SLY_NODE_OFFSET, lvalue);
    sly_node *const node = new_node(out, SLY_NODE_STEP, lvalue, pointer->count);
    for (int k = 0; k < pointer->count; k++)
        node->operands[k] = sly_encode_value(out, pointer->operands[k]);
    node->number = sly_size_of(pointer->type->base);
    return node;
}

static int alignment_needed(const sly_expr *lvalue)
{
    for (const sly_expr *part = lvalue; part->kind == SLY_EXPR_MEMBER || part->kind == SLY_EXPR_SUBSCRIPT;
         part = part->operands[0])
        if (part->kind == SLY_EXPR_MEMBER && part->operands[0]->type->tag->is_packed)
            return 1;
    return (int)sly_max(1, sly_natural_alignment(lvalue->type));
}

static sly_node *encode_address(sly_encoder *out, const sly_expr *lvalue, bool escapes)
{
    sly_node *node;
    switch (lvalue->kind) {
    case SLY_EXPR_OBJECT:
        node = new_node(out, SLY_NODE_VARIABLE, lvalue, 0);
        node->variable = sly_variable_for(out, lvalue->object);
        if (node->variable->home == SLY_HOME_REGISTER)
            sly_refuse(out->arena, NULL, "%s has no address", lvalue->object->name);
        break;
    case SLY_EXPR_DEREFERENCE:
        node = encode_dereference(out, lvalue);
        break;
    case SLY_EXPR_MEMBER:
    case SLY_EXPR_SUBSCRIPT:
        node = encode_part(out, lvalue, escapes);
        break;
    case SLY_EXPR_ELEMENT:
        node = encode_element(out, lvalue);
        break;
    case SLY_EXPR_FIELD:
        node = encode_in_record(out, SLY_NODE_FIELD, lvalue);
        break;
    default:
        sly_refuse(out->arena, NULL, "this place can't be interpreted");
    }
    node->escapes = escapes;
    node->alignment = escapes ? 1 : alignment_needed(lvalue);
    return node;
}

const sly_node *sly_encode_place(sly_encoder *out, const sly_expr *lvalue)
{
    return encode_address(out, lvalue, false);
}

const sly_code_variable *sly_register_for(sly_encoder *out, const sly_expr *lvalue)
{
    const sly_code_variable *const variable =
        lvalue->kind == SLY_EXPR_OBJECT ? sly_variable_for(out, lvalue->object) : NULL;
    return variable && variable->home == SLY_HOME_REGISTER ? variable : NULL;
}

static const sly_node *encode_load(sly_encoder *out, const sly_expr *lvalue)
{
    if (sly_is_aggregate(lvalue->type))
        return sly_encode_place(out, lvalue);
    const sly_code_variable *const variable = sly_register_for(out, lvalue);
    sly_node *const node = new_node(out, variable ? SLY_NODE_REGISTER : SLY_NODE_LOAD, lvalue, !variable);
    node->variable = variable;
    if (!variable)
        node->operands[0] = sly_encode_place(out, lvalue);
    return node;
}

static const sly_node *encode_binary(sly_encoder *out, const sly_expr *expr)
{
    const sly_ctype *const left = expr->operands[0]->type;
    if (sly_short_circuits(expr->operation))
        return with_operands(out, SLY_NODE_LOGICAL, expr);
    if (!sly_is_pointer(left) || sly_compares(expr->operation))
        return with_operands(out, SLY_NODE_BINARY, expr);
    const bool is_distance = sly_is_pointer(expr->operands[1]->type);
    sly_node *const node = with_operands(out, is_distance ? SLY_NODE_DISTANCE : SLY_NODE_STEP, expr);
    node->number = sly_size_of(left->base) * (expr->operation == SLY_OP_SUBTRACT && !is_distance ? -1 : 1);
    return node;
}

const sly_node *sly_encode_update(sly_encoder *out, const sly_stmt *assignment)
{
    return encode_binary(out, sly_binary(out->module->arena, assignment->where, assignment->operation,
                                         assignment->place, assignment->value));
}

static const sly_node *encode_call(sly_encoder *out, const sly_expr *call)
{
    if (sly_is_sleys_own(out->module, call->function) && strcmp(call->function->name, "memmove") == 0) {
        sly_node *const move = with_operands(out, SLY_NODE_COPY, call);
        move->may_overlap = true;
        return move;
    }
    sly_node *const node = with_operands(out, SLY_NODE_CALL, call);
    int k = 0;
    while (out->module->instances.items[k] != call->function)
        k++;
    sly_step(out->arena, (size_t)k / 8);
    node->routine = out->code->routines.items[k];
    node->number = out->code->argument_slots;
    out->code->argument_slots += call->count;
    node->variable = sly_is_aggregate(call->type) ? sly_new_temporary(out, call->type) : NULL;
    return node;
}

static const sly_node *encode_math(sly_encoder *out, const sly_expr *call)
{
    sly_node *const node = with_operands(out, SLY_NODE_MATH, call);
    sly_math_name *const function = SLY_NEW(out->arena, sly_math_name);
    *function = (sly_math_name){call->builtin->name, call->operands[0]->type->kind == SLY_C_FLOAT};
    node->number = out->code->math.count;
    sly_add_item(out->arena, &out->code->math, function);
    const sly_ctype *const last = call->operands[call->count - 1]->type;
    node->limit = sly_is_pointer(last) ? last->base->size : 0;
    return node;
}

/* An element's address that goes straight to it is checked as an access of that element. */
static const sly_node *encode_atomic(sly_encoder *out, const sly_expr *call)
{
    static const char *const names[] = {
        "add", "min", "max", "and", "or", "xor", "load", "exchange", "compare_exchange"};
    sly_node *const node = with_operands(out, SLY_NODE_ATOMIC, call);
    const sly_expr *const pointer = call->operands[0];
    if (pointer->kind == SLY_EXPR_ADDRESS)
        node->operands[0] = sly_encode_place(out, pointer->operands[0]);
    while (strcmp(call->builtin->name + strlen("sley_atomic_"), names[node->number]) != 0)
        if (++node->number == SLY_LENGTH(names))
            sly_refuse(out->arena, NULL, "%s can't be interpreted", call->builtin->name);
    return node;
}

static const sly_node *with_text(sly_encoder *out, sly_node_kind kind, const sly_expr *call)
{
    sly_node *const node = with_operands(out, kind, call);
    node->text = sly_keep_text(out, call->text);
    return node;
}

static const sly_node *encode_builtin(sly_encoder *out, const sly_expr *call)
{
    switch (call->builtin->kind) {
    case SLY_BUILTIN_ROW:
        return with_operands(out, SLY_NODE_ROW, call);
    case SLY_BUILTIN_NARROW:
        return with_operands(out, SLY_NODE_NARROW, call);
    case SLY_BUILTIN_SIZE:
        return with_operands(out, SLY_NODE_SIZE, call);
    case SLY_BUILTIN_RECORD:
        return with_operands(out, SLY_NODE_RECORD, call);
    case SLY_BUILTIN_NESTED:
        return encode_in_record(out, SLY_NODE_NESTED, call);
    case SLY_BUILTIN_THREAD:
        return with_operands(out, SLY_NODE_THREAD, call);
    case SLY_BUILTIN_POSITION:
    case SLY_BUILTIN_INSIDE:
        return sly_encode_value(out, call->operands[call->count - 1]);
    case SLY_BUILTIN_ASSERT:
    case SLY_BUILTIN_REQUIRE:
        return with_text(out, SLY_NODE_ASSERT, call);
    case SLY_BUILTIN_STOPPED: /* a failed assertion ends the launch */
    case SLY_BUILTIN_RESUME:
        return new_node(out, SLY_NODE_CONSTANT, call, 0);
    case SLY_BUILTIN_PRINT:
        return with_text(out, SLY_NODE_PRINT, call);
    case SLY_BUILTIN_COPY:
        return with_operands(out, SLY_NODE_COPY, call);
    case SLY_BUILTIN_FILL:
        return with_operands(out, SLY_NODE_FILL, call);
    case SLY_BUILTIN_ATOMIC:
        return encode_atomic(out, call);
    case SLY_BUILTIN_PURE:
        return encode_math(out, call);
    default:
        sly_refuse(out->arena, NULL, "this built-in function can't be interpreted");
    }
}

/* An integer's value has 64 bits, whatever its type. */
static bool keeps_bits(sley_scalar to, sley_scalar from)
{
    return to == from || ((to == SLEY_INT64 || to == SLEY_UINT64) && from <= SLEY_UINT64);
}

const sly_node *sly_encode_value(sly_encoder *out, const sly_expr *expr)
{
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        return encode_constant(out, expr);
    case SLY_EXPR_ADDRESS: {
        sly_node *const address = encode_address(out, expr->operands[0], true);
        address->scalar = SLEY_UINT64;
        return address;
    }
    case SLY_EXPR_CONVERT:
        if (keeps_bits(sly_scalar_for(expr->type), sly_scalar_for(expr->operands[0]->type)))
            return sly_encode_value(out, expr->operands[0]);
        return with_operands(out, SLY_NODE_CONVERT, expr);
    case SLY_EXPR_UNARY:
        return with_operands(out, SLY_NODE_UNARY, expr);
    case SLY_EXPR_BINARY:
        return encode_binary(out, expr);
    case SLY_EXPR_CHOICE:
        return with_operands(out, SLY_NODE_CHOICE, expr);
    case SLY_EXPR_CALL:
        return encode_call(out, expr);
    case SLY_EXPR_BUILTIN:
        return encode_builtin(out, expr);
    default:
        return encode_load(out, expr);
    }
}
