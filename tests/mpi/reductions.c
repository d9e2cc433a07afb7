#include "suite.h"

#include <math.h>

/* clang-format off */
SLEY_CODE(
    typedef struct numeral { int value, scale; } numeral;

    static inline numeral join(numeral a, numeral b)
    {
        return (numeral){a.value * b.scale + b.value, a.scale * b.scale};
    }

    SLEY_OPERATOR(joining, numeral, join, (numeral){0, 1})
)
/* clang-format on */

/* Magnitudes far apart, so that the order of a sum shows in its bits. */
static float term(int of_rank, int k)
{
    return ldexpf((float)((k * 7919 + of_rank * 104729) % 2001 - 1000) / 3, (k + 5 * of_rank) % 11);
}

static float sum_in_pairs(int first, int count, int k)
{
    if (count == 1)
        return term(first, k);
    const float low = sum_in_pairs(first, count / 2, k);
    return first + count / 2 < ranks ? low + sum_in_pairs(first + count / 2, count / 2, k) : low;
}

TEST(sums_go_in_pairs_of_ranks)
{
    enum { COUNT = 90 };
    float host[COUNT];
    sley_array values = sley_create(float, COUNT);
    for (int k = 0; k < COUNT; k++)
        host[k] = term(rank, k);
    assert_ok(sley_upload(values, host, COUNT));
    assert_ok(sley_mpi_combine(values, SLEY_SUM, team));
    assert_ok(sley_download(host, COUNT, values));
    for (int k = 0; k < COUNT; k++)
        assert_true(host[k] == sum_in_pairs(0, 1024, k));
    destroy_all(values);
}

TEST(an_operator_sees_the_ranks_in_order)
{
    numeral got = {rank + 1, 10};
    int expected = 0;
    sley_array value = sley_create(numeral);
    assert_ok(sley_upload(value, &got, 1));
    assert_ok(sley_mpi_combine(value, joining(), team));
    assert_ok(sley_get(&got, value));
    for (int k = 0; k < ranks; k++)
        expected = 10 * expected + k + 1;
    assert_int_equal(got.value, expected);
    destroy_all(value);
}

TEST(a_rank_may_have_nothing_to_reduce)
{
    sley_array values = counting(sley_dims(9)), result = sley_zeros(int, 1, 1);
    const sley_array own = sley_slice(values, 0, 5 - rank, rank, 1); /* 5 - rank to 4 */
    assert_ok(sley_mpi_reduce(result, own, SLEY_MIN, team));
    assert_ints(result, ranks > 1 ? 6 - ranks : INT32_MAX);
    assert_ok(sley_mpi_reduce(result, sley_slice(values, 0, 0, 0, 1), SLEY_SUM, team));
    assert_ints(result, 0);
    destroy_all(values, result);
}

TEST(nan_wins_from_any_rank)
{
    float got = rank == ranks - 1 ? NAN : 1;
    sley_array value = sley_create(float);
    assert_ok(sley_upload(value, &got, 1));
    assert_ok(sley_mpi_combine(value, SLEY_MAX, team));
    assert_ok(sley_get(&got, value));
    assert_true(isnan(got));
    destroy_all(value);
}

TEST(bad_reductions_are_refused_on_every_rank)
{
    sley_array values = counting(sley_dims(4)), structs = sley_zeros(numeral, 1);
    const sley_array one = sley_project(values, 3);
    assert_fails(SLEY_ERROR_UNSUPPORTED, "a position", sley_mpi_reduce(one, values, SLEY_ARGMAX, team));
    assert_fails(SLEY_ERROR_SIZE, "has 4 elements", sley_mpi_reduce(values, values, SLEY_MIN, team));
    assert_fails(SLEY_ERROR_TYPE, "sley_mpi_combine: ", sley_mpi_combine(rank ? values : structs, SLEY_SUM, team));
    assert_ok(sley_begin_sequence());
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_mpi_combine(values, SLEY_SUM, team));
    sley_cancel_sequence();
    if (ranks > 1) {
        assert_fails(SLEY_ERROR_ARGUMENT, "disagree", sley_mpi_combine(values, rank ? SLEY_MIN : SLEY_SUM, team));
        assert_fails(SLEY_ERROR_ARGUMENT, "disagree", sley_mpi_combine(rank ? one : values, SLEY_SUM, team));
    }
    assert_ints(values, 0, 1, 2, 3);
    destroy_all(values, structs);
}

/* sweeps.c has the failures that come later. */
TEST(a_failed_download_reaches_every_rank)
{
    if (on("cpu"))
        skip_because("the CPU makes no transfers to forbid");
    sley_array values = counting(sley_dims(60));
    sley_forbid_transfers(rank == ranks - 1);
    const sley_status status = sley_mpi_combine(values, SLEY_SUM, team);
    sley_forbid_transfers(false);
    assert_int_equal(status, SLEY_ERROR_TRANSFER);
    destroy_all(values);
}

GROUP(test_reductions, CASE(sums_go_in_pairs_of_ranks), CASE(an_operator_sees_the_ranks_in_order),
      CASE(a_rank_may_have_nothing_to_reduce), CASE(nan_wins_from_any_rank),
      CASE(bad_reductions_are_refused_on_every_rank), CASE(a_failed_download_reaches_every_rank))
