/* Kernels that several suites use. */
#ifndef TESTS_COMMON_KERNELS_H
#define TESTS_COMMON_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(common_kernels)

SLEY_KERNEL(increase, (i), inout(int, 1, cells), value(int, amount))
{
    sley_at(cells, i) += amount;
}

SLEY_KERNEL(twice, (i), out(int, 1, to), in(int, 1, from))
{
    sley_at(to, i) = 2 * sley_at(from, i);
}

SLEY_KERNEL(mark, (y, x), out(int, 2, grid), value(int, number))
{
    sley_at(grid, y, x) = number;
}

/* Takes some milliseconds on a GPU. The compiler can't know that the sequence never reaches 0. */
SLEY_KERNEL(write_slowly, (i), out(int, 1, cells), value(int, number), value(int, steps))
{
    uint32_t bits = (uint32_t)i + 1;
    for (int k = 0; k < steps; k++) {
        bits ^= bits << 13;
        bits ^= bits >> 17;
        bits ^= bits << 5;
    }
    sley_at(cells, i) = bits != 0 ? number : 0;
}

#endif
