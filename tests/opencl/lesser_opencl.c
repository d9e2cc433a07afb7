/* An ICD loader for SLEY_OPENCL. It passes each call to the real one, but describes every device as a small GPU: no
 * doubles, no 64-bit atomics, 32 threads in a group, and 48 MiB of memory in buffers of at most 16. As on AMD's,
 * a kernel may require a larger group, of 48. Sley's own kernels, and those named greedy_..., allow only 8. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_WORK_GROUP_SIZE_AMD = 0x4031, GREEDY_THREADS = 8 };

#define FIND_REAL(name)                           \
    __typeof__(name) *real;                       \
    void *const symbol = dlsym(RTLD_NEXT, #name); \
    memcpy(&real, &symbol, sizeof real)

static void strike_out(char *extensions, const char *name)
{
    char *const found = strstr(extensions, name);
    if (found)
        memset(found, ' ', strlen(name));
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret)
{
    FIND_REAL(clGetDeviceInfo);
    if (param_name == MAX_WORK_GROUP_SIZE_AMD) {
        *(size_t *)param_value = 48;
        return CL_SUCCESS;
    }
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

static bool is_greedy(cl_kernel kernel)
{
    char name[256] = "";
    (void)clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return strncmp(name, "sley_", 5) == 0 || strncmp(name, "greedy_", 7) == 0;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    FIND_REAL(clGetKernelWorkGroupInfo);
    const cl_int result = real(kernel, device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE && param_value && is_greedy(kernel))
        *(size_t *)param_value = GREEDY_THREADS;
    return result;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    FIND_REAL(clEnqueueNDRangeKernel);
    size_t threads = 1;
    for (cl_uint axis = 0; local_work_size && axis < work_dim; axis++)
        threads *= local_work_size[axis];
    if (threads > GREEDY_THREADS && is_greedy(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
                num_events_in_wait_list, event_wait_list, event);
}
