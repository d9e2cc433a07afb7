/* The C library does the exact arithmetic. Its decimal point follows the locale, so that is skipped in what it writes
 * and left out of what it reads. */
#include "interop/print/decimal.h"

#include "base/util.h"
#include "layout/half.h"

#include <float.h>
#include <stdio.h>

/* The decimal digits that a type never loses. */
static int sure_digits(sley_scalar scalar)
{
    if (scalar == SLEY_FLOAT16)
        return 3;
    return scalar == SLEY_FLOAT32 ? FLT_DIG : DBL_DIG;
}

double sly_round_to(sley_scalar scalar, double value)
{
    if (scalar == SLEY_FLOAT16)
        return sly_from_half(sly_to_half(value));
    return scalar == SLEY_FLOAT32 ? (float)value : value;
}

static bool is_normal(double magnitude, sley_scalar scalar)
{
    if (scalar == SLEY_FLOAT16)
        return magnitude >= 0x1p-14;
    return magnitude >= (scalar == SLEY_FLOAT32 ? FLT_MIN : DBL_MIN);
}

/* To this many places, which leave at most 17 digits. Zeros at the end stay. */
static sly_decimal nearest(double magnitude, bool is_scientific, int places)
{
    char text[64];
    sly_decimal decimal = {.count = 0};
    (void)snprintf(text, sizeof text, is_scientific ? "%.*e" : "%.*f", places, magnitude);
    const char *const end = is_scientific ? strrchr(text, 'e') : text + strlen(text);
    for (const char *at = text; at < end; at++)
        if (*at >= (decimal.count > 0 ? '0' : '1') && *at <= '9')
            decimal.digits[decimal.count++] = *at;
    if (decimal.count > 0)
        decimal.exponent = is_scientific ? (int)strtol(end + 1, NULL, 10) : decimal.count - 1 - places;
    return decimal;
}

static double value_of(const sly_decimal *decimal, sley_scalar scalar)
{
    char text[48];
    (void)snprintf(text, sizeof text, "%.*se%d", decimal->count, decimal->digits,
                   decimal->exponent + 1 - decimal->count);
    return scalar == SLEY_FLOAT32 ? strtof(text, NULL) : sly_round_to(scalar, strtod(text, NULL));
}

static bool is_power_of_two(double magnitude)
{
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return bits << 12 == 0;
}

/* Whether some number of `count` digits stands for the magnitude. Above a power of two the gap is twice as wide as
 * below, so there the number above may do when the nearest does not. */
static bool find_digits(sly_decimal *decimal, double magnitude, sley_scalar scalar, int count)
{
    *decimal = nearest(magnitude, true, count - 1);
    if (count >= DBL_DECIMAL_DIG)
        return true;
    const double value = value_of(decimal, scalar);
    if (value >= magnitude || !is_power_of_two(magnitude))
        return value == magnitude;
    while (decimal->count > 1 && decimal->digits[decimal->count - 1] == '9')
        decimal->count--;
    return decimal->digits[decimal->count - 1]++ != '9' && value_of(decimal, scalar) == magnitude;
}

static sly_decimal trimmed(sly_decimal decimal)
{
    while (decimal.count > 0 && decimal.digits[decimal.count - 1] == '0')
        decimal.count--;
    return decimal;
}

static bool has_at_most_digits(double magnitude, sly_places places, int count)
{
    double bound = 1;
    for (int k = places.most; k < count; k++)
        bound *= 10;
    return places.most < count && (places.is_scientific || magnitude < bound);
}

/* Any number of up to the sure digits comes back from a normal one by plain rounding, so no search is needed there. */
sly_decimal sly_decimal_of(double magnitude, sley_scalar scalar, sly_places places)
{
    const int sure = is_normal(magnitude, scalar) ? sure_digits(scalar) : 1;
    sly_decimal decimal = {.count = 0};
    if (magnitude == 0)
        return decimal;
    if (!has_at_most_digits(magnitude, places, sure)) {
        for (int count = (int)sly_max(sure, places.least + 1); !find_digits(&decimal, magnitude, scalar, count);)
            count++;
        decimal = trimmed(decimal);
        if (decimal.count - 1 - (places.is_scientific ? 0 : decimal.exponent) <= places.most)
            return decimal;
    }
    return trimmed(nearest(magnitude, places.is_scientific, places.most));
}
