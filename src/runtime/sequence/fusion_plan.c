#include "runtime/sequence/fusion_plan.h"

#include "base/util.h"

#include <stdio.h>

typedef struct group {
    size_t first; /* among the steps of all the rounds */
    sly_fusion fusion;
} group;

static sley_status read_setting(sly_fusion_planner *planner)
{
    const char *const wanted = sly_variable("SLEY_FUSE");
    const bool is_off = wanted && strcmp(wanted, "never") == 0;
    planner->ignores_costs = wanted && strcmp(wanted, "always") == 0;
    if (wanted && !is_off && !planner->ignores_costs)
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_FUSE is '%s': use always or never", wanted);
    planner->fuser = is_off ? NULL : planner->recording->queue.device->backend->fuser;
    return SLEY_OK;
}

sley_status sly_start_fusion_planner(sly_fusion_planner *planner, const sly_recording *recording)
{
    const bool has_addresses = !recording->queue.device->backend->has_buffers;
    *planner = (sly_fusion_planner){.recording = recording};
    sley_status status = read_setting(planner);
    if (status == SLEY_OK && !(planner->steps = calloc(recording->steps_added + 1, sizeof *planner->steps)))
        status = sly_out_of_memory();
    for (const sly_recorded_step *step = recording->steps; status == SLEY_OK && step; step = step->next) {
        sly_analysed_step *const analysed = &planner->steps[planner->step_count++];
        analysed->step = step;
        if (planner->fuser)
            status = sly_analyse_step(analysed, step, has_addresses);
    }
    return status;
}

void sly_free_fusion_planner(sly_fusion_planner *planner)
{
    for (size_t k = 0; k < planner->step_count; k++)
        free(planner->steps[k].accesses);
    free(planner->steps);
    const sly_device *const device = planner->recording->queue.device;
    const sly_fusion_scratch *const scratch = (const void *)planner->scratch.data;
    for (size_t k = 0; k < planner->scratch.size / sizeof *scratch; k++)
        device->backend->release(device->facts.state, scratch[k].memory, scratch[k].bytes);
    sly_text_free(&planner->scratch);
}

static const sly_analysed_step *step_at(const sly_fusion_planner *planner, size_t position)
{
    return &planner->steps[position % planner->step_count];
}

static const group *groups_of(const sly_fusion_plan *plan)
{
    static const group none; /* C allows no arithmetic on NULL */
    return plan->groups.data ? (const void *)plan->groups.data : &none;
}

static size_t group_count(const sly_fusion_plan *plan)
{
    return plan->groups.size / sizeof(group);
}

/* Offers the back end the steps from `first` up to `end` or an obstacle. */
static sley_status fuse_from(sly_fusion *fusion, sly_fusion_planner *planner, size_t first, size_t end)
{
    const sly_recording *const recording = planner->recording;
    sly_candidates candidates = {.temporaries = (const void *)recording->temporaries.data,
                                 .temporary_count = recording->temporaries.size / sizeof(sly_temporary),
                                 .scratch = &planner->scratch,
                                 .ignores_costs = planner->ignores_costs};
    *fusion = (sly_fusion){.count = 1};
    if (!planner->fuser)
        return SLEY_OK;
    size_t next = first;
    while (next < end && candidates.count < SLY_MOST_FUSED_STEPS && !step_at(planner, next)->obstacle)
        candidates.steps[candidates.count++] = step_at(planner, next++);
    void *const state = recording->queue.device->facts.state;
    const sly_analysed_step *const blocker = candidates.steps[candidates.count] = step_at(planner, next);
    const bool has_consumer = next < end && candidates.count > 0 && blocker->step->kind == SLY_COMPUTE_STEP &&
                              sly_computation_of(blocker->step)->consumer;
    sley_status status = has_consumer ? planner->fuser->fuse_with_algorithm(state, &candidates, fusion) : SLEY_OK;
    if (status != SLEY_OK || fusion->fused)
        return status;
    const sly_phrase objection = fusion->obstacle;
    if (candidates.count > 1)
        status = planner->fuser->fuse(state, &candidates, fusion);
    if (fusion->count < candidates.count)
        return status;
    if (next == end)
        fusion->obstacle.text[0] = '\0';
    else if (objection.text[0])
        fusion->obstacle = objection;
    else if (blocker->obstacle)
        fusion->obstacle = sly_phrase_of("%s %s", sly_name_of_step(blocker->step), blocker->obstacle);
    else
        fusion->obstacle = sly_phrase_of("a group has at most %d steps", SLY_MOST_FUSED_STEPS);
    return status;
}

static void release(const sly_fusion_planner *planner, const sly_fusion *fusion)
{
    if (fusion->fused)
        planner->fuser->release(fusion->fused);
}

/* Steps that come again in a later round are named once. */
static void add_names(sly_text *text, const sly_fusion_planner *planner, const group *members, const char *separator)
{
    for (size_t k = 0; k < (size_t)members->fusion.count && k < planner->step_count; k++)
        sly_text_format(text, "%s%s", k > 0 ? separator : "",
                        sly_name_of_step(step_at(planner, members->first + k)->step));
}

static sley_status name_plan(sly_fusion_plan *plan)
{
    sly_text name = {0};
    sly_text_add(&name, "sley_replay");
    if (plan->rounds > 1)
        sly_text_format(&name, " x%d", plan->rounds);
    for (const group *members = groups_of(plan); members < groups_of(plan) + group_count(plan); members++) {
        if (members->fusion.fused && members->first < plan->planner->step_count) {
            sly_text_add(&name, " ");
            add_names(&name, plan->planner, members, "+");
        }
    }
    const sley_status status = sly_text_status(&name);
    if (status == SLEY_OK)
        plan->name = sly_phrase_of("%s", name.data);
    sly_text_free(&name);
    return status;
}

