#include "listing.h"

#include "base/file.h"
#include "base/util.h"
#include "runtime/launch/flat_kernel.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static sley_status find_headers(char path[PATH_MAX])
{
    static const char *const places[] = {TO_INSTALLED_HEADERS, "include"};
    char self[PATH_MAX / 2] = {0}, header[PATH_MAX + 16];
    char *const slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    for (int k = 0; slash && k < SLY_LENGTH(places); k++) {
        (void)snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - self), self, places[k]);
        (void)snprintf(header, sizeof header, "%s/sley/sley.h", path);
        if (access(header, R_OK) == 0)
            return SLEY_OK;
    }
    return sly_fail(SLEY_ERROR_IO, "Sley's headers are not in " TO_INSTALLED_HEADERS ", from the folder of '%s'", self);
}

static sley_status run(const char *const words[static 1], const char *file)
{
    const union {
        const char *const *given;
        char *const *taken; /* posix_spawn only reads them */
    } arguments = {words};
    pid_t child;
    SLY_ASSUME(arguments.taken);
    int how = 0;
    (void)fflush(stdout);
    const int error = posix_spawn(&child, "/bin/sh", NULL, NULL, arguments.taken, environ);
    if (error != 0 || waitpid(child, &how, 0) != child)
        return sly_fail(SLEY_ERROR_IO, "can't run %s: %s", words[0], sly_errno_text(error ? error : errno));
    if (WIFEXITED(how) && WEXITSTATUS(how) == 127)
        return sly_fail(SLEY_ERROR_IO, "there is no C compiler: install gcc or clang, or name one in CC");
    return how == 0 ? SLEY_OK : sly_fail(SLEY_ERROR_COMPILE, "the host compiler can't build '%s'", file);
}

/* The shell splits CC, as make's does. Unused sections go, and with them whatever the file needs from the rest of its
 * program. A header may count on its includer for <sley/sley.h>. */
static sley_status build(const char *file, const char *const *flags, const char *library)
{
    char headers[PATH_MAX];
    const char *words[MOST_FLAGS + 32] = {"/bin/sh",
                                          "-c",
                                          "exec ${CC:-cc} \"$@\" >&2",
                                          "sley",
                                          "-DSLEY_LISTING_",
                                          "-w",
                                          "-shared",
                                          "-fPIC",
                                          "-fvisibility=hidden",
                                          "-ffunction-sections",
                                          "-fdata-sections",
                                          "-Wl,--gc-sections",
                                          "-o",
                                          library,
                                          "-I",
                                          headers};
    const char *const dot = strrchr(file, '.');
    int count = 0;
    while (words[count])
        count++;
    while (*flags)
        words[count++] = *flags++;
    if (!dot || strcmp(dot, ".c") != 0) {
        words[count++] = "-include";
        words[count++] = "sley/sley.h";
    }
    words[count++] = "-xc";
    words[count++] = file;
    const sley_status status = find_headers(headers);
    return status == SLEY_OK ? run(words, file) : status;
}

/* As a launch would see them. */
static sley_status flatten(sley_listed_ *listed)
{
    sley_status status = SLEY_OK;
    for (; status == SLEY_OK && listed; listed = listed->next) {
        const sly_flat_kernel *flat;
        if (listed->kernel->flattened && (status = sly_flatten_kernel(listed->kernel, &flat)) == SLEY_OK)
            listed->kernel = &flat->kernel;
    }
    return status;
}

static sley_status load(const char *library, const sley_listed_ **kernels)
{
    void *const handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return sly_fail(SLEY_ERROR_IO, "can't load the file's kernels: %s", dlerror());
    sley_unit_ *const *const unit = dlsym(handle, "sley_listed_unit_");
    if (unit && *unit)
        sley_register_unit_(*unit);
    sley_listed_ *const *const list = dlsym(handle, "sley_listing_");
    *kernels = list ? *list : NULL;
    return list ? flatten(*list) : SLEY_OK;
}

/* A compiler would answer a binary file with thousands of lines. */
static sley_status check_source(const char *file)
{
    char start[256] = {0};
    sly_reader reader;
    sley_status status = sly_open_reader(&reader, file);
    if (status == SLEY_OK && reader.size < 0)
        status = sly_fail(SLEY_ERROR_IO, "'%s' is not a regular file", file);
    const size_t size = status == SLEY_OK ? (size_t)sly_min(reader.size, sizeof start) : 0;
    if (status == SLEY_OK)
        status = sly_read(&reader, start, size);
    sly_close_reader(&reader);
    return status == SLEY_OK && memchr(start, 0, size)
               ? sly_fail(SLEY_ERROR_FORMAT, "'%s' is not C source: to check a program, run it with SLEY_DEVICE=check",
                          file)
               : status;
}

sley_status list_kernels(const char *file, const char *const *flags, const sley_listed_ **kernels)
{
    const char *const temporary = sly_variable("TMPDIR") ? sly_variable("TMPDIR") : "/tmp";
    char folder[PATH_MAX], library[PATH_MAX + 16];
    sley_status status = check_source(file);
    if (status != SLEY_OK)
        return status;

    (void)snprintf(folder, sizeof folder, "%s/sley-XXXXXX", temporary);
    if (!mkdtemp(folder))
        return sly_fail(SLEY_ERROR_IO, "can't make a folder in '%s': %s", temporary, sly_errno_text(errno));
    (void)snprintf(library, sizeof library, "%s/kernels.so", folder);
    status = build(file, flags, library);
    if (status == SLEY_OK)
        status = load(library, kernels);
    (void)unlink(library);
    (void)rmdir(folder);
    return status;
}
