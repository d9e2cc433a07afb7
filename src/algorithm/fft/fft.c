/* The public calls. They bring any transform down to those that a library has: of up to three axes, and complex where
 * it has no real one. */
#include "algorithm/fft/fft.h"

#include "base/util.h"
#include "runtime/device/device.h"

#include <sley/fft.h>

#include <stdlib.h>

static sley_status check_axes(const sly_call *call, const sley_extent *axes, sly_fft_kind kind)
{
    const sly_use *const from = &call->uses[SLY_FFT_FROM];
    const int rank = from->view->extent.rank;
    unsigned listed = 0;
    if (axes->rank < 0 || axes->rank > SLEY_MAX_RANK)
        return sly_fail(SLEY_ERROR_RANK, "the list of axes has length %d: make it with sley_dims", axes->rank);
    if (axes->rank == 0 && sly_is_real_fft(kind))
        return sly_fail(SLEY_ERROR_ARGUMENT, "the list of axes is empty, and a real transform needs one to halve");
    for (const sley_index *axis = axes->size; axis < axes->size + axes->rank; axis++) {
        if (*axis < 0 || *axis >= rank)
            return sly_fail(SLEY_ERROR_RANGE, "there is no axis %jd in %s, of rank %d", *axis,
                            sly_describe_array(from->view, from->role).text, rank);
        if (listed >> *axis & 1)
            return sly_fail(SLEY_ERROR_ARGUMENT, "axis %jd is listed twice", *axis);
        listed |= 1U << *axis;
    }
    return SLEY_OK;
}

static sley_status check_extents(const sly_call *call, const sley_extent *axes, sly_fft_kind kind)
{
    const bool to_is_signal = kind == SLY_INVERSE_REAL_FFT;
    const sly_use *const signal = &call->uses[to_is_signal ? SLY_FFT_TO : SLY_FFT_FROM];
    const sly_use *const other = &call->uses[to_is_signal ? SLY_FFT_FROM : SLY_FFT_TO];
    sley_extent expected = signal->view->extent;
    const bool ranks_agree = expected.rank == other->view->extent.rank;
    for (int k = 0; ranks_agree && k < axes->rank; k++)
        if (expected.size[axes->size[k]] == 0)
            return sly_fail(SLEY_ERROR_SIZE, "axis %jd of %s has no points to transform", axes->size[k],
                            sly_describe_array(signal->view, signal->role).text);
    if (ranks_agree && sly_is_real_fft(kind))
        expected.size[axes->size[axes->rank - 1]] = expected.size[axes->size[axes->rank - 1]] / 2 + 1;
    if (sly_same_extent(&expected, &other->view->extent))
        return SLEY_OK;
    const sly_phrase need = ranks_agree ? sly_phrase_of("shape %s", sly_describe_extent(&expected).text)
                                        : sly_phrase_of("rank %d", expected.rank);
    return sly_fail(ranks_agree ? SLEY_ERROR_SIZE : SLEY_ERROR_RANK,
                    "%s has shape %s, but for %s, of shape %s, it must have %s",
                    sly_describe_array(other->view, other->role).text, sly_describe_extent(&other->view->extent).text,
                    sly_describe_array(signal->view, signal->role).text,
                    sly_describe_extent(&signal->view->extent).text, need.text);
}

static sley_type real_type_of(sley_type complex_type)
{
    return sly_scalar_type(complex_type.scalar == SLEY_COMPLEX128 ? SLEY_FLOAT64 : SLEY_FLOAT32);
}

static void check_arguments(sly_call *call, const sley_extent *axes, sly_fft_kind kind)
{
    const int spectrum = kind == SLY_REAL_FFT ? SLY_FFT_TO : SLY_FFT_FROM, other = SLY_FFT_TO + SLY_FFT_FROM - spectrum;
    const sley_type type = call->uses[spectrum].view->type, real = real_type_of(type);
    sly_require_type(call, spectrum, type.lanes == 1 && type.scalar >= SLEY_COMPLEX64, "complex numbers");
    if (!sly_is_real_fft(kind))
        sly_require_same_type(call, other, spectrum);
    else if (!sly_same_type(call->uses[other].view->type, real))
        sly_require_type(call, other, false,
                         sly_phrase_of("%s, as argument %s holds %s", sley_type_name(real), call->uses[spectrum].role,
                                       sley_type_name(type))
                             .text);
    sly_require_floating(call, spectrum);
    if (call->status == SLEY_OK)
        call->status = check_axes(call, axes, kind);
    if (call->status == SLEY_OK)
        call->status = check_extents(call, axes, kind);
    const sly_device *const device = call->queue->device;
    const char *version;
    if (call->status == SLEY_OK && device->backend->fft)
        call->status = device->backend->fft->open(device->facts.state, &version);
}

