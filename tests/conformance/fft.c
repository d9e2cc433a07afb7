/* The Fourier transforms, against the sums that define them. */
#include "complex_arrays.h"
#include "samples.h"

typedef enum form { FORWARD, INVERSE, REAL_FORWARD, REAL_INVERSE, FORMS } form;

static sley_status (*const functions[])(sley_array, sley_array, sley_extent) = {sley_fft, sley_ifft, sley_rfft,
                                                                                sley_irfft};

/* PoCL takes a second or more over each plan. */
static bool tries_all(void)
{
    return !on_pocl() || tries_every_form();
}

static void skip_without_transforms(void)
{
    sley_array one = sley_zeros(float complex, 1);
    const sley_status status = sley_fft(one, one, sley_dims(0));
    destroy_all(one);
    skip_without_library(status);
}

/* Replaces the values by their sums along one axis, for a transform of `length` points. For the inverse of a real
 * one, each term but the first and the middle one also stands for its conjugate. */
static value *sum_along(value *values, sley_extent *extent, sley_index axis, form kind, sley_index length)
{
    const sley_index terms = extent->size[axis], results = kind == REAL_FORWARD ? length / 2 + 1 : length;
    const bool is_inverse = kind == INVERSE || kind == REAL_INVERSE;
    sley_index outer = 1, inner = 1;
    for (int other = 0; other < extent->rank; other++)
        *(other < axis ? &outer : &inner) *= other == axis ? 1 : extent->size[other];
    value *const roots = allocate(length * (sley_index)sizeof(value));
    value *const sums = allocate(outer * results * inner * (sley_index)sizeof(value));
    for (sley_index k = 0; k < length; k++)
        roots[k] = cexp((is_inverse ? 2 : -2) * acos(-1) * (double)k / (double)length * I);
    for (sley_index at = 0; at < outer * results * inner; at++) {
        const value *const line = values + at / inner / results * terms * inner + at % inner;
        const sley_index k = at / inner % results;
        value sum = 0;
        for (sley_index term = 0; term < terms; term++) {
            const bool is_doubled = kind == REAL_INVERSE && term > 0 && 2 * term < length;
            sum += (is_doubled ? 2 : 1) * line[term * inner] * roots[k * term % length];
        }
        sums[at] = (kind == REAL_INVERSE ? creal(sum) : sum) / (is_inverse ? (double)length : 1);
    }
    extent->size[axis] = results;
    free(roots);
    free(values);
    return sums;
}

static value *transform_on_host(const operand *from, sley_extent signal, sley_extent axes, form kind)
{
    const size_t bytes = (size_t)from->count * sizeof(value);
    value *values = memcpy(allocate((sley_index)bytes), from->values, bytes);
    sley_extent extent = from->view.extent;
    for (int k = 0; k < axes.rank; k++)
        values =
            sum_along(values, &extent, axes.size[k], k == axes.rank - 1 ? kind : kind % 2, signal.size[axes.size[k]]);
    return values;
}

/* Rounding errors are relative to the results' root mean square. */
static double tolerance_for(const value *expected, sley_index count, bool is_double)
{
    double squares = 0;
    for (sley_index k = 0; k < count; k++)
        squares += creal(expected[k] * conj(expected[k]));
    return (1 + sqrt(squares / (double)(count + 1))) * (is_double ? 1e-13 : 5e-6);
}

typedef struct trial {
    form kind;
    bool is_double;
    sley_extent signal, axes;
    arrangement to, from;
    bool is_in_place;
} trial;

static void try(trial it)
{
    const sley_scalar real = it.is_double ? SLEY_FLOAT64 : SLEY_FLOAT32;
    const sley_scalar whole = it.is_double ? SLEY_COMPLEX128 : SLEY_COMPLEX64;
    sley_extent spectrum = it.signal;
    if (it.kind >= REAL_FORWARD)
        spectrum.size[it.axes.size[it.axes.rank - 1]] = spectrum.size[it.axes.size[it.axes.rank - 1]] / 2 + 1;
    operand from = it.kind == REAL_FORWARD ? make_operand(real, it.signal, it.from, false)
                                           : make_operand(whole, spectrum, it.from, false);
    operand to = it.kind == REAL_INVERSE ? make_operand(real, it.signal, it.to, true)
                                         : make_operand(whole, spectrum, it.to, true);
    const operand *const result = it.is_in_place ? &from : &to;
    char name[128];
    (void)snprintf(name, sizeof name, "form %d from %s, %jd elements, %d of %d axes, arrangements %d %d%s", it.kind,
                   sley_type_name(from.view.type), from.count, it.axes.rank, it.signal.rank, it.to, it.from,
                   it.is_in_place ? ", in place" : "");
    assert_ok(functions[it.kind](result->view, from.view, it.axes));
    value *const expected = transform_on_host(&from, it.signal, it.axes, it.kind);
    assert_values(result, expected, tolerance_for(expected, to.count, it.is_double), name);
    if (!it.is_in_place)
        assert_values(&from, from.values, 0, name);
    free(expected);
    drop_operand(&from);
    drop_operand(&to);
}

