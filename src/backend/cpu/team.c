#include "backend/cpu/team.h"

#include "backend/cpu/thread_settings.h"
#include "base/os/float_mode.h"
#include "base/os/lock.h"
#include "base/os/memory.h"
#include "base/os/thread.h"
#include "base/util.h"

/* A waiting thread spins, then offers its core between spins, and then sleeps. The times are in nanoseconds. */
enum {
    SPIN_TIME = 20 * 1000,
    YIELD_INTERVAL = 5 * 1000, /* so that work seldom finds a worker in a system call */
    YIELD_TIME = 2000 * 1000,
    SLOW_YIELD = 50 * 1000, /* another thread has had the core */
    /* After that a thread sleeps after BRIEF_SPIN_TIME, for a multiple of the time that it lost. So an interrupt on one
     * core of many does not slow the team for long. */
    BRIEF_SPIN_TIME = 3000,
    BACKOFF_FACTOR = 16,
    LONGEST_BACKOFF = 20 * 1000 * 1000,
    RETRY_TIME = 1000000000, /* after a thread could not be started */
    SPINS_PER_CLOCK = 32,
    CACHE_LINE = 64
};

/* The caller posts a part, and then either it or the worker takes it. */
enum { IDLE, POSTED, RUNNING, AWAITED /* running, with the caller asleep */, DISMISSED };

typedef struct worker {
    _Alignas(2 * CACHE_LINE) sly_team_work work; /* a pair of lines, as CPUs fetch them in pairs */
    atomic_uint state;
    _Alignas(2 * CACHE_LINE) struct team *team;
    int member;
    sly_thread thread;
} worker;

_Static_assert(offsetof(worker, state) < CACHE_LINE, "a worker fetches one line to start");

typedef struct team {
    _Alignas(CACHE_LINE) atomic_uint sleepers; /* see bit_of */
    atomic_uint wakings;                       /* the count that they sleep on */
    _Alignas(CACHE_LINE) int size;
    int64_t retry_time;
    worker *members[SLY_MOST_THREADS]; /* the first is the caller, and has none */
    sly_team_counter counters[SLY_MOST_THREADS];
} team;

static _Thread_local team *own_team;
static _Thread_local bool is_in_team;
static sly_thread_key team_key;
static bool has_team_key;

/* Waits awake until the state is not `unwanted`, or else returns false. `contended_until` is the thread's own. */
static bool spin_while(atomic_uint *state, bool (*unwanted)(unsigned state), int64_t *contended_until)
{
    for (int64_t start = 0, next_yield = 0;;) {
        for (int spin = 0; spin < SPINS_PER_CLOCK; spin++) {
            if (!unwanted(atomic_load_explicit(state, memory_order_acquire)))
                return true;
            sly_pause();
        }
        const int64_t now = sly_nanoseconds();
        if (start == 0) {
            start = now;
            next_yield = now + SPIN_TIME;
        }
        const bool is_brief = now < *contended_until || sly_waits_passively();
        if (now - start > (is_brief ? BRIEF_SPIN_TIME : YIELD_TIME))
            return false;
        if (now > next_yield) {
            sly_yield();
            const int64_t back = sly_nanoseconds();
            next_yield = back + YIELD_INTERVAL;
            if (back - now > SLOW_YIELD)
                *contended_until = back + sly_min(BACKOFF_FACTOR * (back - now), LONGEST_BACKOFF);
        }
    }
}

/* One call wakes all the workers that have work, and leaves the others asleep. Members past the 32nd share a bit. */
static unsigned bit_of(int member)
{
    return 1U << sly_min(member - 1, 31);
}

static bool is_idle(unsigned state)
{
    return state == IDLE;
}

static bool is_running(unsigned state)
{
    return state != IDLE;
}

static void await_work(worker *self, int64_t *contended_until)
{
    if (spin_while(&self->state, is_idle, contended_until))
        return;
    team *const workers = self->team;
    const unsigned wakings = atomic_load(&workers->wakings), bit = bit_of(self->member);
    atomic_fetch_or(&workers->sleepers, bit);
    if (atomic_load(&self->state) == IDLE)
        sly_sleep_while(&workers->wakings, wakings, bit);
}

static void *serve(void *argument)
{
    worker *const self = argument;
    int64_t contended_until = 0;
    is_in_team = true;
    (void)sly_enter_float_mode();
    for (;;) {
        await_work(self, &contended_until);
        unsigned state = POSTED;
        if (atomic_compare_exchange_strong(&self->state, &state, RUNNING)) {
            self->work.run_part(&self->work, self->member);
            if (atomic_exchange(&self->state, IDLE) == AWAITED)
                sly_wake(&self->state, 1);
        } else if (state == DISMISSED) {
            return NULL;
        }
    }
}

