/* Selections and partitions, by flags and by predicates, and sley_unique. */
#include "samples.h"
#include "select_kernels.h"

#include <math.h>

/* Those that are flagged, and then the others. Returns the number of the first kind. */
static sley_index split(void *to, const void *from, size_t size, const number *flags, sley_index count)
{
    sley_index chosen = 0, next = 0;
    for (int wanted = 1; wanted >= 0; wanted--) {
        chosen = next;
        for (sley_index k = 0; k < count; k++)
            if ((flags[k] != 0) == wanted)
                memcpy((char *)to + (size_t)next++ * size, (const char *)from + (size_t)k * size, size);
    }
    return chosen;
}

static void try_flags(sley_type type, sley_scalar flag, layout kind, sley_index count, pattern data)
{
    void *const elements = allocate(count * type.size), *const expected = allocate(count * type.size);
    number *const marks = make_numbers(flag, count, data);
    random_bytes(elements, (size_t)count * type.size);
    const sley_index chosen = split(expected, elements, type.size, marks, count);
    const sample source = sample_of_elements(type, sley_dims(count), kind, elements),
                 flags = sample_of(flag, sley_dims(count), kind, marks),
                 results = sample_of_elements(type, sley_dims(count + 3 * random_below(2)), kind, NULL),
                 how_many = sample_of(SLEY_INT64, sley_dims(), kind, NULL);
    name_case("%ld elements of %u bytes, flags of %s, layout %d, pattern %d", count, type.size, name_of(flag), kind,
              data);
    assert_ok(sley_select(results.view, how_many.view, source.view, flags.view));
    assert_holds(how_many, chosen);
    assert_elements(results, expected, chosen);
    assert_ok(sley_set(how_many.view, &(int64_t){-1}));
    assert_ok(sley_partition(results.view, how_many.view, source.view, flags.view));
    assert_holds(how_many, chosen);
    assert_elements(results, expected, count);
    free(elements);
    free(expected);
    free(marks);
    drop_all(source, flags, results, how_many);
}

TEST(flags_choose_at_every_size_and_density)
{
    static const pattern densities[] = {RANDOM, ASCENDING, CONSTANT, SKEWED};
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        for (int density = 0; density < LENGTH(densities); density++)
            try_flags(sley_type_of(int64_t), SLEY_BOOL, FLAT, awkward_sizes[k], densities[density]);
    try_flags(sley_type_of(int64_t), SLEY_BOOL, FLAT, 64 * 1024, RANDOM);
    try_flags(sley_type_of(int64_t), SLEY_BOOL, FLAT, on("opencl") ? 500009 : MILLIONS, RANDOM);
}

TEST(elements_may_have_any_size_and_flags_any_integer_type)
{
    static const sley_type types[] = {
        {1, 1, SLEY_STRUCT, .lanes = 1},  {2, 2, SLEY_STRUCT, .lanes = 1},  {3, 1, SLEY_STRUCT, .lanes = 1},
        {4, 4, SLEY_STRUCT, .lanes = 1},  {12, 4, SLEY_STRUCT, .lanes = 1}, {16, 8, SLEY_STRUCT, .lanes = 1},
        {18, 2, SLEY_STRUCT, .lanes = 1}, {8, 1, SLEY_STRUCT, .lanes = 1},  {48, 16, SLEY_STRUCT, .lanes = 1}};
    for (int k = 0; k < LENGTH(types); k++) {
        const sley_scalar flag = (sley_scalar)(SLEY_BOOL + k);
        if (tries_every_form() || types[k].size == 48)
            try_flags(types[k], flag, SHIFTED, 40001, SMALL);
        if (tries_every_form()) /* CUDA has larger tiles for so many */
            try_flags(types[k], flag, FLAT, 600001, SPECIAL);
    }
    if (tries_every_form())
        try_flags((sley_type){9000, 8, SLEY_STRUCT, .lanes = 1}, SLEY_BOOL, FLAT, 50, RANDOM);
}

TEST(any_views_will_do)
{
    EACH_LAYOUT(kind) {
        if (tries_every_form() || kind >= STRIDED)
            try_flags(sley_type_of(int64_t), SLEY_INT32, kind, 70000, SMALL);
    }
}

TEST(flags_may_be_broadcast)
{
    const sample source = listing(SLEY_INT64, 1, 2, 3, 4, 5, 6), flags = listing(SLEY_INT32, 256, 0, -1),
                 results = blank(SLEY_INT64, 6), how_many = blank(SLEY_INT64, 1);
    const sley_array backwards = sley_slice(source.view, 0, 5, 6, -1);
    assert_ok(sley_partition(results.view, how_many.view, backwards, sley_broadcast(flags.view, sley_dims(2, 3))));
    assert_holds(results, 6, 4, 3, 1, 5, 2);
    assert_holds(how_many, 4);
    drop_all(source, flags, results, how_many);
}

