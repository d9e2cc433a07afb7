/* Cell lists and neighbour lists, against loops over all pairs. */
#include "clouds.h"
#include "samples.h"

/* clang-format off */
SLEY_CODE(
    SLEY_RECORD(grain, 8, field(uint8_t, kind), field(float, pos, 3), field(int32_t, id))

    SLEY_KERNEL(add_neighbours, (i), out(int32_t, 1, totals), records_in(grain, grains), in(int64_t, 1, start),
                in(int32_t, 1, neighbours))
    {
        int32_t total = 0;
        sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(total))
            total += sley_field(sley_record(grains, sley_at(neighbours, k)), id);
        sley_at(totals, i) = total;
    }

    SLEY_KERNEL(add_cell_mates, (i), out(int32_t, 1, totals), in(int32_t, 1, cell), in(int32_t, 1, start),
                in(int32_t, 1, order), value(sley_cell_grid, grid))
    {
        int32_t total = 0;
        for (int k = 0; k < grid.adjacent; k++) {
            const int32_t other = sley_adjacent_cell(grid, sley_at(cell, i), k);
            if (other >= 0)
                sley_for(slot, sley_at(start, other), sley_at(start, other + 1), sum(total))
                    total += sley_at(order, slot) + 1;
        }
        sley_at(totals, i) = total;
    }
)
/* clang-format on */

/* A multiple of 1/16 from `low` to before `high`, so that nearby particles' distances are exact, even in floats. */
static double random_coordinate(double low, double high)
{
    return low + (double)random_below((sley_index)(16 * (high - low))) / 16;
}

static double distance_squared(const double *a, const double *b, int dimensions, const sley_box *box)
{
    double square = 0;
    for (int axis = 0; axis < dimensions; axis++) {
        const double way = a[axis] - b[axis];
        const double shortest = box->periodic[axis] ? remainder(way, box->high[axis] - box->low[axis]) : way;
        square += shortest * shortest;
    }
    return square;
}

typedef struct cloud {
    int dimensions, count;
    sley_box box;
    double (*at)[3];
    sley_array rows; /* on the device, with three columns */
} cloud;

/* Bit k of `periodic` is for axis k. A quarter of the side lies past each end of the box. */
static cloud make_cloud(int dimensions, int count, double side, int periodic)
{
    cloud made = {dimensions, count, .at = allocate((count + 1) * (sley_index)sizeof *made.at)};
    for (int axis = 0; axis < 3; axis++) {
        made.box.low[axis] = axis - 1;
        made.box.high[axis] = axis - 1 + side + axis;
        made.box.periodic[axis] = periodic >> axis & 1;
        for (int i = 0; i < count; i++)
            made.at[i][axis] = random_coordinate(made.box.low[axis] - side / 4, made.box.high[axis] + side / 4);
    }
    return made;
}

static sley_coordinates place(cloud *it, sley_scalar scalar)
{
    unsigned char *const host = allocate(it->count * (sley_index)sizeof *it->at + 1);
    const sley_type type = type_of_scalar(scalar);
    for (int k = 0; k < 3 * it->count; k++)
        store_number(scalar, host + (size_t)k * type.size, it->at[k / 3][k % 3]);
    assert_ok(sley_destroy(&it->rows));
    it->rows = sley_create_as(type, sley_dims(it->count, 3));
    assert_ok(sley_upload(it->rows, (const void *)host, 3 * it->count));
    free(host);
    return sley_row_coordinates(sley_slice(it->rows, 1, 0, it->dimensions, 1));
}

static void drop(cloud *it)
{
    free(it->at);
    assert_ok(sley_destroy(&it->rows));
}