/* After stores to the states of that many members, the caller among them. */
static void wake_sleepers(team *workers, int members)
{
    const unsigned wanted = members > 1 ? 2 * bit_of(members - 1) - 1 : 0;
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&workers->sleepers, memory_order_relaxed) & wanted) {
        atomic_fetch_and(&workers->sleepers, ~wanted);
        atomic_fetch_add(&workers->wakings, 1);
        sly_wake(&workers->wakings, wanted);
    }
}

static void dismiss(void *argument)
{
    team *const workers = argument;
    own_team = NULL;
    for (int k = 1; k < workers->size; k++)
        atomic_store(&workers->members[k]->state, DISMISSED);
    wake_sleepers(workers, workers->size);
    for (int k = 1; k < workers->size; k++) {
        if (!sly_is_forked_child())
            sly_join_thread(workers->members[k]->thread);
        sly_free_aligned(workers->members[k]);
    }
    sly_free_aligned(workers);
}

static void make_team_key(void)
{
    has_team_key = sly_make_thread_key(&team_key, dismiss);
}

static team *make_team(void)
{
    static sly_once once;
    sly_call_once(&once, make_team_key);
    team *const made = has_team_key ? sly_allocate_aligned(_Alignof(team), sizeof *made) : NULL;
    if (!made || !sly_set_thread_key(team_key, made)) {
        sly_free_aligned(made);
        return NULL;
    }
    memset(made, 0, offsetof(team, members));
    made->size = 1;
    return made;
}

static bool add_worker(team *workers, size_t stack_bytes)
{
    worker *const added = sly_allocate_aligned(_Alignof(worker), sizeof *added);
    if (!added)
        return false;
    *added = (worker){.state = IDLE, .team = workers, .member = workers->size};
    if (!sly_start_thread(&added->thread, stack_bytes, serve, added)) {
        sly_free_aligned(added);
        return false;
    }
    workers->members[workers->size++] = added;
    return true;
}

/* A member's place can depend on the team's size, so the earlier workers move too. */
static void bind_workers(const team *workers)
{
    sly_cpu_set cpus;
    for (int k = 1; k < workers->size; k++)
        if (sly_place_of_thread(k, workers->size, &cpus))
            sly_bind_thread(workers->members[k]->thread, &cpus);
}

/* Under a cap on address space, stacks get an eighth of it, so that the program's data still fit. */
static void grow(team *workers, int size)
{
    if (sly_nanoseconds() < workers->retry_time)
        return;
    const size_t stack_bytes = sly_worker_stack_bytes();
    const sley_index most = sly_min(size, 1 + sly_address_space_cap() / 8 / (sley_index)stack_bytes);
    while (workers->size < most && add_worker(workers, stack_bytes))
        continue;
    bind_workers(workers);
    if (workers->size < size)
        workers->retry_time = sly_nanoseconds() + RETRY_TIME;
}

bool sly_is_in_team(void)
{
    return is_in_team;
}

sly_team_counter *sly_team_counters(void)
{
    return own_team->counters;
}

int sly_gather_team(int size)
{
    if (size == 1)
        return 1;
    if (!own_team)
        own_team = make_team();
    team *const workers = own_team;
    if (!workers)
        return 1;
    if (workers->size < size)
        grow(workers, size);
    return (int)sly_min(workers->size, size);
}

static void await_part(worker *other)
{
    static _Thread_local int64_t contended_until;
    unsigned state = RUNNING;
    if (spin_while(&other->state, is_running, &contended_until) ||
        !atomic_compare_exchange_strong(&other->state, &state, AWAITED))
        return;
    while (atomic_load(&other->state) == AWAITED)
        sly_sleep_while(&other->state, AWAITED, 1);
}

/* So that the cache misses overlap, instead of coming one for each worker. */
static void prefetch_states(const team *workers, int first, int end)
{
    for (int k = first; k < end; k++)
        __builtin_prefetch(&workers->members[k]->state);
}

void sly_run_team(const sly_team_work *work)
{
    team *const workers = own_team;
    is_in_team = true;
    for (int k = 1; k < work->parts; k++) {
        workers->members[k]->work = *work;
        atomic_store_explicit(&workers->members[k]->state, POSTED, memory_order_release);
    }
    wake_sleepers(workers, work->parts);

    work->run_part(work, 0);
    prefetch_states(workers, 1, work->parts);
    for (int k = work->parts - 1; k > 0; k--) {
        atomic_uint *const state = &workers->members[k]->state;
        unsigned posted = POSTED;
        if (atomic_load_explicit(state, memory_order_relaxed) == POSTED &&
            atomic_compare_exchange_strong(state, &posted, IDLE))
            work->run_part(work, k);
    }
    for (int k = 1; k < work->parts; k++) {
        if (atomic_load_explicit(&workers->members[k]->state, memory_order_acquire) == IDLE)
            continue;
        await_part(workers->members[k]);
        prefetch_states(workers, k + 1, work->parts);
    }
    is_in_team = false;
}
