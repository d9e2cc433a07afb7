/* Grids and particles as VTK XML files, which ParaView opens. docs/pictures.md is the guide.
 *
 * These calls wait, and take views of numbers or records, whose names differ. A file appears whole or not at all, and a
 * failed save leaves an older one as it was. A path that ends in .pvd is a time series: the call adds one step to it,
 * in a new file beside it. */
#ifndef SLEY_VTK_H
#define SLEY_VTK_H

#include <sley/array.h>

/** Leave zero what should keep its default. */
typedef struct sley_vtk_options {
    double time;              /**< of a series' new step, which must be later than its last */
    double origin[3];         /**< of a grid: the x, y and z of its first corner */
    double spacing[3];        /**< of a grid, along x, y and z: 1 */
    bool on_points;           /**< a grid's values lie on its points, and not in its cells */
    const char *positions[3]; /**< of particles: the name of a vector, or of each coordinate; the first array */
} sley_vtk_options;

/** Saves a uniform grid of 1 to 3 axes, whose last is x, as a .vti file or a step of a series. Each array's last axes
 * have the grid's extent, and any axes before them hold its components. `options` may be NULL. */
SLEY_API_ sley_status sley_save_vtk_grid(const char *path, sley_extent extent, const sley_named_array *arrays,
                                         int count, const sley_vtk_options *options);

/** Saves particles as a .vtp file or a step of a series. Each array's first axis counts the particles, and any axes
 * after it hold its components. `options` may be NULL. */
SLEY_API_ sley_status sley_save_vtk_particles(const char *path, const sley_named_array *arrays, int count,
                                              const sley_vtk_options *options);

/** Begins a run at this time: the .pvd file is made, or keeps only its earlier steps. So a run that starts again, or
 * goes on from a checkpoint, can add its own. Those replace the files of the steps that were dropped. */
SLEY_API_ sley_status sley_start_vtk_series(const char *path, double time);

#endif
