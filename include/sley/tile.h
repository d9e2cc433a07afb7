/* Tile kernels, whose threads work together through shared memory. docs/tiles.md is the guide. */
#ifndef SLEY_TILE_H
#define SLEY_TILE_H

#include <sley/detail/phase.h>
#include <sley/kernel.h>

/** SLEY_TILE_KERNEL(name, (tile indices...), (tile sizes...), parameters...) { body }
 *
 * As SLEY_KERNEL, with 1 to 3 indices. The extent is cut into tiles of up to 1024 threads, and the body runs once for
 * each tile. Beside the usual kinds, its 1 to 31 parameters may be these, which the caller doesn't pass:
 *
 *     shared(T, name, sizes...)    an array of 1 to 3 axes for the whole tile, which starts without values
 *     own(T, name, sizes...)       a value, or an array of up to 3 axes, for each thread; it starts as zeros
 */
#define SLEY_TILE_KERNEL(name, indices, sizes, ...)                 \
    SLEY_WORD_(SLEY_QUOTED_TILE_KERNEL_, SLEY_TAG_TILE_PARAMETERS_) \
    (name, indices, sizes, SLEY_KIND_##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , )

/** sley_phase(y, x) statement: runs the statement for each thread of the tile, whose local indices are these ints. All
 * have finished before the code after it goes on. Only a phase may write to memory, and it may not write to a variable
 * declared outside it. `continue` ends one thread's part; `break`, `return` and `goto` can't leave it. */
#define sley_phase(...) SLEY_WORD_(sley_phase, SLEY_JOIN_(SLEY_PHASE_, SLEY_COUNT_(__VA_ARGS__)))(__VA_ARGS__)

/** In a phase: this thread's `own` parameter, as an lvalue. */
#define sley_mine(name) SLEY_WORD_(sley_mine, SLEY_MINE_)(name)

/** In a phase: this thread's index in the whole launch along a constant axis, and whether that is inside the extent. A
 * tile that overhangs the extent still runs all its threads. */
#define sley_position(axis) SLEY_WORD_(sley_position(axis), SLEY_POSITION_(SLEY_TILE_AXIS_(axis)))
#define sley_inside() SLEY_WORD_(sley_inside(), SLEY_IS_INSIDE_)

/** May mark a pointer into a shared array. It does nothing, as address spaces are inferred. */
#define sley_shared

#define SLEY_MINE_(name) (sley_own_##name[sley_row_in_tile_][sley_column_in_tile_])

#endif
