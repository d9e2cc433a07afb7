/* Migration and ghosts. A particle's number gives its place, so each rank can work out what it should have. */
#include "clouds.h"
#include "suite.h"

SLEY_RECORD(speck, 8, field(int32_t, id), field(double, pos, 3))

enum { CELLS = 7, SPECKS = 0, TAGS = 1 };

typedef struct world {
    int dimensions, count;
    sley_box box;
    sley_mpi_grid *grid;
    sley_array arrays[2]; /* the second has a row of two numbers for each */
} world;

/* A multiple of 1/4, so that many lie on edges. They reach more than a whole box past each end. */
static double coordinate_of(int id, int axis)
{
    return (double)((((uint32_t)id * 3 + (uint32_t)axis) * 2654435761U >> 12) % 90) / 4 - 9;
}

static sley_coordinates coordinates_in(const world *it)
{
    sley_coordinates found = sley_field_coordinates(it->arrays[SPECKS], speck, pos);
    found.dimensions = it->dimensions;
    return found;
}

/* The first `dealers` ranks share all the particles, wherever those are. A cell is one unit wide. */
static world make_world(int dimensions, int periodic, int count, int dealers)
{
    world it = {dimensions, count, .box = {.low = {-1, -1, -1}, .high = {CELLS - 1, CELLS - 1, CELLS - 1}}};
    speck *const specks = allocate((count + 1) * (sley_index)sizeof *specks);
    int32_t(*const tags)[2] = allocate((count + 1) * (sley_index)sizeof *tags);
    int own = 0;
    for (int id = rank; rank < dealers && id < count; id += dealers, own++) {
        specks[own] = (speck){id, {coordinate_of(id, 0), coordinate_of(id, 1), coordinate_of(id, 2)}};
        tags[own][0] = -id;
        tags[own][1] = 2 * id;
    }
    for (int axis = 0; axis < dimensions; axis++)
        it.box.periodic[axis] = periodic >> axis & 1;
    limit_pieces("200");
    it.grid = make_grid((sley_extent){dimensions, {CELLS, CELLS, CELLS}}, periodic);
    limit_pieces(NULL);
    it.arrays[SPECKS] = sley_create_records(speck, own);
    it.arrays[TAGS] = sley_create(int32_t, own, 2);
    assert_ok(sley_upload(it.arrays[SPECKS], specks, own));
    assert_ok(sley_upload(it.arrays[TAGS], &tags[0][0], 2 * own));
    free(specks);
    free(tags);
    return it;
}

static void end_world(world *it)
{
    destroy_each(it->arrays, 2);
    assert_ok(sley_mpi_destroy_grid(&it->grid));
}

static sley_status migrate(world *it)
{
    return sley_mpi_migrate(it->arrays, 2, coordinates_in(it), &it->box, it->grid);
}

static sley_status add_ghosts(sley_mpi_ghosts **ghosts, world *it, double width)
{
    return sley_mpi_add_ghosts(ghosts, it->arrays, 2, coordinates_in(it), &it->box, width, it->grid);
}

/* With a width of 0, whether this rank's region has it. */
static bool is_near(const world *it, double x, int axis, double width)
{
    const sley_mpi_block block = own_block(it->grid);
    const double low = it->box.low[axis] + (double)block.origin.size[axis];
    const double high = low + (double)block.extent.size[axis];
    const bool is_above_low = x >= low - width || block.below[axis] == MPI_PROC_NULL;
    return is_above_low && ((width > 0 ? x <= high + width : x < high) || block.above[axis] == MPI_PROC_NULL);
}

static int images_near(const world *it, int id, double width)
{
    int images = 1;
    for (int axis = 0; axis < it->dimensions; axis++) {
        const int laps = it->box.periodic[axis] ? 3 : 0;
        int along = 0;
        for (int lap = -laps; lap <= laps; lap++)
            along += is_near(it, image_of(coordinate_of(id, axis), &it->box, axis) + lap * CELLS, axis, width);
        images *= along;
    }
    return images;
}

