#include "interop/mpi/grid.h"

#include "base/util.h"

#include <math.h>

enum { AXES = SLEY_MPI_MAX_AXES };

static sley_extent extent_of(const int *numbers, int rank)
{
    sley_extent extent = {rank, {0}};
    for (int axis = 0; axis < rank; axis++)
        extent.size[axis] = numbers[axis];
    return extent;
}

static sley_status check_box(const sley_mpi_grid *grid)
{
    const int rank = grid->extent.rank;
    sley_index cells = 1;
    if (rank < 1 || rank > AXES)
        return sly_mpi_fail(SLEY_ERROR_RANK, "the extent has %d axes, and a grid has 1 to %d", rank, AXES);
    for (int axis = 0; axis < AXES; axis++) {
        const int ranks = grid->options.ranks[axis];
        if (axis >= rank && (ranks != 0 || grid->options.periodic[axis]))
            return sly_mpi_fail(SLEY_ERROR_RANK, "the options set axis %d, but the extent has only %d", axis, rank);
        if (ranks < 0)
            return sly_mpi_fail(SLEY_ERROR_SIZE, "the options ask for %d ranks along axis %d", ranks, axis);
        if (axis < rank &&
            (grid->extent.size[axis] < 1 || __builtin_mul_overflow(cells, grid->extent.size[axis], &cells)))
            return sly_mpi_fail(SLEY_ERROR_SIZE, "extent %s must have from 1 to 2^63 - 1 cells",
                                sley_describe_extent_(grid->extent).text);
    }
    return SLEY_OK;
}

static void adopt_topology(sley_mpi_grid *grid)
{
    int kind = MPI_UNDEFINED, axes = 0, ranks[AXES], periodic[AXES], place[AXES];
    (void)MPI_Topo_test(grid->team.communicator, &kind);
    if (kind != MPI_CART || MPI_Cartdim_get(grid->team.communicator, &axes) != MPI_SUCCESS ||
        axes != grid->extent.rank || MPI_Cart_get(grid->team.communicator, axes, ranks, periodic, place) != MPI_SUCCESS)
        return;
    for (int axis = 0; axis < axes; axis++) {
        grid->options.ranks[axis] = grid->options.ranks[axis] ? grid->options.ranks[axis] : ranks[axis];
        grid->options.periodic[axis] |= periodic[axis] != 0;
    }
}

/* A block's surface over its volume, or infinity if the cut is not allowed. */
static double cost_of(const int ranks[AXES], const sley_mpi_grid *grid)
{
    double cost = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const sley_index size = axis < grid->extent.rank ? grid->extent.size[axis] : 1;
        if (ranks[axis] > size || (grid->options.ranks[axis] != 0 && grid->options.ranks[axis] != ranks[axis]))
            return INFINITY;
        cost += axis < grid->extent.rank ? ranks[axis] / (double)size : 0;
    }
    return cost;
}

/* MPI_Dims_create doesn't look at the extent. Among equals, the slower axes are cut first, which keeps rows long. */
static sley_status choose_cut(sley_mpi_grid *grid)
{
    const int size = grid->team.size;
    int best[AXES] = {0};
    double least = INFINITY;
    for (int first = size; first > 0; first--) {
        for (int second = size % first == 0 ? size / first : 0; second > 0; second--) {
            const int ranks[AXES] = {first, second, size / first / second};
            const double cost = size / first % second == 0 ? cost_of(ranks, grid) : INFINITY;
            if (cost < least * (1 - 1e-12)) {
                least = cost;
                memcpy(best, ranks, sizeof best);
            }
        }
    }
    if (best[0] == 0)
        return sly_mpi_fail(SLEY_ERROR_SIZE, "extent %s can't be cut into %d blocks with %s ranks along its axes",
                            sley_describe_extent_(grid->extent).text, size,
                            sley_describe_extent_(extent_of(grid->options.ranks, grid->extent.rank)).text);
    memcpy(grid->options.ranks, best, sizeof best);
    return SLEY_OK;
}

int sly_mpi_neighbour(const sley_mpi_grid *grid, const int *place, const int *steps)
{
    int there[AXES], rank = MPI_PROC_NULL;
    for (int axis = 0; axis < grid->extent.rank; axis++) {
        there[axis] = place[axis] + steps[axis];
        if (!grid->options.periodic[axis] && (there[axis] < 0 || there[axis] >= grid->options.ranks[axis]))
            return MPI_PROC_NULL;
    }
    (void)MPI_Cart_rank(grid->team.communicator, there, &rank);
    return rank;
}

