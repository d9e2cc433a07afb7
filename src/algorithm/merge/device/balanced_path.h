// Balanced path, which is merge path for set operations. Equal keys come from `a` and `b` by turns for as long as both
// have some, so each key of `a` is next to its match. It follows merge_path.h.

// A place in `a` and one in `b`.
typedef struct sley_split {
    sley_count a, b;
} sley_split;

sley_inline bool sley_equals(const sley_run *run, sley_count k, bool is_earlier, sley_merge_key key)
{
    return is_earlier ? !sley_is_before(sley_key_in(run, k), key) : !sley_is_before(key, sley_key_in(run, k));
}

// How many keys in a row equal this one, of the `most` that come just before `start`, or else from there on. It
// gallops, as there are usually few.
sley_inline sley_count sley_count_equal(const sley_run *run, sley_count start, bool goes_back, sley_count most,
                                        sley_merge_key key)
{
    sley_count count = 0;
    bool grows = true;
    for (sley_count step = 1; step > 0; step = grows ? step * 2 : step / 2) {
        const sley_count tried = count + step;
        if (tried <= most && sley_equals(run, goes_back ? start - tried : start + tried - 1, goes_back, key))
            count = tried;
        else
            grows = false;
    }
    return count;
}

// The split after `diagonal` keys. Returns whether it parts the last of `a` from its match, the next of `b`.
sley_inline bool sley_balanced_path(sley_split *split, const sley_run *a, const sley_run *b, sley_count diagonal)
{
    split->a = sley_merge_path(a, b, diagonal);
    split->b = diagonal - split->a;
    if (split->b == b->count)
        return false;
    const sley_merge_key key = sley_key_in(b, split->b);
    const sley_count of_a = sley_count_equal(a, split->a, true, split->a, key);
    const sley_count of_b = sley_count_equal(b, split->b, true, split->b < of_a ? split->b : of_a, key);
    const sley_count surplus = of_a - of_b, wanted = (surplus + 1) / 2, left = b->count - split->b;
    const sley_count gained = sley_count_equal(b, split->b, false, wanted < left ? wanted : left, key);
    const sley_count moved = gained < surplus / 2 ? gained : surplus / 2;
    split->a -= moved;
    split->b += moved;
    return gained > moved;
}
