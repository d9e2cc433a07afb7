// The digits' histograms and the schedule of passes, which Onesweep's first kernel makes.
enum { sley_digits = 256, sley_passes = SLEY_KEY_SIZE < 2 ? 2 : SLEY_KEY_SIZE };

struct sley_schedule {
    unsigned finished;
    int ordinals[sley_passes]; // each pass's number among those that run, or -1
};

// After the schedule, for each portion and pass.
struct sley_pass_state {
    unsigned ticket, apart[31];
    sley_count starts[sley_digits];
};

sley_inline sley_pass_state *sley_pass_state_of(char *histograms, int portion, int pass)
{
    return (sley_pass_state *)(histograms + 128) + portion * sley_passes + pass;
}

// Each line of keys has an equal share of the blocks, and histograms of its own.
struct sley_line {
    unsigned number, block, blocks;
    long first;
    char *histograms;
};

sley_inline sley_line sley_line_of_block(const sley_params *params, char *workspace)
{
    const unsigned blocks = SLEY_HAS_LINES ? gridDim.x / (unsigned)params->lines : gridDim.x;
    const unsigned number = SLEY_HAS_LINES ? blockIdx.x / blocks : 0;
    return {number, blockIdx.x - number * blocks, blocks, number * params->count,
            workspace + params->histograms + number * params->histograms_apart};
}

sley_inline unsigned sley_digit_of(sley_key bits, int pass, const sley_key_order *order)
{
    const unsigned long key = sley_key_of(bits, order);
    return __byte_perm(SLEY_KEY_SIZE > 4 && pass >= 4 ? key >> 32 : key, 0, 0x4440 | (pass & 3));
}
