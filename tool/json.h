/* Writes one JSON value to stdout, a piece at a time. A key is NULL inside an array, and at the top. */
#ifndef TOOL_JSON_H
#define TOOL_JSON_H

#include <sley/types.h>

/* `bracket` is that of an object or of an array. */
void json_open(const char *key, char bracket);
void json_close(char bracket);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void json_text(const char *key, const char *text);
void json_number(const char *key, sley_index number);
void json_truth(const char *key, bool truth);

#endif
