#include "interop/npy_header.h"

#include "base/util.h"
#include "layout/type.h"

#include <string.h>

static const char magic[6] = "\x93NUMPY";

/* NumPy's letter for each family of numbers. */
static const char letters[] = {
    [SLY_TRUTH] = 'b', [SLY_SIGNED] = 'i', [SLY_UNSIGNED] = 'u', [SLY_REAL] = 'f', [SLY_COMPLEX] = 'c'};

typedef struct parser {
    const char *path, *start, *at;
} parser;

static sley_status malformed(const parser *in, const char *expected)
{
    return sly_fail(SLEY_ERROR_FORMAT, "the header of '%s' is malformed: %s is expected at its byte %td", in->path,
                    expected, in->at - in->start);
}

static bool accept(parser *in, const char *text)
{
    in->at += strspn(in->at, " \t\r\n");
    const bool found = sly_starts_with(in->at, text);
    if (found)
        in->at += strlen(text);
    return found;
}

static bool accept_string(parser *in, sly_phrase *string)
{
    if (!accept(in, "'") && !accept(in, "\""))
        return false;
    const char *const end = strchr(in->at, in->at[-1]);
    if (!end)
        return false;
    *string = sly_phrase_of("%.*s", (int)(end - in->at), in->at);
    in->at = end + 1;
    return true;
}

static sley_status refuse_type(const parser *in, const char *descr, char letter)
{
    const char *const what = letter == 'O'                    ? "Python objects"
                             : letter == 'U' || letter == 'S' ? "text"
                             : letter == 'M' || letter == 'm' ? "dates or times"
                                                              : "elements";
    return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' holds %s of type '%s', and Sley loads only numbers of C's sizes",
                    in->path, what, descr);
}

static sley_status parse_descr(parser *in, sly_npy_header *header)
{
    sly_phrase descr;
    if (accept(in, "["))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' holds a structured array, and Sley loads only numbers", in->path);
    if (!accept_string(in, &descr))
        return malformed(in, "a type in quotes");

    const char *const code = descr.text + (descr.text[0] && strchr("<>|=", descr.text[0]));
    header->big_endian = descr.text[0] == '>';
    for (sley_scalar scalar = SLEY_BOOL; (int)scalar < SLY_SCALARS; scalar++) {
        header->type = sly_scalar_type(scalar);
        if (strcmp(code, sly_phrase_of("%c%u", letters[sly_scalar_family(scalar)], header->type.size).text) == 0)
            return SLEY_OK;
    }
    return refuse_type(in, descr.text, code[0]);
}

static sley_status parse_order(parser *in, sly_npy_header *header)
{
    header->fortran_order = accept(in, "True");
    return header->fortran_order || accept(in, "False") ? SLEY_OK : malformed(in, "True or False");
}

static sley_status parse_shape(parser *in, sly_npy_header *header)
{
    sley_extent *const extent = &header->extent;
    if (!accept(in, "("))
        return malformed(in, "a shape in brackets");
    for (bool may_go_on = true; !accept(in, ")"); may_go_on = accept(in, ",")) {
        char *end;
        if (!may_go_on || *in->at < '0' || *in->at > '9')
            return malformed(in, may_go_on ? "a size" : "a comma or a bracket");
        if (extent->rank == SLEY_MAX_RANK)
            return sly_fail(SLEY_ERROR_RANK, "'%s' has more axes than the limit of %d", in->path, SLEY_MAX_RANK);
        extent->size[extent->rank++] = strtol(in->at, &end, 10); /* one that saturates is refused as too large */
        in->at = end + (*end == 'L');                            /* Python 2's long integers */
    }
    return SLEY_OK;
}

