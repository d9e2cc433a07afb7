#include "interop/vtk/series.h"

#include "interop/files.h"
#include "interop/vtk/xml.h"

#include <math.h>

static const char head[] = SLY_XML_DECLARATION "<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
static const char tail[] = "  </Collection>\n</VTKFile>\n";
static const char step_start[] = "    <DataSet timestep=\"", step_middle[] = "\" file=\"", step_end[] = "\"/>\n";

enum { MOST_BYTES = 64 * SLY_MIB, MOST_DIGITS = 9 };

static sley_status refuse_foreign(const sly_vtk_series *series)
{
    return sly_fail(SLEY_ERROR_FORMAT, "'%s' is not a series as Sley writes them, and is left as it is", series->path);
}

static sley_status check_size(const sly_vtk_series *series, sley_index size)
{
    if (size <= MOST_BYTES)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_SIZE, "the series '%s' comes to %jd bytes, and the limit is 64 MiB", series->path, size);
}

static void truncate_at(sly_text *xml, const char *end)
{
    xml->size = (size_t)(end - xml->data);
    xml->data[xml->size] = '\0';
}

static bool has_steps(const sly_vtk_series *series)
{
    return series->xml.size > strlen(head);
}

/* The head ends with a newline, which stops the search. */
static const char *last_line(const sly_vtk_series *series)
{
    const char *line = series->xml.data + series->xml.size - 1;
    while (line[-1] != '\n')
        line--;
    return line;
}

static sley_status parse_last_step(sly_vtk_series *series)
{
    series->last_time = -INFINITY;
    series->next_number = 0;
    if (!has_steps(series))
        return SLEY_OK;
    const char *const line = last_line(series), *const underscore = strrchr(line, '_');
    if (!sly_starts_with(line, step_start) || !sly_ends_with(line, step_end) || !underscore)
        return refuse_foreign(series);
    const char *const time = line + strlen(step_start), *const number = underscore + 1;
    const size_t time_length = strcspn(time, "\""), digits = strspn(number, "0123456789");
    if (!sly_starts_with(time + time_length, step_middle) || digits < 1 || digits > MOST_DIGITS ||
        number[digits] != '.')
        return refuse_foreign(series);
    series->next_number = (int)strtol(number, NULL, 10) + 1;
    const sley_status status = sly_parse_real(&series->last_time, sly_phrase_of("%.*s", (int)time_length, time));
    return status != SLEY_OK || isfinite(series->last_time) ? status : refuse_foreign(series);
}

static sley_status read_text(sly_vtk_series *series)
{
    sly_reader file;
    sley_status status = sly_open_reader(&file, series->path);
    if (status == SLEY_OK && file.size < 0)
        status = sly_fail(SLEY_ERROR_IO, "can't read '%s': it is not a regular file", series->path);
    if (status == SLEY_OK)
        status = check_size(series, file.size);
    if (status == SLEY_OK) {
        char *const bytes = sly_text_extend(&series->xml, (size_t)file.size);
        status = bytes ? sly_read(&file, bytes, (size_t)file.size) : sly_out_of_memory();
    }
    sly_close_reader(&file);
    return status;
}

sley_status sly_read_vtk_series(sly_vtk_series *series, const char *path)
{
    sly_text *const xml = &series->xml;
    *series = (sly_vtk_series){path, .last_time = -INFINITY};
    if (sly_is_missing(path)) {
        sly_text_add(xml, head);
        return sly_text_status(xml);
    }
    const sley_status status = read_text(series);
    if (status != SLEY_OK)
        return status;
    if (strlen(xml->data) != xml->size || !sly_starts_with(xml->data, head) ||
        !sly_ends_with(xml->data + strlen(head), tail))
        return refuse_foreign(series);
    truncate_at(xml, xml->data + xml->size - strlen(tail));
    return parse_last_step(series);
}

sley_status sly_rewind_vtk_series(sly_vtk_series *series, double time)
{
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && has_steps(series) && series->last_time >= time) {
        truncate_at(&series->xml, last_line(series));
        status = parse_last_step(series);
    }
    return status;
}

void sly_add_vtk_step(sly_vtk_series *series, double time, const char *file_name)
{
    sly_text_add(&series->xml, "    <DataSet");
    sly_add_reals_attribute(&series->xml, "timestep", &time, 1);
    sly_add_attribute(&series->xml, "file", file_name);
    sly_text_add(&series->xml, "/>\n");
}

sley_status sly_end_vtk_series(sly_vtk_series *series)
{
    sly_text_add(&series->xml, tail);
    const sley_status status = sly_text_status(&series->xml);
    return status == SLEY_OK ? check_size(series, (sley_index)series->xml.size) : status;
}
