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

/* Goes on from *carry, and updates it. The buffer holds that and then a batch of rows, each combined with the last. */
static void walk_down(row *carry, const job *work, strip some, sly_range rows, bool writes)
{
    const sley_index bytes = some.width * work->to.type.size;
    const sley_index together = some.width == work->columns ? SLY_BATCH_BYTES / bytes : 1;
    _Alignas(sly_value) char buffer[STRIP_BYTES + SLY_BATCH_BYTES];
    for (; rows.begin < rows.end; rows.begin += together) {
        const sley_index count = sly_min(together, rows.end - rows.begin),
                         first = some.first + rows.begin * work->columns;
        const sly_range numbers = {first, first + count * some.width};
        memcpy(buffer, carry->bytes, (size_t)bytes);
        sly_read_elements(buffer + bytes, &work->from, numbers, (sley_scalar)work->to.type.scalar);
        for (sley_index k = 0; k < count; k++)
            work->computation->op->lanes(buffer + (k + 1) * bytes, buffer + k * bytes, some.width);
        if (writes)
            sly_write_elements(&work->to, numbers, work->computation->axes ? buffer : buffer + bytes);
        memcpy(carry->bytes, buffer + count * bytes, (size_t)bytes);
    }
}

static void scan_strips(const void *shared, sly_range strips)
{
    const job *const work = shared;
    row carry;
    for (; strips.begin < strips.end; strips.begin++) {
        const strip some = strip_at(work, strips.begin);
        start_row(&carry, work, some.width);
        walk_down(&carry, work, some, (sly_range){0, work->rows}, true);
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
        walk_down(&total, work, some, rows, false);
    if (part == 0)
        start_row(&before, work, some.width);

    sly_await_predecessor(chain, number);
    if (part > 0)
        memcpy(before.bytes, work->carry->bytes, (size_t)(some.width * size));
    op->lanes(total.bytes, before.bytes, some.width);
    memcpy(work->carry->bytes, total.bytes, (size_t)(some.width * size));
    sly_release_successor(chain);
    walk_down(&before, work, some, rows, true);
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
