// What the built-in copies and fills share. backend/gpu/moves.c defines the macros and fills the structs.
typedef SLEY_BYTES(SLEY_WORD_SIZE) sley_word;

// Offsets and strides count words for a copy, bytes for a fill by chunks, and positions for blocks.
typedef struct sley_loops {
    long count;   // of words, chunks or records in all
    long per_run; // of those in a run
    long run;     // in bytes
    long to, from;
    long rank, size[8], to_stride[8], from_stride[8];
} sley_loops;

typedef struct sley_place {
    sley_offset to, from; // of the run, from the first run
    sley_count within;    // the item's number in the run
} sley_place;

sley_inline sley_place sley_locate(const sley_loops *loops, sley_count item)
{
    sley_place place = {0, 0, item};
    if (loops->rank > 0) {
        sley_count rest = item / (sley_count)loops->per_run;
        place.within = item % (sley_count)loops->per_run;
#pragma unroll
        for (int axis = 7; axis > 0; axis--) {
            if (axis < loops->rank) {
                const sley_offset index = rest % (sley_count)loops->size[axis];
                rest /= (sley_count)loops->size[axis];
                place.to += index * (sley_offset)loops->to_stride[axis];
                place.from += index * (sley_offset)loops->from_stride[axis];
            }
        }
        place.to += (sley_offset)rest * (sley_offset)loops->to_stride[0];
        place.from += (sley_offset)rest * (sley_offset)loops->from_stride[0];
    }
    return place;
}
