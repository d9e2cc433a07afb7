#include "interop/vtk/xml.h"

#include "base/os/locale.h"

#include <float.h>
#include <math.h>

void sly_add_attribute(sly_text *xml, const char *name, const char *value)
{
    sly_text_format(xml, " %s=\"", name);
    while (*value) {
        const size_t plain = strcspn(value, "&<>\"'\t\n\r"); /* a parser would turn the last three into spaces */
        sly_text_add_bytes(xml, value, plain);
        value += plain;
        if (*value)
            sly_text_format(xml, "&#%d;", *value++);
    }
    sly_text_add(xml, "\"");
}

typedef struct real {
    double value;
    sly_phrase digits;
} real;

static sley_status format_real(void *argument)
{
    real *const number = argument;
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        number->digits = sly_phrase_of("%.*g", precision, number->value);
        if (strtod(number->digits.text, NULL) == number->value)
            break;
    }
    (void)sly_with_c_point(number->digits.text);
    return SLEY_OK;
}

void sly_add_reals_attribute(sly_text *xml, const char *name, const double *values, int count)
{
    sly_text_format(xml, " %s=\"", name);
    for (int k = 0; k < count; k++) {
        real number = {.value = values[k]};
        if (sly_call_in_c_locale(format_real, &number) != SLEY_OK)
            xml->failed = true;
        sly_text_format(xml, "%s%s", k > 0 ? " " : "", number.digits.text);
    }
    sly_text_add(xml, "\"");
}

static sley_status parse_real(void *argument)
{
    real *const number = argument;
    char *end;
    number->value = strtod(sly_with_locale_point(number->digits.text), &end);
    if (end == number->digits.text || *end)
        number->value = NAN;
    return SLEY_OK;
}

sley_status sly_parse_real(double *value, sly_phrase text)
{
    real number = {NAN, text};
    const sley_status status = sly_call_in_c_locale(parse_real, &number);
    *value = number.value;
    return status;
}
