#include "interop/npy/header.h"

#include "interop/files.h"
#include "interop/npy/descr.h"

static const char magic[] = {'\x93', 'N', 'U', 'M', 'P', 'Y'};
static const sley_index longest_dict = SLY_MIB;

typedef struct parser {
    sly_scanner in;
    sly_npy_header *header;
    const sly_record *record; /* NULL if numbers are wanted */
    sly_npy_conversion *conversion;
} parser;

static sley_status parse_descr(parser *state)
{
    if (!state->record)
        return sly_scan_number_descr(&state->in, &state->header->type, &state->header->big_endian);
    state->header->type = sly_record_type(state->record);
    return sly_scan_record_descr(&state->in, state->record, state->conversion);
}

static sley_status parse_order(parser *state)
{
    state->header->fortran_order = sly_scan(&state->in, "True");
    return state->header->fortran_order || sly_scan(&state->in, "False")
               ? SLEY_OK
               : sly_fail_to_scan(&state->in, "True or False");
}

static sley_status parse_shape(parser *state)
{
    return sly_scan_shape(&state->in, &state->header->extent);
}

static sley_status parse_dict(parser *state)
{
    static const struct {
        const char *key;
        sley_status (*parse)(parser *state);
    } entries[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    sly_scanner *const in = &state->in;
    unsigned seen = 0;
    bool may_go_on = true;
    if (!sly_scan(in, "{"))
        return sly_fail_to_scan(in, "a brace");
    for (int count = 0; count < SLY_LENGTH(entries); count++) {
        sly_quoted key;
        int k = may_go_on && sly_scan_string(in, &key) && sly_scan(in, ":") ? 0 : SLY_LENGTH(entries);
        while (k < SLY_LENGTH(entries) && (!sly_quoted_is(key, entries[k].key) || (seen >> k & 1)))
            k++;
        if (k == SLY_LENGTH(entries))
            return sly_fail_to_scan(in, "one each of 'descr', 'fortran_order' and 'shape'");
        seen |= 1U << k;
        const sley_status status = entries[k].parse(state);
        if (status != SLEY_OK)
            return status;
        may_go_on = sly_scan(in, ",");
    }
    return sly_scan(in, "}") ? SLEY_OK : sly_fail_to_scan(in, "a closing brace");
}

/* A length that takes in some data would shift every element. */
static sley_status check_padding(sly_scanner *in, const char *end)
{
    while (in->at < end && strchr(" \t\r\n", *in->at)) /* zeros too */
        in->at++;
    return in->at == end ? SLEY_OK : sly_fail_to_scan(in, "nothing but padding");
}

static sley_index length_width(int version)
{
    return version == 1 ? 2 : 4;
}

static sley_index prefix_size(int version)
{
    return (sley_index)sizeof magic + 2 + length_width(version);
}

static sley_status read_version(const sly_npy_input *file, int *version)
{
    unsigned char start[sizeof magic + 2];
    const sley_status status = sly_read_npy_bytes(file, start, sizeof start);
    const bool is_too_short = status == SLEY_ERROR_FORMAT && file->size < (sley_index)sizeof start;
    if (status != SLEY_OK && !is_too_short)
        return status;
    if (status != SLEY_OK || memcmp(start, magic, sizeof magic) != 0)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is not a .npy file%s", file->path,
                        status == SLEY_OK && memcmp(start, "PK", 2) == 0 ? ": it is an archive, for sley_open_npz"
                                                                         : "");
    *version = start[sizeof magic];
    if (*version < 1 || *version > 3 || start[sizeof magic + 1] != 0)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' has format version %d.%d, and Sley knows 1.0, 2.0 and 3.0",
                        file->path, *version, start[sizeof magic + 1]);
    return SLEY_OK;
}

static sley_status read_length(const sly_npy_input *file, int version, sley_index *length)
{
    uint32_t little_endian = 0;
    const sley_status status = sly_read_npy_bytes(file, &little_endian, (size_t)length_width(version));
    *length = little_endian;
    if (status == SLEY_OK && *length > longest_dict)
        return sly_fail(SLEY_ERROR_FORMAT, "the header of '%s' has %jd bytes, and the limit is 1 MiB", file->path,
                        *length);
    if (status == SLEY_OK && file->size >= 0 && prefix_size(version) + *length > file->size)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' ends too early: it has %jd bytes, and its header alone needs %jd",
                        file->path, file->size, prefix_size(version) + *length);
    return status;
}

