/* An ICD loader for SLEY_OPENCL. It passes each call to the real one, but calls every device a GPU, so that PoCL runs a
 * GPU's schedules. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <string.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret)
{
    __typeof__(clGetDeviceInfo) *real;
    void *const symbol = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    memcpy(&real, &symbol, sizeof real);
    if (param_name != CL_DEVICE_TYPE || !param_value)
        return real(device, param_name, param_value_size, param_value, param_value_size_ret);
    *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    return CL_SUCCESS;
}
