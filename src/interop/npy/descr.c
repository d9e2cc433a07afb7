#include "interop/npy/descr.h"

#include "base/util.h"

/* The spellings that NumPy reads. It writes the first. */
static const char *const spellings[SLY_SCALARS][3] = {
    [SLEY_BOOL] = {"b1", "?", "bool"},           [SLEY_INT8] = {"i1", "b", "int8"},
    [SLEY_UINT8] = {"u1", "B", "uint8"},         [SLEY_INT16] = {"i2", "h", "int16"},
    [SLEY_UINT16] = {"u2", "H", "uint16"},       [SLEY_INT32] = {"i4", "i", "int32"},
    [SLEY_UINT32] = {"u4", "I", "uint32"},       [SLEY_INT64] = {"i8", "q", "int64"},
    [SLEY_UINT64] = {"u8", "Q", "uint64"},       [SLEY_FLOAT16] = {"f2", "e", "float16"},
    [SLEY_FLOAT32] = {"f4", "f", "float32"},     [SLEY_FLOAT64] = {"f8", "d", "float64"},
    [SLEY_COMPLEX64] = {"c8", "F", "complex64"}, [SLEY_COMPLEX128] = {"c16", "D", "complex128"},
};

/* Padding could otherwise make one element outgrow the memory that a load may use. */
static const sley_index largest_element = SLY_MIB;

static sly_quoted without_byte_order(sly_quoted code)
{
    const int skipped = code.length > 0 && strchr("<>|=", code.text[0]);
    return (sly_quoted){code.text + skipped, code.length - skipped};
}

/* SLEY_STRUCT if it is no number that Sley has. */
static sley_scalar scalar_of(sly_quoted code)
{
    for (sley_scalar scalar = SLEY_BOOL; (int)scalar < SLY_SCALARS; scalar++)
        for (int k = 0; k < SLY_LENGTH(spellings[0]); k++)
            if (sly_quoted_is(without_byte_order(code), spellings[scalar][k]))
                return scalar;
    return SLEY_STRUCT;
}

static sly_phrase describe_code(sly_quoted code)
{
    const sley_scalar scalar = scalar_of(code);
    const char letter = without_byte_order(code).text[0];
    if (scalar != SLEY_STRUCT)
        return sly_describe_type(sly_scalar_type(scalar));
    const char *what = "elements";
    if (letter == 'O')
        what = "Python objects";
    else if (letter == 'U' || letter == 'S')
        what = "text";
    else if (letter == 'M' || letter == 'm')
        what = "dates or times";
    else if (letter == 'V')
        what = "raw bytes";
    return sly_phrase_of("%s of type '%.*s'", what, code.length, code.text);
}

/* The list that has just been opened, as far as a message has room. */
static sly_phrase quote_list(const sly_scanner *in)
{
    int length = 0;
    for (int depth = 1; depth > 0; length++) {
        if (length == 150 || !in->at[length])
            return sly_phrase_of("[%.*s...", length, in->at);
        depth += (in->at[length] == '[') - (in->at[length] == ']');
    }
    return sly_phrase_of("[%.*s", length, in->at);
}

sley_status sly_scan_number_descr(sly_scanner *in, sley_type *type, bool *big_endian)
{
    sly_quoted code;
    if (sly_scan(in, "["))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' holds a structured array, %s, which needs sley_load_npy_records",
                        in->path, quote_list(in).text);
    if (!sly_scan_string(in, &code))
        return sly_fail_to_scan(in, "a type in quotes");
    if (scalar_of(code) == SLEY_STRUCT)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' holds %s, and Sley loads only numbers of C's sizes", in->path,
                        describe_code(code).text);
    *type = sly_scalar_type(scalar_of(code));
    *big_endian = code.text[0] == '>';
    return SLEY_OK;
}

/* One list of fields, being matched with a record's. The nesting goes no deeper than the outer record's does. */
typedef struct match {
    sly_scanner *in;
    const char *outer_name;
    sly_phrase prefix; /* "planets.", for messages */
    const sly_record *record;
    sly_npy_conversion *conversion;
    uint64_t seen; /* a bit for each member */
} match;

