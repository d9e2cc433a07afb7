/* The grid and the argument slots of a launch on a GPU. */
#ifndef SLY_BACKEND_GPU_GRID_H
#define SLY_BACKEND_GPU_GRID_H

#include "backend/interior.h"
#include "compile/print/variant.h"

/* The variant's thread axis runs along x, and all the others, flattened, along y. Groups have all along x. */
typedef struct sly_grid {
    sly_variant variant;
    sley_index first, skip, columns, rows; /* as in variant.h */
    sly_interior interior;                 /* if the variant has one */
    sley_index team_blocks, teams_at_once;
    bool backwards;
    unsigned threads_x, threads_y;
    sley_index blocks_x, blocks_y; /* perhaps more than one grid can have */
} sly_grid;

typedef struct sly_grid_limits {
    unsigned threads;      /* in a block: a power of two, at most SLY_MAX_BLOCK_THREADS */
    unsigned tile_threads; /* in the block of a tile kernel */
    sley_index blocks_x;   /* in a grid */
    size_t parameters;     /* the bytes of an entry's parameters, if there is a way around that; else 0 */
    bool has_one_shape;    /* the driver compiles again for each shape of block */
    int warp;              /* the threads that can exchange values without shared memory */
    int team_blocks;       /* that can surely run at once, in a cooperative launch; 0 if it has none */
} sly_grid_limits;

#define SLY_CUDA_LIMITS                                                                  \
    {                                                                                    \
        SLY_MAX_BLOCK_THREADS, 1024, INT32_MAX, 0, false, SLY_WARP, SLY_MOST_TEAM_BLOCKS \
    }

#define SLY_USUAL_OPENCL_LIMITS                                                    \
    {                                                                              \
        SLY_MAX_BLOCK_THREADS, SLY_MAX_BLOCK_THREADS, INT32_MAX, 1024, false, 1, 0 \
    }

typedef union sly_argument_slots {
    int32_t narrow[SLY_MAX_SLOTS];
    int64_t wide[SLY_MAX_SLOTS];
} sly_argument_slots;

enum { SLY_MOST_EXTRAS = 4 };

/* The step after schedule.h, as a variant may allow fewer threads than the device does. */
void sly_shape_blocks(sly_grid *grid, const sley_kernel_ *kernel, unsigned threads, bool has_one_shape);

/* The bytes of OpenCL's pack. */
size_t sly_pack_size(const sley_kernel_ *kernel, const sly_variant *variant);

void sly_pack_slots(sly_argument_slots *slots, const sly_grid *grid, const sly_launch *launch);

/* As variant.h describes it. */
void sly_write_pack(char *pack, const sly_argument_slots *slots, const sly_grid *grid, const sly_launch *launch);

/* The byte in its allocation that a view's pointer must point to. */
static inline sley_index sly_pointer_offset(const sly_grid *grid, const sly_launch *launch, int parameter)
{
    const sly_variant *const variant = &grid->variant;
    const bool is_moved = (variant->aligned >> parameter & 1) && !variant->lanes;
    const uint64_t columns = is_moved ? (uint64_t)grid->first * (uint64_t)sly_row_length(variant, parameter) : 0;
    return (sley_index)((uint64_t)launch->arguments[parameter].offset +
                        columns * launch->kernel->parameters[parameter].type.size);
}

#endif
