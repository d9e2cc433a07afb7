/* Multiplies two random matrices with a tile kernel, and checks the product: multiply [SIZE] */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "multiply.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(randomize, (y, x), out(float, 2, matrix), value(uint64_t, seed))
    {
        sley_random stream = sley_random_stream(seed, y * sley_size(matrix, 1) + x);
        sley_at(matrix, y, x) = sley_random_float(&stream) - 0.5f;
    }

    /* One element of each row, the plain way. */
    SLEY_KERNEL(compare, (y), in(float, 2, c), in(float, 2, a), in(float, 2, b), maximum(float, error))
    {
        const sley_index x = 7 * y % sley_size(c, 1);
        float sum = 0;
        for (sley_index k = 0; k < sley_size(a, 1); k++)
            sum += sley_at(a, y, k) * sley_at(b, k, x);
        sley_contribute(error, fabsf(sum - sley_at(c, y, x)));
    }
)
/* clang-format on */

static double seconds(void)
{
    struct timespec now;
    sley_must(sley_wait());
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const long size = argc > 1 ? strtol(argv[1], &end, 10) : 1000;
    if (argc > 2 || (end && *end) || size < 1 || size > 100000) {
        (void)fputs("usage: multiply [SIZE], with a size from 1 to 100000\n", stderr);
        return 2;
    }
    sley_array a = sley_create(float, size, size), b = sley_create(float, size, size);
    sley_array c = sley_create(float, size, size), error = sley_create(float);
    sley_must(randomize(a.extent, a, 1));
    sley_must(randomize(b.extent, b, 2));
    sley_must(multiply(c.extent, c, a, b)); /* the first launch compiles */

    const double start = seconds();
    sley_must(multiply(c.extent, c, a, b));
    const double taken = seconds() - start;

    float largest;
    sley_must(compare(sley_dims(size), c, a, b, error));
    sley_must(sley_get(&largest, error));
    printf("%ld x %ld on %s: %.1f GFLOP/s, largest difference %.1e\n", size, size, sley_device_name(),
           2e-9 * size * size * size / taken, largest);
    sley_destroy(&a);
    sley_destroy(&b);
    sley_destroy(&c);
    sley_destroy(&error);
    return largest < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
