/* What the files of vectorize.h share.
 *
 * The generator runs the lowered tree once on values (value.h), and prints what it can't know. So helpers are inlined,
 * short loops unrolled, and locals and views taken apart, and each call of a helper is as uniform as its arguments.
 *
 * The printed code is flat: every branch is a goto. Where lanes go different ways, the ways run one after the other
 * under masks, and uniform branches stay branches, as in Moll and Hack's partial linearisation. See control.c. */
#ifndef SLY_COMPILE_VECTOR_GENERATOR_H
#define SLY_COMPILE_VECTOR_GENERATOR_H

#include "compile/program.h"
#include "compile/vector/value.h"
#include "compile/vector/vectorize.h"

/* A line of the output. One with no text is a place for lines that are only known later. */
typedef struct sly_line {
    const char *text;
    struct sly_line *next;
} sly_line;

/* A label is any address that nothing else uses for one. */
typedef const void *sly_label_key;

/* The labels at which lanes may be waiting for their turn. */
typedef struct sly_waiting {
    sly_label_key label;
    const struct sly_waiting *next;
} sly_waiting;

/* The lanes that are at the current point. */
typedef struct sly_path {
    const sly_value *mask; /* NULL if none can be */
    bool may_be_empty;
    const sly_waiting *waiting;
    const sly_value **slots; /* a value for each scalar of the locals in registers; NULL until it has one */
    int slot_count;
} sly_path;

/* Estimates, for one index. */
typedef struct sly_tally {
    double cost, scalar_cost; /* the instructions of this code, and of a scalar loop */
    double by_lane_size[9];   /* the vector operations on lanes of each size */
    int lines, operations;    /* printed, and in the source once it is inlined and unrolled */
    int stores, scatters;
    int loops;         /* that are still loops */
    unsigned features; /* SLY_HAS_... */
    sley_index stack_bytes;
} sly_tally;

enum { SLY_MOST_SLOTS = 2048, SLY_USUAL_TURNS = 256 };

enum {
    SLY_HAS_LOOP = 1,         /* that is still one */
    SLY_HAS_DIVERGENCE = 2,   /* that masks a loop or an access */
    SLY_HAS_SHUFFLES = 4,     /* for interleaved elements */
    SLY_HAS_GATHERS = 8,      /* of loads */
    SLY_HAS_MATH = 16,        /* a long chain of dependent steps */
    SLY_HAS_SHARED_LOOP = 32, /* a sley_for with its turns in lanes */
    SLY_HAS_FLOAT_TOTAL = 64, /* in such a loop */
    SLY_HAS_DOUBLE_TOTAL = 128,
    SLY_HAS_OPEN_LOOP = 256, /* which all lanes leave together, after an unknown number of iterations */
    SLY_HAS_PREDICTIONS = 512,
    SLY_HAS_SCALAR_HOST = 1024, /* something else that keeps the host compiler's loop from vectorising */
    SLY_HAS_LONG_LOOP = 2048,   /* a shared one that is not known to be as short as a short axis */
    SLY_HAS_SPLIT_LOOP = 4096,  /* a sley_for in chunks, for several threads */
    SLY_HAS_WHOLE_LOOP = 8192,  /* any that is outside such chunks */
    SLY_HAS_PAUSE = 16384       /* a loop that yields to the next gang */
};

/* The loops so far that go along a row of the index's own. */
typedef struct sly_passes {
    int count;
    int latest, first_to_store; /* their serials */
} sly_passes;

typedef struct sly_outlined sly_outlined;

/* The gangs that take turns: see interleaving.c. */
typedef struct sly_strip {
    sly_line *dispatch; /* where each resumes; NULL outside a strip */
    int serial;         /* the variables that they share have none higher */
} sly_strip;

