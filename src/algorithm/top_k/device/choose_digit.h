// A block finds the digit of one line's kth key, and clears the histogram. The last digit may overlap the one before,
// whose bits all its candidates share.
sley_entry(SLEY_THREADS) sley_choose_digit_kernel(SLEY_SELECT_PARAMETERS)
{
    enum { share = (sley_digits - 1) / SLEY_THREADS + 1 };
    sley_shared_storage sley_total held[sley_warps];
    sley_global sley_search *const search = SLEY_SEARCH(sley_block_x);
    const int first = sley_thread_x * share, end = min(first + share, (int)sley_digits);
    const unsigned known_below = search->below;
    sley_total own = 0, all;
    for (int digit = first; digit < end; digit++)
        own += search->histogram[digit];
    unsigned below = known_below + sley_scan_block(held, own, &all);
    sley_phase_barrier();
    for (int digit = first; digit < end; digit++) {
        const unsigned count = search->histogram[digit];
        if (below < params.k && below + count >= params.k) {
            search->prefix |= (unsigned long)digit << params.shift;
            search->mask |= (sley_digits - 1UL) << params.shift;
            search->below = below;
            search->is_done = below + count == params.k;
        }
        below += count;
        search->histogram[digit] = 0;
    }
}
