/* A save has up to three files: this process's piece, the index of all ranks' pieces, and a series. All are whole on
 * the disk before any takes its place, and they do so in that order, so that none ever lists a file that is not there.
 */
#include "base/os/file.h"
#include "base/os/float_mode.h"
#include "interop/files.h"
#include "interop/vtk/blocks.h"
#include "interop/vtk/markup.h"
#include "interop/vtk/series.h"
#include "layout/shape.h"

#include <limits.h>
#include <math.h>

static const char series_extension[] = ".pvd";

typedef struct draft {
    sly_text path;
    sly_writer writer; /* has a path while it is open */
} draft;

typedef struct sley_vtk_state_ {
    sly_vtk_table table;
    sly_vtk_series series;
    draft piece, index;
    sly_writer series_writer;
} vtk_state;

static bool is_series(const sley_vtk_ *save)
{
    return sly_ends_with(save->path, series_extension);
}

static bool is_shared(const sley_vtk_ *save)
{
    return save->pieces > 0;
}

static const char *piece_extension(const sley_vtk_ *save)
{
    return save->is_grid ? ".vti" : ".vtp";
}

/* Of the file that stands for the whole. */
static const char *whole_extension(const sley_vtk_ *save)
{
    if (!is_shared(save))
        return piece_extension(save);
    return save->is_grid ? ".pvti" : ".pvtp";
}

static const char *file_name_of(const char *path)
{
    return path + sly_folder_length(path);
}

enum { WHOLE = -1 };

/* As in run.vti, run_000012.vti, run.pvti, run_p3.vti and run_000012_p3.vti. */
static sley_status name_file(sly_text *path, const sley_vtk_ *save, int piece)
{
    path->size = 0;
    sly_text_add_bytes(path, save->path, (size_t)(strrchr(save->path, '.') - save->path));
    if (is_series(save))
        sly_text_format(path, "_%06d", save->step);
    if (piece != WHOLE)
        sly_text_format(path, "_p%d", piece);
    sly_text_add(path, piece == WHOLE ? whole_extension(save) : piece_extension(save));
    return sly_text_status(path);
}

/* A viewer chooses its reader by the extension. */
static sley_status check_path(const sley_vtk_ *save)
{
    const sley_status status = sly_check_path(save->path);
    if (status != SLEY_OK)
        return status;
    if (!is_series(save) && !sly_ends_with(save->path, whole_extension(save)))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the path '%s' must end in %s, or in .pvd for a series", save->path,
                        whole_extension(save));
    return is_series(save) || is_shared(save) ? sly_check_name(file_name_of(save->path)) : SLEY_OK;
}

static sley_status check_time(const sley_vtk_ *save)
{
    const double time = save->options.time;
    if (!isfinite(time))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the option time is %g", time);
    if (time != 0 && !is_series(save))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the option time is for a series, whose path ends in .pvd");
    return SLEY_OK;
}

static sley_status check_grid(const sley_vtk_ *save)
{
    const sley_extent *const whole = &save->whole;
    const sley_vtk_options *const options = &save->options;
    if (whole->rank < 1 || whole->rank > SLY_VTK_AXES)
        return sly_fail(SLEY_ERROR_RANK, "the extent has rank %d, but a grid has 1 to 3 axes", whole->rank);
    for (int axis = 0; axis < whole->rank; axis++)
        if (whole->size[axis] < 1 || whole->size[axis] >= INT_MAX)
            return sly_fail(SLEY_ERROR_SIZE, "the extent is %s, but a grid's sizes are from 1 to %d",
                            sly_describe_extent(whole).text, INT_MAX - 1);
    for (int k = 0; k < SLY_VTK_AXES; k++)
        if (!isfinite(options->origin[k]) || !isfinite(options->spacing[k]) || options->spacing[k] < 0)
            return sly_fail(SLEY_ERROR_ARGUMENT,
                            "along %c the origin is %g and the spacing %g: give finite values, and a spacing above 0",
                            "xyz"[k], options -> origin[k], options -> spacing[k]);
    return SLEY_OK;
}

