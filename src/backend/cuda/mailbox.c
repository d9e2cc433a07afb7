/* Reads of a few bytes. A kernel that stores them in pinned memory, which the host polls, is quicker than the copy
 * engine. The kernel is PTX, so it needs no NVRTC. Loading it takes time, so it is used only after several such reads.
 */
#include "backend/cuda/driver.h"
#include "base/util.h"

extern const char sly_mailbox_ptx[];

enum { WORD = 4, MOST_WORDS = 32, READS_BEFORE_OPENING = 16, LONGEST_WATCH_NS = 100000 };

static void open_mailbox(sly_cuda_mailbox *box)
{
    sly_cu_module module;
    void *slots = NULL;
    if (sly_cu.cuModuleLoadData(&module, sly_mailbox_ptx) != 0)
        return;
    if (sly_cu.cuModuleGetFunction(&box->send, module, "sley_send") == 0 &&
        sly_cu.cuMemHostAlloc(&slots, MOST_WORDS * sizeof *box->slots, SLY_CU_MEMHOSTALLOC_PORTABLE) == 0)
        box->slots = memset(slots, 0, MOST_WORDS * sizeof *box->slots);
    else
        sly_cu.cuModuleUnload(module);
}

static bool collect(const sly_cuda_mailbox *box, char *host, sley_index words)
{
    for (sley_index k = 0; k < words; k++) {
        const uint64_t slot = atomic_load_explicit(&box->slots[k], memory_order_acquire);
        if (slot >> 32 != box->ticket)
            return false;
        memcpy(host + k * WORD, &(uint32_t){(uint32_t)slot}, WORD);
    }
    return true;
}

/* After a while the driver takes over the wait, as it also hears of faults. */
static sley_status send_and_wait(sly_cuda_mailbox *box, sly_cu_stream stream, void *host, sly_cu_address from,
                                 sley_index words)
{
    if (++box->ticket == 0) { /* the tickets have wrapped, so an old slot could match */
        memset(box->slots, 0, MOST_WORDS * sizeof *box->slots);
        box->ticket = 1;
    }
    sly_cu_result result = sly_cu.cuLaunchKernel(box->send, 1, 1, 1, (unsigned)words, 1, 1, 0, stream,
                                                 (void *[]){&box->slots, &from, &box->ticket}, NULL);
    const int64_t deadline = sly_nanoseconds() + LONGEST_WATCH_NS;
    while (result == 0 && !collect(box, host, words))
        if (sly_nanoseconds() > deadline)
            result = sly_cu.cuStreamSynchronize(stream);
    return sly_cuda_check(result, "in queued work");
}

sley_status sly_cuda_fetch(void *state, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    const sly_gpu_queue *const queue = state;
    sly_cuda_mailbox *const box = &((sly_cuda *)queue->gpu)->mailbox;
    const sly_cu_address from = (uintptr_t)memory + (uint64_t)offset;
    if (from % WORD != 0 || bytes % WORD != 0 || bytes / WORD > MOST_WORDS || !sly_try_mutex(&box->lock))
        return SLEY_ERROR_UNSUPPORTED;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    if (++box->reads == READS_BEFORE_OPENING)
        open_mailbox(box);
    const sley_status status =
        box->slots ? send_and_wait(box, queue->native, host, from, bytes / WORD) : SLEY_ERROR_UNSUPPORTED;
    sly_unlock_mutex(&box->lock);
    return sly_cuda_leave(callers, status);
}
