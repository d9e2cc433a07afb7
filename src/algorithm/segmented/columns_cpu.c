/* Scans on the CPU along an axis that is not the fastest. The views are a stack of matrices, whose columns are scanned
 * a strip at a time, so the operator's loop runs across a row. Where strips are too few to share, each is cut into
 * parts, which pass a row of totals on in a chained scan. */
#include "algorithm/chained_scan.h"
#include "algorithm/segmented/segmented.h"

enum { STRIP_BYTES = 4096, PART_BYTES = 128 << 10, FEWEST_STRIPS = 64 };

typedef struct row {
    _Alignas(sly_value) char bytes[STRIP_BYTES];
} row;

typedef struct job {
    const sly_computation *computation;
    sly_access to, from;
    sley_index rows, columns; /* of a matrix */
    sley_index width, strips; /* across one */
    sley_index span, parts;   /* down one */
    row *carry;
} job;

typedef struct strip {
    sley_index first, width; /* the number of its first element */
} strip;

static strip strip_at(const job *work, sley_index number)
{
    const sley_index column = number % work->strips * work->width;
    return (strip){number / work->strips * work->rows * work->columns + column,
                   sly_min(work->width, work->columns - column)};
}

/* Repeats a value across a row. */
static void spread(row *values, const sly_value *value, sley_index size, sley_index width)
{
    memcpy(values->bytes, value->bytes, (size_t)size);
    for (sley_index done = 1; done < width; done *= 2)
        memcpy(values->bytes + done * size, values->bytes, (size_t)(sly_min(done, width - done) * size));
}

static void start_row(row *carry, const job *work, sley_index width)
{
    sly_value start;
    sly_scan_start(start.bytes, work->computation);
    spread(carry, &start, work->to.type.size, width);
}

/* Rows are read in batches, if they follow each other. */
static sley_index rows_in_batch(const job *work, strip some)
{
    return some.width == work->columns ? STRIP_BYTES / (some.width * work->to.type.size) : 1;
}

static sly_range numbers_of(const job *work, strip some, sley_index first_row, sley_index rows)
{
    const sley_index first = some.first + first_row * work->columns;
    return (sly_range){first, first + rows * some.width};
}

/* The operator's loop puts its second operand before its first, so this goes up from the last row. */
static void total_rows(row *total, const job *work, strip some, sly_range rows)
{
    const sley_index bytes = some.width * work->to.type.size, batch = rows_in_batch(work, some);
    row buffer;
    for (sley_index count; rows.begin < rows.end; rows.end -= count) {
        count = sly_min(batch, rows.end - rows.begin);
        const char *const values =
            sly_view_elements(buffer.bytes, &work->from, numbers_of(work, some, rows.end - count, count),
                              (sley_scalar)work->to.type.scalar);
        for (sley_index k = count - 1; k >= 0; k--)
            work->computation->op->lanes(total->bytes, values + k * bytes, some.width);
    }
}

/* Batches go to two buffers in turn, so the row before is always at hand. */
static void scan_rows(const row *start, const job *work, strip some, sly_range rows)
{
    const sley_index bytes = some.width * work->to.type.size, batch = rows_in_batch(work, some);
    row buffers[2];
    const char *last = start->bytes;
    for (int side = 0; rows.begin < rows.end; rows.begin += batch, side = !side) {
        const sley_index count = sly_min(batch, rows.end - rows.begin);
        const sly_range numbers = numbers_of(work, some, rows.begin, count);
        char *const values = buffers[side].bytes;
        const char *const before = last;
        sly_read_elements(values, &work->from, numbers, (sley_scalar)work->to.type.scalar);
        for (sley_index k = 0; k < count; last = values + k++ * bytes)
            work->computation->op->lanes(values + k * bytes, last, some.width);
        const sley_index second_row = numbers.begin + some.width;
        if (work->computation->axes) {
            sly_write_elements(&work->to, (sly_range){numbers.begin, second_row}, before);
            sly_write_elements(&work->to, (sly_range){second_row, numbers.end}, values);
        } else {
            sly_write_elements(&work->to, numbers, values);
        }
    }
}

static void scan_strips(const void *shared, sly_range strips)
{
    const job *const work = shared;
    row carry;
    for (; strips.begin < strips.end; strips.begin++) {
        const strip some = strip_at(work, strips.begin);
        start_row(&carry, work, some.width);
        scan_rows(&carry, work, some, (sly_range){0, work->rows});
    }
}

static void scan_part(void *shared, sly_chain *chain, sley_index number)
{
    const job *const work = shared;
    const sley_operator_ *const op = work->computation->op;
    const strip some = strip_at(work, number / work->parts);
    const sley_index size = work->to.type.size, part = number % work->parts;
    const sly_range rows = {part * work->span, sly_min((part + 1) * work->span, work->rows)};
    row total, before;
    sly_value identity;
    op->identity(identity.bytes);
    spread(&total, &identity, size, some.width);
    if (rows.end < work->rows)
        total_rows(&total, work, some, rows);
    if (part == 0)
        start_row(&before, work, some.width);

    sly_await_predecessor(chain, number);
    if (part > 0)
        memcpy(before.bytes, work->carry->bytes, (size_t)(some.width * size));
    op->lanes(total.bytes, before.bytes, some.width);
    memcpy(work->carry->bytes, total.bytes, (size_t)(some.width * size));
    sly_release_successor(chain);
    scan_rows(&before, work, some, rows);
}

sley_status sly_scan_columns_on_cpu(const sly_computation *computation)
{
    const sly_operand *const to = &computation->operands[SLY_RESULTS];
    const sley_index size = to->view.type.size;
    row carry;
    job work = {computation,
                sly_access_of(to, 0),
                sly_access_of(&computation->operands[SLY_REDUCED], 0),
                sly_axis_length(computation),
                sly_axis_pitch(computation),
                .carry = &carry};
    work.width = sly_min(work.columns, STRIP_BYTES / size);
    work.strips = sly_divide_up(work.columns, work.width);
    work.span = PART_BYTES / (work.width * size);
    work.parts = sly_divide_up(work.rows, work.span);
    const sley_index strips = sly_length(to) / (work.rows * work.columns) * work.strips;
    if (strips >= FEWEST_STRIPS || work.parts == 1)
        sly_share_work(scan_strips, &work, strips, sly_length(to) * size);
    else
        sly_run_chained_scan(scan_part, &work, strips * work.parts);
    return SLEY_OK;
}
