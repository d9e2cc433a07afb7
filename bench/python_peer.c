#include "python_peer.h"

#include <omp.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static struct {
    pid_t id;
    FILE *requests, *replies;
} child;

static void start(void)
{
    static char python[] = "python3", script[] = BENCH_PYTHON_PEERS;
    int down[2], up[2];
    posix_spawn_file_actions_t actions;

/* Starts the threads, from which the child learns what cores it may use. */
#pragma omp parallel
    {
#pragma omp barrier
    }
    if (pipe(down) != 0 || pipe(up) != 0 || posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO) != 0 ||
        posix_spawn_file_actions_addclose(&actions, down[1]) != 0 ||
        posix_spawnp(&child.id, python, &actions, NULL, (char *[]){python, script, NULL}, environ) != 0 ||
        !(child.requests = fdopen(down[1], "w")) || !(child.replies = fdopen(up[0], "r")))
        give_up(script, "python3 can't be started");
    posix_spawn_file_actions_destroy(&actions);
    close(down[0]);
    close(up[1]);
}

/* Returns whether Python's peers take part. */
static bool start_if_needed(void)
{
    if (!is_alone() && !child.requests)
        start();
    return !is_alone();
}

void stop_python_peers(void)
{
    if (!child.requests)
        return;
    (void)fclose(child.requests);
    (void)fclose(child.replies);
    waitpid(child.id, NULL, 0);
    child.requests = NULL;
}

static void finish_request(char *reply, int size)
{
    if (fputc('\n', child.requests) < 0 || fflush(child.requests) != 0 || !fgets(reply, size, child.replies))
        give_up(BENCH_PYTHON_PEERS, "it has stopped");
}

static double time_peer(const void *name, int runs)
{
    char reply[64];
    (void)fprintf(child.requests, "time %s %d", (const char *)name, runs);
    finish_request(reply, sizeof reply);
    return strtod(reply, NULL);
}

static void send_list(sley_extent list)
{
    for (int k = 0; k < list.rank; k++)
        (void)fprintf(child.requests, "%c%ld", k ? ',' : ' ', list.size[k]);
}

static void add_installed(row *work)
{
    static char names[256]; /* which the contenders point into */
    char *rest;
    finish_request(names, sizeof names);
    for (const char *name = strtok_r(names, " \n", &rest); name; name = strtok_r(NULL, " \n", &rest))
        add_peer(work, (contender){name, .work = name, .time = time_peer});
}

void add_python_peers(row *work, bool on_gpu, int element_size, sley_extent extent, sley_extent axes)
{
    if (!start_if_needed())
        return;
    (void)fprintf(child.requests, "copy %s %d", on_gpu ? "cuda" : "cpu", element_size);
    send_list(extent);
    send_list(axes);
    (void)fputs(axes.rank ? "" : " interior", child.requests);
    work->shares_gpu = on_gpu;
    add_installed(work);
}

void add_numpy_sort(row *work, sley_type type, sley_index count)
{
    if (!start_if_needed())
        return;
    (void)fprintf(child.requests, "sort %s%u %ld", type.scalar == SLEY_FLOAT32 ? "float" : "uint", 8 * type.size,
                  count);
    add_installed(work);
}

void add_numpy_keyed(row *work, const char *job, sley_index count, int run)
{
    if (!start_if_needed())
        return;
    (void)fprintf(child.requests, "keyed %s %jd %d", job, count, run);
    add_installed(work);
}

void add_numpy_sorting(row *work, const char *job, sley_index count, int length, int k)
{
    if (!start_if_needed())
        return;
    (void)fprintf(child.requests, "sorting %s %jd %d %d", job, count, length, k);
    add_installed(work);
}

void add_python_job(row *work, const char *job, bool on_gpu, sley_index size)
{
    const int before = work->count;
    if (!start_if_needed())
        return;
    (void)fprintf(child.requests, "job %s %s %ld %d", on_gpu ? "cuda" : "cpu", job, size, omp_get_max_threads());
    add_installed(work);
    work->shares_gpu = on_gpu && work->count > before;
}

void add_python_shape(row *work, const char *job, bool on_gpu, sley_extent extent, bool is_double)
{
    const int before = work->count;
    if (!start_if_needed())
        return;
    (void)fprintf(child.requests, "shape %s %s %d %s", on_gpu ? "cuda" : "cpu", job, omp_get_max_threads(),
                  is_double ? "float64" : "float32");
    send_list(extent);
    add_installed(work);
    work->shares_gpu = on_gpu && work->count > before;
}

void sample_python_peer(const contender *runner, const sley_index *places, int count, double *values)
{
    const int size = 32 * count;
    char *const reply = malloc((size_t)size), *next = reply;
    if (!reply)
        give_up(runner->name, "out of memory");
    (void)fprintf(child.requests, "sample %s", runner->name);
    for (int k = 0; k < count; k++)
        (void)fprintf(child.requests, " %ld", places[k]);
    finish_request(reply, size);
    for (int k = 0; k < count; k++)
        values[k] = strtod(next, &next);
    free(reply);
}
