// A group of threads that runs one index: part of a warp, a warp, a thread block, or a team of blocks.
//
// transform/groups.c writes the calls. All of the group runs the index's code alike. For a sley_for, or for one effect
// on global memory, it splits: each thread is then a group of one, and `lanes` remembers how many there were. variant.c
// defines:
//
//   SLEY_INTERLEAVED        the groups whose threads alternate, so that neighbouring indices coalesce; else 1
//   SLEY_SHARED_LOOPS       a bit for each loop that is to split the group, even though a loop within it could
//   SLEY_WIDTH_n            the adjacent turns that a thread takes at a time in loop n, which divides its bounds
//   SLEY_ROUNDS_n           how many times SLEY_LANES threads do so, the last perhaps in part; 0 if unknown
//   SLEY_BATCH_n            if the loop's length differs between indices, the turns whose loads a thread has under way
//   SLEY_LAST_BATCH_n       the same in a group that has taken over a long loop, and that the launch may be waiting for
//   SLEY_ORDERS_WRITES      one thread may touch what another has written
//   SLEY_ORDERS_READS       one thread may write what another has yet to read

// Of the threads in this one's group, which is no larger than a warp.
sley_inline unsigned sley_group_mask(int lanes)
{
    return lanes >= 32 ? ~0U : ((1U << lanes) - 1) << (sley_lane & -lanes);
}

#if SLEY_TEAMS
// A team's count only rises, so each barrier waits for the next multiple of its size. The launch is cooperative, so all
// its blocks are running.
sley_inline void sley_team_barrier(sley_context *here)
{
    here->arrivals += here->blocks;
    __syncthreads();
    if (sley_thread_x == 0) {
        __threadfence();
        atomicAdd(here->team_count, 1);
        while ((int)(*(volatile unsigned *)here->team_count - here->arrivals) < 0)
            ;
        __threadfence();
    }
    __syncthreads();
}

// The last block to leave zeroes the team's memory again.
sley_inline void sley_leave_team(sley_context *here)
{
    __syncthreads();
    if (!__syncthreads_or(sley_thread_x == 0 && atomicAdd(here->team_count, 1) == here->arrivals + here->blocks - 1))
        return;
    *here->team_count = 0;
    for (int k = sley_thread_x; k < 2 * here->blocks * SLEY_INTERLEAVED; k += SLEY_THREADS)
        here->team_totals[k] = 0;
}
#endif

sley_inline void sley_group_barrier(sley_context *here, int lanes)
{
#if SLEY_TEAMS
    if (lanes > 1)
        sley_team_barrier(here);
#elif SLEY_WARP > 1
    if (lanes > SLEY_WARP || (lanes > 1 && SLEY_INTERLEAVED > 1))
        __syncthreads();
    else if (lanes > 1)
        __syncwarp(sley_group_mask(lanes));
#else
    if (SLEY_GROUPS && lanes > 1)
        sley_phase_barrier();
#endif
}

sley_inline void sley_order_writes(sley_context *here, int lanes)
{
    if (SLEY_ORDERS_WRITES)
        sley_group_barrier(here, lanes);
}

sley_inline int sley_split(sley_context *here)
{
    const int lanes = here->lanes;
    if (SLEY_ORDERS_READS)
        sley_group_barrier(here, lanes);
    here->lanes = 1;
    return lanes;
}

sley_inline void sley_rejoin(sley_context *here, int lanes)
{
    if (lanes > 1)
        here->lanes = lanes;
}

sley_inline int sley_lane_among(const sley_context *here, int lanes)
{
    return lanes == 1 ? 0 : here->block * lanes + sley_thread_x / SLEY_INTERLEAVED % lanes;
}
#define sley_is_first(here, lanes) (sley_lane_among(here, lanes) == 0 && !(here)->is_idle)

sley_inline int sley_begin_once(sley_context *here)
{
    here->has_acted = true;
    return sley_split(here);
}

sley_inline int sley_begin_loop(sley_context *here, int loop, bool acts, bool is_innermost)
{
    here->has_acted |= acts;
    return is_innermost || (SLEY_SHARED_LOOPS >> loop & 1) ? sley_split(here) : 1;
}

// In the place of `most_turns`, for a thread that only finds out how many there are.
#define SLEY_SCOUTING (-1)

// An index whose loop is too long for its group can start again with a larger one, if it has done nothing yet.
sley_inline bool sley_defers(sley_context *here, int loop, sley_index turns)
{
    if (SLEY_SCOUTS) {
        here->is_giant = !here->has_acted && turns > SLEY_GIANT_TURNS;
        here->has_deferred = here->most_turns == SLEY_SCOUTING;
    }
    if (SLEY_DEFERS && (SLEY_SHARED_LOOPS >> loop & 1) && here->most_turns > 0 && !here->has_acted &&
        here->lanes == here->entry_lanes && turns > here->most_turns)
        here->has_deferred = true;
    return SLEY_DEFERS && here->has_deferred;
}
#define sley_has_deferred(here) (SLEY_DEFERS && (here)->has_deferred)
#define sley_set_stopped(here, count) ((here)->is_stopped = (count) != 0)

sley_inline void sley_form_group(sley_context *here, int lanes, int most_turns)
{
    here->lanes = here->entry_lanes = lanes;
    here->most_turns = most_turns;
    here->has_acted = here->has_deferred = false;
}

