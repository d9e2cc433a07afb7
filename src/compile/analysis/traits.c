#include "compile/analysis/traits.h"

#include "compile/analysis/complex_products.h"
#include "compile/analysis/pointers.h"
#include "compile/tree/build.h"

static void note_expression(void *context, sly_expr *expr)
{
    sly_traits *const traits = context;
    traits->operations += expr->kind != SLY_EXPR_CONVERT;
    traits->asserts |= sly_is_builtin(expr, SLY_BUILTIN_ASSERT) || sly_is_builtin(expr, SLY_BUILTIN_REQUIRE);
    traits->prints |= sly_is_builtin(expr, SLY_BUILTIN_PRINT);
    traits->has_atomics |= sly_is_builtin(expr, SLY_BUILTIN_ATOMIC);
}

static void note_statement(void *context, sly_stmt *statement)
{
    sly_traits *const traits = context;
    const bool runs_once = statement->tests_last && sly_is_zero(statement->value);
    traits->operations++;
    traits->has_loop |= (statement->kind == SLY_STMT_LOOP && !runs_once) || statement->kind == SLY_STMT_GOTO;
}

sly_traits sly_traits_of(const sly_module *module)
{
    sly_traits traits = {.real_sums = module->real_sums, .has_parallel_loop = module->body->has_parallel_loop};
    for (int k = 0; k < module->instances.count; k++)
        sly_visit_statements(&(sly_visitor){note_expression, note_statement, &traits},
                             ((const sly_function *)module->instances.items[k])->body);
    for (int k = 0; k < module->kernel->parameter_count; k++) {
        const int use = module->kernel->parameters[k].use;
        if (use == SLEY_USE_VALUE_ || use == SLEY_USE_REDUCTION_)
            continue;
        const sly_target *const target =
            sly_final_target(sly_contents_of(module->arena, module->body, sly_argument_of(module, module->body, k)));
        traits.read |= (uint64_t)(target->reads != 0) << k;
        traits.written |= (uint64_t)(target->writes != 0) << k;
    }
    traits.needs_scalar_loop =
        (module->kernel->flags & SLEY_KERNEL_FUSES_PAIRS_) && sly_may_have_complex_product(module);
    return traits;
}
