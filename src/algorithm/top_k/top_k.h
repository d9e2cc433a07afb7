/* The job that picks the first k keys of each line's sorted order, and leaves them to be sorted. Its operands are flat,
 * with a line in each row, and the mode is the sley_order. Equal keys come in the order of their positions. */
#ifndef SLY_ALGORITHM_TOP_K_TOP_K_H
#define SLY_ALGORITHM_TOP_K_TOP_K_H

#include "algorithm/access.h"
#include "algorithm/keys.h"

#include <sley/sort.h>

enum { SLY_PICKED, SLY_PICKED_POSITIONS, SLY_CONTENDERS };

typedef struct sly_picking {
    sley_index lines, length, k;
    sly_key_order order;
} sly_picking;

static inline sly_picking sly_picking_of(const sly_computation *job)
{
    const sley_array *const keys = &job->operands[SLY_CONTENDERS].view;
    return (sly_picking){keys->extent.size[0], keys->extent.size[1], job->operands[SLY_PICKED].view.extent.size[1],
                         sly_key_order_of(keys->type, job->mode == SLEY_DESCENDING, false)};
}

sley_status sly_pick_plainly(const sly_computation *job);
sley_status sly_pick_on_cpu(const sly_computation *job);
void sly_plan_picking(struct sly_planner *planner);

#endif
