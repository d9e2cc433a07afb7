#include "runtime/device/forked.h"

#define IGNORED __attribute__((unused))
#define REFUSE(name, ...)                \
    static sley_status name(__VA_ARGS__) \
    {                                    \
        return sly_fail_forked();        \
    }

sley_status sly_fail_forked(void)
{
    return sly_fail(SLEY_ERROR_LOST,
                    "this process was forked after its parent had started the device's driver, which does "
                    "not survive that: fork first, call exec, or use the CPU");
}

REFUSE(refuse_one, IGNORED void *a)
REFUSE(refuse_two, IGNORED void *a, IGNORED void *b)
REFUSE(refuse_queue, IGNORED void *state, IGNORED void **queue, IGNORED void **stream)
REFUSE(refuse_memory, IGNORED void *state, IGNORED sley_index bytes, IGNORED void **memory)
REFUSE(refuse_pin, IGNORED void *state, IGNORED sley_index bytes, IGNORED void **host, IGNORED void **handle)
REFUSE(refuse_write, IGNORED void *queue, IGNORED void *memory, IGNORED sley_index offset, IGNORED const void *host,
       IGNORED sley_index bytes)
REFUSE(refuse_read, IGNORED void *queue, IGNORED void *host, IGNORED const void *memory, IGNORED sley_index offset,
       IGNORED sley_index bytes)
REFUSE(refuse_copy, IGNORED void *queue, IGNORED void *to, IGNORED const void *from, IGNORED const sly_move *move)
REFUSE(refuse_fill, IGNORED void *queue, IGNORED void *to, IGNORED const sly_move *move, IGNORED sly_pattern pattern)
REFUSE(refuse_blocks, IGNORED void *queue, IGNORED void *to, IGNORED const void *from,
       IGNORED const sly_block_move *move)
REFUSE(refuse_launch, IGNORED void *queue, IGNORED const sly_launch *launch)
REFUSE(refuse_compute, IGNORED void *queue, IGNORED const sly_computation *job)
REFUSE(refuse_event, IGNORED void *queue, IGNORED void **event)
REFUSE(refuse_time, IGNORED void *state, IGNORED void *from, IGNORED void *to, IGNORED double *seconds)
REFUSE(refuse_capture, IGNORED void *state, IGNORED sly_player *play, IGNORED const void *context, IGNORED void **graph)

static void leave_memory(IGNORED void *state, IGNORED void *memory, IGNORED sley_index bytes)
{
}

static void leave_pinned(IGNORED void *state, IGNORED void *host, IGNORED void *handle)
{
}

static void leave(IGNORED void *state, IGNORED void *thing)
{
}

/* So that a loop which polls ends. */
static bool is_done(IGNORED void *state, IGNORED void *event)
{
    return true;
}

const sly_backend sly_forked_backend = {
    .name = "forked",
    .check_alive = refuse_one,
    .open_queue = refuse_queue,
    .allocate = refuse_memory,
    .release = leave_memory,
    .pin = refuse_pin,
    .unpin = leave_pinned,
    .commands = {refuse_write, refuse_read, refuse_copy, refuse_fill, refuse_blocks, refuse_launch, refuse_compute},
    .finish = refuse_one,
    .events = &(const sly_events){refuse_event, refuse_two, refuse_two, is_done, refuse_time, leave},
    .graphs = &(const sly_graphs){refuse_capture, refuse_two, .release = leave},
    .sharing = &(const sly_sharing){.bind = leave},
};
