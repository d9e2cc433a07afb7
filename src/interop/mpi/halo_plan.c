/* Making and destroying halos. */
#include "interop/mpi/grid.h"
#include "interop/mpi/halo.h"

#include "base/util.h"

enum { AXES = SLEY_MPI_MAX_AXES, LEAVING = 0, ARRIVING = 1 };

typedef struct plan {
    const sley_mpi_grid *grid;
    const sley_array *fields;
    int count;
    sley_mpi_halo_options options;
} plan;

static sley_status check_widths(const plan *wanted, int k, const sley_extent *widths)
{
    const sley_mpi_grid *const grid = wanted->grid;
    for (int axis = 0; axis < grid->extent.rank; axis++) {
        const sley_index width = widths->size[widths->rank - grid->extent.rank + axis];
        const sley_index narrowest = grid->extent.size[axis] / grid->own.ranks[axis];
        if (width > narrowest && (grid->own.ranks[axis] > 1 || grid->options.periodic[axis]))
            return sly_mpi_fail(
                SLEY_ERROR_SIZE,
                "field %d has a halo of %jd along axis %d, but %jd cells over %d ranks leave a block of "
                "only %jd",
                k, width, axis, grid->extent.size[axis], grid->own.ranks[axis], narrowest);
    }
    return SLEY_OK;
}

/* Collective. */
static sley_status agree_on_field(const plan *wanted, int k)
{
    const sley_mpi_grid *const grid = wanted->grid;
    const sley_array field = wanted->fields[k];
    sley_extent widths;
    sley_status status = sly_mpi_check_view(field, SLEY_READ | SLEY_WRITE);
    if (status == SLEY_OK)
        status = sly_mpi_find_widths(&widths, field, grid);
    if (status == SLEY_OK)
        status = check_widths(wanted, k, &widths);
    if (status != SLEY_OK)
        return sly_mpi_agree(grid->team.communicator, status);
    return sly_mpi_agree_on(grid->team.communicator, status, "field %d as %s of %s with a halo of %s", k,
                            sley_describe_extent_(sly_mpi_window_of(field, grid, grid->team.rank).whole).text,
                            sley_describe_type_(field.type).text, sley_describe_extent_(widths).text);
}

/* Gives the steps to the rank that cells travelling in a direction go to, or come from, and returns that rank. */
static int find_partner(int steps[AXES], const plan *wanted, int direction, int way)
{
    int moves = 0;
    for (int axis = 0; axis < AXES; axis++, direction /= 3) {
        steps[axis] = (direction % 3 - 1) * (way == LEAVING ? 1 : -1);
        moves += steps[axis] != 0;
        if (steps[axis] != 0 && axis >= wanted->grid->extent.rank)
            return MPI_PROC_NULL;
    }
    if (moves == 0 || (moves > 1 && wanted->options.faces_only))
        return MPI_PROC_NULL;
    return sly_mpi_neighbour(wanted->grid, wanted->grid->own.place, steps);
}

/* The cells on one side of a field: its own outermost, which leave, or the ghost cells. */
static sley_array side_of(sley_array field, const int steps[AXES], int way, const sley_mpi_grid *grid)
{
    for (int axis = 0, at = field.extent.rank - grid->extent.rank; axis < grid->extent.rank; axis++, at++) {
        const sley_index size = grid->own.extent.size[axis], width = (field.extent.size[at] - size) / 2;
        const sley_index ghosts = steps[axis] < 0 ? 0 : width + size;
        const sley_index start = way == ARRIVING ? ghosts : ghosts - steps[axis] * width;
        field = steps[axis] == 0 ? sley_slice(field, at, width, size, 1) : sley_slice(field, at, start, width, 1);
    }
    return field;
}

/* Goes through a link's cells in the order that both its ranks use, copying them unless `bytes` is cleared. */
static sley_status walk(sly_mpi_link *link, const plan *wanted, int way, sley_array bytes)
{
    enum { WIDEST_ACCESS = 16 };
    sley_status status = SLEY_OK;
    sley_index end = 0;
    for (int direction = 0; direction < SLY_MPI_DIRECTIONS; direction++) {
        int steps[AXES];
        if (find_partner(steps, wanted, direction, way) != link->rank)
            continue;
        for (int k = 0; status == SLEY_OK && k < wanted->count; k++) {
            const sley_array cells = side_of(wanted->fields[k], steps, way, wanted->grid);
            if ((status = sley_status_of(cells)) != SLEY_OK || sley_count(cells) == 0)
                continue;
            const sley_index start = sly_round_up(end, sly_max(cells.type.alignment, WIDEST_ACCESS));
            end = start + sly_mpi_bytes_of(cells);
            if (bytes.id != 0) {
                const sley_array packed = sly_mpi_packed(bytes, start, cells);
                status = way == LEAVING ? sley_copy(packed, cells) : sley_copy(cells, packed);
            }
        }
    }
    link->bytes = sly_max(link->bytes, end); /* the gaps depend on the order, which differs between the two ways */
    return status;
}

/* A rank that is its own neighbour packs and unpacks on the device, and sends nothing. */
static sley_status make_buffers(sly_mpi_link *link, sley_mpi_halo *halo)
{
    const bool is_own = link->rank == halo->team.rank;
    sley_status status = SLEY_OK;
    if (is_own || !sly_mpi_is_direct_for(&halo->team, link->bytes)) {
        link->on_device = sley_zeros(uint8_t, link->bytes);
        status = sley_status_of(link->on_device);
    }
    for (int way = LEAVING; !is_own && status == SLEY_OK && way <= ARRIVING; way++)
        status = sly_mpi_reserve(&link->buffers[way], link->bytes, &halo->team);
    halo->piece_count += is_own ? 0 : (int)sly_divide_up(link->bytes, halo->team.piece);
    return status;
}