static size_t count_beyond_ascii(const sly_text *text)
{
    size_t count = 0;
    for (size_t at = 0; at < text->size; at++)
        count += (unsigned char)text->data[at] >= 0x80;
    return count;
}

/* Before version 3 a header is Latin-1, and the names of a record's fields are UTF-8. */
static sley_status widen_latin1(sly_text *text)
{
    size_t from = text->size;
    if (!sly_text_extend(text, count_beyond_ascii(text)))
        return sly_out_of_memory();
    for (size_t to = text->size; to > from;) {
        const unsigned char letter = (unsigned char)text->data[--from];
        text->data[--to] = (char)(letter < 0x80 ? letter : letter & 0xbf);
        if (letter >= 0x80)
            text->data[--to] = (char)(0xc0 | letter >> 6);
    }
    return SLEY_OK;
}

sley_status sly_read_npy_record_header(sly_npy_header *header, sly_npy_conversion *conversion,
                                       const sly_npy_input *file, const sly_record *record)
{
    int version = 0;
    sley_index length = 0;
    sly_text dict = {0};
    *header = (sly_npy_header){0};
    *conversion = (sly_npy_conversion){0};
    sley_status status = read_version(file, &version);
    if (status == SLEY_OK)
        status = read_length(file, version, &length);
    if (status == SLEY_OK)
        status = sly_text_extend(&dict, (size_t)length) ? sly_read_npy_bytes(file, dict.data, (size_t)length)
                                                        : sly_out_of_memory();
    if (status == SLEY_OK && version < 3)
        status = widen_latin1(&dict);
    parser state = {{file->path, dict.data, dict.data}, header, record, conversion};
    if (status == SLEY_OK)
        status = parse_dict(&state);
    if (status == SLEY_OK)
        status = check_padding(&state.in, dict.data + dict.size);
    header->size = prefix_size(version) + length;
    sly_text_free(&dict);
    return status;
}

sley_status sly_read_npy_header(sly_npy_header *header, const sly_npy_input *file)
{
    sly_npy_conversion unused;
    return sly_read_npy_record_header(header, &unused, file, NULL);
}

/* With the newline and the spaces that align the data. */
static sley_index padded_length(int version, const sly_text *dict)
{
    return sly_round_up(prefix_size(version) + (sley_index)dict->size + 1, 64) - prefix_size(version);
}

static sley_status frame(sly_text *text, const sly_text *dict, sley_type type)
{
    int version = padded_length(1, dict) > UINT16_MAX ? 2 : 1;
    if (count_beyond_ascii(dict) > 0)
        version = 3;
    const sley_index length = padded_length(version, dict);
    if (length > longest_dict)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "the header for %s would have %jd bytes, and the limit is 1 MiB",
                        sly_describe_type(type).text, length);
    sly_text_add_bytes(text, magic, sizeof magic);
    sly_text_add_bytes(text, (const char[]){(char)version, 0}, 2);
    sly_text_add_bytes(text, &length, (size_t)length_width(version));
    sly_text_format(text, "%-*s\n", (int)length - 1, dict->data);
    return sly_text_status(text);
}

sley_status sly_format_npy_header(sly_text *text, sley_type type, const sley_extent *extent)
{
    sly_text dict = {0};
    const sley_status known = sly_check_known_fields(type);
    if (known != SLEY_OK)
        return known;
    sly_text_add(&dict, "{'descr': ");
    sly_format_descr(&dict, type);
    sly_text_add(&dict, ", 'fortran_order': False, 'shape': ");
    sly_format_shape(&dict, extent, type.lanes);
    sly_text_add(&dict, ", }");
    const sley_status status = dict.failed ? sly_out_of_memory() : frame(text, &dict, type);
    sly_text_free(&dict);
    return status;
}
