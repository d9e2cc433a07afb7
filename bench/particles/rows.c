/* Rows for a Lennard-Jones liquid at LAMMPS's usual state point. A run is a sort, a new list and 20 steps. */
#include "../everyday/inputs.h"
#include "../everyday/workload.h"
#include "simulator.h"

#include <math.h>

enum { STEPS_PER_LIST = 20, MELTING_RUNS = 4, CHECKED_ATOMS = 16 };

static const double density = 0.8442, temperature = 1.44;

typedef struct simulation {
    const simulator *kind;
    void *state;
} simulation;

static void run_simulation(const void *data)
{
    const simulation *const run = data;
    run->kind->advance(run->state, STEPS_PER_LIST);
}

/* A face-centred cubic crystal of so many unit cells along each side, which is then melted. */
static liquid make_liquid(int cells)
{
    const double spacing = cbrt(4 / density);
    const liquid made = {4 * cells * cells * cells, cells * spacing,
                         allocate(4 * cells * cells * cells, sizeof(atom_state)), sley_current_stream()};
    for (int i = 0; i < made.count; i++) {
        const int corner[] = {i / 4 / cells / cells, i / 4 / cells % cells, i / 4 % cells};
        for (int axis = 0; axis < 3; axis++) {
            const bool is_shifted = i % 4 != 3 && i % 4 != axis;
            made.atoms[i].position[axis] = spacing * (corner[axis] + (is_shifted ? 0.75 : 0.25));
            made.atoms[i].velocity[axis] = sqrt(12 * temperature) * (hash(3 * i + axis) / 0x1p32 - 0.5);
        }
    }
    const simulation melting = {&sley_double_simulator, sley_double_simulator.start(&made)};
    for (int k = 0; k < MELTING_RUNS; k++)
        run_simulation(&melting);
    melting.kind->read(made.atoms, melting.state);
    melting.kind->stop(melting.state);
    return made;
}

static void add_forces(double force[3], const atom_state *atoms, int i, const liquid *given)
{
    for (int j = 0; j < given->count; j++) {
        double way[3], square = 0;
        for (int axis = 0; axis < 3 && square < CUTOFF * CUTOFF; axis++) {
            way[axis] = atoms[i].position[axis] - atoms[j].position[axis];
            way[axis] -= given->side * rint(way[axis] / given->side);
            square += way[axis] * way[axis];
        }
        for (int axis = 0; j != i && square < CUTOFF * CUTOFF && axis < 3; axis++)
            force[axis] += way[axis] * (48 * pow(square, -7) - 24 * pow(square, -4));
    }
}

/* One more step must move some atoms as a loop over all pairs says. */
static void check(const simulation *run, const liquid *given)
{
    atom_state *const before = allocate(given->count, sizeof *before), *const after =
                                                                           allocate(given->count, sizeof *after);
    double error = 0, magnitude = 0;
    run->kind->read(before, run->state);
    run->kind->advance(run->state, 1);
    run->kind->read(after, run->state);
    for (int k = 0; k < CHECKED_ATOMS; k++) {
        const int i = (int)((int64_t)k * (given->count - 1) / (CHECKED_ATOMS - 1));
        double force[3] = {0};
        add_forces(force, before, i, given);
        for (int axis = 0; axis < 3; axis++) {
            const double moved = remainder(after[i].position[axis] - before[i].position[axis], given->side);
            error += fabs(after[i].velocity[axis] - before[i].velocity[axis] - TIME_STEP * force[axis]);
            error += fabs(moved - TIME_STEP * after[i].velocity[axis]);
            magnitude += fabs(TIME_STEP * force[axis]);
        }
    }
    free(before);
    free(after);
    if (!(error < (run->kind->real_size == sizeof(float) ? 1e-3 : 1e-10) * magnitude))
        give_up(run->kind->name, "wrong result");
}

static void measure_liquid(benchmark *bench, const char *name, const simulator *own, const liquid *given, bool on_gpu)
{
    static const simulator *const gpu_lists[] = {cuda_simulators, NULL};
    static const simulator *const cpu_lists[] = {openmp_256_simulators, openmp_512_simulators, NULL};
    simulation runs[MAX_CONTENDERS] = {{own, own->start(given)}};
    row work = {name, .target = 0.9, .rounds = 5, .count = 1,
                .contenders = {{own->name, run_simulation, .work = runs}}};
    for (const simulator *const *list = on_gpu ? gpu_lists : cpu_lists; *list && !is_alone(); list++) {
        for (const simulator *kind = *list; kind->name; kind++) {
            if (kind->real_size != own->real_size)
                continue;
            runs[work.count] = (simulation){kind, kind->start(given)};
            add_peer(&work, (contender){kind->name, run_simulation, .work = &runs[work.count]});
        }
    }
    for (int k = 0; k < work.count; k++) {
        run_simulation(&runs[k]);
        check(&runs[k], given);
    }
    measure(bench, &work);
    for (int k = 0; k < work.count; k++)
        runs[k].kind->stop(runs[k].state);
}

void run_particle_rows(benchmark *bench, bool on_gpu)
{
    const char *const names[] = {"lennard_jones/float", "lennard_jones/double"};
    const simulator *const own[] = {&sley_float_simulator, &sley_double_simulator};
    const int cpu_cells = bench->small ? 12 : 32;
    liquid given = {0};
    for (int k = 0; k < 2; k++) {
        if (!is_wanted(bench, names[k]))
            continue;
        if (!given.atoms)
            given = make_liquid(on_gpu ? 64 : cpu_cells);
        measure_liquid(bench, names[k], own[k], &given, on_gpu);
    }
    free(given.atoms);
    sley_must(sley_trim());
}
