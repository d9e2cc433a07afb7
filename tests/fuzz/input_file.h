/* A file in memory, for the targets whose parsers take a path. */
#ifndef TESTS_FUZZ_INPUT_FILE_H
#define TESTS_FUZZ_INPUT_FILE_H

#include "fuzz.h"

#include <sley/sley.h>

#include <sys/mman.h>
#include <unistd.h>

static int descriptor;
static char input_path[32];

static void ignore(sley_status status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
}

__attribute__((constructor)) static void start(void)
{
    descriptor = memfd_create("input", 0);
    require(descriptor >= 0 && setenv("SLEY_DEVICE", "cpu", 1) == 0);
    (void)snprintf(input_path, sizeof input_path, "/proc/self/fd/%d", descriptor);
    sley_use_handler((sley_handler){ignore, NULL});
}

static inline void set_file(const void *bytes, size_t size)
{
    require(pwrite(descriptor, bytes, size, 0) == (ssize_t)size && ftruncate(descriptor, (off_t)size) == 0);
}

/* The error blames the file, and not the machine. */
static inline void check_refusal(sley_status status)
{
    require(status != SLEY_ERROR_MEMORY && status != SLEY_ERROR_IO);
    require(strstr(sley_error(), input_path));
}

#endif
