/* Water spreading through soil, in three versions. docs/tutorial.md goes from one to the next. */
#ifndef SOIL_H
#define SOIL_H

#include "config.h"

typedef struct land {
    int rows, columns;
    unsigned char *cover; /* what grows on each cell, below COVERS */
    real *water, *spare;  /* from 0 to 1; the border is dry, and stays so */
} land;

/* How fast soil dries, at BANDS + 1 even steps of its water. main computes it. */
extern real drying[BANDS + 1];

/* Each advances field->water, and returns its sum. */
double run_plain(land *field, const weather *sky, int steps);
double run_wrapped(land *field, const weather *sky, int steps);
double run_resident(land *field, const weather *sky, int steps);

#endif
