#include "../openmp_loops.h"
#include "operands.h"

#include <string.h>

enum { SHORT_ROW = 8, ROW_BATCH = 64, LANES = 16 };

/* Calls NAME_float or NAME_double. */
#define CALL(name, on, ...) ((on)->is_double ? name##_double(__VA_ARGS__) : name##_float(__VA_ARGS__))

static void softmax(const void *data)
{
    const shape_operands *const on = data;
    CALL(softmax_rows, on, on->y, on->x, on->rows, on->columns);
}

static void rmsnorm(const void *data)
{
    const shape_operands *const on = data;
    CALL(rmsnorm_rows, on, on->y, on->x, on->v, on->rows, on->columns);
}

static void matvec(const void *data)
{
    const shape_operands *const on = data;
    CALL(matvec_rows, on, on->y, on->x, on->v, on->rows, on->columns);
}

static void stencil7(const void *data)
{
    const shape_operands *const on = data;
    CALL(stencil7, on, on->y, on->x, on->planes, on->rows, on->columns);
}

static void convolve(const void *data)
{
    const shape_operands *const on = data;
    CALL(convolve, on, on->y, on->x, on->taps, on->rows, on->columns);
}

/* Short rows are vectorised across rows. Softmax takes a batch of them, so that its exponentials make one loop. */
static void softmax_short(const void *data)
{
    const shape_operands *const on = data;
#pragma omp parallel for
    for (int64_t first = 0; first < on->rows; first += ROW_BATCH) {
        const float *const from = (const float *)on->x + first * SHORT_ROW;
        float *const to = (float *)on->y + first * SHORT_ROW, terms[ROW_BATCH * SHORT_ROW];
        for (int r = 0; r < ROW_BATCH * SHORT_ROW; r += SHORT_ROW) {
            float top = from[r];
            for (int k = 1; k < SHORT_ROW; k++)
                top = from[r + k] > top ? from[r + k] : top;
            for (int k = 0; k < SHORT_ROW; k++)
                terms[r + k] = from[r + k] - top;
        }
#pragma omp simd
        for (int k = 0; k < ROW_BATCH * SHORT_ROW; k++)
            terms[k] = expf(terms[k]);
        for (int r = 0; r < ROW_BATCH * SHORT_ROW; r += SHORT_ROW) {
            float total = 0;
            for (int k = 0; k < SHORT_ROW; k++)
                total += terms[r + k];
            for (int k = 0; k < SHORT_ROW; k++)
                to[r + k] = terms[r + k] * (1 / total);
        }
    }
}

SPECIALIZED float short_dot(const float *a, const float *b)
{
    float sum = 0;
#pragma GCC unroll 8
    for (int k = 0; k < SHORT_ROW; k++)
        sum += a[k] * b[k];
    return sum;
}

static void rmsnorm_short(const void *data)
{
    const shape_operands *const on = data;
    const float *const x = on->x;
    float *const y = on->y, gain[SHORT_ROW];
    memcpy(gain, on->v, sizeof gain);
#pragma omp parallel for simd firstprivate(gain)
    for (int64_t r = 0; r < on->rows; r++) {
        const float scale = 1 / sqrtf(short_dot(x + r * SHORT_ROW, x + r * SHORT_ROW) / SHORT_ROW + 1e-5F);
#pragma GCC unroll 8
        for (int k = 0; k < SHORT_ROW; k++)
            y[r * SHORT_ROW + k] = x[r * SHORT_ROW + k] * scale * gain[k];
    }
}

static void matvec_short(const void *data)
{
    const shape_operands *const on = data;
    const float *const x = on->x;
    float *const y = on->y, v[SHORT_ROW];
    memcpy(v, on->v, sizeof v);
#pragma omp parallel for simd firstprivate(v)
    for (int64_t r = 0; r < on->rows; r++)
        y[r] = short_dot(x + r * SHORT_ROW, v);
}

/* Where rows are fewer than threads, all threads share each one. */
static void softmax_split(const void *data)
{
    const shape_operands *const on = data;
    for (int64_t r = 0; r < on->rows; r++) {
        const float *const from = (const float *)on->x + r * on->columns;
        float *const to = (float *)on->y + r * on->columns, top = -INFINITY, total = 0;
#pragma omp parallel for simd reduction(max : top)
        for (int64_t k = 0; k < on->columns; k++)
            top = from[k] > top ? from[k] : top;
#pragma omp parallel for simd reduction(+ : total) firstprivate(top)
        for (int64_t k = 0; k < on->columns; k++) {
            to[k] = expf(from[k] - top);
            total += to[k];
        }
#pragma omp parallel for simd firstprivate(total)
        for (int64_t k = 0; k < on->columns; k++)
            to[k] *= 1 / total;
    }
}

