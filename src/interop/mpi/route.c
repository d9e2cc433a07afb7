#include "interop/mpi/route.h"

#include "particles/temporaries.h"

static int rank_of_key(int key, const sley_mpi_grid *grid)
{
    int place[SLEY_MPI_MAX_AXES], rank = 0;
    for (int axis = grid->extent.rank - 1; axis >= 0; axis--) {
        const int blocks = grid->own.ranks[axis];
        place[axis] = (grid->own.place[axis] + key % blocks) % blocks;
        key /= blocks;
    }
    (void)MPI_Cart_rank(grid->team.communicator, place, &rank);
    return rank;
}

/* `starts` gets the position of each key's first row, and then the number of rows. */
static sley_status sort_rows(sley_array rows, sley_index *starts, sley_array keys, int ranks)
{
    sly_temporaries owner = {0};
    const sley_array all_keys = sly_create_temporary(&owner, keys.type, sley_dims(ranks + 1));
    const sley_array found = sly_create_temporary(&owner, sley_type_of(int64_t), sley_dims(ranks + 1));
    sley_status status = sley_iota(rows, 0, 1);
    if (status == SLEY_OK && ranks == 1) {
        starts[1] = sley_count(rows);
        return sly_destroy_temporaries(&owner, status);
    }
    if (status == SLEY_OK)
        status = sley_sort_pairs(keys, rows, SLEY_ASCENDING);
    if (status == SLEY_OK)
        status = sley_iota(all_keys, 0, 1);
    if (status == SLEY_OK)
        status = sley_lower_bound(found, keys, all_keys);
    if (status == SLEY_OK)
        status = sley_download(starts, ranks + 1, found);
    return sly_destroy_temporaries(&owner, status);
}

/* Collective. `counts` has room for two numbers for each rank. */
static sley_status find_partners(sly_mpi_route *route, const sley_index *starts, sley_index *counts,
                                 const sley_mpi_grid *grid)
{
    const int ranks = grid->team.size;
    sley_index *const sent = counts, *const received = counts + ranks;
    for (int key = 0; key < ranks; key++)
        sent[rank_of_key(key, grid)] = starts[key + 1] - starts[key];
    const sley_status status = sly_mpi_check(
        MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, grid->team.communicator), "to exchange counts");
    route->own = starts[1];
    for (int key = 1; status == SLEY_OK && key < ranks; key++) {
        const int rank = rank_of_key(key, grid);
        if (sent[rank] > 0 || received[rank] > 0)
            route->partners[route->partner_count++] = (sly_mpi_partner){rank, sent[rank], received[rank]};
        route->leaving += sent[rank];
        route->arriving += received[rank];
    }
    return status;
}

sley_status sly_mpi_plan_route(sly_mpi_route *route, sley_status status, sley_array keys, sley_mpi_grid *grid)
{
    const size_t ranks = (size_t)grid->team.size;
    sley_index *const starts = calloc(3 * ranks + 1, sizeof *starts);
    *route = (sly_mpi_route){.partners = calloc(ranks, sizeof *route->partners)};
    if (!starts || !route->partners)
        status = sly_mpi_first(status, sly_mpi_out_of_memory());
    if (status == SLEY_OK) {
        route->rows = sley_create_as(sley_type_of(int32_t), keys.extent);
        status = sort_rows(route->rows, starts, keys, grid->team.size);
    }
    status = sly_mpi_agree(grid->team.communicator, status);
    if (status == SLEY_OK)
        status = find_partners(route, starts, starts + ranks + 1, grid);
    free(starts);
    return status;
}

void sly_mpi_free_route(sly_mpi_route *route)
{
    (void)sley_destroy(&route->rows);
    free(route->partners);
    route->partners = NULL;
}
