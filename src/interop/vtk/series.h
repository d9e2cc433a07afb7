/* A time series: ParaView's .pvd file, with a line for each step. The file is the only state, so that a later process
 * can go on with it. Sley reads only the form that it writes, and changes no other. */
#ifndef SLY_INTEROP_VTK_SERIES_H
#define SLY_INTEROP_VTK_SERIES_H

#include "base/text.h"

typedef struct sly_vtk_series {
    const char *path;
    sly_text xml;     /* up to the end of the last step's line */
    double last_time; /* minus infinity if there are no steps */
    int next_number;  /* for a new step's file */
} sly_vtk_series;

/* A missing file has no steps. The path must last. The caller frees the text, even on error. */
sley_status sly_read_vtk_series(sly_vtk_series *series, const char *path);

/* Keeps the steps that come before this time. */
sley_status sly_rewind_vtk_series(sly_vtk_series *series, double time);

/* The name ends with an underscore, the next number and an extension. */
void sly_add_vtk_step(sly_vtk_series *series, double time, const char *file_name);

/* Completes the text. */
sley_status sly_end_vtk_series(sly_vtk_series *series);

#endif
