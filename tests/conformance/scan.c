/* Scans with Sley's own operators. */
#include "samples.h"

#include <math.h>

static void try_data(sley_op op, sley_scalar to, sley_scalar from, layout to_kind, layout from_kind, sley_index count,
                     pattern data)
{
    number *const values = make_numbers(from, count, data), *const totals = running_totals(op, to, from, values, count);
    const sample source = sample_of(from, sley_dims(count), from_kind, values),
                 results = sample_of(to, sley_dims(count), to_kind, NULL);
    name_case("operator %d, %s from %ld of %s, layouts %d and %d, pattern %d", op, name_of(to), count, name_of(from),
              to_kind, from_kind, data);
    assert_ok(sley_scan(results.view, source.view, op));
    assert_numbers(results, totals + 1, count);
    assert_ok(sley_scan_exclusive(results.view, source.view, op));
    assert_numbers(results, totals, count);
    if (to == from && to_kind == from_kind) {
        const bool is_exclusive = random_below(2);
        assert_ok((is_exclusive ? sley_scan_exclusive : sley_scan)(source.view, source.view, op));
        assert_numbers(source, totals + !is_exclusive, count);
    }
    free(values);
    free(totals);
    drop_all(source, results);
}

static void try(sley_op op, sley_scalar to, sley_scalar from, layout kind, sley_index count)
{
    try_data(op, to, from, kind, kind, count, exact_pattern(op, accumulator_scalar(op, to, from)));
}

TEST(sums_are_right_at_every_size)
{
    static const sley_index more[] = {2, 4095, 4096, 4097, 8192, 32 * 4096, 32 * 4096 + 1, 33 * 4096, MILLIONS};
    for (int k = 0; k < LENGTH(awkward_sizes); k++)
        try(SLEY_SUM, SLEY_INT64, SLEY_INT64, FLAT, awkward_sizes[k]);
    for (int k = 0; k < LENGTH(more); k++)
        try(SLEY_SUM, SLEY_INT64, SLEY_INT64, FLAT, more[k]);
}

TEST(every_type_takes_every_operator)
{
    EACH_SCALAR(from) {
        for (sley_op op = SLEY_SUM; op <= SLEY_MAX; op++) {
            const sley_scalar to = result_scalar(op, from);
            if (!tries_every_form() && !(from == SLEY_INT64 && op == SLEY_SUM))
                continue;
            try(op, to, from, FLAT, 140001);
            for (pattern data = ASCENDING; data <= SPECIAL && (op >= SLEY_MIN || !is_real(to)); data++)
                try_data(op, to, from, FLAT, FLAT, 20001, data);
        }
    }
}

TEST(any_type_goes_into_any_other)
{
    EACH_SCALAR(from) {
        EACH_SCALAR(to) {
            const bool is_chosen = from == SLEY_BOOL && to == SLEY_INT64, is_in_turn = (from + to) % 4 == 1;
            if (to != SLEY_FLOAT16 && (is_chosen || on("cpu") || (tries_every_form() && is_in_turn)))
                try(SLEY_SUM, to, from, FLAT, 20001);
        }
    }
}

TEST(any_views_will_do)
{
    EACH_LAYOUT(to) {
        EACH_LAYOUT(from) {
            if (tries_every_form() || (to != FLAT && from != FLAT && from != FIELD && from != SHIFTED))
                try_data(SLEY_SUM, SLEY_INT64, SLEY_INT64, to, from, 36000, RANDOM);
        }
        if (tries_every_form())
            try(SLEY_SUM, SLEY_UINT16, SLEY_UINT8, to, 140000);
    }
}

TEST(a_broadcast_view_repeats_its_elements)
{
    const sample row = listing(SLEY_INT64, 1, 10, 100), results = blank(SLEY_INT64, 6);
    assert_ok(sley_scan(results.view, sley_broadcast(row.view, sley_dims(2, 3)), SLEY_SUM));
    assert_holds(results, 1, 11, 111, 112, 122, 222);
    drop_all(row, results);
}

