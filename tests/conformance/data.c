/* Fill, copy, upload, download, get and set, against a plain model of the buffer's bytes. */
#include "support.h"

#include <complex.h>
#include <math.h>

static const sley_type element_types[] = {
    {1, 1, SLEY_STRUCT, .lanes = 1},   {2, 2, SLEY_STRUCT, .lanes = 1},   {3, 1, SLEY_STRUCT, .lanes = 1},
    {4, 4, SLEY_STRUCT, .lanes = 1},   {8, 8, SLEY_STRUCT, .lanes = 1},   {12, 4, SLEY_STRUCT, .lanes = 1},
    {16, 16, SLEY_STRUCT, .lanes = 1}, {17, 1, SLEY_STRUCT, .lanes = 1},  {40, 8, SLEY_STRUCT, .lanes = 1},
    {256, 8, SLEY_STRUCT, .lanes = 1}, {1100, 4, SLEY_STRUCT, .lanes = 1}};

enum { LARGEST_ELEMENT = 1100 };

typedef struct modelled {
    sley_array array;
    char *bytes;
    sley_index size;
} modelled;

static modelled make_modelled(sley_type type, sley_extent extent)
{
    modelled made = {.array = sley_create_as(type, extent)};
    made.size = sley_count(made.array) * type.size;
    made.bytes = allocate(made.size);
    random_bytes(made.bytes, (size_t)made.size);
    assert_ok(sley_upload(made.array, (void *)made.bytes, sley_count(made.array)));
    return made;
}

static void check_and_free(modelled *model)
{
    char *const got = allocate(model->size);
    assert_ok(sley_download((void *)got, sley_count(model->array), model->array));
    assert_true(memcmp(got, model->bytes, (size_t)model->size) == 0);
    assert_ok(sley_destroy(&model->array));
    free(got);
    free(model->bytes);
}

static char *element_of(const modelled *model, sley_array view, sley_index k)
{
    return model->bytes + position_of(view, k) * view.type.size;
}

static char *packed(const modelled *model, sley_array view)
{
    char *const bytes = allocate(sley_count(view) * view.type.size);
    for (sley_index k = 0; k < sley_count(view); k++)
        memcpy(bytes + k * view.type.size, element_of(model, view, k), view.type.size);
    return bytes;
}

static void unpack(const modelled *model, sley_array view, const char *bytes, sley_index count)
{
    for (sley_index k = 0; k < count; k++)
        memcpy(element_of(model, view, k), bytes + k * view.type.size, view.type.size);
}

static void fill_both(const modelled *model, sley_array view)
{
    char element[LARGEST_ELEMENT];
    random_bytes(element, view.type.size);
    if (view.type.size % 2 == 0 && random_below(3) == 0)
        memcpy(element + view.type.size / 2, element, view.type.size / 2);
    assert_ok(sley_fill_with(view, (void *)element));
    for (sley_index k = 0; k < sley_count(view); k++)
        memcpy(element_of(model, view, k), element, view.type.size);
}

/* Calls the trial with arrays of each element size and rank, and an extent for views of them. */
static void for_random_layouts(void (*trial)(modelled *a, modelled *b, sley_extent extent))
{
    for (int round = 0; round < 30 * LENGTH(element_types); round++) {
        const sley_type type = element_types[round % LENGTH(element_types)];
        const int rank = round % (SLEY_MAX_RANK + 1);
        const double most_bytes = round % 7 == 0 ? 1e6 : 2e4; /* some are large enough for threads */
        const sley_index longest = (sley_index)pow(most_bytes / type.size, 1.0 / (rank + !rank));
        sley_extent extent = {rank, {0}}, whole = extent;
        for (int axis = 0; axis < rank; axis++) {
            whole.size[axis] = longest / 2 + 1 + random_below(longest / 2 + 1);
            extent.size[axis] = random_below(3) == 0 ? whole.size[axis] : 1 + random_below(whole.size[axis]);
        }
        modelled a = make_modelled(type, whole), b = make_modelled(type, whole);
        trial(&a, &b, extent);
        check_and_free(&a);
        check_and_free(&b);
    }
}

static void fill_trial(modelled *a, modelled *b, sley_extent extent)
{
    fill_both(a, random_view(a->array, extent));
    fill_both(b, b->array);
}

