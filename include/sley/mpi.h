/* Arrays across MPI's ranks. This is libsley-mpi, which <sley/sley.h> leaves out. docs/mpi.md is the guide.
 *
 * A collective call is made by every rank, in the same order. If it fails on one it fails on all, with that rank's
 * status and cause, unless a team, grid or halo is NULL, or MPI itself fails. So all can try it again. Only a halo's
 * exchange is different. A call that fails once elements are moving may have written part of its destination, but what
 * it reads keeps its values.
 *
 * Calls use the current device and queue. Each team, grid and halo has a communicator of its own, outlives what it was
 * made from, and serves one thread at a time. After MPI_Finalize it can only be destroyed. Ranks keep the numbers that
 * they have in the program's communicator. */
#ifndef SLEY_MPI_H
#define SLEY_MPI_H

#include <sley/array.h>
#include <sley/particles.h>
#include <sley/reduce.h>
#include <sley/vtk.h>

#include <mpi.h>

#define SLEY_MPI_MAX_AXES 3

typedef struct sley_mpi_team sley_mpi_team;
typedef struct sley_mpi_grid sley_mpi_grid;
typedef struct sley_mpi_halo sley_mpi_halo;
typedef struct sley_mpi_ghosts sley_mpi_ghosts;

/** Collective: deals each host's GPUs out to its ranks in turn, as their default devices. They are of the kind in
 * SLEY_DEVICE or else CUDA's, else OpenCL's, else the CPU; a number there, as in cuda:1, is obeyed. Before MPI_Init it
 * is not collective, and takes the rank on the host from the launcher's variables. */
SLEY_API_ sley_status sley_mpi_choose_device(MPI_Comm communicator);

/** Collective: the ranks of a communicator. The caller owns the team; on error it is NULL. */
SLEY_API_ sley_status sley_mpi_create_team(sley_mpi_team **team, MPI_Comm communicator);

/** Collective: frees it and clears *team, whatever the other ranks meet. Does nothing to a NULL one. */
SLEY_API_ sley_status sley_mpi_destroy_team(sley_mpi_team **team);

/** Whether MPI is given the current device's own memory, and not copies in pinned host memory. */
SLEY_API_ bool sley_mpi_is_direct(const sley_mpi_team *team);

/** Moves a view into another rank's view of the same type and extent. Both calls wait for the other, as MPI_Ssend does,
 * and if one fails, as when the views don't match, so does the other. The other rank may be MPI_PROC_NULL, and `from`
 * MPI_ANY_SOURCE. */
SLEY_API_ sley_status sley_mpi_send(sley_array source, int to, sley_mpi_team *team);
SLEY_API_ sley_status sley_mpi_receive(sley_array destination, int from, sley_mpi_team *team);

/** Both at once, for rings and swaps. If the views overlap, it is as if the source were read first. It fails if
 * either half does, and the other half's partner doesn't hear of that. */
SLEY_API_ sley_status sley_mpi_send_receive(sley_array destination, int from, sley_array source, int to,
                                            sley_mpi_team *team);

/** Collective: joins the ranks' views along their first axis, where alone they may differ; a view of rank 0 counts as
 * one element. On `root`, *all is a new array that the caller owns. Elsewhere, and on error, it is cleared. */
SLEY_API_ sley_status sley_mpi_gather(sley_array *all, sley_array source, int root, sley_mpi_team *team);

/** Collective: replaces each element by its combination over the ranks, and waits. The result has the bits that
 * sley_reduce would give for those values in the order of the ranks, everywhere and with any MPI. Takes every operator
 * but SLEY_ARGMIN and SLEY_ARGMAX. It needs host memory for two copies of the view, and on error every rank has its old
 * elements, unless its own device has refused a copy. */
SLEY_API_ sley_status sley_mpi_combine(sley_array array, sley_op op, sley_mpi_team *team);

/** Collective: sley_reduce on each rank, and then sley_mpi_combine. An empty source gives the identity, which for a
 * minimum is the type's largest value. */
SLEY_API_ sley_status sley_mpi_reduce(sley_array destination, sley_array source, sley_op op, sley_mpi_team *team);

