/* Replays give the bits of the same calls made one by one, whatever is fused. */
#include "fusion_kernels.h"
#include "support.h"

#include <stdlib.h>

enum { GRIDS = 3, MOST_CALLS = 10 };

/* What a program works on. The grids are square, so that they can be transposed. */
typedef struct world {
    sley_index side;
    sley_array grids[GRIDS], rows, total, count, sums, place;
} world;

typedef enum call_kind {
    MULTIPLY,
    SUBTRACT,
    KEEP_LARGER,
    FILL,
    COPY,
    THROUGH_TEMPORARY,
    ADD_SQUARES,
    NORMALISE,
    SUM,
    SUM_TEMPORARY,
    SUM_ROWS,
    FIND_LARGEST,
    SCAN,
    SCAN_IN_PLACE,
    ELEMENTWISE_KINDS,
    SMOOTH = ELEMENTWISE_KINDS,
    BLEND_ROWS,
    STAGGER,
    SMOOTH_IN_PLACE,
    BLUR_TWICE,
    ROLL,
    ROLL_FAR,
    SMEAR,
    RELAX,
    LOOK_DOWN,
    RESTRICT_ROWS,
    SHUFFLE,
    REFLECT_ENDS,
    WRAP_SIDES,
    DECAY,
    COUNT_POSITIVE,
    KINDS
} call_kind;

typedef enum view_kind { PLAIN, TRANSPOSED, UPSIDE_DOWN, MIRRORED, SHIFTED, VIEW_KINDS } view_kind;

typedef struct call {
    call_kind kind;
    int to, from; /* two grids */
    view_kind to_view, from_view;
} call;

typedef struct program {
    int count;
    call calls[MOST_CALLS];
} program;

static world make_world(sley_index side)
{
    world made = {side,
                  .rows = sley_create(int, side),
                  .total = sley_zeros(float),
                  .count = sley_zeros(int),
                  .sums = sley_zeros(double, side),
                  .place = sley_zeros(int64_t)};
    float *const numbers = allocate(side * side * (sley_index)sizeof *numbers);
    int *const rows = allocate(side * (sley_index)sizeof *rows);
    for (int k = 0; k < GRIDS; k++) {
        for (sley_index i = 0; i < side * side; i++)
            numbers[i] = (float)((i * 7919 + k * 104729L) % 2003) / 1001.5F - 1;
        made.grids[k] = sley_create(float, side, side);
        assert_ok(sley_upload(made.grids[k], numbers, side * side));
    }
    for (sley_index y = 0; y < side; y++)
        rows[y] = (int)(y * 13 % (side - 1));
    assert_ok(sley_upload(made.rows, rows, side));
    free(numbers);
    free(rows);
    return made;
}

static void destroy_world(world *gone)
{
    destroy_each(gone->grids, GRIDS);
    destroy_all(gone->rows, gone->total, gone->count, gone->sums, gone->place);
}

/* All but a grid's last row and column, seen in one of several ways. */
static sley_array view_of(sley_array grid, view_kind kind)
{
    const sley_index size = grid.extent.size[0] - 1;
    const sley_array plain = sley_slice(sley_slice(grid, 0, kind == SHIFTED, size, 1), 1, 0, size, 1);
    if (kind == UPSIDE_DOWN || kind == MIRRORED)
        return sley_slice(plain, kind == MIRRORED, size - 1, size, -1);
    return kind == TRANSPOSED ? sley_transpose(plain) : plain;
}

static sley_status go_through_temporary(sley_array to, sley_array from)
{
    sley_array between = sley_create_as(to.type, to.extent);
    assert_ok(multiply(to.extent, between, from, 0.37F));
    assert_ok(subtract(to.extent, to, between));
    return sley_destroy(&between);
}

static sley_status blur_twice(sley_array to, sley_array from)
{
    const sley_extent first = sley_dims(1, 1), inside = sley_dims(to.extent.size[0] - 2, to.extent.size[1] - 2);
    sley_array between = sley_zeros_as(to.type, to.extent);
    assert_ok(sley_launch_at(smooth, first, inside, between, from));
    assert_ok(sley_launch_at(smooth, first, inside, to, between));
    return sley_destroy(&between);
}

/* Its views have three extents, and its launches two. */
static sley_status stagger(const world *state, sley_array level, int first_flow)
{
    const sley_index size = level.extent.size[0];
    const sley_array down = sley_slice(state->grids[first_flow % GRIDS], 0, 0, size - 1, 1);
    const sley_array across = sley_slice(state->grids[(first_flow + 1) % GRIDS], 1, 1, size - 1, 1);
    assert_ok(push_flows(sley_dims(size - 1, size - 1), down, across, level));
    return sley_launch_at(push_level, sley_dims(2, 1), sley_dims(size - 3, size - 2), level, down, across);
}

