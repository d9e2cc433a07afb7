/* The one table behind which a back end sits. Its arguments have been checked, its data is in place, and nothing is
 * empty. A function that fails states the cause with sly_fail. */
#ifndef SLY_RUNTIME_BACKEND_H
#define SLY_RUNTIME_BACKEND_H

#include "base/text.h"
#include "layout/range_set.h"
#include "layout/record.h"
#include "runtime/launch/computation.h"

#include <sley/detail/launch.h>

/* What a back end tells of a device when it opens it. */
typedef struct sly_device_facts {
    void *state; /* the back end's own */
    char description[256];
    char software[256]; /* drivers and compilers, for `sley info` */
    sley_index memory_size;
    sley_index pool_limit; /* the most bytes worth keeping from destroyed arrays */
    bool is_behind_bus;    /* it reaches pinned memory much faster than the program's own */
    bool lacks_doubles;
} sly_device_facts;

/* One argument of a launch. */
typedef struct sly_argument {
    const void *value;    /* a value's bytes, or NULL for a view */
    void *memory;         /* a view's allocation, NULL if the view is empty */
    sley_index offset;    /* the byte in it of element (0, 0, ...) or, if the view has blocks, of block 0 */
    sley_index span;      /* the bytes between its lowest and highest elements */
    sley_index allocated; /* the bytes of the whole array that it is a view of */
    const sley_index *size, *stride;
    sley_index position, block_stride, width_log; /* all 0 for a view without blocks */
    const sley_array *array;                      /* for messages */
    bool is_replaced;                             /* the kernel surely writes all of the view, and reads none */
} sly_argument;

/* Room for any kernel's totals. */
typedef struct sly_totals {
    _Alignas(128) unsigned char bytes[128 * (SLEY_MAX_REDUCTIONS_ + 1)];
} sly_totals;

/* A tile kernel's indices count tiles. */
typedef struct sly_launch {
    const sley_kernel_ *kernel;
    struct sly_kernel *state;
    const sley_index *origin, *size;
    sley_index count;
    sley_index recorded_count; /* of all this kernel's launches in its sequence; 0 outside one */
    bool overlap;              /* a view that is written may share bytes with another */
    sly_argument arguments[SLEY_MAX_PARAMETERS_];
} sly_launch;

/* What a fill repeats. Its size divides the element's. */
typedef struct sly_pattern {
    const unsigned char *bytes;
    sley_index size;
} sly_pattern;

/* The calls that queue work. None waits for it, and `queue` is what open_queue gave. */
typedef struct sly_commands {
    /* The host's memory is in use until the work is done. The host's own back end has neither these nor finish. */
    sley_status (*write)(void *queue, void *memory, sley_index offset, const void *host, sley_index bytes);
    sley_status (*read)(void *queue, void *host, const void *memory, sley_index offset, sley_index bytes);

    /* The two sides of a copy share no byte. */
    sley_status (*copy)(void *queue, void *to, const void *from, const sly_move *move);
    sley_status (*fill)(void *queue, void *to, const sly_move *move, sly_pattern pattern);
    sley_status (*move_blocks)(void *queue, void *to, const void *from, const sly_block_move *move);
    sley_status (*launch)(void *queue, const sly_launch *launch);
    sley_status (*compute)(void *queue, const sly_computation *job);
} sly_commands;

/* Points in a device's queues. */
typedef struct sly_events {
    /* Queues the signal of an event, after the queue's work. It may reuse *event, if that is not NULL. On error *event
     * is still the caller's to release. */
    sley_status (*signal)(void *queue, void **event);
    sley_status (*follow)(void *queue, void *event);
    sley_status (*wait)(void *state, void *event);
    bool (*is_done)(void *state, void *event);
    sley_status (*elapsed)(void *state, void *from, void *to, double *seconds); /* both are done */
    void (*release)(void *state, void *event);
} sly_events;

/* Calls the back end's commands on this queue. */
typedef sley_status sly_player(const void *context, void *queue);

/* An integer or a bool in an allocation. */
typedef struct sly_flag {
    const void *memory;
    sley_index offset, bytes;
} sly_flag;

/* Work that the device keeps, and can be given again in one call. */
typedef struct sly_graphs {
    /* Leaves *graph NULL if the work has to be played each time. Both may be NULL, for a device that has only loops. */
    sley_status (*capture)(void *state, sly_player *play, const void *context, void **graph);
    sley_status (*launch)(void *queue, void *graph);
    void (*release)(void *state, void *graph); /* queued work may still be using it */

    /* A graph that repeats the work while the flag is not 0, testing first. Leaves *graph NULL if the device can't. */
    sley_status (*capture_loop)(void *state, sly_player *play, const void *context, const sly_flag *flag, void **graph);
    sley_status (*launch_loop)(void *queue, void *graph, sley_index most_rounds);
    bool loops_only_launches; /* a loop can hold no other commands */
} sly_graphs;