static sley_status plan_rounds(sly_fusion_plan *plan, sly_fusion_planner *planner, int rounds)
{
    const size_t end = planner->step_count * (size_t)rounds;
    sley_status status = SLEY_OK;
    *plan = (sly_fusion_plan){.planner = planner, .rounds = rounds};
    for (group next = {0}; status == SLEY_OK && next.first < end; next.first += (size_t)next.fusion.count) {
        status = fuse_from(&next.fusion, planner, next.first, end);
        if (status != SLEY_OK)
            break;
        sly_text_add_bytes(&plan->groups, &next, sizeof next);
        if ((status = sly_text_status(&plan->groups)) != SLEY_OK)
            release(planner, &next.fusion);
    }
    if (status == SLEY_OK)
        status = name_plan(plan);
    if (status != SLEY_OK)
        sly_free_fusion_plan(plan);
    return status;
}

sley_status sly_plan_one_round(sly_fusion_plan *plan, sly_fusion_planner *planner)
{
    return plan_rounds(plan, planner, 1);
}

int sly_most_planned_rounds(const sly_fusion_planner *planner)
{
    return planner->fuser && planner->step_count > 0
               ? (int)sly_max(1, SLY_MOST_FUSED_STEPS / (sley_index)planner->step_count)
               : 1;
}

static bool fuses_across_rounds(const sly_fusion_plan *plan)
{
    const size_t steps = plan->planner->step_count;
    for (const group *members = groups_of(plan); members < groups_of(plan) + group_count(plan); members++)
        if (members->first % steps + (size_t)members->fusion.count > steps)
            return true;
    return false;
}

/* If the first group takes several whole rounds, the plan is cut to those. */
sley_status sly_plan_many_rounds(sly_fusion_plan *plan, sly_fusion_planner *planner)
{
    const int most = sly_most_planned_rounds(planner);
    sley_status status = plan_rounds(plan, planner, most);
    const int rounds = status == SLEY_OK ? groups_of(plan)->fusion.count / (int)planner->step_count : 0;
    if (rounds > 1 && rounds < most) {
        sly_free_fusion_plan(plan);
        status = plan_rounds(plan, planner, rounds);
    }
    if (status == SLEY_OK && !fuses_across_rounds(plan)) {
        sly_free_fusion_plan(plan);
        plan->rounds = 1;
    }
    return status;
}

/* NULL unless the group is one launch. */
static const sly_launch *launch_in(const sly_fusion_planner *planner, const group *members)
{
    const sly_recorded_step *const step = step_at(planner, members->first)->step;
    if (members->fusion.fused)
        return planner->fuser->launch_in(members->fusion.fused);
    return sly_as_launch(step);
}

static sley_status play_group(const sly_fusion_planner *planner, const group *members, bool is_last, void *queue)
{
    const sly_fuser *const fuser = planner->fuser;
    if (fuser && fuser->launch_before && !is_last && launch_in(planner, members) && launch_in(planner, members + 1))
        return fuser->launch_before(queue, launch_in(planner, members), launch_in(planner, members + 1));
    if (fuser && members->fusion.fused)
        return fuser->run(queue, members->fusion.fused);
    return sly_play_step(&planner->recording->queue.device->backend->commands, queue,
                         step_at(planner, members->first)->step);
}

sley_status sly_play_plan(const void *context, void *queue)
{
    const sly_fusion_plan *const plan = context;
    sly_first_finding finding;
    sley_status status = SLEY_OK;
    finding.is_kept = false;
    for (size_t k = 0; status == SLEY_OK && k < group_count(plan); k++)
        status = sly_keep_finding(&finding,
                                  play_group(plan->planner, &groups_of(plan)[k], k + 1 == group_count(plan), queue));
    return sly_restate_finding(&finding, status);
}

bool sly_has_only_launches(const sly_fusion_plan *plan)
{
    for (const group *members = groups_of(plan); members < groups_of(plan) + group_count(plan); members++) {
        const size_t last = members->first + (size_t)members->fusion.count - 1;
        const sly_step_kind kind = step_at(plan->planner, last)->step->kind;
        if (members->fusion.fused ? kind == SLY_COMPUTE_STEP || members->fusion.has_moves : kind != SLY_LAUNCH_STEP)
            return false;
    }
    return true;
}

void sly_explain_plan(sly_text *text, const sly_fusion_plan *plan)
{
    const sly_fusion_planner *const planner = plan->planner;
    for (const group *members = groups_of(plan); members < groups_of(plan) + group_count(plan); members++) {
        const sly_fusion *const fusion = &members->fusion;
        sly_text_add(text, "  ");
        add_names(text, planner, members, ", ");
        if (fusion->fused)
            sly_text_format(text, ": %d steps fused %s\n", fusion->count, fusion->method);
        else
            sly_text_add(text, ": alone\n");
        if (fusion->obstacle.text[0])
            sly_text_format(text, "    the next is apart because %s\n", fusion->obstacle.text);
    }
}

void sly_free_fusion_plan(sly_fusion_plan *plan)
{
    for (size_t k = 0; k < group_count(plan); k++)
        release(plan->planner, &groups_of(plan)[k].fusion);
    sly_text_free(&plan->groups);
    *plan = (sly_fusion_plan){0};
}
