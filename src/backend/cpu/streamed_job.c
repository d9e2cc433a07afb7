#include "backend/cpu/streamed_job.h"

#include "backend/cpu/stream.h"
#include "runtime/launch/kernel.h"

enum {
    MOST_VIEWS = 4, /* that are streamed, and that are prefetched */
    LARGEST_ELEMENT = 32,
    CHUNK_BYTES = 512, /* so few that the stores of one chunk drain while the next is loaded */
    SHORTEST_ROW = 4 * CHUNK_BYTES,
    BYTES_AHEAD = 4096,
    MOST_LIGHT_OPERATIONS = 20 /* for each index; a math function counts as 16 */
};

/* Keeps the first few views whose elements are numbers. A struct's padding would get whatever the buffer held. */
static uint32_t first_few(const sly_launch *launch, uint32_t views)
{
    const sley_index columns = launch->size[launch->kernel->rank - 1];
    uint32_t kept = 0;
    for (; views && __builtin_popcount(kept) < MOST_VIEWS; views &= views - 1) {
        const sley_type type = launch->kernel->parameters[__builtin_ctz(views)].type;
        if (type.scalar != SLEY_STRUCT && type.size <= LARGEST_ELEMENT && columns >= SHORTEST_ROW / type.size)
            kept |= views & -views;
    }
    return kept;
}

void sly_choose_streams(sly_cpu_job *job, const sly_launch *launch, const sly_patterns *patterns)
{
    sley_index touched = 0, written = 0, read_around = 0;
    if (launch->count <
        sly_fewest_streamed / MOST_VIEWS / LARGEST_ELEMENT) /* a short launch shouldn't pay for the rest */
        return;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        const sley_index bytes =
            parameter->use == SLEY_USE_VALUE_
                ? 0
                : sly_min(launch->arguments[k].span / parameter->type.size, launch->count) * parameter->type.size;
        touched += bytes;
        written += parameter->use == SLEY_USE_IN_ ? 0 : bytes;
        read_around += launch->state->summary.own_only >> k & 1 ? 0 : bytes;
    }
    const bool is_heavy = 2 * read_around > written || (patterns && patterns->operations > MOST_LIGHT_OPERATIONS);
    if (!sly_is_worth_streaming(written) || touched <= sly_most_cached || (is_heavy && !sly_streams_heavy_kernels))
        return;
    job->streamed = first_few(launch, (uint32_t)launch->state->summary.own_stored);
    job->prefetched = first_few(launch, (uint32_t)launch->state->summary.own_read);
}

/* A view, at the next chunk of a row. */
typedef struct stream {
    sley_argument_slot_ *slots;
    char *base, *next;
    sley_index size;
} stream;

/* One half of the indices. */
typedef struct half {
    sly_range left;
    sley_box_ box;
    sley_index row_end; /* a column */
    bool starts_row;
    int output_count, count;
    stream streams[2 * MOST_VIEWS]; /* the outputs are first */
    sley_argument_slot_ frame[SLY_MAX_FRAME];

    /* Each starts at a line of its view, so that first holds the end of the last chunk. */
    _Alignas(SLY_LINE) char buffers[MOST_VIEWS][SLY_LINE + SLY_WIDEST_VECTOR * LARGEST_ELEMENT];
} half;

static void add_streams(half *part, const sley_kernel_ *kernel, uint32_t views)
{
    sley_argument_slot_ *slots = part->frame;
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        if ((uint64_t)views >> k & 1)
            part->streams[part->count++] = (stream){slots, slots->address, NULL, parameter->type.size};
        slots += parameter->use == SLEY_USE_VALUE_ ? SLEY_VALUE_SLOTS_(parameter->type.size)
                                                   : (size_t)SLEY_VIEW_SLOTS_(parameter->rank);
    }
}

