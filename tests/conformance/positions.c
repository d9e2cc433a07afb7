/* Gathers, scatters and lower bounds. */
#include "samples.h"

#include <math.h>

SLEY_RECORD(bead, 16, field(uint8_t, colour), field(int32_t, links, 2), field(double, mass))

static sley_scalar either_position_type(void)
{
    return random_below(2) ? SLEY_INT32 : SLEY_INT64;
}

/* The caller frees them. */
static number *shuffled_positions(sley_index count)
{
    number *const positions = allocate(count * (sley_index)sizeof *positions);
    for (sley_index k = 0; k < count; k++) {
        const sley_index other = random_below(k + 1);
        positions[k] = positions[other];
        positions[other] = k;
    }
    return positions;
}

/* Gathers `count` of a few more elements, and scatters them to the same places among zeros. */
static void try_moves(sley_type type, layout kind, sley_index count)
{
    const sley_index size = type.size, all = count + 6;
    char *const elements = allocate(all * size), *const gathered = allocate(count * size),
                *const scattered = allocate(all * size);
    number *const places = shuffled_positions(all);
    random_bytes(elements, (size_t)(all * size));
    const sample source = sample_of_elements(type, sley_dims(all), kind, elements),
                 middle = sample_of_elements(type, sley_dims(count), kind, NULL),
                 last = sample_of_elements(type, sley_dims(all), kind, scattered),
                 positions = sample_of(either_position_type(), sley_dims(count), kind, places);
    for (sley_index k = 0; k < count; k++) {
        memcpy(gathered + k * size, elements + (sley_index)places[k] * size, type.size);
        memcpy(scattered + (sley_index)places[k] * size, gathered + k * size, type.size);
    }
    name_case("%ld elements of %ld bytes, layout %d", count, size, kind);
    assert_ok(sley_gather(middle.view, source.view, positions.view));
    assert_elements(middle, gathered, count);
    assert_ok(sley_scatter(last.view, middle.view, positions.view));
    assert_elements(last, scattered, all);
    free(elements);
    free(gathered);
    free(scattered);
    free(places);
    drop_all(source, middle, last, positions);
}

TEST(a_scatter_undoes_a_gather)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try_moves(sley_type_of(int32_t), FLAT, awkward_sizes[k]);
    try_moves(sley_type_of(int32_t), FLAT, 2000003);
    EACH_LAYOUT(kind) {
        try_moves(sley_type_of(int32_t), kind, 30000);
    }
}

TEST(elements_may_have_any_size)
{
    static const uint32_t sizes[] = {1, 2, 3, 8, 12, 16, 18, 48, 9000};
    for (int k = 0; k < LENGTH(sizes); k++) {
        const sley_type type = {sizes[k], 1, SLEY_STRUCT, .lanes = 1};
        if (tries_every_form() || sizes[k] == 48)
            try_moves(type, TRANSPOSED, 1500);
        if (tries_every_form())
            try_moves(type, SHIFTED, 1500);
    }
}

TEST(records_move_between_blocks_and_plain_structs)
{
    enum { COUNT = 1001 };
    static bead host[COUNT], found[COUNT];
    number *const places = shuffled_positions(COUNT);
    const sample positions = sample_of(SLEY_INT32, sley_dims(COUNT), FLAT, places);
    sley_array owner = sley_create_records(bead, COUNT + 5), plain = sley_create(bead, COUNT);
    const sley_array beads = sley_slice(owner, 0, COUNT + 2, COUNT, -1);
    for (int k = 0; k < COUNT; k++)
        host[k] = (bead){(uint8_t)k, {k, -k}, k + 0.5};
    assert_ok(sley_upload(plain, host, COUNT));
    assert_ok(sley_scatter(beads, plain, positions.view));
    assert_ok(sley_gather(beads, beads, positions.view));
    assert_ok(sley_gather(plain, beads, positions.view));
    assert_ok(sley_download(found, COUNT, plain));
    for (int k = 0; k < COUNT; k++) {
        const int place = (int)places[k];
        assert_true(found[k].colour == (uint8_t)place && found[k].links[0] == place && found[k].links[1] == -place &&
                    found[k].mass == place + 0.5);
    }
    free(places);
    destroy_all(owner, plain);
    drop_all(positions);
}

