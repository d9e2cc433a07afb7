/* The decimal digits of a half, float or double. */
#ifndef SLY_INTEROP_PRINT_DECIMAL_H
#define SLY_INTEROP_PRINT_DECIMAL_H

#include <sley/types.h>

/* The number d.ddd x 10^exponent. The digits don't end in 0, and zero has none. */
typedef struct sly_decimal {
    char digits[24];
    int count, exponent;
} sly_decimal;

/* Bounds on the places after the point, which in scientific notation follows the first digit. */
typedef struct sly_places {
    bool is_scientific;
    int least; /* for scientific notation alone; at most 16 */
    int most;
} sly_places;

/* The fewest digits that tell a finite magnitude from its neighbours in that type, within the bounds. */
sly_decimal sly_decimal_of(double magnitude, sley_scalar scalar, sly_places places);

/* The nearest number of that type. */
double sly_round_to(sley_scalar scalar, double value);

#endif
