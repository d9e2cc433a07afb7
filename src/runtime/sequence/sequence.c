/* The public calls on sequences. As with buffers, an id names a slot that is never freed, and a generation. */
#include "base/os/lock.h"
#include "base/os/thread.h"
#include "runtime/device/current.h"
#include "runtime/sequence/replay.h"

#include <sley/sequence.h>

enum { MOST_SLOTS = 1 << 24 };

typedef struct slot {
    sly_mutex lock; /* held by a replay */
    uint64_t id;    /* the latest */
    bool is_alive;
    sly_replay replay;
    struct slot *next_free;
} slot;

static sly_mutex lock;
static slot **slots, *free_slots;
static size_t slot_count;

static sley_status add_slot(void)
{
    if (slot_count == MOST_SLOTS)
        return sly_fail(SLEY_ERROR_MEMORY, "%d sequences exist, and that is the limit", MOST_SLOTS);
    if ((slot_count & (slot_count - 1)) == 0) {
        slot **const more = realloc(slots, (2 * slot_count + 1) * sizeof(slot *));
        if (!more)
            return sly_out_of_memory();
        slots = more;
    }
    if (!(free_slots = malloc(sizeof *free_slots)))
        return sly_out_of_memory();
    *free_slots = (slot){.id = slot_count};
    slots[slot_count++] = free_slots;
    return SLEY_OK;
}

static sley_status store(const sly_replay *replay, sley_sequence *sequence)
{
    sly_lock_mutex(&lock);
    const sley_status status = free_slots ? SLEY_OK : add_slot();
    slot *const taken = free_slots;
    if (status == SLEY_OK)
        free_slots = taken->next_free;
    sly_unlock_mutex(&lock);
    if (status != SLEY_OK)
        return status;
    sly_lock_mutex(&taken->lock);
    taken->replay = *replay;
    taken->is_alive = true;
    sequence->id = taken->id += MOST_SLOTS;
    sly_unlock_mutex(&taken->lock);
    return SLEY_OK;
}

static sley_status lock_slot(sley_sequence sequence, slot **found)
{
    sly_lock_mutex(&lock);
    *found = sequence.id % MOST_SLOTS < slot_count ? slots[sequence.id % MOST_SLOTS] : NULL;
    sly_unlock_mutex(&lock);
    if (*found) {
        sly_lock_mutex(&(*found)->lock);
        if ((*found)->is_alive && (*found)->id == sequence.id)
            return SLEY_OK;
        sly_unlock_mutex(&(*found)->lock);
    }
    return sly_fail(SLEY_ERROR_DESTROYED, "the sequence has been destroyed, or was never recorded");
}

static sly_thread_key recording_key;

static void cancel_at_exit(void *recording)
{
    sly_set_recording_queue(NULL);
    sly_free_recording(recording);
}

static sley_status make_current(sly_recording *recording)
{
    static bool has_key;
    sly_lock_mutex(&lock);
    has_key = has_key || sly_make_thread_key(&recording_key, cancel_at_exit);
    const bool is_watched = has_key && sly_set_thread_key(recording_key, recording);
    sly_unlock_mutex(&lock);
    if (!is_watched) {
        sly_free_recording(recording);
        return sly_fail(SLEY_ERROR_MEMORY, "the process has run out of thread-specific storage");
    }
    sly_set_recording_queue(&recording->queue);
    return SLEY_OK;
}

/* For a thread that is recording. */
static void stop_recording(void)
{
    sly_set_recording_queue(NULL);
    (void)sly_set_thread_key(recording_key, NULL);
}

sley_status sley_begin_sequence(void)
{
    sly_queue *queue;
    sly_recording *recording;
    sley_status status = sly_running_queue(&queue);
    if (status == SLEY_OK)
        status = sly_start_recording(queue->device, &recording);
    if (status == SLEY_OK)
        status = make_current(recording);
    return sly_report(__func__, status);
}

bool sley_is_recording(void)
{
    return sly_recording_queue() != NULL;
}

void sley_cancel_sequence(void)
{
    const sly_queue *const queue = sly_recording_queue();
    if (!queue)
        return;
    stop_recording();
    sly_free_recording(queue->recording);
}

static sley_status end_sequence(sley_sequence *sequence)
{
    const sly_queue *const queue = sly_recording_queue();
    if (sequence)
        *sequence = (sley_sequence){0};
    if (!queue)
        return sly_fail(SLEY_ERROR_SEQUENCE, "this thread has not begun a sequence");
    if (!sequence) {
        sley_cancel_sequence();
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    }
    stop_recording();
    sly_replay replay;
    sley_status status = sly_prepare_replay(&replay, queue->recording);
    if (status == SLEY_OK && (status = store(&replay, sequence)) != SLEY_OK)
        sly_free_replay(&replay);
    return status;
}

sley_status sley_end_sequence(sley_sequence *sequence)
{
    return sly_report(__func__, end_sequence(sequence));
}

static sley_status replay(sley_sequence sequence, const sly_repeats *repeats)
{
    sly_queue *queue;
    slot *found;
    sley_status status = sly_running_queue(&queue);
    if (status == SLEY_OK && repeats->count < 0)
        status = sly_fail(SLEY_ERROR_ARGUMENT, "the number of rounds is %jd, and can't be negative", repeats->count);
    if (status == SLEY_OK && (status = lock_slot(sequence, &found)) == SLEY_OK) {
        status = sly_run_replay(&found->replay, queue, repeats);
        sly_unlock_mutex(&found->lock);
    }
    return sly_report(repeats->call, status);
}

sley_status sley_replay(sley_sequence sequence)
{
    return replay(sequence, &(sly_repeats){__func__, 1, NULL});
}

sley_status sley_replay_times(sley_sequence sequence, sley_index rounds)
{
    return replay(sequence, &(sly_repeats){__func__, rounds, NULL});
}

sley_status sley_replay_while(sley_sequence sequence, sley_array flag, sley_index most_rounds)
{
    return replay(sequence, &(sly_repeats){__func__, most_rounds, &flag});
}

static sley_status destroy_sequence(sley_sequence *sequence)
{
    slot *found;
    if (sequence->id == 0)
        return SLEY_OK;
    const sley_status status = lock_slot(*sequence, &found);
    if (status != SLEY_OK)
        return status;
    sly_free_replay(&found->replay);
    found->is_alive = false;
    sly_unlock_mutex(&found->lock);

    sly_lock_mutex(&lock);
    found->next_free = free_slots;
    free_slots = found;
    sly_unlock_mutex(&lock);
    *sequence = (sley_sequence){0};
    return SLEY_OK;
}

sley_status sley_destroy_sequence(sley_sequence *sequence)
{
    return sly_report(__func__,
                      sequence ? destroy_sequence(sequence) : sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
}