static void try_forms(sley_extent signal, sley_extent axes)
{
    for (form kind = FORWARD; kind < FORMS; kind++) {
        try((trial){kind, false, signal, .axes = axes});
        if (tries_all())
            try((trial){kind, true, signal, axes, .is_in_place = kind < REAL_FORWARD});
    }
}

TEST(the_sign_and_the_scale_are_numpys)
{
    skip_without_transforms();
    operand to = make_operand(SLEY_COMPLEX128, sley_dims(4), ROW_MAJOR, true);
    sley_array from = sley_wrap(((const value[]){1, 2, 3, 4}), 4);
    assert_ok(sley_fft(to.view, from, sley_dims(0)));
    assert_values(&to, (const value[]){10, -2 + 2 * I, -2, -2 - 2 * I}, 1e-14, "forward");
    assert_ok(sley_ifft(to.view, to.view, sley_dims(0)));
    assert_values(&to, (const value[]){1, 2, 3, 4}, 1e-14, "inverse");
    destroy_all(from);
    drop_operand(&to);
}

TEST(any_length_will_do)
{
    static const sley_index lengths[] = {1, 17, 2, 3, 4, 5, 12, 31, 32, 33, 34, 97, 210, 256, 1000, 1009};
    skip_without_transforms();
    for (int k = 0; k < (tries_all() ? LENGTH(lengths) : 2); k++)
        try_forms(sley_dims(3, lengths[k]), sley_dims(1));
    try((trial){FORWARD, false, sley_dims(0, 5), .axes = sley_dims(1)});
    try((trial){INVERSE, false, sley_dims(2, 5), .axes = sley_dims()});
}

TEST(any_axes_will_do)
{
    skip_without_transforms();
    try_forms(sley_dims(6, 10), sley_dims(0, 1));
    try((trial){FORWARD, false, sley_dims(4, 3, 5), .axes = sley_dims(0, 2)});
    try((trial){INVERSE, false, sley_dims(4, 19, 5), .axes = sley_dims(1)});
    for (unsigned chosen = 1; tries_all() && chosen < 16; chosen++) {
        const sley_extent order = random_axes(4);
        sley_extent axes = {0};
        for (int k = 0; k < 4; k++)
            if (chosen >> order.size[k] & 1)
                axes.size[axes.rank++] = order.size[k];
        try_forms(sley_dims(3, 4, 5, 6), axes);
    }
    if (tries_all()) {
        try_forms(sley_dims(7, 1, 6), sley_dims(0, 2, 1));
        try_forms(sley_dims(2, 3, 2, 2, 3, 2, 2, 3), sley_dims(0, 1, 2, 3, 4, 5, 6, 7));
    }
}

TEST(any_views_will_do)
{
    const sley_extent choices[] = {sley_dims(2), sley_dims(0), sley_dims(1, 2), sley_dims(2, 0), sley_dims(0, 1, 2)};
    skip_without_transforms();
    for (form kind = FORWARD; kind < FORMS; kind++)
        try((trial){kind, false, sley_dims(6, 10), sley_dims(0, 1), PADDED, .from = COLUMN_MAJOR});
    for (int k = 0; !on_pocl() && k < LENGTH(choices) * FORMS * ARRANGEMENTS * ARRANGEMENTS; k++) {
        const form kind = (form)(k / ARRANGEMENTS / ARRANGEMENTS % FORMS);
        try((trial){kind, k % 3 == 0, sley_dims(4, 5, 6), choices[k / ARRANGEMENTS / ARRANGEMENTS / FORMS],
                    (arrangement)(k % ARRANGEMENTS), (arrangement)(k / ARRANGEMENTS % ARRANGEMENTS),
                    kind < REAL_FORWARD && k % ARRANGEMENTS == 0});
    }
}

