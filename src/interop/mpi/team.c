#include "interop/mpi/team.h"

#include "base/util.h"

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

/* A piece is well under 2^31 bytes. */
static const sley_index usual_piece = 16 * SLY_MIB, largest_piece = 1024 * SLY_MIB;

/* On CUDA, arrays from 32 MiB on are mapped memory, which legacy IPC refuses, as InfiniBand does unless it was made for
 * RDMA. This leaves room for the pool's rounding. */
static const sley_index largest_direct_buffer = 24 * SLY_MIB;

static bool mpi_takes_cuda(void)
{
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA || defined(MPIX_GPU_SUPPORT_CUDA)
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
}

static sley_status read_number(sley_index *number, const char *variable, sley_index least, sley_index most)
{
    const char *const text = sly_variable(variable);
    char *end;
    if (!text)
        return SLEY_OK;
    *number = strtol(text, &end, 10);
    if (*end == '\0' && *number >= least && *number <= most)
        return SLEY_OK;
    return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "%s is '%s': use a number from %jd to %jd", variable, text, least, most);
}

static bool is_running(void)
{
    int has_begun = 0, has_ended = 0;
    (void)MPI_Initialized(&has_begun);
    (void)MPI_Finalized(&has_ended);
    return has_begun && !has_ended;
}

/* Whether collective calls can be made on it at all. */
static sley_status check_communicator(MPI_Comm communicator)
{
    int is_inter = 0;
    if (!is_running())
        return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "it must be called between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL)
        return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "the communicator is MPI_COMM_NULL");
    (void)MPI_Comm_test_inter(communicator, &is_inter);
    return is_inter ? sly_mpi_fail(SLEY_ERROR_UNSUPPORTED, "it is an intercommunicator: merge it first") : SLEY_OK;
}

sley_status sly_mpi_open_team(sley_mpi_team *team, MPI_Comm communicator)
{
    MPI_Comm own;
    sley_index forced = -1;
    *team = (sley_mpi_team){.communicator = MPI_COMM_NULL, .piece = usual_piece};
    sley_status status = check_communicator(communicator);
    if (status == SLEY_OK)
        status = sly_mpi_check(MPI_Comm_dup(communicator, &own), "to duplicate the communicator");
    if (status != SLEY_OK)
        return status;

    team->communicator = own;
    (void)MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    (void)MPI_Comm_rank(own, &team->rank);
    (void)MPI_Comm_size(own, &team->size);
    status = read_number(&forced, "SLEY_MPI_DIRECT", 0, 1);
    if (status == SLEY_OK)
        status = read_number(&team->piece, "SLEY_MPI_PIECE", 1, largest_piece);
    team->forced = (int)forced;
    team->takes_cuda = mpi_takes_cuda();
    return sly_mpi_agree_on(own, status, "SLEY_MPI_PIECE=%jd", team->piece);
}

sley_status sly_mpi_close_team(sley_mpi_team *team)
{
    sley_status status = sley_destroy(&team->buffers[0].bytes);
    status = sly_mpi_first(status, sley_destroy(&team->buffers[1].bytes));
    if (team->communicator != MPI_COMM_NULL && is_running())
        status = sly_mpi_first(status, sly_mpi_check(MPI_Comm_free(&team->communicator), "to free a communicator"));
    return status;
}

static sley_status create_team(sley_mpi_team **result, MPI_Comm communicator)
{
    sley_mpi_team team, *made = NULL;
    sley_status status = sly_mpi_open_team(&team, communicator);
    if (status == SLEY_OK) {
        made = malloc(sizeof *made);
        if (!result)
            status = sly_mpi_missing("pointer");
        else if (!made)
            status = sly_mpi_out_of_memory();
        status = sly_mpi_agree(team.communicator, status);
    }
    if (result)
        *result = status == SLEY_OK ? memcpy(made, &team, sizeof team) : NULL;
    if (status != SLEY_OK) {
        (void)sly_mpi_close_team(&team);
        free(made);
    }
    return status;
}

sley_status sley_mpi_create_team(sley_mpi_team **team, MPI_Comm communicator)
{
    return SLY_MPI_CALL(create_team(team, communicator));
}

static sley_status destroy_team(sley_mpi_team **team)
{
    if (!*team)
        return SLEY_OK;
    if ((*team)->is_grids)
        return sly_mpi_fail(SLEY_ERROR_NOT_OWNER, "this team is a grid's: destroy the grid instead");
    const sley_status status = sly_mpi_close_team(*team);
    free(*team);
    *team = NULL;
    return status;
}

sley_status sley_mpi_destroy_team(sley_mpi_team **team)
{
    return SLY_MPI_CALL(team ? destroy_team(team) : sly_mpi_missing("pointer"));
}

bool sley_mpi_is_direct(const sley_mpi_team *team)
{
    const char *const device = sley_device_name();
    if (!team || team->forced >= 0)
        return team && team->forced;
    return strcmp(device, "cpu") == 0 || (sly_starts_with(device, "cuda") && team->takes_cuda);
}

