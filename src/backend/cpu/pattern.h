/* Writes a repeating pattern with whole, aligned vectors, whatever the pattern's size and the memory's alignment. */
#ifndef SLY_BACKEND_CPU_PATTERN_H
#define SLY_BACKEND_CPU_PATTERN_H

#include "backend/backend.h"
#include "backend/cpu/stream.h"

enum { SLY_MOST_PERIOD = 16 * SLY_LINE };

typedef struct sly_brush {
    sly_pattern pattern;
    int loop; /* the SLEY_LOOP_... whose instructions it may use */
    bool streams, uses_memset;
    sley_index period;                  /* of the pattern in bytes, as whole lines; 0 if that would be too long */
    char repeated[2 * SLY_MOST_PERIOD]; /* two periods, so that one can start anywhere in the first */
} sly_brush;

void sly_load_brush(sly_brush *brush, sly_pattern pattern, int loop, bool streams);

/* `phase` is the byte of the pattern that comes first. */
void sly_paint(const sly_brush *brush, char *to, sley_index phase, sley_index size);

#endif
