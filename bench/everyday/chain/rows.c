/* Chains of launches: five element-wise steps on 256 n^3 floats, two before a sum of those, and conjugate gradients on
 * n^3 doubles. */
#include "../inputs.h"
#include "../workload.h"
#include "kernels.h"
#include "operands.h"

#include <math.h>

static sley_index n, m; /* m is the side with its border */
static sley_array x, y;
static sley_array grids, u, scalars; /* the grids are u, r, p and q */
static sley_sequence recorded_five, recorded_sum, recorded_cg;
static sley_array total;
static double plain_total;
static double *plain_grids;

static void run_five(void)
{
    sley_must(scale(y.extent, y, x));
    sley_must(shift(y.extent, y));
    sley_must(relu(y.extent, y));
    sley_must(square(y.extent, y));
    sley_must(add(y.extent, y, x));
}

static void run_five_replay(void)
{
    sley_must(sley_replay(recorded_five));
}

static void run_fused(void)
{
    sley_must(fused(y.extent, y, x));
}

static void run_sum(void)
{
    sley_array squares = sley_create_as(x.type, x.extent);
    sley_must(scale(x.extent, squares, x));
    sley_must(square(x.extent, squares));
    sley_must(sley_reduce(total, squares, SLEY_SUM));
    sley_must(sley_destroy(&squares));
}

static void run_sum_replay(void)
{
    sley_must(sley_replay(recorded_sum));
}

static void run_cg(void)
{
    const sley_extent first = sley_dims(1, 1, 1), inside = sley_dims(n, n, n);
    const sley_array r = sley_project(grids, 1), p = sley_project(grids, 2), q = sley_project(grids, 3);
    const sley_array rr[2] = {sley_project(scalars, 0), sley_project(scalars, 1)}, pq = sley_project(scalars, 2);
    sley_must(sley_launch_at(begin, first, inside, u, r, p, rr[0]));
    for (int k = 0; k < CG_STEPS; k++) {
        sley_must(sley_launch_at(apply, first, inside, q, p, pq));
        sley_must(sley_launch_at(update, first, inside, u, r, p, q, rr[k % 2], pq, rr[1 - k % 2]));
        sley_must(sley_launch_at(redirect, first, inside, p, r, rr[k % 2], rr[1 - k % 2]));
    }
}

static void run_cg_replay(void)
{
    sley_must(sley_replay(recorded_cg));
}

/* The place in a grid of the k-th cell inside the border. */
static sley_index inner_cell(sley_index k)
{
    return ((k / n / n + 1) * m + k / n % n + 1) * m + k % n + 1;
}

static void solve_in_plain_c(double *solution, double *r, double *p, double *q)
{
    const sley_index count = n * n * n;
    sley_index *const cells = allocate(count, sizeof *cells), *const end = cells + count;
    double rr = (double)count;
    for (sley_index k = 0; k < count; k++) {
        cells[k] = inner_cell(k);
        r[cells[k]] = p[cells[k]] = 1;
    }
    for (int step = 0; step < CG_STEPS; step++) {
        double pq = 0, next = 0;
        for (const sley_index *i = cells; i < end; i++) {
            q[*i] = 6 * p[*i] - p[*i - 1] - p[*i + 1] - p[*i - m] - p[*i + m] - p[*i - m * m] - p[*i + m * m];
            pq += p[*i] * q[*i];
        }
        for (const sley_index *i = cells; i < end; i++) {
            solution[*i] += rr / pq * p[*i];
            r[*i] -= rr / pq * q[*i];
            next += r[*i] * r[*i];
        }
        for (const sley_index *i = cells; i < end; i++)
            p[*i] = r[*i] + next / rr * p[*i];
        rr = next;
    }
    free(cells);
}

static sley_sequence record(void (*launches)(void))
{
    sley_sequence sequence;
    sley_must(sley_begin_sequence());
    launches();
    sley_must(sley_end_sequence(&sequence));
    return sequence;
}

static const void *set_up(sley_index size)
{
    static chain_operands raw;
    n = size;
    m = n + 2;
    x = create_noise(sley_dims(256 * n * n * n), 0);
    y = sley_zeros(float, sley_count(x));
    grids = sley_zeros(double, 4, m, m, m);
    u = sley_project(grids, 0);
    scalars = sley_zeros(double, CG_SCALARS);
    recorded_five = record(run_five);
    total = sley_project(scalars, 0);
    plain_total = 0;
    recorded_sum = record(run_sum);
    recorded_cg = record(run_cg);

    const sley_index cells = m * m * m;
    plain_grids = allocate(4 * cells, sizeof *plain_grids);
    solve_in_plain_c(plain_grids, plain_grids + cells, plain_grids + 2 * cells, plain_grids + 3 * cells);
    double *const first = address_of(grids);
    raw = (chain_operands){n,
                           sley_count(x),
                           address_of(x),
                           address_of(y),
                           first,
                           first + cells,
                           first + 2 * cells,
                           first + 3 * cells,
                           address_of(scalars),
                           sley_current_stream()};
    return &raw;
}

static void tear_down(void)
{
    sley_destroy_sequence(&recorded_five);
    sley_destroy_sequence(&recorded_sum);
    sley_destroy_sequence(&recorded_cg);
    sley_destroy(&x);
    sley_destroy(&y);
    sley_destroy(&grids);
    sley_destroy(&scalars);
    free(plain_grids);
}

static double expect_chain(sley_index i)
{
    const double value = noise_at(i, 0);
    return pow(fmax(1.5 * value + 0.25, 0), 2) + value;
}

static double expect_sum(sley_index unused)
{
    (void)unused;
    if (plain_total == 0)
        for (sley_index i = 0, count = sley_count(x); i < count; i++)
            plain_total += 2.25 * noise_at(i, 0) * noise_at(i, 0);
    return plain_total;
}

static double expect_solution(sley_index i)
{
    return plain_grids[i];
}

static const workload_row rows[] = {
    {"chain/five", VARIANT, run_five, &y, expect_chain, .tolerance = 1e-5},
    {"chain/replay", VARIANT, run_five_replay, &y, expect_chain, .tolerance = 1e-5},
    {"chain/fused", VARIANT, run_fused, &y, expect_chain, .tolerance = 1e-5},
    {"squares/launches", VARIANT, run_sum, &total, expect_sum, .tolerance = 1e-4},
    {"squares/replay", VARIANT, run_sum_replay, &total, expect_sum, .tolerance = 1e-4},
    {"cg/launches", VARIANT, run_cg, &u, expect_solution, .tolerance = 1e-6},
    {"cg/replay", EVERYDAY, run_cg_replay, &u, expect_solution, .tolerance = 1e-6},
    {0},
};

const workload chain_workload = {CHAIN_SIZE, 32, set_up, tear_down, rows};
