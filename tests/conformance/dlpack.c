/* DLPack, with tensors made and read by hand. tests/scripts/dlpack_peers.py has real libraries on the other side. */
#include "common_kernels.h"
#include "support.h"

enum { BOTH = SLEY_READ | SLEY_WRITE };

typedef struct tensor {
    void *data;
    struct {
        int32_t type, id;
    } device;
    int32_t ndim;
    struct {
        uint8_t code, bits;
        uint16_t lanes;
    } dtype;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} tensor;

typedef struct DLManagedTensorVersioned {
    uint32_t version[2];
    void *context;
    void (*deleter)(struct DLManagedTensorVersioned *);
    uint64_t flags;
    tensor inner;
} versioned;

typedef struct DLManagedTensor {
    tensor inner;
    void *context;
    void (*deleter)(struct DLManagedTensor *);
} legacy;

SLEY_RECORD(pair, 8, field(int, first), field(int, second))

static int values[6], deletions, first_when_deleted;

static void count_deletion(versioned *self)
{
    deletions++;
    first_when_deleted = *(const int *)self->inner.data;
}

/* Over int32 0 to 5, on the host. */
static versioned six_ints(int32_t ndim, int64_t *shape, int64_t *strides, uint64_t byte_offset)
{
    for (int k = 0; k < LENGTH(values); k++)
        values[k] = k;
    deletions = 0;
    return (versioned){
        {1, 3}, NULL, count_deletion, 0, {values, {1, 0}, ndim, {0, 32, 1}, shape, strides, byte_offset}};
}

TEST(a_tensors_strides_and_offset_are_followed)
{
    versioned given = six_ints(2, (int64_t[]){2, 3}, NULL, 0);
    sley_array a = sley_from_dlpack(&given);
    assert_true(a.stride[0] == 3 && a.stride[1] == 1);
    assert_ok(sley_destroy(&a));

    given = six_ints(1, (int64_t[]){3}, NULL, 8);
    assert_ints(a = sley_from_dlpack(&given), 2, 3, 4);
    assert_ok(sley_destroy(&a));

    given = six_ints(3, (int64_t[]){3, 1, 2}, (int64_t[]){-1, INT64_MIN, 3}, 8);
    assert_ints(a = sley_from_dlpack(&given), 2, 5, 1, 4, 0, 3);
    assert_ok(sley_destroy(&a));

    given = six_ints(1, (int64_t[]){2}, (int64_t[]){2}, 0);
    given.inner.dtype.lanes = 2;
    assert_ints(a = sley_from_dlpack(&given), 0, 1, 4, 5);
    assert_ok(sley_destroy(&a));

    legacy old = {six_ints(0, NULL, NULL, 20).inner, NULL, NULL};
    assert_ints(a = sley_from_legacy_dlpack(&old), 5);
    assert_ok(sley_destroy(&a));
}

TEST(the_deleter_is_called_once_the_results_are_back)
{
    versioned given = six_ints(1, (int64_t[]){3}, (int64_t[]){2}, 0);
    sley_array a = sley_from_dlpack(&given);
    assert_ok(increase(a.extent, a, 10));
    values[1] = -1; /* which is not the array's */
    assert_int_equal(deletions, 0);
    assert_ok(sley_destroy(&a));
    assert_true(deletions == 1 && first_when_deleted == 10);
    assert_memory_equal(values, ((int[]){10, -1, 12, 3, 14, 5}), sizeof values);
}

TEST(read_only_tensors_stay_so)
{
    versioned given = six_ints(1, (int64_t[]){6}, NULL, 0), *lent = &given;
    legacy *old;
    given.flags = 1;
    sley_array a = sley_from_dlpack(&given);
    assert_fails(SLEY_ERROR_READ_ONLY, "read-only", sley_fill(a, 1));
    assert_fails(SLEY_ERROR_READ_ONLY, "read-only", sley_to_dlpack(&lent, a, BOTH, NULL));
    assert_fails(SLEY_ERROR_READ_ONLY, "read-only", sley_to_legacy_dlpack(&old, a, NULL));
    assert_true(!lent && !old);
    assert_ok(sley_to_dlpack(&lent, a, SLEY_READ, NULL));
    assert_true(lent->version[0] == 1 && lent->flags == 1);
    assert_ok(sley_destroy(&a));
    assert_int_equal(deletions, 0);
    lent->deleter(lent);
    assert_int_equal(deletions, 1);

    given = six_ints(2, (int64_t[]){2, 2}, (int64_t[]){0, 1}, 0);
    assert_ints(a = sley_from_dlpack(&given), 0, 1, 0, 1);
    assert_fails(SLEY_ERROR_READ_ONLY, "broadcast", sley_fill(a, 1));
    assert_ok(sley_destroy(&a));
}

#define assert_refused(status, text, change)                              \
    do {                                                                  \
        versioned given = six_ints(1, (int64_t[]){6}, (int64_t[]){1}, 0); \
        given.change;                                                     \
        assert_array_fails(status, text, sley_from_dlpack(&given));       \
        assert_int_equal(deletions, 0);                                   \
    } while (0)

