/* Kernels of each kind that the CPU's generator treats in its own way. Most have the same parameters. */
#ifndef TESTS_GENERATED_KERNELS_H
#define TESTS_GENERATED_KERNELS_H
#include <complex.h>
#include <sley/sley.h>
SLEY_SOURCE(generated_kernels)

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct pixel {
    uint8_t r, g, b;
    bool is_lit;
    float depth;
} pixel;

typedef struct weights {
    float at[9];
    int count;
} weights;

#define KERNEL(name)                                                                                                   \
    SLEY_KERNEL(name, (y, x), out(float, 2, to_f), out(double, 2, to_d), out(int64_t, 2, to_l), out(uint8_t, 2, to_b), \
                out(pixel, 2, to_p), in(float, 2, f), in(double, 2, d), in(int, 2, n), in(uint8_t, 3, rgb),            \
                in(pixel, 2, p), value(weights, w))
#define HERE(view) sley_at(view, y, x)

static inline int escape(float cx, float cy)
{
    int k = 0;
    for (float x = 0, y = 0; k < 40 && x * x + y * y <= 4; k++) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return k;
}

KERNEL(divergent_loop)
{
    HERE(to_l) = escape(HERE(f), (float)HERE(d));
}

static inline int first_factor(int number, int *cofactor)
{
    for (int k = 2; k < 50; k++) {
        if (k > 3 && k % 2 == 0)
            continue;
        if (number % k == 0) {
            *cofactor = number / k;
            return k;
        }
        if (k * k > number)
            break;
    }
    return 1;
}

KERNEL(jumps)
{
    int cofactor = -1, steps = 0;
    const int factor = first_factor(abs(HERE(n) % 3000), &cofactor);
    if (factor == 7)
        return;
    for (int a = 0; a < factor; a++)
        for (int b = w.count; b > 0; b--, steps++)
            if (a * b == cofactor % 17)
                goto found;
    steps = -steps;
found:
    switch (factor) {
    case 2:
        steps += 100;
        __attribute__((fallthrough));
    case 3:
        steps *= 3;
        break;
    default:
        HERE(to_b) = (uint8_t)factor;
    }
    do
        steps /= 2;
    while (steps % 3 == 1);
    HERE(to_l) = steps * 10000L + cofactor;
}

static inline sley_index clamp(sley_index i, sley_index size)
{
    if (i < 0)
        return 0;
    return i >= size ? size - 1 : i;
}

KERNEL(clamped)
{
    float sum = 0;
    for (int k = 0; k < 9; k++)
        sum += w.at[k] * sley_at(f, clamp(y + k / 3 - 1, sley_size(f, 0)), clamp(x + k % 3 - 1, sley_size(f, 1)));
    HERE(to_f) = sum;
}

KERNEL(periodic)
{
    const sley_index width = sley_size(d, 1);
    HERE(to_d) = sley_at(d, y, (x + 1) % width) - sley_at(d, y, (x + width - 1) % width);
    HERE(to_f) = x + 2 < width ? sley_at(f, y, x + 2) : -1;
}

KERNEL(interleaved)
{
    const int red = sley_at(rgb, y, x, 0), green = sley_at(rgb, y, x, 1), blue = sley_at(rgb, y, x, 2);
    pixel copy = HERE(p);
    const int edge = abs(red - copy.g) + abs(2 * green - blue);
    HERE(to_b) = (uint8_t)((77 * red + 150 * green + 29 * blue) >> 8);
    copy.r = (uint8_t)(edge > 255 ? 255 : edge);
    copy.is_lit = copy.b > 100;
    copy.depth += sley_at(f, y, sley_size(f, 1) - 1 - x);
    HERE(to_p) = copy;
}

/* Each lane has one of two neighbours, and the ends have none. */
KERNEL(upwind)
{
    const int width = (int)sley_size(d, 1), here = (int)x;
    int donor = here > 0 ? here - 1 : here, row = (int)y;
    if (HERE(f) < 0) {
        donor = here + 1 < width ? here + 1 : width - 1;
        row = y > 0 ? row - 1 : 0;
    }
    HERE(to_d) = (&sley_at(d, 0, 0))[row * width + donor] + sley_at(f, y, donor) + sley_at(n, row, 2);
}

SLEY_KERNEL(colours, (y, x), inout(uint8_t, 3, bytes), out(float, 3, reals), in(uint8_t, 3, rgb))
{
    for (int c = 2; c >= 0; c--)
        sley_at(bytes, y, x, c) ^= (uint8_t)(sley_at(rgb, y, x, 2 - c) > 100 ? sley_at(rgb, y, x, c) : 7);
    sley_at(reals, y, x, 0) = sley_at(bytes, y, x, 1);
    sley_at(reals, y, x, 1) = (float)x;
}

static const short squares[7] = {0, 1, 4, 9, 16, -25, 36};

