/* Particles drain from a box, and cell lists find their neighbours: particles [COUNT [STEPS]] */
#include "particles.h"

#include <stdio.h>

enum { PARTICLES_PER_CELL = 2, STEPS_PER_LOOK = 50, MOST_COMPARED = 2000 };

typedef struct box {
    int side;                  /* in cells */
    int64_t alive, removed;    /* how many particles */
    sley_array store, spare;   /* the living are the first of `store` */
    sley_array departed;       /* the ids of the others, in the order in which they left */
    sley_array force;          /* on each of the living */
    sley_array cells, start;   /* cell k has the particles from start[k] up to start[k + 1] */
    sley_array counts, number; /* results that come to the host */
} box;

static sley_array part_of(sley_array array, sley_index first, sley_index count)
{
    return sley_slice(array, 0, first, count, 1);
}

static sley_array living(const box *b)
{
    return part_of(b->store, 0, b->alive);
}

static box make_box(sley_index count)
{
    const int side = (int)ceil(sqrt((double)count / PARTICLES_PER_CELL));
    const box b = {.side = side,
                   .alive = count,
                   .store = sley_create_records(particle, count),
                   .spare = sley_create_records(particle, count),
                   .departed = sley_create(int32_t, count),
                   .force = sley_create(sley_float2, count),
                   .cells = sley_create(int32_t, 1 + side * side),
                   .start = sley_create(int32_t, 1 + side * side),
                   .counts = sley_create(int64_t, 2),
                   .number = sley_create(float)};
    sley_must(sley_iota(b.cells, 0, 1));
    sley_must(sley_iota(sley_field_view(b.store, particle, id), 0, 1));
    sley_must(sley_fill_random(sley_field_view(b.store, particle, pos[0]), 1));
    sley_must(sley_fill_random(sley_field_view(b.store, particle, pos[1]), 2));
    sley_must(sley_fill_random(sley_field_view(b.store, particle, vel[0]), 3));
    sley_must(sley_fill_random(sley_field_view(b.store, particle, vel[1]), 4));
    sley_must(spread(b.store.extent, b.store, side));
    return b;
}

static void destroy_box(box *b)
{
    sley_array *const arrays[] = {&b->store, &b->spare, &b->departed, &b->force,
                                  &b->cells, &b->start, &b->counts,   &b->number};
    for (size_t k = 0; k < sizeof arrays / sizeof(sley_array *); k++)
        sley_destroy(arrays[k]);
}

static void update_forces(const box *b)
{
    const sley_array all = living(b), keys = sley_field_view(all, particle, cell);
    sley_must(find_cells(all.extent, all, b->side));
    sley_must(sley_sort_pairs(keys, all, SLEY_ASCENDING));
    sley_must(sley_lower_bound(b->start, keys, b->cells));
    sley_must(find_forces(all.extent, b->force, all, b->start, b->side));
}

/* The next launches need the new count, so this is where the host waits in each step. */
static void remove_fallen(box *b)
{
    const sley_array all = living(b), heights = sley_field_view(all, particle, pos[1]);
    int64_t counts[2];
    sley_must(sley_select_if(b->spare, sley_project(b->counts, 0), all, heights, above(0)));
    sley_must(sley_select_if(part_of(b->departed, b->removed, b->alive), sley_project(b->counts, 1),
                             sley_field_view(all, particle, id), heights, below(0)));
    sley_must(sley_download(counts, 2, b->counts));
    b->alive = counts[0];
    b->removed += counts[1];

    const sley_array old = b->store;
    b->store = b->spare;
    b->spare = old;
}

/* Prints the state, and returns whether the cell lists gave the forces that all pairs do. */
static bool look(const box *b, int step)
{
    const sley_index stride = (b->alive - 1) / MOST_COMPARED + 1;
    const sley_array all = living(b);
    float error, heights;
    sley_must(compare_forces(sley_dims((b->alive + stride - 1) / stride), b->force, all, stride, b->number));
    sley_must(sley_get(&error, b->number));
    sley_must(sley_reduce(b->number, sley_field_view(all, particle, pos[1]), SLEY_SUM));
    sley_must(sley_get(&heights, b->number));
    printf("step %4d: %ld alive, mean height %.2f, largest error in a force %.1e\n", step, (long)b->alive,
           heights / (double)b->alive, error);
    return error < 1e-4;
}

/* Whether each id is in the box or has departed, just once, and the living are whole. */
static bool all_are_accounted_for(const box *b)
{
    const sley_index count = sley_count(b->departed);
    const sley_array all = living(b);
    if (b->alive + b->removed != count)
        return false;

    /* The living join the list. With as many ids as bins, none comes twice if no bin is empty. */
    sley_array tally = sley_create(int64_t, count);
    int64_t fewest, damaged;
    sley_must(sley_copy(part_of(b->departed, b->removed, b->alive), sley_field_view(all, particle, id)));
    sley_must(sley_histogram(tally, b->departed, 0, (double)count));
    sley_must(sley_reduce(sley_project(b->counts, 0), tally, SLEY_MIN));
    sley_must(count_damaged(all.extent, all, b->side, sley_project(b->counts, 1)));
    sley_must(sley_get(&fewest, b->counts, 0));
    sley_must(sley_get(&damaged, b->counts, 1));
    sley_destroy(&tally);
    return fewest == 1 && damaged == 0;
}

static int parse_count(const char *text)
{
    char *end;
    const long number = strtol(text, &end, 10);
    return *end || number < 1 || number > 100000000 ? 0 : (int)number;
}

int main(int argc, char **argv)
{
    const int count = argc > 1 ? parse_count(argv[1]) : 2000, steps = argc > 2 ? parse_count(argv[2]) : 150;
    if (argc > 3 || count == 0 || steps == 0) {
        (void)fputs("usage: particles [COUNT [STEPS]], each from 1 to 100000000\n", stderr);
        return 2;
    }
    box b = make_box(count);
    printf("%d particles in %d by %d cells, on %s\n", count, b.side, b.side, sley_device_name());

    bool forces_agree = true;
    for (int step = 1; step <= steps && b.alive > 0; step++) {
        update_forces(&b);
        if (step == 1 || step == steps || step % STEPS_PER_LOOK == 0)
            forces_agree &= look(&b, step);
        sley_must(move(sley_dims(b.alive), living(&b), b.force, b.side));
        remove_fallen(&b);
    }
    printf("%ld remain, and %ld left by the outlet\n", (long)b.alive, (long)b.removed);

    const bool are_intact = all_are_accounted_for(&b);
    if (!forces_agree)
        (void)fputs("particles: the cell lists' forces are not those of all pairs\n", stderr);
    if (!are_intact)
        (void)fputs("particles: some were lost, repeated or damaged\n", stderr);
    destroy_box(&b);
    return forces_agree && are_intact ? EXIT_SUCCESS : EXIT_FAILURE;
}
