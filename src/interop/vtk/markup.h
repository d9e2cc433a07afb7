/* The XML of a piece, whose numbers follow it as raw bytes, and of the index that lists several ranks' pieces. */
#ifndef SLY_INTEROP_VTK_MARKUP_H
#define SLY_INTEROP_VTK_MARKUP_H

#include "interop/vtk/table.h"

#include <sley/detail/companion.h>

/* After the head comes a block for each column, and for particles three more: the positions, and two lists that make
 * each particle a vertex. A block is its size as a uint64_t, and then its bytes. The tail follows them. */
void sly_add_piece_head(sly_text *xml, const sley_vtk_ *save, const sly_vtk_table *table);
#define SLY_VTK_PIECE_TAIL "\n  </AppendedData>\n</VTKFile>\n"

/* An index is its head, an entry for each piece, and its tail. The head is the same on all ranks, if they agree. */
void sly_add_index_head(sly_text *xml, const sley_vtk_ *save, const sly_vtk_table *table);
void sly_add_index_entry(sly_text *xml, const sley_vtk_ *save, int piece, const char *file_name);
void sly_add_index_tail(sly_text *xml, const sley_vtk_ *save);

#endif
