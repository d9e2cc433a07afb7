#include "backend/gpu/tuning.h"

const sly_gpu_tuning sly_tuning = {
    .large_launch = 1 << 17,
    .filling_threads = 1 << 18,
    .block_rows = 4,
    .line_bytes = 128,
    .fewest_edge_warps = 4,

    .most_light_operations = 100,
    .striped_indices = 4,
    .most_striped_bytes = 48,
    .striped_rows = 2,

    .stencil_width = 4,
    .stencil_width_in_planes = 2,
    .stencil_bytes = 32,
    .heavy_stencil_row_bytes = 4,
    .heavy_stencil_bytes = 16,
    .stencil_planes = 4,
    .stencil_rows_of_planes = 1,
    .most_stencil_operations = 4096,
    .most_edge_operations = 64,

    .reduction_iterations = 4,
    .fewest_partials = 1024,
    .most_reduced_bytes = 64,

    .most_brief_indices = 1 << 22,
    .most_brief_operations = 400,

    .group_block = 256,
    .rounds = 4,
    .narrow_rounds = 16,
    .most_rounds = 16,
    .most_kept = 32,
    .wide_unroll = 4,
    .narrow_unroll = 8,
    .fewest_interleaved = 8,
    .most_teams = 64,
    .most_stream_lanes = 256,
    .most_heavy_lanes = 256,
    .ragged_turns = 4,
    .ragged_unroll = 4,
    .ragged_block = 256,
    .patience = 16,
    .fewest_team_rounds = 2,
};
