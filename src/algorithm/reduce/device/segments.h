// A reduction by segments. A block takes as many as `params.iterations`. A thread reduces a short one by itself,
// and then all the threads take each long one together.
enum { sley_most_alone = 32, sley_share = 8, sley_index_error_segment = 2 };

typedef struct sley_segments_params {
    sley_params common;
    sley_layout offsets;
    long offset_size;
} sley_segments_params;

// As in binary counting: the stack has a total for each bit that is set in `pushed`.
sley_inline void sley_push(sley_total *stack, int *depth, sley_count pushed, sley_total total)
{
    for (; pushed & 1; pushed >>= 1)
        total = sley_join(stack[--*depth], total);
    stack[(*depth)++] = total;
}

sley_inline sley_total sley_finish(const sley_total *stack, int depth, sley_total none)
{
    sley_total total = depth > 0 ? stack[--depth] : none;
    while (depth > 0)
        total = sley_join(stack[--depth], total);
    return total;
}

// Elements `first` up to `end` of the segment that starts at `start`.
sley_inline sley_total sley_total_alone(const sley_params *params, sley_global const char *from, long start, long first,
                                        long end, sley_total none)
{
    sley_total stack[6];
    int depth = 0;
    for (long k = first; k < end; k++)
        sley_push(stack, &depth, k - first,
                  sley_lift(sley_value(SLEY_ELEMENT(const sley_from_item, from, params->from, start + k, SLEY_IS_FLAT)),
                            k, &params->order));
    return sley_finish(stack, depth, none);
}

sley_entry(SLEY_THREADS)
    sley_segments_kernel(const sley_segments_params whole, sley_global char *to, sley_global const char *from,
                         sley_global const char *offsets, sley_global sley_index_error *index_error)
{
    const sley_params *const params = &whole.common;
    sley_shared_storage sley_total held[SLEY_THREADS];
    sley_shared_storage long starts[SLEY_THREADS], lengths[SLEY_THREADS];
    sley_shared_storage unsigned short waiting[SLEY_THREADS];
    sley_shared_storage unsigned waiting_count;
    const sley_count first = (sley_count)sley_block_x * params->iterations, mine = first + sley_thread_x;
    if (sley_thread_x == 0)
        waiting_count = 0;
    sley_barrier();
    if (sley_thread_x < params->iterations && mine < (sley_count)params->rows) {
        const long start = sley_read_position(offsets, &whole.offsets, mine, whole.offset_size);
        const long end = sley_read_position(offsets, &whole.offsets, mine + 1, whole.offset_size);
        const bool is_sound = start >= 0 && start <= end && end <= params->count;
        const long length = is_sound ? end - start : 0;
        if (!is_sound)
            sley_note_index_error(index_error, sley_index_error_segment, mine, end, params->count);
        starts[sley_thread_x] = start;
        lengths[sley_thread_x] = length;
        if (length > sley_most_alone)
            waiting[sley_add_atomically(&waiting_count, 1U)] = sley_thread_x;
        else
            sley_store(to, params, mine, sley_total_alone(params, from, start, 0, length, sley_empty_total()));
    }
    sley_barrier();

    // One loop over the rounds of all the long segments, as some compilers are slow over barriers in nested loops.
    sley_total stack[SLEY_WIDE ? 56 : 28];
    int depth = 0;
    sley_count round = 0;
    for (unsigned next = 0; next < waiting_count;) {
        const int segment = waiting[next];
        const long length = lengths[segment], begin = ((long)round * SLEY_THREADS + sley_thread_x) * sley_share;
        held[sley_thread_x] =
            sley_total_alone(params, from, starts[segment], begin,
                             begin + sley_share < length ? begin + sley_share : length, sley_neutral());
        sley_reduce_shared(held, SLEY_THREADS, SLEY_THREADS, 0);
        const bool is_done = (round + 1L) * SLEY_THREADS * sley_share >= length;
        if (sley_thread_x == 0) {
            sley_push(stack, &depth, round, sley_value(held[0]));
            if (is_done)
                sley_store(to, params, first + segment, sley_finish(stack, depth, sley_neutral()));
        }
        depth = is_done ? 0 : depth;
        round = is_done ? 0 : round + 1;
        next += is_done;
    }
}
