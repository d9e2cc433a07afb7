/* The particles are moved into new arrays, which take the old ones' places only once every rank has all of its own. */
#include "interop/mpi/particle_launches.h"
#include "interop/mpi/particles.h"

static sley_status make_array(sley_array *made, sley_array old, sley_index rows)
{
    sley_extent extent = old.extent;
    extent.size[0] = rows;
    *made = old.type.record ? sley_zeros_as(old.type, extent) : sley_create_as(old.type, extent);
    const char *const label = sley_label(old);
    return *label ? sley_set_label(*made, label) : sley_status_of(*made);
}

static sley_status take_inside(const sley_array *arrays, const sly_mpi_particles *given)
{
    const sley_coordinates moved = sly_mpi_coordinates_in(arrays, given);
    sley_status status = SLEY_OK;
    for (int axis = 0; status == SLEY_OK && axis < moved.dimensions; axis++)
        if (given->box->periodic[axis])
            status = sly_mpi_launches_for(moved.axis[axis].type)->take_inside(moved.axis[axis], given->box, axis);
    return status;
}

/* Collective. */
static sley_status move_rows(const sly_mpi_particles *given, const sly_mpi_route *route)
{
    sley_mpi_team *const team = &given->grid->team;
    sley_array *const made = calloc((size_t)given->count, sizeof *made);
    sly_mpi_cargo *const cargo = calloc((size_t)given->count, sizeof *cargo);
    sley_status status = made && cargo ? SLEY_OK : sly_mpi_out_of_memory();
    for (int k = 0; status == SLEY_OK && k < given->count; k++) {
        status = make_array(&made[k], given->arrays[k], route->own + route->arriving);
        cargo[k] = (sly_mpi_cargo){.parts = 1, .to = {made[k]}, .from = {given->arrays[k]}};
    }
    status = sly_mpi_first(status, sly_mpi_send_cargo(status, cargo, given->count, route, team));
    if (status == SLEY_OK)
        status = sly_mpi_agree(team->communicator, take_inside(made, given));
    for (int k = 0; made && k < given->count; k++) {
        (void)sley_destroy(status == SLEY_OK ? &given->arrays[k] : &made[k]);
        if (status == SLEY_OK)
            given->arrays[k] = made[k];
    }
    free(made);
    free(cargo);
    return status;
}

/* One rank may have dealt out all the particles, as at the start. */
static void drop_large_buffers(sley_mpi_team *team)
{
    for (sly_mpi_buffer *buffer = team->buffers; buffer < team->buffers + SLY_LENGTH(team->buffers); buffer++)
        if (sley_count(buffer->bytes) > 4 * team->piece && sley_destroy(&buffer->bytes) == SLEY_OK)
            buffer->address = NULL;
}

static sley_status migrate(sly_mpi_particles *given)
{
    sly_temporaries owner = {0};
    sly_mpi_route route;
    sley_array keys = {0};
    sley_index first_away;
    sley_status status = sly_mpi_check_particles(SLEY_OK, given, NULL);
    if (status != SLEY_OK)
        return status;
    status = sly_mpi_find_owners(&keys, &first_away, given, &owner);
    status = sly_destroy_temporaries(&owner, sly_mpi_plan_route(&route, status, keys, given->grid));
    if (status == SLEY_OK)
        status = move_rows(given, &route);
    sly_mpi_free_route(&route);
    drop_large_buffers(&given->grid->team);
    return status;
}

sley_status sley_mpi_migrate(sley_array *arrays, int count, sley_coordinates particles, const sley_box *box,
                             sley_mpi_grid *grid)
{
    sly_mpi_particles given = {arrays, count, particles, box, .grid = grid};
    return SLY_MPI_CALL(grid ? migrate(&given) : sly_mpi_missing("grid"));
}
