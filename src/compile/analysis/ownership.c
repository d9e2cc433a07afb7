#include "compile/analysis/ownership.h"

#include "compile/patterns.h"
#include "compile/transform/lower.h"

typedef struct tally {
    const sly_object *view, *counter;
    int unexplained; /* uses of the view */
} tally;

static bool is_use_of(const sly_expr *expr, const sly_object *object)
{
    return expr->kind == SLY_EXPR_OBJECT && expr->object == object;
}

static bool is_owned_element(const tally *count, const sly_expr *expr)
{
    const sly_expr *row = expr->kind == SLY_EXPR_ELEMENT ? expr->operands[0] : NULL;
    if (!row || !sly_is_builtin(row, SLY_BUILTIN_ROW) || !is_use_of(row->operands[1], count->counter))
        return false;
    while (sly_is_builtin(row, SLY_BUILTIN_ROW))
        row = row->operands[0];
    return is_use_of(row, count->view);
}

static void count_owned(void *context, sly_expr *expr)
{
    tally *const count = context;
    count->unexplained -= is_owned_element(count, expr);
    count->unexplained += expr->kind == SLY_EXPR_ADDRESS && is_owned_element(count, sly_root_of(expr->operands[0]));
}

static void count_in_loop(void *context, sly_stmt *statement)
{
    tally *const count = context;
    if (!statement->parallel || statement->parallel->obstacle || statement->parallel->number >= SLY_MOST_SHARED_LOOPS)
        return;
    count->counter = statement->parallel->counter;
    sly_visit_statements(&(sly_visitor){count_owned, NULL, count}, statement->body);
}

static void count_use(void *context, sly_expr *expr)
{
    tally *const count = context;
    count->unexplained += is_use_of(expr, count->view);
    count->unexplained -= sly_is_builtin(expr, SLY_BUILTIN_SIZE) && is_use_of(expr->operands[0], count->view);
}

int sly_parameter_under(const sly_module *module, const sly_expr *view)
{
    while (sly_is_builtin(view, SLY_BUILTIN_ROW))
        view = view->operands[0];
    for (int k = 0; k < module->kernel->parameter_count; k++)
        if (is_use_of(view, sly_argument_of(module, sly_lowered_body(module), k)))
            return view->object->is_reassigned || view->object->is_addressed ? -1 : k;
    return -1;
}

uint64_t sly_find_owned_views(const sly_module *module)
{
    const sly_function *const body = sly_lowered_body(module);
    uint64_t owned = 0;
    for (int k = 0; k < module->kernel->parameter_count; k++) {
        tally count = {.view = sly_argument_of(module, body, k)};
        if (count.view->type->kind != SLY_C_VIEW)
            continue;
        sly_visit_statements(&(sly_visitor){count_use, count_in_loop, &count}, body->body);
        owned |= (uint64_t)(count.unexplained == 0) << k;
    }
    return owned;
}
