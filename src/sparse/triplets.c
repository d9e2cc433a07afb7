/* A sparse matrix from its triplets: they are sorted by place, equal places are summed, and a search finds where each
 * row starts. */
#include "algorithm/call.h"
#include "sparse/triplet_kernels.h"

#include <sley/sley.h>

typedef struct triplets {
    sley_extent shape;
    sley_array rows, columns, values;
} triplets;

static sley_status check_shape(const sley_extent *shape)
{
    if (shape->rank != 2)
        return sly_fail(SLEY_ERROR_RANK, "the shape has rank %d, but a matrix has rank 2", shape->rank);
    if (sly_min(shape->size[0], shape->size[1]) < 0 || sly_max(shape->size[0], shape->size[1]) > INT32_MAX)
        return sly_fail(SLEY_ERROR_SIZE, "the shape is %s, but its sizes must be from 0 to %d",
                        sly_describe_extent(shape).text, INT32_MAX);
    return SLEY_OK;
}

static sley_status check_triplets(const triplets *given)
{
    sly_call call = SLY_CALL("sley_csr_from_triplets");
    const int rows = sly_add_argument(&call, &given->rows, "rows", SLY_READS);
    const int columns = sly_add_argument(&call, &given->columns, "columns", SLY_READS);
    const int values = sly_add_argument(&call, &given->values, "values", SLY_READS);
    if (sly_begin_call(&call)) {
        call.status = check_shape(&given->shape);
        sly_require_floating(&call, values);
        for (int k = rows; k <= values && call.status == SLEY_OK; k++)
            if (call.uses[k].view->extent.rank != 1)
                call.status = sly_fail(SLEY_ERROR_RANK, "%s has rank %d, but it must have rank 1",
                                       sly_describe_array(call.uses[k].view, call.uses[k].role).text,
                                       call.uses[k].view->extent.rank);
        for (int k = rows; k <= columns; k++) {
            sly_require_positions(&call, k, 0);
            sly_require_count(&call, k, sly_count_of(&call, values));
        }
        if (sly_count_of(&call, values) > INT32_MAX && call.status == SLEY_OK)
            call.status = sly_fail(SLEY_ERROR_SIZE, "there are %jd triplets, and a matrix holds at most %d",
                                   sly_count_of(&call, values), INT32_MAX);
        if (call.queue->recording && call.status == SLEY_OK)
            call.status = sly_fail(SLEY_ERROR_SEQUENCE, "a sequence is being recorded, and the matrix's size is not "
                                                        "known without waiting: build the matrix first");
    }
    return sly_end_checks(&call);
}

typedef struct temporaries {
    sley_array keys, spare_keys, values, sums, number, row_numbers;
} temporaries;

static sley_status name_triplet_outside(const triplets *given, const temporaries *room, int64_t k)
{
    int64_t row = 0, column = 0;
    sley_status status = sley_get(&row, room->keys, k);
    if (status == SLEY_OK)
        status = sley_get(&column, room->spare_keys, k);
    if (status != SLEY_OK)
        return status;
    return sly_fail(SLEY_ERROR_RANGE, "triplet %jd is at (%jd, %jd), outside a matrix of shape %s", k, row, column,
                    sly_describe_extent(&given->shape).text);
}

static sley_status sort_triplets(const triplets *given, const temporaries *room)
{
    int64_t first_outside = 0;
    sley_status status = sley_copy(room->keys, given->rows);
    if (status == SLEY_OK)
        status = sley_copy(room->spare_keys, given->columns);
    if (status == SLEY_OK)
        status = make_csr_keys(room->keys.extent, room->keys, room->spare_keys, given->shape.size[0],
                               given->shape.size[1], room->number);
    if (status == SLEY_OK)
        status = sley_get(&first_outside, room->number);
    if (status == SLEY_OK && first_outside < sley_count(room->keys))
        return name_triplet_outside(given, room, first_outside);
    if (status == SLEY_OK)
        status = sley_copy(room->values, given->values);
    return status == SLEY_OK ? sley_sort_pairs(room->keys, room->values, SLEY_ASCENDING) : status;
}

