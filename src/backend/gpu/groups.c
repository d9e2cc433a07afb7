/* Schedules in which a group of threads shares each index's sley_for loops: see compile/device/groups.h. */
#include "backend/gpu/schedule.h"
#include "backend/gpu/tuning.h"
#include "base/util.h"
#include "compile/analysis/affine.h"

enum {
    LINE = 128,        /* the bytes that a group should read at once */
    ASSUMED_TURNS = 32 /* of a loop that indexes no view */
};

/* The loops that are to be shared, taken together. */
typedef struct workload {
    uint32_t loops;
    sley_index turns;       /* of the longest */
    int width;              /* the adjacent turns that a thread takes in that one */
    int line_turns;         /* and those that read one line */
    bool is_ragged;         /* a loop's length differs between indices */
    bool has_listed_bounds; /* and a view says what it is */
    bool is_heavy, reads_twice;
    bool folds;          /* it has totals */
    bool is_busy;        /* and a turn does more than a few operations */
    bool streams_across; /* a view moves both with the turns and with the indices */
    bool is_contiguous;  /* neighbouring turns coalesce better than neighbouring indices */
} workload;

static bool has(uint32_t loops, int loop)
{
    return loop >= 0 && (loops >> loop & 1);
}

static bool is_within(const sly_patterns *patterns, int inner, int loop)
{
    for (int depth = 0; inner >= 0 && inner != loop && depth < patterns->loop_count; depth++)
        inner = patterns->loops[inner].outer;
    return inner == loop;
}

/* As in a sparse matrix, rows that start where a view says are taken to divide another view between them. */
sley_index sly_turns_of(const sly_patterns *patterns, int loop, const sly_launch *launch)
{
    sley_index begin, end, longest = 0;
    const int starts = patterns->loops[loop].bounds_parameter;
    if (sly_bounds_in_launch(&patterns->loops[loop], launch, &begin, &end))
        return sly_max(end - begin, 0);
    for (int k = 0; k < patterns->access_count; k++) {
        const sly_motion motion = patterns->accesses[k].motions[SLY_FIRST_LOOP_VARIABLE + loop];
        if (motion.step != 0 && motion.step != SLY_IRREGULAR_STEP && motion.step != SLY_WIDE_STEP)
            longest = sly_max(longest,
                              launch->arguments[patterns->accesses[k].parameter].size[motion.axis] / abs(motion.step));
    }
    if (longest == 0)
        return ASSUMED_TURNS;
    if (starts < 0 || launch->kernel->parameters[starts].rank == 0)
        return longest / 2 > launch->count ? longest / launch->count : longest / 2;
    return longest / sly_max(launch->arguments[starts].size[0], 1);
}

/* Of the accesses within a loop, for each of its turns, if a warp's threads differ in this variable. */
static float cost_within(const sly_patterns *patterns, int loop, int variable, const sly_launch *launch)
{
    float cost = 0;
    for (int k = 0; k < patterns->access_count; k++) {
        const sly_access_pattern *const access = &patterns->accesses[k];
        if (!is_within(patterns, access->loop, loop))
            continue;
        const float times = access->loop == loop ? 1 : (float)sly_turns_of(patterns, access->loop, launch);
        cost += times * (access->reads + 2 * access->writes) * sly_access_cost(access, variable, launch);
    }
    return cost;
}

/* An outer loop leaves the threads to one within it that coalesces better, or is much the longer. */
static bool yields_to_inner(const sly_patterns *patterns, uint32_t loops, int loop, const sly_launch *launch)
{
    const sley_index turns = sly_turns_of(patterns, loop, launch);
    for (int inner = 0; inner < patterns->loop_count; inner++) {
        if (!has(loops, inner) || patterns->loops[inner].outer != loop)
            continue;
        const sley_index inner_turns = sly_turns_of(patterns, inner, launch);
        const bool coalesces_better = cost_within(patterns, inner, SLY_FIRST_LOOP_VARIABLE + inner, launch) <
                                      cost_within(patterns, inner, SLY_FIRST_LOOP_VARIABLE + loop, launch);
        if ((turns < SLY_WARP && inner_turns > turns) || (coalesces_better && inner_turns >= SLY_WARP))
            return true;
    }
    return false;
}

