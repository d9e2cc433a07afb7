#include "harness.h"
#include "idle.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_ROUNDS = 21, FEWEST_ROUNDS = 3, MAX_ROUNDS = 101 };

static const double batch_seconds = 4e-3;     /* long enough to hide the wait at its end */
static const double long_turn_seconds = 0.05; /* beside which waking the threads is nothing */

static bool has_no_peers;

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median_and_noise(double *values, int count, double *noise)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    *noise = (values[count - 1 - count / 4] - values[count / 4]) / 2 / values[count / 2];
    return values[count / 2];
}

double median(double *values, int count)
{
    double noise;
    return median_and_noise(values, count, &noise);
}

void give_up(const char *row_name, const char *reason)
{
    (void)fprintf(stderr, "sley-bench: %s: %s\n", row_name, reason);
    exit(EXIT_FAILURE);
}

void *download_all(sley_array array)
{
    if (!sley_valid(array))
        return NULL;
    void *const host = aligned_alloc(64, ((size_t)sley_count(array) * array.type.size + 63) / 64 * 64);
    if (!host)
        give_up("a check", "out of memory");
    sley_must(sley_download(host, sley_count(array), array));
    return host;
}

bool is_wanted(const benchmark *bench, const char *name)
{
    return !bench->only || strstr(name, bench->only);
}

void begin_group(benchmark *bench, const char *group)
{
    bench->group = group;
    printf("\n%s\n%-26s %10s %10s %-5s %7s %7s  %-13s %s\n", group, "", "Sley", "peer", "", "ratio", "noise", "target",
           "best peer");
}

void leave_out_peers(void)
{
    has_no_peers = true;
}

bool is_alone(void)
{
    return has_no_peers;
}

void add_peer(row *work, contender rival)
{
    if (!is_alone() && work->count < MAX_CONTENDERS)
        work->contenders[work->count++] = rival;
}

void add_peers(row *work, const peer *list, const char *job, const void *data)
{
    for (; list->name; list++)
        if (strcmp(list->job, job) == 0)
            add_peer(work, (contender){list->name, list->run, .work = data});
}

