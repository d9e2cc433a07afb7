/* Ghosts go straight from their particle's rank to each that wants one, so an update is one round of messages, and the
 * width may span several regions, or the box itself. The sender adds the image's shift. */
#include "interop/mpi/particle_launches.h"
#include "interop/mpi/particles.h"

struct sley_mpi_ghosts {
    MPI_Comm communicator; /* only to know the grid by */
    sly_mpi_route route;
    sley_array shifts;
    sley_coordinates coordinates; /* of the particles, and then the ghosts */
    sley_index owned;
};

static const sley_index most_rows = INT32_MAX - 64;

sley_index sley_mpi_ghost_count(const sley_mpi_ghosts *ghosts)
{
    return ghosts ? ghosts->route.own + ghosts->route.arriving : 0;
}

static sly_mpi_ghost_list create_list(sley_type type, sley_index count, sly_temporaries *owner)
{
    sly_mpi_ghost_list list;
    list.sources = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(count));
    list.keys = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(count));
    list.shifts = sly_create_temporary(owner, type, sley_dims(SLEY_MAX_DIMENSIONS, count));
    return list;
}

static sley_status check_places(const sly_mpi_particles *given, sly_temporaries *owner)
{
    sley_array keys;
    sley_index first_away;
    const sley_status status = sly_mpi_find_owners(&keys, &first_away, given, owner);
    if (status != SLEY_OK || first_away < 0)
        return status;
    return sly_mpi_fail(SLEY_ERROR_RANGE, "particle %jd is outside its rank's region: call sley_mpi_migrate first",
                        first_away);
}

/* The ghosts that this rank's particles have, in the order of the particles. */
static sley_status list_ghosts(sly_mpi_ghost_list *list, const sly_mpi_particles *given, double width,
                               sly_temporaries *owner)
{
    const sly_mpi_regions regions = sly_mpi_regions_of(given);
    const sly_mpi_launches *const launches = sly_mpi_launches_for(regions.type);
    const sley_index owned = sley_count(given->coordinates.axis[0]);
    const sley_array start = sly_create_temporary(owner, sley_type_of(int64_t), sley_dims(owned + 1));
    sley_array targets;
    int64_t count = 0;
    *list = create_list(regions.type, 0, owner);
    sley_status status = sley_fill(sley_project(start, owned), 0);
    if (status == SLEY_OK)
        status = sly_mpi_list_neighbours(&targets, &regions, width, owner);
    if (status == SLEY_OK)
        status = launches->list_ghosts(list, start, &given->coordinates, targets);
    if (status == SLEY_OK)
        status = sley_scan_exclusive(start, start, SLEY_SUM);
    if (status == SLEY_OK)
        status = sley_get(&count, start, owned);
    if (status != SLEY_OK || count == 0)
        return status;
    if (count >= most_rows)
        return sly_mpi_fail(SLEY_ERROR_SIZE, "one rank's particles have %jd ghosts, but they must have under 2^31 - 64",
                            count);
    *list = create_list(regions.type, count, owner);
    return launches->list_ghosts(list, start, &given->coordinates, targets);
}

/* Puts the list in the route's order. */
static sley_status keep_list(sley_mpi_ghosts *ghosts, const sly_mpi_ghost_list *list, int dimensions)
{
    const sley_array order = ghosts->route.rows;
    ghosts->shifts = sley_create_as(list->shifts.type, sley_dims(dimensions, sley_count(order)));
    sley_status status = SLEY_OK;
    for (int axis = 0; status == SLEY_OK && axis < dimensions; axis++)
        status = sley_gather(sley_project(ghosts->shifts, axis), sley_project(list->shifts, axis), order);
    return status == SLEY_OK ? sley_gather(order, list->sources, order) : status;
}

/* Collective. The coordinates go last, since a field may hold them too. */
static sley_status renew(sley_status status, const sley_mpi_ghosts *ghosts, const sley_array *fields, int count,
                         sley_mpi_team *team)
{
    sly_mpi_cargo *const cargo = status == SLEY_OK ? calloc((size_t)count + 1, sizeof *cargo) : NULL;
    if (!cargo)
        return sly_mpi_agree(team->communicator, status == SLEY_OK ? sly_mpi_out_of_memory() : status);
    for (int k = 0; k <= count; k++) {
        const sley_array *const views = k < count ? &fields[k] : ghosts->coordinates.axis;
        cargo[k].parts = k < count ? 1 : ghosts->coordinates.dimensions;
        for (int part = 0; status == SLEY_OK && part < cargo[k].parts; part++) {
            status = sly_mpi_check_view(views[part], SLEY_READ | SLEY_WRITE);
            cargo[k].from[part] = sly_mpi_rows_of(views[part], 0, ghosts->owned);
            cargo[k].to[part] = sly_mpi_rows_of(views[part], ghosts->owned, sley_mpi_ghost_count(ghosts));
        }
    }
    cargo[count].shifts = &ghosts->shifts;
    status = sly_mpi_send_cargo(status, cargo, count + 1, &ghosts->route, team);
    free(cargo);
    return status;
}

static sley_status resize_all(sley_array *arrays, int count, sley_index rows)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++)
        status = sley_resize(&arrays[k], rows);
    return status;
}

