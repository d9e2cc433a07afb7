/* The totals behind sley_counter. */
#ifndef SLY_BASE_COUNTER_H
#define SLY_BASE_COUNTER_H

#include <sley/device.h>

void sly_count(sley_counter_id counter, uint64_t amount);

#endif
