/* The interpreter runs one thing at a time, so the levels that are open divide the past into stretches. An access may
 * run alongside this one if its time is in an earlier iteration of an open level. */
#include "backend/check/interpreter/machine.h"

/* Iterations with consecutive numbers, which started at equal intervals. Most levels need only one. */
typedef struct stretch {
    uint64_t start, interval;
    sley_index first, count;
} stretch;

void sly_open_level(sly_machine *machine, const sly_code_loop *loop)
{
    if (machine->depth == SLY_MOST_LEVELS)
        sly_find_mistake(machine, loop->site,
                         "is inside more than %d sley_for loops, which is the checking device's limit",
                         SLY_MOST_OPEN_LOOPS);
    sly_level *const level = &machine->levels[machine->depth++];
    level->loop = loop;
    level->start = level->iteration_start = ++machine->clock;
    level->past.size = 0;
}

void sly_start_iteration(sly_machine *machine, sley_index iteration)
{
    sly_level *const level = &machine->levels[machine->depth - 1];
    stretch *const last = level->past.size > 0 ? (stretch *)(void *)(level->past.data + level->past.size) - 1 : NULL;
    const uint64_t interval = ++machine->clock - level->iteration_start;
    if (machine->clock >> (64 - SLY_STAMP_TIME_SHIFT))
        sly_end_run(machine, sly_fail(SLEY_ERROR_CHECK,
                                      "the launch has more than 2^%d indices and iterations in all, which is "
                                      "the checking device's limit",
                                      64 - SLY_STAMP_TIME_SHIFT));
    if (last && iteration == level->iteration + 1 && (last->interval == 0 || last->interval == interval))
        *last = (stretch){last->start, interval, last->first, last->count + 1};
    else
        *(stretch *)sly_extend_or_end(machine, &level->past, sizeof *last) = (stretch){machine->clock, 0, iteration, 1};
    level->iteration_start = machine->clock;
    level->iteration = iteration;
}

sley_index sly_iteration_at(const sly_level *level, uint64_t time)
{
    const stretch *const stretches = (const stretch *)(void *)level->past.data;
    const size_t count = level->past.size / sizeof *stretches;
    size_t low = 0, high = count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(stretches[middle].start <= time ? &low : &high) = middle;
    }
    const stretch *const found = &stretches[low];
    const sley_index steps = found->interval ? (sley_index)((time - found->start) / found->interval) : 0;
    return found->first + (steps < found->count ? steps : found->count - 1);
}
