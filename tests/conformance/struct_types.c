/* An array of one struct does not pass for another of the same size. */
#include "support.h"

/* clang-format off */
SLEY_CODE(
    typedef struct { float x, y; } point;
    typedef struct { int cell, count; } bin;
    typedef struct { float at[2]; } pair;
    typedef struct { double mass[5]; long id; } body;
    typedef struct { double mass[6]; } weights;
    typedef struct {
        bool is_set;
        unsigned low : 3, : 2, high : 9;
        enum { RED, GREEN } colour;
        union { float real; int whole; };
        point corners[3];
        sley_float2 speed;
        sley_half tiny;
        float _Complex phase;
        short many[100];
    } mixture;

    SLEY_KERNEL(shift, (i), inout(point, 1, points)) { sley_at(points, i).x += 1; }
    SLEY_KERNEL(number, (i), inout(body, 1, bodies)) { sley_at(bodies, i).id = 7; }
    SLEY_KERNEL(paint, (i), inout(mixture, 1, all)) { sley_at(all, i).colour = GREEN; }
)
/* clang-format on */

TEST(a_kernel_refuses_another_struct)
{
    bin bins[1] = {{3, 4}};
    sley_array a = sley_wrap(bins, 1), b = sley_zeros(weights, 1);
    assert_fails(SLEY_ERROR_TYPE, "members of other types", shift(a.extent, a));
    assert_fails(SLEY_ERROR_TYPE, "members of other types", number(b.extent, b));
    assert_int_equal(bins[0].cell, 3);
    destroy_all(a, b);
}

TEST(a_kernel_takes_structs_with_its_numbers_in_their_places)
{
    pair pairs[1] = {{{1, 2}}};
    mixture all[1] = {{.colour = RED}};
    sley_array a = sley_wrap(pairs, 1), b = sley_wrap(all, 1),
               untold = sley_zeros_as(sley_type_of(point), sley_dims(1));
    assert_ok(shift(a.extent, a));
    assert_ok(paint(b.extent, b));
    assert_ok(shift(untold.extent, untold));
    assert_true(pairs[0].at[0] == 2 && all[0].colour == GREEN && b.type.fingerprint != 0);
    destroy_all(a, b, untold);
}

TEST(copies_refuse_another_struct_unless_it_is_reinterpreted)
{
    bin one = {3, 4};
    sley_array points = sley_zeros(point, 1), bins = sley_zeros(bin, 1);
    assert_false(sley_same_type(points.type, bins.type));
    assert_fails(SLEY_ERROR_TYPE, "struct", sley_copy(points, bins));
    assert_fails(SLEY_ERROR_TYPE, "struct", sley_upload(points, &one, 1));
    assert_ok(shift(bins.extent, sley_reinterpret(point, bins)));
    assert_ok(sley_get(&one, bins, 0));
    assert_int_equal(one.cell, 0x3f800000);
    destroy_all(points, bins);
}

SLEY_CODE(SLEY_RECORD(place, 4, field(float, x), field(float, y)))

TEST(records_refuse_another_plain_struct)
{
    const bin one = {3, 4};
    sley_array places = sley_create_records(place, 1), bins = sley_zeros(bin, 1), points = sley_zeros(point, 1);
    assert_fails(SLEY_ERROR_TYPE, "struct", sley_copy(places, bins));
    assert_fails(SLEY_ERROR_TYPE, "struct", sley_copy(bins, places));
    assert_fails(SLEY_ERROR_TYPE, "struct", sley_upload(places, &one, 1));
    assert_ok(sley_copy(places, points));
    destroy_all(places, bins, points);
}

TEST(any_members_may_be_sampled)
{
    struct odd {
        const char *name;
        void (*call)(void);
        signed flag : 1;
        _Atomic int count;
        double _Complex root;
        long double wide;
    };
    struct large {
        char bytes[1 << 20];
    };
    sley_array a = sley_zeros(struct odd, 1), b = sley_zeros(struct large, 1);
    assert_true(a.type.fingerprint != 0 && b.type.fingerprint == 0);
    destroy_all(a, b);
}

RUN_TESTS(CASE(a_kernel_refuses_another_struct), CASE(a_kernel_takes_structs_with_its_numbers_in_their_places),
          CASE(copies_refuse_another_struct_unless_it_is_reinterpreted), CASE(records_refuse_another_plain_struct),
          CASE(any_members_may_be_sampled))