/* Pairs whose squared distance is within `doubt` of the cutoff's may go either way. */
static void check_rows(const sley_neighbour_list *list, const cloud *it, double cutoff, sley_neighbour_options options,
                       double doubt)
{
    const sley_index rows = it->count - options.ghosts;
    int64_t *const start = downloaded(list->start);
    int32_t *const neighbours = downloaded(list->neighbours);
    int *const times = allocate((it->count + 1) * (sley_index)sizeof *times);
    assert_int_equal(sley_count(list->start), rows + 1);
    assert_true(start[0] == 0 && start[rows] == list->count && list->count <= sley_count(list->neighbours));
    for (int i = 0; i < rows; i++) {
        memset(times, 0, (size_t)it->count * sizeof *times);
        for (int64_t k = start[i]; k < start[i + 1]; k++) {
            assert_in_range(neighbours[k], 0, it->count - 1);
            times[neighbours[k]]++;
        }
        for (int j = 0; j < it->count; j++) {
            const double beyond = distance_squared(it->at[i], it->at[j], it->dimensions, &it->box) - cutoff * cutoff;
            const bool is_wanted = beyond <= 0 && (options.half ? j > i : j != i);
            if (times[j] > 1 || (times[j] != is_wanted && !(fabs(beyond) < doubt)))
                fail_msg("row %d of %d has particle %d %d times, in %d dimensions with cutoff %g", i, it->count, j,
                         times[j], it->dimensions, cutoff);
        }
    }
    free(start);
    free(neighbours);
    free(times);
}

static void try(cloud it, sley_scalar scalar, double cutoff, sley_neighbour_options options)
{
    sley_neighbour_list list = {0};
    assert_ok(sley_build_neighbour_list(&list, place(&it, scalar), &it.box, cutoff, &options));
    check_rows(&list, &it, cutoff, options, 0);
    assert_ok(sley_destroy_neighbour_list(&list));
    drop(&it);
}

static const sley_neighbour_options full = {0}, half = {.half = true};

static sley_scalar some_real(void)
{
    return tries_every_form() && random_below(2) ? SLEY_FLOAT64 : SLEY_FLOAT32;
}

TEST(any_axes_may_be_periodic)
{
    for (int dimensions = 1; dimensions <= 3; dimensions++) {
        for (int periodic = 0; periodic < 1 << dimensions; periodic++) {
            try(make_cloud(dimensions, 300, 6, periodic), some_real(), 1.25, full);
            try(make_cloud(dimensions, 300, 6, periodic), some_real(), 1.25, half);
        }
    }
    if (!on_pocl()) /* which is slow to compile */
        try(make_cloud(3, 300, 6, 5), SLEY_FLOAT64, 1.25, half);
}

TEST(there_may_be_any_number_of_particles)
{
    const int counts[] = {0, 1, 2, 15, 16, 17, 31, 32, 33, 257, 1009};
    for (int k = 0; k < LENGTH(counts); k++)
        if (tries_every_form() || k < 3 || k % 4 == 0)
            try(make_cloud(3, counts[k], 3, 7), some_real(), 1, k % 2 ? half : full);
}

TEST(a_pair_comes_once_however_small_the_box)
{
    const double cutoffs[] = {1, 1.5, 2, 2.5, 4, 5, 1e9};
    for (int k = 0; k < LENGTH(cutoffs); k++)
        try(make_cloud(2 + k % 2, 100, 4, 7), some_real(), cutoffs[k], full);
}

TEST(ghosts_get_no_rows)
{
    try(make_cloud(3, 300, 4, 0), some_real(), 1, (sley_neighbour_options){.ghosts = 120});
    try(make_cloud(3, 300, 4, 1), some_real(), 1, (sley_neighbour_options){true, 120});
    try(make_cloud(3, 300, 4, 0), some_real(), 1, (sley_neighbour_options){.ghosts = 300});
}

TEST(a_crowd_loses_no_neighbour)
{
    cloud it = make_cloud(3, 700, 40, 2);
    for (int i = 1; i < 600; i++)
        memcpy(it.at[i], it.at[0], sizeof it.at[0]);
    try(it, some_real(), 0.5, full);
}

TEST(empty_space_costs_nothing)
{
    for (int periodic = 0; periodic < 8; periodic += 7) {
        cloud droplet = make_cloud(3, 300, 4, periodic), flown = make_cloud(3, 300, 4, periodic & 2);
        for (int axis = 0; axis < 3; axis++) {
            droplet.box.high[axis] = droplet.box.low[axis] + 65536;
            droplet.at[0][axis] = 30000;
        }
        try(droplet, some_real(), 1, full);
        flown.at[0][0] = flown.at[1][0] = 0x1p100;
        flown.at[2][2] = -0x1p120;
        memcpy(&flown.at[1][1], &flown.at[0][1], 2 * sizeof(double));
        try(flown, some_real(), 1, full);
    }
}

