/* Tile memory on the checking device. Its arrays are plain C arrays, so their reads can't be seen. Their writes are
 * found by comparing them after each thread, and a read of what another thread writes shows when a second run takes the
 * threads backwards: the state after each phase must be the same. */
#include "backend/check/checked_launch.h"
#include "backend/check/memory.h"
#include "base/util.h"

enum { BY_ATOMICS = UINT16_MAX };

static unsigned char *copy_of(const sly_tile *tile, const sly_tile_array *array)
{
    return (unsigned char *)tile->copies.data + array->start;
}

/* For each shared byte, 1 more than the thread that has written it in this phase. */
static uint16_t *writers_of(const sly_tile *tile, const sly_tile_array *array)
{
    return (uint16_t *)(void *)tile->writers.data + array->start;
}

void sly_start_tile(sly_checked_launch *checked)
{
    sly_tile *const tile = &checked->tile;
    tile->array_count = 0;
    tile->copies.size = tile->writers.size = 0;
    tile->started = 0;
    tile->site = NULL;
    tile->phase++;
}

sley_status sly_add_tile_array(sly_checked_launch *checked, sly_tile_array array)
{
    sly_tile *const tile = &checked->tile;
    array.start = tile->copies.size;
    tile->arrays[tile->array_count++] = array;
    if (array.is_own)
        return SLEY_OK;
    memset(array.bytes, checked->poison, array.size);
    sly_text_add_bytes(&tile->copies, array.bytes, array.size);
    char *const writers = sly_text_extend(&tile->writers, array.size * sizeof(uint16_t));
    if (writers)
        memset(writers, 0, array.size * sizeof(uint16_t));
    return writers ? sly_text_status(&tile->copies) : sly_out_of_memory();
}

static sley_status fail_to_share(const sly_checked_launch *checked, const sly_tile_array *array, size_t byte, int other)
{
    const sly_job *const job = checked->job;
    const sley_index first = checked->number - checked->number % job->threads;
    const sly_phrase who = other == BY_ATOMICS
                               ? sly_phrase_of("an atomic operation")
                               : sly_phrase_of("index %s", sly_describe_numbered(job, first + other - 1).text);
    return sly_fail(SLEY_ERROR_CHECK,
                    "%s: a race in this phase: index %s and %s both write element %zu of shared array %s",
                    checked->tile.site, sly_describe_numbered(job, checked->number).text, who.text,
                    byte / array->element_size, array->name);
}

static sley_status claim_changes(sly_checked_launch *checked, const sly_tile_array *array)
{
    enum { STEP = 64 };
    const sly_tile *const tile = &checked->tile;
    unsigned char *const copy = copy_of(tile, array);
    uint16_t *const writers = writers_of(tile, array);
    const int me = (int)(checked->number % checked->job->threads) + 1;
    for (size_t start = 0; start < array->size; start += STEP) {
        const size_t end = start + STEP < array->size ? start + STEP : array->size;
        for (size_t byte = memcmp(copy + start, array->bytes + start, end - start) ? start : end; byte < end; byte++) {
            if (copy[byte] == array->bytes[byte])
                continue;
            if (!tile->site)
                return sly_fail(SLEY_ERROR_CHECK, "element %zu of shared array %s is written outside a phase",
                                byte / array->element_size, array->name);
            if (writers[byte] != 0 && writers[byte] != BY_ATOMICS)
                return fail_to_share(checked, array, byte, writers[byte]);
            writers[byte] = writers[byte] ? BY_ATOMICS : (uint16_t)me;
            copy[byte] = array->bytes[byte];
        }
    }
    return SLEY_OK;
}

sley_status sly_check_tile_writes(sly_checked_launch *checked)
{
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < checked->tile.array_count; k++) {
        const sly_tile_array *const array = &checked->tile.arrays[k];
        if (!array->is_own && memcmp(copy_of(&checked->tile, array), array->bytes, array->size) != 0)
            status = claim_changes(checked, array);
    }
    return status;
}

sley_status sly_note_tile_atomic(sly_checked_launch *checked, const unsigned char *address, int size)
{
    const sly_tile *const tile = &checked->tile;
    for (const sly_tile_array *array = tile->arrays; array < tile->arrays + tile->array_count; array++) {
        const size_t first = (uintptr_t)address - (uintptr_t)array->bytes;
        for (size_t byte = first; !array->is_own && byte < array->size && byte < first + (size_t)size; byte++) {
            uint16_t *const writer = writers_of(tile, array) + byte;
            if (*writer != 0 && *writer != BY_ATOMICS)
                return fail_to_share(checked, array, byte, *writer);
            *writer = BY_ATOMICS;
        }
    }
    return SLEY_OK;
}

static uint64_t hash_of(const unsigned char *bytes, size_t size)
{
    uint64_t hash = sly_hash(bytes + size / 8 * 8, size % 8), word;
    for (size_t at = 0; at + 8 <= size; at += 8) {
        memcpy(&word, bytes + at, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}

/* A struct's padding may differ between runs, and so may anything once an atomic operation has returned a value. */
sley_status sly_end_phase(sly_checked_launch *checked)
{
    sly_tile *const tile = &checked->tile;
    uint64_t state = tile->hash_of_writes;
    for (const sly_tile_array *array = tile->arrays; array < tile->arrays + tile->array_count; array++)
        state = 31 * state + (array->is_struct ? 0 : hash_of(array->bytes, array->size));
    if (tile->writers.size > 0)
        memset(tile->writers.data, 0, tile->writers.size);
    tile->hash_of_writes = 0;
    if (checked->run == SLY_WATCH_ALL && !checked->has_atomics)
        sly_text_add_bytes(&tile->states, &state, sizeof state);
    if (checked->run != SLY_REVERSE_THREADS || tile->states_compared == tile->states.size)
        return sly_text_status(&tile->states);

    tile->states_compared += sizeof state;
    if (memcmp(tile->states.data + tile->states_compared - sizeof state, &state, sizeof state) == 0)
        return SLEY_OK;
    return sly_fail(
        SLEY_ERROR_CHECK,
        "%s: a race in this phase: what tile %s computes depends on the order of its threads, as one reads an "
        "element of a shared array that another writes",
        tile->site, sly_describe_tile(checked->job, checked->number).text);
}
