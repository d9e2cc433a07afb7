/* Owning arrays, types, errors and devices. */
#include "support.h"

typedef struct particle {
    float x, y, z;
} particle;

TEST(every_rank_is_row_major_and_zeroed)
{
    for (int rank = 0; rank <= SLEY_MAX_RANK; rank++) {
        static const int zeros[1 << SLEY_MAX_RANK];
        const sley_extent extent = {rank, {2, 2, 2, 2, 2, 2, 2, 2}};
        sley_array dirty = counting(extent); /* its memory is likely to be used again */
        assert_ok(sley_destroy(&dirty));
        sley_array array = sley_zeros_as(sley_type_of(int), extent);
        check_ints(array, zeros, 1 << rank, __FILE__, __LINE__);
        for (int axis = 0; axis < rank; axis++)
            assert_int_equal(array.stride[axis], 1 << (rank - 1 - axis));
        assert_ok(sley_destroy(&array));
    }
}

TEST(an_array_may_be_empty_or_a_scalar)
{
    sley_array empty = sley_zeros(float, 3, 0, 2), scalar = sley_create(double);
    double value = 2.5;
    assert_true(sley_valid(empty));
    assert_int_equal(sley_count(empty), 0);
    assert_ok(sley_fill(empty, 1));
    assert_ok(sley_copy(empty, empty));
    assert_ok(sley_download((float *)NULL, 0, empty));
    assert_int_equal(sley_count(scalar), 1);
    assert_ok(sley_set(scalar, &value));
    value = 0;
    assert_ok(sley_get(&value, scalar));
    assert_true(value == 2.5);
    assert_ok(sley_destroy(&empty));
    assert_ok(sley_destroy(&scalar));
}

TEST(bad_sizes_are_refused)
{
    assert_array_fails(SLEY_ERROR_SIZE, "sley_create: size -4 of axis 1 is negative", sley_create(int, 3, -4));
    assert_array_fails(SLEY_ERROR_SIZE, "(4611686018427387905, 4) overflows", sley_create(char, (1LL << 62) + 1, 4));
    assert_array_fails(SLEY_ERROR_SIZE, "overflows", sley_zeros(double, 1LL << 30, 0, 1LL << 30));
    assert_array_fails(SLEY_ERROR_RANK, "rank 9", sley_create_as(sley_type_of(int), (sley_extent){9, {0}}));
    assert_array_fails(SLEY_ERROR_TYPE, "element type", sley_create_as((sley_type){0}, sley_dims(1)));
}

TEST(calls_work_after_memory_runs_out)
{
    sley_array before = counting(sley_dims(3));
    assert_array_fails(SLEY_ERROR_MEMORY, "1125899906842624 ", sley_create(char, 1LL << 50));
    sley_array after = counting(sley_dims(2));
    assert_ints(before, 0, 1, 2);
    assert_ints(after, 0, 1);
    assert_ok(sley_destroy(&before));
    assert_ok(sley_destroy(&after));
}

TEST(only_the_owner_destroys_and_only_once)
{
    sley_array owner = counting(sley_dims(2, 2)), copy = owner, view = sley_project(owner, 1), cleared = {0};
    assert_fails(SLEY_ERROR_NOT_OWNER, "view", sley_destroy(&view));
    assert_ints(view, 2, 3);
    assert_ok(sley_destroy(&owner));
    assert_memory_equal(&owner.extent.size, &cleared.extent.size, sizeof cleared.extent.size);
    assert_int_equal(sley_count(owner), 0);
    assert_ok(sley_destroy(&owner));

    sley_array successor = counting(sley_dims(2, 2)); /* takes the same slot */
    assert_false(sley_valid(copy));
    assert_fails(SLEY_ERROR_DESTROYED, "destroyed", sley_destroy(&copy));
    assert_fails(SLEY_ERROR_DESTROYED, "destroyed", sley_fill(view, 1));
    assert_fails(SLEY_ERROR_DESTROYED, "destroyed", sley_fill(owner, 1));
    assert_array_fails(SLEY_ERROR_DESTROYED, "sley_transpose", sley_transpose(view));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_destroy(NULL));
    assert_ints(successor, 0, 1, 2, 3);
    assert_ok(sley_destroy(&successor));
}