/* A lattice whose spacing is the cutoff, and no float, has every pair in doubt and every particle at a cell's edge. */
TEST(rounding_gives_each_device_the_same_symmetric_list)
{
    enum { SIDE = 7, COUNT = SIDE * SIDE * SIDE };
    const sley_queue queue = sley_current_queue();
    cloud it = make_cloud(3, COUNT, 1, 3);
    it.box = (sley_box){{3, 3, 3}, {3.7, 3.7, 3.7}, {true, true}};
    for (int i = 0; i < COUNT; i++)
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= SIDE)
            it.at[i][axis] = (float)(3 + 0.1 * (rest % SIDE));
    const sley_coordinates particles = place(&it, SLEY_FLOAT32);
    sley_neighbour_list own = {0}, halved = {0}, on_cpu = {0};
    assert_ok(sley_build_neighbour_list(&own, particles, &it.box, 0.1, NULL));
    assert_ok(sley_build_neighbour_list(&halved, particles, &it.box, 0.1, &half));
    check_rows(&own, &it, 0.1, full, 1e-7);
    assert_true(own.count == 2 * halved.count && halved.count > COUNT / 2 && halved.count < 2 * COUNT);

    assert_ok(sley_use_device("cpu"));
    assert_ok(sley_build_neighbour_list(&on_cpu, particles, &it.box, 0.1, NULL));
    int32_t *const expected = downloaded(on_cpu.neighbours);
    assert_ok(sley_use_queue(queue));
    check_ints(own.neighbours, expected, sley_count(on_cpu.neighbours), __FILE__, __LINE__);
    free(expected);
    assert_ok(sley_destroy_neighbour_list(&own));
    assert_ok(sley_destroy_neighbour_list(&halved));
    assert_ok(sley_destroy_neighbour_list(&on_cpu));
    drop(&it);
}

/* Enough for a GPU's other schedules, and the CPU's generated code. Particle i is at site i * MIXER of a lattice. */
TEST(each_site_of_a_large_lattice_has_six_neighbours)
{
    enum { SIDE = 64, COUNT = SIDE * SIDE * SIDE, MIXER = 4099 };
    if (!tries_every_form())
        skip_because("it is slow on this device");
    cloud it = make_cloud(3, COUNT, 1, 7);
    it.box = (sley_box){.high = {SIDE, SIDE, SIDE}, .periodic = {true, true, true}};
    for (int i = 0; i < COUNT; i++)
        for (int axis = 0, rest = i * MIXER % COUNT; axis < 3; axis++, rest /= SIDE)
            it.at[i][axis] = rest % SIDE;
    sley_neighbour_list list = {0};
    assert_ok(sley_build_neighbour_list(&list, place(&it, SLEY_FLOAT32), &it.box, 1, NULL));
    int64_t *const start = downloaded(list.start);
    int32_t *const neighbours = downloaded(list.neighbours);
    assert_int_equal(list.count, 6 * COUNT);
    for (int k = 0; k < 6 * COUNT; k++) {
        assert_true(start[k / 6] == k - k % 6 && neighbours[k] >= 0 && neighbours[k] < COUNT);
        assert_true(distance_squared(it.at[k / 6], it.at[neighbours[k]], 3, &it.box) == 1);
        for (int earlier = k - k % 6; earlier < k; earlier++)
            assert_true(neighbours[earlier] != neighbours[k]);
    }
    free(start);
    free(neighbours);
    assert_ok(sley_destroy_neighbour_list(&list));
    drop(&it);
}

