/* Integrates many planetary systems at once, each stopping by itself on an ejection or a close encounter. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "advance.h"
#include "states.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: ensemble [STATES.npy] [--systems N] [--steps N] [--step H] [--output FILE]\n"
    "  STATES.npy  float64, a row for each system: mass, x, y, z, vx, vy, vz of three bodies, with G = 1, and then\n"
    "              optionally the time and the fate; without it, random systems are saved as ensemble-start.npy\n"
    "  --systems   how many to invent (default: 131072)\n"
    "  --steps     default: 5000\n"
    "  --step      default: 0.01\n"
    "  --output    default: ensemble.npy; a fate is 0 for running, 1 for an ejection, 2 for a close encounter\n";

typedef struct options {
    const char *input, *output;
    double systems, steps;
    rules limits;
} options;

static options parse_options(int argc, char **argv)
{
    options chosen = {NULL, "ensemble.npy", 131072, 5000, {.step = 0.01, .nearest = 0.05, .farthest = 10}};
    for (int k = 1; k < argc; k++) {
        const char *const word = argv[k], *const value = word[0] == '-' && k + 1 < argc ? argv[++k] : "";
        double *const number = strcmp(word, "--systems") == 0 ? &chosen.systems
                               : strcmp(word, "--steps") == 0 ? &chosen.steps
                               : strcmp(word, "--step") == 0  ? &chosen.limits.step
                                                              : NULL;
        char *end;
        if (word[0] != '-' && !chosen.input) {
            chosen.input = word;
        } else if (strcmp(word, "--output") == 0 && *value) {
            chosen.output = value;
        } else if (!number || !((*number = strtod(value, &end)) > 0 && *number < 2e9) || *end ||
                   (number != &chosen.limits.step && *number != floor(*number))) {
            const bool wants_help = strcmp(word, "--help") == 0;
            if (!wants_help)
                (void)fprintf(stderr, "ensemble: can't use '%s %s'\n", word, value);
            (void)fputs(usage, wants_help ? stdout : stderr);
            exit(wants_help ? EXIT_SUCCESS : 2);
        }
    }
    return chosen;
}

static void invent(const char *path, sley_index count)
{
    sley_array table = sley_zeros(double, count, TIME_COLUMN);
    sley_must(invent_states(sley_dims(count), table));
    sley_must(sley_save_npy(path, table));
    sley_destroy(&table);
}

static sley_array load(const char *path, rules limits)
{
    sley_array table = sley_load_npy(path);
    sley_must(sley_status_of(table));
    if (table.extent.rank != 2 || sley_count(table) == 0 || !sley_same_type(table.type, sley_type_of(double)) ||
        (table.extent.size[1] != TIME_COLUMN && table.extent.size[1] != COLUMNS)) {
        (void)fprintf(stderr, "ensemble: '%s' must hold float64 in rows of %d or %d\n", path, TIME_COLUMN, COLUMNS);
        exit(EXIT_FAILURE);
    }
    const sley_array systems = sley_create_records(orrery, table.extent.size[0]);
    sley_must(read_states(systems.extent, systems, table));
    sley_must(prepare(systems.extent, systems, limits));
    sley_destroy(&table);
    return systems;
}

static void save(const char *path, sley_array systems)
{
    sley_array table = sley_create(double, sley_count(systems), COLUMNS);
    sley_must(write_states(systems.extent, table, systems));
    sley_must(sley_save_npy(path, table));
    sley_destroy(&table);
}

/* What the host keeps of each system. */
typedef struct census {
    double *energy, *time;
    int64_t *fate;
} census;

static census take_census(sley_array systems)
{
    const sley_index count = sley_count(systems);
    const census now = {calloc((size_t)count, sizeof(double)), calloc((size_t)count, sizeof(double)),
                        calloc((size_t)count, sizeof(int64_t))};
    sley_array energy = sley_wrap(now.energy, count);
    sley_must(find_energy(systems.extent, systems, energy));
    sley_must(sley_destroy(&energy));
    sley_must(sley_download(now.time, count, sley_field_view(systems, orrery, time)));
    sley_must(sley_download(now.fate, count, sley_field_view(systems, orrery, fate)));
    return now;
}

static void free_census(census old)
{
    free(old.energy);
    free(old.time);
    free(old.fate);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Only the steps that systems took before they stopped are counted. */
static void report(census before, census after, sley_index count, double step, double seconds)
{
    long fates[CLOSE_ENCOUNTER + 1] = {0};
    double steps = 0, *const errors = after.energy;
    for (sley_index k = 0; k < count; k++) {
        fates[after.fate[k]]++;
        steps += (after.time[k] - before.time[k]) / step;
        errors[k] = fabs(after.energy[k] / before.energy[k] - 1);
    }
    qsort(errors, (size_t)count, sizeof *errors, ascending);
    printf("%ld running, %ld ejections, %ld close encounters\n", fates[RUNNING], fates[EJECTION],
           fates[CLOSE_ENCOUNTER]);
    printf("relative energy error: median %.2g, largest %.2g\n", errors[count / 2], errors[count - 1]);
    printf("%.3g system-steps per second\n", steps / seconds);
}

static double run(sley_array systems, rules limits, int steps)
{
    enum { STEPS_PER_UPDATE = 100 };
    struct timespec start, now;
    double seconds = 0;
    sley_must(advance(systems, limits, 0)); /* compiles */
    sley_must(sley_wait());
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int done = 0; done < steps;) {
        const int batch = steps - done < STEPS_PER_UPDATE ? steps - done : STEPS_PER_UPDATE;
        sley_must(advance(systems, limits, batch));
        sley_must(sley_wait());
        done += batch;
        clock_gettime(CLOCK_MONOTONIC, &now);
        seconds = (double)(now.tv_sec - start.tv_sec) + 1e-9 * (double)(now.tv_nsec - start.tv_nsec);
        if (isatty(STDOUT_FILENO) || done == steps)
            printf("%sstep %d of %d, %.2f s%s", isatty(STDOUT_FILENO) ? "\r" : "", done, steps, seconds,
                   done == steps ? "\n" : "");
        (void)fflush(stdout);
    }
    return seconds;
}

int main(int argc, char **argv)
{
    options chosen = parse_options(argc, argv);
    if (!chosen.input) {
        chosen.input = "ensemble-start.npy";
        invent(chosen.input, (sley_index)chosen.systems);
    }
    sley_array systems = load(chosen.input, chosen.limits);
    printf("%ld systems from %s, on %s (%s)\n", (long)sley_count(systems), chosen.input, sley_device_name(),
           sley_device_description());

    const census before = take_census(systems);
    const double seconds = run(systems, chosen.limits, (int)chosen.steps);
    const census after = take_census(systems);
    report(before, after, sley_count(systems), chosen.limits.step, seconds);
    save(chosen.output, systems);
    printf("saved %s\n", chosen.output);
    free_census(before);
    free_census(after);
    sley_destroy(&systems);
}