static uint32_t choose_loops(const sly_translation *translation, const sly_launch *launch)
{
    const sly_patterns *const patterns = &translation->patterns;
    uint32_t loops = 0;
    for (int loop = 0; loop < patterns->loop_count; loop++)
        if (has(translation->group.loops, loop) && !yields_to_inner(patterns, translation->group.loops, loop, launch))
            loops |= 1U << loop;
    for (int loop = 0; loop < patterns->loop_count; loop++)
        for (int outer = 0; outer < patterns->loop_count; outer++)
            if (outer != loop && has(loops, outer) && is_within(patterns, loop, outer))
                loops &= ~(1U << loop);
    return loops;
}

static sley_index narrowest_stream(const sly_launch *launch, uint64_t streams)
{
    sley_index narrowest = LINE;
    for (; streams; streams &= streams - 1)
        narrowest = sly_min(narrowest, launch->kernel->parameters[__builtin_ctzll(streams)].type.size);
    return narrowest;
}

/* So many turns fill a wide access of the narrowest stream, if all the streams are aligned for that. */
static int width_of(sly_variant *variant, const sly_patterns *patterns, int loop, const sly_launch *launch)
{
    const sly_streams *const streams = &patterns->streams[SLY_FIRST_LOOP_VARIABLE + loop];
    const sley_index narrowest = narrowest_stream(launch, streams->moving);
    sley_index begin, end;
    if (!patterns->loops[loop].is_exact || !sly_bounds_in_launch(&patterns->loops[loop], launch, &begin, &end) ||
        launch->overlap || narrowest >= SLY_ACCESS_SIZE || streams->along_last != streams->moving ||
        (streams->moving & (variant->packed[0] | variant->packed[1])) ||
        patterns->loops[loop].operations > (float)sly_tuning.most_light_operations)
        return 1;
    const int width = SLY_ACCESS_SIZE >> sly_log2(narrowest);
    bool fits = ((begin | end) & (width - 1)) == 0;
    for (uint64_t left = streams->moving; fits && left; left &= left - 1)
        fits = sly_is_aligned(launch, variant, __builtin_ctzll(left), 0, SLY_ACCESS_SIZE);
    variant->aligned |= fits ? streams->moving : 0;
    return fits ? width : 1;
}

static workload weigh(sly_variant *variant, const sly_translation *translation, const sly_launch *launch)
{
    const sly_patterns *const patterns = &translation->patterns;
    workload work = {choose_loops(translation, launch), .width = 1, .line_turns = 1,
                     .folds = translation->group.reducers != 0};
    float along = 0, across = 0;
    uint64_t streamed = 0;
    for (int loop = 0; loop < patterns->loop_count; loop++) {
        if (!has(work.loops, loop))
            continue;
        const uint64_t streams = patterns->streams[SLY_FIRST_LOOP_VARIABLE + loop].moving;
        const sley_index turns = sly_turns_of(patterns, loop, launch);
        const int width = width_of(variant, patterns, loop, launch);
        variant->loops[loop].width = (uint8_t)width;
        if (turns > work.turns) {
            work.turns = turns;
            work.width = width;
            work.line_turns = (int)(LINE >> sly_log2(narrowest_stream(launch, streams)));
        }
        work.is_ragged |= !patterns->loops[loop].is_exact;
        work.has_listed_bounds |= !patterns->loops[loop].is_exact && patterns->loops[loop].bounds_parameter >= 0;
        work.is_heavy |= patterns->loops[loop].operations > (float)sly_tuning.most_light_operations;
        work.is_busy |= work.folds && patterns->loops[loop].operations > (float)sly_tuning.most_batched_operations;
        work.reads_twice |= (streamed & streams) != 0;
        streamed |= streams;
        for (int k = 0; k < patterns->access_count; k++)
            work.streams_across |= patterns->accesses[k].motions[SLY_FIRST_LOOP_VARIABLE + loop].step &&
                                   patterns->accesses[k].motions[launch->kernel->rank - 1].step;
        along += (float)turns * cost_within(patterns, loop, SLY_FIRST_LOOP_VARIABLE + loop, launch);
        across += (float)turns * cost_within(patterns, loop, launch->kernel->rank - 1, launch);
    }
    work.is_contiguous = along < across;
    return work;
}

static sley_index power_of_two_from(sley_index least)
{
    return least <= 1 ? 1 : (sley_index)2 << sly_log2(least - 1);
}

/* That each thread should take of a ragged loop. More of them repay the folding of totals, and share what is done
 * outside the loop. */
