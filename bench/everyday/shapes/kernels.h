/* Each kernel is in its obvious form, with no tuning. */
#ifndef BENCH_SHAPES_KERNELS_H
#define BENCH_SHAPES_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(shapes_kernels)

#include "../compute/star_kernel.h"
#include "../image/convolution_kernel.h"
#include "../inputs.h"
#include "../llm/row_kernels.h"
#include "../sparse/kernels.h"

SOFTMAX_KERNEL(softmax_float, float, f)
SOFTMAX_KERNEL(softmax_double, double, )
RMSNORM_KERNEL(rmsnorm_float, float, f)
RMSNORM_KERNEL(rmsnorm_double, double, )
MATVEC_KERNEL(matvec_float, float, float, (float))
MATVEC_KERNEL(matvec_double, double, double, (double))
STAR_KERNEL(stencil_float, float, 1)
STAR_KERNEL(stencil_double, double, 1)
CONVOLUTION_KERNEL(convolve_float, float)
CONVOLUTION_KERNEL(convolve_double, double)

SLEY_KERNEL(column_sum, (c), out(float, 1, y), in(float, 2, x))
{
    float s = 0;
    sley_for(r, 0, sley_size(x, 0), sum(s))
        s += sley_at(x, r, c);
    sley_at(y, c) = s;
}

SLEY_KERNEL(add_matrices, (r, c), out(float, 2, y), in(float, 2, a), in(float, 2, b))
{
    sley_at(y, r, c) = sley_at(a, r, c) + sley_at(b, r, c);
}

SLEY_KERNEL(scale_columns, (r, c), out(float, 2, y), in(float, 2, x), in(float, 1, gain))
{
    sley_at(y, r, c) = sley_at(x, r, c) * sley_at(gain, c);
}

/* A band, in which a row of `length` entries has one in each 8 columns from the diagonal on. */
static inline int band_column(sley_index k, sley_index rows, sley_index length)
{
    return (int)((k / length + k % length * 8 + hash(k) % 8) % rows);
}

SLEY_KERNEL(fill_band, (k), out(int, 1, start), out(int, 1, column), value(int, length))
{
    sley_at(column, k) = band_column(k, sley_size(start, 0) - 1, length);
    if (k < sley_size(start, 0))
        sley_at(start, k) = (int)k * length;
}

SLEY_KERNEL(layernorm, (r), out(float, 2, y), in(float, 2, x), in(float, 1, gain), in(float, 1, bias))
{
    const sley_index n = sley_size(x, 1);
    float total = 0, squares = 0;
    sley_for(k, 0, n, sum(total), sum(squares)) {
        const float v = sley_at(x, r, k);
        total += v;
        squares += v * v;
    }
    const float mean = total / (float)n, scale = 1 / sqrtf(squares / (float)n - mean * mean + 1e-5F);
    sley_for(k, 0, n)
        sley_at(y, r, k) = (sley_at(x, r, k) - mean) * scale * sley_at(gain, k) + sley_at(bias, k);
}

/* A body is a position and a charge. */
SLEY_KERNEL(pairwise_force, (i), out(float, 2, force), in(float, 2, body), value(float, softening))
{
    float fx = 0, fy = 0, fz = 0;
    sley_for(j, 0, sley_size(body, 0), sum(fx), sum(fy), sum(fz)) {
        const float dx = sley_at(body, j, 0) - sley_at(body, i, 0);
        const float dy = sley_at(body, j, 1) - sley_at(body, i, 1);
        const float dz = sley_at(body, j, 2) - sley_at(body, i, 2);
        const float squared = dx * dx + dy * dy + dz * dz + softening;
        const float pull = sley_at(body, j, 3) / (squared * sqrtf(squared));
        fx += pull * dx;
        fy += pull * dy;
        fz += pull * dz;
    }
    sley_at(force, i, 0) = fx;
    sley_at(force, i, 1) = fy;
    sley_at(force, i, 2) = fz;
}

static const int lattice_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int lattice_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float lattice_weight[9] = {4 / 9.F,  1 / 9.F,  1 / 9.F,  1 / 9.F, 1 / 9.F,
                                        1 / 36.F, 1 / 36.F, 1 / 36.F, 1 / 36.F};

/* Turns noise into populations near those of a fluid at rest. */
SLEY_KERNEL(populate, (q, y, x), inout(float, 3, f))
{
    sley_at(f, q, y, x) = lattice_weight[q] * (1 + sley_at(f, q, y, x) / 2);
}

/* D2Q9: each cell pulls its populations from its neighbours on a torus, and relaxes them towards equilibrium. */
SLEY_KERNEL(lattice_step, (y, x), out(float, 3, to), in(float, 3, from), value(float, relaxation))
{
    const sley_index height = sley_size(from, 1), width = sley_size(from, 2);
    float f[9], density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; q++) {
        f[q] = sley_at(from, q, (y - lattice_y[q] + height) % height, (x - lattice_x[q] + width) % width);
        density += f[q];
        ux += (float)lattice_x[q] * f[q];
        uy += (float)lattice_y[q] * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; q++) {
        const float along = (float)lattice_x[q] * ux + (float)lattice_y[q] * uy;
        const float equilibrium =
            lattice_weight[q] * density * (1 + 3 * along + 4.5F * along * along - 1.5F * (ux * ux + uy * uy));
        sley_at(to, q, y, x) = f[q] + relaxation * (equilibrium - f[q]);
    }
}

SLEY_KERNEL(bilateral, (y, x), out(float, 2, to), in(float, 2, a), value(float, space), value(float, range))
{
    const float centre = sley_at(a, y, x);
    float total = 0, weights = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            const float v = sley_at(a, clamp(y + dy, sley_size(a, 0)), clamp(x + dx, sley_size(a, 1)));
            const float weight = expf(-space * (float)(dy * dy + dx * dx) - range * (v - centre) * (v - centre));
            total += weight * v;
            weights += weight;
        }
    }
    sley_at(to, y, x) = total / weights;
}

#endif
