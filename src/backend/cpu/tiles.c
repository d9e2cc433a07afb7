/* A tile that has to be transposed is read into one buffer, transposed into another, and written from there. Memory
 * then sees only long stretches, and rows that lie a power of two apart don't push each other out of the cache. */
#include "backend/cpu/tiles.h"

#include "backend/cpu/convert.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/stream.h"
#include "backend/cpu/threads.h"
#include "backend/cpu/transpose.h"
#include "base/util.h"
#include "layout/tiling.h"

enum { TILE_BYTES = 32 << 10, WIDEST_WORD = 16, SHORTEST_ROW = 16 };

static const sley_index worth_threads = 64 * SLY_KIB;

typedef struct job {
    char *to;
    const char *from;
    sly_tiling tiling;
    sley_scalar to_scalar, from_scalar;
    bool is_transposed, streams;
} job;

/* A pass over one tile. Its loops go from the fastest to the slowest, with strides in bytes. */
typedef struct pass {
    int rank;
    sly_cpu_loop loops[SLY_MOST_AXES + 1];
    sley_index item_size;
    const job *converts; /* or NULL */
    bool streams, reads_buffer;
} pass;

static void add_loop(pass *work, sly_cpu_loop loop)
{
    sly_cpu_loop *const last = &work->loops[work->rank - 1];
    if (last->size == 1)
        *last = loop;
    else if (loop.to == last->size * last->to && loop.from == last->size * last->from)
        last->size *= loop.size;
    else if (loop.size > 1)
        work->loops[work->rank++] = loop;
}

static void swap_loops(pass *work, int a, int b)
{
    const sly_cpu_loop kept = work->loops[a];
    work->loops[a] = work->loops[b];
    work->loops[b] = kept;
}

/* Chooses the two loops that run innermost. Returns whether they are a matrix to transpose. */
static bool arrange(pass *work)
{
    const sley_index item = work->item_size;
    if (!work->converts && work->loops[0].to == item && work->loops[0].from == item) {
        work->item_size *= work->loops[0].size;
        work->loops[0] = (sly_cpu_loop){1, 0, 0};
    }
    int longest = 0;
    for (int k = 1; k < work->rank; k++) {
        if (!work->converts && sly_can_transpose(work->loops[0], work->loops[k], item, work->reads_buffer)) {
            swap_loops(work, 1, k);
            return true;
        }
        if (work->loops[longest].size < SHORTEST_ROW && work->loops[k].size > work->loops[longest].size)
            longest = k;
    }
    for (; longest > 0; longest--)
        swap_loops(work, longest, longest - 1);
    return false;
}

static void run_pass(pass *work, char *to, const char *from)
{
    const bool transposes = arrange(work);
    const sly_cpu_loop row = work->loops[0];
    sley_index index[SLY_MOST_AXES + 1] = {0};
    for (int axis = 0; axis < work->rank;) {
        if (transposes)
            sly_transpose_matrix(to, from, row, work->loops[1], work->item_size);
        else if (work->converts)
            sly_convert(to, row.to, work->converts->to_scalar, from, row.from, work->converts->from_scalar, row.size);
        else if (work->streams && work->item_size >= 2L * SLY_LINE)
            for (sley_index k = 0; k < row.size; k++)
                sly_stream_bytes(to + k * row.to, from + k * row.from, work->item_size);
        else
            sly_cpu_copy_strided(to, row.to, from, row.from, row.size, work->item_size);
        for (axis = transposes ? 2 : 1; axis < work->rank; axis++) {
            const sly_cpu_loop *const loop = &work->loops[axis];
            const sley_index change = index[axis] + 1 < loop->size ? 1 : -index[axis];
            index[axis] += change;
            to += change * loop->to;
            from += change * loop->from;
            if (change == 1)
                break;
        }
    }
}

/* Where a tile lies: in one of the arrays, or in a buffer. */
typedef struct layout {
    sley_index stride[SLY_MOST_AXES];
} layout;

static layout in_array(const sly_tiling *tiling, int side)
{
    layout where = {{0}};
    for (int k = 0; k < tiling->rank; k++)
        where.stride[k] = tiling->axes[k].stride[side] * tiling->item_size[side];
    return where;
}

