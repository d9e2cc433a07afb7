/* The part of libpng 1.6 that Sley calls. It is declared here so that building Sley needs no libpng. */
#ifndef SLY_INTEROP_PNG_LIBPNG_H
#define SLY_INTEROP_PNG_LIBPNG_H

#include "base/error.h"

struct png_struct_def;
struct png_info_def;
struct png_color_struct;
struct png_color_16_struct;
typedef struct png_struct_def sly_png;
typedef struct png_info_def sly_png_info;

typedef void sly_png_complaint(sly_png *png, const char *message);

#define SLY_PNG_CONSTANTS(X) X(PNG_COLOR_TYPE_PALETTE, 3) X(PNG_UINT_31_MAX, 0x7fffffff)

#define SLY_PNG_FUNCTIONS(X)                                                                                           \
    X(sly_png *, png_create_write_struct_2,                                                                            \
      (const char *, void *, sly_png_complaint *, sly_png_complaint *, void *, void *(*)(sly_png *, size_t),           \
       void (*)(sly_png *, void *)))                                                                                   \
    X(sly_png_info *, png_create_info_struct, (const sly_png *))                                                       \
    X(void, png_destroy_write_struct, (sly_png **, sly_png_info **))                                                   \
    X(void, png_set_write_fn, (sly_png *, void *, void (*)(sly_png *, unsigned char *, size_t), void (*)(sly_png *)))  \
    X(void, png_set_user_limits, (sly_png *, uint32_t, uint32_t))                                                      \
    X(void, png_set_compression_buffer_size, (sly_png *, size_t))                                                      \
    X(void, png_set_IHDR, (const sly_png *, sly_png_info *, uint32_t, uint32_t, int, int, int, int, int))              \
    X(void, png_set_PLTE, (sly_png *, sly_png_info *, const struct png_color_struct *, int))                           \
    X(void, png_set_tRNS, (sly_png *, sly_png_info *, const unsigned char *, int, const struct png_color_16_struct *)) \
    X(void, png_write_info, (sly_png *, const sly_png_info *))                                                         \
    X(void, png_write_row, (sly_png *, const unsigned char *))                                                         \
    X(void, png_write_end, (sly_png *, sly_png_info *))

#define SLY_PNG_CONSTANT(name, value) SLY_##name = (value),
enum { SLY_PNG_CONSTANTS(SLY_PNG_CONSTANT) };

#define SLY_PNG_POINTER(result, name, parameters) result(*name) parameters;
typedef struct sly_libpng {
    SLY_PNG_FUNCTIONS(SLY_PNG_POINTER)
} sly_libpng;

/* The library stays loaded, so only the first call is slow. */
sley_status sly_open_libpng(sly_libpng *library);

#endif
