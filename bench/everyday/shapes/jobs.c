#include "jobs.h"
#include "../workload.h"
#include "kernels.h"

#include <math.h>

enum { SEED_X, SEED_V, SEED_W };

static sley_index planes, rows, columns; /* of x */
static bool in_doubles;
static sley_array x, v, w, y, start, column, scratch;
static float_taps taps_of_floats;
static double_taps taps_of_doubles;
static double *totals; /* of each row or column, for the checks; 0 until it is needed */

/* Launches NAME_float or NAME_double. */
#define LAUNCH(name, ...) sley_must(in_doubles ? name##_double(__VA_ARGS__) : name##_float(__VA_ARGS__))

static sley_array create_input(sley_extent extent, uint32_t seed)
{
    sley_array floats = create_noise(extent, seed);
    if (!in_doubles)
        return floats;
    const sley_array doubles = sley_create_as(sley_type_of(double), extent);
    sley_must(sley_copy(doubles, floats));
    sley_destroy(&floats);
    return doubles;
}

static void create_result(sley_extent extent)
{
    y = sley_zeros_as(x.type, extent);
}

static double x_at(sley_index r, sley_index c)
{
    return noise_at(r * columns + c, SEED_X);
}

/* The sum of a row's terms. A row may be long, and have many of a check's samples. */
static double row_total(sley_index r, double (*term)(sley_index r, sley_index c))
{
    if (totals[r] == 0)
        for (sley_index c = 0; c < columns; c++)
            totals[r] += term(r, c);
    return totals[r];
}

static void set_up_result(void)
{
    create_result(x.extent);
}

/* v and w have an element for each column. */
static void set_up_vectors(void)
{
    v = create_input(sley_dims(columns), SEED_V);
    w = create_input(sley_dims(columns), SEED_W);
    create_result(x.extent);
}

static void run_softmax(void)
{
    LAUNCH(softmax, sley_dims(rows), y, x);
}

static double exponential(sley_index r, sley_index c)
{
    return exp(x_at(r, c));
}

static double expect_softmax(sley_index i)
{
    return exponential(0, i) / row_total(i / columns, exponential);
}

static void run_rmsnorm(void)
{
    LAUNCH(rmsnorm, sley_dims(rows), y, x, v);
}

static double square(sley_index r, sley_index c)
{
    return x_at(r, c) * x_at(r, c);
}

static double expect_rmsnorm(sley_index i)
{
    return x_at(0, i) * noise_at(i % columns, SEED_V) / sqrt(row_total(i / columns, square) / (double)columns + 1e-5);
}

static void run_layernorm(void)
{
    sley_must(layernorm(sley_dims(rows), y, x, v, w));
}

static double expect_layernorm(sley_index i)
{
    const double mean = row_total(i / columns, x_at) / (double)columns;
    double variance = 0;
    for (sley_index c = 0; c < columns; c++)
        variance += (x_at(i / columns, c) - mean) * (x_at(i / columns, c) - mean) / (double)columns;
    return (x_at(0, i) - mean) / sqrt(variance + 1e-5) * noise_at(i % columns, SEED_V) + noise_at(i % columns, SEED_W);
}

static void set_up_matvec(void)
{
    v = create_input(sley_dims(columns), SEED_V);
    create_result(sley_dims(rows));
}

static void run_matvec(void)
{
    LAUNCH(matvec, y.extent, y, x, v);
}

static double product(sley_index r, sley_index c)
{
    return x_at(r, c) * noise_at(c, SEED_V);
}

static double expect_matvec(sley_index i)
{
    return row_total(i, product);
}

static void set_up_column_sum(void)
{
    create_result(sley_dims(columns));
}

static void run_column_sum(void)
{
    sley_must(column_sum(y.extent, y, x));
}

static double expect_column_sum(sley_index i)
{
    if (totals[i] == 0)
        for (sley_index r = 0; r < rows; r++)
            totals[i] += x_at(r, i);
    return totals[i];
}

