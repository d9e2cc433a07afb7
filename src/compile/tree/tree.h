/* The typed tree of a kernel and all that it reaches.
 *
 * The parser makes every conversion explicit, and folds constants. transform/lower.h then makes a second tree from the
 * same nodes, in which expressions have no side effects. */
#ifndef SLY_COMPILE_TREE_H
#define SLY_COMPILE_TREE_H

#include "compile/tree/builtins.h"
#include "compile/tree/type.h"

/* Address spaces, as bits of a set. */
enum { SLY_IN_CONSTANT = 1, SLY_IN_GLOBAL = 2, SLY_IN_SHARED = 4, SLY_IN_PRIVATE = 8 };

/* A pointer that may be to several spaces is generic: it carries its space in its upper bits. */
static inline bool sly_is_generic(unsigned spaces)
{
    return (spaces & (spaces - 1)) != 0;
}

typedef enum sly_operation {
    SLY_OP_NONE,
    SLY_OP_MULTIPLY,
    SLY_OP_DIVIDE,
    SLY_OP_REMAINDER,
    SLY_OP_ADD,
    SLY_OP_SUBTRACT,
    SLY_OP_SHIFT_LEFT,
    SLY_OP_SHIFT_RIGHT,
    SLY_OP_BIT_AND,
    SLY_OP_BIT_XOR,
    SLY_OP_BIT_OR,
    SLY_OP_LESS,
    SLY_OP_GREATER,
    SLY_OP_LESS_OR_EQUAL,
    SLY_OP_GREATER_OR_EQUAL,
    SLY_OP_EQUAL,
    SLY_OP_UNEQUAL,
    SLY_OP_AND,
    SLY_OP_OR,
    SLY_OP_NEGATE,
    SLY_OP_COMPLEMENT,
    SLY_OP_NOT,
    SLY_OPERATIONS
} sly_operation;

enum { SLY_UNARY_PRECEDENCE = 11 };

typedef struct sly_operation_syntax {
    const char *text;
    int precedence; /* from 1, for || */
} sly_operation_syntax;

extern const sly_operation_syntax sly_operations[SLY_OPERATIONS];

static inline bool sly_compares(sly_operation operation)
{
    return operation >= SLY_OP_LESS && operation <= SLY_OP_UNEQUAL;
}

static inline bool sly_short_circuits(sly_operation operation)
{
    return operation == SLY_OP_AND || operation == SLY_OP_OR;
}

typedef enum sly_expr_kind {
    /* Lvalues. */
    SLY_EXPR_OBJECT,
    SLY_EXPR_DEREFERENCE,
    SLY_EXPR_MEMBER,
    SLY_EXPR_SUBSCRIPT, /* of an array; a pointer's is an addition and a dereference */
    SLY_EXPR_ELEMENT,   /* the one element of a view of rank 0 */
    SLY_EXPR_FIELD,     /* of a record: the number at an offset in its plain struct */
    SLY_EXPR_LITERAL,   /* an object, which its initialiser sets each time; not in lowered code */

    SLY_EXPR_CONSTANT,
    SLY_EXPR_ADDRESS, /* an array decays to the address of its element 0 */
    SLY_EXPR_CONVERT,
    SLY_EXPR_UNARY,
    SLY_EXPR_BINARY, /* both operands have one type, but for a shift, or a pointer plus a long */
    SLY_EXPR_CHOICE,
    SLY_EXPR_CALL,
    SLY_EXPR_BUILTIN,

    /* Not in lowered code. */
    SLY_EXPR_ASSIGN, /* with an operation, the second operand has been converted for it */
    SLY_EXPR_COMMA,
    SLY_EXPR_STATEMENTS /* they run, and then the operand, if any, gives the value */
} sly_expr_kind;

