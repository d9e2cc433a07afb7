/* Making nodes. These check nothing, and fold what is constant; parse/operators.c has C's rules for operands. */
#ifndef SLY_COMPILE_BUILD_H
#define SLY_COMPILE_BUILD_H

#include "compile/tree/tree.h"

sly_expr *sly_new_expr(sly_arena *arena, const sly_token *where, sly_expr_kind kind, const sly_ctype *type, int count,
                       sly_expr *const *operands);

/* A copy of the node, with other operands. */
sly_expr *sly_with_operands(sly_arena *arena, const sly_expr *expr, sly_expr *const *operands);

/* Adds the depth of what a literal or a statement expression holds, which is no operand. */
void sly_count_inner_depth(sly_arena *arena, sly_expr *expr);

/* These cut or round the value to the type. */
sly_expr *sly_integer(sly_arena *arena, const sly_token *where, const sly_ctype *type, uint64_t value);
sly_expr *sly_real(sly_arena *arena, const sly_token *where, const sly_ctype *type, long double value);

sly_expr *sly_long(sly_arena *arena, const sly_token *where, sley_index value);
sly_expr *sly_zero(sly_arena *arena, const sly_token *where, const sly_ctype *scalar);

/* The least or the most of an arithmetic type. */
sly_expr *sly_limit(sly_arena *arena, const sly_token *where, const sly_ctype *type, bool is_most);

sly_expr *sly_use_of(sly_arena *arena, const sly_token *where, sly_object *object);
sly_expr *sly_member_of(sly_arena *arena, const sly_token *where, sly_expr *whole, const sly_member *member);
sly_expr *sly_subscript(sly_arena *arena, sly_expr *array, sly_expr *index);
sly_expr *sly_dereference(sly_arena *arena, const sly_token *where, sly_expr *pointer);
sly_expr *sly_address_of(sly_arena *arena, const sly_token *where, sly_expr *lvalue);

sly_expr *sly_converted(sly_arena *arena, sly_expr *value, const sly_ctype *type);

/* An int that is 0 or 1. */
sly_expr *sly_truth_of(sly_arena *arena, sly_expr *scalar);

sly_expr *sly_unary(sly_arena *arena, const sly_token *where, sly_operation operation, sly_expr *operand);
sly_expr *sly_binary(sly_arena *arena, const sly_token *where, sly_operation operation, sly_expr *left,
                     sly_expr *right);
sly_expr *sly_choice(sly_arena *arena, const sly_token *where, sly_expr *condition, sly_expr *yes, sly_expr *no);
sly_expr *sly_assignment(sly_arena *arena, const sly_token *where, sly_expr *place, sly_expr *value);
sly_expr *sly_call_of(sly_arena *arena, const sly_token *where, sly_function *function, sly_expr *const *arguments);
sly_expr *sly_builtin_call(sly_arena *arena, const sly_token *where, const sly_builtin *builtin, const sly_ctype *type,
                           int count, sly_expr *const *arguments);

sly_object *sly_new_object(sly_arena *arena, const sly_token *where, const char *name, const sly_ctype *type);

/* Appends a statement, which is returned for the caller to fill in. `value` may be NULL. */
sly_stmt *sly_add_statement(sly_arena *arena, sly_stmts *list, const sly_token *where, sly_stmt_kind kind,
                            sly_expr *value);

/* fold.c: these return NULL if the result is no constant, as after a division by zero. */
sly_expr *sly_fold_conversion(sly_arena *arena, const sly_expr *value, const sly_ctype *type);
sly_expr *sly_fold_unary(sly_arena *arena, const sly_token *where, sly_operation operation, const sly_expr *operand);
sly_expr *sly_fold_binary(sly_arena *arena, const sly_token *where, sly_operation operation, const sly_expr *left,
                          const sly_expr *right);

bool sly_is_zero(const sly_expr *expr);

#endif
