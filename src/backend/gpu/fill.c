/* Turns a fill into launches of backend/gpu/device/fill.h. */
#include "backend/gpu/loops.h"

enum { PER_THREAD = 4, CHUNK = 16, SHORTEST_CHUNKED_RUN = 64, PATTERN_SIZE = 256 };

enum { ALL_CHUNKS, END_CHUNKS, INNER_CHUNKS };
enum { SECTOR = 32, LINE = 128, SHORTEST_SPLIT_RUN = 512, FEWEST_SPLIT_RUNS = 4096 };

typedef struct fill_params {
    unsigned char pattern[PATTERN_SIZE];
    sly_gpu_loops loops;
    int64_t pattern_words, unused;
} fill_params;

_Static_assert(sizeof(fill_params) % CHUNK == 0, "the size is the same whatever the word");

typedef struct form {
    int word_size;
    int period; /* of the pattern, in chunks; 0 for the kernel that writes words */
    int wide;
    int chunks;
    int edge_size; /* of the parts of a chunk */
    unsigned threads;
} form;

static sley_status write_source(sly_text *source, const sly_gpu *gpu, const void *key)
{
    const form *const wanted = key;
    sly_text_format(source,
                    "#define SLEY_WORD_SIZE %d\n#define SLEY_PERIOD %d\n#define SLEY_WIDE %d\n"
                    "#define SLEY_THREADS %u\n#define SLEY_PER_THREAD %d\n#define SLEY_PATTERN_SIZE %d\n"
                    "#define SLEY_EDGE_SIZE %d\n#define SLEY_CHUNKS %d\n",
                    wanted->word_size, wanted->period, wanted->wide, wanted->threads, PER_THREAD, PATTERN_SIZE,
                    wanted->edge_size, wanted->chunks);
    sly_add_language(source, gpu->compiler->dialect.language);
    sly_add_file(source, "loops.h", sly_loops_h);
    sly_add_file(source, "fill.h", sly_fill_h);
    return SLEY_OK;
}

/* The period in chunks, or 0 if the fill must go word by word. */
static sley_index chunk_period(const sly_move *move, sly_pattern pattern)
{
    const sley_index period = pattern.size / sly_min(pattern.size & -pattern.size, CHUNK);
    for (int axis = 0; axis < move->loops.rank; axis++)
        if (move->to.stride[axis] % pattern.size != 0)
            return 0;
    return move->run >= SHORTEST_CHUNKED_RUN && period * CHUNK <= PATTERN_SIZE ? period : 0;
}

static sley_status run(sly_gpu_queue *queue, void *to, const fill_params *params, form wanted)
{
    sly_builtin_launch launch = {.threads = queue->gpu->limits.threads, .memory_count = 1, {to}, sizeof *params};
    do {
        wanted.threads = launch.threads;
        const sley_status status = sly_find_builtin(queue->gpu, write_source, &wanted, sizeof wanted, &launch);
        if (status != SLEY_OK)
            return status;
    } while (launch.threads < wanted.threads);
    return sly_run_builtin(queue, &launch, sly_divide_up(params->loops.count, (sley_index)launch.threads * PER_THREAD),
                           params);
}

/* The chunks that any run reaches into, counted from the start of the unit in which it starts. */
static sley_index chunks_per_run(const sly_move *move, sley_index unit)
{
    sley_index latest_start = move->to.offset % unit;
    for (int axis = 0; axis < move->loops.rank; axis++)
        if (move->to.stride[axis] % unit != 0)
            latest_start = unit - 1;
    return sly_divide_up(latest_start + move->run, CHUNK);
}

static sley_status fill_chunks(sly_gpu_queue *queue, void *to, const sly_move *move, sly_pattern pattern,
                               sley_index period)
{
    fill_params params = {0};
    const sley_index phase = pattern.size - move->to.offset % pattern.size,
                     alignment = sly_move_alignment(move, SECTOR);
    for (sley_index byte = 0; byte < period * CHUNK; byte++)
        params.pattern[byte] = pattern.bytes[(phase + byte) % pattern.size];

    const bool is_split =
        alignment < SECTOR && move->run >= SHORTEST_SPLIT_RUN && sly_element_count(&move->loops) >= FEWEST_SPLIT_RUNS;
    form wanted = {CHUNK, (int)period, .chunks = is_split ? END_CHUNKS : ALL_CHUNKS, alignment >= 4 ? 4 : 1};
    wanted.wide = sly_set_gpu_loops(&params.loops, move, 1, is_split ? 2 * LINE / CHUNK : chunks_per_run(move, CHUNK));
    const sley_status status = run(queue, to, &params, wanted);
    if (status != SLEY_OK || !is_split)
        return status;
    wanted.chunks = INNER_CHUNKS;
    wanted.wide = sly_set_gpu_loops(&params.loops, move, 1, chunks_per_run(move, LINE));
    return run(queue, to, &params, wanted);
}

/* The same part of each element. A run of several elements becomes one more loop: the run was made by merging an axis,
 * so there is room for it. */
static sly_move part_of_each_element(const sly_move *move, sley_index element, sley_index start, sley_index size)
{
    sly_move part = *move;
    if (move->run > element) {
        part.loops.size[part.loops.rank] = move->run / element;
        part.to.stride[part.loops.rank++] = element;
    }
    part.run = size;
    part.to.offset += start;
    part.from = part.to;
    return part;
}

static sley_status fill_words(sly_gpu_queue *queue, void *to, const sly_move *move, sly_pattern pattern,
                              sley_index start)
{
    fill_params params = {0};
    const sley_index size = sly_min(pattern.size - start, PATTERN_SIZE);
    const sly_move words = size == pattern.size ? *move : part_of_each_element(move, pattern.size, start, size);
    /* A pattern whose size is a power of two is repeated to make wider words. */
    const sley_index length = sly_is_power_of_two(size) ? sly_max(size, CHUNK) : size;
    const sley_index word_size = sly_move_alignment(&words, sly_min(length & -length, CHUNK));
    for (sley_index byte = 0; byte < length; byte++)
        params.pattern[byte] = pattern.bytes[start + byte % size];
    params.pattern_words = length / word_size;
    const bool wide = sly_set_gpu_loops(&params.loops, &words, word_size, words.run / word_size);
    return run(queue, to, &params, (form){(int)word_size, .wide = wide});
}

/* A pattern too large for a kernel's parameters is written in parts, with a launch for each. */
sley_status sly_gpu_fill(sly_gpu_queue *queue, void *to, const sly_move *move, sly_pattern pattern)
{
    const sley_index period = chunk_period(move, pattern);
    if (period > 0)
        return fill_chunks(queue, to, move, pattern, period);
    sley_status status = SLEY_OK;
    for (sley_index start = 0; status == SLEY_OK && start < pattern.size; start += PATTERN_SIZE)
        status = fill_words(queue, to, move, pattern, start);
    return status;
}
