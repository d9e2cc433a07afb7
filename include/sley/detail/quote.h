/* Gives the text of SLEY_CODE as the host compiler expands it, but with the words of device code left as they are.
 *
 * A macro can't expand inside its own expansion. So a word knows that it is being quoted when SLEY_QUOTING_ stays
 * unexpanded. compile/preprocess/host_text.c reads the result. */
#ifndef SLEY_DETAIL_QUOTE_H
#define SLEY_DETAIL_QUOTE_H

#include <sley/detail/list.h>

/* Pasting keeps the arguments from expanding too early. */
#define SLEY_QUOTING_(step, nothing, ...) step(nothing##__VA_ARGS__),
#define SLEY_QUOTE_(...) SLEY_TEXT_(__VA_ARGS__)

/* Every macro that is grammar in device code starts with this: `quoted` while it is being quoted, and else `host`. */
#define SLEY_WORD_(quoted, host) SLEY_CHOOSE_WORD_(SLEY_QUOTING_(, , ), host, quoted, )
#define SLEY_CHOOSE_WORD_(...) SLEY_THIRD_(__VA_ARGS__)
#define SLEY_THIRD_(first, second, third, ...) third

/* The prefix sley_quoted_ keeps a name from expanding, and is dropped when the text is read. */
#define SLEY_QUOTED_KERNEL_(name, indices, nothing, ...) \
    sley_quoted_SLEY_KERNEL(name, indices, SLEY_QUOTED_KINDS_(sley_quoted_##__VA_ARGS__))
#define SLEY_QUOTED_TILE_KERNEL_(name, indices, sizes, ...) \
    sley_quoted_SLEY_TILE_KERNEL(name, indices, sizes, SLEY_QUOTED_KINDS_(sley_quoted_##__VA_ARGS__))
#define SLEY_QUOTED_RECORD_(name, width, ...) \
    sley_quoted_SLEY_RECORD(name, width, SLEY_QUOTED_KINDS_(sley_quoted_##__VA_ARGS__))
#define SLEY_QUOTED_BUNDLE_(name, nothing, ...)                                 \
    sley_quoted_SLEY_BUNDLE(name, SLEY_QUOTED_KINDS_(sley_quoted_##__VA_ARGS__) \
                                      SLEY_AFTER_32_(SLEY_QUOTED_KINDS_, sley_kind_, , nothing##__VA_ARGS__))
#define SLEY_QUOTED_UNROLL_() sley_quoted_sley_unroll

/* Takes a list that empty arguments pad to 32 or more. The commas between its items are put back when it is read. */
/* clang-format off */
#define SLEY_QUOTED_KINDS_(k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15, k16, k17, k18, k19, k20,  \
                           k21, k22, k23, k24, k25, k26, k27, k28, k29, k30, k31, k32, ...)                            \
    k1 sley_kind_##k2 sley_kind_##k3 sley_kind_##k4 sley_kind_##k5 sley_kind_##k6 sley_kind_##k7 sley_kind_##k8        \
    sley_kind_##k9 sley_kind_##k10 sley_kind_##k11 sley_kind_##k12 sley_kind_##k13 sley_kind_##k14 sley_kind_##k15     \
    sley_kind_##k16 sley_kind_##k17 sley_kind_##k18 sley_kind_##k19 sley_kind_##k20 sley_kind_##k21 sley_kind_##k22    \
    sley_kind_##k23 sley_kind_##k24 sley_kind_##k25 sley_kind_##k26 sley_kind_##k27 sley_kind_##k28 sley_kind_##k29    \
    sley_kind_##k30 sley_kind_##k31 sley_kind_##k32
/* clang-format on */
#define sley_kind_

#endif
