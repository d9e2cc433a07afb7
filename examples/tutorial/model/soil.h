/* Water spreading through soil. This folder knows nothing of Sley, and the port doesn't edit it. */
#ifndef SOIL_H
#define SOIL_H

#ifdef USE_DOUBLE
typedef double real;
#else
typedef float real;
#endif

#define COVERS 4
#define BANDS 64

typedef struct weather {
    real spread, rain;
} weather;

typedef struct land {
    int rows, columns;
    unsigned char *cover; /* what grows on each cell, below COVERS */
    real *drying;         /* how fast soil dries, at BANDS + 1 even steps of its water */
    real *water, *spare;  /* from 0 to 1; the border is dry, and stays so */
} land;

/* Ends the program if there is no memory. */
land make_land(int rows, int columns);
void free_land(land *field);

/* The water that a cell's plants drink in one step. */
real loss(real water, int cover, const real *drying);

#endif
