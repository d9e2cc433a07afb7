#include "../openmp.h"
#include "operands.h"

static void five(const void *data)
{
    const chain_operands *const on = data;
    const int64_t count = on->count;
    const float *const x = on->x;
    float *const y = on->y;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        y[i] = 1.5F * x[i];
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        y[i] += 0.25F;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        y[i] = y[i] > 0 ? y[i] : 0;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        y[i] *= y[i];
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        y[i] += x[i];
}

static void fused(const void *data)
{
    const chain_operands *const on = data;
    const float *const x = on->x;
    float *const y = on->y;
#pragma omp parallel for
    for (int64_t i = 0; i < on->count; i++) {
        const float shifted = 1.5F * x[i] + 0.25F, positive = shifted > 0 ? shifted : 0;
        y[i] = positive * positive + x[i];
    }
}

static void squares(const void *data)
{
    const chain_operands *const on = data;
    const float *const x = on->x;
    double total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (int64_t i = 0; i < on->count; i++)
        total += 1.5F * x[i] * (1.5F * x[i]);
    on->scalars[0] = total;
}

/* Where a row starts, inside the border. */
static inline int64_t row_start(int64_t z, int64_t y, int64_t n)
{
    return ((z + 1) * (n + 2) + y + 1) * (n + 2) + 1;
}

static inline void begin_row(const chain_operands *on, int64_t first)
{
#pragma omp simd
    for (int64_t i = first; i < first + on->n; i++) {
        on->u[i] = 0;
        on->r[i] = on->p[i] = 1;
    }
}

static inline double apply_row(const chain_operands *on, int64_t first)
{
    const int64_t n = on->n, m = n + 2;
    const double *const p = on->p;
    double *const q = on->q, pq = 0;
#pragma omp simd reduction(+ : pq)
    for (int64_t i = first; i < first + n; i++) {
        q[i] = 6 * p[i] - p[i - 1] - p[i + 1] - p[i - m] - p[i + m] - p[i - m * m] - p[i + m * m];
        pq += p[i] * q[i];
    }
    return pq;
}

static inline double update_row(const chain_operands *on, int64_t first, double alpha)
{
    const double *const p = on->p, *const q = on->q;
    double *const u = on->u, *const r = on->r, rr = 0;
#pragma omp simd reduction(+ : rr)
    for (int64_t i = first; i < first + on->n; i++) {
        u[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        rr += r[i] * r[i];
    }
    return rr;
}

static inline void redirect_row(const chain_operands *on, int64_t first, double beta)
{
    const double *const r = on->r;
    double *const p = on->p;
#pragma omp simd
    for (int64_t i = first; i < first + on->n; i++)
        p[i] = r[i] + beta * p[i];
}

static void cg(const void *data)
{
    const chain_operands *const on = data;
    const int64_t n = on->n;
    double rr = (double)(n * n * n);
#pragma omp parallel for collapse(2)
    for (int64_t z = 0; z < n; z++)
        for (int64_t y = 0; y < n; y++)
            begin_row(on, row_start(z, y, n));
    for (int step = 0; step < CG_STEPS; step++) {
        double pq = 0, next = 0;
#pragma omp parallel
        {
#pragma omp for collapse(2) reduction(+ : pq)
            for (int64_t z = 0; z < n; z++)
                for (int64_t y = 0; y < n; y++)
                    pq += apply_row(on, row_start(z, y, n));
            const double alpha = rr / pq;
#pragma omp for collapse(2) reduction(+ : next)
            for (int64_t z = 0; z < n; z++)
                for (int64_t y = 0; y < n; y++)
                    next += update_row(on, row_start(z, y, n), alpha);
            const double beta = next / rr;
#pragma omp for collapse(2) nowait
            for (int64_t z = 0; z < n; z++)
                for (int64_t y = 0; y < n; y++)
                    redirect_row(on, row_start(z, y, n), beta);
        }
        rr = next;
    }
}

const peer OPENMP_LIST(chain_peers)[] = {
    {"chain", PEER_NAME ", five loops", five},
    {"chain", PEER_NAME ", fused by hand", fused},
    {"squares", PEER_NAME ", fused by hand", squares},
    {"cg", PEER_NAME, cg},
    {NULL, NULL, NULL},
};
