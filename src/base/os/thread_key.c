/* MinGW-w64 has these too, and runs their destructors for threads of any origin. */
#include "base/os/module.h"
#include "base/os/thread.h"

#include <pthread.h>

bool sly_make_thread_key(sly_thread_key *key, void (*destructor)(void *value))
{
    sly_stay_loaded();
    return pthread_key_create(key, destructor) == 0;
}

bool sly_set_thread_key(sly_thread_key key, void *value)
{
    return pthread_setspecific(key, value) == 0;
}

void *sly_get_thread_key(sly_thread_key key)
{
    return pthread_getspecific(key);
}
