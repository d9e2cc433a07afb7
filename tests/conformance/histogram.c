/* sley_histogram. */
#include "samples.h"

#include <math.h>

typedef struct binning {
    sley_index bins;
    double low, high;
} binning;

/* Exact for integers, as long as bins * (high - low) fits 64 bits. */
static sley_index bin_of(binning rule, number value)
{
    if (!(value >= rule.low && value < rule.high))
        return -1;
    return (sley_index)((value - rule.low) * (number)rule.bins / ((number)rule.high - rule.low));
}

static void try_values(sley_scalar scalar, layout kind, binning rule, const number *values, sley_index count)
{
    number *const expected = allocate(rule.bins * (sley_index)sizeof *expected);
    for (sley_index k = 0; k < count; k++)
        if (bin_of(rule, values[k]) >= 0)
            expected[bin_of(rule, values[k])]++;
    const sample source = sample_of(scalar, sley_dims(count), kind, values),
                 counts = sample_of((sley_scalar)(SLEY_INT32 + random_below(4)), sley_dims(rule.bins), kind, NULL);
    name_case("%ld of %s in %ld bins over [%g, %g), layout %d", count, name_of(scalar), rule.bins, rule.low, rule.high,
              kind);
    assert_ok(sley_histogram(counts.view, source.view, rule.low, rule.high));
    assert_numbers(counts, expected, rule.bins);
    free(expected);
    drop_all(source, counts);
}

/* Reals just beside an edge may round either way, so those that are finite become multiples of 1/4. */
static void try(sley_scalar scalar, layout kind, binning rule, sley_index count, pattern data)
{
    number *const values = make_numbers(scalar, count, data);
    for (sley_index k = 0; k < count && is_real(scalar); k++)
        values[k] = (float)(truncl(4 * values[k]) / 4);
    try_values(scalar, kind, rule, values, count);
    free(values);
}

TEST(bins_need_not_have_whole_widths)
{
    const sample digits = listing(SLEY_INT32, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9), counts = blank(SLEY_INT32, 4);
    assert_ok(sley_histogram(counts.view, digits.view, 0, 10));
    assert_holds(counts, 3, 2, 3, 2);
    drop_all(digits, counts);
}

TEST(every_size_is_counted)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try(SLEY_FLOAT32, FLAT, (binning){100, -50, 150}, awkward_sizes[k], SPECIAL);
    try(SLEY_INT32, FLAT, (binning){256, -0x1p31, 0x1p31}, 2 * MILLIONS, RANDOM);
}

TEST(every_type_and_pattern_is_counted)
{
    EACH_SCALAR(scalar) {
        for (pattern data = RANDOM; data <= SMALL && (tries_every_form() || scalar == SLEY_INT32); data++) {
            try(scalar, FLAT, (binning){7, 0, 100}, 40001, data);
            try(scalar, FLAT, (binning){1000, -100, 150}, 40001, data);
            if (tries_every_form()) {
                try(scalar, FLAT, (binning){16, -2.5, 61.5}, 40001, data);
                try(scalar, FLAT, (binning){2, -0x1p70, 3 * 0x1p70}, 40001, data);
            }
        }
    }
}

/* In a block's shared memory, in the larger form of that, and in neither that nor a CPU thread's own. */
TEST(there_may_be_one_bin_or_very_many)
{
    static const sley_index bins[] = {1, 1024, 1025, 4096, 4097, 8192, 8193, 100003};
    for (int k = 0; k < LENGTH(bins); k++) {
        try(SLEY_INT32, FLAT, (binning){bins[k], -2e9, 2.1e9}, 300007, RANDOM);
        try(SLEY_INT32, FLAT, (binning){bins[k], -3, 4}, 300007, SKEWED);
        if (tries_every_form())
            try(SLEY_FLOAT32, FLAT, (binning){bins[k], -64, (double)bins[k] - 64}, 300007, RANDOM);
    }
}

TEST(integers_beside_each_edge_are_exact)
{
    enum { BINS = 997 };
    static const double lows[] = {0, -7, 0x1p61, -0x1p61}, ranges[] = {0x1p32, 0x1p32 - 512, 1024, 3 * 512};
    static number values[3 * (BINS + 1)];
    for (int k = 0; k < LENGTH(lows) * LENGTH(ranges); k++) {
        const binning rule = {BINS, lows[k % LENGTH(lows)], lows[k % LENGTH(lows)] + ranges[k / LENGTH(lows)]};
        for (int edge = 0; edge <= BINS; edge++)
            for (int side = 0; side < 3; side++)
                values[3 * edge + side] = rule.low + floorl(edge * (number)(rule.high - rule.low) / BINS) + side - 1;
        try_values(SLEY_INT64, FLAT, rule, values, LENGTH(values));
    }
}

