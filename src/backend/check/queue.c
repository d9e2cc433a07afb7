#include "backend/check/queue.h"

#include "backend/check/memory.h"
#include "backend/check/trial.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { CAPACITY = 256 };

typedef struct work {
    enum { COPY, FILL, MOVE_BLOCKS, LAUNCH, DEFINE, UNDEFINE } kind;
    void *to;
    const void *from;
    void *owned; /* a fill's pattern, or a sly_job */
    sly_range bytes;
    sly_move move;
    sly_block_move blocks;
} work;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static work queue[CAPACITY];
static int length;

/* Later ones are dropped, as they mostly follow from the first. */
static struct {
    sley_status status;
    char cause[SLY_MESSAGE_SIZE];
} finding;

static void launch(const sly_job *job)
{
    char callers_cause[SLY_MESSAGE_SIZE]; /* it may be cleaning up after an error of its own */
    (void)snprintf(callers_cause, sizeof callers_cause, "%s", sly_cause());
    const sley_status status = sly_try_job(job);
    if (status != SLEY_OK && finding.status == SLEY_OK) {
        finding.status = status;
        (void)snprintf(finding.cause, sizeof finding.cause, "kernel %s: %.3800s", job->launch.kernel->name,
                       sly_cause());
    }
    if (status != SLEY_OK)
        sly_set_cause("%s", callers_cause);
}

static void drain(void)
{
    for (const work *next = queue; next < queue + length; next++) {
        if (next->kind == COPY)
            sly_check_copy(next->to, next->from, &next->move);
        else if (next->kind == FILL)
            sly_check_fill(next->to, &next->move, (sly_pattern){next->owned, next->bytes.end});
        else if (next->kind == MOVE_BLOCKS)
            sly_check_move_blocks(next->to, next->from, &next->blocks);
        else if (next->kind == LAUNCH)
            launch(next->owned);
        else
            sly_check_declare(next->to, next->bytes, next->kind == DEFINE);
        free(next->owned);
    }
    length = 0;
}

static sley_status defer(const work *item)
{
    pthread_mutex_lock(&lock);
    if (length == CAPACITY)
        drain();
    queue[length++] = *item;
    pthread_mutex_unlock(&lock);
    return SLEY_OK;
}

sley_status sly_defer_copy(void *state, void *to, const void *from, const sly_move *move)
{
    (void)state;
    return defer(&(work){COPY, to, from, .move = *move});
}

sley_status sly_defer_fill(void *state, void *to, const sly_move *move, sly_pattern pattern)
{
    void *const bytes = malloc((size_t)pattern.size);
    (void)state;
    if (!bytes)
        return sly_out_of_memory();
    memcpy(bytes, pattern.bytes, (size_t)pattern.size);
    return defer(&(work){FILL, to, NULL, bytes, {0, pattern.size}, .move = *move});
}

sley_status sly_defer_move_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    (void)state;
    return defer(&(work){MOVE_BLOCKS, to, from, .blocks = *move});
}

sley_status sly_defer_launch(const sly_launch *launch)
{
    sly_job *const job = sly_make_job(launch);
    return job ? defer(&(work){LAUNCH, .owned = job}) : sly_out_of_memory();
}

void sly_defer_declare(void *state, void *memory, sly_range bytes, bool are_defined)
{
    (void)state;
    (void)defer(&(work){are_defined ? DEFINE : UNDEFINE, memory, .bytes = bytes});
}

void sly_drain_queue(void)
{
    pthread_mutex_lock(&lock);
    drain();
    pthread_mutex_unlock(&lock);
}

sley_status sly_take_finding(void)
{
    pthread_mutex_lock(&lock);
    drain();
    const sley_status status = finding.status;
    if (status != SLEY_OK)
        sly_set_cause("%s", finding.cause);
    finding.status = SLEY_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

bool sly_queue_is_idle(void)
{
    return pthread_mutex_trylock(&lock) == 0 && pthread_mutex_unlock(&lock) == 0;
}