static void write_json_text(FILE *json, const char *key, const char *text)
{
    (void)fprintf(json, "\"%s\": \"", key);
    for (; *text; text++)
        (void)fprintf(json, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    (void)fputs("\", ", json);
}

static void print_result(const result *figures)
{
    char target[32] = "";
    if (figures->target > 0)
        (void)snprintf(target, sizeof target, "%.2f %s", figures->target,
                       figures->ratio >= figures->target ? "met" : "MISSED");
    if (is_alone())
        printf("%-26s %10.5g %-24s %6.1f%%\n", figures->name, figures->sley, figures->unit, 100 * figures->noise);
    else
        printf("%-26s %10.5g %10.5g %-5s %7.3f %6.1f%%  %-13s %s\n", figures->name, figures->sley, figures->best_peer,
               figures->unit, figures->ratio, 100 * figures->noise, target, figures->peer);
    (void)fflush(stdout);
}

static void write_result(benchmark *bench, const result *figures)
{
    (void)fputs(bench->rows_written++ ? ",\n  {" : "\n  {", bench->json);
    write_json_text(bench->json, "group", bench->group);
    write_json_text(bench->json, "row", figures->name);
    write_json_text(bench->json, "peer_name", figures->peer);
    write_json_text(bench->json, "unit", figures->unit);
    (void)fprintf(bench->json, "\"sley\": %.5g, \"peer\": %.5g, \"ratio\": %.4f, \"noise\": %.4f, \"target\": %g}",
                  figures->sley, figures->best_peer, figures->ratio, figures->noise, figures->target);
    (void)fflush(bench->json);
}

void report(benchmark *bench, const result *figures)
{
    const result own = {figures->name, "", figures->unit, figures->sley, .noise = figures->noise};
    const result *const shown = is_alone() ? &own : figures;
    print_result(shown);
    if (bench->json)
        write_result(bench, shown);
}

/* Peers queue their work on Sley's stream, so one wait serves all. */
static double seconds_per_run(const contender *runner, int runs)
{
    if (runner->time)
        return runner->time(runner->work, runs);
    if (runner->device)
        sley_must(sley_use_device(runner->device));
    sley_must(sley_wait());
    const double start = now();
    for (int k = 0; k < runs; k++)
        runner->run(runner->work);
    sley_must(sley_wait());
    return (now() - start) / runs;
}

typedef struct batch {
    int runs;
    double seconds;
} batch;

/* Also warms up: it compiles, touches the memory and wakes the threads. */
static batch choose_batch(const contender *runner)
{
    batch size = {1, seconds_per_run(runner, 1)};
    if (size.seconds > 1)
        return size;
    while ((size.seconds = seconds_per_run(runner, size.runs) * size.runs) < batch_seconds)
        size.runs *= 2;
    return size;
}

static bool is_on_cpu(void)
{
    return strcmp(sley_device_name(), "cpu") == 0;
}

/* A turn on the CPU waits for the last one's threads to sleep. A short one then wakes its own, with runs that are not
 * timed. */
static double take_turn(const row *work, const contender *runner, batch size)
{
    if (is_on_cpu()) {
        wait_for_idle_threads();
        if (size.seconds < long_turn_seconds)
            (void)seconds_per_run(runner, 1 + size.runs / 8);
    } else if (work->shares_gpu) {
        (void)seconds_per_run(runner, 1);
    }
    return seconds_per_run(runner, size.runs);
}

static result compare(const row *work, const char *peer_name, double sley_seconds, double peer_seconds)
{
    result figures = {work->name, peer_name, .ratio = peer_seconds / sley_seconds, .target = work->target};
    if (work->bytes > 0) {
        figures.unit = "GB/s";
        figures.sley = work->bytes / sley_seconds / 1e9;
    } else if (sley_seconds < 1e-3) {
        figures.unit = "us";
        figures.sley = 1e6 * sley_seconds;
    } else if (sley_seconds < 0.1) {
        figures.unit = "ms";
        figures.sley = 1e3 * sley_seconds;
    } else {
        figures.unit = "s";
        figures.sley = sley_seconds;
    }
    figures.best_peer = work->bytes > 0 ? figures.sley / figures.ratio : figures.sley * figures.ratio;
    return figures;
}

static result time_alone(const row *work, int rounds)
{
    double seconds[MAX_ROUNDS], noise;
    const batch size = choose_batch(&work->contenders[0]);
    for (int round = 0; round < rounds; round++)
        seconds[round] = take_turn(work, &work->contenders[0], size);
    result figures = compare(work, "", median_and_noise(seconds, rounds, &noise), 0);
    figures.best_peer = 0;
    figures.noise = noise;
    return figures;
}

/* Slow rows get fewer rounds, as each of those is long enough to be steady. */
static int affordable_rounds(int wanted, const batch *sizes, int count)
{
    const double row_seconds = 3;
    double round_seconds = 0;
    for (int k = 0; k < count; k++)
        round_seconds += sizes[k].seconds;
    while (wanted >= FEWEST_ROUNDS + 2 && wanted * round_seconds > row_seconds)
        wanted -= 2;
    return wanted;
}

result time_row(const benchmark *bench, const row *work)
{
    const int wanted = work->rounds > 0 && work->rounds <= MAX_ROUNDS ? work->rounds : DEFAULT_ROUNDS;
    if (is_alone())
        return time_alone(work, wanted);

    double seconds[MAX_CONTENDERS][MAX_ROUNDS] = {{0}}, typical[MAX_CONTENDERS] = {0}, sorted[MAX_ROUNDS];
    batch sizes[MAX_CONTENDERS];
    int best = 1;
    for (int k = 0; k < work->count; k++) {
        if (is_on_cpu())
            wait_for_idle_threads();
        sizes[k] = choose_batch(&work->contenders[k]);
    }
    const int rounds = affordable_rounds(wanted, sizes, work->count);
    for (int round = 0; round < rounds; round++) {
        for (int turn = 0; turn < work->count; turn++) {
            const int k = (turn + round) % work->count;
            seconds[k][round] = take_turn(work, &work->contenders[k], sizes[k]);
        }
    }
    for (int k = 0; k < work->count; k++) {
        typical[k] = median(memcpy(sorted, seconds[k], sizeof sorted), rounds);
        if (k > 1 && typical[k] < typical[best])
            best = k;
    }

    result figures = compare(work, work->contenders[best].name, typical[0], typical[best]);
    for (int round = 0; round < rounds; round++)
        sorted[round] = seconds[best][round] / seconds[0][round];
    figures.ratio = median_and_noise(sorted, rounds, &figures.noise); /* pairing cancels the machine's drift */
    for (int k = 1; bench->verbose && k < work->count; k++)
        printf("%37s %10.5g %s\n", "", compare(work, "", typical[0], typical[k]).best_peer, work->contenders[k].name);
    return figures;
}

double measure(benchmark *bench, const row *work)
{
    if (work->count < 2 && !is_alone()) {
        printf("%-26s skipped: no peer is installed\n", work->name);
        return 0;
    }
    const result figures = time_row(bench, work);
    report(bench, &figures);
    return figures.ratio;
}

typedef struct resetting {
    contender inner;
    void (*reset)(const void *data);
    const void *data;
} resetting;

static double time_after_resets(const void *shared, int runs)
{
    const resetting *const work = shared;
    double seconds = 0;
    for (int k = 0; k < runs; k++) {
        work->reset(work->data);
        sley_must(sley_wait());
        seconds -= now();
        work->inner.run(work->inner.work);
        sley_must(sley_wait());
        seconds += now();
    }
    return seconds / runs;
}

void measure_with_reset(benchmark *bench, row work, void (*reset)(const void *data), const void *data)
{
    resetting wrapped[MAX_CONTENDERS];
    for (int k = 0; k < work.count; k++) {
        contender *const one = &work.contenders[k];
        wrapped[k] = (resetting){*one, reset, data};
        if (one->run)
            *one = (contender){one->name, .work = &wrapped[k], .time = time_after_resets};
    }
    measure(bench, &work);
}
