#include "runtime/diagnostics/failed.h"

#include "base/error.h"
#include "base/os/lock.h"

#include <stdio.h>

/* Nothing releases a failed array, so only the latest messages are kept. An older array still has its status. */
enum { KEPT = 128, MESSAGE_SIZE = 1024 };

static sly_mutex lock;
static char messages[KEPT][MESSAGE_SIZE];
static uint64_t latest;

sley_array sly_report_array(const char *call, sley_status status, const sley_array *array)
{
    if (sly_report(call, status) == SLEY_OK)
        return *array;
    sly_lock_mutex(&lock);
    const sley_array failed = {.status = (uint16_t)status, .id = ++latest};
    (void)snprintf(messages[failed.id % KEPT], MESSAGE_SIZE, "%s", sley_error());
    sly_unlock_mutex(&lock);
    return failed;
}

sley_status sly_recall_failure(const char *what, sley_status status, uint64_t id)
{
    sly_lock_mutex(&lock);
    if (id != 0 && latest - id < KEPT)
        sly_set_old_cause(messages[id % KEPT]);
    else
        sly_set_cause("it was given %s that had failed earlier: %s", what, sley_status_text(status));
    sly_unlock_mutex(&lock);
    return status;
}
