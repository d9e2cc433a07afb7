/* It shares no header with main.c, and spells their structs in another way. */
#include <sley/sley.h>

/* clang-format off */
SLEY_CODE(
    typedef double length;
    typedef struct { length x; length y; } corner;
    struct box { corner low, high; union { int id; float weight; }; };
    double twice(double x);
    struct box grown(struct box given, sley_double2 by);

    static double helper(double x) { return twice(x) / 2; }

    struct box grown(struct box given, sley_double2 by)
    {
        given.high = (corner){given.high.x + helper(by.x), given.high.y + by.y};
        return given;
    }
)
/* clang-format on */
