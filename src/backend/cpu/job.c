#include "backend/cpu/job.h"

#include "backend/cpu/assertion.h"
#include "backend/cpu/cache_blocking.h"
#include "backend/cpu/streamed_job.h"
#include "base/util.h"

/* One thread's part of a job. */
typedef struct runner {
    sly_listener listener;
    const sly_cpu_job *job;
    sley_box_ box;
    sley_index column;
} runner;

static sley_index origin_of(const sly_cpu_job *work, ptrdiff_t axis)
{
    return work->slots[2 * axis].number;
}

static sley_index size_of(const sly_cpu_job *work, ptrdiff_t axis)
{
    return work->slots[2 * axis + 1].number;
}

static sley_index index_reached(const runner *at, int axis)
{
    if (axis == at->job->rank - 1)
        return at->column;
    return axis == at->job->rank - 2 ? at->box.row : at->box.outer[axis];
}

static void note_failure(const sly_listener *self, const char *site, const char *condition)
{
    const runner *const at = (const runner *)self;
    sly_failure *const failure = at->job->failure;
    const int rank = at->job->rank;
    if (atomic_load_explicit(&failure->is_claimed, memory_order_relaxed) || atomic_exchange(&failure->is_claimed, true))
        return;
    failure->site = site;
    failure->condition = condition;
    failure->has_index = at->job->is_tracked;
    for (int axis = 0; failure->has_index && axis < rank; axis++)
        failure->index[axis] = index_reached(at, axis);
}

sley_index sly_next_indices(sley_box_ *box, const sly_cpu_job *work, sley_index first, sley_index limit)
{
    const int row_axis = work->rank - 2;
    if (row_axis < 0) {
        box->column = origin_of(work, 0) + first;
        box->column_end = box->column + limit;
        return limit;
    }
    const sley_index columns = size_of(work, row_axis + 1), rows = size_of(work, row_axis);
    const sley_index column = first % columns, width = sly_min(columns - column, limit);
    sley_index rest = first / columns;
    const sley_index row = rest % rows,
                     height = width < columns || work->is_tracked ? 1 : sly_min(rows - row, limit / width);
    box->column = origin_of(work, row_axis + 1) + column;
    box->column_end = box->column + width;
    box->row = origin_of(work, row_axis) + row;
    box->row_end = box->row + height;
    for (int axis = row_axis - 1; axis >= 0; axis--) {
        rest /= size_of(work, axis + 1);
        box->outer[axis] = origin_of(work, axis) + rest % size_of(work, axis);
    }
    return width * height;
}

static sly_range inside(const sly_interior *interior, int axis, sley_index begin, sley_index end)
{
    begin = sly_min(sly_max(begin, interior->begin[axis]), end);
    return (sly_range){begin, sly_max(begin, sly_min(end, interior->end[axis]))};
}

static void run_part(sley_loop_ *loop, const sley_argument_slot_ *frame, sley_box_ box, sly_range rows,
                     sly_range columns)
{
    box.row = rows.begin;
    box.row_end = rows.end;
    box.column = columns.begin;
    box.column_end = columns.end;
    if (rows.begin < rows.end && columns.begin < columns.end)
        loop(frame, &box);
}

void sly_run_bordered_box(const sly_cpu_job *work, const sley_argument_slot_ *frame, const sley_box_ *box)
{
    const sly_interior *const interior = &work->bordered->interior;
    const int rank = work->rank;
    const sly_range rows = rank > 1 ? (sly_range){box->row, box->row_end} : (sly_range){0, 1};
    const sly_range columns = {box->column, box->column_end},
                    middle = inside(interior, rank - 1, columns.begin, columns.end);
    sly_range band = rank > 1 ? inside(interior, rank - 2, rows.begin, rows.end) : rows;
    for (int axis = 0; axis < rank - 2; axis++)
        if (box->outer[axis] < interior->begin[axis] || box->outer[axis] >= interior->end[axis])
            band.end = band.begin;
    run_part(work->loop, frame, *box, (sly_range){rows.begin, band.begin}, columns);
    run_part(work->loop, frame, *box, band, (sly_range){columns.begin, middle.begin});
    run_part(work->bordered->loop, frame, *box, band, middle);
    run_part(work->loop, frame, *box, band, (sly_range){middle.end, columns.end});
    run_part(work->loop, frame, *box, (sly_range){band.end, rows.end}, columns);
}

