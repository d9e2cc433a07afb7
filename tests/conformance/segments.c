/* sley_reduce_segments. Each result must have the bits of the pairwise tree over its segment. */
#include "samples.h"

/* Empty ones, those that a thread takes alone, and those that take a block one round or several. */
static const sley_index mixed[] = {0,   1,   2,   3,    0,    0,    31,   32,   33,    7,     511,
                                   512, 513, 100, 2047, 2048, 2049, 4096, 8193, 70001, 20000, 0};

/* The segments leave some elements out at each end. */
static void try(sley_op op, sley_scalar from, layout kind, const sley_index *lengths, sley_index count)
{
    const sley_scalar to = result_scalar(op, from);
    number *const ends = make_numbers(SLEY_INT64, count + 1, CONSTANT), *const expected = allocate(
                                                                            count * (sley_index)sizeof(number));
    for (sley_index k = 0; k < count; k++)
        ends[k + 1] = ends[k] + (number)lengths[k];
    const sley_index length = ((sley_index)ends[count] / 6 + 1) * 6;
    number *const values = make_numbers(from, length, op == SLEY_PRODUCT ? FACTORS : op > SLEY_MAX ? SPECIAL : RANDOM);
    for (sley_index k = 0; k < count; k++)
        expected[k] = reduce_numbers(op, to, from, values + (sley_index)ends[k], lengths[k]);
    const sample source = sample_of(from, sley_dims(length), kind, values),
                 offsets = sample_of(random_below(2) ? SLEY_INT32 : SLEY_INT64, sley_dims(count + 1), kind, ends),
                 results = sample_of(to, sley_dims(count), kind, NULL);
    name_case("operator %d, %ld segments of %s, layout %d", op, count, name_of(from), kind);
    assert_ok(sley_reduce_segments(results.view, source.view, offsets.view, op));
    assert_numbers(results, expected, count);
    free(ends);
    free(expected);
    free(values);
    drop_all(source, offsets, results);
}

TEST(segments_may_have_any_lengths)
{
    enum { MANY = 30011 };
    static sley_index lengths[MANY];
    try(SLEY_SUM, SLEY_FLOAT32, FLAT, mixed, LENGTH(mixed));
    try(SLEY_SUM, SLEY_FLOAT32, FLAT, (const sley_index[]){MILLIONS}, 1);
    for (sley_index longest = 0; longest < 100; longest = 4 * longest + 4) {
        for (int k = 0; k < MANY; k++)
            lengths[k] = random_below(1000) ? random_below(longest + 1) : random_below(100 * longest + 1);
        try(SLEY_SUM, SLEY_FLOAT32, FLAT, lengths, MANY);
    }
}

TEST(every_type_takes_every_operator)
{
    EACH_SCALAR(from) {
        for (sley_op op = SLEY_SUM; op <= SLEY_ARGMAX; op++)
            if (tries_every_form() || (from == SLEY_INT16 && op == SLEY_MIN))
                try(op, from, FLAT, mixed, LENGTH(mixed));
    }
}

TEST(any_views_will_do)
{
    EACH_LAYOUT(kind) {
        try(SLEY_ARGMIN, SLEY_FLOAT64, tries_every_form() || kind != FLAT ? kind : STRIDED, mixed, LENGTH(mixed));
        if (tries_every_form())
            try(SLEY_SUM, SLEY_FLOAT32, kind, mixed, LENGTH(mixed));
    }
}

TEST(there_may_be_no_elements_or_no_segments)
{
    const sample nothing = blank(SLEY_FLOAT32, 0), offsets = listing(SLEY_INT32, 0, 0, 0), two = blank(SLEY_FLOAT32, 2);
    assert_ok(sley_reduce_segments(nothing.view, two.view, sley_project(offsets.view, 0), SLEY_SUM));
    assert_ok(sley_reduce_segments(two.view, nothing.view, offsets.view, SLEY_SUM));
    assert_holds(two, 0, 0);
    drop_all(nothing, offsets, two);
}

TEST(the_results_may_replace_the_elements_in_a_replay)
{
    const sample both = listing(SLEY_FLOAT32, 1, 2, 4, 8), offsets = listing(SLEY_INT64, 0, 0, 1, 4);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_reduce_segments(sley_slice(both.view, 0, 0, 3, 1), both.view, offsets.view, SLEY_SUM));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_holds(both, 0, 1, 14);
    assert_ok(sley_replay(sequence));
    assert_holds(both, 0, 0, 23);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(both, offsets);
}

TEST(bad_offsets_fail_once)
{
    static const struct {
        number offsets[3];
        const char *message;
    } cases[] = {{{0, 3, 2}, "segment 1, which ends at 2, runs backwards or leaves a source of 4"},
                 {{-1, 2, 4}, "segment 0, which ends at 2,"},
                 {{0, 2, 5}, "segment 1, which ends at 5,"},
                 {{0, 2, 0x1p32 + 3}, "segment 1, which ends at 4294967299,"}};
    const sample source = listing(SLEY_FLOAT32, 1, 2, 4, 8), two = blank(SLEY_FLOAT32, 2);
    for (int k = 0; k < LENGTH(cases); k++) {
        const sample offsets = sample_of(SLEY_INT64, sley_dims(3), FLAT, cases[k].offsets);
        assert_fails(SLEY_ERROR_CHECK, cases[k].message,
                     once_done(sley_reduce_segments(two.view, source.view, offsets.view, SLEY_SUM)));
        assert_ok(sley_wait());
        drop_all(offsets);
    }
    drop_all(source, two);
}

TEST(wrong_arguments_are_named)
{
    sley_array two = sley_create(int, 2), three = sley_create(uint32_t, 3), pairs = sley_create(sley_int2, 2);
    assert_fails(SLEY_ERROR_SIZE, "sley_reduce_segments: argument offsets has 2 elements, but it must have 3",
                 sley_reduce_segments(two, three, two, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "offsets holds uint32_t, but it must hold int32_t or int64_t",
                 sley_reduce_segments(two, two, three, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "source holds sley_int2, but it must hold integers or real numbers",
                 sley_reduce_segments(pairs, pairs, sley_reinterpret(int, three), SLEY_SUM));
    destroy_all(two, three, pairs);
}

RUN_TESTS(CASE(segments_may_have_any_lengths), CASE(every_type_takes_every_operator), CASE(any_views_will_do),
          CASE(there_may_be_no_elements_or_no_segments), CASE(the_results_may_replace_the_elements_in_a_replay),
          CASE(bad_offsets_fail_once), CASE(wrong_arguments_are_named))
