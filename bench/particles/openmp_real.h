/* Included by openmp.c once for each REAL. TYPED names a function or a type here, and MATH one of <math.h>. */

typedef struct TYPED(atoms) {
    REAL *position, *velocity;
    int *id;
} TYPED(atoms);

/* Coordinate `axis` of atom i is at i * atom_step + axis * axis_step. */
typedef struct TYPED(run) {
    int count, atom_step, axis_step, cells[3], room;
    REAL side;
    TYPED(atoms) now, spare;
    int *cell, *cell_start, *order, *lengths, *neighbours;
} TYPED(run);

static void *TYPED(start)(const liquid *from, int atom_step, int axis_step)
{
    TYPED(run) *const run = allocate(1, sizeof *run);
    const int count = from->count, across = (int)(from->side / REACH), along = (int)(from->side / REACH * FINE_CUT);
    *run = (TYPED(run)){count, atom_step, axis_step, {across, across, along}, .side = (REAL)from->side};
    for (int k = 0; k < 2; k++)
        *(k ? &run->now : &run->spare) =
            (TYPED(atoms)){allocate(4 * count + BATCH, sizeof(REAL)), allocate(4 * count + BATCH, sizeof(REAL)),
                           allocate(count, sizeof(int))};
    run->cell = allocate(count, sizeof(int));
    run->order = allocate(count, sizeof(int));
    run->lengths = allocate(count, sizeof(int));
    run->cell_start = allocate(across * across * along + 1, sizeof(int));
    for (int i = 0; i < count; i++) {
        run->now.id[i] = i;
        for (int axis = 0; axis < 3; axis++) {
            run->now.position[i * atom_step + axis * axis_step] = (REAL)from->atoms[i].position[axis];
            run->now.velocity[i * atom_step + axis * axis_step] = (REAL)from->atoms[i].velocity[axis];
        }
    }
    return run;
}

/* The gap keeps the axes from competing for one set of the cache. */
static void *TYPED(start_arrays)(const liquid *from)
{
    return TYPED(start)(from, 1, from->count + 176);
}

static void *TYPED(start_structs)(const liquid *from)
{
    return TYPED(start)(from, 4, 1);
}

static inline int TYPED(cell_along)(const TYPED(run) * run, REAL position, int axis)
{
    return (int)clamp((int64_t)(position * ((REAL)run->cells[axis] / run->side)), run->cells[axis]);
}

static void TYPED(sort)(TYPED(run) * run)
{
    const int cells = run->cells[0] * run->cells[1] * run->cells[2];
    const TYPED(atoms) from = run->now, to = run->spare;
#pragma omp parallel for
    for (int i = 0; i < run->count; i++) {
        run->cell[i] = 0;
        for (int axis = 0; axis < 3; axis++) {
            REAL *const position = &from.position[i * run->atom_step + axis * run->axis_step];
            *position -= run->side * MATH(floor)(*position / run->side);
            run->cell[i] = run->cell[i] * run->cells[axis] + TYPED(cell_along)(run, *position, axis);
        }
    }
    memset(run->cell_start, 0, (size_t)(cells + 1) * sizeof(int));
    for (int i = 0; i < run->count; i++)
        run->cell_start[run->cell[i]]++;
    for (int cell = 0; cell < cells; cell++)
        run->cell_start[cell + 1] += run->cell_start[cell];
    for (int i = run->count - 1; i >= 0; i--)
        run->order[--run->cell_start[run->cell[i]]] = i;
#pragma omp parallel for
    for (int i = 0; i < run->count; i++) {
        to.id[i] = from.id[run->order[i]];
        for (int axis = 0; axis < 3; axis++) {
            const int target = i * run->atom_step + axis * run->axis_step;
            const int source = run->order[i] * run->atom_step + axis * run->axis_step;
            to.position[target] = from.position[source];
            to.velocity[target] = from.velocity[source];
        }
    }
    run->now = to;
    run->spare = from;
}

/* Adds those from `first` to before `end` that are near `own`. What doesn't fit the row is only counted. */
SPECIALIZED int TYPED(search_run)(const TYPED(run) * run, int i, const REAL own[3], int first, int end, int length,
                                  int step)
{
    const REAL *const x = run->now.position, *const y = x + (step == 1 ? run->axis_step : 1), *const z = y + (y - x);
    int *const listed = run->neighbours + (int64_t)i * run->room;
    for (; first < end; first += BATCH) {
        const int count = end - first < BATCH ? end - first : BATCH;
        const bool fits = length + count <= run->room;
        int is_near[BATCH];
#pragma omp simd
        for (int k = 0; k < count; k++) {
            const int j = first + k;
            const REAL dx = x[j * step] - own[0], dy = y[j * step] - own[1], dz = z[j * step] - own[2];
            is_near[k] = (dx * dx + dy * dy + dz * dz <= (REAL)(REACH * REACH)) & (j != i);
        }
        for (int k = 0; k < count; k++) {
            if (fits)
                listed[length] = first + k;
            length += is_near[k];
        }
    }
    return length;
}

