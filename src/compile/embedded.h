/* The text of device code that the build embeds: the public headers that it shares, and the files in device/. */
#ifndef SLY_COMPILE_EMBEDDED_H
#define SLY_COMPILE_EMBEDDED_H

extern const char sly_vectors_h[], sly_list_h[], sly_record_struct_h[], sly_c_library_h[], sly_records_h[];
extern const char sly_views_cuh[], sly_entry_cuh[], sly_loops_cuh[], sly_moves_cuh[], sly_blocks_cuh[];

#endif
