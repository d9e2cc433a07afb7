/* One .npy file for all ranks. Rank 0 deals with the header, and each rank moves its own rows through MPI-IO.
 *
 * Those calls are the independent ones. When a disk fills up, Open MPI 4's MPI_File_write_all reports that all was
 * written, and a broken file would then take the old one's place. */
#include "interop/mpi/grid.h"

#include "base/util.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* What rank 0 tells the others. */
typedef struct notice {
    sley_npy_facts_ facts;
    char name[PATH_MAX];
} notice;

typedef struct job {
    notice told;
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
    return fail_for(work->writes ? "write" : "read", work->told.name, text);
}

/* Collective. The full name serves ranks that work in other folders. */
static sley_status announce(notice *told, sley_status status, const char *name, const sley_mpi_team *team)
{
    if (status == SLEY_OK && team->rank == 0 && !realpath(name, told->name))
        status = fail_for("find", name, strerror(errno));
    status = sly_mpi_agree(team->communicator, status);
    if (status != SLEY_OK)
        return status;
    return sly_mpi_check(MPI_Bcast(told, sizeof *told, MPI_BYTE, 0, team->communicator), "to broadcast");
}

static sley_status read_header(notice *told, sley_status status, const char *path, const sley_mpi_team *team)
{
    if (status == SLEY_OK && team->rank == 0)
        status = path ? sley_read_npy_facts_(&told->facts, path) : sly_mpi_missing("path");
    return announce(told, status, path, team);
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
    const sley_index size = work->told.facts.type.size, run = run_of(&work->window);
    sley_status status = SLEY_OK;
    for (sley_index k = first, now; status == SLEY_OK && k < first + count; k += now, host += now * size) {
        MPI_Status done;
        now = sly_min(run - k % run, first + count - k);
        const MPI_Offset at = work->told.facts.start + position_of(&work->window, k) * size;
        const int bytes = (int)(now * size);
        int moved = 0;
        status = check_io(work, work->writes ? MPI_File_write_at(work->file, at, host, bytes, MPI_BYTE, &done)
                                             : MPI_File_read_at(work->file, at, host, bytes, MPI_BYTE, &done));
        if (status == SLEY_OK && (MPI_Get_count(&done, MPI_BYTE, &moved) != MPI_SUCCESS || moved != bytes))
            status = fail_for(work->writes ? "write" : "read", work->told.name,
                              work->writes ? "a write fell short, as on a full disk" : "it ends too early");
    }
    return status;
}

/* The staging array holds the file's type, so a copy converts. */
static sley_status move_piece(const job *work, sley_array staging, sley_index first, sley_array piece)
{
    const sley_index count = sley_count(piece);
    const sley_array packed = sley_reshape(sley_slice(staging, 0, 0, count, 1), piece.extent);
    char *const host = sley_host_data(staging);
    sley_status status = work->writes ? sley_copy(packed, piece) : SLEY_OK;
    if (status == SLEY_OK)
        status = sley_update_host(staging);
    if (status == SLEY_OK && work->writes)
        sley_clear_padding_(host, count, piece.type);
    if (status == SLEY_OK)
        status = move_runs(work, host, first, count);
    if (status != SLEY_OK || work->writes)
        return status;
    sley_make_npy_native_(host, count, &work->told.facts);
    return sley_copy(piece, packed);
}

static sley_status move_elements(const job *work)
{
    const sley_index count = sley_count(work->view);
    const sley_index most = sly_min(sly_max(work->team->piece / work->told.facts.type.size, 1), count);
    sley_array staging = sley_create_pinned_as(work->told.facts.type, sley_dims(most));
    sley_status status = sley_status_of(staging);
    for (sley_index first = 0; status == SLEY_OK && first < count;) {
        const sley_array piece = sley_next_box_(work->view, first, most);
        status = move_piece(work, staging, first, piece);
        first += sley_count(piece);
    }
    return sly_mpi_first(status, sley_destroy(&staging));
}

/* Collective. Some MPIs hang when only a few ranks can open a file, so each looks for itself first. */
static sley_status use_file(job *work, sley_status status)
{
    MPI_Comm communicator = work->team->communicator;
    if (status == SLEY_OK && access(work->told.name, work->writes ? W_OK : R_OK) != 0)
        status = sly_mpi_fail(SLEY_ERROR_IO, "can't reach '%s', which must be on a shared file system: %s",
                              work->told.name, strerror(errno));
    status = sly_mpi_agree(communicator, status);
    if (status != SLEY_OK)
        return status;
    const int mode = work->writes ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    status = check_io(work, MPI_File_open(communicator, work->told.name, mode, MPI_INFO_NULL, &work->file));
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
    sley_npy_draft_ draft = {0};
    sley_status status = path || team->rank > 0 ? SLEY_OK : sly_mpi_missing("path");
    status = sly_mpi_agree_on_part(status, part, SLEY_READ, grid);
    if (status != SLEY_OK)
        return status;

    job work = {.writes = true, .view = part, .window = sly_mpi_window_of(part, grid, team->rank), .team = team};
    if (team->rank == 0)
        status = sley_begin_npy_(&draft, path, part.type, work.window.whole);
    work.told.facts.start = draft.start;
    status = announce(&work.told, status, draft.name, team);
    work.told.facts.type = part.type;
    work.told.facts.type.record = 0;
    if (status == SLEY_OK)
        status = use_file(&work, status);
    return sly_mpi_agree(team->communicator, sley_end_npy_(&draft, status));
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
    const sley_npy_facts_ *const facts = &work->told.facts;
    sly_mpi_window *const window = &work->window;
    if (type.lanes > 1 && window->whole.rank < SLEY_MAX_RANK) {
        const sley_type lane = {type.size / type.lanes, (uint16_t)(type.size / type.lanes), type.scalar, 1, 0};
        work->view = sley_reinterpret_as(lane, sley_reshape(work->view, with_last_axis(window->extent, 1)));
        *window = (sly_mpi_window){with_last_axis(window->whole, type.lanes), with_last_axis(window->origin, 0),
                                   with_last_axis(window->extent, type.lanes)};
    }
    if (!sly_mpi_same_extent(facts->extent, window->whole))
        return sly_mpi_fail(SLEY_ERROR_SIZE, "'%s' has shape %s, but the parts make %s", work->told.name,
                            sley_describe_extent_(facts->extent).text, sley_describe_extent_(window->whole).text);
    if (facts->fortran_order) {
        work->view = sley_transpose(work->view);
        *window = (sly_mpi_window){reversed(window->whole), reversed(window->origin), reversed(window->extent)};
    }
    return sley_status_of(work->view);
}

static sley_status load(sley_array part, const char *path, sley_mpi_grid *grid)
{
    job work = {.view = part, .team = &grid->team};
    sley_status status = sly_mpi_agree_on_part(SLEY_OK, part, SLEY_WRITE, grid);
    if (status == SLEY_OK)
        status = read_header(&work.told, status, path, work.team);
    if (status != SLEY_OK)
        return status;
    work.window = sly_mpi_window_of(part, grid, work.team->rank);
    return use_file(&work, line_up(&work));
}

static sley_status describe(sley_type *type, sley_extent *extent, const char *path, MPI_Comm communicator)
{
    sley_mpi_team team;
    notice told = {0};
    sley_status status = sly_mpi_open_team(&team, communicator);
    if (status == SLEY_OK)
        status = read_header(&told, type && extent ? SLEY_OK : sly_mpi_missing("pointer"), path, &team);
    if (status == SLEY_OK && type && extent) {
        *type = told.facts.type;
        *extent = told.facts.extent;
    }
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
