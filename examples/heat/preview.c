#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "preview.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_ROWS = 48, MOST_COLUMNS = 72 };

/* 0 for the lowest value and for NaN, up to levels - 1. */
static int level_of(float value, float lowest, float highest, int levels)
{
    const float level = (value - lowest) / (highest - lowest) * (float)levels;
    if (level >= (float)levels)
        return levels - 1;
    return level > 0 ? (int)level : 0;
}

/* A character is twice as tall as it is wide, so it shows two samples: as a half block, or as their mean. */
static void draw_pair(float upper, float lower, float lowest, float highest, bool in_colour)
{
    static const int colours[] = {16, 17, 54, 55, 91, 127, 162, 167, 203, 209, 215, 221, 228, 230}; /* of xterm's 256 */
    static const char shades[] = " .:-=+*#%@";
    const int colour_count = sizeof colours / sizeof *colours;
    if (in_colour)
        printf("\033[38;5;%d;48;5;%dm\xe2\x96\x80", colours[level_of(upper, lowest, highest, colour_count)],
               colours[level_of(lower, lowest, highest, colour_count)]);
    else
        putchar(shades[level_of((upper + lower) / 2, lowest, highest, sizeof shades - 1)]);
}

static sley_array every_nth(sley_array field, int axis, sley_index step)
{
    const sley_index size = field.extent.size[axis], count = (size + step - 1) / step;
    return sley_slice(field, axis, (size - 1 - (count - 1) * step) / 2, count, step);
}

void print_preview(sley_array field)
{
    const sley_index down = (field.extent.size[0] + MOST_ROWS - 1) / MOST_ROWS;
    const sley_index across = (field.extent.size[1] + MOST_COLUMNS - 1) / MOST_COLUMNS;
    const sley_index step = down > across ? down : across;
    const sley_array sampled = every_nth(every_nth(field, 0, step), 1, step);
    const sley_index rows = sampled.extent.size[0], columns = sampled.extent.size[1];
    const bool in_colour = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");

    float samples[MOST_ROWS * MOST_COLUMNS], lowest = INFINITY, highest = -INFINITY;
    sley_must(sley_download(samples, sizeof samples / sizeof *samples, sampled));
    for (sley_index k = 0; k < rows * columns; k++) {
        lowest = fminf(lowest, samples[k]);
        highest = fmaxf(highest, samples[k]);
    }
    for (sley_index y = 0; y < rows; y += 2) {
        const float *const upper = samples + y * columns, *const lower = y + 1 < rows ? upper + columns : upper;
        for (sley_index x = 0; x < columns; x++)
            draw_pair(upper[x], lower[x], lowest, highest, in_colour);
        puts(in_colour ? "\033[0m" : "");
    }
    printf("shaded from %.4g to %.4g\n", lowest, highest);
}