static sley_status find_step(sley_vtk_ *save)
{
    sly_vtk_series *const series = &save->state->series;
    const sley_status status = sly_read_vtk_series(series, save->path);
    save->step = series->next_number;
    if (status != SLEY_OK || save->options.time > series->last_time)
        return status;
    return sly_fail(
        SLEY_ERROR_ARGUMENT,
        "the option time is %.15g, but '%s' has reached %.15g: give a later time or, to replace steps, call "
        "sley_start_vtk_series",
        save->options.time, save->path, series->last_time);
}

static sley_status tabulate(const sley_vtk_ *save)
{
    sly_vtk_table *const table = &save->state->table;
    if (!save->is_grid)
        return sly_tabulate_particles(table, save->arrays, save->count, save->options.positions);
    const sley_status status = check_grid(save);
    return status == SLEY_OK ? sly_tabulate_grid(table, &save->box.extent, save->arrays, save->count) : status;
}

static sley_status plan(sley_vtk_ *save)
{
    save->state = calloc(1, sizeof *save->state);
    sley_status status = save->state ? check_path(save) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = check_time(save);
    if (status == SLEY_OK)
        status = tabulate(save);
    return status == SLEY_OK && save->piece == 0 && is_series(save) ? find_step(save) : status;
}

static sley_status begin_draft(sly_writer *writer, const char *path, const sly_text *text)
{
    sley_status status = sly_text_status(text);
    if (status == SLEY_OK)
        status = sly_open_unnamed_writer(writer, path, SLY_FOR_ANYONE, (sley_index)text->size);
    return status == SLEY_OK ? sly_write(writer, text->data, text->size) : status;
}

static sley_status end_draft(sly_writer *writer, sley_status status)
{
    if (writer->path)
        status = sly_close_writer(writer, status, true);
    *writer = (sly_writer){0};
    return status;
}

static sley_status draft_piece(const sley_vtk_ *save)
{
    static const char tail[] = SLY_VTK_PIECE_TAIL;
    draft *const piece = &save->state->piece;
    sly_text head = {0};
    sly_add_piece_head(&head, save, &save->state->table);
    sley_index position = (sley_index)head.size;
    sley_status status = name_file(&piece->path, save, is_shared(save) ? save->piece : WHOLE);
    if (status == SLEY_OK)
        status = begin_draft(&piece->writer, piece->path.data, &head);
    if (status == SLEY_OK)
        status = sly_write_vtk_blocks(&piece->writer, &position, save->call, &save->state->table);
    if (status == SLEY_OK)
        status = sly_write_at(&piece->writer, position, tail, strlen(tail));
    sly_text_free(&head);
    return status == SLEY_OK ? sly_sync_writer(&piece->writer) : status;
}

static sley_status draft_index(const sley_vtk_ *save)
{
    draft *const index = &save->state->index;
    sly_text xml = {0}, piece_path = {0};
    sley_status status = name_file(&index->path, save, WHOLE);
    sly_add_index_head(&xml, save, &save->state->table);
    for (int piece = 0; status == SLEY_OK && piece < save->pieces; piece++) {
        status = name_file(&piece_path, save, piece);
        if (status == SLEY_OK)
            sly_add_index_entry(&xml, save, piece, file_name_of(piece_path.data));
    }
    sly_add_index_tail(&xml, save);
    if (status == SLEY_OK)
        status = begin_draft(&index->writer, index->path.data, &xml);
    sly_text_free(&piece_path);
    sly_text_free(&xml);
    return status == SLEY_OK ? sly_sync_writer(&index->writer) : status;
}

static sley_status draft_series(sly_writer *writer, sly_vtk_series *series)
{
    sley_status status = sly_end_vtk_series(series);
    if (status == SLEY_OK)
        status = begin_draft(writer, series->path, &series->xml);
    return status == SLEY_OK ? sly_sync_writer(writer) : status;
}

