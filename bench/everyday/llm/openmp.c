#include "../openmp.h"
#include "../openmp_loops.h"
#include "operands.h"

static void softmax(const void *data)
{
    const llm_operands *const on = data;
    softmax_rows_float(on->y, on->x, on->n, on->d);
}

static void rmsnorm(const void *data)
{
    const llm_operands *const on = data;
    rmsnorm_rows_float(on->y, on->x, on->v, on->n, on->d);
}

static void matvec(const void *data)
{
    const llm_operands *const on = data;
    matvec_rows_float(on->u, on->w, on->v, on->n, on->n);
}

static inline float from_half(uint16_t half)
{
    const union {
        uint32_t bits;
        float value;
    } widened = {(half & 0x8000U) << 16 | (half & 0x7fffU) << 13};
    return widened.value * 0x1p112F;
}

static void matvec16(const void *data)
{
    const llm_operands *const on = data;
    const int64_t n = on->n;
#pragma omp parallel for
    for (int64_t r = 0; r < n; r++) {
        const uint16_t *const weights = on->w16 + r * n;
        const float *const v = on->v;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t k = 0; k < n; k++)
            sum += from_half(weights[k]) * v[k];
        on->u[r] = sum;
    }
}

static void gelu(const void *data)
{
    const llm_operands *const on = data;
    const float *const x = on->x;
    float *const y = on->y;
#pragma omp parallel for simd
    for (int64_t i = 0; i < on->n * on->d; i++)
        y[i] = 0.5F * x[i] * (1 + tanhf(0.7978845608F * (x[i] + 0.044715F * x[i] * x[i] * x[i])));
}

/* Keeps 4 x 64 sums in registers. */
static void matmul(const void *data)
{
    const llm_operands *const on = data;
    const int64_t d = on->d;
    const float *const a = on->x, *const b = a + d * d;
#pragma omp parallel for collapse(2)
    for (int64_t left = 0; left < d; left += 64) {
        for (int64_t top = 0; top < d; top += 4) {
            float sums[4][64] = {{0}};
            for (int64_t k = 0; k < d; k++) {
#pragma GCC unroll 4
                for (int i = 0; i < 4; i++) {
#pragma omp simd
                    for (int64_t j = 0; j < 64; j++)
                        sums[i][j] += a[(top + i) * d + k] * b[k * d + left + j];
                }
            }
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 64; j++)
                    on->y[(top + i) * d + left + j] = sums[i][j];
        }
    }
}

const peer OPENMP_LIST(llm_peers)[] = {
    {"softmax", PEER_NAME, softmax},
    {"rmsnorm", PEER_NAME, rmsnorm},
    {"matvec", PEER_NAME, matvec},
    {"matvec16", PEER_NAME, matvec16},
    {"gelu", PEER_NAME, gelu},
    {"matmul", PEER_NAME, matmul},
    {NULL, NULL, NULL},
};
