/* Turns a copy or a fill into launches of the kernels in moves.h and blocks.h, in compile/device. */
#include "backend/gpu/gpu.h"
#include "base/util.h"
#include "compile/embedded.h"

#include <string.h>

enum { PER_THREAD = 4, CHUNK = 16, SHORTEST_CHUNKED_RUN = 64 };

/* What a side of a block move is like. */
enum { NO_SIDE, PLAIN_RUN, ANY_SIDE };

/* Forms are compared as bytes, so there is no padding. */
typedef struct form {
    sley_index word_size;
    sley_index period; /* of the pattern, in chunks; 0 for the kernel that moves words */
    sley_index wide;
    const sly_fields *fields; /* NULL unless it moves blocks */
    int to, from;
} form;

typedef struct sly_move_kernel {
    form key;
    void *function;
    struct sly_move_kernel *next;
} sly_move_kernel;

/* A tile of records fits in shared memory several times over, so that one thread block loads while another stores. */
static sley_index tile_records(const sly_gpu *gpu, const sly_fields *fields)
{
    const sley_index fitting = sly_max(16 * SLY_KIB / (fields->plain.size + fields->plain.alignment), 1);
    return sly_min((sley_index)1 << sly_log2(fitting), gpu->limits.threads);
}

static void add_block_kernel(const sly_gpu *gpu, sly_text *source, const form *wanted)
{
    const sly_fields *const fields = wanted->fields;
    sly_text_format(source,
                    "#define SLEY_RECORD_SIZE %u\n#define SLEY_TILE %ld\n#define SLEY_TO %d\n#define SLEY_FROM "
                    "%d\n#define SLEY_LEAVES(X)",
                    fields->plain.size, tile_records(gpu, fields), wanted->to, wanted->from);
    for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++)
        sly_text_format(source, " X(%d, %d, %d)", leaves->offset, leaves->count, leaves->size);
    sly_text_add(source, "\n");
    sly_add_file(source, "blocks.h", sly_blocks_h);
}

static sley_status build(const sly_gpu *gpu, const form *wanted, void **function)
{
    sly_text source = {0};
    sly_text_format(&source,
                    "#define SLEY_WORD_SIZE %ld\n#define SLEY_PERIOD %ld\n#define SLEY_WIDE %ld\n"
                    "#define SLEY_THREADS %u\n#define SLEY_PER_THREAD %d\n#define SLEY_PATTERN_SIZE %d\n",
                    wanted->word_size, wanted->period, wanted->wide, gpu->limits.threads, PER_THREAD, SLY_PATTERN_SIZE);
    sly_add_language(&source, gpu->compiler->dialect.language);
    sly_add_file(&source, "loops.h", sly_loops_h);
    if (wanted->fields)
        add_block_kernel(gpu, &source, wanted);
    else
        sly_add_file(&source, "moves.h", sly_moves_h);
    const sley_status status = sly_build(gpu->compiler, &source, "sley_move", gpu->backend ? function : NULL);
    sly_text_free(&source);
    return status;
}

static sley_status find_or_build(sly_gpu *gpu, const form *wanted, void **function)
{
    sly_move_kernel *kernel = gpu->move_kernels;
    while (kernel && memcmp(&kernel->key, wanted, sizeof *wanted) != 0)
        kernel = kernel->next;
    if (kernel) {
        *function = kernel->function;
        return SLEY_OK;
    }
    kernel = malloc(sizeof *kernel);
    const sley_status status = kernel ? build(gpu, wanted, function) : sly_out_of_memory();
    if (status == SLEY_OK) {
        *kernel = (sly_move_kernel){*wanted, *function, gpu->move_kernels};
        gpu->move_kernels = kernel;
    } else {
        free(kernel);
    }
    return status;
}

static sley_status finish(sly_gpu *gpu, sly_move_launch *launch, form wanted)
{
    const sley_index blocks = sly_divide_up(launch->loops.count, wanted.fields ? tile_records(gpu, wanted.fields)
                                                                               : gpu->limits.threads * PER_THREAD);
    if (blocks > gpu->limits.blocks_x)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "%ld separate items are more than one grid can move",
                        launch->loops.count);
    launch->blocks = (unsigned)blocks;
    pthread_mutex_lock(&gpu->move_lock);
    const sley_status status = find_or_build(gpu, &wanted, &launch->function);
    pthread_mutex_unlock(&gpu->move_lock);
    return status;
}

/* Offsets and strides go in multiples of `unit` bytes. Returns whether any of them needs 64 bits. */
static bool set_loops(sly_move_launch *launch, const sly_move *move, sley_index unit, sley_index per_run)
{
    sley_index to_reach = (move->to.offset + move->run) / unit, from_reach = 0;
    launch->loops.count = sly_element_count(&move->loops) * per_run;
    launch->loops.per_run = per_run;
    launch->loops.run = move->run;
    launch->loops.to = move->to.offset / unit;
    launch->loops.from = move->from.offset / unit;
    launch->loops.rank = move->loops.rank;
    for (int axis = 0; axis < move->loops.rank; axis++) {
        launch->loops.size[axis] = move->loops.size[axis];
        launch->loops.to_stride[axis] = move->to.stride[axis] / unit;
        launch->loops.from_stride[axis] = move->from.stride[axis] / unit;
        to_reach += move->loops.size[axis] * launch->loops.to_stride[axis];
        from_reach += move->loops.size[axis] * labs(launch->loops.from_stride[axis]);
    }
    return sly_max(launch->loops.count, sly_max(to_reach, from_reach)) > INT32_MAX;
}