static void copy_both(const modelled *to_model, sley_array to, const modelled *from_model, sley_array from)
{
    char *const source = packed(from_model, from);
    assert_ok(sley_copy(to, from));
    unpack(to_model, to, source, sley_count(to));
    free(source);
}

static void copy_trial(modelled *a, modelled *b, sley_extent extent)
{
    copy_both(a, random_view(a->array, extent), b, random_view(b->array, extent));
    copy_both(b, random_view(b->array, extent), b, random_view(b->array, extent));
}

static void transfer_trial(modelled *a, modelled *b, sley_extent extent)
{
    const sley_array from = random_view(b->array, extent), to = random_view(a->array, extent);
    const sley_index count = sley_count(from), bytes = count * from.type.size, some = random_below(count + 1);
    char *const expected = packed(b, from), *const got = allocate(bytes);
    forget_moves();
    assert_ok(sley_download((void *)got, count, from));
    assert_true(memcmp(got, expected, (size_t)bytes) == 0);
    assert_ok(sley_upload(to, (void *)got, some));
    assert_moved((uint64_t)some * to.type.size, (uint64_t)bytes);
    unpack(a, to, got, some);
    free(got);
    free(expected);
}

TEST(fill_writes_any_view_and_nothing_else)
{
    for_random_layouts(fill_trial);
}

TEST(copy_takes_any_views_even_overlapping_ones)
{
    for_random_layouts(copy_trial);
}

TEST(transfers_take_any_view_and_move_only_its_elements)
{
    for_random_layouts(transfer_trial);
}

TEST(fill_from_odd_starts_with_awkward_sizes)
{
    for (int k = 0; k < 7 * LENGTH(awkward_sizes); k++) {
        const sley_index size = awkward_sizes[k % LENGTH(awkward_sizes)];
        modelled model = make_modelled(element_types[k / LENGTH(awkward_sizes)], sley_dims(size + 20));
        forget_moves();
        fill_both(&model, sley_slice(model.array, 0, random_below(18), size, 1));
        assert_moved(0, 0);
        check_and_free(&model);
    }
}

TEST(known_cases)
{
    sley_array a = sley_zeros(int, 2, 2), square = counting(sley_dims(3, 3));
    assert_ok(sley_fill(sley_slice(a, 1, 1, 1, 1), 258));
    assert_ints(a, 0, 258, 0, 258);
    assert_ok(sley_copy(square, sley_transpose(square)));
    assert_ints(square, 0, 3, 6, 1, 4, 7, 2, 5, 8);
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&square));
}

#define assert_fills(T, number, ...)                      \
    do {                                                  \
        const T expected = __VA_ARGS__;                   \
        T got;                                            \
        sley_array array = sley_create(T, 33);            \
        assert_ok(sley_fill(array, number));              \
        assert_ok(sley_get(&got, array, 32));             \
        assert_memory_equal(&got, &expected, sizeof got); \
        assert_ok(sley_destroy(&array));                  \
    } while (0)

TEST(fill_converts_the_number_exactly)
{
    assert_fills(bool, 0.25, true);
    assert_fills(int8_t, -128, -128);
    assert_fills(uint16_t, 65535.0, 65535);
    assert_fills(int64_t, INT64_MIN, INT64_MIN);
    assert_fills(int64_t, (1LL << 53) + 1, (1LL << 53) + 1);
    assert_fills(uint64_t, UINT64_MAX, UINT64_MAX);
    assert_fills(float, (1LL << 60) + (1LL << 36) + 1, 0x1.000002p60F);
    assert_fills(float, -0.0, -0.0F);
    assert_fills(double, -INFINITY, -INFINITY);
    assert_fills(sley_float3, 0.1, {0.1F, 0.1F, 0.1F});
    assert_fills(double _Complex, 3, 3);
    assert_fills(sley_half, 1, {0x3c00});
    assert_fills(sley_half, -65504, {0xfbff});
    assert_fills(sley_half, 2049, {0x6800});
    assert_fills(sley_half, 2047.9, {0x6800});
    assert_fills(sley_half, 0x1p-24, {0x0001});
    assert_fills(sley_half, NAN, {0x7e00});
}

