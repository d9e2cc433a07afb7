#include "runtime/sequence/rounds.h"

#include "base/util.h"
#include "runtime/diagnostics/timer.h"
#include "runtime/queue/pending_findings.h"
#include "runtime/transfer/transfer.h"

#include <stdio.h>

static const sly_device *device_of(const sly_rounds *rounds)
{
    return rounds->recording->queue.device;
}

static void release_graph(const sly_rounds *rounds, void **graph)
{
    if (*graph)
        device_of(rounds)->backend->graphs->release(device_of(rounds)->facts.state, *graph);
    *graph = NULL;
}

static void explain(const sly_rounds *rounds, const sly_fusion_plan *plan)
{
    sly_text text = {0};
    if (!device_of(rounds)->explains)
        return;
    sly_text_format(&text, "sley: a sequence of %zu steps on %s, %d %s at a time%s\n", rounds->planner->step_count,
                    device_of(rounds)->name, plan->rounds, plan->rounds == 1 ? "round" : "rounds",
                    rounds->planner->fuser ? "" : ", with fusion off");
    sly_explain_plan(&text, plan);
    if (!text.failed)
        (void)fputs(text.data, stderr);
    sly_text_free(&text);
}

/* An assertion reports to the queue that ran it, which a graph can't know. */
static bool may_keep(const sly_rounds *rounds)
{
    return device_of(rounds)->backend->graphs && rounds->recording->steps && !rounds->recording->asserts;
}

static sley_status finish_batch(const sly_rounds *rounds, sly_batch *batch)
{
    const sly_device *const device = device_of(rounds);
    explain(rounds, &batch->plan);
    if (!may_keep(rounds) || !device->backend->graphs->capture)
        return SLEY_OK;
    return device->backend->graphs->capture(device->facts.state, sly_play_plan, &batch->plan, &batch->graph);
}

sley_status sly_prepare_rounds(sly_rounds *rounds)
{
    if (!(rounds->planner = malloc(sizeof *rounds->planner)))
        return sly_out_of_memory();
    sley_status status = sly_start_fusion_planner(rounds->planner, rounds->recording);
    if (status == SLEY_OK)
        status = sly_plan_one_round(&rounds->one.plan, rounds->planner);
    return status == SLEY_OK ? finish_batch(rounds, &rounds->one) : status;
}

sley_status sly_prepare_many_rounds(sly_rounds *rounds)
{
    sly_fusion_plan *const plan = &rounds->many.plan;
    if (plan->rounds > 0 || sly_most_planned_rounds(rounds->planner) < 2)
        return SLEY_OK;
    sley_status status = sly_plan_many_rounds(plan, rounds->planner);
    if (status == SLEY_OK && plan->rounds > 1)
        status = finish_batch(rounds, &rounds->many);
    if (status != SLEY_OK)
        sly_free_fusion_plan(plan);
    return status;
}

static void count_crossings(const sly_recording *recording, sley_index rounds)
{
    const sly_crossing *const crossings = (const void *)recording->crossings.data;
    for (size_t k = 0; k < recording->crossings.size / sizeof *crossings; k++)
        sly_count_transfer(crossings[k].to, crossings[k].from, crossings[k].bytes * rounds);
}

static void expect_reports(const sly_recording *recording, sly_queue *queue)
{
    sly_expect_finding(queue);
    if (recording->may_print)
        sly_expect_output(queue);
}

static sley_status run_batch(const sly_rounds *rounds, const sly_batch *batch, sly_queue *queue)
{
    sly_start_timing(queue, "replay", batch->plan.name.text, 0);
    const sley_status status =
        sly_stop_timing(queue, batch->graph ? queue->device->backend->graphs->launch(queue->state, batch->graph)
                                            : sly_play_plan(&batch->plan, queue->state));
    if (status == SLEY_OK)
        count_crossings(rounds->recording, batch->plan.rounds);
    return status;
}

