/* Arrays from DLPack's tensors. */
#include "array/foreign.h"
#include "base/util.h"
#include "interop/dlpack/abi.h"
#include "runtime/diagnostics/failed.h"

static sley_status find_type(sley_type *type, const sly_dl_tensor *tensor)
{
    static const char *const names[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
    for (sley_scalar scalar = SLEY_BOOL; scalar <= SLEY_COMPLEX128; scalar++) {
        *type = sly_scalar_type(scalar);
        if (sly_dl_code_of(scalar) == tensor->code && 8 * type->size == tensor->bits)
            return SLEY_OK;
    }
    if (tensor->code < SLY_LENGTH(names))
        return sly_fail(SLEY_ERROR_TYPE, "the tensor holds %s%d, for which Sley has no type", names[tensor->code],
                        tensor->bits);
    return sly_fail(SLEY_ERROR_TYPE, "the tensor holds numbers of code %d and %d bits, for which Sley has no type",
                    tensor->code, tensor->bits);
}

static sley_status find_device(sly_device **device, const sly_dl_tensor *tensor)
{
    const int kind = tensor->device_type;
    if (kind == SLY_DL_CPU || kind == SLY_DL_CUDA_HOST)
        return sly_host_device(device);
    if (kind != SLY_DL_CUDA && kind != SLY_DL_CUDA_MANAGED && kind != SLY_DL_OPENCL)
        return sly_fail(SLEY_ERROR_UNSUPPORTED,
                        "the tensor is on a device of type %d, and Sley takes the CPU, CUDA and OpenCL", kind);
    /* Managed memory has the id 0 whichever GPU it is on, and any can use it. The producer has ordered its work before
     * the current queue's. */
    if (kind == SLY_DL_CUDA_MANAGED && sly_current_device(device) == SLEY_OK && (*device)->kind == &sly_cuda_backend)
        return sly_check_alive(*device);
    return sly_open_by_name(sly_phrase_of("%s:%d", kind == SLY_DL_OPENCL ? "opencl" : "cuda", tensor->device_id).text,
                            device);
}

/* Lanes become a last axis. */
static sley_status find_span(sley_span *span, const sly_dl_tensor *tensor)
{
    const int rank = tensor->rank, most = SLEY_MAX_RANK - (tensor->lanes > 1);
    sley_index count;
    if (rank < 0 || rank > most)
        return sly_fail(SLEY_ERROR_RANK, "the tensor's rank %d is outside 0 to %d", rank, most);
    if (tensor->lanes == 0 || (rank > 0 && !tensor->shape))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the tensor has no %s", tensor->lanes ? "shape" : "lanes");
    *span = (sley_span){tensor->data, (sley_index)tensor->byte_offset, .extent = sley_dims_(rank, tensor->shape)};
    if (tensor->lanes > 1)
        span->extent.size[span->extent.rank++] = tensor->lanes;
    const sley_status status = sly_check_extent(&span->extent, 1, &count);
    if (status != SLEY_OK)
        return status;
    memcpy(span->stride, sly_row_major(sly_scalar_type(SLEY_UINT8), &span->extent).stride, sizeof span->stride);
    for (int axis = 0; tensor->strides && axis < rank; axis++)
        if (__builtin_mul_overflow(tensor->strides[axis], tensor->lanes, &span->stride[axis]))
            return sly_fail(SLEY_ERROR_SIZE, "stride %jd of axis %d overflows", tensor->strides[axis], axis);
    return SLEY_OK;
}

static sley_status import(sley_array *array, const sly_dl_tensor *tensor, bool is_read_only, sly_lender lender)
{
    sley_type type;
    sley_span span;
    sly_device *device;
    sley_status status = find_type(&type, tensor);
    if (status == SLEY_OK)
        status = find_span(&span, tensor);
    if (status == SLEY_OK)
        status = find_device(&device, tensor);
    if (status != SLEY_OK)
        return status;
    return sly_wrap_span(array, device, type, &span, is_read_only ? SLEY_READ : SLEY_READ | SLEY_WRITE, lender);
}

static void delete_versioned(void *context)
{
    sly_dl_versioned *const managed = context;
    if (managed->deleter)
        managed->deleter(managed);
}

static void delete_legacy(void *context)
{
    sly_dl_legacy *const managed = context;
    if (managed->deleter)
        managed->deleter(managed);
}

sley_array sley_from_dlpack(struct DLManagedTensorVersioned *tensor)
{
    sley_array array;
    sley_status status;
    if (!tensor)
        status = sly_fail(SLEY_ERROR_ARGUMENT, "the tensor is NULL");
    else if (tensor->major != SLY_DL_MAJOR)
        status = sly_fail(SLEY_ERROR_UNSUPPORTED, "the tensor is of DLPack %u.%u, and Sley takes %d.x", tensor->major,
                          tensor->minor, SLY_DL_MAJOR);
    else
        status =
            import(&array, &tensor->tensor, tensor->flags & SLY_DL_READ_ONLY, (sly_lender){delete_versioned, tensor});
    return sly_report_array(__func__, status, &array);
}

sley_array sley_from_legacy_dlpack(struct DLManagedTensor *tensor)
{
    sley_array array;
    const sley_status status = tensor ? import(&array, &tensor->tensor, false, (sly_lender){delete_legacy, tensor})
                                      : sly_fail(SLEY_ERROR_ARGUMENT, "the tensor is NULL");
    return sly_report_array(__func__, status, &array);
}
