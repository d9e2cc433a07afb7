#include "interop/files.h"

#include "layout/half.h"
#include "runtime/memory/use.h"

sley_status sly_check_known_fields(sley_type type)
{
    if (type.scalar != SLEY_STRUCT || type.record)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_UNSUPPORTED,
                    "the array holds %s, whose fields Sley doesn't know: copy it to an array of records, or "
                    "view its numbers with sley_reinterpret",
                    sly_describe_type(type).text);
}

sley_status sly_check_savable(const sley_array *view)
{
    sley_status status = sly_check_array(view);
    if (status == SLEY_OK)
        status = sly_check_type(view->type);
    return status == SLEY_OK ? sly_check_known_fields(view->type) : status;
}

sley_status sly_check_named_arrays(const sley_named_array *arrays, int count)
{
    if (count < 1)
        return sly_fail(SLEY_ERROR_ARGUMENT, "count is %d, but a file needs at least one array", count);
    return arrays ? SLEY_OK : sly_fail(SLEY_ERROR_ARGUMENT, "the list of arrays is NULL");
}

/* Neither XML nor libzip takes a control character but these three, and XML has no U+FFFE or U+FFFF. */
static bool is_text(const char *character)
{
    if ((unsigned char)*character < ' ')
        return strchr("\t\n\r", *character) != NULL;
    return sly_utf8_length(character) > 0 && !sly_starts_with(character, "\xef\xbf\xbe") &&
           !sly_starts_with(character, "\xef\xbf\xbf");
}

sley_status sly_check_name(const char *name)
{
    if (!name || !*name)
        return sly_fail(SLEY_ERROR_ARGUMENT, "an array has no name");
    for (const char *at = name; *at; at += sly_utf8_length(at))
        if (!is_text(at))
            return sly_fail(SLEY_ERROR_ARGUMENT, "a name has the byte 0x%02x after '%.*s', which is not UTF-8 text",
                            (unsigned char)*at, (int)sly_min(at - name, SLY_MESSAGE_SIZE / 2), name);
    return SLEY_OK;
}

sley_status sly_blame_array(const char *name, const sley_array *view, sley_status status)
{
    if (status != SLEY_OK && view->status == SLEY_OK && name && *name)
        sly_set_cause("for '%s', %s", name, sly_cause());
    return status;
}

sly_components sly_components_of(sley_type type)
{
    if (type.scalar == SLEY_COMPLEX64)
        return (sly_components){SLEY_FLOAT32, 2};
    if (type.scalar == SLEY_COMPLEX128)
        return (sly_components){SLEY_FLOAT64, 2};
    return (sly_components){(sley_scalar)type.scalar, type.lanes};
}

#define WIDEN(scalar, T, convert)                                            \
    case scalar:                                                             \
        for (sley_index k = 0; k < count; k++) {                             \
            T number;                                                        \
            memcpy(&number, (const char *)from + k * stride, sizeof number); \
            to[k] = convert(number);                                         \
        }                                                                    \
        break

void sly_widen(double *to, const void *from, sley_index stride, sley_index count, sley_scalar scalar)
{
    switch (scalar) {
        WIDEN(SLEY_BOOL, uint8_t, (bool));
        WIDEN(SLEY_INT8, int8_t, (double));
        WIDEN(SLEY_UINT8, uint8_t, (double));
        WIDEN(SLEY_INT16, int16_t, (double));
        WIDEN(SLEY_UINT16, uint16_t, (double));
        WIDEN(SLEY_INT32, int32_t, (double));
        WIDEN(SLEY_UINT32, uint32_t, (double));
        WIDEN(SLEY_INT64, int64_t, (double));
        WIDEN(SLEY_UINT64, uint64_t, (double));
        WIDEN(SLEY_FLOAT16, uint16_t, sly_from_half);
        WIDEN(SLEY_FLOAT32, float, (double));
        WIDEN(SLEY_FLOAT64, double, (double));
    default:
        SLY_ASSUME(false);
    }
}
