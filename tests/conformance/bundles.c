/* Structs of arrays and values, as one argument. */
#include "bundles_kernels.h"
#include "support.h"

#include <pthread.h>

static grid make_grid(int gain)
{
    return (grid){sley_zeros(int, 2, 2), counting(sley_dims(2, 2)), counting(sley_dims(2)), gain};
}

static void destroy_grid(grid g)
{
    destroy_all(g.next, g.cells, g.offsets);
}

TEST(a_kernel_and_its_helpers_name_the_members)
{
    grid g = make_grid(10);
    assert_ok(step(g.next.extent, g));
    assert_ints(g.next, 0, 10, 21, 31);
    g.gain = -1;
    assert_ok(sley_launch_at(step, sley_dims(1, 0), sley_dims(1, 2), g));
    assert_ints(g.next, 0, 10, -1, -2);
    assert_ok(step(g.next.extent, (grid){g.next, sley_transpose(g.cells), g.offsets, 10}));
    assert_ints(g.next, 0, 20, 11, 31);
    destroy_grid(g);
}

TEST(bundles_nest)
{
    const model m = {.bias = 3, .fine = make_grid(10), .shape.coefficients[11] = 100, .coarse = make_grid(0)};
    const grid other = make_grid(2);
    assert_ok(step_both(sley_dims(2, 2), 1000, m, other));
    assert_ints(m.fine.next, 103, 113, 124, 134);
    assert_ints(m.coarse.next, 1000, 1002, 1005, 1007);
    destroy_grid(m.fine);
    destroy_grid(m.coarse);
    destroy_grid(other);
}

TEST(a_bundle_is_an_ordinary_struct)
{
    const model m = {0, make_grid(10), {{[10] = 5, [11] = 6}}, make_grid(-10), sley_zeros(int, 2), sley_zeros(int)};
    assert_ok(step_either(sley_dims(2, 2), m));
    assert_ints(m.fine.next, 0, 0, 21, 0);
    assert_ints(m.coarse.next, 0, -10, 0, -29);
    assert_ok(copy_shape(sley_dims(2), m));
    assert_ints(m.counts, 6, 5);
    destroy_grid(m.fine);
    destroy_grid(m.coarse);
    destroy_all(m.counts, m.flag);
}

TEST(members_are_told_apart)
{
    const model m = {.fine.offsets = counting(sley_dims(4)), .counts = counting(sley_dims(4))};
    sley_array total = sley_zeros(int);
    assert_ok(count_rows(sley_dims(4), m, total));
    assert_ints(total, 12);
    assert_ints(m.counts, 1, 2, 3, 4);
    assert_ok(count_rows(sley_dims(0), m, total));
    assert_ints(total, 0);
    destroy_all(m.fine.offsets, m.counts, total);
}

TEST(only_what_a_kernel_uses_is_moved)
{
    int next[4] = {0}, cells[4] = {1, 2, 3, 4}, offsets[2] = {10, 20}, counts[2] = {0};
    const model m = {.fine = {sley_wrap(next, 2, 2), sley_wrap(cells, 2, 2), sley_wrap(offsets, 2), 1},
                     .counts = sley_wrap(counts, 2)};
    sley_array total = sley_zeros(int);
    forget_moves();
    assert_ok(step(sley_dims(2, 2), m.fine));
    assert_moved(sizeof cells + sizeof offsets, sizeof next);
    assert_memory_equal(next, ((int[]){11, 12, 23, 24}), sizeof next);
    assert_ok(count_rows(sley_dims(2), m, total));
    assert_moved(sizeof offsets + sizeof counts, sizeof counts);
    destroy_grid(m.fine);
    destroy_all(m.counts, total);
}

TEST(members_may_be_one_array)
{
    const grid g = make_grid(3);
    assert_ok(step(g.cells.extent, (grid){g.cells, g.cells, g.offsets, 3}));
    assert_ints(g.cells, 0, 3, 7, 10);
    destroy_grid(g);
}

TEST(errors_name_the_member)
{
    const grid g = make_grid(1);
    model m = {.fine = g, .coarse = g};
    m.fine.cells = g.offsets;
    assert_fails(SLEY_ERROR_RANK, "argument m.fine.cells has rank 1", step_both(sley_dims(2, 2), 0, m, g));
    m.fine = g;
    m.fine.offsets = sley_transpose(g.cells);
    assert_fails(SLEY_ERROR_LAYOUT, "argument m.fine.offsets is not contiguous", step_both(sley_dims(2, 2), 0, m, g));
    assert_fails(SLEY_ERROR_CHECK, "goes to 2, outside axis 1 of argument g.", step(sley_dims(2, 3), g));
    assert_fails(SLEY_ERROR_CHECK, "goes to 1, outside axis 0 of argument g.offsets (size 1)",
                 step(sley_dims(2, 2), (grid){g.next, g.cells, sley_slice(g.offsets, 0, 0, 1, 1), 1}));
    assert_int_not_equal(step(sley_dims(2, 2), (grid){.next = g.next, .cells = g.cells}), SLEY_OK);
    assert_contains(sley_error(), "argument g.offsets");
    assert_ints(g.next, 0, 0, 0, 0);
    destroy_grid(g);
}

