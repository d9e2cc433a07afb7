#include "backend/gpu/tuning.h"

const sly_gpu_tuning sly_tuning = {
    .large_launch = 1 << 17,
    .filling_threads = 1 << 18,
    .block_rows = 4,

    .most_light_operations = 100,
    .striped_indices = 4,
    .striped_rows = 2,

    .stencil_bytes = 4,
    .stencil_rows = 8,
    .stencil_planes = 8,
    .stencil_rows_of_planes = 1,
    .stencil_blocks = 0,
    .most_stencil_operations = 2048,
    .most_edge_operations = 256,

    .reduction_iterations = 4,
    .fewest_partials = 1024,

    .group_block = 256,
    .rounds = 4,
    .most_rounds = 8,
    .most_kept = 32,
    .unroll = 4,
    .most_stream_lanes = 256,
    .most_heavy_lanes = 256,
    .ragged_turns = 4,
    .ragged_unroll = 2,
    .patience = 16,
    .fewest_team_rounds = 2,
};
