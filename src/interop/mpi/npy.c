/* One .npy file for all ranks. Rank 0 names the file and writes its header, and each rank moves its own rows through
 * MPI-IO.
 *
 * Those calls are the independent ones. When a disk fills up, Open MPI 4's MPI_File_write_all reports that all was
 * written, and a broken file would then take the old one's place. */
#include "interop/mpi/grid.h"

#include "base/util.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Open MPI 4 adds a suffix to a file's name in a buffer of 256 bytes, and aborts if that overflows. */
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
enum { LONGEST_NAME = 238 };
#else
enum { LONGEST_NAME = PATH_MAX };
#endif

typedef struct job {
    char name[PATH_MAX];
    sley_npy_ header;
    bool writes;
    sley_array view; /* with the file's axes */
    sly_mpi_window window;
    MPI_File file;
    sley_mpi_team *team;
} job;

static sley_status fail_for(const char *verb, const char *name, const char *why)
{
    return sly_mpi_fail(SLEY_ERROR_IO, "can't %s '%s': %s", verb, name, why);
}

static sley_status check_io(const job *work, int result)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    if (result == MPI_SUCCESS)
        return SLEY_OK;
    (void)MPI_Error_string(result, text, &length);
    return fail_for(work->writes ? "write" : "read", work->name, text);
}

/* Collective. The full name serves ranks that work in other folders. */
static sley_status share_name(job *work, sley_status status, const char *path)
{
    if (status == SLEY_OK && work->team->rank == 0 && !realpath(path, work->name))
        status = fail_for("open", path, strerror(errno));
    status = sly_mpi_agree(work->team->communicator, status);
    if (status != SLEY_OK)
        return status;
    return sly_mpi_check(MPI_Bcast(work->name, PATH_MAX, MPI_CHAR, 0, work->team->communicator), "to broadcast");
}

static sley_status check_path(const char *path, const sley_mpi_team *team)
{
    return path || team->rank > 0 ? SLEY_OK : sly_mpi_missing("path");
}

/* Some MPIs hang when only a few ranks can open a file, so each looks for itself first. */
static sley_status check_reach(const job *work)
{
    if (euidaccess(work->name, work->writes ? W_OK : R_OK) == 0)
        return SLEY_OK;
    return sly_mpi_fail(SLEY_ERROR_IO, "can't reach '%s', which must be on a shared file system: %s", work->name,
                        strerror(errno));
}

/* The position in the file, counted in elements, of the view's element k. */
static sley_index position_of(const sly_mpi_window *window, sley_index k)
{
    sley_index position = 0, stride = 1;
    for (int axis = window->whole.rank - 1; axis >= 0; stride *= window->whole.size[axis--]) {
        position += (window->origin.size[axis] + k % window->extent.size[axis]) * stride;
        k /= window->extent.size[axis];
    }
    return position;
}

/* How many of the view's elements lie side by side in the file. */
static sley_index run_of(const sly_mpi_window *window)
{
    int axis = window->whole.rank - 1;
    sley_index run = window->extent.size[axis];
    while (axis > 0 && window->extent.size[axis] == window->whole.size[axis])
        run *= window->extent.size[--axis];
    return run;
}

static sley_status move_runs(const job *work, char *host, sley_index first, sley_index count)
{
    const sley_index size = work->header.element_size, run = run_of(&work->window);
    sley_status status = SLEY_OK;
    for (sley_index k = first, now; status == SLEY_OK && k < first + count; k += now, host += now * size) {
        MPI_Status done;
        now = sly_min(run - k % run, first + count - k);
        const MPI_Offset at = work->header.start + position_of(&work->window, k) * size;
        const int bytes = (int)(now * size);
        int moved = 0;
        status = check_io(work, work->writes ? MPI_File_write_at(work->file, at, host, bytes, MPI_BYTE, &done)
                                             : MPI_File_read_at(work->file, at, host, bytes, MPI_BYTE, &done));
        if (status == SLEY_OK && (MPI_Get_count(&done, MPI_BYTE, &moved) != MPI_SUCCESS || moved != bytes))
            status = fail_for(work->writes ? "write" : "read", work->name,
                              work->writes ? "a write fell short, as on a full disk" : "it ends too early");
    }
    return status;
}

