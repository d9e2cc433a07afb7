// A launch or a move uses 32-bit arithmetic unless it is wide.
typedef long sley_index;
#if SLEY_WIDE
typedef long sley_offset;
typedef unsigned long sley_count;
#else
typedef int sley_offset;
typedef unsigned sley_count;
#endif

typedef unsigned char sley_bytes_1;
typedef unsigned short sley_bytes_2;
typedef unsigned sley_bytes_4;
typedef unsigned long sley_bytes_8;
typedef uint4 sley_bytes_16;
#define SLEY_BYTES(size) SLEY_BYTES_NOW(size)
#define SLEY_BYTES_NOW(size) sley_bytes_##size

// For a dividend below 2^31, and a divisor above 1 whose inverse the host has worked out.
sley_inline unsigned sley_divide(unsigned dividend, unsigned divisor, unsigned inverse)
{
    return sley_high_product(dividend, inverse) >> (31 - sley_leading_zeros(divisor - 1));
}
