/* A neighbour list is counted, given room, and then filled, so each row's place and order owe nothing to timing.
 *
 * Its grid follows the particles and not the box, with cells as wide as the cutoff wherever they lie. A table says
 * where each cell's particles start, unless most cells are empty, as around a droplet. Then the search finds that among
 * the sorted particles, so neither time nor memory grows with the empty space. */
#include "base/error.h"
#include "particles/launches.h"

#include <sley/sley.h>

#include <math.h>

enum {
    TABLE_CELLS_PER_PARTICLE = 8,
    SMALL_TABLE_CELLS = 4096,
    FINEST_CUT = 4 /* cells in a cutoff along the last axis, where more of them make no more runs to search */
};

/* By the dimensions: enough for the masks of a liquid's particle, which has a run or two in each adjacent row of cells.
 */
static const sley_index kept_rows[SLY_AXES] = {4, 8, 16};

typedef struct request {
    const sley_coordinates *particles;
    sley_box box;
    double cutoff;
    sley_neighbour_options options;
    sley_index count;
} request;

typedef struct bounds {
    double least[SLY_AXES], most[SLY_AXES];
} bounds;

static sley_status check_request(const request *asked)
{
    sley_status status = sly_check_coordinates(asked->particles);
    const sley_type type = asked->particles->axis[0].type;
    for (int axis = 0; status == SLEY_OK && axis < asked->particles->dimensions; axis++)
        if (asked->box.periodic[axis])
            status = sly_check_side(&asked->box, axis, type);
    if (status == SLEY_OK)
        status = sly_check_length(asked->cutoff, "the cutoff", type);
    if (status == SLEY_OK && (asked->options.ghosts < 0 || asked->options.ghosts > asked->count))
        return sly_fail(SLEY_ERROR_SIZE, "the options have %jd ghosts, but there are %jd particles",
                        asked->options.ghosts, asked->count);
    if (status == SLEY_OK && sley_is_recording())
        return sly_fail(SLEY_ERROR_SEQUENCE, "a sequence is being recorded, and a neighbour list could not grow in it: "
                                             "build the list between replays");
    return status;
}

static sley_status name_lost_particle(sley_array first_lost)
{
    int32_t particle = 0;
    const sley_status status = sley_get(&particle, first_lost);
    if (status != SLEY_OK)
        return status;
    return sly_fail(SLEY_ERROR_RANGE, "particle %d has a coordinate that is not finite", particle);
}

static sley_status find_bounds(bounds *found, const sly_bins *bins, sly_temporaries *owner)
{
    union {
        float singles[2][SLY_AXES];
        double doubles[2][SLY_AXES];
    } host;
    const sley_type type = bins->coordinates.type;
    const sley_array extremes = sly_create_temporary(owner, type, sley_dims(2 * SLY_AXES));
    const sley_array first_lost = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims());
    sley_status status = sly_launches_for(bins)->bound(extremes, first_lost, bins);
    if (status == SLEY_OK)
        status = sley_download((void *)&host, sley_count(extremes), extremes);
    if (status != SLEY_OK)
        return status;
    for (int axis = 0; axis < SLY_AXES; axis++) {
        found->least[axis] = sly_is_single(type) ? host.singles[0][axis] : host.doubles[0][axis];
        found->most[axis] = sly_is_single(type) ? host.singles[1][axis] : host.doubles[1][axis];
    }
    return isfinite(found->most[0]) ? SLEY_OK : name_lost_particle(first_lost);
}

/* Places must be exact to a small part of a cell, and a cell's number must fit 63 bits. */
static double most_cells_along_axis(const sley_coordinates *particles)
{
    if (sly_is_single(particles->axis[0].type))
        return 1 << 18;
    return particles->dimensions == SLY_AXES ? 1 << 20 : 1 << 28;
}

static sly_binned_axis cut_axis(const request *asked, int axis, const bounds *found, double width)
{
    const int own = axis - (SLY_AXES - asked->particles->dimensions);
    const double most_cells = most_cells_along_axis(asked->particles);
    if (own < 0)
        return (sly_binned_axis){.length = width, .cells = 1};
    if (asked->box.periodic[own]) {
        const double low = asked->box.low[own], high = asked->box.high[own];
        const double cells = fmin(fmax(floor((high - low) / width), 1), most_cells);
        return (sly_binned_axis){low, high, high - low, (int32_t)cells, .is_periodic = true, .repeats = true};
    }
    const double cells = floor((found->most[axis] - found->least[axis]) / width) + 1;
    if (cells <= most_cells)
        return (sly_binned_axis){found->least[axis], .length = cells * width, .cells = (int32_t)cells};

    /* Wider cells would put everything in one, for the sake of a particle that has flown off. */
    return (sly_binned_axis){.length = most_cells * width, .cells = (int32_t)most_cells, .repeats = true};
}

/* Returns whether the cells are few enough for a table. */
static bool choose_cells(sly_bins *bins, const request *asked, const bounds *found)
{
    const sley_index most = sly_min(TABLE_CELLS_PER_PARTICLE * asked->count + SMALL_TABLE_CELLS, INT32_MAX - 1);
    for (int cut = FINEST_CUT; cut >= 1; cut /= 2) {
        for (int axis = 0; axis < SLY_AXES; axis++)
            bins->axes[axis] = cut_axis(asked, axis, found, asked->cutoff / (axis == SLY_AXES - 1 ? cut : 1));
        if (sly_cell_count(bins) <= most)
            return true;
    }
    return false;
}

