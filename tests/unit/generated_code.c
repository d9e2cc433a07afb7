/* Generated code against the host compiler's loops, bit for bit: at each width of vector, and with every tail. The
 * arrays end at a page that can't be touched. */
#include "generated_kernels.h"
#include "generated_support.h"

enum { ROWS = 21, COLUMNS = 139, FEWEST_COLUMNS = 9, MOST_LANES = 64, OUTPUTS = 5 };

static void require_generator(const sley_kernel_ *kernel)
{
    wants_every_width = kernel == sley_kernel_of_colours() || kernel == sley_kernel_of_row_totals();
    require_explanation(kernel, "generated code runs");
}

/* The outputs come first. */
enum { TO_F, TO_D, TO_L, TO_B, TO_P, F, D, N, RGB, P, OPERANDS };

static void make_operands(guarded *all, sley_index rows, sley_index columns)
{
    const sley_type types[OPERANDS] = {
        sley_type_of(float), sley_type_of(double), sley_type_of(int64_t), sley_type_of(uint8_t), sley_type_of(pixel),
        sley_type_of(float), sley_type_of(double), sley_type_of(int),     sley_type_of(uint8_t), sley_type_of(pixel)};
    for (int k = 0; k < OPERANDS; k++) {
        all[k] = new_guarded(types[k], k == RGB ? sley_dims(rows, columns, 3) : sley_dims(rows, columns));
        random_bytes(all[k].bytes, all[k].size);
    }
    for (sley_index k = 0; k < rows * columns; k++) {
        ((float *)all[F].bytes)[k] = random_real();
        ((double *)all[D].bytes)[k] = random_real() / 1.1;
        ((int *)all[N].bytes)[k] /= 2;
        ((pixel *)all[P].bytes)[k].is_lit = k % 2;
        ((pixel *)all[P].bytes)[k].depth = random_real();
    }
}

/* Runs a kernel on the last `columns` of each row. */
typedef sley_status launcher(const guarded *all, sley_index columns);

static void clear_outputs(const guarded *all)
{
    for (int k = 0; k < OUTPUTS; k++)
        memset(all[k].bytes, 0x5a, all[k].size);
}

static void compare(launcher *launch, const guarded *all, sley_index columns)
{
    char *expected[OUTPUTS];
    use_code("host", widths[0]);
    clear_outputs(all);
    assert_ok(launch(all, columns));
    for (int k = 0; k < OUTPUTS; k++)
        expected[k] = memcpy(allocate((sley_index)all[k].size), all[k].bytes, all[k].size);
    for (int width = 0; width < LENGTH(widths); width++) {
        if (!is_tried(widths[width]))
            continue;
        use_code("generated", widths[width]);
        clear_outputs(all);
        assert_ok(launch(all, columns));
        for (int k = 0; k < OUTPUTS; k++)
            for (size_t byte = 0; byte < all[k].size; byte++)
                if (all[k].bytes[byte] != expected[k][byte])
                    fail_msg("with %s bits and %ld columns, output %d differs at element %zu", widths[width], columns,
                             k, byte / all[k].array.type.size);
    }
    for (int k = 0; k < OUTPUTS; k++)
        free(expected[k]);
}

static void compare_tails(const sley_kernel_ *kernel, launcher *launch, sley_index fewest)
{
    guarded all[OPERANDS];
    require_generator(kernel);
    make_operands(all, ROWS, COLUMNS);
    for (sley_index columns = fewest; columns <= FEWEST_COLUMNS + MOST_LANES; columns++)
        compare(launch, all, columns);
    compare(launch, all, COLUMNS);
    free_guarded(all, OPERANDS);
}

static sley_extent origin_for(const guarded *all, sley_index columns)
{
    return sley_dims(0, all[F].array.extent.size[1] - columns);
}

static sley_extent extent_for(const guarded *all, sley_index columns)
{
    return sley_dims(all[F].array.extent.size[0], columns);
}