TEST(positions_may_repeat_and_the_source_be_broadcast)
{
    const sample row = listing(SLEY_INT32, 10, 20, 30), positions = listing(SLEY_INT64, 5, 5, 0, 3001),
                 results = blank(SLEY_INT32, 4);
    assert_ok(sley_gather(results.view, sley_broadcast(row.view, sley_dims(2000, 3)), positions.view));
    assert_holds(results, 30, 30, 10, 20);
    drop_all(row, positions, results);
}

TEST(all_three_may_be_one_array_in_a_replay)
{
    const sample cycle = listing(SLEY_INT32, 1, 2, 3, 4, 0);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_gather(cycle.view, cycle.view, cycle.view));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_holds(cycle, 2, 3, 4, 0, 1);
    assert_ok(sley_replay(sequence));
    assert_holds(cycle, 4, 0, 1, 2, 3);
    assert_ok(sley_scatter(cycle.view, cycle.view, cycle.view));
    assert_holds(cycle, 0, 1, 2, 3, 4);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(cycle);
}

static sley_status replay_and_wait(sley_sequence sequence)
{
    return once_done(sley_replay(sequence));
}

TEST(an_out_of_bounds_position_fails_once_and_harms_nothing)
{
    const sample source = listing(SLEY_INT32, 10, 20, 30), results = listing(SLEY_INT32, 0, 0, 0),
                 high = listing(SLEY_INT32, 1, 0, 3), low = listing(SLEY_INT32, 0, -1, 1),
                 wide = listing(SLEY_INT64, 0x1p32, 0, 1), nothing = blank(SLEY_INT32, 0);
    assert_fails(SLEY_ERROR_CHECK, "position 2 of a scatter is 3, outside an array of 3",
                 once_done(sley_scatter(results.view, source.view, high.view)));
    assert_holds(results, 20, 10, 0);
    assert_fails(SLEY_ERROR_CHECK, "position 1 of a gather is -1,",
                 once_done(sley_gather(results.view, source.view, low.view)));
    assert_fails(SLEY_ERROR_CHECK, "position 0 of a gather is 4294967296,",
                 once_done(sley_gather(results.view, source.view, wide.view)));
    assert_fails(SLEY_ERROR_CHECK, "outside an array of 0",
                 once_done(sley_gather(results.view, nothing.view, high.view)));
    assert_fails(SLEY_ERROR_CHECK, "outside an array of 0",
                 once_done(sley_scatter(nothing.view, source.view, high.view)));
    assert_ok(sley_wait());

    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_gather(results.view, source.view, high.view));
    assert_ok(sley_end_sequence(&sequence));
    for (int run = 0; run < 2; run++)
        assert_fails(SLEY_ERROR_CHECK, "position 2 of a gather is 3,", replay_and_wait(sequence));
    assert_ok(sley_set(high.view, &(int32_t){2}, 2));
    assert_ok(replay_and_wait(sequence));
    assert_holds(results, 20, 10, 30);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(source, results, high, low, wide, nothing);
}

static void try_search(sley_scalar scalar, layout kind, sley_index count, sley_index searches, pattern data)
{
    number *const keys = make_numbers(scalar, count, data), *const sought = make_numbers(scalar, searches, SPECIAL),
                  *const expected = allocate(searches * (sley_index)sizeof(number));
    sort_numbers(keys, count);
    for (sley_index k = 0; k < searches && count > 0; k += 2)
        sought[k] = keys[random_below(count)];
    sort_numbers(sought, searches);
    for (sley_index k = 0, position = 0; k < searches; k++) {
        while (position < count && comes_before(keys[position], sought[k]))
            position++;
        expected[k] = position;
    }
    const sample sorted = sample_of(scalar, sley_dims(count), kind, keys),
                 wanted = sample_of(scalar, sley_dims(searches), kind, sought),
                 positions = sample_of(either_position_type(), sley_dims(searches), kind, NULL);
    name_case("%ld searches in %ld of %s, layout %d, pattern %d", searches, count, name_of(scalar), kind, data);
    assert_ok(sley_lower_bound(positions.view, sorted.view, wanted.view));
    assert_numbers(positions, expected, searches);
    for (sley_index k = 0, position = 0; k < searches; k++) {
        while (position < count && !comes_before(sought[k], keys[position]))
            position++;
        expected[k] = position;
    }
    assert_ok(sley_upper_bound(positions.view, sorted.view, wanted.view));
    assert_numbers(positions, expected, searches);
    free(keys);
    free(sought);
    free(expected);
    drop_all(sorted, wanted, positions);
}

