/* Lowered expressions, as values. */
#include "compile/analysis/patterns.h"
#include "compile/vector/generator.h"

static sly_local *local_for(sly_generator *gen, const sly_object *object)
{
    sly_local *const local = gen->frame->locals[object->number];
    if (!local)
        sly_give_up(gen, "a jump passes the declaration of a variable");
    return local;
}

static const sly_value *locate(sly_generator *gen, const sly_expr *place)
{
    if (place->kind == SLY_EXPR_OBJECT && place->object->is_static)
        return sly_pointer_to_table(gen, place->object);
    if (place->kind == SLY_EXPR_OBJECT)
        return sly_pointer_to(gen, local_for(gen, place->object));
    if (place->kind == SLY_EXPR_DEREFERENCE)
        return sly_run_expression(gen, place->operands[0]);
    if (place->kind == SLY_EXPR_ELEMENT)
        return sly_locate_element(gen, place);
    if (place->kind == SLY_EXPR_FIELD)
        return sly_locate_field(gen, place);
    const sly_value *const whole = locate(gen, place->operands[0]);
    if (place->kind == SLY_EXPR_MEMBER)
        return sly_add_bytes(gen, whole, place->member->offset);
    return sly_offset_by(gen, whole, sly_run_expression(gen, place->operands[1]), NULL, sly_size_of(place->type));
}

/* Whether it may be evaluated in lanes that don't want it, and is short enough for that. */
static bool is_harmless(const sly_expr *expr)
{
    const bool divides = expr->operation == SLY_OP_DIVIDE || expr->operation == SLY_OP_REMAINDER;
    if (expr->kind == SLY_EXPR_CALL || (sly_is_lvalue(expr) && expr->kind != SLY_EXPR_OBJECT) ||
        (divides && !sly_is_floating(expr->type)) ||
        (expr->kind == SLY_EXPR_BUILTIN && expr->builtin->kind != SLY_BUILTIN_SIZE))
        return false;
    for (int k = 0; k < expr->count; k++)
        if (!is_harmless(expr->operands[k]))
            return false;
    return true;
}

void sly_branch_on(sly_generator *gen, const sly_expr *condition, bool when, sly_label_key label)
{
    if (!sly_is_reachable(gen))
        return;
    if (condition->kind == SLY_EXPR_UNARY && condition->operation == SLY_OP_NOT) {
        sly_branch_on(gen, condition->operands[0], !when, label);
    } else if (condition->kind != SLY_EXPR_BINARY || !sly_short_circuits(condition->operation)) {
        sly_branch(gen, sly_run_expression(gen, condition), when, label);
    } else if (when == (condition->operation == SLY_OP_OR)) {
        sly_branch_on(gen, condition->operands[0], when, label);
        sly_branch_on(gen, condition->operands[1], when, label);
    } else {
        const char past = 0;
        sly_branch_on(gen, condition->operands[0], !when, &past);
        sly_branch_on(gen, condition->operands[1], when, label);
        sly_place_label(gen, &past, NULL);
    }
}

/* One way of a choice: an expression, or else a truth. */
typedef struct arm {
    const sly_expr *expr;
    bool truth;
} arm;

static const sly_value *evaluate_arm(sly_generator *gen, arm way)
{
    return way.expr ? sly_run_expression(gen, way.expr) : sly_known(gen, SLY_I32, way.truth);
}

static const sly_value *choose_by_branching(sly_generator *gen, const sly_ctype *type, const sly_value *truth, arm yes,
                                            arm no)
{
    const char otherwise = 0, end = 0;
    const int slot_count = gen->now.path.slot_count;
    const sly_value *const result = sly_pointer_to(gen, sly_new_local(gen, NULL, type));
    const sly_origin origin = sly_origin_here(gen);
    sly_branch(gen, truth, false, &otherwise);
    sly_write_object(gen, result, type, evaluate_arm(gen, yes));
    sly_jump(gen, &end);
    sly_place_label(gen, &otherwise, NULL);
    sly_write_object(gen, result, type, evaluate_arm(gen, no));
    sly_place_label(gen, &end, &origin);
    const sly_value *const value = sly_read_object(gen, result, type);
    sly_end_scope(gen, slot_count);
    return value;
}