/* What a comparison or a remainder gives in the interior of a launch: see analysis/patterns.h. */
typedef enum sly_prediction {
    SLY_NOT_MET,
    SLY_UNPREDICTABLE,
    SLY_IS_FALSE,
    SLY_IS_TRUE,
    SLY_IS_DIVIDEND,  /* a % n is a */
    SLY_IS_DIFFERENCE /* a % n is a - n */
} sly_prediction;

typedef struct sly_expr {
    sly_expr_kind kind;
    sly_operation operation;
    const sly_ctype *type;
    const sly_token *where;
    struct sly_expr **operands;
    int count, depth;
    union {
        uint64_t integer; /* extended by its sign; a pointer's too */
        long double real;
        struct sly_object *object;
        const sly_member *member;
        struct sly_stmt *statements;
        struct sly_stage *stage; /* of an element; may be NULL */
        struct {
            struct sly_function *function;
            struct sly_target **targets; /* what each of the function's interface targets is at this call */
        };
        struct {
            const sly_builtin *builtin;
            const char *text; /* a format, or an asserted condition */
        };
        const sly_ctype *operation_type; /* of an assignment */
    };
    bool is_postfix;
    bool is_array_start; /* the element that a pointer parameter starts at: no access, and the array may be empty */
    bool is_from_call;   /* a constant that Sley has worked out with a square root, and the host's front end has not */
    bool is_only_tested; /* its value is used only as true or false */

    bool has_effects;          /* see analysis/pointers.h */
    struct sly_target *target; /* that the pointers in its value point to */
    struct sly_target *place;  /* that an lvalue lies in */

    unsigned spaces; /* of a pointer in lowered code; 0 if the dialect has none */
    uint8_t varies;  /* see analysis/uniformity.h */

    /* In a module with a sley_for, on any dialect: the spaces that a dereference, or what a built-in function writes,
     * may lie in. */
    unsigned lies_in;
    sly_prediction prediction;
} sly_expr;

/* The value of an object, resolved to its parts. A part that is missing is zero. */
typedef struct sly_initializer {
    const sly_ctype *type;
    sly_expr *value; /* of a scalar, or of a whole struct */
    sly_list parts;  /* by element or member, some of them NULL. A union has at most one */
    struct sly_initializer *whole;
    int position; /* in that */
} sly_initializer;

/* A variable, a parameter, a table or a string. */
typedef struct sly_object {
    const char *name;
    const sly_token *where;
    const sly_ctype *type;
    int alignment;  /* that was asked for, or 0 */
    unsigned space; /* where it lies */
    bool is_static, is_string;
    bool is_mutable; /* a static one that is not const, which the program must leave as it is all the same */
    bool is_hoisted; /* a variable that lasts as long as its function */
    bool is_addressed;
    bool is_own;          /* an own() parameter of a tile kernel */
    bool belongs_to_tile; /* it is declared outside the phases of a tile kernel */
    sly_initializer *initializer;

    unsigned char *bytes; /* of a static one: see tree/image.h */
    sly_list relocations;
    bool is_being_reached, is_reached, is_pointed_to;
    sley_index buffer_offset; /* of a static one in global memory */
    bool is_in_words;         /* a table that is printed as its bits, and not in its own type */

    struct sly_target *storage;
    const struct sly_function *storage_owner; /* a static one has a target in each function */

    struct sly_object *lowered; /* in the instance that is being lowered */
    unsigned spaces;            /* of a lowered pointer, as for an expression */
    unsigned points_into;       /* as an expression's `lies_in` */
    bool is_total;              /* it points to the thread's total of one of the kernel's reductions */
    bool is_reassigned;         /* a lowered one, after its declaration */
    bool is_literal;            /* a lowered compound literal, which is declared at the start of its function */
    bool is_snapshot;           /* a lowered one that only keeps a value */
    int number;                 /* among its lowered function's */
    uint8_t varies;
    int scope_depth; /* the branches around its declaration */

    const char *printed_name;
} sly_object;