static sley_status smooth_in_place(sley_array grid)
{
    const sley_extent first = sley_dims(1, 1), inside = sley_dims(grid.extent.size[0] - 2, grid.extent.size[1] - 2);
    sley_array change = sley_create_as(grid.type, grid.extent);
    assert_ok(sley_launch_at(smooth, first, inside, change, grid));
    assert_ok(sley_launch_at(subtract, first, inside, grid, change));
    return sley_destroy(&change);
}

static sley_status sum_temporary(const world *state, sley_array from)
{
    sley_array between = sley_create_as(from.type, from.extent);
    assert_ok(multiply(from.extent, between, from, 0.37F));
    assert_ok(normalise(from.extent, between, state->total));
    assert_ok(sley_reduce(state->total, between, SLEY_SUM));
    return sley_destroy(&between);
}

/* A kernel over a whole grid, and then an algorithm that reads it. */
static sley_status feed_algorithm(const world *state, call next)
{
    const sley_array grid = state->grids[next.to], other = state->grids[next.from];
    const sley_array from = next.from_view == TRANSPOSED ? sley_transpose(other) : other;
    const sley_array source = next.to_view == TRANSPOSED ? sley_transpose(grid) : grid;
    assert_ok(next.kind == SUM ? subtract(grid.extent, grid, from) : multiply(grid.extent, grid, from, 0.01F));
    switch (next.kind) {
    case SUM:
        return sley_reduce(state->total, source, SLEY_SUM);
    case SUM_ROWS:
        return sley_reduce_axes(state->sums, source, sley_dims(1), SLEY_SUM);
    case FIND_LARGEST:
        return sley_reduce(state->place, source, SLEY_ARGMAX);
    case SCAN:
        return sley_scan_exclusive(other, source, SLEY_SUM);
    default:
        return sley_scan(grid, grid, SLEY_SUM);
    }
}

static sley_status make_elementwise_call(const world *state, call next, sley_array to, sley_array from)
{
    switch (next.kind) {
    case MULTIPLY:
        return multiply(to.extent, to, from, 0.9F);
    case SUBTRACT:
        return subtract(to.extent, to, from);
    case KEEP_LARGER:
        return keep_larger(to.extent, to, from);
    case FILL:
        return sley_fill(to, 0.3);
    case COPY:
        return sley_copy(to, from);
    case THROUGH_TEMPORARY:
        return go_through_temporary(to, from);
    case ADD_SQUARES:
        return add_squares(to.extent, from, state->total);
    case NORMALISE:
        return normalise(to.extent, to, state->total);
    case SUM_TEMPORARY:
        return sum_temporary(state, from);
    default:
        return feed_algorithm(state, next);
    }
}

static sley_status make_call(const world *state, call next)
{
    const sley_array whole = state->grids[next.to], to = view_of(whole, next.to_view);
    const sley_array from = view_of(state->grids[next.from], next.from_view);
    const sley_index size = state->side - 1;
    if (next.kind < ELEMENTWISE_KINDS)
        return make_elementwise_call(state, next, to, from);
    switch (next.kind) {
    case SMOOTH:
        return sley_launch_at(smooth, sley_dims(1, 1), sley_dims(size - 2, size - 2), to, from);
    case BLEND_ROWS:
        return sley_launch_at(blend_rows, sley_dims(1, 1), sley_dims(size - 2, size - 2), to, from);
    case STAGGER:
        return stagger(state, to, next.to + 1);
    case SMOOTH_IN_PLACE:
        return smooth_in_place(to);
    case BLUR_TWICE:
        return blur_twice(to, from);
    case ROLL:
    case ROLL_FAR:
        return roll(to.extent, to, from, next.kind == ROLL ? 1 : (int)size / 2);
    case SMEAR:
        return smear(to.extent, to, from);
    case RELAX:
        return relax(whole.extent, whole, state->grids[next.from], (int)state->side);
    case LOOK_DOWN:
        return look_down(sley_dims(size - 2, size), to, from);
    case RESTRICT_ROWS:
        return restrict_rows(sley_dims(size / 2, size), to, from);
    case SHUFFLE:
        return shuffle(to.extent, to, from, state->rows);
    case REFLECT_ENDS:
        return reflect_ends(sley_dims(size), to);
    case WRAP_SIDES:
        return wrap_sides(sley_dims(size), to);
    case DECAY:
        return decay(sley_dims(sley_count(whole)), whole, state->grids[next.from]);
    default:
        return count_positive(sley_dims(sley_count(whole)), whole, state->count);
    }
}

