/* A *window* is a small array that stands in for the part of a view around a kernel's indices. A view can have one if
 * it holds numbers, has two or three axes, and is named only in `sley_at`, in `sley_size`, or as the argument of a
 * helper that does the same. These work on the parser's tree. */
#ifndef SLY_COMPILE_WINDOWS_H
#define SLY_COMPILE_WINDOWS_H

#include "compile/tree/tree.h"

/* Returns a bit for each parameter that can. `tied` gets, for each, those that reach the same parameter of a helper:
 * they must all have windows, or none. */
uint64_t sly_find_windowed_views(const sly_module *module, uint64_t *tied);

/* The arguments that stand for a window: a pointer to an element of its first plane; and as longs, that element's two
 * indices in the view, and the elements between rows and between planes. */
enum { SLY_WINDOW_START, SLY_WINDOW_ROW, SLY_WINDOW_COLUMN, SLY_WINDOW_PITCH, SLY_WINDOW_PLANE, SLY_WINDOW_ARGUMENTS };

/* The body then takes those for each of the views, after its own, and reads only their sizes from the views. */
void sly_pass_windows(const sly_module *module, uint64_t views);

#endif
