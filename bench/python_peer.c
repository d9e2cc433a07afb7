#include "python_peer.h"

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
    static const char *const names[] = {"PyTorch", "CuPy", "NumPy"};
    char installed[64];
    finish_request(installed, sizeof installed);
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (strstr(installed, names[k]))
            work->contenders[work->count++] = (contender){names[k], .work = names[k], .time = time_peer};
}

void add_python_peers(row *work, bool on_gpu, int element_size, sley_extent extent, sley_extent axes)
{
    if (!child.requests)
        start();
    (void)fprintf(child.requests, "set %s %d", on_gpu ? "cuda" : "cpu", element_size);
    send_list(extent);
    send_list(axes);
    (void)fputs(axes.rank ? "" : " interior", child.requests);
    work->shares_gpu = on_gpu;
    add_installed(work);
}

void add_numpy_sort(row *work, sley_type type, sley_index count)
{
    if (!child.requests)
        start();
    (void)fprintf(child.requests, "sort %s%u %ld", type.scalar == SLEY_FLOAT32 ? "float" : "uint", 8 * type.size,
                  count);
    add_installed(work);
}
