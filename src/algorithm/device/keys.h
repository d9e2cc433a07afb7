// Numbers as unsigned keys that are in the order of sorting, as in algorithm/keys.h.
#ifdef SLEY_KEY_SIZE
typedef SLEY_BYTES(SLEY_KEY_SIZE) sley_key;

typedef struct sley_key_order {
    unsigned long flip, infinity, nan, sign;
} sley_key_order;

sley_inline sley_key sley_key_of(sley_key bits, const sley_key_order *order)
{
    const sley_key flipped = bits ^ (sley_key)order->flip, sign = (sley_key)1 << (8 * SLEY_KEY_SIZE - 1);
    const sley_key magnitude = bits & (sley_key)(sign - 1);
    if (!SLEY_KEY_IS_REAL)
        return flipped;
    if (magnitude > (sley_key)order->infinity)
        return (sley_key)order->nan;
    return (sley_key)(flipped >= sign ? sign - magnitude : flipped | sign);
}
#else
typedef struct sley_key_order {
    unsigned long unused[4];
} sley_key_order;
#endif
