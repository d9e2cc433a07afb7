/* A gas in two dimensions, on any number of ranks and any devices. Built with SLEY_EXACT, it gives the same bits on
 * all. */
#include "solver.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: mpirun euler sod|kh [--size N] [--time T] [--output FILE.npy] [--picture FILE.png] [--vtk FILE.pvti]\n"
    "  sod        Sod's shock tube, N x 8 cells (default: 400, until 0.2)\n"
    "  kh         a Kelvin-Helmholtz instability, N x N cells (default: 256, until 2)\n"
    "  --output   saves density, velocity along x and y, and pressure, with shape (4, rows, columns)\n"
    "  --picture  draws the density\n"
    "  --vtk      saves the states for ParaView, with a piece for each rank\n";

typedef struct options {
    problem kind;
    double size, time;
    const char *output, *picture, *vtk;
} options;

static int rank, ranks;

static _Noreturn void stop(int status, const char *message)
{
    if (rank == 0)
        (void)fputs(message, status == EXIT_SUCCESS ? stdout : stderr);
    MPI_Finalize();
    exit(status);
}

static bool parse_number(double *number, const char *text, double least)
{
    char *end;
    *number = strtod(text, &end);
    return end > text && *end == '\0' && *number >= least && *number <= 1e9;
}

static options parse_options(int argc, char **argv)
{
    const char *const name = argc > 1 ? argv[1] : "";
    options chosen =
        strcmp(name, "sod") == 0 ? (options){SHOCK_TUBE, 400, .time = 0.2} : (options){SHEAR_LAYERS, 256, .time = 2};
    if (strcmp(name, "--help") == 0)
        stop(EXIT_SUCCESS, usage);
    bool is_good = (strcmp(name, "sod") == 0 || strcmp(name, "kh") == 0) && argc % 2 == 0;
    for (int k = 2; is_good && k < argc; k += 2) {
        if (strcmp(argv[k], "--output") == 0)
            chosen.output = argv[k + 1];
        else if (strcmp(argv[k], "--picture") == 0)
            chosen.picture = argv[k + 1];
        else if (strcmp(argv[k], "--vtk") == 0)
            chosen.vtk = argv[k + 1];
        else if (strcmp(argv[k], "--size") == 0)
            is_good = parse_number(&chosen.size, argv[k + 1], 2) && chosen.size == floor(chosen.size);
        else
            is_good = strcmp(argv[k], "--time") == 0 && parse_number(&chosen.time, argv[k + 1], 0);
    }
    if (!is_good)
        stop(2, usage);
    return chosen;
}

/* Of one of the conserved quantities, over the whole box. */
static double total(solver *gas, int quantity)
{
    double sum;
    sley_array result = sley_create(double);
    const sley_array cells = sley_mpi_interior(sley_project(gas->conserved, quantity), gas->grid);
    sley_must(sley_mpi_reduce(result, cells, SLEY_SUM, sley_mpi_team_of(gas->grid)));
    sley_must(sley_get(&sum, result));
    sley_destroy(&result);
    return sum;
}

/* The first step, which compiles the kernels, is not timed. */
static void run(solver *gas, double end, sley_extent cells)
{
    const double mass = total(gas, 0), energy = total(gas, 3);
    double start = 0;
    long steps = 0;
    for (; gas->time < end; steps++) {
        take_step(gas, end);
        start = steps == 0 ? MPI_Wtime() : start;
    }
    sley_must(sley_wait());
    const double updates = (double)(steps - 1) * (double)(cells.size[0] * cells.size[1]), seconds = MPI_Wtime() - start;
    const double mass_change = total(gas, 0) / mass - 1, energy_change = total(gas, 3) / energy - 1;
    if (rank == 0) {
        printf("%ld steps to time %g, at %.4g million cell updates a second\n", steps, gas->time,
               steps > 1 ? updates / seconds / 1e6 : 0);
        printf("mass changed by %.1e and energy by %.1e of themselves\n", mass_change, energy_change);
    }
}

