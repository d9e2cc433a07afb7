/* SLEY_IMPORT records each name, and what it expands to. A name that is no macro expands to itself. */
#ifndef SLEY_DETAIL_IMPORT_H
#define SLEY_DETAIL_IMPORT_H

#include <sley/detail/source.h>

/* Pasting onto a comma, a GNU extension, keeps the names whole until they are apart: a value may hold commas. */
#pragma GCC system_header

#define SLEY_IMPORT(...)                                                                                              \
    SLEY_IMPORT_FRAGMENT_(__COUNTER__, #__VA_ARGS__, ##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , \
                          , , , , , , , )

#define SLEY_IMPORT_FRAGMENT_(order, names, n1, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11, n12, n13, n14, n15, n16, \
                              n17, n18, n19, n20, n21, n22, n23, n24, n25, n26, n27, n28, n29, n30, n31, n32, n33, \
                              ...)                                                                                 \
    SLEY_STATIC_ASSERT_(sizeof #n33 == 1, "SLEY_IMPORT takes at most 32 names at a time");                         \
    static const char *const SLEY_JOIN_(sley_imported_, order)[] = {                                               \
        SLEY_TEXT_(n1),  SLEY_TEXT_(n2),  SLEY_TEXT_(n3),  SLEY_TEXT_(n4),  SLEY_TEXT_(n5),  SLEY_TEXT_(n6),       \
        SLEY_TEXT_(n7),  SLEY_TEXT_(n8),  SLEY_TEXT_(n9),  SLEY_TEXT_(n10), SLEY_TEXT_(n11), SLEY_TEXT_(n12),      \
        SLEY_TEXT_(n13), SLEY_TEXT_(n14), SLEY_TEXT_(n15), SLEY_TEXT_(n16), SLEY_TEXT_(n17), SLEY_TEXT_(n18),      \
        SLEY_TEXT_(n19), SLEY_TEXT_(n20), SLEY_TEXT_(n21), SLEY_TEXT_(n22), SLEY_TEXT_(n23), SLEY_TEXT_(n24),      \
        SLEY_TEXT_(n25), SLEY_TEXT_(n26), SLEY_TEXT_(n27), SLEY_TEXT_(n28), SLEY_TEXT_(n29), SLEY_TEXT_(n30),      \
        SLEY_TEXT_(n31), SLEY_TEXT_(n32)};                                                                         \
    SLEY_FRAGMENT_(SLEY_FRAGMENT_IMPORT_, order, sley_this_.text = names;                                          \
                   sley_this_.values = SLEY_JOIN_(sley_imported_, order))

#endif
