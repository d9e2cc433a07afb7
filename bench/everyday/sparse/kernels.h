#ifndef BENCH_SPARSE_KERNELS_H
#define BENCH_SPARSE_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(sparse_kernels)

SLEY_KERNEL(spmv, (i), out(float, 1, y), in(int, 1, start), in(int, 1, column), in(float, 1, entry), in(float, 1, x))
{
    float s = 0;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(s))
        s += sley_at(entry, k) * sley_at(x, sley_at(column, k));
    sley_at(y, i) = s;
}

SLEY_KERNEL(products, (k), out(float, 1, term), in(int, 1, column), in(float, 1, entry), in(float, 1, x))
{
    sley_at(term, k) = sley_at(entry, k) * sley_at(x, sley_at(column, k));
}

/* Whether this is the first visit. */
static inline bool visit(sley_inout(int, 1) level, int vertex, int depth)
{
    return sley_atomic_load(&sley_at(level, vertex)) < 0 &&
           sley_atomic_compare_exchange(&sley_at(level, vertex), -1, depth) < 0;
}

SLEY_KERNEL(expand, (i), in(int, 1, frontier), in(int, 1, start), in(int, 1, column), inout(int, 1, level),
            value(int, depth), log(int, next))
{
    const int v = sley_at(frontier, i);
    sley_for(k, sley_at(start, v), sley_at(start, v + 1)) {
        const int u = sley_at(column, k);
        if (visit(level, u, depth))
            sley_push(next, u);
    }
}

/* `lanes` indices share a vertex's edges. */
SLEY_KERNEL(expand_in_lanes, (i), in(int, 1, frontier), in(int, 1, start), in(int, 1, column), inout(int, 1, level),
            value(int, depth), value(int, lanes), log(int, next))
{
    const int v = sley_at(frontier, i / lanes), end = sley_at(start, v + 1);
    for (int k = sley_at(start, v) + (int)(i % lanes); k < end; k += lanes) {
        const int u = sley_at(column, k);
        if (visit(level, u, depth))
            sley_push(next, u);
    }
}

#endif
