/* Cell lists and neighbour lists. docs/particles.md is the guide.
 *
 * A list starts cleared, as by `= {0}`, and each build replaces its contents. Read its members, but leave writing them
 * to Sley. A list depends on its arguments alone, and is the same on every device. */
#ifndef SLEY_PARTICLES_H
#define SLEY_PARTICLES_H

#include <sley/cell_grid.h>
#include <sley/record.h>

/** Of the space that particles move in. */
#define SLEY_MAX_DIMENSIONS 3

/** Where particles are: for each of 1 to 3 axes, a view of rank 1. All hold floats or all hold doubles, and there are
 * fewer than 2^31 - 64 particles. For separate arrays write (sley_coordinates){2, {x, y}}. */
typedef struct sley_coordinates {
    int dimensions;
    sley_array axis[SLEY_MAX_DIMENSIONS];
} sley_coordinates;

/** Those in an array field of records, such as `pos` for field(double, pos, 3). On error they are failed arrays. */
#define sley_field_coordinates(records, R, path)                                                  \
    sley_field_coordinates_(records, sley_record_type(R), (sley_index)SLEY_OFFSETOF_(R, path[0]), \
                            sley_type_of(SLEY_SCALAR_OF_(R, path[0])),                            \
                            (int)(sizeof(((R *)1)->path) / sizeof(((R *)1)->path[0])))

/** Those in a matrix with a row for each particle, or in an array of short vectors, whose .w is left out. */
SLEY_API_ sley_coordinates sley_row_coordinates(sley_array rows);

/** Particles may lie outside it. Along a periodic axis they then count as their image inside. */
typedef struct sley_box {
    double low[SLEY_MAX_DIMENSIONS], high[SLEY_MAX_DIMENSIONS];
    bool periodic[SLEY_MAX_DIMENSIONS];
} sley_box;

/** The particles in cell c are order[start[c]] up to before order[start[c + 1]], in rising order. The arrays are views
 * of int32_t. */
typedef struct sley_cell_list {
    sley_array start; /**< one more than there are cells */
    sley_array order; /**< the particles' numbers, by cell. Gathering records by it sorts them */
    sley_array cell;  /**< of each particle */
    sley_cell_grid grid;
    sley_array sley_storage_;
} sley_cell_list;

/** Cuts each axis of the box into as many equal cells as fit at widths[axis] or more, and into at least one. Particles
 * past an end that is not periodic go in the last cell there. A coordinate that is not finite fails as an assertion
 * does.
 *
 * It doesn't wait, and can be recorded. The arrays stay the same while the numbers of particles and cells do. */
SLEY_API_ sley_status sley_build_cell_list(sley_cell_list *list, sley_coordinates particles, const sley_box *box,
                                           const double *widths);

/** Frees the arrays and clears *list. Does nothing to a cleared one. */
SLEY_API_ sley_status sley_destroy_cell_list(sley_cell_list *list);

/** The neighbours of particle i are neighbours[start[i]] up to before neighbours[start[i + 1]]. */
typedef struct sley_neighbour_list {
    sley_array start;      /**< int64_t; one more than there are rows */
    sley_array neighbours; /**< int32_t; its length is the list's room */
    sley_index count;      /**< of the neighbours in all rows */
    sley_index
        generation; /**< rises when a build replaces an array, so that a sequence with it must be recorded anew */
} sley_neighbour_list;

typedef struct sley_neighbour_options {
    bool half;         /**< list each pair once, in the row of its lower number */
    sley_index ghosts; /**< so many particles, the last, are only others' neighbours and get no row */
} sley_neighbour_options;

/** Lists, for each particle, the others whose nearest image is at most `cutoff` away. Only the box's periodic axes
 * matter, and it may be NULL for none, as may `options`. A coordinate that is not finite is refused.
 *
 * It waits, to learn how much room the list needs, and so can't be recorded. */
SLEY_API_ sley_status sley_build_neighbour_list(sley_neighbour_list *list, sley_coordinates particles,
                                                const sley_box *box, double cutoff,
                                                const sley_neighbour_options *options);

/** Frees the arrays and clears *list. Does nothing to a cleared one. */
SLEY_API_ sley_status sley_destroy_neighbour_list(sley_neighbour_list *list);

SLEY_API_ sley_coordinates sley_field_coordinates_(sley_array records, sley_type record, sley_index offset,
                                                   sley_type scalar, int dimensions);

#endif