/* The CPU cuts these into stages and chunks. */
TEST(large_transforms_are_shared_out)
{
    skip_without_transforms();
    if (!tries_all())
        skip_because("PoCL is slow to compile more plans: set SLEY_TEST_EVERY_FORM=1");
    for (form kind = FORWARD; kind < FORMS; kind++) {
        try((trial){kind, true, sley_dims(30, 35, 36), .axes = sley_dims(0, 1, 2)});
        try((trial){kind, false, sley_dims(1501, 24), .axes = sley_dims(1)});
    }
    if (on("cuda")) /* it loops over one of two long batch axes */
        try((trial){INVERSE, false, sley_dims(2, 4, 1 << 19), .axes = sley_dims(1)});
}

/* A wave has one frequency, whatever its length. */
static void try_wave(sley_index length)
{
    const sley_index frequency = 1 + random_below(length / 2 - 2);
    double *const wave = allocate(length * (sley_index)sizeof *wave);
    value *const expected = allocate(length * (sley_index)sizeof *expected);
    for (sley_index k = 0; k < length; k++)
        wave[k] = sin(2 * acos(-1) * (double)(k * frequency % length) / (double)length);
    expected[frequency] = -0.5 * (double)length * I;
    expected[length - frequency] = -expected[frequency];
    sley_array signal = sley_wrap(wave, length);
    operand whole = make_operand(SLEY_COMPLEX128, sley_dims(length), ROW_MAJOR, true);
    operand half = make_operand(SLEY_COMPLEX128, sley_dims(length / 2 + 1), ROW_MAJOR, true);
    operand back = make_operand(SLEY_FLOAT64, sley_dims(length), ROW_MAJOR, true);
    assert_ok(sley_copy(whole.view, signal));
    assert_ok(sley_fft(whole.view, whole.view, sley_dims(0)));
    assert_values(&whole, expected, 1e-13 * (double)length, "a complex wave");
    assert_ok(sley_rfft(half.view, signal, sley_dims(0)));
    assert_values(&half, expected, 1e-13 * (double)length, "a real wave");
    for (sley_index k = 0; k < length; k++)
        expected[k] = wave[k];
    assert_ok(sley_irfft(back.view, half.view, sley_dims(0)));
    assert_values(&back, expected, 1e-12, "a real wave and back");
    assert_ok(sley_ifft(whole.view, whole.view, sley_dims(0)));
    assert_values(&whole, expected, 1e-12, "a complex wave and back");
    destroy_all(signal);
    drop_operand(&whole);
    drop_operand(&half);
    drop_operand(&back);
    free(wave);
    free(expected);
}

/* Two complex waves, in every other element of their rows. A CPU's threads share each transform. */
static void try_two_long_waves(sley_index length, bool is_in_place)
{
    const sley_index frequencies[] = {random_below(length), random_below(length)};
    float complex *const host = allocate(4 * length * (sley_index)sizeof *host);
    for (sley_index k = 0; k < 4 * length; k += 2) {
        const sley_index turns = k / 2 % length * frequencies[k / 2 / length] % length;
        host[k] = (float complex)cexp(2 * acos(-1) * I * (double)turns / (double)length);
    }
    sley_array wrap = sley_wrap(host, 2, 2 * length), apart = sley_create(float complex, 2, length);
    const sley_array waves = sley_slice(wrap, 1, 0, length, 2), spectra = is_in_place ? waves : apart;
    assert_ok(sley_fft(spectra, waves, sley_dims(1)));
    assert_ok(sley_copy(waves, spectra));
    for (sley_index k = 0; k < 4 * length; k++) {
        const bool is_peak = k % (2 * length) == 2 * frequencies[k / 2 / length];
        if (!(cabsf(host[k] / (float)length - (float)is_peak) < 1e-5F))
            fail_msg("of %jd points, element %jd is wrong", length, k);
    }
    destroy_all(wrap, apart);
    free(host);
}

TEST(long_transforms_find_a_wave)
{
    skip_without_transforms();
    if (!tries_all())
        skip_because("PoCL is slow to compile more plans: set SLEY_TEST_EVERY_FORM=1");
    try_wave(1 << 18);
    try_wave(270000);
    try_wave(59049);
    try_wave(65537);
    if (on("cpu")) {
        try_wave(1 << 20);
        try_two_long_waves(1 << 21, false);
        try_two_long_waves(1063125, true);
    }
}

