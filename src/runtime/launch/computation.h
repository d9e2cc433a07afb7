/* One run of one of the algorithms in src/algorithm, as a back end gets it. It is plain data, so it can be kept
 * along with its plan. */
#ifndef SLY_RUNTIME_COMPUTATION_H
#define SLY_RUNTIME_COMPUTATION_H

#include "layout/shape.h"
#include "runtime/launch/plan.h"

#include <sley/select.h>
#include <sley/sort.h>

typedef struct sly_operand {
    void *memory; /* an allocation; NULL if the view is empty */
    sley_array view;
} sly_operand;

enum { SLY_MOST_OPERANDS = 6 };

typedef struct sly_computation sly_computation;
struct sly_planner;

/* The element-wise steps that a sequence has before an algorithm, which runs them for each element of its source as it
 * comes to that. The source is then dense, and its elements are numbered as they lie in memory. */
typedef struct sly_producer {
    /* On the CPU. It returns the first of those elements, which may be in `room`. Each is produced once. */
    void *(*run)(const void *context, sly_range numbers, void *room);
    const void *context;
    const struct sly_launch *launch; /* on a GPU: see backend/gpu/producer.h */
} sly_producer;

/* Of an algorithm that can take a producer. Its operands are a result and the source. */
typedef struct sly_consumer {
    bool (*accepts)(const sly_computation *job, bool on_gpu);
    /* Gives the job a plan from malloc, which needs no more workspace than the one that it had. */
    sley_status (*plan_again)(void *gpu, sly_computation *job);
    bool is_elementwise; /* it writes each of its results after it has read the element of that number */
} sly_consumer;

typedef struct sly_algorithm {
    /* Plain loops, which the checking device runs. */
    sley_status (*reference)(const sly_computation *job);
    sley_status (*on_cpu)(const sly_computation *job);
    /* Called before the back end gets the computation, and never by it. */
    void (*plan_for_gpu)(struct sly_planner *planner);
    /* For the checking device: a bit for each operand that it writes, or of which it reads every element. */
    unsigned written, read_whole;
} sly_algorithm;

struct sly_computation {
    const sly_algorithm *algorithm;
    const char *call;
    sly_operand operands[SLY_MOST_OPERANDS];
    sly_plan *plan;  /* on a GPU; otherwise NULL */
    void *workspace; /* an allocation of the plan's `workspace_bytes` */

    const sly_consumer *consumer; /* NULL unless it can take a producer */
    const sly_producer *producer; /* NULL unless it has one */

    /* Each algorithm says what it takes of these. */
    int mode, axes, form, axis;
    const sley_operator_ *op;
    sley_predicate predicate;
    sley_comparison comparison;
    double numbers[4];
    uint64_t seed;
    void *library_plan;
};

/* A position or an offset that lies outside its array, a key that is out of order, or a comparison that is no order,
 * found while the work runs. Such a key's `value` is 0 for `a` and 1 for `b`, and it is `at` -1 if its place isn't
 * known. */
typedef struct sly_index_error {
    int32_t is_claimed, kind;
    sley_index at, value, limit;
} sly_index_error;

enum {
    SLY_INDEX_ERROR_GATHER,
    SLY_INDEX_ERROR_SCATTER,
    SLY_INDEX_ERROR_SEGMENT,
    SLY_INDEX_ERROR_ORDER,
    SLY_INDEX_ERROR_COMPARISON
};

/* For any thread; the first one stays. */
void sly_note_index_error(sly_index_error *first, int kind, sley_index at, sley_index value, sley_index limit);

/* SLEY_OK if none was noted. */
sley_status sly_explain_index_error(const sly_index_error *index_error);

#endif
