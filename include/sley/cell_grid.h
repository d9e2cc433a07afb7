/* The cells of a cell list, for kernels and for the host. Device code is built from this same file. */
#ifndef SLEY_CELL_GRID_H
#define SLEY_CELL_GRID_H

#include <sley/kernel.h>

/** Cells are numbered in row-major order, so along the last axis fastest. */
typedef struct sley_cell_grid {
    int32_t dimensions;
    int32_t adjacent; /**< 3, 9 or 27: the most cells that touch one, itself included */
    int32_t size[3];  /**< the cells along each axis */
    bool periodic[3];
} sley_cell_grid;

/** The k-th of the cells that touch this one, for k below grid.adjacent, or -1 if there is none. Each comes once,
 * however few cells a periodic axis has. */
sley_inline int32_t sley_adjacent_cell(sley_cell_grid grid, int32_t cell, int k)
{
    int32_t found = 0, stride = 1;
    for (int axis = grid.dimensions - 1; axis >= 0; axis--) {
        const int32_t size = grid.size[axis];
        int32_t place = cell / stride % size + k % 3 - 1;
        if (place < 0 || place >= size) {
            if (!grid.periodic[axis] || size < 3)
                return -1;
            place = place < 0 ? size - 1 : 0;
        }
        found += place * stride;
        stride *= size;
        k /= 3;
    }
    return found;
}

#endif
