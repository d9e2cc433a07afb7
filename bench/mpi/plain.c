/* The peer shares the example's arithmetic and none of Sley. It goes a row at a time, so that its scratch is two rows.
 */
#include "plain.h"

#include <stdlib.h>
#include <string.h>

#define SLEY_SOURCE(name)
#define sley_inline static inline __attribute__((always_inline))
#include "gas.h"

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

enum { LINE = 8, GHOSTS = 2, DIRECTIONS = 9, CENTRE = 4 };

struct plain {
    MPI_Comm communicator;
    long side, width, plane;
    double *conserved, *states;    /* (quantity, y, x) */
    double *shapes[2], *fluxes[2]; /* (quantity, x), for even and odd rows */
    double *sent[DIRECTIONS], *received[DIRECTIONS];
    int neighbours[DIRECTIONS];
    double fastest;
};

#define GET(T, at, apart) ((T){(at)[0], (at)[apart], (at)[2 * (apart)], (at)[3 * (apart)]})

sley_inline void put(double *at, long apart, state w)
{
    at[0] = w.rho;
    at[apart] = w.u;
    at[2 * apart] = w.v;
    at[3 * apart] = w.p;
}

sley_inline void put_amounts(double *at, long apart, amounts q)
{
    put(at, apart, (state){q.mass, q.x, q.y, q.energy});
}

/* The first cell past the ghosts starts a cache line, as it does in every row. */
static double *allocate(long count)
{
    const size_t bytes = (size_t)(count / LINE + 2) * LINE * sizeof(double);
    double *const memory = aligned_alloc(LINE * sizeof(double), bytes);
    if (!memory)
        exit(EXIT_FAILURE);
    return (double *)memset(memory, 0, bytes) + LINE - GHOSTS;
}

static void release(double *memory)
{
    free(memory - (LINE - GHOSTS));
}

static plain *start(MPI_Comm cartesian, int side)
{
    int ranks[2], periodic[2], place[2];
    const long width = (side + 2 * GHOSTS + LINE - 1) / LINE * LINE, plane = (side + 2 * GHOSTS) * width;
    plain *const gas = malloc(sizeof *gas);
    if (!gas)
        exit(EXIT_FAILURE);
    MPI_Cart_get(cartesian, 2, ranks, periodic, place);
    *gas = (plain){cartesian, side, width, plane, allocate(4 * plane), .states = allocate(4 * plane)};
    for (int k = 0; k < 2; k++) {
        gas->shapes[k] = allocate(12 * width);
        gas->fluxes[k] = allocate(8 * width);
    }
    for (int k = 0; k < DIRECTIONS; k++) {
        MPI_Cart_rank(cartesian, (int[]){place[0] + k / 3 - 1, place[1] + k % 3 - 1}, &gas->neighbours[k]);
        gas->sent[k] = allocate(4L * GHOSTS * side);
        gas->received[k] = allocate(4L * GHOSTS * side);
    }
    for (long k = 0; k < plane; k++) {
        const long y = place[0] * side + k / width - GHOSTS, x = place[1] * side + k % width - GHOSTS;
        const state w = shear_layers(((double)x + 0.5) / (ranks[1] * side), ((double)y + 0.5) / (ranks[0] * side));
        put(gas->states + k, plane, w);
        put_amounts(gas->conserved + k, plane, amounts_of(w));
        gas->fastest = greater(gas->fastest, signal_speed(w));
    }
    return gas;
}

static int count_towards(const plain *gas, int direction)
{
    return 4 * GHOSTS * (direction % 2 ? (int)gas->side : GHOSTS);
}

/* Packs the outermost cells on one side, or unpacks its ghosts. */
static void copy_side(plain *gas, int direction, int unpacks)
{
    const long starts[2][3] = {{GHOSTS, GHOSTS, gas->side}, {0, GHOSTS, GHOSTS + gas->side}};
    const long rows = direction / 3 == 1 ? gas->side : GHOSTS, columns = direction % 3 == 1 ? gas->side : GHOSTS;
    double *buffer = (unpacks ? gas->received : gas->sent)[direction];
    double *const corner = gas->states + starts[unpacks][direction / 3] * gas->width + starts[unpacks][direction % 3];
    for (long quantity = 0; quantity < 4; quantity++) {
        for (long y = 0; y < rows; y++, buffer += columns) {
            double *const cells = corner + quantity * gas->plane + y * gas->width;
            if (columns == GHOSTS)
                memcpy(unpacks ? cells : buffer, unpacks ? buffer : cells, GHOSTS * sizeof *cells);
            else
                memcpy(unpacks ? cells : buffer, unpacks ? buffer : cells, (size_t)columns * sizeof *cells);
        }
    }
}