static const sly_value *choose(sly_generator *gen, const sly_expr *expr, arm yes, arm no)
{
    const sly_value *const truth = sly_truth(gen, sly_run_expression(gen, expr->operands[0]));
    if (truth->shape == SLY_KNOWN)
        return evaluate_arm(gen, truth->constant ? yes : no);
    sly_count_operation(gen);
    if (!sly_is_arithmetic(expr->type) || (yes.expr && !is_harmless(yes.expr)) || (no.expr && !is_harmless(no.expr)))
        return choose_by_branching(gen, expr->type, truth, yes, no);
    const sly_value *const first = evaluate_arm(gen, yes), *const second = evaluate_arm(gen, no);
    if (truth->shape == SLY_UNIFORM && first->shape == SLY_LINEAR && second->shape == SLY_LINEAR)
        return choose_by_branching(gen, expr->type, truth, yes, no); /* which may keep it linear */
    if (!no.expr)
        return sly_logic(gen, SLY_OP_BIT_AND, truth, first);
    return yes.expr ? sly_select(gen, truth, first, second) : sly_logic(gen, SLY_OP_BIT_OR, truth, second);
}

static const sly_value *offset_of(sly_generator *gen, const sly_value *pointer)
{
    sly_value *const offset = sly_copy_value(gen, pointer);
    offset->local = NULL;
    return offset;
}

static const sly_value *on_pointers(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b,
                                    sley_index size)
{
    const bool tests_null = (a->local && sly_is_known_as(b, 0)) || (b->local && sly_is_known_as(a, 0));
    if (tests_null && (operation == SLY_OP_EQUAL || operation == SLY_OP_UNEQUAL))
        return sly_known(gen, SLY_I32, operation == SLY_OP_UNEQUAL);
    if (a->local == b->local) {
        a = offset_of(gen, a);
        b = offset_of(gen, b);
    }
    const sly_value *const result = sly_operate(gen, operation, a, b);
    return sly_compares(operation) ? result : sly_operate_with(gen, SLY_OP_DIVIDE, result, sly_max(size, 1));
}

static const sly_value *evaluate_predicted(sly_generator *gen, const sly_expr *expr)
{
    gen->now.tally.features |= SLY_HAS_PREDICTIONS;
    if (expr->prediction == SLY_IS_TRUE || expr->prediction == SLY_IS_FALSE)
        return sly_known(gen, SLY_I32, expr->prediction == SLY_IS_TRUE);
    const sly_value *const dividend = sly_run_expression(gen, expr->operands[0]);
    if (expr->prediction == SLY_IS_DIVIDEND)
        return dividend;
    return sly_operate(gen, SLY_OP_SUBTRACT, dividend, sly_run_expression(gen, expr->operands[1]));
}

static const sly_value *evaluate_binary(sly_generator *gen, const sly_expr *expr)
{
    const sly_expr *const left = expr->operands[0], *const right = expr->operands[1];
    if (gen->schedule.predicts && sly_is_predicted(expr))
        return evaluate_predicted(gen, expr);
    if (expr->operation == SLY_OP_AND)
        return choose(gen, expr, (arm){right, false}, (arm){NULL, false});
    if (expr->operation == SLY_OP_OR)
        return choose(gen, expr, (arm){NULL, true}, (arm){right, false});
    const sly_value *result = sly_fuse(gen, expr->operation, left, right);
    if (result)
        return result;
    const sly_value *const a = sly_run_expression(gen, left), *const b = sly_run_expression(gen, right);
    if (sly_is_pointer(right->type))
        result =
            on_pointers(gen, expr->operation, a, b, sly_compares(expr->operation) ? 1 : sly_size_of(left->type->base));
    else if (sly_is_pointer(left->type))
        result = sly_offset_by(gen, a, expr->operation == SLY_OP_ADD ? b : sly_negate(gen, b), NULL,
                               sly_size_of(left->type->base));
    else
        result = sly_operate(gen, expr->operation, a, b);
    if (result->shape != SLY_KNOWN && result->shape != SLY_LINEAR)
        sly_count_operation(gen);
    return result;
}

