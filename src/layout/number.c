#include "layout/number.h"

#include "layout/half.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "integers are narrowed by taking their first bytes");

sly_number sly_real_number(double value)
{
    const bool is_integer = fabs(value) < 0x1p64 && trunc(value) == value;
    return (sly_number){value, is_integer, value < 0, is_integer ? (uint64_t)fabs(value) : 0};
}

sly_number sly_integer_number(bool negative, uint64_t magnitude)
{
    return (sly_number){negative ? -(double)magnitude : (double)magnitude, true, negative, magnitude};
}

static bool encode_integer(unsigned char *lane, size_t size, bool is_signed, sly_number number)
{
    const uint64_t largest = UINT64_MAX >> (64 - 8 * size + is_signed);
    const uint64_t negative_limit = is_signed ? largest + 1 : 0;
    const uint64_t limit = number.negative ? negative_limit : largest;
    const uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    memcpy(lane, &bits, size);
    return number.is_integer && number.magnitude <= limit;
}

static bool encode_half(unsigned char *lane, double value)
{
    const uint16_t bits = sly_to_half(value);
    memcpy(lane, &bits, sizeof bits);
    return isfinite(sly_from_half(bits)) || !isfinite(value);
}

static bool encode_real(unsigned char *lane, size_t size, sly_number number)
{
    if (size == sizeof(sley_half))
        return encode_half(lane, number.real);
    if (size == sizeof(double)) {
        memcpy(lane, &number.real, size);
        return true;
    }
    /* A large integer that went through a double would be rounded twice. */
    const float magnitude = number.is_integer ? (float)number.magnitude : (float)fabs(number.real);
    const float value = signbit(number.real) ? -magnitude : magnitude;
    memcpy(lane, &value, size);
    return isfinite(value) || !isfinite(number.real);
}

sley_status sly_encode_number(unsigned char lane[SLY_NUMBER_SIZE], size_t *size, sley_type type, sly_number number)
{
    const sly_family family = sly_scalar_family((sley_scalar)type.scalar);
    bool fits = true;
    memset(lane, 0, SLY_NUMBER_SIZE);
    *size = type.size / type.lanes;
    switch (family) {
    case SLY_OPAQUE:
        *size = 1;
        if (number.real != 0)
            return sly_fail(SLEY_ERROR_TYPE, "the only number that fills %s is 0: use sley_fill_with",
                            sly_describe_type(type).text);
        break;
    case SLY_TRUTH:
        lane[0] = number.real != 0;
        break;
    case SLY_SIGNED:
    case SLY_UNSIGNED:
        fits = encode_integer(lane, *size, family == SLY_SIGNED, number);
        break;
    case SLY_REAL:
    case SLY_COMPLEX:
        fits = encode_real(lane, family == SLY_COMPLEX ? *size / 2 : *size, number);
        break;
    }
    if (fits)
        return SLEY_OK;
    const sly_phrase shown = number.is_integer ? sly_phrase_of("%s%ju", number.negative ? "-" : "", number.magnitude)
                                               : sly_phrase_of("%.15g", number.real);
    return sly_fail(SLEY_ERROR_RANGE, "%s can't hold the number %s", sley_type_name(type), shown.text);
}
