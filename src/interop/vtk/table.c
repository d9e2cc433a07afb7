#include "interop/vtk/table.h"

#include "interop/files.h"
#include "layout/record.h"
#include "layout/shape.h"

enum { MOST_COLUMNS = 1 << 16, MOST_COMPONENTS = 1 << 16 };

sley_index sly_vtk_row_size(const sly_vtk_column *column)
{
    return column->components * (sley_index)sly_scalar_type(column->scalar).size;
}

sley_scalar sly_vtk_index_type(const sly_vtk_table *table)
{
    return table->rows <= INT32_MAX ? SLEY_INT32 : SLEY_INT64;
}

static sley_scalar scalar_in_file(sley_scalar scalar)
{
    if (scalar == SLEY_BOOL)
        return SLEY_UINT8;
    return scalar == SLEY_FLOAT16 ? SLEY_FLOAT32 : scalar;
}

static sley_status make_room(sly_vtk_table *table)
{
    if (table->column_count == MOST_COLUMNS)
        return sly_fail(SLEY_ERROR_SIZE, "the file would pass the limit of %d arrays and fields", MOST_COLUMNS);
    if (table->column_count < table->column_capacity)
        return SLEY_OK;
    const int capacity = 2 * table->column_capacity + 8;
    sly_vtk_column *const columns = realloc(table->columns, (size_t)capacity * sizeof *columns);
    if (!columns)
        return sly_out_of_memory();
    table->columns = columns;
    table->column_capacity = capacity;
    return SLEY_OK;
}

/* For `elements` of a type that is no record, at this offset in each row of the last source. */
static sley_status add_column(sly_vtk_table *table, const char *name, sley_type type, sley_index elements,
                              sley_index offset)
{
    const sly_components each = sly_components_of(type);
    if (elements < 1 || elements > MOST_COMPONENTS / each.count)
        return sly_fail(SLEY_ERROR_SIZE, "a value has %jd components of %s, but VTK files take 1 to %d numbers",
                        elements, sley_type_name(type), MOST_COMPONENTS);
    const sley_status status = make_room(table);
    if (status != SLEY_OK)
        return status;
    const sly_vtk_run run = {table->source_count - 1, (int)elements * each.count, offset, each.scalar};
    /* ParaView draws arrows and streamlines only for three components. */
    const bool is_plane_vector = run.count == 2 && sly_scalar_family((sley_scalar)type.scalar) == SLY_REAL;
    const sly_vtk_column column = {strdup(name), scalar_in_file(run.scalar), is_plane_vector ? 3 : run.count, 1, {run}};
    if (!column.name)
        return sly_out_of_memory();
    table->columns[table->column_count++] = column;
    return SLEY_OK;
}

static sley_status add_fields(sly_vtk_table *table, sly_text *name, const sly_record *record, sley_index offset);

static void add_subscripts(sly_text *name, const sley_extent *extent, sley_index position)
{
    if (extent->rank == 2)
        sly_text_format(name, "[%jd][%jd]", position / extent->size[1], position % extent->size[1]);
    else if (extent->rank == 1)
        sly_text_format(name, "[%jd]", position);
}

static sley_status add_member(sly_vtk_table *table, sly_text *name, const sly_record_member *member, sley_index offset)
{
    const sly_record *const nested = sly_find_record(member->type);
    const sley_index count = sly_element_count(&member->extent);
    sly_text_format(name, ".%s", member->name);
    sley_status status = sly_text_status(name);
    if (status == SLEY_OK && !nested)
        return add_column(table, name->data, member->type, count, offset);
    const size_t length = name->size;
    for (sley_index k = 0; status == SLEY_OK && k < count; k++) {
        name->size = length;
        add_subscripts(name, &member->extent, k);
        status = add_fields(table, name, nested, offset + k * member->type.size);
    }
    return status;
}

