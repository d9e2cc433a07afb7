/* A disk that fills, or kills the process, on cue. The static library's open, write and fsync are the ones defined
 * here, so a test includes this first. */
#ifndef TESTS_FAILING_DISK_H
#define TESTS_FAILING_DISK_H

#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool lacks_unnamed_files, dies_when_doomed;
static int calls, doomed; /* the write or fsync with that number finds the disk full */

static bool is_full(void)
{
    if (++calls != doomed)
        return false;
    if (dies_when_doomed)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
ssize_t write(int file, const void *bytes, size_t size)
{
    return is_full() ? -1 : syscall(SYS_write, file, bytes, size < 100 ? size : 100);
}

int fsync(int file)
{
    return is_full() ? -1 : (int)syscall(SYS_fsync, file);
}

int open(const char *path, int flags, ...)
{
    const bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = is_unnamed || (flags & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    errno = EOPNOTSUPP;
    return is_unnamed && lacks_unnamed_files ? -1 : openat(AT_FDCWD, path, flags, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
