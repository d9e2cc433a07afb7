#include "compile/toolchain/nvrtc.h"

#include "base/library.h"
#include "base/util.h"
#include "compile/toolchain/long_long.h"

#include <stdio.h>
#include <string.h>

typedef struct options {
    const char *list[8];
    int count;
    char target[32];
} options;

static void choose_options(options *chosen, const sly_nvrtc *nvrtc, const char *source)
{
    const int version = 100 * nvrtc->major + nvrtc->minor;
    *chosen = (options){{chosen->target, "-default-device", "-std=c++17", "-lineinfo", "-w"}, 5, ""};
    (void)snprintf(chosen->target, sizeof chosen->target, "-arch=%s_%d", nvrtc->makes_ptx ? "compute" : "sm",
                   nvrtc->architecture);
    if (sly_starts_with(source, SLY_EXACT_LINE))
        chosen->list[chosen->count++] = "-fmad=false";
    if (version >= 1204)
        chosen->list[chosen->count++] = "-minimal"; /* skips declarations that no kernel can reach */
    if (version >= 1209)
        chosen->list[chosen->count++] = "-no-cache";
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
    sly_text log = {0};
    if (result == SLY_NVRTC_ERROR_OUT_OF_MEMORY)
        return sly_out_of_memory();
    if (result != SLY_NVRTC_ERROR_COMPILATION)
        sly_text_format(&log, "%s\n", nvrtc->api.nvrtcGetErrorString(result));
    if (program)
        (void)fetch(&log, program, nvrtc->api.nvrtcGetProgramLogSize, nvrtc->api.nvrtcGetProgramLog);
    const sley_status status = sly_explain_log(&nvrtc->compiler, log.data ? log.data : "");
    sly_text_free(&log);
    return status;
}

static sly_nvrtc_result create_program(const sly_nvrtc_api *api, sly_nvrtc_program *program, const char *source)
{
    sly_text widened = {0};
    if (sizeof(long) < sizeof(int64_t))
        sly_widen_longs(&widened, source);
    const sly_nvrtc_result result =
        widened.failed ? SLY_NVRTC_ERROR_OUT_OF_MEMORY
                       : api->nvrtcCreateProgram(program, widened.data ? widened.data : source, "sley", 0, NULL, NULL);
    sly_text_free(&widened);
    return result;
}

static sley_status compile(const sly_compiler *self, const char *source, sly_text *binary, const char *entry,
                           void **function)
{
    const sly_nvrtc *const nvrtc = (const sly_nvrtc *)self;
    const sly_nvrtc_api *const api = &nvrtc->api;
    options chosen;
    sly_nvrtc_program program = NULL;
    if (sly_check_compilers_work() != SLEY_OK)
        return SLEY_ERROR_LOST;
    choose_options(&chosen, nvrtc, source);
    sly_nvrtc_result result = create_program(api, &program, source);
    if (result == 0)
        result = api->nvrtcCompileProgram(program, chosen.count, chosen.list);
    if (result == 0)
        result = nvrtc->makes_ptx ? fetch(binary, program, api->nvrtcGetPTXSize, api->nvrtcGetPTX)
                                  : fetch(binary, program, api->nvrtcGetCUBINSize, api->nvrtcGetCUBIN);
    const sley_status status = result == 0 ? SLEY_OK : explain(nvrtc, program, result);
    if (program)
        api->nvrtcDestroyProgram(&program);
    sly_note_compiler_used();
    return status == SLEY_OK && function ? self->load(self, binary, entry, function) : status;
}

static sley_status refuse(const sly_compiler *self, const char *source, sly_text *binary, const char *entry,
                          void **function)
{
    (void)source, (void)binary, (void)entry, (void)function;
    return sly_fail(SLEY_ERROR_COMPILE,
                    "SLEY_PREBUILT_DIR has no usable %s code for this work on these layouts, and there is no NVRTC to "
                    "compile it: fill that cache with a run that does the same, or install NVRTC",
                    self->target);
}

/* What a block may ask for, from the CUDA programming guide's table of compute capabilities. */
static int most_shared_kib(int architecture)
{
    if (architecture / 10 == 9 || architecture / 10 == 10)
        return 227;
    if (architecture == 80)
        return 163;
    if (architecture > 80)
        return 99;
    return architecture >= 70 ? 64 : 48;
}