/* All that goes back when a piece of code is generated anew. */
typedef struct sly_progress {
    sly_line *line, *declaration; /* after which the next go */
    sly_path path;
    const struct sly_edges *edges;
    const struct sly_exit *exits;
    int block;            /* changes at each printed label */
    int operations_since; /* the count when the mask was last known to have a lane */
    int memory;           /* changes at each store */
    const struct sly_available *available;
    const struct sly_store_made *stores; /* interleaved ones, which may yet be merged */
    const struct sly_erased *erased;     /* those that have been */
    const struct sly_note *notes;
    const struct sly_import *imports;
    const sly_outlined *functions;
    struct sly_pause *pauses;
    sly_passes passes;
    sly_tally tally;
} sly_progress;

/* Where a variable is kept. It starts at the first that suits it, and moves on when a use rules that out. */
typedef enum sly_storage {
    SLY_BORROWED,     /* a table, or a large value parameter, read where it lies */
    SLY_IN_REGISTERS, /* all its subscripts are constants */
    SLY_INTERLEAVED,  /* each scalar has its lanes side by side */
    SLY_IN_MEMORY,    /* each lane has a whole copy, so that a pointer to it is a plain address */
    SLY_TOTAL         /* of a reduction: a copy for each lane of whichever gang is running */
} sly_storage;

typedef struct sly_leaf {
    sley_index offset;
    sly_number type;
    bool is_padding, is_handle;
} sly_leaf;

/* The scalars of a type, which cover all its bytes. */
typedef struct sly_leaves {
    const sly_ctype *type;
    sly_leaf *leaves;
    int count;
} sly_leaves;

typedef struct sly_local {
    const sly_object *object; /* NULL for a temporary */
    const sly_ctype *type;
    sly_storage storage;
    const sly_leaves *layout;
    int first_slot;
    const sly_value *address;
    int copies;       /* in memory */
    bool is_own;      /* to a tile's thread, across phases */
    bool is_constant; /* to the host compiler's front end */
} sly_local;

/* One inlined call. */
typedef struct sly_frame {
    const sly_function *function;
    sly_local **locals; /* by their numbers */
    sly_local *result;
    sly_label_key to_break, to_continue;
    const struct sly_scope *scope;
    bool is_library; /* a math function of Sley's */
} sly_frame;

/* How the lanes are found, and how many there are. */
typedef struct sly_schedule {
    bool shares_loops;    /* they are the turns of each sley_for, and the indices run one by one */
    bool goes_down;       /* they are indices along the axis before the last, and the two loops are interchanged */
    bool predicts;        /* it runs only in the interior: see analysis/patterns.h */
    int lanes;            /* of a full gang */
    int least_lane_size;  /* of integer arithmetic, as narrower lanes would cost more conversions than they saved */
    int fewest_turns;     /* of a sley_for that are shared */
    bool has_scalar_tail; /* a sley_for takes its last turns one by one, as masks would cost more */
    int tail_lanes;       /* of the masked gangs that take the rest */
    int turns_in_period;  /* of a loop, after which its gang yields to the next; or 0 */
    int prefetching_pass; /* the number, from 1, of the pass that prefetches what the next index will read */
} sly_schedule;

typedef struct sly_generator {
    sly_arena *arena;
    const sly_module *module;
    const sly_vector_variant *variant;
    sly_schedule schedule;

    jmp_buf retreat;     /* for sly_give_up and sly_demote */
    const char *refusal; /* why it gave up */
    int *lines_in_all;   /* of every attempt */
    sly_list demotions;
    sly_list layouts, tables;
    sly_program *math_program;
    const sly_module **math; /* once it is needed */

    sly_progress now;
    sly_outlined *outlined; /* the function that is being generated, unless that is the entry */
    sly_strip strip;
    int serial;
    int lanes;     /* of the current gang; 1 outside any */
    double weight; /* how often the current point runs for one index */
    sly_frame *frame;
    const sly_token *where;
    int loop_depth;               /* of the gang's loops that are still loops */
    int loop_serial;              /* of the innermost such loop, or 0 */
    int gang_slots;               /* those of the variables from outside the gang */
    const sly_list *reduced;      /* the sly_locals among those that it may change */
    const sly_value *column;      /* the kernel's index in the innermost loop */
    bool is_aligned;              /* each gang's first column is a multiple of its lanes */
    const sly_value *thread[3];   /* in a phase: the indices in the tile */
    const sly_value *thread_rank; /* and the place among all its threads */
} sly_generator;