sley_index sly_mpi_block_origin(const sley_mpi_grid *grid, int axis, int place)
{
    const sley_index cells = grid->extent.size[axis], blocks = grid->options.ranks[axis];
    return place * (cells / blocks) + sly_min(place, cells % blocks);
}

static sley_mpi_block block_of(const sley_mpi_grid *grid, int rank)
{
    const int axes = grid->extent.rank;
    sley_mpi_block block = {.origin.rank = axes, .extent.rank = axes};
    (void)MPI_Cart_coords(grid->team.communicator, rank, axes, block.place);
    for (int axis = 0; axis < AXES; axis++) {
        int down[AXES] = {0}, up[AXES] = {0};
        down[axis] = -1, up[axis] = 1;
        block.ranks[axis] = grid->options.ranks[axis];
        block.below[axis] = axis < axes ? sly_mpi_neighbour(grid, block.place, down) : MPI_PROC_NULL;
        block.above[axis] = axis < axes ? sly_mpi_neighbour(grid, block.place, up) : MPI_PROC_NULL;
    }
    for (int axis = 0; axis < axes; axis++) {
        block.origin.size[axis] = sly_mpi_block_origin(grid, axis, block.place[axis]);
        block.extent.size[axis] = sly_mpi_block_origin(grid, axis, block.place[axis] + 1) - block.origin.size[axis];
    }
    return block;
}

/* Collective. */
static sley_status lay_out(sley_mpi_grid *grid, sley_status status)
{
    int periodic[AXES];
    MPI_Comm cartesian;
    if (status == SLEY_OK)
        status = check_box(grid);
    if (status == SLEY_OK) {
        adopt_topology(grid);
        status = choose_cut(grid);
    }
    for (int axis = 0; axis < AXES; axis++)
        periodic[axis] = grid->options.periodic[axis];
    const int axes = status == SLEY_OK ? grid->extent.rank : 0;
    status = sly_mpi_agree_on(grid->team.communicator, status, "extent %s with ranks %s and periodic %s",
                              axes ? sley_describe_extent_(grid->extent).text : "",
                              sley_describe_extent_(extent_of(grid->options.ranks, axes)).text,
                              sley_describe_extent_(extent_of(periodic, axes)).text);
    if (status == SLEY_OK)
        status =
            sly_mpi_check(MPI_Cart_create(grid->team.communicator, axes, grid->options.ranks, periodic, 0, &cartesian),
                          "to make a Cartesian communicator");
    if (status != SLEY_OK)
        return status;
    (void)MPI_Comm_free(&grid->team.communicator);
    grid->team.communicator = cartesian; /* it inherits the error handler */
    grid->team.is_grids = true;
    grid->own = block_of(grid, grid->team.rank);
    return SLEY_OK;
}

static sley_status create_grid(sley_mpi_grid **result, MPI_Comm communicator, sley_extent extent,
                               const sley_mpi_grid_options *options)
{
    sley_mpi_grid grid = {.extent = extent}, *const made = malloc(sizeof *made);
    sley_status status = sly_mpi_open_team(&grid.team, communicator);
    if (status == SLEY_OK) {
        if (!result)
            status = sly_mpi_missing("pointer");
        else if (!made)
            status = sly_mpi_out_of_memory();
        else if (options)
            grid.options = *options;
        status = lay_out(&grid, status);
    }
    if (status == SLEY_OK && result && made) {
        *result = memcpy(made, &grid, sizeof grid);
        return SLEY_OK;
    }
    if (result)
        *result = NULL;
    (void)sly_mpi_close_team(&grid.team);
    free(made);
    return status;
}

sley_status sley_mpi_create_grid(sley_mpi_grid **grid, MPI_Comm communicator, sley_extent extent,
                                 const sley_mpi_grid_options *options)
{
    return SLY_MPI_CALL(create_grid(grid, communicator, extent, options));
}

static sley_status destroy_grid(sley_mpi_grid **grid)
{
    const sley_status status = *grid ? sly_mpi_close_team(&(*grid)->team) : SLEY_OK;
    free(*grid);
    *grid = NULL;
    return status;
}

