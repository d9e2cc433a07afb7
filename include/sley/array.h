/* The array: making one, asking about it, and destroying it. */
#ifndef SLEY_ARRAY_H
#define SLEY_ARRAY_H

#include <sley/status.h>
#include <sley/types.h>

enum {
    SLEY_ARRAY_OWNER = 1,     /**< not a view: sley_destroy takes it */
    SLEY_ARRAY_READ_ONLY = 2, /**< nothing may write through it */
    SLEY_ARRAY_BROADCAST = 4  /**< it comes from sley_broadcast, and so is read-only */
};

/** A window on a buffer. Pass, assign and store it by value; read its members, but leave writing them to Sley.
 *
 * Element (i, j, ...) has the position p = offset + i * stride[0] + j * stride[1] + ... and lies at byte
 *     block_offset + p * type.size                                                       if block_width is 0,
 *     block_offset + p / block_width * block_stride + p % block_width * type.size        otherwise.
 *
 * A call that can't make an array returns a failed one. Any call that receives it fails with the same cause. */
typedef struct sley_array {
    sley_extent extent;
    sley_index stride[SLEY_MAX_RANK]; /**< in elements; may be negative */
    sley_index offset;                /**< in elements */
    sley_type type;
    sley_index block_offset; /**< in bytes */
    sley_index block_stride; /**< in bytes */
    int32_t block_width;     /**< in elements: 0 or a power of two */
    uint16_t flags;          /**< SLEY_ARRAY_... */
    uint16_t status;         /**< a sley_status: why a failed array failed */
    uint64_t id;             /**< the buffer, which all its views share, or a failed array's cause; never reused */
} sley_array;

/** An array and its name in a file of several. The name is UTF-8 text. */
typedef struct sley_named_array {
    const char *name;
    sley_array array;
} sley_named_array;

/** sley_create(T, sizes...): a row-major array on the current device, its contents undefined. The caller owns it. */
#define sley_create(...) SLEY_CREATE_(sley_create_as, __VA_ARGS__, )

/** sley_zeros(T, sizes...): the same, with every byte zero. A sequence being recorded zeroes it at each replay too. */
#define sley_zeros(...) SLEY_CREATE_(sley_zeros_as, __VA_ARGS__, )

/** The same two, for a type or rank known only at run time: sley_create_as(a.type, a.extent). */
SLEY_API_ sley_array sley_create_as(sley_type type, sley_extent extent);
SLEY_API_ sley_array sley_zeros_as(sley_type type, sley_extent extent);

/** Frees the buffer and clears *array. Queued work still finishes, and a resident wrap's memory is first brought up to
 * date. If that fails in a way that another try may not, as for lack of memory, the array stays. Does nothing to a
 * cleared or failed array. Fails for a view, and for a buffer that is already destroyed. */
SLEY_API_ sley_status sley_destroy(sley_array *array);

/** The number of elements; 0 for a cleared or failed array. */
SLEY_API_ sley_index sley_count(sley_array array);

/** Whether the array can be used. Reports nothing. */
SLEY_API_ bool sley_valid(sley_array array);

/** SLEY_OK if the array can be used, else the error that a use would give: sley_must(sley_status_of(a)). */
SLEY_API_ sley_status sley_status_of(sley_array array);

/** Names the buffer in messages. The text is copied; NULL removes the label. */
SLEY_API_ sley_status sley_set_label(sley_array array, const char *label);

/** The buffer's label, or "". The text lasts until the label changes or the array is destroyed. */
SLEY_API_ const char *sley_label(sley_array array);

enum { SLEY_READ = 1, SLEY_WRITE = 2 };

/** A view as other libraries want it. */
typedef struct sley_span {
    void *data;        /**< the address of element (0, 0, ...), or on OpenCL its cl_mem; NULL for an empty view */
    sley_index offset; /**< that element's byte in the cl_mem; 0 on other devices */
    sley_extent extent;
    sley_index stride[SLEY_MAX_RANK]; /**< in elements */
    void *stream;                     /**< the CUstream or cl_command_queue to use; else NULL */
} sley_span;

/** Brings the view to the current device and gives its address, without waiting for queued work. `use` is SLEY_READ,
 * SLEY_WRITE or both; SLEY_WRITE alone promises to write every element. Ask again after any other use of the array.
 * What is written there reaches a plain wrap's memory at each wait, and at the wrap's next use.
 * Records in blocks have no strides to give: pass sley_raw_blocks(a). */
SLEY_API_ sley_status sley_access(sley_span *span, sley_array array, int use);

#define SLEY_CREATE_(function, T, ...) SLEY_MADE_HERE_(function(SLEY_FULL_TYPE_OF_(T), SLEY_DIMS_(__VA_ARGS__)))

/* Notes the line that made an array, for the checking device's report of leaks. */
#define SLEY_MADE_HERE_(array) sley_made_at_(array, SLEY_SITE_)
SLEY_API_ sley_array sley_made_at_(sley_array array, const char *site);

#endif
