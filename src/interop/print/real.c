#include "interop/print/real.h"

#include "base/util.h"
#include "interop/print/decimal.h"

#include <limits.h>
#include <math.h>

/* A finite number, ready to be written. */
typedef struct numeral {
    const char *sign;
    sly_decimal decimal;
    int whole, places; /* how many digits stand before the point, and after it; the first may be 0 or less */
} numeral;

static const char *sign_of(double value, bool is_always_signed)
{
    if (signbit(value) && !isnan(value))
        return "-";
    return is_always_signed ? "+" : "";
}

static numeral numeral_of(double value, sley_scalar scalar, bool is_always_signed, sly_places places)
{
    const sly_decimal decimal = sly_decimal_of(fabs(value), scalar, places);
    const int whole = places.is_scientific ? 1 : decimal.exponent + 1;
    return (numeral){sign_of(value, is_always_signed), decimal, whole, (int)sly_max(decimal.count - whole, 0)};
}

static int left_width(const numeral *number)
{
    return (int)strlen(number->sign) + (int)sly_max(number->whole, 1);
}

static void add_spaces(sly_text *text, int count)
{
    char *const place = count > 0 ? sly_text_extend(text, (size_t)count) : NULL;
    if (place)
        memset(place, ' ', (size_t)count);
}

static void add_digits(sly_text *text, const sly_decimal *decimal, int first, int end)
{
    char *const place = sly_text_extend(text, (size_t)(end - first));
    for (int k = first; place && k < end; k++)
        place[k - first] = k >= 0 && k < decimal->count ? decimal->digits[k] : '0';
}

static void add_numeral(sly_text *text, const numeral *number, bool has_point, int places)
{
    sly_text_add(text, number->sign);
    add_digits(text, &number->decimal, (int)sly_min(number->whole - 1, 0), number->whole);
    sly_text_add(text, has_point ? "." : "");
    add_digits(text, &number->decimal, number->whole, number->whole + places);
}

static void add_exponent(sly_text *text, const numeral *number, int digits)
{
    sly_text_format(text, "e%+0*d", digits + 1, number->decimal.exponent);
}

static void add_name(sly_text *text, double value, bool is_always_signed)
{
    sly_text_format(text, "%s%s", sign_of(value, is_always_signed), isnan(value) ? "nan" : "inf");
}

static int name_width(const sly_real_column *column, double value)
{
    return (int)strlen(sign_of(value, column->is_imaginary)) + 3;
}

/* From here on a number is in scientific notation. Only for doubles does it differ between a column and a lone one. */
static double first_large(sley_scalar scalar, bool is_lone)
{
    if (scalar == SLEY_FLOAT16)
        return 1e3;
    if (scalar == SLEY_FLOAT32)
        return 1e6;
    return is_lone ? 1e16 : 1e8;
}

/* NumPy compares and divides in the numbers' own type. */
static bool is_scientific(const sly_real_column *column)
{
    return column->largest > 0 && (column->largest >= first_large(column->scalar, false) ||
                                   column->smallest < sly_round_to(column->scalar, 1e-4) ||
                                   sly_round_to(column->scalar, column->largest / column->smallest) > 1000);
}

void sly_survey_real(sly_real_column *column, double value)
{
    const double magnitude = fabs(value);
    if (!isfinite(value)) {
        column->longest_name = (int)sly_max(column->longest_name, name_width(column, value));
    } else if (magnitude > 0) {
        column->smallest = column->largest > 0 && column->smallest < magnitude ? column->smallest : magnitude;
        column->largest = column->largest > magnitude ? column->largest : magnitude;
    }
}

void sly_fit_real(sly_real_column *column, double value)
{
    if (!isfinite(value))
        return;
    const sly_places places = {is_scientific(column), 0, column->precision};
    const numeral number = numeral_of(value, column->scalar, column->is_imaginary, places);
    column->left = (int)sly_max(column->left, left_width(&number));
    column->right = (int)sly_max(column->right, number.places);
    if (places.is_scientific)
        column->exponent_digits = (int)sly_max(column->exponent_digits, abs(number.decimal.exponent) < 100 ? 2 : 3);
}

void sly_write_real(sly_text *text, const sly_real_column *column, double value)
{
    const bool has_exponent = column->exponent_digits > 0;
    const int tail = 1 + column->right + (has_exponent ? 2 + column->exponent_digits : 0);
    const int width = (int)sly_max(column->left + tail, column->longest_name);
    int unused_places = 0;
    if (isfinite(value)) {
        const sly_places places = {has_exponent, has_exponent ? column->right : 0,
                                   has_exponent ? column->right : column->precision};
        const numeral number = numeral_of(value, column->scalar, column->is_imaginary, places);
        unused_places = has_exponent ? 0 : column->right - number.places;
        add_spaces(text, width - tail - left_width(&number));
        add_numeral(text, &number, true, column->right - unused_places);
        if (has_exponent)
            add_exponent(text, &number, column->exponent_digits);
    } else {
        add_spaces(text, width - name_width(column, value));
        add_name(text, value, column->is_imaginary);
    }
    sly_text_add(text, column->is_imaginary ? "j" : "");
    add_spaces(text, unused_places);
}

static void add_lone(sly_text *text, sley_scalar scalar, double value, bool is_always_signed, int fewest_places)
{
    if (!isfinite(value)) {
        add_name(text, value, is_always_signed);
        return;
    }
    const bool has_exponent = value != 0 && (fabs(value) < 1e-4 || fabs(value) >= first_large(scalar, true));
    const numeral number = numeral_of(value, scalar, is_always_signed, (sly_places){has_exponent, 0, INT_MAX});
    const int places = (int)sly_max(number.places, has_exponent ? 0 : fewest_places);
    add_numeral(text, &number, places > 0, places);
    if (has_exponent)
        add_exponent(text, &number, 2);
}

void sly_write_lone_real(sly_text *text, sley_scalar scalar, double value)
{
    add_lone(text, scalar, value, false, 1);
}

void sly_write_lone_complex(sly_text *text, sley_scalar scalar, double real, double imaginary)
{
    const bool has_real = real != 0 || signbit(real);
    if (has_real) {
        sly_text_add(text, "(");
        add_lone(text, scalar, real, false, 0);
    }
    add_lone(text, scalar, imaginary, has_real, 0);
    sly_text_add(text, has_real ? "j)" : "j");
}
