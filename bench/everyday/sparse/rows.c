/* A sparse matrix-vector product, and a breadth-first search that goes a level at a time, on two matrices of n^3 rows.
 */
#include "../inputs.h"
#include "../workload.h"
#include "kernels.h"
#include "matrices.h"
#include "operands.h"

enum { SEED_X, SEED_ENTRIES };

static csr_pattern pattern;
static int *plain_levels;
static sley_array start, column, entry, x, y, term, level, peers_queue;
static sley_log frontiers[2];

static sley_array copy_of(const int *host, sley_index count)
{
    const sley_array array = sley_create(int, count);
    sley_must(sley_upload(array, host, count));
    return array;
}

static const void *set_up(csr_pattern made)
{
    static sparse_operands raw;
    pattern = made;
    plain_levels = search_levels(&pattern);
    start = copy_of(pattern.start, pattern.rows + 1);
    column = copy_of(pattern.column, pattern.count);
    entry = create_noise(column.extent, SEED_ENTRIES);
    x = create_noise(sley_dims(pattern.rows), SEED_X);
    y = sley_zeros(float, pattern.rows);
    term = sley_create(float, pattern.count);
    level = sley_zeros(int, pattern.rows);
    peers_queue = sley_zeros(int, pattern.rows + 1);
    frontiers[0] = sley_create_log(int, pattern.rows);
    frontiers[1] = sley_create_log(int, pattern.rows);
    raw = (sparse_operands){pattern.rows,      address_of(start),       address_of(column),
                            address_of(entry), address_of(x),           address_of(y),
                            address_of(level), address_of(peers_queue), sley_current_stream()};
    return &raw;
}

static const void *set_up_27(sley_index size)
{
    return set_up(make_stencil_pattern((int)size));
}

static const void *set_up_power(sley_index size)
{
    return set_up(make_power_law_pattern((int)(size * size * size)));
}

static void tear_down(void)
{
    sley_array *const arrays[] = {&start, &column, &entry, &x, &y, &term, &level, &peers_queue, NULL};
    for (int k = 0; arrays[k]; k++)
        sley_destroy(arrays[k]);
    sley_destroy_log(&frontiers[0]);
    sley_destroy_log(&frontiers[1]);
    free(pattern.start);
    free(pattern.column);
    free(plain_levels);
}

static void run_spmv_rows(void)
{
    sley_must(spmv(y.extent, y, start, column, entry, x));
}

static void run_spmv_segments(void)
{
    sley_must(products(term.extent, term, column, entry, x));
    sley_must(sley_reduce_segments(y, term, start, SLEY_SUM));
}

static void search(int lanes)
{
    sley_array frontier = sley_slice(frontiers[0].entries, 0, 0, 1, 1);
    sley_must(sley_fill(frontier, 0));
    sley_must(sley_fill(level, -1));
    sley_must(sley_fill(sley_project(level, 0), 0));
    for (int depth = 1; sley_count(frontier) > 0; depth++) {
        const sley_log next = frontiers[depth % 2];
        sley_must(sley_clear_log(next));
        const sley_extent extent = sley_dims(sley_count(frontier) * lanes);
        sley_must(lanes == 1 ? expand(extent, frontier, start, column, level, depth, next)
                             : expand_in_lanes(extent, frontier, start, column, level, depth, lanes, next));
        sley_must(sley_read_log(&frontier, next));
    }
}

static void run_bfs_by_vertex(void)
{
    search(1);
}

static void run_bfs_by_warp(void)
{
    search(32);
}

static double expect_spmv(sley_index i)
{
    double sum = 0;
    for (int k = pattern.start[i]; k < pattern.start[i + 1]; k++)
        sum += (double)noise_at(k, SEED_ENTRIES) * noise_at(pattern.column[k], SEED_X);
    return sum;
}

static double expect_level(sley_index i)
{
    return plain_levels[i];
}

static const workload_row rows_27[] = {
    {"spmv_27/row", EVERYDAY, run_spmv_rows, &y, expect_spmv, .tolerance = 1e-4},
    {"spmv_27/segments", VARIANT, run_spmv_segments, &y, expect_spmv, .tolerance = 1e-4},
    {"bfs_27/vertex", EVERYDAY, run_bfs_by_vertex, &level, expect_level, .tolerance = 0},
    {"bfs_27/32lanes", VARIANT, run_bfs_by_warp, &level, expect_level, .tolerance = 0},
    {0},
};

static const workload_row rows_power[] = {
    {"spmv_power/row", EVERYDAY, run_spmv_rows, &y, expect_spmv, .tolerance = 1e-4},
    {"spmv_power/segments", VARIANT, run_spmv_segments, &y, expect_spmv, .tolerance = 1e-4},
    {"bfs_power/vertex", EVERYDAY, run_bfs_by_vertex, &level, expect_level, .tolerance = 0},
    {"bfs_power/32lanes", VARIANT, run_bfs_by_warp, &level, expect_level, .tolerance = 0},
    {0},
};

const workload sparse_27_workload = {128, 32, set_up_27, tear_down, rows_27};
const workload sparse_power_workload = {128, 32, set_up_power, tear_down, rows_power};