static void make_calls(const world *state, const program *calls)
{
    for (int k = 0; k < calls->count; k++)
        assert_ok(make_call(state, calls->calls[k]));
}

static bool have_same_bits(sley_array a, sley_array b)
{
    const sley_index bytes = sley_count(a) * a.type.size;
    char *const first = allocate(bytes), *const second = allocate(bytes);
    assert_ok(sley_download((void *)first, sley_count(a), a));
    assert_ok(sley_download((void *)second, sley_count(b), b));
    const bool are_same = memcmp(first, second, (size_t)bytes) == 0;
    free(first);
    free(second);
    return are_same;
}

static void compare(const program *calls, sley_index side, sley_index rounds)
{
    world plain = make_world(side), replayed = make_world(side);
    sley_sequence sequence;
    for (sley_index k = 0; k < rounds; k++)
        make_calls(&plain, calls);
    assert_ok(sley_begin_sequence());
    make_calls(&replayed, calls);
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay_times(sequence, rounds));
    assert_ok(sley_destroy_sequence(&sequence));

    bool agree = have_same_bits(plain.total, replayed.total) && have_same_bits(plain.count, replayed.count) &&
                 have_same_bits(plain.sums, replayed.sums) && have_same_bits(plain.place, replayed.place);
    for (int k = 0; k < GRIDS; k++)
        agree = agree && have_same_bits(plain.grids[k], replayed.grids[k]);
    destroy_world(&plain);
    destroy_world(&replayed);
    for (const call *next = calls->calls; !agree && next < calls->calls + calls->count; next++)
        print_message("{%d, %d, %d, %d, %d}\n", next->kind, next->to, next->from, next->to_view, next->from_view);
    if (!agree)
        fail_msg("%ld rounds of these calls differ on grids of side %ld", rounds, side);
}

static view_kind random_view_kind(int hazards)
{
    return random_below(100) < hazards ? (view_kind)random_below(VIEW_KINDS) : PLAIN;
}

/* A call reads the grid that it writes only where that is no race. */
static program random_program(call_kind first_kind, call_kind end_of_kinds, int hazards)
{
    program made = {.count = 2 + (int)random_below(MOST_CALLS - 1)};
    for (call *next = made.calls; next < made.calls + made.count; next++) {
        next->kind = (call_kind)(first_kind + random_below(end_of_kinds - first_kind));
        next->to = (int)random_below(GRIDS);
        next->from = (next->to + 1 + (int)random_below(GRIDS - 1)) % GRIDS;
        next->to_view = random_view_kind(hazards);
        next->from_view = random_view_kind(hazards);
        if (next->kind == MULTIPLY && random_below(4) == 0) {
            next->from = next->to;
            next->from_view = next->to_view;
        }
    }
    return made;
}

/* On a GPU each new chain is a compilation. */
static int programs_to_try(void)
{
    if (on("check"))
        skip_because("the checking device fuses nothing");
    if (on_pocl() && !getenv("SLEY_TEST_EVERY_FORM"))
        skip_because("PoCL compiles slowly: SLEY_TEST_EVERY_FORM=1 tries these");
#ifdef __OPTIMIZE__
    return on("cpu") ? 600 : 10;
#else
    return on("cpu") ? 100 : 10;
#endif
}