static void exchange(plain *gas)
{
    MPI_Request requests[2 * DIRECTIONS];
    int count = 0;
    for (int k = 0; k < DIRECTIONS; k++)
        if (k != CENTRE)
            MPI_Irecv(gas->received[k], count_towards(gas, k), MPI_DOUBLE, gas->neighbours[k], DIRECTIONS - 1 - k,
                      gas->communicator, &requests[count++]);
    for (int k = 0; k < DIRECTIONS; k++) {
        if (k != CENTRE) {
            copy_side(gas, k, 0);
            MPI_Isend(gas->sent[k], count_towards(gas, k), MPI_DOUBLE, gas->neighbours[k], k, gas->communicator,
                      &requests[count++]);
        }
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int k = 0; k < DIRECTIONS; k++)
        if (k != CENTRE)
            copy_side(gas, k, 1);
}

static void predict(const plain *gas, long y, double ratio)
{
    const long last = gas->side + GHOSTS, width = gas->width, plane = gas->plane;
    const double *restrict const row = gas->states + y * width;
    double *restrict const shapes = gas->shapes[y % 2];
    INDEPENDENT
    for (long x = GHOSTS - 1; x <= last; x++) {
        const state w = GET(state, row + x, plane);
        const state dx = slope(GET(state, row + x - 1, plane), w, GET(state, row + x + 1, plane));
        const state dy = slope(GET(state, row + x - width, plane), w, GET(state, row + x + width, plane));
        put(shapes + x, width, half_step(w, dx, dy, ratio));
        put(shapes + 4 * width + x, width, dx);
        put(shapes + 8 * width + x, width, dy);
    }
}

sley_inline state at_face(const double *shape, long width, long along, double side)
{
    return shifted(GET(state, shape, width), side, GET(state, shape + along * width, width));
}

static void find_fluxes(const plain *gas, long y)
{
    const long last = gas->side + GHOSTS, width = gas->width;
    const double *restrict const row = gas->shapes[y % 2], *restrict const below = gas->shapes[(y - 1) % 2];
    double *restrict const fluxes = gas->fluxes[y % 2];
    INDEPENDENT
    for (long x = GHOSTS; x <= last; x++) {
        put_amounts(fluxes + x, width, flux_x(at_face(row + x - 1, width, 4, 0.5), at_face(row + x, width, 4, -0.5)));
        put_amounts(fluxes + 4 * width + x, width,
                    flux_y(at_face(below + x, width, 8, 0.5), at_face(row + x, width, 8, -0.5)));
    }
}

static double update(const plain *gas, long y, double ratio, double fastest)
{
    const long last = gas->side + GHOSTS, width = gas->width, plane = gas->plane;
    const double *restrict const row = gas->fluxes[y % 2], *restrict const above = gas->fluxes[(y + 1) % 2];
    double *restrict const conserved = gas->conserved + y * width, *restrict const states = gas->states + y * width;
#pragma omp simd reduction(max : fastest)
    for (long x = GHOSTS; x < last; x++) {
        const amounts q = updated(GET(amounts, conserved + x, plane), ratio, GET(amounts, row + x, width),
                                  GET(amounts, row + x + 1, width), GET(amounts, row + 4 * width + x, width),
                                  GET(amounts, above + 4 * width + x, width));
        const state w = state_of(q);
        put_amounts(conserved + x, plane, q);
        put(states + x, plane, w);
        fastest = greater(fastest, signal_speed(w));
    }
    return fastest;
}

static void step(plain *gas)
{
    MPI_Allreduce(MPI_IN_PLACE, &gas->fastest, 1, MPI_DOUBLE, MPI_MAX, gas->communicator);
    const double ratio = COURANT_NUMBER / gas->fastest;
    exchange(gas);
    gas->fastest = 0;
    for (long y = GHOSTS - 1; y <= gas->side + GHOSTS; y++) {
        predict(gas, y, ratio);
        if (y >= GHOSTS)
            find_fluxes(gas, y);
        if (y > GHOSTS)
            gas->fastest = update(gas, y - 1, ratio, gas->fastest);
    }
}

static double density(const plain *gas, int y, int x)
{
    return gas->states[(y + GHOSTS) * gas->width + x + GHOSTS];
}

static void stop(plain *gas)
{
    for (int k = 0; k < DIRECTIONS; k++) {
        release(gas->sent[k]);
        release(gas->received[k]);
    }
    for (int k = 0; k < 2; k++) {
        release(gas->shapes[k]);
        release(gas->fluxes[k]);
    }
    release(gas->conserved);
    release(gas->states);
    free(gas);
}

const plain_solver PLAIN_SOLVER = {PLAIN_NAME, start, step, density, stop, NULL};
