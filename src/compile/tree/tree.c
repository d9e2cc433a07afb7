#include "compile/tree/tree.h"

const sly_operation_syntax sly_operations[SLY_OPERATIONS] = {
    [SLY_OP_NONE] = {"", 0},
    [SLY_OP_MULTIPLY] = {"*", 10},
    [SLY_OP_DIVIDE] = {"/", 10},
    [SLY_OP_REMAINDER] = {"%", 10},
    [SLY_OP_ADD] = {"+", 9},
    [SLY_OP_SUBTRACT] = {"-", 9},
    [SLY_OP_SHIFT_LEFT] = {"<<", 8},
    [SLY_OP_SHIFT_RIGHT] = {">>", 8},
    [SLY_OP_LESS] = {"<", 7},
    [SLY_OP_GREATER] = {">", 7},
    [SLY_OP_LESS_OR_EQUAL] = {"<=", 7},
    [SLY_OP_GREATER_OR_EQUAL] = {">=", 7},
    [SLY_OP_EQUAL] = {"==", 6},
    [SLY_OP_UNEQUAL] = {"!=", 6},
    [SLY_OP_BIT_AND] = {"&", 5},
    [SLY_OP_BIT_XOR] = {"^", 4},
    [SLY_OP_BIT_OR] = {"|", 3},
    [SLY_OP_AND] = {"&&", 2},
    [SLY_OP_OR] = {"||", 1},
    [SLY_OP_NEGATE] = {"-", SLY_UNARY_PRECEDENCE},
    [SLY_OP_COMPLEMENT] = {"~", SLY_UNARY_PRECEDENCE},
    [SLY_OP_NOT] = {"!", SLY_UNARY_PRECEDENCE},
};

bool sly_takes_last_argument_first(const sly_module *module)
{
#ifdef __x86_64__
    return module->kernel->flags & SLEY_KERNEL_IS_GCC_;
#else
    (void)module;
    return false;
#endif
}

const sly_loop_reduction *sly_reduction_of(const sly_parallel_loop *loop, const sly_object *object)
{
    for (int k = 0; k < loop->reductions.count; k++)
        if (((const sly_loop_reduction *)loop->reductions.items[k])->object == object)
            return loop->reductions.items[k];
    return NULL;
}

sly_expr *sly_root_of(sly_expr *lvalue)
{
    while (lvalue->kind == SLY_EXPR_MEMBER || lvalue->kind == SLY_EXPR_SUBSCRIPT)
        lvalue = lvalue->operands[0];
    return lvalue;
}

static void visit_initializer(const sly_visitor *visitor, const sly_initializer *initializer)
{
    if (!initializer)
        return;
    sly_visit_expression(visitor, initializer->value);
    for (int k = 0; k < initializer->parts.count; k++)
        visit_initializer(visitor, initializer->parts.items[k]);
}

void sly_visit_expression(const sly_visitor *visitor, sly_expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == SLY_EXPR_STATEMENTS)
        sly_visit_statements(visitor, expr->statements);
    if (expr->kind == SLY_EXPR_LITERAL)
        visit_initializer(visitor, expr->object->initializer);
    for (int k = 0; k < expr->count; k++)
        sly_visit_expression(visitor, expr->operands[k]);
    if (visitor->expression)
        visitor->expression(visitor->context, expr);
}

void sly_visit_statements(const sly_visitor *visitor, sly_stmt *first)
{
    for (sly_stmt *statement = first; statement; statement = statement->next) {
        if (statement->kind == SLY_STMT_DECLARE)
            visit_initializer(visitor, statement->object->initializer);
        sly_visit_expression(visitor, statement->place);
        sly_visit_expression(visitor, statement->value);
        sly_visit_statements(visitor, statement->body);
        sly_visit_statements(visitor, statement->other);
        if (visitor->statement)
            visitor->statement(visitor->context, statement);
    }
}

unsigned sly_spaces_of_place(sly_expr *lvalue)
{
    const sly_expr *const root = sly_root_of(lvalue);
    if (root->kind == SLY_EXPR_OBJECT)
        return root->object->space;
    return root->kind == SLY_EXPR_DEREFERENCE ? root->operands[0]->spaces : SLY_IN_GLOBAL;
}