static void try_predicate(layout kind, sley_index count, interval bounds)
{
    number *const values = make_numbers(SLEY_FLOAT32, count, SPECIAL),
                  *const marks = make_numbers(SLEY_BOOL, count, CONSTANT),
                  *const expected = allocate(count * (sley_index)sizeof(number));
    for (sley_index k = 0; k < count; k++)
        marks[k] = lies_in((float)values[k], bounds);
    const sley_index chosen = split(expected, values, sizeof *values, marks, count);
    const sample source = sample_of(SLEY_FLOAT32, sley_dims(count), kind, values),
                 results = sample_of(SLEY_FLOAT32, sley_dims(count), kind, NULL), how_many = blank(SLEY_INT64, 1);
    name_case("%ld floats from %g to %g, layout %d", count, bounds.low, bounds.high, kind);
    assert_ok(sley_select_if(results.view, how_many.view, source.view, source.view, within(bounds)));
    assert_holds(how_many, chosen);
    assert_numbers(results, expected, chosen);
    assert_ok(sley_partition_if(source.view, how_many.view, source.view, source.view, within(bounds)));
    assert_holds(how_many, chosen);
    assert_numbers(source, expected, count);
    free(values);
    free(marks);
    free(expected);
    drop_all(source, results, how_many);
}

TEST(a_predicate_gets_its_argument)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try_predicate(FLAT, awkward_sizes[k], (interval){-1, (float)k});
    try_predicate(FLAT, 70000, (interval){1, 0});
    EACH_LAYOUT(kind) {
        if (tries_every_form())
            try_predicate(kind, 600000, (interval){0, INFINITY});
    }
}

enum { MOTES = 5003 };

static void assert_motes(sley_array view, const mote *expected, sley_index count)
{
    static mote found[MOTES];
    assert_ok(sley_download(found, MOTES, sley_slice(view, 0, 0, count, 1)));
    for (sley_index k = 0; k < count; k++)
        assert_true(found[k].kind == expected[k].kind && found[k].age == expected[k].age &&
                    found[k].place[0] == expected[k].place[0] && found[k].place[1] == expected[k].place[1]);
}

TEST(records_are_chosen_by_a_field_or_as_a_whole)
{
    static mote host[MOTES], expected[MOTES];
    static number are_young[MOTES], are_second[MOTES];
    for (int k = 0; k < MOTES; k++) {
        host[k] = (mote){(uint8_t)random_below(3), (float)random_below(100), {k, -k}};
        are_young[k] = host[k].age < 30;
        are_second[k] = host[k].kind == 2;
    }
    sley_array owner = sley_create_records(mote, MOTES + 3), plain = sley_create(mote, MOTES);
    const sley_array motes = sley_slice(owner, 0, 3, MOTES, 1);
    const sample how_many = blank(SLEY_INT64, 1);
    assert_ok(sley_upload(motes, host, MOTES));

    sley_index chosen = split(expected, host, sizeof(mote), are_second, MOTES);
    assert_ok(sley_select_if(plain, how_many.view, motes, motes, of_kind(2)));
    assert_holds(how_many, chosen);
    assert_motes(plain, expected, chosen);

    chosen = split(expected, host, sizeof(mote), are_young, MOTES);
    assert_ok(
        sley_partition_if(motes, how_many.view, motes, sley_field_view(motes, mote, age), within((interval){0, 30})));
    assert_holds(how_many, chosen);
    assert_motes(motes, expected, MOTES);
    destroy_all(owner, plain);
    drop_all(how_many);
}

static void try_unique(sley_scalar scalar, layout kind, sley_index count, pattern data)
{
    number *const values = make_numbers(scalar, count, data), *const expected =
                                                                  allocate(count * (sley_index)sizeof(number));
    sley_index runs = 0;
    for (sley_index k = 0; k < count; k++)
        if (k == 0 || comes_before(values[k - 1], values[k]) || comes_before(values[k], values[k - 1]))
            expected[runs++] = values[k];
    const sample source = sample_of(scalar, sley_dims(count), kind, values),
                 results = sample_of(scalar, sley_dims(count), kind, NULL), how_many = blank(SLEY_INT64, 1);
    const sample *const target = data == SKEWED ? &source : &results;
    name_case("the runs in %ld of %s, layout %d, pattern %d", count, name_of(scalar), kind, data);
    assert_ok(sley_unique(target->view, how_many.view, source.view));
    assert_holds(how_many, runs);
    assert_numbers(*target, expected, runs);
    free(values);
    free(expected);
    drop_all(source, results, how_many);
}