static float split_dot(const float *a, const float *b, int64_t length)
{
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int64_t k = 0; k < length; k++)
        sum += a[k] * b[k];
    return sum;
}

static void rmsnorm_split(const void *data)
{
    const shape_operands *const on = data;
    for (int64_t r = 0; r < on->rows; r++) {
        const float *const from = (const float *)on->x + r * on->columns, *const gain = on->v;
        float *const to = (float *)on->y + r * on->columns;
        const float scale = 1 / sqrtf(split_dot(from, from, on->columns) / (float)on->columns + 1e-5F);
#pragma omp parallel for simd
        for (int64_t k = 0; k < on->columns; k++)
            to[k] = from[k] * scale * gain[k];
    }
}

static void matvec_split(const void *data)
{
    const shape_operands *const on = data;
    for (int64_t r = 0; r < on->rows; r++)
        ((float *)on->y)[r] = split_dot((const float *)on->x + r * on->columns, on->v, on->columns);
}

static void layernorm(const void *data)
{
    const shape_operands *const on = data;
    const int64_t length = on->columns;
#pragma omp parallel for
    for (int64_t r = 0; r < on->rows; r++) {
        const float *const from = (const float *)on->x + r * length, *const gain = on->v, *const bias = on->w;
        float *const to = (float *)on->y + r * length, total = 0, squares = 0;
#pragma omp simd reduction(+ : total, squares)
        for (int64_t k = 0; k < length; k++) {
            total += from[k];
            squares += from[k] * from[k];
        }
        const float mean = total / (float)length, scale = 1 / sqrtf(squares / (float)length - mean * mean + 1e-5F);
#pragma omp simd
        for (int64_t k = 0; k < length; k++)
            to[k] = (from[k] - mean) * scale * gain[k] + bias[k];
    }
}

static void column_sum(const void *data)
{
    const shape_operands *const on = data;
    const int64_t columns = on->columns;
    const float *const x = on->x;
    float *y = memset(on->y, 0, (size_t)columns * sizeof *y);
#pragma omp parallel for reduction(+ : y[:columns])
    for (int64_t r = 0; r < on->rows; r++)
        for (int64_t c = 0; c < columns; c++)
            y[c] += x[r * columns + c];
}

static void add(const void *data)
{
    const shape_operands *const on = data;
    const float *const a = on->x, *const b = on->v;
    float *const y = on->y;
#pragma omp parallel for simd
    for (int64_t i = 0; i < (int64_t)on->rows * on->columns; i++)
        y[i] = a[i] + b[i];
}

/* Three vectors hold a whole number of rows. */
static void scale_triples(const void *data)
{
    const shape_operands *const on = data;
    const float *const x = on->x;
    float *const y = on->y, gains[3 * LANES];
    for (int k = 0; k < 3 * LANES; k++)
        gains[k] = ((const float *)on->v)[k % 3];
#pragma omp parallel for firstprivate(gains)
    for (int64_t first = 0; first < 3L * on->rows; first += 3 * LANES) {
#pragma omp simd
        for (int k = 0; k < 3 * LANES; k++)
            y[first + k] = x[first + k] * gains[k];
    }
}

static void spmv(const void *data)
{
    const shape_operands on = *(const shape_operands *)data;
    const float *const entry = on.x, *const v = on.v;
#pragma omp parallel for firstprivate(on)
    for (int64_t i = 0; i < on.rows; i++) {
        const int first = on.start[i], end = on.start[i + 1];
        float sum = 0;
        if (end - first >= 2 * LANES) {
#pragma omp simd reduction(+ : sum)
            for (int k = first; k < end; k++)
                sum += entry[k] * v[on.column[k]];
        } else {
            for (int k = first; k < end; k++)
                sum += entry[k] * v[on.column[k]];
        }
        ((float *)on.y)[i] = sum;
    }
}

/* Each lane takes a body, and all see the same other one. */
static void force(const void *data)
{
    const shape_operands *const on = data;
    const float *const body = on->x;
#pragma omp parallel for
    for (int64_t first = 0; first < on->rows; first += LANES) {
        float here[3][LANES], sums[3][LANES] = {{0}};
        for (int k = 0; k < 3 * LANES; k++)
            here[k % 3][k / 3] = body[4 * (first + k / 3) + k % 3];
        for (int64_t j = 0; j < on->rows; j++) {
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++) {
                const float dx = body[4 * j] - here[0][lane], dy = body[4 * j + 1] - here[1][lane];
                const float dz = body[4 * j + 2] - here[2][lane],
                            squared = dx * dx + dy * dy + dz * dz + FORCE_SOFTENING;
                const float pull = body[4 * j + 3] / (squared * sqrtf(squared));
                sums[0][lane] += pull * dx;
                sums[1][lane] += pull * dy;
                sums[2][lane] += pull * dz;
            }
        }
        for (int k = 0; k < 3 * LANES; k++)
            ((float *)on->y)[3 * first + k] = sums[k % 3][k / 3];
    }
}

