/* Locks, and things that are done once. Each is ready when it is all zeros, and none needs destroying. */
#ifndef SLY_BASE_OS_LOCK_H
#define SLY_BASE_OS_LOCK_H

#include <stdbool.h>

#ifdef _WIN32

#include <stdatomic.h>

typedef struct sly_mutex {
    void *state;
} sly_mutex;

typedef struct sly_once {
    void *state;
} sly_once;

typedef struct sly_rwlock {
    atomic_uint state;
} sly_rwlock;

void sly_lock_mutex(sly_mutex *mutex);
bool sly_try_mutex(sly_mutex *mutex);
void sly_unlock_mutex(sly_mutex *mutex);
void sly_call_once(sly_once *once, void (*function)(void));
void sly_lock_to_read(sly_rwlock *lock);
bool sly_try_to_read(sly_rwlock *lock);
void sly_lock_to_write(sly_rwlock *lock);
void sly_unlock_rwlock(sly_rwlock *lock);

#else

#include <pthread.h>

typedef pthread_mutex_t sly_mutex;
typedef pthread_once_t sly_once;

/* A reader waits only for a writer that holds the lock, so a thread may read twice. */
typedef pthread_rwlock_t sly_rwlock;

static inline void sly_lock_mutex(sly_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

static inline bool sly_try_mutex(sly_mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

static inline void sly_unlock_mutex(sly_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

static inline void sly_call_once(sly_once *once, void (*function)(void))
{
    pthread_once(once, function);
}

static inline void sly_lock_to_read(sly_rwlock *lock)
{
    pthread_rwlock_rdlock(lock);
}

static inline bool sly_try_to_read(sly_rwlock *lock)
{
    return pthread_rwlock_tryrdlock(lock) == 0;
}

static inline void sly_lock_to_write(sly_rwlock *lock)
{
    pthread_rwlock_wrlock(lock);
}

static inline void sly_unlock_rwlock(sly_rwlock *lock)
{
    pthread_rwlock_unlock(lock);
}

#endif
#endif
