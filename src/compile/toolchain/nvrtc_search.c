/* Finding NVRTC. It comes with the toolkit, conda or pip rather than with the driver, and is often on no path. */
#include "base/library.h"
#include "base/library_search.h"
#include "base/os/file.h"
#include "base/os/module.h"
#include "base/os/vendor_files.h"
#include "base/util.h"
#include "compile/toolchain/nvrtc.h"

#include <stdio.h>
#include <string.h>

#define SYMBOL(result, name, parameters) {#name, offsetof(sly_nvrtc_api, name)},
static const sly_symbol symbols[] = {SLY_NVRTC_FUNCTIONS(SYMBOL)};

static const char *const sonames[] = {SLY_LIBRARY_NAME("libnvrtc.so.13", "nvrtc64_130_0.dll"),
                                      SLY_LIBRARY_NAME("libnvrtc.so.12", "nvrtc64_120_0.dll"),
                                      SLY_LIBRARY_NAME("libnvrtc.so.11.2", "nvrtc64_112_0.dll"), NULL};

typedef struct search {
    sly_nvrtc *nvrtc;
    int highest_major, architecture;
    int too_new; /* the version of a copy that was passed over */
} search;

/* NVRTC opens its other half by bare name, which works away from the loader's path only if that is already loaded. */
static void preload_builtins(const sly_nvrtc *nvrtc, const char *path)
{
    const int folder_length = sly_folder_length(path);
    char builtins[4096];
    if (folder_length > 0 && snprintf(builtins, sizeof builtins, "%.*s" SLY_NVRTC_BUILTINS, folder_length, path,
                                      nvrtc->major, nvrtc->minor) < (int)sizeof builtins)
        (void)sly_load_module(builtins, false);
}

static bool try_file(void *context, const char *path)
{
    search *const wanted = context;
    sly_nvrtc *const nvrtc = wanted->nvrtc;
    void *handle;
    if (sly_open_library(&handle, path, symbols, SLY_LENGTH(symbols), &nvrtc->api) != SLEY_OK)
        return false;
    nvrtc->api.nvrtcVersion(&nvrtc->major, &nvrtc->minor);
    if (nvrtc->major > wanted->highest_major ||
        (wanted->architecture && wanted->architecture < sly_nvrtc_oldest_architecture(nvrtc))) {
        wanted->too_new = nvrtc->major;
        sly_unload_module(handle);
        return false;
    }
    preload_builtins(nvrtc, path);
    return true;
}

/* NVRTC 12 starts at Maxwell, and 13 at Turing. */
int sly_newest_toolkit(int highest_major, int architecture)
{
    int newest = 13;
    if (architecture && architecture < 75)
        newest = architecture < 50 ? 11 : 12;
    return (int)sly_max(sly_min(newest, highest_major), 11);
}

static sley_status fail_with_advice(const search *wanted)
{
    static const char *const packages[] = {"nvidia-cuda-nvrtc-cu11", "nvidia-cuda-nvrtc-cu12", "nvidia-cuda-nvrtc"};
    const int major = sly_newest_toolkit(wanted->highest_major, wanted->architecture);
    if (wanted->too_new > wanted->highest_major)
        sly_set_cause("NVRTC %d is too new for this CUDA %d driver", wanted->too_new, wanted->highest_major);
    else if (wanted->too_new)
        sly_set_cause("NVRTC %d is too new for compute capability %d.%d", wanted->too_new, wanted->architecture / 10,
                      wanted->architecture % 10);
    else
        sly_set_cause("NVRTC, the CUDA run-time compiler, was not found");
    return sly_fail(SLEY_ERROR_NO_DEVICE,
                    "%s: install the CUDA %d toolkit or the pip package %s, or set SLEY_NVRTC to the path of its %s",
                    sly_cause(), major, packages[major - 11], SLY_LIBRARY_NAME("libnvrtc.so", "DLL"));
}

sley_status sly_nvrtc_open(sly_nvrtc *nvrtc, int highest_major, int architecture)
{
    search wanted = {nvrtc, highest_major, architecture, 0};
    sly_library_search finder = {sonames, try_file, &wanted, false};
    const char *const chosen = sly_variable("SLEY_NVRTC");
    if (sly_check_compilers_work() != SLEY_OK)
        return SLEY_ERROR_NO_DEVICE;
    if (sly_search_for_library(&finder, chosen))
        return SLEY_OK;
    if (finder.lacks_memory)
        return sly_out_of_memory();
    if (chosen && !wanted.too_new)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "SLEY_NVRTC is '%s', but %s", chosen, sly_cause());
    return fail_with_advice(&wanted);
}
