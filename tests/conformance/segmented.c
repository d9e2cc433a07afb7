/* Scans along an axis, by segments and by key; reductions by key; and run lengths. */
#include "samples.h"

#include <math.h>

typedef struct form {
    sley_op op;
    sley_scalar to, from;
    layout kind;
} form;

static const form usual = {SLEY_SUM, SLEY_INT32, SLEY_INT32, FLAT};

/* Values, and what their scans must give. */
typedef struct scans {
    number *values, *inclusive, *exclusive;
} scans;

static scans start_scans(form shape, sley_index count)
{
    const pattern data = exact_pattern(shape.op, accumulator_scalar(shape.op, shape.to, shape.from));
    return (scans){make_numbers(shape.from, count, data), make_numbers(shape.to, count, CONSTANT),
                   make_numbers(shape.to, count, CONSTANT)};
}

static void scan_line(scans all, form shape, sley_index first, sley_index length, sley_index step)
{
    number *const line = allocate(length * (sley_index)sizeof *line);
    for (sley_index k = 0; k < length; k++)
        line[k] = all.values[first + k * step];
    number *const totals = running_totals(shape.op, shape.to, shape.from, line, length);
    for (sley_index k = 0; k < length; k++) {
        all.exclusive[first + k * step] = totals[k];
        all.inclusive[first + k * step] = totals[k + 1];
    }
    free(line);
    free(totals);
}

static void free_scans(scans all)
{
    free(all.values);
    free(all.inclusive);
    free(all.exclusive);
}

static void try_axis(form shape, layout to_kind, sley_extent extent, int axis)
{
    sley_index count = 1, step = 1;
    for (int k = 0; k < extent.rank; k++) {
        count *= extent.size[k];
        step *= k > axis ? extent.size[k] : 1;
    }
    const scans all = start_scans(shape, count);
    for (sley_index k = 0; k < count; k++)
        if (k / step % extent.size[axis] == 0)
            scan_line(all, shape, k, extent.size[axis], step);
    const sample source = sample_of(shape.from, extent, shape.kind, all.values),
                 results = sample_of(shape.to, extent, to_kind, NULL);
    name_case("operator %d along axis %d, of %jd, in %jd %s from %s, layouts %d and %d", shape.op, axis,
              extent.size[axis], count, name_of(shape.to), name_of(shape.from), to_kind, shape.kind);
    assert_ok(sley_scan_axis(results.view, source.view, axis, shape.op));
    assert_numbers(results, all.inclusive, count);
    const sample target = shape.to == shape.from ? source : results;
    assert_ok(sley_scan_axis_exclusive(target.view, source.view, axis, shape.op));
    assert_numbers(target, all.exclusive, count);
    free_scans(all);
    drop_all(source, results);
}

/* Mostly up to `longest`, and now and then far more. */
static sley_index random_length(sley_index longest, sley_index left)
{
    const sley_index length = random_below((random_below(500) ? longest : 300 * longest) + 1);
    return length < left ? length : left;
}

/* The segments leave `margin` elements out at each end. */
static void try_segments(form shape, sley_index count, sley_index longest, sley_index margin)
{
    const scans all = start_scans(shape, count);
    const sample source = sample_of(shape.from, sley_dims(count), shape.kind, all.values),
                 results = sample_of(shape.to, sley_dims(count), shape.kind, all.inclusive);
    const sley_index most = 3 * count + 100;
    number *const ends = allocate((most + 1) * (sley_index)sizeof *ends);
    sley_index segments = 0;
    ends[0] = margin;
    for (sley_index first = margin; segments < most && (first < count - margin || segments < 2);) {
        const sley_index length = random_length(longest, count - margin - first);
        scan_line(all, shape, first, length, 1);
        ends[++segments] = first += length;
    }
    const sample offsets =
        sample_of(random_below(2) ? SLEY_INT32 : SLEY_INT64, sley_dims(segments + 1), shape.kind, ends);
    name_case("operator %d on %jd segments of %jd %s from %s, layout %d", shape.op, segments, count, name_of(shape.to),
              name_of(shape.from), shape.kind);
    assert_ok(sley_scan_segments(results.view, source.view, offsets.view, shape.op));
    assert_numbers(results, all.inclusive, count);
    assert_ok(sley_scan_segments_exclusive(results.view, source.view, offsets.view, shape.op));
    assert_numbers(results, all.exclusive, count);
    free(ends);
    free_scans(all);
    drop_all(source, results, offsets);
}

