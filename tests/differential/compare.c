/* Runs each generated kernel on the CPU, as the host compiler built it, and on the device in SLEY_DEVICE. */
#include "programs.h"

#include <stdio.h>
#include <stdlib.h>

enum { INDICES = 64, SKIPPED = 77 };

typedef struct program {
    long seed;
    sley_status (*run)(sley_array sums);
} program;

#define DEFINE_RUN(seed)                                                     \
    static sley_status run##seed(sley_array sums)                            \
    {                                                                        \
        sley_array cells = sley_zeros(element##seed, INDICES);               \
        const sley_status status = kernel##seed(sums.extent, sums, cells);   \
        const sley_status waited = status == SLEY_OK ? sley_wait() : status; \
        const sley_status destroyed = sley_destroy(&cells);                  \
        return waited == SLEY_OK ? destroyed : waited;                       \
    }
PROGRAMS(DEFINE_RUN)

#define ENTRY(seed) {seed, run##seed},
static const program programs[] = {PROGRAMS(ENTRY)};

static sley_status run_on(const char *device, const program *which, uint64_t *sums)
{
    sley_must(sley_use_device(device));
    sley_array wrap = sley_wrap(sums, INDICES);
    const sley_status launched = which->run(wrap), copied = sley_destroy(&wrap);
    return launched == SLEY_OK ? copied : launched;
}

typedef enum outcome { AGREES, DIFFERS, LOSES_DEVICE } outcome;

static outcome compare(const program *which)
{
    uint64_t expected[INDICES] = {0}, got[INDICES] = {0};
    sley_status status = run_on("cpu", which, expected);
    if (status == SLEY_OK)
        status = run_on(NULL, which, got);
    if (status != SLEY_OK) {
        printf("seed %ld failed: %s\n", which->seed, sley_error());
        return status == SLEY_ERROR_LOST ? LOSES_DEVICE : DIFFERS;
    }
    for (int k = 0; k < INDICES; k++) {
        if (got[k] != expected[k]) {
            printf("seed %ld differs at index %d\n", which->seed, k);
            return DIFFERS;
        }
    }
    return AGREES;
}

int main(void)
{
    const int count = sizeof programs / sizeof *programs;
    int agreed = 0;
    if (strcmp(sley_device_name(), "none") == 0) {
        printf("skipped: %s\n", sley_error());
        return SKIPPED;
    }
    for (int k = 0; k < count; k++) {
        const outcome result = compare(&programs[k]);
        if (result == LOSES_DEVICE) {
            printf("seed %ld lost %s, so the %d programs after it did not run\n", programs[k].seed, sley_device_name(),
                   count - k - 1);
            return 1;
        }
        agreed += result == AGREES;
    }
    printf("%d of %d programs from seed %ld agree on %s\n", agreed, count, programs[0].seed, sley_device_name());
    return agreed != count;
}
