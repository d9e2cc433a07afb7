#include "layout/type.h"

#include "base/util.h"
#include "layout/record.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_LANES = 4, MAX_ALIGNMENT = 256 /* what every device's allocations have */ };

static const struct {
    sly_family family;
    uint16_t size, alignment;
    const char *names[MAX_LANES]; /* by lanes */
} scalars[SLY_SCALARS] = {
    [SLEY_STRUCT] = {SLY_OPAQUE, 0, 0, {"struct"}},
    [SLEY_BOOL] = {SLY_TRUTH, 1, 1, {"bool"}},
    [SLEY_INT8] = {SLY_SIGNED, 1, 1, {"int8_t"}},
    [SLEY_UINT8] = {SLY_UNSIGNED, 1, 1, {"uint8_t"}},
    [SLEY_INT16] = {SLY_SIGNED, 2, 2, {"int16_t"}},
    [SLEY_UINT16] = {SLY_UNSIGNED, 2, 2, {"uint16_t"}},
    [SLEY_INT32] = {SLY_SIGNED, 4, 4, {"int32_t", "sley_int2", "sley_int3", "sley_int4"}},
    [SLEY_UINT32] = {SLY_UNSIGNED, 4, 4, {"uint32_t", "sley_uint2", "sley_uint3", "sley_uint4"}},
    [SLEY_INT64] = {SLY_SIGNED, 8, 8, {"int64_t"}},
    [SLEY_UINT64] = {SLY_UNSIGNED, 8, 8, {"uint64_t"}},
    [SLEY_FLOAT16] = {SLY_REAL, 2, 2, {"sley_half"}},
    [SLEY_FLOAT32] = {SLY_REAL, 4, 4, {"float", "sley_float2", "sley_float3", "sley_float4"}},
    [SLEY_FLOAT64] = {SLY_REAL, 8, 8, {"double", "sley_double2", "sley_double3", "sley_double4"}},
    [SLEY_COMPLEX64] = {SLY_COMPLEX, 8, 4, {"float _Complex"}},
    [SLEY_COMPLEX128] = {SLY_COMPLEX, 16, 8, {"double _Complex"}},
};

sly_phrase sly_phrase_of(const char *format, ...)
{
    sly_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

sly_family sly_scalar_family(sley_scalar scalar)
{
    return scalars[scalar].family;
}

sley_type sly_scalar_type(sley_scalar scalar)
{
    return (sley_type){scalars[scalar].size, scalars[scalar].alignment, (uint8_t)scalar, .lanes = 1};
}

static const char *name_of(sley_type type)
{
    const bool known = type.scalar < SLY_SCALARS && type.lanes >= 1 && type.lanes <= MAX_LANES;
    return known ? scalars[type.scalar].names[type.lanes - 1] : NULL;
}

sley_status sly_check_type(sley_type type)
{
    if (type.size == 0 && type.record == SLY_UNMADE_RECORD) {
        sly_set_old_cause("sley_record_type: out of host memory");
        return SLEY_ERROR_MEMORY;
    }
    if (type.size == UINT32_MAX)
        return sly_fail(SLEY_ERROR_TYPE, "the element type is too large: the limit is %u bytes", UINT32_MAX - 1);
    if (!name_of(type) || (type.record && !sly_find_record(type)) || type.size == 0 ||
        !sly_is_power_of_two(type.alignment) || type.size % type.alignment ||
        (type.scalar != SLEY_STRUCT && type.size != (uint32_t)scalars[type.scalar].size * type.lanes))
        return sly_fail(SLEY_ERROR_TYPE, "the element type is not one that sley_type_of makes");
    if (type.alignment > MAX_ALIGNMENT)
        return sly_fail(SLEY_ERROR_TYPE, "the element type is aligned to %d bytes, and the limit is %d", type.alignment,
                        MAX_ALIGNMENT);
    return SLEY_OK;
}

sly_phrase sly_describe_type(sley_type type)
{
    const sly_record *const record = sly_find_record(type);
    if (record)
        return sly_phrase_of("record %.100s of width %d", record->name, record->width);
    if (type.scalar == SLEY_STRUCT)
        return sly_phrase_of("a struct of %u bytes aligned to %d", type.size, type.alignment);
    return sly_phrase_of("%s", sley_type_name(type));
}

sly_phrase sly_describe_type_beside(sley_type type, sley_type other)
{
    const bool is_alike = type.size == other.size && type.alignment == other.alignment && type.scalar == other.scalar;
    if (is_alike && type.fingerprint && other.fingerprint && type.fingerprint != other.fingerprint)
        return sly_phrase_of("a struct of that size with members of other types");
    return sly_describe_type(type);
}

uint32_t sley_fingerprint_(const void *sample, size_t size)
{
    const uint64_t hash = sly_hash(sample, size);
    return (uint32_t)(hash ^ hash >> 32) | 1;
}

bool sley_same_type(sley_type a, sley_type b)
{
    return sly_same_type(a, b) && a.record == b.record;
}

const char *sley_type_name(sley_type type)
{
    const sly_record *const record = sly_find_record(type);
    const char *const name = record ? record->name : name_of(type);
    return name ? name : "unknown";
}
