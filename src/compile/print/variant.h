/* A variant is a kernel compiled for one schedule and one class of layouts. This is the agreement between the code that
 * generates its entry function and the code that launches it. */
#ifndef SLY_COMPILE_VARIANT_H
#define SLY_COMPILE_VARIANT_H

#include "compile/toolchain/compiler.h"

/* How a thread takes the turns of one sley_for: see device/groups.h. */
typedef struct sly_loop_variant {
    uint8_t width, rounds;
    uint8_t unroll;      /* if the rounds are not known */
    bool is_even;        /* the last round has turns for every thread */
    uint16_t last_batch; /* 0 unless its length differs between indices; `unroll` is then its usual batch */
} sly_loop_variant;

/* Variants are compared as bytes, so there is no padding. Bit k of a mask stands for parameter k. */
typedef struct sly_variant {
    uint64_t unit_stride;  /* the view's last stride is 1 */
    uint64_t blocked;      /* the view is of records, or of one of their fields */
    uint64_t aligned;      /* in each of its rows, every thread's first element is aligned for one wide access */
    uint64_t unrestricted; /* another parameter, or another thread of the block, may touch what it writes */
    uint64_t packed[2];    /* two bits for the size less 1 of a short last axis whose rows follow one another; else 0 */
    uint64_t preloaded;    /* a thread loads its indices' own elements before it runs any of them */
    uint64_t is_gated;     /* it does nothing if the 64 bits in a buffer are 0 */
    uint64_t received;     /* it is a sum that the kernel ahead has left as partial sums */
    uint64_t fixed;        /* the view's two strides before its last are these: */
    int32_t plane_stride, row_stride;
    bool wide;     /* offsets need 64 bits */
    bool indirect; /* the pack is too large for a parameter, and comes in a buffer */

    /* A thread's box of indices. The axis that goes across threads has changed places with the last. */
    uint8_t thread_axis;
    uint8_t per_thread, height, depth; /* along the last three axes; with groups, the widest of the loops */
    bool adjacent;                     /* along the last they follow one another; otherwise they are a warp apart */
    bool has_whole_rows;               /* the box has all of the axis before the last, from index 0 */
    bool has_interior;
    bool unrolls_edges; /* the code for a box that the launch or its interior cuts */

    /* Or the group of threads that shares each index. */
    uint8_t interleaved; /* so many groups alternate, thread by thread, and meet at every barrier; else 0 */
    bool has_teams;      /* of several blocks */
    bool orders_writes, orders_reads;
    bool stages_rows, keeps_rows;
    uint16_t lanes;               /* its threads in one block; 0 without groups */
    uint16_t threads;             /* of a block */
    uint32_t scouts, giant_turns; /* so many blocks come first, and run the indices that have more turns; else 0 */
    uint16_t shared_loops;
    uint16_t patience; /* the turns for each thread beyond which a larger group takes over; 0 if none does */
    sly_loop_variant loops[SLY_MOST_SHARED_LOOPS];
} sly_variant;

_Static_assert(sizeof(sly_variant) == 120 + sizeof(sly_loop_variant) * SLY_MOST_SHARED_LOOPS,
               "a variant has no padding");

enum { SLY_MOST_PACKED = 4, SLY_ACCESS_SIZE = 16 /* the widest load or store of one thread */ };

/* 1 if the view is not packed. */
static inline int sly_row_length(const sly_variant *variant, int parameter)
{
    return 1 + (int)(variant->packed[0] >> parameter & 1) + 2 * (int)(variant->packed[1] >> parameter & 1);
}

/* The elements of the widest access that so many adjacent indices can share, each having a row of `length`. */
static inline int sly_access_width(const sley_parameter_ *parameter, int indices, int length)
{
    const int width = indices * (length & -length), most = SLY_ACCESS_SIZE / (int)parameter->type.size;
    return width < most ? width : most;
}

/* The kernel's axis that is at this place among the grid's. */
static inline int sly_axis_at(const sley_kernel_ *kernel, const sly_variant *variant, int place)
{
    if (place == kernel->rank - 1)
        return variant->thread_axis;
    return place == variant->thread_axis ? kernel->rank - 1 : place;
}

