#include "slow_kernel.h"
#include "suite.h"

typedef struct layout {
    sley_extent extent, widths;
    int periodic;
    bool faces_only;
} layout;

/* What element k of a field holds before and after an exchange: a cell's number in the whole box, or -1. */
static int expected_at(sley_index k, sley_extent padded, const layout *how, const sley_mpi_block *block, bool is_after)
{
    const int leading = padded.rank - how->extent.rank;
    sley_index number = 0, stride = 1;
    int outside = 0;
    for (int axis = how->extent.rank - 1; axis >= 0; stride *= how->extent.size[axis--]) {
        const sley_index size = padded.size[leading + axis], whole = how->extent.size[axis];
        const sley_index local = k % size - (size - block->extent.size[axis]) / 2,
                         at = block->origin.size[axis] + local;
        k /= size;
        outside += local < 0 || local >= block->extent.size[axis];
        if ((at < 0 || at >= whole) && !(how->periodic >> axis & 1))
            return -1;
        number += (at + whole) % whole * stride;
    }
    return outside > (!is_after ? 0 : how->faces_only ? 1 : 3) ? -1 : (int)(number + k * stride);
}

/* Each element gets its number's low bytes, as often as they fit. */
static sley_array make_field(sley_type type, sley_extent padded, const layout *how, const sley_mpi_block *block,
                             bool is_after)
{
    const sley_array field = sley_zeros_as(type, padded);
    unsigned char *const host = allocate(sley_count(field) * type.size);
    for (sley_index k = 0; k < sley_count(field); k++) {
        const int number = expected_at(k, padded, how, block, is_after);
        for (sley_index at = 0; at < type.size; at++)
            host[k * type.size + at] = (unsigned char)((unsigned)number >> at % 2 * 8);
        if (type.record)
            memset(host + k * type.size + 1, 0, offsetof(mote, id) - 1);
    }
    assert_ok(sley_upload(field, (void *)host, sley_count(field)));
    free(host);
    return field;
}

/* Three fields: pairs of int with the full widths, bytes with widths of at most 1, and records. */
static void check_exchange(const layout *how)
{
    sley_mpi_grid *grid = make_grid(how->extent, how->periodic);
    const sley_mpi_block block = own_block(grid);
    const sley_type types[] = {sley_type_of(int), sley_type_of(uint8_t), sley_record_type(mote)};
    sley_extent padded[] = {{how->extent.rank + 1, {2}}, block.extent, block.extent};
    for (int axis = 0; axis < how->extent.rank; axis++) {
        padded[0].size[axis + 1] = padded[2].size[axis] += 2 * how->widths.size[axis];
        padded[1].size[axis] += how->widths.size[axis] > 0 ? 2 : 0;
    }
    sley_array fields[LENGTH(types)];
    for (int k = 0; k < LENGTH(types); k++)
        fields[k] = make_field(types[k], padded[k], how, &block, false);

    sley_mpi_halo *halo;
    const sley_mpi_halo_options options = {.faces_only = how->faces_only};
    assert_ok(sley_mpi_create_halo(&halo, grid, fields, LENGTH(fields), &options));
    assert_ok(sley_mpi_destroy_grid(&grid));
    assert_ok(sley_mpi_exchange_halo(halo));
    assert_ok(sley_mpi_destroy_halo(&halo));
    for (int k = 0; k < LENGTH(types); k++) {
        sley_array expected = make_field(types[k], padded[k], how, &block, true);
        assert_same(fields[k], expected);
        destroy_all(fields[k], expected);
    }
}

TEST(ghost_cells_get_their_neighbours_cells)
{
    const layout layouts[] = {{{1, {13}}, {1, {3}}, 0, false},
                              {{1, {13}}, {1, {3}}, 1, false},
                              {{2, {11, 9}}, {2, {2, 3}}, 3, false},
                              {{2, {11, 9}}, {2, {3, 1}}, 2, false},
                              {{2, {9, 11}}, {2, {1, 2}}, 3, true},
                              {{2, {9, 11}}, {2, {0, 2}}, 3, false},
                              {{3, {7, 6, 7}}, {3, {2, 1, 2}}, 7, false},
                              {{3, {2, 9, 8}}, {3, {2, 2, 1}}, 5, false}};
    for (int k = 0; k < LENGTH(layouts); k++) {
        limit_pieces(k % 2 ? "50" : NULL);
        check_exchange(&layouts[k]);
    }
    limit_pieces(NULL);
}

