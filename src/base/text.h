/* A growing run of bytes that always ends in a zero. Lack of memory sticks, so one check at the end is enough. */
#ifndef SLY_BASE_TEXT_H
#define SLY_BASE_TEXT_H

#include "base/error.h"

#include <stdbool.h>

typedef struct sly_text {
    char *data; /* NULL until something is added */
    size_t size, capacity;
    bool failed;
} sly_text;

/* Adds `size` bytes for the caller to write, and returns them; NULL if memory has run out. */
char *sly_text_extend(sly_text *text, size_t size);

void sly_text_add_bytes(sly_text *text, const void *bytes, size_t size);
void sly_text_add(sly_text *text, const char *string);
SLY_PRINTF(2, 3) void sly_text_format(sly_text *text, const char *format, ...);

sley_status sly_text_status(const sly_text *text);
/* Appends each of the lines, after so many spaces. */
void sly_text_add_indented(sly_text *text, const char *lines, int indent);

void sly_text_free(sly_text *text);

/* The bytes in the UTF-8 character that starts here, in a string; 0 if none does. */
int sly_utf8_length(const char *character);

#endif
