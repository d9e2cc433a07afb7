#include "samples.h"

#include <math.h>

enum { MARGIN = 40, FILLER = 0x5a };

/* clang-format off */
SLEY_RECORD(holder, 32, field(uint8_t, tag), field(bool, b), field(int8_t, i8), field(uint8_t, u8), field(int16_t, i16),
            field(uint16_t, u16), field(int32_t, i32), field(uint32_t, u32), field(int64_t, i64), field(uint64_t, u64),
            field(float, f32), field(double, f64))
/* clang-format on */

static char case_name[200];

bool tries_every_form(void)
{
    return on("cpu") || on("cuda") || getenv("SLEY_TEST_EVERY_FORM");
}

void name_case(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(case_name, sizeof case_name, format, arguments);
    va_end(arguments);
}

static sley_array field_of(sley_array holders, sley_scalar scalar)
{
#define VIEW(path) sley_field_view(holders, holder, path)
    const sley_array fields[] = {VIEW(b),   VIEW(i8),  VIEW(u8),  VIEW(i16), VIEW(u16), VIEW(i32),
                                 VIEW(u32), VIEW(i64), VIEW(u64), VIEW(f32), VIEW(f64)};
    assert_true(scalar != SLEY_STRUCT && scalar != SLEY_FLOAT16 && scalar <= SLEY_FLOAT64);
    return fields[scalar - SLEY_BOOL - (scalar > SLEY_FLOAT16)];
}

static sley_array bytes_of(sample it)
{
    return it.owner.type.record ? sley_raw_blocks(it.owner) : sley_reinterpret(uint8_t, it.owner);
}

static sley_index byte_of(const sley_array *view, sley_index k)
{
    const sley_index position = view->extent.rank == 1 ? view->offset + k * view->stride[0] : position_of(*view, k);
    if (view->block_width == 0)
        return view->block_offset + position * view->type.size;
    return view->block_offset + position / view->block_width * view->block_stride +
           position % view->block_width * view->type.size;
}

static sley_array transposed(sley_array line, sley_extent extent)
{
    sley_extent turned = extent;
    for (int axis = 0; axis < extent.rank; axis++)
        turned.size[axis] = extent.size[extent.rank - 1 - axis];
    if (extent.rank == 1) {
        sley_index rows = 50;
        while (extent.size[0] % rows)
            rows--;
        turned = sley_dims(rows, extent.size[0] / rows);
    }
    return sley_transpose(sley_reshape(line, turned));
}

/* Only the image is filled. */
static sample lay_out(sley_type type, sley_extent extent, layout kind)
{
    sley_index count = 1;
    for (int axis = 0; axis < extent.rank; axis++)
        count *= extent.size[axis];
    const sley_index step = kind == STRIDED ? 3 : kind == REVERSED ? -1 : 1;
    const sley_index first = kind == REVERSED ? count : kind == SHIFTED || kind == SHIFTED_FIELD;
    sample it = {.owner = sley_create_as(kind >= FIELD ? sley_record_type(holder) : type,
                                         sley_dims(count * llabs(step) + MARGIN))};
    const sley_array line =
        sley_slice(kind >= FIELD ? field_of(it.owner, (sley_scalar)type.scalar) : it.owner, 0, first, count, step);
    it.view = kind == TRANSPOSED ? transposed(line, extent) : sley_reshape(line, extent);
    assert_ok(sley_status_of(it.view));
    it.image = allocate(sley_count(bytes_of(it)));
    memset(it.image, FILLER, (size_t)sley_count(bytes_of(it)));
    return it;
}

static sample upload(sample it)
{
    assert_ok(sley_upload(bytes_of(it), it.image, sley_count(bytes_of(it))));
    return it;
}

sample sample_of_elements(sley_type type, sley_extent extent, layout kind, const void *elements)
{
    const sample it = lay_out(type, extent, kind);
    for (sley_index k = 0, count = elements ? sley_count(it.view) : 0; k < count; k++)
        memcpy(it.image + byte_of(&it.view, k), (const char *)elements + k * type.size, type.size);
    return upload(it);
}

sample sample_of(sley_scalar scalar, sley_extent extent, layout kind, const number *values)
{
    const sample it = lay_out(type_of_scalar(scalar), extent, kind);
    for (sley_index k = 0, count = values ? sley_count(it.view) : 0; k < count; k++)
        store_number(scalar, it.image + byte_of(&it.view, k), values[k]);
    return upload(it);
}

/* Takes the first `count` elements into the image, and checks all else against it. */
static void refresh(sample it, sley_index count, const char *file, int line)
{
    const sley_index size = sley_count(bytes_of(it));
    unsigned char *const now = allocate(size);
    _assert_true(count <= sley_count(it.view), "the view is long enough", file, line);
    check_ok(sley_download(now, size, bytes_of(it)), file, line);
    for (sley_index k = 0; k < count; k++)
        memcpy(it.image + byte_of(&it.view, k), now + byte_of(&it.view, k), it.view.type.size);
    const bool is_intact = memcmp(now, it.image, (size_t)size) == 0;
    free(now);
    if (!is_intact) {
        print_error("something but the first %ld elements has changed (last case: %s)\n", count, case_name);
        _fail(file, line);
    }
}

void check_elements(sample it, const void *expected, sley_index count, const char *file, int line)
{
    const size_t size = it.view.type.size;
    refresh(it, count, file, line);
    for (sley_index k = 0; k < count; k++) {
        if (memcmp(it.image + byte_of(&it.view, k), (const char *)expected + (size_t)k * size, size) != 0) {
            print_error("element %ld of %ld is wrong (last case: %s)\n", k, count, case_name);
            _fail(file, line);
        }
    }
}

void check_numbers(sample it, const number *expected, sley_index count, const char *file, int line)
{
    refresh(it, count, file, line);
    for (sley_index k = 0; k < count; k++) {
        const number found = load_number((sley_scalar)it.view.type.scalar, it.image + byte_of(&it.view, k));
        if (isnan(found) ? !isnan(expected[k]) : found != expected[k] || !signbit(found) != !signbit(expected[k])) {
            print_error("element %ld of %ld is %.21Lg, not %.21Lg (last case: %s)\n", k, count, found, expected[k],
                        case_name);
            _fail(file, line);
        }
    }
}

void drop_each(sample *samples, int count)
{
    for (int k = 0; k < count; k++) {
        assert_ok(sley_destroy(&samples[k].owner));
        free(samples[k].image);
    }
}