static sley_status prepare_words(sly_gpu *gpu, sly_move_launch *launch, const sly_move *move, sley_index word_size)
{
    const bool wide = set_loops(launch, move, word_size, move->run / word_size);
    return finish(gpu, launch, (form){.word_size = word_size, .wide = wide});
}

static sley_status run(sly_gpu *gpu, sley_status prepared, const sly_move_launch *launch, void *to, const void *from)
{
    return prepared == SLEY_OK && gpu->backend ? gpu->run_move(gpu, launch, to, from) : prepared;
}

sley_status sly_gpu_copy(sly_gpu *gpu, void *to, const void *from, const sly_move *move)
{
    sly_move_launch launch = {0};
    return run(gpu, prepare_words(gpu, &launch, move, sly_move_alignment(move, CHUNK)), &launch, to, from);
}

static int kind_of_side(const sly_block_move *move, const sly_blocking *side)
{
    return move->positions.loops.rank == 0 && side->width_log == 0 && side->stride == move->fields->plain.size
               ? PLAIN_RUN
               : ANY_SIDE;
}

/* The two sides' sly_blocking and the constant travel in the place of the pattern. */
sley_status sly_gpu_move_blocks(sly_gpu *gpu, void *to, const void *from, const sly_block_move *move)
{
    const struct {
        sly_blocking to, from;
        uint64_t constant;
    } sides = {move->to, move->from, move->constant};
    sly_move_launch launch = {0};
    memcpy(launch.pattern, &sides, sizeof sides);
    const bool wide = set_loops(&launch, &move->positions, 1, move->positions.run);
    const form wanted = {move->fields->plain.alignment,
                         0,
                         wide,
                         move->fields,
                         from ? kind_of_side(move, &move->to) : ANY_SIDE,
                         from ? kind_of_side(move, &move->from) : NO_SIDE};
    return run(gpu, finish(gpu, &launch, wanted), &launch, to, from);
}

/* The period in chunks, or 0 if the fill must go word by word. */
static sley_index chunk_period(const sly_move *move, sly_pattern pattern)
{
    const sley_index period = pattern.size / sly_min(pattern.size & -pattern.size, CHUNK);
    for (int axis = 0; axis < move->loops.rank; axis++)
        if (move->to.stride[axis] % pattern.size != 0)
            return 0;
    return move->run >= SHORTEST_CHUNKED_RUN && period * CHUNK <= SLY_PATTERN_SIZE ? period : 0;
}

static sley_status prepare_chunks(sly_gpu *gpu, sly_move_launch *launch, const sly_move *move, sly_pattern pattern,
                                  sley_index period)
{
    sley_index latest_start = move->to.offset % CHUNK; /* of a run, in its first chunk */
    for (int axis = 0; axis < move->loops.rank; axis++)
        if (move->to.stride[axis] % CHUNK != 0)
            latest_start = CHUNK - 1;
    const sley_index phase = pattern.size - move->to.offset % pattern.size;
    for (sley_index byte = 0; byte < period * CHUNK; byte++)
        launch->pattern[byte] = pattern.bytes[(phase + byte) % pattern.size];
    const bool wide = set_loops(launch, move, 1, sly_divide_up(latest_start + move->run, CHUNK));
    return finish(gpu, launch, (form){.word_size = CHUNK, .period = period, .wide = wide});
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

static sley_status prepare_fill(sly_gpu *gpu, sly_move_launch *launch, const sly_move *move, sly_pattern pattern,
                                sley_index part)
{
    const sley_index period = chunk_period(move, pattern);
    *launch = (sly_move_launch){0};
    if (period > 0)
        return prepare_chunks(gpu, launch, move, pattern, period);

    const sley_index start = part * SLY_PATTERN_SIZE, size = sly_min(pattern.size - start, SLY_PATTERN_SIZE);
    const sly_move words = size == pattern.size ? *move : part_of_each_element(move, pattern.size, start, size);
    /* A pattern whose size is a power of two is repeated to make wider words. */
    const sley_index length = sly_is_power_of_two(size) ? sly_max(size, CHUNK) : size;
    const sley_index word_size = sly_move_alignment(&words, sly_min(length & -length, CHUNK));
    for (sley_index byte = 0; byte < length; byte++)
        launch->pattern[byte] = pattern.bytes[start + byte % size];
    launch->pattern_words = (unsigned)(length / word_size);
    return prepare_words(gpu, launch, &words, word_size);
}

/* A pattern too large for a kernel's parameters is written in parts, with a launch for each. */
sley_status sly_gpu_fill(sly_gpu *gpu, void *to, const sly_move *move, sly_pattern pattern)
{
    sley_status status = SLEY_OK;
    for (sley_index part = 0; status == SLEY_OK && part * SLY_PATTERN_SIZE < pattern.size; part++) {
        sly_move_launch launch;
        status = run(gpu, prepare_fill(gpu, &launch, move, pattern, part), &launch, to, NULL);
    }
    return status;
}