typedef struct sley_mpi_grid_options {
    size_t size;                      /**< ignored */
    int ranks[SLEY_MPI_MAX_AXES];     /**< along each axis; where it is 0, Sley picks the least surface */
    bool periodic[SLEY_MPI_MAX_AXES]; /**< whether the axis's two ends are neighbours */
} sley_mpi_grid_options;

/** Collective: cuts a box of 1 to 3 axes into a block for each rank. Along an axis their sizes differ by at most 1, and
 * none is 0. A Cartesian communicator with as many axes supplies the defaults. `options` may be NULL. The caller owns
 * the grid; on error it is NULL. */
SLEY_API_ sley_status sley_mpi_create_grid(sley_mpi_grid **grid, MPI_Comm communicator, sley_extent extent,
                                           const sley_mpi_grid_options *options);

/** Collective: frees it and clears *grid. Does nothing to a NULL one. */
SLEY_API_ sley_status sley_mpi_destroy_grid(sley_mpi_grid **grid);

/** The grid's ranks as a team, which the grid owns; NULL for a NULL grid. */
SLEY_API_ sley_mpi_team *sley_mpi_team_of(sley_mpi_grid *grid);

typedef struct sley_mpi_block {
    sley_extent origin, extent;                             /**< in the whole box */
    int ranks[SLEY_MPI_MAX_AXES], place[SLEY_MPI_MAX_AXES]; /**< how many blocks each axis has, and which this is */
    int below[SLEY_MPI_MAX_AXES], above[SLEY_MPI_MAX_AXES]; /**< the neighbouring ranks, or MPI_PROC_NULL */
} sley_mpi_block;

/** Any rank's block. */
SLEY_API_ sley_status sley_mpi_get_block(sley_mpi_block *block, const sley_mpi_grid *grid, int rank);

/** A part is a view whose last axes have the extent of this rank's block. Any axes before them, as for the components
 * of a vector, are the same on every rank. A field is a part with ghost cells around it: along each axis, half of its
 * extra size lies on either side. */

/** The field without its ghost cells. */
SLEY_API_ sley_array sley_mpi_interior(sley_array field, const sley_mpi_grid *grid);

/** Collective: copies every rank's part into its place in `whole` on `root`, or back. Other ranks ignore `whole`. */
SLEY_API_ sley_status sley_mpi_gather_parts(sley_array whole, sley_array part, int root, sley_mpi_grid *grid);
SLEY_API_ sley_status sley_mpi_scatter_parts(sley_array part, sley_array whole, int root, sley_mpi_grid *grid);

/** Collective: the file that sley_save_npy would make of the whole, and with the same promises. The path is rank 0's,
 * on a file system that all ranks share. Open MPI 4 limits a full path to 238 bytes, of which a save needs up to 24 for
 * the suffix of its temporary file. */
SLEY_API_ sley_status sley_mpi_save_npy(const char *path, sley_array part, sley_mpi_grid *grid);

/** Collective: fills each part from a file of the whole's shape. Numbers convert as by sley_copy, and records are as
 * for sley_load_npy_records. */
SLEY_API_ sley_status sley_mpi_load_npy(sley_array part, const char *path, sley_mpi_grid *grid);

/** Collective: the element type and shape of a file of numbers, for making the grid and the parts. */
SLEY_API_ sley_status sley_mpi_describe_npy(sley_type *type, sley_extent *extent, const char *path,
                                            MPI_Comm communicator);

/** Collective: as sley_save_vtk_grid and sley_save_vtk_particles, but each rank writes a piece of its own, and rank 0
 * lists them in a .pvti or .pvtp file, or in a step of a series. The path is rank 0's. The arrays' names and types, and
 * the options, are the same on all ranks. No file takes its place until all are whole. */
SLEY_API_ sley_status sley_mpi_save_vtk_grid(const char *path, const sley_named_array *parts, int count,
                                             const sley_vtk_options *options, sley_mpi_grid *grid);
SLEY_API_ sley_status sley_mpi_save_vtk_particles(const char *path, const sley_named_array *arrays, int count,
                                                  const sley_vtk_options *options, sley_mpi_team *team);

