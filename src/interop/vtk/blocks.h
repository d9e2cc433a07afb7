/* The numbers of a piece, laid out as markup.h says. A few MiB of rows at a time leave the device, each only once, and
 * are dealt out to the columns' blocks. */
#ifndef SLY_INTEROP_VTK_BLOCKS_H
#define SLY_INTEROP_VTK_BLOCKS_H

#include "base/file.h"
#include "interop/vtk/table.h"

/* The blocks start at *position in the file, which becomes their end. `call` is the public one. */
sley_status sly_write_vtk_blocks(const sly_writer *file, sley_index *position, const char *call,
                                 const sly_vtk_table *table);

#endif
