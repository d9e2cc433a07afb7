/* What a GPU would be given, checked without one: the variant that each layout gets, and the code it compiles to. */
#include "backend/gpu/moves.h"
#include "compile/translate.h"
#include "support.h"

static const sley_parameter_ parameters[] = {{"a", SLEY_USE_OUT_, 1, SLEY_TYPE_INITIALIZER_(float), 0, false},
                                             {"b", SLEY_USE_IN_, 1, SLEY_TYPE_INITIALIZER_(float), 0, false}};
static const sley_block_ block = {
    .line = 1,
    .file = "test.c",
    .text = "SLEY_KERNEL(twice, (i), out(float, 1, a), in(float, 1, b)) { sley_at(a, i) = 2 * sley_at(b, i); }"};
static const sley_block_ *const blocks = &block;
static const sley_kernel_ kernel = {SLEY_KERNEL_ABI_, 1, 2, "twice", parameters, &blocks, NULL, {0}};

static sly_variant variant_for(sley_index a_offset, sley_index b_offset, sley_index size, sly_traits traits)
{
    const sley_index origin = 0, stride = 1;
    const sly_launch launch = {&kernel,
                               NULL,
                               &origin,
                               &size,
                               size,
                               false,
                               {{NULL, NULL, 4 * a_offset, 4 * size, &size, &stride, 0, 0, 0},
                                {NULL, NULL, 4 * b_offset, 4 * size, &size, &stride, 0, 0, 0}}};
    sly_grid grid;
    sly_plan_grid(&grid, &launch, traits);
    return grid.variant;
}

static void open_nvrtc(sly_nvrtc *nvrtc)
{
    if (sly_nvrtc_open(nvrtc, 99) != SLEY_OK)
        skip_all("NVRTC is not installed");
    assert_int_equal(sly_nvrtc_target(nvrtc, 90), SLEY_OK);
}

TEST(variants_follow_the_layout)
{
    const sly_traits light = {0};
    const sly_variant plain = variant_for(0, 0, 1000, light), shifted = variant_for(3, 3, 77, light);
    assert_true(plain.adjacent && plain.per_thread == 4 && plain.aligned == 3 && !plain.wide);
    assert_memory_equal(&plain, &shifted, sizeof plain);
    assert_int_equal(variant_for(0, 1, 1000, light).aligned, 1);
    assert_true(variant_for(0, 0, 1L << 31, light).wide);
    assert_false(variant_for(0, 0, 1000, (sly_traits){.has_branch = true}).adjacent);
    assert_int_equal(variant_for(0, 0, 1000, (sly_traits){.has_loop = true}).per_thread, 1);
}

TEST(a_scalar_body_gets_16_byte_accesses)
{
    sly_nvrtc nvrtc;
    sly_translation translation;
    sly_text ptx = {0};
    open_nvrtc(&nvrtc);
    nvrtc.makes_ptx = true;
    assert_int_equal(sly_translate(&translation, &kernel, false), SLEY_OK);
    const sly_variant variant = variant_for(0, 0, 1000, translation.traits);
    assert_ok(sly_report(__func__, sly_build_variant(&nvrtc, &ptx, &kernel, &translation, &variant)));
    assert_contains(ptx.data, "ld.global.v4.");
    assert_contains(ptx.data, "st.global.v4.");
    sly_text_free(&ptx);
    sly_text_free(&translation.source);
}

TEST(the_copy_and_fill_kernels_compile)
{
    static const unsigned char bytes[12];
    static sly_loader loader;
    static sly_mover mover = {.loader = &loader, .lock = PTHREAD_MUTEX_INITIALIZER};
    sly_move_launch launch;
    open_nvrtc(&loader.nvrtc);
    for (sley_index rows = 2; rows < 1L << 33; rows += 1L << 32) {
        for (sley_index run = 1; run <= 16; run *= 2) {
            const sly_move move = {run, {1, {rows}}, {0, {2 * run}}, {0, {run}}};
            assert_int_equal(sly_prepare_copy(&mover, &launch, &move), SLEY_OK);
            assert_int_equal(launch.loops.count, rows);
        }
        assert_int_equal(sly_prepare_fill(&mover, &launch, &(sly_move){.run = 96 * rows}, (sly_pattern){bytes, 12}, 0),
                         SLEY_OK);
        assert_int_equal(launch.loops.count, 6 * rows);
        for (int plain = 0; plain < 3; plain++) {
            const sly_blocking sides[] = {{0, 8, 0}, {0, 512, 5}};
            const sly_block_move move = {{.run = rows}, sides[plain != 0], sides[plain != 1], sly_number_fields(8), 0};
            assert_ok(sly_report(__func__, sly_prepare_block_move(&mover, &launch, &move, plain < 2)));
        }
    }
}

RUN_TESTS(CASE(variants_follow_the_layout), CASE(a_scalar_body_gets_16_byte_accesses),
          CASE(the_copy_and_fill_kernels_compile))
