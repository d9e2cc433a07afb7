/* One recorded command, with all that it takes to give it to a back end later. */
#ifndef SLY_RUNTIME_STEP_H
#define SLY_RUNTIME_STEP_H

#include "backend/backend.h"
#include "base/util.h"

typedef enum sly_step_kind {
    SLY_WRITE_STEP,
    SLY_READ_STEP,
    SLY_COPY_STEP,
    SLY_FILL_STEP,
    SLY_MOVE_BLOCKS_STEP,
    SLY_COMPUTE_STEP,
    SLY_LAUNCH_STEP
} sly_step_kind;

typedef struct sly_recorded_step {
    sly_step_kind kind;
    void *to;
    const void *from;
    sley_index offset, bytes; /* of a write or a read; a fill's pattern has `bytes` too */
    union {
        sly_move move;
        sly_block_move blocks;
    };
    size_t number; /* later steps have higher ones */
    struct sly_recorded_step *next;
    /* A fill's pattern, a computation and its plan, or a launch and its storage. */
    _Alignas(max_align_t) unsigned char more[];
} sly_recorded_step;

/* An array that was made and destroyed while a sequence was recorded. Nothing reads what its last step leaves in it. */
typedef struct sly_temporary {
    const void *memory; /* which it may share with others, before and after */
    size_t first_step, last_step;
} sly_temporary;

static inline const sly_launch *sly_launch_of(const sly_recorded_step *step)
{
    return (const void *)step->more;
}

/* NULL for any other kind of step. */
static inline const sly_launch *sly_as_launch(const sly_recorded_step *step)
{
    return step->kind == SLY_LAUNCH_STEP ? sly_launch_of(step) : NULL;
}

static inline const sly_computation *sly_computation_of(const sly_recorded_step *step)
{
    return (const void *)step->more;
}

static inline sly_pattern sly_pattern_of(const sly_recorded_step *step)
{
    return (sly_pattern){step->more, step->bytes};
}

/* A kernel's name, or else the call's. */
const char *sly_name_of_step(const sly_recorded_step *step);

sley_status sly_play_launch(const sly_commands *commands, void *queue, const sly_launch *launch);
sley_status sly_play_step(const sly_commands *commands, void *queue, const sly_recorded_step *step);

/* Lets later work go on after a check has found a mistake, as it does on a GPU. Only `is_kept` needs to start false. */
typedef struct sly_first_finding {
    bool is_kept;
    char cause[SLY_MESSAGE_SIZE];
} sly_first_finding;

/* The first returns SLEY_OK in the place of a finding, and the second the first finding in the place of SLEY_OK. */
sley_status sly_keep_finding(sly_first_finding *finding, sley_status status);
sley_status sly_restate_finding(const sly_first_finding *finding, sley_status status);

bool sly_step_uses(const sly_recorded_step *step, const void *memory);

/* For any step but a computation, whose plan has its own copies of the addresses. */
void sly_replace_memory(sly_recorded_step *step, const void *memory, void *replacement);

#endif