static void compare_random_programs(call_kind first_kind, call_kind end_of_kinds, int hazards)
{
    const int count = programs_to_try();
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    for (int k = 0; k < count; k++) {
        const program calls = random_program(first_kind, end_of_kinds, hazards);
        compare(&calls, on("cpu") ? 6 + random_below(150) : 81, on("cpu") ? 1 + random_below(20) : 1);
    }
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(random_chains_agree)
{
    compare_random_programs(MULTIPLY, ELEMENTWISE_KINDS, 10);
}

TEST(random_runs_of_stencils_agree)
{
    compare_random_programs(SMOOTH, RELAX, 5);
}

TEST(random_stencils_and_hazards_agree)
{
    compare_random_programs(MULTIPLY, KINDS, 30);
}

/* Large enough for the cost models, and for a GPU's schedules of large launches. */
static sley_index large_side(void)
{
    if (on("check"))
        return 20;
    return on_pocl() ? 401 : 1501;
}

TEST(no_product_is_contracted_with_the_next_kernels_sum)
{
    const program calls = {6,
                           {{FILL, .to = 2},
                            {MULTIPLY, 1, .from = 0},
                            {SUBTRACT, 2, .from = 1},
                            {THROUGH_TEMPORARY, 0, .from = 2},
                            {COPY, 1, .from = 0},
                            {ADD_SQUARES, 0, .from = 1}}};
    compare(&calls, large_side(), 1);
}

/* Alone, the sum takes adjacent elements, and a kernel with a branch does not. */
TEST(a_closing_reduction_keeps_its_order)
{
    compare(&(program){2, {{KEEP_LARGER, 1, .from = 0}, {ADD_SQUARES, 0, .from = 1}}}, 44, 1);
}

TEST(algorithms_take_in_the_work_before_them)
{
    const program sums = {3,
                          {{SUM, 0, .from = 1},
                           {SUM_TEMPORARY, .from = 0, .from_view = MIRRORED},
                           {SUM_ROWS, 2, 0, .to_view = TRANSPOSED}}};
    const program scans = {2, {{SCAN, 0, .from = 1}, {SCAN_IN_PLACE, 2, .from = 0}}};
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare(&sums, large_side() - 1, 2);
    compare(&scans, large_side() - 1, 1);
    if (!on_pocl()) {
        compare(&sums, large_side(), 1);
        compare(&scans, large_side(), 1);
    }
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(a_search_for_the_largest_takes_in_the_work_before_it)
{
    const program calls = {5,
                           {{FIND_LARGEST, 2, .from = 1},
                            {ADD_SQUARES, 1, .from = 0},
                            {FILL, .to = 0},
                            {NORMALISE, .to = 2},
                            {FIND_LARGEST, 2, .from = 1}}};
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare(&calls, 41, 1);
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(pointer_kernels_fuse_across_rounds)
{
    const program calls = {2, {{DECAY, 0, .from = 1}, {DECAY, 1, .from = 2}}};
    compare(&calls, large_side(), 19);
    compare(&(program){2, {{DECAY, 0, .from = 1}, {COUNT_POSITIVE, .to = 0}}}, large_side(), 1);
}

TEST(stencils_with_boundary_kernels_agree_through_time)
{
    const program calls = {6,
                           {{SMOOTH, 1, .from = 0},
                            {REFLECT_ENDS, .to = 1},
                            {WRAP_SIDES, .to = 1},
                            {SMOOTH, 0, .from = 1},
                            {REFLECT_ENDS, .to = 0},
                            {WRAP_SIDES, .to = 0}}};
    compare(&calls, large_side(), 11);
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare(&calls, 75, 4);
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(periodic_and_clamped_borders_agree_through_time)
{
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare(&(program){2, {{ROLL, 1, .from = 0}, {SMEAR, 0, .from = 1}}}, 90, 7);
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(a_gpus_own_choice_of_passes_agrees)
{
    if (on("cpu") || on("check") || on_pocl())
        skip_because("only a GPU makes it");
    compare(&(program){2, {{SMOOTH, 1, .from = 0}, {SMOOTH, 0, .from = 1}}}, 4096, 13);
    compare(
        &(program){4, {{SMEAR, 1, .from = 0}, {REFLECT_ENDS, .to = 1}, {SMOOTH, 0, .from = 1}, {WRAP_SIDES, .to = 0}}},
        4099, 7);
    compare(&(program){1, {{STAGGER, .to = 0}}}, 4100, 9);
}

TEST(swapped_buffers_agree_through_time)
{
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare(&(program){2, {{SMOOTH, 1, .from = 0}, {SMOOTH, 0, .from = 1}}}, large_side(), 37);
    compare(&(program){2, {{BLEND_ROWS, 1, .from = 0}, {BLEND_ROWS, 0, .from = 1}}}, large_side(), 17);
    compare(&(program){1, {{BLUR_TWICE, 1, .from = 0}}}, large_side(), 1);
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(fields_that_are_updated_in_place_agree_through_time)
{
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare(&(program){1, {{STAGGER, .to = 0}}}, large_side(), 13);
    compare(&(program){1, {{SMOOTH_IN_PLACE, 1, .to_view = MIRRORED}}}, large_side(), 7);
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

static void react_twice(sley_array fields, sley_array feed)
{
    const sley_extent inside = sley_dims(feed.extent.size[0] - 2, feed.extent.size[1] - 2);
    for (int now = 0; now < 4; now += 2)
        assert_ok(sley_launch_at(react, sley_dims(1, 1), inside, sley_project(fields, 2 - now),
                                 sley_project(fields, 3 - now), sley_project(fields, now),
                                 sley_project(fields, now + 1), feed));
}

TEST(several_fields_agree_through_time)
{
    enum { ROUNDS = 18 };
    const sley_index rows = large_side() / 2, columns = large_side();
    sley_array plain = sley_create(double, 4, rows, columns), replayed = sley_create(double, 4, rows, columns);
    world source = make_world(columns);
    const sley_array feed = sley_slice(source.grids[0], 0, 0, rows, 1);
    sley_sequence sequence;
    for (int k = 0; k < 4; k++)
        assert_ok(sley_copy(sley_project(plain, k), sley_slice(source.grids[k % GRIDS], 0, k, rows, 1)));
    assert_ok(sley_copy(replayed, plain));
    for (int k = 0; k < ROUNDS; k++)
        react_twice(plain, feed);
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    assert_ok(sley_begin_sequence());
    react_twice(replayed, feed);
    assert_ok(sley_end_sequence(&sequence));
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
    assert_ok(sley_replay_times(sequence, ROUNDS));
    assert_true(have_same_bits(plain, replayed));
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(plain, replayed);
    destroy_world(&source);
}

/* The planes are two for each of: the cells, the next cells, and their totals. */
static void take_flows(sley_array planes, int now)
{
    const sley_index rows = planes.extent.size[1], columns = planes.extent.size[2];
    sley_array flows = sley_create(double, 4, rows, columns);
    assert_ok(sley_launch_at(find_flows, sley_dims(1, 1), sley_dims(rows - 1, columns - 1), flows,
                             sley_slice(planes, 0, now, 2, 1)));
    assert_ok(sley_launch_at(apply_flows, sley_dims(1, 1), sley_dims(rows - 2, columns - 2),
                             sley_slice(planes, 0, 2 - now, 2, 1), sley_slice(planes, 0, 4, 2, 1), flows));
    assert_ok(sley_destroy(&flows));
}

static void compare_flows(int steps, int rounds)
{
    enum { PLANES = 6, ROWS = 47, COLUMNS = 101 };
    sley_array plain = sley_create(double, PLANES, ROWS, COLUMNS),
               replayed = sley_create(double, PLANES, ROWS, COLUMNS);
    world source = make_world(COLUMNS);
    sley_sequence sequence;
    for (int k = 0; k < PLANES; k++)
        assert_ok(sley_copy(sley_project(plain, k), sley_slice(source.grids[k % GRIDS], 0, k, ROWS, 1)));
    assert_ok(sley_copy(replayed, plain));
    for (int k = 0; k < steps * rounds; k++)
        take_flows(plain, k % steps * 2);
    assert_ok(sley_begin_sequence());
    for (int k = 0; k < steps; k++)
        take_flows(replayed, 2 * k);
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay_times(sequence, rounds));
    assert_true(have_same_bits(plain, replayed));
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(plain, replayed);
    destroy_world(&source);
}

TEST(planes_that_pass_through_helpers_agree)
{
    assert_int_equal(setenv("SLEY_FUSE", "always", 1), 0);
    compare_flows(1, 1);
    compare_flows(2, 3);
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

TEST(small_independent_launches_agree)
{
    const program calls = {3, {{WRAP_SIDES, .to = 0}, {SMOOTH, 1, .from = 2}, {REFLECT_ENDS, .to = 0}}};
    compare(&calls, 41, 3);
}

TEST(a_wrong_setting_is_refused)
{
    sley_sequence sequence;
    assert_int_equal(setenv("SLEY_FUSE", "yes", 1), 0);
    assert_ok(sley_begin_sequence());
    assert_fails(SLEY_ERROR_ARGUMENT, "SLEY_FUSE is 'yes'", sley_end_sequence(&sequence));
    assert_int_equal(unsetenv("SLEY_FUSE"), 0);
}

RUN_TESTS(CASE(a_search_for_the_largest_takes_in_the_work_before_it),
          CASE(no_product_is_contracted_with_the_next_kernels_sum), CASE(a_closing_reduction_keeps_its_order),
          CASE(algorithms_take_in_the_work_before_them), CASE(pointer_kernels_fuse_across_rounds),
          CASE(stencils_with_boundary_kernels_agree_through_time), CASE(swapped_buffers_agree_through_time),
          CASE(fields_that_are_updated_in_place_agree_through_time), CASE(several_fields_agree_through_time),
          CASE(periodic_and_clamped_borders_agree_through_time), CASE(a_gpus_own_choice_of_passes_agrees),
          CASE(planes_that_pass_through_helpers_agree), CASE(random_chains_agree), CASE(random_runs_of_stencils_agree),
          CASE(random_stencils_and_hazards_agree), CASE(small_independent_launches_agree),
          CASE(a_wrong_setting_is_refused))
