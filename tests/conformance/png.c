/* Pictures, read back with libpng's decoder. */
#include "samples.h"

#ifdef HAS_LIBPNG
#include <complex.h>
#include <fenv.h>
#include <math.h>
#include <png.h>
#include <unistd.h>

#define OPAQUE(colour) (0xff000000U | (colour))
#define GREY(level) OPAQUE(0x010101U * (uint32_t)(level))
#define OPTIONS(...) (&(sley_png_options){__VA_ARGS__})

static const char *path(void)
{
    static char name[64];
    (void)snprintf(name, sizeof name, "test-%d.png", (int)getpid());
    return name;
}

/* Pixels as 0xAARRGGBB, which the caller frees. */
static uint32_t *draw(sley_array view, const sley_png_options *options)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint32_t *const pixels = allocate(sley_count(view) * 4);
    assert_ok(sley_save_png(path(), view, options));
    assert_true(png_image_begin_read_from_file(&image, path()));
    assert_true(image.height == view.extent.size[0] && image.width == view.extent.size[1]);
    image.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL) && image.warning_or_error == 0);
    assert_int_equal(remove(path()), 0);
    return pixels;
}

/* Takes the wrap, which is copied to the current device. */
static void check_pixels(sley_array wrap, const sley_png_options *options, const uint32_t *expected)
{
    sley_array array = sley_create_as(wrap.type, wrap.extent);
    assert_ok(sley_copy(array, wrap));
    uint32_t *const pixels = draw(array, options);
    assert_memory_equal(pixels, expected, (size_t)sley_count(array) * sizeof *pixels);
    free(pixels);
    destroy_all(array, wrap);
}

#define PIXELS(...) ((const uint32_t[]){__VA_ARGS__})
#define DOUBLES(...) sley_wrap(((const double[]){__VA_ARGS__}), 1, LENGTH(((const double[]){__VA_ARGS__})))

TEST(each_type_spans_the_map_from_its_least_value_to_its_greatest)
{
    EACH_SCALAR(scalar) {
        const number values[] = {0, 1, 1, scalar == SLEY_BOOL ? 1 : 5, 0, 1};
        const uint32_t one = scalar == SLEY_BOOL ? GREY(255) : GREY(51);
        const uint32_t expected[] = {GREY(0), one, one, GREY(255), GREY(0), one};
        sample drawn = sample_of(scalar, sley_dims(2, 3), FLAT, values);
        uint32_t *const pixels = draw(drawn.view, OPTIONS(.map = SLEY_MAP_GREY));
        assert_memory_equal(pixels, expected, sizeof expected);
        free(pixels);
        drop_all(drawn);
    }
}

static void check_greys(sley_array view, bool bottom_up)
{
    const sley_index rows = view.extent.size[0], columns = view.extent.size[1];
    int *const values = allocate(rows * columns * 4);
    uint32_t *const pixels = draw(view, OPTIONS(.map = SLEY_MAP_GREY, .high = 255, .bottom_up = bottom_up));
    assert_ok(sley_download(values, rows * columns, view));
    for (sley_index k = 0; k < rows * columns; k++) {
        const sley_index row = bottom_up ? rows - 1 - k / columns : k / columns;
        assert_int_equal(pixels[k], GREY(values[row * columns + k % columns]));
    }
    free(pixels);
    free(values);
}

/* The last two are larger than a piece, and one has a row that is. */
TEST(any_view_keeps_each_of_256_levels)
{
    const sley_extent extents[] = {{2, {1, 1}},   {2, {1, 33}},    {2, {31, 1}},
                                   {2, {13, 17}}, {2, {701, 643}}, {2, {1, 500009}}};
    for (int k = 0; k < LENGTH(extents); k++) {
        const bool is_small = k < LENGTH(extents) - 2;
        sley_array array = sley_create_as(sley_type_of(int), is_small ? sley_dims(62, 66) : extents[k]);
        int *const values = allocate(sley_count(array) * 4);
        for (sley_index n = 0; n < sley_count(array); n++)
            values[n] = (int)random_below(256);
        assert_ok(sley_upload(array, values, sley_count(array)));
        check_greys(is_small ? random_view(array, extents[k]) : array, k % 2 == 0);
        free(values);
        destroy_all(array);
    }
}