TEST(a_list_grows_and_else_keeps_its_arrays)
{
    const struct {
        double cutoff;
        sley_index generation;
    } builds[] = {{1, 1}, {1, 1}, {0.96875, 1}, {3, 2}, {2.96875, 2}, {0.25, 3}};
    cloud it = make_cloud(3, 400, 4, 7);
    const sley_coordinates particles = place(&it, SLEY_FLOAT32);
    sley_neighbour_list list = {0};
    for (int k = 0; k < LENGTH(builds); k++) {
        const sley_neighbour_list old = list;
        assert_ok(sley_build_neighbour_list(&list, particles, &it.box, builds[k].cutoff, NULL));
        check_rows(&list, &it, builds[k].cutoff, full, 0);
        assert_int_equal(list.generation, builds[k].generation);
        assert_int_equal(list.generation == old.generation,
                         list.start.id == old.start.id && list.neighbours.id == old.neighbours.id);
    }
    assert_ok(sley_destroy_neighbour_list(&list));
    assert_ok(sley_destroy_neighbour_list(&list));
    drop(&it);
}

TEST(a_recorded_kernel_walks_a_list_of_records)
{
    const grain host[] = {{0, {0.25F, 0, 0}, 1}, {0, {9.5F, 0, 0}, 10}, {0, {1, 0.5F, 0}, 100}, {0, {5, 5, 5}, 1000}};
    const sley_box box = {.high = {10}, .periodic = {true}};
    sley_array grains = sley_create_records(grain, 4), totals = sley_zeros(int32_t, 4);
    sley_neighbour_list list = {0};
    sley_sequence walk;
    assert_ok(sley_upload(grains, host, 4));
    assert_ok(sley_build_neighbour_list(&list, sley_field_coordinates(grains, grain, pos), &box, 1, NULL));
    assert_ok(sley_begin_sequence());
    assert_ok(add_neighbours(totals.extent, totals, grains, list.start, list.neighbours));
    assert_fails(SLEY_ERROR_SEQUENCE, "build the list between replays",
                 sley_build_neighbour_list(&list, sley_field_coordinates(grains, grain, pos), &box, 1, NULL));
    assert_ok(sley_end_sequence(&walk));
    assert_ok(sley_replay(walk));
    assert_ints(totals, 110, 1, 1, 0);
    assert_ok(sley_build_neighbour_list(&list, sley_field_coordinates(grains, grain, pos), NULL, 1, NULL));
    assert_ok(sley_replay(walk));
    assert_ints(totals, 100, 0, 1, 0);
    assert_ok(sley_destroy_sequence(&walk));
    assert_ok(sley_destroy_neighbour_list(&list));
    destroy_all(grains, totals);
}

TEST(coordinates_may_be_vectors_or_any_views)
{
    sley_float4 vectors[] = {{0, 0, 0, 50}, {0, 0, 1, -50}, {0, 0, 3, 50}};
    float line[] = {3, 1, 0};
    sley_array wraps[] = {sley_wrap(vectors, 3), sley_wrap(line, 3)};
    const sley_array level = sley_broadcast(sley_slice(wraps[1], 0, 0, 1, 1), sley_dims(3));
    const sley_coordinates forms[] = {sley_row_coordinates(wraps[0]), {2, {level, sley_slice(wraps[1], 0, 2, 3, -1)}}};
    for (int k = 0; k < LENGTH(forms); k++) {
        sley_neighbour_list list = {0};
        assert_ok(sley_build_neighbour_list(&list, forms[k], NULL, 1, NULL));
        assert_ints(sley_slice(list.neighbours, 0, 0, list.count, 1), 1, 0);
        assert_ok(sley_destroy_neighbour_list(&list));
    }
    destroy_each(wraps, 2);
}

static int place_along(const cloud *it, const sley_cell_grid *grid, int particle, int axis)
{
    const double offset = image_of(it->at[particle][axis], &it->box, axis) - it->box.low[axis];
    const double found = floor(offset * grid->size[axis] / (it->box.high[axis] - it->box.low[axis]));
    return (int)fmax(fmin(found, grid->size[axis] - 1), 0);
}

static bool are_in_adjacent_cells(const cloud *it, const sley_cell_grid *grid, int i, int j)
{
    for (int axis = 0; axis < it->dimensions; axis++) {
        const int apart = abs(place_along(it, grid, i, axis) - place_along(it, grid, j, axis));
        if (apart > 1 && !(it->box.periodic[axis] && apart == grid->size[axis] - 1))
            return false;
    }
    return true;
}

