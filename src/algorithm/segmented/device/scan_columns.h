// Each thread scans one part of a column, or only totals it. Neighbouring threads have neighbouring columns. The next
// batch of a thread's elements is on its way while it writes the last.
typedef struct sley_params {
    sley_layout to, from;
    long to_step, from_step, columns, length, span, parts, totals;
    int is_exclusive, only_totals;
} sley_params;

#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)

// A place in a column. Without blocks it counts bytes, so that a step is one addition.
typedef struct sley_walker {
    long at, step;
} sley_walker;

sley_inline sley_walker sley_walker_at(const sley_layout *layout, sley_count column, long row, long step, int size)
{
    const long position = sley_follow_map(&layout->map, column) + row * step;
    const sley_walker in_positions = {position, step};
    const sley_walker in_bytes = {sley_byte_at(layout, position, 0, size), step * layout->block_stride};
    return SLEY_HAS_BLOCKS ? in_positions : in_bytes;
}

// Returns its byte, and moves on.
sley_inline long sley_step_down(sley_walker *walker, const sley_layout *layout, int size)
{
    const long at = walker->at;
    walker->at += walker->step;
    return SLEY_HAS_BLOCKS ? sley_byte_at(layout, at, 0, size) : at;
}

sley_inline void sley_load_batch(sley_from_item *items, sley_global const char *from, sley_walker *source,
                                 const sley_params *params, sley_count left)
{
    SLEY_EACH_ITEM
    {
        const long byte = sley_step_down(source, &params->from, sizeof *items);
        if (k < left)
            items[k] = *(sley_global const sley_from_item *)(from + byte);
    }
}

sley_inline sley_total sley_scan_batch(sley_global char *to, sley_walker *target, const sley_params *params,
                                       const sley_from_item *items, sley_total total, sley_count left)
{
    SLEY_EACH_ITEM if (k < left)
    {
        const sley_total next = sley_join(total, sley_lift(sley_value(items[k]), 0, 0));
        const long byte = sley_step_down(target, &params->to, sizeof total);
        if (!params->only_totals)
            *(sley_global sley_total *)(to + byte) = params->is_exclusive ? total : next;
        total = next;
    }
    return total;
}

sley_entry(SLEY_THREADS) sley_scan_columns_kernel(const sley_params params, sley_global char *to,
                                                  sley_global const char *from, sley_global char *workspace)
{
    const sley_count thread = (sley_count)sley_block_x * SLEY_THREADS + sley_thread_x, columns = params.columns;
    const sley_count part = thread / columns, column = thread - part * columns;
    if (part >= params.parts)
        return;
    sley_global sley_total *const totals = (sley_global sley_total *)(workspace + params.totals);
    const long first = part * params.span;
    sley_walker source = sley_walker_at(&params.from, column, first, params.from_step, sizeof(sley_from_item));
    sley_walker target = sley_walker_at(&params.to, column, first, params.to_step, sizeof(sley_total));
    sley_count left = params.length - first < params.span ? params.length - first : params.span;
    sley_from_item items[SLEY_ITEMS], later[SLEY_ITEMS];
    sley_load_batch(items, from, &source, &params, left);

    sley_total total = sley_neutral();
    if (params.is_exclusive && !params.only_totals)
        total = sley_empty_total();
    if (part > 0 && !params.only_totals)
        total = sley_join(total, sley_value(totals[thread - columns]));
#pragma unroll 1
    for (; left > SLEY_ITEMS; left -= SLEY_ITEMS) {
        sley_load_batch(later, from, &source, &params, left - SLEY_ITEMS);
        total = sley_scan_batch(to, &target, &params, items, total, SLEY_ITEMS);
        SLEY_EACH_ITEM items[k] = later[k];
    }
    total = sley_scan_batch(to, &target, &params, items, total, left);
    if (params.only_totals)
        totals[thread] = total;
}
