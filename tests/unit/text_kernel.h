/* A kernel that is only text, for the compiler's stages:
 *
 *     SLEY_KERNEL(k, (y, x), inout(int, 2, a), inout(int, 2, b), in(int, 1, c), value(int, n))
 *
 * or the same as a tile kernel of 4 by 8, with shared(int, s, 4, 8), if its body has a phase. */
#ifndef TESTS_TEXT_KERNEL_H
#define TESTS_TEXT_KERNEL_H

#include "base/text.h"
#include "support.h"

enum { A = 1, B = 2, C = 4 }; /* the bits of the views, where there is no tile */

typedef struct text_kernel {
    sly_text text;
    sley_fragment_ fragment;
    const sley_fragment_ *fragments;
    sley_parameter_ parameters[5];
    sley_kernel_ kernel;
} text_kernel;

/* The caller frees the text. */
static inline void make_text_kernel(text_kernel *made, const char *helpers, const char *body)
{
    const bool is_tile = strstr(body, "sley_phase");
    *made = (text_kernel){.fragments = &made->fragment,
                          .parameters = {{"window", .type = sley_type_of(sley_window_)},
                                         {"a", SLEY_USE_INOUT_, 2, .type = sley_type_of(int)},
                                         {"b", SLEY_USE_INOUT_, 2, .type = sley_type_of(int)},
                                         {"c", SLEY_USE_IN_, 1, .type = sley_type_of(int)},
                                         {"n", .type = sley_type_of(int)}}};
    sly_text_format(
        &made->text, "%s\n%s inout(int, 2, a), inout(int, 2, b), in(int, 1, c), value(int, n)) { %s }", helpers,
        is_tile ? "SLEY_TILE_KERNEL(k, (ty, tx), (4, 8), shared(int, s, 4, 8)," : "SLEY_KERNEL(k, (y, x),", body);
    made->fragment = (sley_fragment_){.kind = SLEY_FRAGMENT_FILE_, .file = "test.h", .text = made->text.data};
    made->kernel = (sley_kernel_){2,
                                  4 + is_tile,
                                  "k",
                                  &made->parameters[!is_tile],
                                  &made->fragments,
                                  .flags = SLEY_KERNEL_IS_GCC_,
                                  .tile = {is_tile, 4 * is_tile, 8 * is_tile}};
}

#endif
