/* The parts of the C library, and of gcc's, that can't be written as plain functions in device/prelude. */
#ifndef SLY_COMPILE_LIBRARY_H
#define SLY_COMPILE_LIBRARY_H

#include "compile/parse/parser.h"

/* For one of their names, what parses its arguments; else NULL. */
sly_form_parser *sly_find_library_form(const sly_token *name);

#endif
