/* Tiles on the CPU. One thread runs a whole tile, and a phase is a loop over the tile's threads, which can vectorise.
 * Every tile is taken to have three axes, the first of size 1 if need be. */
#ifndef SLEY_DETAIL_PHASE_H
#define SLEY_DETAIL_PHASE_H

#include <sley/detail/kernel_define.h>

#define SLEY_TILE_HAS_AXIS_ "the tile has no such axis"
#define SLEY_TILE_HAS_RANK_ "sley_phase needs one index per axis"
SLEY_DECLARE_RULE_(SLEY_TILE_HAS_AXIS_)
SLEY_DECLARE_RULE_(SLEY_TILE_HAS_RANK_)

/* The body's parameter sley_tile_shape_ is a null pointer, whose type has the rank and the sizes. */
#define SLEY_TILE_RANK_ ((int)(sizeof *sley_tile_shape_ / sizeof **sley_tile_shape_))
#define SLEY_TILE_ROWS_ ((int)(sizeof **sley_tile_shape_ / sizeof ****sley_tile_shape_))
#define SLEY_TILE_HEIGHT_ ((int)(sizeof ***sley_tile_shape_ / sizeof ****sley_tile_shape_))
#define SLEY_TILE_WIDTH_ ((int)sizeof ****sley_tile_shape_)

#define SLEY_LOCAL_INDEX_(axis)                                    \
    ((axis) == 2           ? sley_column_in_tile_                  \
     : SLEY_TILE_RANK_ < 3 ? ((axis) == 1) * sley_row_in_tile_     \
     : (axis) == 1         ? sley_row_in_tile_ % SLEY_TILE_HEIGHT_ \
                           : sley_row_in_tile_ / SLEY_TILE_HEIGHT_)
#define SLEY_TILE_AXIS_(axis) \
    ((axis) + 3 - SLEY_TILE_RANK_ + SLEY_REQUIRE_((axis) >= 0 && (axis) < SLEY_TILE_RANK_, SLEY_TILE_HAS_AXIS_))
#define SLEY_POSITION_(axis) (sley_tile_.first[axis] + SLEY_LOCAL_INDEX_(axis))

/* What is left of the extent fits an int, so that the test is no wider than the loop's other lanes. */
#define SLEY_IS_INSIDE_                                                                              \
    ((SLEY_LOCAL_INDEX_(0) < sley_tile_.inside[0]) & (SLEY_LOCAL_INDEX_(1) < sley_tile_.inside[1]) & \
     (SLEY_LOCAL_INDEX_(2) < sley_tile_.inside[2]))

/* The first and last loops run once. They declare things, and tell the checking device where a phase ends. */
/* clang-format off */
#define SLEY_PHASE_(rank, ...)                                                                                         \
    for (int sley_is_open_ = 1 + SLEY_REQUIRE_(SLEY_TILE_RANK_ == (rank), SLEY_TILE_HAS_RANK_);                        \
         sley_is_open_; sley_is_open_ = sley_tile_.is_watched ? sley_watch_phase_end_() : 0)                           \
        for (int sley_line_ = 0; sley_line_ < SLEY_TILE_ROWS_; sley_line_++)                                           \
            SLEY_INDEPENDENT_ for (int sley_lane_ = 0; sley_lane_ < SLEY_TILE_WIDTH_; sley_lane_++)                    \
                for (SLEY_UNUSED_ int sley_once_ = 1,                                                                  \
                     sley_thread_ = sley_tile_.is_watched ? sley_watch_thread_(SLEY_SITE_) : 0,                        \
                     sley_row_in_tile_ = sley_tile_.is_watched ? sley_thread_ / SLEY_TILE_WIDTH_ : sley_line_,         \
                     sley_column_in_tile_ = sley_tile_.is_watched ? sley_thread_ % SLEY_TILE_WIDTH_ : sley_lane_,      \
                     __VA_ARGS__; sley_once_; sley_once_ = 0)
/* clang-format on */

#define SLEY_PHASE_1(x) SLEY_PHASE_(1, x = sley_column_in_tile_)
#define SLEY_PHASE_2(y, x) SLEY_PHASE_(2, y = sley_row_in_tile_, x = sley_column_in_tile_)
#define SLEY_PHASE_3(z, y, x) \
    SLEY_PHASE_(3, z = SLEY_LOCAL_INDEX_(0), y = SLEY_LOCAL_INDEX_(1), x = sley_column_in_tile_)

#endif