static const int cx[] = LATTICE_X, cy[] = LATTICE_Y;

/* `from` has the row that each population comes from, and `to` is the first population's row. */
SPECIALIZED void relax_cell(float *to, int64_t plane, const float *const from[9], int64_t left, int64_t x,
                            int64_t right)
{
    static const float weight[] = LATTICE_WEIGHTS;
    const float f[] = {from[0][x],    from[1][left],  from[2][x],     from[3][right], from[4][x],
                       from[5][left], from[6][right], from[7][right], from[8][left]};
    const float density = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
    const float ux = (f[1] - f[3] + f[5] - f[6] - f[7] + f[8]) / density;
    const float uy = (f[2] - f[4] + f[5] + f[6] - f[7] - f[8]) / density, isotropic = 1 - 1.5F * (ux * ux + uy * uy);
#pragma GCC unroll 9
    for (int q = 0; q < 9; q++) {
        const float along = (float)cx[q] * ux + (float)cy[q] * uy;
        to[q * plane + x] = f[q] + RELAXATION * (weight[q] * density * (isotropic + along * (3 + 4.5F * along)) - f[q]);
    }
}

static void lattice(const void *data)
{
    const shape_operands *const on = data;
    const int64_t height = on->rows, width = on->columns, plane = height * width;
#pragma omp parallel for
    for (int64_t y = 0; y < height; y++) {
        const float *from[9];
        float *const to = (float *)on->y + y * width;
        for (int q = 0; q < 9; q++)
            from[q] = (const float *)on->x + q * plane + (y - cy[q] + height) % height * width;
        relax_cell(to, plane, from, width - 1, 0, 1);
#pragma omp simd
        for (int64_t x = 1; x < width - 1; x++)
            relax_cell(to, plane, from, x - 1, x, x + 1);
        relax_cell(to, plane, from, width - 2, width - 1, 0);
    }
}

SPECIALIZED float filter_pixel(const float *const rows[5], int64_t x, int64_t width, bool clamps)
{
    float total = 0, weights = 0;
#pragma GCC unroll 25
    for (int k = 0; k < 25; k++) {
        const int dy = k / 5 - 2, dx = k % 5 - 2;
        const float value = rows[k / 5][clamps ? clamp(x + dx, width) : x + dx], step = value - rows[2][x];
        const float weight = expf(-SPACE_FALLOFF * (float)(dy * dy + dx * dx) - RANGE_FALLOFF * step * step);
        total += weight * value;
        weights += weight;
    }
    return total / weights;
}

static void bilateral(const void *data)
{
    const shape_operands *const on = data;
    const int64_t width = on->columns;
#pragma omp parallel for
    for (int64_t y = 0; y < on->rows; y++) {
        const float *rows[5];
        float *const to = (float *)on->y + y * width;
        for (int k = 0; k < 5; k++)
            rows[k] = (const float *)on->x + clamp(y + k - 2, on->rows) * width;
#pragma omp simd
        for (int64_t x = 2; x < width - 2; x++)
            to[x] = filter_pixel(rows, x, width, false);
        for (int64_t x = -2; x < 2; x++)
            to[(x + width) % width] = filter_pixel(rows, (x + width) % width, width, true);
    }
}

const peer OPENMP_LIST(shapes_peers)[] = {
    {"softmax", PEER_NAME, softmax},
    {"softmax/2^20x8", PEER_NAME ", across rows", softmax_short},
    {"softmax/8x2^20", PEER_NAME ", split rows", softmax_split},
    {"rmsnorm", PEER_NAME, rmsnorm},
    {"rmsnorm/2^20x8", PEER_NAME ", across rows", rmsnorm_short},
    {"rmsnorm/8x2^20", PEER_NAME ", split rows", rmsnorm_split},
    {"matvec", PEER_NAME, matvec},
    {"matvec/2^20x8", PEER_NAME ", across rows", matvec_short},
    {"matvec/8x2^20", PEER_NAME ", split rows", matvec_split},
    {"layernorm", PEER_NAME, layernorm},
    {"column_sum", PEER_NAME, column_sum},
    {"stencil7", PEER_NAME, stencil7},
    {"conv7", PEER_NAME, convolve},
    {"add", PEER_NAME, add},
    {"scale/2^23x3", PEER_NAME, scale_triples},
    {"spmv", PEER_NAME, spmv},
    {"force", PEER_NAME, force},
    {"lattice", PEER_NAME, lattice},
    {"bilateral", PEER_NAME, bilateral},
    {NULL, NULL, NULL},
};
