/* clang fuses a product with the sum that it is an operand of, if both are in one expression. An element has the same
 * bits in the host's loops and in generated code, so the generator follows that rule. gcc's loops fuse nothing, and
 * beside them only sums that are reordered are fused. */
#include "compile/vector/generator.h"

#include <sley/detail/host_flags.h>

bool sly_is_constant_to_host(const sly_generator *gen, const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_OBJECT && sly_is_arithmetic(expr->type)) {
        const sly_local *const local = expr->object->is_static ? NULL : gen->frame->locals[expr->object->number];
        return expr->object->is_static || (local && local->is_constant);
    }
    const bool is_gccs_fabs = (gen->module->kernel->flags & SLEY_KERNEL_IS_GCC_) && expr->kind == SLY_EXPR_BUILTIN &&
                              strcmp(expr->builtin->name, "fabs") == 0;
    bool is = is_gccs_fabs || (expr->kind >= SLY_EXPR_CONSTANT && expr->kind <= SLY_EXPR_CHOICE && !expr->is_from_call);
    for (int k = 0; is && k < expr->count; k++)
        is = sly_is_constant_to_host(gen, expr->operands[k]);
    return is;
}

/* NULL unless the operand is a product, or one that `*is_negated`. */
static const sly_expr *product_in(const sly_generator *gen, const sly_expr *operand, bool *is_negated)
{
    *is_negated = (gen->variant->fusions & SLEY_FUSES_NEGATED_) && operand->kind == SLY_EXPR_UNARY &&
                  operand->operation == SLY_OP_NEGATE;
    if (*is_negated)
        operand = operand->operands[0];
    const bool is_product = operand->kind == SLY_EXPR_BINARY && operand->operation == SLY_OP_MULTIPLY;
    return is_product && !sly_is_constant_to_host(gen, operand) ? operand : NULL;
}

/* Whether it is a lane's part of a sley_for's sum, which has its own rounding anyway. */
static bool is_reordered(const sly_generator *gen, const sly_expr *expr)
{
    if (expr->kind != SLY_EXPR_OBJECT || expr->object->is_static ||
        (gen->module->kernel->flags & SLEY_KERNEL_IS_EXACT_))
        return false;
    bool is = false;
    for (int k = 0; gen->reduced && k < gen->reduced->count; k++)
        is |= gen->reduced->items[k] == gen->frame->locals[expr->object->number];
    return is;
}

const sly_value *sly_fuse(sly_generator *gen, sly_operation operation, const sly_expr *left, const sly_expr *right)
{
    const bool subtracts = operation == SLY_OP_SUBTRACT;
    if (gen->frame->is_library || !sly_is_floating(left->type) || (operation != SLY_OP_ADD && !subtracts))
        return NULL;
    if (!(gen->variant->fusions & SLEY_FUSES_PRODUCTS_) && !is_reordered(gen, left) && !is_reordered(gen, right))
        return NULL;
    bool is_negated;
    const sly_expr *product = product_in(gen, left, &is_negated);
    const bool is_first = product != NULL;
    if (!is_first && !(product = product_in(gen, right, &is_negated)))
        return NULL;
    const sly_value *a = sly_run_expression(gen, product->operands[0]);
    const sly_value *const b = sly_run_expression(gen, product->operands[1]);
    const sly_value *c = sly_run_expression(gen, is_first ? right : left);
    if (is_negated != (subtracts && !is_first))
        a = sly_negate(gen, a);
    if (subtracts && is_first)
        c = sly_negate(gen, c);
    sly_count_operation(gen);
    return sly_multiply_add(gen, a, b, c);
}
