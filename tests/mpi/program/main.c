/* It is C and C++ alike. Rank 0 prints the sum of all ranks' ones. */
#include <sley/mpi.h>
#include <sley/sley.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, sum = 1;
    sley_mpi_team *team;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sley_must(sley_mpi_create_team(&team, MPI_COMM_WORLD));
    sley_array wrapped = sley_wrap(&sum, 1);
    sley_must(sley_mpi_combine(wrapped, SLEY_SUM, team));
    sley_must(sley_destroy(&wrapped));
    sley_must(sley_mpi_destroy_team(&team));
    if (rank == 0)
        printf("%d\n", sum);
    MPI_Finalize();
}