TEST(views_may_overlap_repeat_or_be_fields)
{
    skip_without_transforms();
    const value start[] = {1, 2, 3, 4, 0};
    operand all = make_operand(SLEY_COMPLEX128, sley_dims(5), ROW_MAJOR, true);
    const sley_array last_four = sley_slice(all.view, 0, 1, 4, 1);
    assert_ok(sley_upload(all.view, start, 5));
    assert_ok(sley_fft(last_four, sley_slice(all.view, 0, 0, 4, 1), sley_dims(0)));
    assert_values(&all, (const value[]){1, 10, -2 + 2 * I, -2, -2 - 2 * I}, 1e-14, "overlapping");
    assert_ok(sley_fft(last_four, sley_broadcast(sley_project(all.view, 0), sley_dims(4)), sley_dims(0)));
    assert_values(&all, (const value[]){1, 4, 0, 0, 0}, 1e-14, "broadcast");

    const sample from = sample_of(SLEY_FLOAT64, sley_dims(4), FIELD, (const number[]){1, 2, 3, 4});
    const sample to = sample_of(SLEY_FLOAT64, sley_dims(4), SHIFTED_FIELD, NULL);
    const sley_array spectrum = sley_slice(all.view, 0, 2, 3, 1);
    assert_ok(sley_rfft(spectrum, from.view, sley_dims(0)));
    assert_values(&all, (const value[]){1, 4, 10, -2 + 2 * I, -2}, 1e-14, "from a field");
    assert_ok(sley_irfft(to.view, spectrum, sley_dims(0)));
    assert_holds(to, 1, 2, 3, 4);
    drop_all(from, to);
    drop_operand(&all);
}

/* Four forward transforms of n points multiply by n squared. */
TEST(a_recorded_plan_outlasts_many_others)
{
    skip_without_transforms();
    operand it = make_operand(SLEY_COMPLEX64, sley_dims(3, 17), ROW_MAJOR, false);
    sley_array others = sley_zeros(float complex, 50);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_fft(it.view, it.view, sley_dims(1)));
    assert_ok(sley_end_sequence(&sequence));
    for (sley_index length = 2; !on_pocl() && length <= 50; length++)
        assert_ok(sley_fft(sley_slice(others, 0, 0, length, 1), sley_slice(others, 0, 0, length, 1), sley_dims(0)));
    assert_ok(sley_replay(sequence));
    assert_ok(sley_replay_times(sequence, 3));
    for (sley_index k = 0; k < it.count; k++)
        it.values[k] *= 17 * 17;
    assert_values(&it, it.values, 0.01, "replayed");
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(others);
    drop_operand(&it);
}

TEST(wrong_arguments_are_named)
{
    sley_array z = sley_zeros(float complex, 4, 6), x = sley_zeros(float, 4, 6), y = sley_zeros(double, 4, 10);
    const sley_array none = sley_slice(z, 1, 0, 0, 1);
    assert_fails(SLEY_ERROR_TYPE, "sley_fft: argument from holds float, but it must hold complex numbers",
                 sley_fft(z, x, sley_dims(0)));
    assert_fails(SLEY_ERROR_TYPE, "argument to holds float", sley_ifft(x, z, sley_dims(0)));
    assert_fails(SLEY_ERROR_TYPE, "from holds double, but it must hold float, as argument to holds",
                 sley_rfft(z, y, sley_dims(1)));
    assert_fails(SLEY_ERROR_SIZE,
                 "argument to has shape (4, 6), but for argument from, of shape (4, 6), it must have shape (4, 4)",
                 sley_rfft(z, x, sley_dims(0, 1)));
    assert_fails(SLEY_ERROR_SIZE, "it must have shape (3, 6)", sley_irfft(x, z, sley_dims(1, 0)));
    assert_fails(SLEY_ERROR_RANK, "it must have rank 1", sley_irfft(sley_project(x, 0), z, sley_dims(1)));
    assert_fails(SLEY_ERROR_RANGE, "there is no axis 2 in argument from, of rank 2", sley_fft(z, z, sley_dims(2)));
    assert_fails(SLEY_ERROR_RANGE, "there is no axis -1", sley_fft(z, z, sley_dims(-1)));
    assert_fails(SLEY_ERROR_ARGUMENT, "axis 1 is listed twice", sley_fft(z, z, sley_dims(1, 1)));
    assert_fails(SLEY_ERROR_ARGUMENT, "the list of axes is empty", sley_rfft(z, x, sley_dims()));
    assert_fails(SLEY_ERROR_SIZE, "axis 1 of argument from has no points", sley_fft(none, none, sley_dims(1)));
    destroy_all(z, x, y);
}

RUN_TESTS(CASE(the_sign_and_the_scale_are_numpys), CASE(any_length_will_do), CASE(any_axes_will_do),
          CASE(any_views_will_do), CASE(large_transforms_are_shared_out), CASE(long_transforms_find_a_wave),
          CASE(views_may_overlap_repeat_or_be_fields), CASE(a_recorded_plan_outlasts_many_others),
          CASE(wrong_arguments_are_named))