/* output.c */
#define SLY_TEXT(gen, ...) sly_format_in((gen)->arena, __VA_ARGS__)
#define SLY_LINE(gen, ...) sly_add_line(gen, SLY_TEXT(gen, __VA_ARGS__))
sly_line *sly_add_line(sly_generator *gen, const char *text);
void sly_add_declaration(sly_generator *gen, const char *text);
void sly_add_cost(sly_generator *gen, double instructions);
void sly_count_operation(sly_generator *gen);
void sly_print_lines(sly_text *source, const sly_line *first);

/* Says what makes the current line slow. */
void sly_add_note(sly_generator *gen, const char *text);
void sly_print_notes(const sly_generator *gen, sly_text *text);

_Noreturn void sly_give_up(sly_generator *gen, const char *reason);

sly_progress sly_checkpoint(sly_generator *gen);
void sly_rewind(sly_generator *gen, const sly_progress *checkpoint);
const sly_value **sly_copy_slots(sly_generator *gen, const sly_path *path);

/* values.c */
sly_value *sly_new_value(sly_generator *gen, sly_shape shape, sly_number type, sly_limits limits);
sly_value *sly_copy_value(sly_generator *gen, const sly_value *value);
const sly_value *sly_known(sly_generator *gen, sly_number type, int64_t constant);
const sly_value *sly_known_real(sly_generator *gen, sly_number type, double real);
bool sly_are_same_values(const sly_value *a, const sly_value *b);

/* "i32", or "i32v" for a register. Registers of integers are all declared unsigned. */
const char *sly_type_name(sly_number type);
const char *sly_register_type(const sly_value *value);

typedef struct sly_variable_name {
    const char *type, *name;
} sly_variable_name;

/* To a list of those, unless it is there. */
void sly_list_variable(sly_generator *gen, sly_list *variables, const char *type, const char *name);

sly_value *sly_new_uniform(sly_generator *gen, sly_number type, sly_limits limits, const char *expression);
const char *sly_scalar(sly_generator *gen, const sly_value *uniform);

/* It is uniform if the pattern is all zeros. */
const sly_value *sly_linear(sly_generator *gen, sly_number type, sly_limits limits, const sly_value *base,
                            const int64_t *pattern);
const sly_value *sly_lane_numbers(sly_generator *gen);

/* A value in registers, each of which the caller then defines. If it has too few lanes to fill one, the rest of that
 * holds anything. */
sly_value *sly_new_vector(sly_generator *gen, sly_shape shape, sly_number type, sly_limits limits, int lane_size);
void sly_define_register(sly_generator *gen, const sly_value *vector, int k, const char *expression);
int sly_register_count(const sly_generator *gen, int lane_size);
const char *sly_register(sly_generator *gen, const sly_value *vector, int k);

/* Defines each register by a formula, in which $0, $1 and $2 stand for those of the operands. */
const sly_value *sly_map(sly_generator *gen, const sly_value *result, const char *formula, const sly_value *first,
                         const sly_value *second, const sly_value *third);

/* "1, 2, 3" for register k of a gang's numbers, with zeros past its last lane. */
const char *sly_list_lanes(sly_generator *gen, const int64_t *numbers, int lane_size, int k);

/* conversions.c */

/* The value in registers with lanes of this size, which keep its low bits. A real's size is its type's. */
const sly_value *sly_in_lanes(sly_generator *gen, const sly_value *value, int lane_size);
const sly_value *sly_as_mask(sly_generator *gen, const sly_value *truth, int lane_size);

/* The size of lanes that it has, or the narrowest that it could have. */
int sly_lane_size_of(const sly_value *value);

const sly_value *sly_as_number(sly_generator *gen, const sly_value *value, sly_number type);
const sly_value *sly_reinterpret(sly_generator *gen, const sly_value *value, sly_number type);

