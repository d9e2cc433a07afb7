/* Merges and set operations. */
#include "samples.h"

#include <math.h>

SLEY_RECORD(item, 8, field(int32_t, key), field(double, weight), field(uint8_t, tags, 3))

typedef sley_status set_operation(sley_array, sley_array, sley_array, sley_array);
enum { UNION, INTERSECTION, DIFFERENCE };
static set_operation *const operations[] = {sley_set_union, sley_set_intersection, sley_set_difference};

/* The keys of `a`, and then those of `b`. */
typedef struct inputs {
    sley_scalar scalar;
    sley_index a_count, count;
    number *keys;
} inputs;

static inputs sorted_inputs(sley_scalar scalar, sley_index a_count, sley_index b_count, pattern data)
{
    const inputs given = {scalar, a_count, a_count + b_count, make_numbers(scalar, a_count + b_count, data)};
    sort_numbers(given.keys, a_count);
    sort_numbers(given.keys + a_count, b_count);
    return given;
}

/* Each key comes about `repeats` times in each input. */
static inputs rising_inputs(sley_index a_count, sley_index b_count, sley_index repeats)
{
    const inputs given = {SLEY_FLOAT32, a_count, a_count + b_count,
                          make_numbers(SLEY_FLOAT32, a_count + b_count, CONSTANT)};
    for (sley_index k = 1; k < given.count; k++)
        if (k != a_count)
            given.keys[k] = given.keys[k - 1] + (number)(random_below(repeats) == 0 ? random_below(3) : 0);
    return given;
}

/* For each result of a stable merge, its place among the keys. */
static number *merged_places(inputs given)
{
    number *const places = allocate(given.count * (sley_index)sizeof *places);
    for (sley_index k = 0, a = 0, b = given.a_count; k < given.count; k++) {
        const bool takes_b = a == given.a_count || (b < given.count && comes_before(given.keys[b], given.keys[a]));
        places[k] = takes_b ? b++ : a++;
    }
    return places;
}

/* It takes each group of equal keys as a whole. Returns the number kept. */
static sley_index combine_sets(number *kept, inputs given, int operation)
{
    sley_index count = 0;
    for (sley_index a = 0, b = given.a_count; a < given.a_count || b < given.count;) {
        const bool is_of_b = a == given.a_count || (b < given.count && comes_before(given.keys[b], given.keys[a]));
        const number key = given.keys[is_of_b ? b : a];
        sley_index m = 0, n = 0;
        while (a + m < given.a_count && !comes_before(key, given.keys[a + m]))
            m++;
        while (b + n < given.count && !comes_before(key, given.keys[b + n]))
            n++;
        for (sley_index k = 0; k < m; k++)
            if (operation == UNION || (k < n) == (operation == INTERSECTION))
                kept[count++] = given.keys[a + k];
        for (sley_index k = m; operation == UNION && k < n; k++)
            kept[count++] = given.keys[b + k];
        a += m;
        b += n;
    }
    return count;
}

static void try_merges(inputs given, sample a, sample b, layout kind)
{
    number *const places = merged_places(given), *const expected = allocate(given.count * (sley_index)sizeof(number));
    for (sley_index k = 0; k < given.count; k++)
        expected[k] = k;
    const sley_extent all = sley_dims(given.count);
    const sample a_values = sample_of(SLEY_INT32, sley_dims(given.a_count), kind, expected),
                 b_values =
                     sample_of(SLEY_INT32, sley_dims(given.count - given.a_count), kind, expected + given.a_count),
                 merged = sample_of(given.scalar, all, kind, NULL), keys = sample_of(given.scalar, all, kind, NULL),
                 values = sample_of(SLEY_INT32, all, kind, NULL);
    for (sley_index k = 0; k < given.count; k++)
        expected[k] = given.keys[(sley_index)places[k]];
    assert_ok(sley_merge(merged.view, a.view, b.view));
    assert_numbers(merged, expected, given.count);
    assert_ok(sley_merge_pairs(keys.view, values.view, a.view, a_values.view, b.view, b_values.view));
    assert_numbers(keys, expected, given.count);
    assert_numbers(values, places, given.count);
    free(places);
    free(expected);
    drop_all(a_values, b_values, merged, keys, values);
}

/* Each destination has the least room that is allowed. It frees the keys. */
static void try(inputs given, layout kind)
{
    const sley_index b_count = given.count - given.a_count;
    const sley_index rooms[] = {given.count, given.a_count < b_count ? given.a_count : b_count, given.a_count};
    const sample a = sample_of(given.scalar, sley_dims(given.a_count), kind, given.keys),
                 b = sample_of(given.scalar, sley_dims(b_count), kind, given.keys + given.a_count);
    number *const kept = allocate(given.count * (sley_index)sizeof *kept);
    name_case("merging %jd and %jd of %s, layout %d", given.a_count, b_count, name_of(given.scalar), kind);
    try_merges(given, a, b, kind);
    for (int operation = UNION; operation <= DIFFERENCE; operation++) {
        const sample results = sample_of(given.scalar, sley_dims(rooms[operation]), kind, NULL),
                     count = sample_of(SLEY_INT64, sley_dims(1), kind, NULL);
        const sley_index length = combine_sets(kept, given, operation);
        name_case("operation %d on %jd and %jd of %s, layout %d", operation, given.a_count, b_count,
                  name_of(given.scalar), kind);
        assert_ok(operations[operation](results.view, count.view, a.view, b.view));
        assert_holds(count, length);
        assert_numbers(results, kept, length);
        drop_all(results, count);
    }
    free(kept);
    free(given.keys);
    drop_all(a, b);
}

