#include "compile/tree/build.h"

#include "base/util.h"

#include <math.h>

static void check_depth(sly_arena *arena, const sly_expr *expr)
{
    if (expr->depth > SLY_MAX_CHAIN)
        sly_refuse(arena, expr->where, "this expression chains more than the limit of %d operations: split it",
                   SLY_MAX_CHAIN);
}

static void set_operands(sly_arena *arena, sly_expr *expr, sly_expr *const *operands)
{
    expr->operands = SLY_NEW_ARRAY(arena, sly_expr *, expr->count);
    expr->depth = 0;
    for (int k = 0; k < expr->count; k++) {
        expr->operands[k] = operands[k];
        expr->depth = (int)sly_max(expr->depth, operands[k]->depth + 1);
    }
    check_depth(arena, expr);
}

static int depth_of_initializer(const sly_initializer *initializer)
{
    if (!initializer)
        return 0;
    sley_index depth = initializer->value ? initializer->value->depth : 0;
    for (int k = 0; k < initializer->parts.count; k++)
        depth = sly_max(depth, depth_of_initializer(initializer->parts.items[k]));
    return (int)depth + 1;
}

static int depth_of_statements(const sly_stmt *first)
{
    sley_index depth = 0;
    for (const sly_stmt *statement = first; statement; statement = statement->next) {
        depth = sly_max(depth, statement->value ? statement->value->depth : 0);
        depth = sly_max(depth, statement->object ? depth_of_initializer(statement->object->initializer) : 0);
        if (statement->kind != SLY_STMT_GOTO)
            depth =
                sly_max(depth, sly_max(depth_of_statements(statement->body), depth_of_statements(statement->other)));
    }
    return (int)depth + 1;
}

void sly_count_inner_depth(sly_arena *arena, sly_expr *expr)
{
    const int inner = expr->kind == SLY_EXPR_LITERAL ? depth_of_initializer(expr->object->initializer)
                                                     : depth_of_statements(expr->statements);
    expr->depth = (int)sly_max(expr->depth, inner);
    check_depth(arena, expr);
}

sly_expr *sly_new_expr(sly_arena *arena, const sly_token *where, sly_expr_kind kind, const sly_ctype *type, int count,
                       sly_expr *const *operands)
{
    sly_expr *const expr = SLY_NEW(arena, sly_expr);
    expr->kind = kind;
    expr->type = type;
    expr->where = where;
    expr->count = count;
    set_operands(arena, expr, operands);
    return expr;
}

sly_expr *sly_with_operands(sly_arena *arena, const sly_expr *expr, sly_expr *const *operands)
{
    sly_expr *const copy = SLY_NEW(arena, sly_expr);
    *copy = *expr;
    set_operands(arena, copy, operands);
    return copy;
}

sly_expr *sly_integer(sly_arena *arena, const sly_token *where, const sly_ctype *type, uint64_t value)
{
    sly_expr *const constant = sly_new_expr(arena, where, SLY_EXPR_CONSTANT, type, 0, NULL);
    const int spare_bits = 64 - 8 * (int)type->size;
    if (type->kind == SLY_C_BOOL)
        constant->integer = value != 0;
    else if (type->is_signed)
        constant->integer = (uint64_t)((int64_t)(value << spare_bits) >> spare_bits);
    else
        constant->integer = value << spare_bits >> spare_bits;
    return constant;
}

sly_expr *sly_real(sly_arena *arena, const sly_token *where, const sly_ctype *type, long double value)
{
    sly_expr *const constant = sly_new_expr(arena, where, SLY_EXPR_CONSTANT, type, 0, NULL);
    if (type->kind == SLY_C_FLOAT)
        value = (float)value;
    else if (type->kind == SLY_C_DOUBLE)
        value = (double)value;
    constant->real = value;
    return constant;
}

sly_expr *sly_long(sly_arena *arena, const sly_token *where, sley_index value)
{
    return sly_integer(arena, where, sly_basic(SLY_C_INT64), (uint64_t)value);
}

sly_expr *sly_zero(sly_arena *arena, const sly_token *where, const sly_ctype *scalar)
{
    return sly_is_floating(scalar) ? sly_real(arena, where, scalar, 0) : sly_integer(arena, where, scalar, 0);
}

