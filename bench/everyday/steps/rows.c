/* Time steps of four schemes, launched one by one and replayed. */
#include "../inputs.h"
#include "../peers.h"
#include "../workload.h"
#include "kernels.h"
#include "operands.h"

#include <string.h>

/* The start repeats along each axis. So a grid that is some periods shorter has the same results, near its borders and
 * between them, and that one is solved on the host. */
enum { PERIOD = 16, REACH = TIME_STEPS + 1 };

typedef struct scheme {
    const char *job;
    int rank, field_count, state_count;
    void (*take_round)(void);
    int steps_per_round;
} scheme;

static const scheme *chosen;
static sley_index n, reference_side;
static sley_array start, fields[MOST_FIELDS];
static sley_sequence recorded_round;
static float *reference;

SLEY_CODE(SLEY_KERNEL(repeat_noise, (i), out(float, 1, cells), value(sley_index, side), value(sley_index, period)) {
    const sley_index z = i / side / side % period, y = i / side % side % period, x = i % side % period;
    sley_at(cells, i) = 0.25F + 0.25F * noise_at((z * period + y) * period + x, 0);
})

static void take_heat_round(void)
{
    for (int k = 0; k < 2; k++)
        sley_must(sley_launch_at(heat_2d, sley_dims(1, 1), sley_dims(n - 2, n - 2), fields[1 - k], fields[k]));
}

static void take_heat3d_round(void)
{
    const sley_extent inside = sley_dims(n - 2, n - 2, n - 2);
    for (int k = 0; k < 2; k++)
        sley_must(sley_launch_at(heat_3d, sley_dims(1, 1, 1), inside, fields[1 - k], fields[k]));
}

static void take_reaction_round(void)
{
    sley_must(react(start.extent, fields[2], fields[3], fields[0], fields[1]));
    sley_must(react(start.extent, fields[0], fields[1], fields[2], fields[3]));
}

static void take_yee_round(void)
{
    sley_must(advance_h(sley_dims(n - 1, n - 1), fields[1], fields[2], fields[0]));
    sley_must(sley_launch_at(advance_e, sley_dims(1, 1), sley_dims(n - 2, n - 2), fields[0], fields[1], fields[2]));
}

static void restart(void)
{
    for (int k = 0; k < chosen->state_count; k++)
        sley_must(sley_copy(fields[k], start));
}

static void run_launches(void)
{
    restart();
    for (int step = 0; step < TIME_STEPS; step += chosen->steps_per_round)
        chosen->take_round();
}

static void run_replay(void)
{
    restart();
    sley_must(sley_replay_times(recorded_round, TIME_STEPS / chosen->steps_per_round));
}

static sley_array create_start(sley_index side)
{
    const sley_array grid = chosen->rank == 2 ? sley_create(float, side, side) : sley_create(float, side, side, side);
    const sley_array flat = sley_reshape(grid, sley_dims(sley_count(grid)));
    sley_must(repeat_noise(flat.extent, flat, side, PERIOD));
    return grid;
}

static void solve_reference(void)
{
    reference_side = n;
    while (reference_side - PERIOD >= 2 * REACH + PERIOD)
        reference_side -= PERIOD;
    sley_array grid = create_start(reference_side);
    float *const first = download_all(grid);
    steps_operands on = {reference_side, .start = first};
    for (int k = 0; k < chosen->field_count; k++)
        on.fields[k] = download_all(grid);
    for (const peer *plain = openmp_256_steps_peers; plain->name; plain++)
        if (strcmp(plain->job, chosen->job) == 0)
            plain->run(&on);
    reference = on.fields[0];
    for (int k = 1; k < chosen->field_count; k++)
        free(on.fields[k]);
    free(first);
    sley_destroy(&grid);
}

static const void *set_up(const scheme *wanted, sley_index size)
{
    static steps_operands raw;
    chosen = wanted;
    n = size;
    start = create_start(n);
    raw = (steps_operands){n, address_of(start), .stream = sley_current_stream()};
    for (int k = 0; k < chosen->field_count; k++) {
        fields[k] = create_start(n);
        raw.fields[k] = address_of(fields[k]);
    }
    sley_must(sley_begin_sequence());
    chosen->take_round();
    sley_must(sley_end_sequence(&recorded_round));
    solve_reference();
    return &raw;
}

static void tear_down(void)
{
    sley_destroy_sequence(&recorded_round);
    sley_destroy(&start);
    for (int k = 0; k < chosen->field_count; k++)
        sley_destroy(&fields[k]);
    free(reference);
}

static sley_index place_in_reference(sley_index index)
{
    if (index >= n - REACH)
        return index - (n - reference_side);
    if (index < REACH || reference_side == n)
        return index;
    return REACH + (index - REACH) % PERIOD;
}

static double expect_first_field(sley_index i)
{
    sley_index place = 0, stride = 1;
    for (int axis = 0; axis < chosen->rank; axis++, i /= n) {
        place += place_in_reference(i % n) * stride;
        stride *= reference_side;
    }
    return reference[place];
}

#define STEPS_WORKLOAD(job, size, small_size, ...)                                                \
    static const void *set_up_##job(sley_index side)                                              \
    {                                                                                             \
        static const scheme own = {#job, .take_round = take_##job##_round, __VA_ARGS__};          \
        return set_up(&own, side);                                                                \
    }                                                                                             \
    static const workload_row job##_rows[] = {                                                    \
        {#job "/launches", VARIANT, run_launches, fields, expect_first_field, .tolerance = 1e-4}, \
        {#job "/replay", VARIANT, run_replay, fields, expect_first_field, .tolerance = 1e-4},     \
        {0},                                                                                      \
    };                                                                                            \
    const workload job##_workload = {size, small_size, set_up_##job, tear_down, job##_rows};

STEPS_WORKLOAD(heat, 8192, 1024, .rank = 2, .field_count = 2, .state_count = 1, .steps_per_round = 2)
STEPS_WORKLOAD(heat3d, 400, 160, .rank = 3, .field_count = 2, .state_count = 1, .steps_per_round = 2)
STEPS_WORKLOAD(reaction, 6144, 1024, .rank = 2, .field_count = 4, .state_count = 2, .steps_per_round = 2)
STEPS_WORKLOAD(yee, 6144, 1024, .rank = 2, .field_count = 3, .state_count = 3, .steps_per_round = 1)