static int ragged_turns_of(const workload *work)
{
    if (work->is_busy)
        return sly_tuning.busy_ragged_turns;
    return work->folds ? sly_tuning.folded_ragged_turns : sly_tuning.ragged_turns;
}

/* The threads for each index that fill the GPU. Those that run for long come in several waves, or the last wave would
 * leave much of it idle. */
static sley_index filling_lanes(const workload *work, const sly_launch *launch)
{
    const sley_index in_waves = sly_min(sly_divide_up(sly_tuning.threads_in_waves, launch->count),
                                        work->turns / work->width / sly_tuning.fewest_wave_turns);
    return power_of_two_from(
        sly_max(sly_divide_up(sly_tuning.filling_threads, launch->count), work->is_busy ? in_waves : 1));
}

static sley_index choose_lanes(const workload *work, const sly_launch *launch, const sly_grid_limits *limits)
{
    const sley_index steps = sly_divide_up(work->turns, work->width);
    sley_index lanes = 1, most = limits->warp > 1 ? limits->tile_threads : limits->threads;
    most = work->is_heavy ? sly_min(most, sly_tuning.most_heavy_lanes) : most;
    if (work->is_contiguous && work->is_ragged) {
        lanes = sly_min(power_of_two_from(steps / ragged_turns_of(work) + 1) / 2, SLY_WARP);
        lanes = sly_max(lanes, steps >= 2L * sly_tuning.ragged_turns ? 2 : 1); /* one would not coalesce at all */
    } else if (work->is_contiguous && (work->reads_twice || work->width == 1 || steps > sly_tuning.most_lone_steps)) {
        lanes = sly_max(
            power_of_two_from(sly_divide_up(steps, work->width > 1 ? sly_tuning.rounds : sly_tuning.narrow_rounds)),
            sly_min(power_of_two_from(steps), work->line_turns / work->width));
        lanes = work->reads_twice ? lanes : sly_min(lanes, sly_tuning.most_stream_lanes);
    }
    lanes = sly_max(lanes, sly_min(filling_lanes(work, launch), power_of_two_from(steps)));
    if (limits->warp == 1 && lanes < SLY_WARP) /* a group is then a whole block */
        lanes = steps >= SLY_WARP / 2 && lanes > 1 ? SLY_WARP : 1;
    return sly_max(sly_min(lanes, most), 1);
}

static void choose_rounds(sly_variant *variant, const workload *work, const sly_patterns *patterns,
                          const sly_launch *launch, sley_index team_blocks)
{
    for (int loop = 0; loop < patterns->loop_count; loop++) {
        sly_loop_variant *const chosen = &variant->loops[loop];
        const sly_loop_pattern *const known = &patterns->loops[loop];
        if (!has(work->loops, loop) || known->operations > (float)sly_tuning.most_light_operations)
            continue;
        const sley_index turns = sly_turns_of(patterns, loop, launch),
                         round = team_blocks * variant->lanes * chosen->width;
        sley_index begin, end;
        const bool is_known = known->is_exact && sly_bounds_in_launch(known, launch, &begin, &end) &&
                              !variant->interleaved &&
                              (!variant->has_teams || (work->reads_twice && turns <= round * sly_tuning.team_rounds));
        if (is_known && turns > 0 && turns <= round * sly_tuning.most_rounds) {
            chosen->rounds = (uint8_t)sly_divide_up(turns, round);
            chosen->is_even = turns % round == 0;
        } else if (work->is_ragged) {
            const bool is_slight = known->operations <= (float)sly_tuning.most_batched_operations;
            chosen->unroll = (uint8_t)(work->is_busy ? 1 : sly_tuning.ragged_unroll);
            chosen->last_batch = (uint16_t)(variant->patience && is_slight ? sly_tuning.last_batch : 0);
        } else {
            chosen->unroll = (uint8_t)(chosen->width > 1 ? sly_tuning.wide_unroll : sly_tuning.narrow_unroll);
        }
    }
}

/* Whether each thread takes the same turns in every loop. */
static bool are_divided_alike(const sly_variant *variant, const sly_patterns *patterns)
{
    bool are_alike = true;
    for (int loop = 0; are_alike && loop < patterns->loop_count; loop++)
        are_alike = has(variant->shared_loops, loop) && patterns->loops[loop].is_exact &&
                    sly_are_equal(&patterns->loops[loop].begin, &patterns->loops[0].begin) &&
                    variant->loops[loop].width == variant->loops[0].width;
    return are_alike;
}

