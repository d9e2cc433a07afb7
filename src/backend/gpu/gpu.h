/* What the GPU back ends share: everything up to the call that queues one grid. */
#ifndef SLY_BACKEND_GPU_GPU_H
#define SLY_BACKEND_GPU_GPU_H

#include "backend/gpu/grid.h"
#include "base/os/lock.h"

#include <stdatomic.h>

/* One grid of a kernel's launch. */
typedef struct sly_grid_launch {
    const sly_launch *launch;
    const sly_traits *traits;
    void *function;
    void *extras[SLY_MOST_EXTRAS]; /* the allocations that follow the kernel's own parameters */
    void *tables;                  /* the one of them that has its large tables, or NULL */
    int extra_count;
    uint64_t received; /* see sly_variant */
    bool is_gated;
    bool starts_early; /* before the kernel ahead of it has ended */
    sly_grid grid;
    unsigned blocks[3];
    sly_argument_slots slots;
} sly_grid_launch;

typedef struct sly_gpu sly_gpu;

enum {
    SLY_PARTIALS_SIZES = 14,
    SLY_FIRST_HANDED_WORD = SLY_TEAM_STATUS_WORDS + SLY_MOST_PARTIALS * SLY_MOST_PUBLISHED_WORDS,
    SLY_HANDED_AREA_WORDS = SLY_HANDED_WORDS * SLY_MOST_PUBLISHED_WORDS,
    SLY_ZEROED_STATUS_BYTES = 8 * SLY_FIRST_HANDED_WORD,
    SLY_TILE_STATUS_BYTES = SLY_ZEROED_STATUS_BYTES + 8 * 2 * SLY_HANDED_AREA_WORDS
};

/* The partial sums that a launch has left for the next: see handover.h. */
typedef struct sly_handover {
    uint64_t received;               /* a bit for each parameter of the next that is such a sum; 0 if there are none */
    int words[SLEY_MAX_PARAMETERS_]; /* where in the tile status each has its own */
    int first_word;
    int partials, threads; /* the blocks of the first launch, and the threads of each */
} sly_handover;

/* What the back end's commands get. */
typedef struct sly_gpu_queue {
    sly_gpu *gpu;
    void *native;
    bool only_compiles;         /* it precompiles its work, and has no native queue */
    void *gate;                 /* 64 bits: while they are 0, its launches do nothing. NULL for none */
    bool is_captured;           /* as a graph, whose maker zeroes its tile status */
    bool overlaps_launches;     /* brief ones start early */
    atomic_bool went_backwards; /* the last launch */

    /* Only where launches overlap. */
    const sly_launch *next_launch; /* that follows the one being queued at once, if that is known */
    sly_handover handover;

    sly_mutex fault_lock;
    void *fault;                      /* where assertions fail */
    atomic_bool may_have_fault;       /* a kernel that asserts has been queued since that was read */
    atomic_bool may_have_index_error; /* the same for the device's `index_error` */

    sly_mutex partials_lock;
    void *partials[SLY_PARTIALS_SIZES]; /* for totals of up to 2^k bytes; a graph may refer to any of them */
    void *_Atomic tile_status;          /* see partials.h */

    struct sly_gpu_queue *next;
} sly_gpu_queue;

/* A back end's state starts with this. Without a back end, work is only compiled. */
struct sly_gpu {
    const sly_backend *backend;
    const sly_compiler *compiler;
    sly_grid_limits limits;
    sley_status (*run_builtin)(sly_gpu_queue *queue, const sly_builtin_launch *launch, const void *params);
    sley_status (*run_grid)(sly_gpu_queue *queue, const sly_grid_launch *launch);
    /* The most threads in a block of this function, if that can be fewer than the device's. May be NULL. */
    unsigned (*threads_for)(const sly_gpu *gpu, void *function);
    /* The bytes of a thread's variables that this function has no registers for. */
    sley_index (*spilled_bytes)(const sly_gpu *gpu, void *function);
    int double_cost; /* the operations on floats that take as long as one on doubles; 0 if unknown */

    void *_Atomic index_error; /* a sly_index_error, once an algorithm has needed it */

    /* Three lists that only grow. */
    sly_mutex lock;
    const struct sly_builtin *_Atomic builtins;
    struct sly_compiled *_Atomic kernels;
    sly_gpu_queue *_Atomic queues;
};

static inline sly_gpu_queue sly_gpu_queue_of(sly_gpu *gpu, void *native)
{
    return (sly_gpu_queue){.gpu = gpu, native};
}

/* The runtime opens one queue at a time. */
static inline void sly_add_gpu_queue(sly_gpu *gpu, sly_gpu_queue *queue, void *native)
{
    *queue = sly_gpu_queue_of(gpu, native);
    queue->next = gpu->queues;
    gpu->queues = queue;
}

/* The back end's functions of the same names, for any layout. */
sley_status sly_gpu_launch(sly_gpu_queue *queue, const sly_launch *launch);
sley_status sly_gpu_copy(sly_gpu_queue *queue, void *to, const void *from, const sly_move *move);
sley_status sly_gpu_fill(sly_gpu_queue *queue, void *to, const sly_move *move, sly_pattern pattern);
sley_status sly_gpu_move_blocks(sly_gpu_queue *queue, void *to, const void *from, const sly_block_move *move);

/* The same for its `precompile` table. */
sley_status sly_gpu_precompile_copy(void *state, void *to, const void *from, const sly_move *move);
sley_status sly_gpu_precompile_blocks(void *state, void *to, const void *from, const sly_block_move *move);
sley_status sly_gpu_precompile_launch(void *state, const sly_launch *launch);

/* For code that was compiled only to check it. That this machine's device lacks a feature, or that its compiler has
 * shut down at exit, is no mistake in the code. */
static inline sley_status sly_verdict_on_code(sley_status compiled)
{
    return compiled == SLEY_ERROR_UNSUPPORTED || compiled == SLEY_ERROR_LOST ? SLEY_OK : compiled;
}

extern const struct sly_fuser sly_gpu_fuser;

/* The same for sly_sharing. */
void sly_gpu_bind_stream(void *queue, void *stream);
sley_status sly_gpu_order_streams(void *state, void *follower, void *leader);

/* The first queues a fill with zeros. The second allocates too, and gives NULL on error. */
sley_status sly_gpu_zero(sly_gpu_queue *queue, void *memory, sley_index offset, sley_index bytes);
sley_status sly_gpu_allocate_zeros(sly_gpu_queue *queue, sley_index bytes, void **memory);

/* Whether any variant of the kernel has been built for this device. */
bool sly_gpu_has_built(const sly_gpu *gpu, const sly_launch *launch);

#endif
