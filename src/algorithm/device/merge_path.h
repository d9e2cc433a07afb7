// Merge path, which cuts a stable merge of two sorted runs into equal parts, and the serial merge of one part. Of equal
// keys, those of `a` come first. Runs that are not sorted give some other order, and no access out of bounds.
//
// An earlier file defines the type sley_merge_key, and sley_is_before(x, y) for two of them. If that is a macro which
// needs a variable, SLEY_ORDER_PARAMETER declares it and SLEY_ORDER_ARGUMENT passes it on, each after a comma.
#ifndef SLEY_ORDER_PARAMETER
#define SLEY_ORDER_PARAMETER
#define SLEY_ORDER_ARGUMENT
#endif

// Adjacent keys, in shared memory or in global memory. OpenCL has no pointer that serves for both.
typedef struct sley_run {
    bool is_staged;
    sley_shared const sley_merge_key *staged;
    sley_global const sley_merge_key *keys;
    sley_count count;
} sley_run;

sley_inline sley_run sley_staged_run(sley_shared const sley_merge_key *staged, sley_count count)
{
    const sley_run run = {true, staged, 0, count};
    return run;
}

sley_inline sley_run sley_global_run(sley_global const sley_merge_key *keys, sley_count count)
{
    const sley_run run = {false, 0, keys, count};
    return run;
}

sley_inline sley_merge_key sley_key_in(const sley_run *run, sley_count k)
{
    if (run->is_staged)
        return run->staged[k];
    return run->keys[k];
}

// Returns how many of the merge's first `diagonal` keys come from `a`.
sley_inline sley_count sley_merge_path(const sley_run *a, const sley_run *b, sley_count diagonal SLEY_ORDER_PARAMETER)
{
    sley_count low = diagonal > b->count ? diagonal - b->count : 0, high = diagonal < a->count ? diagonal : a->count;
    while (low < high) {
        const sley_count middle = (low + high) / 2;
        const sley_merge_key a_key = sley_key_in(a, middle), b_key = sley_key_in(b, diagonal - 1 - middle);
        if (sley_is_before(sley_value(b_key), sley_value(a_key)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// One thread's place in two runs of one shared array, with the next key of each. It reads one key ahead, and once both
// runs are used up it goes on past the end of `a`. So the array has a spare key for each step of a thread, and one
// more.
typedef struct sley_merge_cursor {
    int a, a_end, b, b_end;
    sley_merge_key a_key, b_key;
} sley_merge_cursor;

sley_inline sley_merge_cursor sley_cursor_at(sley_shared const sley_merge_key *staged, int a, int a_end, int b,
                                             int b_end)
{
    sley_merge_cursor cursor;
    cursor.a = a;
    cursor.a_end = a_end;
    cursor.b = b;
    cursor.b_end = b_end;
    cursor.a_key = staged[a];
    cursor.b_key = staged[b];
    return cursor;
}

sley_inline bool sley_a_is_next(const sley_merge_cursor *cursor SLEY_ORDER_PARAMETER)
{
    return cursor->b >= cursor->b_end ||
           (cursor->a < cursor->a_end && !sley_is_before(sley_value(cursor->b_key), sley_value(cursor->a_key)));
}

// Takes the next key of one run into *key, and returns its place in the array. It has one load and no branch.
sley_inline int sley_take_key(sley_merge_cursor *cursor, sley_shared const sley_merge_key *staged, bool takes_a,
                              sley_merge_key *key)
{
    const int place = takes_a ? cursor->a : cursor->b;
    const sley_merge_key next = staged[place + 1];
    *key = takes_a ? cursor->a_key : cursor->b_key;
    if (takes_a) {
        cursor->a = place + 1;
        cursor->a_key = next;
    } else {
        cursor->b = place + 1;
        cursor->b_key = next;
    }
    return place;
}