static void reorder(sley_array *view, const int *order)
{
    const sley_array old = *view;
    for (int axis = 0; axis < old.extent.rank; axis++) {
        view->extent.size[axis] = old.extent.size[order[axis]];
        view->stride[axis] = old.stride[order[axis]];
    }
}

/* Moves the axes that are transformed to the end, with a real one last. Within each group the slowest are first. An
 * axis of one point needs no complex transform, and joins the batch. */
static void order_axes(sly_transform *it, const sley_extent *axes)
{
    enum { BATCH, COMPLEX, REAL };
    const sley_array *const to = &it->to.view;
    int groups[SLEY_MAX_RANK] = {BATCH}, order[SLEY_MAX_RANK] = {0};
    it->rank = 0;
    for (int k = 0; k < axes->rank; k++) {
        const sley_index axis = axes->size[k];
        if (k == axes->rank - 1 && sly_is_real_fft(it->kind))
            groups[axis] = REAL;
        else if (to->extent.size[axis] > 1)
            groups[axis] = COMPLEX;
        it->rank += groups[axis] != BATCH;
    }
    for (int axis = 0; axis < to->extent.rank; axis++) {
        int place = axis;
        for (; place > 0; place--) {
            const int before = order[place - 1];
            if (groups[before] < groups[axis] ||
                (groups[before] == groups[axis] && llabs(to->stride[before]) >= llabs(to->stride[axis])))
                break;
            order[place] = before;
        }
        order[place] = axis;
    }
    reorder(&it->to.view, order);
    reorder(&it->from.view, order);
}

/* The complex transform along all of the axes of the whole one but the last `skipped`. */
static sly_transform along_earlier_axes(const sly_operand *to, const sly_operand *from, const sly_transform *whole,
                                        int skipped)
{
    sly_transform part = {*to, *from, 0, sly_is_inverse_fft(whole->kind) ? SLY_INVERSE_FFT : SLY_FFT,
                          whole->normalises};
    sley_extent axes = {0};
    for (int axis = to->view.extent.rank - whole->rank; axis < to->view.extent.rank - skipped; axis++)
        axes.size[axes.rank++] = axis;
    order_axes(&part, &axes);
    return part;
}

static void transform(sly_call *call, const sly_transform *it);

/* The real axis is transformed first, or for the inverse last. */
static void transform_in_parts(sly_call *call, const sly_transform *it)
{
    const sley_array *const spectrum = it->kind == SLY_REAL_FFT ? &it->to.view : &it->from.view;
    const sly_operand between = sly_temporary(call, spectrum->type, &spectrum->extent);
    sly_transform first = *it, second = *it;
    if (it->kind == SLY_INVERSE_REAL_FFT) {
        first = along_earlier_axes(&between, &it->from, it, SLY_MOST_FFT_AXES);
        second.from = between;
        second.rank = SLY_MOST_FFT_AXES;
    } else {
        first.to = between;
        first.rank = SLY_MOST_FFT_AXES;
        second = along_earlier_axes(&it->to, &between, it, SLY_MOST_FFT_AXES);
    }
    transform(call, &first);
    transform(call, &second);
}

/* A temporary of this extent, with the spectrum made Hermitian and normalised. */
static sly_operand hermitian_copy(sly_call *call, const sly_transform *it, const sley_extent *extent)
{
    const sley_extent *const signal = &it->to.view.extent;
    sly_computation job = {&sly_hermitian_spectrum, .axes = it->rank,
                           .numbers = {1 / (double)sly_points_of(it), (double)signal->size[signal->rank - 1]}};
    job.operands[SLY_FFT_TO] = sly_temporary(call, it->from.view.type, extent);
    job.operands[SLY_FFT_FROM] = it->from;
    sly_compute(call, &job);
    return job.operands[SLY_FFT_TO];
}

