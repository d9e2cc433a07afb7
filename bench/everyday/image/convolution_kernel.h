/* A 7 x 7 convolution of reals of type T, which clamps at the borders. */
#ifndef BENCH_IMAGE_CONVOLUTION_KERNEL_H
#define BENCH_IMAGE_CONVOLUTION_KERNEL_H
#include <sley/sley.h>
SLEY_SOURCE(image_convolution_kernel)

typedef struct float_taps {
    float at[49];
} float_taps;

typedef struct double_taps {
    double at[49];
} double_taps;

static inline sley_index clamp(sley_index i, sley_index n)
{
    if (i < 0)
        return 0;
    return i >= n ? n - 1 : i;
}

#define CONVOLUTION_KERNEL(name, T)                                                                                  \
    SLEY_KERNEL(name, (y, x), out(T, 2, to), in(T, 2, a), value(T##_taps, w))                                        \
    {                                                                                                                \
        T s = 0;                                                                                                     \
        sley_unroll                                                                                                  \
        for (int k = 0; k < 49; k++)                                                                                 \
            s += w.at[k] * sley_at(a, clamp(y + k / 7 - 3, sley_size(a, 0)), clamp(x + k % 7 - 3, sley_size(a, 1))); \
        sley_at(to, y, x) = s;                                                                                       \
    }

#endif