bool sly_mpi_works_in_place(const sley_mpi_team *team)
{
    return sley_mpi_is_direct(team) && strcmp(sley_device_name(), "cpu") == 0;
}

bool sly_mpi_is_direct_for(const sley_mpi_team *team, sley_index bytes)
{
    return bytes <= largest_direct_buffer ? sley_mpi_is_direct(team) : sly_mpi_works_in_place(team);
}

sley_status sly_mpi_check_rank(const sley_mpi_team *team, int rank, const char *role)
{
    if (rank >= 0 && rank < team->size)
        return SLEY_OK;
    return sly_mpi_fail(SLEY_ERROR_RANGE, "%s is %d, but the ranks are 0 to %d", role, rank, team->size - 1);
}

sley_status sly_mpi_check_view(sley_array view, int use)
{
    const sley_status status = sley_status_of(view);
    if (status != SLEY_OK)
        return status;
    if ((use & SLEY_WRITE) && (view.flags & SLEY_ARRAY_READ_ONLY))
        return sly_mpi_fail(SLEY_ERROR_READ_ONLY, "the view is broadcast or wraps const memory, and can't be written");
    if (view.type.size > INT32_MAX)
        return sly_mpi_fail(SLEY_ERROR_UNSUPPORTED, "an element has %u bytes, and MPI counts only to 2^31 - 1",
                            view.type.size);
    if (sley_is_recording())
        return sly_mpi_fail(SLEY_ERROR_SEQUENCE, "a sequence is being recorded, and can hold no messages");
    return SLEY_OK;
}

sley_status sly_mpi_reserve(sly_mpi_buffer *buffer, sley_index bytes, const sley_mpi_team *team)
{
    const char *const device = sley_device_name();
    const bool is_direct = sly_mpi_is_direct_for(team, bytes);
    if (buffer->address && buffer->device == device && sley_count(buffer->bytes) >= bytes)
        return SLEY_OK;
    if (is_direct && sly_starts_with(device, "opencl"))
        return sly_mpi_fail(SLEY_ERROR_UNSUPPORTED, "SLEY_MPI_DIRECT is 1, but no MPI takes the buffers of %s", device);

    sley_span span = {0};
    sley_status status = sley_destroy(&buffer->bytes);
    bytes = sly_max(bytes, 1);
    if (status == SLEY_OK) {
        buffer->bytes = is_direct ? sley_create(uint8_t, bytes) : sley_create_pinned(uint8_t, bytes);
        status = is_direct ? sley_access(&span, buffer->bytes, SLEY_WRITE) : sley_status_of(buffer->bytes);
    }
    if (status == SLEY_OK && is_direct) /* queued work may still use memory that comes from the pool */
        status = sley_wait_for(sley_mark());
    buffer->address = NULL;
    if (status == SLEY_OK)
        buffer->address = is_direct ? span.data : sley_host_data(buffer->bytes);
    buffer->is_direct = is_direct;
    buffer->device = device;
    return status;
}

sley_status sly_mpi_hand_over(const sly_mpi_buffer *buffer, bool receives)
{
    sley_span span;
    if (!buffer->is_direct)
        return sley_update_host(buffer->bytes);

    /* The unpacking may be on another queue. */
    const sley_status status = receives ? sley_access(&span, buffer->bytes, SLEY_WRITE) : SLEY_OK;
    return status == SLEY_OK ? sley_wait_for(sley_mark()) : status;
}

sley_status sly_mpi_post(MPI_Request *request, bool sends, void *address, sley_index bytes, int partner, int tag,
                         const sley_mpi_team *team)
{
    const int result = sends ? MPI_Isend(address, (int)bytes, MPI_BYTE, partner, tag, team->communicator, request)
                             : MPI_Irecv(address, (int)bytes, MPI_BYTE, partner, tag, team->communicator, request);
    if (result != MPI_SUCCESS)
        *request = MPI_REQUEST_NULL;
    return sly_mpi_check(result, "to start a message");
}

sley_array sly_mpi_packed(sley_array bytes, sley_index start, sley_array like)
{
    const sley_array run = sley_slice(bytes, 0, start, sly_mpi_bytes_of(like), 1);
    return sley_reshape(sley_reinterpret_as(sly_mpi_plain(like.type), run), like.extent);
}

sley_array sly_mpi_piece_of(sley_array view, sley_index first, const sley_mpi_team *team)
{
    return sley_next_box_(view, first, sly_max(team->piece / view.type.size, 1));
}

sley_index sly_mpi_piece_bytes(sley_array view, const sley_mpi_team *team)
{
    return sly_min(sly_mpi_bytes_of(view), sly_max(team->piece, view.type.size));
}

bool sly_mpi_is_empty(const MPI_Status *arrival)
{
    int count = 0;
    (void)MPI_Get_count(arrival, MPI_BYTE, &count);
    return count == 0;
}
