/* Sley's side, which floats.c and doubles.c each build for their type. */
#ifndef BENCH_PARTICLES_SIMULATION_H
#define BENCH_PARTICLES_SIMULATION_H

#include "../everyday/workload.h"
#include "kernels.h"

typedef struct simulation {
    sley_array atoms, spare;
    sley_box box;
    sley_cell_list cells;
    sley_neighbour_list list;
} simulation;

static void *start(const liquid *from)
{
    simulation *const run = allocate(1, sizeof *run);
    atom *const host = allocate(from->count, sizeof *host);
    for (int i = 0; i < from->count; i++) {
        host[i].id = i;
        for (int axis = 0; axis < 3; axis++) {
            host[i].position[axis] = (real)from->atoms[i].position[axis];
            host[i].velocity[axis] = (real)from->atoms[i].velocity[axis];
        }
    }
    run->atoms = sley_create_records(atom, from->count);
    run->spare = sley_create_records(atom, from->count);
    run->box = (sley_box){.high = {from->side, from->side, from->side}, .periodic = {true, true, true}};
    sley_must(sley_upload(run->atoms, host, from->count));
    free(host);
    return run;
}

static void advance(void *state, int steps)
{
    static const double widths[] = {REACH, REACH, REACH / 4};
    simulation *const run = state;
    const sley_array unsorted = run->atoms, atoms = run->spare;
    const double side = run->box.high[0];
    sley_must(sley_build_cell_list(&run->cells, sley_field_coordinates(unsorted, atom, position), &run->box, widths));
    sley_must(sley_gather(atoms, unsorted, run->cells.order));
    run->atoms = atoms;
    run->spare = unsorted;
    sley_must(
        sley_build_neighbour_list(&run->list, sley_field_coordinates(atoms, atom, position), &run->box, REACH, NULL));
    for (int step = 0; step < steps; step++) {
        sley_must(kick(atoms.extent, atoms, run->list.start, run->list.neighbours, (real)side, (real)(1 / side)));
        sley_must(drift(atoms.extent, atoms));
    }
}

static void read_atoms(atom_state *atoms, void *state)
{
    const simulation *const run = state;
    atom *const host = download_all(run->atoms);
    for (sley_index i = 0, count = sley_count(run->atoms); i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            atoms[host[i].id].position[axis] = host[i].position[axis];
            atoms[host[i].id].velocity[axis] = host[i].velocity[axis];
        }
    }
    free(host);
}

static void stop(void *state)
{
    simulation *const run = state;
    sley_destroy(&run->atoms);
    sley_destroy(&run->spare);
    sley_destroy_cell_list(&run->cells);
    sley_destroy_neighbour_list(&run->list);
    free(run);
}

#endif
