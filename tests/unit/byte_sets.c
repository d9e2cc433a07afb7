/* The two kinds of sets of bytes, against a flag for each byte. */
#include "layout/range_tree.h"
#include "support.h"

enum { BYTES = 300, ROUNDS = 3000 };

static sly_range random_range(void)
{
    const sley_index size = 1 + random_below(random_below(20) ? 3 : BYTES / 3), begin = random_below(BYTES - size + 1);
    return (sly_range){begin, begin + size};
}

static void assert_lists(const sly_range_set *set, const bool flags[BYTES])
{
    sley_index runs = 0;
    for (int byte = 0; byte < BYTES; byte++) {
        if (!flags[byte])
            continue;
        assert_true(runs < set->count && set->ranges[runs].begin == byte);
        while (byte < BYTES && flags[byte])
            byte++;
        assert_int_equal(set->ranges[runs++].end, byte);
    }
    assert_int_equal(runs, set->count);
}

static sly_range_set random_set(bool flags[BYTES])
{
    sly_range_set set = {0};
    memset(flags, 0, BYTES);
    for (sley_index left = random_below(12); left > 0; left--) {
        const sly_range range = random_range();
        assert_ok(sly_set_add(&set, range));
        memset(flags + range.begin, true, (size_t)(range.end - range.begin));
    }
    assert_lists(&set, flags);
    return set;
}

static void change_at_random(sly_range_tree *tree, bool flags[BYTES])
{
    bool changed[BYTES];
    const bool adds = random_below(2);
    sly_range_set change = random_set(changed);
    assert_ok(sly_tree_reserve(tree, change.count));
    (adds ? sly_tree_add : sly_tree_remove)(tree, &change);
    assert_true(tree->used < tree->capacity);
    sley_index runs = 0;
    for (int byte = 0; byte < BYTES; byte++) {
        flags[byte] = changed[byte] ? adds : flags[byte];
        runs += flags[byte] && (byte == 0 || !flags[byte - 1]);
    }
    assert_int_equal(tree->count, runs);
    sly_set_free(&change);
}

TEST(trees_hold_what_was_added_and_not_removed)
{
    sly_range_tree held = {0}, except = {0};
    bool is_held[BYTES] = {0}, is_excepted[BYTES] = {0}, is_wanted[BYTES];
    sly_range_set found = {0};
    for (int round = 0; round < ROUNDS; round++) {
        change_at_random(&held, is_held);
        change_at_random(&except, is_excepted);
        const sly_range asked = random_range();
        const size_t size = (size_t)(asked.end - asked.begin);
        assert_int_equal(sly_tree_meets(&held, asked), memchr(is_held + asked.begin, true, size) != NULL);
        assert_int_equal(sly_tree_covers(&held, asked), memchr(is_held + asked.begin, false, size) == NULL);

        sly_range_set wanted = random_set(is_wanted);
        assert_ok(sly_tree_select(&found, &wanted, &held, &except));
        for (int byte = 0; byte < BYTES; byte++)
            is_wanted[byte] &= is_held[byte] && !is_excepted[byte];
        assert_lists(&found, is_wanted);
        sly_set_free(&wanted);
    }
    assert_in_range(held.capacity, 1, 2 * BYTES);
    sly_set_free(&found);
    sly_tree_free(&held);
    sly_tree_free(&except);
}

RUN_TESTS(CASE(trees_hold_what_was_added_and_not_removed))