sly_expr *sly_limit(sly_arena *arena, const sly_token *where, const sly_ctype *type, bool is_most)
{
    if (sly_is_floating(type))
        return sly_real(arena, where, type, is_most ? INFINITY : -INFINITY);
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
    const uint64_t least = type->is_signed ? ~most : 0;
    return sly_integer(arena, where, type, is_most ? most : least);
}

sly_expr *sly_use_of(sly_arena *arena, const sly_token *where, sly_object *object)
{
    sly_expr *const expr = sly_new_expr(arena, where, SLY_EXPR_OBJECT, object->type, 0, NULL);
    expr->object = object;
    expr->spaces = object->spaces;
    return expr;
}

sly_expr *sly_member_of(sly_arena *arena, const sly_token *where, sly_expr *whole, const sly_member *member)
{
    const sly_ctype *const type = sly_qualified(arena, member->type, whole->type->qualifiers);
    sly_expr *const expr = sly_new_expr(arena, where, SLY_EXPR_MEMBER, type, 1, &whole);
    expr->member = member;
    return expr;
}

sly_expr *sly_subscript(sly_arena *arena, sly_expr *array, sly_expr *index)
{
    return sly_new_expr(arena, array->where, SLY_EXPR_SUBSCRIPT, array->type->base, 2, (sly_expr *[]){array, index});
}

sly_expr *sly_dereference(sly_arena *arena, const sly_token *where, sly_expr *pointer)
{
    return sly_new_expr(arena, where, SLY_EXPR_DEREFERENCE, pointer->type->base, 1, &pointer);
}

/* Whether the lvalue is at a constant address, as in the old way to write offsetof. */
static bool find_constant_address(const sly_expr *lvalue, uint64_t *address)
{
    if (lvalue->kind == SLY_EXPR_DEREFERENCE && sly_is_constant(lvalue->operands[0]))
        *address = lvalue->operands[0]->integer;
    else if (lvalue->kind == SLY_EXPR_MEMBER && find_constant_address(lvalue->operands[0], address))
        *address += (uint64_t)lvalue->member->offset;
    else if (lvalue->kind == SLY_EXPR_SUBSCRIPT && sly_is_constant(lvalue->operands[1]) &&
             find_constant_address(lvalue->operands[0], address))
        *address += lvalue->operands[1]->integer * (uint64_t)sly_size_of(lvalue->type);
    else
        return false;
    return true;
}

sly_expr *sly_address_of(sly_arena *arena, const sly_token *where, sly_expr *lvalue)
{
    const sly_ctype *const type = sly_derive(arena, where, SLY_C_POINTER, lvalue->type, 0);
    uint64_t address;
    if (find_constant_address(lvalue, &address))
        return sly_integer(arena, where, type, address);
    return sly_new_expr(arena, where, SLY_EXPR_ADDRESS, type, 1, &lvalue);
}

static bool is_truth(const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_BINARY)
        return sly_compares(expr->operation) || sly_short_circuits(expr->operation);
    return (expr->kind == SLY_EXPR_UNARY && expr->operation == SLY_OP_NOT) || sly_is_builtin(expr, SLY_BUILTIN_INSIDE);
}

sly_expr *sly_truth_of(sly_arena *arena, sly_expr *scalar)
{
    if (is_truth(scalar))
        return scalar;
    const unsigned spaces = scalar->spaces;
    if (scalar->type->kind < SLY_C_INT)
        scalar = sly_converted(arena, scalar, sly_basic(SLY_C_INT));
    sly_expr *const zero = sly_zero(arena, scalar->where, scalar->type);
    zero->spaces = spaces;
    return sly_binary(arena, scalar->where, SLY_OP_UNEQUAL, scalar, zero);
}

static sly_expr *folded_from(sly_expr *constant, const sly_expr *operand)
{
    constant->is_from_call |= operand->is_from_call;
    return constant;
}

sly_expr *sly_converted(sly_arena *arena, sly_expr *value, const sly_ctype *type)
{
    if (sly_are_compatible(value->type, type))
        return value;
    if (type->kind == SLY_C_BOOL)
        value = sly_truth_of(arena, value);
    type = sly_unqualified(arena, type);
    sly_expr *const folded = sly_is_constant(value) ? sly_fold_conversion(arena, value, type) : NULL;
    return folded ? folded_from(folded, value) : sly_new_expr(arena, value->where, SLY_EXPR_CONVERT, type, 1, &value);
}

