/* Runs a kernel's bytecode in place of its watched loop. It sees every access, and knows what each pointer was made
 * from, so its findings are exact and one run is enough:
 *
 *     launch.c       the arguments, and a tile's threads
 *     execute.c      instructions
 *     evaluate.c     their operands, with arithmetic.c, math.c, library.c and views.c
 *     bounds.c       what an address may reach
 *     memory.c       loads, stores and copies, which carry the tags of value.h
 *     clock.c        which earlier accesses may run at the same time as this one
 *     races.c        two of those to an argument or a shared array
 *     variables.c    two turns of a sley_for that meet in a variable, and its reductions
 *     findings.c     the words for what it finds */
#ifndef SLY_BACKEND_CHECK_INTERPRETER_H
#define SLY_BACKEND_CHECK_INTERPRETER_H

#include "backend/check/checked_launch.h"

/* Reads SLEY_CHECK_INTERPRET. */
sley_status sly_configure_interpreter(void);

/* Sets the launch's machine, or leaves it NULL if the watched loop is to run. The launch has its regions. */
sley_status sly_start_interpreter(sly_checked_launch *checked);

/* Accepts a launch that has no machine, or half of one. */
void sly_stop_interpreter(sly_checked_launch *checked);

/* Runs the index, or the tile, that the launch has reached. A finding ends the run. */
void sly_interpret_index(sly_checked_launch *checked, const sley_index *index);

#endif