static bool are_equal(number a, number b)
{
    return !comes_before(a, b) && !comes_before(b, a);
}

/* Equal keys differ in their bits where they can. */
static number *keys_in_runs(sley_scalar scalar, sley_index count, sley_index longest)
{
    number *const keys = make_numbers(scalar, count, SPECIAL);
    for (sley_index k = 1, left = 0; k < count; k++) {
        if (left-- == 0)
            left = random_length(longest, count);
        else
            keys[k] = is_real(scalar) && (keys[k - 1] == 0 || isnan(keys[k - 1])) ? -keys[k - 1] : keys[k - 1];
    }
    return keys;
}

static void try_keys(form shape, sley_scalar key_type, sley_index count, sley_index longest)
{
    const scans all = start_scans(shape, count);
    number *const labels = keys_in_runs(key_type, count, longest), *const firsts = allocate((3 * count + 1) *
                                                                                            (sley_index)sizeof(number));
    number *const run_totals = firsts + count, *const run_lengths = run_totals + count;
    sley_index runs = 0;
    for (sley_index first = 0, end = 0; first < count; first = end, runs++) {
        while (end < count && are_equal(labels[end], labels[first]))
            end++;
        scan_line(all, shape, first, end - first, 1);
        firsts[runs] = labels[first];
        run_totals[runs] = all.inclusive[end - 1];
        run_lengths[runs] = end - first;
    }
    const sley_extent extent = sley_dims(count);
    const sample keys = sample_of(key_type, extent, shape.kind, labels),
                 values = sample_of(shape.from, extent, shape.kind, all.values),
                 results = sample_of(shape.to, extent, shape.kind, NULL),
                 unique = sample_of(key_type, extent, shape.kind, NULL),
                 lengths = sample_of(shape.to == SLEY_INT32 ? SLEY_INT32 : SLEY_INT64, extent, shape.kind, NULL),
                 found = sample_of(SLEY_INT64, sley_dims(1), shape.kind, NULL);
    name_case("operator %d on %jd runs of %s, in %jd %s from %s, layout %d", shape.op, runs, name_of(key_type), count,
              name_of(shape.to), name_of(shape.from), shape.kind);
    assert_ok(sley_reduce_by_key(unique.view, results.view, found.view, keys.view, values.view, shape.op));
    assert_holds(found, runs);
    assert_numbers(unique, firsts, runs);
    assert_numbers(results, run_totals, runs);
    assert_ok(sley_scan_by_key(results.view, keys.view, values.view, shape.op));
    assert_numbers(results, all.inclusive, count);
    const sample target = shape.to == shape.from ? values : results;
    assert_ok(sley_scan_by_key_exclusive(target.view, keys.view, values.view, shape.op));
    assert_numbers(target, all.exclusive, count);
    if (shape.op == SLEY_SUM && shape.to == shape.from) {
        assert_ok(sley_fill(found.view, -1));
        assert_ok(sley_run_lengths(keys.view, lengths.view, found.view, keys.view));
        assert_holds(found, runs);
        assert_numbers(keys, firsts, runs);
        assert_numbers(lengths, run_lengths, runs);
    }
    free(labels);
    free(firsts);
    free_scans(all);
    drop_all(keys, values, results, unique, lengths, found);
}

static void try_each(form shape, sley_scalar key_type)
{
    try_axis(shape, shape.kind, sley_dims(300, 50), 0);
    try_axis(shape, shape.kind, sley_dims(300, 50), 1);
    try_segments(shape, 36000, 20, 5);
    try_keys(shape, key_type, 36000, 20);
}

TEST(any_axis_of_any_extent_is_scanned)
{
    const sley_extent extents[] = {sley_dims(9001),      sley_dims(0, 5),
                                   sley_dims(1, 70),     sley_dims(3, 40001),
                                   sley_dims(40001, 3),  sley_dims(20011, 5),
                                   sley_dims(131, 1031), sley_dims(9, 9001),
                                   sley_dims(70, 33, 9), sley_dims(3, 1, 200, 2, 31)};
    for (int k = 0; k < LENGTH(extents); k++)
        for (int axis = 0; axis < extents[k].rank; axis++)
            try_axis(usual, FLAT, extents[k], axis);
    for (int axis = 0; axis < 2 && on("cuda"); axis++)
        try_axis(usual, FLAT, sley_dims(301, 20011), axis);
}

