#include "usual_launch.h"

#include "base/util.h"

enum { ELEMENTS_LOG = 24, LARGEST_VALUE = 1 << 16 };

static int highest_rank(const sley_kernel_ *kernel)
{
    sley_index rank = kernel->rank;
    for (int k = 0; k < kernel->parameter_count; k++)
        rank = sly_max(rank, kernel->parameters[k].rank);
    return (int)rank;
}

const sly_launch *usual_launch(const sley_kernel_ *kernel)
{
    static const sley_index origin[SLEY_MAX_RANK];
    static sley_index size[SLEY_MAX_RANK], stride[SLEY_MAX_RANK];
    static char zeros[LARGEST_VALUE];
    static sly_launch launch;
    const int side_log = ELEMENTS_LOG / highest_rank(kernel);
    for (int axis = 0; axis < SLEY_MAX_RANK; axis++) {
        size[axis] = (sley_index)1 << side_log;
        stride[axis] = (sley_index)1 << sly_min((sley_index)side_log * (SLEY_MAX_RANK - 1 - axis), ELEMENTS_LOG);
    }
    launch = (sly_launch){kernel, .origin = origin, size, (sley_index)1 << side_log * kernel->rank};
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        const bool is_integer =
            parameter->type.scalar >= SLEY_INT32 && parameter->type.scalar <= SLEY_UINT64 && parameter->type.lanes == 1;
        launch.arguments[k] = (sly_argument){.size = size,
                                             .stride = stride + SLEY_MAX_RANK - parameter->rank,
                                             .block_stride = parameter->record != NULL};
        if (parameter->use == SLEY_USE_VALUE_)
            launch.arguments[k].value = is_integer ? (const void *)size : zeros;
    }
    return &launch;
}
