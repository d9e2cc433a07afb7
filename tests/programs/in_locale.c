/* Compiles and runs a kernel with real constants in the environment's locale, and prints its result there. */
#include <sley/sley.h>

#include <locale.h>
#include <stdio.h>

#define SCALE 1.5F
SLEY_IMPORT(SCALE)

SLEY_CODE(SLEY_KERNEL(scale, (i), inout(float, 1, cells)) { sley_at(cells, i) = sley_at(cells, i) * SCALE + 2.5e-1F; })

int main(void)
{
    float cell = 3;
    (void)setlocale(LC_NUMERIC, "");
    sley_array cells = sley_wrap(&cell, 1);
    sley_must(scale(cells.extent, cells));
    sley_must(sley_destroy(&cells));
    printf("%.2f\n", cell);
}
