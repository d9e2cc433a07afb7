/* A chain of steps in one generated loop, against the host compiler's loops run one by one. */
#include "generated_chain_kernels.h"
#include "generated_support.h"

enum { ROWS = 37, COLUMNS = 301, FLOAT_GRIDS = 2, GRIDS = FLOAT_GRIDS + 2 };

/* Views of the grids, with a row of numbers and a total. */
typedef struct operands {
    sley_array source, floats, doubles, marks, columns, total;
} operands;

typedef struct world {
    guarded memory[GRIDS + 2];
    operands views;
} world;

typedef struct chain_case {
    void (*calls)(const operands *on);
    const char *report;
    sley_index columns;
    bool is_transposed, has_nan;
} chain_case;

__attribute__((constructor)) static void ask_for_fusion(void)
{
    (void)setenv("SLEY_EXPLAIN", "1", 1);
    (void)setenv("SLEY_FUSE", "always", 1);
}

static world make_world(const chain_case *wanted)
{
    const sley_type types[GRIDS] = {sley_type_of(float), sley_type_of(float), sley_type_of(double),
                                    sley_type_of(uint8_t)};
    const sley_extent extent = sley_dims(ROWS, wanted->columns);
    sley_array grids[GRIDS];
    world made;
    for (int k = 0; k < GRIDS; k++) {
        made.memory[k] = new_guarded(types[k], extent);
        grids[k] = wanted->is_transposed ? sley_transpose(made.memory[k].array) : made.memory[k].array;
    }
    made.memory[GRIDS] = new_guarded(sley_type_of(float), sley_dims(grids[0].extent.size[1]));
    made.memory[GRIDS + 1] = new_guarded(sley_type_of(double), (sley_extent){0});
    for (sley_index k = 0; k < ROWS * wanted->columns; k++) {
        ((float *)made.memory[0].bytes)[k] = wanted->has_nan && k % 7 == 0 ? NAN : (float)(k * 7919 % 2003) / 700 - 1;
        ((double *)made.memory[FLOAT_GRIDS].bytes)[k] = (double)(k % 11) / 7;
        made.memory[FLOAT_GRIDS + 1].bytes[k] = (char)(k % 100);
    }
    for (sley_index k = 0; k < grids[0].extent.size[1]; k++)
        ((float *)made.memory[GRIDS].bytes)[k] = (float)k / 333;
    made.views =
        (operands){grids[0], grids[1], grids[2], grids[3], made.memory[GRIDS].array, made.memory[GRIDS + 1].array};
    return made;
}

static void replay(const chain_case *wanted, const operands *on)
{
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    wanted->calls(on);
    start_hearing_stderr();
    const sley_status status = sley_end_sequence(&sequence);
    assert_contains(stop_hearing_stderr(), wanted->report);
    assert_ok(status);
    assert_ok(sley_replay(sequence));
    assert_ok(sley_destroy_sequence(&sequence));
}

static void compare(chain_case wanted)
{
    require_explanation(sley_kernel_of_negate(), "generated code");
    for (int width = 0; width < LENGTH(widths); width++) {
        if (!is_tried(widths[width]))
            continue;
        world plain = make_world(&wanted), fused = make_world(&wanted);
        use_code("host", widths[width]);
        wanted.calls(&plain.views);
        use_code("generated", widths[width]);
        replay(&wanted, &fused.views);
        for (int k = 0; k < LENGTH(plain.memory); k++)
            assert_memory_equal(plain.memory[k].bytes, fused.memory[k].bytes, plain.memory[k].size);
        free_guarded(plain.memory, LENGTH(plain.memory));
        free_guarded(fused.memory, LENGTH(fused.memory));
    }
}

/* If the sum saw the negation it would become a difference, which gives a NaN the other sign. */
static void mix_types(const operands *on)
{
    const sley_extent extent = on->source.extent;
    assert_ok(negate(extent, on->floats, on->source));
    assert_ok(add_columns(extent, on->floats, on->columns));
    assert_ok(blend(extent, on->doubles, on->floats, 0.7));
    assert_ok(mark_large(extent, on->marks, on->doubles));
}

