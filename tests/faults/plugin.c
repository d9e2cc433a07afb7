/* A library with device code of its own, which the program closes. */
#include "plugin.h"

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(add_checked, (i), inout(int, 1, cells), value(int, amount))
    {
        sley_assert(amount > 0);
        sley_at(cells, i) += amount;
    }

    static inline int join(int a, int b) { return a | b; }
    SLEY_OPERATOR(any_bit, int, join, 0)
)
/* clang-format on */

static sley_status add(sley_array cells, int amount)
{
    return add_checked(cells.extent, cells, amount);
}

const plugin_calls plugin = {add, any_bit};
