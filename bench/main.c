/* sley-bench: Sley beside its peers, on each device. docs/performance.md gives the method. */
#include "python_peer.h"
#include "rows.h"

#include <sley/sley.h>

#include <omp.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: sley-bench [--group NAME]... [--device cuda|cpu|best] [--only TEXT] [--threads N] [--small]\n"
    "                  [--alone] [--json FILE] [--verbose]\n"
    "  --group    run these groups: everyday, variants, shapes, cuda, opencl, cpu, algorithms, keyed, sorting,\n"
    "             particles, algebra, endurance, build\n"
    "  --device   run the everyday rows, variants, shapes, algorithms, particles and algebra on one device\n"
    "  --only     run the rows whose names contain TEXT\n"
    "  --threads  run the CPU's rows on N threads, instead of on all, and for some groups also on 2\n"
    "  --small    give the CPU's everyday rows, variants and shapes small sizes, for a quick look\n"
    "  --alone    check and time only Sley, with no peers, to compare two builds\n"
    "  --json     also write the rows to FILE\n"
    "  --verbose  show every peer, not just the best\n";

static struct {
    const char *self;
    bool skips_gpu, skips_cpu;
    int thread_counts[3]; /* the CPU's rows run on each of these, up to a 0 */
    int most_threads;
} options;

static bool has_gpu(void)
{
    return strncmp(sley_list_device(0), "cuda", 4) == 0;
}

static void begin_gpu_group(benchmark *bench, const char *subject)
{
    static char group[400];
    sley_must(sley_use_device("cuda"));
    (void)snprintf(group, sizeof group, "cuda (%s), %s", sley_device_description(), subject);
    begin_group(bench, group);
}

static void begin_cpu_group(benchmark *bench, int threads, const char *subject)
{
    static char group[400];
    sley_must(sley_use_device("cpu"));
    omp_set_num_threads(threads);
    (void)snprintf(group, sizeof group, "cpu (%s), %d threads, %s", sley_device_description(), threads, subject);
    begin_group(bench, group);
}

static void run_on_each_device(benchmark *bench, const char *subject, void (*run_rows)(benchmark *, bool on_gpu))
{
    if (has_gpu() && !options.skips_gpu) {
        begin_gpu_group(bench, subject);
        run_rows(bench, true);
    }
    if (!options.skips_cpu) {
        char sized[64];
        (void)snprintf(sized, sizeof sized, "%s%s", subject, bench->small ? ", small" : "");
        begin_cpu_group(bench, options.most_threads, sized);
        run_rows(bench, false);
    }
}

static void run_everyday(benchmark *bench)
{
    run_on_each_device(bench, "everyday", run_everyday_rows);
}

static void run_variants(benchmark *bench)
{
    run_on_each_device(bench, "variants", run_variant_rows);
}

static void run_shapes(benchmark *bench)
{
    run_on_each_device(bench, "shapes", run_shape_rows);
}

static void run_particles(benchmark *bench)
{
    run_on_each_device(bench, "particles", run_particle_rows);
}

static void run_algebra(benchmark *bench)
{
    run_on_each_device(bench, "algebra", run_linear_algebra_rows);
}

static void run_on_gpu(benchmark *bench)
{
    if (!has_gpu()) {
        printf("\ncuda: skipped, as there is no GPU\n");
        return;
    }
    begin_gpu_group(bench, "arrays of 1 GiB");
    run_stream_rows(bench, true, 1L << 30);
    run_dot_rows(bench, true, 1L << 30);
    run_tile_rows(bench, true);
    run_record_rows(bench, true);
    run_copy_rows(bench, true);
    run_permutation_rows(bench, true);
    run_launch_row(bench);
    run_transfer_rows(bench);
    run_compile_rows(bench, options.self);
    sley_must(sley_trim());
}

static void run_algorithms(benchmark *bench)
{
    if (has_gpu() && !options.skips_gpu) {
        begin_gpu_group(bench, "algorithms");
        run_gpu_algorithm_rows(bench);
        sley_must(sley_trim());
    }
    for (const int *threads = options.thread_counts; *threads && !options.skips_cpu; threads++) {
        begin_cpu_group(bench, *threads, "algorithms");
        run_cpu_algorithm_rows(bench, *threads > 2);
    }
}

static void run_keyed(benchmark *bench)
{
    run_on_each_device(bench, "keyed", run_keyed_rows);
}

static void run_sorting(benchmark *bench)
{
    run_on_each_device(bench, "sorting", run_sorting_rows);
}

static void run_on_opencl(benchmark *bench)
{
    char group[400];
    bool has_opencl = false;
    for (int k = 0; sley_list_device(k); k++)
        has_opencl |= strcmp(sley_list_device(k), "opencl:0") == 0;
    const char *const gpu = has_gpu() && sley_use_device("cuda") == SLEY_OK ? sley_device_description() : NULL;
    if (!gpu || !has_opencl || sley_use_device("opencl") != SLEY_OK || strcmp(gpu, sley_device_description()) != 0) {
        printf("\nopencl: skipped, as no GPU has both CUDA and OpenCL\n");
        return;
    }
    (void)snprintf(group, sizeof group, "opencl (%s), arrays of 1 GiB", gpu);
    begin_group(bench, group);
    run_opencl_rows(bench, 1L << 30);
}