/* The real or the imaginary parts of complex numbers, or all of real ones. */
static sley_array part_of(sley_array numbers, int part)
{
    if (numbers.type.scalar < SLEY_COMPLEX64)
        return numbers;
    const sley_type real = sly_scalar_type(numbers.type.scalar == SLEY_COMPLEX128 ? SLEY_FLOAT64 : SLEY_FLOAT32);
    return sley_slice(sley_reinterpret_as(real, numbers), 0, part, sley_count(numbers), 2);
}

/* The distinct keys go to the spare ones. */
static sley_status sum_duplicates(const temporaries *room, int64_t *entries)
{
    const int parts = room->values.type.scalar < SLEY_COMPLEX64 ? 1 : 2;
    sley_status status = SLEY_OK;
    for (int part = 0; status == SLEY_OK && part < parts; part++)
        status = sley_reduce_by_key(room->spare_keys, part_of(room->sums, part), room->number, room->keys,
                                    part_of(room->values, part), SLEY_SUM);
    return status == SLEY_OK ? sley_get(entries, room->number) : status;
}

static sley_status compress(sley_csr *matrix, const temporaries *room, int64_t entries)
{
    const sley_array keys = sley_slice(room->spare_keys, 0, 0, entries, 1);
    matrix->start = sley_create(int32_t, matrix->rows + 1);
    matrix->column = sley_create(int32_t, entries);
    matrix->value = sley_create_as(room->values.type, sley_dims(entries));
    sley_status status = sley_copy(matrix->value, sley_slice(room->sums, 0, 0, entries, 1));
    if (status == SLEY_OK)
        status = split_csr_keys(keys.extent, keys, matrix->column, matrix->columns);
    if (status == SLEY_OK)
        status = sley_iota(room->row_numbers, 0, 1);
    return status == SLEY_OK ? sley_lower_bound(matrix->start, keys, room->row_numbers) : status;
}

static sley_status destroy(sley_csr *matrix)
{
    if (!matrix)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer to the matrix is NULL");
    sley_status status = sley_destroy(&matrix->start);
    if (status == SLEY_OK)
        status = sley_destroy(&matrix->column);
    if (status == SLEY_OK)
        status = sley_destroy(&matrix->value);
    if (status == SLEY_OK)
        *matrix = (sley_csr){0};
    return status;
}

static sley_status build(sley_csr *matrix, const triplets *given)
{
    if (!matrix)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer to the matrix is NULL");
    *matrix = (sley_csr){0};
    sley_status status = check_triplets(given);
    if (status != SLEY_OK)
        return status;
    const sley_extent extent = given->values.extent;
    matrix->rows = given->shape.size[0];
    matrix->columns = given->shape.size[1];
    temporaries room = {sley_create(int64_t, extent.size[0]),
                        sley_create(int64_t, extent.size[0]),
                        sley_create_as(given->values.type, extent),
                        sley_create_as(given->values.type, extent),
                        sley_create(int64_t),
                        sley_create(int64_t, matrix->rows + 1)};
    int64_t entries = 0;
    status = sort_triplets(given, &room);
    if (status == SLEY_OK && extent.size[0] > 0)
        status = sum_duplicates(&room, &entries);
    if (status == SLEY_OK)
        status = compress(matrix, &room, entries);
    sley_array *const all[] = {&room.keys, &room.spare_keys, &room.values, &room.sums, &room.number, &room.row_numbers};
    for (int k = 0; k < SLY_LENGTH(all); k++)
        (void)sley_destroy(all[k]);
    if (status != SLEY_OK)
        (void)destroy(matrix);
    return status;
}

sley_status sley_csr_from_triplets(sley_csr *matrix, sley_extent shape, sley_array rows, sley_array columns,
                                   sley_array values)
{
    return SLY_COMPOUND_CALL(build(matrix, &(triplets){shape, rows, columns, values}));
}

sley_status sley_destroy_csr(sley_csr *matrix)
{
    return SLY_COMPOUND_CALL(destroy(matrix));
}
