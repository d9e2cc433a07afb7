/* Writes VTK files in the current folder, which scripts/vtk_files.py then reads with VTK, and tries the refusals. */
#include "support.h"

#include <sley/mpi.h>

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static int rank, ranks;

/* Each element holds its position in the whole, which for the vectors has a first axis of 3. */
static void save_grids(sley_extent extent, const char *cells_path, const char *points_path)
{
    sley_mpi_grid *grid;
    sley_mpi_block block;
    assert_ok(sley_mpi_create_grid(&grid, MPI_COMM_WORLD, extent, &(sley_mpi_grid_options){.periodic = {true}}));
    assert_ok(sley_mpi_get_block(&block, grid, rank));
    sley_extent with_components = {extent.rank + 1, {3}};
    memcpy(&with_components.size[1], extent.size, (size_t)extent.rank * sizeof *extent.size);
    sley_array whole = counting(with_components), vectors = whole;
    for (int axis = 0; axis < extent.rank; axis++)
        vectors = sley_slice(vectors, axis + 1, block.origin.size[axis], block.extent.size[axis], 1);
    const sley_named_array parts[] = {{"a<b", sley_project(vectors, 0)}, {"vectors", vectors}};
    sley_vtk_options options = {.origin = {1, 2, 3}, .spacing = {0.5}};
    assert_ok(sley_mpi_save_vtk_grid(cells_path, parts, LENGTH(parts), &options, grid));
    options.on_points = true;
    assert_ok(sley_mpi_save_vtk_grid(points_path, parts, LENGTH(parts), &options, grid));
    assert_ok(sley_mpi_destroy_grid(&grid));
    destroy_all(whole);
}

/* Rank r has r particles, so the first has none. One rank works in another folder. */
static void save_particles(sley_mpi_team *team)
{
    sley_array positions = counting(sley_dims(rank, 2)), owners = sley_create(int, rank);
    const sley_named_array arrays[] = {{"positions", positions}, {"owner", owners}};
    assert_ok(sley_fill(owners, rank));
    if (rank == 1)
        assert_true(mkdir("elsewhere", S_IRWXU) == 0 && chdir("elsewhere") == 0);
    for (int step = 0; step < 2; step++)
        assert_ok(
            sley_mpi_save_vtk_particles("swarm.pvd", arrays, LENGTH(arrays), &(sley_vtk_options){.time = step}, team));
    if (rank == 1)
        assert_true(chdir("..") == 0 && rmdir("elsewhere") == 0);
    destroy_all(positions, owners);
}

static void try_refusals(sley_mpi_team *team)
{
    glob_t found;
    sley_array positions = counting(sley_dims(2, 3));
    const sley_named_array same[] = {{"positions", positions}, {"copy", positions}},
                           differing[] = {{"positions", positions}, {rank == 1 ? "other" : "copy", positions}};
    assert_fails(SLEY_ERROR_ARGUMENT, "the ranks disagree",
                 sley_mpi_save_vtk_particles("bad.pvtp", differing, 2, NULL, team));
    assert_fails(SLEY_ERROR_ARGUMENT, "must end in .pvtp", sley_mpi_save_vtk_particles("bad.vtp", same, 2, NULL, team));
    assert_fails(SLEY_ERROR_ARGUMENT, "has reached 1", sley_mpi_save_vtk_particles("swarm.pvd", same, 2, NULL, team));
    assert_fails(SLEY_ERROR_ARGUMENT, "the grid is NULL", sley_mpi_save_vtk_grid("bad.pvti", same, 2, NULL, NULL));

    /* One rank can't write, so no other rank's piece appears. */
    if (rank == 1)
        assert_int_equal(mkdir("bad_p1.vtp", S_IRWXU), 0);
    assert_fails(SLEY_ERROR_IO, "not a regular file", sley_mpi_save_vtk_particles("bad.pvtp", same, 2, NULL, team));
    if (rank == 1)
        assert_true(rmdir("bad_p1.vtp") == 0 && glob("bad*", 0, NULL, &found) == GLOB_NOMATCH);
    destroy_all(positions);
}

int main(int argc, char **argv)
{
    sley_mpi_team *team;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    start_tests();
    assert_ok(sley_mpi_create_team(&team, MPI_COMM_WORLD));
    save_grids(sley_dims(ranks + 1), "cells1.pvti", "points1.pvti");
    save_grids(sley_dims(7, 9), "cells2.pvti", "points2.pvti");
    save_grids(sley_dims(5, 6, 3), "cells3.pvti", "points3.pvti");
    save_particles(team);
    try_refusals(team);
    assert_ok(sley_mpi_destroy_team(&team));
    return MPI_Finalize();
}