/* arithmetic.c. The operands have one type, but for a shift. */
const sly_value *sly_operate(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b);
const sly_value *sly_operate_with(sly_generator *gen, sly_operation operation, const sly_value *a, int64_t constant);
const sly_value *sly_negate(sly_generator *gen, const sly_value *value);

/* masks.c. A truth is a mask, or a uniform 1 or 0. */
const sly_value *sly_compare(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b);
const sly_value *sly_truth(sly_generator *gen, const sly_value *value);
const sly_value *sly_not(sly_generator *gen, const sly_value *truth);
const sly_value *sly_logic(sly_generator *gen, sly_operation operation, const sly_value *a, const sly_value *b);
const sly_value *sly_select(sly_generator *gen, const sly_value *truth, const sly_value *yes, const sly_value *no);

/* The mask, false past the gang's last lane. */
const sly_value *sly_trimmed_mask(sly_generator *gen, const sly_value *truth, int lane_size);
const char *sly_any_lane(sly_generator *gen, const sly_value *truth);

/* Whether it holds in all lanes, or in any, if it compares a linear value with a uniform one; else NULL. */
const sly_value *sly_test_lanes(sly_generator *gen, const sly_value *truth, bool in_all);

/* by_lane.c: what has no vector instruction is a loop over the active lanes. */

/* An expression for one lane's number, for use in that loop. */
const char *sly_one_lane(sly_generator *gen, const sly_value *value);

/* Returns NULL if the type's size is 0. */
const sly_value *sly_by_lane(sly_generator *gen, sly_number type, const char *expression, double instructions);

/* addresses.c */

/* pointer + index * stride * size, where the stride is uniform, or NULL for 1. */
const sly_value *sly_offset_by(sly_generator *gen, const sly_value *pointer, const sly_value *index,
                               const sly_value *stride, sley_index size);
const sly_value *sly_add_bytes(sly_generator *gen, const sly_value *pointer, sley_index bytes);
const sly_value *sly_as_scaled(sly_generator *gen, const sly_value *address, int64_t unit);

/* loads.c and stores.c: at a plain address, in the active lanes. */
const sly_value *sly_load_at(sly_generator *gen, const sly_value *address, sly_number type);
void sly_store_at(sly_generator *gen, const sly_value *address, const sly_value *value);

/* Loads an integer again, straight into wider lanes. NULL if it can't. */
const sly_value *sly_load_wider(sly_generator *gen, const sly_value *value, int lane_size);

bool sly_is_contiguous(const sly_generator *gen, const sly_value *address, int size); /* within each register */
int sly_bytes_in_register(const sly_generator *gen, int size);
const sly_value *sly_mask_for_access(sly_generator *gen, int size); /* NULL if all lanes are active */
const char *sly_address_of_lane(sly_generator *gen, const sly_value *address, int lane); /* a linear one */
const char *sly_element_in_lane(sly_generator *gen, const sly_value *address, sly_number type);
void sly_note_load(sly_generator *gen, const sly_value *address, int size);
void sly_erase_merged_stores(const sly_generator *gen);

/* transposes.c */

/* The address of a row or a struct, which says that all these bytes may be read. */
const sly_value *sly_mark_whole(sly_generator *gen, const sly_value *address, sley_index bytes);
bool sly_suits_transposing(const sly_generator *gen, int size, sley_index members);

/* NULL unless the address is that of a member of a marked whole. */
const sly_value *sly_load_transposed(sly_generator *gen, const sly_value *address, sly_number type);

/* Each lane's members go side by side at its address. They are in registers. */
void sly_store_transposed(sly_generator *gen, const sly_value *address, const sly_value *const *members, int count);

/* prefetches.c */

/* The address of a row that an index has taken from a view, marked if that row is the index's own. */
const sly_value *sly_mark_row(sly_generator *gen, const sly_value *address, const sly_value *index,
                              const sly_value *stride, sley_index size);

/* For a contiguous access. */
void sly_prefetch_for(sly_generator *gen, const sly_value *address, int size, bool stores);