static sley_status match_list(match *list);

static sley_status mismatch(const match *list, const sly_record_member *member, sly_phrase theirs, sly_phrase ours)
{
    return sly_fail(SLEY_ERROR_TYPE, "the field '%s%s' has %s in '%s', but %s in record %s", list->prefix.text,
                    member->name, theirs.text, list->in->path, ours.text, list->outer_name);
}

static sley_status match_element(const match *list, const sly_record_member *member, sly_npy_conversion *part)
{
    const sly_record *const nested = sly_find_record(member->type);
    const sly_phrase fields = {"fields of its own"}, ours = nested ? fields : sly_describe_type(member->type);
    sly_quoted code;
    if (sly_scan(list->in, "[")) {
        match inner = {
            list->in, list->outer_name, sly_phrase_of("%s%s.", list->prefix.text, member->name), nested, part, 0};
        return nested ? match_list(&inner) : mismatch(list, member, fields, ours);
    }
    if (!sly_scan_string(list->in, &code))
        return sly_fail_to_scan(list->in, "a field's type");
    if (nested || scalar_of(code) != member->type.scalar)
        return mismatch(list, member, describe_code(code), ours);
    return sly_start_npy_conversion(part, scalar_of(code), code.text[0] == '>');
}

/* Ends a tuple, whose last item may be a shape. Its axes go before those that the extent has. */
static sley_status finish_tuple(sly_scanner *in, sley_extent *extent)
{
    const sley_extent inner = *extent;
    const bool goes_on = sly_scan(in, ",");
    if (sly_scan(in, ")"))
        return SLEY_OK;
    extent->rank = 0;
    const sley_status status = goes_on ? sly_scan_shape(in, extent) : sly_fail_to_scan(in, "a comma or a bracket");
    for (int axis = 0; axis < inner.rank && extent->rank < SLEY_MAX_RANK; axis++) /* so many match no member */
        extent->size[extent->rank++] = inner.size[axis];
    if (status != SLEY_OK)
        return status;
    (void)sly_scan(in, ",");
    return sly_scan_past(in, ")");
}

/* NumPy writes an array of arrays as (name, (descr, inner shape), outer shape). */
static sley_status match_member(const match *list, const sly_record_member *member)
{
    sly_npy_conversion part = {0};
    sley_extent extent = {0};
    int tuples = 1;
    while (sly_scan(list->in, "("))
        tuples++;
    sley_status status = match_element(list, member, &part);
    while (status == SLEY_OK && tuples-- > 0)
        status = finish_tuple(list->in, &extent);
    if (status == SLEY_OK && !sly_same_extent(&extent, &member->extent))
        status = mismatch(list, member, sly_phrase_of("shape %s", sly_describe_extent(&extent).text),
                          sly_describe_extent(&member->extent));
    if (status == SLEY_OK) {
        const sley_index count = sly_element_count(&extent);
        sly_add_npy_part(list->conversion, &part, member->offset, list->conversion->from_size, count);
        list->conversion->from_size += count * part.from_size;
    }
    sly_text_free(&part.runs);
    return status;
}

static sley_status skip_padding(const match *list)
{
    sly_quoted code;
    char *end = NULL;
    const bool is_void = sly_scan_string(list->in, &code) && without_byte_order(code).text[0] == 'V';
    const sley_index bytes = is_void ? strtoll(without_byte_order(code).text + 1, &end, 10) : -1;
    if (bytes < 0 || end != code.text + code.length)
        return sly_fail_to_scan(list->in, "padding such as '|V4', since the field has no name,");
    list->conversion->from_size += sly_min(bytes, largest_element + 1);
    (void)sly_scan(list->in, ",");
    return sly_scan_past(list->in, ")");
}

/* A name, or (title, name). */
static bool scan_name(sly_scanner *in, sly_quoted *name)
{
    if (!sly_scan(in, "("))
        return sly_scan_string(in, name);
    return sly_scan_string(in, name) && sly_scan(in, ",") && sly_scan_string(in, name) && sly_scan(in, ")");
}