sley_status sly_run_rounds(const sly_rounds *rounds, sly_queue *queue, sley_index count)
{
    const int many = rounds->many.plan.rounds;
    sly_first_finding finding;
    sley_status status = SLEY_OK;
    finding.is_kept = false;
    while (status == SLEY_OK && count > 0 && rounds->recording->steps) {
        const sly_batch *const batch = many > 1 && count >= many ? &rounds->many : &rounds->one;
        status = sly_keep_finding(&finding, run_batch(rounds, batch, queue));
        count -= batch->plan.rounds;
    }
    expect_reports(rounds->recording, queue);
    return sly_restate_finding(&finding, status);
}

static sly_flag locate_flag(const sly_use *flag)
{
    const sley_array *const view = flag->view;
    const sly_blocking blocking = sly_blocking_of(view);
    return (sly_flag){flag->replica->memory, sly_leaf_byte(&blocking, view->offset, 0, view->type.size),
                      view->type.size};
}

static sley_status read_flag(const sly_use *use, bool *is_set)
{
    const sly_flag flag = locate_flag(use);
    uint64_t bits = 0;
    sly_device *cpu;
    sley_status status = sly_host_device(&cpu);
    if (status == SLEY_OK && use->device->backend->is_host) {
        status = sly_wait(use->queue);
        memcpy(&bits, (const char *)flag.memory + flag.offset, (size_t)flag.bytes);
    } else if (status == SLEY_OK) {
        const sley_extent bytes = {1, {flag.bytes}};
        const sly_end host = {cpu->queue, .memory = &bits, sly_row_major(sly_scalar_type(SLEY_UINT8), &bytes)};
        sly_end device = {use->queue, .readable = flag.memory, host.view};
        device.view.offset = flag.offset;
        status = sly_transfer(&host, &device, false);
    }
    *is_set = bits != 0;
    return status;
}

/* Only the host can count the rounds' transfers. */
static sley_status prepare_loop(sly_rounds *rounds, const sly_use *use)
{
    const sly_device *const device = device_of(rounds);
    const sly_flag flag = locate_flag(use);
    if (!may_keep(rounds) ||
        (device->backend->graphs->loops_only_launches && !sly_has_only_launches(&rounds->one.plan)) ||
        rounds->recording->crossings.size > 0 || memcmp(&flag, &rounds->loop_flag, sizeof flag) == 0)
        return SLEY_OK;
    release_graph(rounds, &rounds->loop);
    const sley_status status = device->backend->graphs->capture_loop(device->facts.state, sly_play_plan,
                                                                     &rounds->one.plan, &flag, &rounds->loop);
    rounds->loop_flag = status == SLEY_OK ? flag : (sly_flag){0};
    return status;
}

sley_status sly_run_rounds_while(sly_rounds *rounds, sly_queue *queue, const sly_use *flag, sley_index most)
{
    sley_status status = prepare_loop(rounds, flag);
    if (status == SLEY_OK && rounds->loop) {
        sly_start_timing(queue, "replay", rounds->one.plan.name.text, 0);
        status = sly_stop_timing(queue, queue->device->backend->graphs->launch_loop(queue->state, rounds->loop, most));
        expect_reports(rounds->recording, queue);
        return status;
    }
    bool is_set;
    for (; status == SLEY_OK && most > 0 && rounds->recording->steps; most--) {
        status = read_flag(flag, &is_set);
        if (status != SLEY_OK || !is_set)
            break;
        status = sly_run_rounds(rounds, queue, 1);
    }
    return status;
}

void sly_free_rounds(sly_rounds *rounds)
{
    release_graph(rounds, &rounds->one.graph);
    release_graph(rounds, &rounds->many.graph);
    release_graph(rounds, &rounds->loop);
    sly_free_fusion_plan(&rounds->one.plan);
    sly_free_fusion_plan(&rounds->many.plan);
    if (rounds->planner)
        sly_free_fusion_planner(rounds->planner);
    free(rounds->planner);
}
