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

sley_status sly_prepare_rounds(sly_rounds *rounds)
{
    const sly_recording *const recording = rounds->recording;
    const sly_device *const device = device_of(rounds);
    /* An assertion reports to the queue that ran it, which a graph can't know. */
    if (!device->backend->graphs || !recording->steps || recording->asserts)
        return SLEY_OK;
    return device->backend->graphs->capture(device->facts.state, sly_play, recording, &rounds->graph);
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

static sley_status run_round(const sly_rounds *rounds, sly_queue *queue)
{
    sly_start_timing(queue, "replay", "sley_replay", 0);
    const sley_status status =
        sly_stop_timing(queue, rounds->graph ? queue->device->backend->graphs->launch(queue->state, rounds->graph)
                                             : sly_play(rounds->recording, queue->state));
    if (status == SLEY_OK)
        count_crossings(rounds->recording, 1);
    return status;
}

sley_status sly_run_rounds(sly_rounds *rounds, sly_queue *queue, sley_index count)
{
    char first_finding[SLY_MESSAGE_SIZE];
    bool has_finding = false;
    sley_status status = SLEY_OK;
    for (; status == SLEY_OK && count > 0 && rounds->recording->steps; count--) {
        status = run_round(rounds, queue);
        if (status == SLEY_ERROR_CHECK) {
            if (!has_finding)
                (void)snprintf(first_finding, sizeof first_finding, "%s", sly_cause());
            has_finding = true;
            status = SLEY_OK;
        }
    }
    expect_reports(rounds->recording, queue);
    return status == SLEY_OK && has_finding ? sly_fail(SLEY_ERROR_CHECK, "%s", first_finding) : status;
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

static void release_graph(const sly_rounds *rounds, void **graph)
{
    if (*graph)
        device_of(rounds)->backend->graphs->release(device_of(rounds)->facts.state, *graph);
    *graph = NULL;
}

/* Only the host can count the rounds' transfers. */
static sley_status prepare_loop(sly_rounds *rounds, const sly_use *use)
{
    const sly_device *const device = device_of(rounds);
    const sly_flag flag = locate_flag(use);
    if (!rounds->graph || rounds->recording->crossings.size > 0 || memcmp(&flag, &rounds->loop_flag, sizeof flag) == 0)
        return SLEY_OK;
    release_graph(rounds, &rounds->loop);
    const sley_status status =
        device->backend->graphs->capture_loop(device->facts.state, sly_play, rounds->recording, &flag, &rounds->loop);
    rounds->loop_flag = status == SLEY_OK ? flag : (sly_flag){0};
    return status;
}

sley_status sly_run_rounds_while(sly_rounds *rounds, sly_queue *queue, const sly_use *flag, sley_index most)
{
    sley_status status = prepare_loop(rounds, flag);
    if (status == SLEY_OK && rounds->loop) {
        sly_start_timing(queue, "replay", flag->call, 0);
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
    release_graph(rounds, &rounds->graph);
    release_graph(rounds, &rounds->loop);
}
