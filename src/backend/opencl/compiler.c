/* Building programs for an OpenCL device, from source or from a cached binary. */
#include "backend/opencl/device.h"

#include "base/library.h"

static sley_status explain(const sly_opencl_target *target, cl_program program)
{
    sly_text log = {0};
    size_t size = 0;
    (void)sly_cl.clGetProgramBuildInfo(program, target->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const room = sly_text_extend(&log, size);
    const bool is_read =
        room && sly_cl.clGetProgramBuildInfo(program, target->id, CL_PROGRAM_BUILD_LOG, size, room, NULL) == CL_SUCCESS;
    const sley_status status = sly_explain_log(&target->compiler, is_read ? log.data : "");
    sly_text_free(&log);
    return status;
}

/* A driver that gives no binary only goes without the cache. */
static void fetch_binary(cl_program program, sly_text *binary)
{
    size_t size = 0;
    if (sly_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS)
        return;
    char *room = sly_text_extend(binary, size);
    if (room && sly_cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, &room, NULL) != CL_SUCCESS)
        binary->size -= size;
}

static sley_status check_local_memory(const sly_opencl_target *target, cl_kernel kernel)
{
    cl_ulong bytes = 0;
    (void)sly_cl.clGetKernelWorkGroupInfo(kernel, target->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (bytes <= (cl_ulong)target->local_memory)
        return SLEY_OK;
    sly_cl.clReleaseKernel(kernel);
    return sly_fail(SLEY_ERROR_UNSUPPORTED, "it needs %ju bytes of shared memory, and %s has %jd", bytes, target->name,
                    target->local_memory);
}

/* Gives up the program, which its kernel keeps alive. */
static sley_status finish(const sly_opencl_target *target, cl_program program, sly_text *binary, const char *entry,
                          void **function)
{
    cl_int result = sly_cl.clBuildProgram(program, 1, &target->id, target->options, NULL, NULL);
    sley_status status =
        result == CL_BUILD_PROGRAM_FAILURE ? explain(target, program) : sly_opencl_check(result, "to build the kernel");
    if (status == SLEY_OK && binary)
        fetch_binary(program, binary);
    if (status == SLEY_OK && function) {
        *function = sly_cl.clCreateKernel(program, entry, &result);
        status = result == CL_SUCCESS ? check_local_memory(target, *function)
                                      : sly_opencl_failure(result, "to find the kernel");
    }
    sly_cl.clReleaseProgram(program);
    sly_note_compiler_used();
    return status;
}

sley_status sly_opencl_compile(const sly_compiler *self, const char *source, sly_text *binary, const char *entry,
                               void **function)
{
    const sly_opencl_target *const target = (const sly_opencl_target *)self;
    cl_int result;
    if (sly_check_compilers_work() != SLEY_OK)
        return SLEY_ERROR_LOST;
    cl_program program = sly_cl.clCreateProgramWithSource(target->context, 1, &source, NULL, &result);
    return result == CL_SUCCESS ? finish(target, program, binary, entry, function)
                                : sly_opencl_failure(result, "to take the kernel's source");
}

sley_status sly_opencl_load(const sly_compiler *self, const sly_text *binary, const char *entry, void **function)
{
    const sly_opencl_target *const target = (const sly_opencl_target *)self;
    const unsigned char *bytes = (const unsigned char *)binary->data;
    cl_int result;
    if (sly_check_compilers_work() != SLEY_OK) /* a driver may compile a binary further at its first launch */
        return SLEY_ERROR_LOST;
    cl_program program =
        sly_cl.clCreateProgramWithBinary(target->context, 1, &target->id, &binary->size, &bytes, NULL, &result);
    return result == CL_SUCCESS ? finish(target, program, NULL, entry, function)
                                : sly_opencl_failure(result, "to load the kernel");
}
