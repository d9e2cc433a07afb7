/* The text of device code that the build embeds: the public headers that it shares, and the files in device/. */
#ifndef SLY_COMPILE_EMBEDDED_H
#define SLY_COMPILE_EMBEDDED_H

/* The token pass reads these as it reads the program. */
extern const char sly_vectors_h[], sly_list_h[], sly_record_struct_h[], sly_c_library_h[], sly_records_h[];
extern const char sly_c_math_h[], sly_iso646_h[], sly_language_h[], sly_vector_functions_h[], sly_random_h[];
extern const char sly_opencl_views_h[], sly_checked_views_h[];

/* These go straight to a device compiler. */
extern const char sly_cuda_cuh[], sly_opencl_cl[], sly_views_cuh[], sly_views_cl[];
extern const char sly_integers_h[], sly_context_h[], sly_shape_h[], sly_entry_h[];
extern const char sly_atomics_h[], sly_reduce_h[], sly_plain_c_cuh[];
extern const char sly_loops_h[], sly_fill_h[], sly_blocks_h[], sly_copy_h[], sly_convert_h[];

#endif