TEST(in_a_tile_kernel)
{
    const grid g = make_grid(10);
    assert_ok(mirror_rows(g.next.extent, g));
    assert_ints(g.next, 10, 0, 31, 21);
    destroy_grid(g);
}

TEST(in_a_sequence)
{
    model m = {.fine.offsets = counting(sley_dims(2, 2)), .counts = sley_zeros(int, 4)};
    const model kept = m;
    sley_array total = sley_zeros(int);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(count_rows(sley_dims(4), m, total));
    assert_ok(sley_end_sequence(&sequence));
    memset(&m, 0xff, sizeof m);
    for (int round = 0; round < 3; round++)
        assert_ok(sley_replay(sequence));
    assert_ints(kept.counts, 3, 3, 3, 3);
    assert_ints(total, 14);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(kept.fine.offsets, kept.counts, total);
}

TEST(of_records)
{
    const particle given[] = {{1, 10}, {2, 20}, {3, 30}, {4, 40}, {5, 50}};
    particle result[5];
    const cloud c = {sley_create_records(particle, 5), sley_create_records(particle, 5)};
    assert_ok(sley_upload(c.moving, given, 5));
    assert_ok(sley_upload(c.fixed, given, 5));
    assert_ok(charge_up(c.moving.extent, c));
    assert_ok(sley_download(result, 5, c.moving));
    for (int k = 0; k < 5; k++)
        assert_int_equal(result[k].charge, 11 * (k + 1));
    destroy_all(c.moving, c.fixed);
}

TEST(of_as_many_members_as_the_limit)
{
    sley_array x = counting(sley_dims(3)), sums = sley_zeros(int, 8, 3);
    eight parts[8];
    for (int k = 0; k < 8; k++)
        parts[k] = (eight){x, x, x, x, x, 100 * k, x, sley_project(sums, k)};
    largest all = {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]};
    assert_ok(add_up_all(x.extent, all));
    for (int k = 0; k < 8; k++)
        assert_ints(parts[k].h, 100 * k, 100 * k + 6, 100 * k + 12);
    all.h.g = sley_slice(x, 0, 0, 2, 1);
    assert_fails(SLEY_ERROR_CHECK, "outside axis 0 of argument all.", add_up_all(sley_dims(4), all));
    destroy_all(x, sums);
}

typedef struct launch {
    largest all;
    sley_status status;
} launch;

static void *launch_largest(void *context)
{
    launch *const given = context;
    given->status = add_up_all(given->all.a.a.extent, given->all);
    return NULL;
}

TEST(from_a_thread_with_a_small_stack)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_because("sanitizers make frames larger");
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    skip_because("sanitizers make frames larger");
#endif
#endif
    if (!on("cpu"))
        skip_because("a driver needs more stack than Sley does");
    sley_array x = counting(sley_dims(2)), sums = sley_zeros(int, 2);
    const eight part = {x, x, x, x, x, 1, x, sums};
    launch given = {{part, part, part, part, part, part, part, part}, SLEY_ERROR_ARGUMENT};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    /* The bundle is passed by value, on the same stack. */
    if (pthread_attr_setstacksize(&attributes, (64 << 10) + 2 * sizeof given) != 0)
        skip_because("this system's threads need a larger stack");
    assert_int_equal(pthread_create(&thread, &attributes, launch_largest, &given), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
    assert_ok(given.status);
    assert_ints(sums, 1, 7);
    destroy_all(x, sums);
}

RUN_TESTS(CASE(a_kernel_and_its_helpers_name_the_members), CASE(bundles_nest), CASE(a_bundle_is_an_ordinary_struct),
          CASE(members_are_told_apart), CASE(only_what_a_kernel_uses_is_moved), CASE(members_may_be_one_array),
          CASE(errors_name_the_member), CASE(in_a_tile_kernel), CASE(in_a_sequence), CASE(of_records),
          CASE(of_as_many_members_as_the_limit), CASE(from_a_thread_with_a_small_stack))
