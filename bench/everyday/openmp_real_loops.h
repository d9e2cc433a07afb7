/* Included by openmp_loops.h once for each REAL. TYPED names a function here, and MATH one of <math.h>. */

SPECIALIZED void TYPED(softmax_row)(REAL *to, const REAL *from, int64_t length)
{
    REAL top = -INFINITY, total = 0;
#pragma omp simd reduction(max : top)
    for (int64_t k = 0; k < length; k++)
        top = from[k] > top ? from[k] : top;
#pragma omp simd reduction(+ : total)
    for (int64_t k = 0; k < length; k++) {
        to[k] = MATH(exp)(from[k] - top);
        total += to[k];
    }
    for (int64_t k = 0; k < length; k++)
        to[k] *= 1 / total;
}

SPECIALIZED REAL TYPED(dot)(const REAL *a, const REAL *b, int64_t length)
{
    REAL sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t k = 0; k < length; k++)
        sum += a[k] * b[k];
    return sum;
}

static inline void TYPED(softmax_rows)(REAL *y, const REAL *x, int64_t rows, int64_t length)
{
#pragma omp parallel for
    for (int64_t r = 0; r < rows; r++)
        TYPED(softmax_row)(y + r * length, x + r * length, length);
}

static inline void TYPED(rmsnorm_rows)(REAL *y, const REAL *x, const REAL *gain, int64_t rows, int64_t length)
{
#pragma omp parallel for
    for (int64_t r = 0; r < rows; r++) {
        const REAL *const from = x + r * length;
        REAL *const to = y + r * length;
        const REAL scale = 1 / MATH(sqrt)(TYPED(dot)(from, from, length) / (REAL)length + (REAL)1e-5);
        for (int64_t k = 0; k < length; k++)
            to[k] = from[k] * scale * gain[k];
    }
}

static inline void TYPED(matvec_rows)(REAL *y, const REAL *weights, const REAL *v, int64_t rows, int64_t length)
{
#pragma omp parallel for
    for (int64_t r = 0; r < rows; r++)
        y[r] = TYPED(dot)(weights + r * length, v, length);
}

SPECIALIZED void TYPED(smooth_row)(REAL *to, const REAL *a, int64_t plane, int64_t width, int radius)
{
#pragma omp simd
    for (int64_t x = radius; x < width - radius; x++) {
        REAL sum = -2 * a[x];
#pragma GCC unroll 4
        for (int r = 1; r <= radius; r++)
            sum += (REAL)0.25 / (REAL)r *
                   (a[x - r * plane] + a[x + r * plane] + a[x - r * width] + a[x + r * width] + a[x - r] + a[x + r]);
        to[x] = sum;
    }
}

static inline void TYPED(stencil7)(REAL *to, const REAL *a, int64_t depth, int64_t height, int64_t width)
{
#pragma omp parallel for collapse(2)
    for (int64_t z = 1; z < depth - 1; z++)
        for (int64_t y = 1; y < height - 1; y++)
            TYPED(smooth_row)(to + (z * height + y) * width, a + (z * height + y) * width, height * width, width, 1);
}

static inline REAL TYPED(convolve_at_border)(const REAL *const rows[7], const REAL *weights, int64_t x, int64_t width)
{
    REAL sum = 0;
    for (int k = 0; k < 49; k++)
        sum += weights[k] * rows[k / 7][clamp(x + k % 7 - 3, width)];
    return sum;
}

static inline void TYPED(convolve)(REAL *result, const REAL *field, const REAL *weights, int64_t height, int64_t width)
{
#pragma omp parallel for
    for (int64_t y = 0; y < height; y++) {
        const REAL *rows[7];
        REAL *const to = result + y * width;
        for (int k = 0; k < 7; k++)
            rows[k] = field + clamp(y + k - 3, height) * width;
#pragma omp simd
        for (int64_t x = 3; x < width - 3; x++) {
            REAL sum = 0;
#pragma GCC unroll 49
            for (int k = 0; k < 49; k++)
                sum += weights[k] * rows[k / 7][x + k % 7 - 3];
            to[x] = sum;
        }
        for (int64_t x = 0; x < 3; x++) {
            to[x] = TYPED(convolve_at_border)(rows, weights, x, width);
            to[width - 1 - x] = TYPED(convolve_at_border)(rows, weights, width - 1 - x, width);
        }
    }
}

#undef REAL
#undef TYPED
#undef MATH
