/* Moves one column of a wrapped array to the device and back, for the log of transfers. */
#include <sley/sley.h>

int main(void)
{
    static float cells[8][4];
    sley_array grid = sley_wrap(cells, 8, 4), column = sley_create(float, 8, 1);
    sley_must(sley_set_label(grid, "speeds"));
    sley_must(sley_copy(column, sley_slice(grid, 1, 0, 1, 1)));
    sley_must(sley_copy(sley_slice(grid, 1, 2, 1, 1), column));
    sley_must(sley_destroy(&grid));
    sley_must(sley_destroy(&column));
}
