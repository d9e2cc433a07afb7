/* What the files of interpreter.h share. */
#ifndef SLY_BACKEND_CHECK_MACHINE_H
#define SLY_BACKEND_CHECK_MACHINE_H

#include "backend/check/interpreter/interpreter.h"
#include "backend/check/interpreter/value.h"

/* An access: its time, its site, its parameter, and whether it writes. 0 is none. */
typedef uint64_t sly_stamp;

enum { SLY_STAMP_SITE_SHIFT = 1 + SLY_PARAMETER_BITS, SLY_STAMP_TIME_SHIFT = SLY_STAMP_SITE_SHIFT + SLY_SITE_BITS };

static inline sly_stamp sly_stamp_of(uint64_t time, int site, int parameter, bool writes)
{
    return time << SLY_STAMP_TIME_SHIFT | (uint64_t)site << SLY_STAMP_SITE_SHIFT | (uint64_t)parameter << 1 | writes;
}

static inline uint64_t sly_time_of(sly_stamp stamp)
{
    return stamp >> SLY_STAMP_TIME_SHIFT;
}

static inline int sly_site_of(sly_stamp stamp)
{
    return (int)(stamp >> SLY_STAMP_SITE_SHIFT & ((1U << SLY_SITE_BITS) - 1));
}

/* Iterations that may run at the same time: a launch's indices, a tile's threads between two barriers, or the turns
 * of a sley_for. The clock ticks as each starts. */
typedef struct sly_level {
    const sly_code_loop *loop; /* NULL for the first two */
    uint64_t start, iteration_start;
    sley_index iteration;
    sly_text past; /* clock.c's, to name the iteration that had a time */
} sly_level;

enum { SLY_MOST_LEVELS = SLY_MOST_OPEN_LOOPS + 2 };

/* A write that changes nothing counts as a read. */
typedef enum sly_access_kind {
    SLY_WRITES,
    SLY_READS,
    SLY_UPDATES,
    SLY_LOADS_ATOMICALLY,
    SLY_ACCESS_KINDS
} sly_access_kind;

/* Memory that threads may race in. It has a stamp of each kind for each granule. */
typedef struct sly_race_area {
    const unsigned char *start;
    sley_index size, granules;
    int granule_log;
    sly_stamp *stamps;
    uint64_t since; /* earlier ones are another tile's */
    bool has_atomics;
} sly_race_area;

/* The bytes of an access that lies inside its owner. */
typedef struct sly_location {
    unsigned char *address;
    sley_index size;
    int site, parameter;               /* -1 unless it is in an argument */
    const sly_code_variable *variable; /* else NULL */
    unsigned char *shadow;             /* in an argument */
    sly_value_tag *tags;               /* in private or shared memory */
    sly_race_area *area;               /* NULL if nothing else can write it */
} sly_location;

/* A read that matters only if its value is used. */
typedef struct sly_source {
    sly_location location;
    uint64_t time;
} sly_source;

/* What the turns of loops have done to a register, or to a byte of private memory. */
typedef struct sly_history {
    sly_stamp write, read;
    uint64_t read_saw; /* the time of the write before that read */

    /* Two turns that wrote it, so that it has no certain value after their loop. */
    const sly_code_loop *loop;
    uint64_t loop_start;
    sley_index turns[2];
    int sites[2];
} sly_history;

/* A variable, while loops reduce it. */
typedef struct sly_reduced {
    uint64_t levels; /* a bit for each */
    sly_reduction_kind kind;
    sly_value_tag tag; /* that it had before the innermost */
} sly_reduced;

/* A kernel's bytecode, which lasts as long as the process. */
typedef struct sly_linked_code {
    const struct sly_kernel *state;
    const sly_bytecode *code; /* NULL if the watched loop is to run */
    struct sly_linked_code *next;
    sly_math_function *math[];
} sly_linked_code;

typedef struct sly_machine {
    sly_checked_launch *checked;
    const sly_job *job;
    const sly_bytecode *code;
    sly_math_function *const *math;

    sly_tagged *registers, *argument_slots;
    unsigned char *allocation, *memory; /* private memory, and its aligned start */
    sly_value_tag *tags;
    sly_history *register_histories, *memory_histories; /* NULL if the kernel has no sley_for */
    bool *is_running;                                   /* for each routine */
    const sly_instruction **resumptions;                /* for each thread */

    /* Of the routine that is running. The shifts are 0, but for a tile's threads in the body. */
    int routine;
    sley_index register_shift, memory_shift;
    int calling_site; /* the program's last call */

    uint64_t clock;
    sly_level levels[SLY_MOST_LEVELS];
    int depth;
    sly_race_area areas[SLEY_MAX_PARAMETERS_], shared_area; /* for each region */
    bool has_gaps[SLEY_MAX_PARAMETERS_];

    sly_reduced *reduced, *hidden_reductions; /* for each variable, and for each of the loops' reductions */
    struct {
        sly_value_tag tag; /* of a partial extreme that has decided an `if`; else 0 */
        const sly_instruction *branch;
        int routine;
    } control;

    sly_text sources, shapes; /* of this index */
    sly_text scratch;
} sly_machine;

static inline const sly_code_variable *sly_variable_in(const sly_machine *machine, sly_value_tag tag)
{
    return machine->code->variables.items[sly_owner_in(tag)];
}

static inline const sly_source *sly_source_in(const sly_machine *machine, sly_value_tag tag)
{
    return (const sly_source *)(void *)machine->sources.data + sly_owner_in(tag);
}