typedef struct sley_mpi_halo_options {
    size_t size;     /**< ignored */
    bool faces_only; /**< leave out the edges and corners */
} sley_mpi_halo_options;

/** Collective: plans the exchange of these fields' ghost cells on the current device. Each field has its own type and
 * widths, and no block may be narrower than a halo that it fills. Ghost cells past an end that is not periodic are left
 * alone. `options` may be NULL. The caller owns the halo; on error it is NULL. */
SLEY_API_ sley_status sley_mpi_create_halo(sley_mpi_halo **halo, const sley_mpi_grid *grid, const sley_array *fields,
                                           int count, const sley_mpi_halo_options *options);

/** Collective: ends any exchange that was begun, frees the halo and clears *halo. Does nothing to a NULL one. */
SLEY_API_ sley_status sley_mpi_destroy_halo(sley_mpi_halo **halo);

/** Collective: an exchange in two halves. Begin queues a copy of the cells to be sent, and waits for nothing. End waits
 * for that copy and for the messages, but not for work queued since, and queues the writing of the ghost cells. Between
 * the two, the fields may be used freely.
 *
 * Begin fails only if the halo is NULL or begun. If a rank can't send its cells, as for a destroyed field, end fails
 * there and, with SLEY_ERROR_MPI, on its neighbours, and leaves their ghost cells as they were. If it can't write its
 * ghost cells, end fails there alone. No other rank hears, so to try again the program must tell them all. */
SLEY_API_ sley_status sley_mpi_begin_halo(sley_mpi_halo *halo);
SLEY_API_ sley_status sley_mpi_end_halo(sley_mpi_halo *halo);

/** Collective: begin, and then end. */
SLEY_API_ sley_status sley_mpi_exchange_halo(sley_mpi_halo *halo);

/** Between begin and end: moves the messages along, which helps if the host is busy for long. Waits for nothing, and
 * returns whether end would not either. */
SLEY_API_ bool sley_mpi_poll_halo(sley_mpi_halo *halo);

/** Particles are the rows of `count` arrays, which sley_resize would take, and their coordinates are views of those
 * arrays. The grid's cells divide the box evenly, so the two have the same axes and the same periodic ones. A rank's
 * region is that of its block, and reaches on for ever past an end that is not periodic. docs/particles.md is the
 * guide. */

/** Collective: moves each particle to the rank whose region has it, however far that is, and takes periodic coordinates
 * into the box. Those that stay come first, in their order. Each array is replaced by a new one, so make its views
 * again. On error, as for a coordinate that is not finite, every rank's arrays are as they were. */
SLEY_API_ sley_status sley_mpi_migrate(sley_array *arrays, int count, sley_coordinates particles, const sley_box *box,
                                       sley_mpi_grid *grid);

/** Collective: appends to the arrays a ghost of each particle, and of each periodic image, that lies outside this
 * rank's region and at most `width` from it along each axis. A ghost has the image's coordinates. The particles must be
 * in their regions, as sley_mpi_migrate leaves them, and *ghosts must be NULL. On error nothing has changed. */
SLEY_API_ sley_status sley_mpi_add_ghosts(sley_mpi_ghosts **ghosts, sley_array *arrays, int count,
                                          sley_coordinates particles, const sley_box *box, double width,
                                          sley_mpi_grid *grid);

/** How many rows those are; 0 for NULL. */
SLEY_API_ sley_index sley_mpi_ghost_count(const sley_mpi_ghosts *ghosts);

/** Collective: renews the ghosts' coordinates from the particles that they stand for, wherever those have gone since,
 * and their rows of `count` more views, which have a row for each particle and ghost. */
SLEY_API_ sley_status sley_mpi_update_ghosts(const sley_mpi_ghosts *ghosts, const sley_array *fields, int count,
                                             sley_mpi_grid *grid);

/** Cuts the ghosts' rows off the arrays, frees the rest and clears *ghosts. Does nothing to a NULL one. */
SLEY_API_ sley_status sley_mpi_remove_ghosts(sley_mpi_ghosts **ghosts, sley_array *arrays, int count);

#endif