TEST(a_failed_array_carries_its_cause)
{
    sley_array array = counting(sley_dims(2, 3));
    assert_fails(SLEY_ERROR_RANGE, "sley_project: index 7",
                 sley_fill(sley_transpose(sley_slice(sley_project(array, 7), 0, 0, 1, 1)), 1));

    sley_array failed = sley_create(int, -1);
    assert_fails(SLEY_ERROR_RANGE, "can't hold", sley_fill(array, 0.5));
    assert_int_equal(sley_copy(array, failed), SLEY_ERROR_SIZE);
    assert_contains(sley_error(), "size -1 of axis 0");
    for (int k = 0; k < 1000; k++)
        (void)sley_create(int, -2);
    assert_fails(SLEY_ERROR_SIZE, "failed earlier", sley_fill(failed, 1));
    assert_int_equal(sley_count(failed), 0);
    assert_ok(sley_destroy(&failed));
    assert_ok(sley_destroy(&array));
}

TEST(a_tampered_array_is_refused)
{
    sley_array array = counting(sley_dims(4)), longer = array, wild = array;
    longer.extent.size[0] = 5;
    wild.stride[0] = INT64_MAX;
    assert_fails(SLEY_ERROR_RANGE, "byte 20 of an array of 16", sley_fill(longer, 1));
    assert_fails(SLEY_ERROR_ARGUMENT, "corrupt", sley_fill(wild, 1));
    assert_ints(array, 0, 1, 2, 3);
    assert_ok(sley_destroy(&array));
}

TEST(labels_appear_in_messages)
{
    sley_array speeds = sley_zeros(float, 6);
    char label[] = "speeds";
    float speed;
    assert_string_equal(sley_label(speeds), "");
    assert_ok(sley_set_label(speeds, label));
    label[0] = 'X';
    assert_string_equal(sley_label(sley_transpose(speeds)), "speeds");
    assert_fails(SLEY_ERROR_RANGE, "", sley_get(&speed, speeds, 6));
    assert_string_equal(sley_error(), "sley_get: index 6 is outside axis 0 of 'speeds' (size 6)");
    assert_ok(sley_set_label(speeds, NULL));
    assert_string_equal(sley_label(speeds), "");
    assert_ok(sley_destroy(&speeds));
}

TEST(types_are_told_apart)
{
    assert_true(sley_same_type(sley_type_of(long), sizeof(long) == 8 ? sley_type_of(long long) : sley_type_of(int)));
    assert_true(sley_same_type(sley_type_of(const unsigned int), sley_type_of(uint32_t)));
    assert_false(sley_same_type(sley_type_of(int), sley_type_of(unsigned)));
    assert_false(sley_same_type(sley_type_of(particle), sley_type_of(sley_float3)));
    assert_false(sley_same_type(sley_type_of(float _Complex), sley_type_of(sley_float2)));
    assert_string_equal(sley_type_name(sley_type_of(sley_double4)), "sley_double4");
    assert_string_equal(sley_type_name(sley_type_of(bool)), "bool");
    assert_string_equal(sley_type_name(sley_type_of(particle)), "struct");
    assert_int_equal(sizeof(sley_float3), 12);
    assert_int_equal(_Alignof(sley_int4), 16);
    assert_int_equal(sizeof(sley_array), 192);
}

static void remember(sley_status status, const char *message, void *context)
{
    *(sley_status *)context = strstr(message, "negative") ? status : SLEY_OK;
    (void)sley_use_device("a handler may call Sley, and fail");
}

