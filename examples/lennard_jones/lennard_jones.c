/* Molecular dynamics in a periodic box, on any number of ranks and any devices. */
#include "kernels.h"

#include <sley/mpi.h>

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: mpirun lennard_jones liquid|sheet [--size N] [--steps N] [--output FILE.npy] [--picture FILE.png]\n"
    "  liquid     a crystal of N x N x N atoms melts (default: 16, for 1000 steps)\n"
    "  sheet      a stretched sheet of N x N atoms tears, in two dimensions (default: 64, for 4000 steps)\n"
    "  --output   saves the atoms, in the order of their ids\n"
    "  --picture  draws them\n";

static const double skin = 0.4; /* how much farther than the cutoff the list reaches */

typedef struct options {
    lattice start;
    int64_t steps;
    const char *output, *picture;
} options;

typedef struct simulation {
    int dimensions;
    sley_box box, region; /* the second is this rank's part of the first */
    sley_mpi_grid *grid;
    sley_array atoms; /* this rank's, and then the ghosts */
    sley_extent owned;
    sley_mpi_ghosts *ghosts;
    sley_neighbour_list list;
    sley_array totals; /* two doubles, for reductions */
    int64_t lists_built;
} simulation;

static int rank, ranks;

static _Noreturn void stop(int status, const char *message)
{
    if (rank == 0)
        (void)fputs(message, status == EXIT_SUCCESS ? stdout : stderr);
    MPI_Finalize();
    exit(status);
}

static int64_t parse_count(const char *text, int64_t least, int64_t most)
{
    char *end;
    const int64_t count = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || count < least || count > most)
        stop(2, usage);
    return count;
}

static options parse_options(int argc, char **argv)
{
    static const options liquid = {{3, 16, .spacing = 1.058, .temperature = 1}, .steps = 1000};
    static const options sheet = {{2, 64, .spacing = 1.2, .temperature = 0.02}, .steps = 4000};
    const char *const name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "--help") == 0)
        stop(EXIT_SUCCESS, usage);
    if ((strcmp(name, "liquid") != 0 && strcmp(name, "sheet") != 0) || argc % 2 != 0)
        stop(2, usage);
    options chosen = strcmp(name, "liquid") == 0 ? liquid : sheet;
    for (int k = 2; k < argc; k += 2) {
        if (strcmp(argv[k], "--size") == 0)
            chosen.start.across = parse_count(argv[k + 1], 5, 1 << 20); /* a side has two cutoffs or more */
        else if (strcmp(argv[k], "--steps") == 0)
            chosen.steps = parse_count(argv[k + 1], 0, INT32_MAX);
        else if (strcmp(argv[k], "--output") == 0)
            chosen.output = argv[k + 1];
        else if (strcmp(argv[k], "--picture") == 0)
            chosen.picture = argv[k + 1];
        else
            stop(2, usage);
    }
    return chosen;
}

static sley_coordinates positions(sley_array atoms, int dimensions)
{
    sley_coordinates all = sley_field_coordinates(atoms, atom, position);
    all.dimensions = dimensions;
    return all;
}

/* Atoms that are near each other then are so in memory too. */
static void sort_atoms(simulation *run)
{
    static const double widths[] = {CUTOFF, CUTOFF, CUTOFF};
    sley_cell_list cells = {0};
    sley_must(sley_build_cell_list(&cells, positions(run->atoms, run->dimensions), &run->region, widths));
    sley_must(sley_gather(run->atoms, run->atoms, cells.order));
    sley_destroy_cell_list(&cells);
}

static void list_neighbours(simulation *run)
{
    const int dimensions = run->dimensions;
    const double reach = CUTOFF + skin;
    sley_must(sley_mpi_remove_ghosts(&run->ghosts, &run->atoms, 1));
    sley_must(sley_mpi_migrate(&run->atoms, 1, positions(run->atoms, dimensions), &run->box, run->grid));
    run->owned = run->atoms.extent;
    sort_atoms(run);
    sley_must(note_positions(run->owned, run->atoms));
    sley_must(sley_mpi_add_ghosts(&run->ghosts, &run->atoms, 1, positions(run->atoms, dimensions), &run->box, reach,
                                  run->grid));
    const sley_neighbour_options with_ghosts = {.ghosts = sley_mpi_ghost_count(run->ghosts)};
    sley_must(sley_build_neighbour_list(&run->list, positions(run->atoms, dimensions), NULL, reach, &with_ghosts));
    run->lists_built++;
}

/* Each rank makes a run of ids, wherever those lie, and the first migration takes them home. */
static simulation start_simulation(lattice start)
{
    const double side = (double)start.across * start.spacing;
    const sley_extent sites = {start.dimensions, {start.across, start.across, start.across}};
    const int64_t count = start.across * start.across * (start.dimensions == 3 ? start.across : 1);
    const int64_t first = count / ranks * rank, end = rank == ranks - 1 ? count : first + count / ranks;
    simulation run = {start.dimensions, .box = {.high = {side, side, side}, .periodic = {true, true, true}}};
    sley_mpi_block block;
    sley_must(sley_mpi_create_grid(&run.grid, MPI_COMM_WORLD, sites,
                                   &(sley_mpi_grid_options){.periodic = {true, true, start.dimensions == 3}}));
    sley_must(sley_mpi_get_block(&block, run.grid, rank));
    for (int axis = 0; axis < start.dimensions; axis++) {
        run.region.low[axis] = (double)block.origin.size[axis] * start.spacing;
        run.region.high[axis] = run.region.low[axis] + (double)block.extent.size[axis] * start.spacing;
    }
    run.totals = sley_create(double, 2);
    run.atoms = sley_create_records(atom, end - first);
    sley_must(place_atoms(run.atoms.extent, run.atoms, first, start));
    list_neighbours(&run);
    sley_must(find_forces(run.owned, run.atoms, run.list.start, run.list.neighbours));
    return run;
}

