#include "solver.h"

#include "kernels.h"

#include <stdio.h>
#include <string.h>

enum { LINE = 8 }; /* doubles */

static sley_extent padded_extent(const solver *gas, sley_index planes, sley_index rows)
{
    return sley_dims(planes, rows, (gas->columns + GHOSTS + 2 * LINE - 1) / LINE * LINE);
}

/* In each row of this view, the first cell past the ghosts starts a cache line. */
static sley_array aligned_part(const solver *gas, sley_array padded)
{
    return sley_slice(padded, 2, LINE - GHOSTS, gas->columns + 2 * GHOSTS, 1);
}

static sley_array make_planes(solver *gas, sley_index planes, sley_index rows)
{
    const sley_array owner = sley_zeros_as(sley_type_of(double), padded_extent(gas, planes, rows + 2 * GHOSTS));
    gas->owners[gas->owner_count++] = owner;
    return aligned_part(gas, owner);
}

/* A GPU takes the block in one band, and fuses the kernels so that their scratch stays in registers. A CPU takes a few
 * rows at a time, so that it stays in the cache. */
static sley_index choose_band(const solver *gas)
{
    const sley_index rows_in_cache = 2560L * sley_cpu_threads() / (gas->columns + 2 * GHOSTS);
    if (strcmp(sley_device_name(), "cpu") != 0 || rows_in_cache > gas->rows)
        return gas->rows;
    return rows_in_cache > 1 ? rows_in_cache - 1 : 1;
}

/* The views start GHOSTS rows before the band. The first two kernels run a row ahead of the last, and find the row
 * before in the scratch. */
static void record_band(const solver *gas, sley_array to, sley_array from, sley_array shapes, sley_array fluxes,
                        sley_index first_row)
{
    const sley_index rows = gas->rows - first_row < gas->band ? gas->rows - first_row : gas->band;
    const sley_index columns = gas->columns, extra = first_row == 0;
    const sley_array conserved = sley_slice(gas->conserved, 1, first_row, rows + 2 * GHOSTS, 1);
    to = sley_slice(to, 1, first_row, rows + 2 * GHOSTS, 1);
    from = sley_slice(from, 1, first_row, rows + 2 * GHOSTS, 1);
    sley_must(sley_launch_at(predict, sley_dims(GHOSTS + 1 - 2 * extra, GHOSTS - 1),
                             sley_dims(rows + 2 * extra, columns + 2), shapes, from, gas->ratio));
    sley_must(sley_launch_at(find_fluxes, sley_dims(GHOSTS + 1 - extra, GHOSTS), sley_dims(rows + extra, columns + 1),
                             fluxes, shapes));
    sley_must(sley_launch_at(update, sley_dims(GHOSTS, GHOSTS), sley_dims(rows, columns), conserved, to, gas->speeds,
                             fluxes, gas->ratio, first_row));
}

static sley_array upside_down(sley_array planes)
{
    return sley_slice(planes, 1, planes.extent.size[1] - 1, planes.extent.size[1], -1);
}

/* The scratch is turned over after each band, so that its last row becomes the next band's row before. */
static sley_sequence record_step(const solver *gas, sley_array to, sley_array from)
{
    const sley_index rows = gas->band + 2 * GHOSTS + 1;
    sley_sequence step;
    sley_must(sley_begin_sequence());
    sley_array all_shapes = sley_create_as(from.type, padded_extent(gas, SHAPE_PLANES, rows));
    sley_array all_fluxes = sley_create_as(from.type, padded_extent(gas, FLUX_PLANES, rows));
    sley_array shapes = aligned_part(gas, all_shapes), fluxes = aligned_part(gas, all_fluxes);
    for (sley_index first_row = 0; first_row < gas->rows; first_row += gas->band) {
        record_band(gas, to, from, shapes, fluxes, first_row);
        shapes = upside_down(shapes);
        fluxes = upside_down(fluxes);
    }
    sley_must(sley_destroy(&all_shapes));
    sley_must(sley_destroy(&all_fluxes));
    sley_must(sley_end_sequence(&step));
    return step;
}

