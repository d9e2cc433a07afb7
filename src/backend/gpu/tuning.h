/* The numbers behind the GPU scheduler's choices. They were measured on Hopper, and serve every GPU. */
#ifndef SLY_BACKEND_GPU_TUNING_H
#define SLY_BACKEND_GPU_TUNING_H

typedef struct sly_gpu_tuning {
    int large_launch;    /* in indices; a smaller one is not worth a variant of its own */
    int many_turns;      /* the same for all the turns of a sley_for */
    int filling_threads; /* about as many as a large GPU runs at once */
    int block_rows;
    int line_bytes;        /* a warp's accesses start at a multiple of this, where the rows do */
    int fewest_edge_warps; /* in a row whose ends cut a wide access */

    /* Streams. */
    int most_light_operations; /* unrolling a longer body costs compile time and registers, and gains nothing */
    int striped_indices;       /* enough loads in flight to fill the memory system without wide ones */
    int most_striped_bytes;
    int fewest_striped_threads; /* with fewer, a launch waits for each thread's indices in turn */
    int striped_rows;           /* halves a stencil's narrow loads from the rows above and below */
    int most_preloaded_indices;

    /* Stencils. */
    int fewest_stencil_threads;                       /* that must be left, if each takes several indices */
    int stencil_width, stencil_width_in_planes;       /* in elements, for one thread */
    int stencil_bytes;                                /* of its rows in all, or more for a tall stencil */
    int heavy_stencil_row_bytes, heavy_stencil_bytes; /* for one that is not light */
    int stencil_planes, deep_stencil_planes, stencil_rows_of_planes;
    int fixed_launch,
        fewest_fixed_reads;      /* the indices, and the reads of each, that are worth a variant for its strides */
    int most_fixed_variants;     /* of one kernel */
    int most_stencil_operations; /* of one thread's box */
    int most_edge_operations;    /* that are unrolled for a box at an edge */

    /* Kernels with reductions. */
    int reduction_iterations; /* the virtual blocks that a block takes before it reduces, so long as there are */
    int fewest_partials;      /* this many blocks */
    int most_reduced_bytes;   /* striped, in a brief launch, where each thread's part in the reduction costs much */

    /* Launches in a graph that start while the one ahead still runs. */
    int most_brief_indices, most_brief_operations;
    int most_receiving_blocks; /* of one that adds up the partial sums of that one, as each block must */

    /* Loops that a group of threads shares. */
    int group_block;                /* the threads of a block, for groups of up to a warp */
    int rounds, narrow_rounds;      /* wanted for each thread, if the loop's length is known */
    int most_rounds;                /* that are unrolled whole */
    int most_kept;                  /* elements of a row, in one thread's registers */
    int wide_unroll, narrow_unroll; /* of other loops, by their accesses */
    int fewest_interleaved, most_teams;
    int most_stream_lanes; /* if no row is read twice */
    int most_heavy_lanes;  /* if the loop is not light; more threads would have too few registers */
    int most_lone_steps;   /* the wide accesses of a row that one thread takes, if it reads them once */
    int ragged_turns;      /* wanted for each thread, from a loop of average length */
    int folded_ragged_turns, busy_ragged_turns; /* the same with totals; and over most_batched_operations too */
    int threads_in_waves, fewest_wave_turns;    /* wanted in all for a busy loop, while each still has so many turns */
    int ragged_unroll, ragged_block;
    int patience;                            /* see sly_variant; as a multiple of the ragged turns */
    int last_batch, most_batched_operations; /* see groups.h; a longer turn would take registers from all the rest */
    int lone_patience, lone_block;           /* where neighbouring indices coalesce */
    int scouts, fewest_scouted_threads;      /* see entry.h; and the threads of a grid that repays them */
    int fewest_scouted_turns;                /* of the mean row */
    int giant_turns, giant_ratio;            /* the fewest, and as a multiple of the mean */
    int fewest_team_rounds;                  /* for each thread of a team */
    int team_rounds;                         /* the most that it keeps in registers */

    /* Passes through stencil chains. Costs are in the bytes that memory could move in that time. */
    int pass_block, pass_threads; /* the latter are wanted in all */
    int fewest_pass_threads;      /* that keep memory busy */
    int fewest_strip_rows;
    int widest_strip; /* in bytes */
    int most_pass_stencils, most_pass_operations;
    int most_pass_registers; /* by estimate, which counts some that turn out unused; a strip of one column may have
                                twice that */
    int most_spilled_bytes;
    int pass_unroll, pass_lookahead; /* where the stencils are light */
    int pass_prefetch;               /* in rows. It needs no registers, so on CUDA it takes the lookahead's place */
    int operations_per_byte;
    int launch_bytes;
    int fewest_pass_mib; /* of all the fields; fewer are mostly in the cache */
    int least_pass_gain; /* in percent */
} sly_gpu_tuning;

extern const sly_gpu_tuning sly_tuning;

#endif
