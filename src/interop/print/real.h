/* Real numbers, written as NumPy writes them. */
#ifndef SLY_INTEROP_PRINT_REAL_H
#define SLY_INTEROP_PRINT_REAL_H

#include "base/text.h"

#include <sley/types.h>

/* Numbers that are printed together share a notation and line up at the point. Set the first three members and zero
 * the rest; survey every number, then fit every number, and then write them. */
typedef struct sly_real_column {
    sley_scalar scalar;
    int precision;
    bool is_imaginary; /* each number then has a sign, and a j */

    double smallest, largest; /* of the finite magnitudes other than 0 */
    int longest_name;         /* of nan, inf and -inf */

    int left, right, exponent_digits; /* the widths on each side of the point */
} sly_real_column;

void sly_survey_real(sly_real_column *column, double value);
void sly_fit_real(sly_real_column *column, double value);
void sly_write_real(sly_text *text, const sly_real_column *column, double value);

/* A number by itself has all its digits and no padding. `scalar` is that of a part. */
void sly_write_lone_real(sly_text *text, sley_scalar scalar, double value);
void sly_write_lone_complex(sly_text *text, sley_scalar scalar, double real, double imaginary);

#endif
