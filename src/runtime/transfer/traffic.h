/* Whether element data may go from one device's memory to another's, and the log of when it does. */
#ifndef SLY_RUNTIME_TRAFFIC_H
#define SLY_RUNTIME_TRAFFIC_H

#include "runtime/device/device.h"

/* What needs the data. */
typedef struct sly_reason {
    const char *call;
    const sley_array *view;
    const char *role; /* the argument's name, or NULL if the call has just one array */
} sly_reason;

/* Before the bytes move. It fails if this thread has forbidden transfers. */
sley_status sly_admit_transfer(sly_reason reason, const sly_device *to, const sly_device *from, sley_index bytes);

/* Once they are queued. */
void sly_count_transfer(const sly_device *to, const sly_device *from, sley_index bytes);

#endif
