/* A kernel in the form that the checking device interprets: a list of instructions for each function, whose operands
 * are trees. It is made from the lowered tree, and outlives it.
 *
 * Every place is an address that a node computes, and a struct's value is the address of its bytes. Device code has no
 * recursion, so each variable has a fixed home: a register if it is a scalar whose address is not taken, and else
 * private memory. The body's come last in both, so that each thread of a tile can have a copy of them. */
#ifndef SLY_COMPILE_BYTECODE_H
#define SLY_COMPILE_BYTECODE_H

#include "compile/tree/tree.h"

enum { SLY_SITE_BITS = 18, SLY_VARIABLE_BITS = 22, SLY_MOST_OPEN_LOOPS = 60 };

typedef enum sly_home { SLY_HOME_REGISTER, SLY_HOME_PRIVATE, SLY_HOME_SHARED, SLY_HOME_TABLE } sly_home;

typedef struct sly_code_variable {
    const char *name;
    int number, routine;
    int declared_at; /* an instruction's position */
    sly_home home;
    sley_scalar scalar; /* as a node's */
    sley_index offset;  /* its register, or its first byte */
    sley_index size, element_size;
    unsigned char *bytes;   /* of a table */
    bool is_seen_by_a_loop; /* a sley_for may run while it lasts, and it may change */
} sly_code_variable;

typedef enum sly_node_kind {
    SLY_NODE_CONSTANT, /* `number` has its bits */
    SLY_NODE_REGISTER, /* variable */
    SLY_NODE_LOAD,     /* (address) */
    SLY_NODE_CONVERT,
    SLY_NODE_UNARY,
    SLY_NODE_BINARY,
    SLY_NODE_LOGICAL,
    SLY_NODE_CHOICE,
    SLY_NODE_THREAD, /* (axis) */

    /* Addresses. */
    SLY_NODE_VARIABLE,
    SLY_NODE_OFFSET,   /* (address) + number */
    SLY_NODE_STEP,     /* (address, index), in steps of `number`. The index must be below `limit`, unless that is 0 */
    SLY_NODE_DISTANCE, /* (address, address), in steps of `number` */
    SLY_NODE_ELEMENT,  /* (view, indices...) */
    SLY_NODE_FIELD,    /* (record, offset), of `size` bytes */

    /* As the built-in functions of those names. Here and in a field, `limit` is the size of the record. */
    SLY_NODE_ROW,
    SLY_NODE_NARROW,
    SLY_NODE_SIZE,
    SLY_NODE_RECORD,
    SLY_NODE_NESTED,

    SLY_NODE_CALL,   /* routine (arguments...). They wait in the argument slots from `number` on */
    SLY_NODE_MATH,   /* `number` is in the list of those. It stores `limit` bytes through a last operand */
    SLY_NODE_ATOMIC, /* `number` is a sly_atomic_kind */
    SLY_NODE_COPY,   /* memcpy, or memmove if `may_overlap` */
    SLY_NODE_FILL,
    SLY_NODE_PRINT, /* text (arguments...) */
    SLY_NODE_ASSERT
} sly_node_kind;

typedef enum sly_atomic_kind {
    SLY_ATOMIC_ADD,
    SLY_ATOMIC_MIN,
    SLY_ATOMIC_MAX,
    SLY_ATOMIC_AND,
    SLY_ATOMIC_OR,
    SLY_ATOMIC_XOR,
    SLY_ATOMIC_LOAD,
    SLY_ATOMIC_EXCHANGE,
    SLY_ATOMIC_COMPARE_EXCHANGE
} sly_atomic_kind;

typedef struct sly_node {
    sly_node_kind kind;
    sly_operation operation;
    sley_scalar scalar;         /* SLEY_UINT64 for a pointer or a handle; SLEY_STRUCT for a struct or void */
    sley_scalar operand_scalar; /* of the first */
    int site;                   /* 0 in Sley's own functions, whose mistakes are their caller's */
    int count;
    int alignment;     /* that an address needs */
    bool escapes;      /* the address of an element becomes a pointer */
    bool is_bit_field; /* the address is of bytes that bit-fields share, of which only some need a value */
    bool may_overlap;
    sley_index number, limit;
    sley_index size;                   /* of the value, or of what an address is for */
    const sly_code_variable *variable; /* also where a call leaves a struct */
    const struct sly_routine *routine;
    const char *text;
    const struct sly_node *operands[];
} sly_node;

typedef struct sly_code_reduction {
    sly_reduction_kind kind;
    const sly_code_variable *variable;
    int number; /* among all the loops' reductions */
} sly_code_reduction;

/* A sley_for. */
typedef struct sly_code_loop {
    int site;
    const char *counter;
    sly_list reductions; /* sly_code_reduction */
} sly_code_loop;

typedef enum sly_instruction_kind {
    SLY_DO_NOTHING, /* a label */
    SLY_DO_EVALUATE,
    SLY_DO_DECLARE, /* variable, with any value */
    SLY_DO_SET,     /* the register of a variable */
    SLY_DO_STORE,   /* a scalar */
    SLY_DO_COPY,    /* the bytes at one address to another */
    SLY_DO_JUMP,
    SLY_DO_BRANCH, /* to the target if the value is 0. An `if` has an end, and a loop has none */
    SLY_DO_SWITCH, /* to the case with the value, or else to the target */
    SLY_DO_RETURN,
    SLY_DO_BARRIER,

    SLY_DO_OPEN_LOOP,
    SLY_DO_START_TURN, /* the value is the counter, here and in the next */
    SLY_DO_END_TURN,
    SLY_DO_CLOSE_LOOP,
    SLY_DO_LEAVE_LOOP /* a jump across the edge of one, which is a mistake */
} sly_instruction_kind;

typedef struct sly_instruction {
    sly_instruction_kind kind;
    int site, position;
    struct sly_instruction *next, *target, *end;
    const sly_node *place, *value;
    const sly_code_variable *variable;
    const sly_code_loop *loop; /* the innermost around it */
    const char *keyword;       /* of a jump */
    sly_list cases;            /* of a switch: labels, each with a value */
    bool moves_record;         /* it copies one field of a whole record */
} sly_instruction;

typedef struct sly_routine {
    int number;
    sly_list parameters; /* sly_code_variable */
    sly_instruction *first;
} sly_routine;

typedef struct sly_math_name {
    const char *name;
    bool is_float;
} sly_math_name;

typedef struct sly_bytecode {
    sly_arena *arena; /* which holds all of it */
    sly_list routines, variables;
    sly_list sites; /* sly_spelling: "file:line". Their numbers start at 1 */
    sly_list math;  /* sly_math_name */
    sley_index registers, private_bytes;
    sley_index body_registers, body_bytes; /* the last of those */
    sley_index shared_begin, shared_end;   /* in private memory */
    int private_alignment;
    int argument_slots, reductions;
    bool has_loops;
    int smallest_scalar[SLEY_MAX_PARAMETERS_]; /* the size of one in each parameter's type */
    int shared_granule;                        /* and in the shared arrays */
} sly_bytecode;

static inline const sly_routine *sly_body_routine(const sly_bytecode *code)
{
    return code->routines.items[code->routines.count - 1];
}

/* Sets *code to NULL if the kernel can't be read. Without `always` it does so too unless the kernel has a sley_for, or
 * a pointer into one of its arguments. Fails only for lack of memory. */
sley_status sly_make_bytecode(sly_bytecode **code, const sley_kernel_ *kernel, bool always);

#endif
