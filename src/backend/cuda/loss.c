/* A kernel's fault ends its context for the life of the process. The driver doesn't say whose it was, so the names of
 * the latest kernels are kept. */
#include "backend/cuda/driver.h"
#include "base/os/lock.h"
#include "base/text.h"
#include "base/util.h"

#include <stdio.h>

typedef struct named {
    const void *function;
    const struct named *next;
    char name[];
} named;

static sly_mutex lock;
static const named *names;
static sly_cuda *gpus;

void sly_cuda_watch(sly_cuda *gpu)
{
    sly_lock_mutex(&lock);
    gpu->loss.next = gpus;
    gpus = gpu;
    sly_unlock_mutex(&lock);
}

sley_status sly_cuda_name_function(const void *function, const char *name)
{
    const size_t size = strlen(name) + 1;
    named *const added = malloc(sizeof *added + size);
    if (!added)
        return sly_out_of_memory();
    sly_lock_mutex(&lock);
    *added = (named){function, names};
    memcpy(added->name, name, size);
    names = added;
    sly_unlock_mutex(&lock);
    return SLEY_OK;
}

static bool is_fatal(sly_cu_result result)
{
    return result == SLY_CUDA_ERROR_ECC_UNCORRECTABLE || result == SLY_CUDA_ERROR_ILLEGAL_ADDRESS ||
           result == SLY_CUDA_ERROR_LAUNCH_TIMEOUT || result == SLY_CUDA_ERROR_ASSERT ||
           (result >= SLY_CUDA_ERROR_HARDWARE_STACK_ERROR && result <= SLY_CUDA_ERROR_LAUNCH_FAILED);
}

static const char *name_of(const void *function)
{
    const named *known = names;
    while (known && known->function != function)
        known = known->next;
    return known ? known->name : "a replayed sequence";
}

static void describe(sly_cuda_loss *loss, const char *error)
{
    const unsigned count = loss->launches;
    char *const text = loss->message, *const end = text + sizeof loss->message;
    (void)snprintf(text, sizeof loss->message,
                   "a fault has ended CUDA's context, so this process can't use the GPU again: %s. Run with "
                   "SLEY_CHECK_BOUNDS=1 to find an index out of bounds. %s",
                   error, count ? "The last kernels that Sley launched, newest first:" : "Sley has launched no kernel");
    for (unsigned k = 1; k <= SLY_CUDA_RECENT && k <= count; k++) {
        char *const at = text + strlen(text);
        (void)snprintf(at, (size_t)(end - at), "%s %s", k > 1 ? "," : "",
                       name_of(loss->recent[(count - k) % SLY_CUDA_RECENT]));
    }
}

sley_status sly_cuda_note_loss(sly_cu_result result, const char *error)
{
    sly_cu_context context = NULL;
    sly_cu.cuCtxGetCurrent(&context);
    sly_lock_mutex(&lock);
    sly_cuda *gpu = gpus;
    while (gpu && gpu->context != context)
        gpu = gpu->loss.next;
    if (gpu && !gpu->loss.has_happened && is_fatal(result)) {
        describe(&gpu->loss, error);
        gpu->loss.has_happened = true;
    }
    sly_unlock_mutex(&lock);
    return gpu ? sly_cuda_check_alive(gpu) : SLEY_OK;
}

sley_status sly_cuda_check_alive(void *state)
{
    const sly_cuda_loss *const loss = &((const sly_cuda *)state)->loss;
    return atomic_load_explicit(&loss->has_happened, memory_order_acquire)
               ? sly_fail(SLEY_ERROR_LOST, "%s", loss->message)
               : SLEY_OK;
}
