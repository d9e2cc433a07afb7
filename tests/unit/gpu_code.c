/* What a GPU would be given, checked without one: the variant that each layout gets, and the code it compiles to. */
#include "backend/gpu/gpu.h"
#include "backend/gpu/schedule.h"
#include "compile/toolchain/nvrtc.h"
#include "support.h"

static const sley_parameter_ parameters[] = {
    {"a", SLEY_USE_OUT_, 1, SLEY_TYPE_INITIALIZER_(float), 0, false, false, 0, 0},
    {"b", SLEY_USE_IN_, 1, SLEY_TYPE_INITIALIZER_(float), 0, false, false, 0, 0}};
static const sley_fragment_ fragment = {
    .line = 1,
    .file = "test.c",
    .text = "SLEY_KERNEL(twice, (i), out(float, 1, a), in(float, 1, b)) { sley_at(a, i) = 2 * sley_at(b, i); }"};
static const sley_fragment_ *const fragments = &fragment;
static const sley_kernel_ kernel = {1, 2, "twice", parameters, .fragments = &fragments};

static sly_variant variant_for(sley_index a_offset, sley_index b_offset, sley_index size, sly_patterns patterns)
{
    const sley_index origin = 0, stride = 1;
    const sly_launch launch = {&kernel, .origin = &origin, .size = &size, .count = size,
                               .arguments = {{NULL, NULL, 4 * a_offset, 4 * size, .size = &size, .stride = &stride},
                                             {NULL, NULL, 4 * b_offset, 4 * size, .size = &size, .stride = &stride}}};
    sly_grid grid;
    patterns.streams[0] = (sly_streams){3, 3, 0};
    sly_schedule(&grid, &launch, &(sly_translation){.patterns = patterns}, &(sly_grid_limits)SLY_CUDA_LIMITS,
                 SLY_FIT_STRIDES);
    return grid.variant;
}

static void open_nvrtc(sly_nvrtc *nvrtc)
{
    if (sly_nvrtc_open(nvrtc, 99, 90) != SLEY_OK)
        skip_all("NVRTC is not installed");
    assert_int_equal(sly_nvrtc_target(nvrtc, 90), SLEY_OK);
}

TEST(variants_follow_the_layout)
{
    const sly_patterns light = {0};
    const sly_variant plain = variant_for(0, 0, 1000, light), shifted = variant_for(3, 3, 77, light);
    assert_true(plain.adjacent && plain.per_thread == 4 && plain.aligned == 3 && !plain.wide);
    assert_memory_equal(&plain, &shifted, sizeof plain);
    assert_int_equal(variant_for(0, 1, 1000, light).aligned, 1);
    assert_true(variant_for(0, 0, 1L << 31, light).wide);
    assert_false(variant_for(0, 0, 1000, (sly_patterns){.has_branch = true}).adjacent);
    assert_int_equal(variant_for(0, 0, 1000, (sly_patterns){.has_open_loop = true}).per_thread, 1);
}

TEST(a_thread_takes_several_narrow_indices_only_in_a_launch_that_fills_the_gpu)
{
    const sly_patterns branching = {.has_branch = true};
    assert_int_equal(variant_for(0, 0, 1000, branching).per_thread, 1);
    assert_int_equal(variant_for(0, 0, 200000, branching).per_thread, 1);
    assert_int_equal(variant_for(0, 0, 1 << 20, branching).per_thread, 4);
}

static sly_variant variant_for_columns(sley_index columns, sly_fit fit)
{
    sley_parameter_ matrix = parameters[0];
    matrix.rank = 2;
    const sley_kernel_ clear = {2, 1, "clear", &matrix, .fragments = &fragments};
    const sley_index origin[] = {0, 0}, extent[] = {40, columns}, size[] = {40, 40}, stride[] = {40, 1};
    const sly_launch launch = {&clear, .origin = origin, .size = extent, .count = 40 * columns,
                               .arguments = {{NULL, NULL, 0, 4L * 40 * 40, .size = size, .stride = stride}}};
    sly_grid grid;
    sly_schedule(&grid, &launch, &(sly_translation){.patterns.streams[1] = {1, 1, 0}},
                 &(sly_grid_limits)SLY_CUDA_LIMITS, fit);
    return grid.variant;
}

