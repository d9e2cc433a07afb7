// What the built-in copies and fills share. backend/gpu/moves.c defines the macros and fills the structs.
#if SLEY_WIDE
typedef long sley_offset;
typedef unsigned long sley_count;
#else
typedef int sley_offset;
typedef unsigned sley_count;
#endif

template <int Size> struct sley_word_of;
#define SLEY_WORD_OF(T)                          \
    template <> struct sley_word_of<sizeof(T)> { \
        typedef T type;                          \
    }
SLEY_WORD_OF(unsigned char);
SLEY_WORD_OF(unsigned short);
SLEY_WORD_OF(unsigned);
SLEY_WORD_OF(unsigned long);
SLEY_WORD_OF(uint4);
typedef sley_word_of<SLEY_WORD_SIZE>::type sley_word;

// Offsets and strides count words for a copy, bytes for a fill by chunks, and positions for blocks.
struct sley_loops {
    long count;   // of words, chunks or records in all
    long per_run; // of those in a run
    long run;     // in bytes
    long to, from;
    long rank, size[8], to_stride[8], from_stride[8];
};

struct sley_place {
    sley_offset to, from; // of the run, from the first run
    sley_count within;    // the item's number in the run
};

static __forceinline__ sley_place sley_locate(const sley_loops &loops, sley_count item)
{
    sley_place place = {0, 0, item};
    if (loops.rank > 0) {
        sley_count rest = item / (sley_count)loops.per_run;
        place.within = item % (sley_count)loops.per_run;
#pragma unroll
        for (int axis = 7; axis > 0; axis--) {
            if (axis < loops.rank) {
                const sley_offset index = rest % (sley_count)loops.size[axis];
                rest /= (sley_count)loops.size[axis];
                place.to += index * (sley_offset)loops.to_stride[axis];
                place.from += index * (sley_offset)loops.from_stride[axis];
            }
        }
        place.to += (sley_offset)rest * (sley_offset)loops.to_stride[0];
        place.from += (sley_offset)rest * (sley_offset)loops.from_stride[0];
    }
    return place;
}
