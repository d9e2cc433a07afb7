/* Bringing all ranks' views to one, and back. The root deals with each rank in turn, whatever has failed before. */
#include "interop/mpi/grid.h"
#include "interop/mpi/send.h"

static sley_status agree_on_rows(sley_status status, sley_array rows, int root, const sley_mpi_team *team)
{
    if (status != SLEY_OK)
        return sly_mpi_agree(team->communicator, status);
    sley_extent row = {rows.extent.rank - 1, {0}};
    for (int axis = 0; axis < row.rank; axis++)
        row.size[axis] = rows.extent.size[axis + 1];
    return sly_mpi_agree_on(team->communicator, status, "root %d and rows of %s of %s", root,
                            sley_describe_extent_(row).text, sley_describe_type_(rows.type).text);
}

static sley_status collect_rows(sley_array *all, sley_array own, const sley_index *counts, sley_mpi_team *team)
{
    sley_extent extent = own.extent;
    sley_status status = SLEY_OK;
    extent.size[0] = 0;
    for (int rank = 0; rank < team->size; rank++)
        extent.size[0] += counts[rank];
    *all = own.type.record ? sley_zeros_as(own.type, extent) : sley_create_as(own.type, extent);
    sley_index first = 0;
    for (int rank = 0; rank < team->size; first += counts[rank++]) {
        const sley_array rows = sley_slice(*all, 0, first, counts[rank], 1);
        status = sly_mpi_first(status, rank == team->rank ? sley_copy(rows, own) : sly_mpi_receive(rows, rank, team));
    }
    return status;
}

static sley_status gather(sley_array *result, sley_array source, int root, sley_mpi_team *team)
{
    sley_array all = {0};
    sley_index *const counts = team->rank == root ? calloc((size_t)team->size, sizeof *counts) : NULL;
    sley_status status = result ? sly_mpi_check_rank(team, root, "the root") : sly_mpi_missing("pointer");
    if (status == SLEY_OK)
        status = team->rank == root && !counts ? sly_mpi_out_of_memory() : sly_mpi_check_view(source, SLEY_READ);
    if (status == SLEY_OK && source.extent.rank == 0)
        source = sley_reshape(source, sley_dims(1));
    status = agree_on_rows(status, source, root, team);
    if (status == SLEY_OK)
        status = sly_mpi_check(
            MPI_Gather(source.extent.size, 1, MPI_INT64_T, counts, 1, MPI_INT64_T, root, team->communicator),
            "to gather");
    if (status == SLEY_OK)
        status = sly_mpi_agree(team->communicator,
                               counts ? collect_rows(&all, source, counts, team) : sly_mpi_send(source, root, team));
    if (status != SLEY_OK)
        (void)sley_destroy(&all);
    else if (result)
        *result = all;
    free(counts);
    return status;
}

sley_status sley_mpi_gather(sley_array *all, sley_array source, int root, sley_mpi_team *team)
{
    if (all)
        *all = (sley_array){0};
    return SLY_MPI_CALL(team ? gather(all, source, root, team) : sly_mpi_missing("team"));
}

static sley_status check_whole(sley_array whole, int use, sley_array part, const sley_mpi_grid *grid)
{
    const sley_status status = sly_mpi_check_view(whole, use);
    const sley_extent wanted = sly_mpi_window_of(part, grid, grid->team.rank).whole;
    const bool has_type = sley_same_type(whole.type, part.type);
    if (status != SLEY_OK || (has_type && sly_mpi_same_extent(whole.extent, wanted)))
        return status;
    return sly_mpi_fail(has_type ? SLEY_ERROR_SIZE : SLEY_ERROR_TYPE,
                        "the whole is %s of %s, but the parts make %s of %s", sley_describe_extent_(whole.extent).text,
                        sley_describe_type_(whole.type).text, sley_describe_extent_(wanted).text,
                        sley_describe_type_(part.type).text);
}

/* The root's own part is read first or written last, in case it lies in the whole. */
static sley_status visit_ranks(sley_array whole, sley_array part, bool gathers, sley_mpi_grid *grid)
{
    sley_mpi_team *const team = &grid->team;
    sley_status status = SLEY_OK;
    for (int step = 0; step < team->size; step++) {
        const int rank = (team->rank + step + !gathers) % team->size;
        const sly_mpi_window window = sly_mpi_window_of(part, grid, rank);
        const sley_array section = sley_section(whole, window.origin, window.extent);
        if (rank == team->rank)
            status = sly_mpi_first(status, gathers ? sley_copy(section, part) : sley_copy(part, section));
        else
            status = sly_mpi_first(status, (gathers ? sly_mpi_receive : sly_mpi_send)(section, rank, team));
    }
    return status;
}

static sley_status move_parts(sley_array whole, sley_array part, int root, bool gathers, sley_mpi_grid *grid)
{
    sley_mpi_team *const team = &grid->team;
    sley_status status = sly_mpi_check_rank(team, root, "the root");
    status = sly_mpi_agree_on_part(status, part, gathers ? SLEY_READ : SLEY_WRITE, grid);
    if (status != SLEY_OK)
        return status;
    if (team->rank == root)
        status = check_whole(whole, gathers ? SLEY_WRITE : SLEY_READ, part, grid);
    status = sly_mpi_agree_on(team->communicator, status, "root %d", root);
    if (status != SLEY_OK)
        return status;
    if (team->rank == root)
        status = visit_ranks(whole, part, gathers, grid);
    else
        status = gathers ? sly_mpi_send(part, root, team) : sly_mpi_receive(part, root, team);
    return sly_mpi_agree(team->communicator, status);
}

sley_status sley_mpi_gather_parts(sley_array whole, sley_array part, int root, sley_mpi_grid *grid)
{
    return SLY_MPI_CALL(grid ? move_parts(whole, part, root, true, grid) : sly_mpi_missing("grid"));
}

sley_status sley_mpi_scatter_parts(sley_array part, sley_array whole, int root, sley_mpi_grid *grid)
{
    return SLY_MPI_CALL(grid ? move_parts(whole, part, root, false, grid) : sly_mpi_missing("grid"));
}