static void run_boxes(runner *self, sly_range indices)
{
    const sly_cpu_job *const work = self->job;
    while (indices.begin < indices.end) {
        indices.begin += sly_next_indices(&self->box, work, indices.begin, indices.end - indices.begin);
        sly_run_box(work, work->slots + 2L * work->rank, &self->box);
    }
}

/* Granules start anew in each row, and their size is a power of two. */
static sley_index snapped(const sly_cpu_job *work, sley_index position)
{
    const sley_index column = work->rank > 1 ? position % size_of(work, work->rank - 1) : position;
    return position == work->count ? position : position - (column & (work->granule - 1));
}

static void run_granules(runner *self, sly_range indices)
{
    const sly_cpu_job *const work = self->job;
    const sley_index end = sly_divide_up(indices.end, work->granule);
    const size_t size = work->kernel->totals_size;
    sly_totals totals; /* the job's share cache lines with other threads' */
    self->box.totals = &totals;
    for (sley_index k = sly_divide_up(indices.begin, work->granule); k < end; k++) {
        work->kernel->fold(&totals, NULL);
        run_boxes(self, (sly_range){k * work->granule, sly_min((k + 1) * work->granule, work->count)});
        memcpy(work->totals + (size_t)k * size, &totals, size);
    }
    self->box.totals = NULL;
}

static void run_range(runner *self, sly_range indices)
{
    const sly_cpu_job *const work = self->job;
    if (work->streamed)
        sly_run_streamed(work, indices.begin, snapped(work, indices.begin + (indices.end - indices.begin) / 2),
                         indices.end);
    else
        run_boxes(self, indices);
}

static void run_bands(runner *self, sly_range indices)
{
    const sly_cpu_job *const work = self->job;
    const sly_blocked_shape shape = {size_of(work, work->rank - 3), size_of(work, work->rank - 2),
                                     size_of(work, work->rank - 1), work->band};
    while (indices.begin < indices.end) {
        const sly_range next = sly_next_blocked(&shape, indices);
        run_range(self, next);
        indices.begin += next.end - next.begin;
    }
}

/* The indices of a plane are numbered strip by strip here. A range takes the rows of a strip that start in it. */
static void run_strips(runner *self, sly_range indices)
{
    const sly_cpu_job *const work = self->job;
    const sley_index rows = size_of(work, work->rank - 2), columns = size_of(work, work->rank - 1);
    while (indices.begin < indices.end) {
        const sley_index plane = indices.begin - indices.begin % (rows * columns);
        const sley_index column = (indices.begin - plane) / (rows * work->strip) * work->strip;
        const sley_index width = sly_min(columns - column, work->strip), strip = plane + column * rows;
        const sley_index end = sly_min(indices.end, strip + rows * width);
        (void)sly_next_indices(&self->box, work, plane + column, width);
        self->box.row_end = self->box.row + sly_divide_up(end - strip, width);
        self->box.row += sly_divide_up(indices.begin - strip, width);
        if (self->box.row < self->box.row_end)
            sly_run_box(work, work->slots + 2L * work->rank, &self->box);
        indices.begin = end;
    }
}

void sly_run_cpu_job(const void *job, sly_range indices)
{
    const sly_cpu_job *const work = job;
    runner self = {{note_failure}, work, .box.progress = work->is_tracked ? &self.column : NULL};
    const sly_listener **const listener = &sly_current_listener, *const outer = *listener;
    *listener = &self.listener;
    if (work->totals)
        run_granules(&self, indices);
    else if (work->strip)
        run_strips(&self, indices);
    else if (work->band)
        run_bands(&self, (sly_range){snapped(work, indices.begin), snapped(work, indices.end)});
    else
        run_range(&self, (sly_range){snapped(work, indices.begin), snapped(work, indices.end)});
    *listener = outer;
}
