#include "backend/gpu/moves.h"

#include "base/util.h"
#include "compile/embedded.h"

#include <string.h>

enum { PER_THREAD = 4, CHUNK = 16, WORD_SIZES = 5, SHORTEST_CHUNKED_RUN = 64 };

typedef struct form {
    sley_index word_size;
    sley_index period; /* of the pattern, in chunks; 0 for the kernel that moves words */
    bool wide;
} form;

static sley_status build(const sly_loader *loader, form wanted, void **function)
{
    sly_text source = {0}, binary = {0};
    sly_text_format(&source,
                    "#define SLEY_WORD_SIZE %ld\n#define SLEY_PERIOD %ld\n#define SLEY_WIDE %d\n"
                    "#define SLEY_THREADS %d\n#define SLEY_PER_THREAD %d\n#define SLEY_PATTERN_SIZE %d\n"
                    "#line 1 \"sley/moves.cuh\"\n%s",
                    wanted.word_size, wanted.period, wanted.wide, SLY_MOVE_THREADS, PER_THREAD, SLY_PATTERN_SIZE,
                    sly_moves_cuh);
    sley_status status = sly_nvrtc_build(&loader->nvrtc, &binary, &source);
    if (status == SLEY_OK && loader->load)
        status = loader->load(&binary, "sley_move", function);
    sly_text_free(&binary);
    sly_text_free(&source);
    return status;
}

static sley_status finish(sly_mover *mover, sly_move_launch *launch, form wanted)
{
    const sley_index blocks = sly_divide_up(launch->loops.count, (sley_index)SLY_MOVE_THREADS * PER_THREAD);
    const sley_index slot =
        2 * (wanted.period ? WORD_SIZES - 1 + wanted.period : sly_log2(wanted.word_size)) + wanted.wide;
    if (blocks > INT32_MAX)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "%ld separate words are more than one grid can move",
                        launch->loops.count);
    launch->blocks = (unsigned)blocks;

    pthread_mutex_lock(&mover->lock);
    const sley_status status = mover->is_built[slot] ? SLEY_OK : build(mover->loader, wanted, &mover->functions[slot]);
    mover->is_built[slot] = status == SLEY_OK;
    launch->function = mover->functions[slot];
    pthread_mutex_unlock(&mover->lock);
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

static sley_status prepare_words(sly_mover *mover, sly_move_launch *launch, const sly_move *move, sley_index word_size)
{
    const bool wide = set_loops(launch, move, word_size, move->run / word_size);
    return finish(mover, launch, (form){word_size, 0, wide});
}

sley_status sly_prepare_copy(sly_mover *mover, sly_move_launch *launch, const sly_move *move)
{
    *launch = (sly_move_launch){0};
    return prepare_words(mover, launch, move, sly_move_alignment(move, CHUNK));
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

static sley_status prepare_chunks(sly_mover *mover, sly_move_launch *launch, const sly_move *move, sly_pattern pattern,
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
    return finish(mover, launch, (form){CHUNK, period, wide});
}

sley_index sly_fill_parts(sly_pattern pattern)
{
    return sly_divide_up(pattern.size, SLY_PATTERN_SIZE);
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

sley_status sly_prepare_fill(sly_mover *mover, sly_move_launch *launch, const sly_move *move, sly_pattern pattern,
                             sley_index part)
{
    const sley_index period = chunk_period(move, pattern);
    *launch = (sly_move_launch){0};
    if (period > 0)
        return prepare_chunks(mover, launch, move, pattern, period);

    const sley_index start = part * SLY_PATTERN_SIZE, size = sly_min(pattern.size - start, SLY_PATTERN_SIZE);
    const sly_move words = size == pattern.size ? *move : part_of_each_element(move, pattern.size, start, size);
    /* A pattern whose size is a power of two is repeated to make wider words. */
    const sley_index length = sly_is_power_of_two(size) ? sly_max(size, CHUNK) : size;
    const sley_index word_size = sly_move_alignment(&words, sly_min(length & -length, CHUNK));
    for (sley_index byte = 0; byte < length; byte++)
        launch->pattern[byte] = pattern.bytes[start + byte % size];
    launch->pattern_words = (unsigned)(length / word_size);
    return prepare_words(mover, launch, &words, word_size);
}