static sley_status match_field(match *list)
{
    sly_scanner *const in = list->in;
    sly_quoted name;
    if (!sly_scan(in, "(") || !scan_name(in, &name) || !sly_scan(in, ","))
        return sly_fail_to_scan(in, "a field such as ('x', '<f4')");
    if (name.length == 0)
        return skip_padding(list);

    int k = 0;
    while (k < list->record->member_count && !sly_quoted_is(name, list->record->members[k].name))
        k++;
    if (k == list->record->member_count)
        return sly_fail(SLEY_ERROR_TYPE, "'%s' has a field '%s%.*s', which record %s lacks", in->path,
                        list->prefix.text, (int)sly_min(name.length, 200), name.text, list->outer_name);
    if (list->seen >> k & 1)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' has the field '%s%s' twice", in->path, list->prefix.text,
                        list->record->members[k].name);
    list->seen |= UINT64_C(1) << k;
    return match_member(list, &list->record->members[k]);
}

/* From after the opening bracket. */
static sley_status match_list(match *list)
{
    sly_scanner *const in = list->in;
    *list->conversion = (sly_npy_conversion){.to_size = list->record->fields->plain.size};
    for (bool may_go_on = true; !sly_scan(in, "]"); may_go_on = sly_scan(in, ",")) {
        const sley_status status = may_go_on ? match_field(list) : sly_fail_to_scan(in, "a comma or a bracket");
        if (status != SLEY_OK)
            return status;
        if (list->conversion->from_size > largest_element)
            return sly_fail(SLEY_ERROR_UNSUPPORTED, "with their padding, the elements of '%s' pass the limit of 1 MiB",
                            in->path);
    }
    for (int k = 0; k < list->record->member_count; k++)
        if (!(list->seen >> k & 1))
            return sly_fail(SLEY_ERROR_TYPE, "'%s' lacks the field '%s%s' of record %s", in->path, list->prefix.text,
                            list->record->members[k].name, list->outer_name);
    return sly_text_status(&list->conversion->runs);
}

sley_status sly_scan_record_descr(sly_scanner *in, const sly_record *record, sly_npy_conversion *conversion)
{
    sly_quoted code;
    *conversion = (sly_npy_conversion){0};
    if (sly_scan(in, "["))
        return match_list(&(match){in, record->name, {""}, record, conversion, 0});
    if (!sly_scan_string(in, &code))
        return sly_fail_to_scan(in, "a list of fields");
    return sly_fail(SLEY_ERROR_TYPE, "'%s' holds %s, but record %s needs a structured array", in->path,
                    describe_code(code).text, record->name);
}

void sly_format_shape(sly_text *text, const sley_extent *extent, int lanes)
{
    const int rank = extent->rank + (lanes > 1);
    sly_text_add(text, "(");
    for (int axis = 0; axis < rank; axis++)
        sly_text_format(text, axis ? ", %jd" : "%jd", axis < extent->rank ? extent->size[axis] : lanes);
    sly_text_add(text, rank == 1 ? ",)" : ")");
}

static void format_padding(sly_text *text, sley_index bytes)
{
    if (bytes > 0)
        sly_text_format(text, ", ('', '|V%jd')", bytes);
}

void sly_format_descr(sly_text *text, sley_type type)
{
    const sly_record *const record = sly_find_record(type);
    sley_index end = 0;
    if (!record) {
        sly_text_format(text, "'%c%s'", type.size == 1 ? '|' : '<', spellings[type.scalar][0]);
        return;
    }
    for (int k = 0; k < record->member_count; k++) {
        const sly_record_member *const member = &record->members[k];
        format_padding(text, member->offset - end);
        sly_text_format(text, k ? ", ('%s', " : "[('%s', ", member->name);
        sly_format_descr(text, member->type);
        if (member->extent.rank > 0) {
            sly_text_add(text, ", ");
            sly_format_shape(text, &member->extent, 1);
        }
        sly_text_add(text, ")");
        end = member->offset + sly_element_count(&member->extent) * member->type.size;
    }
    format_padding(text, type.size - end);
    sly_text_add(text, "]");
}