static void start_half(half *part, const sly_cpu_job *job, sly_range indices)
{
    part->left = indices;
    part->box = (sley_box_){0};
    part->row_end = part->count = 0;
    memcpy(part->frame, job->slots + 2L * job->rank,
           (size_t)(job->slot_count - 2 * job->rank) * sizeof(sley_argument_slot_));
    add_streams(part, job->kernel, job->streamed);
    part->output_count = part->count;
    add_streams(part, job->kernel, job->prefetched);
}

/* The bytes from the view's first element to the one at the box's first indices. */
static sley_index distance_to(const stream *view, const sley_box_ *box, int rank)
{
    const sley_argument_slot_ *const strides = view->slots + 1 + rank;
    sley_index position = box->column + (rank > 1 ? box->row * strides[rank - 2].number : 0);
    for (int axis = 0; axis < rank - 2; axis++)
        position += box->outer[axis] * strides[axis].number;
    return position * view->size;
}

static void start_row(half *part, const sly_cpu_job *job)
{
    const sley_index columns = job->slots[2 * job->rank - 1].number;
    part->left.begin +=
        sly_next_indices(&part->box, job, part->left.begin, sly_min(part->left.end - part->left.begin, columns));
    part->row_end = part->box.column_end;
    part->starts_row = true;
    for (stream *view = part->streams; view < part->streams + part->count; view++)
        view->next = view->base + distance_to(view, &part->box, job->rank);
}

/* Only at the ends of a row does a part of a line go through the cache. */
static void flush(char *to, char *buffer, sley_index bytes, bool starts_row, bool ends_row)
{
    const sley_index phase = (sley_index)((uintptr_t)to % SLY_LINE);
    if (starts_row || ends_row) {
        const sley_index first = starts_row ? phase : 0;
        sly_stream_bytes(to - phase + first, buffer + first, bytes - first + (ends_row ? phase : 0));
    } else {
        sly_stream_lines(to - phase, buffer, bytes);
    }
    if (phase > 0 && !ends_row)
        memcpy(buffer, buffer + bytes, SLY_LINE);
}

/* Returns whether there was one left. */
static bool run_chunk(half *part, const sly_cpu_job *job, sley_index columns)
{
    sley_box_ *const box = &part->box;
    if (box->column == part->row_end && part->left.begin == part->left.end)
        return false;
    if (box->column == part->row_end)
        start_row(part, job);
    columns = sly_min(columns, part->row_end - box->column);
    box->column_end = box->column + columns;
    for (int k = 0; k < part->count; k++) {
        const stream *const view = &part->streams[k];
        if (k < part->output_count)
            view->slots->address =
                part->buffers[k] + (uintptr_t)view->next % SLY_LINE - distance_to(view, box, job->rank);
        else
            for (sley_index byte = 0; byte < columns * view->size; byte += SLY_LINE)
                __builtin_prefetch(view->next + BYTES_AHEAD + byte, 0, 2);
    }
    sly_run_box(job, part->frame, box);
    box->column = box->column_end;
    for (int k = 0; k < part->count; k++) {
        stream *const view = &part->streams[k];
        if (k < part->output_count)
            flush(view->next, part->buffers[k], columns * view->size, part->starts_row, box->column == part->row_end);
        view->next += columns * view->size;
    }
    part->starts_row = false;
    return true;
}

void sly_run_streamed(const sly_cpu_job *job, sley_index begin, sley_index middle, sley_index end)
{
    half halves[2];
    start_half(&halves[0], job, (sly_range){begin, middle});
    start_half(&halves[1], job, (sly_range){middle, end});
    sley_index largest = 1;
    for (int k = 0; k < halves[0].output_count; k++)
        largest = sly_max(largest, halves[0].streams[k].size);
    const sley_index columns = sly_round_up(CHUNK_BYTES / largest, SLY_WIDEST_VECTOR);
    for (bool has_more = true; has_more;) {
        has_more = run_chunk(&halves[0], job, columns);
        has_more |= run_chunk(&halves[1], job, columns);
    }
    sly_finish_streaming();
}
