#include "backend/cpu/bands.h"

typedef struct conflict {
    int earlier; /* the step that has `theirs` */
    const sly_byte_access *theirs, *ours;
} conflict;

/* A reduction's result is stored among the seams, and so in order. */
void sly_add_band_step(sly_bands *bands, const sly_analysed_step *analysed, sley_index granule)
{
    for (int n = 0; n < bands->count; n++) {
        const sly_analysed_step *const earlier = bands->steps[n].analysed;
        for (const sly_byte_access *ours = analysed->accesses; ours < analysed->accesses + analysed->access_count;
             ours++)
            for (const sly_byte_access *theirs = earlier->accesses; theirs < earlier->accesses + earlier->access_count;
                 theirs++)
                if (!ours->is_result && sly_may_conflict(ours, theirs))
                    sly_text_add_bytes(&bands->conflicts, &(conflict){n, theirs, ours}, sizeof(conflict));
    }
    bands->steps[bands->count++] =
        (sly_band_step){analysed, granule, .conflicts_end = bands->conflicts.size / sizeof(conflict)};
}

static sley_index round_down(const sly_band_step *step, sley_index position)
{
    return position == step->analysed->count ? position : position - position % step->granule;
}

static sley_index start_of_share(const sly_band_step *step, sley_index tile, sley_index tiles)
{
    const sley_index count = step->analysed->count;
    return round_down(step, count / tiles * tile + count % tiles * tile / tiles);
}

sly_range sly_share_of(const sly_band_step *step, sley_index tile, sley_index tiles)
{
    return (sly_range){start_of_share(step, tile, tiles), start_of_share(step, tile + 1, tiles)};
}

static sley_index row_length(const sly_band_step *step)
{
    return step->analysed->count / step->analysed->rows;
}

sly_range sly_rows_of(const sly_band_step *step, sly_range indices)
{
    if (indices.begin >= indices.end)
        return (sly_range){0, 0};
    return (sly_range){indices.begin / row_length(step), sly_divide_up(indices.end, row_length(step))};
}

static sly_range pending_bytes(const conflict *pair, sly_range rows)
{
    return pair->theirs->is_result ? pair->theirs->all : sly_bytes_of_rows(pair->theirs, rows);
}

/* The indices of the later step, in whole granules, that must wait for these rows of the earlier. */
static sly_range blocked_by(const sly_band_step *step, const conflict *pair, sly_range pending)
{
    const sly_range rows = sly_rows_touching(pair->ours, pending_bytes(pair, pending));
    if (rows.begin >= rows.end)
        return (sly_range){0, 0};
    return (sly_range){round_down(step, rows.begin * row_length(step)),
                       sly_round_up(rows.end * row_length(step), step->granule)};
}

/* Leaves the longer piece. */
static sly_range without(sly_range range, sly_range blocked)
{
    if (!sly_ranges_meet(range, blocked))
        return range;
    const sly_range before = {range.begin, sly_max(range.begin, blocked.begin)};
    const sly_range after = {sly_min(range.end, blocked.end), range.end};
    return before.end - before.begin >= after.end - after.begin ? before : after;
}

static sly_range conflicts_of(const sly_bands *bands, int k)
{
    return (sly_range){k > 0 ? (sley_index)bands->steps[k - 1].conflicts_end : 0,
                       (sley_index)bands->steps[k].conflicts_end};
}

sly_range sly_cut_share(const sly_bands *bands, int k, sly_range share, const sly_range *earlier, sly_phrase *culprit)
{
    const conflict *const list = (const void *)bands->conflicts.data, *worst = NULL;
    const sly_range own = conflicts_of(bands, k);
    sley_index most_lost = 0;
    if (bands->steps[k].is_deferred)
        return (sly_range){share.begin, share.begin};
    for (sley_index n = own.begin; n < own.end; n++) {
        const conflict *const pair = &list[n];
        const sly_range done = earlier[pair->earlier];
        const sley_index before = share.end - share.begin;
        const sly_band_step *const other = &bands->steps[pair->earlier];
        const sly_range above = sly_rows_of(other, (sly_range){0, done.begin});
        const sly_range below = sly_rows_of(other, (sly_range){done.end, other->analysed->count});
        share = without(share, blocked_by(&bands->steps[k], pair, above));
        share = without(share, blocked_by(&bands->steps[k], pair, below));
        if (before - (share.end - share.begin) > most_lost) {
            most_lost = before - (share.end - share.begin);
            worst = pair;
        }
    }
    if (culprit && worst)
        *culprit = sly_phrase_of("%s may meet %s many rows away",
                                 sly_describe_access(bands->steps[k].analysed, worst->ours).text,
                                 sly_describe_access(bands->steps[worst->earlier].analysed, worst->theirs).text);
    return share;
}

/* The latest steps are tried first. Most conflicts are then dismissed without a division. */
sley_index sly_ready_until(const sly_bands *bands, int k, sly_range wanted, const sly_range *pending_rows)
{
    const sly_band_step *const step = &bands->steps[k];
    const conflict *const list = (const void *)bands->conflicts.data;
    const sly_range own = conflicts_of(bands, k);
    wanted.end = sly_max(wanted.begin, round_down(step, wanted.end));
    sly_range rows = sly_rows_of(step, wanted);
    for (sley_index n = own.end - 1; n >= own.begin && wanted.begin < wanted.end; n--) {
        const conflict *const pair = &list[n];
        if (!sly_ranges_meet(sly_bytes_of_rows(pair->ours, rows), pending_bytes(pair, pending_rows[pair->earlier])))
            continue;
        const sly_range blocked = blocked_by(step, pair, pending_rows[pair->earlier]);
        if (sly_ranges_meet(wanted, blocked))
            wanted.end = sly_max(wanted.begin, blocked.begin);
        rows = sly_rows_of(step, wanted);
    }
    return wanted.end;
}
