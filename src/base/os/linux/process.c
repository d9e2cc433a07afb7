#include "base/os/process.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int sly_process_id(void)
{
    return getpid();
}

const char *sly_program_name(void)
{
    return program_invocation_short_name;
}

char *const *sly_utf8_arguments(char *const *given)
{
    return given;
}

void sly_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

bool sly_at_exit(void (*function)(void))
{
    return atexit(function) == 0;
}

static bool add_if_program(sly_text *path, const char *folder, int length, const char *name)
{
    sly_text candidate = {0};
    struct stat facts;
    sly_text_format(&candidate, "%.*s%s%s", length, folder, length > 0 ? "/" : "", name);
    const bool is_program = !candidate.failed && stat(candidate.data, &facts) == 0 && S_ISREG(facts.st_mode) &&
                            access(candidate.data, X_OK) == 0;
    if (is_program)
        sly_text_add(path, candidate.data);
    path->failed |= candidate.failed;
    sly_text_free(&candidate);
    return is_program || path->failed;
}

bool sly_find_program(sly_text *path, const char *name)
{
    if (strchr(name, '/'))
        return add_if_program(path, "", 0, name);
    for (const char *folder = sly_variable("PATH"); folder && *folder;) {
        const size_t length = strcspn(folder, ":");
        if (folder[0] == '/' && add_if_program(path, folder, (int)length, name))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

sley_status sly_make_private_folder(sly_text *path)
{
    const char *const parents[] = {sly_variable("TMPDIR"), "/tmp"};
    for (int k = 0; k < SLY_LENGTH(parents); k++) {
        if (!parents[k] || parents[k][0] != '/')
            continue;
        sly_text_free(path);
        sly_text_format(path, "%s/sley-XXXXXX", parents[k]);
        if (path->failed || mkdtemp(path->data))
            return sly_text_status(path);
    }
    return sly_fail(SLEY_ERROR_IO, "can't make a folder in /tmp: %s", sly_errno_text(errno));
}

void sly_remove_folder(const char *path)
{
    DIR *const folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        (void)unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    (void)rmdir(path);
}

/* A library that is preloaded for this program, such as a profiler, is not meant for the other. */
static char **environment_for(char *temporary)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **const list = calloc(count + 2, sizeof *list);
    for (size_t k = 0; list && k < count; k++)
        if (!sly_starts_with(environ[k], "TMPDIR=") && !sly_starts_with(environ[k], "LD_PRELOAD="))
            list[kept++] = environ[k];
    if (list)
        list[kept] = temporary;
    return list;
}

/* Returns an errno value. The program gets none of this one's files, and the usual handling of signals. */
static int spawn(pid_t *child, const char *const *arguments, char *const *environment, const char *log)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    char *const *list; /* which it does not change */
    memcpy(&list, &arguments, sizeof list);
    sigemptyset(&none);
    sigfillset(&all);
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setsigmask(&attributes, &none);
    (void)posix_spawnattr_setsigdefault(&attributes, &all);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (error == 0)
        error = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                                 S_IRUSR | S_IWUSR);
    if (error == 0)
        error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    if (error == 0)
        error = posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
    if (error == 0)
        error = posix_spawn(child, arguments[0], &files, &attributes, list, environment);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

sley_status sly_run_program(const char *const *arguments, const char *folder, const char *log)
{
    sly_text temporary = {0};
    pid_t child = 0;
    int outcome = 0;
    sly_text_format(&temporary, "TMPDIR=%s", folder);
    char **const environment = temporary.failed ? NULL : environment_for(temporary.data);
    const int error = environment ? spawn(&child, arguments, environment, log) : ENOMEM;
    free(environment);
    sly_text_free(&temporary);
    if (error != 0)
        return sly_fail(error == ENOMEM ? SLEY_ERROR_MEMORY : SLEY_ERROR_IO, "can't run %s: %s", arguments[0],
                        sly_errno_text(error));
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    return outcome == 0 ? SLEY_OK : sly_fail(SLEY_ERROR_COMPILE, "%s failed", arguments[0]);
}

/* The shell splits CC, as make's does. */
sley_status sly_run_c_compiler(const char *const *arguments)
{
    static const char *const start[] = {"/bin/sh", "-c", "exec ${CC:-cc} \"$@\" >&2", "sley"};
    sly_text words = {0};
    pid_t child;
    int outcome = 0;
    sly_text_add_bytes(&words, start, sizeof start);
    do
        sly_text_add_bytes(&words, arguments, sizeof *arguments);
    while (*arguments++);
    const int error = words.failed ? ENOMEM : posix_spawn(&child, start[0], NULL, NULL, (void *)words.data, environ);
    sly_text_free(&words);
    if (error != 0 || waitpid(child, &outcome, 0) != child)
        return sly_fail(SLEY_ERROR_IO, "can't run %s: %s", start[0], sly_errno_text(error ? error : errno));
    if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == 127)
        return sly_fail(SLEY_ERROR_IO, SLY_NO_C_COMPILER);
    return outcome == 0 ? SLEY_OK : SLEY_ERROR_COMPILE;
}

static bool is_traced(void)
{
    static const char field[] = "TracerPid:";
    char line[128];
    bool is = false;
    FILE *const status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status))
        is |= sly_starts_with(line, field) && strtol(line + strlen(field), NULL, 10) != 0;
    if (status)
        (void)fclose(status);
    return is;
}

const char *sly_find_watcher(void)
{
    static const char *const marks[] = {"__asan_init", "__hwasan_init", "__msan_init", "__tsan_init",
                                        "__ubsan_handle_add_overflow"};
    bool is_sanitized = false;
    for (int k = 0; k < SLY_LENGTH(marks); k++)
        is_sanitized |= dlsym(RTLD_DEFAULT, marks[k]) != NULL;
    (void)dlerror();
    if (is_sanitized)
        return "a sanitizer";
    return is_traced() ? "a debugger" : NULL;
}
