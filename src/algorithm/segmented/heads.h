/* Finds a job's heads on the CPU, a chunk at a time. */
#ifndef SLY_ALGORITHM_SEGMENTED_HEADS_H
#define SLY_ALGORITHM_SEGMENTED_HEADS_H

#include "algorithm/segmented/segmented.h"

typedef struct sly_segmentation {
    int form;
    sly_access marks;  /* the offsets or the keys */
    sley_index count;  /* of the offsets, or of the elements in a row */
    sly_range covered; /* the elements that belong to a segment */
} sly_segmentation;

/* A job along an axis must be along rows. Fails if an offset is wrong. */
sley_status sly_segmentation_of(sly_segmentation *segmentation, const sly_computation *job);

enum { SLY_HEADS_CHUNK = 1 << 15 };

/* A bit for each element of a chunk. */
typedef struct sly_heads {
    sly_range numbers;
    uint64_t words[SLY_HEADS_CHUNK / 64 + 1];
} sly_heads;

void sly_find_heads(sly_heads *heads, const sly_segmentation *segmentation, sly_range numbers);
sley_index sly_count_heads(const sly_heads *heads);

/* -1 if there is none. */
sley_index sly_last_head(const sly_heads *heads);

/* The first from this element on, or else the chunk's end, which has a bit too. */
static inline sley_index sly_next_head(const sly_heads *heads, sley_index number)
{
    const uint64_t place = (uint64_t)(number - heads->numbers.begin);
    uint64_t word = place / 64, bits = heads->words[word] >> place % 64 << place % 64;
    while (bits == 0)
        bits = heads->words[++word];
    return heads->numbers.begin + (sley_index)word * 64 + __builtin_ctzll(bits);
}

#endif
