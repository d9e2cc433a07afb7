/* A program's arrays as VTK sees them: a row for each cell, point or particle, and a column for each of the file's data
 * arrays. A record gives a column for each of its fields. */
#ifndef SLY_INTEROP_VTK_TABLE_H
#define SLY_INTEROP_VTK_TABLE_H

#include "base/text.h"

#include <sley/vtk.h>

enum { SLY_VTK_AXES = 3 };

/* One of the program's arrays. */
typedef struct sly_vtk_source {
    sley_array view;          /* with its components last */
    sley_index elements_each; /* row */
} sly_vtk_source;

/* Numbers that follow one another in each row of a source. */
typedef struct sly_vtk_run {
    int source, count;
    sley_index offset; /* in bytes */
    sley_scalar scalar;
} sly_vtk_run;

typedef struct sly_vtk_column {
    char *name;
    sley_scalar scalar; /* in the file */
    int components;     /* those that no run gives are 0 */
    int run_count;
    sly_vtk_run runs[SLY_VTK_AXES];
} sly_vtk_column;

typedef struct sly_vtk_table {
    sley_index rows;
    int source_count, column_count, column_capacity;
    sly_vtk_source *sources;
    sly_vtk_column *columns;
    sly_vtk_column positions; /* of particles; it has no name, and no runs for a grid */
} sly_vtk_table;

/* Each checks the arrays. Always follow with sly_free_vtk_table. */
sley_status sly_tabulate_grid(sly_vtk_table *table, const sley_extent *extent, const sley_named_array *arrays,
                              int count);
sley_status sly_tabulate_particles(sly_vtk_table *table, const sley_named_array *arrays, int count,
                                   const char *const positions[SLY_VTK_AXES]);

void sly_free_vtk_table(sly_vtk_table *table);

static inline bool sly_has_particles(const sly_vtk_table *table)
{
    return table->positions.run_count > 0;
}

/* The bytes of one row in the file. */
sley_index sly_vtk_row_size(const sly_vtk_column *column);

/* Whether particles can be numbered by an int32_t or need an int64_t. */
sley_scalar sly_vtk_index_type(const sly_vtk_table *table);

#endif