/* `name` starts as the record's, and each field's is built on it. */
static sley_status add_fields(sly_vtk_table *table, sly_text *name, const sly_record *record, sley_index offset)
{
    const size_t length = name->size;
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < record->member_count; k++) {
        name->size = length;
        status = add_member(table, name, &record->members[k], offset + record->members[k].offset);
    }
    return status;
}

static sley_status add_source(sly_vtk_table *table, const char *name, const sley_array *view, int row_axes)
{
    const sly_record *const record = sly_find_record(view->type);
    sley_index elements_each = 1;
    for (int axis = row_axes; axis < view->extent.rank; axis++)
        elements_each *= view->extent.size[axis];
    table->sources[table->source_count++] = (sly_vtk_source){*view, elements_each};
    if (!record)
        return add_column(table, name, view->type, elements_each, 0);
    if (view->extent.rank > row_axes)
        return sly_fail(SLEY_ERROR_RANK, "records take no axes for components, but these have rank %d and not %d",
                        view->extent.rank, row_axes);
    sly_text field_name = {0};
    sly_text_add(&field_name, name);
    const sley_status status = add_fields(table, &field_name, record, 0);
    sly_text_free(&field_name);
    return status;
}

static bool has_extent_at(const sley_array *view, int first_axis, const sley_extent *extent)
{
    return view->extent.rank >= extent->rank &&
           memcmp(&view->extent.size[first_axis], extent->size, (size_t)extent->rank * sizeof *extent->size) == 0;
}

static sley_status add_to_grid(sly_vtk_table *table, const sley_named_array *named, const sley_extent *extent)
{
    const sley_array *const given = &named->array;
    const int rank = given->extent.rank, leading = (int)sly_max(rank - extent->rank, 0);
    if (!has_extent_at(given, leading, extent))
        return sly_fail(rank < extent->rank ? SLEY_ERROR_RANK : SLEY_ERROR_SIZE,
                        "the extent %s must end with the grid's %s%s", sly_describe_extent(&given->extent).text,
                        sly_describe_extent(extent).text,
                        has_extent_at(given, 0, extent) ? ": put the components first, with sley_permute" : "");
    sley_array view = *given;
    for (int axis = 0; axis < rank; axis++) {
        view.extent.size[axis] = given->extent.size[(axis + leading) % rank];
        view.stride[axis] = given->stride[(axis + leading) % rank];
    }
    return add_source(table, named->name, &view, extent->rank);
}

