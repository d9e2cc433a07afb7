/* Which values and branches are the same for neighbouring indices.
 *
 * Each expression, variable and branch of the lowered code gets `varies`, with a bit for each of the kernel's axes
 * along which it may differ. So 0 is uniform over the launch. In a tile kernel the bits are for the threads of one
 * tile.
 *
 * A value varies with its operands, and a variable also with the branches that decide which assignments it gets. Memory
 * that is only read varies with its address, and other memory along every axis. */
#ifndef SLY_COMPILE_UNIFORMITY_H
#define SLY_COMPILE_UNIFORMITY_H

#include "compile/tree/tree.h"

void sly_analyse_uniformity(const sly_module *module);

#endif
