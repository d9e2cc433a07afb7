/* An ordinary header: device code sees its macros only by importing them. */
#define GAIN (1 + 2)
#define PRIMES     \
    {              \
        2, 3, 5, 7 \
    }
#define FLAG

#include "indirect.h"