/* Memory and streams that other libraries have on a device. A stream is what open_queue gives as one. */
typedef struct sly_sharing {
    /* Whether these bytes of an allocation are the device's. */
    sley_status (*check_memory)(void *state, void *memory, sly_range bytes);
    /* Whether the stream is, and, if it is to be kept, whether it can be a queue's. */
    sley_status (*check_stream)(void *state, void *stream, bool is_kept);
    /* Sends the later work of an idle queue to another stream. */
    void (*bind)(void *queue, void *stream);
    /* Holds the follower's later work back until the leader has done what it has now. */
    sley_status (*order)(void *state, void *follower, void *leader);
    /* Waits for all the work on the device, whoever queued it. May be NULL. */
    void (*finish_everything)(void *state);
    bool has_null_stream;
} sly_sharing;

struct sly_blas;
struct sly_fft_library;
struct sly_fuser;
struct sly_gpu;

/* An allocation is a handle, aligned to 256 bytes, and its bytes are addressed by offsets. */
typedef struct sly_backend {
    const char *name;
    bool is_host;        /* its allocations are the program's own memory, and its work is done when each call returns */
    bool numbered;       /* its devices are "name:0", "name:1", ... */
    bool has_buffers;    /* a handle is no address, so an offset can't be added to it */
    bool checks_program; /* it looks for the program's mistakes, and the runtime should too */
    const char *remedy;  /* for having no device */

    /* The number of devices present. If that is 0, the cause says why. */
    int (*count)(void);
    /* Whether a device may be the default. NULL if all may. */
    bool (*suits_default)(int ordinal);
    sley_status (*open)(int ordinal, sly_device_facts *facts);
    /* Fails once the device is lost to this process. May be NULL. */
    sley_status (*check_alive)(void *state);
    /* A queue runs its work in order, and is never closed. `stream` is what sley_access gives. */
    sley_status (*open_queue)(void *state, void **queue, void **stream);

    sley_status (*allocate)(void *state, sley_index bytes, void **memory);
    /* Changes an allocation's size without copying it, perhaps by more or less than wanted, and perhaps moving it.
     * Gives SLEY_ERROR_UNSUPPORTED, with no cause, if it can't be done for this one. May be NULL. */
    sley_status (*resize)(void *state, void **memory, sley_index *bytes, sley_index wanted);
    /* Here and in unpin, work on any of the device's queues may still be using the memory. */
    void (*release)(void *state, void *memory, sley_index bytes);

    /* Allocates host memory that write and read can use without the host's help. */
    sley_status (*pin)(void *state, sley_index bytes, void **host, void **handle);
    void (*unpin)(void *state, void *host, void *handle);
    /* Whether some other library has pinned these bytes. May be NULL. */
    bool (*is_pinned)(void *state, const void *host, sley_index bytes);

    sly_commands commands;
    /* Commands that compile the kernels they would need, and queue nothing. They take the device's state in the place
     * of a queue. Any may be NULL; only copy, move_blocks and launch are called. */
    sly_commands precompile;
    /* The GPUs for which an algorithm makes a plan, as an array; returns their number. That is the device itself or,
     * for the checking device, those whose compilers are to see the kernels. NULL if `compute` needs no plan. */
    int (*plan_targets)(void *state, bool has_own_code, struct sly_gpu **targets);
    /* Appends lines that say how it would run the launch, and what holds that back. May be NULL. */
    sley_status (*explain)(void *state, sly_text *text, const sly_launch *launch);
    /* Waits for the queue. */
    sley_status (*finish)(void *queue);
    /* As read and then finish, but sooner. Gives SLEY_ERROR_UNSUPPORTED, with no cause, if it has no faster way for
     * these bytes. May be NULL. */
    sley_status (*fetch)(void *queue, void *host, const void *memory, sley_index offset, sley_index bytes);
    /* Reports, once, a mistake that a check finds in the queue's work, waiting if there could be one. Unless it
     * `waits_for_all`, it may look only at the work that has finished. May be NULL. */
    sley_status (*take_finding)(void *queue, bool waits_for_all);

    const sly_events *events;
    const sly_graphs *graphs;      /* may be NULL */
    const sly_sharing *sharing;    /* the same */
    const struct sly_fuser *fuser; /* the same: see runtime/sequence/fuser.h */
    const struct sly_blas *blas;   /* the same: see backend/blas.h */
    const struct sly_fft_library
        *fft; /* the same, for a device that has the host's memory: see backend/fft_library.h */

    /* These two are for a back end that checks the program. The first hears that bytes have been discarded, or that
     * the program may write them itself. The second says whether finished work has written any of them. */
    void (*declare)(void *state, void *memory, const sly_range_set *bytes, bool are_defined);
    bool (*has_values)(void *state, const void *memory, sly_range bytes);
} sly_backend;

extern const sly_backend sly_cpu_backend, sly_cuda_backend, sly_opencl_backend, sly_check_backend;

/* For anything but the back end itself, in place of its `count`. That starts its driver, which a forked child must then
 * be kept from. */
int sly_count_devices(const sly_backend *backend);

#endif