static bool can_keep_rows(const sly_variant *variant, const sly_patterns *patterns)
{
    const sly_loop_variant *const first = &variant->loops[0];
    bool can = are_divided_alike(variant, patterns) && first->rounds > 0 &&
               first->rounds * first->width <= sly_tuning.most_kept;
    for (int loop = 1; can && loop < patterns->loop_count; loop++)
        can = sly_are_equal(&patterns->loops[loop].end, &patterns->loops[0].end) &&
              variant->loops[loop].rounds == first->rounds;
    return can;
}

/* Compilers move a restricted pointer's accesses across barriers. */
static void order_memory(sly_variant *variant, const sly_translation *translation, const sly_launch *launch)
{
    const uint64_t owned = are_divided_alike(variant, &translation->patterns) ? translation->group.owned : 0;
    const uint64_t written = translation->traits.written & ~owned, updated = written & translation->traits.read;
    const bool reads_writes = updated || launch->overlap;
    variant->orders_writes = reads_writes || (written && translation->group.writes_in_loop);
    variant->orders_reads = (translation->group.read_by_all & (launch->overlap ? UINT64_MAX : updated)) != 0;
    variant->unrestricted |= variant->orders_writes ? written : 0;
}

/* Each group is a run of neighbouring threads. */
static void form_groups(sly_variant *variant, const workload *work, sley_index lanes, const sly_grid_limits *limits)
{
    const sley_index most = limits->warp > 1 ? limits->tile_threads : limits->threads;
    const sley_index block = sly_min(work->is_ragged ? sly_tuning.ragged_block : sly_tuning.group_block, most);
    const bool defers = work->is_ragged && lanes <= limits->warp && lanes < block && (work->is_contiguous || lanes > 1);
    variant->lanes = (uint16_t)lanes;
    variant->threads = (uint16_t)(lanes <= limits->warp ? block : lanes);
    variant->patience = (uint16_t)(defers ? sly_tuning.patience * ragged_turns_of(work) : 0);
}

/* Neighbouring threads take neighbouring indices, as down the columns of a matrix. A block takes fewer of them if that
 * fills the GPU, unless they are a stream, which teams serve better. */
static void interleave_groups(sly_variant *variant, const workload *work, const sly_launch *launch,
                              const sly_grid_limits *limits)
{
    const sley_index most = work->is_heavy || limits->warp == 1 ? limits->threads : limits->tile_threads;
    const sley_index wanted = sly_min(filling_lanes(work, launch), power_of_two_from(work->turns));
    const sley_index fewest = work->streams_across && limits->team_blocks > 0
                                  ? sly_min(power_of_two_from(launch->count), SLY_WARP)
                                  : sly_tuning.fewest_interleaved;
    const sley_index groups = sly_max(sly_min(sly_max(fewest, sly_min(most / wanted, SLY_WARP)), most / 2), 1);
    variant->interleaved = (uint8_t)groups;
    variant->lanes = (uint16_t)sly_min(wanted, most / groups);
    variant->threads = (uint16_t)(groups * variant->lanes);
}

/* Each thread tries an index alone, and the block then shares those of a warp that were much longer than most. */
static void defer_to_interleaved_groups(sly_variant *variant, const workload *work, const sly_grid_limits *limits)
{
    variant->interleaved = SLY_WARP;
    variant->threads =
        (uint16_t)sly_min(sly_tuning.lone_block, limits->warp > 1 ? limits->tile_threads : limits->threads);
    variant->patience =
        (uint16_t)sly_min(power_of_two_from(sly_max(work->turns * 4, sly_tuning.lone_patience)), 1 << 15);
}

/* A scout must find the same loop as the index's own group would, whichever of them comes first. */
static bool can_scout(const sly_translation *translation, const sly_launch *launch)
{
    const sly_traits *const traits = &translation->traits;
    return translation->group.is_in_step && translation->patterns.loop_count == 1 && !traits->has_atomics &&
           !(traits->read & traits->written) && !launch->overlap && launch->kernel->totals_size == 0;
}

/* For rows of a sparse matrix, in a grid of several waves. A giant has more turns than any warp would take on.
 * Interleaved groups have many indices for each row, which would all have to be scouted. */