/* On rank 0, one quantity of the states in the whole box. */
static sley_array gather(solver *gas, int quantity, sley_extent cells)
{
    const sley_array whole = rank == 0 ? sley_create_as(gas->states.type, cells) : (sley_array){0};
    sley_must(
        sley_mpi_gather_parts(whole, sley_mpi_interior(sley_project(gas->states, quantity), gas->grid), 0, gas->grid));
    return whole;
}

/* At the contact wave, which lies between the rarefaction and the shock, until that leaves the tube. */
static void print_star_state(solver *gas, sley_extent cells)
{
    static const double exact_pressure = 0.30313, exact_velocity = 0.92745;
    const sley_index column = (sley_index)((0.5 + exact_velocity * gas->time) * (double)cells.size[1]);
    sley_array pressures = gather(gas, 3, cells), velocities = gather(gas, 1, cells);
    double pressure, velocity;
    if (rank == 0) {
        sley_must(sley_get(&pressure, pressures, 0, column));
        sley_must(sley_get(&velocity, velocities, 0, column));
        printf("star pressure %.5f (exact %.5f) and velocity %.5f (exact %.5f)\n", pressure, exact_pressure, velocity,
               exact_velocity);
    }
    sley_destroy(&pressures);
    sley_destroy(&velocities);
}

static bool draw_density(solver *gas, sley_extent cells, const char *path)
{
    static const uint32_t night_to_sand[] = {0x0a1230, 0x164a7a, 0x289ea4, 0xecaa54, 0xfdf2d0};
    const sley_png_options style = {.colours = night_to_sand, .colour_count = 5, .bottom_up = true};
    sley_array density = gather(gas, 0, cells);
    const bool is_drawn = rank > 0 || sley_save_png(path, density, &style) == SLEY_OK;
    sley_destroy(&density);
    return is_drawn;
}

static void save_for_paraview(solver *gas, const char *path)
{
    const sley_array states = sley_mpi_interior(gas->states, gas->grid);
    const sley_named_array parts[] = {{"density", sley_project(states, 0)},
                                      {"velocity", sley_slice(states, 0, 1, 2, 1)},
                                      {"pressure", sley_project(states, 3)}};
    const sley_vtk_options placing = {.spacing = {gas->spacing, gas->spacing}};
    sley_must(sley_mpi_save_vtk_grid(path, parts, 3, &placing, gas->grid));
}

int main(int argc, char **argv)
{
    static const double shock_leaves = 0.28;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const options chosen = parse_options(argc, argv);
    const sley_extent cells =
        sley_dims(chosen.kind == SHOCK_TUBE ? 8 : (sley_index)chosen.size, (sley_index)chosen.size);
    sley_must(sley_mpi_choose_device(MPI_COMM_WORLD));

    solver gas = start_solver(chosen.kind, cells, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%ld x %ld cells on %d rank%s; the first has %s (%s), and its messages are %s\n", (long)cells.size[1],
               (long)cells.size[0], ranks, ranks > 1 ? "s" : "", sley_device_name(), sley_device_description(),
               sley_mpi_is_direct(sley_mpi_team_of(gas.grid)) ? "direct" : "staged");
    run(&gas, chosen.time, cells);
    if (chosen.kind == SHOCK_TUBE && gas.time < shock_leaves)
        print_star_state(&gas, cells);
    if (chosen.output)
        sley_must(sley_mpi_save_npy(chosen.output, sley_mpi_interior(gas.states, gas.grid), gas.grid));
    if (chosen.vtk)
        save_for_paraview(&gas, chosen.vtk);
    const bool is_drawn = !chosen.picture || draw_density(&gas, cells, chosen.picture);
    stop_solver(&gas);
    stop(is_drawn ? EXIT_SUCCESS : EXIT_FAILURE, "");
}
