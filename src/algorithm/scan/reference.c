/* Scans as they are defined. */
#include "algorithm/changes.h"
#include "algorithm/segmented/segmented.h"

static void scan_range(const sly_computation *job, const sly_access *to, const sly_access *from, sly_range numbers)
{
    sly_value before, after;
    sly_scan_start(before.bytes, job);
    for (sley_index k = numbers.begin; k < numbers.end; k++, before = after) {
        sly_read_elements(after.bytes, from, (sly_range){k, k + 1}, (sley_scalar)to->type.scalar);
        job->op->lanes(after.bytes, before.bytes, 1);
        sly_write_elements(to, (sly_range){k, k + 1}, job->axes ? before.bytes : after.bytes);
    }
}

sley_status sly_scan_plainly(const sly_computation *computation)
{
    const sly_computation job = computation->form == SLY_ALONG_AXIS ? sly_along_rows(computation) : *computation;
    const sly_access to = sly_access_of(&job.operands[SLY_RESULTS], 0),
                     from = sly_access_of(&job.operands[SLY_REDUCED], 0),
                     marks = sly_access_of(&job.operands[SLY_OFFSETS], 0);
    const sley_index count = sly_length(&job.operands[SLY_RESULTS]);
    sly_index_error index_error = {0};
    if (job.form == SLY_BY_SEGMENTS) {
        for (sley_index k = 0; k < sly_length(&job.operands[SLY_OFFSETS]) - 1; k++)
            scan_range(&job, &to, &from, sly_segment_at(&marks, k, count, &index_error));
        return sly_explain_index_error(&index_error);
    }
    for (sly_range numbers = {0, 0}; numbers.end < count; numbers.begin = numbers.end) {
        if (job.form == SLY_BY_KEYS) {
            do
                numbers.end++;
            while (numbers.end < count && !sly_starts_run(&marks, numbers.end));
        } else {
            numbers.end += job.form == SLY_ALONG_AXIS ? sly_axis_length(&job) : count;
        }
        scan_range(&job, &to, &from, numbers);
    }
    return SLEY_OK;
}
