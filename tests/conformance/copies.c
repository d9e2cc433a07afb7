/* Copies whose sides are in different orders, and the views that make them so. */
#include "support.h"

static sley_type unsigned_type(sley_index size)
{
    return size == 1   ? sley_type_of(uint8_t)
           : size == 2 ? sley_type_of(uint16_t)
           : size == 4 ? sley_type_of(uint32_t)
           : size == 8 ? sley_type_of(uint64_t)
                       : sley_type_of(sley_uint3);
}

static sley_array random_array(sley_type type, sley_extent extent, unsigned char **host)
{
    const sley_array array = sley_create_as(type, extent);
    const sley_index count = sley_count(array);
    *host = allocate(count * type.size);
    random_bytes(*host, (size_t)count * type.size);
    assert_ok(sley_upload(array, (const void *)*host, count));
    return array;
}

/* Copies a permutation of one array into the middle of another, and checks every byte of that. */
static void check_permutation(sley_index size, sley_extent extent, sley_extent axes, sley_index border)
{
    unsigned char *from_host, *expected;
    sley_array from = random_array(unsigned_type(size), extent, &from_host);
    const sley_array source = sley_permute(from, axes);
    sley_extent outer = source.extent;
    outer.size[outer.rank - 1] += 2 * border;
    sley_array to = random_array(from.type, outer, &expected);
    const sley_array target = sley_slice(to, outer.rank - 1, border, source.extent.size[outer.rank - 1], 1);
    for (sley_index k = 0, count = sley_count(source); k < count; k++)
        memcpy(expected + position_of(target, k) * size, from_host + position_of(source, k) * size, (size_t)size);

    unsigned char *const got = allocate(sley_count(to) * size);
    assert_ok(sley_copy(target, source));
    assert_ok(sley_download((void *)got, sley_count(to), to));
    assert_true(memcmp(got, expected, (size_t)(sley_count(to) * size)) == 0);
    free(got), free(expected), free(from_host);
    destroy_all(from, to);
}

static const sley_index element_sizes[] = {1, 2, 4, 8, 12};

TEST(matrices_of_every_shape_are_transposed)
{
    static const sley_index shapes[][2] = {{1, 1},    {2, 3},    {64, 64},  {65, 127}, {256, 384},
                                           {3, 9001}, {9001, 3}, {8192, 8}, {301, 257}};
    for (int k = 0; k < LENGTH(element_sizes); k++)
        for (int shape = 0; shape < LENGTH(shapes); shape++)
            check_permutation(element_sizes[k], sley_dims(shapes[shape][0], shapes[shape][1]), sley_dims(1, 0), 0);
}

/* Fewer channels than a CPU's vector holds, and one more. */
TEST(channels_are_split_and_interleaved)
{
    for (sley_index size = 1; size <= 4; size *= 2) {
        for (sley_index channels = 2; channels <= 16 / size + 1; channels++) {
            check_permutation(size, sley_dims(37, channels), sley_dims(1, 0), 1);
            check_permutation(size, sley_dims(channels, 37), sley_dims(1, 0), channels % 2);
            check_permutation(size, sley_dims(5, channels, 16 / size - 1), sley_dims(2, 0, 1), 0);
        }
    }
}

TEST(random_permutations_match_plain_loops)
{
    for (int round = 0; round < 150; round++) {
        sley_extent extent = {2 + (int)random_below(SLEY_MAX_RANK - 1), {0}};
        const sley_index unit = random_below(2) ? 4 : 1; /* so that narrow elements often go in words */
        sley_index count = 1;
        for (int axis = 0; axis < extent.rank; axis++)
            count *= extent.size[axis] = axis < 4 ? unit : 1;
        for (const sley_index wanted = 1 << (4 + random_below(13)); count < wanted;) {
            sley_index *const size = &extent.size[random_below(extent.rank)], more = unit * (1 + random_below(*size));
            count = count / *size * (*size + more);
            *size += more;
        }
        check_permutation(element_sizes[random_below(LENGTH(element_sizes))], extent, random_axes(extent.rank),
                          unit * random_below(2));
    }
}

TEST(a_large_ragged_fill_leaves_the_gaps_alone)
{
    enum { ROWS = 4100, COLUMNS = 143 };
    for (sley_index size = 4; size <= 12; size += 8) {
        unsigned char *expected, element[12];
        sley_array a = random_array(unsigned_type(size), sley_dims(ROWS, COLUMNS), &expected);
        unsigned char *const got = allocate(size * ROWS * COLUMNS);
        random_bytes(element, sizeof element);
        assert_ok(sley_fill_with(sley_slice(a, 1, 1, COLUMNS - 2, 1), (const void *)element));
        assert_ok(sley_download((void *)got, sley_count(a), a));
        for (sley_index k = 0; k < sley_count(a); k++) {
            const bool is_filled = k % COLUMNS > 0 && k % COLUMNS < COLUMNS - 1;
            assert_memory_equal(got + k * size, is_filled ? element : expected + k * size, (size_t)size);
        }
        free(got), free(expected);
        assert_ok(sley_destroy(&a));
    }
}