static inline int sly_site_in_program(const sly_machine *machine, int site)
{
    return site ? site : machine->calling_site;
}

/* execute.c. Returns where a thread goes on after a barrier, or NULL once the routine has returned. */
const sly_instruction *sly_execute(sly_machine *machine, const sly_instruction *first, sly_tagged *result);
sly_tagged sly_interpret_call(sly_machine *machine, const sly_node *call);

/* Gives a variable of the running routine a new life. The value may be NULL; a struct's is its address. */
void sly_start_variable(sly_machine *machine, const sly_code_variable *variable, const sly_tagged *value, int site);

/* evaluate.c */
typedef sly_tagged sly_evaluator(sly_machine *machine, const sly_node *node);
extern sly_evaluator *const sly_evaluators[]; /* for each kind of node */

static inline sly_tagged sly_evaluate_node(sly_machine *machine, const sly_node *node)
{
    return sly_evaluators[node->kind](machine, node);
}

sly_tagged sly_address_of_variable(const sly_machine *machine, const sly_code_variable *variable);

/* For an access to the address that this node gave. */
sly_location sly_locate_place(sly_machine *machine, const sly_node *place, sly_tagged address, bool writes);

/* The tag of what an operation makes from these operands. */
sly_value_tag sly_propagate_tags(sly_machine *machine, const sly_node *node, const sly_tagged *operands, int count);

/* For an index, an argument of printf and the like, whose value must be trusted. */
sly_tagged sly_evaluate_trusted(sly_machine *machine, const sly_node *node, int site);

/* library.c */
sly_tagged sly_interpret_library(sly_machine *machine, const sly_node *node);

/* views.c */
sly_tagged sly_view_of_argument(const sly_machine *machine, int parameter);
sly_tagged sly_record_in_view(sly_machine *machine, sly_tagged records, sley_index index, int site);
sly_tagged sly_interpret_view(sly_machine *machine, const sly_node *node);

/* bounds.c */
sly_location sly_locate_access(sly_machine *machine, sly_tagged pointer, sley_index size, int site, bool writes);

/* memory.c */
sly_tagged sly_load_scalar(sly_machine *machine, const sly_location *from, sley_scalar scalar, bool is_bit_field);
void sly_store_scalar(sly_machine *machine, const sly_location *to, sly_tagged value);
void sly_copy_bytes(sly_machine *machine, const sly_location *to, const sly_location *from, bool moves_record);
void sly_fill_bytes(sly_machine *machine, const sly_location *to, unsigned char byte);

/* clock.c */
void sly_open_level(sly_machine *machine, const sly_code_loop *loop);
void sly_start_iteration(sly_machine *machine, sley_index iteration);
sley_index sly_iteration_at(const sly_level *level, uint64_t time);

/* The level at which an access at that time may run alongside this one, or -1 if it surely comes first. */
static inline int sly_parallel_level(const sly_machine *machine, uint64_t time)
{
    int level = machine->depth - 1;
    while (level >= 0 && time < machine->levels[level].start)
        level--;
    return level >= 0 && time < machine->levels[level].iteration_start ? level : -1;
}

/* races.c */
sley_status sly_open_race_area(sly_race_area *area, const unsigned char *start, sley_index size, int granule);
void sly_close_race_area(const sly_race_area *area);

/* `time` is the clock's, or for a read that was put off, the time that it was made. */
void sly_note_access(sly_machine *machine, const sly_location *at, sly_access_kind kind, bool writes, uint64_t time);

/* variables.c. These are for a variable that is seen by a loop, with the history of each register or byte in use. */
sly_value_tag sly_note_read_of(sly_machine *machine, const sly_code_variable *variable, sly_history *histories,
                               sley_index count, sly_value_tag tag, int site);
sly_value_tag sly_note_write_of(sly_machine *machine, const sly_code_variable *variable, sly_history *histories,
                                sley_index count, sly_tagged old, sly_tagged value, int site);
void sly_open_loop(sly_machine *machine, const sly_code_loop *loop);
void sly_close_loop(sly_machine *machine, const sly_code_loop *loop);

/* For a condition with a taint. Returns if it is an extreme that a loop is still reducing. */
void sly_check_condition(sly_machine *machine, sly_value_tag tag, int site);

/* findings.c */
const char *sly_site_text(const sly_machine *machine, int site);
sly_phrase sly_describe_index_now(const sly_machine *machine);
sly_phrase sly_describe_location(const sly_machine *machine, const sly_location *at);
sly_phrase sly_describe_owner(const sly_machine *machine, sly_value_tag tag);

/* The cause has been set. */
_Noreturn void sly_end_run(const sly_machine *machine, sley_status status);

/* "file:line: index 3 " and the text. */
SLY_PRINTF(3, 4) _Noreturn void sly_find_mistake(const sly_machine *machine, int site, const char *format, ...);

/* The text says what its turns do. */
SLY_PRINTF(4, 5)
_Noreturn void sly_find_dependence(const sly_machine *machine, int site, const sly_code_loop *loop, const char *format,
                                   ...);

/* A value with a taint has been used. */
_Noreturn void sly_find_taint(const sly_machine *machine, sly_value_tag tag, int site);

/* Adds bytes to one of the machine's texts, and returns them. */
void *sly_extend_or_end(const sly_machine *machine, sly_text *text, size_t size);

#endif
