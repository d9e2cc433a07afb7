/* The public calls, and the brackets and lines around the elements. */
#include "base/util.h"
#include "interop/print/element.h"
#include "interop/print/excerpt.h"
#include "runtime/memory/use.h"

#include <errno.h>

typedef struct page {
    FILE *stream;
    int error; /* the errno of the first write that failed */
    sly_text line, item;
    int width;
    const sly_excerpt *excerpt;
    const sly_element_format *format;
    const char *next; /* element */
} page;

/* Writes the line without the spaces at its end, and indents the next. */
static void break_line(page *out, int newlines, int indent)
{
    sly_text *const line = &out->line;
    while (line->size > 0 && line->data[line->size - 1] == ' ')
        line->size--;
    for (int k = 0; k < newlines; k++)
        sly_text_add(line, "\n");
    if (!line->failed && !out->error && fwrite(line->data, 1, line->size, out->stream) != line->size)
        out->error = errno ? errno : EIO;
    line->size = 0;
    sly_text_format(line, "%*s", indent, "");
}

/* Each line leaves room for all the closing brackets. */
static void add_item(page *out, const char *item, bool is_first)
{
    const int rank = out->excerpt->rank;
    if (!is_first && (sley_index)(out->line.size + 1 + strlen(item)) > (sley_index)out->width - rank)
        break_line(out, 1, rank);
    else if (!is_first)
        sly_text_add(&out->line, " ");
    sly_text_add(&out->line, item);
}

static void add_element(page *out, bool is_first)
{
    out->item.size = 0;
    sly_write_element(&out->item, out->format, out->next);
    out->next += out->excerpt->type.size;
    if (!out->item.failed)
        add_item(out, out->item.data, is_first);
}

static void add_axis(page *out, int axis)
{
    const sley_index size = out->excerpt->size[axis];
    const int later_axes = out->excerpt->rank - 1 - axis;
    sly_text_add(&out->line, "[");
    for (sley_index k = 0; k < size && !out->error; k++) {
        const bool follows_cut = out->excerpt->is_cut[axis] && k == size / 2;
        if (later_axes == 0) {
            if (follows_cut)
                add_item(out, "...", false);
            add_element(out, k == 0);
            continue;
        }
        if (follows_cut) {
            break_line(out, later_axes, axis + 1);
            sly_text_add(&out->line, "...");
        }
        if (k > 0)
            break_line(out, later_axes, axis + 1);
        add_axis(out, axis + 1);
    }
    sly_text_add(&out->line, "]");
}

/* The stream stays locked, so that another thread's lines don't come between these. */
static sley_status write_page(page *out)
{
    flockfile(out->stream);
    if (out->excerpt->count == 0)
        sly_text_add(&out->line, "[]");
    else if (out->excerpt->rank == 0)
        add_element(out, true);
    else
        add_axis(out, 0);
    break_line(out, 1, 0);
    funlockfile(out->stream);

    const bool ran_out = out->line.failed || out->item.failed;
    sly_text_free(&out->line);
    sly_text_free(&out->item);
    if (out->error)
        return sly_fail(SLEY_ERROR_IO, "can't write to the stream: %s", sly_errno_text(out->error));
    return ran_out ? sly_out_of_memory() : SLEY_OK;
}

static sley_status check_options(const sley_print_options *given)
{
    const struct {
        const char *name;
        sley_index value, least;
    } numbers[] = {{"threshold", given->threshold, 0},
                   {"edge_items", given->edge_items, 0},
                   {"precision", given->precision, SLEY_NO_DECIMALS},
                   {"line_width", given->line_width, 0}};
    for (int k = 0; k < SLY_LENGTH(numbers); k++)
        if (numbers[k].value < numbers[k].least)
            return sly_fail(SLEY_ERROR_ARGUMENT, "the option %s is %jd, and the least is %jd", numbers[k].name,
                            numbers[k].value, numbers[k].least);
    return SLEY_OK;
}

static sley_status resolve_options(sley_print_options *options, const sley_print_options *given)
{
    *options = given ? *given : (sley_print_options){0};
    const sley_status status = check_options(options);
    options->threshold = options->threshold ? options->threshold : 1000;
    options->edge_items = options->edge_items ? options->edge_items : 3;
    if (options->precision == SLEY_NO_DECIMALS)
        options->precision = 0;
    else if (options->precision == 0)
        options->precision = 8;
    options->line_width = options->line_width ? options->line_width : 75;
    return status;
}

static sley_status print(const char *call, FILE *stream, const sley_array *view, const sley_print_options *given)
{
    sley_print_options options;
    sly_excerpt excerpt = {0};
    sly_element_format *format = NULL;
    sley_status status =
        stream ? resolve_options(&options, given) : sly_fail(SLEY_ERROR_ARGUMENT, "the stream is NULL");
    if (status == SLEY_OK)
        status = sly_check_array(view);
    if (status == SLEY_OK)
        status = sly_check_type(view->type);
    if (status == SLEY_OK && sly_element_count(&view->extent) > 0) {
        status = sly_take_excerpt(&excerpt, call, view, &options);
        if (status == SLEY_OK)
            status =
                sly_fit_format(&format, excerpt.type, excerpt.elements, excerpt.count, excerpt.rank == 0, &options);
    }
    if (status == SLEY_OK)
        status = write_page(&(page){stream, .width = options.line_width, &excerpt, format, excerpt.elements});
    sly_free_format(format);
    free(excerpt.elements);
    return sly_report(call, status);
}

sley_status sley_print(sley_array array)
{
    return print(__func__, stdout, &array, NULL);
}

sley_status sley_print_to(FILE *stream, sley_array array, const sley_print_options *options)
{
    return print(__func__, stream, &array, options);
}
