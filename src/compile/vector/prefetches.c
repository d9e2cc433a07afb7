/* An index that makes several passes along its own row, as in a softmax, would wait for memory in the first, and leave
 * it idle in the rest. So the second pass prefetches the next index's rows, and memory works while the lanes do. */
#include "compile/vector/generator.h"

/* A longer row would not stay in the second cache. It is prefetched only a little ahead, as is one that is read once,
 * and in order. */
enum { LINE = 64, NEAR = 2048, LONGEST_ROW = 64 * 1024 };

const sly_value *sly_mark_row(sly_generator *gen, const sly_value *address, const sly_value *index,
                              const sly_value *stride, sley_index size)
{
    if (!sly_is_uniform(index) || !sly_are_same_values(index, gen->column) || !sly_is_uniform(stride))
        return address;
    sly_value *const marked = sly_copy_value(gen, address);
    if (gen->schedule.prefetching_pass == 1 && gen->schedule.shares_loops) {
        marked->ahead = sly_known(gen, SLY_I64, NEAR);
        return marked;
    }
    marked->row = address;
    const char *const bytes = sly_scalar(gen, sly_operate_with(gen, SLY_OP_MULTIPLY, stride, size));
    marked->ahead = sly_pure_uniform(gen, SLY_I64, sly_limits_of(SLY_I64),
                                     SLY_TEXT(gen, "(u64)%s <= %d ? %s : %d", bytes, LONGEST_ROW, bytes, NEAR));
    return marked;
}

/* A tile's gangs go along a row one after another, each in strides. Memory is quicker if the lines are asked for in
 * order, so each gang takes its own part of the next row instead. */
static const char *target_of(sly_generator *gen, const sly_value *address, int size)
{
    const int *const tile = gen->module->kernel->tile;
    const int gangs = tile[0] * tile[1] == 1 && tile[2] % gen->lanes == 0 ? tile[2] / gen->lanes : 1;
    const char *const first = sly_address_of_lane(gen, address, 0), *const ahead = sly_scalar(gen, address->ahead);
    if (gangs == 1 || !address->row || !sly_is_uniform(address->row))
        return SLY_TEXT(gen, "%s + %s", first, ahead);
    const char *const row = sly_scalar(gen, address->row);
    const int bytes = gen->lanes * size;
    const char *const step = SLY_TEXT(gen, "(u64)(%s - %s) / %d", first, row, bytes);
    return SLY_TEXT(gen, "%s + (%s == %d ? %s : %s + %s %% %d * (%s / %d) + %s / %d * %d)", ahead, ahead, NEAR, first,
                    row, step, gangs, ahead, gangs, step, gangs, bytes);
}

void sly_prefetch_for(sly_generator *gen, const sly_value *address, int size, bool stores)
{
    sly_passes *const passes = &gen->now.passes;
    if (!address->ahead || gen->loop_depth == 0 || gen->weight == 0 || !sly_is_full(gen))
        return;
    passes->count += passes->latest != gen->loop_serial;
    passes->latest = gen->loop_serial;
    if (stores && !passes->first_to_store)
        passes->first_to_store = gen->loop_serial;
    if (gen->schedule.prefetching_pass == 0)
        return;
    if (stores ? passes->first_to_store != gen->loop_serial : passes->count != gen->schedule.prefetching_pass)
        return;
    const char *const target = target_of(gen, address, size);
    for (int lane = 0; lane < gen->lanes; lane += LINE / size)
        SLY_LINE(gen, "prefetch(%s + %jd);", target, address->pattern[lane] - address->pattern[0]);
}

/* Shuffles take so many instructions for each line that the processor would see too few loads ahead. The members of one
 * struct share their prefetches. */
void sly_prefetch_interleaved(sly_generator *gen, const sly_value *address, sly_limits span)
{
    const char *const key = SLY_TEXT(gen, "prefetched %d", address->base->variable);
    if (gen->loop_depth > 0 || span.low < 0 || sly_recall(gen, key))
        return;
    (void)sly_remember(gen, key, address);
    for (int64_t offset = 0; offset < span.high; offset += LINE)
        SLY_LINE(gen, "prefetch(%s + %jd);", sly_address_of_lane(gen, address, 0), NEAR + offset);
}
