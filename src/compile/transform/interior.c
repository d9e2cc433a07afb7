#include "compile/analysis/patterns.h"
#include "compile/fused_kernel.h"
#include "compile/transform/schedule.h"
#include "compile/tree/build.h"

typedef struct folding {
    sly_arena *arena;
    bool asks_context;
} folding;

sly_expr *sly_ask_schedule(sly_arena *arena, const sly_token *where, const char *name, const sly_ctype *result,
                           int count, sly_expr *const *arguments)
{
    sly_builtin *const builtin = SLY_NEW(arena, sly_builtin);
    *builtin = (sly_builtin){SLY_BUILTIN_SCHEDULE, name, "", name};
    return sly_builtin_call(arena, where, builtin, result, count, arguments);
}

static sly_expr *predicted_value(sly_arena *arena, const sly_expr *expr)
{
    if (expr->prediction == SLY_IS_DIVIDEND)
        return expr->operands[0];
    if (expr->prediction == SLY_IS_DIFFERENCE)
        return sly_binary(arena, expr->where, SLY_OP_SUBTRACT, expr->operands[0], expr->operands[1]);
    return sly_integer(arena, expr->where, expr->type, expr->prediction == SLY_IS_TRUE);
}

static void fold(void *context, sly_expr *expr)
{
    folding *const state = context;
    state->asks_context |= expr->kind == SLY_EXPR_CALL && expr->function->must_inline;
    if (!sly_is_predicted(expr))
        return;
    sly_expr *const general = sly_with_operands(state->arena, expr, expr->operands);
    general->prediction = SLY_UNPREDICTABLE;
    sly_expr *const is_interior =
        sly_ask_schedule(state->arena, expr->where, "sley_is_interior", sly_basic(SLY_C_INT), 0, NULL);
    *expr = *sly_choice(state->arena, expr->where, is_interior, predicted_value(state->arena, expr), general);
    state->asks_context = true;
}

void sly_fold_in_interior(const sly_module *module)
{
    for (int k = 0; k < module->instances.count; k++) {
        sly_function *const function = module->instances.items[k];
        folding state = {module->arena, false};
        sly_visit_statements(&(sly_visitor){fold, NULL, &state}, function->body);
        function->must_inline |= state.asks_context;
    }
}

static void assume(void *context, sly_expr *expr)
{
    if (sly_is_predicted(expr))
        *expr = *predicted_value(context, expr);
}

/* Each is analysed as the kernel that it was, and so gets the predictions that went with that one's interior. */
void sly_fold_in_pass(const sly_module *module)
{
    const sly_fused_form *const form = sly_fused_form_of(module->kernel);
    for (uint32_t left = form->pass.has_interior; left; left &= left - 1) {
        sly_module part = *module->parts[__builtin_ctz(left)];
        part.instances = part.body->instances;
        const bool has_borders = sly_predict_borders(&part);
        for (int k = 0; has_borders && k < part.functions.count; k++) {
            const sly_list *const instances = &((const sly_function *)part.functions.items[k])->instances;
            for (int n = 0; n < instances->count; n++)
                sly_visit_statements(&(sly_visitor){assume, NULL, module->arena},
                                     ((const sly_function *)instances->items[n])->body);
        }
    }
}