static void check_cells(const sley_cell_list *list, const cloud *it)
{
    const sley_cell_grid grid = list->grid;
    sley_array walked = sley_create(int32_t, it->count);
    assert_ok(add_cell_mates(walked.extent, walked, list->cell, list->start, list->order, grid));
    int32_t *const start = downloaded(list->start), *const order = downloaded(list->order);
    int32_t *const cell = downloaded(list->cell), *const totals = downloaded(walked);
    const int cells = grid.size[0] * grid.size[1] * grid.size[2];
    assert_true(sley_count(list->start) == cells + 1 && start[0] == 0 && start[cells] == it->count);
    for (int i = 0; i < it->count; i++) {
        int expected = 0, total = 0;
        for (int axis = 0; axis < it->dimensions; axis++)
            expected = expected * grid.size[axis] + place_along(it, &grid, i, axis);
        for (int j = 0; j < it->count; j++)
            total += are_in_adjacent_cells(it, &grid, i, j) ? j + 1 : 0;
        assert_int_equal(cell[i], expected);
        assert_int_equal(totals[i], total);
    }
    for (int c = 0; c < cells; c++)
        for (int slot = start[c]; slot < start[c + 1]; slot++)
            assert_true(cell[order[slot]] == c && (slot == start[c] || order[slot] > order[slot - 1]));
    free(start);
    free(order);
    free(cell);
    free(totals);
    destroy_all(walked);
}

TEST(cells_hold_their_particles_and_each_adjacent_one_comes_once)
{
    sley_cell_list list = {0};
    for (int side = 1; side <= 4; side++) {
        for (int dimensions = 1; dimensions <= 3; dimensions++) {
            cloud it =
                make_cloud(dimensions, dimensions == side ? side - 1 : 150, side, (int)random_below(8) | side % 2);
            const double widths[] = {1, 1, side == 4 ? 99 : 0.5};
            assert_ok(sley_build_cell_list(&list, place(&it, some_real()), &it.box, widths));
            assert_int_equal(list.grid.size[0], side);
            check_cells(&list, &it);
            drop(&it);
        }
    }
    assert_ok(sley_destroy_cell_list(&list));
    assert_ok(sley_destroy_cell_list(&list));
}

TEST(a_cell_list_can_be_recorded)
{
    for (int was_built = 0; was_built < 2; was_built++) {
        cloud it = make_cloud(2, 150, 4, 1);
        const sley_coordinates particles = place(&it, SLEY_FLOAT32);
        const double widths[] = {1, 1};
        sley_cell_list list = {0};
        sley_sequence build;
        if (was_built)
            assert_ok(sley_build_cell_list(&list, particles, &it.box, widths));
        assert_ok(sley_begin_sequence());
        assert_ok(sley_build_cell_list(&list, particles, &it.box, widths));
        assert_ok(sley_end_sequence(&build));
        for (int i = 0; i < 3; i++) {
            it.at[i][0] = i;
            assert_ok(sley_set(it.rows, &(float){(float)i}, i, 0));
            assert_ok(sley_replay(build));
            check_cells(&list, &it);
        }
        assert_ok(sley_destroy_sequence(&build));
        assert_ok(sley_destroy_cell_list(&list));
        drop(&it);
    }
}

TEST(a_coordinate_that_is_not_finite_is_an_error)
{
    const double bad[] = {NAN, INFINITY, -INFINITY};
    cloud it = make_cloud(2, 50, 4, 1);
    sley_neighbour_list list = {0};
    sley_cell_list cells = {0};
    assert_ok(sley_build_neighbour_list(&list, place(&it, SLEY_FLOAT32), &it.box, 1, NULL));
    const double good = it.at[17][1];
    for (int k = 0; k < LENGTH(bad); k++) {
        it.at[17][1] = bad[k];
        const sley_coordinates particles = place(&it, SLEY_FLOAT32);
        assert_fails(SLEY_ERROR_RANGE, "particle 17 has a coordinate that is not finite",
                     sley_build_neighbour_list(&list, particles, NULL, 2, NULL));
        assert_fails(SLEY_ERROR_CHECK, "isfinite",
                     once_done(sley_build_cell_list(&cells, particles, &it.box, (const double[]){1, 1})));
        assert_ok(sley_destroy_cell_list(&cells));
    }
    it.at[17][1] = good;
    check_rows(&list, &it, 1, full, 0);
    assert_ok(sley_destroy_neighbour_list(&list));
    drop(&it);
}

