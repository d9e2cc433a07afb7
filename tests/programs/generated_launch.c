/* generated_launch COUNT: runs a kernel with a divergent loop over so many indices, and prints a checksum and the
 * number of compilations. */
#include <sley/sley.h>

#include <stdio.h>
#include <stdlib.h>

SLEY_CODE(SLEY_KERNEL(collatz, (i), out(int, 1, steps)) {
    int count = 0;
    for (unsigned n = (unsigned)i % 1000 + 1; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    sley_at(steps, i) = count;
})

int main(int count, char **arguments)
{
    const sley_index size = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    sley_array steps = sley_create(int, size), most = sley_create(int);
    sley_must(collatz(steps.extent, steps));
    sley_must(sley_reduce(most, steps, SLEY_MAX));
    int longest = 0;
    sley_must(sley_get(&longest, most));
    printf("most %d, compiles %d\n", longest, (int)sley_counter(SLEY_COMPILES));
    sley_must(sley_destroy(&steps));
    sley_must(sley_destroy(&most));
}
