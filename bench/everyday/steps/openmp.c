#include "../openmp.h"
#include "operands.h"

static void copy_start(const steps_operands *on, int field_count, int64_t cells)
{
    for (int k = 0; k < field_count; k++) {
        float *const field = on->fields[k];
#pragma omp parallel for
        for (int64_t i = 0; i < cells; i++)
            field[i] = on->start[i];
    }
}

static void heat(const void *data)
{
    const steps_operands *const on = data;
    const int64_t n = on->n;
    copy_start(on, 1, n * n);
    for (int step = 0; step < TIME_STEPS; step++) {
        const float *const u = on->fields[step % 2];
        float *const next = on->fields[1 - step % 2];
#pragma omp parallel for
        for (int64_t y = 1; y < n - 1; y++)
#pragma omp simd
            for (int64_t i = y * n + 1; i < y * n + n - 1; i++)
                next[i] = u[i] + 0.2F * (u[i - n] + u[i + n] + u[i - 1] + u[i + 1] - 4 * u[i]);
    }
}

static void heat3d(const void *data)
{
    const steps_operands *const on = data;
    const int64_t n = on->n, plane = n * n;
    copy_start(on, 1, n * plane);
    for (int step = 0; step < TIME_STEPS; step++) {
        const float *const u = on->fields[step % 2];
        float *const next = on->fields[1 - step % 2];
#pragma omp parallel for collapse(2)
        for (int64_t z = 1; z < n - 1; z++) {
            for (int64_t y = 1; y < n - 1; y++) {
                const int64_t row = z * plane + y * n;
#pragma omp simd
                for (int64_t i = row + 1; i < row + n - 1; i++) {
                    const float around = u[i - plane] + u[i + plane] + u[i - n] + u[i + n] + u[i - 1] + u[i + 1];
                    next[i] = u[i] + 0.1F * (around - 6 * u[i]);
                }
            }
        }
    }
}

typedef struct species {
    float *u, *v;
} species;

/* The neighbours are given as distances from cell i. */
static inline void react(species next, species now, int64_t i, int64_t up, int64_t down, int64_t left, int64_t right)
{
    const float *const u = now.u + i, *const v = now.v + i, a = *u, b = *v, reaction = a * b * b;
    next.u[i] = a + 0.16F * (u[up] + u[down] + u[left] + u[right] - 4 * a) - reaction + 0.035F * (1 - a);
    next.v[i] = b + 0.08F * (v[up] + v[down] + v[left] + v[right] - 4 * b) + reaction - 0.095F * b;
}

static void reaction(const void *data)
{
    const steps_operands *const on = data;
    const int64_t n = on->n;
    const species pairs[2] = {{on->fields[0], on->fields[1]}, {on->fields[2], on->fields[3]}};
    copy_start(on, 2, n * n);
    for (int step = 0; step < TIME_STEPS; step++) {
        const species now = pairs[step % 2], next = pairs[1 - step % 2];
#pragma omp parallel for
        for (int64_t y = 0; y < n; y++) {
            const int64_t up = y == 0 ? (n - 1) * n : -n, down = y == n - 1 ? (1 - n) * n : n;
            react(next, now, y * n, up, down, n - 1, 1);
#pragma omp simd
            for (int64_t i = y * n + 1; i < y * n + n - 1; i++)
                react(next, now, i, up, down, -1, 1);
            react(next, now, y * n + n - 1, up, down, -1, 1 - n);
        }
    }
}

static void yee(const void *data)
{
    const steps_operands *const on = data;
    const int64_t n = on->n;
    float *const e = on->fields[0], *const hx = on->fields[1], *const hy = on->fields[2];
    copy_start(on, 3, n * n);
    for (int step = 0; step < TIME_STEPS; step++) {
#pragma omp parallel for
        for (int64_t y = 0; y < n - 1; y++) {
#pragma omp simd
            for (int64_t i = y * n; i < y * n + n - 1; i++) {
                hx[i] -= 0.5F * (e[i + n] - e[i]);
                hy[i] += 0.5F * (e[i + 1] - e[i]);
            }
        }
#pragma omp parallel for
        for (int64_t y = 1; y < n - 1; y++)
#pragma omp simd
            for (int64_t i = y * n + 1; i < y * n + n - 1; i++)
                e[i] += 0.5F * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
    }
}

const peer OPENMP_LIST(steps_peers)[] = {
    {"heat", PEER_NAME, heat},
    {"heat3d", PEER_NAME, heat3d},
    {"reaction", PEER_NAME, reaction},
    {"yee", PEER_NAME, yee},
    {NULL, NULL, NULL},
};
