/* What the algorithms' public functions share. Each checks its arguments between sly_begin_call and sly_place_call,
 * plans its computation, and submits that to the current queue, which runs or records it. The first error sticks, and
 * every later step does nothing, so a function reads straight down and ends with sly_end_call. */
#ifndef SLY_ALGORITHM_CALL_H
#define SLY_ALGORITHM_CALL_H

#include "runtime/memory/use.h"

enum { SLY_MOST_TEMPORARIES = 8 };

typedef struct sly_call {
    const char *name;
    sley_status status;
    sly_queue *queue;
    bool is_locked;
    int use_count, temporary_count;
    sly_use uses[SLY_MOST_OPERANDS];
    sly_allocation *temporaries[SLY_MOST_TEMPORARIES];
} sly_call;

/* Starts a list of arguments. */
/* clang-format off */
#define SLY_CALL(call_name) {.name = (call_name)}
/* clang-format on */

/* Returns the argument's number. */
int sly_add_argument(sly_call *call, const sley_array *view, const char *role, sly_mode mode);

/* Locks the arguments. Returns whether all is well. */
bool sly_begin_call(sly_call *call);

/* Checks. `what` completes "but it must hold". */
void sly_require_type(sly_call *call, int argument, bool holds, const char *what);
void sly_require_real(sly_call *call, int argument);                          /* or integer, or bool */
void sly_require_positions(sly_call *call, int argument, sley_index largest); /* int32_t or int64_t, and wide enough */
void sly_require_floating(sly_call *call, int argument); /* float, double or complex, that the device has */
void sly_require_same_type(sly_call *call, int argument, int other);
void sly_require_count(sly_call *call, int argument, sley_index count);
void sly_require_room(sly_call *call, int argument, sley_index count); /* for at least that many */
void sly_require_extent(sly_call *call, int argument, const sley_extent *extent);
void sly_require_axis(sly_call *call, int argument, int axis);
void sly_require_disjoint(sly_call *call, int argument, int other, const char *remedy); /* for two outputs */
void sly_require_counter(sly_call *call, int argument, int output); /* one int64_t, outside the output that it counts */

static inline sley_index sly_count_of(const sly_call *call, int argument)
{
    return sly_element_count(&call->uses[argument].view->extent);
}

static inline bool sly_are_one_view(const sley_array *a, const sley_array *b)
{
    return a->id == b->id && sly_same_elements(a, b) && sley_same_type(a->type, b->type);
}

static inline void sly_fail_call(sly_call *call, sley_status status)
{
    call->status = call->status == SLEY_OK ? status : call->status;
}

/* Returns whether all is well. */
bool sly_place_call(sly_call *call);

sly_operand sly_operand_of(const sly_call *call, int argument);

/* The same for an input, but a copy of it if it may share bytes with an argument that is written. */
sly_operand sly_input_of(sly_call *call, int argument);

/* The same, and also a copy as plain structs if it holds records in blocks. */
sly_operand sly_plain_input_of(sly_call *call, int argument);

/* The same as sly_input_of, and also a copy if its elements don't lie one after another. */
sly_operand sly_flat_input_of(sly_call *call, int argument);

/* Whether a vendor's library can address it: it has no blocks and, on a GPU, starts at a multiple of that many bytes.
 */
bool sly_suits_library(const sly_call *call, const sly_operand *operand, sley_index alignment);

/* Row-major. These last until the call ends. */
sly_operand sly_temporary(sly_call *call, sley_type type, const sley_extent *extent);
sly_operand sly_temporary_copy(sly_call *call, const sly_operand *source, sley_type type);

/* Gives back all but the first few. */
void sly_drop_temporaries(sly_call *call, int kept);

/* These accept empty operands. */
void sly_copy_operand(sly_call *call, const sly_operand *to, const sly_operand *from);
void sly_fill_operand(sly_call *call, const sly_operand *to, const void *element);

/* Makes the job's plan, which compiles its kernels, and takes its workspace as a temporary. A call of several steps
 * plans and precompiles them before any writes to an argument, so that it can't fail half way for lack of those. */
void sly_plan_computation(sly_call *call, sly_computation *job);

/* Queues a job, and releases its plan. It must follow sly_plan_computation even if the call has failed. */
void sly_submit(sly_call *call, sly_computation *job);

/* Plans and submits a job, and gives back its workspace. */
void sly_compute(sly_call *call, sly_computation *job);

/* Compiles a later sly_copy_operand between two of one type. */
void sly_precompile_operand_copy(sly_call *call, const sly_operand *to, const sly_operand *from);

/* Reports the error, if any. */
sley_status sly_end_call(sly_call *call);

/* In its place, for a function that has only checked its arguments, and goes on with other public calls. */
sley_status sly_end_checks(sly_call *call);

#endif
