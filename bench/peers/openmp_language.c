/* The dot product, the tiled multiply and the n-body step in OpenMP, built as peers_openmp.c is. */
#include "openmp.h"

#include <math.h>
#include <string.h>

/* One vector of sums is bound by the latency of an addition, so the second form keeps several. */
#define DOT(T)                                                                                                         \
    static void dot_##T(const void *data)                                                                              \
    {                                                                                                                  \
        const operands *const given = data;                                                                            \
        const T *restrict const b = given->b, *restrict const c = given->c;                                            \
        const int64_t count = given->count;                                                                            \
        T sum = 0;                                                                                                     \
        _Pragma("omp parallel for simd schedule(simd: static) reduction(+: sum)") for (int64_t i = 0; i < count; i++)  \
            sum += b[i] * c[i];                                                                                        \
        *(T *)given->a = sum;                                                                                          \
    }                                                                                                                  \
    static void dot_by_lanes_##T(const void *data)                                                                     \
    {                                                                                                                  \
        const operands *const given = data;                                                                            \
        const T *restrict const b = given->b, *restrict const c = given->c;                                            \
        const int64_t count = given->count;                                                                            \
        T sum = 0;                                                                                                     \
        _Pragma("omp parallel reduction(+: sum)")                                                                      \
        {                                                                                                              \
            T lanes[32] = {0};                                                                                         \
            _Pragma("omp for nowait") for (int64_t i = 0; i < count; i += 32) for (int k = 0; k < 32; k++) lanes[k] += \
                b[i + k] * c[i + k];                                                                                   \
            for (int k = 0; k < 32; k++)                                                                               \
                sum += lanes[k];                                                                                       \
        }                                                                                                              \
        *(T *)given->a = sum;                                                                                          \
    }
DOT(float)
DOT(double)

enum { SIDE = 32 };

static void load_square(float to[SIDE][SIDE], const float *restrict from, int side, int top, int left)
{
    const int rows = side - top < SIDE ? side - top : SIDE, columns = side - left < SIDE ? side - left : SIDE;
    if (rows < SIDE || columns < SIDE)
        memset(to, 0, sizeof(float[SIDE][SIDE]));
    for (int y = 0; y < rows; y++) {
        if (columns == SIDE)
            memcpy(to[y], from + (int64_t)(top + y) * side + left, sizeof *to);
        else
            memcpy(to[y], from + (int64_t)(top + y) * side + left, (size_t)columns * sizeof **to);
    }
}

static void multiply(const void *data)
{
    const operands *const given = data;
    const int side = (int)given->rows;
#pragma omp parallel for collapse(2)
    for (int top = 0; top < side; top += SIDE) {
        for (int left = 0; left < side; left += SIDE) {
            _Alignas(64) float from_a[SIDE][SIDE], from_b[SIDE][SIDE], total[SIDE][SIDE] = {{0}};
            for (int start = 0; start < side; start += SIDE) {
                load_square(from_a, given->b, side, top, start);
                load_square(from_b, given->c, side, start, left);
                for (int y = 0; y < SIDE; y++)
#pragma GCC unroll 32
                    for (int k = 0; k < SIDE; k++)
#pragma omp simd
                        for (int x = 0; x < SIDE; x++)
                            total[y][x] += from_a[y][k] * from_b[k][x];
            }
            for (int y = 0; y < SIDE && top + y < side; y++)
                for (int x = 0; x < SIDE && left + x < side; x++)
                    ((float *)given->a)[(int64_t)(top + y) * side + left + x] = total[y][x];
        }
    }
}

static void attract(const void *data)
{
    const operands *const given = data;
    const float *const bodies = given->b;
    float(*const pulls)[4] = given->a;
    const int count = (int)given->count;
#pragma omp parallel for
    for (int first = 0; first < count; first += BODIES_PER_TILE) {
        _Alignas(64) float place[3][BODIES_PER_TILE], pull[3][BODIES_PER_TILE] = {{0}};
        for (int n = 0; n < 3 * BODIES_PER_TILE; n++)
            place[n % 3][n / 3] = bodies[4 * (first + n / 3) + n % 3];
        for (int k = 0; k < count; k++) {
            const float x = bodies[4 * k], y = bodies[4 * k + 1], z = bodies[4 * k + 2], mass = bodies[4 * k + 3];
#pragma omp simd
            for (int me = 0; me < BODIES_PER_TILE; me++) {
                const float dx = x - place[0][me], dy = y - place[1][me], dz = z - place[2][me];
                const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
                const float strength = mass * inverse * inverse * inverse;
                pull[0][me] += strength * dx;
                pull[1][me] += strength * dy;
                pull[2][me] += strength * dz;
            }
        }
        for (int n = 0; n < 3 * BODIES_PER_TILE; n++)
            pulls[first + n / 3][n % 3] = pull[n % 3][n / 3];
    }
}

const peer OPENMP_LIST(language_peers)[] = {
    {"dot float", PEER_NAME, dot_float},
    {"dot float", PEER_NAME ", 32 sums", dot_by_lanes_float},
    {"dot double", PEER_NAME, dot_double},
    {"dot double", PEER_NAME ", 32 sums", dot_by_lanes_double},
    {"multiply", PEER_NAME, multiply},
    {"n-body", PEER_NAME, attract},
    {0, 0, 0},
};
