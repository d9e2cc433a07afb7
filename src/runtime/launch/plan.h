/* A plan: the kernel launches that carry out one computation on a GPU, in order, and the workspace that they share. It
 * is plain data, made once by algorithm/planner.h. Its kernels are compiled, and nothing has been queued. */
#ifndef SLY_RUNTIME_PLAN_H
#define SLY_RUNTIME_PLAN_H

#include <sley/status.h>
#include <sley/types.h>

#include <stddef.h>

enum { SLY_MOST_BUILTIN_MEMORIES = 16 };

/* A launch of one of Sley's own kernels. Its parameters are one struct, and then allocations. */
typedef struct sly_builtin_launch {
    void *function;
    unsigned blocks, threads;
    unsigned shared_bytes; /* CUDA's dynamic shared memory */
    int memory_count;
    const void *memories[SLY_MOST_BUILTIN_MEMORIES];
    size_t params_size;
} sly_builtin_launch;

/* In a plan these stand for allocations that are known only when it runs: the computation's workspace, the queue's tile
 * status array and the device's sly_index_error. They are compared, and never dereferenced. */
extern char sly_placeholders[3];
#define SLY_WORKSPACE ((void *)&sly_placeholders[0])
#define SLY_TILE_STATUS ((void *)&sly_placeholders[1])
#define SLY_INDEX_ERROR ((void *)&sly_placeholders[2])

/* Has a vendor's library put its work on the back end's queue. */
typedef sley_status sly_library_call(void *queue, const void *params, void *workspace);

typedef struct sly_plan_step {
    enum { SLY_STEP_LAUNCH, SLY_STEP_ZERO, SLY_STEP_LIBRARY } kind;
    size_t size; /* in bytes, up to the next step */
    union {
        sly_builtin_launch launch;
        sly_library_call *library_call;
        struct {
            sley_index offset, bytes;
        } zeroed; /* in the workspace */
    };
    _Alignas(max_align_t) unsigned char params[]; /* the launch's or the call's struct */
} sly_plan_step;

/* It has no pointers into itself, so sly_plan_bytes of it can be copied anywhere. */
typedef struct sly_plan {
    sley_index workspace_bytes;
    size_t size; /* of the steps, in bytes */
    _Alignas(max_align_t) unsigned char steps[];
} sly_plan;

static inline size_t sly_plan_bytes(const sly_plan *plan)
{
    return sizeof *plan + plan->size;
}

/* Gives the first step for NULL, and NULL after the last. */
static inline const sly_plan_step *sly_next_step(const sly_plan *plan, const sly_plan_step *step)
{
    const unsigned char *const next = step ? (const unsigned char *)step + step->size : plan->steps;
    return next < plan->steps + plan->size ? (const void *)next : NULL;
}

#endif
