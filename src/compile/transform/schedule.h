/* Prepares lowered code for any schedule of a GPU. The code asks its context how it is being run; the entry function
 * answers with constants, and the device compiler folds the rest away. So one translation serves every variant. */
#ifndef SLY_COMPILE_SCHEDULE_H
#define SLY_COMPILE_SCHEDULE_H

#include "compile/translate.h"
#include "compile/tree/tree.h"

/* interior.c: each expression that analysis/patterns.h has predicted becomes its prediction in the interior. */
void sly_fold_in_interior(const sly_module *module);

/* The same for the parts of a fused pass, which runs nowhere else. */
void sly_fold_in_pass(const sly_module *module);

/* groups.c: lets a group of threads run each index. They all run its code alike, except that they divide the turns of a
 * sley_for, and that only the first acts on global memory outside one. See device/groups.h. */
void sly_share_among_groups(const sly_module *module, sly_translation *translation);

static inline bool sly_can_share(const sly_patterns *patterns, const sly_parallel_loop *loop)
{
    return !loop->obstacle && loop->number < patterns->loop_count && patterns->loops[loop->number].is_shareable;
}

/* staging.c: before that. */
void sly_stage_rows(const sly_module *module, const sly_translation *translation);

/* A call of a function of device/groups.h or device/context.h, which takes the context and then these arguments. */
sly_expr *sly_ask_schedule(sly_arena *arena, const sly_token *where, const char *name, const sly_ctype *result,
                           int count, sly_expr *const *arguments);

#endif