/* Collective. */
static sley_status append_ghosts(sley_mpi_ghosts *ghosts, sley_status status, const sly_mpi_particles *given)
{
    if (status == SLEY_OK)
        status = resize_all(given->arrays, given->count, ghosts->owned + sley_mpi_ghost_count(ghosts));
    ghosts->coordinates = sly_mpi_coordinates_in(given->arrays, given);
    status = renew(status, ghosts, given->arrays, given->count, &given->grid->team);
    for (int k = 0; status != SLEY_OK && k < given->count; k++)
        if (given->arrays[k].extent.size[0] != ghosts->owned)
            (void)sley_resize(&given->arrays[k], ghosts->owned);
    return status;
}

static void release(sley_mpi_ghosts *ghosts)
{
    sly_mpi_free_route(&ghosts->route);
    (void)sley_destroy(&ghosts->shifts);
}

static sley_status check_result(sley_mpi_ghosts *const *result)
{
    if (!result)
        return sly_mpi_missing("pointer");
    if (*result)
        return sly_mpi_fail(SLEY_ERROR_ARGUMENT,
                            "*ghosts is not NULL: remove the last ones with sley_mpi_remove_ghosts");
    return SLEY_OK;
}

static sley_status add(sley_mpi_ghosts **result, sly_mpi_particles *given, double width)
{
    sley_status status = check_result(result);
    status = sly_mpi_first(status, sly_mpi_check_particles(status, given, &width));
    if (status != SLEY_OK)
        return status;

    sly_temporaries owner = {0};
    sly_mpi_ghost_list list = {0};
    sley_mpi_ghosts ghosts = {given->grid->team.communicator, .owned = sley_count(given->coordinates.axis[0])};
    sley_mpi_ghosts *const made = malloc(sizeof *made);
    status = made ? check_places(given, &owner) : sly_mpi_out_of_memory();
    if (status == SLEY_OK)
        status = list_ghosts(&list, given, width, &owner);
    status = sly_mpi_first(status, sly_mpi_plan_route(&ghosts.route, status, list.keys, given->grid));
    if (status == SLEY_OK)
        status = append_ghosts(&ghosts, keep_list(&ghosts, &list, given->coordinates.dimensions), given);
    if (status == SLEY_OK) {
        *result = memcpy(made, &ghosts, sizeof ghosts);
    } else {
        release(&ghosts);
        free(made);
    }
    return sly_destroy_temporaries(&owner, status);
}

sley_status sley_mpi_add_ghosts(sley_mpi_ghosts **ghosts, sley_array *arrays, int count, sley_coordinates particles,
                                const sley_box *box, double width, sley_mpi_grid *grid)
{
    sly_mpi_particles given = {arrays, count, particles, box, .grid = grid};
    return SLY_MPI_CALL(grid ? add(ghosts, &given, width) : sly_mpi_missing("grid"));
}

static sley_status check_rows(const sley_mpi_ghosts *ghosts, sley_array view, const char *what, int k)
{
    const sley_index count = sley_mpi_ghost_count(ghosts);
    const sley_status status = sley_status_of(view);
    if (status != SLEY_OK || (view.extent.rank > 0 && view.extent.size[0] == ghosts->owned + count))
        return status;
    return sly_mpi_fail(SLEY_ERROR_SIZE, "%s %d has extent %s, but it must have rows for %jd particles and %jd ghosts",
                        what, k, sley_describe_extent_(view.extent).text, ghosts->owned, count);
}

static sley_status update(const sley_mpi_ghosts *ghosts, const sley_array *fields, int count, sley_mpi_grid *grid)
{
    sley_status status =
        ghosts ? sly_mpi_check_list(fields, count, "fields") : sly_mpi_missing("pointer to the ghosts");
    if (status == SLEY_OK && ghosts->communicator != grid->team.communicator)
        status = sly_mpi_fail(SLEY_ERROR_ARGUMENT, "the ghosts were added with another grid");
    for (int k = 0; status == SLEY_OK && k < count; k++)
        status = check_rows(ghosts, fields[k], "field", k);
    return renew(status, ghosts, fields, count, &grid->team);
}

sley_status sley_mpi_update_ghosts(const sley_mpi_ghosts *ghosts, const sley_array *fields, int count,
                                   sley_mpi_grid *grid)
{
    return SLY_MPI_CALL(grid ? update(ghosts, fields, count, grid) : sly_mpi_missing("grid"));
}

static sley_status remove_ghosts(sley_mpi_ghosts **ghosts, sley_array *arrays, int count)
{
    if (!*ghosts)
        return SLEY_OK;
    sley_status status = sly_mpi_check_list(arrays, count, "arrays");
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        status = sley_reserve(&arrays[k], 0); /* which takes only an owner that can shrink */
        if (status == SLEY_OK)
            status = check_rows(*ghosts, arrays[k], "array", k);
    }
    if (status == SLEY_OK)
        status = resize_all(arrays, count, (*ghosts)->owned);
    if (status == SLEY_OK) {
        release(*ghosts);
        free(*ghosts);
        *ghosts = NULL;
    }
    return status;
}

sley_status sley_mpi_remove_ghosts(sley_mpi_ghosts **ghosts, sley_array *arrays, int count)
{
    return SLY_MPI_CALL(ghosts ? remove_ghosts(ghosts, arrays, count) : sly_mpi_missing("pointer"));
}
