// A thread block computes a tile of c, from panels of a and b that pass through shared memory.
#if SLEY_IS_DOUBLE
typedef double sley_real;
#else
typedef float sley_real;
#endif

enum {
    sley_parts = 1 + SLEY_IS_COMPLEX,
    sley_down = SLEY_THREADS / SLEY_ACROSS,
    sley_height = SLEY_EACH * sley_down,
    sley_width = SLEY_EACH * SLEY_ACROSS,
    sley_depth = 8
};

typedef struct sley_number {
    sley_real part[sley_parts];
} sley_number;

typedef union sley_factor {
    long bits[2];
    sley_number value;
} sley_factor;

typedef struct sley_matrix {
    long offset, row_stride, column_stride;
    sley_map batch;
} sley_matrix;

typedef struct sley_params {
    sley_matrix c, a, b;
    long m, n, k, tiles_down, tiles_across, mode, reads_c;
    sley_factor alpha, beta;
} sley_params;

sley_inline void sley_add_product(sley_number *sum, const sley_number *x, const sley_number *y)
{
    sum->part[0] = fma(x->part[0], y->part[0], sum->part[0]);
#if SLEY_IS_COMPLEX
    sum->part[0] = fma(-x->part[1], y->part[1], sum->part[0]);
    sum->part[1] = fma(x->part[0], y->part[1], fma(x->part[1], y->part[0], sum->part[1]));
#endif
}

sley_inline long sley_start_of(const sley_matrix *matrix, sley_count member)
{
    return matrix->offset + sley_follow_map(&matrix->batch, member) * (long)sizeof(sley_number);
}

// Past the matrix's edge the panel holds zeros.
sley_inline void sley_stage(sley_shared sley_number *to, sley_global const char *element, bool is_inside,
                            bool conjugates)
{
    for (int part = 0; part < sley_parts; part++) {
        const sley_real value = is_inside ? ((sley_global const sley_real *)element)[part] : 0;
        to->part[part] = part == 1 && conjugates ? -value : value;
    }
}

sley_entry(SLEY_THREADS) sley_matmul_kernel(const sley_params params, sley_global char *c, sley_global const char *a,
                                            sley_global const char *b)
{
    sley_shared_storage sley_number a_panel[sley_depth][sley_height + 1], b_panel[sley_depth][sley_width];
    const unsigned across = params.tiles_across, down = params.tiles_down;
    const long left = (long)(sley_block_x % across) * sley_width;
    const long top = (long)(sley_block_x / across % down) * sley_height;
    const sley_count member = sley_block_x / across / down;
    const int x = sley_thread_x % SLEY_ACROSS, y = sley_thread_x / SLEY_ACROSS;
    c += sley_start_of(&params.c, member);
    a += sley_start_of(&params.a, member);
    b += sley_start_of(&params.b, member);

    sley_number sums[SLEY_EACH][SLEY_EACH] = {{{{0}}}};
    for (long first = 0; first < params.k; first += sley_depth) {
        for (int item = sley_thread_x; item < sley_depth * sley_height; item += SLEY_THREADS) {
            const long row = top + item / sley_depth, term = first + item % sley_depth;
            sley_stage(&a_panel[item % sley_depth][item / sley_depth],
                       a + row * params.a.row_stride + term * params.a.column_stride, row < params.m && term < params.k,
                       params.mode & 1);
        }
        for (int item = sley_thread_x; item < sley_depth * sley_width; item += SLEY_THREADS) {
            const long term = first + item / sley_width, column = left + item % sley_width;
            sley_stage(&b_panel[item / sley_width][item % sley_width],
                       b + term * params.b.row_stride + column * params.b.column_stride,
                       column < params.n && term < params.k, params.mode & 2);
        }
        sley_barrier();
        for (int term = 0; term < sley_depth; term++)
            for (int i = 0; i < SLEY_EACH; i++)
                for (int j = 0; j < SLEY_EACH; j++) {
                    const sley_number of_a = a_panel[term][y + i * sley_down],
                                      of_b = b_panel[term][x + j * SLEY_ACROSS];
                    sley_add_product(&sums[i][j], &of_a, &of_b);
                }
        sley_barrier();
    }

    for (int i = 0; i < SLEY_EACH; i++)
        for (int j = 0; j < SLEY_EACH; j++) {
            const long row = top + y + i * sley_down, column = left + x + j * SLEY_ACROSS;
            if (row >= params.m || column >= params.n)
                continue;
            sley_global sley_number *const element =
                (sley_global sley_number *)(c + row * params.c.row_stride + column * params.c.column_stride);
            sley_number result = {{0}};
            sley_add_product(&result, &params.alpha.value, &sums[i][j]);
            if (params.reads_c) {
                const sley_number old = *element;
                sley_add_product(&result, &params.beta.value, &old);
            }
            *element = result;
        }
}
