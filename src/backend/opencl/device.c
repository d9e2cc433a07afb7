#include "backend/opencl/device.h"

#include "backend/gpu/faults.h"
#include "base/library.h"
#include "base/util.h"

#include <stdio.h>
#include <string.h>

static const char doubles[] = "cl_khr_fp64", long_atomics[] = "cl_khr_int64_base_atomics";

/* The first failure sticks, so that one check at the end is enough. */
typedef struct inquiry {
    const sly_opencl_device *device;
    cl_int result;
} inquiry;

/* Answers have 4 or 8 bytes, and Sley's processors are little-endian. */
static uint64_t ask_number(inquiry *of, cl_device_info what, size_t size)
{
    uint64_t answer = 0;
    if (of->result == CL_SUCCESS)
        of->result = sly_cl.clGetDeviceInfo(of->device->id, what, size, &answer, NULL);
    return answer;
}

/* Appends the answer, and returns where it starts in the text. */
static size_t ask_text(inquiry *of, cl_device_info what, sly_text *answers)
{
    const size_t start = answers->size;
    size_t size = 0;
    if (of->result == CL_SUCCESS)
        of->result = sly_cl.clGetDeviceInfo(of->device->id, what, 0, NULL, &size);
    char *const room = sly_text_extend(answers, size + 1);
    if (room)
        memset(room, 0, size + 1);
    if (of->result == CL_SUCCESS)
        of->result = room ? sly_cl.clGetDeviceInfo(of->device->id, what, size, room, NULL) : CL_OUT_OF_HOST_MEMORY;
    return start;
}

bool sly_opencl_has_64_bit_arithmetic(int ordinal)
{
    inquiry of = {sly_opencl_device_at(ordinal), CL_SUCCESS};
    sly_text extensions = {0};
    (void)ask_text(&of, CL_DEVICE_EXTENSIONS, &extensions);
    const bool has_both = of.result != CL_SUCCESS || /* opening it will say what is wrong */
                          (strstr(extensions.data, doubles) && strstr(extensions.data, long_atomics));
    sly_text_free(&extensions);
    return has_both;
}

/* AMD's driver reports the group size that it prefers, and allows a kernel that requires it as many threads as one axis
 * can have. */
static sley_index most_required_threads(inquiry *of, sley_index reported, sley_index along_x)
{
    enum { AMD = 0x1002, MAX_WORK_GROUP_SIZE_AMD = 0x4031 };
    size_t most = 0;
    if (sly_cl.clGetDeviceInfo(of->device->id, MAX_WORK_GROUP_SIZE_AMD, sizeof most, &most, NULL) != CL_SUCCESS)
        most = ask_number(of, CL_DEVICE_VENDOR_ID, sizeof(cl_uint)) == AMD ? (size_t)along_x : 0;
    return sly_max(reported, (sley_index)most);
}

static void ask_limits(inquiry *of, sly_opencl_target *target)
{
    size_t along[16] = {0};
    if (of->result == CL_SUCCESS)
        of->result = sly_cl.clGetDeviceInfo(of->device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof along, along, NULL);
    const sley_index in_all = (sley_index)ask_number(of, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t));
    const sley_index threads =
        sly_min(sly_min(in_all, SLY_MAX_BLOCK_THREADS), sly_min((sley_index)along[0], (sley_index)along[1]));
    target->limits.threads = 1U << sly_log2(sly_max(threads, 1));
    target->limits.tile_threads = (unsigned)sly_min(most_required_threads(of, in_all, (sley_index)along[0]), INT32_MAX);
    target->local_memory = (sley_index)ask_number(of, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong));
    target->limits.blocks_x = UINT32_MAX / SLY_MAX_BLOCK_THREADS; /* some devices count an axis's threads in 32 bits */
    target->limits.parameters = (size_t)sly_min(
        (sley_index)ask_number(of, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t)), SLY_OPENCL_MOST_PARAMETERS);
    target->limits.warp = 1;
    target->limits.has_one_shape = !(of->device->type & CL_DEVICE_TYPE_GPU);
    target->memory_size = (sley_index)ask_number(of, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong));
    target->largest_buffer = (sley_index)ask_number(of, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong));
}

static sley_status check_basics(inquiry *of, const char *name, const char *version, bool has_longs)
{
    if (strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "%s has %s, and Sley needs 1.2", name, version);
    const char *lack = NULL;
    if (!has_longs)
        lack = "has no 64-bit integers";
    else if (!ask_number(of, CL_DEVICE_ENDIAN_LITTLE, sizeof(cl_bool)))
        lack = "is big-endian";
    else if (!ask_number(of, CL_DEVICE_COMPILER_AVAILABLE, sizeof(cl_bool)))
        lack = "has no compiler";
    if (of->result != CL_SUCCESS)
        return sly_opencl_failure(of->result, "to describe the device");
    return lack ? sly_fail(SLEY_ERROR_NO_DEVICE, "%s %s", name, lack) : SLEY_OK;
}