static const sly_value *evaluate_unary(sly_generator *gen, const sly_expr *expr)
{
    const sly_value *const operand = sly_run_expression(gen, expr->operands[0]);
    if (expr->operation == SLY_OP_NOT)
        return sly_not(gen, operand);
    sly_count_operation(gen);
    return expr->operation == SLY_OP_NEGATE ? sly_negate(gen, operand)
                                            : sly_operate_with(gen, SLY_OP_BIT_XOR, operand, -1);
}

static const sly_value *evaluate_conversion(sly_generator *gen, const sly_expr *expr)
{
    const sly_value *const operand = sly_run_expression(gen, expr->operands[0]);
    const sly_ctype *const from = expr->operands[0]->type;
    if (!sly_is_scalar(expr->type) || (sly_is_pointer(expr->type) && sly_is_pointer(from)))
        return operand;
    if (sly_is_pointer(expr->type) && !sly_is_known_as(operand, 0))
        sly_give_up(gen, "it makes a pointer from an integer");
    sly_need_address(gen, operand);
    if (sly_is_floating(expr->type) || sly_is_floating(from))
        sly_count_operation(gen);
    return sly_as_number(gen, operand, sly_number_of(expr->type));
}

static const sly_value *evaluate_call(sly_generator *gen, const sly_expr *call)
{
    const sly_value **const arguments = SLY_NEW_ARRAY(gen->arena, const sly_value *, call->count);
    for (int k = 0; k < call->count; k++)
        arguments[k] = sly_run_expression(gen, call->operands[k]);

    /* The math functions have these so that host compilers see no branch. */
    if (gen->frame->is_library && sly_starts_with(call->function->name, "sley_select")) {
        sly_count_operation(gen);
        return sly_select(gen, arguments[0], arguments[1], arguments[2]);
    }
    if (sly_starts_with(call->function->name, "sincos") && strcmp(call->function->where->file, "sley/c_math.h") == 0 &&
        !(gen->module->kernel->flags & SLEY_KERNEL_OWNS_SINCOS_))
        sly_give_up(gen, "this C library's sincos has no vector form: call sin and cos");
    const bool is_complex = strcmp(call->function->where->file, "sley/c_complex.h") == 0;
    const sly_value *const result = is_complex ? sly_call_complex(gen, call, arguments) : NULL;
    if (result)
        return result;
    return sly_inline_call(gen, call->function, arguments, NULL, gen->frame->is_library || is_complex);
}

static const sly_value *evaluate_constant(sly_generator *gen, const sly_expr *constant)
{
    if (constant->type->kind == SLY_C_LONG_DOUBLE)
        sly_give_up(gen, "it has a long double");
    if (sly_is_floating(constant->type))
        return sly_known_real(gen, sly_number_of(constant->type), (double)constant->real);
    return sly_known(gen, sly_number_of(constant->type), (int64_t)constant->integer);
}

const sly_value *sly_run_expression(sly_generator *gen, const sly_expr *expr)
{
    sly_step(gen->arena, 16);
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        return evaluate_constant(gen, expr);
    case SLY_EXPR_ADDRESS:
        return locate(gen, expr->operands[0]);
    case SLY_EXPR_CONVERT:
        return evaluate_conversion(gen, expr);
    case SLY_EXPR_UNARY:
        return evaluate_unary(gen, expr);
    case SLY_EXPR_BINARY:
        return evaluate_binary(gen, expr);
    case SLY_EXPR_CHOICE:
        return choose(gen, expr, (arm){expr->operands[1], false}, (arm){expr->operands[2], false});
    case SLY_EXPR_CALL:
        return evaluate_call(gen, expr);
    case SLY_EXPR_BUILTIN:
        return sly_call_builtin(gen, expr);
    default:
        return sly_read_object(gen, locate(gen, expr), expr->type);
    }
}

void sly_assign(sly_generator *gen, const sly_stmt *assignment)
{
    const sly_ctype *const type = assignment->place->type;
    const sly_value *value = sly_fuse(gen, assignment->operation, assignment->place, assignment->value);
    const bool updates = !value && assignment->operation != SLY_OP_NONE;
    value = value ? value : sly_run_expression(gen, assignment->value);
    const sly_value *const pointer = locate(gen, assignment->place);
    if (updates)
        value = sly_operate(gen, assignment->operation, sly_read_object(gen, pointer, type), value);
    if (updates && value->shape != SLY_KNOWN)
        sly_count_operation(gen);
    sly_write_object(gen, pointer, type, value);
}