sley_status sley_mpi_destroy_grid(sley_mpi_grid **grid)
{
    return SLY_MPI_CALL(grid ? destroy_grid(grid) : sly_mpi_missing("pointer"));
}

sley_mpi_team *sley_mpi_team_of(sley_mpi_grid *grid)
{
    return grid ? &grid->team : NULL;
}

static sley_status get_block(sley_mpi_block *block, const sley_mpi_grid *grid, int rank)
{
    const sley_status status = block ? sly_mpi_check_rank(&grid->team, rank, "the rank") : sly_mpi_missing("pointer");
    if (status == SLEY_OK)
        *block = block_of(grid, rank);
    return status;
}

sley_status sley_mpi_get_block(sley_mpi_block *block, const sley_mpi_grid *grid, int rank)
{
    return SLY_MPI_CALL(grid ? get_block(block, grid, rank) : sly_mpi_missing("grid"));
}

sly_mpi_window sly_mpi_window_of(sley_array part, const sley_mpi_grid *grid, int rank)
{
    const sley_mpi_block block = block_of(grid, rank);
    const int leading = part.extent.rank - grid->extent.rank;
    sly_mpi_window window = {part.extent, {part.extent.rank, {0}}, part.extent};
    for (int axis = 0; axis < grid->extent.rank; axis++) {
        window.whole.size[leading + axis] = grid->extent.size[axis];
        window.origin.size[leading + axis] = block.origin.size[axis];
        window.extent.size[leading + axis] = block.extent.size[axis];
    }
    return window;
}

static sley_status check_part(sley_array part, const sley_mpi_grid *grid)
{
    const int leading = part.extent.rank - grid->extent.rank;
    bool fits = leading >= 0;
    for (int axis = 0; fits && axis < grid->extent.rank; axis++)
        fits = part.extent.size[leading + axis] == grid->own.extent.size[axis];
    if (fits)
        return SLEY_OK;
    return sly_mpi_fail(
        leading < 0 ? SLEY_ERROR_RANK : SLEY_ERROR_SIZE,
        "the part has extent %s, which must end with the block's %s: for a field, use sley_mpi_interior",
        sley_describe_extent_(part.extent).text, sley_describe_extent_(grid->own.extent).text);
}

sley_status sly_mpi_agree_on_part(sley_status status, sley_array part, int use, const sley_mpi_grid *grid)
{
    if (status == SLEY_OK)
        status = sly_mpi_check_view(part, use);
    if (status == SLEY_OK)
        status = check_part(part, grid);
    if (status != SLEY_OK)
        return sly_mpi_agree(grid->team.communicator, status);
    return sly_mpi_agree_on(grid->team.communicator, status, "a part of %s of %s",
                            sley_describe_extent_(sly_mpi_window_of(part, grid, grid->team.rank).whole).text,
                            sley_describe_type_(part.type).text);
}

sley_status sly_mpi_find_widths(sley_extent *widths, sley_array field, const sley_mpi_grid *grid)
{
    const int leading = field.extent.rank - grid->extent.rank;
    bool fits = leading >= 0;
    *widths = (sley_extent){field.extent.rank, {0}};
    for (int axis = 0; fits && axis < grid->extent.rank; axis++) {
        const sley_index extra = field.extent.size[leading + axis] - grid->own.extent.size[axis];
        widths->size[leading + axis] = extra / 2;
        fits = extra >= 0 && extra % 2 == 0;
    }
    if (fits)
        return SLEY_OK;
    return sly_mpi_fail(leading < 0 ? SLEY_ERROR_RANK : SLEY_ERROR_SIZE,
                        "a field has extent %s, which must end with the block's %s plus twice the halo's widths",
                        sley_describe_extent_(field.extent).text, sley_describe_extent_(grid->own.extent).text);
}

sley_array sley_mpi_interior(sley_array field, const sley_mpi_grid *grid)
{
    sley_extent widths;
    if (field.status != SLEY_OK)
        return field;
    sly_mpi_enter();
    sley_status status = grid ? sley_status_of(field) : sly_mpi_missing("grid");
    if (status == SLEY_OK)
        status = sly_mpi_find_widths(&widths, field, grid);
    (void)sly_mpi_leave(__func__, status);
    if (status != SLEY_OK)
        return sley_failed_array_(status);
    return sley_section(field, widths, sly_mpi_window_of(field, grid, grid->team.rank).extent);
}