static layout packed(const sly_tiling *tiling, const sley_index *size, int side)
{
    layout where = {{0}};
    sley_index stride = tiling->item_size[SLY_FROM];
    for (int k = 0; k < tiling->rank; k++) {
        where.stride[tiling->order[side][k]] = stride;
        stride *= size[tiling->order[side][k]];
    }
    return where;
}

static pass plan_pass(const job *work, const sley_index *size, int side, const layout *to, const layout *from,
                      bool is_last)
{
    const sly_tiling *const tiling = &work->tiling;
    pass result = {1,
                   {{1, 0, 0}},
                   tiling->item_size[SLY_FROM],
                   is_last && work->to_scalar != work->from_scalar ? work : NULL,
                   is_last && work->streams,
                   work->is_transposed && side == SLY_TO};
    for (const int *axis = tiling->order[side]; axis < tiling->order[side] + tiling->rank; axis++)
        add_loop(&result, (sly_cpu_loop){size[*axis], to->stride[*axis], from->stride[*axis]});
    return result;
}

static void copy_tile(const job *work, char *to, const char *from, const sley_index *size)
{
    const layout target = in_array(&work->tiling, SLY_TO), source = in_array(&work->tiling, SLY_FROM);
    if (!work->is_transposed) {
        pass only = plan_pass(work, size, SLY_TO, &target, &source, true);
        run_pass(&only, to, from);
        return;
    }
    _Alignas(SLY_LINE) char as_read[TILE_BYTES + SLY_TRANSPOSE_PADDING], as_written[TILE_BYTES + SLY_TRANSPOSE_PADDING];
    const layout read = packed(&work->tiling, size, SLY_FROM), written = packed(&work->tiling, size, SLY_TO);
    pass passes[] = {plan_pass(work, size, SLY_FROM, &read, &source, false),
                     plan_pass(work, size, SLY_TO, &written, &read, false),
                     plan_pass(work, size, SLY_TO, &target, &written, true)};
    run_pass(&passes[0], as_read, from);
    run_pass(&passes[1], as_written, as_read);
    run_pass(&passes[2], to, as_written);
}

static void copy_tiles(const void *shared, sly_range tiles)
{
    const job *const work = shared;
    const sly_tiling *const tiling = &work->tiling;
    for (; tiles.begin < tiles.end; tiles.begin++) {
        sley_index size[SLY_MOST_AXES], offset[SLY_SIDES] = {0, 0}, rest = tiles.begin;
        for (int k = 0; k < tiling->rank; k++) {
            const sly_axis *const axis = &tiling->axes[k];
            const sley_index count = sly_tiles_along(axis), start = rest % count * axis->tile;
            size[k] = sly_min(axis->tile, axis->size - start);
            for (int side = 0; side < SLY_SIDES; side++)
                offset[side] += start * axis->stride[side] * tiling->item_size[side];
            rest /= count;
        }
        copy_tile(work, work->to + offset[SLY_TO], work->from + offset[SLY_FROM], size);
    }
    if (work->streams)
        sly_finish_streaming();
}

void sly_copy_in_tiles(void *to, const void *from, const sly_move *move)
{
    const sley_index bytes = sly_element_count(&move->loops) * move->run;
    job work = {(char *)to + move->to.offset,
                (const char *)from + move->from.offset,
                sly_start_tiling(move, WIDEST_WORD),
                move->to_scalar,
                move->from_scalar,
                .streams = sly_is_worth_streaming(bytes)};
    sly_size_tiles(&work.tiling, TILE_BYTES / work.tiling.item_size[SLY_FROM]);
    work.is_transposed = sly_is_transposed(&work.tiling, 4L * SLY_LINE);
    const sly_range tiles = {0, sly_tile_count(&work.tiling)};
    if (bytes < worth_threads || tiles.end == 1 || sley_cpu_threads() == 1)
        copy_tiles(&work, tiles);
    else
        sly_share_and_balance(copy_tiles, &work, tiles);
}
