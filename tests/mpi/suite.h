/* One start of mpirun serves several numbers of ranks: the suite runs on all of them, and then on each split in two. */
#ifndef TESTS_MPI_SUITE_H
#define TESTS_MPI_SUITE_H

#include "support.h"

#include <sley/mpi.h>

SLEY_RECORD(mote, 4, field(uint8_t, kind), field(int32_t, id))

/* The ranks that are being tested. */
extern MPI_Comm communicator;
extern sley_mpi_team *team;
extern int rank, ranks;

/* Each gives its number of failures. */
int test_grids(void), test_halos(void), test_messages(void), test_reductions(void), test_files(void),
    test_particles(void);

#define GROUP(name, ...)                                  \
    int name(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

/* Bit k of `periodic` is for axis k. */
sley_mpi_grid *make_grid(sley_extent extent, int periodic);
sley_mpi_block own_block(const sley_mpi_grid *grid);

/* This rank's block of an array that has the grid's axes. */
sley_array own_part(sley_array whole, const sley_mpi_grid *grid);

/* Teams and grids made from now on cut messages at this many bytes; NULL goes back to the default. */
void limit_pieces(const char *bytes);

/* Two views have the same bytes in their elements. */
void assert_same(sley_array got, sley_array expected);

#endif
