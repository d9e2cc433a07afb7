/* Turns the number given to sley_fill into an element's bytes. */
#ifndef SLY_LAYOUT_NUMBER_H
#define SLY_LAYOUT_NUMBER_H

#include "layout/type.h"

/* Any C integer or double, without loss. */
typedef struct sly_number {
    double real;
    bool is_integer; /* then `negative` and `magnitude` hold it exactly */
    bool negative;
    uint64_t magnitude;
} sly_number;

sly_number sly_real_number(double value);
sly_number sly_integer_number(bool negative, uint64_t magnitude);

enum { SLY_NUMBER_SIZE = 16 };

/* Writes one lane of the type, to be repeated over the element, and gives its size. */
sley_status sly_encode_number(unsigned char lane[SLY_NUMBER_SIZE], size_t *size, sley_type type, sly_number number);

#endif
