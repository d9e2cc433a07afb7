/* The text of device code that the build embeds: <sley/vectors.h>, and the files in device/. */
#ifndef SLY_COMPILE_EMBEDDED_H
#define SLY_COMPILE_EMBEDDED_H

extern const char sly_vectors_h[], sly_c_library_h[], sly_views_cuh[], sly_entry_cuh[], sly_moves_cuh[];

#endif