static sly_operand real_parts_of(sly_operand numbers)
{
    numbers.view.type = real_type_of(numbers.view.type);
    for (int axis = 0; axis < numbers.view.extent.rank; axis++)
        numbers.view.stride[axis] *= 2;
    return numbers;
}

static void transform_as_complex(sly_call *call, const sly_transform *it)
{
    const bool is_inverse = it->kind == SLY_INVERSE_REAL_FFT;
    sly_operand whole = is_inverse ? hermitian_copy(call, it, &it->to.view.extent)
                                   : sly_temporary_copy(call, &it->from, it->to.view.type);
    sly_transform complex_one = along_earlier_axes(&whole, &whole, it, 0);
    complex_one.normalises = false;
    transform(call, &complex_one);
    if (is_inverse)
        whole = real_parts_of(whole);
    whole.view.extent = it->to.view.extent;
    sly_copy_operand(call, &it->to, &whole);
}

static void transform_plainly(sly_call *call, const sly_transform *it)
{
    sly_computation job = {&sly_plain_fft, .mode = (int)it->kind, .axes = it->rank,
                           .numbers = {it->normalises ? 1 / (double)sly_points_of(it) : 1}};
    job.operands[SLY_FFT_TO] = sly_temporary_copy(call, &it->from, it->from.view.type);
    if (it->rank > 0)
        sly_compute(call, &job);
    sly_copy_operand(call, &it->to, &job.operands[SLY_FFT_TO]);
}

static void transform(sly_call *call, const sly_transform *it)
{
    const sly_fft_library *const library = call->queue->device->backend->fft;
    const int temporaries = call->temporary_count;
    if (call->status != SLEY_OK)
        return;
    if (it->rank > SLY_MOST_FFT_AXES) {
        transform_in_parts(call, it);
    } else if (sly_is_real_fft(it->kind) && !(library && sly_library_can_transform(library, it))) {
        transform_as_complex(call, it);
    } else if (!library || it->rank == 0) {
        transform_plainly(call, it);
    } else if (it->kind == SLY_INVERSE_REAL_FFT && library->needs_own_spectrum) {
        const sly_transform rest = {it->to, hermitian_copy(call, it, &it->from.view.extent), it->rank, it->kind, false};
        sly_transform_by_library(call, library, &rest);
    } else {
        sly_transform_by_library(call, library, it);
    }
    sly_drop_temporaries(call, temporaries);
}

static sley_status run(const char *name, const sley_array *to, const sley_array *from, const sley_extent *axes,
                       sly_fft_kind kind)
{
    sly_call call = SLY_CALL(name);
    sly_add_argument(&call, to, "to", SLY_REPLACES);
    sly_add_argument(&call, from, "from", SLY_READS);
    if (sly_begin_call(&call))
        check_arguments(&call, axes, kind);
    if (sly_place_call(&call) && sly_count_of(&call, SLY_FFT_TO) > 0) {
        sly_transform it = {sly_operand_of(&call, SLY_FFT_TO), sly_operand_of(&call, SLY_FFT_FROM), .kind = kind,
                            .normalises = sly_is_inverse_fft(kind)};
        if (from->block_width != 0)
            it.from = sly_temporary_copy(&call, &it.from, from->type);
        else if (!sly_are_one_view(to, from))
            it.from = sly_input_of(&call, SLY_FFT_FROM);
        order_axes(&it, axes);
        transform(&call, &it);
    }
    return sly_end_call(&call);
}

sley_status sley_fft(sley_array to, sley_array from, sley_extent axes)
{
    return run(__func__, &to, &from, &axes, SLY_FFT);
}

sley_status sley_ifft(sley_array to, sley_array from, sley_extent axes)
{
    return run(__func__, &to, &from, &axes, SLY_INVERSE_FFT);
}

sley_status sley_rfft(sley_array to, sley_array from, sley_extent axes)
{
    return run(__func__, &to, &from, &axes, SLY_REAL_FFT);
}

sley_status sley_irfft(sley_array to, sley_array from, sley_extent axes)
{
    return run(__func__, &to, &from, &axes, SLY_INVERSE_REAL_FFT);
}