TEST(the_inputs_may_have_any_sizes)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        try(rising_inputs(awkward_sizes[k], awkward_sizes[k], 1), FLAT);
        try(rising_inputs(awkward_sizes[k], 300, 2), FLAT);
        try(rising_inputs(1, awkward_sizes[k], 2), FLAT);
    }
    try(rising_inputs(0, 20000, 1), FLAT);
    try(rising_inputs(20000, 0, 1), FLAT);
    if (on("cuda"))
        try(rising_inputs(MILLIONS, MILLIONS, 2), FLAT);
}

TEST(equal_keys_may_fill_many_tiles)
{
    for (sley_index repeats = 3; repeats < 100000; repeats *= 5)
        try(rising_inputs(40000 + random_below(9000), 40000 + random_below(9000), repeats), FLAT);
    try(sorted_inputs(SLEY_FLOAT32, 30001, 9000, CONSTANT), FLAT);
    try(sorted_inputs(SLEY_FLOAT32, 9000, 30001, CONSTANT), FLAT);
}

TEST(keys_of_every_type_are_in_the_order_of_sorting)
{
    EACH_SCALAR(scalar) {
        for (pattern data = RANDOM; data <= SPECIAL && (tries_every_form() || scalar == SLEY_FLOAT32); data++)
            try(sorted_inputs(scalar, 9001, 7003, data), FLAT);
    }
}

TEST(any_views_will_do)
{
    EACH_LAYOUT(kind) {
        if (tries_every_form() || kind == SHIFTED_FIELD)
            try(sorted_inputs(SLEY_INT16, 6000, 4500, SPECIAL), kind);
    }
}

TEST(records_are_merged_by_one_of_their_fields)
{
    enum { HALF = 5001, COUNT = 2 * HALF };
    static item host[COUNT];
    for (int k = 0; k < COUNT; k++)
        host[k] = (item){k % HALF, k, {(uint8_t)k, 0, 7}};
    sley_array all = sley_create_records(item, COUNT);
    const sley_array a = sley_slice(all, 0, 0, HALF, 1), b = sley_slice(all, 0, HALF, HALF, 1);
    assert_ok(sley_upload(all, host, COUNT));
    assert_ok(sley_merge_pairs(sley_field_view(all, item, key), all, sley_field_view(a, item, key), a,
                               sley_field_view(b, item, key), b));
    assert_ok(sley_download(host, COUNT, all));
    for (int k = 0; k < COUNT; k++) {
        const int place = k / 2 + k % 2 * HALF;
        assert_true(host[k].key == k / 2 && host[k].weight == place && host[k].tags[0] == (uint8_t)place &&
                    host[k].tags[2] == 7);
    }
    destroy_all(all);
}

TEST(values_may_have_any_size)
{
    enum { HALF = 4001, COUNT = 2 * HALF };
    const sley_type types[] = {sley_type_of(item), sley_type_of(uint8_t), sley_type_of(double),
                               sley_type_of(sley_int4)};
    const inputs given = rising_inputs(HALF, HALF, 2);
    number *const places = merged_places(given);
    const sample a = sample_of(SLEY_FLOAT32, sley_dims(HALF), FLAT, given.keys),
                 b = sample_of(SLEY_FLOAT32, sley_dims(HALF), FLAT, given.keys + HALF);
    sley_array keys = sley_create(float, COUNT);
    for (int k = 0; k < (tries_every_form() ? LENGTH(types) : 1); k++) {
        const sley_index size = types[k].size;
        char *const bytes = allocate(COUNT * size), *const expected = allocate(COUNT * size);
        random_bytes(bytes, (size_t)(COUNT * size));
        for (sley_index at = 0; at < COUNT; at++)
            memcpy(expected + at * size, bytes + (sley_index)places[at] * size, (size_t)size);
        const sample a_values = sample_of_elements(types[k], sley_dims(HALF), FLAT, bytes),
                     b_values = sample_of_elements(types[k], sley_dims(HALF), SHIFTED, bytes + HALF * size),
                     values = sample_of_elements(types[k], sley_dims(COUNT), FLAT, NULL);
        name_case("values of %jd bytes", size);
        assert_ok(sley_merge_pairs(keys, values.view, a.view, a_values.view, b.view, b_values.view));
        assert_elements(values, expected, COUNT);
        free(bytes);
        free(expected);
        drop_all(a_values, b_values, values);
    }
    free(places);
    free(given.keys);
    drop_all(a, b);
    destroy_all(keys);
}

