#ifndef TESTS_MPI_SLOW_KERNEL_H
#define TESTS_MPI_SLOW_KERNEL_H
#include <sley/sley.h>
SLEY_SOURCE(slow_kernel)

/* The compiler can't tell that the generator never reaches 0. */
SLEY_KERNEL(write_slowly, (i), out(int, 1, cells), value(int, number), value(int, turns))
{
    uint32_t state = 1;
    for (int k = 0; k < turns; k++) {
        state ^= state << 13;
        state ^= state >> 17;
    }
    sley_at(cells, i) = state ? number : 0;
}

#endif
