/* Kernels with one index for each row, over reals of type T. F is the suffix of T's math functions. */
#ifndef BENCH_LLM_ROW_KERNELS_H
#define BENCH_LLM_ROW_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(llm_row_kernels)

#define SOFTMAX_KERNEL(name, T, F)                                      \
    SLEY_KERNEL(name, (r), inout(T, 2, y), in(T, 2, x))                 \
    {                                                                   \
        T top = -INFINITY, total = 0;                                   \
        sley_for(k, 0, sley_size(x, 1), maximum(top))                   \
            top = fmax##F(top, sley_at(x, r, k));                       \
        sley_for(k, 0, sley_size(x, 1), sum(total))                     \
            total += sley_at(y, r, k) = exp##F(sley_at(x, r, k) - top); \
        sley_for(k, 0, sley_size(x, 1))                                 \
            sley_at(y, r, k) *= 1 / total;                              \
    }

#define RMSNORM_KERNEL(name, T, F)                                          \
    SLEY_KERNEL(name, (r), out(T, 2, y), in(T, 2, x), in(T, 1, gain))       \
    {                                                                       \
        T s = 0;                                                            \
        sley_for(k, 0, sley_size(x, 1), sum(s))                             \
            s += sley_at(x, r, k) * sley_at(x, r, k);                       \
        const T scale = 1 / sqrt##F(s / (T)sley_size(x, 1) + (T)1e-5);      \
        sley_for(k, 0, sley_size(x, 1))                                     \
            sley_at(y, r, k) = sley_at(x, r, k) * scale * sley_at(gain, k); \
    }

/* The weights are of type W, which `widen` converts to T. */
#define MATVEC_KERNEL(name, T, W, widen)                           \
    SLEY_KERNEL(name, (r), out(T, 1, y), in(W, 2, w), in(T, 1, x)) \
    {                                                              \
        T s = 0;                                                   \
        sley_for(k, 0, sley_size(w, 1), sum(s))                    \
            s += widen(sley_at(w, r, k)) * sley_at(x, k);          \
        sley_at(y, r) = s;                                         \
    }

#endif
