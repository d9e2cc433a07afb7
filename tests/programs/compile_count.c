/* Launches one kernel, and prints its result and the number of compilations. */
#include <sley/sley.h>
#include <stdio.h>

#ifndef GAIN
#define GAIN 2
#endif
SLEY_IMPORT(GAIN)

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(amplify, (i), out(int, 1, cells))
    {
        sley_at(cells, i) = GAIN;
    }
)
/* clang-format on */

int main(void)
{
    int cell = 0;
    sley_array cells = sley_wrap(&cell, 1);
    sley_must(amplify(cells.extent, cells));
    sley_must(sley_destroy(&cells));
    printf("result %d, compiles %d\n", cell, (int)sley_counter(SLEY_COMPILES));
}
