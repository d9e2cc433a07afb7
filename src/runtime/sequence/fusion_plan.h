/* Cuts some rounds of a recording into groups of steps, each of which its back end runs as one. It is greedy: a group
 * takes as many of the next steps as the back end's cost model wants, so no step passes another group. */
#ifndef SLY_RUNTIME_FUSION_PLAN_H
#define SLY_RUNTIME_FUSION_PLAN_H

#include "runtime/sequence/fuser.h"
#include "runtime/sequence/recording.h"

/* What the plans of one recording share. */
typedef struct sly_fusion_planner {
    const sly_recording *recording;
    const sly_fuser *fuser; /* NULL if nothing is to be fused */
    bool ignores_costs;
    sly_analysed_step *steps;
    size_t step_count;
    sly_text scratch; /* a list of sly_fusion_scratch */
} sly_fusion_planner;

typedef struct sly_fusion_plan {
    const sly_fusion_planner *planner;
    int rounds; /* 0 until it is made */
    sly_text groups;
    sly_phrase name; /* for a profile */
} sly_fusion_plan;

/* Reads SLEY_FUSE, and analyses the steps. Free it even if this fails. */
sley_status sly_start_fusion_planner(sly_fusion_planner *planner, const sly_recording *recording);
void sly_free_fusion_planner(sly_fusion_planner *planner);

sley_status sly_plan_one_round(sly_fusion_plan *plan, sly_fusion_planner *planner);

/* Leaves the plan with 1 round and no groups, if nothing would be fused across rounds. */
sley_status sly_plan_many_rounds(sly_fusion_plan *plan, sly_fusion_planner *planner);

/* The most that the latter can have. */
int sly_most_planned_rounds(const sly_fusion_planner *planner);

/* A sly_player, for a plan. As on a GPU, a kernel in which a check finds a mistake doesn't stop those after it. */
sley_status sly_play_plan(const void *context, void *queue);

/* Whether a GPU runs each of its groups as launches of kernels, with no other command. */
bool sly_has_only_launches(const sly_fusion_plan *plan);

/* Appends a line for each group. */
void sly_explain_plan(sly_text *text, const sly_fusion_plan *plan);

void sly_free_fusion_plan(sly_fusion_plan *plan);

#endif
