/* Runs each generated kernel on the CPU, as the host compiler built it, and on the device in SLEY_DEVICE. */
#include "programs.h"

#include <stdio.h>
#include <stdlib.h>

enum { INDICES = 64, SKIPPED = 77 };

typedef struct program {
    long seed;
    sley_status (*run)(sley_array sums);
} program;

#define DEFINE_RUN(seed)                                                   \
    static sley_status run##seed(sley_array sums)                          \
    {                                                                      \
        sley_array cells = sley_zeros(element##seed, INDICES);             \
        const sley_status status = kernel##seed(sums.extent, sums, cells); \
        sley_must(sley_destroy(&cells));                                   \
        return status;                                                     \
    }
PROGRAMS(DEFINE_RUN)

#define ENTRY(seed) {seed, run##seed},
static const program programs[] = {PROGRAMS(ENTRY)};

static bool run_on(const char *device, const program *which, uint64_t *sums)
{
    sley_must(sley_use_device(device));
    sley_array wrap = sley_wrap(sums, INDICES);
    const bool has_run = which->run(wrap) == SLEY_OK;
    return sley_destroy(&wrap) == SLEY_OK && has_run;
}

static bool agrees(const program *which)
{
    uint64_t expected[INDICES] = {0}, got[INDICES] = {0};
    if (!run_on("cpu", which, expected) || !run_on(NULL, which, got)) {
        printf("seed %ld failed: %s\n", which->seed, sley_error());
        return false;
    }
    for (int k = 0; k < INDICES; k++) {
        if (got[k] != expected[k]) {
            printf("seed %ld differs at index %d\n", which->seed, k);
            return false;
        }
    }
    return true;
}

int main(void)
{
    const int count = sizeof programs / sizeof *programs;
    int agreed = 0;
    if (strcmp(sley_device_name(), "none") == 0) {
        printf("skipped: %s\n", sley_error());
        return SKIPPED;
    }
    for (int k = 0; k < count; k++)
        agreed += agrees(&programs[k]);
    printf("%d of %d programs from seed %ld agree on %s\n", agreed, count, programs[0].seed, sley_device_name());
    return agreed != count;
}
