#include "interop/vtk/blocks.h"

#include "array/array.h"
#include "interop/files.h"

typedef struct batch {
    const sly_writer *file;
    const sly_vtk_table *table;
    sley_index capacity, first, count; /* in rows */
    sley_index block;                  /* where the next one starts in the file */
    char **rows;                       /* of each source; this owns the memory of the rest */
    char *gathered;                    /* of one column */
    double *widened;                   /* of one component */
} batch;

static sley_index source_row_size(const sly_vtk_source *source)
{
    return source->elements_each * source->view.type.size;
}

static sley_status allocate_batch(batch *work)
{
    const sly_vtk_table *const table = work->table;
    sley_index widest = SLY_VTK_AXES * sizeof(double), sources = 0;
    for (int k = 0; k < table->column_count; k++)
        widest = sly_max(widest, sly_vtk_row_size(&table->columns[k]));
    for (int k = 0; k < table->source_count; k++)
        sources += source_row_size(&table->sources[k]);
    const sley_index each = (sley_index)sizeof(double) + widest + sources;
    work->capacity = sly_max(1, sly_min(table->rows, SLY_PIECE_BYTES / each));
    work->rows = malloc((size_t)table->source_count * sizeof(char *) + (size_t)(work->capacity * each));
    if (!work->rows)
        return sly_out_of_memory();
    work->widened = (double *)(work->rows + table->source_count);
    work->gathered = (char *)(work->widened + work->capacity);
    char *next = work->gathered + work->capacity * widest;
    for (int k = 0; k < table->source_count; k++) {
        work->rows[k] = next;
        next += work->capacity * source_row_size(&table->sources[k]);
    }
    return SLEY_OK;
}

/* Writes this batch's share of the next block, and before the first share the block's size. */
static sley_status write_share(batch *work, const void *bytes, sley_index row_size)
{
    const uint64_t size = (uint64_t)(work->table->rows * row_size);
    const sley_index data = work->block + (sley_index)sizeof size;
    sley_status status = work->first == 0 ? sly_write_at(work->file, work->block, &size, sizeof size) : SLEY_OK;
    if (status == SLEY_OK)
        status = sly_write_at(work->file, data + work->first * row_size, bytes, (size_t)(work->count * row_size));
    work->block = data + (sley_index)size;
    return status;
}

/* Such a column holds floats or doubles. */
static void convert_component(const batch *work, const sly_vtk_column *column, int component, const char *from,
                              sley_index stride, sley_scalar scalar)
{
    sly_widen(work->widened, from, stride, work->count, scalar);
    for (sley_index row = 0, at = component; row < work->count; row++, at += column->components) {
        if (column->scalar == SLEY_FLOAT32)
            ((float *)work->gathered)[at] = (float)work->widened[row];
        else
            ((double *)work->gathered)[at] = work->widened[row];
    }
}

static bool keeps_bits(const sly_vtk_column *column, const sly_vtk_run *run)
{
    return column->scalar == (run->scalar == SLEY_BOOL ? SLEY_UINT8 : run->scalar);
}

static void gather_run(const batch *work, const sly_vtk_column *column, const sly_vtk_run *run, int first_component)
{
    const sley_index stride = source_row_size(&work->table->sources[run->source]);
    const sley_index size = sly_scalar_type(run->scalar).size, row_size = sly_vtk_row_size(column);
    const char *const from = work->rows[run->source] + run->offset;
    if (keeps_bits(column, run)) {
        char *const to = work->gathered + first_component * size;
        for (sley_index row = 0; row < work->count; row++)
            memcpy(to + row * row_size, from + row * stride, (size_t)(run->count * size));
    } else {
        for (int k = 0; k < run->count; k++)
            convert_component(work, column, first_component + k, from + k * size, stride, run->scalar);
    }
}

static sley_status write_column(batch *work, const sly_vtk_column *column)
{
    const sley_index row_size = sly_vtk_row_size(column);
    const sly_vtk_run *const first = &column->runs[0];
    if (keeps_bits(column, first) && first->count == column->components &&
        source_row_size(&work->table->sources[first->source]) == row_size)
        return write_share(work, work->rows[first->source], row_size);
    memset(work->gathered, 0, (size_t)(work->count * row_size));
    for (int k = 0, component = 0; k < column->run_count; component += column->runs[k++].count)
        gather_run(work, column, &column->runs[k], component);
    return write_share(work, work->gathered, row_size);
}

/* The rows' numbers, counted from `base`. */
static sley_status write_indices(batch *work, int base)
{
    const sley_scalar scalar = sly_vtk_index_type(work->table);
    for (sley_index row = 0; row < work->count; row++) {
        if (scalar == SLEY_INT32)
            ((int32_t *)work->gathered)[row] = (int32_t)(base + work->first + row);
        else
            ((int64_t *)work->gathered)[row] = base + work->first + row;
    }
    return write_share(work, work->gathered, sly_scalar_type(scalar).size);
}

static sley_status write_batch(batch *work, const char *call)
{
    const sly_vtk_table *const table = work->table;
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < table->source_count; k++) {
        const sley_index each = table->sources[k].elements_each;
        const sly_range elements = {work->first * each, (work->first + work->count) * each};
        status = sly_download(call, &table->sources[k].view, elements, work->rows[k]);
    }
    for (int k = 0; status == SLEY_OK && k < table->column_count; k++)
        status = write_column(work, &table->columns[k]);
    if (status != SLEY_OK || !sly_has_particles(table))
        return status;
    status = write_column(work, &table->positions);
    if (status == SLEY_OK)
        status = write_indices(work, 0);
    return status == SLEY_OK ? write_indices(work, 1) : status;
}

sley_status sly_write_vtk_blocks(const sly_writer *file, sley_index *position, const char *call,
                                 const sly_vtk_table *table)
{
    batch work = {file, table, .first = 0};
    sley_status status = allocate_batch(&work);
    if (status != SLEY_OK)
        return status;
    do { /* with no rows, the blocks still have their sizes */
        work.count = sly_min(work.capacity, table->rows - work.first);
        work.block = *position;
        status = write_batch(&work, call);
        work.first += work.count;
    } while (status == SLEY_OK && work.first < table->rows);
    *position = work.block;
    free(work.rows);
    return status;
}
