/* DLPack's tensors from arrays. */
#include "array/array.h"
#include "interop/dlpack/abi.h"
#include "runtime/device/streams.h"
#include "runtime/queue/pending_findings.h"

#include <string.h>

/* Only one of the two forms is given out. */
typedef struct loan {
    sly_dl_versioned versioned;
    sly_dl_legacy legacy;
    sly_buffer *buffer;
    int64_t shape[SLEY_MAX_RANK + 1], strides[SLEY_MAX_RANK + 1];
} loan;

static void end_loan(loan *ended)
{
    sly_buffer_end_loan(ended->buffer);
    free(ended);
}

static void delete_versioned(sly_dl_versioned *self)
{
    end_loan(self->context);
}

static void delete_legacy(sly_dl_legacy *self)
{
    end_loan(self->context);
}

/* The checking device's memory is the host's. */
static int32_t kind_of(const sly_device *device)
{
    if (device->kind == &sly_cuda_backend)
        return SLY_DL_CUDA;
    return device->kind == &sly_opencl_backend ? SLY_DL_OPENCL : SLY_DL_CPU;
}

static void describe(loan *made, const sly_use *use, const sley_span *span)
{
    const sley_type type = use->view->type;
    const int rank = span->extent.rank;
    for (int axis = 0; axis < rank; axis++) {
        made->shape[axis] = span->extent.size[axis];
        made->strides[axis] = span->stride[axis] * type.lanes;
    }
    made->shape[rank] = type.lanes;
    made->strides[rank] = 1;
    const sly_dl_tensor tensor = {.data = span->data,
                                  .device_type = kind_of(use->device),
                                  .device_id = use->device->ordinal,
                                  .rank = rank + (type.lanes > 1),
                                  .code = sly_dl_code_of((sley_scalar)type.scalar),
                                  .bits = (uint8_t)(8 * type.size / type.lanes),
                                  .lanes = 1,
                                  .shape = made->shape,
                                  .strides = made->strides,
                                  .byte_offset = (uint64_t)span->offset};
    made->versioned =
        (sly_dl_versioned){SLY_DL_MAJOR, 0, made, delete_versioned, sly_writes(use) ? 0 : SLY_DL_READ_ONLY, tensor};
    made->legacy = (sly_dl_legacy){tensor, made, delete_legacy};
    made->buffer = use->buffer;
}

static sley_status lend_locked(loan *made, sly_use *use, sly_queue *queue, void *stream)
{
    const bool is_ordered = (intptr_t)stream != -1;
    sley_span span;
    sley_status status =
        use->view->type.scalar != SLEY_STRUCT
            ? sly_check_type(use->view->type)
            : sly_fail(SLEY_ERROR_TYPE, "%s holds %s, and DLPack has only numbers",
                       sly_describe_array(use->view, NULL).text, sly_describe_type(use->view->type).text);
    if (status == SLEY_OK && is_ordered)
        status = sly_check_stream(queue->device, stream, false);
    if (status == SLEY_OK)
        status = sly_find_span(&span, use, queue);
    if (status == SLEY_OK) /* the consumer would never ask */
        status = sly_take_suspects_finding(&use->buffer->suspects);
    if (status == SLEY_OK && is_ordered)
        status = sly_put_stream_behind(stream, queue);
    if (status == SLEY_OK) {
        describe(made, use, &span);
        sly_buffer_lend(use->buffer, use->replica);
    }
    return status;
}

/* *made is NULL on error. */
static sley_status lend(loan **made, const char *call, const sley_array *view, int access, void *stream)
{
    sly_queue *queue;
    sly_use use = {view, call, .mode = access & SLEY_WRITE ? SLY_UPDATES : SLY_READS};
    *made = malloc(sizeof **made);
    sley_status status = *made ? sly_check_wrap_use(access) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = sly_running_queue(&queue);
    if (status == SLEY_OK)
        status = sly_lock(&use, 1);
    if (status == SLEY_OK)
        status = sly_unlock(&use, 1, lend_locked(*made, &use, queue, stream));
    if (status != SLEY_OK) {
        free(*made);
        *made = NULL;
    }
    return sly_report(call, status);
}

sley_status sley_to_dlpack(struct DLManagedTensorVersioned **tensor, sley_array array, int use, void *stream)
{
    if (!tensor)
        return sly_report(__func__, sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
    loan *made;
    const sley_status status = lend(&made, __func__, &array, use, stream);
    *tensor = made ? &made->versioned : NULL;
    return status;
}

sley_status sley_to_legacy_dlpack(struct DLManagedTensor **tensor, sley_array array, void *stream)
{
    if (!tensor)
        return sly_report(__func__, sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
    loan *made;
    const sley_status status = lend(&made, __func__, &array, SLEY_READ | SLEY_WRITE, stream);
    *tensor = made ? &made->legacy : NULL;
    return status;
}