sly_expr *sly_unary(sly_arena *arena, const sly_token *where, sly_operation operation, sly_expr *operand)
{
    if (sly_is_constant(operand))
        return folded_from(sly_fold_unary(arena, where, operation, operand), operand);
    sly_expr *const expr = sly_new_expr(arena, where, SLY_EXPR_UNARY, sly_basic(operand->type->kind), 1, &operand);
    expr->operation = operation;
    return expr;
}

static const sly_ctype *result_type(sly_arena *arena, sly_operation operation, const sly_expr *left,
                                    const sly_expr *right)
{
    if (sly_compares(operation) || sly_short_circuits(operation))
        return sly_basic(SLY_C_INT);
    if (sly_is_pointer(right->type))
        return sly_basic(SLY_C_INT64);
    return sly_is_pointer(left->type) ? sly_unqualified(arena, left->type) : sly_basic(left->type->kind);
}

sly_expr *sly_binary(sly_arena *arena, const sly_token *where, sly_operation operation, sly_expr *left, sly_expr *right)
{
    if (operation == SLY_OP_UNEQUAL && sly_is_zero(right))
        left->is_only_tested = true;
    if (sly_short_circuits(operation) && sly_is_constant(left))
        return sly_is_zero(left) == (operation == SLY_OP_AND) ? left : right;
    sly_expr *expr =
        sly_is_constant(left) && sly_is_constant(right) ? sly_fold_binary(arena, where, operation, left, right) : NULL;
    if (expr)
        return folded_from(folded_from(expr, left), right);
    expr = sly_new_expr(arena, where, SLY_EXPR_BINARY, result_type(arena, operation, left, right), 2,
                        (sly_expr *[]){left, right});
    expr->operation = operation;
    expr->spaces = sly_is_pointer(expr->type) ? left->spaces : 0;
    return expr;
}

sly_expr *sly_choice(sly_arena *arena, const sly_token *where, sly_expr *condition, sly_expr *yes, sly_expr *no)
{
    if (sly_is_constant(condition))
        return sly_is_zero(condition) ? no : yes;
    sly_expr *const expr = sly_new_expr(arena, where, SLY_EXPR_CHOICE, sly_unqualified(arena, yes->type), 3,
                                        (sly_expr *[]){condition, yes, no});
    expr->spaces = yes->spaces;
    return expr;
}

sly_expr *sly_assignment(sly_arena *arena, const sly_token *where, sly_expr *place, sly_expr *value)
{
    return sly_new_expr(arena, where, SLY_EXPR_ASSIGN, sly_unqualified(arena, place->type), 2,
                        (sly_expr *[]){place, value});
}

sly_expr *sly_call_of(sly_arena *arena, const sly_token *where, sly_function *function, sly_expr *const *arguments)
{
    sly_expr *const call =
        sly_new_expr(arena, where, SLY_EXPR_CALL, function->result, function->parameters.count, arguments);
    call->function = function;
    call->spaces = function->result_spaces;
    return call;
}

sly_expr *sly_builtin_call(sly_arena *arena, const sly_token *where, const sly_builtin *builtin, const sly_ctype *type,
                           int count, sly_expr *const *arguments)
{
    sly_expr *const call = sly_new_expr(arena, where, SLY_EXPR_BUILTIN, type, count, arguments);
    call->builtin = builtin;
    return call;
}

sly_object *sly_new_object(sly_arena *arena, const sly_token *where, const char *name, const sly_ctype *type)
{
    sly_object *const object = SLY_NEW(arena, sly_object);
    object->name = name;
    object->where = where;
    object->type = type;
    object->space = SLY_IN_PRIVATE;
    return object;
}

sly_stmt *sly_add_statement(sly_arena *arena, sly_stmts *list, const sly_token *where, sly_stmt_kind kind,
                            sly_expr *value)
{
    sly_stmt *const statement = SLY_NEW(arena, sly_stmt);
    statement->kind = kind;
    statement->where = where;
    statement->value = value;
    *(list->last ? &list->last->next : &list->first) = statement;
    list->last = statement;
    return statement;
}
