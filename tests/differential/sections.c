/* Prints a hash of what each generated kernel gives on the CPU, for launches of every length up to the widest gang.
 * widths.sh compares those of the host compiler's loops with those of generated code. */
#include "programs.h"

#include <stdio.h>

enum { INDICES = 68 }; /* which a tile divides */

static uint64_t hash_of(const uint64_t *sums, uint64_t hash)
{
    for (int k = 0; k < INDICES; k++)
        mix(&hash, sums[k]);
    return hash;
}

#define PRINT_HASH(seed)                                                                            \
    {                                                                                               \
        uint64_t hash = 0;                                                                          \
        for (int count = 1; count <= INDICES; count++) {                                            \
            uint64_t sums[INDICES] = {0};                                                           \
            sley_array wrap = sley_wrap(sums, INDICES), cells = sley_zeros(element##seed, INDICES); \
            sley_must(kernel##seed(sley_dims(count), wrap, cells));                                 \
            sley_must(sley_destroy(&cells));                                                        \
            sley_must(sley_destroy(&wrap));                                                         \
            hash = hash_of(sums, hash);                                                             \
        }                                                                                           \
        printf("seed %d: %016lx\n", seed, (unsigned long)hash);                                     \
    }

int main(void)
{
    sley_must(sley_use_device("cpu"));
    PROGRAMS(PRINT_HASH)
    (void)fprintf(stderr, "%lu\n", (unsigned long)sley_counter(SLEY_COMPILES));
    return 0;
}