/* Each rank has three cells of a periodic line, and one ghost on each side. */
typedef struct ring {
    sley_mpi_grid *grid;
    sley_mpi_halo *halo;
    sley_array field, cells;
} ring;

static ring open_ring(void)
{
    ring made = {.grid = make_grid(sley_dims(3 * ranks), 1), .field = sley_zeros(int, 5)};
    made.cells = sley_mpi_interior(made.field, made.grid);
    assert_ok(sley_upload(made.cells, ((const int[]){3 * rank + 1, 3 * rank + 2, 3 * rank + 3}), 3));
    assert_ok(sley_mpi_create_halo(&made.halo, made.grid, &made.field, 1, NULL));
    return made;
}

static void close_ring(ring *line)
{
    assert_ok(sley_mpi_destroy_halo(&line->halo));
    assert_ok(sley_mpi_destroy_grid(&line->grid));
    assert_ok(sley_destroy(&line->field));
}

static void assert_ghosts(const ring *line)
{
    assert_ints(sley_slice(line->field, 0, 0, 2, 4), rank == 0 ? 3 * ranks : 3 * rank,
                (3 * rank + 3) % (3 * ranks) + 1);
}

TEST(a_rank_may_be_its_own_neighbour_or_both_neighbours)
{
    ring line = open_ring();
    assert_ok(sley_mpi_exchange_halo(line.halo));
    assert_ghosts(&line);
    if (ranks == 1)
        assert_ints(line.field, 3, 1, 2, 3, 1);
    close_ring(&line);
}

TEST(an_exchange_follows_a_slow_kernel_on_any_queue)
{
    ring line = open_ring();
    sley_queue other;
    const sley_queue usual = sley_current_queue();
    assert_ok(sley_create_queue(&other));
    for (int number = 7; number < 10; number++) {
        assert_ok(write_slowly(line.cells.extent, line.cells, number, 200000));
        assert_ok(sley_use_queue(number == 8 ? other : usual));
        assert_ok(sley_mpi_exchange_halo(line.halo));
        assert_ints(line.field, number, number, number, number, number);
    }
    assert_ok(sley_destroy_queue(&other));
    assert_ok(sley_use_queue(usual));
    close_ring(&line);
}

/* Until the host waits, a rank's last ghosts may still lie in the buffer that the next message will fill. */
TEST(exchanges_in_quick_succession_keep_apart)
{
    enum { TURNS = 6 };
    ring line = open_ring();
    sley_array seen = sley_zeros(int, TURNS, 5);
    for (int turn = 0; turn < TURNS; turn++) {
        assert_ok(write_slowly(line.cells.extent, line.cells, turn, 1000));
        assert_ok(sley_mpi_exchange_halo(line.halo));
        assert_ok(sley_copy(sley_project(seen, turn), line.field));
    }
    for (int turn = 0; turn < TURNS; turn++)
        assert_ints(sley_project(seen, turn), turn, turn, turn, turn, turn);
    destroy_all(seen);
    close_ring(&line);
}

/* The checking device does no work until it is waited for, so pinned memory shows what has been. */
TEST(neither_half_waits_for_the_interior)
{
    ring line = open_ring();
    sley_array witness = sley_create_pinned(int, 3);
    int *const seen = sley_host_data(witness);
    seen[0] = 0;
    assert_ok(sley_mpi_begin_halo(line.halo));
    assert_ok(write_slowly(line.cells.extent, line.cells, -5, 1000));
    assert_ok(sley_copy(witness, line.cells));
    assert_ok(sley_mpi_end_halo(line.halo));
    if (on("check"))
        assert_int_equal(seen[0], 0);
    assert_ghosts(&line);
    assert_ints(witness, -5, -5, -5);
    destroy_all(witness);
    close_ring(&line);
}