static void run_on_threads(benchmark *bench, int threads)
{
    /* Three arrays fit in the cores' own caches, or in no cache. */
    const long own_cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
    const int64_t small = (own_cache > 0 ? own_cache : 512L << 10) / 4 * threads, large = 256L << 20;
    char subject[64];
    (void)snprintf(subject, sizeof subject, "arrays of %ld KiB", small >> 10);
    begin_cpu_group(bench, threads, subject);
    run_stream_rows(bench, false, small);
    run_dot_rows(bench, false, small);
    run_tile_rows(bench, false);
    run_short_launch_rows(bench, threads);
    run_record_rows(bench, false);

    begin_cpu_group(bench, threads, "arrays of 256 MiB");
    run_stream_rows(bench, false, large);
    run_dot_rows(bench, false, large);

    begin_cpu_group(bench, threads, "copies");
    run_copy_rows(bench, false);
    if (threads == options.most_threads)
        run_permutation_rows(bench, false);
}

static void run_on_cpu(benchmark *bench)
{
    for (const int *threads = options.thread_counts; *threads; threads++)
        run_on_threads(bench, *threads);
}

static void run_endurance(benchmark *bench)
{
    char name[400];
    sley_must(sley_use_device(NULL));
    (void)snprintf(name, sizeof name, "%s (%s), endurance", sley_device_name(), sley_device_description());
    begin_group(bench, name);
    run_endurance_rows(bench);
}

static void run_build(benchmark *bench)
{
    sley_must(sley_use_device("cpu"));
    begin_group(bench, "build");
    run_build_row(bench);
}

static struct group {
    const char *name;
    void (*run)(benchmark *bench);
    bool is_chosen;
} groups[] = {
    {"everyday", .run = run_everyday},     {"variants", .run = run_variants},
    {"shapes", .run = run_shapes},         {"cuda", .run = run_on_gpu},
    {"opencl", .run = run_on_opencl},      {"cpu", .run = run_on_cpu},
    {"algorithms", .run = run_algorithms}, {"keyed", .run = run_keyed},
    {"sorting", .run = run_sorting},       {"particles", .run = run_particles},
    {"algebra", .run = run_algebra},       {"endurance", .run = run_endurance},
    {"build", .run = run_build},           {0},
};

static void run_groups(benchmark *bench)
{
    bool runs_all = true;
    for (const struct group *group = groups; group->name; group++)
        runs_all &= !group->is_chosen;
    for (const struct group *group = groups; group->name; group++) {
        if (!runs_all && !group->is_chosen)
            continue;
        const double start = now();
        group->run(bench);
        printf("group %s took %.0f s\n", group->name, now() - start);
    }
    stop_python_peers();
}

static bool choose_group(const char *name)
{
    for (struct group *group = groups; group->name; group++) {
        if (strcmp(group->name, name) == 0) {
            group->is_chosen = true;
            return true;
        }
    }
    return false;
}

static bool choose_device(const char *name)
{
    if (strcmp(name, "best") == 0)
        name = has_gpu() ? "cuda" : "cpu";
    options.skips_cpu = strcmp(name, "cuda") == 0;
    options.skips_gpu = strcmp(name, "cpu") == 0;
    if (options.skips_cpu && !has_gpu())
        give_up("--device cuda", "there is no GPU");
    return options.skips_cpu || options.skips_gpu;
}

static bool choose_threads(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);
    options.thread_counts[0] = options.most_threads = (int)count;
    options.thread_counts[1] = 0;
    return *end == '\0' && count > 0 && count <= 4096;
}

static bool take_option(benchmark *bench, const char **json, const char *option, const char *value)
{
    if (strcmp(option, "--group") == 0)
        return choose_group(value);
    if (strcmp(option, "--device") == 0)
        return choose_device(value);
    if (strcmp(option, "--threads") == 0)
        return choose_threads(value);
    if (strcmp(option, "--only") == 0)
        bench->only = value;
    else if (strcmp(option, "--json") == 0)
        *json = value;
    else
        return false;
    return true;
}

int main(int argc, char **argv)
{
    benchmark bench = {0};
    const char *json = NULL;
    options.self = argv[0];
    options.most_threads = omp_get_max_threads();
    options.thread_counts[0] = options.most_threads > 2 ? 2 : options.most_threads;
    options.thread_counts[1] = options.most_threads > 2 ? options.most_threads : 0;
    for (int k = 1; k < argc; k++) {
        if (strcmp(argv[k], "--first-launch") == 0) {
            sley_must(sley_use_device("cuda"));
            time_first_launch();
            return EXIT_SUCCESS;
        }
        if (strcmp(argv[k], "--verbose") == 0) {
            bench.verbose = true;
        } else if (strcmp(argv[k], "--alone") == 0) {
            leave_out_peers();
        } else if (strcmp(argv[k], "--small") == 0) {
            bench.small = true;
        } else if (k + 1 < argc && take_option(&bench, &json, argv[k], argv[k + 1])) {
            k++;
        } else {
            (void)fputs(usage, stderr);
            return strcmp(argv[k], "--help") == 0 ? EXIT_SUCCESS : 2;
        }
    }

    if (json && (!(bench.json = fopen(json, "w")) || fputs("[", bench.json) < 0))
        give_up(json, "can't be written");
    run_groups(&bench);
    if (json && (fputs("\n]\n", bench.json) < 0 || fclose(bench.json) != 0))
        give_up(json, "can't be written");
}