KERNEL(gathers)
{
    const unsigned column = (unsigned)HERE(n) % (unsigned)sley_size(f, 1);
    const float *const row = &sley_at(f, y, 0);
    HERE(to_f) = row[column] + w.at[column % 9] + (float)squares[column % 7];
    if (column % 3)
        HERE(to_d) = sley_at(d, x % sley_size(d, 0), column) + sley_at(rgb, y, column, column % 3);
    sley_at(to_l, y, sley_size(f, 1) - 1 - x) = sley_at(n, y, (int)((unsigned)x * 5U + 1U - 4U * (unsigned)x) - 1);
}

static inline void order(float *a, float *b)
{
    const float low = fminf(*a, *b);
    *b = fmaxf(*a, *b);
    *a = low;
}

KERNEL(local_arrays)
{
    float sorted[5], spare = 1;
    int counts[4] = {0};
    for (int k = 0; k < 5; k++)
        sorted[k] = HERE(f) * (float)((HERE(n) >> k) & 7);
    for (int pass = 0; pass < w.count; pass++)
        for (int k = pass % 2; k < 4; k += 2)
            order(&sorted[k], &sorted[k + 1]);
    for (int k = 0; k < 3; k++)
        counts[sley_at(rgb, y, x, k) / 64]++;
    *(counts[1] ? &spare : &sorted[2]) += 2;
    HERE(to_f) = sorted[2] - spare;
    HERE(to_l) = counts[0] + 10 * counts[3];
}

KERNEL(integers)
{
    const int a = HERE(n), b = sley_at(rgb, y, x, 0) - 100;
    const uint64_t hash = (uint64_t)a * 0x9e3779b97f4a7c15U;
    const int64_t wide = (int64_t)(hash >> (x & 31));
    union {
        float real;
        uint16_t halves[2];
    } parts = {HERE(f)};
    parts.halves[0] ^= (uint16_t)b;
    const int64_t quotients = (b ? a / b + a % b + wide / b : 0) + a / 7 + a % 16 + (unsigned)a / 10U;
    HERE(to_l) = quotients ^ (hash > (uint64_t)wide) ^ (int8_t)a * (short)b ^ __builtin_popcount((unsigned)a);
    HERE(to_f) = parts.real + (float)hash + (float)(unsigned)a + (float)wide;
    HERE(to_d) = (double)hash - (double)wide + (unsigned)(fabs(HERE(d)) * 1e9) + (double)(int64_t)(HERE(f) * 1e12F);
    HERE(to_b) = (uint8_t)(fabsf(HERE(f)) * 100);
}

KERNEL(inline_math)
{
    const float a = HERE(f) * 3;
    const double b = HERE(d) * 3;
    HERE(to_f) = expf(a) + logf(fabsf(a)) + tanhf(a) + erff(a) + powf(fabsf(a), a) + exp2f(a) + log2f(a * a);
    HERE(to_d) = b > 0 ? log(b) + log2(b) : exp(b) * exp2(b);
}

/* Some lanes' cosines are of angles too large for the quick reductions. gcc rounds functions of constants itself. */
KERNEL(library_math)
{
    const float a = HERE(f) * 3;
    const double b = HERE(d) * 3;
    HERE(to_f) = a > 1 ? sinf(a) + cosf(4e4F * a) : atan2f(a, w.at[0]) + tanf(w.at[1]) + fmodf(a, 0.3F);
    HERE(to_d) =
        sin(b) + cos(4e8 * b) + atan(b) + pow(fabs(b), b) + pow(b, 2) + sqrt(b * b + 1) + fma(b, b, a) + copysign(a, b);
    const double ten = 10;
    HERE(to_d) += cbrt(fabs(-ten)) * tanf(1) + tanf(2 * sqrtf(0.25F));
    HERE(to_l) = lroundf(a * 2) + 100 * lrint(b) + 10000 * (long)(floor(b) + ceilf(a) + trunc(b)) + (isnan(a) != 0);
}

/* Either zero, and what is infinite, huge, tiny or ordinary. */
static inline double special(int number, double ordinary)
{
    static const double numbers[] = {0.0, -0.0, INFINITY, 1e300, -1e-300, 1e-320, 1e30, 1e-40};
    return (number & 31) < 8 ? numbers[number & 7] : ordinary;
}

static inline double without_nan(double x)
{
    return isnan(x) ? 12345 : x;
}

KERNEL(complex_operators)
{
    const int k = HERE(n);
    const double complex a = __builtin_complex(special(k, HERE(d)), special(k >> 5, HERE(f)));
    const double complex b = __builtin_complex(special(k >> 10, HERE(f) * 3), special(k >> 15, HERE(d) / 7));
    const double complex wide = k & 1 << 20 ? a / b : a * b;
    const float complex narrow = (float complex)a / (float complex)b;
    HERE(to_d) = without_nan(k & 1 << 21 ? creal(wide) : cimag(wide));
    HERE(to_f) = (float)without_nan(k & 1 << 21 ? crealf(narrow) : cimagf(narrow));
}