/* Bands can update the states in place. Fused kernels can't, as neighbouring threads read them at any time. */
static void prepare_turns(solver *gas)
{
    gas->turn_count = strcmp(sley_device_name(), "cpu") == 0 ? 1 : 2;
    gas->turns[0].states = gas->states;
    if (gas->turn_count > 1) {
        gas->turns[1].states = make_planes(gas, 4, gas->rows);
        sley_must(sley_copy(gas->turns[1].states, gas->states));
    }
    for (int k = 0; k < gas->turn_count; k++) {
        turn *const own = &gas->turns[k];
        sley_must(sley_mpi_create_halo(&own->halo, gas->grid, &own->states, 1, NULL));
        own->step = record_step(gas, gas->turns[(k + 1) % gas->turn_count].states, own->states);
    }
}

solver start_solver(problem kind, sley_extent cells, MPI_Comm communicator)
{
    int rank;
    sley_mpi_block block;
    solver gas = {.spacing = 1 / (double)cells.size[1], .fastest = sley_create(double), .ratio = sley_zeros(double)};
    const sley_mpi_grid_options options = {.periodic = {true, kind == SHEAR_LAYERS}};
    MPI_Comm_rank(communicator, &rank);
    sley_must(sley_mpi_create_grid(&gas.grid, communicator, cells, &options));
    sley_must(sley_mpi_get_block(&block, gas.grid, rank));
    gas.rows = block.extent.size[0];
    gas.columns = block.extent.size[1];
    gas.band = choose_band(&gas);
    gas.speeds = sley_project(make_planes(&gas, 1, gas.band), 0);

    /* No exchange touches the ghost cells past the tube's ends, so they keep the gas at rest. */
    const sley_extent padded = sley_dims(gas.rows + 2 * GHOSTS, gas.columns + 2 * GHOSTS);
    const sley_double2 corner = {block.origin.size[1] - GHOSTS, block.origin.size[0] - GHOSTS};
    gas.conserved = make_planes(&gas, 4, gas.rows);
    gas.states = make_planes(&gas, 4, gas.rows);
    sley_must(fill_box(padded, gas.conserved, gas.states, sley_project(sley_project(gas.speeds, GHOSTS), GHOSTS),
                       kind == SHOCK_TUBE, corner, (sley_double2){cells.size[1], cells.size[0]}));
    prepare_turns(&gas);
    return gas;
}

/* The ranks agree on the step while the ghost cells travel. */
void take_step(solver *gas, double end)
{
    const turn *const now = &gas->turns[gas->now];
    double fastest;
    sley_must(sley_mpi_begin_halo(now->halo));
    sley_must(sley_mpi_reduce(gas->fastest, sley_slice(gas->speeds, 0, GHOSTS, gas->band, 1), SLEY_MAX,
                              sley_mpi_team_of(gas->grid)));
    sley_must(sley_get(&fastest, gas->fastest));
    if (!isfinite(fastest)) {
        (void)fprintf(stderr, "euler: the pressure or the density has turned negative by time %g\n", gas->time);
        exit(EXIT_FAILURE);
    }
    const double stable = COURANT_NUMBER * gas->spacing / fastest;
    const double step = lesser(stable, end - gas->time);
    sley_must(sley_fill(gas->ratio, step / gas->spacing));
    sley_must(sley_mpi_end_halo(now->halo));
    sley_must(sley_replay(now->step));
    gas->now = (gas->now + 1) % gas->turn_count;
    gas->states = gas->turns[gas->now].states;
    gas->time = step < stable ? end : gas->time + step;
}

void stop_solver(solver *gas)
{
    for (int k = 0; k < gas->turn_count; k++) {
        sley_must(sley_destroy_sequence(&gas->turns[k].step));
        sley_must(sley_mpi_destroy_halo(&gas->turns[k].halo));
    }
    sley_must(sley_mpi_destroy_grid(&gas->grid));
    sley_destroy(&gas->fastest);
    sley_destroy(&gas->ratio);
    while (gas->owner_count > 0)
        sley_destroy(&gas->owners[--gas->owner_count]);
}
