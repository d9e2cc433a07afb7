/* An estimate of the bytes that steps move to and from memory, if each byte that they share moves once. */
#ifndef SLY_BACKEND_CPU_MEMORY_TRAFFIC_H
#define SLY_BACKEND_CPU_MEMORY_TRAFFIC_H

#include "runtime/sequence/dependence.h"

enum { SLY_MOST_REGIONS = 128 };

typedef struct sly_memory_traffic {
    double touched, written;
    int count;
    struct {
        const sly_byte_access *access; /* the first to it */
        double touched, written;
    } regions[SLY_MOST_REGIONS];
} sly_memory_traffic;

void sly_add_memory_traffic(sly_memory_traffic *traffic, const sly_analysed_step *step);

/* The bytes that the step touches, and those that it moves when it runs alone. */
void sly_weigh_step(const sly_analysed_step *step, double *touched, double *moved);

#endif