/* The entry's first parameter is an array of argument slots, of 32 or 64 bits. These come first; then the origin and
 * size of each axis but the last; then the first and the end of the interior along each axis, counted from the grid's
 * start, or the blocks of a team; then the sizes and strides of each view and, if it is blocked, its position, block
 * stride and log of its width; and if sums are received, the blocks and threads that made them, and each one's word
 * in the tile status. The pointer of an aligned view is to its column SLY_SLOT_FIRST.
 *
 * On CUDA each of the kernel's parameters follows, as a value or a pointer. On OpenCL the first parameter is a pack:
 * the slots, and then from multiples of 8 bytes each value, or each view's offset in bytes; the views' buffers follow.
 * Then come the gate, the sley_fault of a kernel that can report one, the buffer of one with large tables, the queue's
 * tile status if blocks exchange anything, and the partial totals of reductions that take a second launch.
 *
 * A kernel with reductions has at most SLY_MOST_PARTIALS thread blocks, so each loops over several virtual blocks:
 * those that it would have without reductions. */
enum {
    SLY_SLOT_FIRST,      /* the index of the grid's column 0, which may be before the origin */
    SLY_SLOT_SKIP,       /* the number of columns before the origin */
    SLY_SLOT_COLUMNS,    /* including those */
    SLY_SLOT_ROWS,       /* of threads: all axes but the last, flattened, the innermost in groups of `height` */
    SLY_SLOT_BACKWARDS,  /* whether the blocks are numbered from the last to the first */
    SLY_SLOT_BLOCK_X,    /* added to the block's index, when a wide launch needs several grids */
    SLY_SLOT_BLOCK_Y,    /* with reductions, these two are the numbers of virtual blocks instead */
    SLY_SLOT_ITERATIONS, /* with reductions, the virtual blocks that each block takes; 0 in the second launch */
    SLY_SLOT_PARTIALS,   /* in that launch, the blocks that the first had. With no second: the word of the tile status
                            from which it hands its sums over, or 0 */
    SLY_SLOT_KERNEL,     /* its number, for a fault to carry */
    SLY_SLOT_EARLY,      /* 1 if the blocks may start before the kernel ahead has ended; else 0 */
    SLY_FIXED_SLOTS,
    SLY_MAX_SLOTS = SLY_FIXED_SLOTS + 2 * SLEY_MAX_RANK + (2 * SLEY_MAX_RANK + 3) * (1 + SLEY_MAX_PARAMETERS_)
};

enum { SLY_MAX_BLOCK_THREADS = 256, SLY_WARP = 32, SLY_MOST_PARTIALS = 8192, SLY_MOST_TEAM_BLOCKS = 256 };

/* The tile status has the teams' words, then a word for each 32 bits of each block's partial totals, and then
 * SLY_HANDED_WORDS for each sum that is handed over. */
enum {
    SLY_TEAM_STATUS_WORDS = SLY_MOST_TEAM_BLOCKS * (1 + 2 * SLY_WARP),
    SLY_MOST_PUBLISHED_WORDS = 8,
    SLY_MOST_HANDED_ROUNDS = 4, /* the partial sums, as a multiple of a block's threads */
    SLY_HANDED_WORDS = SLY_MOST_HANDED_ROUNDS * SLY_MAX_BLOCK_THREADS
};

/* Whether the last block reduces the partial totals. If not, a second launch does. A check of bounds may stop a thread,
 * which that block would wait for in vain. */
bool sly_finishes_totals(const sley_kernel_ *kernel, const sly_dialect *dialect);

int sly_slot_count(const sley_kernel_ *kernel, const sly_variant *variant);
int sly_first_received_slot(const sley_kernel_ *kernel, const sly_variant *variant);

/* The bytes that a parameter has in OpenCL's pack. */
static inline size_t sly_packed_size(const sley_parameter_ *parameter)
{
    return parameter->use == SLEY_USE_VALUE_ ? (parameter->type.size + 7) & ~(size_t)7 : 8;
}

/* Appends the variant's whole source. The entry has the kernel's name and an underscore. */
void sly_variant_source(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                        const sly_variant *variant);

/* Starts a source whose entry is Sley's own, and calls the kernel's functions. */
void sly_source_without_entry(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                              bool wide);

/* The same for an entry that calls the kernel's body too. On any device it takes OpenCL's pack, and the views' buffers.
 */
void sly_producer_source(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                         const sly_variant *variant);

/* Appends what device/reduce.h and the algorithms' kernels build on: warp.h and tile_status.cuh. */
void sly_add_warp_functions(sly_text *source, sly_language language, bool unrolls);

/* As sly_build. */
sley_status sly_build_variant(const sly_compiler *compiler, const sley_kernel_ *kernel,
                              const sly_translation *translation, const sly_variant *variant, void **function);

#endif
