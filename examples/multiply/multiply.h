/* c = a b. A tile computes a square of c, from squares of a and b that it takes through shared memory. */
#ifndef MULTIPLY_H
#define MULTIPLY_H
#include <sley/sley.h>
SLEY_SOURCE(multiply)

enum { SIDE = 32 };

SLEY_TILE_KERNEL(multiply, (ty, tx), (SIDE, SIDE), out(float, 2, c), in(float, 2, a), in(float, 2, b),
                 shared(float, from_a, SIDE, SIDE), shared(float, from_b, SIDE, SIDE), own(float, total))
{
    const int rows = (int)sley_size(c, 0), columns = (int)sley_size(c, 1), inner = (int)sley_size(a, 1);
    const int top = SIDE * (int)ty, left = SIDE * (int)tx;
    for (int start = 0; start < inner; start += SIDE) {
        const bool is_whole = top + SIDE <= rows && left + SIDE <= columns && start + SIDE <= inner;
        if (is_whole) {
            sley_phase(y, x) {
                from_a[y][x] = sley_at(a, top + y, start + x);
                from_b[y][x] = sley_at(b, start + y, left + x);
            }
        } else {
            sley_phase(y, x) {
                from_a[y][x] = top + y < rows && start + x < inner ? sley_at(a, top + y, start + x) : 0;
                from_b[y][x] = start + y < inner && left + x < columns ? sley_at(b, start + y, left + x) : 0;
            }
        }
        sley_phase(y, x) {
            sley_unroll
            for (int k = 0; k < SIDE; k++)
                sley_mine(total) += from_a[y][k] * from_b[k][x];
        }
    }
    sley_phase(y, x)
        if (sley_inside())
            sley_at(c, top + y, left + x) = sley_mine(total);
}

#endif