TEST(the_range_holds_its_low_end_but_not_its_high_end)
{
    const number floats[] = {0.1F, nextafterf(0.1F, 0), 0.7F, nextafterf(0.7F, 1), NAN, INFINITY, -INFINITY};
    const number doubles[] = {0.1, nextafter(0.1, 0), 0.7, nextafter(0.7, 0), NAN, INFINITY, -INFINITY};
    try_values(SLEY_FLOAT32, FLAT, (binning){3, 0.1, 0.7}, floats, LENGTH(floats));
    try_values(SLEY_FLOAT64, FLAT, (binning){3, 0.1, 0.7}, doubles, LENGTH(doubles));
    try_values(SLEY_FLOAT32, FLAT, (binning){2, -0.1, 0.1}, (const number[]){0, -0.05F}, 2);
    try_values(SLEY_FLOAT64, FLAT, (binning){49, 0, 49 * 49}, (const number[]){-0.0, 49, 98, 48 * 49, 49 * 49}, 5);
}

TEST(any_views_will_do)
{
    EACH_LAYOUT(kind) {
        if (tries_every_form() || (kind >= STRIDED && kind != FIELD))
            try(SLEY_UINT8, kind, (binning){60, 10, 250}, 70000, RANDOM);
    }
    const sample row = listing(SLEY_UINT8, 0, 1, 1), counts = blank(SLEY_INT64, 2);
    assert_ok(sley_histogram(counts.view, sley_broadcast(row.view, sley_dims(50000, 3)), 0, 2));
    assert_holds(counts, 50000, 100000);
    drop_all(row, counts);
}

TEST(the_counts_may_replace_the_samples_in_a_replay)
{
    const sample both = listing(SLEY_INT32, 0, 0, 0, 3);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_histogram(both.view, both.view, 0, 4));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_holds(both, 3, 0, 0, 1);
    assert_ok(sley_replay(sequence));
    assert_holds(both, 2, 1, 0, 1);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(both);
}

TEST(wrong_arguments_are_named)
{
    static const double ranges[][2] = {{1, 1}, {2, 1}, {0, NAN}, {0, INFINITY}, {-1e308, 1e308}, {0, 1e-320}};
    sley_array counts = sley_create(int, 4), shorts = sley_create(short, 4), pairs = sley_create(sley_int2, 4);
    for (int k = 0; k < LENGTH(ranges); k++)
        assert_fails(SLEY_ERROR_ARGUMENT, ") is no finite range to cut into 4 bins",
                     sley_histogram(counts, shorts, ranges[k][0], ranges[k][1]));
    assert_fails(SLEY_ERROR_SIZE, "sley_histogram: argument counts is empty, so there are no bins",
                 sley_histogram(sley_slice(counts, 0, 0, 0, 1), shorts, 0, 1));
    assert_fails(SLEY_ERROR_TYPE, "counts holds int16_t, but it must hold integers of 32 or 64 bits",
                 sley_histogram(shorts, counts, 0, 1));
    assert_fails(SLEY_ERROR_TYPE, "counts holds int32_t, but it must hold integers of 64 bits",
                 sley_histogram(counts, sley_broadcast(shorts, sley_dims(1LL << 29, 4)), 0, 1));
    assert_fails(SLEY_ERROR_TYPE, "source holds sley_int2, but it must hold integers or real numbers",
                 sley_histogram(counts, pairs, 0, 1));
    destroy_all(counts, shorts, pairs);
}

RUN_TESTS(CASE(bins_need_not_have_whole_widths), CASE(every_size_is_counted), CASE(every_type_and_pattern_is_counted),
          CASE(there_may_be_one_bin_or_very_many), CASE(integers_beside_each_edge_are_exact),
          CASE(the_range_holds_its_low_end_but_not_its_high_end), CASE(any_views_will_do),
          CASE(the_counts_may_replace_the_samples_in_a_replay), CASE(wrong_arguments_are_named))
