// A gather. A thread has all its loads under way before it stores.
enum { sley_index_error_gather };

typedef struct sley_plan {
    sley_layout to, from, positions;
    long count, limit, position_size;
} sley_plan;

sley_entry(SLEY_THREADS)
    sley_gather_kernel(const sley_plan plan, sley_global char *__restrict__ to,
                       sley_global const char *__restrict__ from, sley_global const char *__restrict__ positions,
                       sley_global sley_index_error *index_error)
{
    const sley_count first = (sley_count)sley_block_x * SLEY_THREADS * SLEY_ITEMS + sley_thread_x,
                     last = plan.count - 1;
    unsigned long wanted[SLEY_ITEMS];
    sley_element elements[SLEY_ITEMS];
#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)
#define SLEY_NUMBER (first + k * SLEY_THREADS)
    SLEY_EACH_ITEM wanted[k] =
        sley_read_position(positions, &plan.positions, SLEY_NUMBER < last ? SLEY_NUMBER : last, plan.position_size);
    SLEY_EACH_ITEM if (SLEY_NUMBER <= last && wanted[k] < plan.limit) elements[k] =
        sley_load_element(from, plan.from, (sley_count)wanted[k]);
    SLEY_EACH_ITEM
    {
        if (SLEY_NUMBER <= last && wanted[k] < plan.limit)
            sley_store_element(to, plan.to, SLEY_NUMBER, elements[k], from, plan.from);
        else if (SLEY_NUMBER <= last)
            sley_note_index_error(index_error, sley_index_error_gather, SLEY_NUMBER, wanted[k], plan.limit);
    }
}
