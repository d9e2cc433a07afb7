// A gather. A thread has all its loads under way before it stores.
enum { sley_index_error_gather };

typedef struct sley_params {
    sley_layout to, from, positions;
    long count, limit, position_size;
} sley_params;

sley_entry(SLEY_THREADS)
    sley_gather_kernel(const sley_params params, sley_global char *__restrict__ to,
                       sley_global const char *__restrict__ from, sley_global const char *__restrict__ positions,
                       sley_global sley_index_error *index_error)
{
    const sley_count first = (sley_count)sley_block_x * SLEY_THREADS * SLEY_ITEMS + sley_thread_x,
                     last = params.count - 1;
    unsigned long wanted[SLEY_ITEMS];
    sley_element elements[SLEY_ITEMS];
#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)
#define SLEY_NUMBER (first + k * SLEY_THREADS)
    SLEY_EACH_ITEM wanted[k] =
        sley_read_position(positions, &params.positions, SLEY_NUMBER < last ? SLEY_NUMBER : last, params.position_size);
    SLEY_EACH_ITEM if (SLEY_NUMBER <= last && wanted[k] < params.limit) elements[k] =
        sley_load_element(from, params.from, (sley_count)wanted[k]);
    SLEY_EACH_ITEM
    {
        if (SLEY_NUMBER <= last && wanted[k] < params.limit)
            sley_store_element(to, params.to, SLEY_NUMBER, elements[k], from, params.from);
        else if (SLEY_NUMBER <= last)
            sley_note_index_error(index_error, sley_index_error_gather, SLEY_NUMBER, wanted[k], params.limit);
    }
}