/* The rows are all the images within the width, each once, and the first `owned` are those in the region itself. */
static void check_rows(const world *it, sley_index owned, double width)
{
    speck *const specks = downloaded(it->arrays[SPECKS]);
    int32_t(*const tags)[2] = downloaded(it->arrays[TAGS]);
    const sley_index rows = sley_count(it->arrays[SPECKS]);
    int *const times = memset(allocate((it->count + 1) * 4), 0, (size_t)it->count * 4);
    assert_int_equal(sley_count(it->arrays[TAGS]), 2 * rows);
    for (sley_index i = 0; i < rows; i++) {
        const speck one = specks[i];
        bool is_inside = true;
        assert_in_range(one.id, 0, it->count - 1);
        assert_true(tags[i][0] == -one.id && tags[i][1] == 2 * one.id);
        for (int axis = 0; axis < 3; axis++) {
            assert_true(image_of(one.pos[axis], &it->box, axis) ==
                        image_of(coordinate_of(one.id, axis), &it->box, axis));
            assert_true(axis >= it->dimensions || is_near(it, one.pos[axis], axis, width));
            is_inside &= axis >= it->dimensions || is_near(it, one.pos[axis], axis, 0);
        }
        assert_int_equal(is_inside, i < owned);
        for (sley_index j = 0; j < i; j++)
            assert_false(specks[j].id == one.id && specks[j].pos[0] == one.pos[0] && specks[j].pos[1] == one.pos[1] &&
                         specks[j].pos[2] == one.pos[2]);
        times[one.id]++;
    }
    for (int id = 0; id < it->count; id++)
        assert_int_equal(times[id], images_near(it, id, width));
    free(specks);
    free(tags);
    free(times);
}

static void try(int dimensions, int periodic, int count, int dealers, double width)
{
    world it = make_world(dimensions, periodic, count, dealers);
    sley_mpi_ghosts *ghosts = NULL;
    assert_ok(sley_set_label(it.arrays[TAGS], "tags"));
    assert_ok(migrate(&it));
    const sley_index owned = sley_count(it.arrays[SPECKS]);
    check_rows(&it, owned, 0);
    assert_string_equal(sley_label(it.arrays[TAGS]), "tags");
    assert_ok(add_ghosts(&ghosts, &it, width));
    assert_int_equal(owned + sley_mpi_ghost_count(ghosts), sley_count(it.arrays[SPECKS]));
    check_rows(&it, owned, width);
    assert_ok(sley_mpi_remove_ghosts(&ghosts, it.arrays, 2));
    assert_null(ghosts);
    check_rows(&it, owned, 0);
    end_world(&it);
}

TEST(particles_reach_their_regions_and_get_every_ghost)
{
    try(3, 7, 200, ranks, 1);
    try(3, 2, 200, 1, 0.75);
    try(2, 0, 100, ranks, 1);
    try(1, 1, 50, 1, 0.25);
}

TEST(a_width_may_span_regions_and_the_box_itself)
{
    try(2, 3, 20, ranks, 9.5);
    try(1, 0, 20, ranks, 4);
}

TEST(ranks_may_have_no_particles)
{
    try(3, 7, 0, 1, 1);
    try(2, 1, 1, 1, 1);
}

TEST(those_that_stay_come_first_in_their_order)
{
    world it = make_world(2, 3, 100, ranks);
    assert_ok(migrate(&it));
    speck *const specks = downloaded(it.arrays[SPECKS]);
    int next = 0;
    for (int id = rank; id < it.count; id += ranks)
        if (images_near(&it, id, 0) == 1)
            assert_int_equal(specks[next++].id, id);
    assert_true(next > 0);
    free(specks);
    end_world(&it);
}

TEST(ghosts_follow_their_particles_out_of_the_box)
{
    world it = make_world(2, 1, 100, ranks);
    sley_mpi_ghosts *ghosts = NULL;
    assert_ok(migrate(&it));
    const sley_index owned = sley_count(it.arrays[SPECKS]);
    assert_ok(add_ghosts(&ghosts, &it, 1.5));
    const sley_index rows = sley_count(it.arrays[SPECKS]);
    speck *const moved = downloaded(it.arrays[SPECKS]);
    int32_t *const numbers = allocate(4 * rows + 1);
    for (sley_index i = 0; i < rows; i++) {
        moved[i].pos[0] += moved[i].id;
        moved[i].pos[1] -= 0.5;
        numbers[i] = i < owned ? 7 * moved[i].id : -1;
    }
    sley_array field = sley_create(int32_t, rows);
    assert_ok(sley_upload(field, numbers, rows));
    assert_ok(sley_upload(sley_slice(it.arrays[SPECKS], 0, 0, owned, 1), moved, owned));
    assert_ok(sley_mpi_update_ghosts(ghosts, &field, 1, it.grid));
    speck *const got = downloaded(it.arrays[SPECKS]);
    assert_ok(sley_download(numbers, rows, field));
    for (sley_index i = 0; i < rows; i++)
        assert_true(got[i].pos[0] == moved[i].pos[0] && got[i].pos[1] == moved[i].pos[1] &&
                    numbers[i] == 7 * got[i].id);
    assert_ok(sley_mpi_remove_ghosts(&ghosts, it.arrays, 2));
    free(moved);
    free(numbers);
    free(got);
    destroy_all(field);
    end_world(&it);
}

