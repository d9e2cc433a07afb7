/* Values in XML's attributes. Numbers are written and read as in the C locale, whatever the program's. */
#ifndef SLY_INTEROP_VTK_XML_H
#define SLY_INTEROP_VTK_XML_H

#include "base/text.h"
#include "layout/type.h"

#define SLY_XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/* Appends ` name="value"`. The value has passed sly_check_name. */
void sly_add_attribute(sly_text *xml, const char *name, const char *value);

/* The same for finite numbers, with spaces between them. Each reads back exactly. */
void sly_add_reals_attribute(sly_text *xml, const char *name, const double *values, int count);

/* NaN unless the text is one number. */
sley_status sly_parse_real(double *value, sly_phrase text);

#endif
