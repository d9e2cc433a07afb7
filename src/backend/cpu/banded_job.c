#include "backend/cpu/fused_job.h"
#include "backend/cpu/threads.h"

typedef struct seams {
    const sly_fused_job *job;
    sley_index step;
} seams;

static sly_move part_of_move(const sly_recorded_step *step, sly_range rows)
{
    sly_move move = step->move;
    sley_index to_pitch = move.to.stride[0], from_pitch = move.from.stride[0];
    if (move.loops.rank > 0) {
        move.loops.size[0] = rows.end - rows.begin;
    } else {
        sly_units_of_run(step, &to_pitch, &from_pitch);
        move.run = (rows.end - rows.begin) * to_pitch;
    }
    move.to.offset += rows.begin * to_pitch;
    move.from.offset += rows.begin * from_pitch;
    return move;
}

/* The CPU's fills and copies can't fail on a thread that has its stack. */
static void run_part(const sly_fused_job *job, int k, sly_range indices)
{
    const sly_recorded_step *const step = job->bands.steps[k].analysed->step;
    if (indices.begin >= indices.end)
        return;
    if (job->launches[k]) {
        sly_run_cpu_job(&job->launches[k]->job, indices);
        return;
    }
    const sly_move move = part_of_move(step, indices);
    if (step->kind == SLY_FILL_STEP)
        (void)sly_cpu_fill(job->cpu, step->to, &move, sly_pattern_of(step));
    else
        (void)sly_cpu_copy(job->cpu, step->to, step->from, &move);
}

/* In the last band each step finds the earlier ones finished, and so finishes too. */
static void run_tile(const sly_fused_job *job, sley_index tile)
{
    const sly_bands *const bands = &job->bands;
    const sley_index band_count = sly_divide_up(job->band_count, job->tiles);
    sly_range *const parts = job->parts[tile], shares[SLY_MOST_FUSED_STEPS], pending[SLY_MOST_FUSED_STEPS];
    sly_range pending_rows[SLY_MOST_FUSED_STEPS];
    for (int k = 0; k < bands->count; k++) {
        shares[k] = sly_share_of(&bands->steps[k], tile, job->tiles);
        pending[k] = parts[k] = sly_cut_share(bands, k, shares[k], parts, NULL);
    }
    for (sley_index band = 1; band <= band_count; band++) {
        for (int k = 0; k < bands->count; k++) {
            sly_range wanted = pending[k];
            if (!bands->steps[k].is_eager)
                wanted.end = sly_min(wanted.end, shares[k].begin +
                                                     band * sly_divide_up(shares[k].end - shares[k].begin, band_count));
            pending[k].begin = sly_ready_until(bands, k, wanted, pending_rows);
            pending_rows[k] = sly_rows_of(&bands->steps[k], pending[k]);
            run_part(job, k, (sly_range){wanted.begin, pending[k].begin});
        }
    }
}

static void run_tiles(const void *job, sly_range tiles)
{
    for (sley_index tile = tiles.begin; tile < tiles.end; tile++)
        run_tile(job, tile);
}

static void run_seams(const void *shared, sly_range tiles)
{
    const sly_fused_job *const job = ((const seams *)shared)->job;
    const int k = (int)((const seams *)shared)->step;
    for (sley_index tile = tiles.begin; tile < tiles.end; tile++) {
        const sly_range share = sly_share_of(&job->bands.steps[k], tile, job->tiles), done = job->parts[tile][k];
        run_part(job, k, (sly_range){share.begin, done.begin});
        run_part(job, k, (sly_range){done.end, share.end});
    }
}

static void finish_step(const sly_fused_job *job, int k)
{
    const sly_analysed_step *const step = job->bands.steps[k].analysed;
    sley_index left = step->count;
    for (sley_index tile = 0; tile < job->tiles; tile++)
        left -= job->parts[tile][k].end - job->parts[tile][k].begin;
    if (left > 0)
        sly_share_equally(run_seams, &(seams){job, k}, sizeof(seams), (sly_range){0, job->tiles});
    if (job->launches[k] && job->launches[k]->job.totals)
        sly_finish_reductions(&job->launches[k]->job, sly_launch_of(step->step));
}

sley_status sly_run_banded_job(void *fused)
{
    const sly_fused_job *const job = fused;
    sly_share_and_balance(run_tiles, job, (sly_range){0, job->tiles});
    for (int k = 0; k < job->bands.count; k++)
        finish_step(job, k);
    return SLEY_OK;
}