/* For a load of interleaved elements, which lie in these bytes from its base. */
void sly_prefetch_interleaved(sly_generator *gen, const sly_value *address, sly_limits span);

/* reuse.c */
const sly_value *sly_recall(const sly_generator *gen, const char *expression);
const sly_value *sly_remember(sly_generator *gen, const char *expression, const sly_value *value);
const struct sly_available *sly_available_in_both(const struct sly_available *a, const struct sly_available *b);

/* As sly_new_uniform, for an expression of other scalars alone. */
sly_value *sly_pure_uniform(sly_generator *gen, sly_number type, sly_limits limits, const char *expression);

/* Memory may have changed, as it also may have at the head of a loop. */
void sly_forget_memory(sly_generator *gen);
void sly_close_brace(sly_generator *gen);

/* choices.c */

/* The value, with these alternatives if they are worth keeping, and else with none. `truth` may be NULL. */
const sly_value *sly_with_choice(sly_generator *gen, const sly_value *value, const sly_value *truth,
                                 const sly_value *yes, const sly_value *no);

/* That of an operand's alternatives, or NULL if an operation on the two should have none. */
const sly_value *sly_truth_to_follow(const sly_value *a, const sly_value *b);
const sly_value *sly_alternative(const sly_value *value, const sly_value *truth, bool when);

/* layouts.c: NULL if it has too many scalars to take apart. */
const sly_leaves *sly_leaves_of(sly_generator *gen, const sly_ctype *type);

/* Any bytes of a variable in registers. */
const sly_value *sly_read_slots(sly_generator *gen, const sly_local *local, sley_index offset, sly_number type);
void sly_write_slots(sly_generator *gen, const sly_local *local, sley_index offset, const sly_value *value);

/* locals.c */
static inline const sly_value **sly_slot_of(const sly_generator *gen, const sly_local *local)
{
    return &gen->now.path.slots[local->first_slot];
}

sly_local *sly_new_local(sly_generator *gen, const sly_object *object, const sly_ctype *type);

/* One that lies at this address, where it may only be read. */
sly_local *sly_borrow_local(sly_generator *gen, const sly_object *object, const sly_value *address);
sly_local *sly_new_own_local(sly_generator *gen, const sly_object *object);
void sly_reserve_stack(sly_generator *gen, sley_index bytes);
const sly_value *sly_new_buffer(sly_generator *gen, const char *name, sley_index bytes);
const sly_value *sly_pointer_to(sly_generator *gen, sly_local *local);

/* The first that is left for the object, from `best` on. */
sly_storage sly_storage_for(const sly_generator *gen, const sly_object *object, sly_storage best);

/* Starts the generator again with the variable in memory, if this pointer is to one that is not. */
void sly_need_address(sly_generator *gen, const sly_value *pointer);

/* Through any pointer. */
const sly_value *sly_read_number(sly_generator *gen, const sly_value *pointer, sly_number type);
void sly_write_number(sly_generator *gen, const sly_value *pointer, const sly_value *value);
const sly_value *sly_read_object(sly_generator *gen, const sly_value *pointer, const sly_ctype *type);
void sly_write_object(sly_generator *gen, const sly_value *pointer, const sly_ctype *type, const sly_value *value);

/* tables.c */
const sly_value *sly_pointer_to_table(sly_generator *gen, const sly_object *table);
const sly_value *sly_address_of_table(sly_generator *gen, sly_local *table);
void sly_print_tables(const sly_generator *gen, sly_text *source);

/* joins.c: a form is a value with no variable yet, and a phi is one that several edges assign. */

/* The form of a phi for both. With `blends`, lanes may have come by different edges. */
sly_value *sly_join(sly_generator *gen, const sly_value *a, const sly_value *b, bool blends);
bool sly_form_holds(const sly_generator *gen, const sly_value *form, const sly_value *value);
const sly_value *sly_new_phi(sly_generator *gen, const sly_value *form);

/* Only in the lanes of `mask`, if there is one. A missing value is 0. */
void sly_assign_phi(sly_generator *gen, const sly_value *phi, const sly_value *value, const sly_value *mask);