typedef struct sly_label {
    const char *name;
    const sly_token *where;       /* NULL until it is defined */
    const struct sly_stmt *phase; /* that it is in */
    const char *printed_name;
    const struct sly_function *printed_in;
} sly_label;

typedef enum sly_reduction_kind { SLY_SUM, SLY_MINIMUM, SLY_MAXIMUM } sly_reduction_kind;

typedef struct sly_loop_reduction {
    sly_reduction_kind kind;
    sly_object *object;
} sly_loop_reduction;

/* A row whose elements one sley_for has in registers: see transform/staging.c. */
typedef struct sly_stage {
    sly_expr *row;
    int parameter;
    bool is_used; /* if not, its elements stay in memory */
    bool loads, stores;
    bool is_held, is_stored_later; /* by an earlier loop, and by a later one, if rows are kept */
    sly_object *registers;         /* its type is an element's */
} sly_stage;

/* What makes a loop a sley_for. It follows the declarations of `end` and then `counter`, and counts by one. */
typedef struct sly_parallel_loop {
    int number; /* among the module's; a function's instances share it */
    sly_object *counter, *end;
    sly_list reductions; /* sly_loop_reduction */

    /* In lowered code. */
    int first_local, local_count; /* the numbers of the variables that are declared inside it */
    const char *obstacle;         /* "assigns to x, ...": why its turns run in order; see analysis/independence.h */
    const sly_token *obstacle_at;
    sly_list stages;   /* sly_stage */
    sly_object *lanes; /* the threads that share it, once transform/schedule.h has let them */
} sly_parallel_loop;

typedef enum sly_stmt_kind {
    SLY_STMT_BLOCK,
    SLY_STMT_DECLARE, /* in lowered code, with any value; before, the object has the initialiser */
    SLY_STMT_EVALUATE,
    SLY_STMT_ASSIGN, /* only in lowered code */
    SLY_STMT_IF,
    SLY_STMT_LOOP, /* `other` is its step. Without a value it has no condition */
    SLY_STMT_SWITCH,
    SLY_STMT_CASE, /* without a value, the default. Labels stand alone in their lists */
    SLY_STMT_LABEL,
    SLY_STMT_GOTO,
    SLY_STMT_BREAK,
    SLY_STMT_CONTINUE,
    SLY_STMT_RETURN,
    SLY_STMT_PHASE /* its barriers are separate statements once it is lowered */
} sly_stmt_kind;

typedef struct sly_stmt {
    sly_stmt_kind kind;
    const sly_token *where;
    struct sly_stmt *next;
    sly_expr *place, *value;
    struct sly_stmt *body, *other; /* lists */
    sly_object *object;
    sly_label *label;
    sly_parallel_loop *parallel;
    sly_operation operation; /* of an assignment */
    bool tests_last, unrolls, stays_rolled;
    uint8_t varies;
} sly_stmt;

typedef struct sly_stmts {
    sly_stmt *first, *last;
} sly_stmts;

typedef struct sly_function {
    const char *name;
    const sly_token *where;
    const sly_ctype *result;
    sly_list parameters; /* sly_object */
    sly_stmt *body;
    bool is_entry; /* Sley's device code calls it, by its own name */
    bool must_inline;
    bool is_operator; /* its calls stand for one, whose operands have no order */

    const sly_token *unparsed_body;
    bool is_being_called, is_reached;

    sly_list interface; /* see analysis/pointers.h */
    struct sly_target *result_target, *exposed;
    bool has_effects;
    bool prints, asserts;
    bool has_parallel_loop; /* or calls a function that has. This counts as an effect, so that its calls are statements
                             */
    bool may_stop;          /* a failed `assert` in it ends the index */

    sly_list instances;         /* sly_function: its lowered forms */
    unsigned *interface_spaces; /* of an instance */
    sly_list callees;
    unsigned result_spaces;
    bool has_jumps;      /* a goto or a switch */
    bool writes_private; /* through a pointer */
    bool result_varies;  /* even if its arguments don't */
    int object_count;
    sley_index frame_size;

    const char *printed_name;
} sly_function;

