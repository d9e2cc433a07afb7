/* Heat diffusion on a 2-D plate, from a .npy file to a .npy file, on the best device. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "heat_kernels.h"
#include "preview.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: heat [FIELD.npy] [--steps N] [--size N] [--output FILE] [--picture FILE.png]\n"
    "  FIELD.npy  a 2-D array of temperatures; without it, a spiral is saved as heat-start.npy\n"
    "  --steps    time steps (default: as many as take three seconds)\n"
    "  --size     the spiral's cells per side (default: 8192 on a GPU, else 2048)\n"
    "  --output   where the result goes (default: heat.npy)\n"
    "  --picture  also draws it\n";

static const float rate = 0.2F;
static const double default_seconds = 3;
enum { FEWEST_STEPS = 64 }; /* between two looks at the clock */

typedef struct options {
    const char *input, *output, *picture;
    long steps, size; /* 0 for the default */
} options;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool parse_positive(long *number, const char *text)
{
    char *end;
    *number = strtol(text, &end, 10);
    return *end == '\0' && *number > 0;
}

static options parse_options(int argc, char **argv)
{
    options chosen = {.output = "heat.npy"};
    for (int k = 1; k < argc; k++) {
        const char *const word = argv[k], *const value = word[0] == '-' && k + 1 < argc ? argv[++k] : NULL;
        if (word[0] != '-' && !chosen.input) {
            chosen.input = word;
        } else if (value && strcmp(word, "--output") == 0) {
            chosen.output = value;
        } else if (value && strcmp(word, "--picture") == 0) {
            chosen.picture = value;
        } else if (!(value && strcmp(word, "--steps") == 0 && parse_positive(&chosen.steps, value)) &&
                   !(value && strcmp(word, "--size") == 0 && parse_positive(&chosen.size, value))) {
            const bool wants_help = strcmp(word, "--help") == 0;
            if (!wants_help)
                (void)fprintf(stderr, "heat: can't use '%s%s%s'\n", word, value ? " " : "", value ? value : "");
            (void)fputs(usage, wants_help ? stdout : stderr);
            exit(wants_help ? EXIT_SUCCESS : 2);
        }
    }
    return chosen;
}

static void save_spiral(const char *path, long size)
{
    sley_array field = sley_create(float, size, size);
    sley_must(draw_spiral(field.extent, field));
    sley_must(sley_save_npy(path, field));
    sley_destroy(&field);
}

static sley_array load_field(const char *path)
{
    sley_array file = sley_load_npy(path);
    sley_must(sley_status_of(file));
    if (file.extent.rank != 2 || file.extent.size[0] < 3 || file.extent.size[1] < 3) {
        (void)fprintf(stderr,
                      "heat: '%s' has rank %d and %ld elements, but a field has rank 2 and is 3 x 3 or larger\n", path,
                      file.extent.rank, (long)sley_count(file));
        exit(EXIT_FAILURE);
    }
    if (sley_same_type(file.type, sley_type_of(float)))
        return file;

    const sley_array field = sley_create_as(sley_type_of(float), file.extent);
#define CONVERT(T)                                            \
    if (sley_same_type(file.type, sley_type_of(T))) {         \
        sley_must(float_from_##T(field.extent, field, file)); \
        sley_destroy(&file);                                  \
        return field;                                         \
    }
    REAL_TYPES(CONVERT)
    (void)fprintf(stderr, "heat: '%s' holds %s: save it as float32 or float64\n", path, sley_type_name(file.type));
    exit(EXIT_FAILURE);
}

static sley_extent interior_of(sley_array field)
{
    return sley_dims(field.extent.size[0] - 2, field.extent.size[1] - 2);
}

static void step(sley_array next, sley_array field)
{
    sley_must(sley_launch_at(diffuse, sley_dims(1, 1), interior_of(field), next, field, rate));
}

/* Two steps bring the field back to its own array, so they can be repeated. Sley then takes several steps in each pass
 * through memory. */
static sley_sequence record_two_steps(sley_array field, sley_array spare)
{
    sley_sequence two_steps;
    sley_must(sley_begin_sequence());
    step(spare, field);
    step(field, spare);
    sley_must(sley_end_sequence(&two_steps));
    return two_steps;
}

static void run(sley_array field, long steps)
{
    const sley_extent interior = interior_of(field);
    const double bytes_per_step = 2.0 * sizeof(float) * (double)(interior.size[0] * interior.size[1]);
    sley_array spare = sley_create_as(field.type, field.extent);
    sley_must(sley_copy(spare, field)); /* for the border */

    sley_sequence two_steps = record_two_steps(field, spare);
    sley_must(sley_replay_times(two_steps, 0)); /* so that compiling stays out of the timing */
    sley_must(sley_wait());

    const double start = now();
    double seconds = 0, progress = 0;
    long done = 0;
    while (progress < 1) {
        const long wanted =
            done == 0 ? 2 : 2 * (long)(0.05 * (double)done / seconds) + FEWEST_STEPS; /* a tenth of a second's worth */
        const long batch = steps && wanted > steps - done ? steps - done : wanted;
        sley_must(sley_replay_times(two_steps, batch / 2));
        if (batch % 2 == 1) { /* only the last batch can be odd */
            step(spare, field);
            sley_must(sley_copy(field, spare));
        }
        sley_must(sley_wait());
        done += batch;
        seconds = now() - start;
        progress = steps ? (double)done / (double)steps : fmin(seconds / default_seconds, 1);
        if (isatty(STDOUT_FILENO) || progress == 1)
            printf("%s[%-30.*s] %ld steps in %.2f s, as if at %.1f GB/s ", isatty(STDOUT_FILENO) ? "\r" : "",
                   (int)(30 * progress), "##############################", done, seconds,
                   bytes_per_step * (double)done / seconds / 1e9);
        (void)fflush(stdout);
    }
    printf("\n");
    sley_destroy_sequence(&two_steps);
    sley_destroy(&spare);
}

int main(int argc, char **argv)
{
    options chosen = parse_options(argc, argv);
    sley_must(sley_wait()); /* opens the device */
    printf("device %s (%s)\n", sley_device_name(), sley_device_description());
    if (!chosen.input) {
        chosen.input = "heat-start.npy";
        save_spiral(chosen.input, chosen.size                                   ? chosen.size
                                  : strncmp(sley_device_name(), "cuda", 4) == 0 ? 8192
                                                                                : 2048);
    }

    sley_array field = load_field(chosen.input);
    printf("loaded %s, %ld x %ld\n", chosen.input, (long)field.extent.size[0], (long)field.extent.size[1]);
    run(field, chosen.steps);
    print_preview(field);
    sley_must(sley_save_npy(chosen.output, field));
    printf("saved %s\n", chosen.output);
    if (chosen.picture)
        sley_must(sley_save_png(chosen.picture, field, &(sley_png_options){.map = SLEY_MAP_INFERNO}));
    sley_destroy(&field);
}
