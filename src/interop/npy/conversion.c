#include "interop/npy/conversion.h"

#include "base/util.h"
#include "layout/record.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host's byte order is taken for NumPy's '<'");

static sley_index run_count(const sly_npy_conversion *conversion)
{
    return (sley_index)(conversion->runs.size / sizeof(sly_npy_run));
}

static sly_npy_run *run_at(const sly_npy_conversion *conversion, sley_index k)
{
    return (sly_npy_run *)(void *)conversion->runs.data + k;
}

static sley_index bytes_in(const sly_npy_run *run)
{
    return run->count * sly_scalar_type(run->scalar).size;
}

static void add_run(sly_npy_conversion *conversion, sly_npy_run run)
{
    sly_npy_run *const last = run_count(conversion) > 0 ? run_at(conversion, run_count(conversion) - 1) : NULL;
    if (last && last->scalar == run.scalar && last->big_endian == run.big_endian &&
        last->to + bytes_in(last) == run.to && last->from + bytes_in(last) == run.from)
        last->count += run.count;
    else
        sly_text_add_bytes(&conversion->runs, &run, sizeof run);
}

void sly_add_npy_part(sly_npy_conversion *conversion, const sly_npy_conversion *part, sley_index to, sley_index from,
                      sley_index count)
{
    for (sley_index copy = 0; copy < count; copy++) {
        for (sley_index k = 0; k < run_count(part); k++) {
            sly_npy_run run = *run_at(part, k);
            run.to += to + copy * part->to_size;
            run.from += from + copy * part->from_size;
            add_run(conversion, run);
        }
    }
}

sley_status sly_start_npy_conversion(sly_npy_conversion *conversion, sley_scalar scalar, bool big_endian)
{
    const sley_index size = sly_scalar_type(scalar).size;
    *conversion = (sly_npy_conversion){.to_size = size, .from_size = size};
    add_run(conversion, (sly_npy_run){0, 0, 1, scalar, big_endian && size > 1});
    return sly_text_status(&conversion->runs);
}

sley_status sly_plain_npy_conversion(sly_npy_conversion *conversion, sley_type type)
{
    const sly_record *const record = sly_find_record(type);
    *conversion = (sly_npy_conversion){.to_size = type.size, .from_size = type.size};
    if (!record)
        add_run(conversion, (sly_npy_run){0, 0, type.lanes, (sley_scalar)type.scalar, false});
    for (int k = 0; record && k < record->fields->count; k++) {
        const sly_leaves leaves = record->fields->leaves[k];
        add_run(conversion,
                (sly_npy_run){leaves.offset, leaves.offset, leaves.count, (sley_scalar)leaves.scalar, false});
    }
    return sly_text_status(&conversion->runs);
}

bool sly_is_verbatim(const sly_npy_conversion *conversion)
{
    sley_index bytes = 0;
    for (sley_index k = 0; k < run_count(conversion); k++) {
        const sly_npy_run *const run = run_at(conversion, k);
        if (run->to != run->from || run->big_endian || run->scalar == SLEY_BOOL)
            return false;
        bytes += bytes_in(run);
    }
    return bytes == conversion->to_size && bytes == conversion->from_size;
}

/* A block of `rows` x `columns` words, whose rows are a conversion's elements. */
typedef struct block {
    unsigned char *to;
    const unsigned char *from;
    sley_index to_stride, from_stride, rows, columns;
} block;

/* With a constant width, each word is a load, perhaps a swap, and a store. */
static inline __attribute__((always_inline)) void move_words(block words, sley_index width, bool swaps, bool is_bool)
{
    for (sley_index row = 0; row < words.rows; row++) {
        for (sley_index column = 0; column < words.columns; column++) {
            uint64_t word = 0;
            memcpy(&word, words.from + row * words.from_stride + column * width, (size_t)width);
            if (swaps)
                word = __builtin_bswap64(word) >> (64 - 8 * width);
            if (is_bool) /* C allows only 0 and 1, and NumPy any byte */
                word = word != 0;
            memcpy(words.to + row * words.to_stride + column * width, &word, (size_t)width);
        }
    }
}

static void follow_run(unsigned char *to, const unsigned char *from, sley_index count,
                       const sly_npy_conversion *conversion, const sly_npy_run *run)
{
    const sley_index bytes = bytes_in(run),
                     width = sly_scalar_type(run->scalar).alignment; /* of a complex one's part */
    block words = {NULL, from + run->from, conversion->to_size, conversion->from_size, count, bytes / width};
    words.to = to + run->to;
    if (bytes == conversion->to_size && bytes == conversion->from_size) {
        words.columns *= count;
        words.rows = 1;
    }
    if (width == 1)
        move_words(words, 1, false, run->scalar == SLEY_BOOL);
    else if (width == 2)
        move_words(words, 2, run->big_endian, false);
    else if (width == 4)
        move_words(words, 4, run->big_endian, false);
    else
        move_words(words, 8, run->big_endian, false);
}

/* Each run passes over a batch of elements, which stays in the cache meanwhile. */
void sly_convert_npy(void *to, const void *from, sley_index count, const sly_npy_conversion *conversion)
{
    const sley_index batch = sly_max(1, 16 * SLY_KIB / conversion->to_size);
    for (sley_index first = 0; first < count; first += batch)
        for (sley_index k = 0; k < run_count(conversion); k++)
            follow_run((unsigned char *)to + first * conversion->to_size,
                       (const unsigned char *)from + first * conversion->from_size, sly_min(batch, count - first),
                       conversion, run_at(conversion, k));
}
