// A lower bound for each thread. All take the same number of steps.
typedef struct sley_plan {
    sley_layout positions, sorted, wanted;
    long count, sorted_count, position_size;
    sley_key_order order;
} sley_plan;

sley_entry(SLEY_THREADS) sley_search_kernel(const sley_plan plan, sley_global char *positions,
                                            sley_global const char *sorted, sley_global const char *wanted)
{
    const sley_count number = (sley_count)sley_block_x * SLEY_THREADS + sley_thread_x;
    if (number >= (sley_count)plan.count)
        return;
    const sley_key key = sley_key_of(SLEY_ELEMENT(const sley_key, wanted, plan.wanted, number, false), &plan.order);
    sley_count found = 0;
    for (sley_count places = plan.sorted_count + 1; places > 1; places -= places / 2)
        if (sley_key_of(SLEY_ELEMENT(const sley_key, sorted, plan.sorted, found + places / 2 - 1, SLEY_IS_FLAT),
                        &plan.order) < key)
            found += places / 2;
    if (plan.position_size == 4)
        SLEY_ELEMENT(int, positions, plan.positions, number, false) = found;
    else
        SLEY_ELEMENT(long, positions, plan.positions, number, false) = found;
}
