/* The one table behind which a back end sits. Its arguments have been checked, its data is in place, and nothing is
 * empty. A function that fails states the cause with sly_fail. */
#ifndef SLY_RUNTIME_BACKEND_H
#define SLY_RUNTIME_BACKEND_H

#include "layout/record.h"

#include <sley/detail/launch.h>

/* What a back end tells of a device when it opens it. */
typedef struct sly_device_facts {
    void *state; /* the back end's own, passed to each of its functions */
    char description[256];
    char software[256]; /* drivers and compilers, for `sley info` */
    sley_index memory_size;
    sley_index pool_limit; /* the most bytes worth keeping from destroyed arrays */
    void *stream;          /* the native queue, for sley_access */
} sly_device_facts;

/* One argument of a launch. */
typedef struct sly_argument {
    const void *value; /* a value's bytes, or NULL for a view */
    void *memory;      /* a view's allocation, NULL if the view is empty */
    sley_index offset; /* the byte in it of element (0, 0, ...) or, if the view has blocks, of block 0 */
    sley_index span;   /* the bytes between its lowest and highest elements */
    const sley_index *size, *stride;
    sley_index position, block_stride, width_log; /* all 0 for a view without blocks */
    const sley_array *array;                      /* for messages */
    bool is_replaced;                             /* the kernel has promised to write all of the view */
} sly_argument;

/* Room for any kernel's totals. */
typedef struct sly_totals {
    _Alignas(128) unsigned char bytes[128 * (SLEY_MAX_PARAMETERS_ + 1)];
} sly_totals;

/* A tile kernel's indices count tiles. */
typedef struct sly_launch {
    const sley_kernel_ *kernel;
    struct sly_kernel *state;
    const sley_index *origin, *size;
    sley_index count;
    bool overlap; /* a view that is written may share bytes with another */
    sly_argument arguments[SLEY_MAX_PARAMETERS_];
} sly_launch;

/* What a fill repeats. Its size divides the element's. */
typedef struct sly_pattern {
    const unsigned char *bytes;
    sley_index size;
} sly_pattern;

/* Work is queued in order. An allocation is a handle, aligned to 256 bytes, and places in it are offsets. */
typedef struct sly_backend {
    const char *name;
    bool is_host;        /* its allocations are the program's own memory */
    bool numbered;       /* its devices are "name:0", "name:1", ... */
    bool has_buffers;    /* a handle is no address, so an offset can't be added to it */
    bool checks_program; /* it looks for the program's mistakes, and the runtime should too */
    const char *remedy;  /* for having no device */

    /* The number of devices present. If that is 0, the cause says why. */
    int (*count)(void);
    /* Whether a device may be the default. NULL if all may. */
    bool (*suits_default)(int ordinal);
    sley_status (*open)(int ordinal, sly_device_facts *facts);

    sley_status (*allocate)(void *state, sley_index bytes, void **memory);
    /* Changes an allocation's size without copying it, perhaps by more or less than wanted, and perhaps moving it.
     * Gives SLEY_ERROR_UNSUPPORTED, with no cause, if it can't be done for this one. May be NULL. */
    sley_status (*resize)(void *state, void **memory, sley_index *bytes, sley_index wanted);
    /* Queued work may still be using the memory. */
    void (*release)(void *state, void *memory, sley_index bytes);

    /* These two are done with the host's memory when they return. */
    sley_status (*write)(void *state, void *memory, sley_index offset, const void *host, sley_index bytes);
    sley_status (*read)(void *state, void *host, const void *memory, sley_index offset, sley_index bytes);

    /* The two sides of a copy share no byte. */
    sley_status (*copy)(void *state, void *to, const void *from, const sly_move *move);
    sley_status (*fill)(void *state, void *to, const sly_move *move, sly_pattern pattern);
    sley_status (*move_blocks)(void *state, void *to, const void *from, const sly_block_move *move);
    sley_status (*launch)(void *state, const sly_launch *launch);
    sley_status (*wait)(void *state);

    /* These two are for a back end that checks the program. The first hears that bytes have been discarded, or that
     * the program may write them itself. The second says whether any of them has ever been written. */
    void (*declare)(void *state, void *memory, sly_range bytes, bool are_defined);
    bool (*has_values)(void *state, const void *memory, sly_range bytes);
} sly_backend;

extern const sly_backend sly_cpu_backend, sly_cuda_backend, sly_opencl_backend, sly_check_backend;

#endif
