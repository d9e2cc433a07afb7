/* count_inside SIDE: counts the cells of a cube that have all 26 neighbours, with a stencil. */
#include <sley/sley.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(survey, (z, y, x), in(int, 3, cells), sum(int, inside))
    {
        int present = 0;
        for (int dz = 0; dz < 3; dz++)
            for (int dy = 0; dy < 3; dy++)
                for (int dx = 0; dx < 3; dx++)
                    present += sley_at(cells, z + dz, y + dy, x + dx);
        sley_contribute(inside, present == 27);
    }
)
/* clang-format on */

int main(int argc, char **argv)
{
    const sley_index side = argc > 1 ? strtol(argv[1], NULL, 10) : 3;
    int *const ones = malloc((size_t)(side * side * side) * sizeof *ones), count = 0;
    for (sley_index k = 0; ones && k < side * side * side; k++)
        ones[k] = 1;
    sley_array cells = sley_wrap(ones, side, side, side), inside = sley_wrap(&count, 1);
    sley_must(survey(sley_dims(side - 2, side - 2, side - 2), cells, inside));
    printf("%d\n", count);
    sley_destroy(&cells);
    sley_destroy(&inside);
    free(ones);
}
