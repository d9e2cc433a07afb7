#include "base/counter.h"

#include <stdatomic.h>

enum { COUNTERS = SLEY_COMPILES + 1 };

static _Atomic uint64_t totals[COUNTERS];

void sly_count(sley_counter_id counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&totals[counter], amount, memory_order_relaxed);
}

uint64_t sley_counter(sley_counter_id counter)
{
    return (unsigned)counter < COUNTERS ? atomic_load_explicit(&totals[counter], memory_order_relaxed) : 0;
}
