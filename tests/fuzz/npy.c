/* .npy files, through whole loads. An input that starts with '{' is a header's text, to be framed and given some data.
 * Any other is the file. */
#include "fuzz.h"

#include "npy_records.h"

#include <sys/mman.h>
#include <unistd.h>

enum { DATA_BYTES = 1024 };

static int file;
static char path[32];

static void ignore(sley_status status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
}

__attribute__((constructor)) static void start(void)
{
    file = memfd_create("npy", 0);
    require(file >= 0 && setenv("SLEY_DEVICE", "cpu", 1) == 0);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    sley_use_handler((sley_handler){ignore, NULL});
}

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
    sley_array array = load_as(type, path);
    const sley_status status = sley_status_of(array);
    if (status == SLEY_OK) {
        require(!*type || strcmp(sley_type_name(array.type), type) == 0);
        require(sley_count(array) < (sley_index)file_size);
        require(sley_destroy(&array) == SLEY_OK);
    } else {
        require(status != SLEY_ERROR_MEMORY && status != SLEY_ERROR_IO);
        require(strstr(sley_error(), path));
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
    require(pwrite(file, contents.data, contents.size, 0) == (ssize_t)contents.size);
    require(ftruncate(file, (off_t)contents.size) == 0);
    for (size_t k = 0; k < sizeof types / sizeof *types; k++)
        check_load(types[k], contents.size);
    sly_text_free(&contents);
    return 0;
}
