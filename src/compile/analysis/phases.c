#include "compile/analysis/effects.h"
#include "compile/analysis/rules.h"

static bool is_memory(const sly_target *target)
{
    return target->parameters || (target->spaces & SLY_IN_SHARED);
}

static bool may_change(const sly_module *module, const sly_target *target)
{
    bool changes = target->spaces & SLY_IN_SHARED;
    for (int k = 0; k < module->kernel->parameter_count; k++)
        changes |= (target->parameters >> k & 1) && module->kernel->parameters[k].use != SLEY_USE_IN_;
    return changes;
}

static _Noreturn void refuse_outside(const sly_module *module, const sly_token *where)
{
    sly_refuse_everywhere(module->arena, where,
                          "only a phase may write to memory, or print, as on a GPU each thread runs the code outside "
                          "them: put this in a phase, for one thread");
}

/* If the code between phases reads what changes, a phase must wait for the threads that are still reading. */
static void check_outside(void *context, const sly_access *access)
{
    sly_module *const module = context;
    if (access->writes && is_memory(access->target))
        refuse_outside(module, access->by->where);
    module->phases_wait_first |= may_change(module, access->target);
}

static void check_printing(void *context, sly_expr *expr)
{
    if (sly_is_builtin(expr, SLY_BUILTIN_PRINT) || (expr->kind == SLY_EXPR_CALL && expr->function->prints))
        refuse_outside(context, expr->where);
}

static void check_inside(void *context, const sly_access *access)
{
    const sly_module *const module = context;
    const sly_object *const variable = access->target->tile_variable;
    const sly_expr *root = access->by;
    while (root->kind == SLY_EXPR_MEMBER || root->kind == SLY_EXPR_SUBSCRIPT)
        root = root->operands[0];
    if (!access->writes || !variable || (root->kind == SLY_EXPR_OBJECT && !root->object->belongs_to_tile))
        return;
    sly_refuse_everywhere(module->arena, access->by->where,
                          "%s belongs to the whole tile, so a phase can't write to it%s: make it own() or shared()",
                          root->kind == SLY_EXPR_OBJECT ? root->object->name : variable->name,
                          root->kind == SLY_EXPR_OBJECT ? "" : " through this address");
}

static void check_statements(sly_module *module, sly_stmt *first)
{
    for (sly_stmt *statement = first; statement; statement = statement->next) {
        if (statement->kind == SLY_STMT_PHASE) {
            sly_visit_accesses_of_statements(&(sly_access_visitor){module->arena, check_inside, module},
                                             statement->body);
            continue;
        }
        sly_visit_accesses_of_head(&(sly_access_visitor){module->arena, check_outside, module}, statement);
        sly_visit_expression(&(sly_visitor){check_printing, NULL, module}, statement->value);
        check_statements(module, statement->body);
        check_statements(module, statement->other);
    }
}

void sly_check_phases(sly_module *module)
{
    if (module->kernel->tile[0] > 0)
        check_statements(module, module->body->body);
}