// 0 for a size that is left out.
#define SLEY_BATCH_SIZES 3
sley_inline int sley_batch_size(const sley_context *here, int size, int usual, int last)
{
    if (size == 0)
        return SLEY_DEFERS && here->most_turns == 0 && last > usual ? last : 0;
    return size == 1 ? usual : 1;
}

// In each round a thread takes SLEY_WIDTH_n adjacent turns.
// clang-format off
#define sley_for_rounds(n, lanes, k, end) SLEY_FOR_##n(n, lanes, k, end)
#define SLEY_FOR_EVEN(n, lanes, k, end) \
    SLEY_FOR_ROUNDS(n, lanes, k, end, (lanes == SLEY_LANES ? SLEY_ROUNDS_##n : 0), SLEY_UNROLL_##n)
#define SLEY_FOR_ROUNDS(n, lanes, k, end, rounds, unroll)                                                          \
    unroll for (sley_index sley_round_##n = 0,                                                                     \
                sley_turn_##n = sley_here->is_idle ? end : k + sley_lane_among(sley_here, lanes) * SLEY_WIDTH_##n; \
                rounds ? sley_round_##n < rounds : sley_turn_##n < end;                                            \
                sley_round_##n++, sley_turn_##n += (lanes == 1 ? 1 : sley_here->blocks * lanes) * SLEY_WIDTH_##n)  \
        if (!rounds || sley_round_##n + 1 < rounds || SLEY_IS_EVEN_##n || sley_turn_##n < end)

// Whole batches come first, then smaller ones, and then single turns.
#define SLEY_FOR_RAGGED(n, lanes, k, end)                                                                             \
    SLEY_FOR_BATCHES(n, k, end, sley_lane_among(sley_here, lanes), (lanes == 1 ? 1 : sley_here->blocks * lanes),      \
                     sley_batch_size(sley_here, sley_size_##n, SLEY_BATCH_##n, SLEY_LAST_BATCH_##n))
#define SLEY_FOR_BATCHES(n, k, end, lane, step, batch)                                                                \
    for (sley_index sley_round_##n = 0, sley_turn_##n = sley_here->is_idle ? end : k + lane; sley_round_##n == 0;     \
         sley_round_##n++)                                                                                            \
        _Pragma("unroll") for (int sley_size_##n = 0; sley_size_##n < SLEY_BATCH_SIZES; sley_size_##n++)              \
            _Pragma("unroll 1") while (batch > 0 && sley_turn_##n < end - (batch - 1) * step)                         \
                _Pragma("unroll") for (int sley_left_##n = batch; sley_left_##n > 0; sley_left_##n--, sley_turn_##n += step)
#define sley_for_turns(n, k)                                                                                      \
    _Pragma("unroll") for (int sley_next_##n = 0;                                                                 \
                           k = (sley_turn_##n & -SLEY_WIDTH_##n) + sley_next_##n, sley_next_##n < SLEY_WIDTH_##n; \
                           sley_next_##n++)

// The rows of transform/staging.c. With SLEY_KEEPS_ROWS each round has its own registers, and `is_spared` says that
// another loop does the load or the store.
#if SLEY_STAGES_ROWS
#define SLEY_REGISTERS(n, registers) (registers + (SLEY_KEEPS_ROWS ? sley_round_##n * SLEY_WIDTH_##n : 0))
#define sley_staged(n, T, registers, element) (SLEY_REGISTERS(n, registers)[sley_next_##n])
#define sley_load_row(n, T, registers, is_spared, row)                                                         \
    SLEY_MOVE_ROW(n, T, is_spared, SLEY_REGISTERS(n, registers)[0] = sley_at(T, sley_row(row, sley_turn_##n)), \
                  wide.bytes = sley_at(sley_wide, sley_row(row, sley_turn_##n + first)).bytes;                 \
                  SLEY_EACH_OF_WIDE(T) SLEY_REGISTERS(n, registers)[first + part] = wide.parts[part])
#define sley_store_row(n, T, registers, is_spared, row)                                                        \
    SLEY_MOVE_ROW(n, T, is_spared, sley_at(T, sley_row(row, sley_turn_##n)) = SLEY_REGISTERS(n, registers)[0], \
                  SLEY_EACH_OF_WIDE(T) wide.parts[part] = SLEY_REGISTERS(n, registers)[first + part];          \
                  sley_at(sley_wide, sley_row(row, sley_turn_##n + first)).bytes = wide.bytes)
#define SLEY_PARTS(T) (sizeof(T) < 16 ? 16 / (int)sizeof(T) : 1)
#define SLEY_EACH_OF_WIDE(T) _Pragma("unroll") for (int part = 0; part < SLEY_PARTS(T); part++)
#define SLEY_MOVE_ROW(n, T, is_spared, narrow_move, wide_move)                                  \
    if (SLEY_KEEPS_ROWS && is_spared) {                                                         \
    } else if (SLEY_WIDTH_##n == 1) {                                                           \
        narrow_move;                                                                            \
    } else {                                                                                    \
        _Pragma("unroll") for (int first = 0; first < SLEY_WIDTH_##n; first += SLEY_PARTS(T)) { \
            union { uint4 bytes; T parts[SLEY_PARTS(T)]; } wide;                                \
            wide_move;                                                                          \
        }                                                                                       \
    }
typedef union { uint4 bytes; } sley_wide; // a union, so that it may alias any element
#else
#define sley_staged(n, T, registers, element) sley_at(T, element)
#define sley_load_row(n, T, registers, is_spared, row)
#define sley_store_row(n, T, registers, is_spared, row)
#endif