/* control.c */

/* Where a statement began. If no lane leaves it but for its own labels, all meet again at its end. */
typedef struct sly_origin {
    const sly_value *mask;
    bool may_be_empty;
    int serial;
} sly_origin;

static inline bool sly_is_reachable(const sly_generator *gen)
{
    return gen->now.path.mask != NULL;
}

static inline bool sly_is_full(const sly_generator *gen)
{
    return sly_is_known_as(gen->now.path.mask, 1);
}

/* Whether every lane of every register is in use, for numbers of this size. */
static inline bool sly_fills_registers(const sly_generator *gen, int size)
{
    return sly_is_full(gen) && gen->lanes * size >= gen->variant->vector_bytes;
}

sly_origin sly_origin_here(sly_generator *gen);
void sly_jump(sly_generator *gen, sly_label_key label);

/* The lanes in which the truth is `when` jump, and the others go on. */
void sly_branch(sly_generator *gen, const sly_value *truth, bool when, sly_label_key label);

/* `origin` may be NULL. */
void sly_place_label(sly_generator *gen, sly_label_key label, const sly_origin *origin);

/* Skips what follows if no lane is active. Scalar code that could fault must come after it. */
void sly_require_lanes(sly_generator *gen);

/* Whether an edge that was made since then has yet to reach its label. */
bool sly_has_edges_since(const sly_generator *gen, int serial);
void sly_end_scope(sly_generator *gen, int slot_count);

/* Repeats the iteration for as long as lanes reach its end. `trips` is a guess. */
typedef void sly_iteration(sly_generator *gen, const void *context);
void sly_repeat(sly_generator *gen, sly_iteration *iteration, const void *context, double trips);

/* expressions.c */
const sly_value *sly_run_expression(sly_generator *gen, const sly_expr *expr);
void sly_branch_on(sly_generator *gen, const sly_expr *condition, bool when, sly_label_key label);
void sly_assign(sly_generator *gen, const sly_stmt *assignment);

/* fusion.c: a sum that the host compiler has made a fused multiply-add, or else NULL. */
const sly_value *sly_fuse(sly_generator *gen, sly_operation operation, const sly_expr *left, const sly_expr *right);
bool sly_is_constant_to_host(const sly_generator *gen, const sly_expr *expr);

/* handles.c: views and records. */
const sly_value *sly_new_handle(sly_generator *gen, const sly_handle *handle);
const sly_value *sly_evaluate_on_handle(sly_generator *gen, const sly_expr *call);
const sly_value *sly_record_at(sly_generator *gen, const sly_value *records, const sly_value *index);
const sly_value *sly_locate_element(sly_generator *gen, const sly_expr *element);
const sly_value *sly_locate_field(sly_generator *gen, const sly_expr *field);

/* statements.c */
void sly_run_statements(sly_generator *gen, const sly_stmt *first);

/* An argument for a parameter that `bound` has is not used. `bound` may be NULL. */
const sly_value *sly_inline_call(sly_generator *gen, const sly_function *function, const sly_value *const *arguments,
                                 sly_local *const *bound, bool is_library);

/* The lowered function of this name, which the module has. */
const sly_function *sly_find_instance(const sly_module *module, const char *name);

/* One turn of a loop's body, which `continue` ends. */
void sly_run_body(sly_generator *gen, const sly_stmt *body, sly_label_key to_break);

/* loops.c */
void sly_run_loop(sly_generator *gen, const sly_stmt *loop);
void sly_run_loop_in_order(sly_generator *gen, const sly_stmt *loop, double trips);

/* loop_totals.c */
typedef struct sly_loop_totals {
    const sly_parallel_loop *loop;
    const sly_value **counter, **end; /* their slots */
    sly_list locals;                  /* the sly_local of each reduction */
    const sly_value **before;         /* the slots, as the loop found them */
} sly_loop_totals;

/* False if the loop can't be taken in parts. */
bool sly_find_loop_totals(sly_generator *gen, sly_loop_totals *found, const sly_parallel_loop *loop);
void sly_start_partial_totals(sly_generator *gen, const sly_loop_totals *totals);

