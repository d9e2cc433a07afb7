#include "interop/print/element.h"

#include "base/util.h"
#include "interop/print/real.h"
#include "layout/half.h"
#include "layout/record.h"

/* A tree with a node for each field of a record. The numbers of a field line up, in whatever elements they are. */
struct sly_element_format {
    sley_type type;
    const sly_record *record;
    const sley_print_options *options;
    bool is_lone;    /* in an array of rank 0 */
    bool is_in_list; /* in an array of higher rank, or in a field that is an array */
    int width;       /* of an integer */
    sly_real_column parts[2];
    sly_element_format *members[];
};

static sly_family family_of(const sly_element_format *format)
{
    return sly_scalar_family((sley_scalar)format->type.scalar);
}

static int part_count(const sly_element_format *format)
{
    return family_of(format) == SLY_COMPLEX ? 2 : family_of(format) == SLY_REAL;
}

static int member_count(const sly_element_format *format)
{
    return format->record ? format->record->member_count : 0;
}

static sley_status make_format(sly_element_format **made, const sly_element_format *outer, sley_type type,
                               bool is_array)
{
    const sly_record *const record = sly_find_record(type);
    sley_scalar part = (sley_scalar)type.scalar;
    if (part == SLEY_COMPLEX64)
        part = SLEY_FLOAT32;
    else if (part == SLEY_COMPLEX128)
        part = SLEY_FLOAT64;
    sly_element_format *const format = *made =
        calloc(1, sizeof *format + (size_t)(record ? record->member_count : 0) * sizeof(sly_element_format *));
    if (!format)
        return sly_out_of_memory();
    *format =
        (sly_element_format){type, record, outer->options, outer->is_lone, .is_in_list = outer->is_in_list || is_array};
    for (int k = 0; k < part_count(format); k++)
        format->parts[k] = (sly_real_column){part, outer->options->precision, .is_imaginary = k == 1};

    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && record && k < record->member_count; k++)
        status = make_format(&format->members[k], format, record->members[k].type, record->members[k].extent.rank > 0);
    return status;
}

void sly_free_format(sly_element_format *format)
{
    for (int k = 0; format && k < member_count(format); k++)
        sly_free_format(format->members[k]);
    free(format);
}

static double read_part(const sly_element_format *format, const char *element, int part)
{
    union {
        uint16_t half;
        float singles[2];
        double doubles[2];
    } number = {0};
    memcpy(&number, element, format->type.size);
    const sley_scalar scalar = format->parts[part].scalar;
    if (scalar == SLEY_FLOAT16)
        return sly_from_half(number.half);
    return scalar == SLEY_FLOAT32 ? number.singles[part] : number.doubles[part];
}

static sly_phrase integer_text(const sly_element_format *format, const char *element)
{
    const int unused_bits = 64 - 8 * (int)format->type.size;
    uint64_t bits = 0;
    memcpy(&bits, element, format->type.size);
    if (family_of(format) == SLY_UNSIGNED)
        return sly_phrase_of("%*ju", format->width, bits);
    return sly_phrase_of("%*jd", format->width, (int64_t)(bits << unused_bits) >> unused_bits);
}

/* A column of real numbers needs two passes, and one of integers has either. */
static void study(sly_element_format *format, const char *elements, sley_index count, bool is_first_pass)
{
    const bool is_integer = family_of(format) == SLY_SIGNED || family_of(format) == SLY_UNSIGNED;
    for (const char *at = elements; at < elements + count * format->type.size; at += format->type.size) {
        for (int k = 0; k < member_count(format); k++) {
            const sly_record_member *const member = &format->record->members[k];
            study(format->members[k], at + member->offset, sly_element_count(&member->extent), is_first_pass);
        }
        for (int k = 0; k < part_count(format); k++)
            (is_first_pass ? sly_survey_real : sly_fit_real)(&format->parts[k], read_part(format, at, k));
        if (is_integer && is_first_pass)
            format->width = (int)strlen(integer_text(format, at).text);
    }
}

sley_status sly_fit_format(sly_element_format **format, sley_type type, const void *elements, sley_index count,
                           bool is_lone, const sley_print_options *options)
{
    const sley_status status =
        make_format(format, &(sly_element_format){.options = options, .is_lone = is_lone}, type, !is_lone);
    if (status == SLEY_OK) {
        study(*format, elements, count, true);
        study(*format, elements, count, false);
    }
    return status;
}

/* A field, from this axis on: "[[1, 2], [3, 4]]". */
static void write_field(sly_text *text, const sly_element_format *format, const sley_extent *extent, int axis,
                        const char *start)
{
    if (axis == extent->rank) {
        sly_write_element(text, format, start);
        return;
    }
    const sley_print_options *const options = format->options;
    const sley_index size = extent->size[axis], stride = axis + 1 < extent->rank ? extent->size[axis + 1] : 1;
    const bool is_cut = sly_element_count(extent) > options->threshold && sly_loses_middle(size, options);
    for (sley_index k = 0; k < size; k++) {
        sly_text_add(text, k == 0 ? "[" : ", ");
        if (is_cut && k == options->edge_items) {
            sly_text_add(text, "..., ");
            k = size - options->edge_items;
        }
        write_field(text, format, extent, axis + 1, start + k * stride * format->type.size);
    }
    sly_text_add(text, "]");
}

static void write_struct(sly_text *text, const sly_element_format *format, const char *element)
{
    if (!format->record) {
        sly_text_add(text, "b'");
        for (uint32_t k = 0; k < format->type.size; k++)
            sly_text_format(text, "\\x%02X", (unsigned char)element[k]);
        sly_text_add(text, "'");
        return;
    }
    for (int k = 0; k < member_count(format); k++) {
        const sly_record_member *const member = &format->record->members[k];
        sly_text_add(text, k == 0 ? "(" : ", ");
        write_field(text, format->members[k], &member->extent, 0, element + member->offset);
    }
    sly_text_add(text, member_count(format) == 1 ? ",)" : ")");
}

static void write_parts(sly_text *text, const sly_element_format *format, const char *element)
{
    const sley_scalar scalar = format->parts[0].scalar;
    if (!format->is_lone)
        for (int k = 0; k < part_count(format); k++)
            sly_write_real(text, &format->parts[k], read_part(format, element, k));
    else if (family_of(format) == SLY_REAL)
        sly_write_lone_real(text, scalar, read_part(format, element, 0));
    else
        sly_write_lone_complex(text, scalar, read_part(format, element, 0), read_part(format, element, 1));
}

void sly_write_element(sly_text *text, const sly_element_format *format, const void *element)
{
    if (family_of(format) == SLY_OPAQUE)
        write_struct(text, format, element);
    else if (family_of(format) == SLY_TRUTH && !*(const char *)element)
        sly_text_add(text, "False");
    else if (family_of(format) == SLY_TRUTH)
        sly_text_add(text, format->is_in_list ? " True" : "True");
    else if (part_count(format) > 0)
        write_parts(text, format, element);
    else
        sly_text_add(text, integer_text(format, element).text);
}
