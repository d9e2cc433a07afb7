/* Reductions and scans with a program's own operators. */
#include "operator_kernels.h"
#include "samples.h"

typedef struct algebra {
    sley_op op;
    sley_type type;
    void (*append)(void *total, const void *next);
} algebra;

#define DEFINE_ALGEBRA(T)                                          \
    static void append_##T(void *total, const void *next)          \
    {                                                              \
        *(T *)total = chain_##T(*(T *)total, *(const T *)next);    \
    }                                                              \
    static algebra algebra_of_##T(void)                            \
    {                                                              \
        return (algebra){then_##T(), sley_type_of(T), append_##T}; \
    }
DEFINE_ALGEBRA(map3)
DEFINE_ALGEBRA(map8)
DEFINE_ALGEBRA(map20)
DEFINE_ALGEBRA(map128)

/* The scales are odd, so that no map hides those before it. The caller frees them, as with the identities. */
static char *random_maps(algebra maps, sley_index count)
{
    char *const elements = allocate(count * maps.type.size);
    random_bytes(elements, (size_t)count * maps.type.size);
    for (sley_index k = 0; k < count; k++)
        elements[k * maps.type.size] |= 1;
    return elements;
}

static char *identities(algebra maps, sley_index count)
{
    char *const elements = allocate(count * maps.type.size);
    for (sley_index k = 0; k < count; k++)
        elements[k * maps.type.size] = 1;
    return elements;
}

static void try_reduction(algebra maps, layout kind, sley_index rows, sley_index columns, int axis)
{
    const sley_index size = maps.type.size, count = axis == 0 ? columns : rows;
    char *const elements = random_maps(maps, rows * columns), *const expected = identities(maps, count);
    for (sley_index k = 0; k < rows * columns; k++)
        maps.append(expected + (axis == 0 ? k % columns : k / columns) * size, elements + k * size);
    const sample source = sample_of_elements(maps.type, sley_dims(rows, columns), kind, elements),
                 results = sample_of_elements(maps.type, sley_dims(count), REVERSED, NULL);
    name_case("axis %d of %ld x %ld maps of %ld bytes, layout %d", axis, rows, columns, size, kind);
    assert_ok(count == 1 ? sley_reduce(results.view, source.view, maps.op)
                         : sley_reduce_axes(results.view, source.view, sley_dims(axis), maps.op));
    assert_elements(results, expected, count);
    free(elements);
    free(expected);
    drop_all(source, results);
}

static void try_segments(algebra maps)
{
    static const number ends[] = {0, 0, 1, 33, 66, 600, 9000, 9000};
    const sley_index size = maps.type.size, count = LENGTH(ends) - 1;
    char *const elements = random_maps(maps, 9000), *const expected = identities(maps, count);
    for (sley_index segment = 0; segment < count; segment++)
        for (sley_index k = (sley_index)ends[segment]; k < (sley_index)ends[segment + 1]; k++)
            maps.append(expected + segment * size, elements + k * size);
    const sample source = sample_of_elements(maps.type, sley_dims(9000), FLAT, elements),
                 results = sample_of_elements(maps.type, sley_dims(count), FLAT, NULL),
                 offsets = sample_of(SLEY_INT32, sley_dims(count + 1), FLAT, ends);
    name_case("segments of maps of %ld bytes", size);
    assert_ok(sley_reduce_segments(results.view, source.view, offsets.view, maps.op));
    assert_elements(results, expected, count);
    free(elements);
    free(expected);
    drop_all(source, results, offsets);
}

static void try_scan(algebra maps, layout kind, sley_index count)
{
    const sley_index size = maps.type.size;
    char *const elements = random_maps(maps, count), *const totals = identities(maps, count + 1);
    for (sley_index k = 0; k < count; k++)
        maps.append(memcpy(totals + (k + 1) * size, totals + k * size, (size_t)size), elements + k * size);
    const sample source = sample_of_elements(maps.type, sley_dims(count), kind, elements),
                 results = sample_of_elements(maps.type, sley_dims(count), kind, NULL);
    name_case("a scan of %ld maps of %ld bytes, layout %d", count, size, kind);
    assert_ok(sley_scan(results.view, source.view, maps.op));
    assert_elements(results, totals + size, count);
    assert_ok(sley_scan_exclusive(source.view, source.view, maps.op));
    assert_elements(source, totals, count);
    free(elements);
    free(totals);
    drop_all(source, results);
}

/* The maps form a table. Each row has a key of its own, so its runs are the rows. */
static void try_lines(algebra maps, sley_index rows, sley_index columns)
{
    const sley_index size = maps.type.size, count = rows * columns;
    char *const elements = random_maps(maps, count), *const along = identities(maps, count),
                *const down = identities(maps, count), *const totals = identities(maps, rows);
    number *const row_numbers = make_numbers(SLEY_INT32, count, CONSTANT);
    for (sley_index k = 0; k < count; k++) {
        const sley_index row = k / columns;
        row_numbers[k] = row;
        maps.append(totals + row * size, elements + k * size);
        memcpy(along + k * size, totals + row * size, (size_t)size);
        if (row + 1 < rows)
            maps.append(memcpy(down + (k + columns) * size, down + k * size, (size_t)size), elements + k * size);
    }
    const sample source = sample_of_elements(maps.type, sley_dims(rows, columns), FLAT, elements),
                 results = sample_of_elements(maps.type, sley_dims(rows, columns), FLAT, NULL),
                 keys = sample_of(SLEY_INT32, sley_dims(count), FLAT, row_numbers), firsts = blank(SLEY_INT32, count),
                 runs = blank(SLEY_INT64, 1);
    name_case("lines of %jd x %jd maps of %jd bytes", rows, columns, size);
    assert_ok(sley_reduce_by_key(firsts.view, results.view, runs.view, keys.view, source.view, maps.op));
    assert_elements(results, totals, rows);
    assert_ok(sley_scan_by_key(results.view, keys.view, source.view, maps.op));
    assert_elements(results, along, count);
    assert_ok(sley_scan_axis_exclusive(results.view, source.view, 0, maps.op));
    assert_elements(results, down, count);
    if (tries_every_form()) {
        assert_ok(sley_scan_axis(source.view, source.view, 1, maps.op));
        assert_elements(source, along, count);
    }
    free(elements);
    free(along);
    free(down);
    free(totals);
    free(row_numbers);
    drop_all(source, results, keys, firsts, runs);
}

TEST(lines_and_runs_are_combined_in_order)
{
    const algebra all[] = {algebra_of_map20(), algebra_of_map128(), algebra_of_map3(), algebra_of_map8()};
    for (int k = 0; k < (tries_every_form() ? LENGTH(all) : 1); k++) {
        try_lines(all[k], 9001, 7);
        try_lines(all[k], 3, 40001);
    }
}

TEST(a_struct_is_combined_in_order)
{
    const algebra maps = algebra_of_map20();
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        if (tries_every_form() || awkward_sizes[k] == 0 || awkward_sizes[k] > 64)
            try_reduction(maps, FLAT, 1, awkward_sizes[k], 1);
        try_scan(maps, FLAT, awkward_sizes[k]);
    }
    try_reduction(maps, FLAT, 50, 300, 1);
    try_reduction(maps, FLAT, 300, 50, 0);
    try_segments(maps);
    try_scan(maps, FLAT, on("cuda") ? MILLIONS : 400000);
}

