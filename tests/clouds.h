/* Particles on the host, for the tests of lists and of their exchange between ranks. */
#ifndef TESTS_CLOUDS_H
#define TESTS_CLOUDS_H

#include "support.h"

#include <math.h>

/* Along a periodic axis, the image inside the box. */
static inline double image_of(double x, const sley_box *box, int axis)
{
    const double side = box->high[axis] - box->low[axis];
    return box->periodic[axis] ? x - side * floor((x - box->low[axis]) / side) : x;
}

/* A view's elements, which the caller frees. */
static inline void *downloaded(sley_array view)
{
    void *const host = allocate(sley_count(view) * view.type.size + 1);
    assert_ok(sley_download(host, sley_count(view), view));
    return host;
}

#endif
