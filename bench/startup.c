/* Rows that time other processes: a kernel's first launch, and a program's build. */
#include "rows.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(cert-env33-c): running commands is the point */

static const double first_launch_limit = 0.25;

static void run_command(const void *command)
{
    if (system(command) != 0)
        give_up(command, "the command failed");
}

static double first_launch(const char *self, const char *cache, long expected_compiles)
{
    char command[8192], output[128] = "", *rest;
    (void)snprintf(command, sizeof command, "SLEY_CACHE_DIR='%s' '%s' --first-launch", cache, self);
    FILE *const child = popen(command, "r");
    if (!child || !fgets(output, sizeof output, child) || pclose(child) != 0)
        give_up(command, "the command failed");
    const double seconds = strtod(output, &rest);
    if (strtol(rest, NULL, 10) != expected_compiles)
        give_up(command, expected_compiles ? "an empty cache gave no compilation" : "a second process compiled again");
    return seconds;
}

static void report_first_launch(benchmark *bench, const char *name, double *seconds, int rounds, double target)
{
    result figures = {name, "the limit", "ms", .best_peer = 1e3 * first_launch_limit, .target = target};
    figures.sley = 1e3 * median_and_noise(seconds, rounds, &figures.noise);
    figures.ratio = figures.best_peer / figures.sley;
    report(bench, &figures);
}

void run_compile_rows(benchmark *bench, const char *self)
{
    enum { ROUNDS = 3 };
    double cold[ROUNDS], warm[ROUNDS];
    if (!is_wanted(bench, "first kernel"))
        return;
    for (int round = 0; round < ROUNDS; round++) {
        run_command("rm -rf '" BENCH_SCRATCH "/cache'");
        cold[round] = first_launch(self, BENCH_SCRATCH "/cache", 1);
        warm[round] = first_launch(self, BENCH_SCRATCH "/cache", 0);
    }
    report_first_launch(bench, "first kernel, compiled", cold, ROUNDS, 1);
    report_first_launch(bench, "first kernel, cached", warm, ROUNDS, 0);
}

void run_build_row(benchmark *bench)
{
    const row work = {"build saxpy", .target = 30, .rounds = 3, .count = strlen(BENCH_BUILD_THRUST) > 0 ? 2 : 1,
                      .contenders = {{"Sley", run_command, .work = BENCH_BUILD_SLEY},
                                     {"Thrust", run_command, .work = BENCH_BUILD_THRUST}}};
    if (is_wanted(bench, work.name))
        measure(bench, &work);
}

/* NOLINTEND(cert-env33-c) */
