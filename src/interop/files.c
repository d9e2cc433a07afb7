#include "interop/files.h"

#include "layout/half.h"
#include "runtime/memory/use.h"

sley_status sly_check_savable(const sley_array *view)
{
    sley_status status = sly_check_array(view);
    if (status == SLEY_OK)
        status = sly_check_type(view->type);
    if (status == SLEY_OK && view->type.scalar == SLEY_STRUCT && !view->type.record)
        return sly_fail(SLEY_ERROR_UNSUPPORTED,
                        "the array holds %s, whose fields Sley doesn't know: copy it to an array of records",
                        sly_describe_type(view->type).text);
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
