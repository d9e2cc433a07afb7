/* The algorithms' own kernels: the source of each form, and adding its launch to a plan. */
#ifndef SLY_ALGORITHM_PROGRAM_H
#define SLY_ALGORITHM_PROGRAM_H

#include "algorithm/layout.h"
#include "algorithm/planner.h"
#include "backend/gpu/producer.h"
#include "base/util.h"
#include "compile/embedded.h"

/* The files in device/, which follow layouts.h. */
extern const char sly_operators_h[], sly_counts_h[], sly_keys_h[], sly_block_scan_h[], sly_look_back_cuh[],
    sly_elements_h[], sly_producer_h[], sly_compare_h[], sly_merge_path_h[];

typedef struct sly_source_file {
    const char *name, *text;
} sly_source_file;

/* clang-format off */
#define SLY_FILE(stem, extension) {#stem "." #extension, sly_##stem##_##extension}
/* clang-format on */

/* Becomes `#define SLEY_name value`. */
typedef struct sly_define {
    const char *name;
    sley_index value;
} sly_define;

enum { SLY_MOST_DEFINES = 16 };

/* One form of a kernel. It is compared as bytes, so it has no padding. */
typedef struct sly_program {
    const sly_source_file *files; /* up to one with no name */
    const sley_kernel_ *own;      /* the stand-in for the program's operator, predicate or comparison, or NULL */
    const void *own_state;        /* which, unlike that, is never another's after a library is closed */
    const sly_fields *fields;     /* for elements.h, if either side holds records in blocks */
    sly_producer_form producer;   /* for producer.h; the planner's job has its launch */
    sley_scalar to, from;         /* for convert.h; SLEY_STRUCT to go without */
    int threads, wide;
    sley_index shared_bytes; /* CUDA's dynamic shared memory */
    sley_index define_count;
    sly_define defines[SLY_MOST_DEFINES];
} sly_program;

static inline bool sly_is_cuda(const sly_planner *planner)
{
    return planner->gpu->compiler->dialect.language == SLY_CUDA;
}

/* The threads that can exchange values without shared memory. */
static inline int sly_warp_size(const sly_planner *planner)
{
    return sly_is_cuda(planner) ? SLY_WARP : 1;
}

/* Starts one for this many elements, with the usual number of threads. */
sly_program sly_program_of(const sly_planner *planner, const sly_source_file *files, sley_index count);

/* Appends defines, up to one with no name. */
void sly_add_defines(sly_program *program, const sly_define *defines);
#define SLY_DEFINE(program, ...) sly_add_defines(program, (const sly_define[]){__VA_ARGS__, {NULL, 0}})

/* Sets what operators.h needs for the job's operator, and lowers the threads if its values are large. Returns the size
 * of a value on the way up a tree. */
sley_index sly_define_operator(sly_program *program, const sly_computation *job, sley_type to, sley_type from);

/* These set what keys.h and elements.h need. The second returns the size of what a thread holds for an element. */
void sly_define_keys(sly_program *program, sley_type type);
sley_index sly_define_elements(sly_program *program, const sly_operand *to, const sly_operand *from);

/* The same for elements that move among this many operands. */
sley_index sly_define_elements_of(sly_program *program, const sly_operand *const *operands, int count);

/* A row of an algorithm's tuning on CUDA, for a kernel whose threads each take adjacent elements of a tile. */
typedef struct sly_tuning {
    int size;           /* it serves elements of up to this many bytes, and the last row serves all larger ones too */
    int threads, items; /* in a block, and for a thread; an odd number keeps threads in different banks */
    int blocks;         /* that share a multiprocessor */
    int lead;           /* the MiB by which a prefetch into L2 runs ahead; 0 for none */
} sly_tuning;

sly_tuning sly_tuning_for(const sly_tuning *rows, int count, sley_index size);
#define SLY_TUNING_FOR(rows, size) sly_tuning_for(rows, SLY_LENGTH(rows), size)

/* Defines ITEMS, BLOCKS and AHEAD, which counts tiles, for elements that each read this many bytes. Other devices than
 * CUDA get `items`, and the usual threads. Returns the elements in a tile. */
sley_index sly_tune(sly_program *program, const sly_planner *planner, sly_tuning tuning, sley_index items,
                    sley_index bytes);

/* Compiles the kernel, and adds its launch to the plan. It takes the struct `params`, and then that many allocations.
 */
void sly_add_program(sly_planner *planner, sly_program *program, sley_index blocks, const void *params,
                     size_t params_size, int memory_count, const void *const *memories);
#define SLY_ADD_PROGRAM(planner, program, blocks, params, ...)                                                        \
    sly_add_program(planner, program, blocks, &(params), sizeof(params), SLY_LENGTH(((const void *[]){__VA_ARGS__})), \
                    (const void *[]){__VA_ARGS__})

/* Returns the offset in the workspace of what look_back.cuh needs for that many tiles, zeroed. */
sley_index sly_reserve_tile_status(sly_planner *planner, sley_index tiles, sley_index value_size);

/* The type of the kernel's sley_count, and an array of those in the workspace. */
sley_type sly_count_type(const sly_program *program);
sly_operand sly_reserve_counts(sly_planner *planner, const sly_program *program, sley_index count, sley_index *offset);

#endif
