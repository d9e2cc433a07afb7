/* What is fused, and what is said of the rest. fusion.c tests the results. */
#include "fusion_kernels.h"
#include "support.h"

#include <stdlib.h>

enum { SIDE = 41 };

static sley_array a, b, c;

/* A device reads the variable when it is opened. */
__attribute__((constructor)) static void ask_for_reports(void)
{
    (void)setenv("SLEY_EXPLAIN", "1", 1);
}

static sley_array corner_of(sley_array grid)
{
    return sley_slice(sley_slice(grid, 0, 0, SIDE - 1, 1), 1, 0, SIDE - 1, 1);
}

/* What ending the sequence prints, and then preparing many rounds of it. */
static const char *report_on(void (*calls)(void), const char *setting, bool is_repeated)
{
    sley_sequence sequence;
    if (on("check"))
        skip_because("the checking device fuses nothing");
    a = sley_zeros(float, SIDE, SIDE), b = sley_zeros(float, SIDE, SIDE), c = sley_zeros(float, SIDE, SIDE);
    assert_int_equal(setenv("SLEY_FUSE", setting, 1), 0);
    assert_ok(sley_begin_sequence());
    calls();

    start_hearing_stderr();
    sley_status status = sley_end_sequence(&sequence);
    if (status == SLEY_OK && is_repeated)
        status = sley_replay_times(sequence, 0);
    const char *const report = stop_hearing_stderr();

    assert_ok(status);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(a, b, c);
    return report;
}

static void chain_then_transpose(void)
{
    assert_ok(sley_fill(corner_of(c), 1));
    assert_ok(multiply(corner_of(a).extent, corner_of(b), corner_of(a), 2));
    assert_ok(subtract(corner_of(a).extent, corner_of(c), corner_of(b)));
    assert_ok(subtract(corner_of(a).extent, corner_of(a), sley_transpose(corner_of(c))));
}

TEST(a_chain_ends_at_the_access_that_breaks_it)
{
    const char *const report = report_on(chain_then_transpose, "always", false);
    assert_contains(report, "sley_fill, multiply, subtract: 3 steps fused");
    assert_contains(report,
                    "because from in subtract (line 15) may meet the destination of sley_fill at another index");
}

TEST(a_variable_turns_fusion_off)
{
    const char *const report = report_on(chain_then_transpose, "never", true);
    assert_contains(report, "multiply: alone");
    assert_null(strstr(report, "steps fused"));
}

static void swap_buffers(void)
{
    assert_ok(sley_launch_at(smooth, sley_dims(1, 1), sley_dims(SIDE - 3, SIDE - 3), corner_of(b), corner_of(a)));
    assert_ok(sley_launch_at(smooth, sley_dims(1, 1), sley_dims(SIDE - 3, SIDE - 3), corner_of(a), corner_of(b)));
}

TEST(stencils_are_fused_across_rounds)
{
    assert_contains(report_on(swap_buffers, "always", true),
                    on("cpu") ? "32 steps fused in skewed bands" : "6 steps fused in two passes of sliding windows");
}

static void stagger(void)
{
    assert_ok(push_flows(sley_dims(SIDE - 1, SIDE - 1), b, c, a));
    assert_ok(sley_launch_at(push_level, sley_dims(1, 1), sley_dims(SIDE - 2, SIDE - 2), a, b, c));
}

TEST(a_staggered_grid_is_fused_across_rounds)
{
    assert_contains(report_on(stagger, "always", true),
                    on("cpu") ? "32 steps fused in skewed bands" : "6 steps fused in two passes of sliding windows");
}

static void roll_with_boundaries(void)
{
    assert_ok(roll(a.extent, b, a, 1));
    assert_ok(wrap_sides(sley_dims(SIDE), b));
    assert_ok(sley_launch_at(smooth, sley_dims(1, 1), sley_dims(SIDE - 2, SIDE - 2), a, b));
    assert_ok(sley_copy(sley_project(a, 0), sley_project(a, SIDE - 2)));
}

static void smooth_and_probe(void)
{
    assert_ok(sley_launch_at(smooth, sley_dims(1, 1), sley_dims(SIDE - 2, SIDE - 2), b, a));
    assert_ok(sley_launch_at(smooth, sley_dims(1, 1), sley_dims(SIDE - 2, SIDE - 2), c, b));
    assert_ok(sley_fill(sley_project(c, SIDE / 2), 1));
}

TEST(a_gpu_fuses_past_boundary_steps_that_keep_out_of_the_interior)
{
    if (on("cpu"))
        skip_because("the CPU's bands take any steps");
    assert_contains(report_on(roll_with_boundaries, "always", true), "12 steps fused in two passes of sliding windows");
    const char *const report = report_on(smooth_and_probe, "always", false);
    assert_contains(report, "smooth, smooth: 2 steps fused in sliding windows");
    assert_contains(report, "because the destination of sley_fill may lie in the stencils' interior");
}

static sley_array aligned_part_of(sley_array grid)
{
    const sley_array flat = sley_reshape(grid, sley_dims(sley_count(grid)));
    return sley_reshape(sley_slice(flat, 0, 0, 1600, 1), sley_dims(40, 40));
}

static void branch_and_sum(void)
{
    assert_ok(keep_larger(sley_dims(40, 40), aligned_part_of(b), aligned_part_of(a)));
    assert_ok(add_squares(sley_dims(40, 40), aligned_part_of(b), sley_project(sley_project(c, 0), 0)));
}

TEST(a_closing_reduction_is_fused_whatever_the_steps_before_it)
{
    assert_contains(report_on(branch_and_sum, "always", false), "keep_larger, add_squares: 2 steps fused");
}

static void feed_algorithms(void)
{
    assert_ok(multiply(a.extent, b, a, 2));
    assert_ok(sley_reduce(sley_project(sley_project(c, 0), 0), b, SLEY_SUM));
    assert_ok(subtract(a.extent, b, sley_transpose(a)));
    assert_ok(sley_scan(a, b, SLEY_SUM));
}

TEST(an_algorithm_takes_in_work_unless_its_result_is_in_the_way)
{
    const char *const report = report_on(feed_algorithms, "always", false);
    assert_contains(report, "multiply, sley_reduce: 2 steps fused inside the algorithm");
    assert_contains(report, "because the destination of sley_scan may meet from in subtract (line 15)");
}

static void set_borders(void)
{
    assert_ok(wrap_sides(sley_dims(SIDE), a));
    assert_ok(reflect_ends(sley_dims(SIDE - 1), b));
}

TEST(small_launches_share_a_gpus_kernel)
{
    const char *const report = report_on(set_borders, "", false);
    assert_contains(report, on("cpu") ? "their data stays in the caches" : "2 steps fused side by side");
}

RUN_TESTS(CASE(a_chain_ends_at_the_access_that_breaks_it), CASE(a_variable_turns_fusion_off),
          CASE(stencils_are_fused_across_rounds), CASE(an_algorithm_takes_in_work_unless_its_result_is_in_the_way),
          CASE(a_staggered_grid_is_fused_across_rounds),
          CASE(a_gpu_fuses_past_boundary_steps_that_keep_out_of_the_interior),
          CASE(a_closing_reduction_is_fused_whatever_the_steps_before_it), CASE(small_launches_share_a_gpus_kernel))
