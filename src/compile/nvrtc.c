#include "compile/nvrtc.h"

#include "base/counter.h"
#include "base/util.h"
#include "compile/cache.h"
#include "compile/emit.h"

#include <stdio.h>

typedef struct options {
    const char *list[8];
    int count;
    char target[32];
} options;

sley_status sly_nvrtc_target(sly_nvrtc *nvrtc, int architecture)
{
    int known[256] = {0}, count = 0; /* in rising order */
    if (nvrtc->api.nvrtcGetNumSupportedArchs(&count) != 0 || count < 1 || count > SLY_LENGTH(known) ||
        nvrtc->api.nvrtcGetSupportedArchs(known) != 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "NVRTC %d.%d lists no architectures", nvrtc->major, nvrtc->minor);
    if (architecture == 0)
        architecture = known[0];
    if (architecture < known[0])
        return sly_fail(SLEY_ERROR_NO_DEVICE,
                        "the GPU has compute capability %d.%d, and NVRTC %d.%d starts at %d.%d: set SLEY_NVRTC to an "
                        "older one",
                        architecture / 10, architecture % 10, nvrtc->major, nvrtc->minor, known[0] / 10, known[0] % 10);
    while (known[count - 1] > architecture)
        count--;
    nvrtc->architecture = known[count - 1];
    nvrtc->makes_ptx = nvrtc->architecture / 10 != architecture / 10; /* a cubin runs on later minor versions */
    return SLEY_OK;
}

static void choose_options(options *chosen, const sly_nvrtc *nvrtc)
{
    const int version = 100 * nvrtc->major + nvrtc->minor;
    *chosen = (options){{chosen->target, "-default-device", "-std=c++17", "-lineinfo", "-w"}, 5, ""};
    (void)snprintf(chosen->target, sizeof chosen->target, "-arch=%s_%d", nvrtc->makes_ptx ? "compute" : "sm",
                   nvrtc->architecture);
    if (version >= 1204)
        chosen->list[chosen->count++] = "-minimal"; /* skips declarations that no kernel can reach */
    if (version >= 1209)
        chosen->list[chosen->count++] = "-no-cache";
}

/* NVRTC writes `file(line): text`, then the source line and a caret. Editors want `file:line: text`. */
static void add_log_line(sly_text *message, const char *line, size_t length)
{
    const char *const closing = line[0] != ' ' ? memmem(line, length, "): ", 3) : NULL;
    const char *const opening = closing ? memrchr(line, '(', (size_t)(closing - line)) : NULL;
    const size_t indent = strspn(line, " ");
    if (indent == length || line[indent] == '^' || memmem(line, length, " detected in the compilation", 28))
        return;
    if (opening) {
        sly_text_format(message, "\n%.*s:%.*s", (int)(opening - line), line, (int)(closing - opening - 1), opening + 1);
        sly_restore_names(message, closing + 1, length - (size_t)(closing + 1 - line));
    } else {
        sly_text_add(message, "\n    ");
        sly_restore_names(message, line + indent, length - indent);
    }
}

typedef sly_nvrtc_result size_getter(sly_nvrtc_program, size_t *);
typedef sly_nvrtc_result data_getter(sly_nvrtc_program, char *);

static sly_nvrtc_result fetch(sly_text *text, sly_nvrtc_program program, size_getter *get_size, data_getter *get_data)
{
    size_t size = 0;
    const sly_nvrtc_result result = get_size(program, &size);
    if (result != 0)
        return result;
    char *const place = sly_text_extend(text, size);
    return place ? get_data(program, place) : SLY_NVRTC_ERROR_OUT_OF_MEMORY;
}

static sley_status explain(const sly_nvrtc *nvrtc, sly_nvrtc_program program, sly_nvrtc_result result)
{
    sly_text log = {0}, message = {0};
    if (result == SLY_NVRTC_ERROR_OUT_OF_MEMORY)
        return sly_out_of_memory();
    if (program && fetch(&log, program, nvrtc->api.nvrtcGetProgramLogSize, nvrtc->api.nvrtcGetProgramLog) == 0) {
        for (const char *line = log.data; *line; line += strspn(line, "\n")) {
            const size_t length = strcspn(line, "\n");
            add_log_line(&message, line, length);
            line += length;
        }
    }
    const bool lacks_name = message.data && strstr(message.data, "is undefined");
    sly_set_cause("NVRTC %d.%d %s%s%s", nvrtc->major, nvrtc->minor,
                  result == SLY_NVRTC_ERROR_COMPILATION ? "can't compile it:" : nvrtc->api.nvrtcGetErrorString(result),
                  message.data ? message.data : "",
                  lacks_name
                      ? "\nnote: a GPU sees only the types, functions and const data inside SLEY_CODE and "
                        "SLEY_SOURCE headers, the macros defined there, and object-like ones named in SLEY_IMPORT"
                      : "");
    sly_text_free(&message);
    sly_text_free(&log);
    return SLEY_ERROR_COMPILE;
}

static sley_status compile(const sly_nvrtc *nvrtc, sly_text *binary, const sly_text *source, const options *chosen)
{
    const sly_nvrtc_api *const api = &nvrtc->api;
    sly_nvrtc_program program = NULL;
    sly_nvrtc_result result = api->nvrtcCreateProgram(&program, source->data, "sley", 0, NULL, NULL);
    if (result == 0)
        result = api->nvrtcCompileProgram(program, chosen->count, chosen->list);
    if (result == 0)
        result = nvrtc->makes_ptx ? fetch(binary, program, api->nvrtcGetPTXSize, api->nvrtcGetPTX)
                                  : fetch(binary, program, api->nvrtcGetCUBINSize, api->nvrtcGetCUBIN);
    const sley_status status = result == 0 ? SLEY_OK : explain(nvrtc, program, result);
    if (program)
        api->nvrtcDestroyProgram(&program);
    return status;
}

sley_status sly_nvrtc_build(const sly_nvrtc *nvrtc, sly_text *binary, const sly_text *source)
{
    options chosen;
    sly_text key = {0};
    choose_options(&chosen, nvrtc);
    sly_text_format(&key, "NVRTC %d.%d", nvrtc->major, nvrtc->minor);
    for (int k = 0; k < chosen.count; k++)
        sly_text_format(&key, " %s", chosen.list[k]);
    sly_text_add(&key, "\n");
    sly_text_add_bytes(&key, source->data, source->size);

    sley_status status = source->failed ? sly_out_of_memory() : sly_text_status(&key);
    if (status == SLEY_OK && !sly_cache_find(binary, &key)) {
        status = compile(nvrtc, binary, source, &chosen);
        if (status == SLEY_OK) {
            sly_count(SLEY_COMPILES, 1);
            sly_cache_store(&key, binary);
        }
    }
    sly_text_free(&key);
    return status;
}