TEST(segments_and_runs_may_have_any_lengths)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        try_segments(usual, awkward_sizes[k], 9, 0);
        try_keys(usual, SLEY_FLOAT32, awkward_sizes[k], 9);
    }
    for (sley_index longest = 1; longest < 3000000; longest *= 37) {
        const sley_index count = on("cuda") ? MILLIONS / 3 : 100003;
        try_segments(usual, count, longest, random_below(20000));
        try_keys(usual, SLEY_FLOAT32, count, longest - 1);
    }
}

TEST(every_type_takes_every_operator)
{
    EACH_SCALAR(from) {
        for (sley_op op = SLEY_SUM; op <= SLEY_MAX; op++) {
            const bool is_in_turn = (from + (unsigned)op) % 4 == 0;
            if (on("cpu") || (tries_every_form() && is_in_turn))
                try_each((form){op, result_scalar(op, from), from, FLAT}, from);
        }
    }
}

TEST(totals_may_be_combined_in_another_type)
{
    try_each((form){SLEY_SUM, SLEY_INT16, SLEY_FLOAT32, SHIFTED_FIELD}, SLEY_UINT8);
    if (tries_every_form()) {
        try_each((form){SLEY_SUM, SLEY_INT64, SLEY_BOOL, FLAT}, SLEY_INT64);
        try_each((form){SLEY_MIN, SLEY_INT16, SLEY_FLOAT32, FLAT}, SLEY_INT64);
        try_axis((form){SLEY_MAX, SLEY_UINT8, SLEY_INT32, FLAT}, TRANSPOSED, sley_dims(30, 50), 0);
    }
}

TEST(any_views_will_do)
{
    for (layout kind = SHIFTED; kind < LAYOUTS && tries_every_form(); kind++) {
        const form shape = {SLEY_SUM, SLEY_INT32, SLEY_INT32, kind};
        try_each(shape, SLEY_FLOAT32);
        for (int axis = 0; axis < 3; axis++) {
            try_axis(shape, FLAT, sley_dims(20, 150, 7), axis);
            try_axis(usual, kind, sley_dims(20, 150, 7), axis);
        }
    }
    const sample row = listing(SLEY_INT32, 1, 10, 100), results = blank(SLEY_INT32, 2, 3);
    assert_ok(sley_scan_axis(results.view, sley_broadcast(row.view, sley_dims(2, 3)), 0, SLEY_SUM));
    assert_holds(results, 1, 10, 100, 2, 20, 200);
    drop_all(row, results);
}

/* The sums round, so a grouping that hung on the timing would show. */
TEST(sums_of_reals_repeat_their_bits)
{
    if (!tries_every_form())
        skip_because("only CUDA and the CPU pass totals on between tiles that run side by side");
    const sley_index count = on("cuda") ? MILLIONS : MILLIONS / 9;
    number *const labels = keys_in_runs(SLEY_INT32, count, 30000);
    const sample keys = sample_of(SLEY_INT32, sley_dims(count), FLAT, labels), results = blank(SLEY_FLOAT32, count);
    sley_array values = sley_create(float, count);
    float *const first = allocate(count * (sley_index)sizeof *first);
    assert_ok(sley_fill_random(values, 1));
    assert_ok(sley_scan_by_key(results.view, keys.view, values, SLEY_SUM));
    assert_ok(sley_download(first, count, results.view));
    for (int run = 0; run < 8; run++) {
        assert_ok(sley_scan_by_key(results.view, keys.view, values, SLEY_SUM));
        assert_elements(results, first, count);
    }
    free(labels);
    free(first);
    drop_all(keys, results);
    destroy_all(values);
}

TEST(outputs_may_replace_inputs_in_a_replay)
{
    const sample keys = listing(SLEY_FLOAT32, 7, 7, -0.0, 0, 7), values = listing(SLEY_INT32, 1, 2, 4, 8, 16),
                 offsets = listing(SLEY_INT32, 1, 1, 4), count = blank(SLEY_INT64, 1);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_scan_segments(values.view, values.view, offsets.view, SLEY_SUM));
    assert_ok(sley_reduce_by_key(keys.view, values.view, count.view, keys.view, values.view, SLEY_SUM));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_holds(keys, 7, -0.0, 7, 0, 7);
    assert_holds(values, 3, 20, 16, 14, 16);
    assert_holds(count, 3);
    assert_ok(sley_replay(sequence));
    assert_holds(values, 3, 20, 36, 50, 16);
    assert_holds(count, 5);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(keys, values, offsets, count);
}

