/* The blocks of a transformer. A `row` kernel has one index for each row, and a `tile` kernel one tile. */
#ifndef BENCH_LLM_KERNELS_H
#define BENCH_LLM_KERNELS_H
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(llm_kernels)

#include "row_kernels.h"

enum { THREADS = 256 };

#define ADD(a, b) ((a) + (b))

/* Leaves the tile's total in part[0]. */
#define REDUCE_TILE(part, combine)                          \
    for (int half = THREADS / 2; half; half /= 2) {         \
        sley_phase(t) {                                     \
            if (t < half)                                   \
                part[t] = combine(part[t], part[t + half]); \
        }                                                   \
    }

SOFTMAX_KERNEL(softmax_row, float, f)

SLEY_TILE_KERNEL(softmax_tile, (r), (THREADS), inout(float, 2, y), in(float, 2, x), shared(float, top, THREADS),
                 shared(float, total, THREADS))
{
    sley_phase(t) {
        float most = -INFINITY;
        for (sley_index k = t; k < sley_size(x, 1); k += THREADS)
            most = fmaxf(most, sley_at(x, r, k));
        top[t] = most;
    }
    REDUCE_TILE(top, fmaxf)
    sley_phase(t) {
        float s = 0;
        for (sley_index k = t; k < sley_size(x, 1); k += THREADS)
            s += expf(sley_at(x, r, k) - top[0]);
        total[t] = s;
    }
    REDUCE_TILE(total, ADD)
    sley_phase(t) {
        for (sley_index k = t; k < sley_size(x, 1); k += THREADS)
            sley_at(y, r, k) = expf(sley_at(x, r, k) - top[0]) * (1 / total[0]);
    }
}

SLEY_KERNEL(exp_less, (r, k), out(float, 2, y), in(float, 2, x), in(float, 1, top))
{
    sley_at(y, r, k) = expf(sley_at(x, r, k) - sley_at(top, r));
}

SLEY_KERNEL(divide, (r, k), inout(float, 2, y), in(float, 1, total))
{
    sley_at(y, r, k) /= sley_at(total, r);
}

RMSNORM_KERNEL(rms_row, float, f)

SLEY_TILE_KERNEL(rms_tile, (r), (THREADS), out(float, 2, y), in(float, 2, x), in(float, 1, gain),
                 shared(float, part, THREADS))
{
    sley_phase(t) {
        float s = 0;
        for (sley_index k = t; k < sley_size(x, 1); k += THREADS)
            s += sley_at(x, r, k) * sley_at(x, r, k);
        part[t] = s;
    }
    REDUCE_TILE(part, ADD)
    const float scale = 1 / sqrtf(part[0] / (float)sley_size(x, 1) + 1e-5F);
    sley_phase(t) {
        for (sley_index k = t; k < sley_size(x, 1); k += THREADS)
            sley_at(y, r, k) = sley_at(x, r, k) * scale * sley_at(gain, k);
    }
}

/* For finite values. */
static inline float from_half(sley_half h)
{
    union {
        uint32_t u;
        float f;
    } v = {(uint32_t)(h.bits & 0x8000) << 16 | (uint32_t)(h.bits & 0x7fff) << 13};
    return v.f * 0x1p112F;
}

#define MATVEC(name, W, to_float)                                                                 \
    MATVEC_KERNEL(name##_row, float, W, to_float)                                                 \
    SLEY_TILE_KERNEL(name##_tile, (r), (THREADS), out(float, 1, y), in(W, 2, w), in(float, 1, x), \
                     shared(float, part, THREADS))                                                \
    {                                                                                             \
        sley_phase(t) {                                                                           \
            float s = 0;                                                                          \
            for (sley_index k = t; k < sley_size(w, 1); k += THREADS)                             \
                s += to_float(sley_at(w, r, k)) * sley_at(x, k);                                  \
            part[t] = s;                                                                          \
        }                                                                                         \
        REDUCE_TILE(part, ADD)                                                                    \
        sley_phase(t) {                                                                           \
            if (t == 0)                                                                           \
                sley_at(y, r) = part[0];                                                          \
        }                                                                                         \
    }
MATVEC(matvec, float, (float))
MATVEC(matvec16, sley_half, from_half)

/* 16 x 16 threads make 128 x 128 results, 8 x 8 each. */
SLEY_TILE_KERNEL(matmul, (ty, tx), (16, 16), out(float, 2, c), in(float, 2, a), in(float, 2, b),
                 shared(float, sa, 128, 16), shared(float, sb, 16, 128), own(float, acc, 8, 8))
{
    for (sley_index k0 = 0; k0 < sley_size(a, 1); k0 += 16) {
        sley_phase(y, x) {
            sley_unroll
            for (int i = 0; i < 128; i += 16) {
                sa[y + i][x] = sley_at(a, 128 * ty + y + i, k0 + x);
                sb[y][x + i] = sley_at(b, k0 + y, 128 * tx + x + i);
            }
        }
        sley_phase(y, x) {
            sley_unroll
            for (int k = 0; k < 16; k++) {
                sley_unroll
                for (int i = 0; i < 64; i++)
                    sley_mine(acc)[i / 8][i % 8] += sa[y + i / 8 * 16][k] * sb[k][x + i % 8 * 16];
            }
        }
    }
    sley_phase(y, x) {
        sley_unroll
        for (int i = 0; i < 64; i++)
            sley_at(c, 128 * ty + y + i / 8 * 16, 128 * tx + x + i % 8 * 16) = sley_mine(acc)[i / 8][i % 8];
    }
}

SLEY_KERNEL(gelu, (r, k), out(float, 2, y), in(float, 2, x))
{
    const float v = sley_at(x, r, k);
    sley_at(y, r, k) = 0.5F * v * (1 + tanhf(0.7978845608F * (v + 0.044715F * v * v * v)));
}

#endif