/* A kernel, with all that it reaches. */
typedef struct sly_module {
    sly_arena *arena;
    const sley_kernel_ *kernel;
    const sly_token *where;

    /* Takes the indices, then an argument for each parameter, and then the shared arrays. A reduction's is the address
     * of the thread's total. */
    sly_function *body;
    const sly_ctype *parameter_types[SLEY_MAX_PARAMETERS_];
    int shared_count;
    uint64_t real_sums;              /* see sly_traits */
    uint64_t unused_members;         /* a bit for each parameter that is a bundle's, and that no code names */
    struct sly_module *const *parts; /* of a fused kernel; NULL for those that are no kernels */
    bool skips_operands;             /* of a hint, which the host evaluates */

    sly_list functions; /* each after those that it calls */
    sly_list tables;    /* the static objects, each after those that it points to */
    bool phases_wait_first;
    int parallel_loop_count;

    sly_list instances;     /* the lowered functions, each after those that it calls */
    sley_index buffer_size; /* of the tables that lie in global memory */
} sly_module;

/* The argument of the module's body, or of its instance, for one of the kernel's parameters. */
static inline sly_object *sly_argument_of(const sly_module *module, const sly_function *body, int parameter)
{
    return body->parameters.items[module->kernel->rank + parameter];
}

static inline bool sly_is_lvalue(const sly_expr *expr)
{
    return expr->kind <= SLY_EXPR_LITERAL;
}

static inline bool sly_is_constant(const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_CONSTANT;
}

/* Whether it is a misaligned member of a packed struct, or a part of one. */
static inline bool sly_is_misaligned(const sly_expr *expr)
{
    for (; expr->kind == SLY_EXPR_MEMBER || expr->kind == SLY_EXPR_SUBSCRIPT; expr = expr->operands[0])
        if (expr->kind == SLY_EXPR_MEMBER && expr->member->is_misaligned)
            return true;
    return false;
}

static inline bool sly_is_bit_field(const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_MEMBER && expr->member->is_bit_field;
}

static inline bool sly_is_builtin(const sly_expr *expr, sly_builtin_kind kind)
{
    return expr->kind == SLY_EXPR_BUILTIN && expr->builtin->kind == kind;
}

/* Whether the host compiler surely makes it a call, rather than arithmetic that it may rearrange. */
static inline bool sly_has_ordered_arguments(const sly_expr *expr)
{
    return (expr->kind == SLY_EXPR_CALL && !expr->function->is_operator) || sly_is_builtin(expr, SLY_BUILTIN_PRINT);
}

/* As gcc does on x86-64. */
bool sly_takes_last_argument_first(const sly_module *module);

/* Whether the lvalue is the thread's total of one of the kernel's reductions. */
static inline bool sly_is_total(const sly_expr *place)
{
    return place->kind == SLY_EXPR_DEREFERENCE && place->operands[0]->kind == SLY_EXPR_OBJECT &&
           place->operands[0]->object->is_total;
}

/* NULL if the loop doesn't reduce this variable. */
const sly_loop_reduction *sly_reduction_of(const sly_parallel_loop *loop, const sly_object *object);

/* The expression that an lvalue's members and subscripts start from. */
sly_expr *sly_root_of(sly_expr *lvalue);

/* Where an lvalue of lowered code may lie. */
unsigned sly_spaces_of_place(sly_expr *lvalue);

/* Calls the visitor for each expression in the statements, operands first, and for each statement after its parts.
 * Either function may be NULL. */
typedef struct sly_visitor {
    void (*expression)(void *context, sly_expr *expr);
    void (*statement)(void *context, sly_stmt *statement);
    void *context;
} sly_visitor;

void sly_visit_statements(const sly_visitor *visitor, sly_stmt *first);
void sly_visit_expression(const sly_visitor *visitor, sly_expr *expr);

#endif
