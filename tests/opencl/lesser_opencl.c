/* An ICD loader for SLEY_OPENCL. It passes each call to the real one, but describes every device as a small GPU: no
 * doubles, no 64-bit atomics, 32 threads in a group, and 48 MiB of memory in buffers of at most 16. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <string.h>

static void strike_out(char *extensions, const char *name)
{
    char *const found = strstr(extensions, name);
    if (found)
        memset(found, ' ', strlen(name));
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret)
{
    __typeof__(clGetDeviceInfo) *real;
    void *const symbol = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    memcpy(&real, &symbol, sizeof real);
    const cl_int result = real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (result != CL_SUCCESS || !param_value)
        return result;
    if (param_name == CL_DEVICE_EXTENSIONS) {
        strike_out(param_value, "cl_khr_fp64");
        strike_out(param_value, "cl_khr_int64_base_atomics");
    } else if (param_name == CL_DEVICE_TYPE) {
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    } else if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
        *(size_t *)param_value = 32;
    } else if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE || param_name == CL_DEVICE_GLOBAL_MEM_SIZE) {
        *(cl_ulong *)param_value = (param_name == CL_DEVICE_GLOBAL_MEM_SIZE ? 48U : 16U) << 20;
    }
    return result;
}