static void run_stencil(void)
{
    const sley_extent origin = sley_dims(1, 1, 1), inside = sley_dims(planes - 2, rows - 2, columns - 2);
    sley_must(in_doubles ? sley_launch_at(stencil_double, origin, inside, y, x)
                         : sley_launch_at(stencil_float, origin, inside, y, x));
}

static double expect_stencil(sley_index i)
{
    const sley_index sizes[] = {columns, rows, planes};
    double sum = -2 * x_at(0, i);
    for (sley_index axis = 0, stride = 1; axis < 3; stride *= sizes[axis++]) {
        const sley_index index = i / stride % sizes[axis];
        if (index == 0 || index == sizes[axis] - 1)
            return 0;
        sum += (x_at(0, i - stride) + x_at(0, i + stride)) / 4;
    }
    return sum;
}

static void set_up_convolution(void)
{
    for (int k = 0; k < 49; k++)
        taps_of_doubles.at[k] = taps_of_floats.at[k] = noise_at(k, SEED_V);
    create_result(x.extent);
}

static void run_convolution(void)
{
    sley_must(in_doubles ? convolve_double(y.extent, y, x, taps_of_doubles)
                         : convolve_float(y.extent, y, x, taps_of_floats));
}

static double clamped_neighbour(sley_index i, int down, int across)
{
    return x_at(clamp(i / columns + down, rows), clamp(i % columns + across, columns));
}

static double expect_convolution(sley_index i)
{
    double sum = 0;
    for (int k = 0; k < 49; k++)
        sum += taps_of_doubles.at[k] * clamped_neighbour(i, k / 7 - 3, k % 7 - 3);
    return sum;
}

static void set_up_add(void)
{
    v = create_input(x.extent, SEED_V);
    create_result(x.extent);
}

static void run_transposed_add(void)
{
    sley_must(add_matrices(sley_dims(columns, rows), sley_transpose(y), sley_transpose(x), sley_transpose(v)));
}

static double expect_add(sley_index i)
{
    return x_at(0, i) + noise_at(i, SEED_V);
}

static void run_scale(void)
{
    sley_must(scale_columns(y.extent, y, x, v));
}

static double expect_scale(sley_index i)
{
    return product(i / columns, i % columns);
}

/* x holds the entries of a square sparse matrix, and v is the vector. */
static void set_up_spmv(void)
{
    start = sley_create(int, rows + 1);
    column = sley_create(int, sley_count(x));
    sley_must(fill_band(column.extent, start, column, (int)columns));
    v = create_input(sley_dims(rows), SEED_V);
    create_result(v.extent);
}

static void run_spmv(void)
{
    sley_must(spmv(y.extent, y, start, column, sley_reshape(x, column.extent), v));
}

static double sparse_product(sley_index r, sley_index c)
{
    return x_at(r, c) * noise_at(band_column(r * columns + c, rows, columns), SEED_V);
}

static double expect_spmv(sley_index i)
{
    return row_total(i, sparse_product);
}

static void set_up_force(void)
{
    create_result(sley_dims(rows, 3));
}

static void run_force(void)
{
    sley_must(pairwise_force(sley_dims(rows), y, x, FORCE_SOFTENING));
}

static double expect_force(sley_index i)
{
    const double here[] = {x_at(i / 3, 0), x_at(i / 3, 1), x_at(i / 3, 2)};
    double sum = 0;
    for (sley_index j = 0; j < rows; j++) {
        const double d[] = {x_at(j, 0) - here[0], x_at(j, 1) - here[1], x_at(j, 2) - here[2]};
        const double squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + FORCE_SOFTENING;
        sum += x_at(j, 3) * d[i % 3] / (squared * sqrt(squared));
    }
    return sum;
}

static void set_up_lattice(void)
{
    sley_must(populate(x.extent, x));
    create_result(x.extent);
}

static void run_lattice(void)
{
    sley_must(lattice_step(sley_dims(rows, columns), y, x, RELAXATION));
}

