/* The text of device code that the build embeds: the public headers that it shares, and the files in device/. */
#ifndef SLY_COMPILE_EMBEDDED_H
#define SLY_COMPILE_EMBEDDED_H

/* The prelude, which is parsed as the program is. */
extern const char sly_c_language_h[], sly_c_limits_h[], sly_c_math_h[], sly_iso646_h[];
extern const char sly_glibc_h[], sly_mingw_h[];
extern const char sly_c_bits_h[], sly_c_ctype_h[], sly_c_string_h[], sly_c_stdlib_h[];
extern const char sly_c_complex_h[], sly_complex_float_h[], sly_complex_double_h[];
extern const char sly_language_h[], sly_vectors_h[], sly_vector_functions_h[], sly_random_h[], sly_cell_grid_h[];

/* The math functions of the host's loops, which generated CPU code has too. */
extern const char sly_exp_log_h[], sly_power_h[], sly_sin_cos_h[], sly_trigonometry_h[];
extern const char sly_inline_math_start_h[], sly_inline_math_h[];

/* These go straight to a device compiler. */
extern const char sly_cuda_cuh[], sly_opencl_cl[], sly_integers_h[], sly_simd_h[], sly_unaligned_moves_h[];
extern const char sly_generated_h[], sly_context_h[], sly_views_h[], sly_atomics_h[], sly_entry_h[];
extern const char sly_warp_h[], sly_groups_h[], sly_tile_status_cuh[], sly_handover_cuh[], sly_reduce_h[];

#endif
