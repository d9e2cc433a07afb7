/* Runs a scenario again and again, with a fault at each call site in turn. */
#ifndef TESTS_SWEEP_H
#define TESTS_SWEEP_H

#include "support.h"

/* A scenario's arrays, which always have values. It starts with none, and they are destroyed after it. */
enum { SCENARIO_ARRAYS = 8 };
extern sley_array held[SCENARIO_ARRAYS];

/* Makes a call until it works. After each failure every array must have its old values, except that a device which
 * refuses work midway may have written part of those in `outputs`, which has a bit for each. */
#define STEP(outputs, ...) NAMED_STEP(#__VA_ARGS__, outputs, (__VA_ARGS__))
#define MAKE(k, ...) NAMED_STEP(#__VA_ARGS__, 0, (sley_status)(held[k] = (__VA_ARGS__)).status)
#define NAMED_STEP(name, outputs, call)                 \
    for (begin_step(); !end_step(outputs, call, name);) \
    continue
#define OUT(k) (1U << (k))

/* More bits, for calls that several processes make together. Without them, such a call must fail on all or on none. */
enum {
    MIDWAY = OUT(SCENARIO_ARRAYS),     /* any fault, anywhere, may leave the outputs partly written */
    UNEVEN = OUT(SCENARIO_ARRAYS + 1), /* it may work on some, and the rest may know only that another has failed */
};

/* Processes that run one scenario in step. */
typedef struct company {
    bool is_spared;                          /* this one meets no faults of its own */
    void (*add_up)(int *numbers, int count); /* replaces each by its sum over all of them */
} company;

extern company together; /* cleared, it is this process alone */

void begin_step(void);
bool end_step(unsigned outputs, sley_status status, const char *call);

void sweep(void (*scenario)(void));

#endif
