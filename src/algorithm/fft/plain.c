/* A plain transform in doubles, for the checking device and for processors that have no library: radix 2, and
 * Bluestein's convolution for other lengths. */
#include "algorithm/access.h"
#include "algorithm/complex_number.h"
#include "algorithm/fft/fft.h"

#include <math.h>

static sly_complex conjugate(sly_complex x)
{
    return (sly_complex){x.real, -x.imaginary};
}

/* exp(-2 pi i k / n). */
static sly_complex root_of_unity(sley_index k, sley_index n)
{
    const double angle = 6.283185307179586 * (double)k / (double)n;
    return (sly_complex){cos(angle), -sin(angle)};
}

/* For lines of one length. Without a chirp, `padded` is that length. */
typedef struct tables {
    sley_index length, padded;
    sly_complex *line, *roots, *chirp, *filter;
} tables;

static void transform_power_of_two(sly_complex *values, const tables *it)
{
    const sley_index n = it->padded;
    for (sley_index k = 1, reversed = 0; k < n; k++) {
        sley_index bit = n / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (k < reversed) {
            const sly_complex kept = values[k];
            values[k] = values[reversed];
            values[reversed] = kept;
        }
    }
    for (sley_index half = 1, step = n / 2; half < n; half *= 2, step /= 2)
        for (sly_complex *low = values; low < values + n; low += 2 * half)
            for (sley_index k = 0; k < half; k++) {
                const sly_complex even = low[k], odd = sly_complex_product(low[half + k], it->roots[k * step]);
                low[k] = (sly_complex){even.real + odd.real, even.imaginary + odd.imaginary};
                low[half + k] = (sly_complex){even.real - odd.real, even.imaginary - odd.imaginary};
            }
}

static sley_index padded_length(sley_index length)
{
    return sly_is_power_of_two(length) ? length : (sley_index)4 << sly_log2(length);
}

/* `room` is for four times the padded length. */
static tables make_tables(sly_complex *room, sley_index length)
{
    const sley_index padded = padded_length(length);
    tables it = {length, padded, room, .roots = room + padded};
    for (sley_index k = 0; k < padded / 2; k++)
        it.roots[k] = root_of_unity(k, padded);
    if (padded == length)
        return it;
    it.chirp = room + 2 * padded;
    it.filter = memset(room + 3 * padded, 0, (size_t)padded * sizeof(sly_complex));
    for (sley_index k = 0, square = 0; k < length; square = (square + 2 * k + 1) % (2 * length), k++) {
        it.chirp[k] = root_of_unity(square, 2 * length);
        it.filter[k] = it.filter[(padded - k) % padded] =
            sly_complex_product(conjugate(it.chirp[k]), (sly_complex){1 / (double)padded, 0});
    }
    transform_power_of_two(it.filter, &it);
    return it;
}

/* An inverse transform is a forward one between two conjugations. */
static void transform_line(const tables *it)
{
    sly_complex *const line = it->line;
    for (sley_index k = 0; it->chirp && k < it->padded; k++)
        line[k] = k < it->length ? sly_complex_product(line[k], it->chirp[k]) : (sly_complex){0, 0};
    transform_power_of_two(line, it);
    if (!it->chirp)
        return;
    for (sley_index k = 0; k < it->padded; k++)
        line[k] = conjugate(sly_complex_product(line[k], it->filter[k]));
    transform_power_of_two(line, it);
    for (sley_index k = 0; k < it->length; k++)
        line[k] = sly_complex_product(conjugate(line[k]), it->chirp[k]);
}

static void transform_axis(const sly_computation *job, int axis, sly_complex *room, double scale)
{
    const sly_operand *const operand = &job->operands[SLY_FFT_TO];
    const sley_scalar scalar = (sley_scalar)operand->view.type.scalar;
    const double sign = job->mode == SLY_INVERSE_FFT ? -1 : 1;
    const tables it = make_tables(room, operand->view.extent.size[axis]);
    const sley_index step = operand->view.stride[axis] * operand->view.type.size;
    sly_operand starts = *operand;
    starts.view.extent.size[axis] = 1;
    const sly_access lines = sly_access_of(&starts, 0);
    for (sley_index line = 0, count = sly_length(&starts); line < count; line++) {
        char *const start = sly_address_of(&lines, line);
        for (sley_index k = 0; k < it.length; k++) {
            const sly_complex value = sly_load_complex(start + k * step, scalar);
            it.line[k] = (sly_complex){value.real, sign * value.imaginary};
        }
        transform_line(&it);
        for (sley_index k = 0; k < it.length; k++)
            sly_store_complex(start + k * step,
                              (sly_complex){scale * it.line[k].real, sign * scale * it.line[k].imaginary}, scalar);
    }
}

static sley_status transform(const sly_computation *job)
{
    const sley_extent *const extent = &job->operands[SLY_FFT_TO].view.extent;
    sley_index longest = 1;
    for (int axis = extent->rank - job->axes; axis < extent->rank; axis++)
        longest = sly_max(longest, padded_length(extent->size[axis]));
    sly_complex *const room = calloc(4 * (size_t)longest, sizeof *room);
    if (!room)
        return sly_out_of_memory();
    for (int axis = extent->rank - job->axes; axis < extent->rank; axis++)
        transform_axis(job, axis, room, axis == extent->rank - 1 ? job->numbers[0] : 1);
    free(room);
    return SLEY_OK;
}

static void plan_nothing(struct sly_planner *planner)
{
    (void)planner;
}

const sly_algorithm sly_plain_fft = {transform, transform, plan_nothing, 1U << SLY_FFT_TO, 1U << SLY_FFT_TO};
