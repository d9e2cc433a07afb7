/* One time loop, before its port and at each stage of it. docs/tutorial.md goes from one to the next. */
#ifndef VERSIONS_H
#define VERSIONS_H

#include "soil.h"

/* Advances field->water, and returns its sum. */
typedef double version(land *field, const weather *sky, int steps);

version run_plain, run_wrapped, run_resident, run_views;

/* For the versions that step on the program's own memory. */
void swap_water(land *field);
double total_water(const land *field);

#endif
