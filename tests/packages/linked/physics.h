/* With physics.c and isotopes.def, part of a program that knows nothing of Sley. */
#ifndef PHYSICS_H
#define PHYSICS_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef SINGLE
typedef float real;
#else
typedef double real;
#endif

typedef struct table table;

struct table {
    const real *values;
    const table *next;
    int count;
};

typedef struct {
    FILE *file;
} journal;

extern const real masses[];
extern int calls;

real total(const table *first);
real area(real radius);
real counted(void);
real traced(void);
real *make_values(const journal *log, int count);

inline real twice(real x)
{
    return 2 * x;
}

#ifdef __cplusplus
}
#endif

#endif
