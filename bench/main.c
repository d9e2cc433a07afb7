/* sley-bench: Sley beside its peers, on each device. docs/performance.md gives the method. */
#include "python_peer.h"
#include "rows.h"

#include <sley/sley.h>

#include <omp.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: sley-bench [--group cuda|opencl|cpu|algorithms|endurance|build] [--only TEXT] [--threads N]\n"
    "                  [--json FILE] [--verbose]\n"
    "  --group    run one group of rows\n"
    "  --only     run the rows whose names contain TEXT\n"
    "  --threads  run the CPU's rows on N threads, instead of on 2 and then on all\n"
    "  --json     also write the rows to FILE\n"
    "  --verbose  show every peer, not just the best\n";

/* The CPU's rows run on each of these counts of threads, up to a 0. */
static int thread_counts[3];

static void run_on_gpu(benchmark *bench, const char *self)
{
    char group[400];
    if (strncmp(sley_list_device(0), "cuda", 4) != 0) {
        printf("\ncuda: skipped, as there is no GPU\n");
        return;
    }
    sley_must(sley_use_device("cuda"));
    (void)snprintf(group, sizeof group, "cuda (%s), arrays of 1 GiB", sley_device_description());
    begin_group(bench, group);
    run_stream_rows(bench, true, 1L << 30);
    run_dot_rows(bench, true, 1L << 30);
    run_tile_rows(bench, true);
    run_record_rows(bench, true);
    run_copy_rows(bench, true);
    run_permutation_rows(bench, true);
    run_launch_row(bench);
    run_transfer_rows(bench);
    run_compile_rows(bench, self);
    sley_must(sley_trim());
}

static void run_algorithms(benchmark *bench)
{
    char group[400];
    if (strncmp(sley_list_device(0), "cuda", 4) == 0) {
        sley_must(sley_use_device("cuda"));
        (void)snprintf(group, sizeof group, "cuda (%s), algorithms", sley_device_description());
        begin_group(bench, group);
        run_gpu_algorithm_rows(bench);
        sley_must(sley_trim());
    }
    sley_must(sley_use_device("cpu"));
    for (const int *threads = thread_counts; *threads; threads++) {
        omp_set_num_threads(*threads);
        (void)snprintf(group, sizeof group, "cpu (%s), %d threads, algorithms", sley_device_description(), *threads);
        begin_group(bench, group);
        run_cpu_algorithm_rows(bench, *threads > 2);
    }
    stop_python_peers();
}

static void run_on_opencl(benchmark *bench)
{
    char group[400];
    bool has_opencl = false;
    for (int k = 0; sley_list_device(k); k++)
        has_opencl |= strcmp(sley_list_device(k), "opencl:0") == 0;
    const char *const gpu = strncmp(sley_list_device(0), "cuda", 4) == 0 && sley_use_device("cuda") == SLEY_OK
                                ? sley_device_description()
                                : NULL;
    if (!gpu || !has_opencl || sley_use_device("opencl") != SLEY_OK || strcmp(gpu, sley_device_description()) != 0) {
        printf("\nopencl: skipped, as no GPU has both CUDA and OpenCL\n");
        return;
    }
    (void)snprintf(group, sizeof group, "opencl (%s), arrays of 1 GiB", gpu);
    begin_group(bench, group);
    run_opencl_rows(bench, 1L << 30);
}

static void run_on_cpu(benchmark *bench, int threads, bool is_last)
{
    /* Three arrays fit in the cores' own caches, or in no cache. */
    const long own_cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
    const int64_t sizes[] = {(own_cache > 0 ? own_cache : 512L << 10) / 4 * threads, 256L << 20};
    char group[400];
    sley_must(sley_use_device("cpu"));
    omp_set_num_threads(threads);
    for (int k = 0; k < 2; k++) {
        (void)snprintf(group, sizeof group, "cpu (%s), %d threads, arrays of %ld %s", sley_device_description(),
                       threads, sizes[k] >> (k ? 20 : 10), k ? "MiB" : "KiB");
        begin_group(bench, group);
        run_stream_rows(bench, false, sizes[k]);
        run_dot_rows(bench, false, sizes[k]);
        if (k == 0) {
            run_tile_rows(bench, false);
            run_short_launch_rows(bench, threads);
            run_record_rows(bench, false);
        }
    }
    (void)snprintf(group, sizeof group, "cpu (%s), %d threads, copies", sley_device_description(), threads);
    begin_group(bench, group);
    run_copy_rows(bench, false);
    if (is_last)
        run_permutation_rows(bench, false);
}

static void run_groups(benchmark *bench, const char *group, const char *self)
{
    if (!group || strcmp(group, "cuda") == 0)
        run_on_gpu(bench, self);
    if (!group || strcmp(group, "opencl") == 0)
        run_on_opencl(bench);
    if (!group || strcmp(group, "cpu") == 0)
        for (const int *threads = thread_counts; *threads; threads++)
            run_on_cpu(bench, *threads, !threads[1]);
    if (!group || strcmp(group, "algorithms") == 0)
        run_algorithms(bench);
    if (!group || strcmp(group, "endurance") == 0) {
        char name[400];
        sley_must(sley_use_device(NULL));
        (void)snprintf(name, sizeof name, "%s (%s), endurance", sley_device_name(), sley_device_description());
        begin_group(bench, name);
        run_endurance_rows(bench);
    }
    if (!group || strcmp(group, "build") == 0) {
        sley_must(sley_use_device("cpu"));
        begin_group(bench, "build");
        run_build_row(bench);
    }
}

static bool is_group(const char *name)
{
    return strcmp(name, "cuda") == 0 || strcmp(name, "opencl") == 0 || strcmp(name, "cpu") == 0 ||
           strcmp(name, "algorithms") == 0 || strcmp(name, "endurance") == 0 || strcmp(name, "build") == 0;
}

static bool choose_threads(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);
    thread_counts[0] = (int)count;
    thread_counts[1] = 0;
    return *end == '\0' && count > 0 && count <= 4096;
}

int main(int argc, char **argv)
{
    benchmark bench = {0};
    const char *group = NULL, *json = NULL;
    const int all_threads = omp_get_max_threads();
    thread_counts[0] = all_threads > 2 ? 2 : all_threads;
    thread_counts[1] = all_threads > 2 ? all_threads : 0;
    for (int k = 1; k < argc; k++) {
        if (strcmp(argv[k], "--first-launch") == 0) {
            sley_must(sley_use_device("cuda"));
            time_first_launch();
            return EXIT_SUCCESS;
        }
        if (strcmp(argv[k], "--verbose") == 0) {
            bench.verbose = true;
        } else if (strcmp(argv[k], "--group") == 0 && k + 1 < argc && is_group(argv[k + 1])) {
            group = argv[++k];
        } else if (strcmp(argv[k], "--only") == 0 && k + 1 < argc) {
            bench.only = argv[++k];
        } else if (strcmp(argv[k], "--threads") == 0 && k + 1 < argc && choose_threads(argv[k + 1])) {
            k++;
        } else if (strcmp(argv[k], "--json") == 0 && k + 1 < argc) {
            json = argv[++k];
        } else {
            (void)fputs(usage, stderr);
            return strcmp(argv[k], "--help") == 0 ? EXIT_SUCCESS : 2;
        }
    }

    if (json && (!(bench.json = fopen(json, "w")) || fputs("[", bench.json) < 0))
        give_up(json, "can't be written");
    run_groups(&bench, group, argv[0]);
    if (json && (fputs("\n]\n", bench.json) < 0 || fclose(bench.json) != 0))
        give_up(json, "can't be written");
}