TEST(bad_offsets_fail_once)
{
    static const number cases[][3] = {{0, 3, 2}, {-1, 2, 4}, {0, 2, 5}, {0, 2, 0x1p32 + 3}};
    const sample values = listing(SLEY_INT32, 0, 0, 0, 0);
    for (int k = 0; k < LENGTH(cases); k++) {
        const sample offsets = sample_of(SLEY_INT64, sley_dims(3), FLAT, cases[k]);
        assert_fails(SLEY_ERROR_CHECK, "runs backwards or leaves a source of 4",
                     once_done(sley_scan_segments(values.view, values.view, offsets.view, SLEY_SUM)));
        assert_holds(values, 0, 0, 0, 0);
        drop_all(offsets);
    }
    drop_all(values);
}

TEST(wrong_arguments_are_named)
{
    sley_array table = sley_zeros(int, 2, 3), six = sley_zeros(int, 6), two = sley_zeros(int, 2),
               bytes = sley_zeros(uint8_t, 6), pairs = sley_zeros(sley_int2, 6), count = sley_zeros(int64_t);
    assert_fails(SLEY_ERROR_RANK, "sley_scan_axis: argument source has rank 2, so no axis 2",
                 sley_scan_axis(table, table, 2, SLEY_SUM));
    assert_fails(SLEY_ERROR_RANK, "so no axis -1", sley_scan_axis_exclusive(table, table, -1, SLEY_SUM));
    assert_fails(SLEY_ERROR_SIZE, "destination has extent (3, 2), but it must have (2, 3)",
                 sley_scan_axis(sley_transpose(table), table, 0, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "offsets holds uint8_t, but it must hold int32_t or int64_t",
                 sley_scan_segments(six, six, bytes, SLEY_SUM));
    assert_fails(SLEY_ERROR_SIZE, "offsets has 0 elements, but it must have at least 1",
                 sley_scan_segments(six, six, sley_slice(two, 0, 0, 0, 1), SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "destination holds uint8_t, but it must hold any int32_t",
                 sley_scan_segments_exclusive(bytes, six, two, SLEY_MIN));
    assert_fails(SLEY_ERROR_SIZE, "sley_scan_by_key: argument keys has 2 elements, but it must have 6",
                 sley_scan_by_key(six, two, six, SLEY_SUM));
    assert_fails(SLEY_ERROR_TYPE, "keys holds sley_int2, but it must hold integers or real numbers",
                 sley_scan_by_key(six, pairs, six, SLEY_SUM));
    assert_fails(SLEY_ERROR_SIZE, "totals has 2 elements, but it must have at least 6",
                 sley_reduce_by_key(six, two, count, six, six, SLEY_SUM));
    assert_fails(SLEY_ERROR_SIZE, "values has 2 elements, but it must have 6",
                 sley_reduce_by_key(six, table, count, six, two, SLEY_SUM));
    assert_fails(SLEY_ERROR_ARGUMENT, "need offsets: use sley_reduce_segments",
                 sley_reduce_by_key(six, table, count, six, six, SLEY_ARGMIN));
    assert_fails(SLEY_ERROR_TYPE, "unique_keys holds uint8_t, but argument keys holds int32_t",
                 sley_run_lengths(bytes, table, count, six));
    assert_fails(SLEY_ERROR_TYPE, "lengths holds uint8_t, but it must hold int32_t or int64_t",
                 sley_run_lengths(six, bytes, count, six));
    assert_fails(SLEY_ERROR_ARGUMENT, "unique_keys overlaps argument lengths",
                 sley_run_lengths(six, six, count, table));
    destroy_all(table, six, two, bytes, pairs, count);
}

RUN_TESTS(CASE(any_axis_of_any_extent_is_scanned), CASE(segments_and_runs_may_have_any_lengths),
          CASE(every_type_takes_every_operator), CASE(totals_may_be_combined_in_another_type), CASE(any_views_will_do),
          CASE(sums_of_reals_repeat_their_bits), CASE(outputs_may_replace_inputs_in_a_replay),
          CASE(bad_offsets_fail_once), CASE(wrong_arguments_are_named))
