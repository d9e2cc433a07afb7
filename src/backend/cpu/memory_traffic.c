#include "backend/cpu/memory_traffic.h"

#include "backend/cpu/stream.h"
#include "runtime/launch/kernel.h"

#include <math.h>

static double bytes_of(const sly_byte_access *access)
{
    const double by_rows =
        (double)(access->rows.end - access->rows.begin) * (double)(access->first_row.end - access->first_row.begin);
    const double all = (double)(access->all.end - access->all.begin);
    return fmin(by_rows, all);
}

void sly_add_memory_traffic(sly_memory_traffic *traffic, const sly_analysed_step *step)
{
    for (const sly_byte_access *access = step->accesses; access < step->accesses + step->access_count; access++) {
        int k = 0;
        while (k < traffic->count && !sly_may_share(traffic->regions[k].access, access))
            k++;
        const double bytes = bytes_of(access), written = access->writes ? bytes : 0;
        const bool is_new = k == traffic->count;
        const double touched_before = is_new ? 0 : traffic->regions[k].touched;
        const double written_before = is_new ? 0 : traffic->regions[k].written;
        traffic->touched += fmax(bytes - touched_before, 0);
        traffic->written += fmax(written - written_before, 0);
        if (k == SLY_MOST_REGIONS)
            continue;
        if (is_new)
            traffic->regions[traffic->count++].access = access;
        traffic->regions[k].touched = fmax(bytes, touched_before);
        traffic->regions[k].written = fmax(written, written_before);
    }
}

/* A store reads its cache line first, unless it is streamed. */
void sly_weigh_step(const sly_analysed_step *step, double *touched, double *moved)
{
    const bool is_launch = step->step->kind == SLY_LAUNCH_STEP;
    const uint64_t overwritten = is_launch ? sly_launch_of(step->step)->state->summary.own_stored : 1;
    sly_memory_traffic own;
    own.touched = own.written = own.count = 0;
    sly_add_memory_traffic(&own, step);
    *touched = own.touched;
    *moved = own.touched + own.written;
    for (int k = 0; k < own.count && sly_is_worth_streaming((sley_index)own.written); k++)
        if (overwritten >> own.regions[k].access->parameter & 1)
            *moved -= own.regions[k].written;
}