static sley_status draft_files(const sley_vtk_ *save)
{
    vtk_state *const state = save->state;
    sley_status status = draft_piece(save);
    if (status != SLEY_OK || save->piece > 0)
        return status;
    if (is_shared(save))
        status = draft_index(save);
    if (status != SLEY_OK || !is_series(save))
        return status;
    const draft *const step = is_shared(save) ? &state->index : &state->piece;
    sly_add_vtk_step(&state->series, save->options.time, file_name_of(step->path.data));
    return draft_series(&state->series_writer, &state->series);
}

static sley_status close_files(sley_vtk_ *save, sley_status status)
{
    vtk_state *const state = save->state;
    if (!state)
        return status;
    status = end_draft(&state->piece.writer, status);
    status = end_draft(&state->index.writer, status);
    status = end_draft(&state->series_writer, status);
    sly_text_free(&state->piece.path);
    sly_text_free(&state->index.path);
    sly_text_free(&state->series.xml);
    sly_free_vtk_table(&state->table);
    free(state);
    save->state = NULL;
    return status;
}

static sley_status save_alone(sley_vtk_ *save, const sley_vtk_options *options)
{
    const sly_float_mode programs_mode = sly_enter_float_mode();
    if (options)
        save->options = *options;
    sley_status status = plan(save);
    if (status == SLEY_OK)
        status = draft_files(save);
    sly_leave_float_mode(programs_mode);
    return sly_report(save->call, close_files(save, status));
}

sley_status sley_save_vtk_grid(const char *path, sley_extent extent, const sley_named_array *arrays, int count,
                               const sley_vtk_options *options)
{
    sley_vtk_ save = {__func__, path, arrays, count, .is_grid = true, .whole = extent, .box.extent = extent};
    return save_alone(&save, options);
}

sley_status sley_save_vtk_particles(const char *path, const sley_named_array *arrays, int count,
                                    const sley_vtk_options *options)
{
    sley_vtk_ save = {__func__, path, arrays, count, .is_grid = false};
    return save_alone(&save, options);
}

static sley_status start_series(const char *path, double time)
{
    if (!sly_ends_with(path, series_extension))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the path '%s' must end in .pvd", path);
    if (isnan(time))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the time is NaN");
    sly_vtk_series series;
    sly_writer writer = {0};
    sley_status status = sly_read_vtk_series(&series, path);
    if (status == SLEY_OK)
        status = sly_rewind_vtk_series(&series, time);
    if (status == SLEY_OK)
        status = draft_series(&writer, &series);
    sly_text_free(&series.xml);
    return end_draft(&writer, status);
}

sley_status sley_start_vtk_series(const char *path, double time)
{
    const sley_status status = sly_check_path(path);
    return sly_report(__func__, status == SLEY_OK ? start_series(path, time) : status);
}

static sley_status take_digest(sley_vtk_ *save)
{
    sly_text head = {0};
    sly_add_index_head(&head, save, &save->state->table);
    const sley_status status = sly_text_status(&head);
    save->digest = status == SLEY_OK ? sly_hash(head.data, head.size) : 0;
    sly_text_free(&head);
    return status;
}

sley_status sley_plan_vtk_(sley_vtk_ *save)
{
    const sley_status status = plan(save);
    return sly_report(__func__, status == SLEY_OK ? take_digest(save) : status);
}

sley_status sley_draft_vtk_(const sley_vtk_ *save)
{
    const sly_float_mode programs_mode = sly_enter_float_mode();
    const sley_status status = draft_files(save);
    sly_leave_float_mode(programs_mode);
    return sly_report(__func__, status);
}

sley_status sley_keep_vtk_piece_(const sley_vtk_ *save)
{
    return sly_report(__func__, end_draft(&save->state->piece.writer, SLEY_OK));
}

sley_status sley_close_vtk_(sley_vtk_ *save, sley_status status)
{
    const sley_status closed = close_files(save, status);
    return status == SLEY_OK ? sly_report(__func__, closed) : status;
}