static sley_status find_links(sley_mpi_halo *halo, const plan *wanted)
{
    sley_status status = SLEY_OK;
    for (int direction = 0; status == SLEY_OK && direction < SLY_MPI_DIRECTIONS; direction++) {
        int steps[AXES], known = 0;
        sly_mpi_link *const link = &halo->links[halo->link_count];
        link->rank = find_partner(steps, wanted, direction, LEAVING);
        while (halo->links[known].rank != link->rank)
            known++;
        if (link->rank == MPI_PROC_NULL || known < halo->link_count)
            continue;
        for (int way = LEAVING; status == SLEY_OK && way <= ARRIVING; way++)
            status = walk(link, wanted, way, (sley_array){0});
        if (status == SLEY_OK && link->bytes > 0) {
            halo->link_count++;
            status = make_buffers(link, halo);
        }
    }
    return status;
}

static sley_status record(sley_sequence *sequence, sley_mpi_halo *halo, const plan *wanted, int way)
{
    sley_status status = sley_begin_sequence();
    if (status != SLEY_OK)
        return status;
    for (sly_mpi_link *link = halo->links; status == SLEY_OK && link < halo->links + halo->link_count; link++) {
        const sley_array message = link->buffers[way].bytes;
        const bool is_staged = link->on_device.id != 0 && message.id != 0;
        if (is_staged && way == ARRIVING)
            status = sley_copy(link->on_device, message);
        if (status == SLEY_OK)
            status = walk(link, wanted, way, link->on_device.id != 0 ? link->on_device : message);
        if (status == SLEY_OK && is_staged && way == LEAVING)
            status = sley_copy(message, link->on_device);
    }
    if (status == SLEY_OK)
        return sley_end_sequence(sequence);
    sley_cancel_sequence();
    return status;
}

static sley_status build(sley_mpi_halo *halo, const plan *wanted)
{
    sley_status status = find_links(halo, wanted);
    if (status == SLEY_OK && halo->link_count > 0)
        status = record(&halo->pack, halo, wanted, LEAVING);
    if (status == SLEY_OK && halo->link_count > 0)
        status = record(&halo->unpack, halo, wanted, ARRIVING);
    const size_t requests = 2 * (size_t)halo->piece_count + 1;
    halo->requests = calloc(requests, sizeof(MPI_Request));
    halo->arrivals = calloc(requests, sizeof(MPI_Status));
    return status != SLEY_OK || (halo->requests && halo->arrivals) ? status : sly_mpi_out_of_memory();
}

static sley_status destroy_halo(sley_mpi_halo **given)
{
    sley_mpi_halo *const halo = *given;
    if (!halo)
        return SLEY_OK;
    sley_status status = halo->stage == SLY_MPI_IDLE ? SLEY_OK : sly_mpi_end_halo(halo);
    status = sly_mpi_first(status, sley_destroy_sequence(&halo->pack));
    status = sly_mpi_first(status, sley_destroy_sequence(&halo->unpack));
    for (sly_mpi_link *link = halo->links; link < halo->links + halo->link_count; link++) {
        status = sly_mpi_first(status, sley_destroy(&link->on_device));
        for (int way = LEAVING; way <= ARRIVING; way++)
            status = sly_mpi_first(status, sley_destroy(&link->buffers[way].bytes));
    }
    status = sly_mpi_first(status, sly_mpi_close_team(&halo->team));
    free(halo->requests);
    free(halo->arrivals);
    free(halo);
    *given = NULL;
    return status;
}

static sley_status check_list(plan *wanted, const sley_mpi_halo_options *options)
{
    if (wanted->count < 0)
        return sly_mpi_fail(SLEY_ERROR_SIZE, "count %d is negative", wanted->count);
    if (wanted->count > 0 && !wanted->fields)
        return sly_mpi_missing("list of fields");
    if (options)
        wanted->options = *options;
    return SLEY_OK;
}

static sley_status create_halo(sley_mpi_halo **result, plan *wanted, const sley_mpi_halo_options *options)
{
    MPI_Comm communicator = wanted->grid->team.communicator;
    sley_mpi_halo *halo = calloc(1, sizeof *halo);
    if (halo)
        halo->team.communicator = MPI_COMM_NULL;
    sley_status status = result ? SLEY_OK : sly_mpi_missing("pointer");
    if (status == SLEY_OK)
        status = halo ? check_list(wanted, options) : sly_mpi_out_of_memory();
    status = sly_mpi_first(status, sly_mpi_agree_on(communicator, status, "%d fields %s corners", wanted->count,
                                                    wanted->options.faces_only ? "without" : "with"));
    for (int k = 0; status == SLEY_OK && k < wanted->count; k++)
        status = agree_on_field(wanted, k);
    if (status == SLEY_OK)
        status = sly_mpi_open_team(&halo->team, communicator);
    if (status == SLEY_OK)
        status = sly_mpi_agree(communicator, build(halo, wanted));
    if (status != SLEY_OK)
        (void)destroy_halo(&halo);
    if (result)
        *result = halo;
    return status;
}

sley_status sley_mpi_create_halo(sley_mpi_halo **halo, const sley_mpi_grid *grid, const sley_array *fields, int count,
                                 const sley_mpi_halo_options *options)
{
    plan wanted = {grid, fields, .count = count};
    if (halo)
        *halo = NULL;
    return SLY_MPI_CALL(grid ? create_halo(halo, &wanted, options) : sly_mpi_missing("grid"));
}

sley_status sley_mpi_destroy_halo(sley_mpi_halo **halo)
{
    return SLY_MPI_CALL(halo ? destroy_halo(halo) : sly_mpi_missing("pointer"));
}