TEST(bounds_follow_the_order_of_sorting)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        try_search(SLEY_FLOAT32, FLAT, awkward_sizes[k], 300, RANDOM);
        try_search(SLEY_FLOAT32, FLAT, 300, awkward_sizes[k], RANDOM);
    }
    EACH_SCALAR(scalar) {
        for (pattern data = RANDOM; data <= SPECIAL && (tries_every_form() || scalar == SLEY_FLOAT32); data++)
            try_search(scalar, FLAT, 3001, 1001, data);
    }
    EACH_LAYOUT(kind) {
        if (tries_every_form() || kind >= STRIDED)
            try_search(SLEY_INT16, kind, 3000, 1000, SPECIAL);
    }
}

TEST(the_positions_may_replace_the_keys)
{
    const sample both = listing(SLEY_FLOAT32, -1, -0.0, 0, 5, 5, NAN);
    const sley_array positions = sley_reinterpret(int32_t, both.view);
    assert_ok(sley_lower_bound(positions, both.view, sley_slice(both.view, 0, 5, 6, -1)));
    assert_ints(positions, 5, 3, 3, 1, 1, 0);
    drop_all(both);
}

TEST(wrong_arguments_are_named)
{
    sley_array two = sley_create(int, 2), three = sley_create(int, 3), reals = sley_create(float, 3),
               beads = sley_create_records(bead, 3);
    assert_fails(SLEY_ERROR_SIZE, "sley_gather: argument destination has 2 elements, but it must have 3",
                 sley_gather(two, three, three));
    assert_fails(SLEY_ERROR_SIZE, "sley_scatter: argument source has 2 elements, but it must have 3",
                 sley_scatter(three, two, three));
    assert_fails(SLEY_ERROR_TYPE, "destination holds record bead of width 16, but argument source holds float",
                 sley_gather(beads, reals, three));
    assert_fails(SLEY_ERROR_TYPE, "positions holds float, but it must hold int32_t or int64_t",
                 sley_scatter(three, three, reals));
    assert_fails(SLEY_ERROR_SIZE, "sley_lower_bound: argument positions has 2 elements, but it must have 3",
                 sley_lower_bound(two, reals, reals));
    assert_fails(SLEY_ERROR_TYPE, "sley_upper_bound: argument wanted holds int32_t, but argument sorted holds float",
                 sley_upper_bound(three, reals, three));
    assert_fails(SLEY_ERROR_TYPE, "sorted holds record bead of width 16, but it must hold integers or real numbers",
                 sley_lower_bound(three, beads, beads));
    assert_fails(SLEY_ERROR_TYPE, "positions holds int32_t, but it must hold int64_t",
                 sley_lower_bound(three, sley_broadcast(reals, sley_dims(1LL << 30, 3)), reals));
    destroy_all(two, three, reals, beads);
}

RUN_TESTS(CASE(a_scatter_undoes_a_gather), CASE(elements_may_have_any_size),
          CASE(records_move_between_blocks_and_plain_structs), CASE(positions_may_repeat_and_the_source_be_broadcast),
          CASE(all_three_may_be_one_array_in_a_replay), CASE(an_out_of_bounds_position_fails_once_and_harms_nothing),
          CASE(bounds_follow_the_order_of_sorting), CASE(the_positions_may_replace_the_keys),
          CASE(wrong_arguments_are_named))
