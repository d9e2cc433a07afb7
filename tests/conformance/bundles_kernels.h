#ifndef TESTS_BUNDLES_KERNELS_H
#define TESTS_BUNDLES_KERNELS_H

#include <sley/sley.h>

SLEY_SOURCE(bundles_kernels)

typedef struct polynomial {
    int coefficients[12]; /* too large to lie in a CPU loop's frame */
} polynomial;

SLEY_BUNDLE(grid, out(int, 2, next), in(int, 2, cells), pointer(const int, offsets), value(int, gain))
SLEY_BUNDLE(model, value(char, bias), bundle(grid, fine), value(polynomial, shape), bundle(grid, coarse),
            pointer(int, counts), inout(int, 0, flag))

static int stepped(sley_bundle(grid) g, sley_index y, sley_index x)
{
    return g.gain * sley_at(g.cells, y, x) + g.offsets[y];
}

static void step_cell(const sley_bundle(grid) *g, sley_index y, sley_index x)
{
    sley_at(g->next, y, x) = stepped(*g, y, x);
}

SLEY_KERNEL(step, (y, x), bundle(grid, g))
{
    step_cell(&g, y, x);
}

SLEY_KERNEL(step_both, (y, x), value(int, extra), bundle(model, m), bundle(grid, other))
{
    const sley_bundle(grid) fine = m.fine, *const coarse = &m.coarse;
    sley_at(fine.next, y, x) = stepped(fine, y, x) + m.bias + m.shape.coefficients[11];
    sley_at(coarse->next, y, x) = stepped(other, y, x) + extra;
}

/* A choice between bundles keeps them structs. */
SLEY_KERNEL(step_either, (y, x), bundle(model, m))
{
    step_cell(x % 2 ? &m.coarse : &m.fine, y, x);
}

static const int *coefficients_of(const sley_bundle(model) *m)
{
    return m->shape.coefficients;
}

SLEY_KERNEL(copy_shape, (i), bundle(model, m))
{
    m.counts[i] = coefficients_of(&m)[11 - i];
}

/* If the two members were one to the analyses, this would be refused for the open order of its operands. */
SLEY_KERNEL(count_rows, (y), bundle(model, m), sum(int, total))
{
    sley_contribute(total, sley_atomic_add(&m.counts[y], 1) + m.fine.offsets[y]);
}

SLEY_TILE_KERNEL(mirror_rows, (ty, tx), (1, 2), bundle(grid, g), shared(int, held, 2))
{
    sley_phase(y, x)
        held[x] = stepped(g, ty + y, 2 * tx + x);
    sley_phase(y, x)
        sley_at(g.next, ty + y, 2 * tx + x) = held[1 - x];
}

SLEY_RECORD(particle, 4, field(int, mass), field(int, charge))
SLEY_BUNDLE(cloud, records(particle, moving), records_in(particle, fixed))

SLEY_KERNEL(charge_up, (i), bundle(cloud, c))
{
    sley_field(sley_record(c.moving, i), charge) += sley_field(sley_record(c.fixed, i), mass);
}

SLEY_BUNDLE(eight, pointer(int, a), pointer(int, b), pointer(int, c), pointer(int, d), in(int, 1, e), value(int, f),
            pointer(const int, g), inout(int, 1, h))
SLEY_BUNDLE(largest, bundle(eight, a), bundle(eight, b), bundle(eight, c), bundle(eight, d), bundle(eight, e),
            bundle(eight, f), bundle(eight, g), bundle(eight, h))

static void add_up(sley_bundle(eight) all, sley_index i)
{
    sley_at(all.h, i) = all.a[i] + all.b[i] + all.c[i] + all.d[i] + sley_at(all.e, i) + all.f + all.g[i];
}

SLEY_KERNEL(add_up_all, (i), bundle(largest, all))
{
    add_up(all.a, i);
    add_up(all.b, i);
    add_up(all.c, i);
    add_up(all.d, i);
    add_up(all.e, i);
    add_up(all.f, i);
    add_up(all.g, i);
    add_up(all.h, i);
}

#endif