TEST(unique_keeps_the_first_of_each_run)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try_unique(SLEY_FLOAT64, FLAT, awkward_sizes[k], SIGNS);
    EACH_SCALAR(scalar) {
        for (pattern data = RANDOM; data <= SPECIAL && (tries_every_form() || scalar == SLEY_FLOAT64); data++)
            try_unique(scalar, FLAT, 70001, data);
    }
    EACH_LAYOUT(kind) {
        if (tries_every_form())
            try_unique(SLEY_INT8, kind, 600000, SIGNS);
    }
}

TEST(the_zeros_make_one_run_and_so_does_nan)
{
    const sample both = listing(SLEY_FLOAT64, -0.0, 0, NAN, -NAN, INFINITY, INFINITY, 0, -0.0),
                 how_many = blank(SLEY_INT64, 1);
    assert_ok(sley_unique(both.view, how_many.view, both.view));
    assert_holds(both, -0.0, NAN, INFINITY, 0);
    assert_holds(how_many, 4);
    drop_all(both, how_many);
}

TEST(nothing_is_chosen_from_nothing)
{
    const sample nothing = blank(SLEY_INT32, 3, 0, 2), how_many = listing(SLEY_INT64, 99);
    assert_ok(sley_select(nothing.view, how_many.view, nothing.view, nothing.view));
    assert_holds(how_many, 0);
    drop_all(nothing, how_many);
}

TEST(a_replay_keeps_the_argument_and_reads_the_elements_anew)
{
    const sample source = blank(SLEY_FLOAT32, 100000), results = blank(SLEY_FLOAT32, 100000),
                 how_many = blank(SLEY_INT64, 1);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_select_if(results.view, how_many.view, source.view, source.view, within((interval){1, 2})));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_fill(source.view, 0));
    for (int run = 1; run <= 3; run++) {
        assert_ok(sley_set(source.view, &(float){2 - (float)run / 4}, 30000 * run));
        assert_ok(sley_replay(sequence));
        assert_holds(how_many, run);
        assert_numbers(results, ((const number[]){1.75, 1.5, 1.25}), run);
    }
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(source, results, how_many);
}

TEST(wrong_arguments_are_named)
{
    sley_array two = sley_create(int, 2), three = sley_create(int, 3), reals = sley_create(float, 3),
               count = sley_create(int64_t), counts = sley_create(int64_t, 2), motes = sley_create_records(mote, 3);
    assert_fails(SLEY_ERROR_SIZE, "sley_select: argument destination has 2 elements, but it must have at least 3",
                 sley_select(two, count, three, three));
    assert_fails(SLEY_ERROR_SIZE, "sley_partition: argument flags has 2 elements, but it must have 3",
                 sley_partition(three, count, three, two));
    assert_fails(SLEY_ERROR_SIZE, "count has 2 elements, but it must have 1", sley_unique(three, counts, three));
    assert_fails(SLEY_ERROR_TYPE, "count holds int32_t, but it must hold int64_t",
                 sley_unique(three, sley_project(two, 0), three));
    assert_fails(SLEY_ERROR_TYPE, "flags holds float, but it must hold integers or bool",
                 sley_select(three, count, three, reals));
    assert_fails(SLEY_ERROR_TYPE, "destination holds float, but argument source holds int32_t",
                 sley_select(reals, count, three, three));
    assert_fails(SLEY_ERROR_TYPE, "source holds record mote of width 8, but it must hold integers or real numbers",
                 sley_unique(motes, count, motes));
    assert_fails(SLEY_ERROR_TYPE, "sley_select_if: argument keys holds int32_t, but predicate within is for float",
                 sley_select_if(three, count, three, three, within((interval){0, 1})));
    assert_fails(SLEY_ERROR_ARGUMENT,
                 "sley_partition_if: the predicate must come from the function of a SLEY_PREDICATE",
                 sley_partition_if(three, count, three, three, (sley_predicate){0}));
    assert_fails(SLEY_ERROR_DESTROYED, "source", sley_partition(three, count, (sley_array){0}, three));
    destroy_all(two, three, reals, count, counts, motes);
}

RUN_TESTS(CASE(flags_choose_at_every_size_and_density), CASE(elements_may_have_any_size_and_flags_any_integer_type),
          CASE(any_views_will_do), CASE(flags_may_be_broadcast), CASE(a_predicate_gets_its_argument),
          CASE(records_are_chosen_by_a_field_or_as_a_whole), CASE(unique_keeps_the_first_of_each_run),
          CASE(the_zeros_make_one_run_and_so_does_nan), CASE(nothing_is_chosen_from_nothing),
          CASE(a_replay_keeps_the_argument_and_reads_the_elements_anew), CASE(wrong_arguments_are_named))