/* The staging array has the file's type, so a copy converts numbers. Its byte order and padding are the host's, and
 * `raw` is for the file's, if those differ. */
static sley_status move_piece(const job *work, sley_array staging, char *raw, sley_index first, sley_array piece)
{
    const sley_index count = sley_count(piece);
    const sley_array packed = sley_reshape(sley_slice(staging, 0, 0, count, 1), piece.extent);
    char *const host = sley_host_data(staging);
    sley_status status = work->writes ? sley_copy(packed, piece) : SLEY_OK;
    if (status == SLEY_OK)
        status = sley_update_host(staging);
    if (status == SLEY_OK && raw && work->writes)
        sley_convert_npy_(raw, host, count, &work->header);
    if (status == SLEY_OK)
        status = move_runs(work, raw ? raw : host, first, count);
    if (status != SLEY_OK || work->writes)
        return status;
    if (raw)
        sley_convert_npy_(host, raw, count, &work->header);
    return sley_copy(piece, packed);
}

static sley_status move_elements(const job *work)
{
    const sley_type type = sly_mpi_plain(work->header.type);
    const sley_index count = sley_count(work->view), size = sly_max(work->header.element_size, type.size);
    const sley_index most = sly_max(sly_min(work->team->piece / size, count), 1);
    if (size > INT_MAX)
        return fail_for("use", work->name, "one element has 2^31 bytes or more");
    sley_array staging = sley_create_pinned_as(type, sley_dims(most));
    char *const raw = work->header.is_verbatim ? NULL : calloc((size_t)most, (size_t)size);
    sley_status status = raw || work->header.is_verbatim ? sley_status_of(staging) : sly_mpi_out_of_memory();
    for (sley_index first = 0; status == SLEY_OK && first < count;) {
        const sley_array piece = sley_next_box_(work->view, first, most);
        status = move_piece(work, staging, raw, first, piece);
        first += sley_count(piece);
    }
    free(raw);
    return sly_mpi_first(status, sley_destroy(&staging));
}

/* MPICH's ROMIO takes what stands before a path's first colon for the name of a file system, so one has to be given. */
static int open_file(job *work, int mode)
{
    char name[sizeof work->name + 4];
#ifdef MPICH
    const bool needs_prefix = strchr(work->name, ':') != NULL;
#else
    const bool needs_prefix = false;
#endif
    (void)snprintf(name, sizeof name, "%s%s", needs_prefix ? "ufs:" : "", work->name);
    return MPI_File_open(work->team->communicator, name, mode, MPI_INFO_NULL, &work->file);
}

/* Collective. */
static sley_status use_file(job *work, sley_status status)
{
    MPI_Comm communicator = work->team->communicator;
    if (status == SLEY_OK && strlen(work->name) > LONGEST_NAME)
        status = sly_mpi_fail(SLEY_ERROR_IO, "'%s' has %zu bytes, and this MPI takes a full path of at most %d",
                              work->name, strlen(work->name), LONGEST_NAME);
    status = sly_mpi_agree(communicator, status);
    if (status != SLEY_OK)
        return status;
    const int mode = work->writes ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    status = check_io(work, open_file(work, mode));
    status = sly_mpi_agree(communicator, status);
    if (status != SLEY_OK)
        return status;

    (void)MPI_File_set_errhandler(work->file, MPI_ERRORS_RETURN);
    status = move_elements(work);
    if (work->writes)
        status = sly_mpi_first(status, check_io(work, MPI_File_sync(work->file)));
    status = sly_mpi_first(status, check_io(work, MPI_File_close(&work->file)));
    return sly_mpi_agree(communicator, status);
}

static sley_status save(const char *path, sley_array part, sley_mpi_grid *grid)
{
    sley_mpi_team *const team = &grid->team;
    sley_status status = sly_mpi_agree_on_part(check_path(path, team), part, SLEY_READ, grid);
    if (status != SLEY_OK)
        return status;
    job work = {.writes = true, .view = part, .window = sly_mpi_window_of(part, grid, team->rank), .team = team};
    status = sley_begin_npy_(&work.header, team->rank == 0 ? path : NULL, part.type, work.window.whole);
    status = share_name(&work, status, work.header.draft);
    if (status == SLEY_OK)
        status = use_file(&work, check_reach(&work));
    return sly_mpi_agree(team->communicator, sley_close_npy_(&work.header, status));
}

