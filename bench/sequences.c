/* Rows for the time that sley_end_sequence takes to optimise a recording, once its kernels have been compiled. */
#include "rows.h"

enum { SIDE = 4096, ROUNDS = 5 };

static const double limit_per_launch = 0.5e-3;

SLEY_CODE(
    SLEY_KERNEL(smooth, (y, x), out(float, 2, to), in(float, 2, from)) {
        sley_at(to, y, x) =
            sley_at(from, y - 1, x) + sley_at(from, y + 1, x) + sley_at(from, y, x - 1) + sley_at(from, y, x + 1);
    }

    SLEY_KERNEL(damp, (y, x), inout(float, 2, cells), in(float, 0, norm)) { sley_at(cells, y, x) /= sley_at(norm); }

    SLEY_KERNEL(find_norm, (y, x), in(float, 2, cells), sum(float, norm)) {
        sley_contribute(norm, sley_at(cells, y, x) * sley_at(cells, y, x));
    })

/* Of each ten launches, eight are stencils, one is a reduction, and one is element-wise. */
static double seconds_to_optimise(int launches, const sley_array grids[2], sley_array norm)
{
    const sley_extent first = sley_dims(1, 1), inside = sley_dims(SIDE - 2, SIDE - 2);
    sley_sequence sequence;
    sley_must(sley_begin_sequence());
    for (int done = 0; done < launches; done += 10) {
        for (int k = 0; k < 8; k++)
            sley_must(sley_launch_at(smooth, first, inside, grids[1 - k % 2], grids[k % 2]));
        sley_must(sley_launch_at(find_norm, first, inside, grids[0], norm));
        sley_must(sley_launch_at(damp, first, inside, grids[0], norm));
    }
    const double start = now();
    sley_must(sley_end_sequence(&sequence));
    const double seconds = now() - start;
    sley_must(sley_destroy_sequence(&sequence));
    return seconds;
}

static void run_optimise_row(benchmark *bench, const char *name, int launches)
{
    if (!is_wanted(bench, name))
        return;
    sley_array grids[2] = {sley_zeros(float, SIDE, SIDE), sley_zeros(float, SIDE, SIDE)};
    sley_array norms = sley_zeros(float, 1);
    double seconds[1 + ROUNDS]; /* the first compiles */
    for (int round = 0; round <= ROUNDS; round++)
        seconds[round] = seconds_to_optimise(launches, grids, sley_project(norms, 0));

    result figures = {name, "the limit", "ms", .best_peer = 1e3 * limit_per_launch * launches, .target = 1};
    figures.sley = 1e3 * median_and_noise(seconds + 1, ROUNDS, &figures.noise);
    figures.ratio = figures.best_peer / figures.sley;
    report(bench, &figures);
    sley_destroy(&grids[0]);
    sley_destroy(&grids[1]);
    sley_destroy(&norms);
}

void run_optimise_rows(benchmark *bench)
{
    run_optimise_row(bench, "optimise/100", 100);
    run_optimise_row(bench, "optimise/1000", 1000);
}