/* The key names the GPU and not the compiler's choice for it, so that it can be worked out without the compiler. */
static void name_target(sly_nvrtc *nvrtc, int architecture)
{
    nvrtc->compiler.shared_bytes = most_shared_kib(architecture) << 10;
    (void)snprintf(nvrtc->compiler.target, sizeof nvrtc->compiler.target, "CUDA sm_%d", architecture);
}

void sly_nvrtc_go_without(sly_nvrtc *nvrtc, int architecture)
{
    name_target(nvrtc, architecture);
    (void)snprintf(nvrtc->compiler.name, sizeof nvrtc->compiler.name, "prebuilt kernels only");
    nvrtc->compiler.compile = refuse;
    nvrtc->compiler.is_absent = true;
}

enum { MOST_ARCHITECTURES = 256, COMMON_ARCHITECTURE = 75 };

/* In rising order. */
static sley_status list_architectures(const sly_nvrtc *nvrtc, int known[MOST_ARCHITECTURES], int *count)
{
    if (nvrtc->api.nvrtcGetNumSupportedArchs(count) != 0 || *count < 1 || *count > MOST_ARCHITECTURES ||
        nvrtc->api.nvrtcGetSupportedArchs(known) != 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "NVRTC %d.%d lists no architectures", nvrtc->major, nvrtc->minor);
    sly_note_compiler_used();
    return SLEY_OK;
}

int sly_nvrtc_oldest_architecture(const sly_nvrtc *nvrtc)
{
    int known[MOST_ARCHITECTURES] = {0}, count = 0;
    return list_architectures(nvrtc, known, &count) == SLEY_OK ? known[0] : 0;
}

sley_status sly_nvrtc_check_known(const sly_nvrtc *nvrtc, int architecture)
{
    int known[MOST_ARCHITECTURES] = {0}, count = 0;
    sly_text list = {0};
    sley_status status = list_architectures(nvrtc, known, &count);
    for (int k = 0; status == SLEY_OK && k < count; k++)
        if (known[k] == architecture)
            return SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++)
        sly_text_format(&list, k ? ", %d" : "%d", known[k]);
    if (status == SLEY_OK)
        status = list.failed ? sly_out_of_memory()
                             : sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CUDA_ARCH is '%d', and NVRTC %d.%d knows only %s",
                                        architecture, nvrtc->major, nvrtc->minor, list.data);
    sly_text_free(&list);
    return status;
}

/* Cubins for NVIDIA's systems on a chip run on no other GPU, and those run no other's. */
static bool is_tegra(int architecture)
{
    static const int tegras[] = {32, 53, 62, 72, 87, 88, 101, 110};
    for (int k = 0; k < SLY_LENGTH(tegras); k++)
        if (tegras[k] == architecture)
            return true;
    return false;
}

/* Elsewhere a cubin runs on the later minor versions. */
static bool runs_cubin(int gpu, int cubin)
{
    return gpu == cubin || (gpu / 10 == cubin / 10 && !is_tegra(gpu) && !is_tegra(cubin));
}

sley_status sly_nvrtc_target(sly_nvrtc *nvrtc, int architecture)
{
    int known[MOST_ARCHITECTURES] = {0}, count = 0;
    const sley_status status = list_architectures(nvrtc, known, &count);
    if (status != SLEY_OK)
        return status;
    if (architecture == 0)
        architecture = (int)sly_max(known[0], COMMON_ARCHITECTURE);
    if (architecture < known[0])
        return sly_fail(SLEY_ERROR_NO_DEVICE,
                        "the GPU has compute capability %d.%d, and NVRTC %d.%d starts at %d.%d: set SLEY_NVRTC to an "
                        "older one",
                        architecture / 10, architecture % 10, nvrtc->major, nvrtc->minor, known[0] / 10, known[0] % 10);
    while (count > 1 &&
           (known[count - 1] > architecture || (known[count - 1] < architecture && is_tegra(known[count - 1]))))
        count--;
    nvrtc->architecture = known[count - 1];
    nvrtc->makes_ptx = !runs_cubin(architecture, nvrtc->architecture);
    name_target(nvrtc, architecture);
    (void)snprintf(nvrtc->compiler.name, sizeof nvrtc->compiler.name, "NVRTC %d.%d", nvrtc->major, nvrtc->minor);
    nvrtc->compiler.compile = compile;
    return SLEY_OK;
}
