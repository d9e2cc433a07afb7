#include "algorithm/segmented/heads.h"

#include "algorithm/changes.h"

enum { OFFSETS_IN_BATCH = SLY_BATCH_BYTES / sizeof(int64_t) };

typedef struct offset_check {
    const sly_access *offsets;
    sley_index count; /* of the elements */
    sly_index_error *index_error;
} offset_check;

static void check_segments(const void *shared, sly_range segments)
{
    const offset_check *const check = shared;
    sly_batch buffer;
    for (; segments.begin < segments.end; segments.begin += OFFSETS_IN_BATCH - 1) {
        const sley_index count = sly_min(segments.end - segments.begin, OFFSETS_IN_BATCH - 1);
        const int64_t *const offsets = sly_view_elements(
            buffer.bytes, check->offsets, (sly_range){segments.begin, segments.begin + count + 1}, SLEY_INT64);
        for (sley_index k = 0; k < count; k++)
            if (offsets[k] < 0 || offsets[k] > offsets[k + 1] || offsets[k + 1] > check->count)
                sly_note_index_error(check->index_error, SLY_INDEX_ERROR_SEGMENT, segments.begin + k, offsets[k + 1],
                                     check->count);
    }
}

sley_status sly_segmentation_of(sly_segmentation *segmentation, const sly_computation *job)
{
    const sly_operand *const marks = &job->operands[SLY_OFFSETS];
    const sley_index count = sly_length(job->form == SLY_BY_KEYS ? marks : &job->operands[SLY_RESULTS]);
    segmentation->form = job->form;
    segmentation->covered = (sly_range){0, count};
    if (job->form == SLY_ALONG_AXIS)
        segmentation->count = sly_axis_length(job);
    if (job->form == SLY_BY_KEYS || job->form == SLY_BY_SEGMENTS)
        segmentation->marks = sly_access_of(marks, 0);
    if (job->form != SLY_BY_SEGMENTS)
        return SLEY_OK;

    const sley_index segments = sly_length(marks) - 1;
    sly_index_error index_error = {0};
    sly_share_work(check_segments, &(offset_check){&segmentation->marks, count, &index_error}, segments, 8 * segments);
    segmentation->count = segments + 1;
    segmentation->covered =
        (sly_range){sly_read_position(&segmentation->marks, 0), sly_read_position(&segmentation->marks, segments)};
    return sly_explain_index_error(&index_error);
}

static void mark(sly_heads *heads, sley_index number)
{
    const uint64_t place = (uint64_t)(number - heads->numbers.begin);
    heads->words[place / 64] |= (uint64_t)1 << place % 64;
}

/* The last offset is not before the chunk's end. */
static void mark_offsets(sly_heads *heads, const sly_segmentation *segments)
{
    sley_index first = 0;
    for (sley_index candidates = segments->count; candidates > 1; candidates -= candidates / 2)
        if (sly_read_position(&segments->marks, first + candidates / 2 - 1) < heads->numbers.begin)
            first += candidates / 2;
    sly_batch buffer;
    for (sley_index count = 16;; first += count) {
        count = sly_min(sly_min(2 * count, OFFSETS_IN_BATCH), segments->count - first);
        const int64_t *const offsets =
            sly_view_elements(buffer.bytes, &segments->marks, (sly_range){first, first + count}, SLEY_INT64);
        for (sley_index k = 0; k < count; k++) {
            if (offsets[k] >= heads->numbers.end)
                return;
            mark(heads, offsets[k]);
        }
    }
}

/* The product gathers the lowest bits of eight bytes in its top one. */
static void mark_changes(sly_heads *heads, const sly_access *keys)
{
    enum { BATCH = 2048 };
    bool changes[BATCH];
    for (sley_index done = 0, all = heads->numbers.end - heads->numbers.begin; done < all; done += BATCH) {
        const sley_index first = heads->numbers.begin + done, count = sly_min(all - done, BATCH);
        sly_find_changes(changes, keys, (sly_range){first, first + count});
        memset(changes + count, 0, (size_t)(-count & 63));
        for (sley_index at = 0; at < count; at += 64) {
            uint64_t word = 0;
#pragma GCC unroll 8
            for (int byte = 0; byte < 8; byte++)
                word |= sly_bits_at(changes + at, byte, 8) * 0x0102040810204080U >> 56 << 8 * byte;
            heads->words[(done + at) / 64] = word;
        }
    }
}

void sly_find_heads(sly_heads *heads, const sly_segmentation *segmentation, sly_range numbers)
{
    heads->numbers = numbers;
    memset(heads->words, 0, (size_t)((numbers.end - numbers.begin) / 64 + 1) * sizeof *heads->words);
    if (segmentation->form == SLY_BY_KEYS) {
        mark_changes(heads, &segmentation->marks);
    } else if (segmentation->form == SLY_BY_SEGMENTS) {
        mark_offsets(heads, segmentation);
    } else {
        for (sley_index k = sly_round_up(numbers.begin, segmentation->count); k < numbers.end; k += segmentation->count)
            mark(heads, k);
    }
    mark(heads, numbers.end);
}

sley_index sly_count_heads(const sly_heads *heads)
{
    sley_index count = -1;
    for (sley_index word = 0; word <= (heads->numbers.end - heads->numbers.begin) / 64; word++)
        count += __builtin_popcountll(heads->words[word]);
    return count;
}

sley_index sly_last_head(const sly_heads *heads)
{
    const sley_index end = heads->numbers.end - heads->numbers.begin;
    sley_index word = end / 64;
    uint64_t bits = heads->words[word] ^ (uint64_t)1 << end % 64;
    while (bits == 0 && word > 0)
        bits = heads->words[--word];
    return bits ? heads->numbers.begin + word * 64 + 63 - __builtin_clzll(bits) : -1;
}