/* These are for the k-th reduction. */
const sly_value *sly_total_before(const sly_loop_totals *totals, int k);
const sly_value *sly_combine_totals(sly_generator *gen, const sly_loop_totals *totals, int k, const sly_value *a,
                                    const sly_value *b);

/* shared_loops.c: returns false, having printed nothing, if the sley_for's turns can't be lanes. */
bool sly_share_loop(sly_generator *gen, const sly_stmt *loop);

/* split_loops.c: the same, if the sley_for is not one for several threads. */
bool sly_split_loop(sly_generator *gen, const sly_stmt *statement);

/* outlining.c */

/* The lines that follow go in a new function, which has these parameters after a pointer to what it captures. */
void sly_begin_outlining(sly_generator *gen, const char *parameters);

/* The variables are as they were before it. Returns "function, pointer". */
const char *sly_end_outlining(sly_generator *gen);
void sly_capture(sly_generator *gen, int variable, const char *type, const char *name);
void sly_print_outlined(const sly_generator *gen, sly_text *source);

/* interleaving.c */

typedef struct sly_walks {
    uint64_t views; /* a bit for each whose columns a loop walks down */
    bool writes;
} sly_walks;

sly_walks sly_find_walks(const sly_generator *gen, const sly_patterns *patterns);
int sly_turns_in_period(const sly_generator *gen, sly_walks walks);

/* Around the code of a full gang. */
void sly_begin_strip(sly_generator *gen, const char *end);
void sly_end_strip(sly_generator *gen);

/* Before a loop's head. If it returns true, the second goes before the jump back. */
bool sly_open_pause(sly_generator *gen);
void sly_close_pause(sly_generator *gen);
void sly_keep_across_pauses(sly_generator *gen, int variable, const char *type, const char *name);

/* gangs.c: these start in code that runs for one index, or one tile. */
typedef struct sly_gang {
    int lanes, gang_slots, loop_depth, serial;
    double weight;
} sly_gang;

/* `share` is how many such gangs are thought to run each time. The result is for sly_end_gang. */
sly_gang sly_begin_gang(sly_generator *gen, int lanes, double share);
void sly_end_gang(sly_generator *gen, const sly_gang *outside);

/* Leaves the first `count` lanes active. There is at least one. */
void sly_keep_first_lanes(sly_generator *gen, const sly_value *count);

/* Prints the head of a C loop, within which no variable from outside may change. sly_close_brace ends it. */
const sly_value *sly_open_counting(sly_generator *gen, const sly_value *first, const sly_value *end, int step);

/* As sly_run_body, for a phase or a sley_for. */
void sly_run_gang_body(sly_generator *gen, sly_stmt *body, sly_label_key to_break);

void sly_run_phase(sly_generator *gen, const sly_stmt *phase);

/* library.c and math.c */
bool sly_is_named_in(sly_generator *gen, const char *name,
                     const char *names); /* which each have a space on both sides */
const sly_value *sly_call_builtin(sly_generator *gen, const sly_expr *call);
const sly_value *sly_call_math(sly_generator *gen, const sly_expr *call, const sly_value *const *arguments);
const sly_value *sly_multiply_add(sly_generator *gen, const sly_value *a, const sly_value *b, const sly_value *c);
const sly_value *sly_magnitude_of(sly_generator *gen, const sly_value *x);
void sly_print_imports(const sly_generator *gen, sly_text *source);

/* An expression for a function of the library's, which needs a cast. */
const char *sly_imported(sly_generator *gen, const char *name);

/* complex.c: a call of the prelude's c_complex.h. NULL if the prelude's own code gives the host's bits. */
const sly_value *sly_call_complex(sly_generator *gen, const sly_expr *call, const sly_value *const *arguments);

/* assertions.c: gives the truth. */
const sly_value *sly_check_assertion(sly_generator *gen, const sly_expr *call);

/* entry.c: the body of the function that a launch calls. */
void sly_generate_entry(sly_generator *gen);

#endif
