// What fill.h and blocks.h share. Their namesakes in backend/gpu define the macros and fill the structs.
typedef SLEY_BYTES(SLEY_WORD_SIZE) sley_word;

// The fastest loop is first. Offsets and strides count words or, for a fill by chunks, bytes, and positions for blocks.
typedef struct sley_loops {
    long count;   // of words, chunks or records in all
    long per_run; // of those in a run
    long run;     // in bytes
    long to, from;
    long rank, size[8], to_stride[8], from_stride[8];
    unsigned inverse[8], per_run_inverse, unused[3];
} sley_loops;

typedef struct sley_location {
    sley_offset to, from; // of the run, from the first run
    sley_count within;    // the item's number in the run
} sley_location;

sley_inline sley_count sley_quotient(sley_count dividend, long divisor, unsigned inverse)
{
    return SLEY_WIDE ? dividend / (sley_count)divisor : sley_divide(dividend, divisor, inverse);
}

sley_inline sley_location sley_locate(const sley_loops *loops, sley_count item)
{
    sley_location location = {0, 0, item};
    if (loops->rank == 0)
        return location;
    sley_count rest = loops->per_run > 1 ? sley_quotient(item, loops->per_run, loops->per_run_inverse) : item;
    location.within = item - rest * (sley_count)loops->per_run;
#pragma unroll
    for (int axis = 0; axis < 8; axis++) {
        const bool is_last = axis + 1 == (int)loops->rank;
        const sley_count later = is_last ? 0 : sley_quotient(rest, loops->size[axis], loops->inverse[axis]);
        const sley_offset index = rest - later * (sley_count)loops->size[axis];
        location.to += index * (sley_offset)loops->to_stride[axis];
        location.from += index * (sley_offset)loops->from_stride[axis];
        if (is_last)
            break;
        rest = later;
    }
    return location;
}