TEST(a_tensor_that_is_refused_stays_the_callers)
{
    assert_refused(SLEY_ERROR_UNSUPPORTED, "DLPack 2.3", version[0] = 2);
    assert_refused(SLEY_ERROR_TYPE, "bfloat32", inner.dtype.code = 4);
    assert_refused(SLEY_ERROR_TYPE, "code 9", inner.dtype.code = 9);
    assert_refused(SLEY_ERROR_TYPE, "int4", inner.dtype.bits = 4);
    assert_refused(SLEY_ERROR_ARGUMENT, "no lanes", inner.dtype.lanes = 0);
    assert_refused(SLEY_ERROR_RANK, "rank 9", inner.ndim = 9);
    assert_refused(SLEY_ERROR_RANK, "rank -1", inner.ndim = -1);
    assert_refused(SLEY_ERROR_ARGUMENT, "no shape", inner.shape = NULL);
    assert_refused(SLEY_ERROR_SIZE, "negative", inner.shape[0] = -6);
    assert_refused(SLEY_ERROR_SIZE, "overflows", inner.strides[0] = INT64_MIN);
    assert_refused(SLEY_ERROR_RANGE, "offset 18446744073709551612", inner.byte_offset = (uint64_t)-4);
    assert_refused(SLEY_ERROR_ARGUMENT, "multiple of 4", inner.byte_offset = 1);
    assert_refused(SLEY_ERROR_ARGUMENT, "NULL", inner.data = NULL);
    assert_refused(SLEY_ERROR_UNSUPPORTED, "type 8", inner.device.type = 8);
    assert_array_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_from_dlpack(NULL));
}

TEST(a_view_is_lent_as_it_lies)
{
    versioned *lent;
    sley_span span;
    sley_array a = counting(sley_dims(2, 3)), points = sley_zeros(sley_float3, 5), none = sley_create(bool, 0, 4);
    const sley_array mirrored = sley_slice(a, 1, 2, 3, -1);
    forget_moves();
    assert_ok(sley_to_dlpack(&lent, mirrored, BOTH, NULL));
    assert_moved(0, 0);
    assert_ok(sley_access(&span, mirrored, SLEY_READ));
    const tensor *t = &lent->inner;
    assert_true(t->ndim == 2 && t->shape[0] == 2 && t->shape[1] == 3 && t->strides[0] == 3 && t->strides[1] == -1);
    assert_true(t->data == span.data && t->byte_offset == (uint64_t)span.offset && lent->flags == 0);
    assert_int_equal(t->device.type, on("cuda") ? 2 : on("opencl") ? 4 : 1);
    lent->deleter(lent);

    assert_ok(sley_to_dlpack(&lent, sley_slice(points, 0, 0, 3, 2), BOTH, NULL));
    t = &lent->inner;
    assert_true(t->ndim == 2 && t->shape[1] == 3 && t->strides[0] == 6 && t->strides[1] == 1);
    assert_true(t->dtype.code == 2 && t->dtype.bits == 32 && t->dtype.lanes == 1);
    lent->deleter(lent);

    assert_ok(sley_to_dlpack(&lent, none, BOTH, NULL));
    assert_true(!lent->inner.data && lent->inner.dtype.code == 6 && lent->inner.dtype.bits == 8);
    sley_array back = sley_from_dlpack(lent);
    assert_true(sley_valid(back) && back.extent.size[1] == 4);
    destroy_all(a, points, none, back);
}

TEST(a_loan_outlives_its_array_and_holds_it_still)
{
    legacy *lent;
    sley_array a = counting(sley_dims(6));
    assert_ok(sley_to_legacy_dlpack(&lent, sley_slice(a, 0, 5, 3, -2), NULL));
    assert_fails(SLEY_ERROR_NOT_OWNER, "is lent", sley_resize(&a, 1000));
    assert_fails(SLEY_ERROR_NOT_OWNER, "is lent", sley_shrink_to_fit(&a));
    assert_ok(sley_destroy(&a));
    sley_array next = sley_zeros(int, 6), back = sley_from_legacy_dlpack(lent);
    assert_ints(back, 5, 3, 1);

    assert_ok(sley_to_legacy_dlpack(&lent, next, NULL));
    lent->deleter(lent);
    assert_ok(sley_resize(&next, 1000));
    destroy_all(back, next);
}

TEST(only_numbers_with_strides_are_lent)
{
    versioned *lent;
    sley_array pairs = sley_create_records(pair, 20);
    assert_fails(SLEY_ERROR_TYPE, "only numbers", sley_to_dlpack(&lent, pairs, BOTH, NULL));
    assert_fails(SLEY_ERROR_LAYOUT, "in blocks",
                 sley_to_dlpack(&lent, sley_field_view(pairs, pair, first), BOTH, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "use 2", sley_to_dlpack(&lent, pairs, SLEY_WRITE, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_to_dlpack(NULL, pairs, BOTH, NULL));
    assert_ok(sley_resize(&pairs, 1000));
    assert_ok(sley_destroy(&pairs));
}

RUN_TESTS(CASE(a_tensors_strides_and_offset_are_followed), CASE(the_deleter_is_called_once_the_results_are_back),
          CASE(read_only_tensors_stay_so), CASE(a_tensor_that_is_refused_stays_the_callers),
          CASE(a_view_is_lent_as_it_lies), CASE(a_loan_outlives_its_array_and_holds_it_still),
          CASE(only_numbers_with_strides_are_lent))