TEST(its_size_may_be_anything_up_to_the_limit)
{
    const algebra all[] = {algebra_of_map128(), algebra_of_map3(), algebra_of_map8()};
    try_scan(all[0], FLAT, 200);
    for (int k = 0; k < LENGTH(all) && tries_every_form(); k++) {
        for (layout kind = FLAT; kind <= TRANSPOSED; kind += TRANSPOSED) {
            try_reduction(all[k], kind, 1, 100000, 1);
            try_reduction(all[k], kind, 700, 5, 1);
            try_reduction(all[k], kind, 1500, 40, 0);
            try_scan(all[k], kind, 100000);
        }
        try_segments(all[k]);
    }
}

TEST(records_in_blocks_may_be_the_source)
{
    enum { COUNT = 1001 };
    static map20 totals[COUNT];
    map20 *const host = (void *)random_maps(algebra_of_map20(), COUNT);
    sley_array records = sley_create_records(map20, COUNT);
    const sample results = sample_of_elements(sley_type_of(map20), sley_dims(COUNT), FLAT, NULL);
    for (int k = 0; k < COUNT; k++)
        totals[k] = k > 0 ? chain_map20(totals[k - 1], host[k]) : host[k];
    assert_ok(sley_upload(records, host, COUNT));
    assert_ok(sley_reduce(sley_project(results.view, 0), records, then_map20()));
    assert_elements(results, &totals[COUNT - 1], 1);
    assert_ok(sley_scan(results.view, records, then_map20()));
    assert_elements(results, totals, COUNT);
    assert_fails(SLEY_ERROR_TYPE, "destination holds record map20 of width 8, but it must hold plain structs",
                 sley_scan(records, records, then_map20()));
    free(host);
    assert_ok(sley_destroy(&records));
    drop_all(results);
}

TEST(an_operator_on_numbers_takes_a_field_and_can_be_replayed)
{
    const sample marks = sample_of(SLEY_INT32, sley_dims(6), SHIFTED_FIELD, (const number[]){0, 5, 0, 0, 7, 0});
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_scan_exclusive(marks.view, marks.view, carry_forward()));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_holds(marks, 0, 0, 5, 5, 5, 7);
    assert_ok(sley_replay(sequence));
    assert_holds(marks, 0, 0, 0, 5, 5, 5);
    assert_ok(sley_destroy_sequence(&sequence));
    drop_all(marks);
}

TEST(wrong_arguments_are_named)
{
    sley_array whole = sley_create(int, 1), real = sley_create(float, 1);
    assert_int_equal(carry_forward(), carry_forward());
    assert_fails(SLEY_ERROR_TYPE, "destination holds float, but operator carry_forward is for int32_t",
                 sley_reduce(real, whole, carry_forward()));
    assert_fails(SLEY_ERROR_TYPE, "source holds float, but operator carry_forward is for int32_t",
                 sley_scan(whole, real, carry_forward()));
    assert_fails(SLEY_ERROR_TYPE, "operator then_map8 is for a struct of 8 bytes",
                 sley_scan(whole, whole, then_map8()));
    if (on("cuda") || on("opencl"))
        assert_fails(SLEY_ERROR_COMPILE,
                     "asserting_sum: an operator, a predicate or a comparison can't use sley_assert",
                     sley_scan(whole, whole, asserting_sum()));
    destroy_all(whole, real);
}

RUN_TESTS(CASE(a_struct_is_combined_in_order), CASE(lines_and_runs_are_combined_in_order),
          CASE(its_size_may_be_anything_up_to_the_limit), CASE(records_in_blocks_may_be_the_source),
          CASE(an_operator_on_numbers_takes_a_field_and_can_be_replayed), CASE(wrong_arguments_are_named))