TEST(nan_is_transparent_and_infinities_take_the_ends)
{
    const sley_png_options *const grey = OPTIONS(.map = SLEY_MAP_GREY);
    check_pixels(DOUBLES(NAN, INFINITY, -INFINITY, 1, 2, 3), grey,
                 PIXELS(0, GREY(255), GREY(0), GREY(0), GREY(128), GREY(255)));
    check_pixels(DOUBLES(NAN, INFINITY), grey, PIXELS(0, GREY(255)));
    check_pixels(DOUBLES(7, 7), grey, PIXELS(GREY(0), GREY(0)));
    check_pixels(DOUBLES(-1.7e308, 0, 1.7e308), grey, PIXELS(GREY(0), GREY(128), GREY(255)));
    check_pixels(DOUBLES(0, 0x1p-1074, 0x1p-1073), grey, PIXELS(GREY(0), GREY(128), GREY(255)));
}

TEST(ranges_and_logarithms)
{
    check_pixels(DOUBLES(-9, -2, 0, 2, 9), OPTIONS(.map = SLEY_MAP_GREY, .low = -2, .high = 2),
                 PIXELS(GREY(0), GREY(0), GREY(128), GREY(255), GREY(255)));
    check_pixels(DOUBLES(-1, 0, 0.01, 1, 100), OPTIONS(.map = SLEY_MAP_GREY, .logarithmic = true),
                 PIXELS(0, GREY(0), GREY(0), GREY(128), GREY(255)));
    check_pixels(sley_wrap(((const int[]){-1, 1, 100, 99999}), 2, 2),
                 OPTIONS(.map = SLEY_MAP_GREY, .low = 10, .high = 1000, .logarithmic = true),
                 PIXELS(0, GREY(0), GREY(128), GREY(255)));
}

TEST(maps_and_a_programs_own_colours)
{
    check_pixels(DOUBLES(0, 1, 2), NULL, PIXELS(OPAQUE(0x440154), OPAQUE(0x21918c), OPAQUE(0xfde725)));
    check_pixels(DOUBLES(0, 1, 2), OPTIONS(.map = SLEY_MAP_INFERNO),
                 PIXELS(OPAQUE(0x000004), OPAQUE(0xbc3754), OPAQUE(0xfcffa4)));
    check_pixels(DOUBLES(0, 5), OPTIONS(.map = SLEY_MAP_DIVERGING), PIXELS(GREY(255), OPAQUE(0x820f1e)));
    check_pixels(DOUBLES(-5, 0), OPTIONS(.map = SLEY_MAP_DIVERGING), PIXELS(OPAQUE(0x143c8c), GREY(255)));
    check_pixels(DOUBLES(0), OPTIONS(.map = SLEY_MAP_DIVERGING), PIXELS(GREY(255)));
    check_pixels(sley_wrap(((const int[]){0, 1, 5}), 3, 1),
                 OPTIONS(.colours = PIXELS(0xff0000, 0x0000ff), .colour_count = 2),
                 PIXELS(OPAQUE(0xff0000), OPAQUE(0xcc0033), OPAQUE(0x0000ff)));
}

TEST(complex_numbers_and_vectors_show_their_magnitudes)
{
    const sley_png_options *const grey = OPTIONS(.map = SLEY_MAP_GREY, .high = 14);
    const uint32_t expected[] = {GREY(0), GREY(128), GREY(255)};
    check_pixels(sley_wrap(((const float complex[]){0, -7 * I, 12 + 9 * I}), 1, 3), grey, expected);
    check_pixels(sley_wrap(((const double complex[]){0, -7, 1e200 + 1e200 * I}), 1, 3), grey, expected);
    check_pixels(sley_wrap(((const sley_float3[]){{0, 0, 0}, {2, -3, 6}, {0, 0, 14}}), 1, 3), grey, expected);
    check_pixels(sley_wrap(((const sley_int4[]){{0, 0, 0, 0}, {1, 4, 4, -4}, {7, 7, 7, 7}}), 1, 3), grey, expected);
}