TEST(fill_refuses_a_number_that_does_not_fit)
{
    typedef struct pair {
        int a, b;
    } pair;
    sley_array bytes = sley_zeros(uint8_t, 2), ints = counting(sley_dims(2)), floats = sley_zeros(float, 2);
    sley_array pairs = sley_create(pair, 2), halves = sley_create(sley_half, 2);
    assert_fails(SLEY_ERROR_RANGE, "uint8_t can't hold the number 256", sley_fill(bytes, 256));
    assert_fails(SLEY_ERROR_RANGE, "number -1", sley_fill(bytes, -1));
    assert_fails(SLEY_ERROR_RANGE, "number 1.5", sley_fill(ints, 1.5));
    assert_fails(SLEY_ERROR_RANGE, "number 2147483648", sley_fill(ints, 2147483648));
    assert_fails(SLEY_ERROR_RANGE, "nan", sley_fill(ints, NAN));
    assert_fails(SLEY_ERROR_RANGE, "1e+300", sley_fill(floats, 1e300));
    assert_fails(SLEY_ERROR_RANGE, "65520", sley_fill(halves, 65520));
    assert_fails(SLEY_ERROR_TYPE, "sley_fill_with", sley_fill(pairs, 1));
    assert_ok(sley_fill(pairs, 0));
    assert_ok(sley_fill_with(pairs, &(pair){1, 2}));
    assert_ints(ints, 0, 1);
    sley_array *const all[] = {&bytes, &ints, &floats, &pairs, &halves};
    for (int k = 0; k < LENGTH(all); k++)
        assert_ok(sley_destroy(all[k]));
}

typedef struct four_bytes {
    char bytes[4];
} four_bytes;

TEST(bad_transfers_change_nothing)
{
    sley_array a = counting(sley_dims(2, 2)), longer = counting(sley_dims(2, 3)), floats = sley_zeros(float, 2, 2);
    int host[5] = {9, 9, 9, 9, 9};
    float real = 0;
    assert_fails(SLEY_ERROR_SIZE, "5 elements don't fit", sley_upload(a, host, 5));
    assert_fails(SLEY_ERROR_SIZE, "negative", sley_upload(a, host, -1));
    assert_fails(SLEY_ERROR_SIZE, "has 4 elements, but the host has room for 3", sley_download(host, 3, a));
    assert_fails(SLEY_ERROR_TYPE, "holds int32_t, but the pointer is to float", sley_upload(a, &real, 1));
    assert_fails(SLEY_ERROR_TYPE, "pointer is to float", sley_get(&real, a, 0, 0));
    assert_fails(SLEY_ERROR_TYPE, "pointer is to float", sley_fill_with(a, &real));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_upload(a, (int *)NULL, 1));
    assert_fails(SLEY_ERROR_RANK, "rank 1, but the array has rank 2", sley_set(a, host, 0));
    assert_fails(SLEY_ERROR_RANGE, "index 2 is outside axis 1", sley_set(a, host, 0, 2));
    assert_fails(SLEY_ERROR_SIZE, "(2, 2), but argument source has extent (2, 3)", sley_copy(a, longer));
    assert_fails(SLEY_ERROR_TYPE, "source holds a struct of 4 bytes aligned to 1, but the destination holds int32_t",
                 sley_copy(a, sley_reinterpret(four_bytes, floats)));
    assert_ints(a, 0, 1, 2, 3);
    assert_int_equal(host[0], 9);
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&longer));
    assert_ok(sley_destroy(&floats));
}

TEST(host_memory_may_be_a_c_array_of_arrays)
{
    const int cube[2][1][1][1][1][2] = {{{{{{1, 2}}}}}, {{{{{3, 4}}}}}};
    int square[2][2];
    sley_array a = sley_create(int, 2, 2);
    assert_ok(sley_upload(a, cube, 4));
    assert_ok(sley_download(square, 4, sley_slice(a, 0, 1, 2, -1)));
    assert_memory_equal(square, ((const int[]){3, 4, 1, 2}), sizeof square);
    assert_ok(sley_destroy(&a));
}

RUN_TESTS(CASE(fill_writes_any_view_and_nothing_else), CASE(copy_takes_any_views_even_overlapping_ones),
          CASE(transfers_take_any_view_and_move_only_its_elements), CASE(fill_from_odd_starts_with_awkward_sizes),
          CASE(known_cases), CASE(fill_converts_the_number_exactly), CASE(fill_refuses_a_number_that_does_not_fit),
          CASE(bad_transfers_change_nothing), CASE(host_memory_may_be_a_c_array_of_arrays))