TEST(the_inputs_may_lie_in_the_destination_in_a_replay)
{
    const sample both = listing(SLEY_FLOAT32, 1, 4, 4, NAN, -0.0, 4), count = blank(SLEY_INT64, 1);
    const sley_array a = sley_slice(both.view, 0, 0, 4, 1), b = sley_slice(both.view, 0, 4, 2, 1);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_merge(both.view, a, b));
    assert_ok(sley_set_intersection(both.view, count.view, a, b));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_holds(both, 4, 1, 4, 4, 4, NAN);
    assert_holds(count, 1);
    assert_ok(sley_fill(both.view, 2.0F));
    assert_ok(sley_replay(sequence));
    assert_holds(count, 2);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(both, count);
}

/* Whatever is written then, nothing strays from the destination. */
static void try_unsorted(inputs given, const char *message)
{
    const sley_index b_count = given.count - given.a_count;
    const sample a = sample_of(SLEY_FLOAT32, sley_dims(given.a_count), FLAT, given.keys),
                 b = sample_of(SLEY_FLOAT32, sley_dims(b_count), FLAT, given.keys + given.a_count);
    const sley_index rooms[] = {given.count, b_count, given.a_count, given.count};
    float *const zeros = allocate(given.count * (sley_index)sizeof *zeros);
    sley_array count = sley_create(int64_t);
    for (int k = 0; k < LENGTH(rooms); k++) {
        const sample results = blank(SLEY_FLOAT32, rooms[k]);
        assert_fails(SLEY_ERROR_CHECK, message,
                     once_done(k <= DIFFERENCE ? operations[k](results.view, count, a.view, b.view)
                                               : sley_merge(results.view, a.view, b.view)));
        assert_ok(sley_fill(results.view, 0.0F));
        assert_elements(results, zeros, rooms[k]);
        drop_all(results);
    }
    free(zeros);
    free(given.keys);
    drop_all(a, b);
    destroy_all(count);
}

TEST(an_input_that_is_not_ascending_fails_once)
{
    inputs given = rising_inputs(50, 20, 1);
    given.keys[50 + 7] = -1;
    try_unsorted(given, "is not ascending: key 7 of b is below key 6");
    for (int round = 0; round < 5; round++) {
        given = rising_inputs(90000, 70000, 2);
        given.keys[1 + random_below(89999)] = -1;
        try_unsorted(given, "is not ascending");
    }
    try_unsorted((inputs){SLEY_FLOAT32, 90000, 160000, make_numbers(SLEY_FLOAT32, 160000, SMALL)}, "is not ascending");
}

TEST(wrong_arguments_are_named)
{
    sley_array two = sley_zeros(int, 2), four = sley_zeros(int, 4), reals = sley_zeros(float, 2),
               wide = sley_zeros(int64_t, 4), items = sley_create_records(item, 2);
    const sley_array count = sley_project(wide, 0);
    assert_fails(SLEY_ERROR_SIZE, "sley_merge: argument destination has 4 elements, but it must have 6",
                 sley_merge(four, two, four));
    assert_fails(SLEY_ERROR_TYPE, "b holds float, but argument a holds int32_t", sley_merge(four, two, reals));
    assert_fails(SLEY_ERROR_TYPE, "a holds record item of width 8, but it must hold integers or real numbers",
                 sley_merge(four, items, items));
    assert_fails(SLEY_ERROR_TYPE, "values holds int64_t, but argument a_values holds float",
                 sley_merge_pairs(four, wide, two, reals, two, reals));
    assert_fails(SLEY_ERROR_SIZE, "a_values has 4 elements, but it must have 2",
                 sley_merge_pairs(four, wide, two, wide, two, wide));
    assert_fails(SLEY_ERROR_ARGUMENT, "keys overlaps argument values",
                 sley_merge_pairs(four, sley_slice(four, 0, 3, 4, -1), two, two, two, two));
    assert_fails(SLEY_ERROR_SIZE, "sley_set_union: argument destination has 4 elements, but it must have at least 6",
                 sley_set_union(four, count, two, four));
    assert_fails(SLEY_ERROR_SIZE, "destination has 2 elements, but it must have at least 4",
                 sley_set_difference(two, count, four, two));
    assert_fails(SLEY_ERROR_TYPE, "count holds int32_t, but it must hold int64_t",
                 sley_set_intersection(two, sley_project(four, 0), two, two));
    assert_fails(SLEY_ERROR_ARGUMENT, "put the count elsewhere", sley_set_intersection(wide, count, wide, wide));
    destroy_all(two, four, reals, wide, items);
}

RUN_TESTS(CASE(the_inputs_may_have_any_sizes), CASE(equal_keys_may_fill_many_tiles),
          CASE(keys_of_every_type_are_in_the_order_of_sorting), CASE(any_views_will_do),
          CASE(records_are_merged_by_one_of_their_fields), CASE(values_may_have_any_size),
          CASE(the_inputs_may_lie_in_the_destination_in_a_replay), CASE(an_input_that_is_not_ascending_fails_once),
          CASE(wrong_arguments_are_named))
