#include "backend/opencl/loader.h"

#include "backend/opencl/opencl.h"
#include "base/library.h"
#include "base/os/lock.h"
#include "base/os/vendor_files.h"
#include "base/util.h"
#include "base/vendor_call.h"

#include <stdio.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

sly_opencl_api sly_cl;

static sly_opencl_device devices[MOST_DEVICES];
static int device_count;
static char why_none[512];

static const char *name_of(cl_int result)
{
#define NAME(code) \
    case code:     \
        return #code
    switch (result) {
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_BINARY);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_WORK_ITEM_SIZE);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
        return "error";
    }
}

sley_status sly_opencl_failure(cl_int result, const char *doing)
{
    const bool lacks_memory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
    return sly_fail(lacks_memory ? SLEY_ERROR_MEMORY : SLEY_ERROR_DEVICE, "OpenCL failed %s: %s (%d)", doing,
                    name_of(result), result);
}

/* A platform that fails has no devices, and keeps no other from being used. */
static void add_devices(cl_platform_id platform, bool gpus)
{
    cl_device_id found[MOST_DEVICES];
    cl_uint count = 0;
    if (sly_cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, found, &count) != CL_SUCCESS)
        return;
    for (cl_uint k = 0; k < count && k < MOST_DEVICES && device_count < MOST_DEVICES; k++) {
        cl_device_type type = 0;
        if (sly_cl.clGetDeviceInfo(found[k], CL_DEVICE_TYPE, sizeof type, &type, NULL) == CL_SUCCESS &&
            gpus == ((type & CL_DEVICE_TYPE_GPU) != 0))
            devices[device_count++] = (sly_opencl_device){platform, found[k], type};
    }
}

static sley_status find_devices(void *unused)
{
    (void)unused;
#define SYMBOL(name) {#name, offsetof(sly_opencl_api, name)},
    static const sly_symbol symbols[] = {SLY_OPENCL_FUNCTIONS(SYMBOL)};
    const char *const chosen = sly_variable("SLEY_OPENCL");
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    void *handle;
    if (sly_open_library(&handle, chosen ? chosen : SLY_OPENCL_LOADER, symbols, SLY_LENGTH(symbols), &sly_cl) !=
        SLEY_OK)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "%s can't be loaded (%s)",
                        chosen ? "the library in SLEY_OPENCL" : "OpenCL's ICD loader", sly_cause());
    if (sly_cl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (int gpus = 1; gpus >= 0; gpus--)
        for (cl_uint k = 0; k < count && k < MOST_PLATFORMS; k++)
            add_devices(platforms[k], gpus);
    if (count > 0)
        sly_note_compiler_used();
    if (device_count > 0)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_NO_DEVICE, "%s",
                    count > 0 ? "no OpenCL driver finds a device" : "OpenCL's ICD loader finds no driver");
}

static void load_drivers(void)
{
    if (sly_load_vendor(find_devices, NULL) != SLEY_OK)
        (void)snprintf(why_none, sizeof why_none, "%s", sly_cause());
}

int sly_opencl_count(void)
{
    static sly_once once;
    sly_call_once(&once, load_drivers);
    if (device_count == 0)
        sly_set_cause("%s", why_none);
    return device_count;
}

const sly_opencl_device *sly_opencl_device_at(int ordinal)
{
    return &devices[ordinal];
}

bool sly_opencl_is_first_of_platform(int ordinal)
{
    int first = 0;
    while (devices[first].platform != devices[ordinal].platform)
        first++;
    return first == ordinal;
}
