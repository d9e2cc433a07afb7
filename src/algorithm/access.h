/* An operand's elements on the CPU, by their row-major numbers. */
#ifndef SLY_ALGORITHM_ACCESS_H
#define SLY_ALGORITHM_ACCESS_H

#include "algorithm/layout.h"
#include "base/util.h"

/* Room for a batch of elements, which stays in the first cache. */
enum { SLY_BATCH_BYTES = 8192 };
typedef struct sly_batch {
    _Alignas(256) char bytes[SLY_BATCH_BYTES];
} sly_batch;

typedef struct sly_access {
    char *memory;
    sly_layout layout;
    sley_type type;
    const sly_fields *fields; /* NULL unless it holds records in blocks */
    bool is_flat;
} sly_access;

/* Over the axes from `first_axis` on. */
sly_access sly_access_of(const sly_operand *operand, int first_axis);

/* The same, that many positions further on. */
sly_access sly_access_moved(const sly_access *access, sley_index positions);

/* The job's source. If it has a producer, that is run, and the result is good only for those elements. */
static inline sly_access sly_produce(const sly_computation *job, const sly_access *source, sly_range numbers,
                                     void *room)
{
    sly_access produced = *source;
    if (job->producer) {
        produced.memory = job->producer->run(job->producer->context, numbers, room);
        produced.layout.blocking.offset = -numbers.begin * source->type.size;
    }
    return produced;
}

/* For anything but records in blocks. */
static inline char *sly_address_of(const sly_access *access, sley_index number)
{
    const sly_layout *const layout = &access->layout;
    if (access->is_flat)
        return access->memory + layout->blocking.offset + number * access->type.size;
    return access->memory + sly_leaf_byte(&layout->blocking, layout->position + sly_follow_map(&layout->map, number), 0,
                                          access->type.size);
}

/* Reads elements into the buffer, one after another, and converted to this scalar. */
void sly_read_elements(void *buffer, const sly_access *from, sly_range numbers, sley_scalar as);

/* The same, but it gives them where they are if they are like that already. */
const void *sly_view_elements(void *buffer, const sly_access *from, sly_range numbers, sley_scalar as);

void sly_write_elements(const sly_access *to, sly_range numbers, const void *values);

/* One element of any type. */
void sly_move_element(const sly_access *to, sley_index to_number, const sly_access *from, sley_index from_number);

/* For int32_t or int64_t. */
sley_index sly_read_position(const sly_access *from, sley_index number);
void sly_write_position(const sly_access *to, sley_index number, sley_index position);

/* 1, 2, 4 or 8 bytes, which move in one instruction. */
static inline bool sly_is_primitive_size(sley_index size)
{
    return size <= 8 && sly_is_power_of_two(size);
}

/* Calls an inline function with a primitive size, as a constant, for its last argument. */
#define SLY_FOR_SIZE(size, function, ...)     \
    ((size) == 1   ? function(__VA_ARGS__, 1) \
     : (size) == 2 ? function(__VA_ARGS__, 2) \
     : (size) == 4 ? function(__VA_ARGS__, 4) \
                   : function(__VA_ARGS__, 8))

/* The most elements of this size in a batch, as a power of two. */
sley_index sly_batch_length(sley_index size);

/* Runs a task over items that together touch this many bytes, on as many threads as that is worth. */
void sly_share_work(void (*task)(const void *job, sly_range items), const void *job, sley_index items,
                    sley_index bytes);

#endif
