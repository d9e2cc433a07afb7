/* The program's settings. Its three lines for Sley are all that the port changed here. */
#ifndef CONFIG_H
#define CONFIG_H

#include <sley/sley.h>
SLEY_SOURCE(config)
SLEY_IMPORT(USE_DOUBLE)

#ifdef USE_DOUBLE
typedef double real;
#else
typedef float real;
#endif

#define WITH_RAIN 1
#define COVERS 4
#define BANDS 64
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

typedef struct weather {
    real spread, rain;
} weather;

#endif
