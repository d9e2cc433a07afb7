#include "solver.h"

#include "kernels.h"

#include <stdio.h>
#include <string.h>

/* A view of a new array, in which each row's first cell past the ghosts starts a cache line. */
static sley_array make_planes(solver *gas, sley_index planes, sley_index rows)
{
    enum { LINE = 8 };
    const sley_array owner = sley_zeros(double, planes, rows, (gas->columns + GHOSTS + 2 * LINE - 1) / LINE * LINE);
    gas->owners[gas->owner_count++] = owner;
    return sley_slice(owner, 2, LINE - GHOSTS, gas->columns + 2 * GHOSTS, 1);
}

/* A GPU takes the block in one band. A CPU takes a few rows at a time, so that the scratch stays in its cache. */
static void choose_bands(solver *gas)
{
    const sley_index cells_in_cache = 2560L * sley_cpu_threads(), width = gas->columns + 2 * GHOSTS;
    sley_index kept = 2;
    while (2 * kept * width <= cells_in_cache)
        kept *= 2;
    const bool has_bands = strcmp(sley_device_name(), "cpu") == 0 && kept < gas->rows;
    gas->band = has_bands ? kept - 1 : gas->rows;
    gas->mask = has_bands ? kept - 1 : -1;
    kept = has_bands ? kept : gas->rows + 2 * GHOSTS;
    gas->shapes = make_planes(gas, SHAPE_PLANES, kept);
    gas->fluxes = make_planes(gas, FLUX_PLANES, kept);
    gas->speeds = sley_project(make_planes(gas, 1, gas->band), 0);
}

solver start_solver(problem kind, sley_extent cells, MPI_Comm communicator)
{
    int rank;
    sley_mpi_block block;
    solver gas = {.spacing = 1 / (double)cells.size[1], .fastest = sley_create(double)};
    const sley_mpi_grid_options options = {.periodic = {true, kind == SHEAR_LAYERS}};
    MPI_Comm_rank(communicator, &rank);
    sley_must(sley_mpi_create_grid(&gas.grid, communicator, cells, &options));
    sley_must(sley_mpi_get_block(&block, gas.grid, rank));
    gas.rows = block.extent.size[0];
    gas.columns = block.extent.size[1];
    choose_bands(&gas);

    /* No exchange touches the ghost cells past the tube's ends, so they keep the gas at rest. */
    const sley_extent padded = sley_dims(gas.rows + 2 * GHOSTS, gas.columns + 2 * GHOSTS);
    const sley_double2 corner = {block.origin.size[1] - GHOSTS, block.origin.size[0] - GHOSTS};
    gas.conserved = make_planes(&gas, 4, padded.size[0]);
    gas.states = make_planes(&gas, 4, padded.size[0]);
    sley_must(fill_box(padded, gas.conserved, gas.states, sley_project(sley_project(gas.speeds, 0), GHOSTS),
                       kind == SHOCK_TUBE, corner, (sley_double2){cells.size[1], cells.size[0]}));
    sley_must(sley_mpi_create_halo(&gas.halo, gas.grid, &gas.states, 1, NULL));
    return gas;
}

static void predict_box(const solver *gas, sley_index y, sley_index x, sley_index rows, sley_index columns,
                        double ratio)
{
    sley_must(
        sley_launch_at(predict, sley_dims(y, x), sley_dims(rows, columns), gas->shapes, gas->states, gas->mask, ratio));
}

static void find_row_fluxes(const solver *gas, sley_index y, sley_index rows)
{
    sley_must(sley_launch_at(find_fluxes, sley_dims(y, GHOSTS), sley_dims(rows, gas->columns + 1), gas->fluxes,
                             gas->shapes, gas->mask));
}

static void update_rows(const solver *gas, sley_index y, sley_index rows, double ratio)
{
    sley_must(sley_launch_at(update, sley_dims(y, GHOSTS), sley_dims(rows, gas->columns), gas->conserved, gas->states,
                             gas->speeds, gas->fluxes, y, gas->mask, ratio));
}

/* The cells that need no ghosts are predicted while the messages travel, and then a frame of two cells around them. */
static void step_at_once(const solver *gas, double ratio)
{
    const sley_index rows = gas->rows, columns = gas->columns;
    predict_box(gas, GHOSTS + 1, GHOSTS + 1, rows - 2, columns - 2, ratio);
    sley_must(sley_mpi_end_halo(gas->halo));
    for (int side = 0; side < 2; side++) {
        predict_box(gas, GHOSTS - 1 + side * rows, GHOSTS - 1, 2, columns + 2, ratio);
        predict_box(gas, GHOSTS + 1, GHOSTS - 1 + side * columns, rows - 2, 2, ratio);
    }
    find_row_fluxes(gas, GHOSTS, rows + 1);
    update_rows(gas, GHOSTS, rows, ratio);
}

/* The first two passes run a row ahead of the last, which can therefore update the states in place. */
static void step_in_bands(const solver *gas, double ratio)
{
    sley_must(sley_mpi_end_halo(gas->halo));
    predict_box(gas, GHOSTS - 1, GHOSTS - 1, 2, gas->columns + 2, ratio);
    find_row_fluxes(gas, GHOSTS, 1);
    for (sley_index y = GHOSTS, end = GHOSTS + gas->rows; y < end; y += gas->band) {
        const sley_index rows = end - y < gas->band ? end - y : gas->band;
        predict_box(gas, y + 1, GHOSTS - 1, rows, gas->columns + 2, ratio);
        find_row_fluxes(gas, y + 1, rows);
        update_rows(gas, y, rows, ratio);
    }
}

void take_step(solver *gas, double end)
{
    double fastest;
    sley_must(sley_mpi_reduce(gas->fastest, gas->speeds, SLEY_MAX, sley_mpi_team_of(gas->grid)));
    sley_must(sley_get(&fastest, gas->fastest));
    if (!isfinite(fastest)) {
        (void)fprintf(stderr, "euler: the pressure or the density has turned negative by time %g\n", gas->time);
        exit(EXIT_FAILURE);
    }
    const double stable = COURANT_NUMBER * gas->spacing / fastest;
    const double step = lesser(stable, end - gas->time);
    sley_must(sley_mpi_begin_halo(gas->halo));
    (gas->band < gas->rows ? step_in_bands : step_at_once)(gas, step / gas->spacing);
    gas->time = step < stable ? end : gas->time + step;
}

void stop_solver(solver *gas)
{
    sley_must(sley_mpi_destroy_halo(&gas->halo));
    sley_must(sley_mpi_destroy_grid(&gas->grid));
    sley_destroy(&gas->fastest);
    while (gas->owner_count > 0)
        sley_destroy(&gas->owners[--gas->owner_count]);
}
