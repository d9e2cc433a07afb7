// What the kernels on complex numbers start with.
#if SLEY_IS_DOUBLE
typedef double sley_real;
#else
typedef float sley_real;
#endif

typedef struct __attribute__((aligned(2 * sizeof(sley_real)))) sley_number {
    sley_real real, imaginary;
} sley_number;

typedef union sley_factor {
    long bits;
    sley_real value;
} sley_factor;

// The number of a thread's item.
#define SLEY_ITEM(k) (((sley_count)sley_block_x * SLEY_ITEMS + (k)) * SLEY_THREADS + sley_thread_x)