/* So a cache that either has filled serves both, where there is no compiler. */
TEST(small_launches_with_whole_and_cut_boxes_can_take_each_others_variants)
{
    const sly_variant whole = variant_for_columns(40, SLY_FIT_STRIDES), cut = variant_for_columns(38, SLY_FIT_STRIDES);
    const sly_variant for_cut = variant_for_columns(38, SLY_FIT_OTHER_EDGES),
                      for_whole = variant_for_columns(40, SLY_FIT_OTHER_EDGES);
    assert_true(whole.adjacent && !cut.adjacent);
    assert_memory_equal(&for_cut, &whole, sizeof whole);
    assert_memory_equal(&for_whole, &cut, sizeof cut);
}

static void assert_moves_16_bytes(const sley_kernel_ *wanted, bool is_adjacent)
{
    sly_nvrtc nvrtc = {0};
    sly_translation translation;
    sly_text source = {0}, ptx = {0};
    open_nvrtc(&nvrtc);
    nvrtc.makes_ptx = true;
    assert_int_equal(sly_translate(&translation, wanted, &nvrtc.compiler.dialect, false), SLEY_OK);
    const sly_variant variant = variant_for(0, 0, 1000, (sly_patterns){.has_open_loop = !is_adjacent});
    sly_variant_source(&source, wanted, &translation, &variant);
    assert_ok(sly_report(__func__, nvrtc.compiler.compile(&nvrtc.compiler, source.data, &ptx, NULL, NULL)));
    assert_true(strstr(ptx.data, "ld.global.v4.") || strstr(ptx.data, "ld.global.nc.v4."));
    assert_contains(ptx.data, "st.global.v4.");
    sly_text_free(&ptx);
    sly_text_free(&source);
    sly_free_translation(&translation);
}

TEST(a_scalar_body_gets_16_byte_accesses)
{
    assert_moves_16_bytes(&kernel, true);
}

TEST(a_short_vector_is_copied_whole)
{
    static const sley_parameter_ vectors[] = {{"a", SLEY_USE_OUT_, 1, .type = SLEY_TYPE_INITIALIZER_(sley_float4)},
                                              {"b", SLEY_USE_IN_, 1, .type = SLEY_TYPE_INITIALIZER_(sley_float4)}};
    static const sley_fragment_ text = {.line = 1,
                                        .file = "test.c",
                                        .text = "SLEY_KERNEL(copy, (i), out(sley_float4, 1, a), in(sley_float4, 1, b))"
                                                "{ sley_at(a, i) = sley_at(b, i); }"};
    static const sley_fragment_ *const texts = &text;
    assert_moves_16_bytes(&(sley_kernel_){1, 2, "copy", vectors, .fragments = &texts}, false);
}

TEST(the_copy_and_fill_kernels_compile)
{
    static const unsigned char bytes[12];
    static sly_nvrtc nvrtc;
    static sly_gpu gpu = {.compiler = &nvrtc.compiler, .limits = SLY_CUDA_LIMITS};
    sly_gpu_queue queue = sly_gpu_queue_of(&gpu, NULL);
    open_nvrtc(&nvrtc);
    for (sley_index rows = 2; rows < 1L << 33; rows += 1L << 32) {
        for (sley_index run = 1; run <= 16; run *= 2) {
            const sly_move move = {run, {2, {rows, 64}}, {0, {64 * run, run}}, .from = {0, {run, rows * run}}};
            assert_ok(sly_report(__func__, sly_gpu_copy(&queue, NULL, NULL, &move)));
        }
        assert_ok(
            sly_report(__func__, sly_gpu_fill(&queue, NULL, &(sly_move){.run = 96 * rows}, (sly_pattern){bytes, 12})));
        for (int plain = 0; plain < 3; plain++) {
            const sly_blocking sides[] = {{0, 8, 0}, {0, 512, 5}};
            const sly_block_move move = {{.run = rows}, sides[plain != 0], sides[plain != 1], sly_number_fields(8), 0};
            assert_ok(sly_report(__func__, sly_gpu_move_blocks(&queue, NULL, plain < 2 ? bytes : NULL, &move)));
        }
    }
}

RUN_TESTS(CASE(variants_follow_the_layout),
          CASE(a_thread_takes_several_narrow_indices_only_in_a_launch_that_fills_the_gpu),
          CASE(small_launches_with_whole_and_cut_boxes_can_take_each_others_variants),
          CASE(a_scalar_body_gets_16_byte_accesses), CASE(a_short_vector_is_copied_whole),
          CASE(the_copy_and_fill_kernels_compile))