static sley_extent with_last_axis(sley_extent extent, sley_index size)
{
    extent.size[extent.rank++] = size;
    return extent;
}

static sley_extent reversed(sley_extent extent)
{
    const sley_extent old = extent;
    for (int axis = 0; axis < extent.rank; axis++)
        extent.size[axis] = old.size[extent.rank - 1 - axis];
    return extent;
}

/* In the file, a short vector's lanes are an axis like any other. */
static sley_status line_up(job *work)
{
    const sley_type type = work->view.type;
    const sley_npy_ *const header = &work->header;
    sly_mpi_window *const window = &work->window;
    if (type.lanes > 1 && window->whole.rank < SLEY_MAX_RANK) {
        const sley_type lane = {type.size / type.lanes, (uint16_t)(type.size / type.lanes), type.scalar, .lanes = 1};
        work->view = sley_reinterpret_as(lane, sley_reshape(work->view, with_last_axis(window->extent, 1)));
        *window = (sly_mpi_window){with_last_axis(window->whole, type.lanes), with_last_axis(window->origin, 0),
                                   with_last_axis(window->extent, type.lanes)};
    }
    if (!sly_mpi_same_extent(header->extent, window->whole))
        return sly_mpi_fail(SLEY_ERROR_SIZE, "'%s' has shape %s, but the parts make %s", work->name,
                            sley_describe_extent_(header->extent).text, sley_describe_extent_(window->whole).text);
    if (header->fortran_order) {
        work->view = sley_transpose(work->view);
        *window = (sly_mpi_window){reversed(window->whole), reversed(window->origin), reversed(window->extent)};
    }
    return sley_status_of(work->view);
}

/* Each rank reads the header for itself. */
static sley_status open_header(job *work, sley_type wanted)
{
    const sley_status status = check_reach(work);
    return status == SLEY_OK ? sley_open_npy_(&work->header, work->name, wanted) : status;
}

static sley_status load(sley_array part, const char *path, sley_mpi_grid *grid)
{
    job work = {.view = part, .team = &grid->team};
    sley_status status = sly_mpi_agree_on_part(check_path(path, work.team), part, SLEY_WRITE, grid);
    if (status == SLEY_OK)
        status = share_name(&work, status, path);
    if (status != SLEY_OK)
        return status;
    work.window = sly_mpi_window_of(part, grid, work.team->rank);
    status = open_header(&work, part.type);
    status = use_file(&work, status == SLEY_OK ? line_up(&work) : status);
    return sley_close_npy_(&work.header, status);
}

static sley_status describe(sley_type *type, sley_extent *extent, const char *path, MPI_Comm communicator)
{
    sley_mpi_team team;
    job work = {.team = &team};
    sley_status status = sly_mpi_open_team(&team, communicator);
    if (status == SLEY_OK)
        status = share_name(&work, type && extent ? check_path(path, &team) : sly_mpi_missing("pointer"), path);
    if (status == SLEY_OK)
        status = sly_mpi_agree(team.communicator, open_header(&work, (sley_type){0}));
    if (status == SLEY_OK && type && extent) {
        *type = work.header.type;
        *extent = work.header.extent;
    }
    status = sley_close_npy_(&work.header, status);
    return sly_mpi_first(status, sly_mpi_close_team(&team));
}

sley_status sley_mpi_save_npy(const char *path, sley_array part, sley_mpi_grid *grid)
{
    return SLY_MPI_CALL(grid ? save(path, part, grid) : sly_mpi_missing("grid"));
}

sley_status sley_mpi_load_npy(sley_array part, const char *path, sley_mpi_grid *grid)
{
    return SLY_MPI_CALL(grid ? load(part, path, grid) : sly_mpi_missing("grid"));
}

sley_status sley_mpi_describe_npy(sley_type *type, sley_extent *extent, const char *path, MPI_Comm communicator)
{
    return SLY_MPI_CALL(describe(type, extent, path, communicator));
}