static sley_status parse_dict(parser *in, sly_npy_header *header)
{
    static const struct {
        const char *key;
        sley_status (*parse)(parser *in, sly_npy_header *header);
    } entries[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    unsigned seen = 0;
    if (!accept(in, "{"))
        return malformed(in, "a brace");
    for (int count = 0; count < SLY_LENGTH(entries); count++) {
        sly_phrase key = {""};
        int k = accept_string(in, &key) && accept(in, ":") ? 0 : SLY_LENGTH(entries);
        while (k < SLY_LENGTH(entries) && (strcmp(key.text, entries[k].key) != 0 || (seen >> k & 1)))
            k++;
        if (k == SLY_LENGTH(entries))
            return malformed(in, "one each of 'descr', 'fortran_order' and 'shape'");
        seen |= 1U << k;
        const sley_status status = entries[k].parse(in, header);
        if (status != SLEY_OK)
            return status;
        (void)accept(in, ",");
    }
    return accept(in, "}") ? SLEY_OK : malformed(in, "a closing brace");
}

static sley_status read_length(const sly_reader *file, sley_index *prefix, sley_index *length)
{
    unsigned char start[sizeof magic + 2];
    uint32_t little_endian = 0;
    const sley_status status = sly_read(file, start, sizeof start);
    if (status == SLEY_ERROR_IO)
        return status;
    if (status != SLEY_OK || memcmp(start, magic, sizeof magic) != 0)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is not a .npy file%s", file->path,
                        status == SLEY_OK && memcmp(start, "PK", 2) == 0 ? ": it is a zip or .npz, so unzip it" : "");
    const int major = start[sizeof magic];
    if (major < 1 || major > 3)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "'%s' has format version %d, and Sley knows 1 to 3", file->path, major);

    const size_t width = major == 1 ? 2 : 4;
    const sley_status rest = sly_read(file, &little_endian, width);
    *prefix = (sley_index)(sizeof start + width);
    *length = little_endian;
    if (*length > SLY_MIB)
        return sly_fail(SLEY_ERROR_FORMAT, "the header of '%s' has %ld bytes, and the limit is 1 MiB", file->path,
                        *length);
    return rest;
}

sley_status sly_read_npy_header(sly_npy_header *header, const sly_reader *file)
{
    sley_index prefix = 0, length = 0;
    sly_text dict = {0};
    *header = (sly_npy_header){0};
    sley_status status = read_length(file, &prefix, &length);
    if (status == SLEY_OK)
        status =
            sly_text_extend(&dict, (size_t)length) ? sly_read(file, dict.data, (size_t)length) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = parse_dict(&(parser){file->path, dict.data, dict.data}, header);
    header->size = prefix + length;
    sly_text_free(&dict);
    return status;
}

sley_status sly_format_npy_header(sly_text *text, sley_type type, const sley_extent *extent)
{
    enum { PREFIX = sizeof magic + 4, ALIGNMENT = 64 };
    const unsigned size = type.size / type.lanes;
    if (type.scalar == SLEY_STRUCT)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "the array holds %s, and Sley saves only numbers and short vectors",
                        sly_describe_type(type).text);

    sly_text_add_bytes(text, magic, sizeof magic);
    sly_text_add_bytes(text, "\1\0\0\0", PREFIX - sizeof magic);
    sly_text_format(text, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (", size == 1 ? '|' : '<',
                    letters[sly_scalar_family((sley_scalar)type.scalar)], size);
    const int rank = extent->rank + (type.lanes > 1);
    for (int axis = 0; axis < rank; axis++)
        sly_text_format(text, axis ? ", %ld" : "%ld", axis < extent->rank ? extent->size[axis] : type.lanes);
    sly_text_add(text, rank == 1 ? ",), }" : "), }");
    sly_text_format(text, "%*s\n", (int)(ALIGNMENT - 1 - text->size % ALIGNMENT), "");

    const uint16_t length = (uint16_t)(text->size - PREFIX);
    if (!text->failed)
        memcpy(text->data + PREFIX - sizeof length, &length, sizeof length);
    return sly_text_status(text);
}
