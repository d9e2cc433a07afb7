#include "backend/check/compilers.h"

#include "backend/gpu/faults.h"
#include "backend/opencl/opencl.h"
#include "base/util.h"

#include <stdio.h>
#include <string.h>

static sley_status read_architecture(int *architecture)
{
    const char *const value = sly_variable("SLEY_CUDA_ARCH");
    const size_t digits = value ? strspn(value, "0123456789") : 0;
    *architecture = value ? (int)strtol(value, NULL, 10) : 0;
    if (value && (digits < 2 || digits > 3 || value[digits] != '\0' || value[0] == '0'))
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CUDA_ARCH is '%s': use a compute capability, such as 90 for 9.0",
                        value);
    return SLEY_OK;
}

static sley_status add_nvrtc(sly_compilers *found, int architecture)
{
    sley_status status = sly_nvrtc_open(&found->nvrtc, INT32_MAX, architecture);
    if (status == SLEY_OK && architecture)
        status = sly_nvrtc_check_known(&found->nvrtc, architecture);
    if (status == SLEY_OK)
        status = sly_nvrtc_target(&found->nvrtc, architecture);
    if (status == SLEY_OK)
        status = sly_wants_bounds_checks(&found->nvrtc.compiler.dialect.checks_bounds);
    if (status == SLEY_OK)
        found->list[found->count++] = (sly_gpu){.compiler = &found->nvrtc.compiler, SLY_CUDA_LIMITS};
    return status;
}

static sley_status add_opencl(sly_compilers *found)
{
    const int before = found->count, devices = sly_count_devices(&sly_opencl_backend);
    for (int ordinal = 0; ordinal < devices && found->count < SLY_MOST_COMPILERS; ordinal++) {
        if (!sly_opencl_is_first_of_platform(ordinal))
            continue;
        const sley_status status = sly_opencl_open_compiler(&found->list[found->count], ordinal);
        found->count += status == SLEY_OK;
        if (status == SLEY_ERROR_MEMORY) {
            while (found->count > before)
                sly_opencl_close_compiler(&found->list[--found->count]);
            return status;
        }
    }
    return found->count > before ? SLEY_OK : SLEY_ERROR_NO_DEVICE;
}

static sley_status note_absence(char *why, size_t size, sley_status status, bool was_asked_for)
{
    (void)snprintf(why, size, "%s", status == SLEY_OK ? "" : sly_cause());
    return was_asked_for || status == SLEY_ERROR_ARGUMENT || status == SLEY_ERROR_MEMORY ? status : SLEY_OK;
}

sley_status sly_find_compilers(sly_compilers *found)
{
    int architecture;
    sley_status status = read_architecture(&architecture);
    *found = (sly_compilers){.prebuilds = architecture != 0};
    if (status == SLEY_OK)
        status = note_absence(found->why_missing[SLY_CUDA], sizeof *found->why_missing, add_nvrtc(found, architecture),
                              found->prebuilds || sly_variable("SLEY_NVRTC"));
    if (status == SLEY_OK)
        status = note_absence(found->why_missing[SLY_OPENCL], sizeof *found->why_missing, add_opencl(found),
                              sly_variable("SLEY_OPENCL"));
    return status;
}
