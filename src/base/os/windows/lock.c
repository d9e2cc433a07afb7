#include "base/os/lock.h"

#include "base/os/thread.h"
#include "base/os/windows/win32.h"

_Static_assert(sizeof(sly_mutex) == sizeof(SRWLOCK) && sizeof(sly_once) == sizeof(INIT_ONCE), "each is one pointer");

void sly_lock_mutex(sly_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool sly_try_mutex(sly_mutex *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void sly_unlock_mutex(sly_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void sly_call_once(sly_once *once, void (*function)(void))
{
    BOOL is_pending = FALSE;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_pending, NULL) && is_pending) {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

/* Windows' own lock makes a reader wait behind a waiting writer, so a thread could not read twice. The state is the
 * number of readers, and these bits. */
enum { WRITING = 1 << 30, HAS_SLEEPERS = 1 << 29 };

static bool try_lock(sly_rwlock *lock, unsigned obstacles, unsigned share, unsigned *seen)
{
    *seen = atomic_load_explicit(&lock->state, memory_order_relaxed);
    while (!(*seen & obstacles))
        if (atomic_compare_exchange_weak(&lock->state, seen, *seen + share))
            return true;
    return false;
}

static void take_lock(sly_rwlock *lock, unsigned obstacles, unsigned share)
{
    for (unsigned seen; !try_lock(lock, obstacles, share, &seen);)
        if (atomic_compare_exchange_strong(&lock->state, &seen, seen | HAS_SLEEPERS))
            sly_sleep_while(&lock->state, seen | HAS_SLEEPERS, 1);
}

void sly_lock_to_read(sly_rwlock *lock)
{
    take_lock(lock, WRITING, 1);
}

bool sly_try_to_read(sly_rwlock *lock)
{
    return try_lock(lock, WRITING, 1, &(unsigned){0});
}

void sly_lock_to_write(sly_rwlock *lock)
{
    take_lock(lock, ~(unsigned)HAS_SLEEPERS, WRITING);
}

void sly_unlock_rwlock(sly_rwlock *lock)
{
    unsigned seen = atomic_load_explicit(&lock->state, memory_order_relaxed);
    bool is_last;
    do
        is_last = seen & WRITING || (seen & ~(unsigned)HAS_SLEEPERS) == 1;
    while (!atomic_compare_exchange_weak(&lock->state, &seen, is_last ? 0 : seen - 1));
    if (is_last && seen & HAS_SLEEPERS)
        sly_wake(&lock->state, 1);
}
