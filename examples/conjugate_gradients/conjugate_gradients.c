/* Solves Poisson's equation on a square grid, for a known answer: conjugate_gradients [SIDE] */
#include "steps.h"

#include <stdio.h>

enum { STEPS_PER_LOOK = 25 };

typedef struct sparse {
    sley_array row_start, column, entry;
} sparse;

/* The five-point Laplacian, with zeros beyond the edges. */
static sparse make_laplacian(int side)
{
    const int rows = side * side;
    int *const row_start = malloc((rows + 1L) * sizeof(int)), *const column = malloc(5L * rows * sizeof(int)),
               count = 0;
    double *const entry = malloc(5L * rows * sizeof(double));
    if (!row_start || !column || !entry)
        sley_must(SLEY_ERROR_MEMORY);
    for (int i = 0; i < rows; i++) {
        const int others[] = {i - side, i % side > 0 ? i - 1 : -1, i, i % side < side - 1 ? i + 1 : -1, i + side};
        row_start[i] = count;
        for (int k = 0; k < 5; k++) {
            if (others[k] >= 0 && others[k] < rows) {
                column[count] = others[k];
                entry[count++] = others[k] == i ? 4 : -1;
            }
        }
    }
    row_start[rows] = count;

    const sparse matrix = {sley_create(int, rows + 1), sley_create(int, count), sley_create(double, count)};
    sley_must(sley_upload(matrix.row_start, row_start, rows + 1));
    sley_must(sley_upload(matrix.column, column, count));
    sley_must(sley_upload(matrix.entry, entry, count));
    free(row_start);
    free(column);
    free(entry);
    return matrix;
}

/* x starts as zeros, and r as the right-hand side. Returns the number of steps. */
static int solve(sparse a, sley_array x, sley_array r, double tolerance)
{
    const sley_extent n = x.extent;
    sley_array p = sley_create_as(x.type, n), q = sley_create_as(x.type, n), scalars = sley_create(double, 3);
    const sley_array curvature = sley_project(scalars, 2);
    double first, latest;
    int steps = 0;
    sley_must(sley_copy(p, r));
    sley_must(square_of(n, r, sley_project(scalars, 0)));
    sley_must(sley_get(&first, scalars, 0));
    do {
        for (const int end = steps + STEPS_PER_LOOK; steps < end; steps++) {
            const sley_array square = sley_project(scalars, steps % 2),
                             next_square = sley_project(scalars, 1 - steps % 2);
            sley_must(apply(n, q, a.row_start, a.column, a.entry, p, curvature));
            sley_must(descend(n, x, r, p, q, square, curvature, next_square));
            sley_must(redirect(n, p, r, square, next_square));
        }
        sley_must(sley_get(&latest, scalars, steps % 2));
    } while (latest > tolerance * tolerance * first);
    sley_destroy(&p);
    sley_destroy(&q);
    sley_destroy(&scalars);
    return steps;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const long side = argc > 1 ? strtol(argv[1], &end, 10) : 500;
    if (argc > 2 || (end && *end) || side < 1 || side > 20000) {
        (void)fputs("usage: conjugate_gradients [SIDE], with a side from 1 to 20000\n", stderr);
        return 2;
    }
    sparse a = make_laplacian(side);
    sley_array truth = sley_create(double, side *side), b = sley_create(double, side *side);
    sley_array x = sley_zeros(double, side *side), scalar = sley_create(double);
    sley_must(randomize(truth.extent, truth));
    sley_must(apply(b.extent, b, a.row_start, a.column, a.entry, truth, scalar));

    const int steps = solve(a, x, b, 1e-12);
    double error;
    sley_must(compare(x.extent, x, truth, scalar));
    sley_must(sley_get(&error, scalar));
    printf("%ld unknowns on %s: %d steps, largest error %.1e, %d bytes came to the host\n", side * side,
           sley_device_name(), steps, error, (int)sley_counter(SLEY_BYTES_TO_HOST));
    sley_array *const arrays[] = {&a.row_start, &a.column, &a.entry, &truth, &b, &x, &scalar};
    for (size_t k = 0; k < sizeof arrays / sizeof(sley_array *); k++)
        sley_destroy(arrays[k]);
    return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
