#include "compile/analysis/effects.h"

enum { QUARTER = 16 };

static const uint64_t all_parts = UINT64_MAX;

static uint64_t parts_of(const sly_expr *lvalue)
{
    const sly_ctype *const type = lvalue->type;
    const sly_expr *named = NULL;
    for (const sly_expr *step = lvalue; step->kind == SLY_EXPR_MEMBER || step->kind == SLY_EXPR_SUBSCRIPT;
         step = step->operands[0]) {
        if (step->kind == SLY_EXPR_MEMBER && step->operands[0]->type->tag->is_union)
            return all_parts;
        named = !named && step->kind == SLY_EXPR_MEMBER ? step : named;
    }
    if (!sly_is_scalar(type) || (type->size == 1 && !named))
        return all_parts;
    const int first = QUARTER * (2 * !sly_is_floating(type) + (type->size == 8));
    return named ? (uint64_t)1 << (first + named->member->number % QUARTER) : (((uint64_t)1 << QUARTER) - 1) << first;
}

static void report(const sly_access_visitor *visitor, const sly_expr *by, sly_target *target, uint64_t reads,
                   uint64_t writes)
{
    if (reads || writes)
        visitor->visit(visitor->context, &(sly_access){sly_final_target(target), reads, writes, by});
}

static void visit_initializer(const sly_access_visitor *visitor, const sly_initializer *initializer)
{
    if (!initializer)
        return;
    sly_visit_accesses(visitor, initializer->value);
    for (int k = 0; k < initializer->parts.count; k++)
        visit_initializer(visitor, initializer->parts.items[k]);
}

void sly_visit_accesses_to_find(const sly_access_visitor *visitor, const sly_expr *lvalue)
{
    if (!sly_is_lvalue(lvalue)) {
        sly_visit_accesses(visitor, lvalue);
        return;
    }
    const bool is_part = lvalue->kind == SLY_EXPR_MEMBER || lvalue->kind == SLY_EXPR_SUBSCRIPT;
    if (lvalue->kind == SLY_EXPR_LITERAL)
        visit_initializer(visitor, lvalue->object->initializer);
    if (is_part)
        sly_visit_accesses_to_find(visitor, lvalue->operands[0]);
    for (int k = is_part; k < lvalue->count; k++)
        sly_visit_accesses(visitor, lvalue->operands[k]);
}

bool sly_builtin_has_effects(const sly_expr *call)
{
    const sly_builtin_kind kind = call->builtin->kind;
    if (kind == SLY_BUILTIN_PURE)
        return sly_is_pointer(call->operands[call->count - 1]->type);
    return kind >= SLY_BUILTIN_BARRIER && kind != SLY_BUILTIN_SPACE_OF && kind != SLY_BUILTIN_STOPPED;
}

static void visit_builtin(const sly_access_visitor *visitor, const sly_expr *call)
{
    const sly_builtin_kind kind = call->builtin->kind;
    for (int k = 0; k < call->count; k++) {
        if (!sly_is_pointer(call->operands[k]->type))
            continue;
        const bool only_reads = kind == SLY_BUILTIN_PRINT || (kind == SLY_BUILTIN_COPY && k == 1) ||
                                (kind == SLY_BUILTIN_ATOMIC && call->count == 1);
        const bool reads = only_reads || kind == SLY_BUILTIN_ATOMIC;
        report(visitor, call, call->operands[k]->target, reads ? all_parts : 0, only_reads ? 0 : all_parts);
    }
}

static void visit_call(const sly_access_visitor *visitor, const sly_expr *call)
{
    const sly_list *const interface = &call->function->interface;
    for (int k = 0; k < interface->count; k++) {
        const sly_target *const original = interface->items[k];
        report(visitor, call, call->targets[k], original->reads, original->writes);
    }
}

void sly_visit_accesses(const sly_access_visitor *visitor, const sly_expr *expr)
{
    if (!expr)
        return;
    sly_step(visitor->arena, 1);
    if (sly_is_lvalue(expr)) {
        sly_visit_accesses_to_find(visitor, expr);
        report(visitor, expr, expr->place, parts_of(expr), 0);
        return;
    }
    if (expr->kind == SLY_EXPR_STATEMENTS)
        sly_visit_accesses_of_statements(visitor, expr->statements);
    const bool only_finds = expr->kind == SLY_EXPR_ADDRESS || expr->kind == SLY_EXPR_ASSIGN ||
                            (expr->kind == SLY_EXPR_CONVERT && expr->type->kind == SLY_C_VOID);
    if (only_finds)
        sly_visit_accesses_to_find(visitor, expr->operands[0]);
    for (int k = only_finds; k < expr->count; k++)
        sly_visit_accesses(visitor, expr->operands[k]);

    if (expr->kind == SLY_EXPR_ASSIGN) {
        const sly_expr *const place = expr->operands[0];
        const uint64_t parts = parts_of(place);
        report(visitor, place, place->place, expr->operation != SLY_OP_NONE || sly_is_bit_field(place) ? parts : 0,
               parts);
    } else if (expr->kind == SLY_EXPR_CALL) {
        visit_call(visitor, expr);
    } else if (expr->kind == SLY_EXPR_BUILTIN) {
        visit_builtin(visitor, expr);
    }
}

void sly_visit_accesses_of_head(const sly_access_visitor *visitor, const sly_stmt *statement)
{
    if (statement->kind == SLY_STMT_DECLARE)
        visit_initializer(visitor, statement->object->initializer);
    sly_visit_accesses(visitor, statement->value);
}

void sly_visit_accesses_of_statements(const sly_access_visitor *visitor, const sly_stmt *first)
{
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        sly_visit_accesses_of_head(visitor, statement);
        sly_visit_accesses_of_statements(visitor, statement->body);
        sly_visit_accesses_of_statements(visitor, statement->other);
    }
}