static void name_compiler(sly_opencl_target *target, const inquiry *of, const char *version, const char *driver)
{
    sly_compiler *const compiler = &target->compiler;
    char platform[256] = "OpenCL";
    (void)sly_cl.clGetPlatformInfo(of->device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL);
    (void)snprintf(compiler->name, sizeof compiler->name, "OpenCL (%.64s %.48s)", platform, driver);
    (void)snprintf(target->software, sizeof target->software, "%.10s, %.64s %.48s%s%s", version, platform, driver,
                   compiler->dialect.lacks_doubles ? ", no doubles" : "",
                   compiler->dialect.lacks_long_atomics ? ", no 64-bit atomics" : "");
    (void)snprintf(compiler->target, sizeof compiler->target, "%.127s, %.127s, %.127s %s", compiler->name, target->name,
                   version, target->options);
}

static sley_status describe(sly_opencl_target *target, inquiry *of)
{
    sly_text answers = {0};
    const size_t name = ask_text(of, CL_DEVICE_NAME, &answers), version = ask_text(of, CL_DEVICE_VERSION, &answers);
    const size_t driver = ask_text(of, CL_DRIVER_VERSION, &answers),
                 profile = ask_text(of, CL_DEVICE_PROFILE, &answers);
    const size_t extensions = ask_text(of, CL_DEVICE_EXTENSIONS, &answers);
    const uint64_t floats = ask_number(of, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_device_fp_config));
    const bool rounds_well = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    ask_limits(of, target);

    sley_status status = sly_opencl_check(of->result, "to describe the device");
    if (status == SLEY_OK) {
        const char *const text = answers.data, *const has = text + extensions;
        (void)snprintf(target->name, sizeof target->name, "%s", text + name);
        target->options = rounds_well ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt" : "-cl-std=CL1.2 -w";
        target->compiler.dialect = (sly_dialect){SLY_OPENCL,
                                                 false,
                                                 !strstr(has, doubles),
                                                 !strstr(has, long_atomics),
                                                 !rounds_well || !(floats & CL_FP_DENORM),
                                                 target->name,
                                                 .is_cpu = of->device->type & CL_DEVICE_TYPE_CPU};
        name_compiler(target, of, text + version, text + driver);
        status = check_basics(of, target->name, text + version,
                              strcmp(text + profile, "FULL_PROFILE") == 0 || strstr(has, "cles_khr_int64"));
    }
    sly_text_free(&answers);
    return status;
}

sley_status sly_opencl_open_target(sly_opencl_target *target, int ordinal)
{
    inquiry of = {sly_opencl_device_at(ordinal), CL_SUCCESS};
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)of.device->platform, 0};
    *target =
        (sly_opencl_target){.compiler = {.compile = sly_opencl_compile, .load = sly_opencl_load}, .id = of.device->id};
    sley_status status = sly_check_compilers_work();
    if (status == SLEY_OK)
        status = describe(target, &of);
    if (status == SLEY_OK)
        status = sly_wants_bounds_checks(&target->compiler.dialect.checks_bounds);
    if (status != SLEY_OK)
        return status;
    target->context = sly_cl.clCreateContext(properties, 1, &target->id, NULL, NULL, &of.result);
    sly_note_compiler_used();
    return sly_opencl_check(of.result, "to make a context");
}

sley_status sly_opencl_open_compiler(sly_gpu *gpu, int ordinal)
{
    sly_opencl_target *const target = malloc(sizeof *target);
    if (!target)
        return sly_out_of_memory();
    const sley_status status = sly_opencl_open_target(target, ordinal);
    if (status == SLEY_OK) {
        *gpu = (sly_gpu){.compiler = &target->compiler, target->limits};
        return SLEY_OK;
    }
    const bool is_described = target->name[0]; /* so any memory that it lacks is the driver's, for a context */
    free(target);
    return is_described && status == SLEY_ERROR_MEMORY ? SLEY_ERROR_NO_DEVICE : status;
}

void sly_opencl_close_compiler(const sly_gpu *gpu)
{
    const union {
        const sly_compiler *compiler;
        void *target;
    } its = {gpu->compiler};
    sly_cl.clReleaseContext(((const sly_opencl_target *)gpu->compiler)->context);
    free(its.target);
}