/* A period of 0.7 is no float, and the second particle's image rounds to the box's far end. */
TEST(floats_in_vectors_stay_inside_the_box)
{
    const sley_float2 start[] = {{0.71F, 5}, {-1e-12F, 6}, {0.35F, 7}};
    const sley_box box = {.high = {0.7, 1}, .periodic = {true}};
    sley_mpi_grid *grid = make_grid(sley_dims(12, 1), 1);
    sley_mpi_ghosts *ghosts = NULL;
    sley_array points = sley_create(sley_float2, rank == 0 ? 3 : 0);
    int counts[2];
    assert_ok(sley_upload(points, start, sley_count(points)));
    assert_ok(sley_mpi_migrate(&points, 1, sley_row_coordinates(points), &box, grid));
    counts[0] = (int)sley_count(points);
    assert_ok(sley_mpi_add_ghosts(&ghosts, &points, 1, sley_row_coordinates(points), &box, 0.005, grid));
    sley_float2 *const got = downloaded(points);
    counts[1] = 0;
    for (int i = 0; i < sley_count(points); i++) {
        assert_true(i >= counts[0] || (got[i].x >= 0 && got[i].x < 0.7F));
        counts[1] += got[i].y == 6;
    }
    MPI_Allreduce(MPI_IN_PLACE, counts, 2, MPI_INT, MPI_SUM, communicator);
    assert_true(counts[0] == 3 && counts[1] == 2);
    assert_ok(sley_mpi_remove_ghosts(&ghosts, &points, 1));
    free(got);
    destroy_all(points);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

TEST(one_ranks_mistake_fails_all_and_loses_nothing)
{
    world it = make_world(2, 1, 40, ranks), other = it;
    sley_mpi_ghosts *ghosts = NULL;
    const sley_array x = coordinates_in(&it).axis[0];
    assert_fails(SLEY_ERROR_RANGE, "call sley_mpi_migrate first", add_ghosts(&ghosts, &it, 1));
    if (rank == ranks - 1)
        assert_ok(sley_set(x, &(double){NAN}, 2));
    assert_fails(SLEY_ERROR_RANGE, "particle 2 has a coordinate that is not finite", migrate(&it));
    assert_ok(sley_set(x, &(double){coordinate_of(rank + 2 * ranks, 0)}, 2));
    other.box.periodic[1] = rank == 0;
    assert_fails(SLEY_ERROR_ARGUMENT, "axis 1 is periodic in the box, but not in the grid", migrate(&other));
    other = it;
    other.dimensions = 3;
    assert_fails(SLEY_ERROR_RANK, "the grid has extent (7, 7)", migrate(&other));
    assert_fails(SLEY_ERROR_ARGUMENT, "a field or a column of one of the arrays",
                 sley_mpi_migrate(&it.arrays[TAGS], 1, coordinates_in(&it), &it.box, it.grid));
    assert_fails(SLEY_ERROR_ARGUMENT, "the box is NULL",
                 sley_mpi_migrate(it.arrays, 2, coordinates_in(&it), NULL, it.grid));
    if (ranks > 1) {
        assert_fails(SLEY_ERROR_ARGUMENT, "the ranks disagree",
                     sley_mpi_migrate(it.arrays, rank == 0 ? 1 : 2, coordinates_in(&it), &it.box, it.grid));
        assert_fails(SLEY_ERROR_ARGUMENT, "and width 2", add_ghosts(&ghosts, &it, rank + 1));
    }

    assert_ok(migrate(&it));
    const sley_index owned = sley_count(it.arrays[SPECKS]);
    assert_fails(SLEY_ERROR_SIZE, "more than 512 regions", add_ghosts(&ghosts, &it, 1e9));
    assert_fails(SLEY_ERROR_ARGUMENT, "the width is 0", add_ghosts(&ghosts, &it, 0));
    assert_ok(add_ghosts(&ghosts, &it, 1));
    assert_fails(SLEY_ERROR_ARGUMENT, "remove the last ones", add_ghosts(&ghosts, &it, 1));
    const sley_array cut = sley_slice(it.arrays[TAGS], 0, 0, owned, 1);
    assert_fails(SLEY_ERROR_SIZE, "field 0 has extent", sley_mpi_update_ghosts(ghosts, &cut, 1, it.grid));
    check_rows(&it, owned, 1);
    assert_ok(sley_mpi_remove_ghosts(&ghosts, it.arrays, 2));
    end_world(&it);
}

GROUP(test_particles, CASE(particles_reach_their_regions_and_get_every_ghost),
      CASE(a_width_may_span_regions_and_the_box_itself), CASE(ranks_may_have_no_particles),
      CASE(those_that_stay_come_first_in_their_order), CASE(ghosts_follow_their_particles_out_of_the_box),
      CASE(floats_in_vectors_stay_inside_the_box), CASE(one_ranks_mistake_fails_all_and_loses_nothing))