static void stop_simulation(simulation *run)
{
    sley_destroy_neighbour_list(&run->list);
    sley_destroy(&run->atoms);
    sley_destroy(&run->totals);
    sley_mpi_destroy_grid(&run->grid);
}

/* The list holds until two atoms may have crossed the skin between them. */
static void take_step(simulation *run)
{
    const sley_array farthest = sley_project(run->totals, 0);
    double square;
    sley_must(kick(run->owned, run->atoms));
    sley_must(drift(run->owned, run->atoms, farthest));
    sley_must(sley_mpi_combine(farthest, SLEY_MAX, sley_mpi_team_of(run->grid)));
    sley_must(sley_get(&square, farthest));
    if (2 * sqrt(square) > skin)
        list_neighbours(run);
    else
        sley_must(sley_mpi_update_ghosts(run->ghosts, NULL, 0, run->grid));
    sley_must(find_forces(run->owned, run->atoms, run->list.start, run->list.neighbours));
    sley_must(kick(run->owned, run->atoms));
}

static void print_energies(simulation *run, int64_t step, lattice start)
{
    const double count = pow((double)start.across, start.dimensions);
    double sums[2];
    sley_must(add_energies(run->owned, run->atoms, sley_project(run->totals, 0), sley_project(run->totals, 1)));
    sley_must(sley_mpi_combine(run->totals, SLEY_SUM, sley_mpi_team_of(run->grid)));
    sley_must(sley_download(sums, 2, run->totals));
    if (rank == 0)
        printf("%10jd %12.7f %12.7f %12.7f\n", step, sums[0] / count, sums[1] / count, (sums[0] + sums[1]) / count);
}

/* On rank 0, all the atoms in the order of their ids. */
static sley_array gather_atoms(simulation *run)
{
    sley_array all, sorted = {0};
    sley_must(sley_mpi_remove_ghosts(&run->ghosts, &run->atoms, 1));
    sley_must(sley_mpi_gather(&all, run->atoms, 0, sley_mpi_team_of(run->grid)));
    if (rank == 0) {
        sorted = sley_create_records(atom, sley_count(all));
        sley_must(sley_scatter(sorted, all, sley_field_view(all, atom, id)));
    }
    sley_destroy(&all);
    return sorted;
}

/* The worst error in some atoms' forces, by a plain loop over all the others. */
static double compare_with_all_pairs(sley_array atoms, double side)
{
    const sley_index count = sley_count(atoms);
    atom *const host = malloc((size_t)count * sizeof *host);
    double worst = 0;
    sley_must(sley_download(host, count, atoms));
    for (sley_index i = 0; i < count; i += count / 100 + 1) {
        double force[3] = {0};
        for (sley_index j = 0; j < count; j++) {
            double way[3], square = 0;
            for (int axis = 0; axis < 3; axis++) {
                way[axis] = host[i].position[axis] - host[j].position[axis];
                way[axis] -= side * rint(way[axis] / side);
                square += way[axis] * way[axis];
            }
            for (int axis = 0; j != i && axis < 3; axis++)
                force[axis] += interact(square).strength * way[axis];
        }
        for (int axis = 0; axis < 3; axis++)
            worst = fmax(worst, fabs(force[axis] - host[i].force[axis]));
    }
    free(host);
    return worst;
}

static sley_status draw(const char *path, sley_array atoms, const sley_box *box)
{
    static const double widths[] = {RADIUS, RADIUS};
    sley_cell_list cells = {0};
    sley_array pixels = sley_create(float, 640, 640);
    sley_must(sley_build_cell_list(&cells, positions(atoms, 2), box, widths));
    sley_must(draw_atoms(pixels.extent, pixels, atoms, cells.start, cells.order, cells.grid, box->high[0]));
    const sley_status status = sley_save_png(path, pixels, &(sley_png_options){SLEY_MAP_INFERNO, .bottom_up = true});
    sley_destroy_cell_list(&cells);
    sley_destroy(&pixels);
    return status;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const options chosen = parse_options(argc, argv);
    sley_must(sley_mpi_choose_device(MPI_COMM_WORLD));

    simulation run = start_simulation(chosen.start);
    if (rank == 0)
        printf("energies for each atom, on %d rank%s; the first has %s\n%10s %12s %12s %12s\n", ranks,
               ranks > 1 ? "s" : "", sley_device_name(), "step", "kinetic", "potential", "total");
    print_energies(&run, 0, chosen.start);
    for (int64_t step = 1; step <= chosen.steps; step++) {
        take_step(&run);
        if (step % ((chosen.steps + 9) / 10) == 0 || step == chosen.steps)
            print_energies(&run, step, chosen.start);
    }

    sley_array atoms = gather_atoms(&run);
    bool is_saved = true;
    if (rank == 0) {
        printf("%jd atoms and %jd lists; the forces differ from an all-pairs loop's by %.1e\n", sley_count(atoms),
               run.lists_built, compare_with_all_pairs(atoms, run.box.high[0]));
        is_saved &= !chosen.output || sley_save_npy(chosen.output, atoms) == SLEY_OK;
        is_saved &= !chosen.picture || draw(chosen.picture, atoms, &run.box) == SLEY_OK;
    }
    sley_destroy(&atoms);
    stop_simulation(&run);
    stop(is_saved ? EXIT_SUCCESS : EXIT_FAILURE, "");
}
