/* Solves Poisson's equation on a periodic square by Fourier transforms, for a known answer: poisson [SIDE [FILE.png]]
 *
 * The error falls faster than any power of the side, and reaches that of rounding at about 32. */
#include "kernels.h"

#include <stdio.h>

/* Finds the u of mean zero whose Laplacian is the source, on a square of side 2 pi. */
static void solve(sley_array u, sley_array source)
{
    sley_array spectrum = sley_create(double complex, source.extent.size[0], source.extent.size[1] / 2 + 1);
    sley_must(sley_rfft(spectrum, source, sley_dims(0, 1)));
    sley_must(invert_laplacian(spectrum.extent, spectrum));
    sley_must(sley_irfft(u, spectrum, sley_dims(0, 1)));
    sley_destroy(&spectrum);
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const sley_index side = argc > 1 ? strtoll(argv[1], &end, 10) : 1024;
    if (argc > 3 || (end && *end) || side < 32 || side > 32768) {
        (void)fputs("usage: poisson [SIDE [FILE.png]], with a side from 32 to 32768\n", stderr);
        return 2;
    }
    sley_array answer = sley_create(double, side, side), source = sley_create(double, side, side);
    sley_array u = sley_create(double, side, side), largest = sley_create(double);
    sley_must(pose_problem(source.extent, answer, source));

    solve(u, source);

    double error;
    sley_must(compare(u.extent, u, answer, largest));
    sley_must(sley_get(&error, largest));
    printf("%jd x %jd points on %s: largest error %.1e\n", side, side, sley_device_name(), error);
    if (argc > 2)
        sley_must(sley_save_png(argv[2], u, &(sley_png_options){.map = SLEY_MAP_DIVERGING, .bottom_up = true}));
    sley_destroy(&answer);
    sley_destroy(&source);
    sley_destroy(&u);
    sley_destroy(&largest);
    return error < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
