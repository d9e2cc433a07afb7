/* Where a kernel's failed sley_assert goes, on the thread that runs it. */
#ifndef SLY_BACKEND_CPU_ASSERTION_H
#define SLY_BACKEND_CPU_ASSERTION_H

typedef struct sly_listener {
    void (*hear)(const struct sly_listener *self, const char *site, const char *condition);
} sly_listener;

/* NULL outside a launch, as when the host calls a kernel's helper. */
extern _Thread_local const sly_listener *sly_current_listener;

#endif
