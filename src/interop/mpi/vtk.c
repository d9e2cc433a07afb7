/* VTK files with a piece for each rank. libsley writes them, and the ranks agree between its steps. */
#include "interop/mpi/grid.h"

#include "base/util.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

/* Collective. The full name serves ranks that work in other folders. */
static sley_status share_path(char full[PATH_MAX], const char *path, sley_status status, const sley_mpi_team *team)
{
    char folder[PATH_MAX] = "";
    if (status == SLEY_OK && team->rank == 0) {
        if (!path)
            status = sly_mpi_missing("path");
        else if (path[0] != '/' && !getcwd(folder, sizeof folder))
            status = sly_mpi_fail(SLEY_ERROR_IO, "can't write '%s': %s", path, strerror(errno));
        else if (snprintf(full, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", path) >= PATH_MAX)
            status = sly_mpi_fail(SLEY_ERROR_IO, "can't write '%.200s': %s", path, strerror(ENAMETOOLONG));
    }
    status = sly_mpi_agree(team->communicator, status);
    if (status != SLEY_OK)
        return status;
    return sly_mpi_check(MPI_Bcast(full, PATH_MAX, MPI_CHAR, 0, team->communicator), "to broadcast");
}

/* Collective. `save` lacks only what the team knows. */
static sley_status save_pieces(sley_vtk_ save, sley_status status, const sley_mpi_team *team)
{
    char path[PATH_MAX] = "";
    MPI_Comm communicator = team->communicator;
    status = share_path(path, save.path, status, team);
    if (status != SLEY_OK)
        return status;
    save.path = path;
    save.piece = team->rank;
    save.pieces = team->size;
    status = sley_plan_vtk_(&save);
    status =
        sly_mpi_agree_on(communicator, status, "time %.17g and %d arrays, whose names, types and options hash to %jx",
                         save.options.time, save.count, (uintmax_t)save.digest);
    if (status == SLEY_OK)
        status = sly_mpi_check(MPI_Bcast(&save.step, 1, MPI_INT, 0, communicator), "to broadcast");
    if (status == SLEY_OK)
        status = sly_mpi_agree(communicator, sley_draft_vtk_(&save));
    if (status == SLEY_OK)
        status = sly_mpi_agree(communicator, sley_keep_vtk_piece_(&save));
    return sly_mpi_agree(communicator, sley_close_vtk_(&save, status));
}

/* Pieces of points leave gaps between them unless each ends with its upper neighbours' first points. */
static sley_vtk_box_ box_of(const sley_mpi_block *block, bool on_points)
{
    sley_vtk_box_ box = {block->origin, block->extent};
    for (int axis = 0; on_points && axis < box.extent.rank; axis++)
        box.extent.size[axis] += block->place[axis] + 1 < block->ranks[axis];
    return box;
}

static sley_status list_boxes(sley_vtk_box_ **boxes, const sley_mpi_grid *grid, bool on_points)
{
    *boxes = calloc((size_t)grid->team.size, sizeof **boxes);
    sley_status status = *boxes ? SLEY_OK : sly_mpi_out_of_memory();
    for (int rank = 0; status == SLEY_OK && rank < grid->team.size; rank++) {
        sley_mpi_block block = {0};
        status = sley_mpi_get_block(&block, grid, rank);
        (*boxes)[rank] = box_of(&block, on_points);
    }
    return status;
}

/* Copies of the parts with one layer of ghost cells, and views of those that end with their neighbours' points. */
typedef struct overlaps {
    sley_array *fields;
    sley_named_array *views;
} overlaps;

static sley_status copy_with_ghosts(sley_array *field, sley_array *view, sley_array part, const sley_mpi_grid *grid)
{
    const sley_vtk_box_ box = box_of(&grid->own, true);
    const int leading = part.extent.rank - grid->extent.rank;
    sley_extent padded = part.extent, shown = part.extent, origin = {part.extent.rank, {0}};
    for (int axis = leading; axis < part.extent.rank; axis++) {
        padded.size[axis] += 2;
        origin.size[axis] = 1;
        shown.size[axis] = box.extent.size[axis - leading];
    }
    *field = sley_zeros_as(part.type, padded);
    *view = sley_section(*field, origin, shown);
    return sley_copy(sley_section(*field, origin, part.extent), part);
}

/* Collective. The neighbours of a rank that fails hear only that it has, so they wait for its cause. */
static sley_status exchange(sley_mpi_halo *halo, MPI_Comm communicator)
{
    sly_mpi_verdict own;
    sly_mpi_note(&own, sley_mpi_exchange_halo(halo));
    if (own.status != SLEY_ERROR_MPI)
        return sly_mpi_agree(communicator, own.status);
    sly_mpi_forget_cause();
    const sley_status others = sly_mpi_agree(communicator, SLEY_OK);
    return others != SLEY_OK ? others : sly_mpi_fail(own.status, "%s", own.cause);
}

/* Collective. */
static sley_status make_overlaps(overlaps *made, const sley_named_array *parts, int count, const sley_mpi_grid *grid)
{
    sley_mpi_halo *halo = NULL;
    *made = (overlaps){calloc((size_t)count, sizeof *made->fields), calloc((size_t)count, sizeof *made->views)};
    sley_status status = made->fields && made->views ? SLEY_OK : sly_mpi_out_of_memory();
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        made->views[k].name = parts[k].name;
        status = copy_with_ghosts(&made->fields[k], &made->views[k].array, parts[k].array, grid);
    }
    status = sly_mpi_agree(grid->team.communicator, status);
    if (status == SLEY_OK)
        status = sley_mpi_create_halo(&halo, grid, made->fields, count, NULL);
    if (status == SLEY_OK)
        status = exchange(halo, grid->team.communicator);
    return sly_mpi_first(status, sley_mpi_destroy_halo(&halo));
}

static void free_overlaps(const overlaps *made, int count)
{
    for (int k = 0; made->fields && k < count; k++)
        (void)sley_destroy(&made->fields[k]);
    free(made->fields);
    free(made->views);
}

/* Collective. */
static sley_status agree_on_parts(const sley_vtk_ *save, const sley_mpi_grid *grid)
{
    sley_status status = save->arrays ? SLEY_OK : sly_mpi_missing("list of parts");
    if (save->count < 1)
        status = sly_mpi_fail(SLEY_ERROR_ARGUMENT, "count is %d, but a file needs at least one array", save->count);
    status = sly_mpi_first(status, sly_mpi_agree_on(grid->team.communicator, status, "%d parts on %s", save->count,
                                                    save->options.on_points ? "points" : "cells"));
    for (int k = 0; status == SLEY_OK && k < save->count; k++)
        status = sly_mpi_agree_on_part(status, save->arrays[k].array, SLEY_READ, grid);
    return status;
}

static sley_status save_grid(sley_vtk_ save, const sley_mpi_grid *grid)
{
    const bool on_points = save.options.on_points;
    overlaps made = {0};
    sley_vtk_box_ *boxes = NULL;
    sley_status status = agree_on_parts(&save, grid);
    if (status == SLEY_OK && on_points && grid->team.size > 1) {
        status = make_overlaps(&made, save.arrays, save.count, grid);
        save.arrays = made.views;
    }
    if (status == SLEY_OK && grid->team.rank == 0)
        status = list_boxes(&boxes, grid, on_points);
    save.whole = grid->extent;
    save.box = box_of(&grid->own, on_points);
    save.boxes = boxes;
    status = save_pieces(save, status, &grid->team);
    free(boxes);
    free_overlaps(&made, save.count);
    return status;
}

sley_status sley_mpi_save_vtk_grid(const char *path, const sley_named_array *parts, int count,
                                   const sley_vtk_options *options, sley_mpi_grid *grid)
{
    const sley_vtk_ save = {__func__, path, parts, count, options ? *options : (sley_vtk_options){0}, .is_grid = true};
    return SLY_MPI_CALL(grid ? save_grid(save, grid) : sly_mpi_missing("grid"));
}

sley_status sley_mpi_save_vtk_particles(const char *path, const sley_named_array *arrays, int count,
                                        const sley_vtk_options *options, sley_mpi_team *team)
{
    const sley_vtk_ save = {__func__,        path, arrays, count, options ? *options : (sley_vtk_options){0},
                            .is_grid = false};
    return SLY_MPI_CALL(team ? save_pieces(save, SLEY_OK, team) : sly_mpi_missing("team"));
}
