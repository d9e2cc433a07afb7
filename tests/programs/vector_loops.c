/* Kernels whose loops must vectorise at plain -O2. -DKERNEL=n picks one. */
#include <math.h>
#include <sley/sley.h>

#ifndef KERNEL
#define KERNEL 1
#endif

static inline float neighbours(sley_in(float, 1) row, sley_index x)
{
    return sley_at(row, x - 1) + sley_at(row, x + 1);
}

#if KERNEL == 7
static inline float activation(float x)
{
    return x > 20 ? x : logf(1 + expf(x)) * tanhf(x) + erff(x);
}
#endif

#if KERNEL == 3
SLEY_RECORD(particle, 32, field(int16_t, age), field(float, pos, 3), field(float, vel, 3))

SLEY_KERNEL(kernel, (i), each(particle, a), each_in(particle, b), value(float, k))
{
    sley_unroll
    for (int axis = 0; axis < 3; axis++)
        sley_field(a, pos[axis]) += k * sley_field(b, vel[axis]);
    sley_field(a, age) += 1;
}
#elif KERNEL == 4
SLEY_KERNEL(kernel, (i), sum(float, total), in(float, 1, b), value(float, k))
{
    sley_contribute(total, k * sley_at(b, i));
}
#elif KERNEL == 5
SLEY_TILE_KERNEL(kernel, (t), (256), inout(float, 1, a), in(float, 1, b), value(float, k), shared(float, held, 256))
{
    sley_phase(x)
        held[x] = sley_at(b, sley_position(0));
    sley_phase(x)
        sley_at(a, sley_position(0)) += k * held[x];
}
#elif KERNEL == 8
SLEY_KERNEL(kernel, (y, x), pointer(float, a), pointer(const float, b), value(int, n))
{
    a[y * n + x] += b[y * n + x - 1] * b[(y + 1) * n + x];
}
#elif KERNEL == 9
/* Too many arrays for a compiler to test for overlap as it runs. */
SLEY_BUNDLE(four, pointer(float, a), pointer(float, b), pointer(float, c), inout(float, 1, d), value(float, k))
SLEY_BUNDLE(many, bundle(four, a), bundle(four, b), bundle(four, c), bundle(four, d), bundle(four, e), bundle(four, f))

static float factor_of(sley_in(float, 1) factors, sley_index i)
{
    return sley_at(factors, i);
}

static void rotate(sley_bundle(four) to, const sley_bundle(four) *from, sley_index i)
{
    to.a[i] *= from->b[i];
    to.b[i] *= from->c[i];
    to.c[i] *= factor_of(from->d, i);
    sley_at(to.d, i) *= from->k;
}

SLEY_KERNEL(bundled, (i), bundle(many, all))
{
    rotate(all.a, &all.b, i);
    rotate(all.b, &all.c, i);
    rotate(all.c, &all.d, i);
    rotate(all.d, &all.e, i);
    rotate(all.e, &all.f, i);
}

static many arrays;
#define kernel(extent, ...) bundled(extent, arrays)
#else
SLEY_KERNEL(kernel, (y, x), inout(float, 2, a), in(float, 2, b), value(float, k))
{
#if KERNEL == 0
    sley_at(a, y, x) += k * sqrtf(sley_at(b, y, x));
#elif KERNEL == 6
    sley_at(a, y, x) = k * sinf(sley_at(b, y, x)) + atanf(sley_at(a, y, x)) * (float)tanh(sley_at(b, y, x) + 1.0);
#elif KERNEL == 7
    sley_at(a, y, x) = k * activation(sley_at(b, y, x));
#elif KERNEL == 1
    sley_at(a, y, x) = k * neighbours(sley_row(b, y), x) + sley_at(b, y - 1, x);
#else
    const float cell = sley_at(b, y, x);
    sley_at(a, y, x) = cell > 0 ? k * cell : cell / k;
#endif
}
#endif

int main(void)
{
    const sley_array nothing = {0};
    return (int)kernel(nothing.extent, nothing, nothing, 1);
}
