/* Prints a row of the Euler example's weak scaling: `sley-bench-mpi SIDE` gives each rank SIDE x SIDE cells. Sley and
 * the peers take turns at short rounds, so that each ratio is of times taken moments apart. A GPU that has no peer is
 * timed alone, once a small run has matched the CPU's. */
#include "plain.h"
#include "solver.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 31, PEERS = 2, CHECKED_SIDE = 128 };

static const plain_solver *peers[PEERS] = {&plain_256, &plain_512};

typedef struct timings {
    double sley[ROUNDS], peers[PEERS][ROUNDS]; /* seconds for a step */
} timings;

/* The slowest rank's. With no peer, it is Sley that steps. */
static double time_steps(int steps, solver *ours, const plain_solver *peer, plain *theirs)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = -MPI_Wtime();
    for (int k = 0; k < steps; k++) {
        if (peer)
            peer->step(theirs);
        else
            take_step(ours, INFINITY);
    }
    sley_must(sley_wait());
    if (peer && peer->finish)
        peer->finish();
    seconds += MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds / steps;
}

static void compare(const solver *ours, const plain_solver *peer, const plain *theirs, int side)
{
    double *const host = malloc((size_t)side * (size_t)side * sizeof *host);
    const sley_array density = sley_mpi_interior(sley_project(ours->states, 0), ours->grid);
    sley_must(sley_download(host, sley_count(density), density));
    for (int k = 0; k < side * side; k++) {
        const double expected = peer->density(theirs, k / side, k % side);
        if (!(fabs(host[k] - expected) < 1e-9)) {
            (void)fprintf(stderr, "cell %d has density %.12f, but %.12f in %s\n", k, host[k], expected, peer->name);
            exit(EXIT_FAILURE);
        }
    }
    free(host);
}

static timings race(MPI_Comm cartesian, const int ranks[2], int side, int steps, int peer_count)
{
    timings times = {0};
    plain *theirs[PEERS];
    solver ours = start_solver(SHEAR_LAYERS, sley_dims(ranks[0] * side, ranks[1] * side), cartesian);
    for (int k = 0; k < peer_count; k++)
        theirs[k] = peers[k]->start(cartesian, side);
    for (int round = -1; round < ROUNDS; round++) { /* the first is overwritten */
        times.sley[round > 0 ? round : 0] = time_steps(steps, &ours, NULL, NULL);
        for (int k = 0; k < peer_count; k++)
            times.peers[k][round > 0 ? round : 0] = time_steps(steps, NULL, peers[k], theirs[k]);
    }
    for (int k = 0; k < peer_count; k++) {
        compare(&ours, peers[k], theirs[k], side);
        peers[k]->stop(theirs[k]);
    }
    stop_solver(&ours);
    return times;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quartile(const double values[ROUNDS], int which)
{
    double sorted[ROUNDS];
    qsort(memcpy(sorted, values, sizeof sorted), ROUNDS, sizeof *sorted, by_value);
    return sorted[which * (ROUNDS - 1) / 4];
}

static void print_row(const timings *times, int ranks, int side, int peer_count)
{
    const double millions = 1e-6 * ranks * side * side;
    printf("| %s | %d | %d x %d | %.0f |", sley_device_name(), ranks, side, side, millions / quartile(times->sley, 2));
    if (peer_count == 0) {
        printf(" | | | |\n");
        return;
    }
    const int best = peer_count > 1 && quartile(times->peers[1], 2) < quartile(times->peers[0], 2);
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = times->peers[best][round] / times->sley[round];
    printf(" %.0f | %.3f | %.1f%% | %s |\n", millions / quartile(times->peers[best], 2), quartile(ratios, 2),
           50 * (quartile(ratios, 3) - quartile(ratios, 1)) / quartile(ratios, 2), peers[best]->name);
}

int main(int argc, char **argv)
{
    int rank, size, ranks[2] = {0};
    MPI_Comm cartesian;
    char *end = NULL;
    const long side = argc == 2 ? strtol(argv[1], &end, 10) : 0;
    if (side < 2 || side > 32768 || *end != '\0') {
        (void)fputs("usage: mpirun sley-bench-mpi SIDE, which is from 2 to 32768\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, ranks);
    MPI_Cart_create(MPI_COMM_WORLD, 2, ranks, (const int[]){1, 1}, 0, &cartesian);
    sley_must(sley_mpi_choose_device(MPI_COMM_WORLD));

    const bool is_cpu = strcmp(sley_device_name(), "cpu") == 0;
    int peer_count = is_cpu ? PEERS : 0;
#ifdef BENCH_HAS_CUDA
    if (size == 1 && strncmp(sley_device_name(), "cuda", 4) == 0) {
        peers[0] = &plain_cuda;
        peer_count = 1;
    }
#endif
    if (peer_count == 0)
        (void)race(cartesian, ranks, CHECKED_SIDE, 1, 1);
    const timings times = race(cartesian, ranks, (int)side, is_cpu && side > 512 ? 1 : 4, peer_count);
    if (rank == 0)
        print_row(&times, size, (int)side, peer_count);
    MPI_Comm_free(&cartesian);
    MPI_Finalize();
}