TEST(errors_name_the_mismatch)
{
    sley_array x = sley_zeros(float, 4), wide = sley_zeros(double, 4), ints = sley_zeros(int, 4, 2);
    sley_array matrix = sley_zeros(float, 2, 4);
    const sley_coordinates line = {1, {x}};
    const sley_box box = {.high = {1}}, flat = {.periodic = {true}};
    sley_neighbour_list list = {0};
    sley_cell_list cells = {0};
#define assert_refused(status, text, ...) \
    assert_fails(status, text, sley_build_neighbour_list(&list, (sley_coordinates){__VA_ARGS__}, NULL, 1, NULL))
    assert_refused(SLEY_ERROR_SIZE, "sley_build_neighbour_list: the particles have 4 coordinates", 4, {x, x, x});
    assert_refused(SLEY_ERROR_TYPE, "axis 1 hold double, but those along axis 0 hold float", 2, {x, wide});
    assert_refused(SLEY_ERROR_TYPE, "must hold float or double", 1, {ints});
    assert_refused(SLEY_ERROR_RANK, "have extent (2, 4)", 1, {matrix});
    assert_refused(SLEY_ERROR_SIZE, "3 coordinates along axis 1, but 4", 2, {x, sley_slice(x, 0, 0, 3, 1)});
    assert_refused(SLEY_ERROR_SIZE, "fewer than 2^31", 1, {sley_broadcast(sley_project(x, 0), sley_dims(INT32_MAX))});
    assert_fails(SLEY_ERROR_ARGUMENT, "the cutoff is 0", sley_build_neighbour_list(&list, line, NULL, 0, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the cutoff is nan", sley_build_neighbour_list(&list, line, NULL, NAN, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "side along axis 0", sley_build_neighbour_list(&list, line, &flat, 1, NULL));
    assert_fails(SLEY_ERROR_SIZE, "5 ghosts, but there are 4",
                 sley_build_neighbour_list(&list, line, NULL, 1, &(sley_neighbour_options){.ghosts = 5}));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_build_neighbour_list(NULL, line, NULL, 1, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_build_cell_list(&cells, line, NULL, &(double){1}));
    assert_fails(SLEY_ERROR_ARGUMENT, "width along axis 0 is -1",
                 sley_build_cell_list(&cells, line, &box, &(double){-1}));
    assert_fails(SLEY_ERROR_SIZE, "at most 2^30", sley_build_cell_list(&cells, line, &box, &(double){1e-12}));
    assert_fails(SLEY_ERROR_SIZE, "sley_row_coordinates: the particles have 4 coordinates",
                 sley_build_neighbour_list(&list, sley_row_coordinates(matrix), NULL, 1, NULL));
    assert_array_fails(SLEY_ERROR_TYPE, "must hold floats", sley_row_coordinates(ints).axis[0]);
    assert_array_fails(SLEY_ERROR_RANK, "a row for each particle", sley_row_coordinates(x).axis[0]);
    assert_array_fails(SLEY_ERROR_TYPE, "sley_field_coordinates", sley_field_coordinates(x, grain, pos).axis[0]);
    assert_true(list.start.id == 0 && cells.start.id == 0);
    destroy_all(x, wide, ints, matrix);
}

RUN_TESTS(CASE(any_axes_may_be_periodic), CASE(there_may_be_any_number_of_particles),
          CASE(a_pair_comes_once_however_small_the_box), CASE(ghosts_get_no_rows), CASE(a_crowd_loses_no_neighbour),
          CASE(empty_space_costs_nothing), CASE(rounding_gives_each_device_the_same_symmetric_list),
          CASE(each_site_of_a_large_lattice_has_six_neighbours), CASE(a_list_grows_and_else_keeps_its_arrays),
          CASE(a_recorded_kernel_walks_a_list_of_records), CASE(coordinates_may_be_vectors_or_any_views),
          CASE(cells_hold_their_particles_and_each_adjacent_one_comes_once), CASE(a_cell_list_can_be_recorded),
          CASE(a_coordinate_that_is_not_finite_is_an_error), CASE(errors_name_the_mismatch))
