/* Atomic operations, and the logs that are made of them. */
#include "atomic_kernels.h"
#include "support.h"

enum { TILE = 100, COUNT = 40 * TILE };

/* Sums stay below 2^24 units, so that floats hold them exactly. */
#define ASSERT_NUMBERS(T, unit)                                                                            \
    T host[2][CELLS] = {{[MIN] = (T)(5000 * (unit)), [MAX] = (T)(unit), [AND] = (T)-1}};                   \
    memcpy(host[1], host[0], sizeof *host);                                                                \
    sley_array cells = sley_wrap(&host[0][0], 2 * CELLS);                                                  \
    assert_ok(contend_##T(sley_dims(COUNT), cells, (T)(unit)));                                            \
    assert_ok(sley_destroy(&cells));                                                                       \
    for (int part = 0, n = COUNT; part < 2; part++, n = TILE) {                                            \
        const T *const got = host[part], last = (T)n * (T)(unit), all = (T)(n * (n + 1) >> 1) * (T)(unit); \
        assert_true(got[ADD] == all && got[SUM_OF_EXCHANGED] + got[EXCHANGE] == all);                      \
        assert_true(got[MIN] == ((unit) > 0 ? (T)(unit) : (T)(5000 * (unit))));                            \
        assert_true(got[MAX] == ((unit) > 0 ? last : (T)(unit)) && got[BY_RETRYING] == 128);               \
    }

#define ASSERT_INTEGERS(T, unit)                                                      \
    ASSERT_NUMBERS(T, unit)                                                           \
    for (int part = 0, n = COUNT; part < 2; part++, n = TILE) {                       \
        T parity = 0;                                                                 \
        for (int k = 1; k <= n; k++)                                                  \
            parity ^= (T)k * (T)(unit);                                               \
        assert_true(host[part][AND] == (T) ~(T)0xfffff && host[part][XOR] == parity); \
        assert_true(host[part][OR] == (T)7 << (8 * sizeof(T) - 4));                   \
    }

TEST(on_int32)
{
    ASSERT_INTEGERS(int32_t, -3);
}

TEST(on_uint32)
{
    ASSERT_INTEGERS(uint32_t, 800000U);
}

TEST(on_int64)
{
    ASSERT_INTEGERS(int64_t, -(1LL << 33));
}

TEST(on_uint64)
{
    ASSERT_INTEGERS(uint64_t, 3ULL << 50);
}

TEST(on_floats)
{
    ASSERT_NUMBERS(float, -0.5F);
}

TEST(on_doubles)
{
    ASSERT_NUMBERS(double, 0x1p40);
}

TEST(on_fields_each_gets_its_own_ticket)
{
    enum { BINS = 6, EACH = 5000 };
    static int tickets[BINS * EACH];
    static bool taken[BINS][EACH];
    bin got[BINS];
    sley_array bins = sley_create_records(bin, BINS), wrapped = sley_wrap(tickets, BINS * EACH);
    assert_ok(deposit(wrapped.extent, bins, wrapped));
    assert_ok(sley_download(got, BINS, bins));
    assert_ok(sley_destroy(&wrapped));
    for (int k = 0; k < BINS * EACH; k++) {
        assert_in_range(tickets[k], 0, EACH - 1);
        assert_false(taken[k % BINS][tickets[k]]);
        taken[k % BINS][tickets[k]] = true;
    }
    assert_true(got[5].count == EACH && got[5].weight == EACH / 2.0 && got[5].tag == 0);
    assert_ok(sley_destroy(&bins));
}

static sley_index sum_of_indices(sley_array entries, int of)
{
    static event got[1000];
    sley_index sum = 0;
    assert_ok(sley_download(got, LENGTH(got), entries));
    for (sley_index k = 0; k < sley_count(entries); k++) {
        assert_true(got[k].index % of == 0 && got[k].size == (float)got[k].index / 2);
        sum += got[k].index;
    }
    return sum;
}

TEST(a_log_grows_over_launches_and_reports_overflow)
{
    sley_log events = sley_create_log(event, 1000);
    sley_array refused = sley_create(int), entries;
    assert_ok(sley_read_log(&entries, events));
    assert_int_equal(sley_count(entries), 0);
    assert_ok(note_multiples(sley_dims(50000), 100, events, refused));
    assert_ok(sley_launch_at(note_multiples, sley_dims(50000), sley_dims(50000), 100, events, refused));
    assert_ok(sley_read_log(&entries, events));
    assert_int_equal(sum_of_indices(entries, 100), 100 * 999 * 500);
    assert_ints(refused, 0);

    assert_ok(sley_clear_log(events));
    assert_ok(note_multiples(sley_dims(7 * 1234), 7, events, refused));
    assert_fails(SLEY_ERROR_OVERFLOW, "1234 entries were pushed, but the array has room for 1000",
                 sley_read_log(&entries, events));
    assert_true(sley_count(entries) == 1000 && sum_of_indices(entries, 7) >= 7 * 999 * 500);
    assert_ints(refused, 234);
    assert_ok(sley_destroy_log(&events));
    assert_fails(SLEY_ERROR_DESTROYED, "destroyed", sley_read_log(&entries, events));
    assert_array_fails(SLEY_ERROR_SIZE, "negative", sley_create_log(event, -1).count);
    assert_ok(sley_destroy(&refused));
}

TEST(a_sum_keeps_denormal_floats)
{
    float sums[] = {0, -0x1p-120F, 0x1p-140F - 0x1p-120F};
    sley_array wrap = sley_wrap(sums, LENGTH(sums));
    assert_ok(add_to_all(sley_dims(1024 * LENGTH(sums)), wrap, 0x1p-130F));
    assert_ok(sley_destroy(&wrap));
    assert_true(sums[0] == 0x1p-120F && sums[1] == 0 && sums[2] == 0x1p-140F);
}

RUN_TESTS(CASE(a_sum_keeps_denormal_floats), CASE(on_int32), CASE(on_uint32), CASE(on_int64), CASE(on_uint64),
          CASE(on_floats), CASE(on_doubles), CASE(on_fields_each_gets_its_own_ticket),
          CASE(a_log_grows_over_launches_and_reports_overflow))
