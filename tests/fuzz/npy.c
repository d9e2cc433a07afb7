/* .npy files, through whole loads. An input that starts with '{' is a header's text, to be framed and given some data.
 * Any other is the file. */
#include "input_file.h"

#include "npy_records.h"

enum { DATA_BYTES = 1024 };

static void frame(sly_text *contents, const uint8_t *header, uint32_t size)
{
    const char version = (char)(1 + size % 3);
    sly_text_format(contents, "\x93NUMPY%c%c", version, 0);
    sly_text_add_bytes(contents, &size, version == 1 ? 2 : 4);
    sly_text_add_bytes(contents, header, size);
    char *const data = sly_text_extend(contents, DATA_BYTES);
    for (int k = 0; data && k < DATA_BYTES; k++)
        data[k] = (char)k;
}

static void check_load(const char *type, size_t file_size)
{
    sley_array array = load_as(type, input_path);
    const sley_status status = sley_status_of(array);
    if (status == SLEY_OK) {
        require(!*type || strcmp(sley_type_name(array.type), type) == 0);
        require(sley_count(array) < (sley_index)file_size);
        require(sley_destroy(&array) == SLEY_OK);
    } else {
        check_refusal(status);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const types[] = {"", "sley_float3", "triple", "station", "accented"};
    sly_text contents = {0};
    if (size > 0 && data[0] == '{')
        frame(&contents, data, (uint32_t)size);
    else
        sly_text_add_bytes(&contents, data, size);
    set_file(contents.data, contents.size);
    for (size_t k = 0; k < sizeof types / sizeof *types; k++)
        check_load(types[k], contents.size);
    sly_text_free(&contents);
    return 0;
}