static sley_status prepare_search(sly_search *search, const request *asked, sly_temporaries *owner)
{
    sly_bins *const bins = &search->bins;
    const sley_index count = asked->count;
    const int dimensions = asked->particles->dimensions;
    bounds found;
    sley_status status = sly_start_bins(bins, asked->particles, owner);
    if (status == SLEY_OK)
        status = find_bounds(&found, bins, owner);
    if (status != SLEY_OK)
        return status;

    const sley_index table_size = choose_cells(bins, asked, &found) ? sly_cell_count(bins) + 1 : 0;
    bins->start = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(table_size));
    search->order = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(count + SLY_SEARCH_PADDING));
    bins->order = sley_slice(search->order, 0, 0, count, 1);
    search->kept = sly_create_temporary(owner, sley_type_of(uint64_t), sley_dims(kept_rows[dimensions - 1], count));
    search->sorted =
        sly_create_temporary(owner, bins->coordinates.type, sley_dims(SLY_AXES, count + SLY_SEARCH_PADDING));
    status = sley_status_of(bins->start);
    if (status == SLEY_OK)
        status = sly_locate_particles(bins, owner);
    if (status == SLEY_OK)
        status = sly_sort_particles(bins, owner);
    return status == SLEY_OK ? sly_launches_for(bins)->arrange(search) : status;
}

static sley_array rows_of(sley_array start)
{
    return sley_slice(start, 0, 0, sley_count(start) - 1, 1);
}

static sley_status count_neighbours(sley_neighbour_list *made, sly_search *search, const request *asked,
                                    sly_temporaries *owner)
{
    const sley_index rows = asked->count - asked->options.ghosts;
    if (rows == 0)
        return sley_fill(made->start, 0);
    sley_status status = sley_fill(sley_project(made->start, rows), 0);
    if (status == SLEY_OK)
        status = prepare_search(search, asked, owner);
    if (status == SLEY_OK)
        status = sly_launches_for(&search->bins)
                     ->search(sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(0)), rows_of(made->start),
                              search);
    if (status == SLEY_OK)
        status = sley_scan_exclusive(made->start, made->start, SLEY_SUM);
    return status == SLEY_OK ? sley_get(&made->count, made->start, rows) : status;
}

/* The room is an eighth more than the list needs, so that it seldom has to change. A GPU's scheduler takes it for the
 * rows' lengths, so one that is far too large goes too. */
static sley_array room_for(sley_index count, sley_array old)
{
    const sley_index room = sley_count(old), wanted = count + count / 8 + 64;
    if (old.id != 0 && room >= count && room <= 2 * wanted)
        return old;
    return sley_zeros_as(sley_type_of(int32_t), sley_dims(wanted));
}

/* `made` is left with the arrays that are no longer wanted. */
static sley_status renew(sley_neighbour_list *list, sley_neighbour_list *made, const request *asked,
                         sly_temporaries *owner)
{
    sly_search search = {.cutoff = asked->cutoff, .is_half = asked->options.half};
    made->start = sley_create_as(sley_type_of(int64_t), sley_dims(asked->count - asked->options.ghosts + 1));
    sley_status status = count_neighbours(made, &search, asked, owner);
    if (status != SLEY_OK)
        return status;

    const sley_array room = room_for(made->count, list->neighbours);
    const bool has_new_room = room.id != list->neighbours.id;
    const bool has_new_rows = sley_count(made->start) != sley_count(list->start);
    if (has_new_room)
        made->neighbours = room;
    status = sley_status_of(room);
    if (status == SLEY_OK && made->count > 0)
        status = sly_launches_for(&search.bins)->search(room, rows_of(made->start), &search);
    if (status == SLEY_OK && !has_new_rows)
        status = sley_copy(list->start, made->start);
    if (status != SLEY_OK)
        return status;

    const sley_neighbour_list old = *list;
    *list = (sley_neighbour_list){has_new_rows ? made->start : old.start, room, made->count,
                                  old.generation + (has_new_room || has_new_rows)};
    if (has_new_rows)
        made->start = old.start;
    if (has_new_room)
        made->neighbours = old.neighbours;
    return SLEY_OK;
}

static sley_status destroy(sley_neighbour_list *list)
{
    if (!list)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    sley_status status = sley_destroy(&list->start);
    if (status == SLEY_OK)
        status = sley_destroy(&list->neighbours);
    if (status == SLEY_OK)
        *list = (sley_neighbour_list){0};
    return status;
}

static sley_status build(sley_neighbour_list *list, const request *asked)
{
    sly_temporaries owner = {0};
    sley_neighbour_list made = {0};
    sley_status status = list ? check_request(asked) : sly_fail(SLEY_ERROR_ARGUMENT, "the pointer to the list is NULL");
    if (status == SLEY_OK)
        status = renew(list, &made, asked, &owner);
    (void)destroy(&made);
    return sly_destroy_temporaries(&owner, status);
}

sley_status sley_build_neighbour_list(sley_neighbour_list *list, sley_coordinates particles, const sley_box *box,
                                      double cutoff, const sley_neighbour_options *options)
{
    request asked = {&particles, .cutoff = cutoff, .count = sley_count(particles.axis[0])};
    if (box)
        asked.box = *box;
    if (options)
        asked.options = *options;
    return SLY_COMPOUND_CALL(build(list, &asked));
}

sley_status sley_destroy_neighbour_list(sley_neighbour_list *list)
{
    return SLY_COMPOUND_CALL(destroy(list));
}