/* The sums round, so a grouping that hung on the blocks' timing would show. */
TEST(a_scan_of_reals_is_accurate_and_repeats_its_bits)
{
    double *const host = allocate(MILLIONS * sizeof *host), *const first = allocate(MILLIONS * sizeof *first);
    for (sley_index k = 0; k < MILLIONS; k++)
        host[k] = (double)(random_below(1LL << 30) + 1) / 3;
    const sample source = sample_of_elements(sley_type_of(double), sley_dims(MILLIONS), FLAT, host),
                 results = blank(SLEY_FLOAT64, MILLIONS);
    assert_ok(sley_scan(results.view, source.view, SLEY_SUM));
    assert_ok(sley_download(first, MILLIONS, results.view));
    number total = 0;
    for (sley_index k = 0; k < MILLIONS; k++) {
        total += host[k];
        assert_true(fabsl(first[k] - total) < 1e-13L * total);
    }
    for (int run = 0; run < (on("cuda") ? 20 : 1); run++) {
        assert_ok(sley_scan(results.view, source.view, SLEY_SUM));
        assert_elements(results, first, MILLIONS);
    }
    assert_ok(sley_scan(source.view, source.view, SLEY_SUM));
    assert_elements(source, first, MILLIONS);
    free(host);
    free(first);
    drop_all(source, results);
}

TEST(zeros_keep_their_signs_and_nan_spreads)
{
    const sample source = listing(SLEY_FLOAT64, -0.0, -0.0, INFINITY, -INFINITY, 1), results = blank(SLEY_FLOAT64, 5);
    assert_ok(sley_scan(results.view, source.view, SLEY_SUM));
    assert_holds(results, -0.0, -0.0, INFINITY, NAN, NAN);
    assert_ok(sley_scan_exclusive(results.view, source.view, SLEY_SUM));
    assert_holds(results, 0, 0, 0, INFINITY, NAN);
    drop_all(source, results);
}

TEST(an_overlapping_source_is_read_first_in_each_replay)
{
    enum { COUNT = 300000 };
    number *const values = make_numbers(SLEY_INT64, COUNT + 2, RANDOM);
    const sample both = sample_of(SLEY_INT64, sley_dims(COUNT + 2), FLAT, values);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_scan(sley_slice(both.view, 0, 2, COUNT, 1), sley_slice(both.view, 0, 0, COUNT, 1), SLEY_SUM));
    assert_ok(sley_end_sequence(&sequence));
    for (int run = 0; run < 3; run++) {
        number *const totals = running_totals(SLEY_SUM, SLEY_INT64, SLEY_INT64, values, COUNT);
        memcpy(values + 2, totals + 1, COUNT * sizeof *totals);
        free(totals);
        assert_ok(sley_replay(sequence));
        assert_numbers(both, values, COUNT + 2);
    }
    assert_ok(sley_destroy_sequence(&sequence));
    free(values);
    drop_all(both);
}

TEST(wrong_arguments_are_named)
{
    sley_array two = sley_create(int64_t, 2), three = sley_create(int, 3), pairs = sley_create(sley_int2, 2);
    assert_fails(SLEY_ERROR_SIZE, "sley_scan: argument destination has 2 elements, but it must have 3",
                 sley_scan(two, three, SLEY_SUM));
    assert_fails(SLEY_ERROR_ARGUMENT, "sley_scan_exclusive: SLEY_ARGMIN and SLEY_ARGMAX are for reductions",
                 sley_scan_exclusive(two, two, SLEY_ARGMAX));
    assert_fails(SLEY_ERROR_ARGUMENT, "-1 is no operator", sley_scan(two, two, -1));
    assert_fails(SLEY_ERROR_TYPE, "source holds sley_int2, but", sley_scan(two, pairs, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "destination holds sley_int2, but", sley_scan(pairs, two, SLEY_SUM));
    destroy_all(two, three, pairs);
}

RUN_TESTS(CASE(sums_are_right_at_every_size), CASE(every_type_takes_every_operator), CASE(any_type_goes_into_any_other),
          CASE(any_views_will_do), CASE(a_broadcast_view_repeats_its_elements),
          CASE(a_scan_of_reals_is_accurate_and_repeats_its_bits), CASE(zeros_keep_their_signs_and_nan_spreads),
          CASE(an_overlapping_source_is_read_first_in_each_replay), CASE(wrong_arguments_are_named))
