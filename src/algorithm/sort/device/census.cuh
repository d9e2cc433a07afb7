// What the one-sweep sort's first kernel leaves for its passes.
enum { sley_digits = 256, sley_passes = SLEY_KEY_SIZE < 2 ? 2 : SLEY_KEY_SIZE };

struct sley_board {
    unsigned finished;
    int turns[sley_passes]; // each pass's number among those that run, or -1
};

// After the board, for each portion and pass.
struct sley_stretch {
    unsigned ticket, apart[31];
    sley_count starts[sley_digits];
};

sley_inline sley_stretch *sley_stretch_of(char *board, int portion, int pass)
{
    return (sley_stretch *)(board + 128) + portion * sley_passes + pass;
}

sley_inline unsigned sley_digit_of(sley_key bits, int pass, const sley_key_order *order)
{
    const unsigned long key = sley_key_of(bits, order);
    return __byte_perm(SLEY_KEY_SIZE > 4 && pass >= 4 ? key >> 32 : key, 0, 0x4440 | (pass & 3));
}