static void add_scouts(sly_variant *variant, const workload *work, const sly_launch *launch)
{
    const sley_index patient = (sley_index)variant->patience * SLY_WARP;
    const sley_index giant =
        power_of_two_from(sly_max(sly_max(sly_tuning.giant_turns, patient), work->turns * sly_tuning.giant_ratio));
    if (work->turns < sly_tuning.fewest_scouted_turns || work->is_busy) /* looking would cost more than it may save */
        return;
    if (!work->has_listed_bounds || variant->interleaved || variant->wide || giant > INT32_MAX ||
        launch->count * variant->lanes < sly_tuning.fewest_scouted_threads)
        return;
    variant->scouts = (uint32_t)sly_tuning.scouts;
    variant->giant_turns = (uint32_t)giant;
}

/* For a few long loops, which would leave most multiprocessors idle. */
static void form_teams(sly_grid *grid, const sly_variant *variant, const workload *work, const sly_launch *launch,
                       const sly_grid_limits *limits)
{
    const sley_index teams = sly_divide_up(launch->count, variant->threads / variant->lanes);
    const sley_index round = (sley_index)variant->lanes * work->width;
    const sley_index useful = work->turns / (round * sly_tuning.fewest_team_rounds);
    const sley_index most = sly_min(limits->team_blocks, SLY_MOST_TEAM_BLOCKS);
    if ((variant->lanes <= SLY_WARP && !variant->interleaved) || useful < 4 || teams > sly_tuning.most_teams)
        return;

    /* To keep their rows in registers, teams may have to be so large that they take turns. */
    const sley_index keeping = sly_divide_up(work->turns, round * sly_tuning.team_rounds);
    const bool may_keep = work->reads_twice && !work->is_ragged && !work->is_heavy && !variant->interleaved &&
                          launch->kernel->totals_size == 0 && keeping <= most;
    const sley_index at_once = may_keep ? sly_divide_up(teams, sly_divide_up(teams, most / keeping)) : teams;
    grid->team_blocks = sly_max(1, sly_min(sly_min(useful, variant->lanes), most / at_once));
    grid->teams_at_once = at_once;
}

/* A thread that takes a short row of a view, in its turn, can load it whole. */
static void align_packed_views(sly_variant *variant, const sly_launch *launch)
{
    for (uint64_t left = variant->packed[0]; left; left &= left - 1)
        if (sly_is_aligned(launch, variant, __builtin_ctzll(left), 0, SLY_ACCESS_SIZE))
            variant->aligned |= left & -left;
}

bool sly_schedule_groups(sly_grid *grid, const sly_launch *launch, const sly_translation *translation,
                         const sly_grid_limits *limits)
{
    const sly_patterns *const patterns = &translation->patterns;
    sly_variant variant = grid->variant;
    if (limits->has_one_shape) /* a CPU, whose threads gain nothing by sharing */
        return false;
    const workload work = weigh(&variant, translation, launch);
    variant.shared_loops = (uint16_t)work.loops;
    variant.per_thread = SLY_ACCESS_SIZE;
    order_memory(&variant, translation, launch);
    align_packed_views(&variant, launch);
    const bool may_interleave =
        !work.is_contiguous && translation->group.is_in_step && !variant.orders_writes && limits->threads > SLY_WARP;
    if (may_interleave && !work.is_ragged && launch->count >= sly_tuning.fewest_interleaved &&
        launch->count < sly_tuning.filling_threads && work.turns > 1)
        interleave_groups(&variant, &work, launch, limits);
    else
        form_groups(&variant, &work, choose_lanes(&work, launch, limits), limits);
    if (may_interleave && work.has_listed_bounds && variant.lanes == 1)
        defer_to_interleaved_groups(&variant, &work, limits);
    if (variant.lanes == 1 && !variant.patience && work.width == 1)
        return false;

    if (!variant.patience)
        form_teams(grid, &variant, &work, launch, limits);
    else if (limits->warp > 1 && can_scout(translation, launch))
        add_scouts(&variant, &work, launch);
    variant.has_teams = grid->team_blocks > 1;
    choose_rounds(&variant, &work, patterns, launch, grid->team_blocks);
    variant.stages_rows = !launch->overlap && !patterns->is_incomplete;
    variant.keeps_rows = variant.stages_rows && can_keep_rows(&variant, patterns);
    grid->variant = variant;
    return true;
}