static sley_status add_to_particles(sly_vtk_table *table, const sley_named_array *named)
{
    const sley_extent *const extent = &named->array.extent;
    if (extent->rank == 0)
        return sly_fail(SLEY_ERROR_RANK, "the rank is 0, but the first axis must count the particles");
    if (table->source_count == 0)
        table->rows = extent->size[0];
    if (extent->size[0] != table->rows)
        return sly_fail(SLEY_ERROR_SIZE, "the extent is %s, but the first array has %jd particles",
                        sly_describe_extent(extent).text, table->rows);
    return add_source(table, named->name, &named->array, 1);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A reader would keep only one of them. */
static sley_status check_names_differ(const sly_vtk_table *table)
{
    const char **const names = malloc(((size_t)table->column_count + 1) * sizeof *names);
    if (!names)
        return sly_out_of_memory();
    for (int k = 0; k < table->column_count; k++)
        names[k] = table->columns[k].name;
    qsort(names, (size_t)table->column_count, sizeof *names, compare_names);
    sley_status status = SLEY_OK;
    for (int k = 1; status == SLEY_OK && k < table->column_count; k++)
        if (strcmp(names[k - 1], names[k]) == 0)
            status = sly_fail(SLEY_ERROR_ARGUMENT, "two arrays would be saved as '%s'", names[k]);
    free(names);
    return status;
}

/* `grid` is NULL for particles. */
static sley_status add_array(sly_vtk_table *table, const sley_named_array *named, const sley_extent *grid)
{
    sley_status status = sly_check_name(named->name);
    if (status != SLEY_OK)
        return status;
    status = sly_check_savable(&named->array);
    if (status == SLEY_OK)
        status = grid ? add_to_grid(table, named, grid) : add_to_particles(table, named);
    return sly_blame_array(named->name, &named->array, status);
}

static sley_status add_arrays(sly_vtk_table *table, const sley_named_array *arrays, int count, const sley_extent *grid)
{
    sley_status status = sly_check_named_arrays(arrays, count);
    if (status != SLEY_OK)
        return status;
    table->sources = calloc((size_t)count, sizeof *table->sources);
    if (!table->sources)
        return sly_out_of_memory();
    for (int k = 0; status == SLEY_OK && k < count; k++)
        status = add_array(table, &arrays[k], grid);
    return status == SLEY_OK ? check_names_differ(table) : status;
}

sley_status sly_tabulate_grid(sly_vtk_table *table, const sley_extent *extent, const sley_named_array *arrays,
                              int count)
{
    *table = (sly_vtk_table){0};
    const sley_status status = sly_check_extent(extent, 1, &table->rows);
    return status == SLEY_OK ? add_arrays(table, arrays, count, extent) : status;
}

/* Moves a column's numbers to the end of the positions. */
static sley_status take_coordinates(sly_vtk_table *table, int index)
{
    sly_vtk_column *const positions = &table->positions, *const column = &table->columns[index];
    const sly_vtk_run run = column->runs[0];
    positions->components += run.count;
    if (positions->components > SLY_VTK_AXES)
        return sly_fail(SLEY_ERROR_SIZE, "with '%s' a position has %d coordinates, and the most is 3", column->name,
                        positions->components);
    positions->runs[positions->run_count++] = run;
    if (column->scalar != SLEY_FLOAT32)
        positions->scalar = SLEY_FLOAT64;
    free(column->name);
    table->column_count--;
    memmove(column, column + 1, (size_t)(table->column_count - index) * sizeof *column);
    return SLEY_OK;
}

static sley_status take_named_coordinates(sly_vtk_table *table, const char *name)
{
    for (int k = 0; k < table->column_count; k++)
        if (strcmp(table->columns[k].name, name) == 0)
            return take_coordinates(table, k);
    return sly_fail(SLEY_ERROR_ARGUMENT,
                    "the option positions has '%s', but no array is called that; a record's field is 'array.field'",
                    name);
}

/* One number is more likely a mass, or the first of three arrays, than a place on a line. */
static sley_status take_first_column(sly_vtk_table *table)
{
    const sly_vtk_column *const first = table->columns;
    if (first->runs[0].count == 2 || first->runs[0].count == 3)
        return take_coordinates(table, 0);
    return sly_fail(
        SLEY_ERROR_SIZE,
        "'%s' comes first, but a position has 2 or 3 coordinates and not %d: name the arrays that hold them "
        "in the option positions",
        first->name, first->runs[0].count);
}

sley_status sly_tabulate_particles(sly_vtk_table *table, const sley_named_array *arrays, int count,
                                   const char *const positions[SLY_VTK_AXES])
{
    *table = (sly_vtk_table){.positions.scalar = SLEY_FLOAT32};
    sley_status status = add_arrays(table, arrays, count, NULL);
    if (status == SLEY_OK && ((positions[1] && !positions[0]) || (positions[2] && !positions[1])))
        status = sly_fail(SLEY_ERROR_ARGUMENT, "the option positions has a name after a NULL");
    if (status == SLEY_OK && !positions[0])
        status = take_first_column(table);
    for (int axis = 0; status == SLEY_OK && axis < SLY_VTK_AXES && positions[axis]; axis++)
        status = take_named_coordinates(table, positions[axis]);
    table->positions.components = SLY_VTK_AXES;
    return status;
}

void sly_free_vtk_table(sly_vtk_table *table)
{
    for (int k = 0; k < table->column_count; k++)
        free(table->columns[k].name);
    free(table->columns);
    free(table->sources);
}