SPECIALIZED int TYPED(search)(const TYPED(run) * run, int i, int step)
{
    REAL own[3], image[3];
    int home[3], length = 0;
    for (int axis = 0; axis < 3; axis++) {
        own[axis] = run->now.position[i * step + axis * run->axis_step];
        home[axis] = TYPED(cell_along)(run, own[axis], axis);
    }
    for (int x = home[0] - 1; x <= home[0] + 1; x++) {
        for (int y = home[1] - 1; y <= home[1] + 1; y++) {
            const int row_x = wrap_cell(x, run->cells[0]), row_y = wrap_cell(y, run->cells[1]), along = run->cells[2];
            const int *const start = run->cell_start + (row_x * run->cells[1] + row_y) * along;
            image[0] = own[0] + run->side * (REAL)((row_x > x) - (row_x < x));
            image[1] = own[1] + run->side * (REAL)((row_y > y) - (row_y < y));
            for (int lap = -1; lap <= 1; lap++) {
                const int64_t low = clamp(home[2] - FINE_CUT + lap * along, along + 1);
                const int64_t high = clamp(home[2] + FINE_CUT + 1 + lap * along, along + 1);
                image[2] = own[2] + run->side * (REAL)lap;
                if (low < high)
                    length = TYPED(search_run)(run, i, image, start[low], start[high], length, step);
            }
        }
    }
    return length;
}

static void TYPED(list_neighbours)(TYPED(run) * run)
{
    for (;;) {
        int longest = 0;
#pragma omp parallel for reduction(max : longest)
        for (int i = 0; i < run->count; i++) {
            run->lengths[i] = run->atom_step == 1 ? TYPED(search)(run, i, 1) : TYPED(search)(run, i, 4);
            longest = run->lengths[i] > longest ? run->lengths[i] : longest;
        }
        if (longest + BATCH <= run->room)
            return;
        free(run->neighbours);
        run->room = (longest + BATCH) / 16 * 16 + 16;
        run->neighbours = allocate((int64_t)run->count * run->room, sizeof(int));
    }
}

SPECIALIZED void TYPED(kick)(const TYPED(run) * run, int i, int step)
{
    const int axis_step = step == 1 ? run->axis_step : 1, length = run->lengths[i];
    const int *const listed = run->neighbours + (int64_t)i * run->room;
    const REAL *const x = run->now.position, *const y = x + axis_step, *const z = y + axis_step;
    const REAL own_x = x[i * step], own_y = y[i * step], own_z = z[i * step], side = run->side, inverse_side = 1 / side;
    REAL fx = 0, fy = 0, fz = 0;
#pragma omp simd reduction(+ : fx, fy, fz)
    for (int k = 0; k < length; k++) {
        const int j = listed[k] * step;
        REAL dx = own_x - x[j], dy = own_y - y[j], dz = own_z - z[j];
        dx -= side * MATH(rint)(dx * inverse_side);
        dy -= side * MATH(rint)(dy * inverse_side);
        dz -= side * MATH(rint)(dz * inverse_side);
        const REAL square = dx * dx + dy * dy + dz * dz, inverse = 1 / square, sixth = inverse * inverse * inverse;
        const REAL strength = square < (REAL)(CUTOFF * CUTOFF) ? sixth * (48 * sixth - 24) * inverse : 0;
        fx += strength * dx;
        fy += strength * dy;
        fz += strength * dz;
    }
    run->now.velocity[i * step] += (REAL)TIME_STEP * fx;
    run->now.velocity[i * step + axis_step] += (REAL)TIME_STEP * fy;
    run->now.velocity[i * step + 2 * axis_step] += (REAL)TIME_STEP * fz;
}

static void TYPED(advance)(void *state, int steps)
{
    TYPED(run) *const run = state;
    const int numbers = run->atom_step == 1 ? 3 * run->axis_step : 4 * run->count;
    TYPED(sort)(run);
    TYPED(list_neighbours)(run);
#pragma omp parallel
    for (int step = 0; step < steps; step++) {
#pragma omp for
        for (int i = 0; i < run->count; i++) {
            if (run->atom_step == 1)
                TYPED(kick)(run, i, 1);
            else
                TYPED(kick)(run, i, 4);
        }
#pragma omp for simd
        for (int k = 0; k < numbers; k++)
            run->now.position[k] += (REAL)TIME_STEP * run->now.velocity[k];
    }
}

static void TYPED(read_atoms)(atom_state *atoms, void *state)
{
    const TYPED(run) *const run = state;
    for (int i = 0; i < run->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            atoms[run->now.id[i]].position[axis] = run->now.position[i * run->atom_step + axis * run->axis_step];
            atoms[run->now.id[i]].velocity[axis] = run->now.velocity[i * run->atom_step + axis * run->axis_step];
        }
    }
}

static void TYPED(stop)(void *state)
{
    TYPED(run) *const run = state;
    void *const blocks[] = {run->now.position,   run->now.velocity, run->now.id,     run->spare.position,
                            run->spare.velocity, run->spare.id,     run->cell,       run->cell_start,
                            run->order,          run->lengths,      run->neighbours, run};
    for (size_t k = 0; k < sizeof blocks / sizeof *blocks; k++)
        free(blocks[k]);
}

#undef REAL
#undef TYPED
#undef MATH