TEST(the_programs_floating_point_flags_stay_clear)
{
    sley_array wrap = DOUBLES(-1, 0, 3);
    assert_int_equal(feclearexcept(FE_ALL_EXCEPT), 0);
    assert_ok(sley_save_png(path(), wrap, OPTIONS(.logarithmic = true)));
    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO), 0);
    assert_int_equal(remove(path()), 0);
    destroy_all(wrap);
}

SLEY_RECORD(cell, 4, field(float, heat))

TEST(what_can_not_be_drawn_is_refused_and_leaves_no_file)
{
    typedef struct pair {
        int first, second;
    } pair;
    sley_array plane = counting(sley_dims(2, 3)), cells = sley_create_records(cell, 2, 2),
               pairs = sley_zeros(pair, 2, 2);
#define REFUSED(status, text, ...) assert_fails(status, text, sley_save_png(path(), __VA_ARGS__))
    REFUSED(SLEY_ERROR_RANK, "has rank 1, but a picture has rank 2", sley_project(plane, 0), NULL);
    REFUSED(SLEY_ERROR_SIZE, "extent (0, 3)", sley_slice(plane, 0, 0, 0, 1), NULL);
    REFUSED(SLEY_ERROR_SIZE, "1 to 2147483647", sley_broadcast(sley_project(plane, 0), sley_dims(1LL << 31, 3)), NULL);
    REFUSED(SLEY_ERROR_TYPE, "sley_field_view", cells, NULL);
    REFUSED(SLEY_ERROR_UNSUPPORTED, "whose fields Sley doesn't know", pairs, NULL);
    REFUSED(SLEY_ERROR_DESTROYED, "", (sley_array){0}, NULL);
    REFUSED(SLEY_ERROR_ARGUMENT, "are 2 and 1", plane, OPTIONS(.low = 2, .high = 1));
    REFUSED(SLEY_ERROR_ARGUMENT, "finite", plane, OPTIONS(.high = NAN));
    REFUSED(SLEY_ERROR_ARGUMENT, "above 0", plane, OPTIONS(.high = 1, .logarithmic = true));
    REFUSED(SLEY_ERROR_ARGUMENT, "map is 4", plane, OPTIONS(.map = (sley_colour_map)4));
    REFUSED(SLEY_ERROR_ARGUMENT, "colours is NULL", plane, OPTIONS(.colour_count = 2));
    REFUSED(SLEY_ERROR_ARGUMENT, "2 to 256", plane, OPTIONS(.colours = PIXELS(0, 1)));
    REFUSED(SLEY_ERROR_ARGUMENT, "both", plane, OPTIONS(SLEY_MAP_GREY, PIXELS(0, 1), .colour_count = 2));
    REFUSED(SLEY_ERROR_ARGUMENT, "colour 1 is 0x1000000", plane,
            OPTIONS(.colours = PIXELS(0, 1 << 24), .colour_count = 2));
    assert_int_not_equal(access(path(), F_OK), 0);
    assert_fails(SLEY_ERROR_ARGUMENT, "the path is NULL", sley_save_png(NULL, plane, NULL));
    assert_fails(SLEY_ERROR_IO, "no such folder/a.png", sley_save_png("no such folder/a.png", plane, NULL));
    free(draw(sley_field_view(cells, cell, heat), NULL));
    destroy_all(plane, cells, pairs);
}

RUN_TESTS(CASE(each_type_spans_the_map_from_its_least_value_to_its_greatest), CASE(any_view_keeps_each_of_256_levels),
          CASE(nan_is_transparent_and_infinities_take_the_ends), CASE(ranges_and_logarithms),
          CASE(maps_and_a_programs_own_colours), CASE(complex_numbers_and_vectors_show_their_magnitudes),
          CASE(the_programs_floating_point_flags_stay_clear), CASE(what_can_not_be_drawn_is_refused_and_leaves_no_file))
#else
int main(void)
{
    skip_all("libpng's headers are not installed");
}
#endif