KERNEL(complex_functions)
{
    const double complex z = HERE(d) + HERE(f) * I, scale = 1 / (w.at[0] + (double)w.at[1] * I);
    double sine, cosine;
    sincos(HERE(d), &sine, &cosine);
    HERE(to_d) = cabs(cexp(z) * scale) + carg(2 / z) + cimag(csqrt(z)) + creal(cpow(z, scale)) + sine / cosine;
    HERE(to_f) = fmaxf(0, HERE(f) * 0) + fminf(HERE(f) * 0, -0.0F);
}

SLEY_KERNEL(guarded_copy, (y, x), out(float, 2, to), in(float, 2, from), value(float, most))
{
    if (sley_assert(sley_at(from, y, x) <= most && "\"a\\b\"?"[0]))
        sley_at(to, y, x) = expf(sley_at(from, y, x));
}

/* Their sums are exact, so any order gives the same bits. */
SLEY_KERNEL(row_totals, (y), out(float, 2, to), out(int64_t, 1, counts), in(int, 2, n), value(sley_index, width))
{
    float sum = 1;
    double top = -1e10;
    int least = 0, odd = 0;
    sley_for(k, sley_size(n, 1) - width, sley_size(n, 1), sum(sum), maximum(top), minimum(least), sum(odd)) {
        const int number = sley_at(n, y, k);
        top = fmax(top, number);
        least = number < least ? number : least;
        if (number % 2 == 0)
            continue;
        odd++;
        sum += (float)(number & 255);
    }
    sley_for(k, 0, width)
        sley_at(to, y, k) = sum + (float)k;
    sley_at(counts, y) = odd + 1000L * least + (int64_t)top;
}

SLEY_KERNEL(row_sums, (y), out(float, 1, sums), in(float, 2, f))
{
    float sum = 0;
    sley_for(k, 0, sley_size(f, 1), sum(sum))
        sum += sley_at(f, y, k);
    sley_at(sums, y) = sum;
}

SLEY_KERNEL(totals, (y, x), in(int, 2, n), sum(int64_t, all), maximum(int, top), inout(int, 1, bins))
{
    if (sley_at(n, y, x) % 5 != 0)
        sley_contribute(all, sley_at(n, y, x));
    sley_contribute(top, sley_at(n, y, x));
    sley_atomic_add(&sley_at(bins, sley_at(n, y, x) & 3), 1);
}

SLEY_TILE_KERNEL(tiled_rows, (y), (32), out(float, 1, sums), in(float, 2, f), value(sley_index, width),
                 shared(float, part, 32))
{
    sley_phase(t) {
        float sum = 0;
        for (sley_index k = t; k < width; k += 32)
            sum += sley_at(f, y, k);
        part[t] = sum;
    }
    for (int half = 16; half; half /= 2)
        sley_phase(t)
            if (t < half)
                part[t] += part[t + half];
    sley_phase(t)
        if (t == 0)
            sley_at(sums, y) = part[0];
}

SLEY_TILE_KERNEL(tiled_mirror, (ty, tx), (3, 12), out(float, 2, to), in(float, 2, f), shared(float, square, 3, 12),
                 own(float, mine, 2), own(int, visits))
{
    for (int round = 0; round < 2; round++) {
        sley_phase(y, x) {
            square[y][x] = sley_inside() ? sley_at(f, sley_position(0), sley_position(1)) + (float)round : 0;
            sley_mine(visits)++;
        }
        sley_phase(y, x)
            sley_mine(mine)[round] += square[2 - y][11 - x];
    }
    sley_phase(y, x)
        if (sley_inside())
            sley_at(to, sley_position(0), sley_position(1)) =
                sley_mine(mine)[0] * sley_mine(mine)[1] + (float)sley_mine(visits);
}

SLEY_KERNEL(planes, (z, y, x), inout(int, 3, to), in(int, 3, from))
{
    sley_at(to, z, y, x) += sley_at(from, z + 2, y, x) - sley_at(from, z, y + 1, x);
}

SLEY_RECORD(body, 16, field(float, place, 2), field(double, mass))

SLEY_KERNEL(attract, (i), each(body, self), records_in(body, others))
{
    for (sley_index k = 0; k < 3; k++)
        if (sley_field(self, place[0]) > 0)
            sley_field(self, mass) += sley_field(sley_record(others, (k * 7 + i) % 50), place[1]);
}

SLEY_KERNEL(fields, (i), inout(double, 1, mass), in(float, 1, place), records_in(body, others))
{
    sley_at(mass, i) += sley_at(place, i) * sley_field(sley_record(others, i), place[1]) + sley_at(place, i / 2);
}

#endif
