/* A device for each of a host's ranks. */
#include "interop/mpi/team.h"

#include "base/util.h"

static sley_status open_by_launcher(const char **name)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                                            "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
    for (int k = 0; k < SLY_LENGTH(variables); k++) {
        const char *const text = sly_variable(variables[k]);
        char *end;
        const long local_rank = text ? strtol(text, &end, 10) : -1;
        if (local_rank >= 0 && local_rank <= INT32_MAX && *end == '\0')
            return sley_deal_device_(name, (int)local_rank);
    }
    return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "no variable such as %s gives the rank on this host: call MPI_Init first",
                        variables[0]);
}

/* Collective. */
static sley_status open_by_rank(const char **name, MPI_Comm communicator)
{
    sley_mpi_team team;
    MPI_Comm host;
    int local_rank = 0;
    sley_status status = sly_mpi_open_team(&team, communicator);
    if (status == SLEY_OK)
        status = sly_mpi_check(MPI_Comm_split_type(team.communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host),
                               "to find this host's ranks");
    if (status == SLEY_OK) {
        (void)MPI_Comm_rank(host, &local_rank);
        (void)MPI_Comm_free(&host);
        status = sly_mpi_agree(team.communicator, sley_deal_device_(name, local_rank));
    }
    return sly_mpi_first(status, sly_mpi_close_team(&team));
}

/* No rank's default changes until every rank has its device. */
static sley_status choose_device(MPI_Comm communicator)
{
    const char *name = NULL;
    int has_begun = 0;
    (void)MPI_Initialized(&has_begun);
    const sley_status status = has_begun ? open_by_rank(&name, communicator) : open_by_launcher(&name);
    return status == SLEY_OK ? sley_set_default_device(name) : status;
}

sley_status sley_mpi_choose_device(MPI_Comm communicator)
{
    return SLY_MPI_CALL(choose_device(communicator));
}
