/* The public histogram, its bins, and its reference. */
#include "algorithm/histogram/histogram.h"

#include "algorithm/call.h"

#include <sley/reduce.h>

#include <float.h>
#include <math.h>

enum { MOST_NARROW_BINS = 1 << 16 }; /* which leaves a float 8 bits within a bin */

static float float_above(double number)
{
    return (float)number < number ? nextafterf((float)number, INFINITY) : (float)number;
}

static bool has_whole_bounds(const sly_binning *rule, sley_scalar scalar)
{
    return sly_scalar_family(scalar) != SLY_REAL && rule->low == floor(rule->low) && rule->high == floor(rule->high) &&
           rule->high - rule->low <= 0x1p32 && rule->low >= (scalar == SLEY_UINT64 ? 0 : -0x1p62) &&
           rule->high <= 0x1p62;
}

sly_binning sly_binning_of(const sly_computation *job)
{
    const sley_type type = job->operands[SLY_SAMPLES].view.type;
    sly_binning rule = {SLEY_FLOAT64, sly_length(&job->operands[SLY_COUNTS]), .low = job->numbers[0], job->numbers[1]};
    const double range = rule.high - rule.low, bins = (double)rule.bins;
    rule.scale = fma(bins / range, range, -bins) < 0 ? nextafter(bins / range, INFINITY) : bins / range;
    if (has_whole_bounds(&rule, (sley_scalar)type.scalar)) {
        rule.scalar = SLEY_INT64;
        rule.first = (uint64_t)(int64_t)rule.low;
        rule.range = (uint64_t)range;
        rule.whole = (uint64_t)rule.bins / rule.range;
        const uint64_t rest = (uint64_t)rule.bins % rule.range << 32, last = rest % rule.range << 32;
        rule.fraction = (rest / rule.range << 32) + last / rule.range + (last % rule.range != 0);
    } else if ((type.scalar == SLEY_FLOAT32 || type.size <= 2) && rule.bins <= MOST_NARROW_BINS &&
               fmax(fmax(-rule.low, rule.high), rule.scale) < 0x1p100 &&
               fmax(-rule.low, rule.high) * rule.scale < 0x1p20) {
        rule.scalar = SLEY_FLOAT32;
        rule.narrow_low = float_above(rule.low);
        rule.narrow_origin = -float_above(-rule.low);
        rule.narrow_high = float_above(rule.high);
        rule.narrow_scale = float_above(rule.scale);
    }
    return rule;
}

static sley_status count_plainly(const sly_computation *job)
{
    const sly_access counts = sly_access_of(&job->operands[SLY_COUNTS], 0),
                     samples = sly_access_of(&job->operands[SLY_SAMPLES], 0);
    const sly_binning rule = sly_binning_of(job);
    for (sley_index k = 0, count = sly_length(&job->operands[SLY_SAMPLES]); k < count; k++) {
        union {
            int64_t whole;
            float narrow;
            double wide;
        } sample;
        sly_read_elements(&sample, &samples, (sly_range){k, k + 1}, (sley_scalar)rule.scalar);
        sley_index bin;
        if (rule.scalar == SLEY_INT64)
            bin = sly_bin_of_int64_t(&rule, sample.whole);
        else if (rule.scalar == SLEY_FLOAT32)
            bin = sly_bin_of_float(&rule, sample.narrow);
        else
            bin = sly_bin_of_double(&rule, sample.wide);
        if (bin < rule.bins)
            sly_write_position(&counts, bin, sly_read_position(&counts, bin) + 1);
    }
    return SLEY_OK;
}

static const sly_algorithm algorithm = {count_plainly, sly_histogram_on_cpu, sly_plan_histogram, 1U << SLY_COUNTS,
                                        1U << SLY_SAMPLES};

static void check(sly_call *call, double low, double high)
{
    const sley_type type = call->uses[SLY_COUNTS].view->type;
    const sley_index bins = sly_count_of(call, SLY_COUNTS);
    const bool may_be_narrow = sly_count_of(call, SLY_SAMPLES) <= INT32_MAX;
    sly_require_real(call, SLY_SAMPLES);
    sly_require_type(call, SLY_COUNTS,
                     type.lanes == 1 && type.scalar >= (may_be_narrow ? SLEY_INT32 : SLEY_INT64) &&
                         type.scalar <= SLEY_UINT64,
                     may_be_narrow ? "integers of 32 or 64 bits" : "integers of 64 bits");
    if (call->status == SLEY_OK && bins == 0)
        call->status = sly_fail(SLEY_ERROR_SIZE, "%s is empty, so there are no bins",
                                sly_describe_array(call->uses[SLY_COUNTS].view, "counts").text);
    if (call->status == SLEY_OK && !(high - low > (double)bins * DBL_MIN && isfinite(high - low)))
        call->status =
            sly_fail(SLEY_ERROR_ARGUMENT, "[%g, %g) is no finite range to cut into %jd bins", low, high, bins);
}

sley_status sley_histogram(sley_array counts, sley_array source, double low, double high)
{
    sly_call call = SLY_CALL(__func__);
    sly_add_argument(&call, &counts, "counts", SLY_REPLACES);
    sly_add_argument(&call, &source, "source", SLY_READS);
    if (sly_begin_call(&call))
        check(&call, low, high);
    if (sly_place_call(&call)) {
        sly_computation job = {&algorithm,
                               .operands = {sly_operand_of(&call, SLY_COUNTS), sly_input_of(&call, SLY_SAMPLES)},
                               .numbers = {low, high}};
        const bool has_samples = sly_count_of(&call, SLY_SAMPLES) > 0;
        if (has_samples)
            sly_plan_computation(&call, &job);
        sly_fill_operand(&call, &job.operands[SLY_COUNTS], &(int64_t){0});
        if (has_samples)
            sly_submit(&call, &job);
    }
    return sly_end_call(&call);
}
