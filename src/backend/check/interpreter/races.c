/* Finds two accesses to an argument or a shared array that may run at the same time, of which one writes. One earlier
 * access of each kind is enough to remember, if it is kept for as long as it may run alongside what is running. */
#include "backend/check/interpreter/machine.h"
#include "base/os/memory.h"
#include "base/util.h"

#include <stdio.h>

static size_t mapped_size(const sly_race_area *area)
{
    return SLY_ACCESS_KINDS * (size_t)area->granules * sizeof(sly_stamp);
}

/* The stamps are mapped, so that only those that are made take memory. */
sley_status sly_open_race_area(sly_race_area *area, const unsigned char *start, sley_index size, int granule)
{
    *area = (sly_race_area){start, size, size / granule + 1, .granule_log = sly_log2(granule)};
    area->stamps = sly_map_pages(mapped_size(area), SLY_SPARSE);
    if (!area->stamps)
        return sly_fail(SLEY_ERROR_MEMORY, "out of host memory for the checking device's records of the launch");
    return SLEY_OK;
}

void sly_close_race_area(const sly_race_area *area)
{
    if (area->stamps)
        sly_unmap_pages(area->stamps, mapped_size(area));
}

static sly_stamp *stamp_at(const sly_race_area *area, sly_access_kind kind, sley_index granule)
{
    return &area->stamps[kind * area->granules + granule];
}

/* For an access to part of a granule, as through a char pointer. */
static void refine(const sly_machine *machine, sly_race_area *area, int granule)
{
    sly_race_area finer;
    const sley_status status = sly_open_race_area(&finer, area->start, area->size, granule);
    if (status != SLEY_OK)
        sly_end_run(machine, status);
    for (sly_access_kind kind = 0; kind < (area->has_atomics ? SLY_ACCESS_KINDS : SLY_UPDATES); kind++) {
        for (sley_index k = 0; k < finer.granules; k++) {
            const sly_stamp stamp = *stamp_at(area, kind, k >> (area->granule_log - finer.granule_log));
            if (stamp)
                *stamp_at(&finer, kind, k) = stamp;
        }
    }
    finer.since = area->since;
    finer.has_atomics = area->has_atomics;
    sly_close_race_area(area);
    *area = finer;
}

static const char *verb_for(sly_access_kind kind, sly_stamp stamp)
{
    if (kind == SLY_UPDATES || kind == SLY_LOADS_ATOMICALLY)
        return stamp & 1 ? "atomically writes" : "atomically reads";
    return stamp & 1 ? "writes" : "reads";
}

static sly_phrase describe_earlier(const sly_machine *machine, int level, uint64_t time)
{
    const sly_job *const job = machine->job;
    const sley_index iteration = sly_iteration_at(&machine->levels[level], time);
    if (machine->levels[level].loop)
        return sly_phrase_of("iteration %s = %jd", machine->levels[level].loop->counter, iteration);
    if (level > 0)
        return sly_phrase_of(
            "index %s",
            sly_describe_numbered(job, machine->checked->number / job->threads * job->threads + iteration).text);
    const sley_index number = sly_index_in_order(machine->checked, iteration) * job->threads;
    return sly_phrase_of("%s %s", job->launch.kernel->tile[0] > 0 ? "tile" : "index",
                         sly_describe_tile(job, number).text);
}

static _Noreturn void find_race(const sly_machine *machine, sly_location at, sley_index granule, const char *verb,
                                sly_access_kind earlier_kind)
{
    const sly_stamp earlier = *stamp_at(at.area, earlier_kind, granule);
    const int level = sly_parallel_level(machine, sly_time_of(earlier));
    const int parameter = (int)(earlier >> 1 & ((1U << SLY_PARAMETER_BITS) - 1));
    const bool is_alias = at.parameter >= 0 && parameter != at.parameter;
    const sly_code_loop *const loop = machine->levels[level].loop;
    if (at.parameter < 0 || !machine->job->launch.kernel->parameters[at.parameter].record)
        at.address += (granule << at.area->granule_log) - (at.address - at.area->start);

    char text[SLY_MESSAGE_SIZE];
    (void)snprintf(text, sizeof text, "%s %s, which %s %s%s%s at %s", verb, sly_describe_location(machine, &at).text,
                   describe_earlier(machine, level, sly_time_of(earlier)).text, verb_for(earlier_kind, earlier),
                   is_alias ? " through " : "", is_alias ? machine->job->views[parameter].name.text : "",
                   sly_site_text(machine, sly_site_of(earlier)));
    if (loop)
        sly_find_dependence(machine, at.site, loop, "iteration %s = %jd %s", loop->counter,
                            machine->levels[level].iteration, text);
    sly_end_run(machine, sly_fail(SLEY_ERROR_CHECK, "%s: a race%s: %s %s", sly_site_text(machine, at.site),
                                  level > 0 ? " in this phase" : "", sly_describe_index_now(machine).text, text));
}

static bool is_parallel(const sly_machine *machine, const sly_race_area *area, sly_stamp stamp, uint64_t time)
{
    const uint64_t earlier = sly_time_of(stamp);
    return earlier > area->since && earlier < time && sly_parallel_level(machine, earlier) >= 0;
}

void sly_note_access(sly_machine *machine, const sly_location *at, sly_access_kind kind, bool writes, uint64_t time)
{
    static const unsigned conflicts[] = {[SLY_WRITES] = 1 << SLY_WRITES | 1 << SLY_READS | 1 << SLY_UPDATES |
                                                        1 << SLY_LOADS_ATOMICALLY,
                                         [SLY_READS] = 1 << SLY_WRITES | 1 << SLY_UPDATES,
                                         [SLY_UPDATES] = 1 << SLY_WRITES | 1 << SLY_READS,
                                         [SLY_LOADS_ATOMICALLY] = 1 << SLY_WRITES};
    sly_race_area *const area = at->area;
    if (!area->stamps)
        return;
    const sley_index begin = at->address - area->start, edges = begin | at->size;
    if (edges & ((1 << area->granule_log) - 1))
        refine(machine, area, (int)(edges & -edges));
    area->has_atomics |= kind >= SLY_UPDATES;

    const sly_stamp mine = sly_stamp_of(time, at->site, (int)sly_max(at->parameter, 0), writes);
    const sly_access_kind kinds = area->has_atomics ? SLY_ACCESS_KINDS : SLY_UPDATES;
    for (sley_index granule = begin >> area->granule_log; granule < (begin + at->size) >> area->granule_log;
         granule++) {
        for (sly_access_kind other = 0; other < kinds; other++)
            if ((conflicts[kind] >> other & 1) && is_parallel(machine, area, *stamp_at(area, other, granule), time))
                find_race(machine, *at, granule, verb_for(kind, mine), other);
        sly_stamp *const kept = stamp_at(area, kind, granule);
        if (sly_time_of(*kept) <= time && !is_parallel(machine, area, *kept, time))
            *kept = mine;
    }
}
