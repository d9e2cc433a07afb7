/* vtk_save PATH KIND TIME POSITIONS [NAME TYPE FILE]...: saves .npy files' arrays for VTK, in the environment's locale.
 * KIND is particles, cells or points, and a grid has the first array's extent. TIME is in tenths. POSITIONS has names
 * between commas. */
#include "../npy_records.h"

#include <locale.h>
#include <stdlib.h>

enum { FIRST_ARRAY = 5, MOST_ARRAYS = 32 };

int main(int argc, char **argv)
{
    sley_named_array arrays[MOST_ARRAYS];
    const int count = (argc - FIRST_ARRAY) / 3;
    if (count < 1 || count > MOST_ARRAYS)
        return EXIT_FAILURE;
    (void)setlocale(LC_NUMERIC, "");
    sley_vtk_options options = {0.1 * (double)strtol(argv[3], NULL, 10), .origin = {1.5, -2, 1.0 / 3},
                                .spacing = {0.1, 1e-9}, .on_points = strcmp(argv[2], "points") == 0};
    for (int k = 0; k < 3; k++)
        options.positions[k] = strtok(k == 0 ? argv[4] : NULL, ",");
    for (int k = 0, at = FIRST_ARRAY; k < count; k++, at += 3)
        arrays[k] = (sley_named_array){argv[at], load_as(argv[at + 1], argv[at + 2])};
    if (strcmp(argv[2], "particles") == 0)
        sley_must(sley_save_vtk_particles(argv[1], arrays, count, &options));
    else
        sley_must(sley_save_vtk_grid(argv[1], arrays[0].array.extent, arrays, count, &options));
    for (int k = 0; k < count; k++)
        sley_must(sley_destroy(&arrays[k].array));
}
