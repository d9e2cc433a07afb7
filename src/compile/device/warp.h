// A thread's position in its block, and exchanges between the SLEY_WARP threads of a warp. On OpenCL that is 1, and all
// that threads exchange goes through shared memory.
#ifdef SLEY_THREADS // the block is one row, of a constant size
#define sley_thread_in_block sley_thread_x
#define sley_threads_in_block SLEY_THREADS
#else
#define sley_thread_in_block ((int)(sley_thread_y * sley_threads_x + sley_thread_x))
#define sley_threads_in_block ((int)(sley_threads_x * sley_threads_y))
#endif
#define sley_lane ((int)(sley_thread_in_block % SLEY_WARP))
#define sley_warp ((int)(sley_thread_in_block / SLEY_WARP))

#define sley_trailing_zeros(bits) (31 - (int)sley_leading_zeros((bits) & -(bits)))

#if SLEY_WARP > 1
template <class T> union sley_words_of {
    enum { count = (sizeof(T) + 3) / 4 };
    T whole;
    unsigned words[count];
};

template <class T> sley_inline T sley_from_lane(T value, int lane)
{
    sley_words_of<T> parts = {value};
#pragma unroll
    for (int k = 0; k < parts.count; k++)
        parts.words[k] = __shfl_sync(~0U, parts.words[k], lane);
    return parts.whole;
}
#define sley_ballot(condition) __ballot_sync(~0U, condition)
#else
#define sley_from_lane(value, lane) (value)
#define sley_ballot(condition) ((unsigned)(condition))
#endif

#if SLEY_UNROLLS
#define SLEY_UNROLL _Pragma("unroll")
#else // a CPU's compiler would take seconds
#define SLEY_UNROLL _Pragma("unroll 1")
#endif
