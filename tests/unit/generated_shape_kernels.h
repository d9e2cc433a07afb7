/* Kernels whose generated code depends on the shapes of their views. */
#ifndef TESTS_GENERATED_SHAPE_KERNELS_H
#define TESTS_GENERATED_SHAPE_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(generated_shape_kernels)

SLEY_KERNEL(x_first, (x, y), inout(int, 2, to), in(int, 2, from))
{
    sley_at(to, y, x) += 3 * sley_at(from, y, x) + (int)x;
}

#define CENTRE_KERNEL(name, T)                         \
    SLEY_KERNEL(name, (r), inout(T, 2, rows))          \
    {                                                  \
        T total = 0;                                   \
        sley_for(k, 0, sley_size(rows, 1), sum(total)) \
            total += sley_at(rows, r, k);              \
        sley_for(k, 0, sley_size(rows, 1))             \
            sley_at(rows, r, k) -= total * (T)(k + 1); \
    }

CENTRE_KERNEL(centre_floats, float)
CENTRE_KERNEL(centre_longs, int64_t)

typedef struct wide {
    int numbers[9];
    float last;
} wide;

SLEY_KERNEL(pick_members, (i), out(int, 1, to), in(wide, 1, from))
{
    sley_at(to, i) = sley_at(from, i).numbers[0] + 7 * sley_at(from, i).numbers[5] + (int)sley_at(from, i).last;
}

SLEY_KERNEL(scale_columns, (r, c), inout(int, 2, to), in(int, 1, gain))
{
    sley_at(to, r, c) *= sley_at(gain, c);
}

static inline int second_of(const int *pair)
{
    return pair[pair[0] % 2];
}

/* The chunks read an array from outside the loop, and each has arrays of its own. */
SLEY_KERNEL(long_rows, (r), out(float, 2, results), out(int, 2, marks), in(float, 2, x), value(sley_index, first))
{
    const int table[3] = {(int)r, 5, 11};
    float total = 0.5F, top = NAN;
    int64_t marked = 1;
    sley_for(k, first, sley_size(x, 1), sum(total), maximum(top)) {
        total += sley_at(x, r, k);
        top = fmaxf(top, sley_at(x, r, k));
    }
    sley_for(k, first, sley_size(x, 1), sum(marked)) {
        if (sley_at(x, r, k) == top)
            continue;
        sley_at(marks, r, k) = second_of((const int[]){(int)(k % 5), table[k % 3]});
        marked += k;
    }
    sley_at(results, r, 0) = total;
    sley_at(results, r, 1) = top;
    sley_at(results, r, 2) = (float)(marked % 1000003);
}

SLEY_KERNEL(long_columns, (c), out(float, 2, results), in(float, 2, x))
{
    if (c % 5 == 3)
        return;
    const float shift = (float)(c % 4);
    float total = (float)c;
    double least = 100;
    sley_for(r, 0, sley_size(x, 0), sum(total), minimum(least)) {
        total += sley_at(x, r, c) + shift;
        least = fmin(least, sley_at(x, r, c));
    }
    sley_at(results, 0, c) = total;
    sley_at(results, 1, c) = (float)least;
}

/* Three loops, with values that live across them: one that lanes leave apart, one in a branch, and one that goes up. */
SLEY_KERNEL(walk_columns, (plane, c), inout(int, 3, grid), out(int64_t, 2, found))
{
    const int rows = (int)sley_size(grid, 1), top = sley_at(grid, plane, 0, c);
    int64_t total = c;
    int r = 0;
    for (; r < rows; r++) {
        if (r > c % 50 && sley_at(grid, plane, r, c) == top)
            break;
        total += sley_at(grid, plane, r, c);
    }
    if (c % 3 == 0)
        for (int k = 0; k < rows; k++)
            total ^= sley_at(grid, plane, k, c);
    for (int k = rows - 2; k >= 0; k--)
        sley_at(grid, plane, k, c) += sley_at(grid, plane, k + 1, c) + r;
    sley_at(found, plane, c) = 100 * total + top;
}

#endif