TEST(a_library_can_use_its_own_handler)
{
    sley_status heard = SLEY_OK;
    const sley_handler callers = sley_use_handler((sley_handler){remember, &heard});
    errors_heard = 0;
    (void)sley_create(int, -1);
    assert_int_equal(heard, SLEY_ERROR_SIZE);
    assert_int_equal(errors_heard, 0);
    assert_contains(sley_error(), "negative");
    sley_use_handler(callers);
    assert_array_fails(SLEY_ERROR_SIZE, "negative", sley_create(int, -1));
}

TEST(a_missing_device_is_an_error_and_changes_nothing)
{
    const char *const before = sley_device_name();
    assert_fails(SLEY_ERROR_NO_DEVICE, "'cuda:999' is not available", sley_use_device("cuda:999"));
    assert_fails(SLEY_ERROR_NO_DEVICE, "'gpu' is no device's name", sley_set_default_device("gpu"));
    const char *const malformed[] = {"", "cuda:", "cuda:-1", "cuda:0x", "cpu:0", "cpus", "cuda:99999999999999999999"};
    for (int k = 0; k < LENGTH(malformed); k++)
        assert_fails(SLEY_ERROR_NO_DEVICE, "no device's name", sley_use_device(malformed[k]));
    assert_string_equal(sley_device_name(), before);
}

TEST(every_listed_device_can_be_chosen)
{
    const char *const before = sley_device_name();
    int count = 0;
    for (const char *name; (name = sley_list_device(count)); count++) {
        assert_ok(sley_use_device(name));
        assert_string_equal(sley_device_name(), name);
    }
    assert_true(count >= 2);
    assert_ok(sley_use_device(NULL));
    assert_string_equal(sley_device_name(), before);
}

TEST(access_gives_addresses_and_strides)
{
    sley_array array = counting(sley_dims(4, 6));
    sley_span whole, part;
    assert_ok(sley_access(&whole, array, SLEY_READ));
    assert_ok(sley_access(&part, sley_slice(array, 1, 5, 3, -2), SLEY_READ | SLEY_WRITE));
    assert_true(on("opencl") || (uintptr_t)whole.data % 256 == 0);
    assert_ptr_equal(part.data, (int *)whole.data + (on("opencl") ? 0 : 5));
    assert_int_equal(part.offset, on("opencl") ? 5 * sizeof(int) : 0);
    assert_true(part.stride[0] == 6 && part.stride[1] == -2 && part.extent.size[1] == 3);
    assert_int_equal(whole.stream != NULL, on("cuda") || on("opencl"));
    assert_fails(SLEY_ERROR_ARGUMENT, "use 0", sley_access(&whole, array, 0));
    assert_ok(sley_destroy(&array));
}

TEST(destroyed_memory_is_used_again)
{
    if (on("check"))
        skip_because("the checking device keeps no pool");
    sley_span first, second;
    assert_ok(sley_trim());
    sley_array array = sley_create(char, 5000000);
    assert_ok(sley_access(&first, array, SLEY_WRITE));
    assert_ok(sley_destroy(&array));
    sley_array other_size = sley_create(char, 3000000); /* would take the freed address, were it given back */
    array = sley_create(int, 1250000);
    assert_ok(sley_access(&second, array, SLEY_WRITE));
    assert_ptr_equal(first.data, second.data);
    assert_ok(sley_destroy(&array));
    assert_ok(sley_destroy(&other_size));
}

RUN_TESTS(CASE(every_rank_is_row_major_and_zeroed), CASE(an_array_may_be_empty_or_a_scalar),
          CASE(bad_sizes_are_refused), CASE(calls_work_after_memory_runs_out),
          CASE(only_the_owner_destroys_and_only_once), CASE(a_failed_array_carries_its_cause),
          CASE(a_tampered_array_is_refused), CASE(labels_appear_in_messages), CASE(types_are_told_apart),
          CASE(a_library_can_use_its_own_handler), CASE(a_missing_device_is_an_error_and_changes_nothing),
          CASE(every_listed_device_can_be_chosen), CASE(access_gives_addresses_and_strides),
          CASE(destroyed_memory_is_used_again))