TEST(two_halos_and_the_programs_messages_do_not_mix)
{
    ring first = open_ring(), second = open_ring();
    MPI_Request request;
    int letter = -1;
    MPI_Irecv(&letter, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &request);
    assert_ok(sley_fill(second.cells, 99));
    assert_ok(sley_mpi_begin_halo(rank % 2 ? first.halo : second.halo));
    assert_ok(sley_mpi_begin_halo(rank % 2 ? second.halo : first.halo));
    while (!sley_mpi_poll_halo(first.halo))
        (void)sley_mpi_poll_halo(second.halo);
    assert_ok(sley_mpi_end_halo(first.halo));
    assert_ok(sley_mpi_end_halo(second.halo));
    assert_ghosts(&first);
    assert_ints(second.field, 99, 99, 99, 99, 99);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, communicator);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(letter, rank);
    close_ring(&first);
    close_ring(&second);
}

TEST(a_destroyed_field_fails_its_rank_and_the_neighbours)
{
    ring line = open_ring();
    assert_fails(SLEY_ERROR_ARGUMENT, "no exchange has been begun", sley_mpi_end_halo(line.halo));
    if (rank == 0)
        assert_ok(sley_destroy(&line.field));
    assert_ok(sley_mpi_begin_halo(line.halo));
    assert_fails(SLEY_ERROR_ARGUMENT, "has not been ended", sley_mpi_begin_halo(line.halo));
    if (rank == 0) {
        assert_fails(SLEY_ERROR_DESTROYED, "sley_mpi_end_halo: ", sley_mpi_end_halo(line.halo));
    } else if (rank == 1 || rank == ranks - 1) {
        assert_fails(SLEY_ERROR_MPI, "rank 0 met an error", sley_mpi_end_halo(line.halo));
        assert_ints(sley_slice(line.field, 0, 0, 2, 4), 0, 0);
    } /* the others' exchanges end as their halos are destroyed */
    close_ring(&line);
}

TEST(bad_fields_are_refused_on_every_rank)
{
    sley_mpi_grid *grid = make_grid(sley_dims(3 * ranks - 1), 1);
    const sley_index size = own_block(grid).extent.size[0];
    sley_array wide = sley_zeros(int, size + 6), odd = sley_zeros(int, size + (rank == 0));
    const sley_array uneven = sley_slice(wide, 0, 0, size + (rank == 0 ? 2 : 4), 1);
    sley_mpi_halo *halo;
    assert_fails(SLEY_ERROR_SIZE, "a halo of 3 along axis 0", sley_mpi_create_halo(&halo, grid, &wide, 1, NULL));
    assert_contains(sley_error(), "a block of only 2");
    assert_null(halo);
    assert_fails(SLEY_ERROR_SIZE, "plus twice the halo's", sley_mpi_create_halo(&halo, grid, &odd, 1, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the list of fields", sley_mpi_create_halo(&halo, grid, NULL, 1, NULL));
    assert_array_fails(SLEY_ERROR_RANK, "sley_mpi_interior: a field has extent ()",
                       sley_mpi_interior(sley_project(wide, 0), grid));
    if (ranks > 1)
        assert_fails(SLEY_ERROR_ARGUMENT, "the ranks disagree", sley_mpi_create_halo(&halo, grid, &uneven, 1, NULL));
    destroy_all(wide, odd);
    assert_ok(sley_mpi_destroy_grid(&grid));
}

GROUP(test_halos, CASE(ghost_cells_get_their_neighbours_cells),
      CASE(a_rank_may_be_its_own_neighbour_or_both_neighbours), CASE(an_exchange_follows_a_slow_kernel_on_any_queue),
      CASE(exchanges_in_quick_succession_keep_apart), CASE(neither_half_waits_for_the_interior),
      CASE(two_halos_and_the_programs_messages_do_not_mix), CASE(a_destroyed_field_fails_its_rank_and_the_neighbours),
      CASE(bad_fields_are_refused_on_every_rank))