TEST(permute_reorders_the_axes)
{
    sley_array a = counting(sley_dims(2, 1, 3));
    const sley_array turned = sley_permute(a, sley_dims(2, 0, 1));
    assert_memory_equal(turned.extent.size, sley_dims(3, 2, 1).size, sizeof turned.extent.size);
    assert_ints(turned, 0, 3, 1, 4, 2, 5);
    assert_array_fails(SLEY_ERROR_RANK, "list of axes has rank 2", sley_permute(a, sley_dims(1, 0)));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "(0, 1, 1) does not name each", sley_permute(a, sley_dims(0, 1, 1)));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "axes 0 to 2", sley_permute(a, sley_dims(0, 1, 3)));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "axes 0 to 2", sley_permute(a, sley_dims(0, -1, 2)));
    assert_ok(sley_destroy(&a));
}

TEST(a_broadcast_repeats_elements_for_reading)
{
    sley_array row = counting(sley_dims(3)), column = counting(sley_dims(2, 1)), grid = sley_zeros(int, 2, 3);
    assert_ok(sley_copy(grid, sley_broadcast(row, grid.extent)));
    assert_ints(grid, 0, 1, 2, 0, 1, 2);
    assert_ints(sley_broadcast(column, grid.extent), 0, 0, 0, 1, 1, 1);
    assert_ints(sley_reshape(sley_broadcast(sley_project(row, 2), sley_dims(2, 2)), sley_dims(4)), 2, 2, 2, 2);
    assert_ok(sley_copy(grid, sley_broadcast(sley_slice(grid, 1, 1, 1, 1), grid.extent)));
    assert_ints(grid, 1, 1, 1, 1, 1, 1);
    assert_int_equal(sley_count(sley_broadcast(column, sley_dims(2, 0))), 0);

    assert_fails(SLEY_ERROR_READ_ONLY, "is broadcast", sley_fill(sley_transpose(sley_broadcast(row, grid.extent)), 1));
    assert_array_fails(SLEY_ERROR_SIZE, "(3), which can't be broadcast to (3, 2)",
                       sley_broadcast(row, sley_dims(3, 2)));
    assert_array_fails(SLEY_ERROR_RANK, "can't be broadcast to (3)", sley_broadcast(grid, row.extent));
    assert_array_fails(SLEY_ERROR_SIZE, "overflows", sley_broadcast(row, sley_dims(1LL << 61, 3)));
    destroy_all(row, column, grid);
}

TEST(reinterpret_keeps_the_bytes)
{
    sley_array a = counting(sley_dims(2, 4));
    const sley_array bytes = sley_reinterpret(uint8_t, a), flat = sley_reshape(a, sley_dims(8));
    sley_int3 three;
    assert_true(bytes.extent.size[0] == 2 && bytes.extent.size[1] == 16);
    assert_ok(sley_fill(sley_slice(bytes, 1, 1, 1, 1), 1));
    assert_ints(a, 256, 1, 2, 3, 260, 5, 6, 7);
    assert_ok(sley_fill(sley_reinterpret(float, sley_project(sley_transpose(a), 3)), 1));
    assert_ints(a, 256, 1, 2, 0x3f800000, 260, 5, 6, 0x3f800000);

    const sley_array triples = sley_reinterpret(sley_int3, sley_slice(flat, 0, 1, 6, 1));
    assert_ok(sley_get(&three, triples, 1));
    assert_true(three.x == 260 && three.y == 5 && three.z == 6);
    assert_ok(sley_fill_with(triples, &(sley_int3){7, 8, 9}));
    assert_ints(sley_reinterpret(int, triples), 7, 8, 9, 7, 8, 9);
    assert_ints(a, 256, 7, 8, 9, 7, 8, 9, 0x3f800000);
    assert_ok(sley_destroy(&a));
}

TEST(reinterpret_refuses_what_strides_cannot_say)
{
    _Alignas(8) int host[5] = {0};
    sley_array a = sley_zeros(int, 4, 5), wrapped = sley_wrap(host + 1, 4);
    assert_array_fails(SLEY_ERROR_LAYOUT, "no last axis of adjacent", sley_reinterpret(short, sley_transpose(a)));
    assert_array_fails(SLEY_ERROR_LAYOUT, "rows are no whole number of those", sley_reinterpret(double, a));
    assert_array_fails(SLEY_ERROR_LAYOUT, "apart", sley_reinterpret(double, sley_slice(a, 1, 0, 4, 1)));
    assert_array_fails(SLEY_ERROR_LAYOUT, "multiple of 8",
                       sley_reinterpret(double, sley_project(sley_slice(a, 1, 1, 4, 1), 0)));
    assert_array_fails(SLEY_ERROR_LAYOUT, "multiple of 8", sley_reinterpret(double, wrapped));
    assert_array_fails(SLEY_ERROR_TYPE, "not one that", sley_reinterpret_as((sley_type){0}, a));
    destroy_all(a, wrapped);
}

RUN_TESTS(CASE(matrices_of_every_shape_are_transposed), CASE(channels_are_split_and_interleaved),
          CASE(random_permutations_match_plain_loops), CASE(a_large_ragged_fill_leaves_the_gaps_alone),
          CASE(permute_reorders_the_axes), CASE(a_broadcast_repeats_elements_for_reading),
          CASE(reinterpret_keeps_the_bytes), CASE(reinterpret_refuses_what_strides_cannot_say))