static const weights some_weights = {{0.3F, -1.7F, 2.1F, 0.9F, 1.3F, -0.1F, 0.7F, 1.1F, -2.3F}, 5};

#define TEST_KERNEL(name)                                                                                       \
    static sley_status launch_##name(const guarded *all, sley_index columns)                                    \
    {                                                                                                           \
        return sley_launch_at(name, origin_for(all, columns), extent_for(all, columns), all[TO_F].array,        \
                              all[TO_D].array, all[TO_L].array, all[TO_B].array, all[TO_P].array, all[F].array, \
                              all[D].array, all[N].array, all[RGB].array, all[P].array, some_weights);          \
    }                                                                                                           \
    TEST(name##_agree)                                                                                          \
    {                                                                                                           \
        compare_tails(sley_kernel_of_##name(), launch_##name, FEWEST_COLUMNS);                                  \
    }

TEST_KERNEL(divergent_loop)
TEST_KERNEL(jumps)
TEST_KERNEL(clamped)
TEST_KERNEL(periodic)
TEST_KERNEL(interleaved)
TEST_KERNEL(upwind)
TEST_KERNEL(gathers)
TEST_KERNEL(local_arrays)
TEST_KERNEL(integers)
TEST_KERNEL(inline_math)
TEST_KERNEL(library_math)
TEST_KERNEL(complex_operators)
TEST_KERNEL(complex_functions)

static sley_status launch_guarded_copy(const guarded *all, sley_index columns)
{
    return sley_launch_at(guarded_copy, origin_for(all, columns), extent_for(all, columns), all[TO_F].array,
                          all[F].array, 2);
}

TEST(assertions_fail_alike)
{
    compare_tails(sley_kernel_of_guarded_copy(), launch_guarded_copy, FEWEST_COLUMNS);
    guarded all[OPERANDS];
    char expected[512];
    make_operands(all, ROWS, COLUMNS);
    for (int column = 0; column < COLUMNS; column += 23) {
        float *const wrong = (float *)all[F].bytes + 7L * COLUMNS + column;
        *wrong = 3;
        use_code("host", "256");
        assert_int_equal(launch_guarded_copy(all, COLUMNS), SLEY_ERROR_CHECK);
        (void)snprintf(expected, sizeof expected, "%s", sley_error());
        use_code("generated", "256");
        clear_outputs(all);
        assert_int_equal(launch_guarded_copy(all, COLUMNS), SLEY_ERROR_CHECK);
        assert_string_equal(sley_error(), expected);
        assert_int_equal(all[TO_F].bytes[(char *)wrong - all[F].bytes], 0x5a);
        *wrong = 0;
    }
    free_guarded(all, OPERANDS);
}

static sley_status launch_colours(const guarded *all, sley_index columns)
{
    const sley_array all_bytes =
        sley_reshape(sley_reinterpret(uint8_t, all[TO_L].array), sley_dims(8 * ROWS * COLUMNS));
    const sley_array bytes =
        sley_reshape(sley_slice(all_bytes, 0, 5 * ROWS * COLUMNS, 3 * ROWS * COLUMNS, 1), sley_dims(ROWS, COLUMNS, 3));
    const sley_array reals = sley_reshape(sley_reinterpret(float, all[TO_D].array), sley_dims(ROWS, COLUMNS, 2));
    return sley_launch_at(colours, origin_for(all, columns), extent_for(all, columns), bytes, reals, all[RGB].array);
}

TEST(interleaved_stores_agree)
{
    compare_tails(sley_kernel_of_colours(), launch_colours, FEWEST_COLUMNS);
}

#define TRANSPOSED(k) sley_transpose(all[k].array)
#define LAUNCH_TRANSPOSED(name)                                                                                      \
    static sley_status launch_transposed_##name(const guarded *all, sley_index rows)                                 \
    {                                                                                                                \
        return sley_launch_at(name, sley_dims(COLUMNS - rows, 0), sley_dims(rows, ROWS), TRANSPOSED(TO_F),           \
                              TRANSPOSED(TO_D), TRANSPOSED(TO_L), TRANSPOSED(TO_B), TRANSPOSED(TO_P), TRANSPOSED(F), \
                              TRANSPOSED(D), TRANSPOSED(N), sley_permute(all[RGB].array, sley_dims(1, 0, 2)),        \
                              TRANSPOSED(P), some_weights);                                                          \
    }

LAUNCH_TRANSPOSED(clamped)
LAUNCH_TRANSPOSED(periodic)

TEST(column_major_views_agree)
{
    enum { SHORTEST_COLUMN = 32 }; /* that the lanes go down */
    compare_tails(sley_kernel_of_clamped(), launch_transposed_clamped, SHORTEST_COLUMN);
    compare_tails(sley_kernel_of_periodic(), launch_transposed_periodic, SHORTEST_COLUMN);
}

TEST(short_rows_are_joined)
{
    require_generator(sley_kernel_of_interleaved());
    for (sley_index columns = 3; columns <= 4; columns++) {
        guarded all[OPERANDS];
        make_operands(all, 151, columns);
        compare(launch_interleaved, all, columns);
        compare(launch_divergent_loop, all, columns - 2);
        free_guarded(all, OPERANDS);
    }
}

static sley_array first_column(sley_array array)
{
    return sley_project(sley_transpose(array), 0);
}

static sley_status launch_row_totals(const guarded *all, sley_index columns)
{
    return row_totals(sley_dims(ROWS), all[TO_F].array, first_column(all[TO_L].array), all[N].array, columns);
}

/* Real sums are reordered only in large arrays. */
TEST(shared_loops_agree)
{
    guarded all[OPERANDS];
    require_generator(sley_kernel_of_row_totals());
    make_operands(all, ROWS, 13001);
    for (sley_index columns = 0; columns <= 2 * MOST_LANES + 1; columns += 1 + columns / MOST_LANES * 20)
        compare(launch_row_totals, all, columns);
    compare(launch_row_totals, all, 13001);
    free_guarded(all, OPERANDS);
}

TEST(a_section_has_the_sums_of_the_whole)
{
    enum { HEIGHT = 300, WIDTH = 1003 };
    require_generator(sley_kernel_of_row_sums());
    use_code("auto", "256");
    guarded reals = new_guarded(sley_type_of(float), sley_dims(HEIGHT, WIDTH));
    float whole[HEIGHT], one = 0;
    for (int k = 0; k < HEIGHT * WIDTH; k++)
        ((float *)reals.bytes)[k] = random_real();
    sley_array all_sums = sley_wrap(whole, HEIGHT), one_sum = sley_wrap(&one, 1);
    assert_ok(row_sums(all_sums.extent, all_sums, reals.array));
    for (int row = 0; row < HEIGHT; row += 37) {
        assert_ok(row_sums(one_sum.extent, one_sum, sley_slice(reals.array, 0, row, 1, 1)));
        assert_memory_equal(&one, &whole[row], sizeof one);
    }
    destroy_all(all_sums, one_sum);
    free_guarded(&reals, 1);
}

static sley_status launch_totals(const guarded *all, sley_index columns)
{
    int *const results = (int *)all[TO_F].bytes;
    int bins[4] = {0}, top = 0;
    sley_array bins_array = sley_wrap(bins, 4), top_array = sley_wrap(&top, 1);
    const sley_status status = sley_launch_at(totals, origin_for(all, columns), extent_for(all, columns), all[N].array,
                                              sley_project(first_column(all[TO_L].array), 0), top_array, bins_array);
    destroy_all(bins_array, top_array);
    memcpy(results, bins, sizeof bins);
    results[4] = top;
    return status;
}

TEST(reductions_and_atomics_agree)
{
    compare_tails(sley_kernel_of_totals(), launch_totals, FEWEST_COLUMNS);
}

static sley_status launch_tiled_rows(const guarded *all, sley_index columns)
{
    return tiled_rows(sley_dims(ROWS * 32), first_column(all[TO_F].array), all[F].array, columns);
}

static sley_status launch_tiled_mirror(const guarded *all, sley_index columns)
{
    return sley_launch_at(tiled_mirror, origin_for(all, columns), extent_for(all, columns), all[TO_F].array,
                          all[F].array);
}

TEST(tiles_agree)
{
    compare_tails(sley_kernel_of_tiled_rows(), launch_tiled_rows, 0);
    compare_tails(sley_kernel_of_tiled_mirror(), launch_tiled_mirror, 1);
}

enum { BODIES = 200 };

static sley_status launch_fields(sley_array moved, sley_array fixed, sley_index count)
{
    const sley_index start = count % 2 * 3; /* within a block, or not */
    const sley_array places = sley_slice(sley_field_view(fixed, body, place[0]), 0, start, BODIES - start, 1);
    return sley_launch_at(fields, sley_dims(count % 19), sley_dims(count), sley_field_view(moved, body, mass), places,
                          fixed);
}

static sley_status launch_attract(const guarded *all, sley_index count)
{
    body plain[BODIES];
    for (int k = 0; k < BODIES; k++)
        plain[k] = (body){{((float *)all[F].bytes)[k], (float)k}, ((double *)all[D].bytes)[k]};
    sley_array given = sley_wrap(plain, BODIES), moved = sley_create_records(body, BODIES),
               fixed = sley_create_records(body, BODIES);
    assert_ok(sley_copy(moved, given));
    assert_ok(sley_copy(fixed, given));
    const sley_status status = sley_launch_at(attract, sley_dims(count % 19), sley_dims(count), moved, fixed);
    assert_ok(launch_fields(moved, fixed, count));
    assert_ok(sley_copy(given, moved));
    destroy_all(given, moved, fixed);
    for (int k = 0; k < BODIES; k++)
        ((double *)all[TO_D].bytes)[k] = plain[k].mass;
    return status;
}

TEST(records_agree)
{
    require_generator(sley_kernel_of_fields());
    compare_tails(sley_kernel_of_attract(), launch_attract, 1);
}

/* Its planes are large enough to be taken in bands of rows, the last of which is shorter. */
TEST(blocking_takes_each_index_once)
{
    enum { PLANES = 5, HEIGHT = 103, WIDTH = 1001 };
    assert_ok(sley_use_device("cpu"));
    use_code("auto", "256");
    sley_array from = counting(sley_dims(PLANES + 2, HEIGHT + 1, WIDTH)), to = sley_zeros(int, PLANES, HEIGHT, WIDTH);
    sley_array least = sley_create(int), most = sley_create(int);
    for (int launch = 0; launch < 3; launch++)
        assert_ok(planes(to.extent, to, from));
    assert_ok(sley_reduce(least, to, SLEY_MIN));
    assert_ok(sley_reduce(most, to, SLEY_MAX));
    assert_ints(least, 3 * (2 * HEIGHT + 1) * WIDTH);
    assert_ints(most, 3 * (2 * HEIGHT + 1) * WIDTH);
    destroy_all(from, to, least, most);
}

RUN_TESTS(CASE(blocking_takes_each_index_once), CASE(divergent_loop_agree), CASE(jumps_agree), CASE(clamped_agree),
          CASE(periodic_agree), CASE(interleaved_agree), CASE(upwind_agree), CASE(interleaved_stores_agree),
          CASE(gathers_agree), CASE(local_arrays_agree), CASE(integers_agree), CASE(inline_math_agree),
          CASE(library_math_agree), CASE(short_rows_are_joined), CASE(shared_loops_agree),
          CASE(a_section_has_the_sums_of_the_whole), CASE(reductions_and_atomics_agree), CASE(tiles_agree),
          CASE(records_agree), CASE(complex_operators_agree), CASE(complex_functions_agree),
          CASE(column_major_views_agree), CASE(assertions_fail_alike))