static double streamed_population(int q, sley_index cell)
{
    const sley_index r = (cell / columns + rows - lattice_y[q]) % rows;
    const sley_index c = (cell % columns + columns - lattice_x[q]) % columns;
    return lattice_weight[q] * (1 + x_at(q * rows + r, c) / 2);
}

static double expect_lattice(sley_index i)
{
    const int q = (int)(i / (rows * columns));
    const sley_index cell = i % (rows * columns);
    double density = 0, px = 0, py = 0; /* the momentum */
    for (int k = 0; k < 9; k++) {
        density += streamed_population(k, cell);
        px += lattice_x[k] * streamed_population(k, cell);
        py += lattice_y[k] * streamed_population(k, cell);
    }
    const double along = lattice_x[q] * px + lattice_y[q] * py;
    const double equilibrium =
        lattice_weight[q] * (density + 3 * along + (4.5 * along * along - 1.5 * (px * px + py * py)) / density);
    return (1 - RELAXATION) * streamed_population(q, cell) + RELAXATION * equilibrium;
}

static void run_bilateral(void)
{
    sley_must(bilateral(y.extent, y, x, SPACE_FALLOFF, RANGE_FALLOFF));
}

static double expect_bilateral(sley_index i)
{
    double total = 0, weights = 0;
    for (int k = 0; k < 25; k++) {
        const int down = k / 5 - 2, across = k % 5 - 2;
        const double value = clamped_neighbour(i, down, across);
        const double weight =
            exp(-SPACE_FALLOFF * pow(hypot(down, across), 2)) * exp(-RANGE_FALLOFF * pow(value - x_at(0, i), 2));
        total += weight * value;
        weights += weight;
    }
    return total / weights;
}

const shape_job shape_jobs[] = {
    {"softmax", set_up_result, run_softmax, expect_softmax},
    {"rmsnorm", set_up_vectors, run_rmsnorm, expect_rmsnorm},
    {"layernorm", set_up_vectors, run_layernorm, expect_layernorm},
    {"matvec", set_up_matvec, run_matvec, expect_matvec},
    {"column_sum", set_up_column_sum, run_column_sum, expect_column_sum},
    {"stencil7", set_up_result, run_stencil, expect_stencil},
    {"conv7", set_up_convolution, run_convolution, expect_convolution},
    {"add", set_up_add, run_transposed_add, expect_add},
    {"scale", set_up_vectors, run_scale, expect_scale},
    {"spmv", set_up_spmv, run_spmv, expect_spmv},
    {"force", set_up_force, run_force, expect_force},
    {"lattice", set_up_lattice, run_lattice, expect_lattice},
    {"bilateral", set_up_result, run_bilateral, expect_bilateral},
    {0},
};

static void *address_if_any(sley_array array)
{
    return sley_valid(array) ? address_of(array) : NULL;
}

const sley_array *set_up_shape(const shape_job *job, sley_extent extent, bool is_double, shape_operands *for_peers)
{
    planes = extent.rank == 3 ? extent.size[0] : 1;
    rows = extent.size[extent.rank - 2];
    columns = extent.size[extent.rank - 1];
    in_doubles = is_double;
    totals = allocate(rows > columns ? rows : columns, sizeof *totals);
    x = create_input(extent, SEED_X);
    scratch = sley_create(float, SCRATCH_FLOATS);
    job->set_up();
    *for_peers = (shape_operands){
        .planes = (int)planes,
        .rows = (int)rows,
        .columns = (int)columns,
        .is_double = is_double,
        .y = address_of(y),
        .x = address_of(x),
        .v = address_if_any(v),
        .w = address_if_any(w),
        .start = address_if_any(start),
        .column = address_if_any(column),
        .taps = is_double ? (const void *)&taps_of_doubles : &taps_of_floats,
        .scratch = address_of(scratch),
        .stream = sley_current_stream(),
    };
    return &y;
}

void tear_down_shape(void)
{
    sley_array *const arrays[] = {&x, &v, &w, &y, &start, &column, &scratch, NULL};
    for (int k = 0; arrays[k]; k++)
        sley_destroy(arrays[k]);
    free(totals);
}
