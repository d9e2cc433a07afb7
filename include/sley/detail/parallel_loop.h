/* What sley_for expands to on the host. */
#ifndef SLEY_DETAIL_PARALLEL_LOOP_H
#define SLEY_DETAIL_PARALLEL_LOOP_H

#include <sley/detail/quote.h>

/* Pasting onto a comma, a GNU extension, keeps a program's own macro named `sum` from expanding. */
#pragma GCC system_header

#define sley_for(k, begin, ...)             \
    SLEY_WORD_(SLEY_QUOTED_FOR_, SLEY_FOR_) \
    (k, begin, ##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , )

#define SLEY_FOR_(k, begin, end, ...) for (sley_index sley_end_of_##k = (end), k = (begin); k < sley_end_of_##k; k++)
#define SLEY_QUOTED_FOR_(k, begin, end, ...) sley_quoted_sley_for(k, begin, SLEY_QUOTED_KINDS_((end), ##__VA_ARGS__))

#endif
