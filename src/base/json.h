/* JSON's strings. */
#ifndef SLY_BASE_JSON_H
#define SLY_BASE_JSON_H

#include "base/text.h"

/* Appends it in quotes. Bytes that are not UTF-8 become U+FFFD. */
void sly_text_add_json(sly_text *text, const char *string);

#endif