TEST(steps_of_several_types_share_a_loop)
{
    compare((chain_case){mix_types, "4 steps fused in one loop", COLUMNS, .has_nan = true});
}

/* A compiler that saw the constant would round the function better than the C library does. */
static void pass_constant(const operands *on)
{
    assert_ok(mark_all(on->source.extent, on->marks));
    assert_ok(take_gamma(on->source.extent, on->floats, on->marks));
    assert_ok(negate(on->source.extent, on->source, on->floats));
}

TEST(no_constant_is_folded_into_the_next_step)
{
    compare((chain_case){pass_constant, "3 steps fused in one loop", .columns = COLUMNS});
}

static void use_temporary(const operands *on)
{
    const sley_extent extent = on->source.extent;
    sley_array between = sley_create_as(on->source.type, extent);
    assert_ok(sley_fill(between, 0.5));
    assert_ok(add_columns(extent, between, on->columns));
    assert_ok(sley_copy(on->floats, between));
    assert_ok(negate(extent, on->floats, on->floats));
    assert_ok(sley_destroy(&between));
}

TEST(fills_copies_and_short_rows_join_it)
{
    compare((chain_case){use_temporary, "4 steps fused in one loop", .columns = 3});
}

static void negate_and_add(const operands *on)
{
    assert_ok(negate(on->source.extent, on->floats, on->source));
    assert_ok(add_columns(on->source.extent, on->floats, on->columns));
    assert_ok(negate(on->source.extent, on->source, on->floats));
}

TEST(transposed_views_share_a_loop)
{
    compare((chain_case){negate_and_add, "3 steps fused in one loop", COLUMNS, .is_transposed = true});
}

static void sum_temporary(const operands *on)
{
    sley_array between = sley_create_as(on->source.type, on->source.extent);
    assert_ok(negate(between.extent, on->floats, on->source));
    assert_ok(negate(between.extent, between, on->floats));
    assert_ok(add_columns(between.extent, between, on->columns));
    assert_ok(sley_reduce(on->total, between, SLEY_SUM));
    assert_ok(sley_destroy(&between));
}

static void scan_in_place(const operands *on)
{
    assert_ok(add_columns(on->source.extent, on->source, on->columns));
    assert_ok(negate(on->source.extent, on->source, on->source));
    assert_ok(sley_scan(on->source, on->source, SLEY_SUM));
}

TEST(one_loop_feeds_an_algorithm)
{
    compare((chain_case){sum_temporary, "4 steps fused inside the algorithm's loops, as one", .columns = COLUMNS});
    compare((chain_case){scan_in_place, "3 steps fused inside the algorithm's loops, as one", .columns = COLUMNS});
}

static void start_with_border(const operands *on)
{
    assert_ok(take_next(on->source.extent, on->floats, on->source));
    assert_ok(add_columns(on->source.extent, on->floats, on->columns));
    assert_ok(negate(on->source.extent, on->floats, on->floats));
}

static void end_with_loop(const operands *on)
{
    assert_ok(negate(on->source.extent, on->floats, on->source));
    assert_ok(add_columns(on->source.extent, on->floats, on->columns));
    assert_ok(halve(on->source.extent, on->floats));
}

TEST(steps_with_borders_or_loops_keep_their_own_loops)
{
    compare((chain_case){start_with_border, "3 steps fused piece by piece", .columns = COLUMNS});
    compare((chain_case){end_with_loop, "3 steps fused piece by piece", .columns = COLUMNS});
}

/* Its data fits the caches, where only one loop gains. */
TEST(a_chain_on_cached_data_ends_where_its_loop_must)
{
    require_explanation(sley_kernel_of_negate(), "generated code");
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
    compare((chain_case){end_with_loop, "2 steps fused in one loop\n    the next is apart because halve has a loop",
                         .columns = COLUMNS});
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
}

RUN_TESTS(CASE(no_constant_is_folded_into_the_next_step), CASE(a_chain_on_cached_data_ends_where_its_loop_must),
          CASE(steps_of_several_types_share_a_loop), CASE(fills_copies_and_short_rows_join_it),
          CASE(transposed_views_share_a_loop), CASE(one_loop_feeds_an_algorithm),
          CASE(steps_with_borders_or_loops_keep_their_own_loops))
